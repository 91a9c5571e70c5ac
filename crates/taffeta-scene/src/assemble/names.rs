//! Finds a clip, a joint or a character by its name or its place.

use crate::error::{Error, Result, unknown_name};
use crate::file::Choice;

/// Case matters only where it tells two names apart.
pub(super) fn place_of(what: &'static str, name: &str, known: &[&str]) -> Result<usize> {
    let folded = name.trim().to_lowercase();
    let is_alike = |known: &&str| !folded.is_empty() && known.trim().to_lowercase() == folded;
    let exact = known.iter().position(|known| !name.is_empty() && *known == name);
    exact
        .or_else(|| known.iter().position(is_alike))
        .ok_or_else(|| unknown_name(what, name, known.iter().copied()))
}

pub(super) fn chosen(what: &'static str, choice: &Choice, known: &[&str]) -> Result<Option<usize>> {
    match choice {
        Choice::None => Ok(None),
        Choice::Name(name) => place_of(what, name, known).map(Some),
        &Choice::Place(place) if place < known.len() => Ok(Some(place)),
        Choice::Place(place) => Err(Error::invalid(format!(
            "there is no {what} {place}: there are {}, counted from 0",
            known.len()
        ))),
    }
}
