//! One `[[cloth]]`: its shape, its pins and its copies.

use taffeta::{Mesh, Pin};

use super::placement::{Placement, extent};
use super::{Meshes, hanging, models, pins, positive, refuse_given};
use crate::error::{Error, ErrorKind, Result, Under};
use crate::file::keys::{ClothKeys, CopyKeys, GridKeys};
use crate::{ClothModel, SceneCloth, limits, read_mesh};

/// Copies stand this many of their longest sides apart, so that they can swing without meeting.
const DEFAULT_SPACING_IN_SIDES: f32 = 2.5;

/// Makes a scene's cloths, and keeps their sum within the limits.
pub(super) struct ClothMaker<'a> {
    meshes: Meshes<'a>,
    cloths: u128,
    vertices: u128,
    triangles: u128,
}

impl<'a> ClothMaker<'a> {
    pub fn new(meshes: Meshes<'a>) -> Self {
        Self { meshes, cloths: 0, vertices: 0, triangles: 0 }
    }

    pub fn make(&mut self, keys: &ClothKeys) -> Result<SceneCloth> {
        let copies = keys.copies.as_ref().map_or(1, |copies| copies.count);
        if copies == 0 {
            return Err(Error::invalid("expected at least 1")).under("copies.count");
        }
        let placement = Placement::new(keys.scale, keys.rotate, keys.translate)?;
        let (model, pinned) = match (&keys.mesh, keys.grid) {
            (Some(path), None) => self.mesh_cloth(keys, path, &placement, copies)?,
            (None, Some(grid)) => self.grid_cloth(keys, grid, &placement, copies)?,
            _ => return Err(Error::invalid("needs one shape: either `mesh` or `grid`")),
        };
        let mut cloth = SceneCloth {
            model,
            mesh_file: keys.mesh.as_deref().and_then(|path| self.meshes.file(path)),
            grid: keys.grid.map(|grid| grid.vertices),
            pinned,
            copies,
            copy_spacing: [0.0; 2],
        };
        if let Some(copies) = &keys.copies {
            cloth.copy_spacing = spacing(copies, cloth.positions()).under("copies.spacing")?;
        }
        Ok(cloth)
    }

    fn mesh_cloth(
        &mut self,
        keys: &ClothKeys,
        path: &str,
        placement: &Placement,
        copies: u32,
    ) -> Result<(ClothModel, Vec<u32>)> {
        let springs = [("springs", keys.springs.is_some())];
        refuse_given(&springs, "springs need a `grid`, not a `mesh`")?;
        let file = self.meshes.file(path);
        let hang_it = file.is_none() && keys.pin.is_none();
        let mut mesh = match file {
            Some(file) => read_mesh(file).map_err(|error| ErrorKind::Mesh(error).into()),
            None => self.meshes.bare.take().ok_or_else(|| Error::invalid("the path is empty")),
        }
        .under("mesh")?;
        let [vertices, triangles] = [mesh.positions.len(), mesh.triangles.len()];
        self.count(copies, vertices as u128, triangles as u128)?;
        placement.apply(&mut mesh.positions)?;
        let (pins, pinned) = if hang_it {
            let top = hanging::vertices_to_pin(&mesh);
            (vec![Pin::vertices(top.iter().copied())], top)
        } else {
            pins::resolve(keys, &mesh.positions)?
        };
        Ok((models::fabric_cloth(keys, mesh, pins)?, pinned))
    }

    fn grid_cloth(
        &mut self,
        keys: &ClothKeys,
        grid: GridKeys,
        placement: &Placement,
        copies: u32,
    ) -> Result<(ClothModel, Vec<u32>)> {
        let [columns, rows] = grid.vertices.map(u128::from);
        let cells = columns.saturating_sub(1) * rows.saturating_sub(1);
        self.count(copies, columns * rows, 2 * cells)?;
        if let Some(springs) = &keys.springs {
            let cloth = models::spring_grid(springs, grid, placement)?;
            let (pins, pinned) = pins::resolve(keys, &cloth.positions)?;
            return Ok((models::spring_cloth(keys, springs, cloth, pins)?, pinned));
        }
        let mut mesh = Mesh::grid(grid.size, grid.vertices).under("grid")?;
        placement.apply(&mut mesh.positions)?;
        let (pins, pinned) = pins::resolve(keys, &mesh.positions)?;
        Ok((models::fabric_cloth(keys, mesh, pins)?, pinned))
    }

    fn count(&mut self, copies: u32, vertices: u128, triangles: u128) -> Result<()> {
        let copies = u128::from(copies);
        self.cloths += copies;
        self.vertices += copies * vertices;
        self.triangles += copies * triangles;
        limits::CLOTHS.check(self.cloths)?;
        limits::VERTICES.check(self.vertices)?;
        limits::TRIANGLES.check(self.triangles)
    }
}

fn spacing(keys: &CopyKeys, positions: &[[f32; 3]]) -> Result<[f32; 2]> {
    let Some(spacing) = &keys.spacing else {
        let longest_side = extent(positions.iter().copied()).max_element();
        return Ok([DEFAULT_SPACING_IN_SIDES * longest_side; 2]);
    };
    let [across, along] = spacing.each();
    Ok([positive(across, " m")?, positive(along, " m")?])
}
