//! Taking a snapshot of a world, and resuming one.

use super::{Grab, World};
use crate::characters::Actor;
use crate::contact::Contact;
use crate::maps::SortedMap;
use crate::snapshot::{Kept, Tape, unusable};
use crate::{Clip, Readback, Result, Shape, Snapshot, Warning};
use bytemuck::cast_slice;

const THINGS: &str = "things.txt";
const PINS: &str = "pins.u32";
const CLIPS: &str = "clips.u32";
const STATE: &str = "state.f64";
pub(super) const ATTACHMENTS: &str = "attachments.f64";
const CONTROLS: &str = "controls.f64";
const KEY: &str = "solver/key.txt";
const SERIAL: &str = "solver/serial";
const MOTIONS: &str = "solver/motions";
const PAIR_CAPACITY: &str = "solver/pair_capacity";
const CONTACTS: &str = "solver/contacts";
/// Raise it when a solver's buffers change their meaning and keep their size.
const LAYOUT: u32 = 7;

fn name_checksum(clip: &Clip) -> u32 {
    crc32fast::hash(clip.name.as_bytes())
}

impl World {
    /// Starts to copy all that has changed in the world since it was built. It does not block, and
    /// does not disturb the run.
    pub fn snapshot(&mut self) -> Result<Readback<Snapshot>> {
        self.get_ready()?;
        self.update_constraints();
        self.skin_pins_on_host(None);
        let mut tape = Tape::saving();
        self.walk(&mut tape);
        let mut controls = Tape::saving();
        self.walk_controls(&mut self.who_sleeps(), &mut controls);
        let mut known = vec![
            (CONTROLS, cast_slice(&controls.numbers).to_vec()),
            (THINGS, self.things().join("\n").into()),
            (PINS, cast_slice(&self.pinned_vertices()).to_vec()),
            (CLIPS, cast_slice(&self.playing_clips()).to_vec()),
            (STATE, cast_slice(&tape.numbers).to_vec()),
            (KEY, self.solver_key().into()),
            (SERIAL, self.serial.to_le_bytes().into()),
            (
                PAIR_CAPACITY,
                self.contact.as_ref().map_or(0, Contact::pair_capacity).to_le_bytes().into(),
            ),
            (MOTIONS, cast_slice(&self.fabric.motions()).to_vec()),
        ];
        known.extend(
            self.saved_attachments().map(|numbers| (ATTACHMENTS, cast_slice(&numbers).to_vec())),
        );
        let mut buffers = self.surface.kept();
        buffers.extend([self.kept_solids(), self.kept_tensions()]);
        let start = |name, bytes: u64| Kept::Parts(vec![(name, 0..bytes as usize)]);
        let particles = self.particle_state().into_iter();
        buffers.extend(
            particles.map(|(name, buffer, floats)| (start(name, 4 * floats as u64), buffer)),
        );
        let solvers = self.solver_state().into_iter();
        buffers.extend(solvers.map(|(name, buffer, bytes)| (start(name, bytes), buffer)));
        buffers.extend(self.contact.iter().map(|it| (Kept::Used(CONTACTS.into()), it.contacts())));
        Ok(Snapshot::start(&self.gpu, known, buffers))
    }

    /// Goes on from a snapshot of a world that had the same things, added in the same order.
    ///
    /// With the same settings, adapter and release, it gives the same bits as an unbroken run.
    /// Otherwise cloth restarts from its positions and speeds, with [`Warning::InexactResume`].
    pub fn resume(&mut self, snapshot: &Snapshot) -> Result<()> {
        self.pack()?;
        self.check_things(snapshot)?;
        self.check_pins(snapshot)?;
        self.check_clips(snapshot)?;
        let surface = self.surface.saved(snapshot)?;
        let particles = self.particle_state().into_iter();
        let particles = particles.map(|(name, _, floats)| snapshot.floats(&name, floats));
        let particles = particles.collect::<Result<Vec<_>>>()?;
        let (attachments, solids) = (self.attachments_in(snapshot)?, self.solids_in(snapshot)?);
        let tensions = self.tensions_in(snapshot)?;
        let sleeps = self.load_state(snapshot)?;
        for (cloth, is_asleep) in Vec::from_iter(self.cloths()).into_iter().zip(sleeps) {
            self.set_asleep(cloth, is_asleep)?;
        }
        self.restore_attachments(attachments)?;
        let is_exact = self.fits_solvers(snapshot);

        // So that no flag of this world's last tick counts in its next.
        self.serial += 1;
        if is_exact {
            self.restore_solvers(snapshot)?;
        } else {
            // Contact remembers its last step.
            self.packed = false;
            self.pack()?;
            self.surface.restart_all();
            let ids = self.rigid_bodies.ids.iter();
            ids.zip(&solids).for_each(|(&id, state)| self.rigid_bodies.set(&self.gpu, id, state));
            self.fabric.set_motions(&[]);
            self.warnings.push(Warning::InexactResume {});
        }
        self.surface.restore(&self.gpu, &surface);
        self.gpu.write(&self.tensions.buffer, 0, &tensions);
        for ((_, buffer, _), floats) in self.particle_state().into_iter().zip(particles) {
            self.gpu.write(buffer, 0, &floats);
        }
        self.garments.values_mut().for_each(|garment| garment.is_on = true);
        (self.is_ready, self.has_run_early, self.shown) = (true, true, false);
        self.show_characters(true);
        self.gpu.check()
    }

