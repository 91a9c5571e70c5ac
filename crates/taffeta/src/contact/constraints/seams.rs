//! Where the points of seams would be, were all of them shut. Points that meet there are one to contact,
//! as the corner of two triangles is. That holds through any number of panels and for points on edges.

use super::Constraint;
use crate::contact::Contact;
use crate::gpu::Gpu;
use glam::{Vec3, Vec4};

const SWEEPS: usize = 16;
/// A point is one with all that is this many times as far as the ends of the edge that it is sewn to.
const MARGIN: f32 = 1.25;

impl Contact {
    /// For each stitch, with where its six points start.
    pub fn set_seams(&self, gpu: &Gpu, stitches: &[(Constraint, [Vec3; 6])]) {
        let shut = || stitches.iter().filter(|stitch| stitch.0.length == 0.0);
        let mut places = vec![Vec4::ZERO; self.setup.first_ball_point as usize];
        for (stitch, starts) in shut() {
            terms(stitch).zip(starts).for_each(|((at, _), start)| places[at] = start.extend(0.0));
        }
        for (stitch, _) in (0..SWEEPS).flat_map(|_| shut()) {
            let gap: Vec4 = terms(stitch).map(|(at, weight)| places[at] * weight).sum();
            let squares: f32 = terms(stitch).map(|(_, weight)| weight * weight).sum();
            terms(stitch).for_each(|(at, weight)| places[at] -= gap * (weight / squares));
        }
        for (stitch, _) in shut() {
            let place = |at: usize| places[at].truncate();
            let middle: Vec3 = terms(stitch).take(3).map(|(at, weight)| place(at) * weight).sum();
            let ways = terms(stitch).map(|(at, _)| MARGIN * place(at).distance(middle));
            // More than 0, which marks a point in no seam.
            let reach = ways.fold(1e-9, f32::max);
            terms(stitch).for_each(|(at, _)| places[at].w = places[at].w.max(reach));
        }
        let words: &[u32] = bytemuck::cast_slice(&places);
        gpu.write(&self.lists, self.setup.first_seam as usize, words);
    }
}

/// Its points, with their weights in its gap.
fn terms(stitch: &Constraint) -> impl Iterator<Item = (usize, f32)> {
    let weights = stitch.first_weights.into_iter().chain(stitch.second_weights.map(|it| -it));
    stitch.first.into_iter().chain(stitch.second).map(|point| point as usize).zip(weights)
}
