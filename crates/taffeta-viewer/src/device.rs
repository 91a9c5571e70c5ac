//! The GPU device that the engine shares with the interface, and what goes wrong with it.

use std::sync::{Arc, OnceLock};

use eframe::egui;
use eframe::egui_wgpu::{RenderState, WgpuConfiguration, WgpuSetup};
use taffeta::{Gpu, interop};

use crate::notices::Notices;

/// How many times the viewer starts again on a new device before it gives up.
pub(crate) const MOST_RESTARTS: u32 = 3;

/// Why the device was lost, once it has been.
pub(crate) type Loss = Arc<OnceLock<String>>;

/// Asks for the limits and timestamps that the engine can use.
pub(crate) fn configure(options: &mut WgpuConfiguration) {
    if let WgpuSetup::CreateNew(setup) = &mut options.wgpu_setup {
        setup.device_descriptor = Arc::new(interop::device_descriptor);
    }
}

/// Hands the interface's device to the engine, and turns its errors into text.
pub(crate) fn share(
    ctx: &egui::Context,
    state: &RenderState,
    notices: &Notices,
    loss: &Loss,
) -> Gpu {
    let notices = notices.clone();
    state.device.on_uncaptured_error(Arc::new(move |error| {
        notices.add(format!("The GPU reported an error: {}", interop::with_advice(&error)));
    }));
    let (loss, ctx) = (loss.clone(), ctx.clone());
    state.device.set_device_lost_callback(move |reason, message| {
        loss.get_or_init(|| if message.is_empty() { format!("{reason:?}") } else { message });
        ctx.request_repaint();
    });
    interop::gpu_from_device(state.device.clone(), state.queue.clone())
}

pub(crate) fn restart_notice(reason: &str) -> String {
    format!("The GPU device was lost, so the scene has started again on a new one. Cause: {reason}")
}
