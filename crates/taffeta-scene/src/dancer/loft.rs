//! Surfaces that are stretched over a row of ellipses.

use std::collections::HashMap;
use std::f32::consts::TAU;
use std::ops::Range;

use glam::Vec3;
use taffeta::Weights;

/// The length over which one joint hands over to the next, in m.
const BLEND: f32 = 0.1;

/// An ellipse, in m: how far it is along the axis, its radii across and in depth, and how far its
/// middle is off the axis in depth.
pub(super) type Section = [f32; 4];

#[derive(Clone, Copy)]
pub(super) struct Loft<'a> {
    pub origin: Vec3,
    /// At right angles: along it, across it, and in depth.
    pub axes: [Vec3; 3],
    /// The faces around it.
    pub sides: u32,
    /// The share of a turn that it covers, to both sides of the third axis.
    pub arc: f32,
    /// The joints that carry it, each with the place along the axis at which it takes over.
    pub joints: &'a [(u32, f32)],
}

/// One mesh, with the name, triangles and colour of each part.
#[derive(Default)]
pub(super) struct Surfaces {
    pub positions: Vec<[f32; 3]>,
    pub triangles: Vec<[u32; 3]>,
    pub weights: Vec<Weights>,
    pub parts: Vec<(&'static str, Range<usize>, [f32; 3])>,
    vertex_at: HashMap<[u32; 3], u32>,
}

impl Surfaces {
    /// The sections rise along the axis. One without a radius closes an end. Parts that share a
    /// section share its vertices.
    pub fn add(&mut self, name: &'static str, color: [f32; 3], loft: Loft, sections: &[Section]) {
        let [along, across, deep] = loft.axes;
        let first_triangle = self.triangles.len();
        let whole_ring = loft.sides + u32::from(loft.arc < 1.0);
        let mut rings = Vec::new();
        for &[place, width, depth, offset] in sections {
            let count = if width > 0.0 { whole_ring } else { 1 };
            let ring = (0..count).map(|corner| {
                let (sin, cos) =
                    (TAU * loft.arc * (corner as f32 / loft.sides as f32 - 0.5)).sin_cos();
                let out = across * width * sin + deep * (offset + depth * cos);
                self.vertex(loft.origin + along * place + out, weights(loft.joints, place))
            });
            rings.push(ring.collect::<Vec<u32>>());
        }
        let is_mirrored = across.cross(along).dot(deep) < 0.0;
        for pair in rings.windows(2) {
            for side in 0..loft.sides {
                let corners =
                    |ring: &[u32]| [side, side + 1].map(|at| ring[at as usize % ring.len()]);
                let ([a, b], [c, d]) = (corners(&pair[0]), corners(&pair[1]));
                let halves = [(a != b, [a, b, d]), (c != d, [a, d, c])];
                for (_, [a, b, c]) in halves.into_iter().filter(|(has_area, _)| *has_area) {
                    self.triangles.push(if is_mirrored { [a, c, b] } else { [a, b, c] });
                }
            }
        }
        let triangles = first_triangle..self.triangles.len();
        match self.parts.last_mut().filter(|last| last.0 == name) {
            Some(last) => last.1.end = triangles.end,
            None => self.parts.push((name, triangles, color)),
        }
    }

    fn vertex(&mut self, position: Vec3, weights: Weights) -> u32 {
        *self.vertex_at.entry(position.to_array().map(f32::to_bits)).or_insert_with(|| {
            self.positions.push(position.into());
            self.weights.push(weights);
            self.positions.len() as u32 - 1
        })
    }
}

fn weights(joints: &[(u32, f32)], place: f32) -> Weights {
    let taken_by = |index: usize| match joints.get(index) {
        Some(_) if index == 0 => 1.0,
        Some((_, from)) => ((place - from) / BLEND + 0.5).clamp(0.0, 1.0),
        None => 0.0,
    };
    let shares = joints.iter().enumerate();
    Weights::strongest(shares.map(|(index, it)| (it.0, taken_by(index) - taken_by(index + 1))))
}
