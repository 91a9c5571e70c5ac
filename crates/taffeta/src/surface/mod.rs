//! What all cloths publish, whichever model moves them: positions, normals and triangles, in the
//! user's own vertex order.
//!
//! A model keeps its own state, and proposes positions at the end of a tick. `commit` publishes
//! them unless one was unsound. The last two published ticks are what is blended for drawing, and
//! also what a model restarts from: when it is new, reset, carried, re-made or rolled back.
//!
//! A cloth with a simulation mesh keeps that mesh's vertices, triangles and pins after the user's.

mod buffers;
pub(crate) mod carry;
mod fans;
mod faults;
pub(crate) mod follow;
pub(crate) mod layout;
mod saving;
mod tears;
#[cfg(test)]
mod twin;

pub use buffers::ClothBuffers;
pub(crate) use fans::NormalFans;
pub(crate) use layout::Tick;
use layout::{Body, Fault, PinSpot};
pub use tears::Torn;

use crate::error::{self, Error, Result};
use crate::gpu::{AnyPool, Gpu, LANES, Named, Pool, Recorder, Shader, Stage, Table, wgsl};
use crate::maps::SortedMap;
use crate::mesh::EdgePoint;
use crate::mesh::{SimulationMesh, Topology};
use crate::pins::{Anchor, PinTrack};
use crate::{ClothId, Mesh, VertexOrigin};
use faults::FaultWatch;
use follow::{Driver, Following};
use glam::Vec3;
use litemap::LiteMap;

/// The host's side of one cloth.
pub(crate) struct Member {
    pub start: Vec<[f32; 3]>,
    pub triangles: Vec<[u32; 3]>,
    pub rest_lengths: Option<Vec<[f32; 3]>>,
    /// The vertices that tears may add.
    pub copies: usize,
    /// The height of its highest vertex at the start, in m.
    pub top: f32,
    pub pins: PinTrack,
    /// Set to make its model drop its state in the next tick.
    pub restart: bool,
    /// Likewise for what contact remembers of it.
    pub forgets: bool,
    pub is_asleep: bool,
    driver: Option<Driver>,
    row: u32,
}

impl Member {
    fn new(start: Vec<[f32; 3]>, triangles: Vec<[u32; 3]>, pins: PinTrack) -> Self {
        let top = start.iter().map(|at| at[1]).fold(f32::MIN, f32::max);
        Self {
            start,
            triangles,
            top,
            rest_lengths: None,
            copies: 0,
            pins,
            restart: true,
            forgets: false,
            is_asleep: false,
            driver: None,
            row: 0,
        }
    }

    /// The vertices and triangles of the mesh that its model has. The vertices are also its run in
    /// the shared buffers.
    pub fn solver_size(&self) -> [usize; 2] {
        match &self.driver {
            Some(driver) => [self.start.len() + driver.start.len(), driver.triangles],
            None => [self.start.len() + self.copies, self.triangles.len()],
        }
    }

    pub fn simulated_vertices(&self) -> usize {
        self.driver.as_ref().map_or(self.start.len(), |driver| driver.start.len())
    }

    /// A point of the user's mesh, as one of the mesh that its model has.
    pub fn simulated_point(&self, EdgePoint { ends, share }: EdgePoint) -> VertexOrigin {
        let simulated = |vertex: u32| match &self.driver {
            Some(driver) => driver.nearest[vertex as usize],
            None => VertexOrigin::at(vertex),
        };
        simulated(ends[0]).toward(simulated(ends[1]), share)
    }

    /// The user's pins that one of its model's lies between, by their places, each with its share.
    pub fn pins_under(&self, pin: u32) -> [(u32, f32); 3] {
        let simulated = (pin as usize).checked_sub(self.pins.vertices.len());
        let blend = self.driver.as_ref().zip(simulated).map(|(driver, at)| driver.pins_under[at]);
        blend.unwrap_or([(pin, 1.0), (pin, 0.0), (pin, 0.0)])
    }

    /// Of a vertex of its run.
    pub fn start_of(&self, vertex: u32) -> Vec3 {
        let simulated = self.driver.as_ref().map_or(&[][..], |driver| &driver.start);
        self.start.iter().chain(simulated).nth(vertex as usize).copied().unwrap_or_default().into()
    }

    /// Where its whole run starts.
    fn points(&self) -> Vec<[f32; 4]> {
        let simulated = self.driver.iter().flat_map(|driver| &driver.start);
        let spare = self.start.iter().cycle().take(self.copies);
        self.start.iter().chain(simulated).chain(spare).map(|&[x, y, z]| [x, y, z, 1.0]).collect()
    }
}

struct Stages {
    commit: Stage,
    blend: Stage,
    place_pins: Stage,
    normals: Stage,
}

