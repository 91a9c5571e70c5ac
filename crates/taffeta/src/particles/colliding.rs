//! All of a world's colliding particles on the GPU. Between ticks their state is in their sets.

use super::ParticleSet;
use super::layout::{BLOCK, Ball, Kind, Member, Plan, Post, Rules, Ticket};
use super::pace::substep_rate;
use crate::Settings;
use crate::contact::Contact;
use crate::error::{self, Result};
use crate::gpu::{Gpu, LANES, Named, Recorder, Stage, rows, wgsl};
use crate::mesh::bounds;
use crate::mover::{Handover, Mover};
use crate::slicing::Slicing;
use crate::surface::Surface;
use glam::Vec3;

/// The neighbours that a ball's list holds: enough for a pile, or else where memory is short.
const LISTED: [u32; 2] = [23, 15];
/// How much nearer two balls may come before they are listed again, in radii of the largest.
const SKIN: f32 = 0.6;
/// The buffers that a tick leaves for the next.
const LASTING: [&str; 5] = ["balls", "posts", "grid", "neighbours", "homes"];

struct Exchange {
    count: u32,
    /// Each from the buffer of positions that is the newest, to the other.
    begin: [Stage; 2],
    end: [Stage; 2],
}

pub(crate) struct CollidingParticles {
    /// As they are without contact.
    rules: Rules,
    /// The most that they may take in each slice of a tick.
    substeps: Vec<u32>,
    exchanges: Vec<Exchange>,
    /// Its stages, each with its workgroups.
    substep: [(Stage, u32); 7],
    /// With contact.
    pace: Option<Stage>,
    handover: Option<Handover>,
    /// Which of the exchanges' stages the next tick takes.
    side: usize,
    /// The `LASTING` buffers.
    pub state: Vec<wgpu::Buffer>,
    pub bytes: u64,
}

impl CollidingParticles {
    pub fn require_capacity(gpu: &Gpu, balls: u64) -> Result<()> {
        error::at_most("the colliding particles of one world", balls, u64::from(LANES) * 65_535)?;
        gpu.require_capacity("colliding particles' neighbours", list_bytes(balls, LISTED[1]))
    }

    /// There must be at least one set.
    pub fn new(
        gpu: &Gpu,
        surface: &Surface,
        settings: &Settings,
        sets: &[&ParticleSet],
        contact: Option<&Contact>,
    ) -> Self {
        let descriptions = || sets.iter().map(|set| &set.description);
        let count: u32 = descriptions().map(|set| set.count() as u32).sum();
        let radius = descriptions().map(|set| set.radius()).fold(0.0, f32::max);
        let rate = descriptions().map(|set| substep_rate(set, settings.gravity.into()));
        let least_substeps = (rate.fold(0.0, f32::max) * settings.tick_seconds() - 1e-3).ceil();
        let substep = settings.tick_seconds() / least_substeps;
        let kinds: Vec<Kind> = sets.iter().map(|set| kind(set)).collect();
        let (buckets, cell) = ((2 * count).next_power_of_two().max(BLOCK), (2.0 + SKIN) * radius);
        let is_short = list_bytes(count.into(), LISTED[0]) > gpu.largest_buffer();
        let rules = Rules {
            balls: count,
            bucket_mask: buckets - 1,
            widest: 2.0 * radius,
            skin: SKIN * radius,
            cell,
            listed: LISTED[usize::from(is_short)],
            strides: strides(&kinds, cell, buckets),
            substep,
            speed_unit: radius / substep / (1 << 24) as f32,
            least_substeps: least_substeps as u32,
            substeps: u32::MAX,
        };
        let uniform = gpu.writable_uniform::<Rules>("particle rules");
        gpu.write(&uniform, 0, &[rules]);
        let (count, buckets) = (u64::from(count), u64::from(buckets));
        let homes = Vec::from_iter(0..rules.balls);
        let posts = Vec::from_iter(homes.iter().map(|&number| Post { at: [0.0; 3], number }));
        let buffers = [
            ("rules", uniform.clone()),
            ("paced_rules", uniform),
            ("kinds", gpu.storage_with("particle kinds", &kinds)),
            ("balls", gpu.storage("balls", rows::bytes::<Ball>(count))),
            ("posts", gpu.storage_with("balls' posts", &rows::arrange(&posts))),
            ("grid", gpu.storage("balls' grid", 4 * (2 + buckets + buckets / u64::from(BLOCK)))),
            ("neighbours", gpu.storage("balls' neighbours", list_bytes(count, rules.listed))),
            ("plans", gpu.storage("balls' plans", rows::bytes::<Plan>(count))),
            ("homes", gpu.storage_with("balls' homes", &homes)),
            ("counts", gpu.storage("balls' counts", 4 * buckets)),
            ("tickets", gpu.storage("balls' tickets", rows::bytes::<Ticket>(count))),
        ];
        let named = buffers.each_ref().map(|(name, buffer)| (*name, buffer));
        let bind =
            |shader, name, own: &[Named]| surface.stage(gpu, shader, name, &[own, &named].concat());
        let stage = |name| bind(wgsl!(particles::grid), name, &[]);

        let mut first = 0;
        let exchange = |(kind, set): (u32, &&ParticleSet)| {
            let (count, components) =
                (set.description.count() as u32, set.description.components() as u32);
            let (member, radius) =
                (gpu.uniform::<Member>("particle set"), set.description.radius());
            gpu.write(
                &member,
                0,
                &[Member { first, count, components, kind, radius, ..Member::default() }],
            );
            first += count;
            let stage = |name, side: usize| {
                let (positions, velocities) = (&set.positions[side], &set.velocities);
                let own =
                    [("member", &member), ("positions", positions), ("velocities", velocities)];
                bind(wgsl!(particles::exchange), name, &own)
            };
            Exchange {
                count,
                begin: [1, 0].map(|side| stage("particles_begin", side)),
                end: [0, 1].map(|side| stage("particles_end", side)),
            }
        };
        let in_contact = |contact: &Contact, name| {
            bind(wgsl!(particles::contact), name, &contact.shared_buffers())
        };
        let handover = contact.map(|contact| Handover {
            enter: in_contact(contact, "particles_enter"),
            offer: in_contact(contact, "particles_offer"),
            accept: in_contact(contact, "particles_accept"),
        });
        let [each_ball, blocks] = [rules.balls.div_ceil(LANES), buckets as u32 / BLOCK];
        Self {
            rules,
            substeps: Vec::new(),
            exchanges: (0..).zip(sets).map(exchange).collect(),
            substep: [
                (stage("particles_count"), each_ball),
                (stage("particles_sum_buckets"), blocks),
                (stage("particles_sum_blocks"), 1),
                (stage("particles_file"), each_ball),
                (stage("particles_list"), each_ball),
                (stage("particles_plan"), each_ball),
                (stage("particles_move"), each_ball),
            ],
            pace: contact.map(|contact| in_contact(contact, "particles_pace")),
            handover,
            side: 0,
            state: Vec::from_iter(
                named.iter().filter(|it| LASTING.contains(&it.0)).map(|it| it.1.clone()),
            ),
            bytes: buffers.iter().map(|(_, buffer)| buffer.size()).sum(),
        }
    }

