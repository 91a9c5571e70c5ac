//! A cloth's `pin` and `region` lists. Each becomes vertex indices here, so that copies share them.

use taffeta::{Collider, Pin, Region, Sway};
use taffeta_keys::{FOR_WORN_CLOTH, GridKeys, SelectionKeys, Target, refuse_given};

use super::character::Wearer;
use super::motion::motion;
use super::names;
use super::piece::Piece;
use crate::cloth::PinFrame;
use crate::error::{Error, Result, Under};
use crate::file::keys::{GridPart, NamedKeys, PinKeys, RegionKeys, selectors};
use crate::{Model, limits};

#[derive(Default)]
pub(super) struct Selected {
    pub pins: Vec<Pin>,
    pub frames: Vec<PinFrame>,
    /// Every vertex that they hold, in rising order.
    pub pinned: Vec<u32>,
    pub regions: Vec<Region>,
}

/// What a pin may follow.
#[derive(Clone, Copy)]
pub(super) struct Frames<'a> {
    /// Of the scene's colliders, and then of its characters.
    pub names: &'a [&'a str],
    pub colliders: &'a [Collider],
    pub characters: &'a [Wearer],
}

/// Selects on one cloth.
pub(super) struct Selector<'a> {
    grid: Option<GridKeys>,
    piece: &'a Piece,
    pub target: Target<'a>,
}

impl<'a> Selector<'a> {
    /// Boxes find the piece's vertices at `positions`: in the world, or on a wearer that is not yet placed.
    pub fn new(grid: Option<GridKeys>, piece: &'a Piece, positions: &'a [[f32; 3]]) -> Self {
        let mut target = Target::new(positions, &piece.mesh.triangles);
        (target.added, target.colors) = (&piece.added, piece.colors.as_deref());
        Self { grid, piece, target }
    }

    /// `owner` is what errors call the keys, with their place in their list.
    pub fn select(
        &self,
        owner: (&str, usize),
        keys: &SelectionKeys<String>,
        own: &NamedKeys,
    ) -> Result<Vec<u32>> {
        let no_selector = || Error::invalid(format!("needs one of `{}`", selectors().join("`, `")));
        let named = named(keys, own, self.grid, self.piece)?;
        self.target.select(owner, keys, named)?.ok_or_else(no_selector)
    }

    pub fn pins_and_regions(
        &self,
        (pins, regions): (&Option<Vec<PinKeys>>, &Option<Vec<RegionKeys>>),
        wearer: Option<&Wearer>,
        frames: Frames,
    ) -> Result<Selected> {
        let (pins, regions) =
            (pins.as_deref().unwrap_or_default(), regions.as_deref().unwrap_or_default());
        limits::PINS.check(pins.len()).under("pin")?;
        limits::REGIONS.check(regions.len()).under("region")?;
        let (mut all, mut in_regions) = (Selected::default(), 0);
        for (index, keys) in pins.iter().enumerate() {
            let vertices = self.select(("pin", index), &keys.shared.selection, &keys.named);
            let vertices = vertices.under(index).under("pin")?;
            all.pinned.extend_from_slice(&vertices);
            limits::VERTICES.check(all.pinned.len()).under("pin")?;
            all.frames.extend(frames.of_pin(index, keys).under(index).under("pin")?);
            all.pins.push(pin(keys, vertices, wearer).under(index).under("pin")?);
        }
        all.pinned.sort_unstable();
        all.pinned.dedup();
        for (index, keys) in regions.iter().enumerate() {
            let vertices = self.select(("region", index), &keys.shared.selection, &keys.named);
            let vertices = vertices.under(index).under("region")?;
            in_regions += vertices.len();
            limits::VERTICES.check(in_regions).under("region")?;
            all.regions.push(keys.shared.region(vertices).under(index).under("region")?);
        }
        Ok(all)
    }
}

