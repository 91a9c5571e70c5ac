//! Entities as cloth, worn or not.

use crate::Cloth;
use crate::colliders::{Body, Kind, Obstacle};
use crate::components::Outcome;
use crate::model::{Model, Scene};
use crate::roster::Thing;
use crate::vertices::Vertices;
use bevy::prelude::*;
use taffeta::{Bind, ClothId, Fit, MaxDistance, Skin, Wear, World};

pub struct Piece {
    pub id: ClothId,
    pub vertices: Vertices,
    /// The mesh that is drawn.
    pub copy: Handle<Mesh>,
    /// From that mesh's frame to the world, as Bevy draws it in this frame.
    pub frame: Mat4,
    original: Handle<Mesh>,
    model: Model,
    is_worn: bool,
}

impl Piece {
    /// `None` while an asset is loading.
    pub fn add(
        world: &mut World,
        scene: &mut Scene,
        entity: Entity,
        component: &Cloth,
        wearer: Option<&Obstacle>,
    ) -> Outcome<Option<Self>> {
        let Some((model, source)) = scene.model(entity)? else { return Ok(None) };
        let (vertices, copy) = Vertices::new(world.gpu(), source, &model)?;
        let palette = model.palette(scene)?;
        let mut wear = Wear::default();
        (wear.max_distance, wear.backstop) = (component.max_distance.clone(), component.backstop);
        let id = match (component.worn_by, wearer) {
            (None, _) if wear.max_distance != MaxDistance::Unlimited || wear.backstop.is_some() => {
                return Err("max_distance and backstop need worn_by".into());
            }
            (None, _) => world.add_cloth(&component.of(model.posed(&palette)))?,
            (Some(_), Some(Obstacle { id, kind: Kind::Body(body) })) => {
                let mesh = fit(&model, &palette, body, &mut wear)?;
                world.add_worn_cloth(&component.of(mesh), *id, &wear)?
            }
            (Some(wearer), _) => {
                let needs = "needs a SkinnedMesh and a Collider::mesh() without a ClothError";
                return Err(format!("{wearer}, which wears it, {needs}").into());
            }
        };
        let copy = scene.meshes.add(copy);
        let original = std::mem::replace(&mut scene.handles.get_mut(entity)?.0, copy.clone());
        let (frame, is_worn) = (palette[0], wearer.is_some());
        Ok(Some(Self { id, vertices, copy, frame, original, model, is_worn }))
    }
}

impl Thing for Piece {
    type Component = Cloth;

    fn follow(&mut self, world: &mut World, scene: &Scene, _: Entity) -> Outcome<()> {
        let palette = self.model.palette(scene)?;
        self.frame = palette[0];
        let pinned = world.cloth_info(self.id)?.pinned;
        if !self.is_worn && !pinned.is_empty() {
            let targets = pinned.iter().map(|&at| self.model.position(&palette, at as usize));
            world.move_pins(self.id, &Vec::from_iter(targets))?;
        }
        Ok(())
    }

    fn remove(self, world: Option<&mut World>, scene: &mut Scene, entity: Entity) {
        world.map(|world| world.remove_cloth(self.id));
        if let Ok(mut handle) = scene.handles.get_mut(entity)
            && handle.0 == self.copy
        {
            handle.0 = self.original;
        }
    }
}

/// The garment's mesh, in a pose of the body that `wear` is made to name.
fn fit(model: &Model, palette: &[Mat4], body: &Body, wear: &mut Wear) -> Outcome<taffeta::Mesh> {
    if !model.is_skinned {
        wear.fit = Fit::Posed;
        return Ok(model.posed(palette));
    }
    let place = |joint| body.joints.iter().position(|own| own == joint);
    let places = Vec::from_iter(model.joints.iter().map(place));
    let pairs = model.weights.iter().flat_map(|it| it.binds.into_iter().zip(it.shares));
    let mut used = pairs.filter(|&(_, share)| share != 0.0).map(|(bind, _)| bind as usize);
    if let Some(bind) = used.find(|&bind| places[bind].is_none()) {
        let joint = model.joints[bind];
        return Err(format!("it follows the joint {joint}, which its wearer's skin lacks").into());
    }
    let each = || places.iter().map(|place| place.unwrap_or(0)).zip(&model.inverse_binds);
    let binds = each().map(|(joint, inverse)| Bind::new(joint as u32, inverse.to_cols_array_2d()));
    wear.skin = Some(Skin::new(binds.collect(), model.weights.clone()));
    Ok(model.posed(&Vec::from_iter(each().map(|(joint, &inverse)| body.rest[joint] * inverse))))
}
