//! Tells kinds of file apart, and gets their text.

use std::borrow::Cow;
use std::path::Path;

use crate::error::Result;
use crate::limits::Limit;

/// Named so that they are refused as meshes, and not as broken scene files.
const OTHER_MESH_FORMATS: &[&str] =
    &["abc", "blend", "dae", "fbx", "ply", "stl", "usd", "usda", "usdc", "usdz"];

/// The format of a mesh file.
#[derive(Clone, Copy)]
pub(crate) enum Format {
    Obj,
    Gltf,
    Other,
}

impl Format {
    pub fn of(path: &Path) -> Option<Self> {
        let formats = [
            (Self::Obj, &["obj"][..]),
            (Self::Gltf, &["glb", "gltf"]),
            (Self::Other, OTHER_MESH_FORMATS),
        ];
        formats.into_iter().find(|format| has_extension(path, format.1)).map(|format| format.0)
    }
}

/// Whether the path's extension is that of a mesh. Any other file is taken for a scene file.
pub fn is_mesh_file(path: impl AsRef<Path>) -> bool {
    Format::of(path.as_ref()).is_some()
}

pub(crate) fn decode<'a>(bytes: &'a [u8], limit: &Limit) -> Result<Cow<'a, str>> {
    limit.check(bytes.len())?;
    Ok(encoding_rs::UTF_8.decode(bytes).0)
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| extensions.iter().any(|e| found.eq_ignore_ascii_case(e)))
}
