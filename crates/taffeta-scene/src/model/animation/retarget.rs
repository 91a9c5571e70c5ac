//! Turns an animation's clips into a character's own, frame by frame.

use glam::{DQuat, DVec3, Quat, Vec3};
use taffeta::{Channel, Clip, Interpolation, Transform, Values};

use super::calibration::{Calibration, are_linked};
use super::footing::Footing;
use super::matching::Matches;
use super::skeleton::{Pose, Skeleton};
use crate::error::{Error, Result, excerpt};
use crate::limits;
use crate::model::humanoid::Bone;
use crate::model::nodes::{composed, rotation};

/// In s. Between keys that are further apart than the first, frames are added, since a chain of
/// even turns is not an even turn. Keys that are nearer than the second are one frame.
const LONGEST_GAP: f32 = 1.0 / 23.0;
const SHORTEST_GAP: f32 = 1.0 / 500.0;

struct Retargeting<'a> {
    target: &'a Skeleton<'a>,
    source: &'a Skeleton<'a>,
    matches: &'a Matches,
    calibration: &'a Calibration,
    /// The joints that are put where their sources are, and not just turned.
    is_placed: Vec<bool>,
    footing: Option<(usize, Footing<'a>)>,
}

/// `vertices` are the character's at rest.
pub(super) fn clips(
    target: &Skeleton,
    vertices: &[[f32; 3]],
    source: &Skeleton,
    matches: &Matches,
    rests_on_floor: bool,
) -> Result<Vec<Clip>> {
    let frames: f64 = source.rig.clips.iter().map(most_frames).sum();
    let joints = target.rig.joints.len() + source.rig.joints.len();
    limits::KEYS.check((frames * matches.pairs().count() as f64) as u64)?;
    limits::POSED_JOINTS.check((frames * joints as f64) as u64)?;
    let retargeted = |clip: &Clip| {
        let (times, first) = (frame_times(clip), source.pose(clip, 0.0));
        let calibration = &Calibration::new(target, source, matches, clip);
        let humanoids = matches.humanoids.as_ref().filter(|_| !calibration.is_same_skeleton);
        let footing = humanoids.map(|both| {
            let rest = rests_on_floor.then(|| Pose::new(&source.nodes, source.rest.locals.clone()));
            let moving = times.iter().filter(|_| !rests_on_floor).map(|&it| source.pose(clip, it));
            let stances = rest.into_iter().chain(moving);
            (
                both[0][Bone::Hips],
                Footing::new(target, vertices, both, calibration, &first, stances),
            )
        });
        let is_placed = placed_joints(target, source, matches, calibration);
        Retargeting { target, source, matches, calibration, is_placed, footing }.clip(clip, &times)
    };
    source.rig.clips.iter().map(retargeted).collect()
}

fn key_times(clip: &Clip) -> Vec<f32> {
    let mut lists = Vec::from_iter(clip.channels.iter().map(|channel| &channel.times));
    lists.dedup();
    let mut times = Vec::from_iter(lists.into_iter().flatten().map(|time| time.max(0.0)));
    times.push(0.0);
    times.sort_by(f32::total_cmp);
    times.dedup_by(|later, earlier| *later - *earlier < SHORTEST_GAP);
    times
}

fn most_frames(clip: &Clip) -> f64 {
    key_times(clip).len() as f64 + f64::from(clip.duration() / LONGEST_GAP)
}

fn frame_times(clip: &Clip) -> Vec<f32> {
    let keys = key_times(clip);
    let frames = keys.array_windows().flat_map(|&[from, to]| {
        let steps = ((to - from) / LONGEST_GAP).ceil();
        (0..steps as u32).map(move |step| from + (to - from) * step as f32 / steps)
    });
    frames.chain([clip.duration()]).collect()
}

/// The topmost joints that are driven. In one skeleton, also the hips, which a file may have saved
/// anywhere, and any joint whose parent is not driven by its source's.
fn placed_joints(
    target: &Skeleton,
    source: &Skeleton,
    matches: &Matches,
    calibration: &Calibration,
) -> Vec<bool> {
    let hips = matches.humanoids.as_ref().map(|both| both[0][Bone::Hips]);
    let (mut is_placed, mut is_carried) = (vec![false; matches.sources.len()], Vec::new());
    is_carried.resize(is_placed.len(), false);
    for &joint in &target.nodes.order {
        let parent = target.nodes.parents[joint];
        is_carried[joint] =
            parent.is_some_and(|it| is_carried[it] || matches.sources[it].is_some());
        let Some(driver) = matches.sources[joint] else { continue };
        is_placed[joint] = match calibration.is_same_skeleton {
            true => hips == Some(joint) || !are_linked(target, source, matches, joint, driver),
            false => hips.is_none() && !is_carried[joint],
        };
    }
    is_placed
}

