//! Advancing time.

use super::World;
use crate::characters::skinning::GarmentSkins;
use crate::colliders::ColliderTrack;
use crate::error::{self, Result};
use crate::gpu::{Encoder, Kernel, Recorder};
use crate::maps::SortedMap;
use crate::mover::Mover;
use crate::parallel::{CHARACTER_BATCH, map_in_parallel};
use crate::particles::{CollidingParticles, ParticleSet};
use crate::surface::Tick;
use std::sync::Arc;

/// Calls that may block let the host run ahead of the GPU by one to two times this many ticks.
const RUN_AHEAD: u32 = 16;
/// With contact, whose lists must grow before it is full.
const RUN_AHEAD_IN_CONTACT: u32 = 2;

impl World {
    /// The stages of a tick.
    fn record_tick(&self, recorder: &mut Recorder) {
        let movers = || {
            let awake = self.springs.iter().filter(|(cloth, _)| self.is_awake(**cloth));
            let springs = awake.map(|(_, solver)| solver as &dyn Mover);
            let balls = self.colliding_particles.iter().map(|balls| balls as &dyn Mover);
            std::iter::once(&self.fabric as &dyn Mover).chain(springs).chain(balls)
        };
        self.force_sums.iter().for_each(|sums| sums.clear(recorder));
        self.garment_skins.iter().for_each(|it| it.place_pins(recorder));
        self.skin_constraints.iter().for_each(|it| it.aim(recorder));
        self.surface.begin(recorder);
        movers().for_each(|mover| mover.begin(recorder));
        self.planes.iter().for_each(|planes| planes.fit(recorder));
        self.contact.iter().for_each(|contact| contact.begin(recorder));
        self.fabric.choose_steps(recorder);
        self.planes.iter().for_each(|planes| planes.enter(recorder));
        let (slicing, can_tear) = (self.fabric.slicing(), self.fabric.can_tear());
        for slice in 0..slicing.slices {
            self.fabric.tear(recorder);
            if let (Some(planes), (segment, 0)) = (&self.planes, slicing.place(slice)) {
                if can_tear {
                    planes.enter(recorder);
                }
                planes.find(recorder, segment);
            }
            movers().for_each(|mover| mover.advance(recorder, slice));
            self.skin_constraints.iter().for_each(|it| it.hold(recorder));
            if let Some(contact) = &self.contact {
                movers().for_each(|mover| mover.offer(recorder));
                contact.resolve(recorder, slice);
                movers().for_each(|mover| mover.accept(recorder));
            }
        }
        if self.contact.is_some() || self.skin_constraints.is_some() {
            self.fabric.transfer_corrections(recorder);
        }
        self.contact.iter().for_each(|contact| contact.finish(recorder));
        self.planes.iter().for_each(|planes| planes.finish(recorder));
        movers().for_each(|mover| mover.finish(recorder));
        self.garment_skins.iter().for_each(|it| it.carry_sleepers(recorder));
        self.surface.commit(recorder);
        self.particles.values().for_each(|set| set.fly(recorder));
    }

    /// Those of a frame.
    fn record_frame(&self, recorder: &mut Recorder) {
        self.surface.blend(recorder);
        self.rigid_bodies.blend(recorder);
        if let Some(skins) = &self.garment_skins {
            skins.blend(recorder);
            if self.surface.anchored {
                skins.place_pins(recorder);
            }
        }
        self.surface.finish_frame(recorder);
    }

    /// Those that its ticks and frames will take, and that are not compiled yet.
    pub(super) fn missing_kernels(&self) -> Vec<Arc<Kernel>> {
        Recorder::survey(|survey| {
            self.record_tick(survey);
            self.record_frame(survey);
        })
    }

    /// Advances by the time since the last frame, in s, and returns the ticks that it took.
    ///
    /// Time gathers until it makes whole ticks. The first call takes none, and no call takes more
    /// than 0.25 s. What is shown is a blend of the last two ticks. To pause, do not call it. It
    /// never waits for the GPU, so if that cannot keep up, pass less time.
    pub fn advance(&mut self, elapsed: f64) -> Result<u32> {
        let (from, ticks) = self.accumulate(elapsed)?;
        self.run(ticks, [from, self.clock.now()], |_| Ok(()))?;
        self.show(true, true)?;
        Ok(ticks)
    }