    /// Their island may take any of these counts of steps.
    pub fn set_steps(&mut self, slicing: Slicing, counts: &[u32]) {
        self.substeps = slicing.most_substeps(self.rules.least_substeps, counts);
    }

    /// All that decides what its state means.
    pub fn key(&self) -> String {
        format!("{:?}{}", self.rules, wgsl!(particles::colliding).text())
    }

    /// Follows the sets, whose buffers change places after every tick.
    pub fn swap(&mut self) {
        self.side = 1 - self.side;
    }
}

fn kind(set: &ParticleSet) -> Kind {
    let particles = &set.description;
    let [mut low, mut high] = particles.room();
    if particles.components() == 2 {
        (low.z, high.z) = (0.0, 0.0);
    }
    Kind {
        low: low.into(),
        high: high.into(),
        restitution: particles.restitution,
        inverse_mass: particles.mass.recip(),
        slack: 0.3 * particles.restitution.powi(64),
        ..Kind::default()
    }
}

fn list_bytes(balls: u64, listed: u32) -> u64 {
    4 * balls * u64::from(listed + 1)
}

/// Where the walls hold few enough cells, each gets its own bucket, in their order. Else rows of
/// cells are scattered.
fn strides(kinds: &[Kind], cell: f32, buckets: u32) -> [u32; 2] {
    let [low, high] = bounds(kinds.iter().flat_map(|kind| [kind.low, kind.high]).map(Vec3::from));
    let cells = ((high - low) / cell).ceil() + 1.0;
    if cells.element_product() > 2.0 * buckets as f32 {
        return [73_856_093, 19_349_663];
    }
    [(cells.x * cells.z) as u32, cells.x as u32]
}

impl Mover for CollidingParticles {
    fn begin(&self, recorder: &mut Recorder) {
        self.exchanges.iter().for_each(|set| recorder.each(&set.begin[self.side], set.count));
        if let Some(handover) = &self.handover {
            recorder.each(&handover.enter, self.rules.balls);
        }
    }

    fn advance(&self, recorder: &mut Recorder, slice: u32) {
        self.pace.iter().for_each(|pace| recorder.each(pace, 1));
        for _ in 0..self.substeps[slice as usize] {
            self.substep.iter().for_each(|(stage, groups)| recorder.groups(stage, [*groups, 1]));
        }
    }

    fn handover(&self) -> Option<(&Handover, u32)> {
        Some((self.handover.as_ref()?, self.rules.balls))
    }

    fn finish(&self, recorder: &mut Recorder) {
        self.exchanges.iter().for_each(|set| recorder.each(&set.end[self.side], set.count));
    }
}
