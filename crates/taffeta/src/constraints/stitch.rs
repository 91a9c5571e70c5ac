//! Stitches, as the user describes them.

use super::pairing::{Side, pair};
use crate::ClothId;
use crate::error::{self, Error, Result};
use crate::ids::{StitchId, new_id};
use crate::mesh::EdgePoint;
use crate::surface::Surface;

/// Joins vertices of one cloth, or of two, to give to [`World::add_stitch`](crate::World::add_stitch).
///
/// Sides of equally many vertices are joined one to one. Otherwise each vertex of the side that has
/// more goes to the same share of the way along the other, which gathers it. A single vertex goes to
/// the nearest point of the other side. What starts apart is drawn shut at up to 1 m/s.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Stitch {
    /// One side.
    pub a: StitchSide,
    /// The other.
    pub b: StitchSide,
    /// How far apart they may be, in m; 0 by default. Any more makes ties, which can go slack.
    pub length: f32,
    /// The force, in N, at which each of its pairs of points lets go until a reset. By default none does.
    pub break_force: Option<f32>,
}

/// The vertices on one side of a [`Stitch`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct StitchSide {
    /// Whose they are.
    pub cloth: ClothId,
    /// Counted from 0.
    pub vertices: Vec<u32>,
    /// Whether they are in the order that they are sewn in.
    pub is_ordered: bool,
}

impl Stitch {
    /// A seam between two sides.
    pub fn new(a: StitchSide, b: StitchSide) -> Self {
        Self { a, b, length: 0.0, break_force: None }
    }
}

impl StitchSide {
    /// These vertices, sewn in this order.
    pub fn ordered(cloth: ClothId, vertices: impl IntoIterator<Item = u32>) -> Self {
        Self { cloth, vertices: vertices.into_iter().collect(), is_ordered: true }
    }

    /// These vertices, in any order. If they form one line or ring of edges, they are sewn along it,
    /// the way round that brings them nearest to the other side. Otherwise each vertex of the side
    /// that has fewer goes to the nearest of the other.
    pub fn unordered(cloth: ClothId, vertices: impl IntoIterator<Item = u32>) -> Self {
        Self { is_ordered: false, ..Self::ordered(cloth, vertices) }
    }

    /// Those of a side's vertices that can be sewn. `name` is what an error calls the side.
    #[doc(hidden)]
    pub fn sewn(
        name: &str,
        vertices: &[u32],
        is_ordered: bool,
        is_in_use: &dyn Fn(u32) -> bool,
    ) -> Result<Vec<u32>> {
        let (used, unused): (Vec<u32>, Vec<u32>) = vertices.iter().partition(|&&at| is_in_use(at));
        // Leaving one out of a list would shift all that come after it.
        if let Some(vertex) = unused.first().filter(|_| is_ordered || used.is_empty()) {
            let name = format!("a vertex on {name}");
            return Err(error::invalid(&name, vertex, "one that a triangle or a line uses"));
        }
        Ok(used)
    }

    fn on<'a>(
        &'a self,
        name: &str,
        surface: &'a Surface,
        is_in_use: &dyn Fn(ClothId, u32) -> bool,
    ) -> Result<Side<'a>> {
        let (member, name) = (surface.member(self.cloth)?, format!("side {name} of the stitch"));
        let (count, how_many) = (member.start.len(), format!("the number of vertices on {name}"));
        error::require(!self.vertices.is_empty(), &how_many, 0, "at least 1")?;
        if let Some(&index) = self.vertices.iter().find(|&&vertex| vertex as usize >= count) {
            return Err(Error::IndexOutOfRange { name, index, count });
        }
        let is_in_use = |vertex| is_in_use(self.cloth, vertex);
        let used = Self::sewn(&name, &self.vertices, self.is_ordered, &is_in_use)?;
        Ok(Side::new(&member.start, &member.triangles, used, self.is_ordered))
    }
}

/// A stitch, as the pairs of points that it joins.
pub(crate) struct Seam {
    pub id: StitchId,
    pub cloths: [ClothId; 2],
    pub length: f32,
    pub break_force: Option<f32>,
    pub pairs: Vec<[EdgePoint; 2]>,
}

impl Seam {
    pub fn new(
        stitch: &Stitch,
        surface: &Surface,
        is_in_use: &dyn Fn(ClothId, u32) -> bool,
    ) -> Result<Self> {
        let Stitch { a, b, length, break_force } = stitch;
        break_force.iter().try_for_each(|&it| error::positive("break_force", it, "N"))?;
        error::not_negative("the stitch's length", *length, "m")?;
        let pairs = pair([a.on("a", surface, is_in_use)?, b.on("b", surface, is_in_use)?]);
        if a.cloth == b.cloth && pairs.iter().all(|[a, b]| a == b) {
            let expected = "other vertices, or those of another cloth";
            let found = format_args!("the same as side a");
            return Err(error::invalid("side b of the stitch", found, expected));
        }
        Ok(Self {
            id: StitchId(new_id()),
            cloths: [a.cloth, b.cloth],
            length: *length,
            break_force: *break_force,
            pairs,
        })
    }
}
