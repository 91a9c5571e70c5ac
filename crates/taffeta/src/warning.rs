//! What a world reports without stopping.

use crate::mesh::{Topology, bounds};
use crate::{ClothId, Fabric, MeshReport};
use std::fmt;
use std::ops::RangeInclusive;

/// Something worth telling the user, from [`World::take_warnings`](crate::World::take_warnings).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Warning {
    /// A cloth turned non-finite or ran away, so it was put back, at rest, where it last was sound.
    #[non_exhaustive]
    RolledBack {
        /// The cloth.
        cloth: ClothId,
        /// How many ticks were undone since the last such warning.
        ticks: u32,
    },
    /// A mesh has flaws that the solver works around.
    #[non_exhaustive]
    MeshDefects {
        /// The cloth.
        cloth: ClothId,
        /// The flaws, counted.
        report: MeshReport,
    },
    /// A cloth or a character is so small or so large that its mesh may not be in metres.
    #[non_exhaustive]
    UnlikelySize {
        /// The cloth; none for a character.
        cloth: Option<ClothId>,
        /// The longest side of its box, in m.
        size: f32,
    },
    /// Under its present loads, a cloth is not given all of its fabric's stiffness. That is usual:
    /// most cloth is far stiffer than it takes to hide its stretch. See [`Stiffness`](crate::Stiffness).
    #[non_exhaustive]
    Softened {
        /// The cloth.
        cloth: ClothId,
        /// Its fabric.
        asked: Fabric,
        /// What it gets.
        delivered: Fabric,
    },
    /// Where a cloth's triangles are small, its short wrinkles get extra inertia, and move more
    /// slowly than they should. Its weight, its momentum and its shape at rest are not changed.
    #[non_exhaustive]
    AddedInertia {
        /// The cloth.
        cloth: ClothId,
        /// The length of the longest such wrinkle, from crest to crest, in m.
        below: f32,
    },
    /// A cloth is so stiff for the size of its triangles that it will not run in real time.
    #[non_exhaustive]
    Slow {
        /// The cloth.
        cloth: ClothId,
        /// The compute dispatches that it takes in a tick.
        dispatches: u32,
    },
    /// A cloth starts through itself, another cloth or a collider. It is led out, but a deep
    /// crossing may stay.
    #[non_exhaustive]
    StartsCrossed {
        /// The cloth.
        cloth: ClothId,
        /// How many of its parts pierce a triangle, lie exactly in one, or are inside a solid.
        crossings: u32,
    },
    /// More touched at once than there was room for. Nothing crossed, but those steps were rough,
    /// and the run no longer repeats bit for bit. The room grows, as far as the adapter allows.
    #[non_exhaustive]
    ContactOverflow {
        /// In how many steps, since the last such warning.
        steps: u32,
    },
    /// Contact gave way: cloth was pulled apart between its pins and something else, or so much was
    /// crushed into one place that not all of it could be checked.
    #[non_exhaustive]
    ContactOverload {
        /// In how many steps, since the last such warning.
        steps: u32,
    },
    /// A cloth has used up the room that it took for tears, as a whole or in one place, and tears no further.
    #[non_exhaustive]
    OutOfRoomToTear {
        /// The cloth.
        cloth: ClothId,
    },
    /// A snapshot was taken with other settings, another adapter or another release. The world goes
    /// on from its positions and speeds, but not with the bits of an unbroken run.
    #[non_exhaustive]
    InexactResume {},
}

/// In m: the sizes that a cloth is likely to have, and those of a character.
const LIKELY_SIZES: [RangeInclusive<f32>; 2] = [0.025..=25.0, 0.05..=10.0];

impl Warning {
    /// For the surface of a cloth, or else of a character.
    pub(crate) fn of_size(cloth: Option<ClothId>, surface: &Topology) -> Option<Self> {
        let [low, high] = bounds(surface.nodes.iter().copied());
        let size = (high - low).max_element();
        let is_likely = LIKELY_SIZES[usize::from(cloth.is_none())].contains(&size);
        (!is_likely).then_some(Self::UnlikelySize { cloth, size })
    }

    /// Whether most fabric gets it, so that it is a note and no fault.
    #[doc(hidden)]
    pub fn is_usual(&self) -> bool {
        matches!(self, Self::Softened { .. } | Self::AddedInertia { .. })
    }

