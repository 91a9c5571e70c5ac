//! All of a world's colliding particles on the GPU. Between ticks their state is in their sets.

use super::ParticleSet;
use super::pace::substep_rate;
use crate::Settings;
use crate::contact::{Contact, Shares};
use crate::error::{self, Result};
use crate::gpu::{Gpu, LANES, Recorder, Shared, Stage, shared_struct};
use crate::mover::{Handover, Mover};
use crate::surface::{Binding, Surface};

/// The neighbours that a ball's list holds. One with more looks them up in every substep.
const LISTED: u32 = 15;
/// How much nearer two balls may come before they are listed again, in radii of the largest.
const SKIN: f32 = 0.6;

shared_struct! {
    struct Rules {
        balls: u32,
        bucket_mask: u32,
        /// In s.
        substep: f32,
        /// The unit of summed speeds, in m/s.
        speed_unit: f32,
        /// The largest diameter, in m.
        widest: f32,
        skin: f32,
        /// The side of the grid's cells.
        cell: f32,
        padding: f32,
    }
}

shared_struct! {
    /// What the balls of one set share.
    struct Kind {
        low: [f32; 3],
        restitution: f32,
        high: [f32; 3],
        inverse_mass: f32,
        /// The share of their reach that two may overlap by before springs part them.
        slack: f32,
        unused: f32,
        padding: [f32; 2],
    }
}

shared_struct! {
    struct Ball {
        at: [f32; 3],
        radius: f32,
        velocity: [f32; 3],
        kind: u32,
    }
}

shared_struct! {
    struct Post {
        at: [f32; 3],
        next: u32,
    }
}

shared_struct! {
    /// What a substep does to a ball's velocity.
    struct Plan {
        push: [f32; 3],
        /// The first ball that it would meet, or `NONE`.
        partner: u32,
        bounce: [f32; 3],
        /// Into the substep, in s.
        time: f32,
    }
}

shared_struct! {
    /// A set's place in the crowd.
    struct Member {
        first: u32,
        count: u32,
        components: u32,
        kind: u32,
        radius: f32,
        unused: f32,
        padding: [f32; 2],
    }
}

struct Exchange {
    count: u32,
    /// Each from the buffer of positions that is the newest, to the other.
    begin: [Stage; 2],
    end: [Stage; 2],
}

pub(crate) struct Crowd {
    rules: Rules,
    /// In a slice.
    substeps: u32,
    exchanges: Vec<Exchange>,
    clear: Stage,
    each_ball: [Stage; 4],
    handover: Option<Handover>,
    /// Which of the exchanges' stages the next tick takes.
    side: usize,
    pub bytes: u64,
}

