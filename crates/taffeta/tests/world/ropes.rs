//! Ropes and hair.

use std::f32::consts::{PI, TAU};

use glam::{Quat, Vec3};
use taffeta::{
    Cloth, ClothId, Collider, Mesh, Pin, RestShape, Rope, Settings, Snapshot, Stitch, StitchSide,
    Wind, World,
};

use crate::solids::{ball, state, under};
use crate::support::*;

const G: f32 = 9.81;

/// Through the points of a curve, from 0 to 1.
fn along(segments: u32, curve: impl Fn(f32) -> Vec3) -> Rope {
    Rope::new((0..=segments).map(|at| curve(at as f32 / segments as f32).into()).collect())
}

/// A metre long, with its segments alike or from a half to one and a half times that.
fn straight(segments: u32, direction: Vec3, is_uneven: bool) -> Rope {
    let wobble = f32::from(is_uneven) * 0.25 / segments as f32;
    along(segments, |t| direction * (t + wobble * (PI * t).sin() * (1e3 * t * t).sin()))
}

fn tip(world: &mut World, rope: ClothId) -> Vec3 {
    positions(world, rope).last().copied().unwrap().into()
}

/// The rows of the specification, on even and uneven segments at two resolutions. They share one world.
#[test]
fn a_rope_lengthens_sags_and_bends_as_theory_says() {
    let mut world = airless();
    type Measure = fn(&[Point]) -> f32;
    let mut checks: Vec<(String, ClothId, Measure, f32, f32)> = Vec::new();
    for (segments, is_uneven) in [(16, false), (16, true), (32, false), (32, true)] {
        let case = |what| format!("{what} with {segments} segments, uneven: {is_uneven}");
        let mut hanging = straight(segments, Vec3::NEG_Y, is_uneven);
        (hanging.stretch, hanging.damping) = (Some(0.05 * G / 0.1), 20.0);
        hanging.pins.push(Pin::vertices([0]));
        let lengthening = |all: &[Point]| -all[all.len() - 1][1] - 1.0;
        checks.push((case("length"), world.add_rope(&hanging).unwrap(), lengthening, 0.05, 0.05));

        for (apart, sag) in [(0.8_f32, 0.2654), (0.5, 0.3982)] {
            let mut limp = straight(segments, Vec3::X, is_uneven);
            let drop = (1.0 - apart * apart).sqrt();
            limp.points[segments as usize / 2][0] = 0.5;
            limp.points
                .iter_mut()
                .for_each(|[x, y, _]| (*x, *y) = (*x * apart, ((*x - 0.5).abs() - 0.5) * drop));
            (limp.bend, limp.damping) = (Some(0.0), 12.0);
            limp.pins.push(Pin::vertices([0, segments]));
            let lowest = |all: &[Point]| all.iter().map(|at| -at[1]).fold(0.0, f32::max);
            checks.push((case("sag"), world.add_rope(&limp).unwrap(), lowest, sag, 0.02));
        }
        for (gamma, slope) in [(1.0, 0.1246), (8.0, 0.8843), (100.0, 5.8881)] {
            let mut beam = straight(segments, Vec3::X, is_uneven);
            beam.points.insert(0, [-0.05, 0.0, 0.0]);
            let mut beam = Rope::new(beam.points);
            (beam.bend, beam.damping) = (Some(0.05 * G / gamma), 8.0);
            beam.pins.push(Pin::vertices([0, 1]));
            let ratio = |all: &[Point]| -all[all.len() - 1][1] / all[all.len() - 1][0];
            checks.push((case("slope"), world.add_rope(&beam).unwrap(), ratio, slope, 0.05));
        }
    }
    world.step(130).unwrap();
    let frame = read(&mut world);
    for (case, rope, measure, exact, within) in checks {
        let got = measure(frame.positions(rope).unwrap());
        assert!((got / exact - 1.0).abs() < within, "{case}: {got} is not {exact}");
    }
    assert_eq!(troubles(&mut world), []);
}

