//! The world: what it holds, and adding and removing things.

mod attachment_saving;
mod census;
mod characters;
mod cloths;
mod constraints;
mod control;
mod layers;
mod loads;
mod measures;
mod observe;
mod pack;
mod saving;
mod start;
mod tick;

pub use characters::character_buffers;
pub use measures::{Edges, Velocities};
pub use observe::{ClothInfo, ColliderInfo, Stats};

use crate::characters::SkinConstraints;
use crate::characters::skinning::{GarmentSkins, RenderMesh};
use crate::clock::Clock;
use crate::colliders::ColliderTrack;
use crate::constraints::Constraints;
use crate::contact::{CollisionPlanes, Contact, ContactWatch};
use crate::error;
use crate::fabric::FabricSolver;
use crate::gpu::Stopwatch;
use crate::ids::{ClothId, ColliderId, ParticlesId, new_id};
use crate::mesh::grid_triangles;
use crate::particles::{CollidingParticles, ParticleSet};
use crate::springs::SpringSolver;
use crate::surface::{NormalFans, Surface};
use crate::{Collider, Error, Gpu, Ignore, Particles, Result, Settings, SpringCloth, Warning};
use census::Census;
use characters::Garment;
use std::collections::{BTreeMap, BTreeSet};

/// The most colliders of one world. Every triangle of cloth is tried against every solid.
const MOST_COLLIDERS: u64 = 4096;

struct Grab {
    cloth: ClothId,
    vertex: u32,
    target: [f32; 3],
}

/// Cloths, particles and colliders, with their state on the GPU.
///
/// On one adapter, the same calls give the same bits after the same number of ticks, however those
/// were spread over frames.
pub struct World {
    gpu: Gpu,
    settings: Settings,
    pub(crate) clock: Clock,
    pub(crate) surface: Surface,
    pub(crate) fabric: FabricSolver,
    springs: BTreeMap<ClothId, SpringSolver>,
    particles: BTreeMap<ParticlesId, ParticleSet>,
    colliding_particles: Option<CollidingParticles>,
    colliders: BTreeMap<ColliderId, ColliderTrack>,
    garments: BTreeMap<ClothId, Garment>,
    garment_skins: Option<GarmentSkins>,
    skin_constraints: Option<SkinConstraints>,
    render_meshes: BTreeMap<ColliderId, RenderMesh>,
    constraints: Constraints,
    census: Census,
    pub(crate) contact: Option<Contact>,
    pub(crate) planes: Option<CollisionPlanes>,
    contact_watch: ContactWatch,
    grab: Option<Grab>,
    warnings: Vec<Warning>,
    /// Cloths whose stiffness the user has not been told of. It depends on what is added after them.
    untold: BTreeSet<ClothId>,
    stopwatch: Stopwatch,
    serial: u32,
    dispatches: u32,
    /// An earlier tick, to wait for before queueing many more.
    milestone: Option<wgpu::SubmissionIndex>,
    packed: bool,
    /// Whether all that it holds has been started.
    is_ready: bool,
    /// Whether ticks have run before the first frame.
    has_run_early: bool,
    /// Whether the surface's shown positions and normals are up to date.
    shown: bool,
}

impl World {
    /// An empty world.
    pub fn new(gpu: &Gpu, settings: Settings) -> Result<Self> {
        settings.validate()?;
        let gpu = &gpu.for_world();
        gpu.check()?;
        Ok(Self {
            gpu: gpu.clone(),
            clock: Clock::new(settings.tick_rate),
            settings,
            surface: Surface::new(gpu),
            fabric: FabricSolver::new(gpu),
            springs: BTreeMap::new(),
            particles: BTreeMap::new(),
            colliding_particles: None,
            colliders: BTreeMap::new(),
            garments: BTreeMap::new(),
            garment_skins: None,
            skin_constraints: None,
            render_meshes: BTreeMap::new(),
            constraints: Constraints::default(),
            census: Census::default(),
            contact: None,
            planes: None,
            contact_watch: ContactWatch::default(),
            grab: None,
            warnings: Vec::new(),
            untold: BTreeSet::new(),
            stopwatch: Stopwatch::new(gpu),
            // Zeroed flags must match neither this tick nor the one before.
            serial: 1,
            dispatches: 0,
            milestone: None,
            packed: true,
            is_ready: true,
            has_run_early: false,
            shown: true,
        })
    }

