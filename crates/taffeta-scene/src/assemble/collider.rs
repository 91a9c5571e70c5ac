//! One `[[collider]]`.

use glam::{Quat, Vec3};
use taffeta::{Collider, Pose, Shape};

use super::placement::Placement;
use super::{Meshes, assign, motion};
use crate::error::{Error, ErrorKind, Result, Under};
use crate::file::keys::ColliderKeys;
use crate::read_mesh;

pub(super) fn collider(keys: &ColliderKeys, meshes: &Meshes) -> Result<Collider> {
    let placement = Placement::new(keys.scale, keys.rotate, keys.translate)?;
    let (name, mut collider) = shape(keys, meshes)?;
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

    assign(&mut collider.friction, keys.friction);
    collider.motion = keys.motion.as_ref().map(motion::motion).transpose().under("motion")?;
    collider.validate()?;
    Ok(collider)
}

/// The key that gives the shape, and the shape where that key puts it.
fn shape(keys: &ColliderKeys, meshes: &Meshes) -> Result<(&'static str, Collider)> {
    let solids = [
        ("plane", keys.plane.as_ref().map(|it| Collider::plane(it.point, it.normal))),
        ("sphere", keys.sphere.as_ref().map(|it| Collider::sphere(it.center, it.radius))),
        ("capsule", keys.capsule.as_ref().map(|it| Collider::capsule(it.from, it.to, it.radius))),
        (
            "cylinder",
            keys.cylinder.as_ref().map(|it| Collider::cylinder(it.from, it.to, it.radius)),
        ),
        (
            "box",
            keys.cuboid.map(|it| {
                let [min, max] = [it.min, it.max].map(Vec3::from);
                Collider::cuboid(min.midpoint(max).into(), (max - min).into())
            }),
        ),
    ];
    let mut given = solids.into_iter().filter_map(|(name, solid)| Some((name, solid?)));
    match (given.next(), given.next(), &keys.mesh) {
        (Some(solid), None, None) => Ok(solid),
        (None, None, Some(path)) => {
            let file = meshes.file(path).ok_or_else(|| Error::invalid("the path is empty"));
            let mesh = read_mesh(file.under("mesh")?).map_err(ErrorKind::Mesh).under("mesh")?;
            Ok(("mesh", Collider::mesh(mesh)))
        }
        _ => Err(Error::invalid(
            "needs one shape: `plane`, `sphere`, `capsule`, `cylinder`, `box` or `mesh`",
        )),
    }
}
