//! Contact between cloth, particles and colliders, on their vertices, edges and triangles.
//!
//! A tick is cut into slices. In each, every mover whose island takes a step offers the displacements
//! that it would make alone.
//! Contact corrects them, and the mover takes the correction into its positions and velocities. What
//! touches nothing gets no correction, so free cloth moves as it would without contact.
//!
//! | Phase | Job |
//! | --- | --- |
//! | `input` | The collision meshes of all things, and the motion of colliders |
//! | `islands` | Once a tick: which bodies could meet, and the steps that they take together |
//! | `broad_phase` | Lists the pairs that may touch, when the last list no longer holds |
//! | `intersections` | Once a tick, if there may be crossings: finds them, and how to undo them |
//! | `rigid` | Moves the solids that have a mass, and gives them the opposite of what they gave |
//! | `narrow_phase` | Makes contacts of the pairs that touch |
//! | `constraints` | Adds stitches and attachments to them |
//! | `response` | Pushes them apart. This gives the physics: a thickness, and friction |
//! | `ccd` | Stops the pairs that would still meet. This gives the guarantee, whatever the pushes did |
//!
//! `stages` runs them. Fabric meets colliders that give way without any of this, through `planes`.

mod broad_phase;
mod ccd;
pub(crate) mod constraints;
mod growing;
mod input;
mod intersections;
mod islands;
pub(crate) mod layout;
mod narrow_phase;
pub(crate) mod planes;
mod response;
pub(crate) mod rigid;
mod saving;
mod spread;
mod stages;
mod watch;

pub(crate) use constraints::Constraint;
pub(crate) use input::obstacles::{Obstacles, in_rows};
pub(crate) use input::{CollisionMesh, ContactMaterial, MeshSource};
pub(crate) use islands::{Needs, StepRules};
pub(crate) use planes::{CollisionPlanes, MeshParts, PlaneTables, ProbedCloth};
pub(crate) use rigid::{RigidBodies, RigidState};
pub(crate) use watch::ContactWatch;

use crate::colliders::ColliderTrack;
use crate::environments::Environments;
use crate::error::{self, Result};
use crate::forces::ForceSums;
use crate::gpu::{Gpu, LANES, Named, Recorder, Table, rows, wgsl};
use crate::mesh::NONE;
use crate::slicing::Slicing;
use crate::surface::Surface;
use crate::{ClothId, Settings};
use constraints::ConstraintBuffers;
use growing::GrowingList;
use input::assemble::{assemble, most_faces, scopes};
use input::collision_mesh::{Role, SKIN_IN_EDGES};
use input::obstacles;
use input::prepared::{PreparedMesh, PreparedMeshes};
use layout::{
    BOX_BYTES, CONSTRAINED, CONTROL_BYTES, ContactBody, FIRST_CROSSINGS, Face, ISLAND_BYTES,
    PRESSES, Placement, Point, RIGID, SELF_COLLIDING, STILL, Setup, Solid, TALLY_BYTES,
};
use litemap::LiteMap;
use spread::Spread;
use stages::Stages;

/// The collision meshes of a world's movers: those of fabric, springs and particles, in that order.
pub(crate) struct Movers<'a> {
    pub meshes: Vec<MeshSource<'a>>,
    pub fabrics: usize,
    pub rigid_bodies: &'a RigidBodies,
    /// Whether fabric without self-collision meets those through collision planes.
    pub has_hard_planes_in_substeps: bool,
    pub has_constraints: bool,
    pub has_seams: bool,
    /// In a world with stitches that can break.
    pub tensions: Option<&'a wgpu::Buffer>,
    pub environments: &'a Environments,
    /// In a world that measures forces.
    pub force_sums: Option<&'a ForceSums>,
}

