//! Gives each cloth the stiffness and the steps that its loads need.

use super::FabricSolver;
use crate::contact::Needs;
use crate::fabric::layout::Piece;
use crate::fabric::loads::{Demands, Held, RecentMotion, Surroundings};
use crate::fabric::member::Member;
use crate::fabric::schedule::Schedule;
use crate::fabric::variants::{Variant, Variants};
use crate::gpu::Gpu;
use crate::maps::SortedMap;
use crate::mesh::NONE;
use crate::surface::Surface;

impl FabricSolver {
    /// Plans each cloth's steps of contact for its surroundings, while its pins stand still.
    pub fn foresee(&mut self, all: &[Surroundings]) {
        for (Member { sizing, foreseen, held, .. }, around) in self.members.values_mut().zip(all) {
            let lasting = Held { vertices: 0, ..*held };
            let load = sizing.exposure.load(around, &RecentMotion::default(), &lasting);
            *foreseen = sizing.contact_steps(sizing.under(load).plan);
        }
    }

    /// Gives each cloth the stiffness for the next tick's loads, and returns whether that changed any.
    pub fn bear_loads(&mut self, demands: &[Demands], seconds: f32) -> bool {
        let mut has_changed = false;
        for (member, &Demands { ref around, velocities, ends_at }) in
            self.members.values_mut().zip(demands)
        {
            member.motion.observe(velocities, seconds);
            let until = f64::from(member.description.weightless_until);
            let is_weightless = until > 0.0 && ends_at - f64::from(seconds) / 2.0 < until;
            has_changed |=
                std::mem::replace(&mut member.is_weightless, is_weightless) != is_weightless;
            let load = member.sizing.exposure.load(around, &member.motion, &member.held);
            if load != member.loaded.load {
                (member.loaded, has_changed) = (member.sizing.under(load), true);
            }
        }
        has_changed
    }

    /// Plans the ticks for the present loads. Returns the steps of contact that each cloth needs.
    pub fn schedule(&mut self, gpu: &Gpu, surface: &Surface) -> Vec<Needs> {
        let (members, segments) = (self.members.values(), self.slicing.segments);
        let (needs, variants): (Vec<_>, Vec<_>) = match self.rules {
            Some((rules, _)) => {
                let all =
                    Vec::from_iter(members.map(|it| it.variants(it.loaded.plan, rules, segments)));
                let (slicing, counts) = Variants::slicing(&all, rules, segments);
                (self.slicing, self.counts) = (slicing, counts);
                all.iter().map(|own| (own.needs, own.for_counts(&self.counts))).unzip()
            }
            None => {
                let wholes = Vec::from_iter(members.map(|it| it.loaded.plan));
                // Collision planes need a slice for each segment.
                let is_free = self.can_tear() && self.buffers.room.plane_rows == 0;
                let slices =
                    if is_free { Variant::cheapest_slices(&wholes, segments) } else { segments };
                (self.slicing.slices, self.counts) = (slices, vec![slices]);
                let only = |&whole| vec![Variant::without_contact(whole, slices)];
                (Vec::new(), wholes.iter().map(only).collect())
            }
        };
        let (mut pieces, mut all_pieces, mut listings) = (Vec::new(), Vec::new(), Vec::new());
        for ((&cloth, member), variants) in self.members.iter().zip(variants) {
            let patches = Vec::from_iter(self.buffers.place_patches(cloth, &member.patches));
            let first = all_pieces.len();
            listings.extend(member.list(&patches, variants, &mut all_pieces));
            pieces.push(all_pieces[first]);
        }
        // Spare rows must lie past all sources.
        pieces.resize(self.piece_rows(), Piece { first_source: NONE, ..Piece::default() });
        gpu.write(&self.pieces, 0, &pieces);
        gpu.write(&self.buffers.slices[0], 0, &[self.slicing.first()]);
        let variants = gpu.storage_with("fabric variants", &all_pieces);
        let choosing = self.rules.as_ref().map(|(_, islands)| {
            [("islands", islands), ("variants", &variants), ("chosen_pieces", &self.pieces)]
        });
        let choosing = choosing.as_ref().map(|it| &it[..]);
        self.schedules =
            Schedule::all(gpu, surface, &self.buffers, choosing, self.slicing, listings);
        needs
    }
}
