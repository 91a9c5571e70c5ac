//! Reads Biovision's BVH: a tree of joints, and then a row of numbers for each frame.
//!
//! The crates that read it panic on a damaged file, and take memory on its word.

use glam::{DQuat, DVec3, Quat};
use taffeta::{Channel, Clip, Interpolation, Joint, Skin, Transform, Values};

use crate::error::{Error, Result, excerpt};
use crate::limits;
use crate::model::rig::Rig;

/// In radians. A first frame from which some joint turns further than this, and many times further
/// than any does next, is a T-pose that a converter put there.
const LEAP: f32 = 0.35;
const LEAP_OVER_NEXT_STEP: f32 = 5.0;

/// What one number of a row means, with its axis.
#[derive(Clone, Copy)]
enum Column {
    Position(usize),
    Rotation(usize),
}

/// The lines that are not blank, each with its number.
type Line<'a> = (usize, &'a str);

pub(super) fn read(text: &str) -> Result<Rig> {
    let lines = (1..).zip(text.lines().flat_map(|line| line.split('\r')).map(str::trim));
    let mut lines = lines.filter(|line| !line.1.is_empty());
    let (joints, columns) = hierarchy(&mut lines)?;
    let frames = header(&mut lines, "Frames:")?;
    let frame_time = header(&mut lines, "Frame Time:")?;
    if frames.1 < 1.0 || frames.1.fract() != 0.0 {
        return Err(Error::invalid("expected a whole number of frames, from 1").on_line(frames.0));
    }
    if frame_time.1 <= 0.0 {
        return Err(Error::invalid("expected a frame time of more than 0 s").on_line(frame_time.0));
    }
    let (claimed, rows) = (frames.1 as usize, lines.clone().count());
    limits::KEYS.check(rows.saturating_mul(joints.len()))?;
    if rows < claimed {
        let cause = format!("the file is cut short: it claims {claimed} frames, and has {rows}");
        return Err(Error::syntax(cause).on_line(frames.0));
    }
    let pose = |(number, row): Line| pose(row, &joints, &columns).map_err(|it| it.on_line(number));
    let poses = lines.map(pose).collect::<Result<Vec<_>>>()?;
    let clip = clip(without_t_pose(&poses), &columns, frame_time.1);
    Ok(Rig::new(joints, vec![clip], Skin::default(), Vec::new()))
}

/// The joints and their columns, up to the line `MOTION`.
fn hierarchy<'a>(
    lines: &mut impl Iterator<Item = Line<'a>>,
) -> Result<(Vec<Joint>, Vec<Vec<Column>>)> {
    if !lines.next().is_some_and(|line| line.1.eq_ignore_ascii_case("HIERARCHY")) {
        return Err(Error::syntax("this is not BVH, which begins with `HIERARCHY`"));
    }
    let mut tree = Tree::default();
    for (number, line) in lines {
        if line.eq_ignore_ascii_case("MOTION") {
            return tree.finish().map_err(|error| error.on_line(number));
        }
        // Some writers put a brace on the line of the statement before it.
        for piece in line.split_inclusive(['{', '}']) {
            let (statement, brace) = piece.split_at(piece.trim_end_matches(['{', '}']).len());
            let mut statements = [statement.trim(), brace].into_iter().filter(|it| !it.is_empty());
            statements.try_for_each(|it| tree.read(it)).map_err(|error| error.on_line(number))?;
        }
    }
    Err(Error::syntax("the file is cut short: it has no `MOTION`"))
}

#[derive(Default)]
struct Tree {
    joints: Vec<Joint>,
    columns: Vec<Vec<Column>>,
    /// The blocks that are open. An `End Site` is no joint.
    open: Vec<Option<usize>>,
}

impl Tree {
    fn read(&mut self, statement: &str) -> Result<()> {
        let (keyword, rest) = statement.split_once(char::is_whitespace).unwrap_or((statement, ""));
        let mut words = rest.split_whitespace();
        match (keyword.to_ascii_uppercase().as_str(), self.open.last().copied()) {
            ("ROOT", None) | ("JOINT", Some(Some(_))) => {
                limits::NODES.check(self.joints.len() + 1)?;
                let parent = self.open.last().copied().flatten().map(|parent| parent as u32);
                let name = rest.trim();
                let name = &name[..name.floor_char_boundary(limits::LONGEST_NAME)];
                self.open.push(Some(self.joints.len()));
                self.joints.push(Joint::new(name, parent, Transform::default()));
                self.columns.push(Vec::new());
            }
            ("END", Some(Some(_))) => self.open.push(None),
            ("OFFSET", Some(Some(joint))) => {
                for coordinate in &mut self.joints[joint].rest.translation {
                    let missing = || Error::syntax("an offset needs x, y and z");
                    *coordinate = number(words.next().ok_or_else(missing)?)? as f32;
                }
            }
            ("CHANNELS", Some(Some(joint))) => {
                let count = words.next().map(number).transpose()?;
                self.columns[joint] = words.take(7).map(column).collect::<Result<_>>()?;
                if count != Some(self.columns[joint].len().min(6) as f64) {
                    return Err(Error::syntax("expected a count up to 6, and that many channels"));
                }
            }
            ("{", Some(_)) | ("OFFSET", Some(None)) => {}
            ("}", Some(_)) => _ = self.open.pop(),
            _ => return Err(Error::syntax(format!("`{}` has no place here", excerpt(keyword)))),
        }
        Ok(())
    }

