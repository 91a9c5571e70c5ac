//! Tells a finger that scrolls the panel from one that moves a slider.
//!
//! A browser reports the press before it says that it was a finger's, so every press waits until it
//! has moved or ended.

use eframe::egui::{Event, Pos2, Rect, TouchPhase};

/// How far a finger goes before its direction counts, in points. A mouse needs less.
const FINGER_SLOP: f32 = 8.0;
const MOUSE_SLOP: f32 = 1.0;

#[derive(Clone, Copy, Default, PartialEq)]
enum Press {
    /// There is none, or it has gone sideways.
    #[default]
    Free,
    Undecided(Pos2),
    Scrolling,
}

#[derive(Default)]
pub(crate) struct Swipe {
    press: Press,
    by_finger: bool,
    /// egui still gives a slider the place where the press ended.
    just_scrolled: bool,
}

impl Swipe {
    pub fn read(&mut self, events: &[Event]) {
        self.just_scrolled = false;
        for event in events {
            match (event, self.press) {
                (&Event::PointerButton { pos, pressed: true, .. }, _) => {
                    self.press = Press::Undecided(pos);
                }
                (Event::PointerButton { pressed: false, .. }, press) => {
                    self.just_scrolled |= press == Press::Scrolling;
                    (self.press, self.by_finger) = (Press::Free, false);
                }
                (Event::Touch { phase: TouchPhase::Start, .. }, _) => self.by_finger = true,
                // The page has taken it for its own scrolling, and no release will come.
                (Event::Touch { phase: TouchPhase::Cancel, .. }, _) => {
                    self.press = Press::Scrolling
                }
                (&Event::PointerMoved(pos), Press::Undecided(from)) => {
                    let moved = (pos - from).abs();
                    if moved.length() >= if self.by_finger { FINGER_SLOP } else { MOUSE_SLOP } {
                        let scrolls = self.by_finger && moved.y > moved.x;
                        self.press = if scrolls { Press::Scrolling } else { Press::Free };
                    }
                }
                _ => {}
            }
        }
    }

    pub(super) fn scrolls(&self) -> bool {
        self.just_scrolled || self.press == Press::Scrolling
    }

    /// Whether a value in this row may change now.
    pub(super) fn allows(&self, row: Rect) -> bool {
        !self.scrolls() && !matches!(self.press, Press::Undecided(from) if row.contains(from))
    }
}
