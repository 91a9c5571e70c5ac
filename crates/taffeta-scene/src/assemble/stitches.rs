//! The `[[stitch]]`es, and what a cloth's own file sews.

use std::cell::LazyCell;
use std::collections::BTreeSet;

use taffeta::StitchSide;
use taffeta_keys::{SelectedSide, refuse_given};

use super::piece::Piece;
use super::selections::Selector;
use crate::error::{Error, Result, Under};
use crate::file::keys::{ClothKeys, StitchKeys, StitchSideKeys};
use crate::stitch::SceneStitch;
use crate::{ClothModel, SceneCloth, limits};

/// Selects the sides of stitches, cloth by cloth.
pub(super) struct Stitcher<'a> {
    keys: &'a [StitchKeys],
    /// The cloths of each one's sides.
    tables: Vec<[usize; 2]>,
    /// For each cloth, the stitches and the sides that name it.
    wanted: Vec<Vec<(usize, usize)>>,
    sides: Vec<[Option<Result<SelectedSide>>; 2]>,
    vertices: usize,
}

impl<'a> Stitcher<'a> {
    /// Ropes count on from the cloths, here and in all else.
    pub fn new(keys: &'a [StitchKeys], cloths: usize, ropes: usize) -> Result<Self> {
        limits::STITCHES.check(keys.len())?;
        let table = |keys: &StitchSideKeys| {
            let (kind, place, first, count) = match (keys.cloth, keys.rope) {
                (cloth, None) => ("cloth", cloth.unwrap_or_default() as usize, 0, cloths),
                (None, Some(rope)) => ("rope", rope as usize, cloths, ropes),
                _ => return Err(Error::invalid("give either `cloth` or `rope`")),
            };
            let missing = || {
                Error::invalid(format!(
                    "there is no {kind} {place}: there are {count}, counted from 0"
                ))
            };
            (place < count).then_some(first + place).ok_or_else(missing).under(kind)
        };
        let (mut wanted, mut tables) = (vec![Vec::new(); cloths + ropes], vec![[0; 2]; keys.len()]);
        for (index, stitch) in keys.iter().enumerate() {
            for (side, (name, keys)) in stitch.sides().into_iter().enumerate() {
                tables[index][side] = table(keys).under(name).under(index).under("stitch")?;
                wanted[tables[index][side]].push((index, side));
            }
        }
        Ok(Self {
            keys,
            tables,
            wanted,
            sides: keys.iter().map(|_| [None, None]).collect(),
            vertices: 0,
        })
    }

    /// Any error waits for `finish`, so that it is blamed on the stitch and not on the cloth.
    pub fn select_on(&mut self, cloth: usize, selector: &Selector) {
        for &(index, side) in &self.wanted[cloth] {
            let keys = self.keys[index].sides()[side].1;
            let selected = limits::STITCHED.check(self.vertices).and_then(|()| {
                let all =
                    selector.select(("stitch", index), &keys.shared.selection, &keys.named)?;
                self.vertices += all.len();
                Ok(keys.shared.side(&selector.target, all)?)
            });
            self.sides[index][side] = Some(selected);
        }
    }

    pub fn finish(self, cloths: &[SceneCloth]) -> Result<Vec<SceneStitch>> {
        let in_use = Vec::from_iter(cloths.iter().map(|it| LazyCell::new(|| vertices_in_use(it))));
        let side = |own: Option<Result<SelectedSide>>, table: usize| -> Result<_> {
            let own = own.unwrap_or_else(|| unreachable!("every cloth was made"))?;
            let is_in_use = |vertex| in_use[table].get(vertex as usize) != Some(&false);
            StitchSide::sewn("this side", &own.vertices, own.is_ordered, &is_in_use)?;
            Ok(own)
        };
        let stitch = |index: usize, [a, b]: [Option<Result<SelectedSide>>; 2]| {
            let (keys, tables) = (&self.keys[index], self.tables[index]);
            let sides = [side(a, tables[0]).under("a")?, side(b, tables[1]).under("b")?];
            let [first, second] = tables.map(|table| cloths[table].copies);
            if first != second {
                return Err(Error::invalid(format!(
                    "its cloths have {first} and {second} `copies`, but must have equally many"
                )));
            }
            if tables[0] == tables[1] && sides[0] == sides[1] {
                let cause = "these are the vertices of `a`; choose others, or another `cloth`";
                return Err(Error::invalid(cause)).under("b");
            }
            Ok(SceneStitch { cloths: tables, sides, thread: keys.thread()? })
        };
        let each = self.sides.into_iter().enumerate();
        each.map(|(index, sides)| stitch(index, sides).under(index).under("stitch")).collect()
    }
}

/// Empty for a grid, which uses them all, and would take seconds to check at the largest sizes.
fn vertices_in_use(cloth: &SceneCloth) -> Vec<bool> {
    match &cloth.model {
        ClothModel::Fabric(it) if cloth.grid.is_none() => it.mesh.vertices_in_use(),
        ClothModel::Fabric(_) | ClothModel::Springs(_) => Vec::new(),
        ClothModel::Rope(rope) => {
            let mut in_use = vec![false; rope.points.len()];
            rope.lines.iter().flatten().for_each(|&vertex| in_use[vertex as usize] = true);
            in_use
        }
    }
}

/// The pairs of vertices that a cloth's own file sews, and any hint for the user.
pub(super) fn own_pairs(
    keys: &ClothKeys,
    piece: &Piece,
) -> Result<(Vec<[u32; 2]>, Option<String>)> {
    let asked = keys.stitch_loose_edges;
    let lines = piece.model.as_ref().map_or(&[][..], |model| model.lines());
    if keys.pattern.is_some() || keys.shared.grid.is_some() {
        refuse_given(&[("stitch_loose_edges", asked.is_some())], "this key is for a `mesh`")?;
        return Ok((lines.into(), None));
    }
    let edges = loose_edges(lines, piece.model.as_ref().map_or(&[], |it| &it.mesh().triangles));
    match (asked, edges.len()) {
        (Some(true), 0) => Err(Error::invalid(
            "the mesh has no loose edges between its faces; in an OBJ those are `l` lines",
        ))
        .under("stitch_loose_edges"),
        (Some(true), _) => Ok((edges, None)),
        (None, count @ 1..) => Ok((
            Vec::new(),
            Some(format!(
                "its mesh has {count} loose edges, which is how Blender marks sewing; \
                 set `stitch_loose_edges` to true to sew them, or to false"
            )),
        )),
        _ => Ok((Vec::new(), None)),
    }
}

/// Those of the lines that join two vertices of triangles, and are no edge of one.
fn loose_edges(lines: &[[u32; 2]], triangles: &[[u32; 3]]) -> Vec<[u32; 2]> {
    if lines.is_empty() {
        return Vec::new();
    }
    let sorted = |[a, b]: [u32; 2]| [a.min(b), a.max(b)];
    let mut loose = BTreeSet::from_iter(lines.iter().copied().map(sorted));
    let mut unused = BTreeSet::from_iter(lines.as_flattened().iter().copied());
    for edge in triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]) {
        loose.remove(&sorted(edge));
        unused.remove(&edge[0]);
    }
    let joins = |[a, b]: &[u32; 2]| a != b && !unused.contains(a) && !unused.contains(b);
    loose.into_iter().filter(joins).collect()
}
