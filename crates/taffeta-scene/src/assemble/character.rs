//! The `[[character]]`s, and which cloth each wears.

use std::path::{Path, PathBuf};

use taffeta::{Character, Collider, Fit, Fitting, MorphChannel, Pose, Shape, Wear};
use taffeta_keys::{OneOr, Placement, assign, not_negative};
use taffeta_render::Appearance;

use super::library::Library;
use super::{copies, motion, names};
use crate::copies::Copies;
use crate::error::{Error, ErrorKind, Result, Under, excerpt};
use crate::file::Choice;
use crate::file::keys::{CharacterKeys, ClothKeys, FigureName};
use crate::{ClothModel, JointMatch, Model, SceneCloth, dancer, limits};

/// A character, with what its cloth needs to know of it.
pub(super) struct Wearer {
    pub name: String,
    pub file: Option<PathBuf>,
    /// With all its parts.
    pub model: Model,
    /// Those of them that cloth meets.
    pub body: Model,
    pub placement: Placement,
    pub collider: Collider,
    pub appearance: Option<Appearance>,
    pub copies: Copies,
    pub animations: Animations,
}

/// Each file that it has clips from, and how its joints were matched to that.
type Animations = Vec<(String, Vec<JointMatch>)>;

/// Which character wears a cloth.
#[derive(Clone, Copy)]
pub(super) struct Worn {
    pub by: usize,
    /// Whether the cloth is a part of that character's model.
    pub is_own_part: bool,
}

impl Wearer {
    pub fn character(&self) -> &Character {
        match &self.collider.shape {
            Shape::Character(character) => character,
            _ => unreachable!("made by `Collider::character`"),
        }
    }

    /// The place of the joint with this name.
    pub fn joint(&self, name: &str) -> Result<u32> {
        Ok(self.model.joint_named(name)? as u32)
    }

    /// The places of the joints that a name or a pattern stands for.
    pub fn joints(&self, name: &str) -> Result<Vec<u32>> {
        joints_named(name, &self.model, self.character())
    }

    /// Measures it in a pose, before it is placed itself.
    pub fn unplaced<T>(&self, fit: Fit, work: impl FnOnce(&Fitting) -> T) -> Result<T> {
        let (mut character, mut wear) = (self.character().clone(), Wear::default());
        character.scale /= self.placement.scale;
        wear.fit = fit;
        Ok(wear.with_fitting(&Collider::character(character), work)?)
    }

    /// Leaves out of its appearance the skin that these garments lie close over.
    pub fn hide_covered<'a>(&mut self, worn: impl Iterator<Item = &'a SceneCloth>) -> Result<()> {
        let mut hidden = vec![false; self.character().mesh.triangles.len()];
        for garment in worn {
            if let (ClothModel::Fabric(cloth), Some(wear)) = (&garment.model, &garment.wear) {
                let covered = wear.with_fitting(&self.collider, |it| it.covered(&cloth.mesh))??;
                hidden.iter_mut().zip(covered).for_each(|(hidden, covered)| *hidden |= covered);
            }
        }
        self.appearance.get_or_insert_default().hidden_triangles = hidden;
        Ok(())
    }
}

