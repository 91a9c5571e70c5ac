//! Solids with mass: setting their states, and reading those and their impulses.

use super::World;
use crate::contact::RigidState;
use crate::contact::rigid::three;
use crate::error::{self, Error, Result};
use crate::snapshot::{Kept, unusable};
use crate::{ColliderId, Readback, Snapshot, SolidState};
use std::ops::Range;

/// The solids with mass of a world, from [`World::read_solids`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Solids(Vec<(ColliderId, RigidState)>);

impl Solids {
    /// At the end of the newest tick.
    pub fn state(&self, solid: ColliderId) -> Result<SolidState> {
        self.of(solid).map(RigidState::public)
    }

    /// What cloth, ropes and particles have given it since solids were last read, in N·s.
    pub fn impulse(&self, solid: ColliderId) -> Result<[f32; 3]> {
        Ok(three(self.of(solid)?.unread[0]))
    }

    /// The moment of that about its middle, in N·m·s, along the world's axes.
    pub fn angular_impulse(&self, solid: ColliderId) -> Result<[f32; 3]> {
        Ok(three(self.of(solid)?.unread[1]))
    }

    fn of(&self, solid: ColliderId) -> Result<&RigidState> {
        let found = self.0.binary_search_by_key(&solid, |it| it.0);
        found.map(|at| &self.0[at].1).map_err(|_| massless())
    }
}

fn massless() -> Error {
    error::invalid(
        "the collider",
        "without a mass",
        "one of this world that has a mass, for this call",
    )
}

fn entry(number: usize) -> String {
    format!("solid{number}/state.f32")
}

impl World {
    /// Puts a solid with a [`mass`](crate::Collider::mass) in a state at once, from which it goes on by
    /// itself. A program with a rigid-body engine of its own does this in each frame.
    pub fn set_solid_state(&mut self, solid: ColliderId, state: SolidState) -> Result<()> {
        let track = self.colliders.get(&solid).ok_or(Error::Removed)?;
        track.description.mass.ok_or_else(massless)?;
        state.validate()?;
        self.pack()?;
        self.colliders[&solid].relaunch(&state);
        self.rigid_bodies.set(&self.gpu, solid, &RigidState::of(state));
        self.shown = false;
        Ok(())
    }

    /// Starts to copy the states of all solids with a mass, and the impulses that they have been given since
    /// this was last called. It does not block.
    pub fn read_solids(&mut self) -> Result<Readback<Solids>> {
        self.get_ready()?;
        let (mut readback, mut encoder) =
            (Readback::new(&self.gpu, Solids::default()), self.gpu.encoder());
        self.copy_solids(&mut readback, &mut encoder, |solids, id, state| {
            solids.0.push((id, *state))
        });
        self.rigid_bodies
            .ids
            .iter()
            .for_each(|&id| self.rigid_bodies.forget_impulses(&mut encoder, id));
        encoder.submit();
        Ok(readback)
    }

    /// Has a readback take in the state of each. The world must be packed.
    pub(super) fn copy_solids<T>(
        &self,
        readback: &mut Readback<T>,
        encoder: &mut wgpu::CommandEncoder,
        take: impl Fn(&mut T, ColliderId, &RigidState) + Send + Sync + 'static,
    ) {
        let (ids, states) = (self.rigid_bodies.ids.clone(), &self.rigid_bodies.states);
        if !ids.is_empty() {
            readback.copy(encoder, &states.buffer, states.bytes(), move |result, words| {
                ids.into_iter()
                    .zip(RigidState::all_in(words))
                    .for_each(|(id, it)| take(result, id, it));
            });
        }
    }

    /// Puts those with these ids back at their start. The world must be packed.
    pub(super) fn rewind_solids(&mut self, ids: Range<u64>) {
        let mut encoder = self.gpu.encoder();
        for &id in self.rigid_bodies.ids.iter().filter(|id| ids.contains(&id.0)) {
            self.rigid_bodies.set(
                &self.gpu,
                id,
                &RigidState::of(self.colliders[&id].description.first_state()),
            );
            self.rigid_bodies.forget_impulses(&mut encoder, id);
        }
        encoder.submit();
    }

    /// What a snapshot keeps of them.
    pub(super) fn kept_solids(&self) -> (Kept, &wgpu::Buffer) {
        let part = |(number, &id)| {
            let first = self.rigid_bodies.byte_of(id) as usize;
            (entry(number), first..first + 4 * RigidState::KEPT)
        };
        let parts = self.rigid_bodies.ids.iter().enumerate().map(part);
        (Kept::Parts(parts.collect()), &self.rigid_bodies.states.buffer)
    }

    pub(super) fn solids_in(&self, snapshot: &Snapshot) -> Result<Vec<RigidState>> {
        let saved = |number| {
            let floats = snapshot.floats(&entry(number), RigidState::KEPT)?;
            let state: RigidState = bytemuck::pod_collect_to_vec(&floats)[0];
            state.public().pose.validate().map_err(unusable).map(|()| state)
        };
        (0..self.rigid_bodies.ids.len()).map(saved).collect()
    }
}
