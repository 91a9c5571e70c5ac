//! A plain CPU twin of the kernels: no patches, no packing, doubles throughout, and forces that are
//! numerical derivatives of the energy in the module's doc.

use super::coarse::{CATCH_UP, CoarseLevel, LEAST_LAG};
use super::loads::{RecentMotion, Surroundings};
use super::model::Model;
use super::plan::{LOOKAHEAD, Plan};
use super::sizing::{Loaded, Sizing};
use super::stability::Bounds;
use super::{Cloth, RestShape, encode};
use crate::{Gpu, Mesh, Pin, Settings, Wind, World};
use glam::{DVec3, Vec3};

struct Twin {
    damping: f64,
    settings: Settings,
    model: Model,
    bounds: Bounds,
    sizing: Sizing,
    level: Option<CoarseLevel>,
    loaded: Loaded,
    /// Of a slice.
    plan: Plan,
    positions: Vec<DVec3>,
    velocities: Vec<DVec3>,
    /// Of each triangle, once it has been stretched.
    creep: Vec<Option<DVec3>>,
    /// The impulses of this step.
    given: Vec<DVec3>,
}

/// Minus the gradient of an energy of some points.
pub(super) fn forces<const N: usize>(
    points: [DVec3; N],
    energy: impl Fn([DVec3; N]) -> f64,
) -> [DVec3; N] {
    let nudged = |point: usize, by: DVec3| {
        let mut moved = points;
        moved[point] += by;
        energy(moved)
    };
    let along =
        |point, axis: DVec3| (nudged(point, -1e-7 * axis) - nudged(point, 1e-7 * axis)) / 2e-7;
    std::array::from_fn(|point| DVec3::AXES.map(|axis| along(point, axis)).into())
}

fn angles([a, b, c, wings @ ..]: [DVec3; 6]) -> DVec3 {
    let normal = (b - a).cross(c - a).normalize();
    let angle = |start: DVec3, end: DVec3, wing: DVec3| {
        let other = (wing - start).cross(end - start).normalize();
        normal.cross(other).length().copysign(normal.dot(wing - start)).atan2(normal.dot(other))
    };
    DVec3::new(angle(b, c, wings[0]), angle(c, a, wings[1]), angle(a, b, wings[2]))
}

impl Twin {
    fn fine_share(&self, node: usize) -> f64 {
        self.level.as_ref().map_or(1.0, |level| level.fine_shares[node])
    }

    fn give(&mut self, node: usize, impulse: DVec3) {
        let inverse_mass = self.model.inverse_masses[node] * self.fine_share(node);
        self.velocities[node] += impulse * inverse_mass;
        self.given[node] += impulse;
    }

    fn kick(&mut self) {
        let (step, fabric) = (self.plan.step, self.loaded.delivered);
        let mut impulses = vec![DVec3::ZERO; self.positions.len()];
        for (triangle, hinges) in self.model.hinges.iter().enumerate() {
            let nodes = hinges.nodes.map(|node| node as usize);
            let (at, moving) =
                (nodes.map(|n| self.positions[n]), nodes.map(|n| self.velocities[n]));
            // A free edge has no wing, so it has no angle.
            let folds = |points| {
                DVec3::select(
                    glam::BVec3::from([0, 1, 2].map(|k| nodes[k] == nodes[k + 3])),
                    DVec3::ZERO,
                    angles(points),
                )
            };
            let rates =
                (folds(std::array::from_fn(|k| at[k] + 1e-7 * moving[k])) - folds(at)) / 1e-7;
            let (bound, share) = (&self.bounds.bending, |node| self.fine_share(node));
            let longest = encode::longest_lag(&self.sizing, bound, hinges.nodes, share)
                * (self.sizing.plan.step.powi(2) / step);
            let least = if self.level.is_some() { LEAST_LAG * step } else { 0.0 };
            let lag = f64::from(fabric.internal_damping).max(least).min(longest);
            let bent =
                folds(at) - Vec3::from(self.model.rest_angles[triangle]).as_dvec3() + lag * rates;
            let moments =
                hinges.stiffness.as_dmat3() * bent * f64::from(fabric.bend * bound.caps[triangle]);
            for (node, force) in
                nodes.into_iter().zip(forces(at, |points| moments.dot(folds(points))))
            {
                impulses[node] += force * step;
            }

            let flow = Vec3::from(self.settings.wind.velocity).as_dvec3()
                - moving[..3].iter().sum::<DVec3>() / 3.0;
            let normal = (at[1] - at[0]).cross(at[2] - at[0]).normalize();
            let (heading, [drag, lift]) =
                (flow.normalize_or_zero(), [fabric.drag, fabric.lift].map(f64::from));
            let sine = heading.dot(normal);
            let coefficient = heading * (drag * sine * sine + 0.02 * (1.0 - sine * sine))
                + lift * sine * (normal - sine * heading);
            let rate = 0.5 * f64::from(self.settings.air_density) * flow.length() * step;
            let implicit = 1.0 + rate * (drag.max(lift) + 0.02) / f64::from(fabric.density);
            let blown = coefficient * flow.length() * rate * self.model.areas[triangle] / implicit;
            nodes[..3].iter().for_each(|&node| impulses[node] += blown / 3.0);
        }
        for (node, impulse) in impulses.into_iter().enumerate() {
            self.give(node, impulse);
            let (tether, mut change) = (self.model.tethers[node], DVec3::ZERO);
            for (anchor, reach) in tether.anchors.into_iter().zip(tether.reach) {
                let span = self.positions[node] - self.positions[anchor as usize];
                let excess = span.length() - f64::from(reach) * self.loaded.tether_stretch;
                if excess > 0.0 && !self.model.is_pinned(node) {
                    let leaving = (self.velocities[node] + change).dot(span.normalize());
                    self.positions[node] -= span.normalize() * excess;
                    change -= span.normalize() * leaving.clamp(0.0, excess / step);
                }
            }
            self.give(node, change * self.model.masses[node]);
        }
    }

