//! A cloth's `pin` list. Every pin becomes vertex indices here, so that copies share them.

use taffeta::{Pin, Sway};

use super::motion::motion;
use crate::error::{Error, Result, Under};
use crate::file::keys::{ClothKeys, GridPart, PinKeys};
use crate::limits;

/// The cloth's pins, and every vertex that they hold, in rising order.
pub(super) fn resolve(cloth: &ClothKeys, positions: &[[f32; 3]]) -> Result<(Vec<Pin>, Vec<u32>)> {
    let list = cloth.pin.as_deref().unwrap_or_default();
    limits::PINS.check(list.len()).under("pin")?;
    let grid = cloth.grid.map(|grid| grid.vertices);
    let (mut pins, mut pinned) = (Vec::new(), Vec::new());
    for (index, keys) in list.iter().enumerate() {
        let vertices = select(index, keys, grid, positions).under(index).under("pin")?;
        pinned.extend_from_slice(&vertices);
        limits::VERTICES.check(pinned.len()).under("pin")?;
        let mut pin = Pin::vertices(vertices);
        if let Some(keys) = &keys.motion {
            pin = pin.with_motion(motion(keys).under("motion").under(index).under("pin")?);
        }
        pins.push(match &keys.sway {
            Some(sway) => {
                pin.with_sway(Sway::new(sway.amplitude, sway.angular_frequency, sway.phase_step))
            }
            None => pin,
        });
    }
    pinned.sort_unstable();
    pinned.dedup();
    Ok((pins, pinned))
}

fn select(
    index: usize,
    keys: &PinKeys,
    grid: Option<[u32; 2]>,
    positions: &[[f32; 3]],
) -> Result<Vec<u32>> {
    let pin = match (keys.inside, &keys.vertices, keys.grid) {
        (Some(inside), None, None) => Pin::inside(inside.min, inside.max),
        (None, Some(vertices), None) => Pin::vertices(vertices.iter().copied()),
        (None, None, Some(part)) => {
            let no_grid = || Error::invalid("this cloth is a mesh; use `box` or `vertices`");
            Pin::vertices(grid_vertices(part, grid.ok_or_else(no_grid).under("grid")?))
        }
        _ => {
            return Err(Error::invalid("needs exactly one of `box`, `vertices` and `grid`"));
        }
    };
    Ok(pin.select(positions).map_err(|error| renumber(error, index))?)
}

/// The engine takes a pin that it is shown alone for the first of its list.
fn renumber(mut error: taffeta::Error, index: usize) -> taffeta::Error {
    match &mut error {
        taffeta::Error::EmptyPin { pin, .. } => *pin = index,
        taffeta::Error::IndexOutOfRange { name, .. } => *name = format!("pin {index}"),
        _ => {}
    }
    error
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
