//! Automatic framing: estimates where things will go from how they start, and fits a camera.
//!
//! A vertex of pinned cloth is taken for a pendulum on a string to the pins. Cloth without pins
//! can go anywhere, so only its start is framed.

use std::f32::consts::FRAC_PI_2;

use glam::{BVec3, Quat, Vec3};
use taffeta::{Character, ClothInfo, Collider, Dimensions, Settings, Shape, World};

use crate::flat::FlatPicture;
use crate::{Camera, Look};

/// From the left, so that cloth facing +z turns toward the light.
const YAW: f32 = -0.45;
/// From behind and to the side, for a cape.
const CAPE_YAW: f32 = -2.1;
const PITCH: f32 = 0.22;
const FIELD_OF_VIEW: f32 = 0.6;
/// The share of the picture's width or height that the framed points span.
const FILL: f32 = 0.88;
/// How far cloth swings out on the far side of its pins, as a share of where it started.
const BACKSWING: f32 = 0.75;
/// The wind speed, in m/s, that holds ordinary cloth out at 45°.
const LIFTING_WIND: f32 = 2.5;
/// A floor that is further below than this many sizes of the scene is not framed.
const FURTHEST_FLOOR: f32 = 3.0;
/// The most vertices of a world, and pins of a cloth, that are tried as pendulums.
const SAMPLED_VERTICES: usize = 4096;
const SAMPLED_PINS: usize = 48;
/// The poses of a character's clip that are framed.
const SAMPLED_POSES: u16 = 12;

impl Camera {
    /// A camera that sees the whole box, from a little to one side and above, in a picture of the
    /// given width over height.
    pub fn framing(min: [f32; 3], max: [f32; 3], aspect: f32) -> Self {
        fit(&corners(min.into(), max.into()), aspect)
    }
}

impl Look {
    /// This look's camera if it has one. Otherwise, one for a picture of the given width over
    /// height that holds the particles' walls, the colliders and the places where the cloth can hang and swing.
    pub fn camera_for(&self, world: &World, aspect: f32) -> Camera {
        self.camera.unwrap_or_else(|| automatic(world, self, aspect))
    }
}

fn automatic(world: &World, look: &Look, aspect: f32) -> Camera {
    if let Some(picture) = FlatPicture::of(world, look) {
        return picture.camera(usable(aspect));
    }
    let mut points = Vec::new();
    let samples = (SAMPLED_VERTICES / world.cloths().count().max(1)).max(8);
    for cloth in world.cloths().filter_map(|id| world.cloth_info(id).ok()) {
        add_reach(&mut points, &cloth, world.settings(), samples);
    }
    for set in world.particle_sets().filter_map(|id| world.particles_info(id).ok()) {
        let depth = if set.dimensions == Dimensions::Two { 0.0 } else { 1.0 };
        let [min, max] = set.walls.map(|[x, y, z]| Vec3::new(x, y, z * depth));
        points.extend(corners(min, max));
    }
    for collider in world.colliders().filter_map(|id| world.collider_info(id).ok()) {
        add_collider(&mut points, collider.collider, world.settings());
    }
    if is_behind_characters(world) {
        return fit_from(CAPE_YAW, &points, aspect);
    }
    fit(&points, aspect)
}

/// Whether all cloth starts further along −z than the middle of every character, of at least one.
fn is_behind_characters(world: &World) -> bool {
    let colliders = world.colliders().filter_map(|id| world.collider_info(id).ok());
    let characters = colliders.filter(|it| matches!(it.collider.shape, Shape::Character(_)));
    let rearmost = characters.map(|it| it.collider.pose.position[2]).reduce(f32::min);
    let cloths = world.cloths().filter_map(|id| world.cloth_info(id).ok());
    let mut vertices = cloths.flat_map(|cloth| cloth.start).peekable();
    rearmost.is_some_and(|z| vertices.peek().is_some() && vertices.all(|at| at[2] < z))
}

