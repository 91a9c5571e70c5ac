//! A world, with what a scene knows of it and what has been read from it. Nothing here needs the GIL.

use std::collections::BTreeMap;
use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use taffeta::{
    ClothId, ColliderId, Edges, EnvironmentId, Forces, Frame, ParticlesId, Pose, Settings,
    SolidState, Solids, StitchId, Torn, Velocities, World,
};
use taffeta_bake::{Warnings, models};
use taffeta_keys::program::{AddedCloth, ClothOptions, PinOptions, RopeOptions, StitchOptions};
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
    colliders: Vec<ColliderId>,
    /// Each with the places of its first cloth and its first collider.
    environments: Vec<(EnvironmentId, [usize; 2])>,
    /// Those that calls have added, removed ones too.
    stitches: Vec<StitchId>,
    /// The pose that each collider with a motion was last given. The world shows only their sum.
    poses: BTreeMap<ColliderId, Pose>,
    /// Whether a pin or a collider has a target that the next step will carry it to.
    pub has_moves: bool,
    frame: Option<Frame>,
    velocities: Option<Velocities>,
    forces: Option<Forces>,
    solids: Option<Solids>,
    /// What each solid with mass has been given, with its moment, that Python has not taken.
    impulses: BTreeMap<ColliderId, [[f32; 3]; 2]>,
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
        let scene = open(source, overrides, true)?;
        let built = Self::around(scene.build(&gpu)?);
        Ok(Self {
            inputs: files_of(&scene),
            look: scene.look.clone(),
            lines: warnings_of(&scene),
            scene: Some(scene),
            ..built
        })
    }

    fn around(world: World) -> Self {
        Self {
            cloths: world.cloths().map(AddedCloth::plain).collect(),
            colliders: world.colliders().collect(),
            environments: Vec::new(),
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
            forces: None,
            solids: None,
            impulses: BTreeMap::new(),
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
        (self.frame, self.velocities, self.forces, self.solids) = (None, None, None, None);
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
        Ok(self.cloths.get(place).ok_or(taffeta::Error::Removed)?.id)
    }

    pub fn collider(&self, place: usize) -> Result<ColliderId> {
        Ok(*self.colliders.get(place).ok_or(taffeta::Error::Removed)?)
    }

    pub fn particle_set(&self, place: usize) -> Result<ParticlesId> {
        Ok(self.world.particle_sets().nth(place).ok_or(taffeta::Error::Removed)?)
    }

    /// Of cloths, colliders, sets of particles and environments.
    pub fn counts(&self) -> [usize; 4] {
        let sets = self.world.particle_sets().count();
        [self.cloths.len(), self.colliders.len(), sets, self.environments.len()]
    }

    pub fn add_environment(&mut self) {
        let firsts = [self.cloths.len(), self.colliders.len()];
        let id = self.world_mut().add_environment();
        self.environments.push((id, firsts));
    }

    /// The places of an environment's cloths, and of its colliders.
    pub fn things_of(&self, environment: usize) -> Result<[Range<usize>; 2]> {
        let (_, firsts) = self.environments.get(environment).ok_or(taffeta::Error::Removed)?;
        let all = [self.cloths.len(), self.colliders.len()];
        let ends = self.environments.get(environment + 1).map_or(all, |next| next.1);
        Ok([0, 1].map(|kind| firsts[kind]..ends[kind]))
    }

    pub fn reset_environment(&mut self, environment: usize) -> Result<()> {
        let [_, colliders] = self.things_of(environment)?;
        for id in &self.colliders[colliders] {
            self.poses.remove(id);
            self.impulses.remove(id);
        }
        let (id, _) = self.environments[environment];
        Ok(self.world_mut().reset_environment(id)?)
    }

    /// Adds a scene's things. The first gives the world its look.
    pub fn add_scene(&mut self, scene: &Scene) -> Result<()> {
        scene.add_to(self.world_mut())?;
        if self.cloths.is_empty() {
            self.look = scene.look.clone();
            self.inputs = files_of(scene);
            self.lines = warnings_of(scene);
        }
        self.cloths.extend(self.world.cloths().skip(self.cloths.len()).map(AddedCloth::plain));
        self.colliders.extend(self.world.colliders().skip(self.colliders.len()));
        self.added.extend(models::of_cloths(scene).into_iter().cloned());
        Ok(())
    }

    pub fn add_collider(&mut self, collider: &taffeta::Collider) -> Result<()> {
        let id = self.world_mut().add_collider(collider)?;
        self.colliders.push(id);
        Ok(())
    }

    pub fn add_cloth(&mut self, options: &ClothOptions) -> Result<()> {
        self.world_mut();
        let added = options.add_to(&mut self.world, &by_place(&self.colliders));
        let (added, cloth) = added.map_err(|error| error.under("cloth"))?;
        self.cloths.push(added);
        self.added.push(ClothModel::Fabric(cloth));
        Ok(())
    }

    pub fn add_rope(&mut self, options: &RopeOptions) -> Result<()> {
        self.world_mut();
        let added = options.add_to(&mut self.world, &by_place(&self.colliders));
        let (added, rope) = added.map_err(|error| error.under("rope"))?;
        self.cloths.push(added);
        self.added.push(ClothModel::Rope(rope));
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
        let colliders = by_place(&self.colliders);
        Ok(cloth.take_hold(&mut self.world, pin, &colliders).map_err(|error| error.under("pin"))?)
    }

    /// The pose that a collider was last given.
    pub fn pose(&self, place: usize) -> Result<Pose> {
        let id = self.collider(place)?;
        let info = self.world.collider_info(id)?;
        let is_character = matches!(info.collider.shape, taffeta::Shape::Character(_));
        Ok(match is_character || info.collider.motion.is_some() {
            true => self.poses.get(&id).copied().unwrap_or(info.collider.pose),
            false => info.pose,
        })
    }

    pub fn place_collider(
        &mut self,
        place: usize,
        change: impl FnOnce(Pose) -> Pose,
        how: fn(&mut World, ColliderId, Pose) -> taffeta::Result<()>,
    ) -> Result<()> {
        let (id, pose) = (self.collider(place)?, change(self.pose(place)?));
        how(self.world_mut(), id, pose)?;
        self.poses.insert(id, pose);
        Ok(())
    }

    /// After a reset or a resume.
    pub fn start_afresh(&mut self) {
        self.poses.clear();
        self.impulses.clear();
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

    pub fn forces(&mut self) -> Result<&Forces> {
        let all = self.forces.take().map_or_else(|| self.world.read_forces()?.wait(), Ok)?;
        Ok(self.forces.insert(all))
    }

    pub fn solid_state(&mut self, place: usize) -> Result<SolidState> {
        let id = self.collider(place)?;
        if self.solids.is_none() {
            let solids = self.world.read_solids()?.wait()?;
            for &id in &self.colliders {
                let (Ok(linear), Ok(angular)) = (solids.impulse(id), solids.angular_impulse(id))
                else {
                    continue;
                };
                let sums = self.impulses.entry(id).or_default().as_flattened_mut();
                sums.iter_mut()
                    .zip(linear.iter().chain(&angular))
                    .for_each(|(sum, part)| *sum += part);
            }
            self.solids = Some(solids);
        }
        Ok(self.solids.get_or_insert_default().state(id)?)
    }

    pub fn take_impulse(&mut self, place: usize) -> Result<[[f32; 3]; 2]> {
        self.solid_state(place)?;
        Ok(self.impulses.remove(&self.collider(place)?).unwrap_or_default())
    }

    /// `None` for a cloth that cannot tear.
    pub fn torn(&mut self, id: ClothId) -> Result<Option<Torn>> {
        let can_tear = self.world.cloth_info(id)?.room_to_tear > 0;
        Ok(if can_tear { self.frame()?.torn(id)?.cloned() } else { None })
    }

    pub fn edges(&mut self, place: usize) -> Result<&Edges> {
        let id = self.cloth(place)?;
        if let Some(torn) = self.torn(id)? {
            self.edges.insert(id, self.world.torn_edges(id, Some(&torn))?);
        } else if !self.edges.contains_key(&id) {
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

/// An override of `measure_forces` counts, and so does a file that turns it on.
pub fn open(source: &Path, overrides: &[String], measures_forces: bool) -> Result<Scene> {
    let mut scene = Scene::open(source, overrides)?;
    let is_given = overrides.iter().any(|it| it.starts_with("measure_forces="));
    scene.settings.measure_forces |= measures_forces && !is_given;
    Ok(scene)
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
fn by_place(all: &[ColliderId]) -> impl Fn(u32) -> taffeta::Result<ColliderId> {
    |place| all.get(place as usize).copied().ok_or(taffeta::Error::Removed)
}

fn files_of(scene: &Scene) -> Vec<PathBuf> {
    scene.files().iter().filter_map(|file| fs::canonicalize(file).ok()).collect()
}

fn warnings_of(scene: &Scene) -> Vec<String> {
    scene.warnings().iter().map(|warning| format!("warning: {warning}")).collect()
}

fn models_of<'a>(scene: Option<&'a Scene>, added: &'a [ClothModel]) -> Vec<&'a ClothModel> {
    scene.into_iter().flat_map(models::of_cloths).chain(added).collect()
}
