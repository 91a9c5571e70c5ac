//! One frame of the viewer: panels, input, simulation, picture.

mod controls;
mod pointer;
mod work;

use eframe::egui::emath::GuiRounding;
use eframe::egui::{self, Rect, Ui};
use eframe::egui_wgpu::RenderState;
use taffeta::{Gpu, interop};
use taffeta_render::interop::Renderer;

use crate::command::FileCommand;
use crate::device::{self, Loss};
use crate::document::Document;
use crate::editor::Editor;
use crate::gestures::Gestures;
use crate::notices::Notices;
use crate::opening::Source;
use crate::pacing::{self, Backlog};
use crate::panel::{self, Swipe};
use crate::picture::Picture;
use crate::stage::Stage;
use work::Work;

pub(crate) struct Viewer {
    pub gpu: Gpu,
    pub stage: Stage,
    editor: Editor,
    renderer: Renderer,
    picture: Picture,
    pub backlog: Backlog,
    gestures: Gestures,
    swipe: Swipe,
    pub notices: Notices,
    /// Until the user has chosen, it goes by the room that there is.
    help_open: Option<bool>,
    pub setting: Setting,
    /// For the window or the page to take, since each has its own way with files.
    pub file_command: Option<FileCommand>,
    /// Waits for the user's leave to discard their edits.
    next_source: Option<Source>,
    work: Option<Work>,
    /// Says what is being done, until its first picture is there.
    pub sign: Option<String>,
    /// Where the picture was last drawn, unless input has come since.
    drawn_at: Option<Rect>,
    /// Without one, a world's first frame compiles its kernels.
    pub compiler: Option<Box<dyn Compiler>>,
}

/// Compiles kernels in the background, as only a browser can.
pub(crate) trait Compiler {
    /// Takes the name and the WGSL of each, and asks for a frame once they are done.
    fn start(&mut self, kernels: Vec<(&'static str, String)>, ctx: &egui::Context);
    /// With those that it was last given.
    fn is_busy(&self) -> bool;
}

/// Where the viewer finds itself. Only an element in someone's page changes it.
pub(crate) struct Setting {
    /// Without them there is the picture alone: no panels, keys, notices or dropped files.
    pub controls: bool,
    /// Out of view, time stands still.
    pub in_view: bool,
    pub embedded: bool,
}

impl Viewer {
    pub fn new(
        ctx: &egui::Context,
        state: &RenderState,
        document: Document,
        notices: Notices,
        loss: &Loss,
    ) -> Result<Self, taffeta_scene::Error> {
        panel::set_theme(ctx);
        // A slow frame between a press and its release must not cost the click.
        ctx.options_mut(|options| options.input_options.max_click_duration = f64::INFINITY);
        let gpu = device::share(ctx, state, &notices, loss);
        let stage = Stage::new(&gpu, document)?;
        stage.scene().warnings().iter().for_each(|warning| notices.add(warning));
        Ok(Self {
            sign: Some(work::opening(&stage.scene().name)),
            stage,
            editor: Editor::default(),
            renderer: Renderer::new(&gpu),
            picture: Picture::new(state),
            backlog: Backlog::default(),
            gestures: Gestures::default(),
            swipe: Swipe::default(),
            notices,
            help_open: None,
            setting: Setting { controls: true, in_view: true, embedded: false },
            file_command: None,
            next_source: None,
            work: None,
            drawn_at: None,
            compiler: None,
            gpu,
        })
    }

    pub fn frame(&mut self, ui: &mut Ui, frame: &eframe::Frame) {
        let ctx = ui.ctx().clone();
        // Completion callbacks run only when a native device is polled.
        _ = interop::device(&self.gpu).poll(wgpu::PollType::Poll);
        if let Some(seconds) = frame.info().cpu_usage.filter(|_| self.sign.is_none()) {
            self.stage.timings.cpu.push(seconds * 1000.0);
        }
        self.go_on_working(&ctx);
        let rect = if self.setting.controls {
            self.show_controls(ui)
        } else {
            self.gestures.grab_mode = !self.stage.paused;
            free_space(ui)
        };

        let has_picture = rect.size().min_elem() >= 1.0;
        if has_picture {
            self.handle_pointer(ui, rect);
        }
        let can_draw = self.work.is_none() && !self.stage.is_warming_up();
        let has_work = !self.waits_for_kernels(&ctx) && self.has_work(&ctx, rect);
        if self.backlog.has_room() && can_draw && has_work {
            self.simulate();
            if has_picture {
                self.draw(rect.size() * ctx.pixels_per_point());
            }
            self.drawn_at = Some(rect);
            self.backlog.add_frame(interop::queue(&self.gpu), &ctx);
        }
        self.paint(ui, rect);
        // A browser wakes the viewer when the GPU has caught up, but a native device must be polled.
        if self.backlog.has_room() && has_work || cfg!(not(target_family = "wasm")) {
            ctx.request_repaint();
        }
    }

    /// What to start with on a new device.
    pub fn salvage(&self) -> Document {
        self.stage.on_screen().unwrap_or_else(|_| self.stage.document.clone())
    }

    fn waits_for_kernels(&mut self, ctx: &egui::Context) -> bool {
        let Some(compiler) = &mut self.compiler else { return false };
        if let Some(kernels) = self.stage.take_kernels_to_compile() {
            let kernels = self.notices.check(kernels);
            self.stage.paused |= kernels.is_none();
            compiler.start(kernels.unwrap_or_default(), ctx);
        }
        compiler.is_busy()
    }

    /// A picture that stands still is drawn only when it changes, unless the panel is timing it.
    fn has_work(&mut self, ctx: &egui::Context, rect: Rect) -> bool {
        let Setting { controls, in_view, .. } = self.setting;
        if in_view && (controls || !self.stage.paused) {
            return true;
        }
        self.stage.skip_time();
        self.drawn_at.take_if(|_| ctx.input(|input| !input.events.is_empty()));
        self.drawn_at != Some(rect)
    }

    fn simulate(&mut self) {
        if self.notices.check(self.stage.advance()).is_none() {
            self.stage.paused = true;
        }
        self.stage.take_warnings().into_iter().for_each(|warning| self.notices.add(warning));
    }

    fn draw(&mut self, pixels: egui::Vec2) {
        let Stage { world, look, orbit, timings, .. } = &mut self.stage;
        look.camera = Some(orbit.camera);
        self.notices.check(self.renderer.draw(world, look, self.picture.texture(pixels)));
        for ms in self.renderer.take_gpu_times().into_iter().filter(pacing::is_plausible) {
            timings.render.push(ms);
        }
    }

    fn paint(&self, ui: &Ui, rect: Rect) {
        self.picture.paint(ui.painter(), rect);
        if self.stage.is_editing() {
            let pointer = ui.ctx().pointer_hover_pos().filter(|&pos| rect.contains(pos));
            self.editor.paint(&ui.painter_at(rect), self.stage.scene(), &self.stage.orbit, pointer);
        }
        let held = self.stage.grab.held().map(|(_, pos)| pos);
        panel::marks(ui, rect, held, self.setting.controls);
        if let Some(sign) = self.sign.as_ref().filter(|_| self.setting.controls) {
            panel::sign(ui.ctx(), rect, sign);
        }
    }
}

fn free_space(ui: &Ui) -> Rect {
    ui.available_rect_before_wrap().round_to_pixels(ui.pixels_per_point())
}