    /// Like [`advance`](Self::advance), but calls `before_tick` with the time, in s, at which each
    /// tick will end. Pins moved there arrive in that tick, so inputs that are functions of this
    /// time give the same bits at any frame rate.
    pub fn advance_with(
        &mut self,
        elapsed: f64,
        mut before_tick: impl FnMut(&mut World, f64) -> Result<()>,
    ) -> Result<u32> {
        let (_, ticks) = self.accumulate(elapsed)?;
        self.run(ticks, [0.0; 2], |world| {
            before_tick(world, world.clock.seconds(world.ticks() as f64 + 1.0))
        })?;
        self.show(true, false)?;
        Ok(ticks)
    }

    /// Runs the ticks that it takes to show exactly this time, in s, and returns their number. For
    /// baking at any frame rate. The time cannot be before the last two ticks.
    pub fn advance_to(&mut self, time: f64) -> Result<u32> {
        let earliest = self.clock.seconds(self.ticks().saturating_sub(1) as f64);
        error::within("the time to advance to", time, earliest..=earliest + 1e6)?;
        self.gpu.require_in_order()?;
        let from = self.clock.now();
        let ticks = self.clock.seek(time * f64::from(self.settings.tick_rate));
        self.run(ticks, [from, self.clock.now()], Self::keep_pace)?;
        self.show(true, true)?;
        Ok(ticks)
    }

    /// Runs whole ticks, and shows the newest without blending; `step(0)` does just the latter.
    pub fn step(&mut self, ticks: u32) -> Result<()> {
        self.gpu.require_in_order()?;
        let from = self.ticks() as f64;
        self.clock.skip(ticks);
        self.run(ticks, [from, from + f64::from(ticks)], Self::keep_pace)?;
        self.show(true, false)
    }

    /// Puts time, cloths, pins, colliders and particles back to their start, from which they
    /// [settle](crate::Settings::settle) again. Settings stay as they are.
    pub fn reset(&mut self) -> Result<()> {
        self.pack()?;
        self.clock = crate::clock::Clock::new(self.settings.tick_rate);
        self.surface.rewind(&self.gpu);
        self.fabric.set_motions(&[]);
        self.colliders.values_mut().for_each(|collider| collider.rewind(0.0));
        self.rewind_solids(0..u64::MAX);
        self.mend_stitches(&|_| true);
        (self.is_ready, self.has_run_early) = (false, false);
        (self.grab, self.shown, self.packed) = (None, false, !self.remembers_steps());
        (self.constraints.has_attachments, self.constraints.is_stale) = (false, true);
        self.declare_all_attachments()?;
        self.particles.values().try_for_each(|set| set.rewind(&self.gpu))
    }

    fn accumulate(&mut self, elapsed: f64) -> Result<(f64, u32)> {
        error::require(elapsed >= 0.0, "the elapsed time", elapsed, "zero or more (s)")?;
        self.gpu.require_in_order()?;
        Ok((self.clock.now(), self.clock.accumulate(elapsed)))
    }

    /// Runs ticks for a frame that lasts from one time to another, both counted in ticks.
    fn run(
        &mut self,
        ticks: u32,
        [from, to]: [f64; 2],
        mut before_tick: impl FnMut(&mut World) -> Result<()>,
    ) -> Result<()> {
        self.collect_reports()?;
        self.stopwatch.begin_lap();
        self.dispatches = 0;
        for _ in 0..ticks {
            before_tick(self)?;
            self.get_ready()?;
            let inputs = self.inputs();
            self.clock.count_tick();
            let share = if to > from { (self.ticks() as f64 - from) / (to - from) } else { 1.0 };
            self.tick_colliders(share as f32)?;
            self.submit_tick(inputs, share as f32, true);
        }
        self.get_ready()?;
        self.surface.end_frame();
        self.colliders.values_mut().for_each(|collider| collider.end_frame());
        Ok(())
    }

    /// For the tick that was just counted.
    fn tick_colliders(&mut self, share: f32) -> Result<()> {
        let times = [self.clock.seconds(self.ticks() as f64 - 1.0), self.time()];
        self.remember_strides();
        let tick = |(&id, track): (_, &mut ColliderTrack)| Some((id, track.tick(times, share)?));
        let jumps = map_in_parallel(self.colliders.iter_mut(), CHARACTER_BATCH, tick);
        jumps.into_iter().flatten().try_for_each(|(wearer, jump)| self.carry_garments(wearer, jump))
    }

