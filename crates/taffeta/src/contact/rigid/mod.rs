//! Rigid bodies: the solids that have a mass.
//!
//! Each is in an island with all that it could meet, and takes that island's steps. In a `step` it falls, is
//! stopped by the solids without mass under it (`ground`), and then goes its way as a driven solid does, so
//! continuous detection keeps its guarantee. The opposite of every impulse that it gave, by contact, zone or
//! attachment, is its `reaction`, which it gets before the next step.
//!
//! A body of mass M that has moved a mass m in a step would be thrown back if m > M. So it takes at most the share
//! M / 3m of its reaction, and is owed the rest. That keeps momentum, and is stable at any ratio of masses
//! (the under-relaxation of Causin, Gerbeau and Nobile, 2005).
//!
//! To the broad phase a body is two points, which say when its pairs must be listed again: its middle, and how far
//! it has turned, as a length on its surface.

use super::layout::Setup;
use super::spread::Spread;
use super::stages::Bindings;
use crate::colliders::{ColliderTrack, FASTEST_SOLID};
use crate::gpu::{Gpu, Named, Pool, Recorder, Shared, Stage, Table, shared_struct, wgsl};
use crate::surface::Surface;
use crate::{ColliderId, Pose, SolidState};
use glam::{Quat, Vec3, Vec4};
use std::mem::offset_of;

shared_struct! {
    /// What does not change in a run.
    struct RigidBody {
        /// Its moments of inertia, in kg·m².
        inertia: [f32; 3],
        mass: f32,
        /// Among the solids.
        row: u32,
        /// 1 while time stands still.
        is_waiting: u32,
        padding: [u32; 2],
    }
}

shared_struct! {
    /// The fields before `cell` are what snapshots keep. The host sets those, and zeroes the rest.
    pub(crate) struct RigidState {
        /// Of the last tick but one, and of the last.
        earlier_position: [f32; 4],
        earlier_rotation: [f32; 4],
        position: [f32; 4],
        rotation: [f32; 4],
        velocity: [f32; 4],
        angular_velocity: [f32; 4],
        /// Its position is so many cells and an offset, so that slow motion is not rounded away.
        cell: [i32; 3],
        /// 1 once those are set.
        has_cell: u32,
        offset: [f32; 4],
        /// The impulse and the moment that it has yet to take, and those that it last took.
        owed: [[f32; 4]; 2],
        taken: [[f32; 4]; 2],
        /// Likewise all that it was given in the newest tick, and since the program last asked.
        in_tick: [[f32; 4]; 2],
        unread: [[f32; 4]; 2],
        /// Its position and its rotation, blended for drawing.
        shown: [[f32; 4]; 2],
    }
}

pub(crate) fn wgsl() -> String {
    RigidBody::wgsl() + &RigidState::wgsl() + &format!("const FASTEST_SOLID = {FASTEST_SOLID:?};\n")
}

impl RigidState {
    /// The floats that snapshots keep.
    pub const KEPT: usize = offset_of!(Self, cell) / 4;

    pub fn of(SolidState { pose, velocity, angular_velocity }: SolidState) -> Self {
        let [position, velocity, angular_velocity] =
            [pose.position, velocity, angular_velocity].map(|it| Vec3::from(it).extend(0.0).into());
        let rotation = Quat::from_array(pose.rotation).normalize().into();
        let (earlier_position, earlier_rotation) = (position, rotation);
        Self {
            earlier_position,
            earlier_rotation,
            position,
            rotation,
            velocity,
            angular_velocity,
            ..Self::default()
        }
    }

    pub fn public(&self) -> SolidState {
        let [position, velocity, spin] =
            [self.position, self.velocity, self.angular_velocity].map(three);
        SolidState::new(Pose::new(position, self.rotation), velocity, spin)
    }

    pub fn shown_pose(&self) -> Pose {
        Pose::new(three(self.shown[0]), self.shown[1])
    }

    /// All in the words of a buffer.
    pub fn all_in(words: &[u32]) -> &[Self] {
        bytemuck::cast_slice(&words[..words.len() - words.len() % (size_of::<Self>() / 4)])
    }
}

pub(crate) fn three(row: [f32; 4]) -> [f32; 3] {
    Vec4::from(row).truncate().into()
}

/// Those of a world. Their states outlive a layout of contact.
pub(crate) struct RigidBodies {
    /// In rising order, as of the last `pack`.
    pub ids: Vec<ColliderId>,
    pub states: Pool<RigidState, ColliderId>,
    table: Table<RigidBody>,
    blend: Option<Stage>,
}

