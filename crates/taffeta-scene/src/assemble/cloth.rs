//! One `[[cloth]]`: its shape, its pins and its copies.

use glam::Vec3;
use taffeta::{Mesh, Pin};
use taffeta_keys::{GridKeys, Measure, Placement, positive, refuse_given, scale_rest_shape};
use taffeta_render::Appearance;

use super::character::{Wearer, Worn};
use super::library::Library;
use super::piece::Piece;
use super::selections::{Frames, Selected, Selector};
use super::stitches::{self, Stitcher};
use super::{copies, hanging, models, pattern, wear};
use crate::error::{Error, ErrorKind, Result, Under};
use crate::file::keys::{ClothKeys, SpringKeys};
use crate::{ClothModel, SceneCloth, limits};

/// Makes a scene's cloths, and keeps their sum within the limits.
pub(super) struct ClothMaker<'a> {
    wearers: &'a [Wearer],
    frames: Frames<'a>,
    pub stitcher: Stitcher<'a>,
    /// Of the cloth that is being made: its place, and its copies.
    index: usize,
    copies: u128,
    cloths: u128,
    vertices: u128,
    triangles: u128,
    sewn_vertices: usize,
}

impl<'a> ClothMaker<'a> {
    pub fn new(frames: Frames<'a>, stitcher: Stitcher<'a>) -> Self {
        Self {
            wearers: frames.characters,
            frames,
            stitcher,
            index: 0,
            copies: 1,
            cloths: 0,
            vertices: 0,
            triangles: 0,
            sewn_vertices: 0,
        }
    }

    pub fn make(
        &mut self,
        (index, keys): (usize, &ClothKeys),
        worn: Option<Worn>,
        library: &mut Library,
    ) -> Result<(SceneCloth, Option<Appearance>)> {
        self.index = index;
        if keys.pattern.is_none() {
            keys.shared.refuse_sewing()?;
        }
        let wearers_copies = worn.map(|worn| self.wearers[worn.by].copies);
        let own_copies = copies::count(keys.copies.as_ref())?;
        self.copies = wearers_copies.map_or(own_copies, |copies| copies.count).into();
        self.cloths += self.copies;
        limits::CLOTHS.check(self.cloths)?;
        match worn {
            None => keys.shared.wear.refuse_unworn()?,
            Some(_) => {
                let reason = "this key is not for cloth that is `worn_by` a character";
                refuse_given(&[("springs", keys.springs.is_some())], reason)?;
                let reason = format!("{reason}; give the character `copies`");
                refuse_given(&[("copies", keys.copies.is_some())], &reason)?;
            }
        }
        let placement = keys.shared.placement.placement()?;
        let own_part_of = worn.filter(|worn| worn.is_own_part).map(|worn| &self.wearers[worn.by]);
        let (mut cloth, appearance) = match (&keys.springs, keys.shared.grid) {
            (Some(springs), Some(grid)) if keys.mesh.is_none() && keys.pattern.is_none() => {
                self.count_grid(keys, grid)?;
                (self.spring_cloth(keys, springs, grid, &placement)?, None)
            }
            _ => {
                let mut piece = self.piece(keys, worn, library)?;
                let rest_mesh =
                    keys.rest_mesh.as_ref().map(|path| library.rest_mesh(path, &keys.model));
                piece.rest_mesh = rest_mesh.transpose().under("rest_mesh")?;
                self.fabric_cloth(keys, piece, &placement, worn)?
            }
        };
        cloth.mesh_file = match own_part_of {
            Some(wearer) => wearer.file.clone(),
            None => keys.mesh.as_deref().and_then(|path| library.file(path)),
        };
        let own = || copies::copies(keys.copies.as_ref(), cloth.positions());
        let copies = wearers_copies.map_or_else(own, Ok)?;
        (cloth.copies, cloth.copy_spacing) = (copies.count, copies.spacing);
        Ok((cloth, appearance))
    }

