//! Counting the things in a world, which decides what it needs for contact.

use crate::Collider;
use crate::colliders::ColliderTrack;
use crate::contact::ContactMaterial;

/// What decides whether a world has contact, and how large that is.
#[derive(Clone, Copy, Default)]
pub(super) struct Census {
    pub cloths: u64,
    pub self_colliding: u64,
    pub springs: u64,
    pub fabric_without_self_collision: u64,
    pub colliders: u64,
    pub giving_way: u64,
    pub hard_planes: u64,
    /// Those past the second of their environment.
    pub surplus_planes: u64,
    pub rigid_bodies: u64,
    pub balls: u64,
    /// 1 if there are any.
    pub constraints: u64,
    pub cloth_vertices: u64,
    /// Of cloths and colliders.
    pub vertices: u64,
    pub triangles: u64,
}

impl Census {
    pub fn cloth(
        contact_material: ContactMaterial,
        is_fabric: bool,
        [vertices, triangles]: [usize; 2],
    ) -> Self {
        let self_colliding = contact_material.self_collision.into();
        // A rope's segments take their place.
        let (vertices, triangles) =
            (vertices as u64, if triangles == 0 { vertices } else { triangles } as u64);
        Self {
            cloths: 1,
            self_colliding,
            springs: (!is_fabric).into(),
            fabric_without_self_collision: (is_fabric && !contact_material.self_collision).into(),
            cloth_vertices: vertices,
            vertices,
            triangles,
            ..Self::default()
        }
    }

    /// Beside these others of its environment.
    pub fn collider<'a>(
        collider: &Collider,
        others: impl Iterator<Item = &'a ColliderTrack>,
    ) -> Self {
        let (vertices, triangles) = match collider.shape.mesh() {
            Some(mesh) => (mesh.positions.len() as u64, mesh.triangles.len() as u64),
            None => (0, 0),
        };
        let giving_way = collider.pressure_bound().is_some().into();
        let hard_planes = collider.is_hard_plane().into();
        let mut planes = others.filter(|it| it.description.is_hard_plane());
        let surplus_planes = (collider.is_hard_plane() && planes.nth(1).is_some()).into();
        Self {
            colliders: 1,
            rigid_bodies: collider.mass.is_some().into(),
            giving_way,
            hard_planes,
            surplus_planes,
            vertices,
            triangles,
            ..Self::default()
        }
    }

    pub fn balls(count: usize) -> Self {
        Self { balls: count as u64, ..Self::default() }
    }

    /// With another's things added, or with `sign` -1 taken away.
    pub fn with(self, other: Self, sign: i64) -> Self {
        let sum = |a: u64, b: u64| a.saturating_add_signed(sign * b as i64);
        Self {
            cloths: sum(self.cloths, other.cloths),
            self_colliding: sum(self.self_colliding, other.self_colliding),
            springs: sum(self.springs, other.springs),
            giving_way: sum(self.giving_way, other.giving_way),
            hard_planes: sum(self.hard_planes, other.hard_planes),
            surplus_planes: sum(self.surplus_planes, other.surplus_planes),
            fabric_without_self_collision: sum(
                self.fabric_without_self_collision,
                other.fabric_without_self_collision,
            ),
            colliders: sum(self.colliders, other.colliders),
            rigid_bodies: sum(self.rigid_bodies, other.rigid_bodies),
            balls: sum(self.balls, other.balls),
            constraints: self.constraints.max(other.constraints),
            cloth_vertices: sum(self.cloth_vertices, other.cloth_vertices),
            vertices: sum(self.vertices, other.vertices),
            triangles: sum(self.triangles, other.triangles),
        }
    }

    /// Whether anything makes pairs or constraints. Particles that meet only each other do not.
    pub fn has_contact(&self) -> bool {
        let in_substeps =
            self.giving_way + if self.has_hard_planes_in_substeps() { self.hard_planes } else { 0 };
        let colliders = self.colliders - if self.has_only_fabric() { in_substeps } else { 0 };
        let kinds = [self.cloths, colliders, self.balls].iter().filter(|&&n| n > 0).count();
        self.self_colliding + self.rigid_bodies > 0
            || self.cloths.min(self.constraints) > 0
            || kinds >= 2
    }

    /// Whether anything can drive layers of cloth together, or load it as hard.
    pub fn presses_layers(&self) -> bool {
        (self.self_colliding > 0 && self.colliders + self.balls > 0) || self.rigid_bodies > 0
    }

    pub fn has_planes(&self) -> bool {
        (self.giving_way > 0 && self.cloths > self.springs) || self.has_hard_planes_in_substeps()
    }

    /// A plane has no edge, so a collision plane holds it exactly, and a node has two of those. They need
    /// pairs only where contact pushes after them, which it always may with self-collision.
    pub fn has_hard_planes_in_substeps(&self) -> bool {
        self.hard_planes > 0 && self.surplus_planes == 0 && self.fabric_without_self_collision > 0
    }

    /// Those of the world's colliders that some fabric meets through collision planes.
    pub fn in_substeps<'a>(
        &self,
        colliders: impl Iterator<Item = &'a ColliderTrack>,
    ) -> Vec<&'a ColliderTrack> {
        let hard = self.has_hard_planes_in_substeps();
        colliders.filter(|it| it.gives_way() || (hard && it.description.is_hard_plane())).collect()
    }

    /// No collider gives way to spring cloth or to particles.
    fn has_only_fabric(&self) -> bool {
        self.springs + self.balls == 0
    }

    /// Those of the world's colliders that something makes pairs with.
    pub fn in_contact<'a>(
        &self,
        colliders: impl Iterator<Item = &'a ColliderTrack>,
    ) -> Vec<&'a ColliderTrack> {
        colliders.filter(|track| !(self.has_only_fabric() && track.gives_way())).collect()
    }
}
