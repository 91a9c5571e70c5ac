//! The colliders, as the shaders read them in each tick.

use crate::Shape;
use crate::colliders::ColliderTrack;
use crate::contact::Contact;
use crate::contact::layout::{BOX, CAPSULE, CYLINDER, PLANE, Setup, Solid};
use crate::gpu::{Gpu, Table};
use crate::pose::Place;
use glam::Vec3;

/// A vertex of a mesh, at the start of a tick and at its end.
type Swept = [[f32; 4]; 2];

pub(in crate::contact) struct Obstacles {
    pub solids: Table<Solid>,
    pub shapes: wgpu::Buffer,
}

/// In the order of their rows: meshes last.
pub(in crate::contact) fn in_rows<'a>(
    tracks: &[&'a ColliderTrack],
) -> impl Iterator<Item = &'a ColliderTrack> {
    let (meshes, solids): (Vec<_>, Vec<_>) = tracks.iter().partition(|it| it.topology.is_some());
    solids.into_iter().chain(meshes)
}

fn swept(start: Vec3, end: Vec3) -> Swept {
    [start, end].map(|at| at.extend(0.0).into())
}

impl Contact {
    /// The nodes of all meshes and bodies, in the order of their colliders.
    pub fn shapes(&self) -> &wgpu::Buffer {
        &self.obstacles.shapes
    }
}

impl Obstacles {
    pub fn new(gpu: &Gpu, tracks: &[&ColliderTrack]) -> Self {
        let nodes = tracks.iter().filter_map(|track| track.surface()).flat_map(|(nodes, _)| nodes);
        let shapes: Vec<Swept> = nodes.map(|&at| swept(at, at)).collect();
        Self {
            solids: Table::new(gpu, "solids", vec![Solid::default(); tracks.len()]),
            shapes: gpu.storage_with("collider shapes", &shapes),
        }
    }

    pub fn send(&mut self, gpu: &Gpu, tracks: &[&ColliderTrack], setup: &Setup) {
        let mut nodes_so_far = 0;
        for (row, track) in in_rows(tracks).enumerate() {
            self.solids.edit(row, |row| *row = solid(track, setup));
            nodes_so_far += track.surface().map_or(0, |(nodes, _)| nodes.len());
            if let Some([start, end]) = track.swept_nodes() {
                let shape: Vec<_> = start.into_iter().zip(end).map(|(a, b)| swept(a, b)).collect();
                gpu.write(&self.shapes, nodes_so_far - shape.len(), &shape);
            }
        }
        self.solids.send(gpu);
    }
}

fn solid(track: &ColliderTrack, setup: &Setup) -> Solid {
    let (shape, size) = match track.description.shape {
        Shape::Plane | Shape::Mesh(_) | Shape::Character(_) => (PLANE, [0.0; 3]),
        Shape::Sphere { radius } => (CAPSULE, [radius, 0.0, radius]),
        Shape::Capsule { radius, length } => (CAPSULE, [radius, length / 2.0, radius]),
        Shape::Cylinder { radius, length } => (CYLINDER, [radius, length / 2.0, radius]),
        Shape::Box { size } => (BOX, size.map(|side| side / 2.0)),
    };
    // A character is skinned straight into the world.
    let [start, end] = if track.actor.is_some() { [Place::ORIGIN; 2] } else { track.swept };
    let steps = f64::from(setup.steps);
    let turn = end.rotation * start.rotation.inverse();
    let turn = if turn.w < 0.0 { -turn } else { turn }.to_scaled_axis();
    let is_turning = start.rotation != end.rotation;
    Solid {
        rotation: start.rotation.as_quat().into(),
        position: (start.position - Vec3::from(setup.origin).as_dvec3()).as_vec3().into(),
        shape,
        size,
        friction: track.description.friction,
        shift: ((end.position - start.position) / steps).as_vec3().into(),
        turn: if is_turning { (turn / steps).as_vec3().into() } else { [0.0; 3] },
        ..Solid::default()
    }
}
