//! Real-time cloth for Bevy, simulated by [Taffeta](taffeta) on Bevy's own device.
//!
//! Add [`TaffetaPlugin`], then [`Cloth`] to an entity with a `Mesh3d`, and [`Collider`] to what it
//! should meet. One unit is a metre. What cannot be simulated gets a [`ClothError`].

mod cloths;
mod colliders;
mod components;
mod model;
mod render;
mod roster;
mod simulation;
mod vertices;

pub use components::{Cloth, ClothError, ClothSettings, Collider};
pub use taffeta;

use bevy::asset::AssetEventSystems;
use bevy::prelude::*;
use bevy::render::RenderApp;
use bevy::render::renderer::RenderDevice;

/// Simulates every [`Cloth`] by `Time`, from the transforms that `PostUpdate` propagates.
/// Add it after `DefaultPlugins`. Without a renderer it does nothing.
#[derive(Debug, Default)]
pub struct TaffetaPlugin;

impl Plugin for TaffetaPlugin {
    fn build(&self, app: &mut App) {
        app.init_resource::<ClothSettings>();
        let Some(render_app) = app.get_sub_app_mut(RenderApp) else { return };
        render::build(render_app);
        let start = simulation::start.run_if(resource_changed::<RenderDevice>);
        let systems = (start, simulation::update).chain().after(TransformSystems::Propagate);
        // Before the events, so that a cloth's new mesh is drawn in the same frame.
        app.add_systems(PostUpdate, systems.before(AssetEventSystems));
    }
}
