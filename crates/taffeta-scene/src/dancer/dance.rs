//! The dance: a sway to each side, a double pirouette and an arabesque.
//!
//! Each track is keyed on its own. Feet are keyed on the floor and the legs reach for them, so a
//! foot that bears weight stays where it is.

use glam::{EulerRot, Quat, Vec3};
use taffeta::{Channel, Clip, Interpolation, Values};

use super::skeleton::{CHEST, HEAD, HIPS, LEG, ROOT, SPINE, Side, place_in_trunk};

const SECONDS: f32 = 8.0;
const SAMPLES: u32 = 480;
/// From the ankle to where the toes meet the floor, in m.
const TOE: Vec3 = Vec3::new(0.0, -0.078, 0.155);
/// How far the feet point outward, in degrees.
const TURNOUT: f32 = 22.0;

/// Times in s, from 0 to the end, and the values that the track eases between.
type Track<const N: usize> = &'static [(f32, [f32; N])];

/// In degrees, about the origin, where her left toes are while she turns.
const TURN: Track<1> = &[(0.0, [0.0]), (3.2, [0.0]), (5.5, [720.0]), (SECONDS, [720.0])];
/// In m.
#[rustfmt::skip]
const HIP_PLACE: Track<3> = &[
    (0.0, [-0.1, 0.96, -0.1]), (0.8, [0.34, 1.02, -0.06]), (1.4, [-0.04, 0.93, -0.1]),
    (2.1, [-0.52, 1.02, -0.06]), (2.9, [-0.12, 0.89, -0.1]), (3.5, [-0.06, 1.06, -0.04]),
    (5.2, [-0.06, 1.06, -0.04]), (5.7, [-0.07, 0.95, -0.08]), (6.6, [-0.06, 1.04, -0.03]),
    (7.0, [-0.06, 1.04, -0.03]), (SECONDS, [-0.1, 0.96, -0.1]),
];
/// In degrees: turned to her left, bowed, and leaning to her right.
#[rustfmt::skip]
const HIP_TURN: Track<3> = &[
    (0.0, [0.0, 0.0, 0.0]), (0.8, [38.0, 0.0, 4.0]), (2.1, [-38.0, 0.0, -4.0]),
    (2.9, [-30.0, 6.0, 0.0]), (3.5, [0.0, 0.0, 0.0]), (5.4, [0.0, 0.0, 0.0]),
    (6.6, [68.0, 26.0, 0.0]), (7.0, [72.0, 28.0, 0.0]), (SECONDS, [0.0, 0.0, 0.0]),
];
/// Likewise, for each of the spine, the chest and the head.
#[rustfmt::skip]
const BACK: Track<3> = &[
    (0.0, [0.0, 0.0, 0.0]), (0.95, [7.0, -4.0, -9.0]), (2.25, [-7.0, -4.0, 9.0]),
    (3.0, [-12.0, 3.0, 0.0]), (3.7, [4.0, -4.0, 0.0]), (5.2, [0.0, -5.0, 0.0]),
    (5.8, [4.0, 3.0, 0.0]), (6.9, [-4.0, -11.0, 0.0]), (SECONDS, [0.0, 0.0, 0.0]),
];
/// In degrees: raised from level, brought forward, and bent at the elbow.
#[rustfmt::skip]
const ARMS: [Track<3>; 2] = [
    &[
        (0.0, [-22.0, 15.0, 18.0]), (0.95, [-8.0, 8.0, 10.0]), (2.25, [68.0, 15.0, 42.0]),
        (3.0, [-5.0, 50.0, 45.0]), (3.8, [66.0, 15.0, 48.0]), (4.9, [68.0, 15.0, 48.0]),
        (5.7, [-8.0, 12.0, 14.0]), (6.9, [42.0, 55.0, 8.0]), (SECONDS, [-22.0, 15.0, 18.0]),
    ],
    &[
        (0.0, [-22.0, 15.0, 18.0]), (0.95, [68.0, 15.0, 42.0]), (2.25, [-8.0, 8.0, 10.0]),
        (3.0, [-12.0, 5.0, 12.0]), (3.8, [66.0, 15.0, 48.0]), (4.9, [68.0, 15.0, 48.0]),
        (5.7, [-8.0, 12.0, 14.0]), (6.9, [6.0, 0.0, 8.0]), (SECONDS, [-22.0, 15.0, 18.0]),
    ],
];
/// Where the toes are, in m, and how far the heel is raised, in degrees.
#[rustfmt::skip]
const FEET: [Track<4>; 2] = [
    &[
        (0.0, [0.0, 0.0, 0.0, 0.0]), (0.55, [0.42, 0.0, 0.02, 15.0]), (0.8, [0.42, 0.0, 0.02, 35.0]),
        (1.3, [0.42, 0.0, 0.02, 25.0]), (2.1, [-0.18, 0.03, -0.22, 65.0]), (2.7, [0.0, 0.0, 0.0, 0.0]),
        (3.0, [0.0, 0.0, 0.0, 0.0]), (3.5, [0.0, 0.0, 0.0, 55.0]), (5.2, [0.0, 0.0, 0.0, 55.0]),
        (5.7, [0.0, 0.0, 0.0, 0.0]), (6.6, [0.0, 0.0, 0.0, 40.0]), (7.0, [0.0, 0.0, 0.0, 40.0]),
        (SECONDS, [0.0, 0.0, 0.0, 0.0]),
    ],
    &[
        (0.0, [-0.26, 0.0, 0.0, 0.0]), (0.25, [-0.26, 0.0, 0.0, 25.0]), (0.8, [0.0, 0.03, -0.22, 65.0]),
        (1.1, [0.0, 0.03, -0.22, 55.0]), (1.8, [-0.6, 0.0, 0.02, 15.0]), (2.1, [-0.6, 0.0, 0.02, 35.0]),
        (2.9, [-0.6, 0.0, 0.02, 35.0]), (3.6, [-0.2, 0.24, -0.1, 80.0]), (5.2, [-0.2, 0.24, -0.1, 80.0]),
        (5.8, [-0.24, 0.06, -0.25, 70.0]), (6.6, [-0.88, 0.4, -0.34, 135.0]),
        (7.0, [-0.9, 0.46, -0.32, 140.0]), (7.8, [-0.26, 0.0, 0.0, 15.0]),
        (SECONDS, [-0.26, 0.0, 0.0, 0.0]),
    ],
];

