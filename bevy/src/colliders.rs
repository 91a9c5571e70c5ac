//! Entities as obstacles: solids, meshes and skinned bodies.

use crate::Collider;
use crate::components::Outcome;
use crate::model::{Model, Scene};
use crate::roster::Thing;
use bevy::prelude::*;
use taffeta::{Bind, Character, ColliderId, Joint, Pose, Shape, Skin, World};

pub struct Obstacle {
    pub id: ColliderId,
    pub kind: Kind,
}

pub enum Kind {
    Solid,
    /// With the scale that the world has it at.
    Mesh(Model, Vec3),
    Body(Body),
}

pub struct Body {
    pub joints: Vec<Entity>,
    /// Each joint's matrix in the bind pose, in m.
    pub rest: Vec<Mat4>,
}

impl Obstacle {
    /// `None` while an asset is loading.
    pub fn add(
        world: &mut World,
        scene: &Scene,
        entity: Entity,
        component: &Collider,
    ) -> Outcome<Option<Self>> {
        let (pose, scale) = place(scene, entity)?;
        let (mut collider, kind) = if let Some(shape) = &component.shape {
            (taffeta::Collider::new(shape.clone(), pose), Kind::Solid)
        } else {
            let Some((model, _)) = scene.model(entity)? else { return Ok(None) };
            if model.is_skinned {
                let (character, body) = character(scene, model)?;
                (taffeta::Collider::character(character), Kind::Body(body))
            } else {
                let mesh = model.posed(&[Mat4::from_scale(scale)]);
                (taffeta::Collider::new(Shape::Mesh(mesh), pose), Kind::Mesh(model, scale))
            }
        };
        collider.friction = component.friction;
        Ok(Some(Self { id: world.add_collider(&collider)?, kind }))
    }
}

impl Thing for Obstacle {
    type Component = Collider;

    fn follow(&mut self, world: &mut World, scene: &Scene, entity: Entity) -> Outcome<()> {
        if let Kind::Body(body) = &self.kind {
            let matrix = |&joint| Ok(scene.matrix(joint)?.to_cols_array_2d());
            let joints = body.joints.iter().map(matrix).collect::<Outcome<Vec<_>>>()?;
            return Ok(world.pose_character(self.id, &joints)?);
        }
        let (pose, scale) = place(scene, entity)?;
        world.move_collider(self.id, pose)?;
        // A turn alone rounds the scale differently in each frame.
        if let Kind::Mesh(model, last) = &mut self.kind
            && (scale / *last - 1.0).abs().max_element() > 1e-5
        {
            world.deform_collider(self.id, &model.posed(&[Mat4::from_scale(scale)]).positions)?;
            *last = scale;
        }
        Ok(())
    }

    fn remove(self, world: Option<&mut World>, _: &mut Scene, _: Entity) {
        world.map(|world| world.remove_collider(self.id));
    }
}

fn place(scene: &Scene, entity: Entity) -> Outcome<(Pose, Vec3)> {
    let (scale, rotation, translation) = scene.matrix(entity)?.to_scale_rotation_translation();
    if scale.cmpeq(Vec3::ZERO).any() {
        return Err(format!("its scale is {scale}, but must not be 0 along any axis").into());
    }
    Ok((Pose::new(translation.into(), rotation.into()), scale))
}

/// It stands at the origin, and its joints are posed in the world.
fn character(scene: &Scene, model: Model) -> Outcome<(Character, Body)> {
    // The mesh may be in any unit, which its joints' transforms make up for.
    let metres = model.palette(scene)?[0].determinant().abs().cbrt();
    let at_rest = |inverse: &Mat4| Mat4::from_scale(Vec3::splat(metres)) * inverse.inverse();
    let rest = Vec::from_iter(model.inverse_binds.iter().map(at_rest));
    let place = |entity| model.joints.iter().position(|&joint| joint == entity);
    let joint = |(&entity, &global): (&Entity, &Mat4)| {
        let parent = scene.parents.iter_ancestors(entity).find_map(place);
        let local = parent.map_or(global, |parent| rest[parent].inverse() * global);
        let name = scene.names.get(entity).map_or("", Name::as_str);
        let local = taffeta::Transform::from_matrix(local.to_cols_array_2d());
        Joint::new(name, parent.map(|parent| parent as u32), local)
    };
    let joints = model.joints.iter().zip(&rest).map(joint).collect();
    let binds = (0..).zip(&model.inverse_binds);
    let binds = binds.map(|(joint, inverse)| Bind::new(joint, inverse.to_cols_array_2d()));
    let skin = Skin::new(binds.collect(), model.weights);
    Ok((Character::new(joints, model.mesh, skin), Body { joints: model.joints, rest }))
}
