//! Draws a pattern's seams shut around a body.
//!
//! This is position-based dynamics without gravity (Müller and others, 2007), in units of the edge
//! length and the step. It only finds a shape to start from; the engine does the physics. A thread
//! joins each two points of a seam, and shortens smoothly to nothing. Threads meet the body too, so
//! they go over a shoulder and not through it. Points are balls, too large to pass between each other.
//! Where the body leaves no room for that, as between thighs that touch, layers can cross.

mod body;
mod links;
mod neighbours;

use glam::{Vec3, Vec4};
use taffeta::Obstacles;
use taffeta::interop::map_in_parallel;

use crate::flat::FlatMesh;
use crate::{Error, Pattern, Result};
use body::{Body, Tangent};
use links::{Link, Links, separate};

/// The mean speed of the longest thread, in edges a step. A pull travels about one.
const THREAD_SPEED: f32 = 0.08;
/// The fewest and the most steps that shutting the seams takes.
const STEPS: [f32; 2] = [200.0, 4000.0];
/// In units of that time: how long the cloth then calms, and in how long it loses its speed.
const CALMING: f32 = 0.4;
const DRAG_TIME: f32 = 0.125;
/// In edges a step. A faster ball could jump another.
const TOP_SPEED: f32 = 0.2;
/// How near two balls may come, in edges. The holes between them are 0.58.
const DIAMETER: f32 = 0.9;
/// Balls that are this much further apart are listed too, so that the list lasts.
const MARGIN: f32 = 0.7;
/// From the body, in edges: while seams close, so that nothing pokes through a triangle, and at the end.
const CLEARANCE: [f32; 2] = [1.0, 0.3];
/// In m. More would shrink a coarse garment by sizes, and squeeze trousers down the legs.
const MOST_CLEARANCE: f32 = 0.01;
/// The share of a fold that a step takes out.
const BENDING: f32 = 0.2;
/// Where along it a thread meets the body.
const THREAD_SAMPLES: [f32; 7] = [0.125, 0.25, 0.375, 0.5, 0.625, 0.75, 0.875];
/// In edges. A seam that stays wider open has something in its way.
const WIDEST_GAP: f32 = 2.0;

struct Sewing<'a> {
    flat: &'a FlatMesh,
    edge: f32,
    body: Body<'a>,
    positions: Vec<Vec3>,
    previous: Vec<Vec3>,
    tangents: Vec<Tangent>,
    edges: Links,
    hinges: Links,
    /// At their first lengths.
    threads: Vec<(Link, [Tangent; THREAD_SAMPLES.len()])>,
    /// The vertices whose balls each vertex's does not meet.
    surroundings: Vec<Vec<u32>>,
    /// The balls that may meet, and where all were when that was found.
    pairs: Vec<[u32; 2]>,
    listed_at: Vec<Vec3>,
}

/// The position of each vertex.
pub fn sew(
    pattern: &Pattern,
    flat: &FlatMesh,
    edge: f32,
    obstacles: &Obstacles,
) -> Result<Vec<Vec3>> {
    let mut sewing = Sewing::new(flat, edge, obstacles);
    let longest = sewing.threads.iter().map(|thread| thread.0.length).fold(0.0, f32::max);
    let steps = (longest / (THREAD_SPEED * edge)).clamp(STEPS[0], STEPS[1]);
    let eased = |share: f32| share.clamp(0.0, 1.0).powi(2) * (3.0 - 2.0 * share.clamp(0.0, 1.0));
    for time in (1..=((1.0 + CALMING) * steps) as u32).map(|step| step as f32 / steps) {
        let calm = eased(1.6 * (time - 1.0) / CALMING);
        let clearance = edge * (CLEARANCE[0] + (CLEARANCE[1] - CLEARANCE[0]) * calm);
        let clearance = clearance.min(MOST_CLEARANCE);
        sewing.coast(1.0 - 1.0 / (DRAG_TIME * steps));
        sewing.keep_shape();
        sewing.pull_threads(1.0 - eased(time), clearance);
        sewing.collide(clearance);
    }
    sewing.require_shut(pattern)?;
    let mut sums = vec![Vec4::ZERO; flat.vertices];
    for (&vertex, position) in flat.vertex_of.iter().zip(&sewing.positions) {
        sums[vertex as usize] += position.extend(1.0);
    }
    Ok(sums.into_iter().map(|sum| sum.truncate() / sum.w).collect())
}

