//! The colliders, as the shaders read them in each tick.

use crate::Shape;
use crate::characters::skinning::Skinning;
use crate::colliders::ColliderTrack;
use crate::contact::CollisionMesh;
use crate::contact::layout::{BOX, CAPSULE, CYLINDER, PLANE, Solid};
use crate::gpu::{Gpu, Named, Recorder, Table};
use crate::pose::Place;
use glam::Vec3;

/// A vertex of a mesh, at the start of a tick and at its end.
type Swept = [[f32; 4]; 2];

pub(crate) struct Obstacles {
    solids: Table<Solid>,
    /// The nodes of all meshes and bodies, in the order of their colliders.
    pub shapes: wgpu::Buffer,
    skinning: Option<Skinning>,
}

/// In the order of their rows: meshes last.
pub(in crate::contact) fn in_rows<'a>(
    tracks: &[&'a ColliderTrack],
) -> impl Iterator<Item = &'a ColliderTrack> {
    let (meshes, solids): (Vec<_>, Vec<_>) = tracks.iter().partition(|it| it.topology.is_some());
    solids.into_iter().chain(meshes)
}

/// For each cloth, a bit for each collider that it makes no pairs with. The first cloths are fabric.
pub(in crate::contact) fn ignored_colliders(
    meshes: &[CollisionMesh],
    fabrics: usize,
    colliders: &[&ColliderTrack],
) -> Vec<u32> {
    let rows: Vec<_> = in_rows(colliders).collect();
    let mut words = Vec::new();
    for (number, cloth) in meshes.iter().filter_map(|mesh| mesh.cloth).enumerate() {
        let bit = |(place, track): (usize, &&ColliderTrack)| {
            let has_planes = number < fabrics && track.gives_way();
            u32::from(has_planes || track.ignored_by.contains_key(&cloth)) << place
        };
        words.extend(rows.chunks(32).map(|tracks| tracks.iter().enumerate().map(bit).sum::<u32>()));
    }
    words
}

fn swept(start: Vec3, end: Vec3) -> Swept {
    [start, end].map(|at| at.extend(0.0).into())
}

impl Obstacles {
    /// `rows` have what does not change from tick to tick.
    pub fn new(gpu: &Gpu, tracks: &[&ColliderTrack], rows: Vec<Solid>) -> Self {
        let nodes = tracks.iter().filter_map(|track| track.surface()).flat_map(|(nodes, _)| nodes);
        let shapes: Vec<Swept> = nodes.map(|&at| swept(at, at)).collect();
        let shapes = gpu.storage_with("collider shapes", &shapes);
        let skinning = Skinning::new(gpu, &shapes, tracks);
        Self { solids: Table::new(gpu, "solids", rows), shapes, skinning }
    }

    pub fn buffers(&self) -> [Named<'_>; 2] {
        [("solids", &self.solids.buffer), ("shapes", &self.shapes)]
    }

    /// For a tick of this many steps, with positions measured from an origin.
    pub fn send(&mut self, gpu: &Gpu, tracks: &[&ColliderTrack], origin: [f32; 3], steps: u32) {
        let mut first_node = 0;
        for (row, track) in in_rows(tracks).enumerate() {
            self.solids.edit(row, |row| *row = solid(*row, track, origin, steps));
            if let Some([start, end]) = track.swept_nodes() {
                let shape: Vec<_> = start.into_iter().zip(end).map(|(a, b)| swept(a, b)).collect();
                gpu.write(&self.shapes, first_node, &shape);
            }
            first_node += track.surface().map_or(0, |(nodes, _)| nodes.len());
        }
        self.solids.send(gpu);
        self.skinning.iter().for_each(|skinning| skinning.send(gpu, tracks));
    }

    /// Gives characters their shapes for the tick.
    pub fn skin(&self, recorder: &mut Recorder) {
        self.skinning.iter().for_each(|skinning| skinning.record(recorder));
    }

    pub fn bytes(&self) -> u64 {
        self.solids.bytes() + self.shapes.size() + self.skinning.as_ref().map_or(0, Skinning::bytes)
    }
}

fn solid(was: Solid, track: &ColliderTrack, origin: [f32; 3], steps: u32) -> Solid {
    let (shape, size) = match track.description.shape {
        Shape::Plane | Shape::Mesh(_) | Shape::Character(_) => (PLANE, [0.0; 3]),
        Shape::Sphere { radius } => (CAPSULE, [radius, 0.0, radius]),
        Shape::Capsule { radius, length } => (CAPSULE, [radius, length / 2.0, radius]),
        Shape::Cylinder { radius, length } => (CYLINDER, [radius, length / 2.0, radius]),
        Shape::Box { size } => (BOX, size.map(|side| side / 2.0)),
    };
    // A character is skinned straight into the world.
    let [start, end] = if track.actor.is_some() { [Place::ORIGIN; 2] } else { track.swept };
    let steps = f64::from(steps);
    let turn = end.rotation * start.rotation.inverse();
    let turn = if turn.w < 0.0 { -turn } else { turn }.to_scaled_axis();
    let is_turning = start.rotation != end.rotation;
    Solid {
        rotation: start.rotation.as_quat().into(),
        position: (start.position - Vec3::from(origin).as_dvec3()).as_vec3().into(),
        shape,
        size,
        friction: track.description.friction,
        shift: ((end.position - start.position) / steps).as_vec3().into(),
        turn: if is_turning { (turn / steps).as_vec3().into() } else { [0.0; 3] },
        ..was
    }
}