impl RigidBodies {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            ids: Vec::new(),
            states: Pool::new(gpu, "solids with mass"),
            table: Table::new(gpu, "rigid bodies", Vec::new()),
            blend: None,
        }
    }

    /// For the colliders of contact, in the order of their rows.
    pub fn pack<'a>(
        &mut self,
        gpu: &Gpu,
        surface: &Surface,
        rows: impl Iterator<Item = &'a ColliderTrack>,
    ) {
        let body = |(row, ColliderTrack { id, description, .. }): (u32, &ColliderTrack)| {
            let mass = description.mass?;
            let inertia = (description.shape.gyration()? * mass).into();
            Some((ColliderId(*id), RigidBody { inertia, mass, row, ..RigidBody::default() }))
        };
        let bodies;
        (self.ids, bodies) = (0..).zip(rows).filter_map(body).unzip();
        self.table = Table::new(gpu, "rigid bodies", bodies);
        let mut encoder = gpu.encoder();
        self.states.pack(gpu, &mut encoder);
        encoder.submit();
        let blend =
            || surface.stage(gpu, wgsl!(contact::rigid::step), "rigid_blend", &self.named());
        self.blend = (!self.ids.is_empty()).then(blend);
    }

    pub fn named(&self) -> [Named<'_>; 2] {
        [("rigid_bodies", &self.table.buffer), ("rigid_states", &self.states.buffer)]
    }

    /// It must be packed. What the program has not read of a body's impulses stays.
    pub fn set(&self, gpu: &Gpu, id: ColliderId, state: &RigidState) {
        let words = &bytemuck::cast_ref::<_, [u32; size_of::<RigidState>() / 4]>(state);
        gpu.write(
            &self.states.buffer,
            self.byte_of(id) as usize / 4,
            &words[..offset_of!(RigidState, unread) / 4],
        );
    }

    pub fn forget_impulses(&self, encoder: &mut wgpu::CommandEncoder, id: ColliderId) {
        let first = self.byte_of(id) + offset_of!(RigidState, unread) as u64;
        encoder.clear_buffer(&self.states.buffer, first, Some(32));
    }

    pub fn byte_of(&self, id: ColliderId) -> u64 {
        u64::from(self.states.first(id)) * size_of::<RigidState>() as u64
    }

    pub fn byte_of_shown(&self, id: ColliderId) -> u64 {
        self.byte_of(id) + offset_of!(RigidState, shown) as u64
    }

    pub fn send_tick(&mut self, gpu: &Gpu, is_waiting: bool) {
        (0..self.ids.len())
            .for_each(|row| self.table.edit(row, |it| it.is_waiting = is_waiting.into()));
        self.table.send(gpu);
    }

    pub fn blend(&self, recorder: &mut Recorder) {
        self.blend.iter().for_each(|stage| recorder.each(stage, self.ids.len() as u32));
    }
}

pub(super) struct RigidStages {
    enter: Stage,
    step: Stage,
    /// Of contacts, and of any constraints.
    reactions: [Option<Stage>; 2],
    finish: Stage,
}

impl RigidStages {
    pub fn new(bindings: &Bindings) -> Self {
        let own = bindings.for_rigid_bodies();
        let stage = |name| bindings.stage(wgsl!(contact::rigid::step), name, &own);
        let reaction = |name| bindings.stage(wgsl!(contact::response::forces), name, &[]);
        Self {
            enter: stage("rigid_enter"),
            step: stage("rigid_step"),
            reactions: [
                Some(reaction("reactions_of_contacts")),
                bindings.has_constraints().then(|| reaction("reactions_of_constraints")),
            ],
            finish: stage("rigid_finish"),
        }
    }

    pub fn enter(&self, recorder: &mut Recorder, setup: &Setup) {
        recorder.each(&self.enter, setup.rigid_bodies);
    }

    pub fn step(&self, recorder: &mut Recorder, setup: &Setup) {
        recorder.each(&self.step, setup.rigid_bodies);
    }

    /// After the response.
    pub fn react(&self, recorder: &mut Recorder, setup: &Setup, spread: Spread) {
        let [of_contacts, of_constraints] = &self.reactions;
        of_contacts.iter().for_each(|it| recorder.groups(it, [spread.contacts, 1]));
        let constraints = setup.constraints.max(recorder.is_survey().into());
        of_constraints.iter().for_each(|it| recorder.each(it, constraints));
    }

    pub fn finish(&self, recorder: &mut Recorder, setup: &Setup) {
        recorder.each(&self.finish, setup.rigid_bodies);
    }
}
