//! From the keys of a scene file to the engine's descriptions, all checked.

mod cloth;
mod collider;
mod hanging;
mod look;
mod models;
mod motion;
mod particles;
mod pins;
mod placement;

use std::path::{Path, PathBuf};

use taffeta::{Mesh, Settings, Shape};

use crate::error::{Error, Result, Under};
use crate::file::keys::{ParticleKeys, SceneKeys};
use crate::{Scene, limits};

/// Where a scene's meshes come from.
pub(crate) struct Meshes<'a> {
    /// What their paths are relative to.
    pub folder: &'a Path,
    /// The mesh that was opened in place of a scene file.
    pub bare: Option<Mesh>,
}

impl Meshes<'_> {
    /// The file that a `mesh` key names. An empty one stands for the bare mesh.
    fn file(&self, path: &str) -> Option<PathBuf> {
        (!path.is_empty()).then(|| self.folder.join(path))
    }
}

pub(crate) fn scene(name: String, keys: SceneKeys, meshes: Meshes) -> Result<Scene> {
    let settings = settings(&keys)?;
    let mut look = look::look(&keys.look).under("look")?;

    limits::COLLIDERS.check(keys.collider.len())?;
    let (mut colliders, mut triangles) = (Vec::new(), 0);
    for (index, keys) in keys.collider.iter().enumerate() {
        let collider = collider::collider(keys, &meshes).under(index).under("collider")?;
        if let Shape::Mesh(mesh) = &collider.shape {
            triangles += mesh.triangles.len();
            limits::COLLIDER_TRIANGLES.check(triangles)?;
        }
        look::add_collider_color(&mut look, keys.color, &collider.shape);
        colliders.push(collider);
    }

    let mut maker = cloth::ClothMaker::new(meshes);
    let mut cloths = Vec::new();
    for (index, keys) in keys.cloth.iter().enumerate() {
        let cloth = maker.make(keys).under(index).under("cloth")?;
        look::add_cloth_color(&mut look, keys.color, cloth.copies);
        cloths.push(cloth);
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

    Ok(Scene { name, settings, look, cloths, particles, colliders })
}

fn settings(keys: &SceneKeys) -> Result<Settings> {
    let mut settings = Settings::default();
    assign(&mut settings.gravity, keys.gravity);
    assign(&mut settings.air_density, keys.air_density);
    assign(&mut settings.wind.velocity, keys.wind);
    assign(&mut settings.wind.gust, keys.gust);
    assign(&mut settings.wind.breeze, keys.breeze);
    assign(&mut settings.tick_rate, keys.tick_rate);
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

/// Refuses the first of the keys that is given, since it would silently do nothing.
fn refuse_given(keys: &[(&str, bool)], reason: &str) -> Result<()> {
    match keys.iter().find(|(_, given)| *given) {
        Some((key, _)) => Err(Error::invalid(reason).under(key)),
        None => Ok(()),
    }
}
