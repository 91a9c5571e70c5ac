//! Opens a scene from the files that a page has fetched.

use std::io::{self, ErrorKind};
use std::path::Path;

use taffeta_scene::{Scene, Store};
use wasm_bindgen::prelude::*;
use web_sys::js_sys::Uint8Array;

use crate::document::Document;

#[wasm_bindgen(typescript_custom_section)]
const FILES_TYPE: &str = "
export interface Files {
  /** A file's bytes, why there are none, or `undefined` if it has yet to be fetched. */
  get(path: string): Uint8Array | string | undefined;
}";

#[wasm_bindgen]
extern "C" {
    /// The files at hand, by path.
    #[wasm_bindgen(typescript_type = "Files")]
    pub type Files;

    #[wasm_bindgen(method)]
    fn get(this: &Files, path: &str) -> JsValue;
}

impl Files {
    fn find(&self, path: &Path) -> io::Result<Uint8Array> {
        self.get(&path.to_string_lossy()).dyn_into().map_err(|other| match other.as_string() {
            Some(cause) => io::Error::new(ErrorKind::NotFound, cause),
            None => ErrorKind::WouldBlock.into(),
        })
    }
}

impl Store for Files {
    fn length(&self, path: &Path) -> io::Result<u64> {
        Ok(self.find(path)?.length().into())
    }

    fn bytes(&self, path: &Path, most: u64) -> io::Result<Vec<u8>> {
        let file = self.find(path)?;
        Ok(file.subarray(0, most.min(file.length().into()) as u32).to_vec())
    }

    fn has(&self, path: &Path) -> bool {
        !self.find(path).is_err_and(|error| error.kind() == ErrorKind::NotFound)
    }
}

/// A scene that is ready to be shown.
#[wasm_bindgen]
pub struct OpenScene(pub(super) Document);

#[wasm_bindgen]
impl OpenScene {
    /// Opens a built-in scene, a scene file or a model, with `KEY=VALUE` overrides.
    #[wasm_bindgen(constructor)]
    pub fn new(source: &str, overrides: Vec<String>, files: &Files) -> Result<Self, JsError> {
        let scene = Scene::open_from(files, Path::new(source), &overrides)?;
        // An edit reads them again.
        let copy =
            |path: &std::path::PathBuf| Some((path.clone(), files.find(path).ok()?.to_vec()));
        let bundle = scene.files().iter().filter_map(copy).collect();
        Ok(Self(Document::new(scene, Some(bundle))))
    }
}
