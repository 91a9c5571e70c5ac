//! Stitches, and pins that take hold and let go.

use super::{Census, World};
use crate::constraints::{Attachment, Groups, Hanging, MOST_CONSTRAINTS, Seam};
use crate::contact::Constraint;
use crate::contact::constraints::STITCHES;
use crate::error::{self, Error, Result};
use crate::fabric::Held;
use crate::mesh::EdgePoint;
use crate::mesh::NONE;
use crate::pins::PinTrack;
use crate::surface::Surface;
use crate::{ClothId, Collider, Pin, Stitch, StitchId};
use glam::{DAffine3, Vec3};
use std::ops::Range;

/// One end of a constraint: its points, their weights, and where they start.
type End = ([u32; 3], [f32; 3], [Vec3; 3]);

impl World {
    /// Sews vertices together, from the next tick on. It goes when either cloth does.
    pub fn add_stitch(&mut self, stitch: &Stitch) -> Result<StitchId> {
        self.gpu.check()?;
        self.require_room_for(stitch.a.vertices.len().max(stitch.b.vertices.len()))?;
        let seam = Seam::new(stitch, &self.surface, &|cloth, at| self.is_in_use(cloth, at))?;
        let [a, b] = seam.cloths.map(|cloth| self.environments.number_of(cloth.0));
        let expected = "in one, since those never meet";
        error::require(a == b, "the stitch's cloths", "in two environments", expected)?;
        seam.cloths.into_iter().try_for_each(|cloth| self.wake(cloth))?;
        let id = seam.id;
        if seam.break_force.is_some() {
            self.tensions.insert_zeroed(id, seam.pairs.len());
        }
        self.constraints.seams.push(seam);
        self.packed = false;
        self.count_constraints();
        Ok(id)
    }

    /// Undoes a stitch.
    pub fn remove_stitch(&mut self, stitch: StitchId) -> Result<()> {
        let seams = &mut self.constraints.seams;
        seams.remove(seams.iter().position(|seam| seam.id == stitch).ok_or(Error::Removed)?);
        self.tensions.take_out(stitch);
        self.packed = false;
        self.count_constraints();
        Ok(())
    }

    /// Its stitches, in the order that they were added.
    pub fn stitches(&self) -> impl Iterator<Item = StitchId> {
        self.constraints.seams.iter().map(|seam| seam.id)
    }

    /// Makes a pin take hold of its vertices where they are in the next tick, or at its
    /// [time](Pin::with_from). They stay there, or go with its [collider](Pin::with_collider), its
    /// joint or the cloth's wearer, until they are [let go](Self::let_go) or the cloth is reset.
    ///
    /// It selects among the positions that the cloth started at, and cannot have a motion or a sway.
    /// Other pins that can let go of those vertices do. The cloth is not prepared again.
    pub fn take_hold(&mut self, cloth: ClothId, pin: &Pin) -> Result<()> {
        let member = self.surface.member(cloth)?;
        let is_still = pin.motion().is_none() && pin.sway().is_none();
        let expected = "none, for this call; put it on a collider that moves";
        error::require(is_still, "the pin's motion or sway", "given", expected)?;
        let vertices = pin.select_as(0, &member.start, |at| self.is_in_use(cloth, at))?;
        let pin = match self.garments.get(&cloth) {
            Some(garment) => pin.following(garment.wearer, garment.worn.main_joint(&vertices)),
            None => pin.clone(),
        };
        self.check_frame(0, &pin, self.environments.around(cloth.0))?;
        self.require_room_for(vertices.len())?;
        let attachment = Attachment::new(cloth, &pin, &vertices, &member.start);
        self.let_go(cloth, Some(&vertices))?;
        self.constraints.attach(attachment);
        self.count_constraints();
        Ok(())
    }

