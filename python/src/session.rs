//! A world, with what a scene knows of it and what has been read from it. Nothing here needs the GIL.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use taffeta::{
    ClothId, ColliderId, Edges, Frame, ParticlesId, Pose, Settings, StitchId, Velocities, World,
};
use taffeta_bake::{Warnings, models};
use taffeta_keys::program::{AddedCloth, ClothOptions, PinOptions, PoseKeys, StitchOptions};
use taffeta_render::{Camera, Look, Offscreen};
use taffeta_scene::{ClothModel, Scene};

use crate::device;
use crate::error::{Error, Result};

pub struct Session {
    world: World,
    scene: Option<Scene>,
    /// The scene's files, wherever the working folder goes.
    pub inputs: Vec<PathBuf>,
    look: Look,
    /// Of the cloths that come after the scene's.
    added: Vec<ClothModel>,
    /// All of the world's.
    cloths: Vec<AddedCloth>,
    /// Those that calls have added, removed ones too.
    stitches: Vec<StitchId>,
    /// The pose that each collider with a motion was last given. The world shows only their sum.
    poses: BTreeMap<ColliderId, Pose>,
    /// Whether a pin or a collider has a target that the next step will carry it to.
    pub has_moves: bool,
    frame: Option<Frame>,
    velocities: Option<Velocities>,
    edges: BTreeMap<ClothId, Edges>,
    offscreen: Option<([u32; 2], Offscreen)>,
    warnings: Warnings,
    /// Notes and warnings that Python has not taken.
    lines: Vec<String>,
}

impl Session {
    pub fn new(settings: Settings) -> Result<Self> {
        Ok(Self::around(World::new(&device::gpu()?, settings)?))
    }

    pub fn load(source: &Path, overrides: &[String]) -> Result<Self> {
        // First, since reading a scene may start threads that a fork would lose.
        let gpu = device::gpu()?;
        let scene = Scene::open(source, overrides)?;
        let built = Self::around(scene.build(&gpu)?);
        Ok(Self {
            inputs: scene.files().iter().filter_map(|file| fs::canonicalize(file).ok()).collect(),
            look: scene.look.clone(),
            lines: scene.warnings().iter().map(|warning| format!("warning: {warning}")).collect(),
            scene: Some(scene),
            ..built
        })
    }

    fn around(world: World) -> Self {
        Self {
            cloths: world.cloths().map(AddedCloth::plain).collect(),
            stitches: Vec::new(),
            world,
            scene: None,
            inputs: Vec::new(),
            look: Look::default(),
            added: Vec::new(),
            poses: BTreeMap::new(),
            has_moves: false,
            frame: None,
            velocities: None,
            edges: BTreeMap::new(),
            offscreen: None,
            warnings: Warnings::default(),
            lines: Vec::new(),
        }
    }

    pub fn world(&self) -> &World {
        &self.world
    }

    /// Forgets what was read from it.
    pub fn world_mut(&mut self) -> &mut World {
        (self.frame, self.velocities) = (None, None);
        &mut self.world
    }

