//! Changing a world while it runs.

use super::{ClothId, ColliderId, Grab, ParticlesId, World};
use crate::error::{self, Error, Result};
use crate::fabric::PreparedCloth;
use crate::ids::new_id;
use crate::{Cloth, Fabric, Pose, Wind};

impl World {
    /// Changes the wind from the next tick on.
    pub fn set_wind(&mut self, wind: Wind) -> Result<()> {
        wind.validate()?;
        self.settings.wind = wind;
        Ok(())
    }

    /// Changes gravity, in m/s², from the next tick on.
    pub fn set_gravity(&mut self, gravity: [f32; 3]) -> Result<()> {
        error::finite("gravity", &gravity, "m/s²")?;
        self.settings.gravity = gravity;
        Ok(())
    }

    /// Changes a cloth's fabric, and keeps its motion. It takes as long as adding the cloth did.
    pub fn set_fabric(&mut self, cloth: ClothId, fabric: Fabric) -> Result<()> {
        self.remake(cloth, |description| description.fabric = fabric)
    }

    /// Changes a cloth's [`quality`](Cloth::quality), as [`set_fabric`](Self::set_fabric) does its
    /// fabric.
    pub fn set_quality(&mut self, cloth: ClothId, quality: f32) -> Result<()> {
        self.remake(cloth, |description| description.quality = quality)
    }

    fn remake(&mut self, cloth: ClothId, change: impl FnOnce(&mut Cloth)) -> Result<()> {
        error::require(
            self.fabric.rope(cloth).is_none(),
            "the cloth",
            "a rope",
            "fabric for this call",
        )?;
        let member = self.surface.member_mut(cloth)?;
        let not_fabric = || error::invalid("the cloth's model", "springs", "fabric for this call");
        let mut description = self.fabric.description(cloth).ok_or_else(not_fabric)?.clone();
        change(&mut description);
        let prepared = PreparedCloth::new(&description)?;
        let nodes = self.fabric.nodes_among(self.environments.around(cloth.0));
        let upload = prepared.upload(&self.gpu, &self.settings, nodes)?;
        self.fabric.insert(&self.gpu, cloth, (description, None), upload)?;
        (member.restart, self.packed) = (true, false);
        self.garments.entry(cloth).and_modify(|garment| garment.worn.id = new_id());
        self.untold.insert(cloth, ());
        Ok(())
    }

    /// Sets where a cloth's pins are in this frame, in m: one target for each of
    /// [`ClothInfo::pinned`](crate::ClothInfo::pinned), in that order.
    ///
    /// The next call that advances the world carries the pins there evenly, and shows them exactly
    /// there. Pins that go faster than 100 m/s count as teleported, and take the cloth along. Those of
    /// worn cloth follow its wearer, and cannot be moved.
    pub fn move_pins(&mut self, cloth: ClothId, targets: &[[f32; 3]]) -> Result<()> {
        let expected = "one that no character wears, for this call";
        error::require(!self.garments.contains_key(&cloth), "the cloth", "worn", expected)?;
        self.surface.member_mut(cloth)?.pins.aim(targets)
    }

    /// Sets where a collider is in this frame, before any [`motion`](crate::Collider::motion).
    ///
    /// The next call that advances the world carries it there evenly, with whatever is in its way.
    /// One that goes faster than 100 m/s counts as teleported, and sweeps nothing along but
    /// what it wears.
    pub fn move_collider(&mut self, collider: ColliderId, pose: Pose) -> Result<()> {
        self.colliders.get_mut(&collider).ok_or(Error::Removed)?.aim(pose)
    }

    /// Sets where each vertex of a mesh collider is in this frame, in m, in the collider's own
    /// frame. They get there as in [`move_collider`](Self::move_collider).
    pub fn deform_collider(&mut self, collider: ColliderId, positions: &[[f32; 3]]) -> Result<()> {
        self.colliders.get_mut(&collider).ok_or(Error::Removed)?.deform(positions)
    }

    /// Pulls the cloth around a vertex toward a point, in m, until [`release`](Self::release).
    /// Call it again to move the point. A world has one grab at a time.
    pub fn grab(&mut self, cloth: ClothId, vertex: u32, target: [f32; 3]) -> Result<()> {
        let count = self.surface.member(cloth)?.start.len();
        if vertex as usize >= count {
            return Err(Error::IndexOutOfRange { name: "the grab".into(), index: vertex, count });
        }
        error::points("the grab's target", &[target], "m")?;
        self.grab = Some(Grab { cloth, vertex, target });
        Ok(())
    }

    /// Lets go of what was grabbed.
    pub fn release(&mut self) {
        self.grab = None;
    }

    /// Puts every particle of a set at a position, in m, at once. Their velocities stay.
    pub fn write_particles(
        &mut self,
        particles: ParticlesId,
        positions: &[[f32; 3]],
    ) -> Result<()> {
        self.gpu.require_in_order()?;
        self.particle_set(particles)?.write(&self.gpu, positions)
    }
}
