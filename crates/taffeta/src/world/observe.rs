//! Asking a world what it holds, shows and costs.

use super::{ClothId, ColliderId, ParticlesId, World};
use crate::frame::Part;
use crate::{
    Collider, Error, Fabric, Frame, Gpu, Particles, Pose, Readback, Result, Rope, Settings, Warning,
};

/// What a world knows of one cloth, from [`World::cloth_info`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ClothInfo<'a> {
    /// Where its vertices started, in m.
    pub start: &'a [[f32; 3]],
    /// Indices into its vertices, before any tear.
    pub triangles: &'a [[u32; 3]],
    /// For each triangle, the length at rest from each corner to the next, in m; 0 if it is left out.
    /// `None` for fabric that rests as it started.
    pub rest_lengths: Option<&'a [[f32; 3]]>,
    /// Its pinned vertices, each once, in the order that its pins select them.
    pub pinned: &'a [u32],
    /// The columns and rows of a spring cloth.
    pub spring_grid: Option<[u32; 2]>,
    /// If it is a rope: that, with a line for each strand. It then has no triangles and no fabric.
    pub rope: Option<&'a Rope>,
    /// The stretch that a rope gets under its present loads, in N.
    pub delivered_stretch: Option<f32>,
    /// The fabric of any other.
    pub fabric: Option<Fabric>,
    /// That fabric, with the stiffnesses that it gets under its present loads.
    pub delivered: Option<Fabric>,
    /// If its small triangles make short wrinkles get extra inertia, the length of the longest such
    /// wrinkle, in m. See [`Warning::AddedInertia`].
    pub added_inertia_below: Option<f32>,
    /// Its [`quality`](crate::Cloth::quality); 1 for a spring cloth.
    pub quality: f32,
    /// The substeps that it takes in a tick, under its present loads. With contact, that is while it
    /// is near a collider, if there is any, and near no finer cloth.
    pub substeps: u32,
    /// The vertices of its simulation mesh, if it has an [`edge_length`](crate::Cloth::edge_length);
    /// else its own.
    pub simulated_vertices: u32,
    /// How many vertices tears may add to it; 0 if it cannot tear.
    pub room_to_tear: u32,
    /// Whether it [sleeps](World::sleep).
    pub is_asleep: bool,
}

impl ClothInfo<'_> {
    /// Each triangle's [`rest_lengths`](Self::rest_lengths), or else those that it started with.
    #[doc(hidden)]
    pub fn each_rest_lengths(&self) -> impl Iterator<Item = [f32; 3]> {
        let length = |a: u32, b: u32| {
            glam::Vec3::from(self.start[a as usize]).distance(self.start[b as usize].into())
        };
        self.triangles.iter().enumerate().map(move |(triangle, &[a, b, c])| {
            let started = || [length(a, b), length(b, c), length(c, a)];
            self.rest_lengths.map_or_else(started, |all| all[triangle])
        })
    }
}

/// What a world knows of one collider, from [`World::collider_info`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ColliderInfo<'a> {
    /// As it was added.
    pub collider: &'a Collider,
    /// Where it is shown now. For a character this is the origin, and its vertices are in the world. Only
    /// the GPU knows that of a solid with mass: this is where it was last put, and [`Frame::pose`] where it is.
    pub pose: Pose,
    /// Changes whenever [`World::collider_positions`] do.
    pub revision: u64,
}

/// The size and cost of a world, from [`World::stats`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// Of all cloths.
    pub vertices: u64,
    /// The sum of their [`simulated_vertices`](ClothInfo::simulated_vertices).
    pub simulated_vertices: u64,
    /// Of all sets.
    pub particles: u64,
    /// The compute dispatches of the last call that advanced the world.
    pub dispatches: u32,
    /// The GPU memory that its cloths, particles and contact take.
    pub gpu_bytes: u64,
}

impl World {
    /// The GPU that it runs on.
    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    /// Its settings, with the wind and gravity as last set.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The simulated time of the newest tick, in s.
    pub fn time(&self) -> f64 {
        self.clock.seconds(self.clock.ticks() as f64)
    }

    /// The ticks run since the start or the last reset.
    pub fn ticks(&self) -> u64 {
        self.clock.ticks()
    }

    /// Its cloths and ropes, in the order that they were added.
    pub fn cloths(&self) -> impl Iterator<Item = ClothId> {
        self.surface.members().map(|member| member.0)
    }

    /// Its sets of particles, in the order that they were added.
    pub fn particle_sets(&self) -> impl Iterator<Item = ParticlesId> {
        self.particles.keys().copied()
    }