    /// A line for each thing, with what must be the same for its state to mean anything.
    fn things(&self) -> Vec<String> {
        let mesh = |vertices: usize, triangles: &[[u32; 3]]| {
            let (count, checksum) = (triangles.len(), crc32fast::hash(cast_slice(triangles)));
            format!("{vertices} vertices and {count} triangles ({checksum:08x})")
        };
        let cloths = self.surface.members().map(|(_, member)| {
            let pins = member.pins.vertices.len();
            format!("a cloth of {}, {pins} pinned", mesh(member.start.len(), &member.triangles))
        });
        let colliders = self.colliders.values().map(|track| match &track.description.shape {
            Shape::Mesh(own) => {
                format!("a collider of {}", mesh(own.positions.len(), &own.triangles))
            }
            Shape::Character(own) => {
                format!("a character of {} joints and {} clips", own.joints.len(), own.clips.len())
            }
            _ if track.description.mass.is_some() => "a solid with mass".into(),
            _ => "a solid collider".into(),
        });
        let particles = self.particles.values().map(|set| {
            let (count, components) = (set.description.count(), set.description.components());
            format!("{count} particles in {components} dimensions")
        });
        let rate = format!("{} ticks a second", self.settings.tick_rate);
        let seams = self.constraints.seams.iter().map(|seam| {
            let [a, b] = seam.cloths.map(|cloth| self.surface.row(cloth));
            format!("a stitch of {} vertices, from cloth {a} to cloth {b}", seam.pairs.len())
        });
        [rate].into_iter().chain(cloths).chain(colliders).chain(particles).chain(seams).collect()
    }

    fn check_things(&self, snapshot: &Snapshot) -> Result<()> {
        let (saved, own) = (String::from_utf8_lossy(snapshot.entry(THINGS)?), self.things());
        let (mut saved, mut own) = (saved.lines(), own.iter().map(String::as_str));
        loop {
            match [saved.next(), own.next()] {
                [None, None] => return Ok(()),
                [saved, own] if saved == own => {}
                lines => {
                    let [saved, own] = lines.map(|line| line.unwrap_or("nothing more"));
                    let saved = saved.escape_debug().take(200).collect::<String>();
                    return Err(unusable(format!("it has {saved}, where this world has {own}")));
                }
            }
        }
    }

    /// Of one cloth after another.
    fn pinned_vertices(&self) -> Vec<u32> {
        self.surface.members().flat_map(|(_, member)| member.pins.vertices.clone()).collect()
    }

    /// The saved state of a pin would pull another vertex to its place.
    fn check_pins(&self, snapshot: &Snapshot) -> Result<()> {
        // The first release did not write this entry.
        let Ok(saved) = snapshot.entry(PINS) else { return Ok(()) };
        let saved: Vec<u32> = bytemuck::pod_collect_to_vec(saved);
        match saved.into_iter().zip(self.pinned_vertices()).find(|(saved, own)| saved != own) {
            Some((saved, own)) => Err(unusable(format!(
                "it has a pin on vertex {saved}, where this world has one on vertex {own}"
            ))),
            None => Ok(()),
        }
    }

    fn actors(&self) -> impl Iterator<Item = &Actor> {
        self.colliders.values().filter_map(|track| track.character().ok())
    }

    /// For each character, the place of its clip and the checksum of that clip's name.
    fn playing_clips(&self) -> Vec<[u32; 2]> {
        let playing = |actor: &Actor| {
            let place = actor.clip()?;
            Some([place as u32, name_checksum(&actor.rig.character.clips[place])])
        };
        self.actors().map(|actor| playing(actor).unwrap_or([u32::MAX, 0])).collect()
    }