    fn substep(&mut self) {
        let (substep, fabric) = (self.plan.substep(), self.loaded.delivered);
        let (law, gravity) = (fabric.creep(), Vec3::from(self.settings.gravity).as_dvec3());
        let stiffness = Vec3::new(fabric.stretch[0], fabric.stretch[1], fabric.shear).as_dvec3();
        let mut pulls = Vec::from_iter(self.model.masses.iter().map(|mass| gravity * mass));
        for (triangle, stencil) in self.model.membranes.iter().enumerate() {
            let strains = |at: [DVec3; 3]| {
                let thread = |axis| {
                    (1..3)
                        .map(|k| (at[k] - at[0]) * f64::from(stencil.gradients[k][axis]))
                        .sum::<DVec3>()
                };
                let (u, v) = (thread(0), thread(1));
                let angle = u.dot(v) / (0.5 + 0.25 * (u.length_squared() + v.length_squared()));
                DVec3::new(u.length() - 1.0, v.length() - 1.0, angle)
            };
            let nodes = stencil.nodes.map(|node| node as usize);
            let ahead = nodes.map(|n| self.positions[n] + LOOKAHEAD * substep * self.velocities[n]);
            let lasting = strains(ahead) * (1.0 - law.stiffening.recip());
            let creep = self.creep[triangle].get_or_insert(lasting);
            *creep = lasting.lerp(*creep, (-substep / law.time).exp());
            // The kernels get only the high half of each cap.
            let cap = f32::from_bits(self.bounds.membrane.caps[triangle].to_bits() & 0xffff_0000);
            let scale = 0.5 * self.model.areas[triangle] * f64::from(cap) * law.stiffening;
            let energy = |at| scale * stiffness.dot((strains(at) - *creep).powf(2.0));
            for (node, force) in nodes.into_iter().zip(forces(ahead, energy)) {
                pulls[node] += force;
            }
        }
        for (node, pull) in pulls.into_iter().enumerate() {
            self.give(node, pull * substep);
            self.velocities[node] *= (-self.damping * substep).exp();
            self.positions[node] += self.velocities[node] * substep;
        }
    }

    fn transfer(&mut self) {
        let Some(level) = &self.level else { return };
        let kept = (-self.damping * (self.plan.step + self.plan.substep()) / 2.0).exp();
        for (node, gain) in level.response(&self.model, &self.given).into_iter().enumerate() {
            self.velocities[node] += gain * kept;
            self.positions[node] += gain * kept * CATCH_UP * self.plan.step;
        }
        self.given.fill(DVec3::ZERO);
    }
}

