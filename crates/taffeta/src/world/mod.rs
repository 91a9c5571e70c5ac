//! The world: what it holds, and adding and removing things.

mod attachment_saving;
mod breaking;
mod census;
mod characters;
mod cloths;
mod constraints;
mod control;
mod environments;
mod forces;
mod layers;
mod loads;
mod measures;
mod observe;
mod pack;
mod saving;
mod sleep;
mod solids;
mod start;
mod tick;

pub use characters::character_buffers;
pub use measures::{Edges, Velocities};
pub use observe::{ClothInfo, ColliderInfo, Stats};
pub use solids::Solids;

use crate::characters::SkinConstraints;
use crate::characters::skinning::{GarmentSkins, RenderMesh};
use crate::clock::Clock;
use crate::colliders::ColliderTrack;
use crate::constraints::Constraints;
use crate::contact::{CollisionPlanes, Contact, ContactWatch, RigidBodies, RigidState};
use crate::environments::Environments;
use crate::error;
use crate::fabric::FabricSolver;
use crate::forces::ForceSums;
use crate::gpu::{Pool, Stopwatch};
use crate::ids::{ClothId, ColliderId, ParticlesId, StitchId, new_id};
use crate::maps::SortedMap;
use crate::mesh::grid_triangles;
use crate::particles::{CollidingParticles, ParticleSet};
use crate::springs::SpringSolver;
use crate::surface::{NormalFans, Surface};
use crate::{Collider, Error, Gpu, Ignore, Particles, Result, Settings, SpringCloth, Warning};
use census::Census;
use characters::Garment;
use litemap::LiteMap;
use std::ops::Range;

/// The most colliders of one environment, since every triangle of its cloth is tried against every solid; and
/// of one world.
const MOST_COLLIDERS: [u64; 2] = [4096, 1 << 15];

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
    springs: LiteMap<ClothId, SpringSolver>,
    particles: LiteMap<ParticlesId, ParticleSet>,
    colliding_particles: Option<CollidingParticles>,
    colliders: LiteMap<ColliderId, ColliderTrack>,
    pub(crate) rigid_bodies: RigidBodies,
    garments: LiteMap<ClothId, Garment>,
    garment_skins: Option<GarmentSkins>,
    skin_constraints: Option<SkinConstraints>,
    render_meshes: LiteMap<ColliderId, RenderMesh>,
    constraints: Constraints,
    /// Of the stitches that can break.
    tensions: Pool<f32, StitchId>,
    environments: Environments,
    force_sums: Option<ForceSums>,
    /// Of all but the cloths that sleep.
    census: Census,
    pub(crate) contact: Option<Contact>,
    pub(crate) planes: Option<CollisionPlanes>,
    contact_watch: ContactWatch,
    grab: Option<Grab>,
    warnings: Vec<Warning>,
    /// Cloths whose stiffness the user has not been told of. It depends on what is added after them.
    untold: LiteMap<ClothId, ()>,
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
            springs: LiteMap::new(),
            particles: LiteMap::new(),
            colliding_particles: None,
            colliders: LiteMap::new(),
            rigid_bodies: RigidBodies::new(gpu),
            garments: LiteMap::new(),
            garment_skins: None,
            skin_constraints: None,
            render_meshes: LiteMap::new(),
            constraints: Constraints::default(),
            tensions: Pool::new(gpu, "stitch tensions"),
            environments: Environments::default(),
            force_sums: None,
            census: Census::default(),
            contact: None,
            planes: None,
            contact_watch: ContactWatch::default(),
            grab: None,
            warnings: Vec::new(),
            untold: LiteMap::new(),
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
        let is_allowed = balls == 0 || self.environments.all().is_empty();
        let expected = "false in an environment, as all particles that collide meet each other";
        error::require(is_allowed, "the particles' collide", true, expected)?;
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
        let beside = self.colliders_among(self.environments.newest());
        let count = beside.clone().count() as u64 + 1;
        error::at_most("the colliders of one world or environment", count, MOST_COLLIDERS[0])?;
        error::at_most(
            "the colliders of all environments",
            self.census.colliders + 1,
            MOST_COLLIDERS[1],
        )?;
        let census = self.census_with(Census::collider(collider, beside))?;
        let mut track = ColliderTrack::new(collider, self.time())?;
        track.prepare(self.colliders.values());
        let id = ColliderId(track.id);
        if track.actor.is_some() {
            let skins = self.colliders.values().chain([&track]).map(ColliderTrack::skin_bytes);
            self.gpu.require_capacity("the skins of characters", skins.sum())?;
        }
        self.warnings.extend(track.body().ok().and_then(|body| Warning::of_size(None, body)));
        if collider.mass.is_some() {
            self.rigid_bodies.states.insert(id, vec![RigidState::of(collider.first_state())]);
        }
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
        if !self.surface.member(cloth)?.is_asleep {
            self.census = self.census.with(self.census_of(cloth)?, -1);
        }
        self.surface.remove(cloth)?;
        self.fabric.remove(cloth);
        self.springs.remove(&cloth);
        self.garments.remove(&cloth);
        self.colliders.values_mut().for_each(|track| _ = track.ignored_by.remove(&cloth));
        self.grab.take_if(|grab| grab.cloth == cloth);
        let sewn = self.constraints.seams.iter().filter(|seam| seam.cloths.contains(&cloth));
        sewn.for_each(|seam| self.tensions.take_out(seam.id));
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
        self.rigid_bodies.states.take_out(collider);
        self.constraints.detach(|attachment| attachment.pin.collider() == Some(collider));
        let beside = self.colliders_among(self.environments.around(collider.0));
        let thing = Census::collider(&removed, beside);
        (self.census, self.packed) = (self.census.with(thing, -1), false);
        Ok(())
    }

    fn census_of(&self, cloth: ClothId) -> Result<Census> {
        let material = self.contact_material(cloth).ok_or(Error::Removed)?;
        let size = self.surface.member(cloth)?.solver_size();
        Ok(Census::cloth(material, !self.springs.contains_key(&cloth), size))
    }

    /// Those with these ids.
    fn colliders_among(&self, ids: Range<u64>) -> impl Iterator<Item = &ColliderTrack> + Clone {
        self.colliders.range(ColliderId(ids.start)..ColliderId(ids.end)).iter().map(|it| &it.1)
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
