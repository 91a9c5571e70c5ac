//! NumPy's `.npz`: a zip of arrays, streamed so that memory does not grow with the bake's length.

use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};
use std::mem::ManuallyDrop;

use anyhow::Result;
use bytemuck::{bytes_of, cast_slice};
use taffeta::{Frame, World};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use crate::playback::{Frames, Playback};

/// The start of an array in version 1.0 of the format.
const NPY_MAGIC: &[u8] = b"\x93NUMPY\x01\x00";

/// `scratch` holds the particles for a while, if the scene has cloth too.
pub fn write(
    playback: &mut Playback,
    frames: Frames,
    file: impl Write + Seek,
    mut scratch: BufWriter<File>,
) -> Result<()> {
    // Dropped after an error, it would try to finish the file, and print its own complaint.
    let mut zip = ManuallyDrop::new(ZipWriter::new(file));
    begin_array(&mut zip, "times", "f8", &[frames.count])?;
    for time in frames.times() {
        zip.write_all(bytes_of(&time))?;
    }
    let (triangles, vertices) = joined_triangles(playback.world)?;
    begin_array(&mut zip, "triangles", "u4", &[triangles.len() as u64, 3])?;
    zip.write_all(cast_slice(&triangles))?;

    // A zip takes one array at a time, so only one of the two can go straight into it.
    let particles_shape = [frames.count, playback.world.stats().particles, 3];
    begin_array(&mut zip, "positions", "f4", &[frames.count, vertices.into(), 3])?;
    if vertices == 0 {
        begin_array(&mut zip, "particles", "f4", &particles_shape)?;
        for time in frames.times() {
            write_particles(&playback.read_at(time)?, playback.world, &mut *zip)?;
        }
    } else {
        for time in frames.times() {
            let frame = playback.read_at(time)?;
            for cloth in playback.world.cloths() {
                zip.write_all(cast_slice(frame.positions(cloth)?))?;
            }
            write_particles(&frame, playback.world, &mut scratch)?;
        }
        scratch.rewind()?;
        begin_array(&mut zip, "particles", "f4", &particles_shape)?;
        io::copy(scratch.get_mut(), &mut *zip)?;
    }
    ManuallyDrop::into_inner(zip).finish()?;
    Ok(())
}

/// Writes an array's `.npy` header. Its items follow, in the machine's byte order.
fn begin_array(
    zip: &mut ZipWriter<impl Write + Seek>,
    name: &str,
    item_type: &str,
    shape: &[u64],
) -> Result<()> {
    let options =
        SimpleFileOptions::default().compression_method(CompressionMethod::Stored).large_file(true);
    zip.start_file(format!("{name}.npy"), options)?;
    let order = if cfg!(target_endian = "little") { '<' } else { '>' };
    let shape: String = shape.iter().map(|length| format!("{length},")).collect();
    let header =
        format!("{{'descr': '{order}{item_type}', 'fortran_order': False, 'shape': ({shape})}}");
    // Padding starts the items at a multiple of 64 bytes, as the format asks.
    let before = NPY_MAGIC.len() + size_of::<u16>();
    let length = (before + header.len() + 1).next_multiple_of(64) - before;
    zip.write_all(NPY_MAGIC)?;
    zip.write_all(&u16::try_from(length)?.to_le_bytes())?;
    Ok(writeln!(zip, "{header:<0$}", length - 1)?)
}

/// Every cloth's triangles, as indices into all the vertices, and the number of those.
fn joined_triangles(world: &World) -> Result<(Vec<[u32; 3]>, u32)> {
    let (mut triangles, mut vertices) = (Vec::new(), 0);
    for cloth in world.cloths() {
        let info = world.cloth_info(cloth)?;
        triangles.extend(info.triangles.iter().map(|t| t.map(|v| v + vertices)));
        vertices += u32::try_from(info.start.len())?;
    }
    Ok((triangles, vertices))
}

fn write_particles(frame: &Frame, world: &World, file: &mut impl Write) -> Result<()> {
    for set in world.particle_sets() {
        file.write_all(cast_slice(frame.particles(set)?))?;
    }
    Ok(())
}
