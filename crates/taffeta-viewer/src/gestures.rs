//! Reads mouse and touch events as gestures on the picture.
//!
//! This goes through the events one by one, not through egui's summary of a frame, so that a whole
//! drag within one slow frame still counts.

use std::collections::BTreeMap;

use eframe::egui::{Event, Modifiers, MouseWheelUnit, PointerButton, Pos2, TouchPhase, Vec2};

/// Distances are in points.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Gesture {
    Orbit(Vec2),
    Pan(Vec2),
    /// Above 1 moves closer.
    Zoom(f32),
    /// The point between two fingers moves, and they spread by a factor.
    Pinch {
        from: Pos2,
        to: Pos2,
        factor: f32,
    },
    Grab(Pos2),
    Pull(Pos2),
    Release,
    /// A grab ends because a second finger has come, or the page has taken the first.
    Cancel,
}

#[derive(Clone, Copy, PartialEq)]
enum Drag {
    Orbit,
    Pan,
    Grab,
}

#[derive(Default)]
pub(crate) struct Gestures {
    /// Whether a plain drag grabs, as a Ctrl-drag always does.
    pub grab_mode: bool,
    /// The editor is offered every plain drag.
    pub editing: bool,
    drag: Option<Drag>,
    pointer: Pos2,
    /// The fingers that came down on the picture, by id.
    fingers: BTreeMap<u64, Pos2>,
}

impl Gestures {
    /// `on_picture` says whether a gesture may begin at a place.
    pub fn read(&mut self, events: &[Event], on_picture: impl Fn(Pos2) -> bool) -> Vec<Gesture> {
        let mut gestures = Vec::new();
        for event in events {
            match *event {
                // A browser reports a touch as more than one press.
                Event::PointerButton { pos, button, pressed: true, modifiers }
                    if self.drag.is_none() && self.fingers.len() < 2 && on_picture(pos) =>
                {
                    gestures.extend(self.press(pos, button, modifiers));
                }
                Event::PointerButton { pressed: false, .. } | Event::WindowFocused(false) => {
                    gestures.extend(self.end_drag());
                }
                Event::PointerMoved(pos) => gestures.extend(self.move_pointer(pos)),
                Event::MouseWheel { unit, delta, .. } if on_picture(self.pointer) => {
                    gestures.push(Gesture::Zoom((delta.y * zoom_rate(unit)).exp()));
                }
                Event::Zoom(factor) if self.fingers.len() < 2 && on_picture(self.pointer) => {
                    // A browser reports a notch of Ctrl and the wheel as a huge pinch.
                    gestures.push(Gesture::Zoom(factor.clamp(0.8, 1.25)));
                }
                Event::Touch { id, phase, pos, .. } => match phase {
                    TouchPhase::Start if on_picture(pos) => {
                        self.fingers.insert(id.0, pos);
                        if self.fingers.len() > 1 {
                            gestures.extend(self.end_drag().and(Some(Gesture::Cancel)));
                        }
                    }
                    TouchPhase::Start => {}
                    TouchPhase::Move => gestures.extend(self.move_finger(id.0, pos)),
                    TouchPhase::End | TouchPhase::Cancel => {
                        self.fingers.remove(&id.0);
                        let ended = phase == TouchPhase::End;
                        let end = if ended { Gesture::Release } else { Gesture::Cancel };
                        gestures.extend(self.end_drag().and(Some(end)));
                    }
                },
                _ => {}
            }
        }
        gestures
    }

    /// Makes the rest of a grab that caught nothing an ordinary drag.
    pub fn orbit_instead_of_grabbing(&mut self) {
        if self.drag == Some(Drag::Grab) {
            self.drag = Some(Drag::Orbit);
        }
    }

