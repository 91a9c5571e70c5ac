//! Buttons that choose the clip of each character.

use eframe::egui::{Button, ScrollArea, Ui};
use taffeta::Shape;

use crate::stage::Stage;

/// A game's character may have a hundred clips.
const TALLEST_LIST: f32 = 140.0;
const LONGEST_NAME: usize = 36;

/// Returns a character and its clip, if one was chosen.
pub(super) fn clips(ui: &mut Ui, stage: &Stage) -> Option<(usize, Option<usize>)> {
    let (scene, mut chosen) = (stage.scene(), None);
    for (index, member) in scene.characters().iter().enumerate() {
        let Shape::Character(character) = &scene.colliders()[member.collider].shape else {
            continue;
        };
        if scene.characters().len() > 1 {
            ui.strong(&member.name);
        }
        let named = character.clips.iter().enumerate().map(|(clip, it)| match &*it.name {
            "" => (Some(clip), format!("Clip {clip}")),
            name => (Some(clip), name.chars().take(LONGEST_NAME).collect()),
        });
        ScrollArea::vertical().id_salt(index).max_height(TALLEST_LIST).show(ui, |ui| {
            ui.horizontal_wrapped(|ui| {
                for (clip, name) in [(None, "At rest".into())].into_iter().chain(named) {
                    if ui.add(Button::new(name).selected(clip == character.clip)).clicked() {
                        chosen = Some((index, clip));
                    }
                }
            });
        });
    }
    chosen
}