/// The farthest that the GPU's cloth is from the twin's, and from its start, after some ticks.
fn compare(gpu: &Gpu, cloth: &Cloth, settings: &Settings, ticks: u32) -> [f64; 2] {
    let (topology, pins) = cloth.analyse().unwrap();
    let model = Model::new(cloth, &topology, &pins.vertices);
    let (bounds, tick) = (Bounds::new(&model), settings.tick_seconds().into());
    let (sizing, level) = Sizing::new(cloth, &topology, &model, &bounds, tick);
    let load = sizing.exposure.load(
        &Surroundings::new(settings),
        &RecentMotion::default(),
        &Default::default(),
    );
    let loaded = sizing.under(load);
    // Contact that touches nothing only cuts the tick into slices.
    let weight = sizing.exposure.own_weight();
    let slices =
        if cloth.self_collision { sizing.contact_steps(sizing.under(weight).plan)[0] } else { 1 };
    let plan = loaded.plan.slice(slices);
    let mut twin = Twin {
        damping: cloth.damping.into(),
        settings: settings.clone(),
        model,
        bounds,
        sizing,
        level,
        loaded,
        plan,
        positions: topology.nodes.iter().map(|node| node.as_dvec3()).collect(),
        velocities: vec![DVec3::ZERO; topology.nodes.len()],
        creep: vec![None; topology.triangles.len()],
        given: vec![DVec3::ZERO; topology.nodes.len()],
    };
    for _ in 0..ticks * slices * plan.steps {
        twin.kick();
        (0..plan.in_step()).for_each(|_| twin.substep());
        twin.transfer();
    }

    let mut world = World::new(gpu, settings.clone()).unwrap();
    let id = world.add_cloth(cloth).unwrap();
    world.step(ticks).unwrap();
    let frame = world.read().unwrap().wait().unwrap();
    let gaps = frame.positions(id).unwrap().iter().zip(&topology.node_of).map(|(&got, &node)| {
        let node = node as usize;
        [twin.positions[node], topology.nodes[node].as_dvec3()]
            .map(|at| at.distance(Vec3::from(got).as_dvec3()))
    });
    gaps.fold([0.0; 2], |most, gap| [most[0].max(gap[0]), most[1].max(gap[1])])
}

/// A wavy, irregular sheet, 36 vertices wide.
fn wavy_sheet(rows: u32) -> Cloth {
    let mut mesh = Mesh::grid([0.8, 0.022 * rows as f32], [36, rows]).unwrap();
    let mut random = fastrand::Rng::with_seed(3);
    for [x, y, z] in &mut mesh.positions {
        (*x, *z) = (*x + 0.008 * random.f32(), *z + 0.008 * random.f32());
        *y = 0.03 * (9.0 * *x).sin() + 0.1 * *z * *z;
    }
    for halves in mesh.triangles.chunks_mut(2).filter(|_| random.bool()) {
        let ([a, b, c], d) = (halves[0], halves[1][2]);
        halves.copy_from_slice(&[[a, b, d], [b, c, d]]);
    }
    mesh.uvs = None;
    let mut cloth = Cloth::new(mesh);
    cloth.pins.push(Pin::vertices([0, 1, 35]));
    (cloth.warp, cloth.self_collision) = ([1.0, 0.0, 0.4], false);
    cloth
}

#[test]
fn the_kernels_match_a_cpu_twin() {
    let windy = Settings { wind: Wind::steady([2.0, 1.0, 0.5]), ..Settings::default() };
    let mut stiff = wavy_sheet(32);
    (stiff.fabric.bend, stiff.damping, stiff.rest_shape) = (2e-4, 3.0, RestShape::Flat);
    let mut stretchy = wavy_sheet(32);
    (stretchy.fabric.stretch, stretchy.fabric.shear) = ([20.0, 45.0], 6.0);
    let sliced = Cloth { self_collision: true, ..wavy_sheet(32) };
    for gpu in [Gpu::new().unwrap(), Gpu::with_default_limits().unwrap()] {
        // The first is one patch on any device, and the others are several.
        for (case, cloth) in
            [&wavy_sheet(12), &wavy_sheet(32), &stiff, &stretchy, &sliced].into_iter().enumerate()
        {
            let [apart, moved] = compare(&gpu, cloth, &windy, 3);
            assert!(
                moved > 0.005 && apart < 0.002 * moved,
                "cloth {case}: {apart} m apart after moving {moved} m"
            );
        }
    }
}

#[test]
fn the_coarse_level_matches_a_cpu_twin() {
    let mut graded = wavy_sheet(32);
    for [x, _, z] in &mut graded.mesh.positions {
        // Its pinned corner's edges shrink to a tenth.
        [*x, *z] = [*x, *z].map(|along| 0.12 * (3.0 * along).exp());
    }
    (graded.damping, graded.thickness) = (3.0, Some(1e-4));
    let sliced = Cloth { self_collision: true, ..graded.clone() };
    let calm = Settings { wind: Wind::steady([0.5, 0.5, 0.0]), ..Settings::default() };
    for gpu in [Gpu::new().unwrap(), Gpu::with_default_limits().unwrap()] {
        for cloth in [&graded, &sliced] {
            let mut world = World::new(&gpu, calm.clone()).unwrap();
            let id = world.add_cloth(cloth).unwrap();
            assert!(world.cloth_info(id).unwrap().added_inertia_below.is_some());
            let [apart, moved] = compare(&gpu, cloth, &calm, 3);
            assert!(
                moved > 0.005 && apart < 0.002 * moved,
                "{apart} m apart after moving {moved} m"
            );
        }
    }
}
