//! Opening and saving in a window, and the questions on the way.

use std::path::{Path, PathBuf};

use eframe::egui::text::{CCursor, CCursorRange};
use eframe::egui::{Context, Id, Key, TextEdit, Ui, ViewportCommand};

use crate::app::Viewer;
use crate::command::FileCommand;
use crate::document::disk::{Refusal, typed_path};
use crate::opening::Source;
use crate::panel;

#[derive(Default)]
pub(super) enum Question {
    #[default]
    None,
    Open(Prompt),
    SaveAs(Prompt),
    Replace {
        path: PathBuf,
        loss: &'static str,
    },
    Close,
}

impl Question {
    /// Keeps the window open while it has edits to lose.
    pub fn guard_closing(&mut self, ctx: &Context, viewer: &Viewer) {
        if viewer.stage.document.unsaved && ctx.input(|input| input.viewport().close_requested()) {
            ctx.send_viewport_cmd(ViewportCommand::CancelClose);
            ctx.send_viewport_cmd(ViewportCommand::Minimized(false));
            *self = Self::Close;
        }
    }

    pub fn frame(&mut self, ctx: &Context, viewer: &mut Viewer) {
        let document = &viewer.stage.document;
        if let Some(command) = viewer.file_command.take() {
            let suggested = document.suggested_path();
            *self = match (command, document.file().map(Path::to_owned)) {
                (FileCommand::Open, _) => Self::Open(Prompt::new(&suggested.with_file_name(""))),
                (FileCommand::Save, Some(path)) => save(viewer, path, false),
                _ => Self::SaveAs(Prompt::new(&suggested)),
            };
        }

        let answer = match self {
            Self::None => None,
            Self::Open(prompt) => prompt.ask(ctx, "The path of a scene file or a model:", "Open"),
            Self::SaveAs(prompt) => prompt.ask(ctx, "Save the scene file as:", "Save"),
            Self::Replace { path, loss } => {
                panel::dialog(ctx, &format!("{} {loss}.", path.display()), "Replace It", |_| false)
            }
            Self::Close => panel::confirm_discarding(ctx, &viewer.stage.scene().name),
        };
        let Some(is_yes) = answer else { return };
        match std::mem::take(self) {
            Self::Open(prompt) if is_yes => {
                viewer.open(Source::Path(typed_path(&prompt.text, None)))
            }
            Self::SaveAs(prompt) if is_yes => {
                *self = save(viewer, typed_path(&prompt.text, Some("toml")), false);
            }
            Self::Replace { path, .. } if is_yes => *self = save(viewer, path, true),
            Self::Close if is_yes => {
                viewer.stage.document.unsaved = false;
                ctx.send_viewport_cmd(ViewportCommand::Close);
            }
            _ => {}
        }
    }
}

/// Returns what is still to be asked.
fn save(viewer: &mut Viewer, path: PathBuf, replace: bool) -> Question {
    let keys = viewer.stage.keys().map_err(Refusal::Failed);
    match keys.and_then(|keys| viewer.stage.document.save(keys, &path, replace)) {
        Ok(()) => {
            viewer.stage.saved_as = Some(path.display().to_string());
            Question::None
        }
        Err(Refusal::WouldReplace(loss)) => Question::Replace { path, loss },
        Err(Refusal::Failed(cause)) => {
            Question::SaveAs(Prompt { error: Some(cause), ..Prompt::new(&path) })
        }
    }
}

/// A field for a path.
pub(super) struct Prompt {
    text: String,
    error: Option<String>,
    /// The characters of the file's name, until they have been selected.
    name: Option<[usize; 2]>,
}

impl Prompt {
    fn new(path: &Path) -> Self {
        let text = path.display().to_string();
        let end = text.chars().count();
        let length = text.chars().rev().take_while(|&it| !std::path::is_separator(it)).count();
        Self { text, error: None, name: Some([end - length, end]) }
    }

    fn ask(&mut self, ctx: &Context, question: &str, yes: &str) -> Option<bool> {
        let answer = panel::dialog(ctx, question, yes, |ui| self.field(ui));
        answer.filter(|&is_yes| !is_yes || !self.text.trim().is_empty())
    }

    fn field(&mut self, ui: &mut Ui) -> bool {
        let id = Id::unique("path");
        if !ui.is_sizing_pass()
            && let Some(ends) = self.name.take()
        {
            let [from, to] = ends.map(CCursor::new);
            let mut state = TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
            state.cursor.set_char_range(Some(CCursorRange::two(from, to)));
            state.store(ui.ctx(), id);
            ui.memory_mut(|memory| memory.request_focus(id));
        }
        let field =
            ui.add(TextEdit::singleline(&mut self.text).id(id).desired_width(f32::INFINITY));
        if let Some(error) = &self.error {
            ui.colored_label(panel::WARNING, error);
        }
        field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter))
    }
}