    /// Lets go of some vertices of a cloth, or with `None` of all that pins can let go of: those that
    /// [took hold](Self::take_hold), and those with a time or a collider.
    pub fn let_go(&mut self, cloth: ClothId, vertices: Option<&[u32]>) -> Result<()> {
        let member = self.surface.member(cloth)?;
        let mut is_chosen = vec![vertices.is_none(); member.start.len()];
        for &index in vertices.unwrap_or_default() {
            let (name, count) = (|| "the list of vertices".into(), is_chosen.len());
            let out_of_range = || Error::IndexOutOfRange { name: name(), index, count };
            *is_chosen.get_mut(index as usize).ok_or_else(out_of_range)? = true;
        }
        let lasting = member.pins.vertices.iter().find(|&&vertex| is_chosen[vertex as usize]);
        if let Some(vertex) = lasting.filter(|_| vertices.is_some()) {
            let expected = "one that can let go and take hold; give it `from` = 0";
            return Err(error::invalid(
                &format!("the pin of vertex {vertex}"),
                "lasting",
                expected,
            ));
        }
        for attachment in self.constraints.attachments.iter_mut().filter(|it| it.cloth == cloth) {
            self.constraints.is_stale = true;
            attachment
                .vertices
                .iter_mut()
                .for_each(|(at, is_held)| *is_held &= !is_chosen[*at as usize]);
        }
        self.constraints.detach(|attachment| attachment.held() == 0);
        Ok(())
    }

    fn is_in_use(&self, cloth: ClothId, vertex: u32) -> bool {
        self.fabric.node_of(cloth, self.surface.simulated_vertex(cloth, vertex)) != Some(NONE)
    }

    fn require_room_for(&self, constraints: usize) -> Result<()> {
        let (what, all) = ("the stitched and held vertices of one world", self.constraints.count());
        error::at_most(what, all + constraints as u64, MOST_CONSTRAINTS)?;
        self.census_with(Census { constraints: 1, ..Census::default() }).map(drop)
    }

    pub(super) fn count_constraints(&mut self) {
        let are_used = self.constraints.are_used().into();
        // Environments have room for them from the start, so that one's first disturbs no other.
        if self.contact.is_some() && !self.environments.all().is_empty() {
            self.census.constraints |= are_used;
            return;
        }
        self.packed &= std::mem::replace(&mut self.census.constraints, are_used) == are_used;
    }

    /// That the world has what a pin follows, among the ids of its cloth's environment.
    pub(super) fn check_frame(&self, number: usize, pin: &Pin, ids: Range<u64>) -> Result<()> {
        let is_beside = pin.collider().is_none_or(|it| ids.contains(&it.0));
        let (name, expected) = (format!("the collider of pin {number}"), "in that of its cloth");
        error::require(is_beside, &name, "in another environment", expected)?;
        let collider = pin.collider().map(|it| self.colliders.get(&it).ok_or(Error::Removed));
        let collider = collider.transpose()?;
        let is_still = pin.motion().is_none() && pin.sway().is_none();
        let is_allowed = is_still || collider.is_none_or(|it| it.description.mass.is_none());
        let name = format!("the motion or sway of pin {number}");
        error::require(is_allowed, &name, "given", "none, on a solid with mass")?;
        let name = format!("the joint of pin {number}");
        match (collider, pin.joint()) {
            (_, None) => Ok(()),
            (Some(track), Some(joint)) => {
                let joints = track.character()?.rig.character.joints.len();
                error::index(&name, joint as usize, joints, "joints")
            }
            (None, Some(joint)) => {
                Err(error::invalid(&name, joint, "none, as it is on no character"))
            }
        }
    }

    /// Of a cloth that is about to be added.
    pub(super) fn check_attachments(&self, pins: &PinTrack) -> Result<()> {
        let all = &pins.attachments;
        all.iter()
            .try_for_each(|it| self.check_frame(it.number, &it.pin, self.environments.newest()))?;
        let count = all.iter().map(|it| it.vertices.len()).sum();
        if count == 0 { Ok(()) } else { self.require_room_for(count) }
    }

