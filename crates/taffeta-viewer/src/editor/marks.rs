//! What the editor draws over the picture: pins, handles, the brush and the outline of a drag.

use eframe::egui::{Align2, Color32, FontId, Mesh, Painter, Pos2, Rect, Shape, Stroke, Vec2};
use glam::Affine3A;
use taffeta_scene::{Scene, SceneCloth};

use super::gizmo::{Gizmo, Handle};
use super::subject::triangles;
use super::{Drag, Editor, Subject, Tool};
use crate::orbit::Orbit;

const PINNED: Color32 = Color32::from_rgb(0, 229, 255);
const AXES: [(&str, Color32); 3] = [
    ("x", Color32::from_rgb(255, 82, 82)),
    ("y", Color32::from_rgb(118, 230, 84)),
    ("z", Color32::from_rgb(84, 148, 255)),
];
/// A dark edge makes a mark show on cloth of any colour.
const EDGE: Color32 = Color32::from_black_alpha(190);
/// More than these are thinned out.
const MOST_DOTS: usize = 20_000;
const MOST_TRIANGLES: usize = 3000;

impl Editor {
    pub fn paint(&self, painter: &Painter, scene: &Scene, orbit: &Orbit, pointer: Option<Pos2>) {
        let Some(subject) = &self.subject else { return };
        let cloth = &scene.cloths()[subject.index];
        let motion = self.draft.map_or(Affine3A::IDENTITY, |draft| subject.motion_to(draft));
        let project = orbit.projection();
        let place = |vertex: u32| {
            Some(project(motion.transform_point3(cloth.positions()[vertex as usize].into()))?.0)
        };
        if self.draft.is_some() {
            outline(painter, cloth, place);
        }
        if self.tool.paints() {
            let all = (0..subject.given_vertices).step_by(step(subject.given_vertices as usize));
            dots(painter, all.filter_map(place), 1.5, Color32::from_white_alpha(150));
        }
        let pinned = self.pinned(cloth, subject.given_vertices);
        let pinned = pinned.iter().step_by(step(pinned.len())).filter_map(|&vertex| place(vertex));
        dots(painter, pinned.clone(), 7.0, EDGE);
        dots(painter, pinned, 5.0, PINNED);

        if let Some(pointer) = pointer.filter(|_| self.tool.paints()) {
            for stroke in [Stroke::new(3.0, EDGE), Stroke::new(1.0, Color32::WHITE)] {
                painter.circle_stroke(pointer, self.brush, stroke);
            }
        }
        let pivot =
            (subject.frame.inverse() * motion * subject.frame).transform_point3(subject.pivot);
        if let Some(gizmo) = Gizmo::new(&Subject { pivot, ..*subject }, orbit) {
            let lit = match self.drag {
                Some(Drag::Handle { handle, .. }) => Some(handle),
                _ => pointer.and_then(|pos| gizmo.handle_at(self.tool, pos)),
            };
            handles(painter, &gizmo.lines(self.tool), lit);
        }
    }

    /// With the stroke so far.
    fn pinned(&self, cloth: &SceneCloth, given_vertices: u32) -> Vec<u32> {
        let mut pinned = cloth.pinned.clone();
        match &self.drag {
            Some(Drag::Stroke { touched, .. }) if self.tool == Tool::Pin => {
                pinned.extend(touched.range(..given_vertices));
            }
            Some(Drag::Stroke { touched, .. }) => {
                pinned.retain(|vertex| *vertex >= given_vertices || !touched.contains(vertex));
            }
            _ => {}
        }
        pinned
    }
}

fn step(dots: usize) -> usize {
    dots.div_ceil(MOST_DOTS).max(1)
}

fn dots(painter: &Painter, places: impl Iterator<Item = Pos2>, side: f32, color: Color32) {
    let mut mesh = Mesh::default();
    for pos in places {
        mesh.add_colored_rect(Rect::from_center_size(pos, Vec2::splat(side)), color);
    }
    painter.add(Shape::mesh(mesh));
}

fn outline(painter: &Painter, cloth: &SceneCloth, place: impl Fn(u32) -> Option<Pos2>) {
    let (all, stroke) = (triangles(cloth), Stroke::new(1.0, Color32::from_white_alpha(110)));
    for triangle in all.iter().step_by(all.len().div_ceil(MOST_TRIANGLES).max(1)) {
        if let [Some(a), Some(b), Some(c)] = triangle.map(&place) {
            painter.extend([[a, b], [b, c], [c, a]].map(|edge| Shape::line_segment(edge, stroke)));
        }
    }
}

fn handles(painter: &Painter, lines: &[(Handle, [Pos2; 2])], lit: Option<Handle>) {
    painter.extend(lines.iter().map(|&(_, line)| Shape::line_segment(line, (5.0, EDGE))));
    for &(handle, line) in lines {
        let color = match handle {
            _ if lit == Some(handle) => Color32::YELLOW,
            Handle::Arrow(axis) | Handle::Ring(axis) => AXES[axis].1,
            Handle::Free | Handle::Size => Color32::WHITE,
        };
        painter.line_segment(line, (3.0, color));
        if let Handle::Arrow(axis) = handle {
            painter.circle(line[1], 9.0, color, (1.0, EDGE));
            let font = FontId::proportional(13.0);
            painter.text(line[1], Align2::CENTER_CENTER, AXES[axis].0, font, Color32::BLACK);
        }
    }
}
