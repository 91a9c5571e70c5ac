//! Has the page compile kernels, since wgpu can do that only while its caller waits.

use std::cell::Cell;
use std::rc::Rc;

use eframe::egui;
use wasm_bindgen_futures::spawn_local;

use super::Host;
use crate::app::Compiler;

pub(super) struct PageCompiler {
    host: Rc<Host>,
    device: wgpu::Device,
    is_busy: Rc<Cell<bool>>,
}

impl PageCompiler {
    pub fn new(host: Rc<Host>, device: wgpu::Device) -> Self {
        Self { host, device, is_busy: Rc::default() }
    }
}

impl Compiler for PageCompiler {
    fn start(&mut self, kernels: Vec<(&'static str, String)>, ctx: &egui::Context) {
        // A new flag, so that a world which has been replaced is not waited for.
        self.is_busy = Rc::default();
        let Some(device) = self.device.as_webgpu().filter(|_| !kernels.is_empty()) else { return };
        let (names, sources) = kernels.into_iter().map(|it| (it.0.to_owned(), it.1)).unzip();
        let job = self.host.page.compile(device.as_ref(), names, sources);
        let (is_busy, ctx) = (self.is_busy.clone(), ctx.clone());
        is_busy.set(true);
        spawn_local(async move {
            // wgpu then compiles a rejected kernel itself, and its error is shown as any other.
            _ = job.await;
            is_busy.set(false);
            ctx.request_repaint();
        });
    }

    fn is_busy(&self) -> bool {
        self.is_busy.get()
    }
}
