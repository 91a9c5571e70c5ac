//! One `[[cloth]]`: its shape, its pins and its copies.

use glam::Vec3;
use taffeta::{Mesh, Pin};
use taffeta_render::Appearance;

use super::character::{Wearer, Worn};
use super::library::{Library, Reading};
use super::piece::Piece;
use super::pins::{self, Target};
use super::placement::{Placement, extent};
use super::{hanging, models, positive, refuse_given, wear};
use crate::error::{Error, ErrorKind, Result, Under};
use crate::file::OneOr;
use crate::file::keys::{ClothKeys, CopyKeys, GridKeys, SpringKeys};
use crate::{ClothModel, SceneCloth, limits};

/// Copies stand this many of their longest sides apart, so that they can swing without meeting.
const DEFAULT_SPACING_IN_SIDES: f32 = 2.5;

pub(super) fn reading(keys: &ClothKeys) -> Reading<'_> {
    Reading::new(&keys.parts, &keys.without, keys.unit, keys.up)
}

/// Makes a scene's cloths, and keeps their sum within the limits.
pub(super) struct ClothMaker<'a> {
    wearers: &'a [Wearer],
    cloths: u128,
    vertices: u128,
    triangles: u128,
}

impl<'a> ClothMaker<'a> {
    pub fn new(wearers: &'a [Wearer]) -> Self {
        Self { wearers, cloths: 0, vertices: 0, triangles: 0 }
    }

    pub fn make(
        &mut self,
        keys: &ClothKeys,
        worn: Option<Worn>,
        library: &mut Library,
    ) -> Result<(SceneCloth, Option<Appearance>)> {
        if copies(keys) == 0 {
            return Err(Error::invalid("expected at least 1")).under("copies.count");
        }
        self.cloths += u128::from(copies(keys));
        limits::CLOTHS.check(self.cloths)?;
        match worn {
            None => wear::refuse_unworn(keys)?,
            Some(_) => refuse_given(
                &[("copies", keys.copies.is_some()), ("springs", keys.springs.is_some())],
                "this key is not for cloth that is `worn_by` a character",
            )?,
        }
        let placement = Placement::new(keys.scale, keys.rotate, keys.translate)?;
        let own_part_of = worn.filter(|worn| worn.is_own_part).map(|worn| &self.wearers[worn.by]);
        let (mut cloth, appearance) = match (own_part_of, &keys.mesh, keys.grid, &keys.springs) {
            (Some(wearer), ..) => {
                self.fabric_cloth(keys, wear::own_parts(keys, wearer)?, &placement, worn)?
            }
            (None, Some(path), None, springs) => {
                let springs = [("springs", springs.is_some())];
                refuse_given(&springs, "springs need a `grid`, not a `mesh`")?;
                let model = reading(keys).select(&library.open(path, &reading(keys))?, &[])?;
                let model = if worn.is_some() { model.at_rest() } else { model };
                self.fabric_cloth(keys, Piece::of(model), &placement, worn)?
            }
            (None, None, Some(grid), Some(springs)) => {
                self.count_grid(keys, grid)?;
                (spring_cloth(keys, springs, grid, &placement)?, None)
            }
            (None, None, Some(grid), None) => {
                self.count_grid(keys, grid)?;
                let mesh = Mesh::grid(grid.size, grid.vertices).under("grid")?;
                self.fabric_cloth(keys, Piece::plain(mesh), &placement, worn)?
            }
            _ => {
                let own = if worn.is_some() { ", or the wearer's own `parts`" } else { "" };
                return Err(Error::invalid(format!(
                    "needs one shape: either `mesh` or `grid`{own}"
                )));
            }
        };
        cloth.mesh_file = match own_part_of {
            Some(wearer) => wearer.file.clone(),
            None => keys.mesh.as_deref().and_then(|path| library.file(path)),
        };
        if let Some(copies) = &keys.copies {
            cloth.copy_spacing = spacing(copies, cloth.positions()).under("copies.spacing")?;
        }
        Ok((cloth, appearance))
    }

