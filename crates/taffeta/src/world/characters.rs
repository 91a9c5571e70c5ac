//! Characters, and the cloth that they wear.

use super::{ClothId, ColliderId, World};
use crate::characters::skinning::RenderMesh;
use crate::characters::wear::{Fitting, Stride, require_whole};
use crate::characters::{Posture, Tied, Worn};
use crate::colliders::ColliderTrack;
use crate::error;
use crate::fabric::PreparedCloth;
use crate::maps::SortedMap;
use crate::matrix::columns;
use crate::parallel::{CHARACTER_BATCH, map_in_parallel};
use crate::pins::Anchor;
use crate::pose::Place;
use crate::surface::{ClothBuffers, Member};
use crate::{Cloth, Error, Fit, Inertia, Mesh, Pose, Result, Rope, Warning, Wear};
use litemap::Entry;

pub(super) struct Garment {
    pub wearer: ColliderId,
    pub worn: Worn,
    pub layer: u32,
    /// The vertices of `worn` before layers were sorted, if they were.
    pub as_made: Option<Vec<Tied>>,
    pub fits_rest: bool,
    pub inertia: Inertia,
    /// Its wearer's, in the tick before the newest. Only that tick reads it.
    pub last_stride: Stride,
    /// False until it is put where its wearer is.
    pub is_on: bool,
}

fn unworn() -> Error {
    error::invalid("the cloth", "not worn", "one that a character wears")
}

impl World {
    /// Adds a piece of fabric that a [character](crate::Collider::character) wears. Its pins follow
    /// the character, and it jumps when that does.
    ///
    /// In a world that is already running, it starts at its skinned positions. If its wearer is
    /// removed, its pins stay where they are.
    pub fn add_worn_cloth(
        &mut self,
        cloth: &Cloth,
        wearer: ColliderId,
        wear: &Wear,
    ) -> Result<ClothId> {
        self.add_worn(cloth, &|cloth| PreparedCloth::new(&cloth), wearer, wear)
    }

    /// Likewise for a rope, such as hair.
    pub fn add_worn_rope(
        &mut self,
        rope: &Rope,
        wearer: ColliderId,
        wear: &Wear,
    ) -> Result<ClothId> {
        let prepare = |Cloth { pins, .. }| PreparedCloth::of_rope(&Rope { pins, ..rope.clone() });
        self.add_worn(&rope.strip(), &prepare, wearer, wear)
    }

    /// `prepare` is given the cloth with pins that need no wearer.
    fn add_worn(
        &mut self,
        cloth: &Cloth,
        prepare: &dyn Fn(Cloth) -> Result<PreparedCloth>,
        wearer: ColliderId,
        wear: &Wear,
    ) -> Result<ClothId> {
        self.require_capacity_for(cloth)?;
        let fitting = self.fitting(wearer, wear)?;
        let is_beside = self.environments.newest().contains(&wearer.0);
        error::require(is_beside, "the wearer", "in an earlier environment", "in the cloth's")?;
        let mut prepared = prepare(fitting.resolve(cloth)?)?;
        let worn = fitting.tie(&cloth.pins, &prepared)?;
        let skins = self.garments.values().map(|it| &it.worn).chain([&worn]).map(Worn::skin_bytes);
        self.gpu.require_capacity("the skins of garments", skins.sum())?;
        prepared.pins.are_worn = true;
        for own in &mut prepared.pins.attachments {
            own.pin = own.pin.following(wearer, worn.main_joint(&own.vertices));
        }
        // Contact finds what starts through the colliders that it makes pairs with.
        let gives_way = self.colliders[&wearer].gives_way();
        let crossings = if gives_way { fitting.crossings(prepared.solved_topology()) } else { 0 };
        let id = self.add_prepared(&cloth.mesh, prepared)?;
        self.warnings
            .extend((crossings > 0).then_some(Warning::StartsCrossed { cloth: id, crossings }));
        let (layer, fits_rest) = (wear.layer, wear.fit == Fit::Rest);
        let (inertia, last_stride) = (wear.inertia, Stride::default());
        let garment = Garment {
            wearer,
            worn,
            layer,
            as_made: None,
            fits_rest,
            inertia,
            last_stride,
            is_on: false,
        };
        self.garments.insert(id, garment);
        self.sort_layers(wearer)?;
        Ok(id)
    }