    /// Only a pattern's is placed already.
    fn piece(
        &mut self,
        keys: &ClothKeys,
        worn: Option<Worn>,
        library: &mut Library,
    ) -> Result<Piece> {
        let wearer = worn.map(|worn| &self.wearers[worn.by]);
        let own_part_of = wearer.filter(|_| worn.is_some_and(|worn| worn.is_own_part));
        match (own_part_of, &keys.mesh, keys.shared.grid, &keys.pattern) {
            (Some(wearer), .., None) => wear::own_parts(keys, wearer),
            (None, Some(path), None, None) => {
                let springs = [("springs", keys.springs.is_some())];
                refuse_given(&springs, "springs need a `grid`, not a `mesh`")?;
                let model = keys.model.select(&library.open(path, &keys.model)?, &[])?;
                Ok(Piece::of(if worn.is_some() { model.at_rest() } else { model }))
            }
            (None, None, Some(grid), None) => {
                self.count_grid(keys, grid)?;
                Ok(Piece::plain(Mesh::grid(grid.size, grid.vertices).under("grid")?))
            }
            (None, None, None, Some(path)) => {
                let characters = self.wearers.iter().map(|wearer| &wearer.collider);
                let all = self.frames.colliders.iter().chain(characters).cloned();
                let piece = pattern::sew((keys, path), wearer, all, library)?;
                self.sewn_vertices += piece.mesh.positions.len();
                limits::SEWN_VERTICES.check(self.sewn_vertices).map(|()| piece)
            }
            _ => {
                let own = if worn.is_some() { ", or the wearer's own `parts`" } else { "" };
                Err(Error::invalid(format!(
                    "needs one shape: either `mesh`, `grid` or `pattern`{own}"
                )))
            }
        }
    }

    fn fabric_cloth(
        &mut self,
        keys: &ClothKeys,
        mut piece: Piece,
        placement: &Placement,
        worn: Option<Worn>,
    ) -> Result<(SceneCloth, Option<Appearance>)> {
        let wearer = worn.map(|worn| &self.wearers[worn.by]);
        let given = piece.mesh.positions.clone();
        if keys.pattern.is_none() {
            placement.apply(&mut piece.mesh.positions)?;
        }
        let origin = match wearer.filter(|_| keys.shared.wear.is_placed()) {
            Some(wearer) => wear::place(keys, &mut piece.mesh, wearer)?,
            None => [0.0; 3],
        };
        let edge_length = keys.shared.edge_length.map(|it| positive(it, " m"));
        let edge_length = edge_length.transpose().under("edge_length")?;
        if keys.refine == Some(true) {
            let rests = [
                ("rest_mesh", keys.rest_mesh.is_some()),
                ("rest_uvs", keys.shared.rest_uvs.is_some()),
            ];
            refuse_given(&rests, "this key is not for a mesh that is refined")?;
            let no_length = || Error::invalid("needs an `edge_length` to refine to");
            let length = edge_length.ok_or_else(no_length).under("refine")?;
            let scale = wearer.map_or(1.0, |wearer| wearer.placement.scale);
            piece.refine(length / scale).under("edge_length")?;
        }
        if keys.shared.grid.is_none() {
            let [vertices, triangles] = [piece.mesh.positions.len(), piece.mesh.triangles.len()];
            self.count(vertices as u128, triangles as u128)?;
        }

        let (mut unplaced, mut wear) = (None, None);
        if let Some(wearer) = wearer {
            unplaced = Some(piece.mesh.positions.clone());
            wearer.placement.apply(&mut piece.mesh.positions)?;
            wear = Some(wear::wear(keys, &mut piece, wearer)?);
        }
        let positions = unplaced.as_ref().unwrap_or(&piece.mesh.positions);
        let measure = wearer.zip(wear.as_ref());
        let measure =
            measure.map(|(it, wear)| || wear.distances(&piece.mesh.positions, &it.collider));
        let mut selector = Selector::new(keys.shared.grid, &piece, positions);
        selector.target.scale = wearer.map_or(1.0, |wearer| wearer.placement.scale);
        selector.target.measure = measure.as_ref().map(|measure| measure as Measure);
        let Selected { mut pins, frames, mut pinned, regions } =
            selector.pins_and_regions((&keys.pin, &keys.region), wearer, self.frames)?;
        self.stitcher.select_on(self.index, &selector);
        let (own_stitches, hint) = stitches::own_pairs(keys, &piece)?;
        if keys.mesh.as_deref() == Some("") && keys.pin.is_none() {
            pinned = hanging::vertices_to_pin(&piece.mesh);
            pins = vec![Pin::vertices(pinned.iter().copied())];
        }

        let cuts = piece.cuts().into();
        let mut cloth = models::fabric_cloth(keys, piece.mesh, pins)?;
        (cloth.rest_mesh, cloth.regions) = (piece.rest_mesh, regions);
        scale_rest_shape(&mut cloth, &given);
        if let Some((wearer, wear)) = wearer.zip(wear.as_ref()) {
            cloth.warp = (wearer.placement.rotation() * Vec3::from(cloth.warp)).into();
            wear.validate(&cloth, &wearer.collider)?;
        } else if !is_plain_grid(keys) {
            // Checking a surface takes seconds at the largest sizes, and a grid's is sound.
            cloth.validate()?;
        }
        if let Some(appearance) = piece.appearance.as_mut().filter(|_| colors_are_a_mask(keys)) {
            appearance.vertex_colors = None;
        }
        let cloth = entry(keys, ClothModel::Fabric(cloth), pinned);
        Ok((
            SceneCloth {
                worn_by: worn.map(|worn| worn.by),
                wear,
                origin,
                cuts,
                frames,
                own_stitches,
                hint,
                ..cloth
            },
            piece.appearance,
        ))
    }

