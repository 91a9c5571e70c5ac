//! Characters, and the small figure that their tests share.

mod animation;
mod bad_input;
mod controls;
mod crowds;
mod fitting;
mod ignoring;
mod jumps;
mod layers;
mod limits;
mod morphs;
mod pressure;
mod start;
mod wearing;

use std::f32::consts::TAU;

use glam::{Quat, Vec3};
use taffeta::{
    Bind, Channel, Character, Clip, Cloth, ClothId, Collider, ColliderId, Interpolation, Joint,
    Mesh, Pin, Skin, Transform, Values, Wear, Weights, World,
};

use crate::support::*;

const HIPS: u32 = 0;
const SHOULDER: u32 = 3;
const THIGHS: [u32; 2] = [1, 2];
/// The places of the figure's clips.
pub const RUN: Option<usize> = Some(0);
pub const TRAVEL: Option<usize> = Some(1);
const STRIDE: Option<usize> = Some(2);
/// The vertices in a row of the skirt.
const AROUND: u32 = 14;

/// Rings around an upright line, each with its height and radius, joined into a tube.
fn tube(x: f32, around: u32, rings: &[[f32; 2]]) -> Mesh {
    let ring = |&[y, radius]: &[f32; 2]| {
        let angles = (0..around).map(move |at| TAU * (at as f32 + 0.3) / around as f32);
        angles.map(move |angle| [x + radius * angle.cos(), y, radius * angle.sin()])
    };
    let cell = |a: u32| {
        let b = a - a % around + (a + 1) % around;
        [[a, b, b + around], [a, b + around, a + around]]
    };
    let cells = 0..around * (rings.len() as u32 - 1);
    Mesh::new(rings.iter().flat_map(ring).collect(), cells.flat_map(cell).collect())
}

fn turns(joint: u32, times: &[f32], axis: Vec3, angles: &[f32]) -> Channel {
    let turns = angles.iter().map(|&angle| Quat::from_axis_angle(axis, angle).into()).collect();
    Channel::new(joint, times.into(), Values::Rotation(turns), Interpolation::Linear)
}

fn moves(joint: u32, times: &[f32], places: &[Point]) -> Channel {
    Channel::new(joint, times.into(), Values::Translation(places.into()), Interpolation::Linear)
}

/// A trunk and two legs, as three closed shells that overlap. It is 1.2 m tall, with its hips 1 m up.
pub fn figure(clip: Option<usize>) -> Character {
    let sides = [-0.075, 0.075];
    let mut joints = vec![Joint::new("hips", None, Transform::at([0.0, 1.0, 0.0]))];
    joints.extend(sides.map(|x| Joint::new("thigh", Some(HIPS), Transform::at([x, -0.05, 0.0]))));
    let mut figure = Character::new(joints, Mesh::default(), Skin::default());
    figure.skin.binds = (0..3).map(|joint| figure.bind_at_rest(joint).unwrap()).collect();
    let trunk = tube(0.0, 8, &[[1.5, 0.0], [1.5, 0.15], [0.92, 0.15], [0.92, 0.0]]);
    let leg = |x| tube(x, 6, &[[0.97, 0.0], [0.97, 0.055], [0.8, 0.055], [0.3, 0.05], [0.3, 0.0]]);
    for (joint, part) in (0..).zip([trunk, leg(sides[0]), leg(sides[1])]) {
        let first = figure.mesh.positions.len() as u32;
        let on_hips = |at: &Point| if at[1] > 0.9 { 0.5 } else { 0.0 };
        let weights = |at| Weights::strongest([(HIPS, on_hips(at)), (joint, 1.0 - on_hips(at))]);
        figure.skin.weights.extend(part.positions.iter().map(weights));
        figure.mesh.triangles.extend(part.triangles.iter().map(|all| all.map(|at| first + at)));
        figure.mesh.positions.extend(part.positions);
    }
    let legs = |times: &[f32], angles: &[f32]| {
        let opposite: Vec<f32> = angles.iter().map(|angle| -angle).collect();
        vec![turns(THIGHS[0], times, Vec3::X, angles), turns(THIGHS[1], times, Vec3::X, &opposite)]
    };
    figure.clips = vec![
        Clip::new("run", legs(&[0.0, 0.15, 0.45, 0.6], &[0.0, 0.8, -0.8, 0.0])),
        // At 10 m/s, and back to its start at once.
        Clip::new("travel", vec![moves(HIPS, &[0.0, 0.11], &[[0.0, 1.0, 0.0], [0.0, 1.0, 1.1]])]),
        Clip::new("stride", legs(&[0.0], &[0.8])),
    ];
    figure.clip = clip;
    figure
}

