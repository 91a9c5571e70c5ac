//! Shows the panels, and obeys them and the keys.

use eframe::egui::{Rect, Ui};

use super::{Viewer, free_space};
use crate::command::Command;
use crate::editor::Edit;
use crate::opening::Source;
use crate::panel::{self, Inputs, Requests};

impl Viewer {
    /// Returns the place that the panels leave for the picture.
    pub(super) fn show_controls(&mut self, ui: &mut Ui) -> Rect {
        let ctx = ui.ctx().clone();
        let dropped = ctx.input(|input| input.raw.dropped_files.clone());
        let mut requests = Requests {
            commands: Command::from_keys(&ctx),
            source: (!dropped.is_empty()).then_some(Source::Dropped(dropped)),
            ..Requests::default()
        };
        ctx.input(|input| self.swipe.read(&input.events));

        let is_cramped = self.setting.embedded && panel::is_cramped(ui.available_size());
        let help_open = self.help_open.unwrap_or(!is_cramped);
        panel::toolbar(ui, &self.stage, self.gestures.grab_mode, &mut requests);
        if help_open {
            let (swipe, notices, is_busy) = (&self.swipe, &self.notices, self.sign.is_some());
            let inputs = Inputs { swipe, notices, is_busy };
            panel::help(ui, &mut self.stage, &mut self.editor, &inputs, &mut requests);
        }
        let rect = free_space(ui);
        panel::overlays(&ctx, rect, help_open, &self.notices, &mut requests);
        self.obey(requests, help_open);
        if self.next_source.is_some()
            && let Some(discard) = panel::confirm_discarding(&ctx, &self.stage.scene().name)
            && let Some(source) = self.next_source.take().filter(|_| discard)
        {
            self.open_now(source);
        }
        if self.stage.look.show_strain && self.stage.has_cloth() {
            panel::legend(&ctx, rect);
        }
        rect
    }

    fn obey(&mut self, requests: Requests, mut help_open: bool) {
        if let Some(source) = requests.source {
            self.open(source);
        }
        if let Some((character, clip)) = requests.clip {
            self.stage.choose_clip(character, clip);
            self.rebuild(false);
        }
        if let Some(edit) = requests.edit {
            self.edit(&edit);
        }
        for command in requests.commands {
            match command {
                Command::Show(mode) => self.stage.look.mode = mode,
                Command::Reset => _ = self.notices.check(self.stage.reset()),
                Command::TogglePause | Command::ToggleEdit if self.will_be_editing() => {
                    self.editor.cancel();
                    self.stage.paused = false;
                    self.rebuild(false);
                }
                Command::TogglePause => self.stage.toggle_pause(),
                Command::ToggleEdit if self.stage.has_cloth() => {
                    self.help_open = Some(true);
                    self.rebuild(true);
                }
                Command::ToggleEdit => {}
                Command::ToggleWind => {
                    self.stage.wind_on ^= true;
                    self.notices.check(self.stage.apply_wind());
                }
                Command::ToggleStrain => self.stage.look.show_strain ^= true,
                Command::ToggleGrab => self.gestures.grab_mode ^= true,
                Command::ToggleHelp => {
                    help_open ^= true;
                    self.help_open = Some(help_open);
                }
                Command::Undo => self.edit(&Edit::Undo),
                Command::Redo => self.edit(&Edit::Redo),
                Command::Cancel => self.editor.cancel(),
                Command::File(command) => self.file_command = Some(command),
            }
        }
    }

    pub(super) fn edit(&mut self, edit: &Edit) {
        if self.stage.is_editing()
            && !self.is_opening()
            && self.notices.check(self.editor.apply(&mut self.stage.document, edit)) == Some(true)
            && edit.moves_cloth()
        {
            self.rebuild(self.will_be_editing());
        }
    }
}