pub(super) fn clip() -> Clip {
    let times: Vec<f32> = (0..=SAMPLES).map(|at| SECONDS * at as f32 / SAMPLES as f32).collect();
    let channel = |joint, values| Channel::new(joint, times.clone(), values, Interpolation::Linear);
    let places = times.iter().map(|&time| ease(HIP_PLACE, time)).collect();
    let mut channels = vec![channel(HIPS, Values::Translation(places))];
    let poses: Vec<_> = times.iter().map(|&time| turns(time)).collect();
    for (index, &(joint, _)) in poses[0].iter().enumerate() {
        let turns = poses.iter().map(|pose| pose[index].1.into()).collect();
        channels.push(channel(joint, Values::Rotation(turns)));
    }
    Clip::new("dance", channels)
}

/// Each joint's turn in its parent.
fn turns(time: f32) -> Vec<(u32, Quat)> {
    let turn = |track| {
        let [yaw, pitch, roll] = ease(track, time).map(f32::to_radians);
        Quat::from_euler(EulerRot::YXZ, yaw, pitch, roll)
    };
    let (hips, back) = (turn(HIP_TURN), turn(BACK));
    let root = Quat::from_rotation_y(ease(TURN, time)[0].to_radians());
    let mut turns = vec![(ROOT, root), (HIPS, hips), (SPINE, back), (CHEST, back), (HEAD, back)];
    for side in Side::BOTH {
        turns.extend(side.arm().into_iter().zip(arm(side, time)));
        turns.extend(side.leg().into_iter().zip(leg(side, hips, time)));
    }
    turns
}

fn arm(side: Side, time: f32) -> [Quat; 3] {
    let [raised, forward, bent] = ease(ARMS[side as usize], time).map(f32::to_radians);
    let shoulder =
        Quat::from_euler(EulerRot::YZX, -side.sign() * forward, side.sign() * raised, 0.0);
    // A low arm curves forward, and a high one over her head.
    let hinge = Quat::from_rotation_x(-1.2 * raised.max(0.0)) * Vec3::NEG_Y * side.sign();
    [shoulder, Quat::from_axis_angle(hinge, bent), Quat::from_axis_angle(hinge, 0.6 * bent)]
}

/// Thigh and shin are equally long, so both lean by the same angle from the line to the ankle.
fn leg(side: Side, hips: Quat, time: f32) -> [Quat; 3] {
    let [x, y, z, heel] = ease(FEET[side as usize], time);
    let facing = (side.sign() * TURNOUT + 0.6 * ease(HIP_TURN, time)[0]).to_radians();
    let foot = Quat::from_euler(EulerRot::YXZ, facing, heel.to_radians(), 0.0);
    let socket = side.mirror(LEG[0].1) - place_in_trunk(HIPS);
    let reach = Vec3::new(x, y, z) - foot * TOE - Vec3::from(ease(HIP_PLACE, time)) - hips * socket;
    let lean = (reach.length() / (LEG[0].1[1] - LEG[2].1[1])).min(1.0).acos();
    let aim = Quat::from_rotation_arc(Vec3::NEG_Y, reach.normalize());
    let thigh = aim * Quat::from_euler(EulerRot::YXZ, facing, -lean, 0.0);
    let knee = Quat::from_rotation_x(2.0 * lean);
    [hips.inverse() * thigh, knee, (thigh * knee).inverse() * foot]
}

/// A curve through the keys that never overshoots one (Fritsch and Butland, 1984), so that a value
/// which is keyed twice holds still between.
fn ease<const N: usize>(track: Track<N>, time: f32) -> [f32; N] {
    let next = track.partition_point(|key| key.0 <= time).clamp(1, track.len() - 1);
    let span = track[next].0 - track[next - 1].0;
    let t = (time - track[next - 1].0) / span;
    std::array::from_fn(|k| {
        let rate =
            |to: usize| (track[to].1[k] - track[to - 1].1[k]) / (track[to].0 - track[to - 1].0);
        let slope = |key: usize| {
            // The clip loops, so its first key is also its last.
            let last = track.len() - 1;
            let [before, after] =
                if key.is_multiple_of(last) { [last, 1] } else { [key, key + 1] }.map(rate);
            if before * after > 0.0 { 2.0 * before * after / (before + after) } else { 0.0 }
        };
        let (from, to) = (track[next - 1].1[k], track[next].1[k]);
        let slopes = (slope(next - 1) * (1.0 - t) - slope(next) * t) * t * (1.0 - t) * span;
        from + (to - from) * t * t * (3.0 - 2.0 * t) + slopes
    })
}
