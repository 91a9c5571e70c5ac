//! Laying out what the things in a world share, after some came or went.

use super::World;
use super::census::Census;
use crate::characters::SkinConstraints;
use crate::characters::skinning::GarmentSkins;
use crate::colliders::Ignored;
use crate::contact::{
    CollisionMesh, CollisionPlanes, Contact, ContactMaterial, MeshSource, Movers, Obstacles,
    PlaneTables, ProbedCloth, StepRules, in_rows,
};
use crate::fabric::Room;
use crate::forces::ForceSums;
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
                [vertices + balls + 2 * census.rigid_bodies, triangles, cloths, colliders],
            )?;
        }
        let mut plane_rows = 0;
        if census.has_planes() {
            CollisionPlanes::require_capacity(&self.gpu, census.triangles)?;
            plane_rows = CollisionPlanes::most_rows(census.cloths, census.cloth_vertices);
        }
        let has_forces = self.settings.measure_forces;
        if has_forces || plane_rows > 0 {
            Room::require(&self.gpu, census.cloth_vertices, plane_rows, has_forces)?;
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

    fn movers(&self) -> Result<Movers<'_>> {
        let mut meshes = self.fabric.collision_meshes();
        let fabrics = meshes.len();
        for (&cloth, solver) in self.springs.iter().filter(|it| self.is_awake(*it.0)) {
            let (member, material) = (self.surface.member(cloth)?, solver.contact_material);
            meshes.push(MeshSource::new(cloth.0, move || {
                let rest = member.start.iter().copied().map(Vec3::from).collect();
                CollisionMesh::cloth(cloth, rest, member.triangles.clone(), material)
            }));
        }
        for (id, ParticleSet { description, .. }) in &self.particles {
            if description.is_colliding() {
                meshes.push(MeshSource::new(id.0, move || CollisionMesh::balls(description)));
            }
        }
        Ok(Movers {
            meshes,
            fabrics,
            rigid_bodies: &self.rigid_bodies,
            has_hard_planes_in_substeps: self.census.has_hard_planes_in_substeps(),
            has_constraints: self.has_room_for_constraints(),
            has_seams: !self.constraints.seams.is_empty(),
            tensions: (self.tensions.len() > 0).then_some(&self.tensions.buffer),
            environments: &self.environments,
            force_sums: self.force_sums.as_ref(),
        })
    }

    fn lay_out_contact(&mut self) -> Result<()> {
        let rows = in_rows(&self.census.in_contact(self.colliders.values()));
        self.rigid_bodies.pack(&self.gpu, &self.surface, rows);
        if let (last, true) = (self.contact.take(), self.census.has_contact()) {
            let Self { gpu, surface, settings, .. } = &*self;
            let colliders = self.census.in_contact(self.colliders.values());
            let contact = Contact::new(gpu, surface, settings, self.movers()?, &colliders, last);
            self.contact = Some(contact);
        }
        Ok(())
    }

    /// Planes keep their rows in the fabric's buffers, so the two are laid out together.
    fn lay_out_fabric(&mut self) {
        self.fabric.foresee(&self.lasting_surroundings());
        let has_holds = self.has_room_for_constraints();
        let Self {
            gpu, surface, settings, fabric, census, garments, colliders, environments, ..
        } = self;
        for (&cloth, it) in garments.iter() {
            fabric.set_has_frame(cloth, !it.inertia.is_physical());
            let ignored = colliders[&it.wearer].ignored_by.get(&cloth);
            fabric.set_always_pressed(cloth, !matches!(ignored, Some(Ignored::Whole)));
        }
        let (last, in_substeps) = (self.planes.take(), census.in_substeps(colliders.values()));
        let prepared = census.has_planes().then(|| {
            let new = || (PlaneTables::new(gpu), Obstacles::new(gpu));
            let (mut tables, obstacles) = last.map_or_else(new, CollisionPlanes::into_prepared);
            let cloths = Vec::from_iter(fabric.probed_cloths().map(|own| {
                let worn = garments.get(&own.cloth);
                let wearer = worn.map(|it| (&colliders[&it.wearer], &it.worn.sleeves[..]));
                ProbedCloth { wearer, environment: environments.number_of(own.cloth.0), ..own }
            }));
            tables.update(gpu, &cloths, &in_substeps, environments);
            (tables, obstacles)
        });
        let (segments, rows) = match &prepared {
            Some((tables, _)) => (CollisionPlanes::searches(settings), tables.rows()),
            // Tears run as often as planes are found.
            None if fabric.can_tear() => (CollisionPlanes::searches(settings), 0),
            None => (1, 0),
        };
        let rules = StepRules::new(settings, census.presses_layers());
        let (contact, sums) = (self.contact.as_ref(), self.force_sums.as_ref());
        let room = Room { plane_rows: rows as u32, has_holds, has_forces: sums.is_some() };
        fabric.pack(gpu, surface, contact.map(|it| (it, rules)), segments, room, sums);
        let others = (&*fabric, contact, sums);
        self.planes = prepared
            .map(|it| CollisionPlanes::new(gpu, surface, settings, others, &in_substeps, it));
    }

    fn lay_out_garments(&mut self) {
        let (last_skins, last) = (self.garment_skins.take(), self.skin_constraints.take());
        let Self { gpu, surface, fabric, contact, .. } = &*self;
        let cloths = Vec::from_iter(self.garments.iter().map(|(&cloth, it)| (cloth, &it.worn)));
        let skins = GarmentSkins::new(gpu, surface, &cloths, last_skins);
        self.skin_constraints = (skins.as_ref()).and_then(|it| {
            SkinConstraints::new(gpu, surface, fabric, contact.as_ref(), (it, &cloths), last)
        });
        self.garment_skins = skins;
    }

    /// The name and the WGSL of each kernel that it is about to compile. wgpu can compile only while
    /// its caller waits, so the npm package and the viewer have the browser do it beforehand.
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
        self.tensions.pack(&self.gpu, &mut encoder);
        encoder.submit();
        let [nodes, colliders] = [self.fabric.nodes(), self.colliders.len() as u32];
        self.force_sums =
            self.settings.measure_forces.then(|| ForceSums::new(&self.gpu, nodes, colliders));
        self.census.constraints = self.constraints.are_used().into();
        self.lay_out_contact()?;
        self.tell_fabric_what_holds_it();
        self.lay_out_fabric();
        self.send_seams_and_constraints();
        self.lay_out_garments();
        let Self { gpu, surface, settings, contact, .. } = &*self;
        let sets = self.colliding_sets();
        self.colliding_particles = (!sets.is_empty())
            .then(|| CollidingParticles::new(gpu, surface, settings, &sets, contact.as_ref()));
        for (&cloth, solver) in &mut self.springs {
            if !self.surface.member(cloth)?.is_asleep {
                solver.bind(&self.gpu, &self.surface, self.contact.as_ref(), cloth);
            }
        }
        self.schedule();
        (self.shown, self.is_ready) = (false, false);
        self.gpu.check()
    }
}
