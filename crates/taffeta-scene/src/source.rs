//! Tells kinds of file apart, and gets their text.

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use taffeta::Mesh;

use crate::error::{Error, ErrorKind, Result};
use crate::limits::{self, Limit};
use crate::obj;

/// Named so that they are refused as meshes, and not as broken scene files.
const OTHER_MESH_FORMATS: &[&str] =
    &["abc", "blend", "dae", "fbx", "glb", "gltf", "ply", "stl", "usd", "usda", "usdc", "usdz"];

/// Whether the path's extension is that of a mesh. Any other file is taken for a scene file.
pub fn is_mesh_file(path: impl AsRef<Path>) -> bool {
    let path = path.as_ref();
    has_extension(path, &["obj"]) || has_extension(path, OTHER_MESH_FORMATS)
}

/// Reads an OBJ file. The mesh keeps the number and order of its `v` lines.
pub fn read_mesh(path: impl AsRef<Path>) -> std::result::Result<Mesh, Error> {
    let path = path.as_ref();
    read(path, &limits::MESH_FILE)
        .and_then(|bytes| parse_mesh(path, &bytes))
        .map_err(|error| error.in_file(path.display()))
}

pub(crate) fn parse_mesh(path: &Path, bytes: &[u8]) -> Result<Mesh> {
    if has_extension(path, OTHER_MESH_FORMATS) {
        return Err(ErrorKind::Unsupported("a mesh format other than OBJ").into());
    }
    obj::parse(&decode(bytes, &limits::MESH_FILE)?)
}

pub(crate) fn read(path: &Path, limit: &Limit) -> Result<Vec<u8>> {
    let file = File::open(path).map_err(ErrorKind::Read)?;
    limit.check(file.metadata().map_err(ErrorKind::Read)?.len())?;
    // A pipe states no length, so the reading is bounded too.
    let mut bytes = Vec::new();
    file.take(limit.most + 1).read_to_end(&mut bytes).map_err(ErrorKind::Read)?;
    Ok(bytes)
}

pub(crate) fn decode<'a>(bytes: &'a [u8], limit: &Limit) -> Result<Cow<'a, str>> {
    limit.check(bytes.len())?;
    Ok(encoding_rs::UTF_8.decode(bytes).0)
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| extensions.iter().any(|e| found.eq_ignore_ascii_case(e)))
}