impl Retargeting<'_> {
    fn clip(&self, clip: &Clip, times: &[f32]) -> Result<Clip> {
        let joints = Vec::from_iter(self.matches.pairs().map(|pair| pair.0));
        let mut tracks = vec![Vec::with_capacity(times.len()); joints.len()];
        for &time in times {
            let locals = self.locals(&self.source.pose(clip, time));
            tracks.iter_mut().zip(&joints).for_each(|(track, &joint)| track.push(locals[joint]));
        }
        let channels = joints.iter().zip(&tracks).flat_map(|(&joint, track)| {
            channels(joint as u32, times, track, self.target.rest.locals[joint])
        });
        let retargeted = Clip::new(clip.name.clone(), channels.collect());
        retargeted.validate(self.matches.sources.len()).map_err(|_| {
            Error::invalid(format!(
                "clip `{}` leaves the character no finite pose: a scale is 0, or a number too large",
                excerpt(&clip.name)
            ))
        })?;
        Ok(retargeted)
    }

    /// The character's transforms, for a pose of the source.
    fn locals(&self, source: &Pose) -> Vec<Transform> {
        let Calibration { world, offsets, is_same_skeleton, .. } = self.calibration;
        let (target, rest) = (self.target, &self.target.rest);
        let (locals, globals, rotations) =
            (rest.locals.clone(), rest.globals.clone(), rest.rotations.clone());
        let mut pose = Pose { locals, globals, rotations };
        for &joint in &target.nodes.order {
            let parent = target.parent_matrix(&pose, joint);
            let turned =
                target.nodes.parents[joint].map_or(DQuat::IDENTITY, |it| pose.rotations[it]);
            let local = &mut pose.locals[joint];
            if let Some(driver) = self.matches.sources[joint] {
                let wanted = *world * source.rotations[driver] * offsets[joint];
                local.rotation = (turned.inverse() * wanted).normalize().as_quat().into();
                if *is_same_skeleton {
                    self.stretch(local, joint, source, driver);
                }
                if self.is_placed[joint] {
                    let place =
                        parent.inverse().transform_point3(self.place(joint, source, driver));
                    local.translation = place.as_vec3().into();
                }
            }
            pose.rotations[joint] = turned * rotation(local);
            pose.globals[joint] = parent * composed(*local);
        }
        if let Some((hips, footing)) = &self.footing {
            let place = pose.position(*hips) + footing.shift(source, &pose);
            let place = target.parent_matrix(&pose, *hips).inverse().transform_point3(place);
            pose.locals[*hips].translation = place.as_vec3().into();
        }
        pose.locals
    }

    fn place(&self, joint: usize, source: &Pose, driver: usize) -> DVec3 {
        let Calibration { ratio, is_same_skeleton, .. } = self.calibration;
        match is_same_skeleton {
            true => source.position(driver) * ratio,
            false => {
                let way = source.position(driver) - self.source.rest.position(driver);
                self.target.rest.position(joint) + way * ratio
            }
        }
    }

    /// Moves and scales a joint from its rest as its source is from its own.
    fn stretch(&self, local: &mut Transform, joint: usize, source: &Pose, driver: usize) {
        let (now, rest) = (source.locals[driver], self.source.rest.locals[driver]);
        let unit = |it: &Skeleton, joint| it.parent_matrix(&it.rest, joint).matrix3.x_axis.length();
        let ratio = self.calibration.ratio * unit(self.source, driver) / unit(self.target, joint);
        let way = (Vec3::from(now.translation) - Vec3::from(rest.translation)) * ratio as f32;
        let growth = Vec3::from(now.scale) / Vec3::from(rest.scale);
        if way.is_finite() && growth.is_finite() {
            local.translation = (Vec3::from(local.translation) + way).into();
            local.scale = (Vec3::from(local.scale) * growth).into();
        }
    }
}

/// A joint always has one for its rotation, and the others only if they leave its rest.
fn channels(joint: u32, times: &[f32], track: &[Transform], rest: Transform) -> Vec<Channel> {
    let changing = |part: fn(&Transform) -> [f32; 3]| {
        Some(Vec::from_iter(track.iter().map(part)))
            .filter(|all| all.iter().any(|it| *it != part(&rest)))
    };
    // Other programs blend a baked clip's keys without choosing the shorter way.
    let turns = track.iter().scan(Quat::IDENTITY, |last, now| {
        let turn = Quat::from_array(now.rotation);
        *last = if turn.dot(*last) < 0.0 { -turn } else { turn };
        Some(last.to_array())
    });
    let all = [
        changing(|it| it.translation).map(Values::Translation),
        Some(Values::Rotation(turns.collect())),
        changing(|it| it.scale).map(Values::Scale),
    ];
    let channel = |values| Channel::new(joint, times.to_vec(), values, Interpolation::Linear);
    all.into_iter().flatten().map(channel).collect()
}
