//! One frame of the viewer: panels, input, simulation, picture.

use eframe::egui::emath::GuiRounding;
use eframe::egui::{self, CursorIcon, Order, Rect, Sense, Ui, WidgetInfo, accesskit::Role};
use eframe::egui_wgpu::RenderState;
use taffeta::{Gpu, interop};
use taffeta_render::interop::Renderer;
use taffeta_scene::Scene;

use crate::command::Command;
use crate::device::{self, Loss};
use crate::dropped::DroppedFiles;
use crate::gestures::{Gesture, Gestures};
use crate::grab::Grab;
use crate::notices::Notices;
use crate::orbit::Orbit;
use crate::pacing::Backlog;
use crate::panel::{self, Requests};
use crate::picture::Picture;
use crate::stage::Stage;

pub(crate) struct Viewer {
    pub gpu: Gpu,
    pub stage: Stage,
    renderer: Renderer,
    picture: Picture,
    pub backlog: Backlog,
    gestures: Gestures,
    dropped: DroppedFiles,
    notices: Notices,
    help_open: bool,
    pub setting: Setting,
    /// Where the picture was last drawn, unless input has come since.
    drawn_at: Option<Rect>,
}

/// Where the viewer finds itself. Only an element in someone's page changes it.
pub(crate) struct Setting {
    /// Without them there is the picture alone: no panels, keys, notices or dropped files.
    pub controls: bool,
    /// Out of view, time stands still.
    pub in_view: bool,
}

impl Viewer {
    pub fn new(
        ctx: &egui::Context,
        state: &RenderState,
        scene: Scene,
        notices: Notices,
        loss: &Loss,
    ) -> Result<Self, taffeta_scene::Error> {
        panel::set_theme(ctx);
        // A slow frame between a press and its release must not cost the click.
        ctx.options_mut(|options| options.input_options.max_click_duration = f64::INFINITY);
        let gpu = device::share(ctx, state, &notices, loss);
        let stage = Stage::new(&gpu, scene)?;
        stage.scene.warnings().iter().for_each(|warning| notices.add(warning));
        Ok(Self {
            stage,
            renderer: Renderer::new(&gpu),
            picture: Picture::new(state),
            backlog: Backlog::default(),
            gestures: Gestures::default(),
            dropped: DroppedFiles::new(),
            notices,
            help_open: true,
            setting: Setting { controls: true, in_view: true },
            drawn_at: None,
            gpu,
        })
    }

    pub fn frame(&mut self, ui: &mut Ui, frame: &eframe::Frame) {
        let ctx = ui.ctx().clone();
        if let Some(seconds) = frame.info().cpu_usage {
            self.stage.timings.cpu.push(seconds * 1000.0);
        }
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
        // Completion callbacks run only when a native device is polled.
        _ = interop::device(&self.gpu).poll(wgpu::PollType::Poll);
        let has_work = self.has_work(&ctx, rect);
        if self.backlog.has_room() && has_work {
            self.simulate();
            if has_picture {
                self.draw(rect.size() * ctx.pixels_per_point());
            }
            self.drawn_at = Some(rect);
            self.backlog.add_frame(interop::queue(&self.gpu), &ctx);
        }
        self.picture.paint(ui.painter(), rect);
        let held = self.stage.grab.held().map(|(_, pos)| pos);
        panel::marks(ui, rect, held, self.setting.controls);
        // A browser wakes the viewer when the GPU has caught up, but a native device must be polled.
        if self.backlog.has_room() && has_work || cfg!(not(target_family = "wasm")) {
            ctx.request_repaint();
        }
    }

