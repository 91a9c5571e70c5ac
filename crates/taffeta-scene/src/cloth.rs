//! A cloth of a scene, ready for the engine.

use std::path::PathBuf;

use taffeta::{Cloth, ColliderId, SpringCloth, Wear, World};

/// One `[[cloth]]` of a scene, in world space.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SceneCloth {
    /// The first copy, as the engine takes it.
    pub model: ClothModel,
    /// The file that its `mesh` key names.
    pub mesh_file: Option<PathBuf>,
    /// Its columns and rows, if it is a grid.
    pub grid: Option<[u32; 2]>,
    /// The vertices that its pins hold, in rising order.
    pub pinned: Vec<u32>,
    /// How many cloths it makes in the world, one after another.
    pub copies: u32,
    /// The place among the scene's [characters](crate::Scene::characters) of the one that wears it.
    pub worn_by: Option<usize>,
    /// How that character wears it.
    pub wear: Option<Wear>,
    /// Between copies, along x and z.
    pub(crate) copy_spacing: [f32; 2],
}

/// A cloth in one of the engine's models.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum ClothModel {
    /// Any mesh, on the fabric solver.
    Fabric(Cloth),
    /// A grid of masses and springs.
    Springs(SpringCloth),
}

impl SceneCloth {
    /// Where the vertices of the first copy start, in metres.
    pub fn positions(&self) -> &[[f32; 3]] {
        match &self.model {
            ClothModel::Fabric(cloth) => &cloth.mesh.positions,
            ClothModel::Springs(cloth) => &cloth.positions,
        }
    }

    pub(crate) fn add_to(
        &self,
        world: &mut World,
        characters: &[ColliderId],
    ) -> taffeta::Result<()> {
        if let (ClothModel::Fabric(cloth), Some(wearer), Some(wear)) =
            (&self.model, self.worn_by, &self.wear)
        {
            return world.add_worn_cloth(cloth, characters[wearer], wear).map(drop);
        }
        self.model.add_to(world)?;
        if self.copies == 1 {
            return Ok(());
        }
        // A square keeps the copies nearer the origin than a row would, where floats are finer.
        let columns = (self.copies - 1).isqrt() + 1;
        let mut copy = self.model.clone();
        for index in 1..self.copies {
            let across = (index % columns) as f32 * self.copy_spacing[0];
            let along = (index / columns) as f32 * self.copy_spacing[1];
            for (moved, &[x, y, z]) in copy.positions_mut().iter_mut().zip(self.positions()) {
                *moved = [x + across, y, z + along];
            }
            copy.add_to(world)?;
        }
        Ok(())
    }
}

impl ClothModel {
    fn positions_mut(&mut self) -> &mut [[f32; 3]] {
        match self {
            Self::Fabric(cloth) => &mut cloth.mesh.positions,
            Self::Springs(cloth) => &mut cloth.positions,
        }
    }

    fn add_to(&self, world: &mut World) -> taffeta::Result<()> {
        match self {
            Self::Fabric(cloth) => world.add_cloth(cloth),
            Self::Springs(cloth) => world.add_spring_cloth(cloth),
        }
        .map(drop)
    }
}
