//! A cloth's `pin` and `region` lists. Each becomes vertex indices here, so that copies share them.

use taffeta::{Pin, Region, Sway, Wear};
use taffeta_keys::{FOR_WORN_CLOTH, Measure, SelectionKeys, Target};

use super::character::Wearer;
use super::motion::motion;
use super::piece::Piece;
use crate::error::{Error, Result, Under};
use crate::file::keys::{ClothKeys, GridPart, NamedKeys, PinKeys, selectors};
use crate::{Model, limits};

#[derive(Default)]
pub(super) struct Selected {
    pub pins: Vec<Pin>,
    /// Every vertex that they hold, in rising order.
    pub pinned: Vec<u32>,
    pub regions: Vec<Region>,
}

/// The piece is in the world. Boxes find its vertices at `positions`: there too, or on a wearer that
/// is not yet placed.
pub(super) fn resolve(
    cloth: &ClothKeys,
    piece: &Piece,
    positions: &[[f32; 3]],
    worn: Option<(&Wearer, &Wear)>,
) -> Result<Selected> {
    let pins = cloth.pin.as_deref().unwrap_or_default();
    let regions = cloth.region.as_deref().unwrap_or_default();
    limits::PINS.check(pins.len()).under("pin")?;
    limits::REGIONS.check(regions.len()).under("region")?;
    let wearer = worn.map(|(wearer, _)| wearer);
    let measure =
        worn.map(|(wearer, wear)| move || wear.distances(&piece.mesh.positions, &wearer.collider));
    let mut target = Target::new(positions, &piece.mesh.triangles);
    (target.added, target.colors) = (&piece.added, piece.colors.as_deref());
    target.scale = wearer.map_or(1.0, |wearer| wearer.placement.scale);
    target.measure = measure.as_ref().map(|measure| measure as Measure);

    let select = |owner, keys: &SelectionKeys<String>, own: &NamedKeys| {
        let no_selector = || Error::invalid(format!("needs one of `{}`", selectors().join("`, `")));
        target.select(owner, keys, named(keys, own, cloth, piece)?)?.ok_or_else(no_selector)
    };
    let (mut all, mut in_regions) = (Selected::default(), 0);
    for (index, keys) in pins.iter().enumerate() {
        let vertices = select(("pin", index), &keys.shared.selection, &keys.named)
            .under(index)
            .under("pin")?;
        all.pinned.extend_from_slice(&vertices);
        limits::VERTICES.check(all.pinned.len()).under("pin")?;
        all.pins.push(pin(keys, vertices, wearer).under(index).under("pin")?);
    }
    all.pinned.sort_unstable();
    all.pinned.dedup();
    for (index, keys) in regions.iter().enumerate() {
        let vertices = select(("region", index), &keys.shared.selection, &keys.named)
            .under(index)
            .under("region")?;
        in_regions += vertices.len();
        limits::VERTICES.check(in_regions).under("region")?;
        all.regions.push(keys.shared.region(vertices).under(index).under("region")?);
    }
    Ok(all)
}

fn pin(keys: &PinKeys, vertices: Vec<u32>, wearer: Option<&Wearer>) -> Result<Pin> {
    let mut pin = Pin::vertices(vertices);
    if let Some(keys) = &keys.motion {
        pin = pin.with_motion(motion(keys).under("motion")?);
    }
    if let Some(sway) = &keys.sway {
        pin = pin.with_sway(Sway::new(sway.amplitude, sway.angular_frequency, sway.phase_step));
    }
    if let Some(name) = &keys.shared.joint {
        let wearer = wearer.ok_or_else(|| Error::invalid(FOR_WORN_CLOTH));
        pin = pin.with_joint(wearer.and_then(|wearer| wearer.joint(name)).under("joint")?);
    }
    Ok(pin)
}

/// The vertices of each selector that names a part of the grid or of the model.
fn named(
    shared: &SelectionKeys<String>,
    keys: &NamedKeys,
    cloth: &ClothKeys,
    piece: &Piece,
) -> Result<Vec<Vec<u32>>> {
    let grid =
        || cloth.shared.grid.ok_or_else(|| Error::invalid("this cloth is a mesh, and not a grid"));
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
