//! A cloth as the camera sees it: what is under the pointer, and what a brush reaches.

use std::collections::HashMap;

use eframe::egui::{Pos2, Rect};
use taffeta_scene::SceneCloth;

use super::subject::triangles;
use crate::orbit::Orbit;

/// The side of the squares that triangles are sorted into, in points.
const CELL: f32 = 16.0;
/// A vertex is hidden only by what is nearer by more than this share of its depth.
const DEPTH_TOLERANCE: f32 = 1e-3;

pub(super) struct ScreenMesh {
    /// Each with its depth. One that is behind the eye, out of the picture or in no triangle has none.
    vertices: Vec<Option<(Pos2, f32)>>,
    triangles: Vec<[(Pos2, f32); 3]>,
    cells: HashMap<[i32; 2], Vec<u32>>,
}

impl ScreenMesh {
    pub fn new(cloth: &SceneCloth, orbit: &Orbit) -> Self {
        let (project, picture) = (orbit.projection(), orbit.rect());
        let projected: Vec<_> = cloth.positions().iter().map(|&at| project(at.into())).collect();
        let vertices = vec![None; projected.len()];
        let mut mesh = Self { vertices, triangles: Vec::new(), cells: HashMap::new() };
        for triangle in triangles(cloth).iter().map(|it| it.map(|vertex| vertex as usize)) {
            for vertex in triangle {
                mesh.vertices[vertex] = projected[vertex].filter(|it| picture.contains(it.0));
            }
            let [Some(a), Some(b), Some(c)] = triangle.map(|at| projected[at]) else { continue };
            let bounds = Rect::from_points(&[a.0, b.0, c.0]).intersect(picture);
            let [[left, top], [right, bottom]] = [bounds.min, bounds.max].map(cell);
            for at in (left..=right).flat_map(|x| (top..=bottom).map(move |y| [x, y])) {
                mesh.cells.entry(at).or_default().push(mesh.triangles.len() as u32);
            }
            mesh.triangles.push([a, b, c]);
        }
        mesh
    }

    /// That of the front triangle, if there is one.
    pub fn depth_at(&self, pos: Pos2) -> Option<f32> {
        let depths = self.cells.get(&cell(pos))?.iter().filter_map(|&index| {
            let corners = self.triangles[index as usize];
            let [a, b, c] = corners.map(|(corner, _)| corner - pos);
            let areas = [(b, c), (c, a), (a, b)].map(|(p, q)| p.x * q.y - p.y * q.x);
            let shares = areas.map(|area| area / areas.iter().sum::<f32>());
            // It is the inverse of depth that is linear on the screen.
            let inverse: f32 = shares.iter().zip(corners).map(|(share, it)| share / it.1).sum();
            shares.iter().all(|share| (0.0..=1.0).contains(share)).then_some(1.0 / inverse)
        });
        depths.reduce(f32::min)
    }

    /// The vertices that a brush meets on its way between two places.
    pub fn brushed(&self, way: [Pos2; 2], radius: f32, through: bool) -> impl Iterator<Item = u32> {
        (0..).zip(&self.vertices).filter_map(move |(vertex, &seen)| {
            let (pos, depth) = seen.filter(|&(pos, _)| distance_to_line(pos, way) <= radius)?;
            let hides = |front: f32| front < depth * (1.0 - DEPTH_TOLERANCE);
            (through || !self.depth_at(pos).is_some_and(hides)).then_some(vertex)
        })
    }
}

pub(super) fn distance_to_line(pos: Pos2, [from, to]: [Pos2; 2]) -> f32 {
    let share = (pos - from).dot(to - from) / from.distance_sq(to).max(f32::MIN_POSITIVE);
    pos.distance(from.lerp(to, share.clamp(0.0, 1.0)))
}

fn cell(pos: Pos2) -> [i32; 2] {
    [pos.x, pos.y].map(|at| (at / CELL).floor() as i32)
}
