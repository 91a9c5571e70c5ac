//! The arrows and rings that place a cloth. They follow the axes of its placement keys.

use std::f32::consts::TAU;

use eframe::egui::{Pos2, Vec2};
use glam::{Quat, Vec3};

use super::screen_mesh::distance_to_line;
use super::{Subject, Tool};
use crate::document::Placement;
use crate::orbit::Orbit;

/// In points, as are the next three: the length of an arrow, and the radius of a ring.
const SIZE: f32 = 80.0;
/// How far beside a handle a press still catches it. It suits a finger.
const REACH: f32 = 12.0;
/// An arrow that looks shorter than this points at the eye, and is left out.
const SHORTEST_ARROW: f32 = 20.0;
/// A press that strays less than this is a click.
pub(super) const DEAD_ZONE: f32 = 3.0;
const RING_SEGMENTS: u16 = 48;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Handle {
    Arrow(usize),
    /// Moves the cloth across the picture.
    Free,
    Ring(usize),
    Size,
}

pub(super) struct Gizmo<'a> {
    subject: &'a Subject,
    orbit: &'a Orbit,
    centre: Pos2,
    depth: f32,
    /// These two are in the subject's frame.
    radius: f32,
    to_eye: Vec3,
}

impl<'a> Gizmo<'a> {
    /// There is none behind the eye.
    pub fn new(subject: &'a Subject, orbit: &'a Orbit) -> Option<Self> {
        let (centre, depth) = orbit.projection()(subject.frame.transform_point3(subject.pivot))?;
        let local =
            |pos, depth| subject.frame.inverse().transform_point3(orbit.to_world(pos, depth));
        let radius = local(centre + Vec2::X * SIZE, depth).distance(local(centre, depth));
        let to_eye = (local(centre, 0.0) - subject.pivot).normalize_or_zero();
        Some(Self { subject, orbit, centre, depth, radius, to_eye })
    }

    /// The lines that a tool's handles are drawn with, and caught by.
    pub fn lines(&self, tool: Tool) -> Vec<(Handle, [Pos2; 2])> {
        let angles = |k: u16| [k, k + 1].map(|k| TAU * f32::from(k) / f32::from(RING_SEGMENTS));
        let circle = |handle, radius: f32| {
            let at = move |angle| self.centre + radius * Vec2::angled(angle);
            (0..RING_SEGMENTS).map(move |k| (handle, angles(k).map(at)))
        };
        let arrow = |axis: usize| Some((Handle::Arrow(axis), [self.centre, self.tip(axis)?]));
        let arc = |axis: usize, k| {
            let [u, v] = [1, 2].map(|step| Vec3::AXES[(axis + step) % 3]);
            let [from, to] = angles(k).map(|angle: f32| u * angle.cos() + v * angle.sin());
            // Without its far side, which would be dragged the wrong way.
            let is_near = from.dot(self.to_eye) > -0.3;
            is_near.then_some((Handle::Ring(axis), [self.project(from)?, self.project(to)?]))
        };
        match tool {
            Tool::Move => (0..3).filter_map(arrow).chain(circle(Handle::Free, 6.0)).collect(),
            Tool::Turn => {
                let arcs = |axis| (0..RING_SEGMENTS).filter_map(move |k| arc(axis, k));
                (0..3).flat_map(arcs).collect()
            }
            Tool::Scale => circle(Handle::Size, SIZE).collect(),
            Tool::Pin | Tool::Unpin => Vec::new(),
        }
    }

    pub fn handle_at(&self, tool: Tool, pos: Pos2) -> Option<Handle> {
        if tool == Tool::Move && pos.distance(self.centre) < REACH {
            return Some(Handle::Free);
        }
        let all = self.lines(tool).into_iter().map(|(it, line)| (it, distance_to_line(pos, line)));
        all.filter(|it| it.1 < REACH).min_by(|a, b| a.1.total_cmp(&b.1)).map(|it| it.0)
    }

    /// The placement after a drag of a handle. Turns go by whole degrees.
    pub fn dragged(&self, handle: Handle, from: Pos2, to: Pos2) -> Placement {
        let &Subject { placement, pivot, frame, .. } = self.subject;
        match handle {
            Handle::Arrow(axis) => {
                let Some(arrow) = self.tip(axis).map(|tip| tip - self.centre) else {
                    return placement;
                };
                let lengths = (to - from).dot(arrow) / arrow.length_sq();
                placement.moved(Vec3::AXES[axis] * lengths * self.radius)
            }
            Handle::Free => {
                let [from, to] = [from, to].map(|pos| self.orbit.to_world(pos, self.depth));
                placement.moved(frame.inverse().transform_vector3(to - from))
            }
            Handle::Ring(axis) => {
                let degrees = self.angle(Vec3::AXES[axis], from, to).to_degrees().round();
                if degrees == 0.0 {
                    return placement;
                }
                placement
                    .turned(Quat::from_axis_angle(Vec3::AXES[axis], degrees.to_radians()), pivot)
            }
            Handle::Size => {
                let [from, to] = [from, to].map(|pos| pos.distance(self.centre).max(DEAD_ZONE));
                placement.scaled(to / from, pivot)
            }
        }
    }

    /// A ring that faces the eye is turned like a wheel, and one seen from its edge is rolled.
    fn angle(&self, axis: Vec3, from: Pos2, to: Pos2) -> f32 {
        let facing = axis.dot(self.to_eye);
        if facing.abs() > 0.5 {
            return ((from - self.centre).angle() - (to - self.centre).angle()) * facing.signum();
        }
        let way = self.project(axis.cross(self.to_eye)).unwrap_or(self.centre) - self.centre;
        (to - from).dot(way.normalized()) / SIZE
    }

    fn tip(&self, axis: usize) -> Option<Pos2> {
        self.project(Vec3::AXES[axis]).filter(|tip| tip.distance(self.centre) > SHORTEST_ARROW)
    }

    /// Of an offset from the pivot, in radii.
    fn project(&self, offset: Vec3) -> Option<Pos2> {
        let point = self.subject.frame.transform_point3(self.subject.pivot + offset * self.radius);
        Some(self.orbit.projection()(point)?.0)
    }
}
