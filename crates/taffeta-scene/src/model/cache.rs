//! Reads a mesh's vertices frame by frame, from a point cache or from numbered OBJ files.

use std::path::{Path, PathBuf};

use super::obj;
use crate::error::{Error, Result};
use crate::store::{self, Store};
use crate::{Numbering, limits, source};

const SIGNATURE: &[u8] = b"POINTCACHE2\0";
/// What programs count their frames from.
const FIRST_NUMBERS: [u64; 3] = [0, 1, 1001];

pub(crate) struct Recording {
    /// One frame after another.
    pub positions: Vec<[f32; 3]>,
    /// How many frames of the animation lie between two that were recorded.
    pub stride: f32,
    pub files: Vec<PathBuf>,
}

impl Recording {
    /// For a mesh with this many vertices.
    pub fn open(store: &dyn Store, path: &Path, vertices: usize) -> Result<Self> {
        let is = |extension| source::has_extension(path, &[extension]);
        match path.file_name().and_then(Numbering::of) {
            Some(numbering) if is("obj") => return sequence(store, path, &numbering, vertices),
            None if is("pc2") => store::read(store, path, &limits::CACHE_FILE)
                .and_then(|bytes| point_cache(&bytes, vertices))
                .map(|(positions, stride)| Self { positions, stride, files: vec![path.into()] }),
            _ => Err(Error::invalid(
                "a cache is a .pc2 file, or OBJ files with #### for their number",
            )),
        }
        .map_err(|error| error.in_file(path.display()))
    }
}

fn require_vertices(found: usize, vertices: usize) -> Result<()> {
    match found == vertices {
        true => Ok(()),
        false => {
            Err(Error::invalid(format!("it has {found} vertices, and the mesh has {vertices}")))
        }
    }
}

/// The positions, and the stride.
fn point_cache(bytes: &[u8], vertices: usize) -> Result<(Vec<[f32; 3]>, f32)> {
    source::refuse_pointer(bytes)?;
    limits::CACHE_FILE.check(bytes.len())?;
    let not_pc2 = || Error::syntax("this is not a PC2 file, which begins with POINTCACHE2");
    let [_version, points, _start, stride, frames, numbers @ ..] =
        bytes.strip_prefix(SIGNATURE).ok_or_else(not_pc2)?.as_chunks().0
    else {
        return Err(Error::syntax("the file is cut short in its header"));
    };
    let [points, frames] = [points, frames].map(|count| u32::from_le_bytes(*count) as usize);
    require_vertices(points, vertices)?;
    let (all, stride) = (numbers.as_chunks().0, f32::from_le_bytes(*stride));
    let Some(claimed) = all.get(..frames.saturating_mul(points)).filter(|_| frames > 0) else {
        let held = all.len() / points;
        return Err(Error::syntax(format!("it claims {frames} frames, and holds {held}")));
    };
    // Some writers leave the stride at 0.
    let stride = if stride.is_normal() && stride > 0.0 { stride } else { 1.0 };
    Ok((claimed.iter().map(|point| point.map(f32::from_le_bytes)).collect(), stride))
}

fn sequence(
    store: &dyn Store,
    path: &Path,
    numbering: &Numbering,
    vertices: usize,
) -> Result<Recording> {
    let file = |number: u64| path.with_file_name(numbering.name(number));
    let Some(first) = FIRST_NUMBERS.into_iter().find(|&number| store.has(&file(number))) else {
        let [zero, one, thousand] = FIRST_NUMBERS.map(|number| numbering.name(number));
        let cause = format!("there is no first file: {zero}, {one} or {thousand}");
        return Err(Error::invalid(cause).in_file(path.display()));
    };
    let mut recording = Recording { positions: Vec::new(), stride: 1.0, files: Vec::new() };
    for file in (first..).map(file).take_while(|file| store.has(file)) {
        let frame = limits::CACHED_VERTICES
            .check(recording.positions.len() + vertices)
            .and_then(|()| obj::positions(&store::read(store, &file, &limits::MESH_FILE)?))
            .and_then(|frame| require_vertices(frame.len(), vertices).map(|()| frame));
        recording.positions.extend(frame.map_err(|error| error.in_file(file.display()))?);
        recording.files.push(file);
    }
    let gap = first + recording.files.len() as u64;
    if store.has(&file(gap + 1)) {
        let cause = format!("it is missing, though {} follows", numbering.name(gap + 1));
        return Err(Error::invalid(cause).in_file(file(gap).display()));
    }
    Ok(recording)
}
