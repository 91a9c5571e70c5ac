//! The camera as the user moves it, and the way between the screen and the world.

use std::f32::consts::FRAC_PI_2;

use eframe::egui::{Pos2, Rect, Vec2, vec2};
use glam::{Mat3, Vec3};
use taffeta::World;
use taffeta_render::{Camera, Look};

const RADIANS_A_POINT: f32 = 0.006;
/// How many times nearer or farther than at first the camera can go.
const ZOOM_RANGE: f32 = 50.0;
/// A scene's own camera backs away from pictures narrower than this, as on an upright phone.
const NARROWEST_ASPECT: f32 = 0.7;
/// It is taken to be made for a picture of this shape. In a narrower one it also backs away until
/// the cloth that it would have shown spans at most `FILL` of the width.
const USUAL_ASPECT: f32 = 1.5;
const FILL: f32 = 0.9;

pub(crate) struct Orbit {
    pub camera: Camera,
    /// Where the picture is on the screen.
    rect: Rect,
    home_distance: f32,
    moved: bool,
}

impl Default for Orbit {
    fn default() -> Self {
        let camera = Camera::default();
        Self { camera, rect: Rect::ZERO, home_distance: camera.distance, moved: false }
    }
}

impl Orbit {
    /// Follows the picture's place. Until the user moves the camera, it is fitted to that too.
    pub fn fit(&mut self, rect: Rect, world: &World, look: &Look) {
        if !self.moved && rect != self.rect {
            self.camera = look.camera_for(world, rect.aspect_ratio());
            if look.camera.is_some() {
                let cloths = world.cloths().filter_map(|id| world.cloth_info(id).ok());
                self.back_away(rect.aspect_ratio(), cloths.flat_map(|cloth| cloth.start));
            }
            self.home_distance = self.camera.distance;
        }
        self.rect = rect;
    }

    fn back_away<'a>(&mut self, aspect: f32, cloth: impl Iterator<Item = &'a [f32; 3]>) {
        if aspect >= USUAL_ASPECT {
            return;
        }
        let Camera { target, distance, field_of_view, .. } = self.camera;
        let (to_view, slope) = (self.axes().transpose(), (field_of_view / 2.0).tan());
        let in_view = cloth.map(|&point| to_view * (Vec3::from(point) - Vec3::from(target)));
        let shown = in_view
            .filter(|at| (at.x.abs() / USUAL_ASPECT).max(at.y.abs()) < slope * (distance - at.z));
        let least = distance * (NARROWEST_ASPECT / aspect).max(1.0);
        self.camera.distance =
            shown.map(|at| at.z + at.x.abs() / (slope * aspect * FILL)).fold(least, f32::max);
    }

    #[cfg(test)]
    pub fn on(rect: Rect) -> Self {
        Self { rect, ..Self::default() }
    }

    pub fn rect(&self) -> Rect {
        self.rect
    }

    /// Keeps the camera where it is, whatever becomes of the world.
    pub fn hold(&mut self) {
        self.moved = true;
    }

    /// For a world that has changed.
    pub fn fit_again(&mut self) {
        self.rect = Rect::ZERO;
    }

    pub fn turn(&mut self, drag: Vec2) {
        self.moved |= drag != Vec2::ZERO;
        self.camera.yaw -= drag.x * RADIANS_A_POINT;
        self.camera.pitch =
            (self.camera.pitch + drag.y * RADIANS_A_POINT).clamp(-FRAC_PI_2, FRAC_PI_2);
    }

    pub fn pan(&mut self, drag: Vec2) {
        self.moved |= drag != Vec2::ZERO;
        let shift = self.to_world(self.rect.center() - drag, self.camera.distance);
        self.camera.target = shift.into();
    }

    pub fn zoom(&mut self, factor: f32) {
        self.moved = true;
        let distance = self.camera.distance / factor;
        self.camera.distance =
            distance.max(self.home_distance / ZOOM_RANGE).min(self.home_distance * ZOOM_RANGE);
    }

    /// Zooms so that what was between two fingers stays between them.
    pub fn pinch(&mut self, from: Pos2, to: Pos2, factor: f32) {
        self.pan(self.rect.center() - from);
        self.zoom(factor);
        self.pan(to - self.rect.center());
    }

    /// Projects points to the screen, each with its depth in metres. One behind the eye has none.
    pub fn projection(&self) -> impl Fn(Vec3) -> Option<(Pos2, f32)> {
        let (to_view, scale) = (self.axes().transpose(), self.points_a_metre());
        move |point| {
            let in_view = to_view * (point - Vec3::from(self.camera.target));
            let depth = self.camera.distance - in_view.z;
            (depth > 0.0)
                .then(|| (self.rect.center() + vec2(in_view.x, -in_view.y) * scale / depth, depth))
        }
    }

    /// The point at a depth behind a place on the screen.
    pub fn to_world(&self, pos: Pos2, depth: f32) -> Vec3 {
        let offset = (pos - self.rect.center()) * depth / self.points_a_metre();
        Vec3::from(self.camera.target)
            + self.axes() * Vec3::new(offset.x, -offset.y, self.camera.distance - depth)
    }

    fn axes(&self) -> Mat3 {
        Mat3::from_cols_array_2d(&self.camera.axes())
    }

    /// At a depth of one metre.
    fn points_a_metre(&self) -> f32 {
        self.rect.height() / 2.0 / (self.camera.field_of_view / 2.0).tan()
    }
}

#[cfg(test)]
mod tests {
    use eframe::egui::pos2;

    use super::*;

    #[test]
    fn a_narrow_picture_cuts_off_no_cloth_that_a_wide_one_shows() {
        for builtin in taffeta_scene::builtins() {
            let scene = taffeta_scene::Scene::open(builtin.name, &[]).unwrap();
            let Some(camera) = scene.look.camera else { continue };
            let cloth = || scene.cloths().iter().flat_map(|cloth| cloth.positions());
            let shown = |width: f32| {
                let rect = Rect::from_min_size(Pos2::ZERO, vec2(width, 460.0));
                let mut orbit = Orbit { camera, ..Orbit::on(rect) };
                orbit.back_away(rect.aspect_ratio(), cloth());
                assert!(width < 690.0 || orbit.camera == camera);
                let project = orbit.projection();
                Vec::from_iter(
                    cloth().map(|&at| project(at.into()).is_some_and(|it| rect.contains(it.0))),
                )
            };
            for width in [220.0, 390.0, 500.0] {
                let is_kept = shown(690.0)
                    .into_iter()
                    .zip(shown(width))
                    .all(|(wide, narrow)| narrow || !wide);
                assert!(is_kept, "{} at a width of {width}", builtin.name);
            }
        }
    }

    #[test]
    fn a_pan_keeps_the_target_under_the_pointer() {
        let rect = Rect::from_min_size(pos2(100.0, 0.0), vec2(800.0, 600.0));
        let mut orbit = Orbit { rect, ..Orbit::default() };
        orbit.turn(vec2(130.0, 70.0));
        orbit.pan(vec2(40.0, -25.0));
        let (pos, depth) = orbit.projection()(Vec3::ZERO).unwrap();
        assert!(pos.distance(pos2(540.0, 275.0)) < 0.01);
        assert!(orbit.to_world(pos, depth).length() < 1e-5);
    }
}