/// The characters, and for each cloth, who wears it. The last argument counts the other colliders.
pub(super) fn cast(
    characters: &[CharacterKeys],
    cloths: &[ClothKeys],
    library: &mut Library,
    [mut colliders, mut triangles]: [u64; 2],
) -> Result<(Vec<Wearer>, Vec<Option<Worn>>)> {
    let names: Vec<&str> = characters.iter().map(name).collect();
    let is_own_part = |cloth: &ClothKeys, wearer: &CharacterKeys| {
        let [file, wearers] = [&cloth.mesh, &wearer.mesh].map(|it| it.as_deref().map(Path::new));
        cloth.model.parts.is_some()
            && cloth.shared.grid.is_none()
            && cloth.pattern.is_none()
            && (file.is_none() || file == wearers)
    };
    let mut worn = Vec::new();
    for (index, cloth) in cloths.iter().enumerate() {
        let by = wearer_of(cloth, &names).under("worn_by").under(index).under("cloth")?;
        worn.push(by.map(|by| Worn { by, is_own_part: is_own_part(cloth, &characters[by]) }));
    }

    let (mut wearers, mut animation_keys) = (Vec::new(), 0);
    for (place, keys) in characters.iter().enumerate() {
        let (model, animations) = model(keys, library).under(place).under("character")?;
        let mut taken = Vec::new();
        for (index, (cloth, worn)) in cloths.iter().zip(&worn).enumerate() {
            if worn.is_some_and(|worn| worn.by == place && worn.is_own_part) {
                // Here, so that a wrong name is blamed on the cloth and not on the body.
                cloth.model.select(&model, &[]).under(index).under("cloth")?;
                taken.extend(cloth.model.parts.iter().flat_map(|names| names.as_slice()).cloned());
            }
        }
        let copies =
            u64::from(copies::count(keys.copies.as_ref()).under(place).under("character")?);
        colliders += copies;
        limits::COLLIDERS.check(colliders)?;
        triangles += copies * model.mesh().triangles.len() as u64;
        limits::COLLIDER_TRIANGLES.check(triangles)?;
        let wearer = wearer(keys, model, &taken, library).under(place).under("character")?;
        animation_keys += (copies - 1) * keys_of(wearer.character());
        limits::COPIED_KEYS.check(animation_keys)?;
        wearers.push(Wearer { animations, ..wearer });
    }
    Ok((wearers, worn))
}

/// Those of its clips, and the offsets of its morph targets.
fn keys_of(Character { clips, morph_targets, .. }: &Character) -> u64 {
    let of_joints = clips.iter().flat_map(|clip| &clip.channels).map(|it| it.times.len());
    let of_morphs = clips.iter().flat_map(|clip| &clip.morph_channels).map(|it| it.times.len());
    of_joints.chain(of_morphs).chain(morph_targets.iter().map(|it| it.offsets.len())).sum::<usize>()
        as u64
}

fn joints_named(name: &str, model: &Model, character: &Character) -> Result<Vec<u32>> {
    let known = Vec::from_iter(character.joints.iter().map(|joint| joint.name.as_str()));
    let mut found = crate::names::matching(name, &known);
    if found.is_empty() {
        found.push(model.joint_named(name)?);
    }
    Ok(found.into_iter().map(|joint| joint as u32).collect())
}

fn name(keys: &CharacterKeys) -> &str {
    let stem = keys.mesh.as_deref().and_then(|path| Path::new(path).file_stem()?.to_str());
    let figure = keys.figure.map(|FigureName::Dancer| dancer::NAME);
    keys.name.as_deref().or(stem).or(figure).unwrap_or_default()
}

fn wearer_of(cloth: &ClothKeys, names: &[&str]) -> Result<Option<usize>> {
    let Some(choice) = cloth.worn_by.as_ref().filter(|it| !matches!(it, Choice::None)) else {
        return Ok(None);
    };
    if names.is_empty() {
        return Err(Error::invalid("the scene has no [[character]]"));
    }
    let place = names::chosen("character", choice, names)?;
    if let (Choice::Name(name), Some(place)) = (choice, place)
        && names[place + 1..].contains(&names[place])
    {
        return Err(Error::invalid(format!(
            "several characters are called `{}`; give each its own `name`",
            excerpt(name)
        )));
    }
    Ok(place)
}

fn model(keys: &CharacterKeys, library: &mut Library) -> Result<(Model, Animations)> {
    let mut model = match (&keys.mesh, keys.figure) {
        (Some(path), None) => library.model(path)?,
        (None, Some(FigureName::Dancer)) => {
            keys.model.refuse_conversion("this key is for a `mesh`")?;
            dancer::model()?
        }
        _ => return Err(Error::invalid("needs one body: either `mesh` or `figure`")),
    };
    // In the file's own unit and axes, which an export of its animation shares.
    let animations = animate(&mut model, keys, library)?;
    Ok((keys.model.convert(model), animations))
}

