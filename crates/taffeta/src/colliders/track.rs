//! Where a collider is at each tick, and where it is drawn. Like a pin, it goes evenly from one
//! frame's target to the next.

use super::{Collider, Ignored, Shape, SolidState};
use crate::ClothId;
use crate::characters::{Actor, Dressing, Posture, skinning};
use crate::contact::MeshParts;
use crate::error::{self, Error, Result};
use crate::ids::new_id;
use crate::mesh::{Mesh, Topology, bounds};
use crate::pins::{FASTEST, between};
use crate::pose::{Place, Pose};
use crate::snapshot::Tape;
use glam::{DAffine3, DVec3, Vec3};
use litemap::LiteMap;
use std::sync::Arc;

/// A mesh's vertices as the program or a cache has set them.
struct Deformation {
    targets: [Vec<Vec3>; 2],
    ticks: [Vec<Vec3>; 2],
}

impl Deformation {
    fn none(mesh: &Mesh) -> Self {
        Self::still(mesh.positions.iter().copied().map(Vec3::from).collect())
    }

    fn still(positions: Vec<Vec3>) -> Self {
        let both = [positions.clone(), positions];
        Self { targets: both.clone(), ticks: both }
    }
}

pub(crate) struct ColliderTrack {
    /// Names what is prepared from it. A later collider has a higher one.
    pub id: u64,
    /// That of the first character in its world with the same skin.
    pub skin_id: u64,
    pub description: Collider,
    /// Of a mesh or a character.
    pub topology: Option<Topology>,
    pub actor: Option<Actor>,
    /// Of a mesh or a character that gives way, once it is in a world.
    pub parts: Option<Arc<MeshParts>>,
    pub ignored_by: LiteMap<ClothId, Ignored>,
    /// Half of its longest side, in m.
    pub radius: f32,
    /// The program's target in the last frame, and in this one.
    targets: [Place; 2],
    /// Where the last tick put it, without its motion.
    reached: Place,
    /// Where it was at the start of the last tick, and at its end.
    pub swept: [Place; 2],
    deformation: Option<Deformation>,
    /// Counts the changes to a mesh's vertices.
    pub revision: u64,
    /// The world's time at which its own began, in s. Its motion and its cache count from then.
    pub began: f64,
    /// Of one with a mass: the most speed and height that it has been given, in m/s and in m.
    pub launch: [f32; 2],
}

fn not_a_character() -> Error {
    error::invalid("the collider's shape", "not a character", "a character for this call")
}

impl ColliderTrack {
    /// One that is added at this time, in s.
    pub fn new(description: &Collider, seconds: f64) -> Result<Self> {
        let (topology, rig) = description.analyse()?;
        let side = match (&description.shape, &topology) {
            (_, Some(mesh)) => {
                let [low, high] = bounds(mesh.nodes.iter().copied());
                (high - low).max_element()
            }
            (Shape::Sphere { radius }, _) => 2.0 * radius,
            (Shape::Capsule { radius, length }, _) => 2.0 * radius + length,
            (Shape::Cylinder { radius, length }, _) => length.max(2.0 * radius),
            (Shape::Box { size }, _) => Vec3::from(*size).max_element(),
            _ => f32::INFINITY,
        };
        let id = new_id();
        let mut track = Self {
            id,
            skin_id: id,
            radius: side / 2.0,
            description: description.clone(),
            topology,
            actor: rig.map(Actor::new),
            parts: None,
            ignored_by: LiteMap::new(),
            targets: [Place::ORIGIN; 2],
            reached: Place::ORIGIN,
            swept: [Place::ORIGIN; 2],
            deformation: None,
            revision: 0,
            began: 0.0,
            launch: [0.0; 2],
        };
        track.start(seconds);
        Ok(track)
    }

    /// Starts it, and its own time, at a time of the world.
    pub fn rewind(&mut self, seconds: f64) {
        self.began = seconds;
        self.start(seconds);
    }

    fn start(&mut self, seconds: f64) {
        let start = Place::of(self.description.pose);
        (self.targets, self.reached) = ([start; 2], start);
        self.launch = [Vec3::from(self.description.velocity).length(), start.position.y as f32];
        self.swept = [self.with_motion(start, seconds); 2];
        self.revision += u64::from(self.deformation.take().is_some());
        self.deformation = self.cached(seconds).map(Deformation::still);
        self.actor.iter_mut().for_each(|actor| actor.start(seconds));
        self.show(seconds, 1.0, true);
    }

