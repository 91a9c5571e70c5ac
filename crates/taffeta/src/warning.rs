//! What a world reports without stopping.

use crate::{ClothId, MeshReport};
use std::fmt;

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
}

impl Warning {
    /// The cloth that this is about, if it is about one.
    pub fn cloth(&self) -> Option<ClothId> {
        match self {
            Self::RolledBack { cloth, .. } | Self::MeshDefects { cloth, .. } => Some(*cloth),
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
        }
    }
}
