//! Learns whether the caller has submitted the encoder that a world was recorded into.
//!
//! A world waits for one encoder at a time. A second could be submitted without the first, and its
//! kernels would then run on buffers that were never filled, perhaps for ever.

use crate::error::{self, Error, Result};
use std::hash::{BuildHasher, RandomState};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};

#[derive(Clone, Copy, Default, PartialEq)]
enum State {
    #[default]
    Submitted,
    /// With the encoder's hash, since it cannot be cloned.
    Waiting(u64),
    /// The GPU's state no longer matches the host's.
    Dropped,
}

#[derive(Default)]
pub(super) struct Submissions {
    state: Arc<Mutex<State>>,
    hasher: RandomState,
    /// It is mapped for ever.
    mapped: OnceLock<wgpu::Buffer>,
}

impl Submissions {
    /// Starts to wait for an encoder, unless it does so already.
    pub fn expect(&self, device: &wgpu::Device, encoder: &wgpu::CommandEncoder) {
        let waiting = State::Waiting(self.hasher.hash_one(encoder));
        if std::mem::replace(&mut *lock(&self.state), waiting) == waiting {
            return;
        }
        let mapped = self.mapped.get_or_init(|| {
            device.create_buffer(&wgpu::BufferDescriptor {
                label: Some("receipt"),
                size: wgpu::MAP_ALIGNMENT,
                usage: wgpu::BufferUsages::MAP_READ,
                mapped_at_creation: true,
            })
        });
        let receipt = Receipt { state: self.state.clone(), outcome: State::Dropped };
        // wgpu tells when work is done, but not when it is submitted. It does turn down a second
        // mapping right then, through this callback alone.
        encoder.map_buffer_on_submit(mapped, wgpu::MapMode::Read, .., move |_| receipt.submit());
    }

    /// Fails while it waits for any encoder but this one.
    pub fn require_none_but(&self, encoder: Option<&wgpu::CommandEncoder>) -> Result<()> {
        match *lock(&self.state) {
            State::Submitted => Ok(()),
            State::Waiting(hash) if encoder.is_some_and(|it| self.hasher.hash_one(it) == hash) => {
                Ok(())
            }
            State::Waiting(_) => Err(misused("not submitted yet", "submitted before this call")),
            State::Dropped => Err(dropped()),
        }
    }

    pub fn check(&self) -> Result<()> {
        if *lock(&self.state) == State::Dropped { Err(dropped()) } else { Ok(()) }
    }
}

/// It lives in the caller's encoder, and tells what became of that.
struct Receipt {
    state: Arc<Mutex<State>>,
    outcome: State,
}

impl Receipt {
    fn submit(mut self) {
        self.outcome = State::Submitted;
    }
}

impl Drop for Receipt {
    fn drop(&mut self) {
        *lock(&self.state) = self.outcome;
    }
}

fn lock(state: &Mutex<State>) -> MutexGuard<'_, State> {
    state.lock().unwrap_or_else(|held| held.into_inner())
}

fn dropped() -> Error {
    misused("dropped", "submitted. Make a new world")
}

fn misused(was: &str, expected: &str) -> Error {
    error::invalid("the encoder that the world was recorded into", format_args!("{was}"), expected)
}
