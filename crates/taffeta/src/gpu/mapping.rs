//! Reading a buffer back without waiting for it.

use super::Gpu;
use crate::Result;
use futures_channel::oneshot;
use std::pin::Pin;
use std::task::{Context, Poll, Waker, ready};

/// A staging buffer on its way to the host.
pub(crate) struct Mapping {
    pub buffer: wgpu::Buffer,
    done: oneshot::Receiver<Result<(), wgpu::BufferAsyncError>>,
}

impl Mapping {
    pub fn staging(gpu: &Gpu, bytes: u64) -> wgpu::Buffer {
        gpu.buffer("staging", bytes, wgpu::BufferUsages::MAP_READ)
    }

    /// Copies the start of `source` into all of `staging`, and maps it once the encoder has run.
    pub fn start(
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        source: &wgpu::Buffer,
        staging: wgpu::Buffer,
    ) -> Self {
        let (sender, done) = oneshot::channel();
        // Otherwise the sender is dropped, and `poll` gives the failure.
        if gpu.check().is_ok() {
            encoder.copy_buffer_to_buffer(source, 0, &staging, 0, staging.size());
            encoder.map_buffer_on_submit(&staging, wgpu::MapMode::Read, .., move |result| {
                // Nobody listens if the read was given up.
                sender.send(result).ok();
            });
        }
        Self { buffer: staging, done }
    }

    /// The contents, once: this unmaps the buffer for its next use.
    pub fn poll<T: bytemuck::Pod>(
        &mut self,
        gpu: &Gpu,
        context: &mut Context,
    ) -> Poll<Result<Vec<T>>> {
        let mapped = ready!(Pin::new(&mut self.done).poll(context));
        let view = matches!(mapped, Ok(Ok(()))).then(|| self.buffer.get_mapped_range(..).ok());
        let Some(view) = view.flatten() else {
            // An encoder that was dropped spoils its world, but not the device.
            let lose = || gpu.lose("a buffer could not be read back");
            return Poll::Ready(Err(gpu.check().err().unwrap_or_else(lose)));
        };
        let items = bytemuck::pod_collect_to_vec(&view);
        drop(view);
        self.buffer.unmap();
        Poll::Ready(Ok(items))
    }

    #[cfg(test)]
    pub fn read_now<T: bytemuck::Pod>(gpu: &Gpu, source: &wgpu::Buffer) -> Vec<T> {
        let mut encoder = gpu.encoder();
        let mut mapping = Self::start(gpu, &mut encoder, source, Self::staging(gpu, source.size()));
        encoder.submit();
        gpu.wait(None).unwrap();
        mapping.try_take(gpu).unwrap().unwrap()
    }

    pub fn try_take<T: bytemuck::Pod>(&mut self, gpu: &Gpu) -> Option<Result<Vec<T>>> {
        match self.poll(gpu, &mut Context::from_waker(Waker::noop())) {
            Poll::Ready(result) => Some(result),
            Poll::Pending => None,
        }
    }
}
