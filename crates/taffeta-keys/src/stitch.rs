//! Stitches.

use schemars::JsonSchema;
use serde::Deserialize;
use taffeta::{ClothId, Stitch, StitchSide};

use crate::error::{Result, Under, not_negative, positive, refuse_given};
use crate::{SelectionKeys, Target};

// `Side` is a `SideKeys` with what a file or a program adds.
/// Joins vertices of one cloth or rope, or of two. Sides of equally many vertices are joined one to one.
/// Otherwise the side with more is spread along the other, and a single vertex goes to the nearest
/// point of the other side. What starts apart is drawn shut.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "StitchKeys")]
pub struct StitchKeys<Side> {
    /// One side.
    pub a: Side,
    /// The other.
    pub b: Side,
    /// How far apart they may be, in m; 0 by default. Any more makes ties, which can go slack.
    #[schemars(range(min = 0))]
    pub length: Option<f32>,
    /// The pull past which each pair of vertices comes apart, in N. By default they never do.
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub break_force: Option<f32>,
}

/// What joins the two sides. By default it is a seam that never breaks.
#[derive(Clone, Copy, Debug, Default)]
pub struct Thread {
    length: f32,
    break_force: Option<f32>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SideKeys<Name> {
    #[serde(rename = "+selection")]
    #[schemars(flatten)]
    pub selection: SelectionKeys<Name>,
    /// Whether `vertices` are listed in the order that they are sewn in; true by default. Otherwise,
    /// as with any other selector, they are sewn along their edges, the nearer way round.
    pub ordered: Option<bool>,
}

/// The vertices of one side, which need no world yet.
#[derive(Clone, Debug, PartialEq)]
pub struct SelectedSide {
    pub vertices: Vec<u32>,
    pub is_ordered: bool,
}

impl<Name> SideKeys<Name> {
    pub fn side(&self, target: &Target, selected: Vec<u32>) -> Result<SelectedSide> {
        let is_listed = self.selection.vertices.is_some();
        refuse_given(
            &[("ordered", self.ordered.is_some() && !is_listed)],
            "this key is for `vertices`",
        )?;
        // Those that refining has put between listed ones come last.
        let is_given = selected.iter().all(|&vertex| target.is_given(vertex));
        let is_ordered = is_listed && is_given && self.ordered != Some(false);
        Ok(SelectedSide { vertices: selected, is_ordered })
    }
}

impl<Side> StitchKeys<Side> {
    pub fn sides(&self) -> [(&'static str, &Side); 2] {
        [("a", &self.a), ("b", &self.b)]
    }

    pub fn thread(&self) -> Result<Thread> {
        Ok(Thread {
            length: not_negative(self.length.unwrap_or_default(), " m").under("length")?,
            break_force: self
                .break_force
                .map(|it| positive(it, " N"))
                .transpose()
                .under("break_force")?,
        })
    }
}

impl SelectedSide {
    /// The two sides of stitches that each join two vertices.
    pub fn of_pairs(pairs: &[[u32; 2]]) -> [Self; 2] {
        [0, 1].map(|end| Self {
            vertices: pairs.iter().map(|it| it[end]).collect(),
            is_ordered: true,
        })
    }
}

impl Thread {
    pub fn stitch(self, sides: &[SelectedSide; 2], cloths: [ClothId; 2]) -> Stitch {
        let [a, b] = [0, 1].map(|at| {
            let mut side = StitchSide::ordered(cloths[at], sides[at].vertices.iter().copied());
            side.is_ordered = sides[at].is_ordered;
            side
        });
        let mut stitch = Stitch::new(a, b);
        (stitch.length, stitch.break_force) = (self.length, self.break_force);
        stitch
    }
}