    fn spring_cloth(
        &mut self,
        keys: &ClothKeys,
        springs: &SpringKeys,
        grid: GridKeys,
        placement: &Placement,
    ) -> Result<SceneCloth> {
        let cloth = models::spring_grid(springs, grid, placement)?;
        let mut mesh = Mesh::grid(grid.size, grid.vertices).under("grid")?;
        mesh.positions.clone_from(&cloth.positions);
        let piece = Piece::plain(mesh);
        let selector = Selector::new(keys.shared.grid, &piece, &piece.mesh.positions);
        let Selected { pins, frames, pinned, .. } =
            selector.pins_and_regions((&keys.pin, &keys.region), None, self.frames)?;
        self.stitcher.select_on(self.index, &selector);
        stitches::own_pairs(keys, &piece)?;
        Ok(SceneCloth {
            frames,
            ..entry(keys, models::spring_cloth(keys, springs, cloth, pins)?, pinned)
        })
    }

    /// Counts a rope's copies and their vertices.
    pub fn count_rope(&mut self, rope: &SceneCloth) -> Result<()> {
        self.copies = rope.copies.into();
        self.cloths += self.copies;
        limits::CLOTHS.check(self.cloths)?;
        self.count(rope.positions().len() as u128, 0)
    }

    /// Before the grid is made.
    fn count_grid(&mut self, keys: &ClothKeys, grid: GridKeys) -> Result<()> {
        keys.model.refuse_all()?;
        let refine = [("refine", keys.refine == Some(true))];
        refuse_given(&refine, "this key is for a `mesh`; a grid has its `vertices`")?;
        let [columns, rows] = grid.vertices.map(u128::from);
        let cells = columns.saturating_sub(1) * rows.saturating_sub(1);
        self.count(columns * rows, 2 * cells)
    }

    fn count(&mut self, vertices: u128, triangles: u128) -> Result<()> {
        self.vertices += self.copies * vertices;
        self.triangles += self.copies * triangles;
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

fn entry(keys: &ClothKeys, model: ClothModel, pinned: Vec<u32>) -> SceneCloth {
    SceneCloth {
        grid: keys.shared.grid.map(|grid| grid.vertices),
        is_asleep: keys.shared.asleep == Some(true),
        ..SceneCloth::new(model, pinned)
    }
}

fn is_plain_grid(keys: &ClothKeys) -> bool {
    let rests_as_it_starts = keys.rest_mesh.is_none()
        && keys.shared.rest_uvs.is_none()
        && keys.region.is_none()
        && keys.shared.tear_strain.is_none();
    let has_air = keys.shared.pressure.is_some() || keys.shared.trapped_gas.is_some();
    keys.shared.grid.is_some()
        && keys.shared.edge_length.is_none()
        && rests_as_it_starts
        && !has_air
}

/// Vertex colours that select vertices, or say how far to stray, were not painted to be seen.
fn colors_are_a_mask(keys: &ClothKeys) -> bool {
    let pins = keys.pin.iter().flatten().map(|pin| &pin.shared.selection);
    let regions = keys.region.iter().flatten().map(|region| &region.shared.selection);
    pins.chain(regions).any(|selection| selection.color.is_some()) || keys.shared.wear.is_painted()
}
