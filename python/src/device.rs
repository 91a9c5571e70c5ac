//! The one GPU of the process, which its worlds share with their compiled kernels.

use std::process;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use pyo3::prelude::*;
use taffeta::Gpu;
use taffeta::interop::{self, wgpu};

use crate::error::{Error, Result};

/// The process that first asked for the GPU, or 0.
static OWNER: AtomicU32 = AtomicU32::new(0);
static GPU: Mutex<Option<Gpu>> = Mutex::new(None);

/// A forked child has the driver's memory and locks, but not its threads, so any call could hang.
pub fn is_forked() -> bool {
    ![0, process::id()].contains(&OWNER.load(Ordering::SeqCst))
}

pub fn refuse_fork() -> Result<()> {
    if is_forked() {
        return Err(Error::runtime(
            "the GPU was opened before this process was forked, and cannot be used in it; start \
             processes with multiprocessing's \"spawn\", or fork before the first world is made",
        ));
    }
    Ok(())
}

fn claim() -> Result<MutexGuard<'static, Option<Gpu>>> {
    refuse_fork()?;
    OWNER.store(process::id(), Ordering::SeqCst);
    Ok(GPU.lock().unwrap_or_else(PoisonError::into_inner))
}

/// Opens it if there is none yet, or if it was lost.
pub fn gpu() -> Result<Gpu> {
    let mut shared = claim()?;
    match shared.as_ref().filter(|gpu| gpu.check().is_ok()) {
        Some(gpu) => Ok(gpu.clone()),
        None => Ok(shared.insert(Gpu::new()?).clone()),
    }
}

/// Makes new worlds use the GPU at this place among the machine's fastest kind. Ray hands out GPUs
/// through `CUDA_VISIBLE_DEVICES`, which Vulkan does not read.
#[pyfunction]
pub fn choose_gpu(py: Python<'_>, place: usize) -> Result<()> {
    py.detach(|| {
        let mut shared = claim()?;
        if shared.as_ref().is_none_or(|gpu| gpu.check().is_err()) {
            *shared = Some(pollster::block_on(open(place))?);
        }
        Ok(())
    })
}

async fn open(place: usize) -> Result<Gpu> {
    let instance =
        wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let power_preference = wgpu::PowerPreference::HighPerformance;
    let options = wgpu::RequestAdapterOptions { power_preference, ..Default::default() };
    // The engine's own attempt says what to install.
    let Ok(fastest) = instance.request_adapter(&options).await else { return Ok(Gpu::new()?) };
    let kind = fastest.get_info();
    let mut alike = instance.enumerate_adapters(kind.backend.into()).await;
    alike.retain(|adapter| adapter.get_info().device_type == kind.device_type);
    // A container may see fewer GPUs than its machine numbers.
    let adapter = alike.get(place % alike.len().max(1)).unwrap_or(&fastest);
    let opened = adapter.request_device(&interop::device_descriptor(adapter)).await;
    let (device, queue) =
        opened.map_err(|cause| Error::runtime(format!("cannot open GPU {place}: {cause}")))?;

    let gpu = interop::gpu_from_device(device, queue);
    let (lost, failed, device) = (gpu.clone(), gpu.clone(), interop::device(&gpu));
    device.set_device_lost_callback(move |_, reason| interop::report_device_lost(&lost, &reason));
    device.on_uncaptured_error(Arc::new(move |cause| {
        interop::report_device_lost(&failed, &interop::with_advice(&cause));
    }));
    Ok(gpu)
}
