//! Where a new vertex lies in the mesh that it was made from.

/// A point of a mesh, as a blend of up to three of its vertices. Colours, skin weights and other
/// values of those vertices carry over with the same weights.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct VertexOrigin {
    /// Indices into that mesh's positions. On a vertex or an edge, the spare places repeat a vertex
    /// that has weight, so what holds for all three holds for the point.
    pub vertices: [u32; 3],
    /// From 0 to 1, and 1 in sum.
    pub weights: [f32; 3],
}

impl VertexOrigin {
    pub(crate) fn new(vertices: [u32; 3], weights: glam::DVec3) -> Self {
        let (heaviest, weights) = (vertices[weights.max_position()], weights.as_vec3().to_array());
        let vertices = [0, 1, 2].map(|at| if weights[at] > 0.0 { vertices[at] } else { heaviest });
        Self { vertices, weights }
    }

    pub(crate) fn at(vertex: u32) -> Self {
        Self { vertices: [vertex; 3], weights: [1.0, 0.0, 0.0] }
    }

    pub(crate) fn heaviest(&self) -> u32 {
        self.vertices[glam::Vec3::from(self.weights).max_position()]
    }

    /// A share of the way to another, as far as three vertices can say that.
    pub(crate) fn toward(self, other: Self, share: f32) -> Self {
        let scaled =
            |own: Self, by: f32| own.vertices.into_iter().zip(own.weights.map(|it| it * by));
        let strongest =
            crate::Weights::strongest(scaled(self, 1.0 - share).chain(scaled(other, share)));
        let weights = glam::Vec3::from_slice(&strongest.shares).as_dvec3();
        Self::new([0, 1, 2].map(|at| strongest.binds[at]), weights / weights.element_sum())
    }
}

/// A share of the way from one vertex to another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct EdgePoint {
    pub ends: [u32; 2],
    pub share: f32,
}

impl EdgePoint {
    pub fn at(vertex: u32) -> Self {
        Self { ends: [vertex; 2], share: 0.0 }
    }
}