    pub fn walk(&mut self, tape: &mut Tape) {
        let places = self.targets.iter_mut().chain([&mut self.reached]).chain(&mut self.swept);
        places.for_each(|place| place.walk(tape));
        if let Shape::Mesh(mesh) = &self.description.shape {
            tape.optional(
                &mut self.deformation,
                || Deformation::none(mesh),
                |it, tape| {
                    it.targets.iter_mut().chain(&mut it.ticks).for_each(|all| tape.floats(all));
                },
            );
            // A snapshot of the same scene without its cache has none.
            if self.description.cache.is_some() {
                self.deformation.get_or_insert_with(|| Deformation::none(mesh));
            }
            self.revision += 1;
        }
        self.actor.iter_mut().for_each(|actor| actor.walk(tape));
        if self.description.mass.is_some() {
            tape.floats(&mut self.launch);
        }
    }

    /// Whether it is elsewhere than it started, and so may be carrying cloth.
    pub fn has_left_its_place(&self) -> bool {
        self.swept[1].position != Place::of(self.description.pose).position
    }

    pub fn character(&self) -> Result<&Actor> {
        self.actor.as_ref().ok_or_else(not_a_character)
    }

    pub fn character_mut(&mut self) -> Result<&mut Actor> {
        self.actor.as_mut().ok_or_else(not_a_character)
    }

    /// A character's surface.
    pub fn body(&self) -> Result<&Topology> {
        self.topology.as_ref().filter(|_| self.actor.is_some()).ok_or_else(not_a_character)
    }

    /// Whether it presses on fabric with a bounded pressure.
    pub fn gives_way(&self) -> bool {
        self.description.pressure_bound().is_some()
    }

