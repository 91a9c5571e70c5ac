//! What the host keeps of one cloth in the solver.

use super::layout::{Patch, Piece, TornPatch};
use super::loads::{Held, RecentMotion, Surroundings};
use super::plan::Plan;
use super::schedule::Listing;
use super::sizing::{Loaded, Sizing};
use super::upload::PinnedNode;
use super::variants::{Variant, Variants};
use super::{Cloth, RestTriangles, Rope, encode};
use crate::ClothId;
use crate::contact::{CollisionMesh, MeshSource, Needs, StepRules};
use crate::mesh::{NONE, Topology, bounds};
use crate::slicing::Slicing;

pub(super) struct Member {
    /// Names what is prepared from it. Its nodes change when it is made again, and so does this.
    pub id: u64,
    pub description: Cloth,
    /// Of which that is the strip.
    pub rope: Option<Box<Rope>>,
    pub sizing: Sizing,
    pub added_inertia_below: Option<f32>,
    pub motion: RecentMotion,
    pub held: Held,
    pub is_weightless: bool,
    /// Whether it moves in another frame than the world's.
    pub has_frame: bool,
    /// Whether a collider is always beside it, as a wearer is.
    pub is_always_pressed: bool,
    /// As the shaders have it.
    pub loaded: Loaded,
    /// Its steps of contact under the loads that last.
    pub foreseen: [u32; 2],
    pub piece: Piece,
    pub patches: Vec<Patch>,
    /// Empty unless it can tear.
    pub torn_patches: Vec<TornPatch>,
    /// The node of each vertex, as in its source.
    pub nodes: Vec<u32>,
    pub pinned: Vec<PinnedNode>,
}

impl Member {
    pub fn under(&self, around: &Surroundings) -> Loaded {
        self.sizing.under(self.sizing.exposure.load(around, &self.motion, &self.held))
    }

    pub fn variants(&self, plan: Plan, rules: StepRules, segments: u32) -> Variants {
        let steps = [self.foreseen, self.sizing.contact_steps(plan)];
        if self.held.is_constrained() {
            return Variants::constrained(plan, rules, steps, self.held.is_sewn);
        }
        let variants = Variants::new(plan, self.description.self_collision, rules, segments, steps);
        if self.is_always_pressed && self.description.self_collision {
            return Variants::only(plan, variants.needs.for_blows);
        }
        variants
    }

    /// The variant in which it meets what it can, if that asks for no more steps than it does.
    pub fn usual_variant(&self, plan: Plan, rules: Option<StepRules>, slicing: Slicing) -> Variant {
        let Slicing { slices, segments } = slicing;
        let Some(rules) = rules else { return Variant::without_contact(plan, slices) };
        let Needs { for_weight, for_blows, .. } = self.variants(plan, rules, segments).needs;
        let slices = if self.description.self_collision { for_blows } else { for_weight };
        Variant::in_contact(plan, slices)
    }

    /// Adds a piece for each variant to `pieces`, and lists its patches once for all variants that
    /// have the same dispatches.
    pub fn list(
        &self,
        patches: &[Patch],
        variants: Vec<Variant>,
        pieces: &mut Vec<Piece>,
    ) -> Vec<Listing> {
        let weight = (!self.is_weightless).into();
        let first_frame_row = if self.has_frame { self.piece.first_frame_row } else { NONE };
        let placed =
            Piece { first_variant: pieces.len() as u32, weight, first_frame_row, ..self.piece };
        let mut listings: Vec<Listing> = Vec::new();
        for variant in variants {
            let piece =
                encode::under_load(placed, &self.description, &self.sizing, &self.loaded, variant);
            let dispatches = piece.dispatches;
            match listings.iter_mut().find(|it| it.patches[0].dispatches == dispatches) {
                Some(listing) => listing.variants.push(variant),
                None => {
                    let patches = patches.iter().map(|&patch| Patch { piece, dispatches, ..patch });
                    listings.push(Listing { variants: vec![variant], patches: patches.collect() });
                }
            }
            pieces.push(piece);
        }
        listings
    }

    pub fn collision_mesh(&self, cloth: ClothId) -> MeshSource<'_> {
        MeshSource::new(self.id, move || {
            let of_rope =
                self.rope.as_ref().and_then(|it| Topology::of_strands(&it.points, &it.lines).ok());
            let topology = of_rope.unwrap_or_else(|| Topology::new(&self.description.mesh));
            let node = |old: u32| self.nodes[topology.vertex_of[old as usize] as usize];
            let mut rest = vec![topology.nodes[0]; self.piece.nodes as usize];
            (0..).zip(&topology.nodes).for_each(|(old, &at)| rest[node(old) as usize] = at);
            // Contact wants one position a node, so it gets the starting shape at the size of rest.
            let at_rest = RestTriangles::new(&self.description, &topology);
            if at_rest.differs() {
                let ([low, high], growth) = (bounds(rest.iter().copied()), at_rest.growth() as f32);
                rest.iter_mut().for_each(|at| *at = low.midpoint(high).lerp(*at, growth));
            }
            let triangles = topology.triangles.iter().map(|corners| corners.map(node)).collect();
            CollisionMesh::cloth(cloth, rest, triangles, self.description.contact_material())
        })
    }
}
