//! How vertices follow joints: linear blend skinning.

use super::Character;
use super::joints::affine;
use crate::error::{self, Result};
use crate::sorting::sort_by_number;
use glam::{DAffine3, DVec3, Mat4, Vec3};
use std::fmt::Display;

/// Ties the vertices of a mesh to the joints of a [`Character`]. A vertex goes
/// to the sum, over its [`Weights`], of share × joint's matrix × bind's inverse × its position.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Skin {
    /// A joint may have several, for parts that were modelled in different frames.
    pub binds: Vec<Bind>,
    /// One for each vertex.
    pub weights: Vec<Weights>,
}

/// A joint, as some vertices are bound to it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Bind {
    /// Its place among the joints.
    pub joint: u32,
    /// The columns of the inverse bind matrix, from the mesh's frame to the joint's.
    pub inverse: [[f32; 4]; 4],
}

/// What one vertex follows.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Weights {
    /// Places among the skin's binds. Those without a share are not looked at.
    pub binds: [u32; 4],
    /// Zero or more, and not all zero. They count relative to their sum.
    pub shares: [f32; 4],
    /// Four more of each, for a vertex that follows up to eight. They have no share by default.
    pub more_binds: [u32; 4],
    /// Likewise.
    pub more_shares: [f32; 4],
}

impl Bind {
    /// A bind with these fields.
    pub fn new(joint: u32, inverse: [[f32; 4]; 4]) -> Self {
        Self { joint, inverse }
    }

    /// For a part that is modelled in its joint's own frame.
    pub fn rigid(joint: u32) -> Self {
        Self::new(joint, Mat4::IDENTITY.to_cols_array_2d())
    }
}

impl Weights {
    /// Weights with these fields.
    pub fn new(binds: [u32; 4], shares: [f32; 4]) -> Self {
        Self { binds, shares, more_binds: [0; 4], more_shares: [0.0; 4] }
    }

    /// Follows one bind alone.
    pub fn whole(bind: u32) -> Self {
        Self::new([bind, 0, 0, 0], [1.0, 0.0, 0.0, 0.0])
    }

    /// The eight strongest of any number of binds and their shares. Shares of one bind are added.
    pub fn strongest(shares: impl IntoIterator<Item = (u32, f32)>) -> Self {
        let mut all: Vec<_> = shares.into_iter().filter(|pair| pair.1 != 0.0).collect();
        sort_by_number(&mut all, |pair| pair.0.into());
        let sum = |same: &[(u32, f32)]| (same[0].0, same.iter().map(|pair| pair.1).sum());
        let mut all: Vec<(u32, f32)> = all.chunk_by(|a, b| a.0 == b.0).map(sum).collect();
        sort_by_number(&mut all, |pair| -f64::from(pair.1));
        let [(binds, shares), (more_binds, more_shares)] = [0, 4].map(|first| {
            let four = [0, 1, 2, 3].map(|at| all.get(first + at).copied().unwrap_or_default());
            (four.map(|pair| pair.0), four.map(|pair| pair.1))
        });
        Self { binds, shares, more_binds, more_shares }
    }

    /// With each bind's place changed.
    #[doc(hidden)]
    pub fn map_binds(self, change: impl Fn(u32) -> u32) -> Self {
        Self { binds: self.binds.map(&change), more_binds: self.more_binds.map(&change), ..self }
    }

    fn all_shares(self) -> impl Iterator<Item = f32> {
        self.shares.into_iter().chain(self.more_shares)
    }

    /// The binds that have a share, with shares that sum to 1.
    #[doc(hidden)]
    pub fn each(self) -> impl Iterator<Item = (u32, f32)> {
        let sum: f32 = self.all_shares().sum();
        let all = self.binds.into_iter().chain(self.more_binds).zip(self.all_shares());
        all.filter(|pair| pair.1 != 0.0).map(move |(bind, share)| (bind, share / sum))
    }

    /// With the four more in their high halves.
    pub(crate) fn packed_binds(self) -> [u32; 4] {
        [0, 1, 2, 3].map(|at| self.binds[at] | self.more_binds[at] << 16)
    }

    /// The joint of the bind with the largest share.
    #[doc(hidden)]
    pub fn main_joint(self, binds: &[Bind]) -> usize {
        let strongest = self.each().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default();
        binds[strongest.0 as usize].joint as usize
    }

