//! Finds a clip or a character by its name or its place.

use crate::error::{Error, Result};
use crate::file::Choice;
use crate::names::place_of;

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