/// Adds the corners of a collider's box or, for a floor, where all that is framed so far would land.
fn add_collider(points: &mut Vec<Vec3>, collider: &Collider, settings: &Settings) {
    let (position, rotation) = (Vec3::from(collider.pose.position), collider.pose.rotation);
    let rotation = Quat::from_array(rotation).normalize();
    let around = |half: Vec3| (-half, half);
    let (min, max) = match collider.shape {
        Shape::Sphere { radius } => around(Vec3::splat(radius)),
        Shape::Capsule { radius, length } => around(Vec3::Y * length / 2.0 + radius),
        Shape::Cylinder { radius, length } => around(Vec3::new(radius, length / 2.0, radius)),
        Shape::Box { size } => around(Vec3::from(size) / 2.0),
        Shape::Mesh(ref mesh) => bounds(mesh.positions.iter().copied().map(Vec3::from)),
        Shape::Character(ref character) => bounds(character_reach(character).into_iter()),
        _ => {
            let (up, (min, max)) = (rotation * Vec3::Y, bounds(points.iter().copied()));
            let height = (min.midpoint(max) - position).dot(up);
            let is_floor = up.dot(settings.gravity.into()) < 0.0;
            if is_floor && height < FURTHEST_FLOOR * min.distance(max) {
                points.extend(corners(min, max).map(|at| at - up * (at - position).dot(up)));
            }
            return;
        }
    };
    points.extend(corners(min, max).map(|corner| position + rotation * corner));
}

/// The corners of the boxes around a character as it goes through its clip, in its own frame.
fn character_reach(character: &Character) -> Vec<Vec3> {
    let clip = character.clip.and_then(|clip| character.clips.get(clip));
    let (poses, duration) = clip.map_or((1, 0.0), |clip| (SAMPLED_POSES, clip.duration()));
    let time = |pose: u16| duration * f32::from(pose) / f32::from(SAMPLED_POSES - 1);
    let bodies = (0..poses).filter_map(|pose| character.positions(character.clip, time(pose)).ok());
    bodies.flat_map(|body| <[Vec3; 2]>::from(bounds(body.into_iter().map(Vec3::from)))).collect()
}

/// Adds points that outline where a cloth starts, hangs, swings and is blown.
fn add_reach(points: &mut Vec<Vec3>, cloth: &ClothInfo<'_>, settings: &Settings, samples: usize) {
    let start = |vertex: u32| Vec3::from(cloth.start[vertex as usize]);
    // A vertex that no triangle or strand uses is not drawn.
    let strands = cloth.rope.map(|rope| rope.lines.concat());
    let used = strands.as_deref().unwrap_or(cloth.triangles.as_flattened());
    let outermost =
        [Vec3::X, Vec3::Y, Vec3::Z].into_iter().flat_map(|axis| [axis, -axis]).filter_map(|axis| {
            used.iter().copied().max_by(|&a, &b| start(a).dot(axis).total_cmp(&start(b).dot(axis)))
        });
    let vertices = spread(used, samples).chain(outermost).map(start);
    let pins: Vec<Vec3> = spread(cloth.pinned, SAMPLED_PINS).map(start).collect();
    let down = Vec3::from(settings.gravity).normalize_or_zero();
    let wind = Vec3::from(settings.wind.velocity) / LIFTING_WIND;

    for vertex in vertices {
        points.push(vertex);
        let hanging = pins.iter().map(|&pin| pin + down * pin.distance(vertex));
        // The string that allows the least drop is the one that holds.
        points.extend(hanging.min_by(|a, b| a.dot(down).total_cmp(&b.dot(down))));

        let nearest = pins
            .iter()
            .min_by(|a, b| a.distance_squared(vertex).total_cmp(&b.distance_squared(vertex)));
        let Some(&pin) = nearest else { continue };
        let length = pin.distance(vertex);
        if wind != Vec3::ZERO {
            points.push(pin + (down + wind * wind.length()).normalize_or_zero() * length);
        }
        if wind.length() < 1.0 && down != Vec3::ZERO {
            let sideways = (vertex - pin).reject_from_normalized(down);
            for out in [BACKSWING, -BACKSWING].map(|share| sideways * share) {
                let drop = (length * length - out.length_squared()).max(0.0).sqrt();
                points.push(pin + out + down * drop);
            }
        }
    }
}

