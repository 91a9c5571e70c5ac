//! A cloth's `pin` list. Every pin becomes vertex indices here, so that copies share them.

use std::cell::OnceCell;

use taffeta::{Pin, Sway, Wear};

use super::character::Wearer;
use super::motion::motion;
use super::piece::Piece;
use super::{names, not_negative};
use crate::error::{Error, Result, Under};
use crate::file::Color;
use crate::file::keys::{ClothKeys, GridPart, PinKeys, SELECTORS};
use crate::{Model, limits};

/// Wide enough for the soft edge of a brush, and narrow enough to tell six or so colours apart.
const COLOR_TOLERANCE: f32 = 0.25;

/// What pins select from.
pub(super) struct Target<'a> {
    /// In the world.
    piece: &'a Piece,
    /// Where boxes find its vertices: in the world, or on a wearer that is not yet placed.
    positions: &'a [[f32; 3]],
    worn: Option<(&'a Wearer, &'a Wear)>,
    /// From the wearer's body, in m.
    distances: OnceCell<Vec<f32>>,
}

/// The cloth's pins, and every vertex that they hold, in rising order.
pub(super) fn resolve(cloth: &ClothKeys, target: &Target) -> Result<(Vec<Pin>, Vec<u32>)> {
    let list = cloth.pin.as_deref().unwrap_or_default();
    limits::PINS.check(list.len()).under("pin")?;
    let grid = cloth.grid.map(|grid| grid.vertices);
    let (mut pins, mut pinned) = (Vec::new(), Vec::new());
    for (index, keys) in list.iter().enumerate() {
        let vertices = target.select(index, keys, grid).under(index).under("pin")?;
        pinned.extend_from_slice(&vertices);
        limits::VERTICES.check(pinned.len()).under("pin")?;
        pins.push(target.pin(keys, vertices).under(index).under("pin")?);
    }
    pinned.sort_unstable();
    pinned.dedup();
    Ok((pins, pinned))
}

impl<'a> Target<'a> {
    pub fn new(
        piece: &'a Piece,
        positions: &'a [[f32; 3]],
        worn: Option<(&'a Wearer, &'a Wear)>,
    ) -> Self {
        Self { piece, positions, worn, distances: OnceCell::new() }
    }

    fn pin(&self, keys: &PinKeys, vertices: Vec<u32>) -> Result<Pin> {
        let mut pin = Pin::vertices(vertices);
        if let Some(keys) = &keys.motion {
            pin = pin.with_motion(motion(keys).under("motion")?);
        }
        if let Some(sway) = &keys.sway {
            pin = pin.with_sway(Sway::new(sway.amplitude, sway.angular_frequency, sway.phase_step));
        }
        if let Some(name) = &keys.joint {
            let joints = &self.worn().under("joint")?.0.character().joints;
            let joints: Vec<&str> = joints.iter().map(|joint| joint.name.as_str()).collect();
            pin = pin.with_joint(names::place_of("joint", name, &joints).under("joint")? as u32);
        }
        Ok(pin)
    }

