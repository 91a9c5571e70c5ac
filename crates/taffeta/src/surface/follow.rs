//! Drawn vertices that follow a simulation mesh.
//!
//! Each keeps its place over one simulated triangle. That triangle is rounded by the normals at its
//! corners (Boubekeur and Alexa, "Phong tessellation", 2008), so a coarse mesh shows no facets.

use super::{NormalFans, Surface};
use crate::gpu::{AnyPool, Gpu, Pool, Recorder, Shared, Stage, Table, shared_struct, wgsl};
use crate::mesh::geometry::{blend, facing, nearest};
use crate::mesh::{NONE, SimulationMesh, Topology};
use crate::{ClothId, Result, VertexOrigin};
use glam::{DMat3, DVec3, Vec3};

shared_struct! {
    /// How one drawn vertex moves. Numbers count from its cloth's first vertex and first pin.
    struct Follower {
        /// Of its triangle, or `NONE` if it stays where it is.
        corners: [u32; 3],
        /// The pin that it is on, or `NONE`.
        pin: u32,
        /// In the frame of `seat`.
        offset: [f32; 3],
        /// The weights of the second and the third corner.
        second: f32,
        third: f32,
        spare: f32,
        spares: [f32; 2],
    }
}

shared_struct! {
    /// A simulated pin, between up to three drawn ones.
    struct PinBlend {
        rows: [u32; 3],
        row: u32,
        weights: [f32; 3],
        spare: u32,
    }
}

shared_struct! {
    /// One cloth's followers and blends.
    struct FollowRun {
        first: [u32; 2],
        count: [u32; 2],
        body: u32,
        first_pin: u32,
        /// How many there are of these.
        runs: u32,
        spare: u32,
    }
}

/// The host's side of a cloth's simulation mesh.
pub(super) struct Driver {
    /// Of the simulated vertices, which come after the drawn ones.
    pub start: Vec<[f32; 3]>,
    pub triangles: usize,
    /// The simulated vertices that are pinned. Their rows come after the drawn pins'.
    pub pinned: Vec<u32>,
    /// For each of those, the rows of the drawn pins that it lies between, with their shares.
    pub pins_under: Vec<[(u32, f32); 3]>,
    /// Where each simulated vertex lies on the drawn mesh.
    pub origins: Vec<VertexOrigin>,
    /// The point of the simulated mesh that is nearest to each drawn vertex.
    pub nearest: Vec<VertexOrigin>,
}

/// The point of a simulated triangle with these weights, once it is rounded, and the frame there.
/// `fans` and `triangles` are the simulation mesh's. `follow.wgsl` does the same.
pub(super) fn seat(
    positions: &[[f32; 3]],
    (fans, triangles): (&NormalFans, &[[u32; 3]]),
    corners: [u32; 3],
    weights: DVec3,
) -> (DVec3, DMat3) {
    let triangle =
        |corners: [u32; 3]| corners.map(|at| Vec3::from(positions[at as usize]).as_dvec3());
    let slope = |vertex: u32| {
        let [from, to] = fans.ranges[vertex as usize].map(|at| at as usize);
        let sides = fans.entries[from..to].iter().map(|&entry| {
            facing(triangle(triangles[entry as usize / 2]))
                * if entry % 2 == 1 { -1.0 } else { 1.0 }
        });
        sides.clone().sum::<DVec3>() / sides.map(DVec3::length).sum::<f64>().max(1e-30)
    };
    let (at, slopes) = (triangle(corners), corners.map(slope));
    let flat = blend(at, weights);
    let bulges = [0, 1, 2].map(|corner| (at[corner] - flat).dot(slopes[corner]) * slopes[corner]);
    // Leaning toward the triangle's own normal keeps the frame steady where the mean fades.
    let (face, smoothed) = (facing(at).normalize_or_zero(), blend(slopes, weights));
    let up = (smoothed + face * (0.5 - smoothed.dot(face)).max(0.0)).normalize_or_zero();
    let across = up.cross(at[1] - at[0]).normalize_or_zero();
    (flat + blend(bulges, weights) / 2.0, DMat3::from_cols(across.cross(up), across, up))
}

