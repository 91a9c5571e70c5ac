//! The colliders, as the shaders read them in each tick.

use crate::characters::skinning::Skinning;
use crate::colliders::ColliderTrack;
use crate::contact::layout::{BOX, CAPSULE, CYLINDER, PLANE, Solid};
use crate::gpu::{Cache, Gpu, Named, Recorder, Table, in_rows_of_four};
use crate::mesh::NONE;
use crate::pose::Place;
use crate::{ClothId, Shape};
use glam::Vec3;

/// A vertex of a mesh, at the start of a tick and at its end.
type Swept = [[f32; 4]; 2];

pub(crate) struct Obstacles {
    solids: Table<Solid>,
    /// The nodes of all meshes and bodies, in the order of their colliders.
    pub shapes: Cache,
    /// The colliders whose shapes there are no longer those of rest.
    deformed: Vec<u64>,
    skinning: Skinning,
}

/// In the order of their rows: meshes last.
pub(crate) fn in_rows<'a>(
    tracks: &[&'a ColliderTrack],
) -> impl Iterator<Item = &'a ColliderTrack> + use<'a> {
    let (meshes, solids): (Vec<_>, Vec<_>) = tracks.iter().partition(|it| it.topology.is_some());
    solids.into_iter().chain(meshes)
}

/// For each cloth, a bit for each collider that it makes no pairs with. The first cloths are fabric.
pub(in crate::contact) fn ignored_colliders(
    cloths: &[ClothId],
    fabrics: usize,
    colliders: &[&ColliderTrack],
) -> Vec<u32> {
    let rows: Vec<_> = in_rows(colliders).collect();
    let bit = |(place, track): (usize, &&ColliderTrack)| u32::from(track.gives_way()) << place;
    let word = |tracks: &[&ColliderTrack]| tracks.iter().enumerate().map(bit).sum::<u32>();
    let giving_way = Vec::from_iter(rows.chunks(32).map(word));
    let mut words = giving_way.repeat(fabrics);
    words.resize(cloths.len() * giving_way.len(), 0);
    let (fabric, springs) = cloths.split_at(fabrics);
    for (row, track) in rows.iter().enumerate() {
        for cloth in track.ignored_by.keys() {
            let of_springs = |_| springs.binary_search(cloth).map(|at| fabrics + at);
            if let Ok(body) = fabric.binary_search(cloth).or_else(of_springs) {
                words[body * giving_way.len() + row / 32] |= 1 << (row % 32);
            }
        }
    }
    words
}

fn swept(start: Vec3, end: Vec3) -> Swept {
    [start, end].map(|at| at.extend(0.0).into())
}

impl Obstacles {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            solids: Table::new(gpu, "solids", Vec::new()),
            shapes: Cache::new(gpu, "collider shapes"),
            deformed: Vec::new(),
            skinning: Skinning::new(gpu),
        }
    }

    /// Makes them these colliders. `rows` have what does not change from tick to tick.
    pub fn update(&mut self, gpu: &Gpu, tracks: &[&ColliderTrack], rows: Vec<Solid>) {
        self.shapes.keep_only(&Vec::from_iter(tracks.iter().map(|track| track.id)));
        for track in tracks {
            if let Some((nodes, _)) = track.surface().filter(|_| !self.shapes.has(track.id)) {
                let at_rest = Vec::from_iter(nodes.iter().map(|&at| swept(at, at)));
                self.shapes.insert(track.id, in_rows_of_four(&at_rest));
            }
        }
        self.shapes.upload(gpu);
        self.skinning.update(gpu, &self.shapes.buffer, tracks);
        self.solids = Table::new(gpu, "solids", rows);
    }

    pub fn buffers(&self) -> [Named<'_>; 2] {
        [("solids", &self.solids.buffer), ("shapes", &self.shapes.buffer)]
    }

    /// For the next tick, with positions measured from an origin.
    pub fn send(&mut self, gpu: &Gpu, tracks: &[&ColliderTrack], origin: [f32; 3]) {
        let were_deformed = std::mem::take(&mut self.deformed);
        for (row, track) in in_rows(tracks).enumerate() {
            self.solids.edit(row, |row| *row = solid(*row, track, origin));
            let deformed = track.swept_nodes().inspect(|_| self.deformed.push(track.id));
            let is_back = || were_deformed.binary_search(&track.id).is_ok();
            let at_rest =
                || track.surface().filter(|_| is_back()).map(|it| [it.0; 2].map(Vec::from));
            if let Some([start, end]) = deformed.or_else(at_rest) {
                let shape: Vec<_> = start.into_iter().zip(end).map(|(a, b)| swept(a, b)).collect();
                gpu.write(
                    &self.shapes.buffer,
                    self.shapes.first_of::<Swept>(track.id) as usize,
                    &shape,
                );
            }
        }
        self.solids.send(gpu);
        self.skinning.send(gpu, tracks);
    }

    /// Gives characters their shapes for the tick.
    pub fn skin(&self, recorder: &mut Recorder) {
        self.skinning.record(recorder);
    }

    pub fn bytes(&self) -> u64 {
        self.solids.bytes() + self.shapes.bytes() + self.skinning.bytes()
    }
}

fn solid(was: Solid, track: &ColliderTrack, origin: [f32; 3]) -> Solid {
    let (shape, size) = match track.description.shape {
        Shape::Plane | Shape::Mesh(_) | Shape::Character(_) => (PLANE, [0.0; 3]),
        Shape::Sphere { radius } => (CAPSULE, [radius, 0.0, radius]),
        Shape::Capsule { radius, length } => (CAPSULE, [radius, length / 2.0, radius]),
        Shape::Cylinder { radius, length } => (CYLINDER, [radius, length / 2.0, radius]),
        Shape::Box { size } => (BOX, size.map(|side| side / 2.0)),
    };
    // A character is skinned straight into the world.
    let [start, end] = if track.actor.is_some() { [Place::ORIGIN; 2] } else { track.swept };
    let turn = end.rotation * start.rotation.inverse();
    let turn = if turn.w < 0.0 { -turn } else { turn }.to_scaled_axis();
    let is_turning = start.rotation != end.rotation;
    Solid {
        rotation: start.rotation.as_quat().into(),
        position: (start.position - Vec3::from(origin).as_dvec3()).as_vec3().into(),
        shape,
        size,
        friction: track.description.friction,
        // It takes its place, and its pose, when it enters the tick.
        rigid_body: if track.description.mass.is_some() { 0 } else { NONE },
        shift: (end.position - start.position).as_vec3().into(),
        turn: if is_turning { turn.as_vec3().into() } else { [0.0; 3] },
        ..was
    }
}
