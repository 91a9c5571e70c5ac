//! The engine's bindings for JavaScript. The npm package in `web/` is their only caller: it checks
//! the form of every value first, and documents them. For other targets this crate is empty.

#![cfg(target_family = "wasm")]

mod describe;
mod engine;
mod options;
mod report;

use options::Options;
use report::Result;
use wasm_bindgen::prelude::*;

/// The engine on one device.
#[wasm_bindgen]
pub struct Gpu(taffeta::Gpu);

#[wasm_bindgen]
impl Gpu {
    /// Opens what `navigator.gpu` is during this call. The device's callbacks are left alone.
    #[wasm_bindgen(unchecked_return_type = "Promise<Gpu>")]
    pub fn request() -> js_sys::Promise {
        use taffeta::interop::{gpu_from_device, wgpu};
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
        wasm_bindgen_futures::future_to_promise(async move {
            let adapter = instance.request_adapter(&Default::default()).await;
            let opened = adapter.map_err(JsError::from)?.request_device(&Default::default()).await;
            let (device, queue) = opened.map_err(JsError::from)?;
            Ok(Self(gpu_from_device(device, queue)).into())
        })
    }
}

/// Splits a mesh's triangles, onto a smooth surface through its vertices.
#[wasm_bindgen(js_name = refineMesh)]
pub fn refine_mesh(mesh: Options, edge_length: f32) -> Result<JsValue> {
    Ok(report::refined(&describe::mesh(&mesh).refined(edge_length)?))
}
