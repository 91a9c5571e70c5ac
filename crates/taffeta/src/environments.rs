//! The parts of a world that never meet.

use crate::error::{Error, Result};
use crate::ids::{EnvironmentId, new_id};
use std::ops::Range;

/// Ids rise, so a thing is in the last environment that was added before it. Those that come before any
/// are in the one numbered 0.
#[derive(Default)]
pub(crate) struct Environments(Vec<EnvironmentId>);

impl Environments {
    pub fn add(&mut self) -> EnvironmentId {
        let id = EnvironmentId(new_id());
        self.0.push(id);
        id
    }

    pub fn all(&self) -> &[EnvironmentId] {
        &self.0
    }

    /// That of the thing with this id.
    pub fn number_of(&self, thing: u64) -> u32 {
        self.0.partition_point(|it| it.0 <= thing) as u32
    }

    /// The ids that the things of a thing's environment may have.
    pub fn around(&self, thing: u64) -> Range<u64> {
        let (earlier, later) = self.0.split_at(self.number_of(thing) as usize);
        earlier.last().map_or(0, |it| it.0)..later.first().map_or(u64::MAX, |it| it.0)
    }

    /// Likewise for the one that takes what is added now.
    pub fn newest(&self) -> Range<u64> {
        self.around(u64::MAX)
    }

    pub fn things_of(&self, environment: EnvironmentId) -> Result<Range<u64>> {
        self.0.binary_search(&environment).map_err(|_| Error::Removed)?;
        Ok(self.around(environment.0))
    }
}

/// Where the items of one environment start and end, among some that are in the order of theirs.
pub(crate) fn run_of(environment: u32, all: &[u32]) -> Range<usize> {
    all.partition_point(|&it| it < environment)..all.partition_point(|&it| it <= environment)
}