    /// A character of this world, to measure a garment against before it is added.
    #[doc(hidden)]
    pub fn fitting<'a>(&'a self, wearer: ColliderId, wear: &'a Wear) -> Result<Fitting<'a>> {
        Fitting::new(self.colliders.get(&wearer).ok_or(Error::Removed)?, wear)
    }

    /// For each triangle of its wearer's mesh, whether a garment lies close over it at rest, away
    /// from any opening. Leave those out when you draw the body, and no skin shows through.
    pub fn covered(&self, cloth: ClothId) -> Result<Vec<bool>> {
        let member = self.surface.member(cloth)?;
        let Garment { wearer, worn, .. } = self.garments.get(&cloth).ok_or_else(unworn)?;
        let at_rest = Wear::default();
        let fitting = self.fitting(*wearer, &at_rest)?;
        let positions = worn.skinned(&fitting.joints, 0..member.start.len() as u32);
        let positions = positions.into_iter().map(Into::into).collect();
        fitting.covered(&Mesh::new(positions, member.triangles.clone()))
    }

    /// Starts one of a character's clips now, or with `None` returns it to rest. It gets there from
    /// its present pose over `fade` seconds. If the clip is too far away for that, it jumps there
    /// with what it wears.
    pub fn play(
        &mut self,
        character: ColliderId,
        clip: Option<usize>,
        looping: bool,
        fade: f32,
    ) -> Result<()> {
        let now = self.time();
        self.track(character)?.character_mut()?.play(clip, looping, fade, now)?;
        self.recast(character)
    }

    /// Sets a character's joints in this frame, in place of any clip: the columns of one matrix for
    /// each, in the character's own frame and unit, as
    /// [`Character::joint_matrices`](crate::Character::joint_matrices) gives them.
    ///
    /// They get there as in [`move_collider`](Self::move_collider), and the body and its pins are
    /// shown exactly there. Until the world first advances with it, this sets the pose that it
    /// starts in.
    pub fn pose_character(
        &mut self,
        character: ColliderId,
        joints: &[[[f32; 4]; 4]],
    ) -> Result<()> {
        self.track(character)?.character_mut()?.aim(joints)?;
        self.recast(character)
    }

    /// Sets the weight of each of a character's [`morph_targets`](crate::Character::morph_targets) in this
    /// frame, in place of any clip's until the next [`play`](Self::play). They get there as its joints do.
    pub fn morph_character(&mut self, character: ColliderId, weights: &[f32]) -> Result<()> {
        self.track(character)?.character_mut()?.morph(weights)?;
        self.recast(character)
    }

    /// Changes how much of its wearer's motion a garment feels, from the next tick on.
    pub fn set_inertia(&mut self, cloth: ClothId, inertia: Inertia) -> Result<()> {
        inertia.validate()?;
        self.gpu.require_in_order()?;
        let was = std::mem::replace(&mut self.garment_mut(cloth)?.inertia, inertia);
        if self.packed && was.is_physical() != inertia.is_physical() {
            self.fabric.set_has_frame(cloth, !inertia.is_physical());
            self.schedule();
        }
        Ok(())
    }

    /// Changes a garment's [`blend`](Wear::blend), from the next frame on.
    pub fn set_blend(&mut self, cloth: ClothId, blend: f32) -> Result<()> {
        error::within("blend", blend, 0.0..=1.0)?;
        require_whole(blend == 1.0 || self.surface.member(cloth)?.copies == 0)?;
        (self.garment_mut(cloth)?.worn.blend, self.shown) = (blend, false);
        Ok(())
    }

