//! From the keys of a scene file to the engine's descriptions, all checked.

mod bounds;
mod character;
mod cloth;
mod collider;
mod copies;
mod hanging;
mod ignore;
mod library;
mod look;
mod misfit;
mod models;
mod motion;
mod names;
mod pattern;
mod piece;
mod rope;
mod selections;
mod stitches;
mod wear;

use taffeta::{Collider, Particles, Settings};
use taffeta_keys::{OneOr, assign};
use taffeta_render::Look;

pub(crate) use library::Library;

use crate::error::{Result, Under};
use crate::file::keys::{ParticleKeys, SceneKeys};
use crate::stitch::SceneStitch;
use crate::{Scene, SceneCharacter, SceneCloth, limits};
use character::{Wearer, Worn};
use selections::Frames;

pub(crate) fn scene(name: String, keys: SceneKeys, mut library: Library) -> Result<Scene> {
    let settings = settings(&keys)?;
    let mut look = look::look(&keys.look).under("look")?;
    let (mut colliders, triangles) = colliders(&keys, &mut library, &mut look)?;

    let so_far = [colliders.len() as u64, triangles as u64];
    let (wearers, worn) = character::cast(&keys.character, &keys.cloth, &mut library, so_far)?;
    let names = keys.collider.iter().map(|keys| keys.name.as_deref().unwrap_or_default());
    let names = Vec::from_iter(names.chain(wearers.iter().map(|it| it.name.as_str())));
    let frames = Frames { names: &names, colliders: &colliders, characters: &wearers };
    let (mut cloths, stitches) =
        cloths_and_ropes((&name, &keys), worn, frames, &mut library, &mut look)?;
    let ropes = cloths.split_off(keys.cloth.len());
    let characters = characters(&keys, wearers, &cloths, &mut colliders, &mut look)?;
    let particles = particle_sets(keys.particles, &mut look)?;

    let Library { files, warnings, .. } = library;
    Ok(Scene {
        name,
        settings,
        look,
        cloths,
        ropes,
        stitches,
        particles,
        colliders,
        characters,
        files,
        warnings,
        origin: Default::default(),
    })
}

/// With the number of their triangles.
fn colliders(
    keys: &SceneKeys,
    library: &mut Library,
    look: &mut Look,
) -> Result<(Vec<Collider>, usize)> {
    limits::COLLIDERS.check(keys.collider.len() + keys.character.len())?;
    let (mut colliders, mut triangles) = (Vec::new(), 0);
    for (index, keys) in keys.collider.iter().enumerate() {
        let (collider, appearance) =
            collider::collider(keys, library).under(index).under("collider")?;
        triangles += collider.shape.mesh().map_or(0, |mesh| mesh.triangles.len());
        limits::COLLIDER_TRIANGLES.check(triangles)?;
        look::add_collider(look, keys.color, appearance, &collider.shape, 1);
        colliders.push(collider);
    }
    Ok((colliders, triangles))
}

/// In one list, and the stitches between them.
fn cloths_and_ropes(
    (name, keys): (&str, &SceneKeys),
    worn: Vec<Option<Worn>>,
    frames: Frames,
    library: &mut Library,
    look: &mut Look,
) -> Result<(Vec<SceneCloth>, Vec<SceneStitch>)> {
    let ignored = |names: &Option<OneOr<String, Vec<String>>>, cloth: &SceneCloth| {
        let names = names.as_ref().map_or(&[][..], OneOr::as_slice);
        ignore::ignored(names, cloth.worn_by, frames).under("ignore")
    };
    let stitcher = stitches::Stitcher::new(&keys.stitch, keys.cloth.len(), keys.rope.len())?;
    let mut maker = cloth::ClothMaker::new(frames, stitcher);
    let mut cloths = Vec::new();
    for (index, (keys, worn)) in keys.cloth.iter().zip(worn).enumerate() {
        let mut make = || -> Result<_> {
            let made = maker.make((index, keys), worn, library);
            let (mut cloth, appearance) = made.map_err(cloth::too_fine)?;
            cloth.ignored = ignored(&keys.ignore, &cloth)?;
            Ok((misfit::warning(&cloth, frames.characters)?, cloth, appearance))
        };
        let (misfit, mut cloth, appearance) = make().under(index).under("cloth")?;
        let oddities =
            misfit.into_iter().chain(misfit::wrong_units(&cloth)).chain(cloth.hint.take());
        library.warnings.extend(oddities.map(|odd| format!("{name}: cloth.{index}: {odd}")));
        look::add_cloth(look, keys.color, appearance, &cloth);
        cloths.push(cloth);
    }
    for (index, keys) in keys.rope.iter().enumerate() {
        let mut make = || {
            let mut rope = rope::rope((cloths.len(), keys), frames, &mut maker.stitcher, library)?;
            rope.ignored = ignored(&keys.ignore, &rope)?;
            maker.count_rope(&rope).map(|()| rope)
        };
        let rope = make().under(index).under("rope")?;
        let oddities = misfit::wrong_units(&rope).into_iter();
        library.warnings.extend(oddities.map(|odd| format!("{name}: rope.{index}: {odd}")));
        look::add_cloth(look, keys.color, None, &rope);
        cloths.push(rope);
    }
    let stitches = maker.stitcher.finish(&cloths)?;
    Ok((cloths, stitches))
}

/// Also adds each copy of each to the colliders.
fn characters(
    keys: &SceneKeys,
    wearers: Vec<Wearer>,
    cloths: &[SceneCloth],
    colliders: &mut Vec<Collider>,
    look: &mut Look,
) -> Result<Vec<SceneCharacter>> {
    let mut characters = Vec::new();
    for (index, (keys, mut wearer)) in keys.character.iter().zip(wearers).enumerate() {
        if keys.hide_covered == Some(true) {
            let worn = cloths.iter().filter(|cloth| cloth.worn_by == Some(index));
            wearer.hide_covered(worn).under("hide_covered").under(index).under("character")?;
        }
        let Wearer { name, collider, appearance, copies, animations, .. } = wearer;
        look::add_collider(look, keys.color, appearance, &collider.shape, copies.count);
        let (first, count) = (colliders.len(), copies.count as usize);
        characters.push(SceneCharacter { name, collider: first, copies: count, animations });
        colliders.resize(first + count, collider);
        for (index, copy) in (0..).zip(&mut colliders[first..]) {
            copies.shift(index, &mut copy.pose.position);
        }
    }
    Ok(characters)
}

fn particle_sets(all: Vec<ParticleKeys>, look: &mut Look) -> Result<Vec<Particles>> {
    limits::PARTICLE_SETS.check(all.len())?;
    let listed =
        |keys: &ParticleKeys| keys.shared.positions.as_ref().map_or(0, |it| it.0.len()) as u64;
    let counts = all.iter().map(|keys| keys.shared.count.map_or(listed(keys), u64::from));
    limits::PARTICLES.check(counts.sum::<u64>())?;
    let mut particles = Vec::new();
    for (index, keys) in all.into_iter().enumerate() {
        look::add_particle_color(look, keys.color);
        particles.push(particle_set(keys).under(index).under("particles")?);
    }
    Ok(particles)
}

fn settings(keys: &SceneKeys) -> Result<Settings> {
    let mut settings = keys.settings.settings();
    assign(&mut settings.wind.breeze, keys.breeze);
    settings.validate()?;
    Ok(settings)
}

fn particle_set(keys: ParticleKeys) -> Result<Particles> {
    let particles = keys.shared.particles()?;
    particles.validate()?;
    Ok(particles)
}
