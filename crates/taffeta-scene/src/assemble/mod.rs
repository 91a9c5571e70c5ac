//! From the keys of a scene file to the engine's descriptions, all checked.

mod character;
mod cloth;
mod collider;
mod hanging;
mod library;
mod look;
mod misfit;
mod models;
mod motion;
mod names;
mod particles;
mod piece;
mod pins;
mod placement;
mod wear;

use taffeta::Settings;

pub(crate) use library::Library;

use crate::error::{Error, Result, Under};
use crate::file::keys::{ParticleKeys, SceneKeys};
use crate::{Scene, SceneCharacter, limits};

pub(crate) fn scene(name: String, keys: SceneKeys, mut library: Library) -> Result<Scene> {
    let settings = settings(&keys)?;
    let mut look = look::look(&keys.look).under("look")?;

    limits::COLLIDERS.check(keys.collider.len() + keys.character.len())?;
    let (mut colliders, mut triangles) = (Vec::new(), 0);
    for (index, keys) in keys.collider.iter().enumerate() {
        let (collider, appearance) =
            collider::collider(keys, &mut library).under(index).under("collider")?;
        triangles += collider.shape.mesh().map_or(0, |mesh| mesh.triangles.len());
        limits::COLLIDER_TRIANGLES.check(triangles)?;
        look::add_collider(&mut look, keys.color, appearance, &collider.shape);
        colliders.push(collider);
    }

    let (wearers, worn) = character::cast(&keys.character, &keys.cloth, &mut library, triangles)?;
    let mut maker = cloth::ClothMaker::new(&wearers);
    let mut cloths = Vec::new();
    for (index, (keys, worn)) in keys.cloth.iter().zip(worn).enumerate() {
        let (cloth, appearance) = maker
            .make(keys, worn, &mut library)
            .map_err(cloth::too_fine)
            .under(index)
            .under("cloth")?;
        let misfit = misfit::warning(&cloth, &wearers).under(index).under("cloth")?;
        let oddities = misfit.into_iter().chain(misfit::wrong_units(&cloth));
        library.warnings.extend(oddities.map(|odd| format!("{name}: cloth.{index}: {odd}")));
        look::add_cloth(&mut look, keys.color, appearance, cloth.copies);
        cloths.push(cloth);
    }
    let mut characters = Vec::new();
    for (keys, wearer) in keys.character.iter().zip(wearers) {
        look::add_collider(&mut look, keys.color, wearer.appearance, &wearer.collider.shape);
        characters.push(SceneCharacter { name: wearer.name, collider: colliders.len() });
        colliders.push(wearer.collider);
    }

    limits::PARTICLE_SETS.check(keys.particles.len())?;
    let listed = |keys: &ParticleKeys| keys.positions.as_ref().map_or(0, Vec::len) as u64;
    let counts = keys.particles.iter().map(|keys| keys.count.map_or(listed(keys), u64::from));
    limits::PARTICLES.check(counts.sum::<u64>())?;
    let mut particles = Vec::new();
    for (index, keys) in keys.particles.into_iter().enumerate() {
        look::add_particle_color(&mut look, keys.color);
        particles.push(particles::set(keys).under(index).under("particles")?);
    }

    let Library { files, warnings, .. } = library;
    Ok(Scene { name, settings, look, cloths, particles, colliders, characters, files, warnings })
}

fn settings(keys: &SceneKeys) -> Result<Settings> {
    let mut settings = Settings::default();
    assign(&mut settings.gravity, keys.gravity);
    assign(&mut settings.air_density, keys.air_density);
    assign(&mut settings.wind.velocity, keys.wind);
    assign(&mut settings.wind.gust, keys.gust);
    assign(&mut settings.wind.breeze, keys.breeze);
    assign(&mut settings.tick_rate, keys.tick_rate);
    assign(&mut settings.settle, keys.settle);
    settings.validate()?;
    Ok(settings)
}

/// Replaces a default with the file's value, if it gives one.
fn assign<T>(default: &mut T, given: Option<T>) {
    if let Some(given) = given {
        *default = given;
    }
}

fn positive(value: f32, unit: &str) -> Result<f32> {
    if value > 0.0 {
        return Ok(value);
    }
    Err(Error::invalid(format!("expected more than 0{unit}, found {value}")))
}

fn not_negative(value: f32, unit: &str) -> Result<f32> {
    if value >= 0.0 {
        return Ok(value);
    }
    Err(Error::invalid(format!("expected 0{unit} or more, found {value}")))
}

/// Refuses the first of the keys that is given, since it would silently do nothing.
fn refuse_given(keys: &[(&str, bool)], reason: &str) -> Result<()> {
    match keys.iter().find(|(_, given)| *given) {
        Some((key, _)) => Err(Error::invalid(reason).under(key)),
        None => Ok(()),
    }
}