    /// The world to change, with all that a bake asks of it.
    pub fn for_bake(&mut self) -> Baking<'_> {
        self.world_mut();
        let Self { world, scene, added, look, warnings, lines, .. } = self;
        let name = scene.as_ref().map_or("world", |scene| &scene.name);
        Baking { world, name, look, models: models_of(scene.as_ref(), added), warnings, lines }
    }

    pub fn cloth(&self, place: usize) -> Result<ClothId> {
        Ok(self.world.cloths().nth(place).ok_or(taffeta::Error::Removed)?)
    }

    pub fn collider(&self, place: usize) -> Result<ColliderId> {
        Ok(self.world.colliders().nth(place).ok_or(taffeta::Error::Removed)?)
    }

    pub fn particle_set(&self, place: usize) -> Result<ParticlesId> {
        Ok(self.world.particle_sets().nth(place).ok_or(taffeta::Error::Removed)?)
    }

    pub fn add_cloth(&mut self, options: &ClothOptions) -> Result<()> {
        let colliders = colliders_of(&self.world);
        let added = options.add_to(self.world_mut(), &colliders);
        let (added, cloth) = added.map_err(|error| error.under("cloth"))?;
        self.cloths.push(added);
        self.added.push(ClothModel::Fabric(cloth));
        Ok(())
    }

    /// Returns its number.
    pub fn add_stitch(&mut self, options: &StitchOptions) -> Result<usize> {
        let cloths = |place: u32| self.cloths.get(place as usize).ok_or(taffeta::Error::Removed);
        let added = options.add_to(&mut self.world, &cloths);
        self.stitches.push(added.map_err(|error| error.under("stitch"))?);
        Ok(self.stitches.len() - 1)
    }

    pub fn remove_stitch(&mut self, number: usize) -> Result<()> {
        Ok(self.world.remove_stitch(*self.stitches.get(number).ok_or(taffeta::Error::Removed)?)?)
    }

    pub fn take_hold(&mut self, place: usize, pin: &PinOptions) -> Result<()> {
        let cloth = self.cloths.get(place).ok_or(taffeta::Error::Removed)?;
        let colliders = colliders_of(&self.world);
        Ok(cloth.take_hold(&mut self.world, pin, &colliders).map_err(|error| error.under("pin"))?)
    }

    pub fn place_collider(
        &mut self,
        place: usize,
        keys: &PoseKeys,
        how: fn(&mut World, ColliderId, Pose) -> taffeta::Result<()>,
    ) -> Result<()> {
        let id = self.collider(place)?;
        let info = self.world.collider_info(id)?;
        let is_character = matches!(info.collider.shape, taffeta::Shape::Character(_));
        let last = match is_character || info.collider.motion.is_some() {
            true => self.poses.get(&id).copied().unwrap_or(info.collider.pose),
            false => info.pose,
        };
        let pose = keys.changing(last);
        how(self.world_mut(), id, pose)?;
        self.poses.insert(id, pose);
        Ok(())
    }

    /// After a reset or a resume.
    pub fn start_afresh(&mut self) {
        self.poses.clear();
        (self.has_moves, self.warnings) = (false, Warnings::default());
    }

    pub fn frame(&mut self) -> Result<&Frame> {
        let frame = self.frame.take().map_or_else(|| self.world.read_cloths()?.wait(), Ok)?;
        Ok(self.frame.insert(frame))
    }

    pub fn velocities(&mut self, place: usize) -> Result<&[[f32; 3]]> {
        let id = self.cloth(place)?;
        let all =
            self.velocities.take().map_or_else(|| self.world.read_velocities()?.wait(), Ok)?;
        Ok(self.velocities.insert(all).of(id)?)
    }

    pub fn edges(&mut self, place: usize) -> Result<&Edges> {
        let id = self.cloth(place)?;
        if !self.edges.contains_key(&id) {
            self.edges.insert(id, self.world.edges(id)?);
        }
        Ok(&self.edges[&id])
    }

    /// `change` is given the scene's camera, or one that frames the world.
    pub fn draw<T>(
        &mut self,
        size: [u32; 2],
        change: impl FnOnce(&mut Camera),
        how: fn(&mut Offscreen, &mut World, &Look) -> taffeta::Result<T>,
    ) -> Result<(T, Camera)> {
        let kept = self.offscreen.take().filter(|kept| kept.0 == size).map(|kept| kept.1);
        let offscreen = kept.map_or_else(|| Offscreen::new(self.world.gpu(), size), Ok)?;
        let mut look = self.look.clone();
        let mut camera = look.camera_for(&self.world, size[0] as f32 / size[1] as f32);
        change(&mut camera);
        look.camera = Some(camera);
        Ok((how(&mut self.offscreen.insert((size, offscreen)).1, &mut self.world, &look)?, camera))
    }

    pub fn snapshot(&mut self) -> Result<Vec<u8>> {
        // A resumed world could not tell that its first step must run in one piece.
        if self.has_moves {
            return Err(Error::value(
                "a pin or a collider has yet to move; step before a snapshot",
            ));
        }
        Ok(self.world.snapshot()?.wait()?.to_bytes()?)
    }

    pub fn take_lines(&mut self) -> Vec<String> {
        self.lines.extend(self.warnings.take_lines(&mut self.world));
        std::mem::take(&mut self.lines)
    }
}

pub struct Baking<'a> {
    pub world: &'a mut World,
    pub name: &'a str,
    pub look: &'a Look,
    pub models: Vec<&'a ClothModel>,
    pub warnings: &'a mut Warnings,
    pub lines: &'a mut Vec<String>,
}

/// Finds a collider by its place.
fn colliders_of(world: &World) -> impl Fn(u32) -> taffeta::Result<ColliderId> + use<> {
    let all = Vec::from_iter(world.colliders());
    move |place| all.get(place as usize).copied().ok_or(taffeta::Error::Removed)
}

fn models_of<'a>(scene: Option<&'a Scene>, added: &'a [ClothModel]) -> Vec<&'a ClothModel> {
    scene.into_iter().flat_map(models::of_cloths).chain(added).collect()
}
