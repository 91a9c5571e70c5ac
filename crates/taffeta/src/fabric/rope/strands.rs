//! Joins a rope's lines into strands, and divides those anew.

use super::Rope;
use crate::Mesh;
use crate::error::{self, Error, Result};
use crate::mesh::NONE;
use glam::{DVec3, Quat, Vec3};

const GOLDEN_ANGLE: f32 = 2.399_963;

impl Rope {
    /// The vertices of each strand, from its root, which is the end with the lower number.
    pub fn strands(&self) -> Result<Vec<Vec<u32>>> {
        let neighbours = self.neighbours()?;
        let (mut strands, mut is_taken) = (Vec::new(), vec![false; neighbours.len()]);
        for (root, &[first, second]) in (0..).zip(&neighbours) {
            if first == NONE || second != NONE || is_taken[root as usize] {
                continue;
            }
            let (mut strand, mut last, mut next) = (Vec::new(), NONE, root);
            while next != NONE {
                strand.push(next);
                is_taken[next as usize] = true;
                let [first, second] = neighbours[next as usize];
                (last, next) = (next, if first == last { second } else { first });
            }
            strands.push(strand);
        }
        if let Some(vertex) =
            (0..neighbours.len()).find(|&at| neighbours[at][0] != NONE && !is_taken[at])
        {
            let name = format!("the strand through vertex {vertex}");
            return Err(error::invalid(&name, "a ring", "open; cut it, and stitch its ends"));
        }
        let expected = "at least 1; it needs two points or more, and so do any lines";
        error::require(!strands.is_empty(), "the rope's number of strands", 0, expected)
            .map(|()| strands)
    }

    /// The two ends of each segment of its lines.
    #[doc(hidden)]
    pub fn segments(&self) -> impl Iterator<Item = [u32; 2]> {
        self.lines.iter().flat_map(|line| line.array_windows().copied())
    }

    /// The first vertices of each strand, for a pin. With two, they are clamped.
    pub fn roots(&self, vertices: u32) -> Result<Vec<u32>> {
        Ok(self
            .strands()?
            .into_iter()
            .flat_map(|it| it.into_iter().take(vertices as usize))
            .collect())
    }

    /// Gives each strand new points that cut it into this many equal segments, one strand after another.
    pub fn resample(&mut self, segments: u32) -> Result<()> {
        error::require(segments > 0, "segments", segments, "at least 1")?;
        let strands = self.strands()?;
        let count = (u64::from(segments) + 1) * strands.len() as u64;
        error::at_most("the vertices of a rope", count, Mesh::MAX_VERTICES as u64)?;
        let (mut points, mut lines) = (Vec::new(), Vec::new());
        for strand in strands {
            let old = Vec::from_iter(
                strand.iter().map(|&at| Vec3::from(self.points[at as usize]).as_dvec3()),
            );
            lines.push(Vec::from_iter((points.len() as u32..).take(segments as usize + 1)));
            points.extend(evenly_along(&old, segments).map(|at| at.as_vec3().to_array()));
        }
        (self.points, self.lines) = (points, lines);
        Ok(())
    }

    /// Puts this many strands around each, in its place and with as many points. They fill a disc whose radius goes
    /// evenly from the first, at the root, to the second, at the tip, in m.
    pub fn bundle(&mut self, strands: u32, radius: [f32; 2]) -> Result<()> {
        error::require(strands > 0, "the strands of a bundle", strands, "at least 1")?;
        radius.into_iter().try_for_each(|it| error::positive("the radius of a bundle", it, "m"))?;
        let guides = self.strands()?;
        let count = u64::from(strands) * guides.iter().map(Vec::len).sum::<usize>() as u64;
        error::at_most("the vertices of a rope", count, Mesh::MAX_VERTICES as u64)?;
        let (mut points, mut lines) = (Vec::new(), Vec::new());
        for guide in guides {
            let guide =
                Vec::from_iter(guide.iter().map(|&at| Vec3::from(self.points[at as usize])));
            let (frames, last) = (untwisted_frames(&guide), (guide.len() - 1) as f32);
            for strand in 0..strands {
                // As a sunflower's seeds lie, which is evenly at any count.
                let (sin, cos) = (strand as f32 * GOLDEN_ANGLE).sin_cos();
                let place =
                    Vec3::new(cos, sin, 0.0) * ((strand as f32 + 0.5) / strands as f32).sqrt();
                lines.push(Vec::from_iter((points.len() as u32..).take(guide.len())));
                points.extend(guide.iter().zip(&frames).enumerate().map(
                    |(step, (&middle, &frame))| {
                        let radius = radius[0] + (radius[1] - radius[0]) * step as f32 / last;
                        (middle + frame * place * radius).to_array()
                    },
                ));
            }
        }
        (self.points, self.lines) = (points, lines);
        Ok(())
    }

