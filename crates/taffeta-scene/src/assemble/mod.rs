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

use taffeta::{Particles, Settings};
use taffeta_keys::{OneOr, assign};

pub(crate) use library::Library;

use crate::error::{Result, Under};
use crate::file::keys::{ParticleKeys, SceneKeys};
use crate::{Scene, SceneCharacter, limits};
use character::Wearer;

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
        look::add_collider(&mut look, keys.color, appearance, &collider.shape, 1);
        colliders.push(collider);
    }

    let so_far = [colliders.len() as u64, triangles as u64];
    let (wearers, worn) = character::cast(&keys.character, &keys.cloth, &mut library, so_far)?;
    let names = keys.collider.iter().map(|keys| keys.name.as_deref().unwrap_or_default());
    let names = Vec::from_iter(names.chain(wearers.iter().map(|it| it.name.as_str())));
    let frames = selections::Frames { names: &names, characters: &wearers };
    let stitcher = stitches::Stitcher::new(&keys.stitch, keys.cloth.len(), keys.rope.len())?;
    let mut maker = cloth::ClothMaker::new(frames, &colliders, stitcher);
    let mut cloths = Vec::new();
    for (index, (keys, worn)) in keys.cloth.iter().zip(worn).enumerate() {
        let (mut cloth, appearance) = maker
            .make((index, keys), worn, &mut library)
            .map_err(cloth::too_fine)
            .under(index)
            .under("cloth")?;
        let names = keys.ignore.as_ref().map_or(&[][..], OneOr::as_slice);
        let ignored = ignore::ignored(names, cloth.worn_by, frames);
        cloth.ignored = ignored.under("ignore").under(index).under("cloth")?;
        let misfit = misfit::warning(&cloth, &wearers).under(index).under("cloth")?;
        let oddities =
            misfit.into_iter().chain(misfit::wrong_units(&cloth)).chain(cloth.hint.take());
        library.warnings.extend(oddities.map(|odd| format!("{name}: cloth.{index}: {odd}")));
        look::add_cloth(&mut look, keys.color, appearance, &cloth);
        cloths.push(cloth);
    }
    for (index, keys) in keys.rope.iter().enumerate() {
        let mut make = || {
            let mut rope =
                rope::rope((cloths.len(), keys), frames, &mut maker.stitcher, &mut library)?;
            let names = keys.ignore.as_ref().map_or(&[][..], OneOr::as_slice);
            rope.ignored = ignore::ignored(names, rope.worn_by, frames).under("ignore")?;
            maker.count_rope(&rope).map(|()| rope)
        };
        let rope = make().under(index).under("rope")?;
        let oddities = misfit::wrong_units(&rope).into_iter();
        library.warnings.extend(oddities.map(|odd| format!("{name}: rope.{index}: {odd}")));
        look::add_cloth(&mut look, keys.color, None, &rope);
        cloths.push(rope);
    }
    let stitches = maker.stitcher.finish(&cloths)?;
    let ropes = cloths.split_off(keys.cloth.len());
    let mut characters = Vec::new();
    for (index, (keys, mut wearer)) in keys.character.iter().zip(wearers).enumerate() {
        if keys.hide_covered == Some(true) {
            let worn = cloths.iter().filter(|cloth| cloth.worn_by == Some(index));
            wearer.hide_covered(worn).under("hide_covered").under(index).under("character")?;
        }
        let Wearer { name, collider, appearance, copies, animations, .. } = wearer;
        look::add_collider(&mut look, keys.color, appearance, &collider.shape, copies.count);
        let (first, count) = (colliders.len(), copies.count as usize);
        characters.push(SceneCharacter { name, collider: first, copies: count, animations });
        colliders.resize(first + count, collider);
        for (index, copy) in (0..).zip(&mut colliders[first..]) {
            copies.shift(index, &mut copy.pose.position);
        }
    }

    limits::PARTICLE_SETS.check(keys.particles.len())?;
    let listed =
        |keys: &ParticleKeys| keys.shared.positions.as_ref().map_or(0, |it| it.0.len()) as u64;
    let counts =
        keys.particles.iter().map(|keys| keys.shared.count.map_or(listed(keys), u64::from));
    limits::PARTICLES.check(counts.sum::<u64>())?;
    let mut particles = Vec::new();
    for (index, keys) in keys.particles.into_iter().enumerate() {
        look::add_particle_color(&mut look, keys.color);
        particles.push(particle_set(keys).under(index).under("particles")?);
    }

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
