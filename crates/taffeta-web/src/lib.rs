//! The engine's bindings for JavaScript. The npm package in `web/` is their only caller: it checks
//! the form of every value first, and documents them. For other targets this crate is empty.

#![cfg(target_family = "wasm")]

mod engine;
mod options;
mod report;

use options::read_and;
use report::Result;
use taffeta_keys::RopeKeys;
use taffeta_keys::program::{MeshKeys, Selections, Sewing};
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
pub fn refine_mesh(mesh: JsValue, edge_length: f32) -> Result<JsValue> {
    let mesh = read_and(mesh, "mesh", |keys: MeshKeys| keys.mesh())?;
    Ok(report::refined(&mesh.refined(edge_length)?))
}

/// The mesh of a `pattern`, sewn around a `body`.
#[wasm_bindgen(js_name = sewPattern)]
pub fn sew_pattern(options: JsValue) -> Result<JsValue> {
    Ok(report::sewn(&read_and(options, "options", |keys: Sewing| keys.mesh())?))
}

/// The vertices and the strands that a rope's options come to.
#[wasm_bindgen(js_name = ropeStrands)]
pub fn rope_strands(options: JsValue) -> Result<JsValue> {
    Ok(report::strands(&read_and(options, "options", |keys: RopeKeys<u32>| keys.rope())?))
}

/// The vertices that each of some `pins` selects on a `mesh` or a `rope`.
#[wasm_bindgen(js_name = selectPins)]
pub fn select_pins(options: JsValue) -> Result<Vec<js_sys::Uint32Array>> {
    let each = read_and(options, "options", |keys: Selections| keys.vertices())?;
    Ok(each.iter().map(|vertices| vertices.as_slice().into()).collect())
}
