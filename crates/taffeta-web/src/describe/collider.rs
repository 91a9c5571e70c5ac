//! Colliders, characters among them.

use super::{mesh, skin};
use crate::options::{Options, assign};
use taffeta::{Character, Collider, Joint, Pose, Transform};

pub fn collider(options: &Options) -> Collider {
    let vector = |shape: &Options, key| shape.tuple(key).unwrap_or_default();
    let radius = |shape: &Options| shape.number("radius").unwrap_or_default();
    let collider = if let Some(plane) = options.object("plane") {
        Collider::plane(vector(&plane, "point"), plane.tuple("normal").unwrap_or([0.0, 1.0, 0.0]))
    } else if let Some(sphere) = options.object("sphere") {
        Collider::sphere(vector(&sphere, "center"), radius(&sphere))
    } else if let Some(rod) = options.object("capsule") {
        Collider::capsule(vector(&rod, "from"), vector(&rod, "to"), radius(&rod))
    } else if let Some(rod) = options.object("cylinder") {
        Collider::cylinder(vector(&rod, "from"), vector(&rod, "to"), radius(&rod))
    } else if let Some([min, max]) = options.corners("box") {
        Collider::aligned_box(min, max)
    } else {
        Collider::mesh(options.object("mesh").as_ref().map(mesh).unwrap_or_default())
    };
    placed(collider, options)
}

pub fn character(options: &Options) -> Collider {
    let joint = |joint: &Options| {
        let rest = joint.tuple("rest").map(Transform::from_matrix).unwrap_or_default();
        Joint::new("", joint.index("parent"), rest)
    };
    let mut character = Character::new(
        options.objects("joints").iter().map(joint).collect(),
        options.object("mesh").as_ref().map(mesh).unwrap_or_default(),
        options.object("skin").as_ref().and_then(skin).unwrap_or_default(),
    );
    assign(&mut character.scale, options.number("scale"));
    placed(Collider::character(character), options)
}

/// An earlier pose, with the parts that are given changed.
pub fn pose(options: &Options, mut pose: Pose) -> Pose {
    assign(&mut pose.position, options.tuple("position"));
    assign(&mut pose.rotation, options.tuple("rotation"));
    pose
}

fn placed(mut collider: Collider, options: &Options) -> Collider {
    if let Some(start) = options.object("pose") {
        collider.pose = pose(&start, collider.pose);
    }
    assign(&mut collider.friction, options.number("friction"));
    collider
}
