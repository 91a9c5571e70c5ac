//! The `[[character]]`s, and which cloth each wears.

use std::path::{Path, PathBuf};

use taffeta::{Character, Collider, Pose, Shape};
use taffeta_render::Appearance;

use super::library::{Library, Reading};
use super::placement::Placement;
use super::{assign, motion, names};
use crate::error::{Error, Result, Under, excerpt};
use crate::file::Choice;
use crate::file::keys::{CharacterKeys, ClothKeys, FigureName};
use crate::{Model, dancer, limits};

/// A character, with what its cloth needs to know of it.
pub(super) struct Wearer {
    pub name: String,
    pub file: Option<PathBuf>,
    /// With all its parts.
    pub model: Model,
    pub placement: Placement,
    pub collider: Collider,
    pub appearance: Option<Appearance>,
}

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
}

/// The characters, and for each cloth, who wears it.
pub(super) fn cast(
    characters: &[CharacterKeys],
    cloths: &[ClothKeys],
    library: &mut Library,
    mut collider_triangles: usize,
) -> Result<(Vec<Wearer>, Vec<Option<Worn>>)> {
    let names: Vec<&str> = characters.iter().map(name).collect();
    let is_own_part = |cloth: &ClothKeys, wearer: &CharacterKeys| {
        let [file, wearers] = [&cloth.mesh, &wearer.mesh].map(|it| it.as_deref().map(Path::new));
        cloth.parts.is_some() && cloth.grid.is_none() && (file.is_none() || file == wearers)
    };
    let mut worn = Vec::new();
    for (index, cloth) in cloths.iter().enumerate() {
        let by = wearer_of(cloth, &names).under("worn_by").under(index).under("cloth")?;
        worn.push(by.map(|by| Worn { by, is_own_part: is_own_part(cloth, &characters[by]) }));
    }

    let mut wearers = Vec::new();
    for (place, keys) in characters.iter().enumerate() {
        let model = model(keys, library).under(place).under("character")?;
        let mut taken = Vec::new();
        for (index, (cloth, worn)) in cloths.iter().zip(&worn).enumerate() {
            if worn.is_some_and(|worn| worn.by == place && worn.is_own_part) {
                // Here, so that a wrong name is blamed on the cloth and not on the body.
                super::cloth::reading(cloth).select(&model, &[]).under(index).under("cloth")?;
                taken.extend(cloth.parts.iter().flat_map(|names| names.as_slice()).cloned());
            }
        }
        collider_triangles += model.mesh().triangles.len();
        limits::COLLIDER_TRIANGLES.check(collider_triangles)?;
        wearers.push(wearer(keys, model, &taken, library).under(place).under("character")?);
    }
    Ok((wearers, worn))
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

fn reading(keys: &CharacterKeys) -> Reading<'_> {
    Reading::new(&keys.parts, &keys.without, keys.unit, keys.up)
}

fn model(keys: &CharacterKeys, library: &mut Library) -> Result<Model> {
    match (&keys.mesh, keys.figure) {
        (Some(path), None) => library.open(path, &reading(keys)),
        (None, Some(FigureName::Dancer)) => {
            reading(keys).refuse_conversion("this key is for a `mesh`")?;
            dancer::model()
        }
        _ => Err(Error::invalid("needs one body: either `mesh` or `figure`")),
    }
}

fn wearer(
    keys: &CharacterKeys,
    model: Model,
    worn: &[String],
    library: &Library,
) -> Result<Wearer> {
    let placement = Placement::new(keys.scale, keys.rotate, keys.translate)?;
    let body = reading(keys).select(&model, worn)?;
    let mut character = body.character()?;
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

    let mut collider = Collider::character(character);
    collider.pose = Pose::new(keys.translate.unwrap_or_default(), placement.rotation().into());
    assign(&mut collider.friction, keys.friction);
    collider.motion = keys.motion.as_ref().map(motion::motion).transpose().under("motion")?;
    collider.validate()?;
    Ok(Wearer {
        name: name(keys).into(),
        file: keys.mesh.as_deref().and_then(|path| library.file(path)),
        model,
        placement,
        collider,
        appearance: body.appearance(),
    })
}
