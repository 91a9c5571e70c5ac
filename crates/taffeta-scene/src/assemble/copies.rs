//! `copies`, of a cloth or of a character with what it wears.

use taffeta_keys::positive;

use super::bounds::extent;
use crate::copies::Copies;
use crate::error::{Error, Result, Under};
use crate::file::keys::CopyKeys;

/// Copies stand this many of their longest sides apart, so that they can swing without meeting.
const DEFAULT_SPACING_IN_SIDES: f32 = 2.5;

pub(super) fn count(keys: Option<&CopyKeys>) -> Result<u32> {
    match keys.map_or(1, |keys| keys.count) {
        0 => Err(Error::invalid("expected at least 1")).under("copies.count"),
        count => Ok(count),
    }
}

/// `positions` are those of the first.
pub(super) fn copies(keys: Option<&CopyKeys>, positions: &[[f32; 3]]) -> Result<Copies> {
    let spacing = match keys.map(|keys| &keys.spacing) {
        None => [0.0; 2],
        Some(None) => {
            [DEFAULT_SPACING_IN_SIDES * extent(positions.iter().copied()).max_element(); 2]
        }
        Some(Some(given)) => {
            let [across, along] = given.each().map(|it| positive(it, " m").under("copies.spacing"));
            [across?, along?]
        }
    };
    Ok(Copies { count: count(keys)?, spacing })
}