    fn press(&mut self, pos: Pos2, button: PointerButton, modifiers: Modifiers) -> Option<Gesture> {
        // Ctrl comes first because macOS reports a Ctrl-click as the right button.
        let drag = if modifiers.ctrl || modifiers.command {
            Drag::Grab
        } else if modifiers.shift || button != PointerButton::Primary {
            Drag::Pan
        } else if self.grab_mode || self.editing {
            Drag::Grab
        } else {
            Drag::Orbit
        };
        self.drag = Some(drag);
        self.pointer = pos;
        (drag == Drag::Grab).then_some(Gesture::Grab(pos))
    }

    fn move_pointer(&mut self, pos: Pos2) -> Option<Gesture> {
        let moved = pos - std::mem::replace(&mut self.pointer, pos);
        self.drag.map(|drag| match drag {
            Drag::Orbit => Gesture::Orbit(moved),
            Drag::Pan => Gesture::Pan(moved),
            Drag::Grab => Gesture::Pull(pos),
        })
    }

    fn end_drag(&mut self) -> Option<Gesture> {
        (self.drag.take() == Some(Drag::Grab)).then_some(Gesture::Release)
    }

    fn move_finger(&mut self, id: u64, pos: Pos2) -> Option<Gesture> {
        let before = self.pinch();
        *self.fingers.get_mut(&id)? = pos;
        let ((from, old_span), (to, span)) = before.zip(self.pinch())?;
        Some(Gesture::Pinch { from, to, factor: span / old_span })
    }

    /// The point between the first two fingers, and how far apart they are.
    fn pinch(&self) -> Option<(Pos2, f32)> {
        let mut fingers = self.fingers.values();
        let (a, b) = (*fingers.next()?, *fingers.next()?);
        Some((a.lerp(b, 0.5), a.distance(b).max(1.0)))
    }
}

fn zoom_rate(unit: MouseWheelUnit) -> f32 {
    match unit {
        MouseWheelUnit::Point => 0.0012,
        MouseWheelUnit::Line => 0.12,
        MouseWheelUnit::Page => 0.5,
    }
}

#[cfg(test)]
mod tests {
    use eframe::egui::{TouchDeviceId, TouchId, pos2, vec2};

    use super::*;

    fn button(x: f32, pressed: bool, modifiers: Modifiers) -> Event {
        Event::PointerButton {
            pos: pos2(x, 0.0),
            button: PointerButton::Primary,
            pressed,
            modifiers,
        }
    }

    fn touch(id: u64, phase: TouchPhase, x: f32) -> Event {
        Event::Touch {
            device_id: TouchDeviceId(0),
            id: TouchId(id),
            phase,
            pos: pos2(x, 0.0),
            force: None,
        }
    }

    #[test]
    fn a_drag_within_one_frame_counts_only_if_it_began_on_the_picture() {
        let drag = |from| {
            let events = [
                button(from, true, Modifiers::NONE),
                Event::PointerMoved(pos2(30.0, 0.0)),
                button(30.0, false, Modifiers::NONE),
                Event::PointerMoved(pos2(90.0, 0.0)),
            ];
            Gestures::default().read(&events, |pos| pos.x > 0.0)
        };
        assert_eq!(drag(10.0), [Gesture::Orbit(vec2(20.0, 0.0))]);
        assert_eq!(drag(-10.0), []);
    }

    #[test]
    fn a_second_finger_lets_go_of_the_cloth_and_pinches() {
        let events = [
            button(10.0, true, Modifiers::CTRL),
            touch(1, TouchPhase::Start, 10.0),
            touch(2, TouchPhase::Start, 20.0),
            touch(2, TouchPhase::Move, 30.0),
            Event::PointerMoved(pos2(11.0, 0.0)),
        ];
        let expected = [
            Gesture::Grab(pos2(10.0, 0.0)),
            Gesture::Cancel,
            Gesture::Pinch { from: pos2(15.0, 0.0), to: pos2(20.0, 0.0), factor: 2.0 },
        ];
        assert_eq!(Gestures::default().read(&events, |_| true), expected);
    }
}