/// The figure, with an arm that is level along +x from 0.2 to 0.7 m, 1.3 m up and 4 cm in radius.
fn armed_figure() -> Character {
    let mut figure = figure(None);
    figure.joints.push(Joint::new("shoulder", Some(HIPS), Transform::at([0.2, 0.3, 0.0])));
    figure.joints.push(Joint::new("elbow", Some(SHOULDER), Transform::at([0.2, 0.0, 0.0])));
    figure.skin.binds.extend([3, 4].map(|joint| figure.bind_at_rest(joint).unwrap()));
    let rings = [[0.7, 0.0], [0.7, 0.04], [0.4, 0.04], [0.3, 0.04], [0.2, 0.04], [0.2, 0.0]];
    let (arm, first) = (along_the_arm(tube(0.0, 8, &rings)), figure.mesh.positions.len() as u32);
    let weights = |at: &Point| Weights::whole(SHOULDER + u32::from(at[0] > 0.35));
    figure.skin.weights.extend(arm.positions.iter().map(weights));
    figure.mesh.triangles.extend(arm.triangles.iter().map(|all| all.map(|at| first + at)));
    figure.mesh.positions.extend(arm.positions);
    figure
}

/// Lays what is around the y axis around that arm.
fn along_the_arm(mut mesh: Mesh) -> Mesh {
    mesh.positions.iter_mut().for_each(|at| *at = [at[1], 1.3 - at[0], at[2]]);
    mesh
}

/// A level square of 4 cm and 3 × 3 vertices.
fn scrap(centre: Point) -> Cloth {
    let mut cloth = Cloth::new(Mesh::grid([0.04; 2], [3; 2]).unwrap());
    cloth.mesh.positions = moved_by(&cloth.mesh.positions, centre.into());
    cloth.self_collision = false;
    cloth
}

/// It hangs from its first row, and has no self-collision.
pub fn skirt() -> Cloth {
    let rings: Vec<_> =
        (0..6).map(|row| [1.05 - 0.1 * row as f32, 0.17 + 0.03 * row as f32]).collect();
    let mut cloth = Cloth::new(tube(0.0, AROUND, &rings));
    cloth.pins.push(Pin::vertices(0..AROUND));
    cloth.self_collision = false;
    cloth
}

/// A square of 0.4 m that hangs from its first row of 4, clear of the figure's back.
fn cape() -> Cloth {
    let mut cloth = banner(4);
    cloth.mesh = upright(0.4, 4);
    cloth.mesh.positions = moved_by(&cloth.mesh.positions, Vec3::new(0.0, 1.25, -0.3));
    cloth
}

/// A world with one character that wears one cloth.
struct Dressed {
    world: World,
    figure: ColliderId,
    cloth: ClothId,
}

impl Dressed {
    fn new(clip: Option<usize>, cloth: &Cloth) -> Self {
        Self::in_world(airless(), &Collider::character(figure(clip)), cloth, &Wear::default())
    }

    fn in_world(mut world: World, wearer: &Collider, cloth: &Cloth, wear: &Wear) -> Self {
        let figure = world.add_collider(wearer).unwrap();
        let cloth = world.add_worn_cloth(cloth, figure, wear).unwrap();
        Self { world, figure, cloth }
    }

    fn positions(&mut self) -> Vec<Point> {
        positions(&mut self.world, self.cloth)
    }

    fn after(&mut self, ticks: u32) -> Vec<Point> {
        self.world.step(ticks).unwrap();
        self.positions()
    }

    fn body(&self) -> Vec<Point> {
        self.world.collider_positions(self.figure).unwrap().to_vec()
    }

    /// The cloth, measured from the top of the figure's head.
    fn on_body(&mut self) -> Vec<Point> {
        moved_by(&self.positions(), -Vec3::from(self.body()[0]))
    }

    /// Between the cloth and the body as they are shown, with the body 8 mm thinner. A corner of 120°
    /// pokes so far through between samples that are 3.4 cm apart, as the skirt's are.
    fn crossings(&mut self) -> usize {
        let (cloth, mut body) = (self.positions(), self.body());
        let (trunk, legs) = body.split_at_mut(32);
        for ring in trunk.chunks_mut(8).chain(legs.chunks_mut(6)) {
            let axis = centre(ring);
            ring.iter_mut().for_each(|at| *at = Vec3::from(*at).move_towards(axis, 0.008).into());
        }
        let cloth = (&cloth[..], self.world.cloth_info(self.cloth).unwrap().triangles);
        let body = (&body[..], &figure(None).mesh.triangles[..]);
        let count = crate::contact::crossings::count;
        count(&[cloth, body]) - count(&[cloth]) - count(&[body])
    }
}

/// All of a cloth follows one joint.
fn rigid(cloth: &Cloth, joint: u32) -> Option<Skin> {
    Some(Skin::new(vec![Bind::rigid(joint)], vec![Weights::whole(0); cloth.mesh.positions.len()]))
}