    /// The cloth that this is about, if it is about one.
    pub fn cloth(&self) -> Option<ClothId> {
        match self {
            Self::RolledBack { cloth, .. }
            | Self::MeshDefects { cloth, .. }
            | Self::Softened { cloth, .. }
            | Self::AddedInertia { cloth, .. }
            | Self::Slow { cloth, .. }
            | Self::OutOfRoomToTear { cloth }
            | Self::StartsCrossed { cloth, .. } => Some(*cloth),
            Self::UnlikelySize { cloth, .. } => *cloth,
            Self::ContactOverflow { .. }
            | Self::ContactOverload { .. }
            | Self::InexactResume {} => None,
        }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::RolledBack { ticks, .. } => write!(
                out,
                "the cloth turned non-finite or ran away in {ticks} tick(s) and was rolled back; \
                 look for an extreme gravity, wind or pin motion"
            ),
            Self::MeshDefects { report, .. } => {
                write!(out, "the mesh has {}", report.defects().unwrap_or_default())
            }
            Self::UnlikelySize { cloth, size } => {
                let thing = if cloth.is_some() { "the cloth" } else { "a character" };
                let hint = match size {
                    ..1.0 => "if it was scaled from centimetres once too often, scale it by 100",
                    ..30.0 => "if its mesh is in decimetres, scale it by 0.1",
                    ..400.0 => "if its mesh is in centimetres, scale it by 0.01",
                    _ => "if its mesh is in millimetres, scale it by 0.001",
                };
                write!(
                    out,
                    "{thing} is {} m across, which suggests a wrong unit; {hint}",
                    figure(*size)
                )
            }
            Self::Softened { asked, delivered, .. } => {
                let ([warp, weft], [asked_warp, asked_weft]) = (delivered.stretch, asked.stretch);
                let kinds = [
                    ("warp stretch", warp, asked_warp, "N/m"),
                    ("weft stretch", weft, asked_weft, "N/m"),
                    ("shear", delivered.shear, asked.shear, "N/m"),
                    ("bend", delivered.bend, asked.bend, "N·m"),
                ];
                let phrase = |(name, got, asked, unit)| {
                    format!("{name} {} of {} {unit}", figure(got), figure(asked))
                };
                let short: Vec<_> =
                    kinds.into_iter().filter(|kind| kind.1 < kind.2).map(phrase).collect();
                write!(
                    out,
                    "it gets less stiffness than its fabric has: {}; its stretch stiffens as its \
                     loads grow, and stiffness = \"real\" asks for all of it",
                    short.join(", ")
                )
            }
            Self::AddedInertia { below, .. } => write!(
                out,
                "where its triangles are small, wrinkles shorter than {} mm get extra inertia, and \
                 move more slowly; its weight and its shape at rest are exact",
                figure(1e3 * below)
            ),
            Self::Slow { dispatches, .. } => write!(
                out,
                "the fabric is so stiff for triangles this small or thin that it will run very \
                 slowly (a tick takes {dispatches} dispatches); check the mesh's unit and the \
                 fabric's bend, or use a coarser, more even mesh"
            ),
            Self::StartsCrossed { crossings, .. } => write!(
                out,
                "the cloth starts in or through itself, another cloth or a collider, in {crossings} \
                 place(s); it is led out, but may stay caught where it is deep"
            ),
            Self::OutOfRoomToTear { .. } => write!(
                out,
                "the cloth is so shredded that it has used up its room for tears, and only stretches \
                 from now on; give it a higher tear_strain"
            ),
            Self::InexactResume {} => write!(
                out,
                "the snapshot was taken with other settings, another adapter or another release, so \
                 the run goes on from it closely, but not bit for bit"
            ),
            Self::ContactOverflow { steps } => write!(
                out,
                "contact ran out of room in {steps} step(s), so this run will not repeat bit for \
                 bit; the room grows by itself, as far as the adapter allows"
            ),
            Self::ContactOverload { steps } => write!(
                out,
                "contact gave way in {steps} step(s), so cloth may have crossed; look for pins or \
                 colliders that crush it or pull it apart, or a large thickness"
            ),
        }
    }
}

/// About three significant digits.
fn figure(value: f32) -> String {
    if (100.0..1e6).contains(&value) {
        format!("{value:.0}")
    } else if (1.0..100.0).contains(&value) {
        format!("{value:.1}")
    } else {
        format!("{value:.1e}")
    }
}
