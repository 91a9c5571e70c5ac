//! A scene, and building its world.

use std::iter::repeat;
use std::ops::Range;
use std::path::PathBuf;

use taffeta::{Collider, Gpu, Particles, Settings, Shape, World};
use taffeta_render::Look;

use crate::error::{Error, Under};
use crate::stitch::SceneStitch;
use crate::{JointMatch, Origin, SceneCloth};

/// A checked description of a world and of how to show it. It needs no GPU until it is built.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Scene {
    /// The built-in's name, or the file's without its folder.
    pub name: String,
    /// Gravity, air, wind and the tick rate.
    pub settings: Settings,
    /// Colours, mode and camera.
    pub look: Look,
    pub(crate) cloths: Vec<SceneCloth>,
    pub(crate) ropes: Vec<SceneCloth>,
    pub(crate) stitches: Vec<SceneStitch>,
    pub(crate) particles: Vec<Particles>,
    pub(crate) colliders: Vec<Collider>,
    pub(crate) characters: Vec<SceneCharacter>,
    pub(crate) files: Vec<PathBuf>,
    pub(crate) warnings: Vec<String>,
    pub(crate) origin: Origin,
}

/// One `[[character]]` of a scene.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SceneCharacter {
    /// What `worn_by` knows it by.
    pub name: String,
    /// Its place among the scene's [colliders](Scene::colliders), and among those of its world.
    pub collider: usize,
    /// How many it makes in the world, one after another from there.
    pub copies: usize,
    /// Each file of its `animation`, and how its joints were matched to that.
    pub animations: Vec<(String, Vec<JointMatch>)>,
}

impl SceneCharacter {
    fn colliders(&self) -> Range<usize> {
        self.collider..self.collider + self.copies
    }
}

impl Scene {
    /// The scene file that it was made from.
    #[doc(hidden)]
    pub fn origin(&self) -> &Origin {
        &self.origin
    }

    /// Its cloths, in the file's order.
    #[doc(hidden)]
    pub fn cloths(&self) -> &[SceneCloth] {
        &self.cloths
    }

    /// Its ropes, in the file's order. In its world they come after the cloths.
    #[doc(hidden)]
    pub fn ropes(&self) -> &[SceneCloth] {
        &self.ropes
    }

    /// How many vertices of one of its cloths are named by stitches.
    #[doc(hidden)]
    pub fn stitched(&self, cloth: usize) -> usize {
        let sides = self.stitches.iter().flat_map(|it| it.cloths.iter().zip(&it.sides));
        let named = sides.filter(|side| *side.0 == cloth).flat_map(|side| &side.1.vertices);
        let own = self.cloths[cloth].own_stitches.as_flattened();
        std::collections::BTreeSet::from_iter(named.chain(own)).len()
    }

    /// Its particle sets, in the file's order.
    #[doc(hidden)]
    pub fn particles(&self) -> &[Particles] {
        &self.particles
    }

    /// Its colliders in the file's order, and then its characters, which are colliders too.
    #[doc(hidden)]
    pub fn colliders(&self) -> &[Collider] {
        &self.colliders
    }

    /// Its characters, in the file's order.
    #[doc(hidden)]
    pub fn characters(&self) -> &[SceneCharacter] {
        &self.characters
    }

    /// Every file that was read for it: its own, its models, and their buffers, materials and textures.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// What its models lack or had left out, such as a texture; garments that are far too large for
    /// their wearers or far from them; and values that suggest a wrong unit. Each is a sentence that
    /// names the file.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Chooses the clip that a character plays in the worlds that are built from now on, or none.
    /// Both are given by their places, from 0.
    #[doc(hidden)]
    pub fn choose_clip(&mut self, character: usize, clip: Option<usize>) -> Result<(), Error> {
        let choose = |collider: &mut Collider| match &mut collider.shape {
            Shape::Character(it) if clip.is_none_or(|clip| clip < it.clips.len()) => {
                it.clip = clip;
                Ok(())
            }
            _ => Err(Error::invalid("there is no such clip")),
        };
        match self.characters.get(character) {
            Some(found) => self.colliders[found.colliders()].iter_mut().try_for_each(choose),
            None => Err(Error::invalid("there is no such character")),
        }
        .map_err(|error| error.under(character).under("character").in_file(&self.name))
    }

    /// Makes a new world at the scene's start, with its cloths, ropes, particle sets and colliders in order.
    pub fn build(&self, gpu: &Gpu) -> Result<World, Error> {
        let mut world = World::new(gpu, self.settings.clone())
            .map_err(|error| Error::from(error).in_file(&self.name))?;
        self.add_to(&mut world)?;
        Ok(world)
    }

    /// Adds its things to a world, such as to each [environment](World::add_environment) of one. The
    /// world keeps its own settings. If one thing is refused, those before it stay.
    pub fn add_to(&self, world: &mut World) -> Result<(), Error> {
        self.populate(world).map_err(|error| error.in_file(&self.name))
    }

    fn populate(&self, world: &mut World) -> Result<(), Error> {
        let plain = self.characters.first().map_or(self.colliders.len(), |it| it.collider);
        let mut tables = Vec::new();
        for (index, collider) in self.colliders[..plain].iter().enumerate() {
            tables.push(vec![world.add_collider(collider).under(index).under("collider")?]);
        }
        for (index, character) in self.characters.iter().enumerate() {
            let copies = self.colliders[character.colliders()].iter();
            let added = copies.map(|copy| world.add_collider(copy));
            tables.push(added.collect::<Result<Vec<_>, _>>().under(index).under("character")?);
        }
        let mut cloths = Vec::new();
        let named = [("cloth", &self.cloths), ("rope", &self.ropes)].into_iter();
        for (kind, (index, cloth)) in
            named.flat_map(|(kind, all)| repeat(kind).zip(all.iter().enumerate()))
        {
            let wearer = cloth.worn_by.map(|it| plain + it);
            let added = cloth.add_to(world, &tables, wearer).under(index).under(kind)?;
            let ignoring = cloth.ignore_in(world, &added, &tables, wearer);
            ignoring.under("ignore").under(index).under(kind)?;
            cloths.push(added);
        }
        for (index, stitch) in self.stitches.iter().enumerate() {
            stitch.add_to(world, &cloths).under(index).under("stitch")?;
        }
        for (index, set) in self.particles.iter().enumerate() {
            world.add_particles(set).under(index).under("particles")?;
        }
        let sleepers = self.cloths.iter().zip(&cloths).filter(|(cloth, _)| cloth.is_asleep);
        Ok(sleepers.flat_map(|(_, copies)| copies).try_for_each(|&cloth| world.sleep(cloth))?)
    }
}