    /// Gives a cloth the attachments that it was made with, and no others.
    pub(super) fn declare_attachments(&mut self, cloth: ClothId) -> Result<()> {
        self.constraints.detach(|attachment| attachment.cloth == cloth);
        let member = self.surface.member(cloth)?;
        for (place, own) in member.pins.attachments.iter().enumerate() {
            if own.pin.collider().is_none_or(|it| self.colliders.contains_key(&it)) {
                let mut attachment = Attachment::new(cloth, &own.pin, &own.vertices, &member.start);
                attachment.declared = Some(place);
                self.constraints.attach(attachment);
            }
        }
        self.count_constraints();
        Ok(())
    }

    pub(super) fn declare_all_attachments(&mut self) -> Result<()> {
        Vec::from_iter(self.cloths()).into_iter().try_for_each(|it| self.declare_attachments(it))
    }

    /// Whether a layout must have room for them.
    pub(super) fn has_room_for_constraints(&self) -> bool {
        let has_environments = !self.environments.all().is_empty();
        self.constraints.are_used() || (has_environments && self.census.has_contact())
    }

    /// The frames of all that holds in the tick that the colliders have just taken, each with its cloth's row.
    pub(super) fn tick_attachments(&mut self) -> Vec<(u32, [DAffine3; 2])> {
        let times = [self.clock.seconds(self.ticks().saturating_sub(1) as f64), self.time()];
        let own_times = |surface: &Surface, cloth| {
            let member = surface.member(cloth).ok().filter(|member| !member.is_asleep)?;
            Some(times.map(|time| time - member.pins.began))
        };
        self.constraints.keep_time(&|cloth| Some(own_times(&self.surface, cloth)?[0]));
        self.update_constraints();
        let mut all = Vec::new();
        for attachment in self.constraints.holding() {
            let collider = attachment.pin.collider().map(|it| &self.colliders[&it]);
            let times = own_times(&self.surface, attachment.cloth).unwrap_or(times);
            let row = self.surface.row(attachment.cloth);
            all.extend(attachment.frames(collider, times).into_iter().map(|it| (row, it)));
        }
        all
    }

    /// After attachments came or went, in a world that is laid out.
    pub(super) fn update_constraints(&mut self) {
        if self.constraints.is_stale && self.has_room_for_constraints() {
            self.tell_fabric_what_holds_it();
            self.send_constraints(self.stitch_rows());
            self.schedule();
        }
    }

    /// Of cloths, and then of solids with mass.
    pub(super) fn groups(&self) -> Groups {
        let mut cloths = Vec::from_iter(self.surface.members().map(|(cloth, member)| Hanging {
            mass: self.fabric.mass(cloth),
            is_pinned: !member.pins.vertices.is_empty(),
            top: member.top,
        }));
        let row = |cloth| self.surface.row(cloth) as usize;
        let mut links =
            Vec::from_iter(self.constraints.seams.iter().map(|seam| seam.cloths.map(row)));
        let first_solid = cloths.len();
        cloths.extend(self.rigid_bodies.ids.iter().map(|id| {
            let Collider { mass, pose, .. } = self.colliders[id].description;
            Hanging { mass: mass.unwrap_or(0.0).into(), is_pinned: false, top: pose.position[1] }
        }));
        for attachment in self.constraints.holding() {
            match self.rigid_body_of(attachment) {
                Some(body) => links.push([row(attachment.cloth), first_solid + body]),
                None => cloths[row(attachment.cloth)].is_pinned = true,
            }
        }
        Groups::new(&cloths, links.into_iter())
    }

    /// The place of the one that it is on.
    fn rigid_body_of(&self, attachment: &Attachment) -> Option<usize> {
        self.rigid_bodies.ids.binary_search(&attachment.pin.collider()?).ok()
    }