#[test]
fn a_strand_that_is_cut_into_patches_moves_as_a_whole_one_does_and_keeps_its_momentum() {
    let mut world = airless();
    let mut whole =
        along(700, |t| Vec3::new(7.0 * t, 0.3 * (9.0 * t).sin(), 0.1 * (23.0 * t).cos()));
    (whole.rest_shape, whole.bend, whole.stretch) = (RestShape::Flat, Some(2e-3), Some(200.0));
    let mut turned = whole.clone();
    turned.points.reverse();
    // One more strand moves the cuts, in the second.
    turned.points.extend((0..40).map(|at| [0.01 * at as f32, 5.0, 0.0]));
    turned.lines.push((701..741).collect());
    let ids = [&whole, &turned].map(|rope| world.add_rope(rope).unwrap());
    world.step(12).unwrap();
    let [forward, mut backward] = ids.map(|id| positions(&mut world, id)[..701].to_vec());
    backward.reverse();
    assert_within(&forward, &backward, 2e-5, "from either end");
    let fall = Vec3::NEG_Y * G * 0.02;
    assert!(gap(&forward, &moved_by(&whole.points, fall)) > 2e-3, "it straightens");
    let weighted = |all: &[Point]| {
        let each = all.windows(2).zip(whole.points.windows(2));
        let (sum, length) = each.fold((Vec3::ZERO, 0.0), |(sum, length), (now, rest)| {
            let own = Vec3::from(rest[0]).distance(rest[1].into());
            (sum + centre(now) * own, length + own)
        });
        sum / length
    };
    assert!(weighted(&forward).distance(weighted(&whole.points) + fall) < 3e-4);
}

#[test]
fn curls_keep_their_shape_and_turn_with_the_roots_that_clamp_them() {
    let mut world = under(0.0);
    let curl = |x: f32| {
        (0..20).map(move |at| match at as f32 {
            at @ ..2.0 => [x, 0.01 * at, 0.0],
            at => [
                x + 0.02 * (1.0 - (0.5 * (at - 1.0)).cos()),
                0.005 * at + 0.005,
                0.02 * (0.5 * (at - 1.0)).sin(),
            ],
        })
    };
    let lines = vec![(0..20).collect(), (20..40).collect()];
    let mut hair = Rope::with_lines(curl(0.0).chain(curl(0.1)).collect(), lines);
    (hair.radius, hair.bend, hair.damping) = (1e-3, Some(1e-4), 30.0);
    hair.pins.push(Pin::vertices(hair.roots(2).unwrap()));
    let id = world.add_rope(&hair).unwrap();
    // About the axis of the first root, which its own two pins could not tell.
    let turned = |points: &[Point], angle| {
        Vec::from_iter(
            points.iter().map(|&at| (Quat::from_rotation_y(angle) * Vec3::from(at)).to_array()),
        )
    };
    let roots = pins_moved_by(&world, id, Vec3::ZERO);
    for tick in 1..=50 {
        world.move_pins(id, &turned(&roots, 0.1 * tick.min(20) as f32)).unwrap();
        world.step(1).unwrap();
    }
    assert_within(&positions(&mut world, id), &turned(&hair.points, 2.0), 1e-3, "turned");
    world.reset_cloth(id).unwrap();
    world.step(3).unwrap();
    assert_within(&positions(&mut world, id), &turned(&hair.points, 2.0), 1e-4, "restarted");
}

#[test]
fn wind_holds_a_hanging_rope_at_the_angle_where_drag_balances_its_weight() {
    let mut settings = Settings::default();
    settings.wind = Wind::steady([8.0, 0.0, 0.0]);
    let mut world = World::new(&GPU, settings.clone()).unwrap();
    let mut rope = along(6, |t| Vec3::new(0.1 * t, -0.15 * t, 0.0));
    (rope.pins, rope.damping) = (vec![Pin::vertices([0])], 15.0);
    let id = world.add_rope(&rope).unwrap();
    world.step(60).unwrap();
    let way = tip(&mut world, id).normalize();
    let drag = 0.5 * settings.air_density * 1.2 * 0.01 * (8.0 * way.y).powi(2);
    assert!((drag / (0.05 * G * way.x) - 1.0).abs() < 0.01, "{way}");
}