/// At most `count` items, evenly spaced from the first to the last.
fn spread(items: &[u32], count: usize) -> impl Iterator<Item = u32> {
    let count = count.min(items.len()) as u64;
    (0..count).map(move |i| items[(i * (items.len() as u64 - 1) / (count - 1).max(1)) as usize])
}

pub(crate) fn corners(min: Vec3, max: Vec3) -> [Vec3; 8] {
    std::array::from_fn(|i| Vec3::select(BVec3::new(i & 1 > 0, i & 2 > 0, i & 4 > 0), max, min))
}

/// The nearest camera that has every point in view.
fn fit(points: &[Vec3], aspect: f32) -> Camera {
    let (min, max) = bounds(points.iter().copied());
    let size = max - min;
    let faces_x = size.x < size.z / 4.0;
    fit_from(if faces_x { YAW + FRAC_PI_2 } else { YAW }, points, aspect)
}

fn fit_from(yaw: f32, points: &[Vec3], aspect: f32) -> Camera {
    let (min, max) = bounds(points.iter().copied());
    let mut camera =
        Camera { yaw, pitch: PITCH, field_of_view: FIELD_OF_VIEW, ..Camera::default() };
    if !(max - min).is_finite() {
        return camera;
    }

    // Each side of the view's pyramid is pushed in until it touches a point.
    let middle = min.midpoint(max);
    let to_view = camera.rotation().transpose();
    let in_view = || points.iter().map(|&point| to_view * (point - middle));
    let slope_y = camera.slope() * FILL;
    let slope_x = slope_y * usable(aspect);
    let reach = |side: Vec3| in_view().map(|point| point.dot(side)).fold(f32::MIN, f32::max);
    let [right, left] = [1.0, -1.0].map(|x| reach(Vec3::new(x, 0.0, slope_x)));
    let [top, bottom] = [1.0, -1.0].map(|y| reach(Vec3::new(0.0, y, slope_y)));
    let distance = ((right + left) / slope_x).max((top + bottom) / slope_y) / 2.0;

    camera.target =
        (middle + camera.rotation() * Vec3::new(right - left, top - bottom, 0.0) / 2.0).into();
    if distance.is_finite() && distance > 0.0 {
        camera.distance = distance;
    }
    camera
}

fn bounds(points: impl Iterator<Item = Vec3>) -> (Vec3, Vec3) {
    points.fold((Vec3::INFINITY, Vec3::NEG_INFINITY), |(min, max), p| (min.min(p), max.max(p)))
}

fn usable(aspect: f32) -> f32 {
    if aspect.is_finite() && aspect > 0.0 { aspect } else { 1.0 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_framed_box_fills_the_picture_without_leaving_it() {
        let (min, max) = (Vec3::new(99.0, -3.0, 4.0), Vec3::new(101.0, 0.0, 4.5));
        for aspect in [0.4, 1.0, 2.5] {
            let camera = Camera::framing(min.into(), max.into(), aspect);
            let farthest_out = corners(min, max).map(|corner| {
                let p = camera.rotation().transpose() * (corner - Vec3::from(camera.target));
                (p.x.abs() / aspect).max(p.y.abs()) / (camera.distance - p.z) / camera.slope()
            });
            let span = farthest_out.into_iter().fold(0.0, f32::max);
            assert!((span - FILL).abs() < 0.01, "{span} at aspect {aspect}");
        }
    }

    #[test]
    fn degenerate_boxes_still_give_a_usable_camera() {
        for (max, aspect) in [(0.0, 1.0), (f32::NAN, 1.0), (f32::INFINITY, 1.0), (1.0, 0.0)] {
            assert!(Camera::framing([0.0; 3], [max; 3], aspect).validate().is_ok());
        }
        assert!(fit(&[], 1.0).validate().is_ok());
    }
}
