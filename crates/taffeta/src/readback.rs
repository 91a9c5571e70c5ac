//! Results on their way from the GPU to the host.

use crate::gpu::{Gpu, Mapping};
use crate::{Frame, Result, error};
use std::collections::VecDeque;
use std::pin::Pin;
use std::task::{Context, Poll, Waker, ready};

/// Puts the words of one buffer into a result.
type Fill<T> = Box<dyn FnOnce(&mut T, &[u32]) + Send + Sync>;

/// A [`Frame`] or a [`Snapshot`](crate::Snapshot) on its way from the GPU. The world can run on
/// meanwhile.
///
/// Ask each frame with [`try_take`](Self::try_take), await it, or outside a browser block with
/// `wait`.
#[must_use]
pub struct Readback<T = Frame> {
    gpu: Gpu,
    /// `None` once it has been taken.
    result: Option<Box<T>>,
    copies: VecDeque<(Mapping, Fill<T>)>,
}

impl<T> Readback<T> {
    /// With what the host knows of the result.
    pub(crate) fn new(gpu: &Gpu, known: T) -> Self {
        Self { gpu: gpu.clone(), result: Some(Box::new(known)), copies: VecDeque::new() }
    }

    /// Copies the first bytes of a buffer once the encoder has run. Copies are filled in in order.
    pub(crate) fn copy(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        source: &wgpu::Buffer,
        bytes: u64,
        fill: impl FnOnce(&mut T, &[u32]) + Send + Sync + 'static,
    ) {
        let staging = Mapping::staging(&self.gpu, bytes);
        self.copies
            .push_back((Mapping::start(&self.gpu, encoder, source, staging), Box::new(fill)));
    }

    /// The result, once, if it has arrived. It never blocks.
    pub fn try_take(&mut self) -> Result<Option<T>> {
        match self.progress(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(result) => result.map(Some),
            Poll::Pending => Ok(None),
        }
    }

    /// Blocks until the result has arrived.
    #[cfg(not(target_family = "wasm"))]
    pub fn wait(mut self) -> Result<T> {
        self.gpu.wait(None)?;
        if let Some(result) = self.try_take()? {
            return Ok(result);
        }
        // It would never come out of an encoder that is not submitted.
        self.gpu.require_own_queue("wait")?;
        self.gpu.require_in_order()?;
        pollster::block_on(self)
    }

    fn progress(&mut self, context: &mut Context) -> Poll<Result<T>> {
        self.gpu.poll()?;
        while let Some((mapping, _)) = self.copies.front_mut() {
            let words = ready!(mapping.poll(&self.gpu, context))?;
            if let (Some((_, fill)), Some(result)) = (self.copies.pop_front(), &mut self.result) {
                fill(result, &words);
            }
        }
        let taken = || error::invalid("the readback", "taken", "taken only once");
        Poll::Ready(self.result.take().map(|result| *result).ok_or_else(taken))
    }
}

impl<T> Future for Readback<T> {
    type Output = Result<T>;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<Self::Output> {
        let progress = self.progress(context);
        // A browser wakes the task by itself. A native device moves only when it is polled.
        if progress.is_pending() && cfg!(not(target_family = "wasm")) {
            context.waker().wake_by_ref();
        }
        progress
    }
}

impl<T> std::fmt::Debug for Readback<T> {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.debug_struct("Readback").finish_non_exhaustive()
    }
}
