//! Cuts a face into triangles that cover it and face the way that it does.

use earcut::Earcut;
use earcut::utils3d::project3d_to_2d;
use glam::{DVec2, DVec3};

/// Keeps its buffers from one face to the next.
#[derive(Default)]
pub(super) struct Triangulator {
    earcut: Earcut<f64>,
    outline: Vec<[f64; 3]>,
    flat: Vec<[f64; 2]>,
    corners: Vec<usize>,
}

impl Triangulator {
    /// Triangles as indices into the outline, which has at least three corners.
    pub fn triangulate(&mut self, outline: impl Iterator<Item = [f32; 3]>) -> &[[usize; 3]] {
        self.outline.clear();
        self.outline.extend(outline.map(|p| p.map(f64::from)));
        self.corners.clear();
        match self.outline.len() {
            3 => self.fan(0),
            4 => self.split_quad(),
            _ => self.clip_ears(),
        }
        self.corners.as_chunks().0
    }

    fn fan(&mut self, hub: usize) {
        let count = self.outline.len();
        let triangles = (1..count - 1).map(|step| [hub, hub + step, (hub + step + 1) % count]);
        self.corners.extend(triangles.flatten());
    }

    /// Uses the first diagonal, as other programs do, unless it runs outside the quad.
    fn split_quad(&mut self) {
        let [a, b, c, d] = [0, 1, 2, 3].map(|corner| DVec3::from(self.outline[corner]));
        let halves_agree = |a: DVec3, b: DVec3, c: DVec3, d: DVec3| {
            (b - a).cross(c - a).dot((c - a).cross(d - a)) > 0.0
        };
        let use_second = !halves_agree(a, b, c, d) && halves_agree(b, c, d, a);
        self.fan(usize::from(use_second));
    }

    fn clip_ears(&mut self) {
        if project3d_to_2d(&self.outline, self.outline.len(), &mut self.flat) {
            self.earcut.earcut_slice(&self.flat, &[], &mut self.corners);
        }
        // The projection runs anticlockwise, so a clockwise triangle faces backward.
        for triangle in self.corners.as_chunks_mut::<3>().0 {
            let [a, b, c] = triangle.map(|corner| DVec2::from(self.flat[corner]));
            if (b - a).perp_dot(c - a) < 0.0 {
                triangle.swap(1, 2);
            }
        }
        // A face without area is kept, so that it is counted among the mesh's defects.
        if self.corners.is_empty() {
            self.fan(0);
        }
    }
}