    /// The vertex's matrix, from those of the binds.
    pub(crate) fn blend(self, palette: &[DAffine3]) -> DAffine3 {
        let sum: f64 = self.each().map(|pair| f64::from(pair.1)).sum();
        self.each().fold(DAffine3::ZERO, |blend, (bind, share)| {
            let (matrix, share) = (palette[bind as usize], f64::from(share) / sum);
            DAffine3 {
                matrix3: blend.matrix3 + matrix.matrix3 * share,
                translation: blend.translation + matrix.translation * share,
            }
        })
    }

    /// Those of a point of a triangle, from its corners' and their shares in it.
    pub(crate) fn mix(corners: [(&Self, f32); 3]) -> Self {
        let scaled = |(weights, part): (&Self, f32)| {
            weights.each().map(move |(bind, share)| (bind, share * part.max(0.0)))
        };
        Self::strongest(corners.into_iter().flat_map(scaled))
    }
}

/// A vertex, in the frame that it is bound in.
#[derive(Clone, Copy)]
pub(crate) struct Tied {
    pub position: DVec3,
    pub weights: Weights,
}

impl Tied {
    /// The vertex that these binds' matrices take to a point. `None` if they have no inverse.
    pub(crate) fn through(
        point: DVec3,
        mut weights: Weights,
        palette: &[DAffine3],
    ) -> Option<Self> {
        let strongest = Weights::whole(Weights::strongest(weights.each()).binds[0]);
        let volume = |weights: Weights| weights.blend(palette).matrix3.determinant().abs();
        // A blend of joints that are turned far from each other is nearly flat.
        if volume(weights) < 0.1 * volume(strongest) {
            weights = strongest;
        }
        let position = weights.blend(palette).inverse().transform_point3(point);
        position.is_finite().then_some(Self { position, weights })
    }

    pub(crate) fn morphed(self, offset: DVec3) -> Self {
        Self { position: self.position + offset, ..self }
    }

    pub(crate) fn at(&self, palette: &[DAffine3]) -> Vec3 {
        self.weights.blend(palette).transform_point3(self.position).as_vec3()
    }
}

impl Skin {
    /// A skin with these fields.
    pub fn new(binds: Vec<Bind>, weights: Vec<Weights>) -> Self {
        Self { binds, weights }
    }

    pub(crate) fn validate(&self, joints: usize, vertices: usize) -> Result<()> {
        error::at_most(
            "the binds of a skin",
            self.binds.len() as u64,
            Character::MAX_JOINTS as u64,
        )?;
        error::one_each("skin weights", self.weights.len(), vertices, "vertex")?;
        for (number, Bind { joint, inverse }) in self.binds.iter().enumerate() {
            error::index(
                &format!("the joint of bind {number}"),
                *joint as usize,
                joints,
                "joints",
            )?;
            check_matrix(format_args!("the inverse matrix of bind {number}"), inverse)?;
        }
        for (vertex, weights) in self.weights.iter().enumerate() {
            let sum: f32 = weights.all_shares().sum();
            if !sum.is_normal() || weights.all_shares().any(|share| share < 0.0) {
                let name = format!("the skin weight of vertex {vertex}");
                let expected = "finite, not negative and not all zero";
                let count = if weights.more_shares == [0.0; 4] { 4 } else { 8 };
                let shares = Vec::from_iter(weights.all_shares().take(count));
                return Err(error::invalid(&name, shares, expected));
            }
            if let Some((bind, _)) = weights.each().find(|it| it.0 as usize >= self.binds.len()) {
                let name = format!("a bind of vertex {vertex}");
                error::index(&name, bind as usize, self.binds.len(), "binds")?;
            }
        }
        Ok(())
    }
}

/// Each bind's matrix, from those of the joints.
pub(crate) fn palette(binds: &[Bind], joints: &[DAffine3]) -> Vec<DAffine3> {
    binds.iter().map(|bind| joints[bind.joint as usize] * affine(&bind.inverse)).collect()
}

pub(super) fn check_matrix(name: impl Display, columns: &[[f32; 4]; 4]) -> Result<()> {
    let expected = if !columns.as_flattened().iter().all(|part| part.abs() <= 1e9) {
        "finite and within ±1e9"
    } else if columns[..3].iter().any(|column| column[3].abs() > 1e-4) {
        "four columns, with the translation in the last"
    } else {
        return Ok(());
    };
    Err(error::invalid(&name.to_string(), columns, expected))
}