impl Crowd {
    pub fn require_room(gpu: &Gpu, balls: u64) -> Result<()> {
        error::at_most("the colliding particles of one world", balls, u64::from(LANES) * 65_535)?;
        gpu.require_room("colliding particles' neighbours", balls * 4 * u64::from(LISTED + 1))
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
        let slices = contact.map_or(1, Contact::steps);
        let slice = settings.tick_seconds() / slices as f32;
        let substeps = (rate.fold(0.0, f32::max) * slice - 1e-3).ceil().max(1.0) as u32;
        let substep = slice / substeps as f32;
        let rules = Rules {
            balls: count,
            bucket_mask: (2 * count).next_power_of_two() - 1,
            substep,
            speed_unit: radius / substep / (1 << 24) as f32,
            widest: 2.0 * radius,
            skin: SKIN * radius,
            cell: (2.0 + SKIN) * radius,
            padding: 0.0,
        };
        let uniform = gpu.uniform::<Rules>("crowd");
        gpu.write(&uniform, 0, &[rules]);
        let kinds: Vec<Kind> = sets.iter().map(|set| kind(set)).collect();
        let each = |label, bytes: usize| gpu.storage(label, u64::from(count) * bytes as u64);
        let buffers = [
            gpu.storage_with("particle kinds", &kinds),
            each("balls", size_of::<Ball>()),
            each("balls' posts", size_of::<Post>()),
            gpu.storage("balls' buckets", 4 * (u64::from(rules.bucket_mask) + 2)),
            each("balls' neighbours", 4 * (LISTED as usize + 1)),
            each("balls' plans", size_of::<Plan>()),
        ];
        let [kinds, balls, posts, buckets, neighbours, plans] =
            std::array::from_fn(|at| (9 + at as u32, &buffers[at]));
        let bind = |name,
                    file: &dyn Fn() -> String,
                    shared: &[Binding],
                    own: &[&[(u32, &wgpu::Buffer)]]| {
            surface.stage(gpu, name, || source() + &file(), shared, &own.concat())
        };
        let crowd = (8, &uniform);
        let stage = |name, shared: &[Binding], own: &[(u32, &wgpu::Buffer)]| {
            bind(name, &String::new, shared, &[&[crowd], own])
        };

        let mut first = 0;
        let exchange = |(kind, set): (u32, &&ParticleSet)| {
            let (count, components) =
                (set.description.count() as u32, set.description.components() as u32);
            let (member, radius) =
                (gpu.uniform::<Member>("crowd member"), set.description.radius());
            gpu.write(
                &member,
                0,
                &[Member { first, count, components, kind, radius, ..Member::default() }],
            );
            first += count;
            let file = || source() + include_str!("exchange.wgsl");
            let own = |side: usize| {
                [balls, (15, &member), (16, &set.positions[side]), (17, &set.velocities)]
            };
            let watching = [crowd, kinds, posts, buckets];
            Exchange {
                count,
                begin: [1, 0].map(|side| {
                    surface.stage(gpu, "crowd_begin", file, &[], &[own(side), watching].concat())
                }),
                end: [0, 1].map(|side| surface.stage(gpu, "crowd_end", file, &[], &own(side))),
            }
        };
        let handover = contact.map(Contact::shares).map(|Shares { enter, step }| {
            let file = || Contact::prelude() + include_str!("contact.wgsl");
            Handover {
                enter: bind("crowd_enter", &file, &[], &[&[crowd, balls], &enter]),
                offer: bind("crowd_offer", &file, &[], &[&[crowd, kinds, balls], &step]),
                accept: bind(
                    "crowd_accept",
                    &file,
                    &[],
                    &[&[crowd, kinds, balls, posts, buckets], &step],
                ),
            }
        });
        Self {
            rules,
            substeps,
            exchanges: (0..).zip(sets).map(exchange).collect(),
            clear: stage("crowd_clear", &[], &[buckets]),
            each_ball: [
                stage("crowd_file", &[], &[balls, posts, buckets]),
                stage("crowd_list", &[], &[balls, posts, buckets, neighbours]),
                stage("crowd_plan", &[], &[kinds, balls, posts, buckets, neighbours, plans]),
                stage("crowd_move", &[Binding::Tick], &[kinds, balls, posts, buckets, plans]),
            ],
            handover,
            side: 0,
            bytes: buffers.iter().map(wgpu::Buffer::size).sum(),
        }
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

fn source() -> String {
    let structs =
        [Rules::wgsl(), Kind::wgsl(), Ball::wgsl(), Post::wgsl(), Plan::wgsl(), Member::wgsl()];
    structs.concat() + &format!("const LISTED = {LISTED}u;\n") + include_str!("crowd.wgsl")
}

impl Mover for Crowd {
    fn begin(&self, recorder: &mut Recorder) {
        self.exchanges.iter().for_each(|set| recorder.each(&set.begin[self.side], set.count));
        if let Some(handover) = &self.handover {
            recorder.each(&handover.enter, self.rules.balls);
        }
    }

    fn advance(&self, recorder: &mut Recorder) {
        for _ in 0..self.substeps {
            recorder.each(&self.clear, self.rules.bucket_mask / 4 + 1);
            self.each_ball.iter().for_each(|stage| recorder.each(stage, self.rules.balls));
        }
    }

    fn handover(&self) -> Option<(&Handover, u32)> {
        Some((self.handover.as_ref()?, self.rules.balls))
    }

    fn finish(&self, recorder: &mut Recorder) {
        self.exchanges.iter().for_each(|set| recorder.each(&set.end[self.side], set.count));
    }
}