    fn garment_mut(&mut self, cloth: ClothId) -> Result<&mut Garment> {
        self.surface.member(cloth)?;
        self.garments.get_mut(&cloth).ok_or_else(unworn)
    }

    /// Puts a collider at a pose at once, through whatever is in the way. What a character wears
    /// goes along unshaken, and keeps its motion.
    ///
    /// It takes no time, so a collider that the program moves needs its
    /// [`move_collider`](Self::move_collider) in this frame too: to its old way before this call,
    /// or to its new way after it.
    pub fn teleport(&mut self, collider: ColliderId, pose: Pose) -> Result<()> {
        self.gpu.require_in_order()?;
        let now = self.time();
        let jump = self.track(collider)?.teleport(pose, now)?;
        self.pack()?;
        self.shown = false;
        self.show_characters(true);
        self.carry_garments(collider, jump)
    }

    /// The columns of each joint's matrix as a character is shown now: in the world, in m, with its
    /// scale. For hanging things on it.
    pub fn joint_matrices(&self, character: ColliderId) -> Result<Vec<[[f32; 4]; 4]>> {
        let actor = self.colliders.get(&character).ok_or(Error::Removed)?.character()?;
        Ok(actor.shown.iter().copied().map(columns).collect())
    }

    /// The place of the clip that a character plays now.
    #[doc(hidden)]
    pub fn clip(&self, character: ColliderId) -> Result<Option<usize>> {
        Ok(self.colliders.get(&character).ok_or(Error::Removed)?.character()?.clip())
    }

    fn track(&mut self, collider: ColliderId) -> Result<&mut ColliderTrack> {
        self.colliders.get_mut(&collider).ok_or(Error::Removed)
    }

    /// Starts a character's garments again, if a call changed the pose that it starts in.
    fn recast(&mut self, character: ColliderId) -> Result<()> {
        if self.track(character)?.character()?.is_new {
            let worn = self.garments.values_mut().filter(|garment| garment.wearer == character);
            worn.for_each(|garment| garment.is_on = false);
            (self.is_ready, self.shown) = (false, false);
            self.show_characters(true);
        }
        Ok(())
    }

    pub(super) fn carry_garments(&mut self, wearer: ColliderId, jump: Place) -> Result<()> {
        let mut worn = self.garments.iter_mut().filter(|(_, it)| it.wearer == wearer && it.is_on);
        worn.try_for_each(|(&cloth, garment)| {
            garment.last_stride = garment.last_stride.turned(jump.rotation);
            self.surface.carry(&self.gpu, cloth, jump)
        })
    }

    /// Before the wearers take a tick.
    pub(super) fn remember_strides(&mut self) {
        let seconds = self.settings.tick_seconds();
        for Garment { wearer, inertia, last_stride, .. } in self.garments.values_mut() {
            *last_stride = inertia.stride(&self.colliders[wearer], seconds);
        }
    }

    /// For the tick that they have just taken.
    pub(super) fn send_frames_of_garments(&mut self) {
        let seconds = self.settings.tick_seconds();
        self.fabric.send_frames(&self.gpu, &|cloth| {
            let Garment { wearer, inertia, last_stride, .. } = self.garments.get(&cloth)?;
            let stride = inertia.stride(&self.colliders[wearer], seconds);
            Some(inertia.frame([last_stride, &stride], seconds))
        });
        self.garments.values_mut().for_each(|garment| garment.last_stride = Stride::default());
    }

    /// Puts garments that are not on yet at their skinned positions, moving as those do.
    pub(super) fn put_garments_on(&mut self) -> Result<()> {
        for (&cloth, garment) in self.garments.iter_mut().filter(|(_, garment)| !garment.is_on) {
            let (worn, joints) = (&garment.worn, self.colliders[&garment.wearer].swept_joints());
            let ticks = joints.map(|joints| worn.skinned(&joints, 0..worn.vertices.len() as u32));
            self.surface.put(&self.gpu, cloth, &ticks)?;
            garment.is_on = true;
        }
        Ok(())
    }