pub(crate) struct Contact {
    setup: Setup,
    meshes: PreparedMeshes,
    bodies: Table<ContactBody>,
    /// The words after the faces that say which colliders each cloth ignores.
    ignored: Vec<u32>,
    spread: Spread,
    /// Of each body.
    placements: Vec<Placement>,
    /// The body of each.
    cloths: LiteMap<ClothId, u32>,
    lines: watch::Lines,
    uniform: wgpu::Buffer,
    points: wgpu::Buffer,
    work: wgpu::Buffer,
    islands: wgpu::Buffer,
    lists: wgpu::Buffer,
    faces: wgpu::Buffer,
    boxes: wgpu::Buffer,
    /// What the response moves each point by. Its passes take them in turn.
    moves: [wgpu::Buffer; 3],
    /// Pairs, then contacts.
    growing: [GrowingList; 2],
    report: wgpu::Buffer,
    obstacles: Obstacles,
    constraints: Option<ConstraintBuffers>,
    /// Stands in for theirs without them.
    no_frames: wgpu::Buffer,
    force_sums: Option<wgpu::Buffer>,
    rigid_buffers: [(&'static str, wgpu::Buffer); 2],
    stages: Option<Stages>,
}

impl Contact {
    /// Refuses this many points and triangles, of this many cloths and colliders, if they cannot fit.
    pub fn require_capacity(
        gpu: &Gpu,
        [points, triangles, cloths, colliders]: [u64; 4],
    ) -> Result<()> {
        let leaves = most_faces(triangles, cloths + colliders);

        let what = "the vertices, triangles or particles in contact";
        error::at_most(what, points.max(leaves), u64::from(LANES) * 65_535)?;
        gpu.require_capacity("the points in contact", rows::bytes::<Point>(points))?;
        gpu.require_capacity("the boxes of the triangles in contact", leaves * 3 * BOX_BYTES)?;
        let with_faces = cloths * colliders / 4 + leaves * size_of::<Face>() as u64;
        gpu.require_capacity("the table of what each cloth ignores", with_faces)
    }

    /// It takes over all that it can from the world's last layout, but remembers no step. It must be
    /// given its steps before its first tick.
    pub fn new(
        gpu: &Gpu,
        surface: &Surface,
        settings: &Settings,
        movers: Movers,
        colliders: &[&ColliderTrack],
        last: Option<Self>,
    ) -> Self {
        let (mut meshes, mut obstacles, spare, constraints) = match last {
            Some(last) => (last.meshes, last.obstacles, Some(last.growing), last.constraints),
            None => (PreparedMeshes::new(gpu), Obstacles::new(gpu), None, None),
        };
        let constraints = movers
            .has_constraints
            .then(|| ConstraintBuffers::after(gpu, constraints, movers.tensions));
        let mut sources = movers.meshes;
        sources.extend(colliders.iter().filter(|it| it.description.mass.is_some()).map(|track| {
            MeshSource::new(track.id, || CollisionMesh::rigid(track.description.shape.reach()))
        }));
        let first_mesh = sources.len();
        sources.extend(colliders.iter().filter_map(|track| {
            let (surface, friction) = (track.surface()?, track.description.friction);
            Some(MeshSource::new(track.id, move || CollisionMesh::collider(surface, friction)))
        }));
        meshes.update(gpu, &sources, movers.environments);
        obstacles.update(gpu, colliders, vec![Solid::default(); colliders.len()]);

        let (setup, mut placements) = assemble(&meshes.list);
        let mut setup = Setup {
            tick_seconds: settings.tick_seconds(),
            solids: (colliders.len() + first_mesh - sources.len()) as u32,
            first_spring_point: placements[..movers.fabrics].iter().map(|own| own.points).sum(),
            has_hard_planes_in_substeps: movers.has_hard_planes_in_substeps.into(),
            ignored_words: colliders.len().div_ceil(32) as u32,
            ..setup
        };
        (setup.solids..).zip(&mut placements[first_mesh..]).for_each(|(row, own)| own.owner = row);
        let spread = Spread::fit(gpu, &mut setup);

        let cloths = Vec::from_iter(meshes.list.iter().filter_map(|mesh| mesh.cloth));
        let ignored = obstacles::ignored_colliders(&cloths, movers.fabrics, colliders);
        let last_fan = setup.first_fan + setup.points;
        let mut words = u64::from(last_fan + 1 + 2 * setup.fan_entries);
        setup.first_seam = if movers.has_seams { words as u32 } else { NONE };
        words += u64::from(movers.has_seams) * 4 * u64::from(setup.first_ball_point);
        let lists = gpu.storage("contact lists", 4 * words);
        gpu.write(&lists, last_fan as usize, &[last_fan + 1 + setup.fan_entries]);
        let solids = colliders.iter().filter(|track| track.topology.is_none());
        let solids = Vec::from_iter(solids.map(|track| movers.environments.number_of(track.id)));
        let scopes = scopes(&meshes.list, &placements, &setup, &solids);
        let after_faces = [scopes.as_flattened().as_flattened(), &ignored].concat();
        let face_rows = setup.faces as usize + after_faces.len().div_ceil(4);
        let faces = gpu.storage("contact faces", (face_rows * size_of::<Face>()) as u64);
        gpu.write(&faces, 4 * setup.faces as usize, &after_faces);
        let nodes = ((1 << (2 * setup.depth)) - 1) / 3
            + u64::from(setup.leaves.max(1).next_multiple_of(LANES));
        let [points, bodies] = [setup.points, setup.bodies].map(u64::from);
        let body = |(mesh, placement)| contact_body(mesh, placement, &setup);
        let rows = meshes.list.iter().zip(&placements).map(body).collect();
        let mut contact = Self {
            setup,
            meshes,
            bodies: Table::new(gpu, "contact bodies", rows),
            ignored,
            spread,
            placements,
            cloths: cloths.iter().copied().zip(0..).collect(),
            lines: cloths.into(),
            uniform: gpu.uniform::<Setup>("contact"),
            points: gpu.storage("contact points", rows::bytes::<Point>(points)),
            work: gpu.storage("contact tallies", CONTROL_BYTES + TALLY_BYTES * points),
            islands: gpu.storage("contact islands", ISLAND_BYTES * bodies),
            lists,
            faces,
            boxes: gpu.storage("contact boxes", nodes * BOX_BYTES),
            moves: [(); 3].map(|()| gpu.storage("contact moves", 16 * points)),
            growing: GrowingList::both(gpu, &setup, spare),
            report: gpu
                .storage("contact report", 4 * (FIRST_CROSSINGS as u64 + u64::from(setup.cloths))),
            obstacles,
            constraints,
            no_frames: gpu.storage("frames of attachments", 0),
            force_sums: movers.force_sums.map(|it| it.buffer.clone()),
            rigid_buffers: movers.rigid_bodies.named().map(|(name, it)| (name, it.clone())),
            stages: None,
        };
        contact.bind(gpu, surface);
        contact.place(gpu);
        contact
    }

    /// What a stage binds to change its faces and points.
    pub fn buffers_for_tears(&self) -> Vec<Named<'_>> {
        let own = [
            ("prepared", &self.meshes.rows.buffer),
            ("placed_faces", &self.faces),
            ("placed_lists", &self.lists),
        ];
        [&own[..], &self.shared_buffers()].concat()
    }

    /// A cloth's first, how many it has, and the prepared row of the first.
    pub fn faces_of(&self, cloth: ClothId) -> [u32; 3] {
        let own = &self.placements[self.cloths[&cloth] as usize];
        [own.first_face, own.faces, own.first_row + own.points]
    }

    fn place(&self, gpu: &Gpu) {
        let placements = &self.placements;
        let own = [("placements", &gpu.storage_with("contact placements", placements))];
        let stage = gpu
            .kernel(wgsl!(contact::input::place), "contact_place")
            .bind(gpu, &[&own[..], &self.buffers_for_tears()].concat());
        let most = placements.iter().map(|own| own.faces.max(own.points)).max().unwrap_or(0);
        stage.run_for_each_of(self.setup.bodies, most);
    }

    fn bind(&mut self, gpu: &Gpu, surface: &Surface) {
        [self.setup.most_pairs, self.setup.most_contacts] =
            self.growing.each_ref().map(GrowingList::capacity);
        gpu.write(&self.uniform, 0, &[self.setup]);
        self.stages = Some(Stages::new(gpu, surface, self));
    }

    /// What a mover binds, to enter a tick and to offer and accept a step.
    pub fn shared_buffers(&self) -> [Named<'_>; 4] {
        let Self { uniform, points, work, islands, .. } = self;
        [("setup", uniform), ("points", points), ("work", work), ("islands", islands)]
    }

    pub fn islands(&self) -> &wgpu::Buffer {
        &self.islands
    }

    pub fn has_solids(&self) -> bool {
        self.setup.solids > 0
    }

    /// The same, for a stage that measures its points against the solids.
    pub fn buffers_for_solids(&self) -> Vec<Named<'_>> {
        [&self.shared_buffers()[..], &self.obstacles.buffers(), &[("faces", &self.faces)]].concat()
    }