    /// Its colliders, in the order that they were added.
    pub fn colliders(&self) -> impl Iterator<Item = ColliderId> {
        self.colliders.keys().copied()
    }

    /// What it knows of a collider.
    pub fn collider_info(&self, collider: ColliderId) -> Result<ColliderInfo<'_>> {
        let track = self.colliders.get(&collider).ok_or(Error::Removed)?;
        Ok(ColliderInfo {
            collider: &track.description,
            pose: track.shown(self.clock.seconds(self.clock.shown())),
            revision: track.revision,
        })
    }

    /// The vertices of a mesh collider or a character as they are shown now, in the frame of its
    /// [`pose`](ColliderInfo::pose), in m. A solid has none. A character is skinned on the host for this.
    pub fn collider_positions(&self, collider: ColliderId) -> Result<&[[f32; 3]]> {
        Ok(self.colliders.get(&collider).ok_or(Error::Removed)?.shown_vertices())
    }

    /// What it knows of a cloth.
    pub fn cloth_info(&self, cloth: ClothId) -> Result<ClothInfo<'_>> {
        let member = self.surface.member(cloth)?;
        let (springs, description) = (self.springs.get(&cloth), self.fabric.description(cloth));
        let delivery = self.fabric.delivery(cloth, &self.surroundings()(cloth));
        let rope = self.fabric.rope(cloth);
        Ok(ClothInfo {
            start: &member.start,
            triangles: &member.triangles,
            rest_lengths: member.rest_lengths.as_deref(),
            pinned: &member.pins.vertices,
            spring_grid: springs.map(|springs| springs.size()),
            rope,
            delivered_stretch: rope
                .zip(delivery)
                .map(|(rope, it)| it.fabric.stretch[0] * 2.0 * rope.radius),
            fabric: description.map(|description| description.fabric).filter(|_| rope.is_none()),
            delivered: delivery.map(|delivery| delivery.fabric).filter(|_| rope.is_none()),
            added_inertia_below: delivery.and_then(|delivery| delivery.added_inertia_below),
            quality: description.map_or(1.0, |description| description.quality),
            substeps: (springs.map(|springs| springs.substeps()))
                .or(delivery.map(|delivery| delivery.substeps))
                .unwrap_or(0),
            simulated_vertices: member.simulated_vertices() as u32,
            room_to_tear: member.copies as u32,
            is_asleep: member.is_asleep,
        })
    }

    /// A set of particles, as it was added.
    pub fn particles_info(&self, particles: ParticlesId) -> Result<&Particles> {
        Ok(&self.particle_set(particles)?.description)
    }

    /// Its size and cost.
    pub fn stats(&self) -> Stats {
        let sets = || self.particles.values();
        let members = || self.surface.members().map(|member| member.1);
        let springs: u64 = self.springs.values().map(|springs| springs.bytes()).sum();
        let particles: u64 = sets().map(|set| set.bytes()).sum();
        let balls = self.colliding_particles.as_ref().map_or(0, |balls| balls.bytes);
        let planes = self.planes.iter().map(|planes| planes.bytes());
        let planes = planes.chain(self.garment_skins.iter().map(|it| it.bytes()));
        let skins: u64 = planes.chain(self.skin_constraints.iter().map(|it| it.bytes())).sum();
        let sums = self.force_sums.as_ref().map_or(0, |sums| sums.buffer.size());
        let contact =
            balls + sums + skins + self.contact.as_ref().map_or(0, |contact| contact.bytes());
        Stats {
            vertices: members().map(|member| member.start.len() as u64).sum(),
            simulated_vertices: members().map(|member| member.simulated_vertices() as u64).sum(),
            particles: sets().map(|set| set.description.count() as u64).sum(),
            dispatches: self.dispatches,
            gpu_bytes: self.surface.bytes() + self.fabric.bytes() + springs + particles + contact,
        }
    }

    /// Starts to copy what is shown now to the host. It does not block.
    pub fn read(&mut self) -> Result<Readback> {
        self.read_with(self.particle_sets().collect())
    }

    /// Like [`read`](Self::read), but leaves the particles out.
    pub fn read_cloths(&mut self) -> Result<Readback> {
        self.read_with(Vec::new())
    }

    fn read_with(&mut self, sets: Vec<ParticlesId>) -> Result<Readback> {
        self.gpu.require_in_order()?;
        self.refresh()?;
        let mut encoder = self.gpu.encoder();
        self.surface.request_faults(&self.gpu, &mut encoder);
        self.request_contact_report(&mut encoder);
        let (surface, mut frame) = (&self.surface, Frame::default());
        frame.time = self.clock.seconds(self.clock.shown());
        for (cloth, member) in surface.members() {
            let first = surface.shown.first(cloth) as usize;
            frame.cloths.insert(cloth, first..first + member.start.len() + member.copies);
        }

        frame.poses = self.colliders.iter().map(|(&id, it)| (id, it.shown(frame.time))).collect();
        let mut readback = Readback::new(&self.gpu, frame);
        self.copy_solids(&mut readback, &mut encoder, |frame, id, state| {
            let place = frame.poses.partition_point(|it| it.0 < id);
            frame.poses[place].1 = state.shown_pose();
        });
        surface.copy_tears(&mut readback, &mut encoder, |frame, cloth, unused, torn| {
            frame.cloths[&cloth].end -= unused;
            frame.tears.insert(cloth, torn);
        });
        let mut copy = |part, source: &wgpu::Buffer, bytes: u64| {
            readback.copy(&mut encoder, source, bytes, move |frame, words| {
                frame.fill(part, bytemuck::cast_slice(words));
            });
        };
        if surface.shown.len() > 0 {
            copy(Part::Positions, &surface.shown.buffer, surface.shown.bytes());
            copy(Part::Normals, &surface.normals.buffer, surface.normals.bytes());
        }
        for set in sets {
            let buffers = crate::interop::particle_buffers(self, set)?;
            let (components, share) = (buffers.components as usize, 1.0 - buffers.blend);
            let bytes = 4 * u64::from(buffers.components) * u64::from(buffers.count);
            copy(Part::Particles { set, components }, &buffers.current, bytes);
            if share > 0.0 {
                copy(Part::EarlierParticles { set, components, share }, &buffers.previous, bytes);
            }
        }
        encoder.submit();
        Ok(readback)
    }

    /// Blocks until the GPU has caught up, so that times and warnings are complete.
    #[cfg(not(target_family = "wasm"))]
    pub fn wait(&mut self) -> Result<()> {
        self.gpu.require_own_queue("wait")?;
        self.gpu.require_in_order()?;
        self.request_faults();
        loop {
            self.gpu.wait(None)?;
            self.collect_reports()?;
            // Another thread that polls the device may still be delivering an answer.
            if !self.surface.watch.is_waiting() && !self.contact_watch.is_waiting() {
                return Ok(());
            }
        }
    }

    /// The GPU time, in ms, of each call that advanced the world and has finished since this was
    /// last asked. It does not block, and is empty on a device without timestamps. A call whose
    /// timestamps were unsound, as some drivers' are, has 0.
    pub fn take_gpu_times(&mut self) -> Vec<f32> {
        self.stopwatch.take()
    }

    /// What has come up since this was last asked. It does not block, so a rollback is reported
    /// once the GPU has got that far.
    pub fn take_warnings(&mut self) -> Vec<Warning> {
        // A lost device is reported by the next call that can fail.
        if self.collect_reports().is_ok()
            && self.gpu.require_in_order().is_ok()
            && !self.surface.watch.is_backed_up()
            && !self.contact_watch.is_backed_up()
        {
            self.request_faults();
        }
        let (untold, around) = (std::mem::take(&mut self.untold).into_iter(), self.surroundings());
        let told = Vec::from_iter(untold.map(move |(it, ())| (it, around(it))));
        self.warnings
            .extend(told.iter().flat_map(|(it, around)| self.fabric.warnings(*it, around)));
        let full = self.surface.watch.out_of_room.iter_mut();
        let untold = full
            .filter_map(|(&cloth, is_told)| (!std::mem::replace(is_told, true)).then_some(cloth));
        self.warnings.extend(untold.map(|cloth| Warning::OutOfRoomToTear { cloth }));
        let news = std::mem::take(&mut self.surface.watch.news).into_iter();
        let rollbacks = news.map(|(cloth, ticks)| Warning::RolledBack { cloth, ticks });
        self.warnings.drain(..).chain(rollbacks).chain(self.contact_watch.take_warnings()).collect()
    }

    pub(super) fn collect_reports(&mut self) -> Result<()> {
        self.gpu.poll()?;
        self.surface.watch.collect(&self.gpu)?;
        self.contact_watch.collect(&self.gpu)
    }

    pub(super) fn request_contact_report(&mut self, encoder: &mut wgpu::CommandEncoder) {
        if let Some(contact) = &self.contact {
            contact.request_report(&self.gpu, encoder, &mut self.contact_watch);
        }
    }

    fn request_faults(&mut self) {
        if self.surface.watch.outdated || self.contact_watch.outdated {
            let mut encoder = self.gpu.encoder();
            self.surface.request_faults(&self.gpu, &mut encoder);
            self.request_contact_report(&mut encoder);
            encoder.submit();
        }
    }
}
