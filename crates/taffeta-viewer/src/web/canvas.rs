//! The viewer on one GPU device, kept in step with its page.

use std::rc::Rc;

use eframe::egui;
use eframe::egui_wgpu::RenderState;
use taffeta_scene::Scene;
use wasm_bindgen_futures::spawn_local;

use super::Host;
use super::mirror::{self, Mirror};
use crate::app::{Setting, Viewer};
use crate::device::{self, Loss, MOST_RESTARTS};
use crate::notices::Notices;

pub(super) struct Canvas {
    /// Taken when the device is lost.
    viewer: Option<Viewer>,
    mirror: Mirror,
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
        scene: Scene,
        notices: Notices,
        restarts: u32,
    ) -> Result<Self, taffeta_scene::Error> {
        let loss = Loss::default();
        let viewer = Some(Viewer::new(ctx, state, scene, notices.clone(), &loss)?);
        let mirror = Mirror::new(ctx);
        Ok(Self { viewer, mirror, host, notices, loss, restarts, has_appeared: false })
    }

    fn restart(&self, scene: Scene, reason: &str) {
        let page = &self.host.page;
        if self.restarts == MOST_RESTARTS {
            return page.fail(&format!("The GPU device keeps being lost. Cause: {reason}"));
        }
        page.vanish();
        let notice = Some(device::restart_notice(reason));
        spawn_local(self.host.clone().launch(scene, notice, self.restarts + 1));
    }
}

impl eframe::App for Canvas {
    fn ui(&mut self, ui: &mut egui::Ui, frame: &mut eframe::Frame) {
        if let Some(reason) = self.loss.get()
            && let Some(viewer) = self.viewer.take()
        {
            self.restart(viewer.stage.scene, reason);
        }
        let Some(viewer) = &mut self.viewer else { return };
        let page = &self.host.page;

        let (paused, controls) = (page.paused(), page.controls());
        if paused != viewer.stage.paused {
            viewer.stage.toggle_pause();
        }
        viewer.setting = Setting { controls, in_view: page.in_view() };
        viewer.frame(ui, frame);
        // A readback can fail before the browser says that the device is lost.
        if let Err(taffeta::Error::DeviceLost { reason, .. }) = viewer.gpu.check() {
            self.loss.get_or_init(|| reason);
            return ui.ctx().request_repaint();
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
