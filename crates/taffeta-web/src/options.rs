//! The objects that the package has checked, for the reader of keys.

use js_sys::{Array, Float32Array, Object, Uint32Array};
use serde::de::DeserializeOwned;
use taffeta_keys::{Result, Value, View};
use wasm_bindgen::prelude::*;

/// `name` is what errors call the value.
pub fn read<T: DeserializeOwned>(value: JsValue, name: &str) -> Result<T> {
    read_and(value, name, Ok)
}

/// Reads a description, and makes something of it.
pub fn read_and<Keys: DeserializeOwned, T>(
    value: JsValue,
    name: &str,
    make: impl FnOnce(Keys) -> Result<T>,
) -> Result<T> {
    taffeta_keys::read(Js(value)).and_then(make).map_err(|error| error.under(name))
}

#[derive(Clone)]
struct Js(JsValue);

impl Value for Js {
    fn view(&self) -> Result<View<Self>> {
        let value = &self.0;
        Ok(if let Some(number) = value.as_f64() {
            View::Number(number)
        } else if let Some(flag) = value.as_bool() {
            View::Flag(flag)
        } else if let Some(text) = value.as_string() {
            View::Text(text)
        } else if let Some(floats) = value.dyn_ref::<Float32Array>() {
            View::Packed(bytemuck::cast_slice(&floats.to_vec()).into())
        } else if let Some(indices) = value.dyn_ref::<Uint32Array>() {
            View::Packed(bytemuck::cast_slice(&indices.to_vec()).into())
        } else if let Some(items) = value.dyn_ref::<Array>() {
            View::List(items.iter().map(Self).collect())
        } else if value.is_object() {
            View::Table(Object::entries(value.unchecked_ref()).iter().filter_map(entry).collect())
        } else {
            View::Other("nothing")
        })
    }

    fn written(&self) -> String {
        format!("{:?}", self.0)
    }
}

/// With its key as Rust spells it. One that is undefined was not given.
fn entry(pair: JsValue) -> Option<(String, Js)> {
    let pair: Array = pair.unchecked_into();
    let (mut key, value) = (String::new(), pair.get(1));
    for letter in pair.get(0).as_string()?.chars() {
        key.extend(letter.is_ascii_uppercase().then_some('_'));
        key.push(letter.to_ascii_lowercase());
    }
    (!value.is_undefined()).then_some((key, Js(value)))
}
