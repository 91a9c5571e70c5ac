//! Reading the objects that the package has checked. A key that was not given is `None`.

use bytemuck::Pod;
use js_sys::{Array, Float32Array, Reflect, Uint32Array};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "object")]
    pub type Options;
}

impl Options {
    fn get<T: JsCast>(&self, key: &str) -> Option<T> {
        let value = Reflect::get(self, &key.into()).ok()?;
        (!value.is_undefined()).then(|| value.unchecked_into())
    }

    pub fn object(&self, key: &str) -> Option<Self> {
        self.get(key)
    }

    pub fn objects(&self, key: &str) -> Vec<Self> {
        let list = self.get::<Array>(key);
        list.iter().flat_map(Array::iter).map(JsCast::unchecked_into).collect()
    }

    pub fn number(&self, key: &str) -> Option<f32> {
        Some(self.get::<JsValue>(key)?.as_f64()? as f32)
    }

    pub fn index(&self, key: &str) -> Option<u32> {
        Some(self.get::<JsValue>(key)?.as_f64()? as u32)
    }

    pub fn flag(&self, key: &str) -> Option<bool> {
        self.get::<JsValue>(key)?.as_bool()
    }

    pub fn text(&self, key: &str) -> Option<String> {
        self.get::<JsValue>(key)?.as_string()
    }

    /// Floats, grouped into items such as points.
    pub fn floats<T: Pod>(&self, key: &str) -> Option<Vec<T>> {
        Some(bytemuck::cast_slice(&self.get::<Float32Array>(key)?.to_vec()).to_vec())
    }

    /// Indices, grouped into items such as triangles.
    pub fn indices<T: Pod>(&self, key: &str) -> Option<Vec<T>> {
        Some(bytemuck::cast_slice(&self.get::<Uint32Array>(key)?.to_vec()).to_vec())
    }

    /// One vector, quaternion or matrix.
    pub fn tuple<T: Pod>(&self, key: &str) -> Option<T> {
        self.floats(key)?.pop()
    }

    /// The `min` and the `max` of a box.
    pub fn corners(&self, key: &str) -> Option<[[f32; 3]; 2]> {
        let corners = self.object(key)?;
        Some([corners.tuple("min")?, corners.tuple("max")?])
    }
}

/// Keeps the default where no value was given.
pub fn assign<T>(field: &mut T, value: Option<T>) {
    if let Some(value) = value {
        *field = value;
    }
}
