//! Pins: the vertices of a cloth that the program holds.

mod anchor;
mod track;

pub(crate) use anchor::Anchor;
pub(crate) use track::{FASTEST, PinTrack, between};

use crate::error::{self, Error, Result};
use crate::mesh::bounds;
use crate::{ColliderId, Motion};
use glam::Vec3;

/// In s. A time that is typed with a few digits counts as the tick that it is meant for.
const ROUNDING: f64 = 1e-5;

/// Some vertices of a cloth, held where they start until
/// [`World::move_pins`](crate::World::move_pins) moves them, or carried by the character that
/// [wears](crate::Wear) the cloth.
///
/// One with a [time](Self::with_from) or a [collider](Self::with_collider) can take hold and let go
/// during a run. It is not among [`ClothInfo::pinned`](crate::ClothInfo::pinned), and costs as much as
/// contact does.
#[derive(Clone, Debug, PartialEq)]
pub struct Pin {
    selection: Selection,
    sway: Option<Sway>,
    motion: Option<Motion>,
    joint: Option<u32>,
    collider: Option<ColliderId>,
    /// From and until, in s.
    times: [Option<f32>; 2],
}

#[derive(Clone, Debug, PartialEq)]
enum Selection {
    Vertices(Vec<u32>),
    Box([[f32; 3]; 2]),
    Top(f32),
    NearBody(f32),
}

/// A swinging motion of a pin, on simulated time: its vertex number `i` is moved by
/// `amplitude · sin(angular_frequency · t + phase_step · i)`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Sway {
    /// In m.
    pub amplitude: [f32; 3],
    /// In rad/s.
    pub angular_frequency: f32,
    /// In rad, from one vertex of the pin to the next.
    pub phase_step: f32,
}

impl Sway {
    /// A sway with these fields.
    pub fn new(amplitude: [f32; 3], angular_frequency: f32, phase_step: f32) -> Self {
        Self { amplitude, angular_frequency, phase_step }
    }

    /// How far it has moved a pin's vertex of this number at a time, in s.
    pub(crate) fn at(&self, number: usize, seconds: f64) -> Vec3 {
        if self.amplitude == [0.0; 3] {
            return Vec3::ZERO;
        }
        let phase = f64::from(self.phase_step) * number as f64;
        Vec3::from(self.amplitude)
            * (f64::from(self.angular_frequency) * seconds + phase).sin() as f32
    }
}

impl Pin {
    /// Holds these vertices, counted from 0.
    pub fn vertices(vertices: impl IntoIterator<Item = u32>) -> Self {
        Self::of(Selection::Vertices(vertices.into_iter().collect()))
    }

    /// Holds the vertices that start inside this box or on it. Its corners are in m.
    pub fn in_box(min: [f32; 3], max: [f32; 3]) -> Self {
        Self::of(Selection::Box([min, max]))
    }

    /// Holds the vertices that start no further than this below the cloth's highest, in m.
    pub fn top(depth: f32) -> Self {
        Self::of(Selection::Top(depth))
    }

    /// Holds the vertices of worn cloth that lie in the body or within this distance of it, in m, in
    /// the pose that the cloth [fits](crate::Wear::fit).
    pub fn near_body(distance: f32) -> Self {
        Self::of(Selection::NearBody(distance))
    }

    fn of(selection: Selection) -> Self {
        Self { selection, sway: None, motion: None, joint: None, collider: None, times: [None; 2] }
    }

    /// Makes it take hold at this time, in s, where its vertices are then.
    #[must_use]
    pub fn with_from(self, seconds: f32) -> Self {
        Self { times: [Some(seconds), self.times[1]], ..self }
    }

    /// Makes it let go at this time, in s.
    #[must_use]
    pub fn with_until(self, seconds: f32) -> Self {
        Self { times: [self.times[0], Some(seconds)], ..self }
    }

    /// Makes it go with a collider from when it takes hold. It lets go if that is removed.
    #[must_use]
    pub fn with_collider(self, collider: ColliderId) -> Self {
        Self { collider: Some(collider), ..self }
    }

    /// Makes it follow this joint rigidly: of its [collider](Self::with_collider), or else of the
    /// cloth's wearer in place of the skin.
    #[must_use]
    pub fn with_joint(self, joint: u32) -> Self {
        Self { joint: Some(joint), ..self }
    }

    /// Makes the pin swing.
    #[must_use]
    pub fn with_sway(self, sway: Sway) -> Self {
        Self { sway: Some(sway), ..self }
    }

    /// Makes the pin move, turning about the mean of where its vertices start.
    #[must_use]
    pub fn with_motion(self, motion: Motion) -> Self {
        Self { motion: Some(motion), ..self }
    }

    pub(crate) fn is_near_body(&self) -> bool {
        matches!(self.selection, Selection::NearBody(_))
    }

    pub(crate) fn joint(&self) -> Option<u32> {
        self.joint
    }

    pub(crate) fn collider(&self) -> Option<ColliderId> {
        self.collider
    }

    pub(crate) fn sway(&self) -> Option<Sway> {
        self.sway
    }