    /// The vertices that all of the pin's selectors find, in the order of the first.
    fn select(&self, index: usize, keys: &PinKeys, grid: Option<[u32; 2]>) -> Result<Vec<u32>> {
        let by_engine = |pin: Pin, among: &[[f32; 3]]| {
            pin.select(among).map_err(|error| Error::from(renumber(error, index)))
        };
        let given = &self.positions[..self.piece.given_vertices()];
        let listed = |list: &Vec<u32>| by_engine(Pin::vertices(list.iter().copied()), given);
        let no_grid = || Error::invalid("this cloth is a mesh, and not a grid");
        let of_grid = |part| Ok(grid_vertices(part, grid.ok_or_else(no_grid)?));
        let selections = [
            keys.vertices.as_ref().map(|list| Ok(self.piece.with_added(listed(list)?))),
            keys.grid.map(|part| Result::under(of_grid(part), "grid")),
            keys.inside.map(|it| by_engine(Pin::in_box(it.min, it.max), self.positions)),
            keys.top.map(|depth| self.top(depth).under("top")),
            keys.near_body.map(|distance| self.near_body(distance).under("near_body")),
            keys.color.map(|color| self.painted(color).under("color")),
            keys.group.as_ref().map(|name| self.named(name, Model::vertices_of).under("group")),
            (keys.material.as_ref())
                .map(|name| self.named(name, Model::vertices_of_material).under("material")),
        ];
        let mut selections = selections.into_iter().flatten();
        let no_selector = || Error::invalid(format!("needs one of `{}`", SELECTORS.join("`, `")));
        let mut vertices = selections.next().ok_or_else(no_selector)??;
        for others in selections {
            let mut others = others?;
            others.sort_unstable();
            vertices.retain(|vertex| others.binary_search(vertex).is_ok());
        }
        not_empty(vertices, || "no vertex is selected by all of its keys".into())
    }

    fn worn(&self) -> Result<(&Wearer, &Wear)> {
        self.worn
            .ok_or_else(|| Error::invalid("this key is for cloth that is `worn_by` a character"))
    }

    fn top(&self, depth: f32) -> Result<Vec<u32>> {
        let scale = self.worn.map_or(1.0, |(wearer, _)| wearer.placement.scale);
        let depth = not_negative(depth, " m")? / scale;
        // A stray vertex that no triangle uses is not the top of the cloth.
        let mut used = self.piece.mesh.triangles.as_flattened().to_vec();
        used.sort_unstable();
        used.dedup();
        let height = |vertex: u32| self.positions[vertex as usize][1];
        let highest = used.iter().copied().map(height).fold(f32::MIN, f32::max);
        used.retain(|&vertex| height(vertex) >= highest - depth);
        Ok(used)
    }

    fn near_body(&self, distance: f32) -> Result<Vec<u32>> {
        let (distance, (wearer, wear)) = (not_negative(distance, " m")?, self.worn()?);
        let distances = match self.distances.get() {
            Some(known) => known,
            None => {
                let found = wear.distances(&self.piece.mesh.positions, &wearer.collider)?;
                self.distances.get_or_init(|| found)
            }
        };
        not_empty(places(distances, |&it| it <= distance), || {
            let least = distances.iter().copied().fold(f32::INFINITY, f32::min);
            format!(
                "the nearest vertex is {least:.3} m from the body; check `unit` and `translate`"
            )
        })
    }

    fn painted(&self, Color(wanted): Color) -> Result<Vec<u32>> {
        let colors = self.piece.colors()?;
        let difference =
            |color: &[f32; 4]| (0..3).map(|k| (color[k] - wanted[k]).abs()).fold(0.0, f32::max);
        not_empty(places(colors, |color| difference(color) <= COLOR_TOLERANCE), || {
            let nearest = colors.iter().min_by(|a, b| difference(a).total_cmp(&difference(b)));
            format!("the nearest vertex colour is {:.2?}", nearest.map_or(&[][..], |it| &it[..3]))
        })
    }

    fn named(&self, name: &str, find: fn(&Model, &str) -> Result<Vec<u32>>) -> Result<Vec<u32>> {
        let no_model = || Error::invalid("this key is for a `mesh`");
        let model = self.piece.model.as_ref().ok_or_else(no_model)?;
        Ok(self.piece.with_added(find(model, name)?))
    }
}

fn places<T>(items: &[T], holds: impl Fn(&T) -> bool) -> Vec<u32> {
    (0..).zip(items).filter_map(|(place, item)| holds(item).then_some(place)).collect()
}

fn not_empty(vertices: Vec<u32>, reason: impl FnOnce() -> String) -> Result<Vec<u32>> {
    if vertices.is_empty() {
        return Err(Error::invalid(format!("it selects nothing: {}", reason())));
    }
    Ok(vertices)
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
