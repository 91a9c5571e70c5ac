//! A cloth of a scene, ready for the engine.

use std::path::PathBuf;
use std::sync::Arc;

use taffeta::{Cloth, ClothId, ColliderId, Ignore, Pin, Rope, SpringCloth, Wear, World};
use taffeta_keys::{SelectedSide, Thread};
use taffeta_render::Cut;

use crate::copies::Copies;

/// Copies are made about this many vertices at a time.
const BATCH_VERTICES: usize = 1 << 18;

/// One `[[cloth]]` or `[[rope]]` of a scene, in world space.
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
    /// What its `translate` counts from: its `at_joint` on the wearer, before that is placed itself.
    pub origin: [f32; 3],
    pub(crate) is_asleep: bool,
    pub(crate) cuts: Arc<[Cut]>,
    pub(crate) ignored: Vec<Ignored>,
    pub(crate) frames: Vec<PinFrame>,
    /// The pairs of vertices that its own file sews.
    pub(crate) own_stitches: Vec<[u32; 2]>,
    /// What the user is yet to be told of it.
    pub(crate) hint: Option<String>,
    /// Between copies, along x and z.
    pub(crate) copy_spacing: [f32; 2],
}

/// Something that a cloth passes through.
#[derive(Clone, Debug)]
pub(crate) struct Ignored {
    /// The place of its table, among those of colliders and then of characters.
    pub table: usize,
    pub what: Ignore,
}

/// The collider that a pin goes with, which has no id before there is a world.
#[derive(Clone, Debug)]
pub(crate) struct PinFrame {
    /// Its place in the cloth's list.
    pub pin: usize,
    /// As for what is ignored.
    pub table: usize,
    pub joint: Option<u32>,
}

/// A cloth in one of the engine's models.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum ClothModel {
    /// Any mesh, on the fabric solver.
    Fabric(Cloth),
    /// A grid of masses and springs.
    Springs(SpringCloth),
    /// Strands, with a line for each.
    Rope(Rope),
}

impl SceneCloth {
    /// One copy, which nobody wears.
    pub(crate) fn new(model: ClothModel, pinned: Vec<u32>) -> Self {
        Self {
            model,
            mesh_file: None,
            grid: None,
            pinned,
            copies: 1,
            worn_by: None,
            wear: None,
            origin: [0.0; 3],
            is_asleep: false,
            cuts: Default::default(),
            ignored: Vec::new(),
            frames: Vec::new(),
            own_stitches: Vec::new(),
            hint: None,
            copy_spacing: [0.0; 2],
        }
    }

    /// Where the vertices of the first copy start, in metres.
    pub fn positions(&self) -> &[[f32; 3]] {
        match &self.model {
            ClothModel::Fabric(cloth) => &cloth.mesh.positions,
            ClothModel::Springs(cloth) => &cloth.positions,
            ClothModel::Rope(rope) => &rope.points,
        }
    }

    /// `tables` has the copies of each collider and character, and `wearer` is the place of one there.
    /// Returns its own copies.
    pub(crate) fn add_to(
        &self,
        world: &mut World,
        tables: &[Vec<ColliderId>],
        wearer: Option<usize>,
    ) -> taffeta::Result<Vec<ClothId>> {
        let before = world.cloths().count();
        self.add_copies(world, tables, wearer.map_or(&[], |table| &tables[table]))?;
        let added = Vec::from_iter(world.cloths().skip(before));
        let seams = SelectedSide::of_pairs(&self.own_stitches);
        for &cloth in added.iter().filter(|_| !self.own_stitches.is_empty()) {
            world.add_stitch(&Thread::default().stitch(&seams, [cloth; 2]))?;
        }
        Ok(added)
    }

    fn add_copies(
        &self,
        world: &mut World,
        tables: &[Vec<ColliderId>],
        wearers: &[ColliderId],
    ) -> taffeta::Result<()> {
        if let Some(wear) = &self.wear {
            return (0..).zip(wearers).try_for_each(|(index, &wearer)| {
                match self.copy(index, tables) {
                    ClothModel::Fabric(cloth) => {
                        world.add_worn_cloth(&cloth, wearer, wear).map(drop)
                    }
                    ClothModel::Rope(rope) => world.add_worn_rope(&rope, wearer, wear).map(drop),
                    ClothModel::Springs(_) => unreachable!("springs have no `wear`"),
                }
            });
        }
        let mut copies = (0..self.copies).map(|index| self.copy(index, tables)).peekable();
        while copies.peek().is_some() {
            let mut fabrics = Vec::new();
            for copy in copies.by_ref().take(BATCH_VERTICES.div_ceil(self.positions().len().max(1)))
            {
                match copy {
                    ClothModel::Fabric(cloth) => fabrics.push(cloth),
                    ClothModel::Springs(cloth) => _ = world.add_spring_cloth(&cloth)?,
                    ClothModel::Rope(rope) => _ = world.add_rope(&rope)?,
                }
            }
            world.add_cloths(&fabrics)?;
        }
        Ok(())
    }

    /// For its copies in a world, and those of each table of a collider or a character.
    pub(crate) fn ignore_in(
        &self,
        world: &mut World,
        cloths: &[ClothId],
        tables: &[Vec<ColliderId>],
        wearer: Option<usize>,
    ) -> taffeta::Result<()> {
        for Ignored { table, what } in &self.ignored {
            for (copy, &cloth) in cloths.iter().enumerate() {
                let all = &tables[*table][..];
                let colliders = if wearer == Some(*table) { &all[copy..=copy] } else { all };
                colliders.iter().try_for_each(|&collider| world.ignore(cloth, collider, what))?;
            }
        }
        Ok(())
    }

    fn copy(&self, index: u32, tables: &[Vec<ColliderId>]) -> ClothModel {
        let mut copy = self.model.clone();
        let copies = Copies { count: self.copies, spacing: self.copy_spacing };
        let (positions, pins) = match &mut copy {
            ClothModel::Fabric(cloth) => (&mut cloth.mesh.positions, &mut cloth.pins),
            ClothModel::Springs(cloth) => (&mut cloth.positions, &mut cloth.pins),
            ClothModel::Rope(rope) => (&mut rope.points, &mut rope.pins),
        };
        positions.iter_mut().for_each(|position| copies.shift(index, position));
        for &PinFrame { pin, table, joint } in &self.frames {
            // Each copy goes with the same copy of a character, if that has one.
            let collider = tables[table].get(index as usize).unwrap_or(&tables[table][0]);
            pins[pin] =
                joint.into_iter().fold(pins[pin].clone().with_collider(*collider), Pin::with_joint);
        }
        copy
    }
}
