//! |length / rest − 1| over every triangle edge of every cloth.

use anyhow::Result;
use taffeta::{ClothId, Edges, Frame, World};

/// The worst figures of the frames seen so far.
pub struct Strain {
    cloths: Vec<(ClothId, Edges)>,
    pub worst_mean: f64,
    pub worst_p99: f64,
}

impl Strain {
    pub fn new(world: &World) -> Result<Self> {
        let cloths = world.cloths().map(|cloth| Ok((cloth, world.edges(cloth)?)));
        Ok(Self { cloths: cloths.collect::<Result<_>>()?, worst_mean: 0.0, worst_p99: 0.0 })
    }

    /// The first cloth, by its place, of which over 1% of the edges are stretched by more than
    /// `most`, and the stretch of the shortest of those.
    pub fn overstretched(&self, frame: &Frame, most: f32) -> Result<Option<(usize, f32)>> {
        for (index, (cloth, edges)) in self.cloths.iter().enumerate() {
            let (mut over, allowed) =
                (edges.strain(frame.positions(*cloth)?)?, edges.ends().len() / 100);
            over.retain(|&stretch| stretch > most);
            if over.len() > allowed {
                let order = |a: &f32, b: &f32| b.total_cmp(a);
                return Ok(Some((index, *over.select_nth_unstable_by(allowed, order).1)));
            }
        }
        Ok(None)
    }

    pub fn observe(&mut self, frame: &Frame) -> Result<()> {
        let mut strains = Vec::new();
        for (cloth, edges) in &self.cloths {
            strains.extend(edges.strain(frame.positions(*cloth)?)?.into_iter().map(f32::abs));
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
