//! |length / rest − 1| over every triangle edge of every cloth.

use anyhow::Result;
use taffeta::{ClothId, Edges, Frame, World};

use crate::models::heading;

/// No woven fabric stretches further.
const MOST_STRETCH: f32 = 0.2;

/// The worst figures of the frames seen so far.
pub struct Strain {
    /// With their edges while they are whole.
    cloths: Vec<(ClothId, Edges)>,
    pub worst_mean: f64,
    pub worst_p99: f64,
}

impl Strain {
    pub fn new(world: &World) -> Result<Self> {
        let cloths = world.cloths().map(|cloth| Ok((cloth, world.edges(cloth)?)));
        Ok(Self { cloths: cloths.collect::<Result<_>>()?, worst_mean: 0.0, worst_p99: 0.0 })
    }

    /// The line for a user, if a cloth is overstretched in a frame that shows this time, in s.
    pub fn warning(&self, frame: &Frame, world: &World, time: f64) -> Result<Option<String>> {
        Ok(self.overstretched(frame, world)?.map(|(cloth, stretch)| {
            format!(
                "warning: {}at {time:.2} s, 1% of its edges are stretched by {:.0}% or more; \
                 look for a garment that is too small, an extreme wind, load or distance from the \
                 origin, or pins and colliders that pull it apart",
                heading(world, Some(cloth)),
                100.0 * stretch
            )
        }))
    }

    /// The first cloth of which over 1% of the edges are too stretched, and the least stretch of those.
    fn overstretched(&self, frame: &Frame, world: &World) -> Result<Option<(ClothId, f32)>> {
        for cloth in &self.cloths {
            let mut over = strains(cloth, frame, world)?;
            let allowed = over.len() / 100;
            over.retain(|&stretch| stretch > MOST_STRETCH);
            if over.len() > allowed {
                let order = |a: &f32, b: &f32| b.total_cmp(a);
                return Ok(Some((cloth.0, *over.select_nth_unstable_by(allowed, order).1)));
            }
        }
        Ok(None)
    }

    pub fn observe(&mut self, frame: &Frame, world: &World) -> Result<()> {
        let each = self.cloths.iter().map(|cloth| strains(cloth, frame, world));
        let mut strains = each.collect::<Result<Vec<_>>>()?.concat();
        strains.iter_mut().for_each(|strain| *strain = strain.abs());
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

fn strains((cloth, whole): &(ClothId, Edges), frame: &Frame, world: &World) -> Result<Vec<f32>> {
    let torn = frame.torn(*cloth)?.map(|torn| world.torn_edges(*cloth, Some(torn))).transpose()?;
    Ok(torn.as_ref().unwrap_or(whole).strain(frame.positions(*cloth)?)?)
}
