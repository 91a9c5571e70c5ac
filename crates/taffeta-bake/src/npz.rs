//! NumPy's `.npz`: a zip of arrays, streamed so that memory does not grow with the bake's length.

use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};
use std::mem::ManuallyDrop;

use anyhow::Result;
use bytemuck::{bytes_of, cast_slice};
use taffeta::{Pose, Rope};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use crate::playback::{Frames, Playback};

/// The start of an array in version 1.0 of the format.
const NPY_MAGIC: &[u8] = b"\x93NUMPY\x01\x00";

/// A zip takes one array at a time, so the particles and the colliders wait in `scratch`.
pub fn write(
    playback: &mut Playback,
    frames: Frames,
    file: impl Write + Seek,
    scratch: [BufWriter<File>; 2],
) -> Result<()> {
    // Dropped after an error, it would try to finish the file, and print its own complaint.
    let mut zip = ManuallyDrop::new(ZipWriter::new(file));

    begin_array(&mut zip, "times", "f8", &[frames.count])?;
    for time in frames.times() {
        zip.write_all(bytes_of(&time))?;
    }

    let Joined { triangles, segments, vertices } = Joined::of(playback)?;
    begin_array(&mut zip, "triangles", "u4", &[triangles.len() as u64, 3])?;
    zip.write_all(cast_slice(&triangles))?;
    begin_array(&mut zip, "segments", "u4", &[segments.len() as u64, 2])?;
    zip.write_all(cast_slice(&segments))?;

    let [mut particles, mut poses] = scratch;
    let particles_shape = [frames.count, playback.world.stats().particles, 3];
    begin_array(&mut zip, "positions", "f4", &[frames.count, vertices.into(), 3])?;
    if vertices == 0 {
        begin_array(&mut zip, "particles", "f4", &particles_shape)?;
    }
    for time in frames.times() {
        let (frame, world) = (playback.read_at(time)?, &*playback.world);
        for cloth in world.cloths() {
            zip.write_all(cast_slice(&playback.tears.completed(cloth, frame.positions(cloth)?)))?;
        }
        let file: &mut dyn Write = if vertices == 0 { &mut *zip } else { &mut particles };
        for set in world.particle_sets() {
            file.write_all(cast_slice(frame.particles(set)?))?;
        }
        for collider in world.colliders() {
            let Pose { position, rotation, .. } = frame.pose(collider)?;
            poses.write_all(cast_slice(&[&position[..], &rotation].concat()))?;
        }
    }
    let poses_shape = [frames.count, playback.world.colliders().count() as u64, 7];
    let waiting = (vertices > 0).then_some(("particles", particles_shape, particles));
    for (name, shape, mut file) in waiting.into_iter().chain([("colliders", poses_shape, poses)]) {
        file.rewind()?;
        begin_array(&mut zip, name, "f4", &shape)?;
        io::copy(file.get_mut(), &mut *zip)?;
    }
    ManuallyDrop::into_inner(zip).finish()?;
    Ok(())
}

/// Writes an array's `.npy` header. Its items follow.
fn begin_array(
    zip: &mut ZipWriter<impl Write + Seek>,
    name: &str,
    item_type: &str,
    shape: &[u64],
) -> Result<()> {
    let options =
        SimpleFileOptions::default().compression_method(CompressionMethod::Stored).large_file(true);
    zip.start_file(format!("{name}.npy"), options)?;
    let shape: String = shape.iter().map(|length| format!("{length},")).collect();
    let header = format!("{{'descr': '<{item_type}', 'fortran_order': False, 'shape': ({shape})}}");
    // Padding starts the items at a multiple of 64 bytes, as the format asks.
    let before = NPY_MAGIC.len() + size_of::<u16>();
    let length = (before + header.len() + 1).next_multiple_of(64) - before;
    zip.write_all(NPY_MAGIC)?;
    zip.write_all(&u16::try_from(length)?.to_le_bytes())?;
    Ok(writeln!(zip, "{header:<0$}", length - 1)?)
}

/// Every cloth and rope, with indices into all their vertices.
#[derive(Default)]
struct Joined {
    triangles: Vec<[u32; 3]>,
    segments: Vec<[u32; 2]>,
    vertices: u32,
}

impl Joined {
    fn of(Playback { world, tears, .. }: &Playback) -> Result<Self> {
        let mut all = Self::default();
        for cloth in world.cloths() {
            let (info, first) = (world.cloth_info(cloth)?, all.vertices);
            let triangles = tears.triangles(cloth).unwrap_or(info.triangles);
            all.triangles.extend(triangles.iter().map(|it| it.map(|vertex| first + vertex)));
            let segments = info.rope.into_iter().flat_map(Rope::segments);
            all.segments.extend(segments.map(|it| it.map(|vertex| first + vertex)));
            all.vertices += u32::try_from(tears.completed(cloth, info.start).len())?;
        }
        Ok(all)
    }
}
