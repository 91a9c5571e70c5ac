//! The viewer on a canvas. `page/main.js` calls `start`.

mod mirror;

use std::rc::Rc;

use eframe::egui;
use taffeta_scene::Scene;
use wasm_bindgen::prelude::*;
use web_sys::HtmlCanvasElement;

use crate::app::Viewer;
use crate::device::{self, Loss, MOST_RESTARTS};
use crate::notices::Notices;
use mirror::Mirror;

const DEFAULT_SCENE: &str = "curtain";

#[wasm_bindgen(typescript_custom_section)]
const PAGE_TYPE: &str = "
export interface Page {
  showWidgets(json: string): void;
  takePressedWidget(): string | undefined;
  fail(cause: string): void;
}";

#[wasm_bindgen]
extern "C" {
    /// What the page does for the viewer.
    #[wasm_bindgen(typescript_type = "Page")]
    pub type Page;

    #[wasm_bindgen(method, js_name = showWidgets)]
    fn show_widgets(this: &Page, json: &str);

    #[wasm_bindgen(method, js_name = takePressedWidget)]
    fn take_pressed_widget(this: &Page) -> Option<String>;

    #[wasm_bindgen(method)]
    fn fail(this: &Page, cause: &str);
}

/// Shows a built-in scene, with `KEY=VALUE` overrides, on the canvas.
#[wasm_bindgen]
pub async fn start(
    canvas: HtmlCanvasElement,
    page: Page,
    scene: Option<String>,
    overrides: Vec<String>,
) {
    let notices = Notices::default();
    let asked_for = Scene::open(scene.as_deref().unwrap_or(DEFAULT_SCENE), &overrides);
    let host = Rc::new(Host { runner: eframe::WebRunner::new(), canvas, page });
    host.launch(notices.check(asked_for), notices, 0).await;
}

/// What outlives a GPU device.
struct Host {
    runner: eframe::WebRunner,
    canvas: HtmlCanvasElement,
    page: Page,
}

impl Host {
    /// Starts on a new device, with the default scene if the given one cannot be built.
    async fn launch(self: Rc<Self>, scene: Option<Scene>, notices: Notices, restarts: u32) {
        let mut options = eframe::WebOptions { dithering: false, ..Default::default() };
        device::configure(&mut options.wgpu_options);

        let host = self.clone();
        let create: eframe::AppCreator<'static> = Box::new(move |context| {
            let state = context.wgpu_render_state.as_ref().ok_or("the canvas has no GPU")?;
            let loss = Loss::default();
            let show = |scene| Viewer::new(&context.egui_ctx, state, scene, notices.clone(), &loss);
            let viewer = match scene.and_then(|scene| notices.check(show(scene))) {
                Some(viewer) => viewer,
                None => show(Scene::open(DEFAULT_SCENE, &[])?)?,
            };
            let mirror = Mirror::new(&context.egui_ctx);
            Ok(Box::new(Canvas { viewer: Some(viewer), mirror, host, loss, restarts }))
        });
        if let Err(error) = self.runner.start(self.canvas.clone(), options, create).await {
            self.page.fail(&error.as_string().unwrap_or_else(|| format!("{error:?}")));
        }
    }
}

struct Canvas {
    /// Taken when the device is lost.
    viewer: Option<Viewer>,
    mirror: Mirror,
    host: Rc<Host>,
    loss: Loss,
    restarts: u32,
}

impl Canvas {
    fn restart(&self, scene: Scene, reason: &str) {
        if self.restarts == MOST_RESTARTS {
            return self
                .host
                .page
                .fail(&format!("The GPU device keeps being lost. Cause: {reason}"));
        }
        let notices = Notices::default();
        notices.add(device::restart_notice(reason));
        wasm_bindgen_futures::spawn_local(self.host.clone().launch(
            Some(scene),
            notices,
            self.restarts + 1,
        ));
    }
}

impl eframe::App for Canvas {
    fn ui(&mut self, ui: &mut egui::Ui, frame: &mut eframe::Frame) {
        match (self.loss.get(), &mut self.viewer) {
            (None, Some(viewer)) => viewer.frame(ui, frame),
            (Some(reason), Some(viewer)) => {
                let scene = viewer.scene().clone();
                self.viewer = None;
                self.restart(scene, reason);
            }
            (_, None) => {}
        }
    }

    fn raw_input_hook(&mut self, _: &egui::Context, input: &mut egui::RawInput) {
        input.events.extend(mirror::pressed(&self.host.page));
    }

    fn output_hook(&mut self, _: &egui::Context, output: &mut egui::FullOutput) {
        if let Some(tree) = output.platform_output.accesskit_update.take() {
            self.mirror.update(&self.host.page, &tree);
        }
    }
}