    fn finish(self) -> Result<(Vec<Joint>, Vec<Vec<Column>>)> {
        match (self.open.is_empty(), self.columns.iter().all(Vec::is_empty)) {
            (false, _) => Err(Error::syntax("a `}` is missing before `MOTION`")),
            (_, true) => Err(Error::invalid("the file has no animation: no joint has channels")),
            _ => Ok((self.joints, self.columns)),
        }
    }
}

fn column(word: &str) -> Result<Column> {
    match word.to_ascii_lowercase().as_bytes() {
        [axis @ b'x'..=b'z', kind @ ..] if kind == b"position" => {
            Ok(Column::Position((axis - b'x').into()))
        }
        [axis @ b'x'..=b'z', kind @ ..] if kind == b"rotation" => {
            Ok(Column::Rotation((axis - b'x').into()))
        }
        _ => Err(Error::syntax(format!(
            "there is no channel `{}`; expected one such as Xposition or Zrotation",
            excerpt(word)
        ))),
    }
}

fn number(word: &str) -> Result<f64> {
    let parsed = word.parse().ok().filter(|number: &f64| number.abs() <= 1e9);
    parsed.ok_or_else(|| {
        Error::syntax(format!("expected a number within ±1e9, found `{}`", excerpt(word)))
    })
}

/// The line's place, and the number after its label.
fn header<'a>(lines: &mut impl Iterator<Item = Line<'a>>, label: &str) -> Result<(usize, f64)> {
    let missing = || Error::syntax(format!("expected `{label}` and a number"));
    let (place, line) = lines.next().ok_or_else(missing)?;
    let parts = line.split_at_checked(label.len()).filter(|it| it.0.eq_ignore_ascii_case(label));
    let value = parts.ok_or_else(missing).and_then(|parts| number(parts.1.trim()));
    Ok((place, value.map_err(|error| error.on_line(place))?))
}

fn pose(row: &str, joints: &[Joint], columns: &[Vec<Column>]) -> Result<Vec<Transform>> {
    let wanted: usize = columns.iter().map(Vec::len).sum();
    let mut words = row.split_whitespace();
    let found = words.clone().count();
    if found != wanted {
        return Err(Error::syntax(format!("expected {wanted} numbers in a frame, found {found}")));
    }
    let transform = |(joint, columns): (&Joint, &Vec<Column>)| {
        let (mut transform, mut turn) = (joint.rest, DQuat::IDENTITY);
        for (column, word) in columns.iter().zip(&mut words) {
            match (*column, number(word)?) {
                (Column::Position(axis), value) => transform.translation[axis] = value as f32,
                (Column::Rotation(axis), degrees) => {
                    turn *= DQuat::from_axis_angle(DVec3::AXES[axis], degrees.to_radians());
                }
            }
        }
        transform.rotation = turn.as_quat().into();
        Ok(transform)
    };
    joints.iter().zip(columns).map(transform).collect()
}

/// Played, such a pose would fling the limbs, and all that they wear.
fn without_t_pose(poses: &[Vec<Transform>]) -> &[Vec<Transform>] {
    let step = |from: &[Transform], to: &[Transform]| {
        let turn = |it: &Transform| Quat::from_array(it.rotation);
        from.iter().zip(to).map(|(a, b)| turn(a).angle_between(turn(b))).fold(0.0, f32::max)
    };
    match poses {
        [first, second, third, ..]
            if step(first, second) > LEAP.max(LEAP_OVER_NEXT_STEP * step(second, third)) =>
        {
            &poses[1..]
        }
        _ => poses,
    }
}

fn clip(poses: &[Vec<Transform>], columns: &[Vec<Column>], frame_time: f64) -> Clip {
    let times = Vec::from_iter((0..poses.len()).map(|frame| (frame as f64 * frame_time) as f32));
    let mut channels = Vec::new();
    for (joint, columns) in columns.iter().enumerate() {
        let track = || poses.iter().map(|pose| pose[joint]);
        let mut add = |values| {
            channels.push(Channel::new(joint as u32, times.clone(), values, Interpolation::Linear));
        };
        if columns.iter().any(|column| matches!(column, Column::Position(_))) {
            add(Values::Translation(track().map(|it| it.translation).collect()));
        }
        if columns.iter().any(|column| matches!(column, Column::Rotation(_))) {
            add(Values::Rotation(track().map(|it| it.rotation).collect()));
        }
    }
    Clip::new("", channels)
}