#[test]
fn a_rope_over_a_cylinder_holds_the_capstan_ratio_of_loads() {
    let mut world = under(G);
    let mut cases = Vec::new();
    for share in [0.9, 1.1] {
        world.add_environment();
        let (radius, friction) = (0.1, 0.3);
        let mut drum = Collider::cylinder([0.0, 0.0, -1.0], [0.0, 0.0, 1.0], radius - 0.005);
        drum.friction = friction;
        world.add_collider(&drum).unwrap();
        let masses = [0.2, 0.2 * share * (friction * PI).exp()];
        let loads = [0, 1].map(|side| {
            let center = [radius * (2.0 * side as f32 - 1.0), -0.12, 0.0];
            world.add_collider(&ball(center, 0.01, masses[side], [0.0; 3])).unwrap()
        });
        let mut rope = along(20, |t| {
            let way = (t - 0.5) * (PI * radius + 0.2) / radius;
            let angle = way.clamp(-PI / 2.0, PI / 2.0);
            Vec3::new(angle.sin(), angle.cos() - (way - angle).abs(), 0.0) * radius
        });
        (rope.friction, rope.density, rope.bend, rope.stretch) =
            (friction, Some(0.005), Some(0.0), Some(500.0));
        rope.pins = [0, 20]
            .iter()
            .zip(loads)
            .map(|(&at, load)| Pin::vertices([at]).with_collider(load))
            .collect();
        world.add_rope(&rope).unwrap();
        cases.push((share, loads[1]));
    }
    world.step(20).unwrap();
    let speeds = Vec::from_iter(cases.iter().map(|case| state(&mut world, case.1)));
    world.step(15).unwrap();
    for ((share, load), before) in cases.into_iter().zip(speeds) {
        let slip = before.pose.position[1] - state(&mut world, load).pose.position[1];
        assert!(if share < 1.0 { slip.abs() < 2e-3 } else { slip > 0.02 }, "{slip} m at {share}");
    }
}

#[test]
fn an_overhand_knot_that_is_pulled_tight_stays_a_knot() {
    let mut world = under(0.0);
    // A trefoil, cut open at one of its outer loops.
    let trefoil = |t: f32| {
        Vec3::new(
            t.sin() + 2.0 * (2.0 * t).sin(),
            t.cos() - 2.0 * (2.0 * t).cos(),
            -(3.0 * t).sin(),
        ) * 0.012
    };
    let mut points =
        Vec::from_iter((4..=56).map(|at| trefoil(PI + TAU * at as f32 / 60.0).to_array()));
    let ends = [points[0], points[52]].map(|[x, y, z]| [x + 0.02 * x.signum(), y - 0.02, z]);
    points.insert(0, ends[0]);
    points.push(ends[1]);
    let mut rope = Rope::new(points);
    rope.resample(50).unwrap();
    (rope.self_collision, rope.rest_shape, rope.friction, rope.damping) =
        (true, RestShape::Flat, 0.1, 5.0);
    (rope.radius, rope.stretch, rope.pins) = (0.004, Some(100.0), vec![Pin::vertices([0, 50])]);
    let length: f32 =
        rope.points.windows(2).map(|it| Vec3::from(it[0]).distance(it[1].into())).sum();
    let id = world.add_rope(&rope).unwrap();
    // Without its knot it would be slack.
    for tick in 1..=36 {
        let apart = |[x, y, z]: Point| {
            [x + (x.signum() * 0.33 * length - x) * tick.min(30) as f32 / 30.0, y, z]
        };
        world.move_pins(id, &ends.map(apart)).unwrap();
        world.step(1).unwrap();
    }
    let now = positions(&mut world, id);
    let strain = world.edges(id).unwrap().strain(&now).unwrap().into_iter().fold(0.0, f32::max);
    // An open trefoil's writhe is over 3, and a straight rope's is 0.
    let segments = Vec::from_iter(
        now.windows(2).map(|it| (centre(it), Vec3::from(it[1]) - Vec3::from(it[0]))),
    );
    let pairs =
        segments.iter().flat_map(|a| segments.iter().map(move |b| (a, b))).filter(|(a, b)| a != b);
    let writhe: f32 =
        pairs.map(|(a, b)| a.1.cross(b.1).dot(a.0 - b.0) / a.0.distance(b.0).powi(3)).sum::<f32>()
            / (2.0 * TAU);
    assert!(strain > 0.02 && writhe.abs() > 2.5, "strain {strain}, writhe {writhe}");
}

