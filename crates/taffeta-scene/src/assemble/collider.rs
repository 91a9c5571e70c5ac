//! One `[[collider]]`.

use glam::Quat;
use taffeta::{Collider, Pose, Shape};
use taffeta_render::Appearance;

use super::library::{Library, Reading};
use super::placement::Placement;
use super::{assign, motion};
use crate::error::{Error, Result, Under};
use crate::file::keys::ColliderKeys;

pub(super) fn collider(
    keys: &ColliderKeys,
    library: &mut Library,
) -> Result<(Collider, Option<Appearance>)> {
    let placement = Placement::new(keys.scale, keys.rotate, keys.translate)?;
    let (name, mut collider, appearance) = shape(keys, library)?;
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
    Ok((collider, appearance))
}

/// The key that gives the shape, the shape where that key puts it, and a mesh's materials.
fn shape(
    keys: &ColliderKeys,
    library: &mut Library,
) -> Result<(&'static str, Collider, Option<Appearance>)> {
    let reading = Reading::new(&keys.parts, &keys.without, keys.unit, keys.up);
    let solids = [
        ("plane", keys.plane.as_ref().map(|it| Collider::plane(it.point, it.normal))),
        ("sphere", keys.sphere.as_ref().map(|it| Collider::sphere(it.center, it.radius))),
        ("capsule", keys.capsule.as_ref().map(|it| Collider::capsule(it.from, it.to, it.radius))),
        (
            "cylinder",
            keys.cylinder.as_ref().map(|it| Collider::cylinder(it.from, it.to, it.radius)),
        ),
        ("box", keys.cuboid.map(|it| Collider::aligned_box(it.min, it.max))),
    ];
    let mut given = solids.into_iter().filter_map(|(name, solid)| Some((name, solid?)));
    match (given.next(), given.next(), &keys.mesh) {
        (Some((name, solid)), None, None) => reading.refuse_all().map(|()| (name, solid, None)),
        (None, None, Some(path)) => {
            let model = reading.select(&library.open(path, &reading)?, &[])?;
            let appearance = model.appearance();
            Ok(("mesh", Collider::mesh(model.into_mesh()), appearance))
        }
        _ => Err(Error::invalid(
            "needs one shape: `plane`, `sphere`, `capsule`, `cylinder`, `box` or `mesh`",
        )),
    }
}
