//! Cuts a face into triangles that cover it and face the way that it does.

use earcut::Earcut;
use earcut::utils3d::project3d_to_2d;
use glam::DVec3;
use taffeta_render::Cut;

/// The polygon is within [`FACE_CORNERS`](crate::limits::FACE_CORNERS).
pub(super) fn cut(corners: usize, places: [usize; 3]) -> Cut {
    Cut { corners: corners as u16, places: places.map(|place| place as u16) }
}

/// Keeps its buffers from one face to the next.
#[derive(Default)]
pub(super) struct Triangulator {
    earcut: Earcut<f64>,
    outline: Vec<[f64; 3]>,
    flat: Vec<[f64; 2]>,
    corners: Vec<usize>,
}

impl Triangulator {
    /// For an outline of n corners, at least three: n − 2 triangles, as indices into it.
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
        // A triangle faces as the outline does if it passes its corners in their order.
        for triangle in self.corners.as_chunks_mut::<3>().0 {
            let [a, b, c] = *triangle;
            if [a < b, b < c, c < a].into_iter().filter(|&rises| rises).count() < 2 {
                triangle.swap(1, 2);
            }
        }
        // A face without area is kept too, so that it is counted among the mesh's defects.
        if self.corners.len() != 3 * (self.outline.len() - 2)
            && self.add_skipped_corners().is_none()
        {
            self.corners.clear();
            self.fan(0);
        }
    }

    /// Ear clipping skips corners that lie on a line, or that cross an edge in the projection. Each
    /// splits the triangle whose edge passed it by. `None` if the triangles leave some other gap.
    fn add_skipped_corners(&mut self) -> Option<()> {
        let count = self.outline.len();
        let mut is_used = vec![false; count];
        self.corners.iter().for_each(|&corner| is_used[corner] = true);
        let mut triangles: Vec<[usize; 3]> = self.corners.as_chunks().0.to_vec();
        let mut next = 0;
        while let Some(&[a, b, c]) = triangles.get(next) {
            let skipped = |&[from, to, _]: &[usize; 3]| {
                let mut onward = (1..count).map(|step| (from + step) % count);
                !is_used[(from + 1) % count] && onward.find(|&it| is_used[it]) == Some(to)
            };
            match [[a, b, c], [b, c, a], [c, a, b]].into_iter().find(skipped) {
                Some([from, to, apex]) => {
                    let corner = (from + 1) % count;
                    is_used[corner] = true;
                    triangles[next] = [from, corner, apex];
                    triangles.push([corner, to, apex]);
                }
                None => next += 1,
            }
        }
        (triangles.len() == count - 2).then(|| self.corners = triangles.into_flattened())
    }
}