    fn fabric_cloth(
        &mut self,
        keys: &ClothKeys,
        mut piece: Piece,
        placement: &Placement,
        worn: Option<Worn>,
    ) -> Result<(SceneCloth, Option<Appearance>)> {
        let wearer = worn.map(|worn| &self.wearers[worn.by]);
        placement.apply(&mut piece.mesh.positions)?;
        let edge_length = keys.edge_length.map(|it| positive(it, " m"));
        let edge_length = edge_length.transpose().under("edge_length")?;
        if keys.refine == Some(true) {
            let no_length = || Error::invalid("needs an `edge_length` to refine to");
            let length = edge_length.ok_or_else(no_length).under("refine")?;
            let scale = wearer.map_or(1.0, |wearer| wearer.placement.scale);
            piece.refine(length / scale).under("edge_length")?;
        }
        if keys.grid.is_none() {
            let [vertices, triangles] = [piece.mesh.positions.len(), piece.mesh.triangles.len()];
            self.count(keys, vertices as u128, triangles as u128)?;
        }

        let (mut unplaced, mut wear) = (None, None);
        if let Some(wearer) = wearer {
            unplaced = Some(piece.mesh.positions.clone());
            wearer.placement.apply(&mut piece.mesh.positions)?;
            wear = Some(wear::wear(keys, &mut piece)?);
        }
        let is_bare = keys.mesh.as_deref() == Some("");
        let (pins, pinned) = if is_bare && keys.pin.is_none() {
            let top = hanging::vertices_to_pin(&piece.mesh);
            (vec![Pin::vertices(top.iter().copied())], top)
        } else {
            let positions = unplaced.as_ref().unwrap_or(&piece.mesh.positions);
            let worn = wearer.zip(wear.as_ref());
            pins::resolve(keys, &Target::new(&piece, positions, worn))?
        };

        let mut cloth = models::fabric_cloth(keys, piece.mesh, pins)?;
        if let Some((wearer, wear)) = wearer.zip(wear.as_ref()) {
            cloth.warp = (wearer.placement.rotation() * Vec3::from(cloth.warp)).into();
            wear.validate(&cloth, &wearer.collider)?;
        } else if keys.grid.is_none() || keys.edge_length.is_some() {
            // Checking a surface takes seconds at the largest sizes, and a grid's is sound.
            cloth.validate()?;
        }
        if let Some(appearance) = piece.appearance.as_mut().filter(|_| colors_are_a_mask(keys)) {
            appearance.vertex_colors = None;
        }
        let cloth = entry(keys, ClothModel::Fabric(cloth), pinned);
        Ok((SceneCloth { worn_by: worn.map(|worn| worn.by), wear, ..cloth }, piece.appearance))
    }

    /// Before the grid is made.
    fn count_grid(&mut self, keys: &ClothKeys, grid: GridKeys) -> Result<()> {
        reading(keys).refuse_all()?;
        let refine = [("refine", keys.refine == Some(true))];
        refuse_given(&refine, "this key is for a `mesh`; a grid has its `vertices`")?;
        let [columns, rows] = grid.vertices.map(u128::from);
        let cells = columns.saturating_sub(1) * rows.saturating_sub(1);
        self.count(keys, columns * rows, 2 * cells)
    }

    fn count(&mut self, keys: &ClothKeys, vertices: u128, triangles: u128) -> Result<()> {
        let copies = u128::from(copies(keys));
        self.vertices += copies * vertices;
        self.triangles += copies * triangles;
        limits::VERTICES.check(self.vertices)?;
        limits::TRIANGLES.check(self.triangles)
    }
}

/// Beside an `edge_length`, the engine's "too large" would seem to be said of the length.
pub(super) fn too_fine(error: Error) -> Error {
    let wording = match error.kind() {
        ErrorKind::Engine(taffeta::Error::TooLarge { what, needed, limit, .. })
            if what.contains("edge length") =>
        {
            format!("too many triangles: {what} would be {needed}, and the limit is {limit}")
        }
        _ => return error,
    };
    error.worded(wording)
}

fn spring_cloth(
    keys: &ClothKeys,
    springs: &SpringKeys,
    grid: GridKeys,
    placement: &Placement,
) -> Result<SceneCloth> {
    let cloth = models::spring_grid(springs, grid, placement)?;
    let mut mesh = Mesh::grid(grid.size, grid.vertices).under("grid")?;
    mesh.positions.clone_from(&cloth.positions);
    let piece = Piece::plain(mesh);
    let (pins, pinned) = pins::resolve(keys, &Target::new(&piece, &cloth.positions, None))?;
    Ok(entry(keys, models::spring_cloth(keys, springs, cloth, pins)?, pinned))
}

fn entry(keys: &ClothKeys, model: ClothModel, pinned: Vec<u32>) -> SceneCloth {
    SceneCloth {
        model,
        mesh_file: None,
        grid: keys.grid.map(|grid| grid.vertices),
        pinned,
        copies: copies(keys),
        worn_by: None,
        wear: None,
        copy_spacing: [0.0; 2],
    }
}

fn copies(keys: &ClothKeys) -> u32 {
    keys.copies.as_ref().map_or(1, |copies| copies.count)
}

/// Vertex colours that say where to pin, or how far to stray, were not painted to be seen.
fn colors_are_a_mask(keys: &ClothKeys) -> bool {
    keys.pin.iter().flatten().any(|pin| pin.color.is_some())
        || matches!(&keys.max_distance, Some(OneOr::Many(table)) if table.painted.is_some())
}

fn spacing(keys: &CopyKeys, positions: &[[f32; 3]]) -> Result<[f32; 2]> {
    let Some(spacing) = &keys.spacing else {
        let longest_side = extent(positions.iter().copied()).max_element();
        return Ok([DEFAULT_SPACING_IN_SIDES * longest_side; 2]);
    };
    let [across, along] = spacing.each();
    Ok([positive(across, " m")?, positive(along, " m")?])
}
