//! What the keys and the buttons along the bottom do.

use eframe::egui::{self, Key};
use taffeta_render::Mode;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Command {
    Show(Mode),
    Reset,
    TogglePause,
    ToggleWind,
    ToggleStrain,
    ToggleGrab,
    ToggleHelp,
    ToggleEdit,
    Undo,
    Redo,
    /// Ends a drag of the editor's without its effect.
    Cancel,
    File(FileCommand),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum FileCommand {
    Open,
    Save,
    SaveAs,
}

impl Command {
    /// The commands of the keys pressed in this frame.
    pub fn from_keys(ctx: &egui::Context) -> Vec<Self> {
        if ctx.text_edit_focused() || ctx.memory(|memory| memory.top_modal_layer().is_some()) {
            return Vec::new();
        }
        ctx.input(|input| input.events.iter().filter_map(Self::from_event).collect())
    }

    fn from_event(event: &egui::Event) -> Option<Self> {
        let &egui::Event::Key { key, physical_key, pressed: true, repeat: false, modifiers } =
            event
        else {
            return None;
        };
        if modifiers.alt {
            return None;
        }
        if modifiers.ctrl || modifiers.command {
            return Some(match (key, modifiers.shift) {
                (Key::O, false) => Self::File(FileCommand::Open),
                (Key::S, false) => Self::File(FileCommand::Save),
                (Key::S, true) => Self::File(FileCommand::SaveAs),
                (Key::Z, false) => Self::Undo,
                (Key::Z, true) | (Key::Y, false) => Self::Redo,
                _ => return None,
            });
        }
        // Digits go by place too, for the layouts that reach them with Shift.
        Some(match (key, physical_key) {
            (Key::Num1, _) | (_, Some(Key::Num1)) => Self::Show(Mode::Wire),
            (Key::Num2, _) | (_, Some(Key::Num2)) => Self::Show(Mode::Flat),
            (Key::Num3, _) | (_, Some(Key::Num3)) => Self::Show(Mode::Smooth),
            (Key::R, _) => Self::Reset,
            (Key::P, _) => Self::TogglePause,
            (Key::W, _) => Self::ToggleWind,
            (Key::S, _) => Self::ToggleStrain,
            (Key::G, _) => Self::ToggleGrab,
            (Key::H, _) => Self::ToggleHelp,
            (Key::E, _) => Self::ToggleEdit,
            (Key::Escape, _) => Self::Cancel,
            _ => return None,
        })
    }
}