impl Frames<'_> {
    fn of_pin(self, pin: usize, keys: &PinKeys) -> Result<Option<PinFrame>> {
        let Some(choice) = &keys.shared.collider else { return Ok(None) };
        let table = names::chosen("collider or character", choice, self.names).under("collider")?;
        let table =
            table.ok_or_else(|| Error::invalid("expected a name or a place")).under("collider")?;
        if self.colliders.get(table).is_some_and(|it| it.mass.is_some()) {
            let moves = [("motion", keys.motion.is_some()), ("sway", keys.sway.is_some())];
            refuse_given(&moves, "this key is not for a pin on a solid with `mass`")?;
        }
        let character = (table + self.characters.len()).checked_sub(self.names.len());
        let joint = keys.shared.joint.as_ref().map(|name| match character {
            Some(place) => self.characters[place].joint(name),
            None => Err(Error::invalid("its `collider` is no character, and has no joints")),
        });
        Ok(Some(PinFrame { pin, table, joint: joint.transpose().under("joint")? }))
    }
}

/// Without what its `collider` gives it, which needs a world.
fn pin(keys: &PinKeys, vertices: Vec<u32>, wearer: Option<&Wearer>) -> Result<Pin> {
    let mut pin = keys.shared.timed(Pin::vertices(vertices))?;
    if let Some(keys) = &keys.motion {
        pin = pin.with_motion(motion(keys).under("motion")?);
    }
    if let Some(sway) = &keys.sway {
        pin = pin.with_sway(Sway::new(sway.amplitude, sway.angular_frequency, sway.phase_step));
    }
    if let (Some(name), None) = (&keys.shared.joint, &keys.shared.collider) {
        let unworn = || Error::invalid(format!("{FOR_WORN_CLOTH}, or a pin with a `collider`"));
        pin =
            pin.with_joint(wearer.ok_or_else(unworn).and_then(|it| it.joint(name)).under("joint")?);
    }
    Ok(pin)
}

/// The vertices of each selector that names a part of the grid or of the model.
fn named(
    shared: &SelectionKeys<String>,
    keys: &NamedKeys,
    grid: Option<GridKeys>,
    piece: &Piece,
) -> Result<Vec<Vec<u32>>> {
    let grid = || {
        grid.ok_or_else(|| {
            Error::invalid(if piece.mesh.triangles.is_empty() {
                "this is a rope, and not a grid"
            } else {
                "this cloth is a mesh, and not a grid"
            })
        })
    };
    let of_model = |name: &str, find: fn(&Model, &str) -> Result<Vec<u32>>| {
        find(piece.model.as_ref().ok_or_else(|| Error::invalid("this key is for a `mesh`"))?, name)
    };
    let selections = [
        keys.grid.map(|part| grid().map(|grid| grid_vertices(part, grid.vertices)).under("grid")),
        keys.group.as_ref().map(|name| of_model(name, Model::vertices_of).under("group")),
        (shared.material.as_ref())
            .map(|name| of_model(name, Model::vertices_of_material).under("material")),
    ];
    selections.into_iter().flatten().collect()
}

fn grid_vertices(part: GridPart, [columns, rows]: [u32; 2]) -> Vec<u32> {
    let (last_column, last_row) = (columns - 1, (rows - 1) * columns);
    let row = |first: u32| (first..first + columns).collect();
    let column = |first: u32| (0..rows).map(|row| first + row * columns).collect();
    match part {
        GridPart::FirstRow => row(0),
        GridPart::LastRow => row(last_row),
        GridPart::FirstColumn => column(0),
        GridPart::LastColumn => column(last_column),
        GridPart::FirstRowCorners => vec![0, last_column],
        GridPart::LastRowCorners => vec![last_row, last_row + last_column],
        GridPart::FirstColumnCorners => vec![0, last_row],
        GridPart::LastColumnCorners => vec![last_column, last_row + last_column],
        GridPart::Corners => vec![0, last_column, last_row, last_row + last_column],
    }
}
