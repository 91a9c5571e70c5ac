//! Where a collider is at each tick, and where it is drawn. Like a pin, it goes evenly from one
//! frame's target to the next.

use super::{Collider, Pose, Shape};
use crate::error::{self, Result};
use crate::mesh::Topology;
use crate::pins::{FASTEST, between};
use glam::{DQuat, DVec3, Quat, Vec3};

/// A pose, in the types that do arithmetic.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Place {
    pub position: DVec3,
    pub rotation: DQuat,
}

impl Place {
    fn of(pose: Pose) -> Self {
        let rotation = Quat::from_array(pose.rotation).as_dquat().normalize();
        Self { position: Vec3::from(pose.position).as_dvec3(), rotation }
    }

    fn toward(self, other: Self, share: f32) -> Self {
        if share >= 1.0 || self == other {
            return other;
        }
        Self {
            position: self.position.lerp(other.position, share.into()),
            rotation: self.rotation.slerp(other.rotation, share.into()),
        }
    }
}

/// A mesh's vertices as the program has set them.
struct Deformation {
    targets: [Vec<Vec3>; 2],
    ticks: [Vec<Vec3>; 2],
}

pub(crate) struct ColliderTrack {
    pub description: Collider,
    /// Of a mesh.
    pub topology: Option<Topology>,
    /// The program's target in the last frame, and in this one.
    targets: [Place; 2],
    /// Where the last tick put it, without its motion.
    reached: Place,
    /// Where it was at the start of the last tick, and at its end.
    pub swept: [Place; 2],
    deformation: Option<Deformation>,
    /// Counts the changes to a mesh's vertices.
    pub revision: u64,
}

impl ColliderTrack {
    pub fn new(description: &Collider) -> Result<Self> {
        let topology = description.analyse()?;
        let start = Place::of(description.pose);
        Ok(Self {
            description: description.clone(),
            topology,
            targets: [start; 2],
            reached: start,
            swept: [start; 2],
            deformation: None,
            revision: 0,
        })
    }

    pub fn rewind(&mut self) {
        let start = Place::of(self.description.pose);
        (self.targets, self.reached) = ([start; 2], start);
        self.revision += u64::from(self.deformation.take().is_some());
    }

    pub fn aim(&mut self, pose: Pose) -> Result<()> {
        pose.validate()?;
        self.targets[1] = Place::of(pose);
        Ok(())
    }

    pub fn deform(&mut self, positions: &[[f32; 3]]) -> Result<()> {
        let Shape::Mesh(mesh) = &self.description.shape else {
            return Err(error::invalid("the collider's shape", "a solid", "a mesh for this call"));
        };
        error::one_each("positions", positions.len(), mesh.positions.len(), "vertex")?;
        error::points("vertex", positions, "m")?;
        let deformation = self.deformation.get_or_insert_with(|| {
            let both =
                || [(); 2].map(|()| mesh.positions.iter().copied().map(Vec3::from).collect());
            Deformation { targets: both(), ticks: both() }
        });
        deformation.targets[1] = positions.iter().copied().map(Vec3::from).collect();
        self.revision += 1;
        Ok(())
    }

    fn with_motion(&self, place: Place, seconds: f64) -> Place {
        let Some(motion) = &self.description.motion else { return place };
        let (shift, turn) = motion.at(seconds);
        Place { position: place.position + shift, rotation: turn * place.rotation }
    }

    /// Moves on by a tick between two times that ends `share` of the way from the last frame to
    /// this one. What was teleported starts the tick where it ends it, and sweeps nothing along.
    pub fn tick(&mut self, [from, to]: [f64; 2], share: f32) {
        let longest = f64::from(FASTEST) * (to - from);
        let mut next = self.targets[0].toward(self.targets[1], share);
        if next.position.distance(self.reached.position) > longest {
            (self.targets[0], self.reached, next) =
                (self.targets[1], self.targets[1], self.targets[1]);
        }
        self.swept = [self.with_motion(self.reached, from), self.with_motion(next, to)];
        self.reached = next;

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
        if let Some(Deformation { targets: [last, this], .. }) = &mut self.deformation {
            last.clone_from(this);
        }
    }

    /// A deformed mesh's vertices at the start of the last tick, and at its end.
    pub fn swept_vertices(&self) -> Option<&[Vec<Vec3>; 2]> {
        self.deformation.as_ref().map(|deformation| &deformation.ticks)
    }

    /// Where it is drawn at a time: on the program's target.
    pub fn shown(&self, seconds: f64) -> Pose {
        let Place { position, rotation } = self.with_motion(self.targets[1], seconds);
        Pose::new(position.as_vec3().into(), rotation.as_quat().into())
    }

    /// A mesh's vertices as they are drawn.
    pub fn shown_vertices(&self) -> &[[f32; 3]] {
        match (&self.deformation, &self.description.shape) {
            (Some(deformation), _) => bytemuck::cast_slice(&deformation.targets[1]),
            (None, Shape::Mesh(mesh)) => &mesh.positions,
            (None, _) => &[],
        }
    }
}