    /// The state knows a clip by its place, so one that has moved would give way to another.
    fn check_clips(&self, snapshot: &Snapshot) -> Result<()> {
        // The first release did not write this entry.
        let Ok(saved) = snapshot.entry(CLIPS) else { return Ok(()) };
        let saved: Vec<[u32; 2]> = bytemuck::pod_collect_to_vec(saved);
        for (actor, [place, name]) in self.actors().zip(saved) {
            let clips = &actor.rig.character.clips;
            let is_saved = |clip: &&Clip| name_checksum(clip) == name;
            let other = clips.get(place as usize).filter(|clip| !is_saved(clip));
            if let Some((other, moved)) = other.zip(clips.iter().find(is_saved)) {
                return Err(unusable(format!(
                    "it plays the clip {:?}, whose place {:?} has taken; put the clips in their old order",
                    moved.name, other.name
                )));
            }
        }
        Ok(())
    }

    /// Over all the state that the host has.
    fn walk(&mut self, tape: &mut Tape) {
        self.clock.walk(tape);
        let wind = &mut self.settings.wind;
        tape.floats(&mut self.settings.gravity);
        tape.floats(&mut wind.velocity);
        tape.floats(std::slice::from_mut(&mut wind.gust));
        tape.floats(std::slice::from_mut(&mut wind.breeze));
        tape.require(self.settings.validate().is_ok());

        let cloths: Vec<_> = self.surface.members().map(|(id, it)| (id, it.start.len())).collect();
        let grab = self.grab.take();
        let row = grab.as_ref().and_then(|grab| cloths.iter().position(|it| it.0 == grab.cloth));
        if let Some((cloth, vertices)) = tape.choice(row, cloths.len()).map(|row| cloths[row]) {
            let (vertex, mut target) =
                grab.map_or((0, [0.0; 3]), |grab| (grab.vertex, grab.target));
            let vertex = tape.count(vertex.into(), vertices as u64) as u32;
            tape.floats(&mut target);
            self.grab = Some(Grab { cloth, vertex, target });
        }
        self.surface.walk(tape);
        self.colliders.values_mut().for_each(|track| track.walk(tape));
    }

    fn who_sleeps(&self) -> Vec<bool> {
        self.surface.members().map(|(_, member)| member.is_asleep).collect()
    }

    /// Over the rest of that state, which the first release did not have. All zeros is how a world starts.
    fn walk_controls(&mut self, sleeps: &mut [bool], tape: &mut Tape) {
        for ((cloth, member), is_asleep) in self.surface.members_mut().zip(sleeps) {
            *is_asleep = tape.flag(*is_asleep);
            tape.double(&mut member.pins.began);
            let worn = self.garments.get_mut(&cloth).map(|it| &mut it.worn);
            let mut skinned = worn.as_ref().map_or(0.0, |worn| 1.0 - f64::from(worn.blend));
            tape.double(&mut skinned);
            tape.require((0.0..=1.0).contains(&skinned));
            worn.into_iter().for_each(|worn| worn.blend = (1.0 - skinned) as f32);
        }
        for track in self.colliders.values_mut() {
            tape.double(&mut track.began);
            track.actor.iter_mut().for_each(|actor| actor.walk_morphs(tape));
        }
    }

    /// All of it, or none. Returns whether each cloth is to sleep.
    fn load_state(&mut self, snapshot: &Snapshot) -> Result<Vec<bool>> {
        let loading = |entry| Tape::loading(bytemuck::pod_collect_to_vec(entry));
        let mut state = loading(snapshot.entry(STATE)?);
        let mut controls = snapshot.entry(CONTROLS).map_or_else(|_| Tape::zeros(), loading);
        let (mut before, mut sleeps) = (Tape::saving(), self.who_sleeps());
        self.walk(&mut before);
        self.walk_controls(&mut sleeps, &mut before);
        self.walk(&mut state);
        self.walk_controls(&mut sleeps, &mut controls);
        let misfit = [(STATE, state), (CONTROLS, controls)].into_iter().find(|it| !it.1.is_spent());
        let Some((entry, _)) = misfit else { return Ok(sleeps) };
        let mut before = Tape::loading(before.numbers);
        self.walk(&mut before);
        self.walk_controls(&mut sleeps, &mut before);
        Err(unusable(format!("its entry {entry} does not fit this world")))
    }

