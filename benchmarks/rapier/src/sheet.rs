//! The `sheet` scene in Rapier, measured as `taffeta bench` measures it.

use std::time::Instant;

use rapier3d::prelude::*;

const FRAMES: usize = 120;
const SAMPLE_INTERVAL: usize = 5;
const DROP_FRAME: usize = 15;
/// In kg, for the square metre.
const MASS: f32 = 0.2;
/// In Hz. Edges are rigid, so that their stretch is all the solver's. Bending is on, and limp.
const EDGE_FREQUENCY: f32 = 1e6;
const BEND_FREQUENCY: f32 = 1.0;

const MOST_STRAIN: f32 = 0.02;
/// In m.
const FREE_DROP: f32 = 0.3066;
const LEAST_SWING: f32 = 0.45;

#[derive(Clone, Copy, Debug)]
pub struct Settings {
    /// Vertices along a side.
    pub side: usize,
    /// In a frame.
    pub substeps: usize,
    /// Of Gauss-Seidel, in a substep.
    pub iterations: usize,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Outcome {
    /// The median of a frame.
    pub ms: f64,
    pub p99_strain: f32,
    pub drop: f32,
    pub swing: f32,
}

impl Outcome {
    pub fn has_quality(&self) -> bool {
        self.p99_strain <= MOST_STRAIN
            && (self.drop / FREE_DROP - 1.0).abs() <= 0.03
            && self.swing >= LEAST_SWING
    }
}

/// With `give_up`, it stops once the strain is too high.
pub fn run(settings: Settings, give_up: bool) -> Outcome {
    let Settings { side, .. } = settings;
    let spacing = 1.0 / (side - 1) as f32;
    let (row, column) = (Vector::Z * spacing, Vector::X * spacing);
    let cloth = SoftBodyBuilder::cloth(Vector::X * -0.5, row, column, side, side);
    let (start, edges) = (cloth.positions.clone(), cloth.surface_edges());
    let cloth = cloth
        // Without the second diagonal in each cell, Rapier reaches the quality sooner.
        .edges(edges.clone())
        .mass(MASS)
        .pinned_particles([0, side as u32 - 1])
        .material(SoftBodyMaterial {
            edge_softness: SpringCoefficients::new(EDGE_FREQUENCY, 1.0),
            bend_softness: SpringCoefficients::new(BEND_FREQUENCY, 0.0),
            ..Default::default()
        })
        .additional_pgs_iterations(0)
        .can_sleep(false)
        .no_surface_collider();
    let mut world = PhysicsWorld::new();
    world.integration_parameters.num_solver_iterations = settings.substeps;
    world.integration_parameters.num_internal_pgs_iterations = settings.iterations;
    let handle = world.insert_soft_body(cloth);

    let (mut outcome, mut times) = (Outcome::default(), Vec::new());
    for frame in 1..=FRAMES {
        let stepping = Instant::now();
        world.step();
        times.push(stepping.elapsed().as_secs_f64() * 1e3);
        if frame % SAMPLE_INTERVAL != 0 {
            continue;
        }
        let now: Vec<Vector> = world.soft_bodies[handle].particle_positions().collect();
        outcome.p99_strain = outcome.p99_strain.max(p99_strain(&edges, &start, &now));
        let centroid = now.iter().sum::<Vector>() / now.len() as f32;
        outcome.swing = outcome.swing.max(-centroid.z);
        if frame == DROP_FRAME {
            outcome.drop = -now[(side - 1) * side + side / 2].y;
        }
        if give_up && outcome.p99_strain > MOST_STRAIN {
            break;
        }
    }
    times.sort_by(f64::total_cmp);
    Outcome { ms: times[times.len() / 2], ..outcome }
}

fn p99_strain(edges: &[[u32; 2]], start: &[Vector], now: &[Vector]) -> f32 {
    let strain = |ends: &[u32; 2]| {
        let [a, b] = ends.map(|vertex| vertex as usize);
        let strain = (now[a].distance(now[b]) / start[a].distance(start[b]) - 1.0).abs();
        if strain.is_nan() { f32::INFINITY } else { strain }
    };
    let mut strains: Vec<f32> = edges.iter().map(strain).collect();
    *strains.select_nth_unstable_by(edges.len() * 99 / 100, f32::total_cmp).1
}
