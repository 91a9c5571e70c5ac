//! Laying out what the things in a world share, after some came or went.

use super::World;
use crate::characters::SkinConstraints;
use crate::characters::skinning::Skinning;
use crate::contact::{CollisionMesh, Contact, ContactMaterial, Movers};
use crate::particles::{CollidingParticles, ParticleSet};
use crate::{ClothId, Result, Shape};
use glam::Vec3;

/// What decides whether a world has contact, and how large that is.
#[derive(Clone, Copy, Default)]
pub(super) struct Census {
    pub cloths: u64,
    pub self_colliding: u64,
    pub colliders: u64,
    pub balls: u64,
    /// Of cloths and colliders.
    pub vertices: u64,
    pub triangles: u64,
}

impl Census {
    pub fn cloth(contact_material: ContactMaterial, vertices: usize, triangles: usize) -> Self {
        let self_colliding = contact_material.self_collision.into();
        let (vertices, triangles) = (vertices as u64, triangles as u64);
        Self { cloths: 1, self_colliding, vertices, triangles, ..Self::default() }
    }

    pub fn collider(shape: &Shape) -> Self {
        let (vertices, triangles) = match shape.mesh() {
            Some(mesh) => (mesh.positions.len() as u64, mesh.triangles.len() as u64),
            None => (0, 0),
        };
        Self { colliders: 1, vertices, triangles, ..Self::default() }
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
            colliders: sum(self.colliders, other.colliders),
            balls: sum(self.balls, other.balls),
            vertices: sum(self.vertices, other.vertices),
            triangles: sum(self.triangles, other.triangles),
        }
    }

    /// Particles that meet only each other need none.
    pub fn has_contact(&self) -> bool {
        let kinds = [self.cloths, self.colliders, self.balls].iter().filter(|&&n| n > 0).count();
        self.self_colliding > 0 || kinds >= 2
    }
}

impl World {
    /// The census with one more thing, if the device has room for that.
    pub(super) fn census_with(&self, thing: Census) -> Result<Census> {
        let census = self.census.with(thing, 1);
        CollidingParticles::require_capacity(&self.gpu, census.balls)?;
        if census.has_contact() {
            let Census { vertices, balls, triangles, cloths, colliders, .. } = census;
            Contact::require_capacity(
                &self.gpu,
                [vertices + balls, triangles, cloths + colliders],
            )?;
        }
        Ok(census)
    }

    pub(super) fn contact_material(&self, cloth: ClothId) -> Option<ContactMaterial> {
        let of_fabric = self.fabric.description(cloth).map(crate::Cloth::contact_material);
        of_fabric.or_else(|| Some(self.springs.get(&cloth)?.contact_material))
    }

    fn colliding_sets(&self) -> Vec<&ParticleSet> {
        self.particles.values().filter(|set| set.description.is_colliding()).collect()
    }

    fn movers(&self) -> Result<Movers> {
        let springs = self.springs.iter().map(|(&cloth, solver)| {
            let member = self.surface.member(cloth)?;
            let rest = member.start.iter().copied().map(Vec3::from).collect();
            Ok(CollisionMesh::cloth(cloth, rest, member.triangles.clone(), solver.contact_material))
        });
        Ok(Movers {
            fabric: self.fabric.collision_meshes(),
            springs: springs.collect::<Result<_>>()?,
            balls: self
                .colliding_sets()
                .iter()
                .map(|set| CollisionMesh::balls(&set.description))
                .collect(),
            fabric_steps: self.fabric.contact_steps(&self.lasting_surroundings()),
        })
    }

    /// The name and the WGSL of each kernel that it is about to compile. wgpu can compile only while
    /// its caller waits, so the npm package has the browser do it beforehand.
    #[doc(hidden)]
    pub fn kernels_to_compile(&mut self) -> Result<Vec<(&'static str, String)>> {
        self.lay_out()?;
        Ok(self.missing_kernels().iter().map(|it| (it.name, it.source.clone())).collect())
    }

    /// Lays it out, and compiles what is new in it.
    pub(super) fn pack(&mut self) -> Result<()> {
        self.lay_out()?;
        if !self.is_ready {
            self.gpu.compile(&self.missing_kernels());
        }
        self.gpu.check()
    }

    fn lay_out(&mut self) -> Result<()> {
        self.gpu.require_in_order()?;
        if std::mem::replace(&mut self.packed, true) {
            return Ok(());
        }
        let mut encoder = self.gpu.encoder();
        self.request_contact_report(&mut encoder);
        self.surface.pack(&self.gpu, &mut encoder);
        self.make_shells()?;
        let Self { gpu, surface, settings, .. } = &*self;
        let colliders: Vec<_> = self.colliders.values().collect();
        let movers = self.census.has_contact().then(|| self.movers()).transpose()?;
        let contact = movers.map(|movers| Contact::new(gpu, surface, settings, movers, &colliders));
        let sets = self.colliding_sets();
        self.colliding_particles = (!sets.is_empty())
            .then(|| CollidingParticles::new(gpu, surface, settings, &sets, contact.as_ref()));
        self.fabric.pack(&self.gpu, &mut encoder, &self.surface, contact.as_ref());
        for (&cloth, solver) in &mut self.springs {
            solver.bind(&self.gpu, &self.surface, contact.as_ref(), cloth);
        }
        self.skinning = contact.as_ref().and_then(|it| Skinning::new(&self.gpu, it, &colliders));
        self.skin_constraints = contact.as_ref().and_then(|contact| {
            let seconds = self.settings.tick_seconds();
            let cloths = self.skin_constrained().map(|(cloth, garment)| (cloth, &garment.worn));
            SkinConstraints::new(&self.gpu, &self.surface, &self.fabric, contact, cloths, seconds)
        });
        self.contact = contact;
        encoder.submit();
        (self.shown, self.is_ready) = (false, false);
        self.gpu.check()
    }
}
