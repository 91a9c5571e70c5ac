//! A plain CPU twin of the kernels, for free strands of even segments in a vacuum. Its forces and moments are
//! numerical derivatives of the energy.

use super::Rope;
use super::rods::{INERTIA_SHARE, LEAST_SHEAR, upload};
use crate::fabric::RestShape;
use crate::fabric::loads::{RecentMotion, Surroundings};
use crate::fabric::plan::LOOKAHEAD;
use crate::fabric::twin::forces;
use crate::{Gpu, Pin, Settings, World};
use glam::{DQuat, DVec3, Quat, Vec3};

fn spun(frame: DQuat, turn: DVec3) -> DQuat {
    DQuat::from_scaled_axis(turn) * frame
}

/// Where the points of a single strand are after some ticks.
fn simulate(rope: &Rope, settings: &Settings, ticks: u32) -> Vec<DVec3> {
    let (rope, topology, pins) = rope.analyse().unwrap();
    let made = upload(&rope, &rope.strip(), &topology, &pins, settings.tick_seconds().into());
    let (rods, sizing) = (&made.tables.rods, &made.sizing);
    let around = Surroundings::new(settings);
    let loaded =
        sizing.under(sizing.exposure.load(&around, &RecentMotion::default(), &Default::default()));
    let (plan, fabric) = (loaded.plan.slice(1), loaded.delivered);
    let (substep, law, lag) = (plan.substep(), fabric.creep(), f64::from(fabric.internal_damping));
    let stretch = fabric.stiffest() * law.stiffening * 2.0 * f64::from(rope.radius);
    let (length, segments) = (f64::from(rods[0].length), rods.len() - 1);
    let inertia = INERTIA_SHARE * f64::from(rope.material()[0]) * length.powi(3);
    let shear = (0.125 * stretch * length).max(LEAST_SHEAR * f64::from(made.piece.bend) / length);
    let rest = |at: usize| Quat::from_array(rods[at].rest).as_dquat();

    let mut positions = Vec::from_iter(topology.nodes.iter().map(|node| node.as_dvec3()));
    let untwisted = |last: &mut DQuat, at: usize| {
        let (frame, tangent) = (*last * rest(at), (positions[at + 1] - positions[at]).normalize());
        *last = DQuat::from_rotation_arc((frame * DVec3::Z).normalize(), tangent) * frame;
        Some(*last)
    };
    let mut frames = Vec::from_iter((0..segments).scan(DQuat::IDENTITY, untwisted));
    let (mut velocities, mut spins) =
        (vec![DVec3::ZERO; segments + 1], vec![DVec3::ZERO; segments]);
    let mut creep = vec![0.0; segments];
    for _ in 0..ticks * plan.steps * plan.in_step() {
        let ahead = |at: usize| spun(frames[at], spins[at] * LOOKAHEAD * substep);
        let (mut pulls, mut moments) =
            (vec![DVec3::ZERO; segments + 1], vec![DVec3::ZERO; segments]);
        for at in 0..segments {
            let [start, end] =
                [at, at + 1].map(|it| positions[it] + velocities[it] * LOOKAHEAD * substep);
            let lasting = (start.distance(end) / length - 1.0) * (1.0 - law.stiffening.recip());
            creep[at] = lasting + (creep[at] - lasting) * (-substep / law.time).exp();
            let [on_start, on_end, on_frame] =
                forces([start, end, DVec3::ZERO], |[start, end, turn]| {
                    let axis = spun(ahead(at), turn) * DVec3::Z;
                    0.5 * stretch
                        * length
                        * (start.distance(end) / length - 1.0 - creep[at]).powi(2)
                        + shear * (1.0 - (end - start).normalize().dot(axis))
                });
            pulls[at] += on_start;
            pulls[at + 1] += on_end;
            moments[at] += on_frame;
        }
        for at in 1..segments {
            let stiffness = f64::from(rods[at].bending);
            // It is ½·k·θ² for small turns.
            let energy = |[first, second]: [DVec3; 2]| {
                4.0 * stiffness
                    * (1.0
                        - (spun(ahead(at - 1), first) * rest(at))
                            .dot(spun(ahead(at), second))
                            .abs())
            };
            let [on_first, on_second] = forces([DVec3::ZERO; 2], energy);
            let drag = (spins[at] - spins[at - 1]) * (stiffness * lag).min(0.1 * inertia / substep);
            moments[at - 1] += on_first + drag;
            moments[at] += on_second - drag;
        }
        for at in 0..segments {
            spins[at] += moments[at] * (substep / inertia);
            frames[at] = spun(frames[at], spins[at] * substep).normalize();
        }
        for (at, node) in made.tables.nodes.iter().enumerate().filter(|it| it.1.inverse_mass > 0.0)
        {
            velocities[at] += (pulls[at] * f64::from(node.inverse_mass)
                + Vec3::from(settings.gravity).as_dvec3())
                * substep;
            positions[at] += velocities[at] * substep;
        }
    }
    positions
}

#[test]
fn a_helix_that_swings_from_one_end_moves_as_its_twin_does() {
    let settings = Settings { air_density: 0.0, ..Settings::default() };
    let mut world = World::new(&Gpu::with_default_limits().unwrap(), settings.clone()).unwrap();
    let ropes = [RestShape::Mesh, RestShape::Flat].map(|rest_shape| {
        let point = |at: f32| [0.02 * at, 0.04 * (0.4 * at).cos(), 0.04 * (0.4 * at).sin()];
        let helix = Rope::new((0..24).map(|at| point(at as f32)).collect());
        let rope = Rope { rest_shape, bend: Some(1e-3), pins: vec![Pin::vertices([0])], ..helix };
        (world.add_rope(&rope).unwrap(), rope)
    });
    world.step(10).unwrap();
    let frame = world.read().unwrap().wait().unwrap();
    for (id, rope) in ropes {
        let twin = simulate(&rope, &settings, 10);
        let gap = |points: &[[f32; 3]]| {
            let each = points
                .iter()
                .zip(&twin)
                .map(|(&at, twin)| twin.distance(Vec3::from(at).as_dvec3()));
            each.fold(0.0, f64::max)
        };
        let (error, travel) = (gap(frame.positions(id).unwrap()), gap(&rope.points));
        assert!(error < 1e-4 && travel > 0.1, "{error} m of {travel}");
    }
}