/// A line with a towel pegged to it.
fn washing(quality: f32) -> (World, [ClothId; 2]) {
    let mut world = under(G);
    let mut towel = Cloth::new(upright(0.2, 4));
    towel.mesh.positions.iter_mut().for_each(|at| at[1] -= 0.1);
    let towel = world.add_cloth(&towel).unwrap();
    let mut line = along(6, |t| Vec3::new(0.4 * t - 0.2, 0.0, 0.0));
    (line.pins, line.damping, line.quality) = (vec![Pin::vertices([0, 6])], 20.0, quality);
    let line = world.add_rope(&line).unwrap();
    for corner in [0, 3] {
        world
            .add_stitch(&Stitch::new(
                StitchSide::ordered(towel, [corner]),
                StitchSide::unordered(line, 0..7),
            ))
            .unwrap();
    }
    (world, [towel, line])
}

#[test]
fn a_line_bears_what_is_sewn_to_it_and_goes_on_from_a_snapshot() {
    let (mut world, [towel, line]) = washing(0.5);
    world.step(25).unwrap();
    let saved = world.snapshot().unwrap().wait().unwrap().to_bytes().unwrap();
    world.step(3).unwrap();
    let forces = world.read_forces().unwrap().wait().unwrap();
    let borne: f32 = forces.pin_forces(line).unwrap().iter().map(|it| -it[1]).sum();
    assert!((borne / (G * (0.4 * 0.05 + 0.04 * 0.104)) - 1.0).abs() < 0.03, "{borne} N");
    let end = [towel, line].map(|id| positions(&mut world, id)).concat();
    for (quality, within) in [(0.5, 0.0), (0.6, 2e-3)] {
        let (mut other, ids) = washing(quality);
        other.resume(&Snapshot::from_bytes(&saved).unwrap()).unwrap();
        other.step(3).unwrap();
        assert_within(&ids.map(|id| positions(&mut other, id)).concat(), &end, within, "resumed");
    }
}

#[test]
fn a_rope_lies_on_cloth_on_a_thin_pole_and_on_a_collider_that_gives_way() {
    let mut world = under(G);
    let mut ropes = Vec::new();
    for support in 0..3 {
        world.add_environment();
        let mut slab = Collider::aligned_box([-1.0, -0.1, -1.0], [1.0, 0.0, 1.0]);
        slab.max_pressure = Some(1000.0);
        let mut sheet = Cloth::new(Mesh::grid([0.4; 2], [3; 2]).unwrap());
        sheet.pins.push(Pin::vertices(0..9));
        match support {
            0 => _ = world.add_cloth(&sheet).unwrap(),
            1 => {
                _ = world
                    .add_collider(&Collider::capsule([0.0, 0.0, -1.0], [0.0, 0.0, 1.0], 1e-3))
                    .unwrap()
            }
            _ => _ = world.add_collider(&slab).unwrap(),
        }
        // The pole is between two of its vertices.
        ropes.push(world.add_rope(&along(5, |t| Vec3::new(0.3 * t - 0.15, 0.02, 0.03))).unwrap());
    }
    world.step(15).unwrap();
    for rope in ropes {
        let height = centre(&positions(&mut world, rope)[2..4]).y;
        assert!((0.004..0.009).contains(&height), "{height}");
    }
}

#[test]
fn lines_that_are_no_strands_are_refused_by_name() {
    let points = vec![[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0; 3]];
    let cases: [(&[&[u32]], &str); 5] = [
        (&[&[0, 1, 2, 0]], "ring"),
        (&[&[0, 1, 2], &[1, 3]], "vertex 1"),
        (&[&[0, 4]], "line 0"),
        (&[&[0, 3]], "length"),
        (&[&[2]], "lines"),
    ];
    for (lines, words) in cases {
        let rope = Rope::with_lines(points.clone(), lines.iter().map(|it| it.to_vec()).collect());
        let error = calm().add_rope(&rope).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
    let mut thin = Rope::new(points);
    thin.radius = 0.0;
    assert!(calm().add_rope(&thin).unwrap_err().to_string().contains("radius"));
    assert!(thin.resample(u32::MAX).unwrap_err().to_string().contains("too large"));
}
