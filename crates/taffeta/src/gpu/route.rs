//! Where a world's commands go: to the queue, or into an encoder that the caller will submit.

use super::Gpu;
use super::submissions::Submissions;
use crate::error::{self, Result};
use std::ops::{Deref, DerefMut};
use std::sync::{Mutex, MutexGuard};

/// Each world has its own, which its clones of the [`Gpu`] share.
#[derive(Default)]
pub(super) struct Route {
    recording: Mutex<Option<Recording>>,
    pub submissions: Submissions,
}

struct Recording {
    /// The caller's. `None` while an [`Encoder`] has it.
    encoder: Option<wgpu::CommandEncoder>,
    /// Staged, and not yet copied: from, to, and the offset there.
    writes: Vec<(wgpu::Buffer, wgpu::Buffer, u64)>,
}

impl Route {
    fn recording(&self) -> MutexGuard<'_, Option<Recording>> {
        self.recording.lock().unwrap_or_else(|held| held.into_inner())
    }
}

impl Gpu {
    /// The same device, with a route of its own.
    pub(crate) fn for_world(&self) -> Self {
        Self { route: Default::default(), ..self.clone() }
    }

    /// Sends all commands and writes of `work` into the caller's encoder.
    pub(crate) fn record<T>(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        work: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        self.check()?;
        self.require_own_queue("interop::record")?;
        self.route.submissions.require_none_but(Some(encoder))?;
        let stand_in = self.device.create_command_encoder(&Default::default());
        let lent = Some(std::mem::replace(encoder, stand_in));
        *self.route.recording() = Some(Recording { encoder: lent, writes: Vec::new() });
        let _loan = Loan { gpu: self, home: encoder };
        work()
    }

    pub(crate) fn is_recording(&self) -> bool {
        self.route.recording().is_some()
    }

    /// Refuses a call that cannot be recorded.
    pub(crate) fn require_own_queue(&self, call: &str) -> Result<()> {
        let (name, inside) = (format!("the call of {call}"), "inside interop::record");
        error::require(!self.is_recording(), &name, format_args!("{inside}"), "outside of it")
    }

    /// Refuses work that would reach the GPU ahead of what was recorded before it. Every public call
    /// that can give the GPU work asks this before it changes anything.
    pub(crate) fn require_in_order(&self) -> Result<()> {
        self.check()?;
        if self.is_recording() { Ok(()) } else { self.route.submissions.require_none_but(None) }
    }

    /// Writes items from an index on, ahead of the next [`Encoder`]'s commands.
    pub(crate) fn write<T: bytemuck::Pod>(&self, buffer: &wgpu::Buffer, first: usize, items: &[T]) {
        if items.is_empty() || self.failure.get().is_some() {
            return;
        }
        let (offset, bytes) = ((first * size_of::<T>()) as u64, bytemuck::cast_slice(items));
        match &mut *self.route.recording() {
            None => self.queue.write_buffer(buffer, offset, bytes),
            // The queue's writes all come before the caller's encoder, so each needs its own buffer.
            Some(recording) => {
                let staged = self.buffer("write", bytes.len() as u64, wgpu::BufferUsages::COPY_SRC);
                if self.failure.get().is_none() {
                    self.queue.write_buffer(&staged, 0, bytes);
                    recording.writes.push((staged, buffer.clone(), offset));
                }
            }
        }
    }

    /// A world has one open at a time. Its commands must not touch what is written while it is open,
    /// since the two routes order those differently.
    pub(crate) fn encoder(&self) -> Encoder {
        let lent = self.route.recording().as_mut().map(|recording| {
            let mut encoder = recording.encoder.take().expect("only one encoder is open");
            self.route.submissions.expect(&self.device, &encoder);
            for (staged, buffer, offset) in recording.writes.drain(..) {
                encoder.copy_buffer_to_buffer(&staged, 0, &buffer, offset, staged.size());
            }
            encoder
        });
        let is_lent = lent.is_some();
        let inner = lent.unwrap_or_else(|| self.device.create_command_encoder(&Default::default()));
        Encoder { gpu: self.clone(), inner: Some(inner), is_lent }
    }
}

/// Gives the caller's encoder back, after a panic too.
struct Loan<'a> {
    gpu: &'a Gpu,
    home: &'a mut wgpu::CommandEncoder,
}

impl Drop for Loan<'_> {
    fn drop(&mut self) {
        let route = &self.gpu.route;
        let has_writes = route.recording().as_ref().is_some_and(|it| !it.writes.is_empty());
        if has_writes {
            self.gpu.encoder().submit();
        }
        if let Some(encoder) = route.recording().take().and_then(|recording| recording.encoder) {
            *self.home = encoder;
        }
    }
}

/// A new command encoder, or the caller's.
pub(crate) struct Encoder {
    gpu: Gpu,
    /// `None` only as it ends.
    inner: Option<wgpu::CommandEncoder>,
    is_lent: bool,
}

impl Encoder {
    /// Submits it, unless that is for the caller to do.
    pub fn submit(mut self) {
        if let Some(own) = self.inner.take_if(|_| !self.is_lent) {
            self.gpu.queue.submit([own.finish()]);
        }
    }
}

impl Drop for Encoder {
    fn drop(&mut self) {
        if self.is_lent
            && let Some(recording) = &mut *self.gpu.route.recording()
        {
            recording.encoder = self.inner.take();
        }
    }
}

impl Deref for Encoder {
    type Target = wgpu::CommandEncoder;

    fn deref(&self) -> &Self::Target {
        self.inner.as_ref().expect("it has not ended")
    }
}

impl DerefMut for Encoder {
    fn deref_mut(&mut self) -> &mut Self::Target {
        self.inner.as_mut().expect("it has not ended")
    }
}
