//! Drags as the pointer makes them, judged by the scene that the saved text gives.

use eframe::egui::{Rect, Vec2, pos2, vec2};
use glam::Vec3;

use super::*;
use crate::document::tests::{builtin, open};

/// Upright, facing the eye, with its first row on top.
const SQUARE: &str = "version = 1
[[cloth]]
grid = { size = [2, 2], vertices = [3, 3] }
rotate = [90, 0, 0] # upright
";

struct Desk {
    document: Document,
    editor: Editor,
    orbit: Orbit,
}

impl Desk {
    fn new(document: Document) -> Self {
        let mut editor = Editor::default();
        editor.follow(&document).unwrap();
        Self {
            document,
            editor,
            orbit: Orbit::on(Rect::from_min_size(Pos2::ZERO, vec2(800.0, 600.0))),
        }
    }

    fn seen(&self, point: impl Into<Vec3>) -> Pos2 {
        self.orbit.projection()(point.into()).unwrap().0
    }

    fn vertex(&self, vertex: usize) -> Pos2 {
        self.seen(self.document.scene.cloths()[0].positions()[vertex])
    }

    fn centre(&self) -> Pos2 {
        let subject = self.editor.subject().unwrap();
        self.seen(subject.frame.transform_point3(subject.pivot))
    }

    fn drag(&mut self, tool: Tool, from: Pos2, to: Pos2) {
        self.editor.tool = tool;
        self.editor.press(&self.document, &self.orbit, from).unwrap();
        self.editor.pull(&mut self.orbit, to);
        if let Some(edit) = self.editor.release() {
            self.apply(edit).unwrap();
        }
    }

    fn apply(&mut self, edit: Edit) -> Result<bool, String> {
        self.editor.apply(&mut self.document, &edit)
    }

    fn text(&self) -> String {
        self.document.keys().unwrap().text()
    }

    fn pinned(&self) -> Vec<u32> {
        open(&self.text()).scene.cloths()[0].pinned.clone()
    }
}

#[track_caller]
fn assert_near(found: Pos2, expected: Pos2) {
    assert!(found.distance(expected) < 0.5, "{found} is not {expected}");
}

#[test]
fn the_handles_move_turn_and_scale_a_cloth_about_its_middle() {
    let mut desk = Desk::new(open(SQUARE));
    let (start, corner) = (desk.centre(), desk.vertex(0) - desk.centre());
    desk.drag(Tool::Move, start + vec2(60.0, 0.0), start + vec2(110.0, 35.0));
    assert_near(desk.vertex(4), start + vec2(50.0, 0.0));
    desk.drag(Tool::Move, start + vec2(-50.0, 90.0), start + vec2(-60.0, 110.0));
    let centre = start + vec2(40.0, 20.0);
    assert_near(desk.vertex(4), centre);

    desk.drag(Tool::Scale, centre + vec2(80.0, 0.0), centre + vec2(0.0, 40.0));
    assert_near(desk.vertex(0), centre + corner / 2.0);
    desk.drag(Tool::Turn, centre + vec2(57.0, 57.0), centre + vec2(57.0, -57.0));
    assert_near(desk.vertex(0), centre + corner.rot90() / 2.0);
    assert!(desk.text().contains("rotate = [90, 0, 90] # upright\n"), "{}", desk.text());
    assert!(desk.text().contains("scale = 0.5\n") && desk.document.unsaved);

    for _ in 0..5 {
        desk.apply(Edit::Undo).unwrap();
    }
    assert_eq!(desk.text(), SQUARE);
    desk.apply(Edit::Redo).unwrap();
    assert_near(desk.vertex(4), start + vec2(50.0, 0.0));
}

#[test]
fn a_ring_seen_from_its_edge_rolls_the_near_side_along() {
    let mut desk = Desk::new(open(SQUARE));
    let from = desk.centre() + vec2(30.0, 0.0);
    desk.drag(Tool::Turn, from, from + vec2(42.0, 0.0));
    assert!(desk.text().contains("rotate = [90, 30, 0]"), "{}", desk.text());
}

#[test]
fn worn_cloth_follows_the_pointer_wherever_its_wearer_stands() {
    let mut desk = Desk::new(builtin(
        "dancer",
        &[
            "character.0={ figure = 'dancer', scale = 0.5, rotate = [0, 90, 20], translate = [0.3, -0.5, 0] }",
            "cloth=[{ worn_by = 0, parts = 'skirt', scale = 1.1 }]",
        ],
    ));
    let (from, by) = (desk.centre(), vec2(-70.0, 30.0));
    desk.drag(Tool::Move, from, from + by);
    let positions = |desk: &Desk| open(&desk.text()).scene.cloths()[0].positions().to_vec();
    assert_near(desk.centre(), from + by);

    let (subject, before) = (desk.editor.subject().unwrap(), positions(&desk));
    let turned = subject.placement.turned(glam::Quat::from_rotation_x(0.4), subject.pivot);
    let preview = subject.motion_to(turned);
    desk.apply(Edit::Place(turned)).unwrap();
    assert_near(desk.centre(), from + by);
    for (old, new) in before.into_iter().zip(positions(&desk)) {
        assert!(preview.transform_point3(old.into()).distance(new.into()) < 1e-5);
    }
}

