//! One `[[collider]]`.

use glam::Quat;
use taffeta::{Collider, Mesh, Pose, Shape, VertexCache};
use taffeta_render::Appearance;

use super::library::Library;
use super::motion;
use crate::Model;
use crate::error::{Error, Result, Under};
use crate::file::keys::{CacheKeys, ColliderKeys};

pub(super) fn collider(
    keys: &ColliderKeys,
    library: &mut Library,
) -> Result<(Collider, Option<Appearance>)> {
    let placement = keys.placement.placement()?;
    let mut appearance = None;
    let (name, mut collider) = keys.shared.shape(|path| {
        let model = keys.model.select(&library.open(path, &keys.model)?, &[])?;
        appearance = model.appearance();
        Ok::<_, Error>(model.into_mesh())
    })?;
    if keys.shared.mesh.is_none() {
        keys.model.refuse_all()?;
    }
    let scale = placement.scale;
    match &mut collider.shape {
        Shape::Sphere { radius } => *radius *= scale,
        Shape::Capsule { radius, length } | Shape::Cylinder { radius, length } => {
            (*radius, *length) = (*radius * scale, *length * scale);
        }
        Shape::Box { size } => *size = size.map(|side| side * scale),
        Shape::Mesh(mesh) => mesh.positions.as_flattened_mut().iter_mut().for_each(|x| *x *= scale),
        _ => {}
    }
    let mut position = [collider.pose.position];
    placement.apply(&mut position)?;
    let rotation = placement.rotation() * Quat::from_array(collider.pose.rotation);
    collider.pose = Pose::new(position[0], rotation.into());
    collider.validate().under(name)?;

    keys.shared.finish(&mut collider);
    collider.motion = keys.motion.as_ref().map(motion::motion).transpose().under("motion")?;
    collider.validate()?;
    if let Some(cache_keys) = &keys.cache {
        collider.cache = Some(cache(cache_keys, keys, &collider.shape, library).under("cache")?);
        collider.validate().under("cache")?;
    }
    Ok((collider, appearance))
}

fn cache(
    keys: &CacheKeys,
    owner: &ColliderKeys,
    shape: &Shape,
    library: &mut Library,
) -> Result<VertexCache> {
    let mesh = shape.mesh().ok_or_else(|| Error::invalid("this key is for a `mesh`"))?;
    let recording = library.recording(&keys.file, mesh.positions.len()).under("file")?;
    // The frames are converted and scaled as the mesh was.
    let frames = Model::new(Mesh::new(recording.positions, Vec::new()));
    let mut positions = owner.model.convert(frames).into_mesh().positions;
    let scale = owner.placement.placement()?.scale;
    positions.as_flattened_mut().iter_mut().for_each(|coordinate| *coordinate *= scale);
    let mut cache = keys.playback.cache(positions);
    cache.fps /= recording.stride;
    Ok(cache)
}
