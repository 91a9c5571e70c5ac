//! The public interface as it was released. Add what becomes public; never change or remove a line.

use std::error::Error;
use std::fmt::Debug;

use bevy::prelude::*;
use taffeta_bevy::taffeta::{Fabric, MaxDistance, Pin, RestShape, Settings, Shape, Stiffness};
use taffeta_bevy::{Cloth, ClothError, ClothSettings, Collider, TaffetaPlugin};

const fn plugin<T: Plugin + Default + Debug>(_: &T) {}
const fn component<T: Component + Clone + Debug + PartialEq>() {}
const fn resource<T: Resource + Clone + Debug + Default + PartialEq>() {}

const _: () = plugin(&TaffetaPlugin);

const _: () = component::<Cloth>();
const _: fn() -> Cloth = Cloth::default;
const _: fn(Fabric, [Pin; 2]) -> Cloth = Cloth::new;
const _: fn(Cloth) -> (Fabric, Vec<Pin>) = |it| (it.fabric, it.pins);
const _: fn(Cloth) -> Option<Entity> = |it| it.worn_by;
const _: fn(Cloth) -> (MaxDistance, Option<f32>) = |it| (it.max_distance, it.backstop);
const _: fn(Cloth) -> [Option<f32>; 2] = |it| [it.edge_length, it.thickness];
const _: fn(Cloth) -> [f32; 3] = |it| [it.quality, it.damping, it.friction];
const _: fn(Cloth) -> (Stiffness, RestShape) = |it| (it.stiffness, it.rest_shape);
const _: fn(Cloth) -> bool = |it| it.self_collision;

const _: () = component::<Collider>();
const _: fn(Shape) -> Collider = Collider::new;
const _: fn() -> Collider = Collider::mesh;
const _: fn(Collider) -> f32 = |it| it.friction;

const _: () = resource::<ClothSettings>();
const _: fn(Settings) -> ClothSettings = ClothSettings;
const _: fn(&mut ClothSettings) -> &mut Settings = |it| it;

const _: () = component::<ClothError>();
const _: fn(&ClothError) -> &dyn Error = |it| it;