#[test]
fn cloth_that_is_put_at_a_joint_ends_where_its_preview_was() {
    let cloth = "cloth=[{ worn_by = 0, parts = 'skirt', at_joint = 'spine' }]";
    let mut desk = Desk::new(builtin("dancer", &[cloth]));
    let positions = |desk: &Desk| open(&desk.text()).scene.cloths()[0].positions().to_vec();
    let (subject, before) = (desk.editor.subject().unwrap(), positions(&desk));
    let scaled = subject.placement.scaled(1.5, subject.pivot).moved(Vec3::X);
    let preview = subject.motion_to(scaled);
    desk.apply(Edit::Place(scaled)).unwrap();
    for (old, new) in before.into_iter().zip(positions(&desk)) {
        assert!(preview.transform_point3(old.into()).distance(new.into()) < 1e-5);
    }
}

#[test]
fn a_press_chooses_the_front_cloth_or_else_orbits() {
    let second =
        "[[cloth]]\ngrid.vertices = [2, 2]\nrotate = [90, 0, 0]\ntranslate = [-1, 0, 0.1]\n";
    let mut desk = Desk::new(open(&format!("{SQUARE}{second}")));
    let both = desk.seen([-0.8, 0.3, 0.0]);
    desk.drag(Tool::Move, both, both + Vec2::X);
    assert_eq!(desk.editor.subject().unwrap().index, 1);
    desk.drag(Tool::Pin, pos2(790.0, 10.0), pos2(700.0, 10.0));
    assert!(desk.orbit.camera.yaw > 0.5 && !desk.document.unsaved && !desk.editor.can_undo());
}

#[test]
fn strokes_pin_and_unpin_and_a_pin_keeps_its_motion() {
    let sway = "sway = { amplitude = [0, 0, 0.1], angular_frequency = 1 }";
    let mut desk = Desk::new(open(&format!("{SQUARE}pin = [{{ top = 0.1, {sway} }}] # rail\n")));
    desk.drag(Tool::Pin, desk.vertex(0), desk.vertex(6));
    desk.drag(Tool::Pin, desk.vertex(8), desk.vertex(8));
    assert_eq!(desk.pinned(), [0, 1, 2, 3, 6, 8]);
    desk.drag(Tool::Unpin, desk.vertex(1), desk.vertex(3));
    let pins = format!("pin = [{{ {sway}, vertices = [0, 2] }}, {{ vertices = [6, 8] }}] # rail\n");
    assert_eq!(desk.text(), format!("{SQUARE}{pins}"));
    desk.apply(Edit::UnpinAll).unwrap();
    assert_eq!(desk.text(), format!("{SQUARE}pin = [] # rail\n"));
}

#[test]
fn the_brush_reaches_hidden_vertices_only_when_it_goes_through() {
    let layers = "v -1 -1 0\nv 1 -1 0\nv 0 1 0\nv 0 0 -0.1\nv 2 0 -0.1\nv 2 1 -0.1\nv 0 0 1\nf 1 2 3\nf 4 5 6\n";
    let files = [("a.obj", layers), ("a.toml", "version = 1\n[[cloth]]\nmesh = 'a.obj'")];
    let bundle = crate::document::Bundle::from_iter(files.map(|it| (it.0.into(), it.1.into())));
    let mut desk = Desk::new(bundle.open().unwrap());
    for (through, expected) in [(false, &[2][..]), (true, &[2, 3])] {
        desk.editor.through = through;
        desk.drag(Tool::Pin, desk.vertex(2), desk.vertex(3));
        assert_eq!(desk.document.scene.cloths()[0].pinned, expected);
    }
}

#[test]
fn pins_on_a_refined_cloth_name_only_the_file_s_vertices() {
    let cloth = "cloth=[{ worn_by = 0, parts = 'cape', edge_length = 0.04, refine = true }]";
    let mut desk = Desk::new(builtin("dancer", &[cloth]));
    let all = desk.document.scene.cloths()[0].positions().len() as u32;
    assert!(desk.editor.subject().unwrap().given_vertices < all);
    desk.apply(Edit::Pin((0..all).collect())).unwrap();
    assert_eq!(desk.pinned(), Vec::from_iter(0..all));
}

#[test]
fn pins_in_a_box_go_with_their_cloth() {
    let pin = "[[cloth.pin]]\n# the rail\nbox = { min = [-2, 0.9, -1], max = [0.1, 1.1, 1] }\n";
    let mut desk = Desk::new(open(&format!("{SQUARE}{pin}")));
    let moved = desk.editor.subject().unwrap().placement.moved(Vec3::Y);
    desk.apply(Edit::Place(moved)).unwrap();
    assert_eq!(desk.pinned(), [0, 1]);
    assert!(desk.text().ends_with("[[cloth.pin]]\n# the rail\nvertices = [0, 1]\n"));
}

#[test]
fn an_edit_that_the_scene_refuses_changes_nothing() {
    let mut desk = Desk::new(open(SQUARE));
    let error = desk.apply(Edit::Place(Placement { scale: 0.0, ..Placement::NONE })).unwrap_err();
    assert!(error.contains("cloth.0.scale"), "{error}");
    assert!(desk.text() == SQUARE && !desk.document.unsaved && !desk.editor.can_undo());
}

#[test]
fn a_view_from_straight_above_can_be_kept() {
    let mut desk = Desk::new(open(SQUARE));
    desk.orbit.turn(vec2(100.0, 1000.0));
    desk.apply(Edit::Camera(desk.orbit.camera)).unwrap();
    let camera = open(&desk.text()).scene.look.camera.unwrap();
    assert_eq!((camera.yaw, camera.pitch), (-0.6, 1.57));
}