    /// Runs a tick that ends now, `share` of the way from the last frame to this one. One that is not `timed`
    /// comes before the first frame.
    pub(super) fn submit_tick(&mut self, inputs: Tick, share: f32, timed: bool) {
        self.serial += 1;
        self.surface.send_tick(
            &self.gpu,
            &Tick { serial: self.serial, ..inputs },
            self.time(),
            share,
        );
        let frames = self.tick_attachments();
        self.bear_loads(&frames);
        self.send_frames_of_garments();
        self.rigid_bodies.send_tick(&self.gpu, !timed);
        if let Some(contact) = &mut self.contact {
            contact.send_frames(&self.gpu, &Vec::from_iter(frames.iter().map(|frame| frame.1)));
            let colliders = self.census.in_contact(self.colliders.values());
            contact.send_tick(&self.gpu, &self.surface, &colliders, &mut self.contact_watch);
        }
        if let Some(planes) = &mut self.planes {
            planes.send_tick(&self.gpu, &self.census.in_substeps(self.colliders.values()));
        }
        self.send_joints(ColliderTrack::swept_joints, self.time());
        let mut encoder = self.record("tick", timed, Self::record_tick);
        self.particles.values_mut().for_each(ParticleSet::swap);
        self.colliding_particles.iter_mut().for_each(CollidingParticles::swap);
        if !self.contact_watch.is_backed_up() {
            self.request_contact_report(&mut encoder);
        }
        encoder.submit();
        self.shown = false;
    }

    /// Keeps a long run from queueing its every tick, and the memory that each holds.
    pub(super) fn keep_pace(&mut self) -> Result<()> {
        let ahead = if self.contact.is_some() { RUN_AHEAD_IN_CONTACT } else { RUN_AHEAD };
        if self.serial.is_multiple_of(ahead)
            && !self.gpu.is_recording()
            && let Some(earlier) = self.milestone.replace(self.gpu.queue.submit([]))
        {
            self.gpu.wait(Some(earlier))?;
            self.collect_reports()?;
        }
        Ok(())
    }

    pub(super) fn inputs(&self) -> Tick {
        let mut tick = Tick::new(&self.settings, self.time());
        (tick.serial, tick.blend) = (self.serial, self.clock.blend());
        if let Some(grab) = &self.grab {
            tick.grab_body = self.surface.row(grab.cloth);
            let vertex = self.surface.simulated_vertex(grab.cloth, grab.vertex);
            tick.grab_node = self.fabric.node_of(grab.cloth, vertex).unwrap_or(vertex);
            tick.grab_target = grab.target;
        }
        tick
    }

    /// Makes sure that the shown positions and normals are there to be read.
    pub(crate) fn refresh(&mut self) -> Result<()> {
        if self.packed && self.is_ready && self.shown {
            return self.gpu.check();
        }
        self.get_ready()?;
        if self.shown { Ok(()) } else { self.show(false, true) }
    }

    /// Blends the last two ticks, and finds their normals.
    fn show(&mut self, ends_lap: bool, anchor: bool) -> Result<()> {
        self.get_ready()?;
        self.show_characters(anchor);
        let seconds = self.clock.seconds(self.clock.shown());
        let anchors =
            if anchor { self.anchors() } else { vec![None; self.surface.members().len()] };
        self.surface.send_view(&self.gpu, &self.inputs(), seconds, &anchors);
        // The last frame that blended is followed by one that must be told to stop.
        let has_blended = self.garment_skins.as_ref().is_some_and(GarmentSkins::blends);
        if self.surface.anchored
            || has_blended
            || self.garments.values().any(|it| it.worn.blend < 1.0)
        {
            self.send_joints(|wearer| [(); 2].map(|()| wearer.shown_joints()), seconds);
        }
        let mut encoder = self.record("show", ends_lap, Self::record_frame);
        if ends_lap {
            self.stopwatch.end_lap(&mut encoder);
        }
        if !self.surface.watch.is_backed_up() {
            self.surface.request_faults(&self.gpu, &mut encoder);
        }
        encoder.submit();
        self.shown = true;
        self.gpu.check()
    }

    fn record(
        &mut self,
        label: &str,
        timed: bool,
        stages: impl FnOnce(&Self, &mut Recorder),
    ) -> Encoder {
        let queries = timed.then(|| self.stopwatch.pass()).flatten();
        let timestamp_writes =
            queries.as_ref().map(|(query_set, start, end)| wgpu::ComputePassTimestampWrites {
                query_set,
                beginning_of_pass_write_index: Some(*start),
                end_of_pass_write_index: Some(*end),
            });
        let mut encoder = self.gpu.encoder();
        let descriptor = wgpu::ComputePassDescriptor { label: Some(label), timestamp_writes };
        let mut recorder = Recorder::new(encoder.begin_compute_pass(&descriptor));
        stages(self, &mut recorder);
        if timed {
            self.dispatches = self.dispatches.saturating_add(recorder.dispatches);
        }
        drop(recorder);
        encoder
    }
}