    /// Each buffer's entry, and the number of floats in use.
    fn particle_state(&self) -> Vec<(String, &wgpu::Buffer, usize)> {
        let mut all = Vec::new();
        for (number, set) in self.particles.values().enumerate() {
            let floats = set.description.count() * set.description.components();
            let buffers = set.positions.iter().chain([&set.velocities]);
            let names = ["previous", "current", "velocities"]
                .map(|it| format!("particles{number}/{it}.f32"));
            all.extend(names.into_iter().zip(buffers).map(|(name, buffer)| (name, buffer, floats)));
        }
        all
    }

    /// The buffers of a fixed size that solvers keep between ticks, with their entries and their bytes.
    fn solver_state(&self) -> Vec<(String, &wgpu::Buffer, u64)> {
        let mut whole = Vec::from_iter(self.springs.values().map(|springs| &springs.masses));
        whole.extend(self.skin_constraints.iter().map(|it| &it.skin_targets));
        whole.extend(self.contact.iter().flat_map(|contact| contact.state()));
        whole.push(&self.rigid_bodies.states.buffer);
        whole.extend(self.colliding_particles.iter().flat_map(|balls| &balls.state));
        let all = self.fabric.state().chain(whole.into_iter().map(|it| (it, it.size())));
        (0..)
            .zip(all)
            .map(|(at, (buffer, bytes))| (format!("solver/{at}"), buffer, bytes))
            .collect()
    }

    /// Those buffers hold masses and rest shapes too, so all that decides them must be the same.
    fn solver_key(&self) -> String {
        let mut checksum = crc32fast::Hasher::new();
        for (id, member) in self.surface.members() {
            checksum.update(cast_slice(&member.start));
            checksum.update(cast_slice(&member.pins.vertices));
            member.rest_lengths.iter().for_each(|lengths| checksum.update(cast_slice(lengths)));
            self.fabric.key(id, &mut checksum);
        }
        let ids = self.cloths().map(|it| it.0).chain(self.colliders().map(|it| it.0));
        ids.for_each(|id| checksum.update(&self.environments.number_of(id).to_le_bytes()));
        for track in self.colliders.values() {
            checksum.update(&track.description.friction.to_le_bytes());
            track.surface().iter().for_each(|(nodes, _)| checksum.update(cast_slice(nodes)));
        }
        for set in self.particles.values().map(|set| &set.description) {
            checksum.update(cast_slice(&[set.radius(), set.restitution, set.friction]));
        }
        let springs = self.springs.values().map(|springs| springs.key());
        let contact = self.contact.iter().map(|contact| contact.key());
        let balls = self.colliding_particles.iter().map(|balls| balls.key());
        springs.chain(contact).chain(balls).for_each(|key| checksum.update(key.as_bytes()));
        let (release, adapter) = (env!("CARGO_PKG_VERSION"), self.gpu.name());
        format!("Taffeta {release}, layout {LAYOUT}, {adapter}, {:08x}\n", checksum.finalize())
    }

    fn fits_solvers(&self, snapshot: &Snapshot) -> bool {
        let len = |name: &str| snapshot.entry(name).ok().map(|bytes| bytes.len() as u64);
        let growing = self.contact.iter().map(|_| CONTACTS);
        snapshot.entry(KEY).is_ok_and(|key| key == self.solver_key().as_bytes())
            && self.solver_state().iter().all(|(name, _, bytes)| len(name) == Some(*bytes))
            && growing.chain(["solver/faults", MOTIONS]).all(|name| len(name).is_some())
            && [SERIAL, PAIR_CAPACITY].map(len) == [Some(4); 2]
    }

    fn restore_solvers(&mut self, snapshot: &Snapshot) -> Result<()> {
        for (name, buffer, _) in self.solver_state() {
            self.gpu.write(buffer, 0, snapshot.entry(&name)?);
        }
        self.fabric.resume(&self.gpu);
        if let Some(contact) = &mut self.contact {
            let pairs = bytemuck::pod_read_unaligned(snapshot.entry(PAIR_CAPACITY)?);
            contact.restore_lists(&self.gpu, &self.surface, pairs, snapshot.entry(CONTACTS)?);
        }
        self.fabric.set_motions(&bytemuck::pod_collect_to_vec(snapshot.entry(MOTIONS)?));
        let serial = bytemuck::pod_read_unaligned(snapshot.entry(SERIAL)?);
        self.surface.restart_faulty(snapshot.entry("solver/faults")?, serial);
        Ok(())
    }
}