    /// Tells the host where the pins of a wearer's garments are, or those of all.
    pub(super) fn skin_pins_on_host(&mut self, wearer: Option<ColliderId>) {
        for (cloth, Member { pins, .. }) in self.surface.members_mut() {
            let garment = self.garments.get(&cloth);
            if let Some(it) = garment.filter(|it| wearer.is_none_or(|own| own == it.wearer)) {
                let joints = self.colliders[&it.wearer].swept_joints();
                pins.put(&joints.map(|own| it.worn.skinned(&own, pins.vertices.iter().copied())));
            }
        }
    }

    /// Leaves the pins of a wearer's garments where they are, for the program to move.
    pub(super) fn take_garments_off(&mut self, wearer: ColliderId) {
        self.skin_pins_on_host(Some(wearer));
        for (&cloth, _) in self.garments.iter().filter(|it| it.1.wearer == wearer) {
            self.fabric.set_has_frame(cloth, false);
            self.fabric.set_always_pressed(cloth, false);
        }
        self.garments.retain(|_, garment| garment.wearer != wearer);
        for (cloth, member) in self.surface.members_mut() {
            member.pins.are_worn = self.garments.contains_key(&cloth);
        }
    }

    /// Sends each wearer's joints for a tick that ends now, or for a frame at its time, in s.
    pub(super) fn send_joints(&mut self, joints: fn(&ColliderTrack) -> [Posture; 2], seconds: f64) {
        if let Some(garment_skins) = &mut self.garment_skins {
            let skins =
                self.garments.values().map(|it| (&it.worn, joints(&self.colliders[&it.wearer])));
            garment_skins.send(&self.gpu, &self.surface, skins, seconds);
        }
    }

    /// What draws each cloth along to the program's newest targets.
    pub(super) fn anchors(&self) -> Vec<Option<Anchor>> {
        let anchor = |(cloth, member): (ClothId, &Member)| {
            let leads = match self.garments.get(&cloth) {
                None => member.pins.leads(self.clock.blend()),
                Some(Garment { wearer, worn, .. }) => {
                    let wearer = &self.colliders[wearer];
                    let blended = Posture::blended(&wearer.swept_joints(), self.clock.blend());
                    worn.markers[0].between([&blended, &wearer.shown_joints()]).collect()
                }
            };
            Anchor::fitting(&leads, member.pins.size)
        };
        self.surface.members().map(anchor).collect()
    }

    /// With `anchor`, characters are drawn on the program's newest targets.
    pub(super) fn show_characters(&mut self, anchor: bool) {
        let (seconds, blend) = (self.clock.seconds(self.clock.shown()), self.clock.blend());
        let show = |track: &mut ColliderTrack| track.show(seconds, blend, anchor);
        map_in_parallel(self.colliders.values_mut(), CHARACTER_BATCH, show);
    }
}

/// The buffers to draw a character's body from, as one would a cloth's: skinned on the GPU, in the
/// world, and in the order of its mesh. They are filled by this call, so make it in each frame.
pub fn character_buffers(world: &mut World, character: ColliderId) -> Result<ClothBuffers> {
    world.gpu.require_in_order()?;
    world.refresh()?;
    let track = world.colliders.get(&character).ok_or(Error::Removed)?;
    let actor = track.character()?;
    let render_mesh = match world.render_meshes.entry(character) {
        Entry::Occupied(made) => made.into_mut(),
        Entry::Vacant(entry) => {
            entry.insert(RenderMesh::new(&world.gpu, &actor.rig, track.body()?)?)
        }
    };
    let buffers = render_mesh.of(&world.gpu, actor, track.revision);
    world.gpu.check().map(|()| buffers)
}