    pub(crate) fn motion(&self) -> Option<&Motion> {
        self.motion.as_ref()
    }

    pub(crate) fn times(&self) -> [Option<f32>; 2] {
        self.times
    }

    /// Whether it can take hold and let go.
    pub(crate) fn is_attachment(&self) -> bool {
        self.collider.is_some() || self.times != [None; 2]
    }

    /// For a tick that starts at this time, in s.
    pub(crate) fn holds_at(&self, seconds: f64) -> bool {
        let [has_begun, has_ended] =
            self.times.map(|it| Some(f64::from(it?) <= seconds * (1.0 + 1e-7) + ROUNDING));
        has_begun != Some(false) && has_ended != Some(true)
    }

    /// The attachment of worn cloth. By default it follows this joint of the wearer.
    pub(crate) fn following(&self, wearer: ColliderId, joint: u32) -> Self {
        match self.collider {
            Some(_) => self.clone(),
            None => self.clone().with_collider(wearer).with_joint(self.joint.unwrap_or(joint)),
        }
    }

    /// A pin that holds the same vertices and needs no wearer, given their distances from its body.
    pub(crate) fn on_wearer(&self, pin: usize, distances: &[f32], joints: usize) -> Result<Self> {
        if let (Some(joint), None) = (self.joint, self.collider) {
            error::index(&format!("the joint of pin {pin}"), joint as usize, joints, "joints")?;
        }
        let mut plain = Self { joint: self.joint.filter(|_| self.is_attachment()), ..self.clone() };
        if let Selection::NearBody(most) = self.selection {
            error::not_negative(&format!("the distance of pin {pin}"), most, "m")?;
            let near = (0..).zip(distances).filter(|vertex| *vertex.1 <= most);
            let list: Vec<u32> = near.map(|vertex| vertex.0).collect();
            if list.is_empty() {
                let least = distances.iter().copied().fold(f32::INFINITY, f32::min);
                let reason = format!(
                    "no vertex is within {most} m of the body; the nearest is {least:.4} m from it"
                );
                return Err(Error::EmptyPin { pin, reason });
            }
            plain.selection = Selection::Vertices(list);
        }
        Ok(plain)
    }

    /// The vertices that this would hold of a cloth that starts at `positions`.
    #[doc(hidden)]
    pub fn select(&self, positions: &[[f32; 3]]) -> Result<Vec<u32>> {
        self.select_as(0, positions, |_| true)
    }

    pub(crate) fn select_as(
        &self,
        pin: usize,
        positions: &[[f32; 3]],
        in_use: impl Fn(u32) -> bool,
    ) -> Result<Vec<u32>> {
        if let Some(sway) = self.sway {
            error::points("the sway amplitude of pin", &[sway.amplitude], "m")?;
            error::finite("the sway", &[sway.angular_frequency, sway.phase_step], "rad/s, rad")?;
        }
        self.motion.iter().try_for_each(Motion::validate)?;
        let name = |key: &str| format!("`{key}` of pin {pin}");
        let from = self.times[0].unwrap_or(0.0);
        error::not_negative(&name("from"), from, "s")?;
        let (until, expected) =
            (self.times[1].unwrap_or(f32::INFINITY), format!("after {from} (s)"));
        error::require(until > from, &name("until"), until, &expected)?;
        let count = positions.len();
        let empty = |reason| Err(Error::EmptyPin { pin, reason });
        match &self.selection {
            Selection::NearBody(_) => empty("no character wears the cloth".into()),
            Selection::Vertices(list) if list.is_empty() => empty("its list is empty".into()),
            Selection::Vertices(list) => match list.iter().find(|&&at| at as usize >= count) {
                Some(&index) => {
                    Err(Error::IndexOutOfRange { name: format!("pin {pin}"), index, count })
                }
                None => Ok(list.clone()),
            },
            &Selection::Top(depth) => {
                error::not_negative(&format!("the depth of pin {pin}"), depth, "m")?;
                // A stray vertex that no triangle uses is not the top of the cloth.
                let used = || (0..).zip(positions).filter(|vertex| in_use(vertex.0));
                let highest = used().map(|vertex| vertex.1[1]).fold(f32::MIN, f32::max);
                Ok(used().filter(|vertex| vertex.1[1] >= highest - depth).map(|it| it.0).collect())
            }
            Selection::Box(corners @ [min, max]) => {
                let numbers = !corners.as_flattened().iter().any(|part| part.is_nan());
                error::require(numbers, &format!("the box of pin {pin}"), corners, "numbers (m)")?;
                let holds = |at: &[f32; 3]| (0..3).all(|k| min[k] <= at[k] && at[k] <= max[k]);
                let inside = (0..).zip(positions).filter(|vertex| holds(vertex.1));
                let list: Vec<u32> = inside.map(|vertex| vertex.0).collect();
                if !list.is_empty() {
                    return Ok(list);
                }
                let [low, high] = bounds(positions.iter().copied().map(Vec3::from));
                empty(format!(
                    "its box spans {min:?} to {max:?} and holds no vertex; the cloth spans {low} to {high}"
                ))
            }
        }
    }
}
