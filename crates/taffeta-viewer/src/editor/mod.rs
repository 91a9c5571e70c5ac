//! Moves, turns and scales a cloth, and paints its pins.
//!
//! A drag only shows what it will do. Its release changes the scene file, which is then read again.

mod edit;
mod gizmo;
mod marks;
mod screen_mesh;
mod subject;

use std::collections::BTreeSet;

use eframe::egui::Pos2;

use crate::document::{Document, Keys, Placement};
use crate::orbit::Orbit;
pub(crate) use edit::Edit;
use gizmo::{Gizmo, Handle};
use screen_mesh::ScreenMesh;
pub(crate) use subject::Subject;

const MOST_UNDOS: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Tool {
    Move,
    Turn,
    Scale,
    Pin,
    Unpin,
}

impl Tool {
    pub fn paints(self) -> bool {
        matches!(self, Self::Pin | Self::Unpin)
    }
}

pub(crate) struct Editor {
    pub tool: Tool,
    /// The brush's radius, in points.
    pub brush: f32,
    /// Whether the brush also reaches what the cloth itself hides.
    pub through: bool,
    /// Where the cloth will go when the drag ends.
    pub draft: Option<Placement>,
    subject: Option<Subject>,
    drag: Option<Drag>,
    /// Whole scene files.
    undos: Vec<String>,
    redos: Vec<String>,
}

enum Drag {
    Handle { handle: Handle, from: Pos2 },
    Stroke { mesh: ScreenMesh, last: Pos2, touched: BTreeSet<u32> },
    Orbit { last: Pos2 },
}

impl Default for Editor {
    fn default() -> Self {
        let (draft, subject, drag, undos, redos) = Default::default();
        Self { tool: Tool::Move, brush: 16.0, through: false, draft, subject, drag, undos, redos }
    }
}

impl Editor {
    /// The cloth that is being edited.
    pub fn subject(&self) -> Option<&Subject> {
        self.subject.as_ref()
    }

    pub fn select(&mut self, document: &Document, cloth: usize) -> Result<(), String> {
        let known = self.subject.take().filter(|it| it.index == cloth).map(|it| it.given_vertices);
        if cloth < document.scene.cloths().len() {
            self.subject = Some(Subject::new(document, cloth, known)?);
        }
        Ok(())
    }

    /// Takes up a document that has changed.
    pub fn follow(&mut self, document: &Document) -> Result<(), String> {
        self.select(document, self.subject.as_ref().map_or(0, |subject| subject.index))
    }

    pub fn can_undo(&self) -> bool {
        !self.undos.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.redos.is_empty()
    }

    pub fn is_dragging(&self) -> bool {
        self.drag.is_some()
    }

    /// Says whether the document changed. An edit that the scene refuses changes nothing.
    pub fn apply(&mut self, document: &mut Document, edit: &Edit) -> Result<bool, String> {
        self.cancel();
        let mut keys = document.keys()?;
        let before = keys.text();
        match (edit, self.undos.last(), self.redos.last()) {
            (Edit::Undo, Some(text), _) | (Edit::Redo, _, Some(text)) => keys = Keys::parse(text)?,
            _ => edit.write(&mut keys, &document.scene, self.subject.as_ref())?,
        }
        let changes = keys.text() != before;
        if changes {
            *document = document.revised(&keys)?;
            document.unsaved = true;
        }
        match edit {
            Edit::Undo => self.redos.extend(self.undos.pop().map(|_| before)),
            Edit::Redo => self.undos.extend(self.redos.pop().map(|_| before)),
            _ if changes => {
                self.undos.push(before);
                self.undos.drain(..self.undos.len().saturating_sub(MOST_UNDOS));
                self.redos.clear();
            }
            _ => {}
        }
        self.follow(document).map(|()| changes)
    }

    /// A press that catches nothing orbits.
    pub fn press(&mut self, document: &Document, orbit: &Orbit, pos: Pos2) -> Result<(), String> {
        self.drag = Some(Drag::Orbit { last: pos });
        let Some(subject) = &self.subject else { return Ok(()) };
        let cloths = document.scene.cloths();
        if self.tool.paints() {
            let mesh = ScreenMesh::new(&cloths[subject.index], orbit);
            let touched: BTreeSet<_> = mesh.brushed([pos; 2], self.brush, self.through).collect();
            if !touched.is_empty() || mesh.depth_at(pos).is_some() {
                self.drag = Some(Drag::Stroke { mesh, last: pos, touched });
            }
            return Ok(());
        }
        let mut handle = Gizmo::new(subject, orbit).and_then(|it| it.handle_at(self.tool, pos));
        let front = || {
            let depths = cloths.iter().map(|cloth| ScreenMesh::new(cloth, orbit).depth_at(pos));
            let hits = depths.enumerate().filter_map(|(index, depth)| Some((index, depth?)));
            hits.min_by(|a, b| a.1.total_cmp(&b.1))
        };
        if handle.is_none()
            && let Some((cloth, _)) = front()
        {
            if cloth != subject.index {
                self.select(document, cloth)?;
            }
            handle = (self.tool == Tool::Move).then_some(Handle::Free);
        }
        if let Some(handle) = handle {
            self.drag = Some(Drag::Handle { handle, from: pos });
        }
        Ok(())
    }

    pub fn pull(&mut self, orbit: &mut Orbit, to: Pos2) {
        match (&mut self.drag, &self.subject) {
            (Some(Drag::Orbit { last }), _) => orbit.turn(to - std::mem::replace(last, to)),
            (Some(Drag::Stroke { mesh, last, touched }), _) => {
                let way = [std::mem::replace(last, to), to];
                touched.extend(mesh.brushed(way, self.brush, self.through));
            }
            (&mut Some(Drag::Handle { handle, from }), Some(subject))
                if self.draft.is_some() || from.distance(to) > gizmo::DEAD_ZONE =>
            {
                self.draft = Gizmo::new(subject, orbit).map(|it| it.dragged(handle, from, to));
            }
            _ => {}
        }
    }

    pub fn release(&mut self) -> Option<Edit> {
        match self.drag.take()? {
            Drag::Handle { .. } => self.draft.take().map(Edit::Place),
            Drag::Stroke { touched, .. } if self.tool == Tool::Pin => Some(Edit::Pin(touched)),
            Drag::Stroke { touched, .. } => Some(Edit::Unpin(touched)),
            Drag::Orbit { .. } => None,
        }
    }

    pub fn cancel(&mut self) {
        (self.drag, self.draft) = (None, None);
    }
}

#[cfg(test)]
mod tests;