    /// Makes its `parts` if it needs them, and shares what it can with the others of its world.
    pub fn prepare<'a>(&mut self, others: impl Iterator<Item = &'a Self> + Clone) {
        let rig = self.actor.as_ref().map(|actor| &actor.rig);
        let mesh = self.topology.as_ref().zip(self.description.pressure_bound());
        self.parts = mesh.map(|(mesh, bound)| {
            let own = MeshParts::new(mesh, rig, bound);
            let twin = others.clone().flat_map(|it| &it.parts).find(|it| it.is_like(&own));
            twin.cloned().unwrap_or_else(|| Arc::new(own))
        });
        let mut characters = others.filter(|other| other.actor.is_some());
        let twin = characters.find(|other| other.skin() == self.skin());
        self.skin_id = twin.map_or(self.id, |twin| twin.skin_id);
    }

    /// All that the vertices of a character's skin are made from.
    fn skin(&self) -> Option<impl PartialEq + use<'_>> {
        let character = &self.actor.as_ref()?.rig.character;
        Some((
            &character.mesh.positions,
            &character.skin.weights,
            character.skin.binds.len(),
            &character.morph_targets,
            &self.topology.as_ref()?.vertex_of,
        ))
    }

    /// What its skin takes on the GPU, unless it shares another's.
    pub fn skin_bytes(&self) -> u64 {
        let own = self.actor.as_ref().filter(|_| self.skin_id == self.id);
        own.map_or(0, |it| skinning::bytes(it.rig.character.mesh.positions.len(), &it.rig.offsets))
    }

    /// Whether any of it moved in the last tick.
    pub fn moves(&self) -> bool {
        self.swept[0] != self.swept[1]
            || self.deformation.as_ref().is_some_and(|it| it.ticks[0] != it.ticks[1])
            || self.actor.as_ref().is_some_and(|actor| actor.ticks[0] != actor.ticks[1])
    }

    /// The nodes and triangles that contact meets. A solid has none.
    pub fn surface(&self) -> Option<(&[Vec3], &[[u32; 3]])> {
        self.topology.as_ref().map(|mesh| (&mesh.nodes[..], &mesh.triangles[..]))
    }

    /// Notes a state that the program gives one with a mass.
    pub fn relaunch(&mut self, state: &SolidState) {
        let [speed, height] = self.launch;
        self.launch =
            [speed.max(Vec3::from(state.velocity).length()), height.max(state.pose.position[1])];
        self.targets = [Place::of(state.pose); 2];
        (self.reached, self.swept) = (self.targets[1], self.targets);
    }

    fn require_no_mass(&self) -> Result<()> {
        let expected = "none, for this call; set the state of such a solid";
        self.description
            .mass
            .map_or(Ok(()), |it| Err(error::invalid("the collider's mass", it, expected)))
    }

    /// Moves it at a time, in s, with where it came from and where it is going. Returns the jump.
    pub fn teleport(&mut self, pose: Pose, seconds: f64) -> Result<Place> {
        pose.validate()?;
        self.require_no_mass()?;
        let way = self.targets[1].way_to(Place::of(pose));
        let carried =
            |place| if place == self.targets[1] { Place::of(pose) } else { way.after(place) };
        (self.targets, self.reached) = (self.targets.map(carried), carried(self.reached));
        let arrived = self.with_motion(self.reached, seconds);
        let jump = self.swept[1].way_to(arrived);
        self.swept = [jump.after(self.swept[0]), arrived];
        Ok(jump)
    }

    pub fn aim(&mut self, pose: Pose) -> Result<()> {
        pose.validate()?;
        self.require_no_mass()?;
        self.targets[1] = Place::of(pose);
        Ok(())
    }

    pub fn deform(&mut self, positions: &[[f32; 3]]) -> Result<()> {
        let Shape::Mesh(mesh) = &self.description.shape else {
            let shape = if self.actor.is_some() { "a character" } else { "a solid" };
            return Err(error::invalid("the collider's shape", shape, "a mesh for this call"));
        };
        let is_free = self.description.cache.is_none();
        error::require(
            is_free,
            "the collider",
            "played from a cache",
            "one without, for this call",
        )?;
        error::one_each("positions", positions.len(), mesh.positions.len(), "vertex")?;
        error::points("vertex", positions, "m")?;
        let deformation = self.deformation.get_or_insert_with(|| Deformation::none(mesh));
        deformation.targets[1] = positions.iter().copied().map(Vec3::from).collect();
        self.revision += 1;
        Ok(())
    }

    /// The vertices that its cache has at a time, in s.
    fn cached(&self, seconds: f64) -> Option<Vec<Vec3>> {
        let vertices = self.description.shape.mesh()?.positions.len();
        Some(self.description.cache.as_ref()?.at(vertices, (seconds - self.began).max(0.0)))
    }

    fn with_motion(&self, place: Place, seconds: f64) -> Place {
        let Some(motion) = &self.description.motion else { return place };
        let (shift, turn) = motion.at(seconds - self.began);
        Place { position: place.position + shift, rotation: turn * place.rotation }
    }

    /// Moves on by a tick between two times that ends `share` of the way from the last frame to
    /// this one. What was teleported starts the tick where it ends it, and sweeps nothing along.
    ///
    /// Returns the jump of a character that made one.
    pub fn tick(&mut self, times @ [from, to]: [f64; 2], share: f32) -> Option<Place> {
        let (longest, was) = (f64::from(FASTEST) * (to - from), self.swept[1]);
        let mut next = self.targets[0].toward(self.targets[1], share);
        let is_teleported = next.position.distance(self.reached.position) > longest;
        if is_teleported {
            (self.targets[0], self.reached, next) =
                (self.targets[1], self.targets[1], self.targets[1]);
        }
        self.swept = [self.with_motion(self.reached, from), self.with_motion(next, to)];
        self.reached = next;
        match (times.map(|seconds| self.cached(seconds)), &mut self.deformation) {
            ([Some(start), Some(end)], Some(deformation)) => deformation.ticks = [start, end],
            _ => self.deform_tick(longest, share),
        }
        let own = self.actor.as_mut()?.tick(times, share);
        let arrived = self.swept[0].after(own.unwrap_or(Place::ORIGIN));
        (is_teleported || own.is_some()).then(|| was.way_to(arrived))
    }

    /// Stands still for a tick before the first frame, but for a character that has been dressing
    /// for some seconds.
    pub fn wait(&mut self, dressing: Option<(&Dressing, f64)>) {
        if let Some(actor) = &mut self.actor {
            let dressed = dressing.map(|(dressing, seconds)| actor.dressed(dressing, seconds));
            actor.move_to(dressed.unwrap_or_else(|| actor.first_pose()));
        }
    }

    fn deform_tick(&mut self, longest: f64, share: f32) {
        let Some(Deformation { targets, ticks }) = &mut self.deformation else { return };
        ticks.swap(0, 1);
        let pairs = targets[0].iter().zip(&targets[1]);
        ticks[1] = pairs.map(|(&from, &to)| between([from, to], share)).collect();
        let moves = ticks[0].iter().zip(&ticks[1]).map(|(&from, &to)| (to - from).as_dvec3());
        if moves.sum::<DVec3>().length() > longest * ticks[0].len() as f64 {
            targets[0] = targets[1].clone();
            ticks.clone_from(targets);
        }
    }

    pub fn end_frame(&mut self) {
        self.targets[0] = self.targets[1];
        self.actor.iter_mut().for_each(Actor::end_frame);
        if let Some(Deformation { targets: [last, this], .. }) = &mut self.deformation {
            last.clone_from(this);
        }
    }

    /// The nodes of a deformed mesh, at the start of the last tick and at its end.
    pub fn swept_nodes(&self) -> Option<[Vec<Vec3>; 2]> {
        let (ticks, mesh) = (&self.deformation.as_ref()?.ticks, self.topology.as_ref()?);
        Some(
            ticks.each_ref().map(|all| mesh.vertex_of.iter().map(|&at| all[at as usize]).collect()),
        )
    }

    /// A character's joints in the world, at the start of the last tick and at its end.
    pub fn swept_joints(&self) -> [Posture; 2] {
        [0, 1].map(|end| self.joints(end))
    }

    /// Its own, or that of one of its joints: at the start of the last tick (0), or at its end (1).
    pub fn frame(&self, joint: Option<u32>, end: usize) -> DAffine3 {
        let own = self.actor.as_ref().zip(joint).map(|(it, joint)| it.ticks[end][joint as usize]);
        self.swept[end].matrix() * own.unwrap_or_default()
    }

    fn joints(&self, end: usize) -> Posture {
        self.actor.as_ref().map(|actor| actor.ticks[end].moved(self.swept[end])).unwrap_or_default()
    }

    pub fn shown_joints(&self) -> Posture {
        self.actor.as_ref().map(|actor| actor.shown.clone()).unwrap_or_default()
    }

    /// Poses a character, or plays a cache, for a frame at a time, in s, in which the newest tick has a share of
    /// `blend`. With `anchor` it is on the program's targets.
    pub fn show(&mut self, seconds: f64, blend: f32, anchor: bool) {
        if let Some((positions, deformation)) = self.cached(seconds).zip(self.deformation.as_mut())
        {
            let [_, shown] = &mut deformation.targets;
            self.revision += u64::from(*shown != positions);
            *shown = positions;
        }
        let Some(actor) = &self.actor else { return };
        let place = self.with_motion(self.targets[1], seconds);
        let joints = match anchor {
            true => actor.anchored(blend).moved(place),
            false => Posture::blended(&self.swept_joints(), blend),
        };
        self.revision += u64::from(self.actor.as_mut().is_some_and(|actor| actor.show(joints)));
    }

    /// Where it is drawn at a time: on the program's target. A character's place is in its joints.
    pub fn shown(&self, seconds: f64) -> Pose {
        if self.actor.is_some() {
            return Pose::default();
        }
        let Place { position, rotation } = self.with_motion(self.targets[1], seconds);
        Pose::new(position.as_vec3().into(), rotation.as_quat().into())
    }

    /// A mesh's vertices as they are drawn.
    pub fn shown_vertices(&self) -> &[[f32; 3]] {
        match (&self.deformation, &self.description.shape) {
            (Some(deformation), _) => bytemuck::cast_slice(&deformation.targets[1]),
            (None, Shape::Mesh(mesh)) => &mesh.positions,
            (None, _) => self.actor.as_ref().map_or(&[], Actor::shown_vertices),
        }
    }
}
