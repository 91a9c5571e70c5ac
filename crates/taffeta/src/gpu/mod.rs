//! The device, and the small tools that every stage uses on it.

mod advice;
mod kernel;
mod link;
mod mapping;
mod pool;
mod route;
pub(crate) mod rows;
mod shared;
mod stopwatch;
mod submissions;
#[cfg(test)]
mod translation;

pub use advice::with_advice;
use kernel::Kernels;
pub(crate) use kernel::{Kernel, LANES, Named, Recorder, Stage};
pub(crate) use link::{Shader, wgsl};
pub(crate) use mapping::Mapping;
pub(crate) use pool::{AnyPool, Cache, Pool, Table, in_rows_of_four};
pub(crate) use route::Encoder;
use route::Route;
pub(crate) use shared::{Shared, shared_struct};
pub use stopwatch::Stopwatch;

use crate::error::{self, Error, Result};
use std::sync::{Arc, Mutex, OnceLock};

/// The device that suits Taffeta best: the adapter's own limits, and timestamps if it has them.
/// Any device with WebGPU's default limits also works.
pub fn device_descriptor(adapter: &wgpu::Adapter) -> wgpu::DeviceDescriptor<'static> {
    wgpu::DeviceDescriptor {
        label: Some("taffeta"),
        required_features: adapter.features() & wgpu::Features::TIMESTAMP_QUERY,
        required_limits: adapter.limits(),
        ..Default::default()
    }
}

/// A GPU to run worlds on. Clones are cheap, and share the device.
#[derive(Clone)]
pub struct Gpu {
    pub(crate) device: wgpu::Device,
    pub(crate) queue: wgpu::Queue,
    pub(crate) kind: wgpu::DeviceType,
    name: Arc<str>,
    failure: Arc<OnceLock<Error>>,
    kernels: Arc<Mutex<Kernels>>,
    route: Arc<Route>,
}

impl Gpu {
    /// Opens the fastest GPU, with all that it offers.
    #[cfg(not(target_family = "wasm"))]
    pub fn new() -> Result<Self> {
        pollster::block_on(Self::request())
    }

    /// Opens the fastest GPU, held to WebGPU's default limits: the least that a browser gives.
    #[cfg(not(target_family = "wasm"))]
    pub fn with_default_limits() -> Result<Self> {
        pollster::block_on(Self::open(Some(wgpu::Limits::default())))
    }

    /// Opens the fastest GPU without blocking, in a browser too.
    pub async fn request() -> Result<Self> {
        Self::open(None).await
    }

    async fn open(limits: Option<wgpu::Limits>) -> Result<Self> {
        let no_adapter = |detail: String| Error::NoAdapter { detail };
        let instance =
            wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::HighPerformance,
            ..Default::default()
        };
        let adapter = instance.request_adapter(&options).await;
        let adapter = adapter.map_err(|cause| no_adapter(cause.to_string()))?;
        let mut descriptor = device_descriptor(&adapter);
        descriptor.required_limits = limits.unwrap_or(descriptor.required_limits);
        let opened = adapter.request_device(&descriptor).await;
        let (device, queue) = opened.map_err(|cause| no_adapter(cause.to_string()))?;

