//! Pins: the vertices of a cloth that the program holds.

mod track;

pub(crate) use track::{FASTEST, PinTrack, between};

use crate::Motion;
use crate::error::{self, Error, Result};
use crate::mesh::bounds;
use glam::Vec3;

/// Some vertices of a cloth, held where they start until
/// [`World::move_pins`](crate::World::move_pins) moves them, or carried by the character that
/// [wears](crate::Wear) the cloth.
#[derive(Clone, Debug, PartialEq)]
pub struct Pin {
    selection: Selection,
    sway: Option<Sway>,
    motion: Option<Motion>,
    joint: Option<u32>,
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
        Self { selection, sway: None, motion: None, joint: None }
    }

    /// Makes a pin of worn cloth follow this joint of its wearer rigidly, and not the skin.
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

    /// A pin that holds the same vertices and needs no wearer, given their distances from its body.
    pub(crate) fn on_wearer(&self, pin: usize, distances: &[f32], joints: usize) -> Result<Self> {
        if let Some(joint) = self.joint {
            error::index(&format!("the joint of pin {pin}"), joint as usize, joints, "joints")?;
        }
        let mut plain = Self { joint: None, ..self.clone() };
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

    fn select_as(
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