    /// From the next tick on, with what each fabric needs. Springs and particles need the fewest.
    pub fn set_steps(
        &mut self,
        gpu: &Gpu,
        Slicing { slices, segments }: Slicing,
        fabric: &[Needs],
        fewest: u32,
    ) {
        (self.setup.slices, self.setup.segments) = (slices, segments);
        gpu.write(&self.uniform, 0, &[self.setup]);
        let movers = self.meshes.list.iter().take_while(|mesh| mesh.role != Role::Collider);
        for body in 0..movers.count() {
            let needs = fabric.get(body).copied().unwrap_or(Needs::always(fewest));
            self.bodies.edit(body, |row| row.steps = needs.all());
        }
    }

    pub fn first_point(&self, cloth: ClothId) -> u32 {
        self.bodies.rows()[self.cloths[&cloth] as usize].first_point
    }

    /// A sleeping one is not.
    pub fn has(&self, cloth: ClothId) -> bool {
        self.cloths.contains_key(&cloth)
    }

    /// A cloth with constraints is never alone, and is always in one island with the first cloth that
    /// it is sewn to. That may be itself.
    pub fn set_constrained(&mut self, cloth: ClothId, first: Option<ClothId>) {
        let sewn_to = self.first_point(first.unwrap_or(cloth));
        self.bodies.edit(self.cloths[&cloth] as usize, |row| {
            let constrained = if first.is_some() { CONSTRAINED } else { 0 };
            (row.traits, row.sewn_to) = (row.traits & !CONSTRAINED | constrained, sewn_to);
        });
    }

