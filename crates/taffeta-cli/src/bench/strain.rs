//! |length / rest − 1| over every triangle edge of every cloth.

use anyhow::Result;
use glam::{Vec2, Vec3};
use taffeta::{ClothId, Frame, SpringCloth, World};
use taffeta_scene::{ClothModel, Scene};

use crate::models;

struct Edge {
    ends: [u32; 2],
    rest: f32,
}

/// The worst figures of the frames seen so far.
pub struct Strain {
    cloths: Vec<(ClothId, Vec<Edge>)>,
    pub worst_mean: f64,
    pub worst_p99: f64,
}

impl Strain {
    pub fn new(scene: &Scene, world: &World) -> Result<Self> {
        let mut cloths = Vec::new();
        for (cloth, model) in models::of_cloths(scene, world) {
            let info = world.cloth_info(cloth)?;
            let rest = |ends| match model {
                ClothModel::Springs(springs) => length_on_grid(springs, ends),
                _ => length(info.start, ends),
            };
            let edges = distinct_edges(info.triangles)
                .into_iter()
                .map(|ends| (ends, rest(ends)))
                .filter(|&(_, rest)| rest > 0.0)
                .map(|(ends, rest)| Edge { ends, rest });
            cloths.push((cloth, edges.collect()));
        }
        Ok(Self { cloths, worst_mean: 0.0, worst_p99: 0.0 })
    }

    pub fn observe(&mut self, frame: &Frame) -> Result<()> {
        let mut strains = Vec::new();
        for (cloth, edges) in &self.cloths {
            let positions = frame.positions(*cloth)?;
            let strain = |edge: &Edge| (length(positions, edge.ends) / edge.rest - 1.0).abs();
            strains.extend(edges.iter().map(strain));
        }
        let count = strains.len();
        if count > 0 {
            let mean = strains.iter().copied().map(f64::from).sum::<f64>() / count as f64;
            let (_, p99, _) = strains.select_nth_unstable_by(count * 99 / 100, f32::total_cmp);
            self.worst_mean = self.worst_mean.max(mean);
            self.worst_p99 = self.worst_p99.max(f64::from(*p99));
        }
        Ok(())
    }
}

fn distinct_edges(triangles: &[[u32; 3]]) -> Vec<[u32; 2]> {
    let mut edges: Vec<_> = triangles
        .iter()
        .flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]])
        .map(|[a, b]| [a.min(b), a.max(b)])
        .collect();
    edges.sort_unstable();
    edges.dedup();
    edges
}

fn length(positions: &[[f32; 3]], ends: [u32; 2]) -> f32 {
    let [a, b] = ends.map(|vertex| Vec3::from(positions[vertex as usize]));
    a.distance(b)
}

/// Springs rest as a flat grid, whatever shape they start in.
fn length_on_grid(cloth: &SpringCloth, [a, b]: [u32; 2]) -> f32 {
    let columns = cloth.grid[0];
    let across = (a % columns).abs_diff(b % columns);
    let along = (a / columns).abs_diff(b / columns);
    (Vec2::new(across as f32, along as f32) * Vec2::from(cloth.spacing)).length()
}
