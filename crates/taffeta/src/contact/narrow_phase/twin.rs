//! The kernels that measure gaps, against a search for the least distance on the CPU.

use crate::Gpu;
use crate::contact::layout::{BOX, CAPSULE, CYLINDER};
use crate::gpu::{Mapping, Recorder, wgsl};
use glam::{DVec3, Vec3, Vec3Swizzles};

const CASES: usize = 256;
const SIZE: DVec3 = DVec3::new(0.3, 0.2, 0.1);

/// For four points: between meshes, then from the first two, as an edge, to each solid. The first
/// is also a turn.
const PROBE: &str = "
var<storage, read_write> cases: array<mat4x4f>;

@compute @workgroup_size(LANES)
fn contact_probe(@builtin(global_invocation_id) id: vec3u) {
    let given = cases[id.x];
    let x = mat4x3f(given[0].xyz, given[1].xyz, given[2].xyz, given[3].xyz);
    cases[id.x][0] = vec4f(vertex_face_gap(x).distance, edge_edge_gap(x).distance, 0.0, 0.0);
    for (var shape = CAPSULE; shape <= BOX; shape++) {
        cases[id.x][1][shape] = edge_solid_gap(shape, vec3f(0.3, 0.2, 0.1), x[0], x[1]).distance;
    }
    cases[id.x][2] = quaternion_of(1.8 * x[0]);
}";

/// Of a convex function, from 0 to 1.
fn least(function: impl Fn(f64) -> f64) -> f64 {
    let [mut low, mut high] = [0.0, 1.0];
    for _ in 0..40 {
        let [left, right] = [1.0, 2.0].map(|thirds| low + (high - low) * thirds / 3.0);
        [low, high] = if function(left) < function(right) { [low, right] } else { [left, high] };
    }
    function(low)
}

/// Zero inside.
fn to_solid(shape: u32, at: DVec3) -> f64 {
    let beyond_end = (at.y.abs() - SIZE.y).max(0.0);
    match shape {
        CAPSULE => (at.with_y(beyond_end).length() - SIZE.x).max(0.0),
        CYLINDER => beyond_end.hypot((at.xz().length() - SIZE.x).max(0.0)),
        _ => at.distance(at.clamp(-SIZE, SIZE)),
    }
}

#[test]
fn gaps_are_the_least_distances_for_parallel_and_collapsed_features_too() {
    let mut random = fastrand::Rng::with_seed(11);
    let case = |number: usize| {
        let [a, b, c, d] = [(); 4].map(|()| Vec3::from([(); 3].map(|()| 2.0 * random.f32() - 1.0)));
        let last = [d, d, d, d, c + (b - a), c, b.midpoint(c), c + (b - a) + 1e-4 * d][number % 8];
        [a, b, c, last].map(|at| at.extend(0.0))
    };
    let cases: Vec<_> = (0..CASES).map(case).collect();

    let gpu = Gpu::new().unwrap();
    let buffer = gpu.storage_with("cases", &cases);
    let text = || wgsl!(contact::narrow_phase::solids).text() + PROBE;
    let stage =
        gpu.specialized_kernel("contact_probe", [0; 3], &text).bind(&gpu, &[("cases", &buffer)]);
    let mut encoder = gpu.encoder();
    Recorder::new(encoder.begin_compute_pass(&Default::default())).each(&stage, CASES as u32);
    encoder.submit();

    for (case, got) in cases.iter().zip(Mapping::read_now::<[[f32; 4]; 4]>(&gpu, &buffer)) {
        let [a, b, c, d] = case.map(|at| at.truncate().as_dvec3());
        let check = |what: &str, got: f32, wanted: f64| {
            assert!((f64::from(got) - wanted).abs() < 2e-4, "{what}: {got} for {wanted}, {case:?}");
        };
        check("face", got[0][0], least(|s| least(|t| a.distance(b.lerp(c.lerp(d, t), s)))));
        check("edge", got[0][1], least(|s| least(|t| a.lerp(b, s).distance(c.lerp(d, t)))));
        let turned = glam::Quat::from_scaled_axis(1.8 * a.as_vec3());
        assert!(turned.abs_diff_eq(glam::Quat::from_array(got[2]), 1e-6), "{turned}: {got:?}");
        for shape in [CAPSULE, CYLINDER, BOX] {
            let wanted = least(|share| to_solid(shape, a.lerp(b, share)));
            check(&format!("solid {shape}"), got[1][shape as usize].max(0.0), wanted);
        }
    }
}