    fn neighbours(&self) -> Result<Vec<[u32; 2]>> {
        let count = self.points.len();
        error::at_most("the vertices of a rope", count as u64, Mesh::MAX_VERTICES as u64)?;
        error::points("point", &self.points, "m")?;
        let mut neighbours = vec![[NONE; 2]; count];
        for (number, line) in self.lines.iter().enumerate() {
            if let Some(&index) = line.iter().find(|&&at| at as usize >= count) {
                return Err(Error::IndexOutOfRange {
                    name: format!("line {number}"),
                    index,
                    count,
                });
            }
            let segments = line.windows(2).filter(|ends| ends[0] != ends[1]);
            for [own, other] in segments.flat_map(|ends| [[ends[0], ends[1]], [ends[1], ends[0]]]) {
                let place =
                    neighbours[own as usize].iter_mut().find(|it| [other, NONE].contains(it));
                *place.ok_or_else(|| {
                    let name = format!("the strand through vertex {own}");
                    error::invalid(
                        &name,
                        "branched",
                        "one line; give each branch its own vertex, and stitch those",
                    )
                })? = other;
            }
        }
        Ok(neighbours)
    }
}

/// For each point, a frame whose z is along the curve.
fn untwisted_frames(points: &[Vec3]) -> Vec<Quat> {
    let mut frame = Quat::IDENTITY;
    let carry = |at: usize| {
        let (from, along) = (
            frame * Vec3::Z,
            points[(at + 1).min(points.len() - 1)] - points[at.saturating_sub(1)],
        );
        frame = (Quat::from_rotation_arc(from, along.normalize_or(from)) * frame).normalize();
        frame
    };
    (0..points.len()).map(carry).collect()
}

fn evenly_along(points: &[DVec3], segments: u32) -> impl Iterator<Item = DVec3> {
    let mut ways = vec![0.0];
    points.windows(2).for_each(|ends| ways.push(ways[ways.len() - 1] + ends[0].distance(ends[1])));
    (0..=segments).map(move |step| {
        let way = ways[ways.len() - 1] * (f64::from(step) / f64::from(segments));
        let to = ways.partition_point(|&it| it < way).clamp(1, points.len() - 1);
        let share = (way - ways[to - 1]) / (ways[to] - ways[to - 1]).max(f64::MIN_POSITIVE);
        points[to - 1].lerp(points[to], share)
    })
}

#[test]
fn segments_in_any_order_and_direction_are_joined_into_the_same_strands() {
    let mut random = fastrand::Rng::with_seed(4);
    for _ in 0..50 {
        let (mut strands, mut count) = (Vec::new(), 0);
        for _ in 0..random.u32(1..5) {
            let first = count + random.u32(0..2);
            count = first + random.u32(2..7);
            strands.push(Vec::from_iter(first..count));
        }
        let segments = strands.iter().flat_map(|strand| strand.windows(2));
        let mut lines = Vec::from_iter(segments.clone().chain(segments.step_by(3)).map(Vec::from));
        lines.iter_mut().for_each(|line| random.shuffle(line));
        random.shuffle(&mut lines);
        let points = (0..count).map(|at| [(at * at) as f32, 0.0, 0.0]).collect();
        let mut rope = Rope::with_lines(points, lines);
        assert_eq!(rope.strands().unwrap(), strands);

        let [from, to] =
            [strands[0][0], strands[0][strands[0].len() - 1]].map(|at| (at * at) as f32);
        rope.resample(4).unwrap();
        assert_eq!(
            (rope.points.len(), rope.points[1][0]),
            (5 * strands.len(), from + (to - from) / 4.0)
        );
    }
}

#[test]
fn a_bundle_fills_a_widening_disc_across_its_guide() {
    let mut rope = Rope::new(vec![[1.0, 2.0, 0.0], [1.0, 1.0, 0.0], [1.0, 0.0, 0.0]]);
    rope.bundle(200, [0.1, 0.3]).unwrap();
    assert_eq!(rope.roots(1).unwrap(), Vec::from_iter((0..600).step_by(3)));
    for (step, radius) in [0.1, 0.2, 0.3].into_iter().enumerate() {
        let middle = Vec3::new(1.0, 2.0 - step as f32, 0.0);
        let offsets = rope.points[step..].iter().step_by(3).map(|&at| Vec3::from(at) - middle);
        assert!(offsets.clone().all(|it| it.y.abs() < 1e-6 && it.length() < radius));
        assert_eq!(offsets.filter(|it| it.length() < radius / 2.0).count(), 50);
    }
}