    /// Shows the panels and obeys them, and returns the place that they leave for the picture.
    fn show_controls(&mut self, ui: &mut Ui) -> Rect {
        let ctx = ui.ctx().clone();
        let mut requests =
            Requests { commands: Command::from_keys(&ctx), scene: self.dropped.poll(&ctx) };
        panel::toolbar(ui, &self.stage, self.gestures.grab_mode, &mut requests);
        if self.help_open {
            panel::help(ui, &mut self.stage, &self.notices, &mut requests);
        }
        let rect = free_space(ui);
        panel::overlays(&ctx, rect, self.help_open, &self.notices, &mut requests);
        self.obey(requests);
        if self.stage.look.show_strain && self.stage.has_cloth() {
            panel::legend(&ctx, rect);
        }
        rect
    }

    /// A picture that stands still is drawn only when it changes, unless the panel is timing it.
    fn has_work(&mut self, ctx: &egui::Context, rect: Rect) -> bool {
        let Setting { controls, in_view } = self.setting;
        if in_view && (controls || !self.stage.paused) {
            return true;
        }
        self.stage.skip_time();
        self.drawn_at.take_if(|_| ctx.input(|input| !input.events.is_empty()));
        self.drawn_at != Some(rect)
    }

    fn obey(&mut self, requests: Requests) {
        if let Some(scene) = requests.scene.and_then(|scene| self.notices.check(scene))
            && let Some(stage) = self.notices.check(Stage::new(&self.gpu, scene))
        {
            self.stage = stage;
            self.notices.clear();
            self.stage.scene.warnings().iter().for_each(|warning| self.notices.add(warning));
        }
        for command in requests.commands {
            match command {
                Command::Show(mode) => self.stage.look.mode = mode,
                Command::Reset => _ = self.notices.check(self.stage.reset()),
                Command::TogglePause => self.stage.toggle_pause(),
                Command::ToggleWind => {
                    self.stage.wind_on ^= true;
                    self.notices.check(self.stage.apply_wind());
                }
                Command::ToggleStrain => self.stage.look.show_strain ^= true,
                Command::ToggleGrab => self.gestures.grab_mode ^= true,
                Command::ToggleHelp => self.help_open ^= true,
            }
        }
    }

    fn handle_pointer(&mut self, ui: &mut Ui, rect: Rect) {
        let Stage { world, orbit, grab, scene, .. } = &mut self.stage;
        let response = ui.allocate_rect(rect, Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::Image, true, "Picture"));
        if response.double_clicked() {
            *orbit = Orbit::default();
        }
        orbit.fit(rect, world, &scene.look);

        let ctx = ui.ctx();
        let on_picture = |pos| {
            rect.contains(pos)
                && ctx.layer_id_at(pos).is_none_or(|layer| layer.order == Order::Background)
        };
        let events = ctx.input(|input| input.events.clone());
        for gesture in self.gestures.read(&events, on_picture) {
            match gesture {
                Gesture::Orbit(drag) => orbit.turn(drag),
                Gesture::Pan(drag) => orbit.pan(drag),
                Gesture::Zoom(factor) => orbit.zoom(factor),
                Gesture::Pinch { from, to, factor } => orbit.pinch(from, to, factor),
                Gesture::Grab(pos) => _ = self.notices.check(grab.begin(world, pos)),
                Gesture::Pull(pos) => grab.pull(pos),
                Gesture::Release => grab.release(world),
            }
        }
        if self.notices.check(grab.update(world, orbit)).is_none() {
            grab.release(world);
        }
        if matches!(grab, Grab::Idle) {
            self.gestures.orbit_instead_of_grabbing();
        }

        if grab.held().is_some() {
            ctx.set_cursor_icon(CursorIcon::Grabbing);
        } else if response.hovered() && (self.gestures.grab_mode || ctx.input(|i| i.modifiers.ctrl))
        {
            ctx.set_cursor_icon(CursorIcon::Grab);
        }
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
        for ms in self.renderer.take_gpu_times() {
            timings.render.push(ms);
        }
    }
}

fn free_space(ui: &Ui) -> Rect {
    ui.available_rect_before_wrap().round_to_pixels(ui.pixels_per_point())
}