/// `topology` is the drawn mesh's, and `fans` are the simulation mesh's.
fn bind(
    topology: &Topology,
    simulation: &SimulationMesh,
    fans: &NormalFans,
) -> (Driver, Vec<Follower>, Vec<PinBlend>) {
    let SimulationMesh { mesh, pinned, origins, carriers } = simulation;
    let drawn_pins = pinned.partition_point(|&vertex| (vertex as usize) < carriers.len());
    let node_rows = topology.pin_places(&pinned[..drawn_pins]);
    let row_of = |vertex: u32| {
        node_rows.get(topology.node_of[vertex as usize] as usize).copied().unwrap_or(NONE)
    };
    let place = |vertex: u32| Vec3::from(mesh.positions[vertex as usize]).as_dvec3();
    let follower = |(vertex, &carrier): (u32, &u32)| {
        let Some(&corners) = mesh.triangles.get(carrier as usize) else {
            return (
                Follower { corners: [NONE; 3], pin: NONE, ..Follower::default() },
                VertexOrigin::at(vertex),
            );
        };
        let weights = nearest(corners.map(place), place(vertex));
        let (point, frame) = seat(&mesh.positions, (fans, &mesh.triangles), corners, weights);
        let offset = (frame.transpose() * (place(vertex) - point)).as_vec3().into();
        let [_, second, third] = weights.as_vec3().into();
        let follower =
            Follower { corners, pin: row_of(vertex), offset, second, third, ..Follower::default() };
        (follower, VertexOrigin::new(corners, weights))
    };
    let (followers, nearest) = (0..).zip(carriers).map(follower).unzip();
    let blend = |(row, &vertex): (u32, &u32)| {
        let origin = origins[vertex as usize];
        PinBlend { rows: origin.vertices.map(row_of), row, weights: origin.weights, spare: 0 }
    };
    let blends = Vec::from_iter((0..).zip(pinned).skip(drawn_pins).map(blend));
    let driver = Driver {
        pins_under: blends
            .iter()
            .map(|it| [0, 1, 2].map(|at| (it.rows[at], it.weights[at])))
            .collect(),
        origins: origins[carriers.len()..].to_vec(),
        start: mesh.positions[carriers.len()..].to_vec(),
        triangles: mesh.triangles.len(),
        pinned: pinned[drawn_pins..].to_vec(),
        nearest,
    };
    (driver, followers, blends)
}

/// The GPU's side of all simulation meshes. A world has it only while it has one of those.
pub(super) struct Following {
    followers: Pool<Follower>,
    blends: Pool<PinBlend>,
    stages: Option<(Table<FollowRun>, [Stage; 2])>,
}

impl Following {
    pub fn new(gpu: &Gpu) -> Self {
        let (followers, blends) = (Pool::new(gpu, "followers"), Pool::new(gpu, "pin blends"));
        Self { followers, blends, stages: None }
    }

    pub fn require_capacity(
        own: Option<&Self>,
        gpu: &Gpu,
        simulation: &SimulationMesh,
    ) -> Result<()> {
        let added = simulation.carriers.len() * size_of::<Follower>();
        gpu.require_capacity("followers", own.map_or(0, |own| own.followers.bytes()) + added as u64)
    }

    pub fn insert(
        &mut self,
        cloth: ClothId,
        topology: &Topology,
        simulation: &SimulationMesh,
        fans: &NormalFans,
    ) -> Driver {
        let (driver, followers, blends) = bind(topology, simulation, fans);
        self.followers.insert(cloth, followers);
        self.blends.insert(cloth, blends);
        driver
    }

    pub fn is_empty(&self) -> bool {
        self.followers.len() == 0
    }

    pub fn remove(&mut self, cloth: ClothId) {
        self.followers.remove(cloth);
        self.blends.remove(cloth);
    }

    /// The rest of the surface must be packed.
    pub fn pack(&mut self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder, surface: &Surface) {
        self.followers.pack(gpu, encoder);
        self.blends.pack(gpu, encoder);
        let driven =
            || surface.members().filter_map(|(id, own)| Some((id, own, own.driver.as_ref()?)));
        let count = driven().count() as u32;
        let runs = driven().map(|(cloth, member, driver)| FollowRun {
            first: [self.followers.first(cloth), self.blends.first(cloth)],
            count: [member.start.len() as u32, driver.pinned.len() as u32],
            body: member.row,
            first_pin: surface.first_pin(cloth),
            runs: count,
            spare: 0,
        });
        let mut runs = Table::new(gpu, "follow runs", runs.collect());
        runs.send(gpu);
        let own = [
            ("followers", &self.followers.buffer),
            ("pin_blends", &self.blends.buffer),
            ("runs", &runs.buffer),
        ];
        let stages = ["blend_pins", "follow"]
            .map(|name| surface.stage(gpu, wgsl!(surface::follow), name, &own));
        self.stages = Some((runs, stages));
    }

    pub fn blend_pins(&self, recorder: &mut Recorder) {
        if let Some((_, [blend_pins, _])) = &self.stages {
            recorder.each(blend_pins, self.blends.len());
        }
    }

    pub fn follow(&self, recorder: &mut Recorder) {
        if let Some((_, [_, follow])) = &self.stages {
            recorder.each(follow, self.followers.len());
        }
    }

    pub fn bytes(&self) -> u64 {
        let runs = self.stages.as_ref().map_or(0, |stages| stages.0.bytes());
        self.followers.bytes() + self.blends.bytes() + runs
    }
}

pub(crate) fn wgsl() -> String {
    [Follower::wgsl(), PinBlend::wgsl(), FollowRun::wgsl()].concat()
}