        let gpu = Self::from_device(device, queue);
        let failure = gpu.failure.clone();
        gpu.device.set_device_lost_callback(move |kind, message| {
            let reason = if message.is_empty() { format!("{kind:?}") } else { message };
            failure.get_or_init(|| Error::DeviceLost { reason });
        });
        let failure = gpu.failure.clone();
        gpu.device.on_uncaptured_error(Arc::new(move |cause| {
            failure.get_or_init(|| Error::Gpu { message: with_advice(&cause) });
        }));
        Ok(gpu)
    }

    pub(crate) fn from_device(device: wgpu::Device, queue: wgpu::Queue) -> Self {
        let info = device.adapter_info();
        Self {
            device,
            queue,
            kind: info.device_type,
            name: if info.name.is_empty() { "WebGPU".into() } else { info.name.into() },
            failure: Arc::default(),
            kernels: Arc::default(),
            route: Arc::default(),
        }
    }

    /// The adapter's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether the device can time its own work.
    pub fn has_timestamps(&self) -> bool {
        self.device.features().contains(wgpu::Features::TIMESTAMP_QUERY)
    }

    /// Fails once the device is lost or has refused work, or recorded work went astray.
    #[doc(hidden)]
    pub fn check(&self) -> Result<()> {
        self.failure.get().cloned().map_or_else(|| self.route.submissions.check(), Err)
    }

    /// Records the loss, and returns the first failure, which is the cause of any later one.
    pub(crate) fn lose(&self, reason: &str) -> Error {
        let reason = reason.into();
        self.failure.get_or_init(|| Error::DeviceLost { reason }).clone()
    }

    /// Runs the callbacks of finished work.
    pub(crate) fn poll(&self) -> Result<()> {
        self.maintain(wgpu::PollType::Poll)
    }

    /// Blocks until a submission, or all of them, has finished. In a browser it returns at once.
    pub(crate) fn wait(&self, submission_index: Option<wgpu::SubmissionIndex>) -> Result<()> {
        self.maintain(wgpu::PollType::Wait { submission_index, timeout: None })
    }

    fn maintain(&self, how: wgpu::PollType) -> Result<()> {
        self.check()?;
        // wgpu panics when the driver reports the loss of the device during a poll.
        let poll = std::panic::AssertUnwindSafe(|| self.device.poll(how));
        match std::panic::catch_unwind(poll) {
            Ok(Ok(_)) => self.check(),
            Ok(Err(cause)) => Err(self.lose(&cause.to_string())),
            Err(_) => Err(self.lose("the driver stopped answering")),
        }
    }

    /// Refuses a storage buffer that the device could not bind, before anything is allocated.
    pub(crate) fn require_capacity(&self, label: &str, bytes: u64) -> Result<()> {
        let what = format!("the bytes of {label} in one buffer of {}", self.name);
        error::at_most(&what, bytes, self.largest_buffer())
    }

    /// The bytes of the largest storage buffer that the device can bind.
    pub(crate) fn largest_buffer(&self) -> u64 {
        let limits = self.device.limits();
        limits.max_storage_buffer_binding_size.min(limits.max_buffer_size)
    }

    pub(crate) fn buffer(
        &self,
        label: &str,
        bytes: u64,
        usage: wgpu::BufferUsages,
    ) -> wgpu::Buffer {
        let buffer = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size: bytes,
            usage: usage | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        self.first_use(|| self.queue.write_buffer(&buffer, 0, &[]));
        buffer
    }

    /// A lost device hands out invalid objects in silence. Using one is then an error, which on the
    /// caller's device would panic. A browser never does, and answers too late to ask.
    fn first_use<T>(&self, action: impl FnOnce() -> T) -> T {
        #[cfg(not(target_family = "wasm"))]
        let scope = self.device.push_error_scope(wgpu::ErrorFilter::Validation);
        let result = action();
        #[cfg(not(target_family = "wasm"))]
        if pollster::block_on(scope.pop()).is_some() {
            self.lose("it makes no more buffers or pipelines");
        }
        result
    }

    /// Zeroed storage. It is never empty, since an empty buffer cannot be bound.
    pub(crate) fn storage(&self, label: &str, bytes: u64) -> wgpu::Buffer {
        use wgpu::BufferUsages as Usage;
        let usage = Usage::STORAGE | Usage::COPY_SRC | Usage::VERTEX | Usage::INDEX;
        self.buffer(label, bytes.max(256), usage)
    }

    pub(crate) fn storage_with<T: bytemuck::Pod>(&self, label: &str, items: &[T]) -> wgpu::Buffer {
        let buffer = self.storage(label, size_of_val(items) as u64);
        self.write(&buffer, 0, items);
        buffer
    }

    /// A uniform that a stage may also write.
    pub(crate) fn writable_uniform<T>(&self, label: &str) -> wgpu::Buffer {
        let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::STORAGE;
        self.buffer(label, size_of::<T>() as u64, usage)
    }

    pub(crate) fn uniform<T>(&self, label: &str) -> wgpu::Buffer {
        self.buffer(label, size_of::<T>() as u64, wgpu::BufferUsages::UNIFORM)
    }
}

impl std::fmt::Debug for Gpu {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.debug_tuple("Gpu").field(&self.name).finish()
    }
}
