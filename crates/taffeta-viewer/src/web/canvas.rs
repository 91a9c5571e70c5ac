//! The viewer on one GPU device, kept in step with its page.

use std::rc::Rc;

use eframe::egui;
use eframe::egui_wgpu::RenderState;
use wasm_bindgen_futures::spawn_local;
use web_sys::HtmlCanvasElement;

use super::Host;
use super::address::Address;
use super::compiler::PageCompiler;
use super::mirror::{self, Mirror};
use super::page::Page;
use crate::app::{Setting, Viewer};
use crate::command::FileCommand;
use crate::device::{self, Loss, MOST_RESTARTS};
use crate::document::Document;
use crate::notices::Notices;

pub(super) struct Canvas {
    /// Taken when the device is lost.
    viewer: Option<Viewer>,
    mirror: Mirror,
    address: Address,
    host: Rc<Host>,
    notices: Notices,
    loss: Loss,
    restarts: u32,
    has_appeared: bool,
}

impl Canvas {
    pub fn new(
        host: Rc<Host>,
        ctx: &egui::Context,
        state: &RenderState,
        document: Document,
        notices: Notices,
        restarts: u32,
    ) -> Result<Self, taffeta_scene::Error> {
        let loss = Loss::default();
        let mut viewer = Viewer::new(ctx, state, document, notices.clone(), &loss)?;
        viewer.compiler = Some(Box::new(PageCompiler::new(host.clone(), state.device.clone())));
        let (viewer, mirror, address) = (Some(viewer), Mirror::new(ctx), Address::default());
        Ok(Self { viewer, mirror, address, host, notices, loss, restarts, has_appeared: false })
    }

    fn restart(&self, document: Document, reason: &str) {
        let page = &self.host.page;
        if self.restarts == MOST_RESTARTS {
            return page.fail(&format!("The GPU device keeps being lost. Cause: {reason}"));
        }
        page.vanish();
        let notice = Some(device::restart_notice(reason));
        spawn_local(self.host.clone().launch(document, notice, self.restarts + 1));
    }
}

impl eframe::App for Canvas {
    fn ui(&mut self, ui: &mut egui::Ui, frame: &mut eframe::Frame) {
        if let Some(reason) = self.loss.get()
            && let Some(viewer) = self.viewer.take()
        {
            self.restart(viewer.salvage(), reason);
        }
        let Some(viewer) = &mut self.viewer else { return };
        let page = &self.host.page;

        let (paused, controls) = (page.paused(), page.controls());
        if paused != viewer.stage.paused {
            viewer.stage.toggle_pause();
        }
        viewer.setting = Setting { controls, in_view: page.in_view(), embedded: page.embedded() };
        viewer.frame(ui, frame);
        // A readback can fail before the browser says that the device is lost.
        if let Err(taffeta::Error::DeviceLost { reason, .. }) = viewer.gpu.check() {
            self.loss.get_or_init(|| reason);
            return ui.ctx().request_repaint();
        }

        match viewer.file_command.take() {
            Some(FileCommand::Open) => page.choose_files(),
            Some(FileCommand::Save | FileCommand::SaveAs) => download(page, viewer),
            None => {}
        }
        // Browsers limit how often an address may change, so a slider's drag is waited out.
        if !page.embedded() && !ui.input(|input| input.pointer.any_down()) {
            self.address.update(page, &viewer.stage);
        }
        if viewer.sign.is_some() {
            self.mirror.hear_input();
        }

        if !controls {
            let notices = self.notices.list();
            self.notices.clear();
            // Without controls, only an error pauses the stage.
            if viewer.stage.paused && !paused {
                return page.fail(&notices.join("\n"));
            }
            notices.iter().for_each(|notice| page.warn(notice));
        } else if viewer.stage.paused != paused {
            page.set_paused(!paused);
        }
        if !self.has_appeared && viewer.backlog.last_took.is_some() {
            self.has_appeared = true;
            page.appear();
        }
    }

    fn raw_input_hook(&mut self, _: &egui::Context, input: &mut egui::RawInput) {
        self.host.focused.set(input.focused);
        fit_to_page(input, &self.host.canvas);
        // The time that a tab is hidden for is not the GPU's slowness.
        if let Some(viewer) =
            self.viewer.as_mut().filter(|_| input.viewport().occluded == Some(true))
        {
            viewer.stage.skip_time();
        }
        input.events.retain(|event| !self.host.scrolls_page(event));
        input.events.extend(mirror::pressed(&self.host.page));
        if !input.events.is_empty() {
            self.mirror.hear_input();
        }
    }

    fn output_hook(&mut self, _: &egui::Context, output: &mut egui::FullOutput) {
        if let Some(tree) = output.platform_output.accesskit_update.take()
            && self.host.page.controls()
        {
            self.mirror.update(&self.host.page, &tree);
        }
    }
}

fn download(page: &Page, viewer: &mut Viewer) {
    if let Some(keys) = viewer.notices.check(viewer.stage.keys()) {
        let name = viewer.stage.document.file_name();
        page.download(&name, &keys.text());
        (viewer.stage.document.unsaved, viewer.stage.saved_as) = (false, Some(name));
    }
}

/// An emulated pixel ratio does not reach the canvas's size in pixels, so the true one is measured.
fn fit_to_page(input: &mut egui::RawInput, canvas: &HtmlCanvasElement) {
    let pixels = egui::vec2(canvas.width() as f32, canvas.height() as f32);
    let width = canvas.client_width() as f32;
    let Some(viewport) = input.viewports.get_mut(&egui::ViewportId::ROOT) else { return };
    // Both sizes are rounded.
    let is_off = |ratio: f32| (pixels.x - ratio * width).abs() > 1.0 + ratio;
    if width.min(pixels.x) > 0.0 && viewport.native_pixels_per_point.is_some_and(is_off) {
        let ratio = pixels.x / width;
        viewport.native_pixels_per_point = Some(ratio);
        input.screen_rect = Some(egui::Rect::from_min_size(egui::Pos2::ZERO, pixels / ratio));
    }
}