    /// A rigid body, by its place, is always in the island of a cloth that is pinned to it.
    pub fn set_carried(&mut self, rigid_body: usize, cloth: Option<ClothId>) {
        let body =
            self.meshes.list.iter().take_while(|it| it.role != Role::Rigid).count() + rigid_body;
        let sewn_to = cloth.map(|cloth| self.first_point(cloth));
        self.bodies.edit(body, |row| row.sewn_to = sewn_to.unwrap_or(row.first_point));
    }

    /// Sends the colliders' motion in the next tick, and grows what is over half full.
    pub fn send_tick(
        &mut self,
        gpu: &Gpu,
        surface: &Surface,
        colliders: &[&ColliderTrack],
        watch: &mut ContactWatch,
    ) {
        self.obstacles.send(gpu, colliders, self.setup.origin);
        let meshes = colliders.iter().rev().filter(|track| track.topology.is_some());
        for (body, track) in (0..self.setup.bodies as usize).rev().zip(meshes) {
            let traits = if track.moves() { PRESSES } else { PRESSES | STILL };
            self.bodies.edit(body, |row| row.traits = traits);
        }
        self.bodies.send(gpu);
        let rounds = self.spread.rounds_after(&watch.rounds);
        if std::mem::replace(&mut self.setup.spread_rounds, rounds) != rounds {
            gpu.write(&self.uniform, 0, &[self.setup]);
        }
        watch.outdated = true;
        for (list, peak) in watch.peaks.into_iter().enumerate() {
            if self.growing[list].make_room(gpu, peak) {
                self.bind(gpu, surface);
            }
        }
    }

    /// Once the movers have entered the tick.
    pub fn begin(&self, recorder: &mut Recorder) {
        self.obstacles.skin(recorder);
        self.stages.iter().for_each(|stages| stages.begin(recorder, &self.setup));
    }

    /// Corrects what the movers have offered for this slice of the tick.
    pub fn resolve(&self, recorder: &mut Recorder, slice: u32) {
        let mut meshes = self.bodies.rows().iter().rev().take_while(|body| body.row != NONE);
        let carries = recorder.is_survey() || meshes.any(|mesh| mesh.traits & STILL == 0);
        if let Some(stages) = &self.stages {
            stages.record(recorder, &self.setup, self.spread, slice, carries);
        }
    }

    /// After the last slice.
    pub fn finish(&self, recorder: &mut Recorder) {
        self.stages.iter().for_each(|stages| stages.finish(recorder, &self.setup));
    }

    pub fn request_report(
        &self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        watch: &mut ContactWatch,
    ) {
        watch.request(gpu, encoder, &self.report, &self.lines);
    }

    pub fn bytes(&self) -> u64 {
        let own = [&self.points, &self.work, &self.lists, &self.faces, &self.boxes, &self.report];
        let all = own
            .into_iter()
            .chain([&self.islands])
            .chain(&self.moves)
            .chain(self.growing.iter().map(|it| &it.buffer));
        let constraints = self.constraints.as_ref().map_or(0, ConstraintBuffers::bytes);
        let prepared = self.obstacles.bytes() + self.meshes.rows.bytes();
        all.map(wgpu::Buffer::size).sum::<u64>() + prepared + constraints
    }
}

fn contact_body(mesh: &PreparedMesh, placement: &Placement, setup: &Setup) -> ContactBody {
    ContactBody {
        traits: match mesh.role {
            Role::Cloth => SELF_COLLIDING,
            Role::WithoutSelfCollision => 0,
            Role::Collider | Role::Balls => PRESSES,
            Role::Rigid => PRESSES | RIGID,
        },
        first_point: placement.first_point,
        // Particles share their substeps.
        sewn_to: if mesh.role == Role::Balls {
            setup.first_ball_point
        } else {
            placement.first_point
        },
        environment: mesh.environment,
        row: if mesh.role == Role::Collider { placement.owner } else { NONE },
        range: placement.radius + placement.skin,
        typical_edge: placement.skin / SKIN_IN_EDGES,
        ..ContactBody::default()
    }
}
