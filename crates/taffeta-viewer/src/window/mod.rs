//! The viewer in a native window.

mod files;

use std::cell::{Cell, RefCell};
use std::panic::{AssertUnwindSafe, catch_unwind};

use eframe::egui::{self, ViewportCommand};
use taffeta_scene::Scene;

use crate::app::Viewer;
use crate::device::{self, Loss, MOST_RESTARTS};
use crate::document::Document;
use crate::notices::Notices;
use files::Question;

/// Why the viewer could not run. The message says what to do.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// There is no display, or it refused a window.
    #[error(
        "cannot open a window: {0}\n\
         Run this on a desktop, or write a picture instead: taffeta bake SCENE -o picture.png\n\
         On Debian or Ubuntu with X11, a window needs libxkbcommon-x11-0, libxcursor1, libxi6 and libx11-xcb1."
    )]
    NoWindow(String),
    /// There is no GPU adapter.
    #[error(transparent)]
    Gpu(#[from] taffeta::Error),
    /// There is a GPU adapter, but it cannot draw to this display.
    #[error(
        "the GPU cannot draw to this display: {0}\nUpdate its driver, or write a picture instead: taffeta bake SCENE -o picture.png"
    )]
    NoSurface(String),
    /// The GPU device was lost, and starting again on a new one did not help.
    #[error(
        "the GPU device was lost and did not recover: {0}\nTry a smaller scene, or update the GPU's driver."
    )]
    DeviceLost(String),
    /// The scene could not be built on this GPU.
    #[error(transparent)]
    Scene(#[from] taffeta_scene::Error),
}

/// Shows a scene in a window until the user closes it. Call it from the main thread.
///
/// If the GPU device is lost, the window opens again on a new one and says so.
pub fn run(scene: Scene) -> Result<(), Error> {
    let document = RefCell::new(Document::new(scene, None));
    let mut last_loss: Option<String> = None;
    for _ in 0..=MOST_RESTARTS {
        let (notices, loss) = (Notices::default(), Loss::default());
        if let Some(reason) = &last_loss {
            notices.add(device::restart_notice(reason));
        }
        match open(&document, notices, &loss) {
            Ok(Closed::ByUser) => return Ok(()),
            Err(error) if loss.get().is_none() && last_loss.is_none() => return Err(error),
            _ => last_loss = loss.get().cloned().or(last_loss),
        }
    }
    Err(Error::DeviceLost(last_loss.unwrap_or_default()))
}

#[derive(Clone, Copy)]
enum Closed {
    ByUser,
    ByDeviceLoss,
}

fn open(document: &RefCell<Document>, notices: Notices, loss: &Loss) -> Result<Closed, Error> {
    let mut options = eframe::NativeOptions {
        viewport: egui::ViewportBuilder::default()
            .with_inner_size([1200.0, 800.0])
            .with_min_inner_size([320.0, 320.0]),
        dithering: false,
        ..Default::default()
    };
    device::configure(&mut options.wgpu_options);

    let closed = Cell::new(Closed::ByUser);
    let create: eframe::AppCreator<'_> = Box::new(|context| {
        let state = context.wgpu_render_state.as_ref().ok_or("the window has no GPU")?;
        let viewer =
            Viewer::new(&context.egui_ctx, state, document.borrow().clone(), notices, loss)?;
        Ok(Box::new(Window { viewer, question: Question::None, loss, document, closed: &closed }))
    });
    // winit panics when a system library is missing, and egui when the device goes in mid-frame.
    let outcome = catch_unwind(AssertUnwindSafe(|| eframe::run_native("Taffeta", options, create)));
    match outcome {
        Ok(Ok(())) => Ok(closed.get()),
        Ok(Err(error)) => Err(explain(error)),
        Err(_) => Err(Error::NoWindow("the window system failed, as reported above".into())),
    }
}

fn explain(error: eframe::Error) -> Error {
    match error {
        eframe::Error::Wgpu(error) => match taffeta::Gpu::new() {
            Ok(_) => Error::NoSurface(error.to_string()),
            Err(no_adapter) => Error::Gpu(no_adapter),
        },
        eframe::Error::AppCreation(error) => match error.downcast() {
            Ok(error) => Error::Scene(*error),
            Err(error) => Error::NoWindow(error.to_string()),
        },
        // winit's messages begin with a place in its own source.
        error => Error::NoWindow(error.to_string().rsplit(": ").next().unwrap_or_default().into()),
    }
}

struct Window<'a> {
    viewer: Viewer,
    question: Question,
    loss: &'a Loss,
    /// Left for the next window when the device is lost.
    document: &'a RefCell<Document>,
    closed: &'a Cell<Closed>,
}

impl eframe::App for Window<'_> {
    fn logic(&mut self, ctx: &egui::Context, _: &mut eframe::Frame) {
        if self.loss.get().is_none() {
            self.question.guard_closing(ctx, &self.viewer);
        }
    }

    fn ui(&mut self, ui: &mut egui::Ui, frame: &mut eframe::Frame) {
        if self.loss.get().is_none() {
            self.viewer.frame(ui, frame);
            self.question.frame(ui.ctx(), &mut self.viewer);
        }
        if self.loss.get().is_some() {
            self.document.replace(self.viewer.salvage());
            self.closed.set(Closed::ByDeviceLoss);
            ui.ctx().send_viewport_cmd(ViewportCommand::Close);
        }
    }

    fn output_hook(&mut self, _: &egui::Context, output: &mut egui::FullOutput) {
        if self.loss.get().is_some() {
            output.shapes.clear();
        }
    }
}