fn animate(model: &mut Model, keys: &CharacterKeys, library: &mut Library) -> Result<Animations> {
    let paths = keys.animation.as_ref().map_or(&[][..], OneOr::as_slice);
    if keys.joint_map.is_some() && paths.is_empty() {
        return Err(Error::invalid("this key is for an `animation`")).under("joint_map");
    }
    limits::ANIMATIONS.check(paths.len()).under("animation")?;
    let entries = keys.joint_map.iter().flatten().map(|(joint, choice)| match choice {
        Choice::Name(name) => Ok((joint.as_str(), Some(name.as_str()))),
        Choice::None => Ok((joint.as_str(), None)),
        Choice::Place(_) => Err(Error::invalid("expected a joint's name, or false").under(joint)),
    });
    let joint_map = entries.collect::<Result<Vec<_>>>().under("joint_map")?;
    let mut animations = Vec::new();
    // Each file's clips go in front.
    for path in paths.iter().rev() {
        let animation = library.animation(path).under("animation")?;
        let matches = model.animate(&animation, &joint_map).map_err(|error| {
            let is_the_maps = matches!(error.kind(), ErrorKind::UnknownName { .. });
            Error::from(ErrorKind::Mesh(error)).under(if is_the_maps {
                "joint_map"
            } else {
                "animation"
            })
        })?;
        animations.insert(0, (path.clone(), matches));
    }
    Ok(animations)
}

/// Nothing else in a scene can change a weight, and an avatar's face has dozens of targets.
fn keep_animated_targets(character: &mut Character) {
    let all = std::mem::take(&mut character.morph_targets);
    let mut places = vec![None; all.len()];
    for clip in &mut character.clips {
        for MorphChannel { target, weights, .. } in &clip.morph_channels {
            let own = &all[*target as usize];
            if !own.offsets.is_empty() && weights.iter().any(|&weight| weight != 0.0) {
                places[*target as usize].get_or_insert_with(|| {
                    character.morph_targets.push(own.clone());
                    character.morph_targets.len() as u32 - 1
                });
            }
        }
    }
    for clip in &mut character.clips {
        let renumbered =
            |it: &mut MorphChannel| places[it.target as usize].map(|at| it.target = at);
        clip.morph_channels.retain_mut(|channel| renumbered(channel).is_some());
    }
}

fn wearer(
    keys: &CharacterKeys,
    model: Model,
    worn: &[String],
    library: &Library,
) -> Result<Wearer> {
    let placement = keys.placement.placement()?;
    let body = keys.model.select(&model, worn)?;
    let mut character = body.character()?;
    keep_animated_targets(&mut character);
    let clips: Vec<&str> = character.clips.iter().map(|clip| clip.name.as_str()).collect();
    character.clip = match &keys.clip {
        Some(choice) => names::chosen("clip", choice, &clips).under("clip")?,
        None => (!clips.is_empty()).then_some(0),
    };
    character.scale *= placement.scale;
    character.validate()?;
    assign(&mut character.looping, keys.looping);
    assign(&mut character.speed, keys.speed);
    character.validate().under("speed")?;
    assign(
        &mut character.delay,
        keys.delay.map(|it| not_negative(it, " s")).transpose().under("delay")?,
    );
    for (name, &bound) in keys.joint_max_pressure.iter().flatten() {
        let joints = joints_named(name, &model, &character).under("joint_max_pressure")?;
        joints.into_iter().for_each(|it| character.joints[it as usize].max_pressure = Some(bound));
    }
    if keys.joint_max_pressure.is_some() {
        character.validate().under("joint_max_pressure")?;
    }
    let copies = copies::copies(keys.copies.as_ref(), &character.positions(None, 0.0)?)?;

    let mut collider = Collider::character(character);
    collider.pose =
        Pose::new(keys.placement.translate.unwrap_or_default(), placement.rotation().into());
    assign(&mut collider.friction, keys.friction);
    collider.max_pressure = keys.max_pressure;
    collider.motion = keys.motion.as_ref().map(motion::motion).transpose().under("motion")?;
    collider.validate()?;
    Ok(Wearer {
        name: name(keys).into(),
        file: keys.mesh.as_deref().and_then(|path| library.file(path)),
        model,
        placement,
        collider,
        appearance: body.appearance(),
        body,
        copies,
        animations: Vec::new(),
    })
}