    /// Adds a mass-spring grid, at rest.
    pub fn add_spring_cloth(&mut self, cloth: &SpringCloth) -> Result<ClothId> {
        self.gpu.check()?;
        let (id, vertices) = (ClothId(new_id()), cloth.positions.len());
        self.surface.require_capacity(&self.gpu, id, vertices, 2 * vertices)?;
        let [columns, rows] = cloth.grid.map(|side| side.saturating_sub(1) as usize);
        let cells = columns.saturating_mul(rows).min(vertices);
        let census = self.census_with(Census::cloth(
            cloth.contact_material(),
            false,
            [vertices, 2 * cells],
        ))?;
        let (solver, pins, start) =
            SpringSolver::new(&self.gpu, cloth, self.settings.tick_seconds())?;
        self.check_attachments(&pins)?;
        let triangles = grid_triangles(cloth.grid);
        let fans = NormalFans::plain(vertices, &triangles);
        let rest_lengths = cloth.rest_lengths(&triangles);
        self.surface.insert(id, start, triangles, pins, fans);
        self.surface.member_mut(id)?.rest_lengths = Some(rest_lengths);
        self.springs.insert(id, solver);
        (self.census, self.packed) = (census, false);
        self.declare_attachments(id).map(|()| id)
    }

    /// Adds a set of particles.
    pub fn add_particles(&mut self, particles: &Particles) -> Result<ParticlesId> {
        self.gpu.require_in_order()?;
        let id = ParticlesId(new_id());
        let balls = if particles.is_colliding() { particles.count() } else { 0 };
        let census = self.census_with(Census::balls(balls))?;
        self.particles.insert(id, ParticleSet::new(&self.gpu, particles, &self.surface.tick)?);
        self.census = census;
        self.packed &= balls == 0;
        self.is_ready = false;
        Ok(id)
    }

    /// Adds a collider, which cloth and colliding particles meet.
    pub fn add_collider(&mut self, collider: &Collider) -> Result<ColliderId> {
        self.gpu.check()?;
        error::at_most("the colliders of one world", self.census.colliders + 1, MOST_COLLIDERS)?;
        let census = self.census_with(Census::collider(collider))?;
        let id = ColliderId(new_id());
        let mut track = ColliderTrack::new(collider, self.time())?;
        track.prepare(self.colliders.values());
        self.warnings.extend(track.body().ok().and_then(|body| Warning::of_size(None, body)));
        self.colliders.insert(id, track);
        (self.census, self.packed) = (census, false);
        Ok(id)
    }

    /// Lets a cloth pass through a collider, or through a part of one that
    /// [gives way](Collider::max_pressure). It adds to what the cloth ignores already.
    pub fn ignore(&mut self, cloth: ClothId, collider: ColliderId, what: &Ignore) -> Result<()> {
        self.surface.member(cloth)?;
        let track = self.colliders.get_mut(&collider).ok_or(Error::Removed)?;
        track.ignore(cloth, !self.springs.contains_key(&cloth), what)?;
        self.packed = false;
        Ok(())
    }

    /// Removes a cloth. The others keep their positions and velocities.
    pub fn remove_cloth(&mut self, cloth: ClothId) -> Result<()> {
        let (member, contact_material) =
            (self.surface.member(cloth)?, self.contact_material(cloth).ok_or(Error::Removed)?);
        let is_fabric = !self.springs.contains_key(&cloth);
        let thing = Census::cloth(contact_material, is_fabric, member.solver_size());
        self.census = self.census.with(thing, -1);
        self.surface.remove(cloth)?;
        self.fabric.remove(cloth);
        self.springs.remove(&cloth);
        self.garments.remove(&cloth);
        self.colliders.values_mut().for_each(|track| _ = track.ignored_by.remove(&cloth));
        self.grab.take_if(|grab| grab.cloth == cloth);
        self.constraints.remove_cloth(cloth);
        self.count_constraints();
        self.packed = false;
        Ok(())
    }

    /// Removes a set of particles.
    pub fn remove_particles(&mut self, particles: ParticlesId) -> Result<()> {
        let set = self.particles.remove(&particles).ok_or(Error::Removed)?.description;
        if set.is_colliding() {
            (self.census, self.packed) = (self.census.with(Census::balls(set.count()), -1), false);
        }
        Ok(())
    }

    /// Removes a collider.
    pub fn remove_collider(&mut self, collider: ColliderId) -> Result<()> {
        self.take_garments_off(collider);
        let removed = self.colliders.remove(&collider).ok_or(Error::Removed)?.description;
        self.render_meshes.remove(&collider);
        self.constraints.detach(|attachment| attachment.pin.collider() == Some(collider));
        (self.census, self.packed) = (self.census.with(Census::collider(&removed), -1), false);
        Ok(())
    }

    pub(crate) fn particle_set(&self, particles: ParticlesId) -> Result<&ParticleSet> {
        self.particles.get(&particles).ok_or(Error::Removed)
    }
}

impl std::fmt::Debug for World {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let mut world = out.debug_struct("World");
        world.field("time", &self.time()).field("stats", &self.stats()).finish_non_exhaustive()
    }
}
