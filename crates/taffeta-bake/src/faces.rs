//! A mesh's faces, for the formats that have polygons.

use taffeta_render::Cut;

/// A face's corners, counted through all the corners of the mesh's triangles.
pub struct Face(pub Vec<usize>);

impl Face {
    /// One of those that it is made of.
    pub fn triangle(&self) -> usize {
        self.0[0] / 3
    }
}

/// The polygons that the triangles were cut from, or without any cuts the triangles.
pub fn faces(triangles: usize, cuts: &[Cut]) -> Vec<Face> {
    if cuts.len() != triangles {
        return (0..triangles).map(|at| Face(Vec::from_iter(3 * at..3 * at + 3))).collect();
    }
    let (mut faces, mut rest) = (Vec::new(), (0..).zip(cuts).peekable());
    while let Some(count) = rest.peek().map(|(_, cut)| usize::from(cut.corners)) {
        let mut corners = vec![0; count];
        for (triangle, cut) in rest.by_ref().take(count - 2) {
            (0..3).for_each(|at| corners[usize::from(cut.places[at])] = 3 * triangle + at);
        }
        faces.push(Face(corners));
    }
    faces
}
