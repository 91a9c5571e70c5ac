//! The Taffeta viewer: one program for a native window and for a WebGPU page.
//!
//! Natively, `run` opens the window. The viewer's page and `<taffeta-cloth>` start the wasm build.

mod app;
mod command;
mod device;
mod document;
mod dropped;
mod editor;
mod gestures;
mod grab;
mod notices;
mod opening;
mod orbit;
mod pacing;
mod panel;
mod picture;
mod stage;
mod timings;
#[cfg(target_family = "wasm")]
mod web;
#[cfg(not(target_family = "wasm"))]
mod window;

#[cfg(not(target_family = "wasm"))]
pub use window::{Error, run};