impl<'a> Sewing<'a> {
    fn new(flat: &'a FlatMesh, edge: f32, obstacles: &'a Obstacles) -> Self {
        let body = Body::new(obstacles, &flat.placed, 0.1 * edge);
        let thread = |&ends: &[u32; 2]| {
            let [a, b] = ends.map(|end| flat.placed[end as usize]);
            (
                Link { ends, length: a.distance(b) },
                THREAD_SAMPLES.map(|at| body.tangent(a.lerp(b, at))),
            )
        };
        let [edges, hinges] = links::edges_and_hinges(flat);
        Self {
            positions: flat.placed.clone(),
            previous: flat.placed.clone(),
            tangents: map_in_parallel(flat.placed.iter(), 1, |&at| body.tangent(at)),
            threads: flat.seams.iter().flatten().filter(|[a, b]| a != b).map(thread).collect(),
            surroundings: links::surroundings(flat),
            pairs: Vec::new(),
            listed_at: vec![Vec3::INFINITY; flat.placed.len()],
            flat,
            edge,
            body,
            edges,
            hinges,
        }
    }

    /// With this share of the last step's velocity.
    fn coast(&mut self, kept: f32) {
        for (at, previous) in self.positions.iter_mut().zip(&mut self.previous) {
            *at += (*at - std::mem::replace(previous, *at)) * kept;
        }
    }

    fn keep_shape(&mut self) {
        self.hinges.relax(&mut self.positions, |short| BENDING * short.max(0.0));
        self.edges.relax(&mut self.positions, |short| short);
    }

    /// To this share of their first lengths.
    fn pull_threads(&mut self, share: f32, clearance: f32) {
        for &(Link { ends, length }, _) in &self.threads {
            separate(&mut self.positions, ends, |now| (share * length - now).min(0.0));
        }
        for (thread, tangents) in &mut self.threads {
            let [a, b] = thread.ends.map(|end| end as usize);
            for (tangent, along) in tangents.iter_mut().zip(THREAD_SAMPLES) {
                let at = self.positions[a].lerp(self.positions[b], along);
                let push = self
                    .body
                    .way_out(tangent, at, clearance)
                    .clamp_length_max(TOP_SPEED * self.edge);
                self.positions[a] += push * (1.0 - along);
                self.positions[b] += push * along;
            }
        }
    }

    /// Balls have the last word. Between thighs that touch, the body would push layers through each other.
    fn collide(&mut self, clearance: f32) {
        self.list_pairs();
        self.part_balls();
        let Self { positions, previous, tangents, body, edge, .. } = self;
        let each = positions.iter_mut().zip(tangents).enumerate();
        map_in_parallel(each, 256, |(point, (at, tangent))| {
            let was = previous[point];
            let limited = |to: Vec3| was + (to - was).clamp_length_max(TOP_SPEED * *edge);
            *at = limited(*at);
            *at = limited(*at + body.way_out(tangent, *at, clearance));
        });
        self.part_balls();
    }

    fn part_balls(&mut self) {
        for &ends in &self.pairs {
            separate(&mut self.positions, ends, |now| (DIAMETER * self.edge - now).max(0.0));
        }
    }

    fn list_pairs(&mut self) {
        let mut moves =
            self.previous.iter().zip(&self.listed_at).map(|(a, b)| a.distance_squared(*b));
        if moves.any(|square| square > (MARGIN * self.edge / 2.0).powi(2)) {
            let may_meet = |ends: [u32; 2]| {
                let [a, b] = ends.map(|end| self.flat.vertex_of[end as usize]);
                self.surroundings[a as usize].binary_search(&b).is_err()
            };
            self.pairs =
                neighbours::pairs(&self.previous, (DIAMETER + MARGIN) * self.edge, may_meet);
            self.listed_at.clone_from(&self.previous);
        }
    }

    fn require_shut(&self, pattern: &Pattern) -> Result<()> {
        let at = |point: u32| self.positions[point as usize];
        for (number, (seam, pairs)) in pattern.seams.iter().zip(&self.flat.seams).enumerate() {
            let gap = pairs.iter().map(|&[a, b]| at(a).distance(at(b))).fold(0.0, f32::max);
            if gap > WIDEST_GAP * self.edge {
                let [first, second] = seam.sides.map(|side| pattern.name_of(side));
                return Err(Error::Pattern(format!(
                    "stitch {number}, from {first} to {second}, stays {gap:.3} m open; check the \
                     size, the place and the pose of the body"
                )));
            }
        }
        Ok(())
    }
}
