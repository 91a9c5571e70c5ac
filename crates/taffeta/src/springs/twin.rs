//! A plain CPU twin of the kernels, for a grid that hangs from its first row.

use super::SpringCloth;
use super::solver::LIMIT_PASSES;
use crate::{Gpu, Pin, Settings, World};
use glam::{DVec3, Vec3};

fn excess(span: DVec3, longest: f64) -> DVec3 {
    span - span.clamp_length_max(longest)
}

fn twin(cloth: &SpringCloth, settings: &Settings, ticks: u32) -> Vec<DVec3> {
    let springs = cloth.springs;
    let [columns, rows] = cloth.grid.map(|count| count as i32);
    let (spacing, limit) = (f64::from(cloth.spacing[0]), f64::from(springs.strain_limit));
    let substep = 1.0 / f64::from(settings.tick_rate * springs.substeps);
    let free = columns as usize..cloth.positions.len();
    let inverse_mass =
        |at: usize| if free.contains(&at) { f64::from(cloth.masses[at]).recip() } else { 0.0 };
    let around = |at: usize, (right, down): (i32, i32)| {
        let turns = [(right, down), (-right, -down), (-down, right), (down, -right)];
        let cells = turns.map(|(x, y)| (at as i32 % columns + x, at as i32 / columns + y));
        let inside = move |(x, y): &(i32, i32)| (0..columns).contains(x) && (0..rows).contains(y);
        cells.into_iter().filter(inside).map(|(x, y)| (y * columns + x) as usize)
    };

    let mut positions: Vec<_> =
        cloth.positions.iter().map(|&at| Vec3::from(at).as_dvec3()).collect();
    let mut velocities = vec![DVec3::ZERO; positions.len()];
    for number in 0..ticks * springs.substeps {
        let time = f64::from(number) * substep;
        let mut trials = positions.clone();
        for at in free.clone() {
            let (x, depth) =
                (positions[at].x, f64::from(at as i32 / columns) / f64::from(rows - 1));
            let breeze = (1.4 * time).sin() * (0.68 + 0.32 * (1.8 * x + 1.4 * depth).sin())
                + 0.22 * (2.3 * time + 1.3 * x).sin();
            let mut force = DVec3::Z * f64::from(settings.wind.breeze) * breeze;
            for (offset, rest, stiffness) in [
                ((1, 0), 1.0, springs.structural),
                ((1, 1), 2f64.sqrt(), springs.shear),
                ((2, 0), 2.0, springs.bend),
            ] {
                for span in around(at, offset).map(|other| positions[other] - positions[at]) {
                    force +=
                        span.normalize() * (span.length() - rest * spacing) * f64::from(stiffness);
                }
            }
            let acceleration = Vec3::from(settings.gravity).as_dvec3() + force * inverse_mass(at);
            let kept = f64::from(springs.velocity_kept).powf(1.0 / f64::from(springs.substeps))
                / (1.0 + f64::from(springs.drag) * inverse_mass(at) * substep);
            trials[at] += (velocities[at] + acceleration * substep) * kept * substep;
        }
        for _ in 0..LIMIT_PASSES {
            let was = trials.clone();
            for (at, other) in
                free.clone().flat_map(|at| around(at, (1, 0)).map(move |other| (at, other)))
            {
                let share = inverse_mass(at) / (inverse_mass(at) + inverse_mass(other));
                trials[at] += 0.75
                    * share
                    * excess(was[other] - was[at], spacing * (1.0 + (limit - 1.0) / 1.5));
            }
        }
        for at in free.clone() {
            trials[at] =
                trials[at] - excess(trials[at] - trials[at - columns as usize], spacing * limit);
        }
        for at in free.clone() {
            let landed =
                trials[at].with_y(trials[at].y.max(springs.floor.unwrap_or(f32::MIN).into()));
            let slid = if landed == trials[at] { 1.0 } else { springs.floor_velocity_kept.into() };
            velocities[at] = (landed - positions[at]) / substep * DVec3::new(slid, 1.0, slid);
            positions[at] = landed;
        }
    }
    positions
}

#[test]
fn the_kernels_match_a_cpu_twin() {
    // Weighted so that it reaches its strain limit, and swings down onto the floor.
    let mut cloth = SpringCloth::new([0.55, 0.77], [11, 15]).unwrap();
    cloth.pins.push(Pin::vertices(0..11));
    cloth.self_collision = false;
    cloth.masses[154..].fill(0.3);
    cloth.springs.floor = Some(-0.7);
    let mut settings = Settings::default();
    settings.wind.breeze = 0.05;

    let mut world = World::new(&Gpu::new().unwrap(), settings.clone()).unwrap();
    let id = world.add_spring_cloth(&cloth).unwrap();
    world.step(28).unwrap();
    let frame = world.read().unwrap().wait().unwrap();
    let wanted = twin(&cloth, &settings, 28);
    assert!(wanted.iter().any(|at| at.y as f32 == -0.7));
    for (&got, wanted) in frame.positions(id).unwrap().iter().zip(wanted) {
        assert!(Vec3::from(got).as_dvec3().distance(wanted) < 1e-3, "{got:?} is not {wanted}");
    }
}
