//! Opening a scene and building a world stall the viewer, so a sign goes on the screen first.

use eframe::egui;
use taffeta::interop;

use super::Viewer;
use crate::document::Document;
use crate::editor::Editor;
use crate::opening::{Opening, Source};
use crate::stage::Stage;

/// egui measures the sign in one frame and draws it in the next, which is submitted after that.
const FRAMES_TO_SHOW_A_SIGN: u32 = 3;

pub(super) struct Work {
    job: Job,
    frames: u32,
}

enum Job {
    Open(Opening),
    Rebuild { editing: bool },
}

pub(super) fn opening(name: &str) -> String {
    format!("Opening {name}…")
}

impl Viewer {
    /// Asks first, if edits would be lost.
    pub fn open(&mut self, source: Source) {
        if self.stage.document.unsaved {
            self.next_source = Some(source);
        } else {
            self.open_now(source);
        }
    }

    pub(super) fn open_now(&mut self, source: Source) {
        self.sign = Some(opening(&source.name()));
        self.work = Some(Work { job: Job::Open(source.start()), frames: 0 });
    }

    pub(super) fn rebuild(&mut self, editing: bool) {
        if !self.is_opening() {
            self.sign = Some("Preparing the scene…".into());
            self.work = Some(Work { job: Job::Rebuild { editing }, frames: 0 });
        }
    }

    pub(super) fn is_opening(&self) -> bool {
        matches!(self.work, Some(Work { job: Job::Open(_), .. }))
    }

    /// Once the work in hand is done.
    pub(super) fn will_be_editing(&self) -> bool {
        match self.work {
            Some(Work { job: Job::Rebuild { editing }, .. }) => editing,
            Some(_) => false,
            None => self.stage.is_editing(),
        }
    }

    pub(super) fn go_on_working(&mut self, ctx: &egui::Context) {
        if !self.setting.controls && self.will_be_editing() {
            self.rebuild(false);
        }
        if !self.backlog.is_empty() {
            return;
        }
        let Some(work) = &mut self.work else {
            if self.stage.is_warming_up() {
                self.stage.end_warm_up();
                self.sign = None;
            }
            return;
        };
        ctx.request_repaint();
        if work.frames < FRAMES_TO_SHOW_A_SIGN {
            work.frames += 1;
            return self.backlog.add_frame(interop::queue(&self.gpu), ctx);
        }
        let outcome = match work.job {
            Job::Open(ref opening) => match opening.finish() {
                Some(document) => document.and_then(|document| self.show(document)),
                None => return,
            },
            Job::Rebuild { editing: true } => {
                self.stage.rebuild(true).and_then(|()| self.editor.follow(&self.stage.document))
            }
            Job::Rebuild { editing: false } => {
                self.stage.rebuild(false).map(|()| self.warn_afresh())
            }
        };
        (self.work, self.drawn_at) = (None, None);
        self.stage.skip_time();
        if self.notices.check(outcome).is_none() {
            self.stage.forget_chosen_clips();
            self.sign = None;
            // Without controls, that is how the page hears of an error.
            self.stage.paused |= !self.setting.controls;
        }
    }

    fn show(&mut self, document: Document) -> Result<(), String> {
        self.stage = Stage::new(&self.gpu, document).map_err(|error| error.to_string())?;
        self.editor = Editor::default();
        self.warn_afresh();
        Ok(())
    }

    /// What was said of the last world may no longer hold.
    fn warn_afresh(&self) {
        self.notices.clear();
        self.stage.scene().warnings().iter().for_each(|warning| self.notices.add(warning));
    }
}
