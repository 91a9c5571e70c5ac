//! Tells kinds of file apart, and gets their text.

use std::borrow::Cow;
use std::path::Path;

use percent_encoding::{CONTROLS, percent_encode};

use crate::error::{Error, Result};
use crate::limits::Limit;

/// Named so that they are refused as meshes, and not as broken scene files.
const OTHER_MESH_FORMATS: &[&str] =
    &["abc", "blend", "dae", "ply", "stl", "usd", "usda", "usdc", "usdz"];

/// How many bytes at its start tell a binary file from text.
const LOOKED_AT: usize = 256;

/// The format of a model or an animation.
#[derive(Clone, Copy)]
pub(crate) enum Format {
    Obj,
    Gltf,
    Fbx,
    Bvh,
    Other,
}

impl Format {
    pub fn of(path: &Path) -> Option<Self> {
        let formats = [
            (Self::Obj, &["obj"][..]),
            (Self::Gltf, &["glb", "gltf", "vrm", "vrma"]),
            (Self::Fbx, &["fbx"]),
            (Self::Bvh, &["bvh"]),
            (Self::Other, OTHER_MESH_FORMATS),
        ];
        formats.into_iter().find(|format| has_extension(path, format.1)).map(|format| format.0)
    }
}

/// Whether the path's extension is that of a mesh. Any other file is taken for a scene file.
pub fn is_mesh_file(path: impl AsRef<Path>) -> bool {
    Format::of(path.as_ref()).is_some()
}

/// Whether the path's extension is that of a format that holds animation alone.
pub fn is_animation_file(path: impl AsRef<Path>) -> bool {
    has_extension(path.as_ref(), &["bvh", "vrma"])
}

pub(crate) fn decode<'a>(bytes: &'a [u8], limit: &Limit) -> Result<Cow<'a, str>> {
    limit.check(bytes.len())?;
    let text = encoding_rs::UTF_8.decode(bytes).0;
    // Text may be padded with zeros at its end, but has none so early.
    let start = &text.as_bytes()[..text.trim_end_matches('\0').len().min(LOOKED_AT)];
    match start {
        [0, _, 0, _, ..] | [_, 0, _, 0, ..] if !start.windows(2).any(|two| two == [0, 0]) => {
            Err(Error::syntax("this is UTF-16 without a byte-order mark; save it as UTF-8"))
        }
        _ if start.contains(&0) => Err(Error::syntax(
            "this is a binary file, not text; a scene is TOML, and a model is OBJ, glTF, GLB, VRM or FBX",
        )),
        _ => Ok(text),
    }
}

/// Like [`decode`], but writes each byte that is not UTF-8 as `%E9`, so that names stay apart.
pub(crate) fn decode_escaping<'a>(bytes: &'a [u8], limit: &Limit) -> Result<Cow<'a, str>> {
    let text = decode(bytes, limit)?;
    let is_utf_16 = encoding_rs::Encoding::for_bom(bytes).is_some_and(|it| it.1 == 2);
    if is_utf_16 || !text.contains(char::REPLACEMENT_CHARACTER) {
        return Ok(text);
    }
    let pieces = bytes.utf8_chunks().flat_map(|chunk| {
        [chunk.valid()].into_iter().chain(percent_encode(chunk.invalid(), CONTROLS))
    });
    Ok(pieces.collect::<String>().into())
}

pub(crate) fn refuse_pointer(bytes: &[u8]) -> Result<()> {
    match bytes.starts_with(b"version https://git-lfs") {
        true => Err(Error::invalid("this is a Git LFS pointer; `git lfs pull` gets the model")),
        false => Ok(()),
    }
}

pub(crate) fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| extensions.iter().any(|e| found.eq_ignore_ascii_case(e)))
}
