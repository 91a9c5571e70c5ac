//! Laying out what the things in a world share, after some came or went.

use super::World;
use super::census::{Census, giving_way};
use crate::characters::SkinConstraints;
use crate::contact::{
    CollisionMesh, CollisionPlanes, Contact, ContactMaterial, Movers, PlaneTables, Sleeves,
};
use crate::particles::{CollidingParticles, ParticleSet};
use crate::{ClothId, Result};
use glam::Vec3;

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
        if census.has_planes() {
            CollisionPlanes::require_capacity(&self.gpu, census.vertices, census.triangles)?;
        }
        Ok(census)
    }

    pub(super) fn contact_material(&self, cloth: ClothId) -> Option<ContactMaterial> {
        let of_fabric = self.fabric.description(cloth).map(crate::Cloth::contact_material);
        of_fabric.or_else(|| Some(self.springs.get(&cloth)?.contact_material))
    }

    /// Whether it has anything that only a new layout makes forget the last step.
    pub(super) fn remembers_steps(&self) -> bool {
        self.contact.is_some() || self.skin_constraints.is_some()
    }

    fn colliding_sets(&self) -> Vec<&ParticleSet> {
        self.particles.values().filter(|set| set.description.is_colliding()).collect()
    }

    fn sleeves(&self, cloth: ClothId) -> Option<Sleeves<'_>> {
        let garment = self.garments.get(&cloth)?;
        let limbs = self.fabric.at_nodes(cloth, &garment.worn.sleeves);
        Some(Sleeves { wearer: &self.colliders[&garment.wearer], limbs })
    }

    fn movers(&self, fabric: Vec<CollisionMesh>) -> Result<Movers> {
        let [for_weight, for_blows] = self.fabric.contact_steps(&self.lasting_surroundings());
        let springs = self.springs.iter().map(|(&cloth, solver)| {
            let member = self.surface.member(cloth)?;
            let rest = member.start.iter().copied().map(Vec3::from).collect();
            Ok(CollisionMesh::cloth(cloth, rest, member.triangles.clone(), solver.contact_material))
        });
        Ok(Movers {
            fabric,
            springs: springs.collect::<Result<_>>()?,
            balls: self
                .colliding_sets()
                .iter()
                .map(|set| CollisionMesh::balls(&set.description))
                .collect(),
            steps: if self.census.presses_layers() { for_blows } else { for_weight },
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
        let (gpu, surface, settings) = (&self.gpu, &self.surface, &self.settings);
        let (census, fabric) = (self.census, &self.fabric);
        let (has_contact, has_planes) = (census.has_contact(), census.has_planes());
        let meshes = if has_contact || has_planes { fabric.collision_meshes() } else { Vec::new() };
        let giving_way = giving_way(self.colliders.values());
        let tables = has_planes
            .then(|| PlaneTables::new(&meshes, fabric, &giving_way, |cloth| self.sleeves(cloth)));
        let colliders = census.in_contact(self.colliders.values());
        let movers = has_contact.then(|| self.movers(meshes)).transpose()?;
        let contact = movers.map(|movers| Contact::new(gpu, surface, settings, movers, &colliders));
        let searches = if has_planes { CollisionPlanes::searches(settings) } else { 1 };
        let slices = contact.as_ref().map_or(searches, Contact::steps);
        let sets = self.colliding_sets();
        self.colliding_particles = (!sets.is_empty())
            .then(|| CollidingParticles::new(gpu, surface, settings, &sets, contact.as_ref()));
        let rows = tables.as_ref().map_or(0, PlaneTables::rows);
        self.fabric.pack(gpu, &mut encoder, surface, contact.as_ref(), slices, rows);
        let fabric = &self.fabric;
        self.planes =
            tables.map(|it| CollisionPlanes::new(gpu, surface, settings, fabric, &giving_way, it));
        for (&cloth, solver) in &mut self.springs {
            solver.bind(&self.gpu, &self.surface, contact.as_ref(), cloth);
        }
        let cloths = self.skin_constrained().map(|(cloth, garment)| (cloth, &garment.worn));
        self.skin_constraints =
            SkinConstraints::new(gpu, surface, fabric, contact.as_ref(), cloths);
        self.contact = contact;
        encoder.submit();
        (self.shown, self.is_ready) = (false, false);
        self.gpu.check()
    }
}
