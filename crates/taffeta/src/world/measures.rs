//! How fast a cloth's vertices go, and how far its edges are stretched.

use super::World;
use crate::error::{self, Error, Result};
use crate::{ClothId, Readback, Rope, Torn};
use glam::Vec3;
use litemap::LiteMap;

/// How fast each vertex of each cloth went in one tick, from [`World::read_velocities`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Velocities(LiteMap<ClothId, Vec<[f32; 3]>>);

impl Velocities {
    /// In the order of the cloth's mesh, in m/s.
    pub fn of(&self, cloth: ClothId) -> Result<&[[f32; 3]]> {
        self.0.get(&cloth).map(Vec::as_slice).ok_or(Error::Removed)
    }
}

/// Each side of a cloth's triangles, or segment of a rope, that has a length at rest, once. From [`World::edges`].
#[derive(Clone, Debug, PartialEq)]
pub struct Edges {
    ends: Vec<[u32; 2]>,
    rest_lengths: Vec<f32>,
    vertices: usize,
}

impl Edges {
    /// Each one's two vertices, in rising order.
    pub fn ends(&self) -> &[[u32; 2]] {
        &self.ends
    }

    /// Each one's length over its length at rest, less 1, with the cloth's vertices at these positions.
    pub fn strain(&self, positions: &[[f32; 3]]) -> Result<Vec<f32>> {
        error::one_each("positions", positions.len(), self.vertices, "vertex")?;
        let length = |ends: &[u32; 2]| {
            let [a, b] = ends.map(|vertex| Vec3::from(positions[vertex as usize]));
            a.distance(b)
        };
        Ok(self
            .ends
            .iter()
            .zip(&self.rest_lengths)
            .map(|(ends, rest)| length(ends) / rest - 1.0)
            .collect())
    }
}

impl World {
    /// Starts to copy how far each vertex went in the newest tick, over the tick's length. That is its
    /// mean velocity, and in free fall half a tick behind. It does not block.
    pub fn read_velocities(&mut self) -> Result<Readback<Velocities>> {
        self.get_ready()?;
        let mut readback = Readback::new(&self.gpu, Velocities::default());
        let runs = self.surface.members().map(|(cloth, member)| {
            let first = self.surface.shown.first(cloth) as usize;
            (cloth, first..first + member.start.len() + member.copies)
        });
        let (runs, rate) = (Vec::from_iter(runs), self.settings.tick_rate as f32);
        let mut encoder = self.gpu.encoder();
        for (tick, buffer) in
            self.surface.ticks().into_iter().enumerate().filter(|_| !runs.is_empty())
        {
            let runs = runs.clone();
            readback.copy(&mut encoder, buffer, self.surface.shown.bytes(), move |all, words| {
                let points: &[[f32; 4]] = bytemuck::cast_slice(words);
                for (cloth, run) in runs {
                    let own = all.0.entry(cloth).or_insert_with(|| vec![[0.0; 3]; run.len()]);
                    for (kept, point) in own.iter_mut().zip(&points[run]) {
                        let point = Vec3::from_slice(point);
                        *kept = if tick == 0 { point } else { (point - Vec3::from(*kept)) * rate }
                            .into();
                    }
                }
            });
        }
        self.surface.copy_tears(&mut readback, &mut encoder, |all, cloth, unused, _| {
            let own = &mut all.0[&cloth];
            own.truncate(own.len() - unused);
        });
        encoder.submit();
        Ok(readback)
    }

    /// A cloth's edges, to measure its strain by. Only tears change them, so keep them.
    pub fn edges(&self, cloth: ClothId) -> Result<Edges> {
        self.torn_edges(cloth, None)
    }

    /// The same, when it is [torn](crate::Frame::torn) like this.
    pub fn torn_edges(&self, cloth: ClothId, torn: Option<&Torn>) -> Result<Edges> {
        let info = self.cloth_info(cloth)?;
        let (triangles, copies) =
            torn.map_or((info.triangles, 0), |it| (&it.triangles, it.parents.len()));
        let vertices = info.start.len() + copies;
        error::one_each("torn triangles", triangles.len(), info.triangles.len(), "triangle")?;
        if let Some(&index) = triangles.as_flattened().iter().find(|&&it| it as usize >= vertices) {
            return Err(Error::IndexOutOfRange {
                name: "a torn triangle".into(),
                index,
                count: vertices,
            });
        }
        let sides =
            triangles.iter().zip(info.each_rest_lengths()).flat_map(|(&[a, b, c], rests)| {
                [[a, b], [b, c], [c, a]].map(|[a, b]| [a.min(b), a.max(b)]).into_iter().zip(rests)
            });
        let at = |vertex: u32| Vec3::from(info.start[vertex as usize]);
        let segments = info.rope.into_iter().flat_map(Rope::segments);
        let sides =
            sides.chain(segments.map(|[a, b]| ([a.min(b), a.max(b)], at(a).distance(at(b)))));
        let mut sides = Vec::from_iter(
            sides.filter(|side| side.1 > 0.0).map(|(ends, rest)| (ends, rest.to_bits())),
        );
        sides.sort_unstable();
        sides.dedup_by_key(|side| side.0);
        let (ends, rest_lengths) =
            sides.into_iter().map(|(ends, rest)| (ends, f32::from_bits(rest))).unzip();
        Ok(Edges { ends, rest_lengths, vertices })
    }
}
