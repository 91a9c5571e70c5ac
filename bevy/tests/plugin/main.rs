//! The plugin, in Bevy apps without a window.

mod changes;
mod errors;
mod following;
mod interface;
mod screenshot;
mod support;

#[path = "../../examples/cape/figure.rs"]
mod figure;
#[path = "../../examples/cape/scene.rs"]
mod scene;
