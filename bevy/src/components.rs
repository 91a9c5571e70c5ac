//! What an app puts on its entities, and what it gets back.

use bevy::camera::visibility::NoFrustumCulling;
use bevy::prelude::*;
use taffeta::{Fabric, MaxDistance, Pin, RestShape, Settings, Shape, Stiffness};

/// Makes cloth of the entity's `Mesh3d`, skinned or not. Its pins go where Bevy would have drawn them.
///
/// While it is cloth, the `Mesh3d` holds a copy of the mesh, which moves on the GPU alone. A change of
/// this component, of the mesh or of the skin starts the cloth again. The fields mean what those of
/// [`taffeta::Cloth`] and [`taffeta::Wear`] do, with the same defaults.
#[derive(Component, Clone, Debug, PartialEq)]
#[require(Transform, NoFrustumCulling)]
#[non_exhaustive]
pub struct Cloth {
    /// What it is made of.
    pub fabric: Fabric,
    /// They select in the world, where the cloth starts; but in the bind pose, if it is skinned and worn.
    pub pins: Vec<Pin>,
    /// An entity with a skinned mesh and [`Collider::mesh`]. The pins then follow that body: by the
    /// cloth's own skin, or else by the nearest point of the body.
    #[entities]
    pub worn_by: Option<Entity>,
    /// How far worn cloth may stray from its skinned positions.
    pub max_distance: MaxDistance,
    /// How far worn cloth may sink from them toward the body, in m.
    pub backstop: Option<f32>,
    /// Simulates a mesh of its own with edges about this long, in m.
    pub edge_length: Option<f32>,
    /// Trades time for stretch.
    pub quality: f32,
    /// How much of its fabric's stiffness it gets.
    pub stiffness: Stiffness,
    /// The curvature that it springs back to.
    pub rest_shape: RestShape,
    /// The rate at which all velocity decays, in 1/s.
    pub damping: f32,
    /// How far apart contact keeps two layers of it, in m.
    pub thickness: Option<f32>,
    /// Two surfaces meet with the geometric mean of their values.
    pub friction: f32,
    /// Whether it meets itself.
    pub self_collision: bool,
}

impl Cloth {
    /// Cloth of this fabric, held by these pins.
    pub fn new(fabric: Fabric, pins: impl IntoIterator<Item = Pin>) -> Self {
        Self { fabric, pins: pins.into_iter().collect(), ..Self::default() }
    }

    pub(crate) fn of(&self, mesh: taffeta::Mesh) -> taffeta::Cloth {
        let mut cloth = taffeta::Cloth::new(mesh);
        (cloth.fabric, cloth.pins) = (self.fabric, self.pins.clone());
        (cloth.edge_length, cloth.quality) = (self.edge_length, self.quality);
        (cloth.stiffness, cloth.rest_shape) = (self.stiffness, self.rest_shape);
        (cloth.damping, cloth.thickness) = (self.damping, self.thickness);
        (cloth.friction, cloth.self_collision) = (self.friction, self.self_collision);
        cloth
    }
}

impl Default for Cloth {
    fn default() -> Self {
        let (cloth, wear) = (taffeta::Cloth::new(default()), taffeta::Wear::default());
        Self {
            fabric: cloth.fabric,
            pins: cloth.pins,
            worn_by: None,
            max_distance: wear.max_distance,
            backstop: wear.backstop,
            edge_length: cloth.edge_length,
            quality: cloth.quality,
            stiffness: cloth.stiffness,
            rest_shape: cloth.rest_shape,
            damping: cloth.damping,
            thickness: cloth.thickness,
            friction: cloth.friction,
            self_collision: cloth.self_collision,
        }
    }
}

/// Makes the entity an obstacle to all cloth.
#[derive(Component, Clone, Debug, PartialEq)]
#[require(Transform)]
pub struct Collider {
    /// `None` for the entity's mesh.
    pub(crate) shape: Option<Shape>,
    /// 0.4 by default. Two surfaces meet with the geometric mean of their values.
    pub friction: f32,
}

impl Collider {
    /// A shape that moves and turns with the entity. Its sizes are in m, whatever the entity's scale.
    pub fn new(shape: Shape) -> Self {
        Self { shape: Some(shape), ..Self::mesh() }
    }

    /// The entity's `Mesh3d`, where Bevy draws it. If it is skinned, it is a character that cloth can wear.
    pub fn mesh() -> Self {
        Self { shape: None, friction: taffeta::Collider::new(Shape::Plane, default()).friction }
    }
}

/// Gravity, air and the tick rate. Wind and gravity may change in any frame. Any other change starts
/// all cloth again.
#[derive(Resource, Clone, Debug, Default, PartialEq, Deref, DerefMut)]
pub struct ClothSettings(pub Settings);

/// Why the entity's [`Cloth`] or [`Collider`] is not simulated. It is logged too, and the mesh is drawn
/// as it would be without them. Change the cause, or remove this, to have it tried again.
#[derive(Component, Clone, Debug, PartialEq, Eq)]
pub struct ClothError(pub(crate) String);

impl std::fmt::Display for ClothError {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(&self.0)
    }
}

impl std::error::Error for ClothError {}

/// Inside the crate, only an error's text matters.
pub(crate) type Outcome<T> = Result<T, Box<dyn std::error::Error>>;