    /// And contact which cloths have constraints. The surface must be packed.
    pub(super) fn tell_fabric_what_holds_it(&mut self) {
        let Groups { first, borne } = self.groups();
        let mut all =
            Vec::from_iter(borne.into_iter().map(|borne| Held { borne, ..Held::default() }));
        let row = |cloth| self.surface.row(cloth) as usize;
        for &cloth in self.constraints.seams.iter().flat_map(|seam| &seam.cloths) {
            all[row(cloth)].is_sewn = true;
        }
        for attachment in self.constraints.holding() {
            all[row(attachment.cloth)].vertices += attachment.held();
            all[row(attachment.cloth)].is_sewn |= self.rigid_body_of(attachment).is_some();
        }
        let cloths = Vec::from_iter(self.cloths());
        if let Some(contact) = &mut self.contact {
            let carried = first[cloths.len()..].iter().map(|&it| cloths.get(it).copied());
            for (body, cloth) in carried.enumerate() {
                contact.set_carried(body, cloth.filter(|&it| contact.has(it)));
            }
        }
        for ((&cloth, held), first) in cloths.iter().zip(all).zip(first) {
            self.fabric.set_held(cloth, held);
            if let Some(contact) = self.contact.as_mut().filter(|it| it.has(cloth)) {
                let first = Some(cloths[first]).filter(|&it| contact.has(it)).unwrap_or(cloth);
                contact.set_constrained(cloth, held.is_constrained().then_some(first));
            }
        }
    }

    fn end_at(&self, cloth: ClothId, point: EdgePoint) -> Option<End> {
        let (member, first) = (
            self.surface.member(cloth).ok()?,
            self.contact.as_ref().filter(|it| it.has(cloth))?.first_point(cloth),
        );
        let blend = member.simulated_point(point);
        let nodes = blend.vertices.map(|at| self.fabric.node_of(cloth, at).unwrap_or(at));
        let starts = blend.vertices.map(|vertex| member.start_of(vertex));
        (nodes[0] != NONE).then(|| (nodes.map(|node| first + node), blend.weights, starts))
    }

    fn stitch_rows(&self) -> Vec<(Constraint, [Vec3; 6])> {
        let pairs = self
            .constraints
            .seams
            .iter()
            .flat_map(|it| (0..).zip(&it.pairs).map(move |pair| (it, pair)));
        let row = |(seam, (place, pair)): (&Seam, (u32, &[EdgePoint; 2]))| {
            let (first, first_weights, [a, b, c]) = self.end_at(seam.cloths[0], pair[0])?;
            let (second, second_weights, [d, e, f]) = self.end_at(seam.cloths[1], pair[1])?;
            let ends =
                Constraint { first, first_weights, second, second_weights, ..Default::default() };
            let (break_force, tension) =
                seam.break_force.map_or((0.0, 0), |it| (it, self.tensions.first(seam.id) + place));
            Some((
                Constraint { length: seam.length, frame: NONE, break_force, tension, ..ends },
                [a, b, c, d, e, f],
            ))
        };
        pairs.filter_map(row).collect()
    }

    /// To contact that was just laid out.
    pub(super) fn send_seams_and_constraints(&mut self) {
        let stitches = self.stitch_rows();
        if let Some(contact) = self.contact.as_ref().filter(|_| !self.constraints.seams.is_empty())
        {
            contact.set_seams(&self.gpu, &stitches);
        }
        self.send_constraints(stitches);
    }

    fn send_constraints(&mut self, stitches: Vec<(Constraint, [Vec3; 6])>) {
        let mut runs = vec![(STITCHES, stitches.into_iter().map(|row| row.0).collect())];
        let mut frames = self.rigid_bodies.ids.len();
        for attachment in self.constraints.holding() {
            let count = attachment.frame_count();
            let row = |(place, &(vertex, is_held)): (usize, &(u32, bool))| {
                let end = self.end_at(attachment.cloth, EdgePoint::at(vertex)).filter(|_| is_held);
                let (first, first_weights, _) = end.unwrap_or_default();
                let frame = self.rigid_body_of(attachment).unwrap_or(frames + place % count) as u32;
                Constraint { first, first_weights, second: first, frame, ..Default::default() }
            };
            runs.push((attachment.id, attachment.vertices.iter().enumerate().map(row).collect()));
            frames += count;
        }
        if let Some(contact) = &mut self.contact {
            contact.set_constraints(&self.gpu, &self.surface, &runs, frames);
        }
        self.constraints.is_stale = false;
    }
}