pub(crate) struct Surface {
    members: LiteMap<ClothId, Member>,
    pub tick: wgpu::Buffer,
    bodies: Table<Body>,
    pins: Table<PinSpot>,
    faults: Pool<Fault>,
    pub watch: FaultWatch,
    previous: Pool<[f32; 4]>,
    current: Pool<[f32; 4]>,
    pub shown: Pool<[f32; 4]>,
    pub normals: Pool<[f32; 4]>,
    pub triangles: Pool<[u32; 3]>,
    fan_ranges: Pool<[u32; 2]>,
    fans: Pool<u32>,
    following: Option<Following>,
    stages: Option<Stages>,
    pub anchored: bool,
}

impl Surface {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            members: LiteMap::new(),
            tick: gpu.uniform::<Tick>("tick"),
            bodies: Table::new(gpu, "bodies", Vec::new()),
            pins: Table::new(gpu, "pins", Vec::new()),
            faults: Pool::new(gpu, "faults"),
            watch: FaultWatch::default(),
            previous: Pool::new(gpu, "previous positions"),
            current: Pool::new(gpu, "current positions"),
            shown: Pool::new(gpu, "cloth positions"),
            normals: Pool::new(gpu, "cloth normals"),
            triangles: Pool::new(gpu, "cloth triangles"),
            fan_ranges: Pool::new(gpu, "fan ranges"),
            fans: Pool::new(gpu, "fans"),
            following: None,
            stages: None,
            anchored: false,
        }
    }

    pub fn require_capacity(
        &self,
        gpu: &Gpu,
        cloth: ClothId,
        vertices: usize,
        triangles: usize,
    ) -> Result<()> {
        let total = u64::from(self.shown.len()) + vertices as u64;
        error::at_most("the cloth vertices of one world", total, u64::from(LANES) * 65_535)?;
        self.shown.require_capacity(gpu, cloth, vertices)?;
        self.triangles.require_capacity(gpu, cloth, triangles)
    }

    pub fn require_capacity_for(
        &self,
        gpu: &Gpu,
        cloth: ClothId,
        (mesh, copies): (&Mesh, usize),
        simulation: Option<&SimulationMesh>,
    ) -> Result<()> {
        let Some(simulation) = simulation else {
            return self.require_capacity(
                gpu,
                cloth,
                mesh.positions.len() + copies,
                mesh.triangles.len() + copies,
            );
        };
        Following::require_capacity(self.following.as_ref(), gpu, simulation)?;
        let triangles = mesh.triangles.len() + simulation.mesh.triangles.len();
        self.require_capacity(gpu, cloth, simulation.mesh.positions.len(), triangles)
    }

    pub fn insert_fabric(
        &mut self,
        gpu: &Gpu,
        cloth: ClothId,
        (mesh, copies): (&Mesh, usize),
        topology: &Topology,
        pins: PinTrack,
        simulation: Option<&(SimulationMesh, Topology)>,
    ) {
        let mut member = Member::new(mesh.positions.clone(), mesh.triangles.clone(), pins);
        member.copies = copies;
        let (mut triangles, mut fans) = (member.whole_rows(), NormalFans::welded(topology));
        fans.ranges.resize(mesh.positions.len() + copies, [0; 2]);
        if let Some((simulation, simulated)) = simulation {
            let simulated_fans = NormalFans::welded(simulated);
            let following = self.following.get_or_insert_with(|| Following::new(gpu));
            member.driver = Some(following.insert(cloth, topology, simulation, &simulated_fans));
            fans.extend(&simulated_fans, triangles.len());
            triangles.extend(&simulation.mesh.triangles);
        }
        self.admit(cloth, member, triangles, fans);
    }

    pub fn insert(
        &mut self,
        cloth: ClothId,
        start: Vec<[f32; 3]>,
        triangles: Vec<[u32; 3]>,
        pins: PinTrack,
        fans: NormalFans,
    ) {
        self.admit(cloth, Member::new(start, triangles.clone(), pins), triangles, fans);
    }

    fn admit(
        &mut self,
        cloth: ClothId,
        member: Member,
        triangles: Vec<[u32; 3]>,
        fans: NormalFans,
    ) {
        let start = member.points();
        self.faults.insert_zeroed(cloth, 1);
        self.shown.insert_zeroed(cloth, start.len());
        self.normals.insert_zeroed(cloth, start.len());
        self.previous.insert(cloth, start.clone());
        self.current.insert(cloth, start);
        self.triangles.insert(cloth, triangles);
        self.fan_ranges.insert(cloth, fans.ranges);
        self.fans.insert(cloth, fans.entries);
        self.members.insert(cloth, member);
    }

    pub fn remove(&mut self, cloth: ClothId) -> Result<()> {
        self.members.remove(&cloth).ok_or(Error::Removed)?;
        self.pools().into_iter().for_each(|pool| pool.remove(cloth));
        self.following.take_if(|following| {
            following.remove(cloth);
            following.is_empty()
        });
        Ok(())
    }

    fn pools(&mut self) -> [&mut dyn AnyPool; 8] {
        let Self { faults, previous, current, shown, normals, triangles, fan_ranges, fans, .. } =
            self;
        [faults, previous, current, shown, normals, triangles, fan_ranges, fans]
    }

    pub fn member(&self, cloth: ClothId) -> Result<&Member> {
        self.members.get(&cloth).ok_or(Error::Removed)
    }

    pub fn member_mut(&mut self, cloth: ClothId) -> Result<&mut Member> {
        self.members.get_mut(&cloth).ok_or(Error::Removed)
    }

    pub fn members(&self) -> impl ExactSizeIterator<Item = (ClothId, &Member)> {
        self.members.iter().map(|(&cloth, member)| (cloth, member))
    }

    /// Those with these ids.
    pub fn cloths_among(&self, ids: std::ops::Range<u64>) -> Vec<ClothId> {
        self.members.range(ClothId(ids.start)..ClothId(ids.end)).iter().map(|it| it.0).collect()
    }

    pub fn members_mut(&mut self) -> impl Iterator<Item = (ClothId, &mut Member)> {
        self.members.iter_mut().map(|(&cloth, member)| (cloth, member))
    }

    /// The positions of the last tick but one, and of the last.
    pub fn ticks(&self) -> [&wgpu::Buffer; 2] {
        [&self.previous.buffer, &self.current.buffer]
    }

    /// The cloth's row among the bodies, as of the last `pack`.
    pub fn row(&self, cloth: ClothId) -> u32 {
        self.members[&cloth].row
    }

    /// Likewise its first among the pins.
    pub fn first_pin(&self, cloth: ClothId) -> u32 {
        self.bodies.rows()[self.row(cloth) as usize].first_pin
    }

    /// The vertex of the cloth's model that moves one of the user's most.
    pub fn simulated_vertex(&self, cloth: ClothId, vertex: u32) -> u32 {
        self.members[&cloth]
            .driver
            .as_ref()
            .map_or(vertex, |driver| driver.nearest[vertex as usize].heaviest())
    }

    pub fn pack(&mut self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder) {
        self.pools().into_iter().for_each(|pool| pool.pack(gpu, encoder));
        let (mut bodies, mut pins) = (Vec::new(), Vec::new());
        for (row, (&cloth, member)) in (0..).zip(&mut self.members) {
            member.row = row;
            let first_vertex = self.shown.first(cloth);
            bodies.push(Body {
                first_vertex,
                vertices: member.solver_size()[0] as u32,
                first_triangle: self.triangles.first(cloth),
                first_fan: self.fans.first(cloth),
                first_pin: pins.len() as u32,
                drifts: (member.is_asleep && !member.pins.are_worn).into(),
                ..Body::default()
            });
            let spot = |vertex| PinSpot { position: [0.0; 3], vertex: first_vertex + vertex + 1 };
            let simulated = member.driver.iter().flat_map(|driver| &driver.pinned);
            pins.extend(member.pins.vertices.iter().chain(simulated).map(spot));
        }
        self.bodies = Table::new(gpu, "bodies", bodies);
        self.pins = Table::new(gpu, "pins", pins);
        self.watch.set_rows(self.members.keys().copied().collect());
        self.stages = (!self.members.is_empty()).then(|| self.bind_stages(gpu));
        if let Some(mut following) = self.following.take() {
            following.pack(gpu, encoder, self);
            self.following = Some(following);
        }
    }

    fn bind_stages(&self, gpu: &Gpu) -> Stages {
        let own = [("vertex_normals", &self.normals.buffer)];
        let stage = |name| self.stage(gpu, wgsl!(surface::publish), name, &own);
        Stages {
            commit: stage("commit"),
            blend: stage("blend"),
            place_pins: stage("place_pins"),
            normals: stage("normals"),
        }
    }

    /// A stage that may use the surface's buffers beside its own.
    pub fn stage(&self, gpu: &Gpu, shader: Shader, name: &'static str, own: &[Named]) -> Stage {
        let shared = [
            ("tick", &self.tick),
            ("bodies", &self.bodies.buffer),
            ("faults", &self.faults.buffer),
            ("pins", &self.pins.buffer),
            ("pin_rows", &self.pins.buffer),
            ("previous", &self.previous.buffer),
            ("current", &self.current.buffer),
            ("shown", &self.shown.buffer),
            ("triangles", &self.triangles.buffer),
            ("fan_ranges", &self.fan_ranges.buffer),
            ("fans", &self.fans.buffer),
        ];
        gpu.kernel(shader, name).bind(gpu, &[own, &shared].concat())
    }

    /// Puts every cloth back at its start. The surface must be packed.
    pub fn rewind(&mut self, gpu: &Gpu) {
        for (&cloth, member) in &mut self.members {
            let start = member.points();
            for pool in [&self.previous, &self.current] {
                gpu.write(&pool.buffer, pool.first(cloth) as usize, &start);
            }
            member.pins.rewind(0.0);
            member.restart = true;
        }
        self.members.keys().for_each(|&cloth| self.mend(gpu, cloth));
    }

    /// Sends the pins and restarts of a tick that ends at `seconds`, `share` of the way from the
    /// last frame to this one.
    pub fn send_tick(&mut self, gpu: &Gpu, tick: &Tick, seconds: f64, share: f32) {
        for member in self.members.values_mut() {
            let row = member.row as usize;
            if std::mem::take(&mut member.restart) {
                self.bodies.edit(row, |body| body.restart = tick.serial);
            }
            if std::mem::take(&mut member.forgets) {
                self.bodies.edit(row, |body| body.forgets = tick.serial);
            }
            if member.pins.are_worn {
                continue;
            }
            if let Some(jump) = member.pins.tick(share, tick.seconds) {
                self.bodies.edit(row, |body| (body.jumped, body.jump) = (tick.serial, jump.into()));
            }
            if member.is_asleep {
                let all: Vec3 = member.pins.moves(seconds, tick.seconds).sum();
                let drift = all / member.pins.vertices.len().max(1) as f32;
                self.bodies.edit(row, |body| body.drift = drift.into());
            }
            place(&mut self.pins, &self.bodies.rows()[row], member.pins.positions(seconds));
        }
        self.watch.outdated = true;
        self.send(gpu, tick);
    }

    /// Sends what `show` needs. If any cloth has an anchor, all pins are drawn on their targets.
    pub fn send_view(&mut self, gpu: &Gpu, tick: &Tick, seconds: f64, anchors: &[Option<Anchor>]) {
        self.anchored = anchors.iter().any(Option::is_some);
        for (row, anchor) in anchors.iter().enumerate() {
            let Anchor { centre, rows } = anchor.unwrap_or_default();
            self.bodies.edit(row, |body| (body.anchor_centre, body.anchor) = (centre.into(), rows));
        }
        for member in self.members.values().filter(|it| self.anchored && !it.pins.are_worn) {
            let body = &self.bodies.rows()[member.row as usize];
            place(&mut self.pins, body, member.pins.shown(seconds));
        }
        self.send(gpu, tick);
    }

    pub fn end_frame(&mut self) {
        let unworn = self.members.values_mut().filter(|member| !member.pins.are_worn);
        unworn.for_each(|member| member.pins.end_frame());
    }

    fn send(&mut self, gpu: &Gpu, tick: &Tick) {
        gpu.write(&self.tick, 0, &[Tick { bodies: self.members.len() as u32, ..*tick }]);
        self.bodies.send(gpu);
        self.pins.send(gpu);
    }

    /// Comes before the models' stages, once the user's pins are placed.
    pub fn begin(&self, recorder: &mut Recorder) {
        self.following.iter().for_each(|following| following.blend_pins(recorder));
    }

    pub fn commit(&self, recorder: &mut Recorder) {
        self.following.iter().for_each(|following| following.follow(recorder));
        if let Some(stages) = &self.stages {
            recorder.each(&stages.commit, self.shown.len());
        }
    }

    pub fn blend(&self, recorder: &mut Recorder) {
        self.stages.iter().for_each(|stages| recorder.each(&stages.blend, self.shown.len()));
    }

    /// After that: puts the pins on their targets, and finds the normals.
    pub fn finish_frame(&self, recorder: &mut Recorder) {
        let Some(stages) = &self.stages else { return };
        // Pins may be moved in any frame.
        if self.anchored || recorder.is_survey() {
            self.begin(recorder);
            recorder.each(&stages.place_pins, self.pins.rows().len() as u32);
        }
        recorder.each(&stages.normals, self.shown.len());
    }

    pub fn request_faults(&mut self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder) {
        self.watch.request(gpu, encoder, &self.faults.buffer);
    }

    pub fn bytes(&self) -> u64 {
        let positions = 4 * self.shown.bytes();
        let shading = self.triangles.bytes() + self.fan_ranges.bytes() + self.fans.bytes();
        let tables = self.faults.bytes() + self.bodies.bytes() + self.pins.bytes();
        positions + shading + tables + self.following.as_ref().map_or(0, Following::bytes)
    }
}

fn place(pins: &mut Table<PinSpot>, body: &Body, positions: impl Iterator<Item = Vec3>) {
    for (row, position) in (body.first_pin as usize..).zip(positions) {
        pins.edit(row, |spot| spot.position = position.into());
    }
}
