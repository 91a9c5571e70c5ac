//! The viewer on a canvas, for its own page and for `<taffeta-cloth>`.

mod address;
mod canvas;
mod compiler;
mod files;
mod mirror;
mod page;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use eframe::egui::{self, Event};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web_sys::HtmlCanvasElement;

use crate::device;
use crate::document::Document;
use crate::notices::Notices;
use canvas::Canvas;
use files::OpenScene;
use page::Page;

/// A scene on show. Freeing it gives its GPU device back.
#[wasm_bindgen]
pub struct Player(Rc<Host>);

#[wasm_bindgen]
impl Player {
    /// Starts, with a notice if there is one. The page then hears `appear` or `fail`.
    #[wasm_bindgen(constructor)]
    pub fn new(
        canvas: HtmlCanvasElement,
        page: Page,
        scene: OpenScene,
        notice: Option<String>,
    ) -> Self {
        let (running, focused, stopped) = Default::default();
        let runner = eframe::WebRunner::new();
        let host = Rc::new(Host { runner, canvas, page, running, focused, stopped });
        spawn_local(host.clone().launch(scene.0, notice, 0));
        Self(host)
    }

    /// Tells the viewer that the page's properties have changed.
    pub fn wake(&self) {
        if let Some((ctx, _)) = &*self.0.running.borrow() {
            ctx.request_repaint();
        }
    }

    /// Whether the viewer has panicked.
    #[wasm_bindgen(getter)]
    pub fn crashed(&self) -> bool {
        self.0.runner.has_panicked()
    }
}

impl Drop for Player {
    fn drop(&mut self) {
        self.0.stop();
    }
}

/// What outlives a GPU device.
struct Host {
    runner: eframe::WebRunner,
    canvas: HtmlCanvasElement,
    page: Page,
    running: RefCell<Option<(egui::Context, wgpu::Device)>>,
    focused: Cell<bool>,
    stopped: Cell<bool>,
}

impl Host {
    /// Starts on a new device.
    async fn launch(self: Rc<Self>, document: Document, notice: Option<String>, restarts: u32) {
        let notices = Notices::default();
        notice.into_iter().for_each(|notice| notices.add(notice));

        let host = self.clone();
        let create: eframe::AppCreator<'static> = Box::new(move |context| {
            let state = context.wgpu_render_state.as_ref().ok_or("the canvas has no GPU")?;
            host.running.replace(Some((context.egui_ctx.clone(), state.device.clone())));
            Ok(Box::new(Canvas::new(host, &context.egui_ctx, state, document, notices, restarts)?))
        });
        let started = self.runner.start(self.canvas.clone(), self.options(), create).await;
        if self.stopped.get() {
            self.stop();
        } else if let Err(error) = started {
            self.page.fail(&error.as_string().unwrap_or_else(|| format!("{error:?}")));
        }
    }

    fn options(self: &Rc<Self>) -> eframe::WebOptions {
        let mut options = eframe::WebOptions { dithering: false, ..Default::default() };
        device::configure(&mut options.wgpu_options);
        if self.page.embedded() {
            let host = self.clone();
            options.should_stop_propagation = Box::new(|_| false);
            // Whether a finger scrolls the page is for the canvas's `touch-action` to say.
            options.should_prevent_default = Box::new(move |event| match event {
                Event::PointerButton { .. } | Event::PointerMoved(_) | Event::PointerGone => false,
                _ => !host.scrolls_page(event),
            });
        }
        options
    }

    /// In someone's page, a plain wheel is the viewer's only once it has been given the focus.
    fn scrolls_page(&self, event: &Event) -> bool {
        matches!(event, Event::MouseWheel { modifiers, .. } if !modifiers.command)
            && self.page.embedded()
            && !self.focused.get()
    }

    fn stop(&self) {
        self.stopped.set(true);
        // A panic leaves the runner borrowed.
        if !self.runner.has_panicked() {
            self.runner.destroy();
        }
        if let Some((_, device)) = self.running.take() {
            device.destroy();
        }
    }
}
