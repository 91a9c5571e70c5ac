//! Point Cache 2: a short header, and then the same vertices in every frame.

use std::io::Write;

use anyhow::{Context, Result, ensure};

use crate::playback::{Frames, Playback};
use crate::subjects::{Cast, Source};

pub fn write(
    mut cast: Cast,
    playback: &mut Playback,
    frames: Frames,
    mut file: impl Write,
) -> Result<()> {
    // A cache moves one mesh, and must have just its vertices.
    if playback.world.cloths().next().is_some() && playback.world.stats().particles > 0 {
        playback
            .watcher
            .note("note: a .pc2 holds only the cloth; .npz, .glb and .usdc hold particles too");
        cast.subjects
            .retain(|subject| matches!(subject.source, Source::Cloth(..) | Source::Rope(..)));
    }
    let vertices: usize = cast.subjects.iter().map(|subject| subject.mesh.positions.len()).sum();
    ensure!(vertices > 0, "a .pc2 holds cloth or particles, and the scene has neither");
    let count = |count: u64| i32::try_from(count).context("too many points or frames for a .pc2");
    let (version, first_frame, frames_a_sample) = (1i32, 0f32, 1f32);
    file.write_all(b"POINTCACHE2\0")?;
    let header = [
        version.to_le_bytes(),
        count(vertices as u64)?.to_le_bytes(),
        first_frame.to_le_bytes(),
        frames_a_sample.to_le_bytes(),
        count(frames.count)?.to_le_bytes(),
    ];
    file.write_all(header.as_flattened())?;
    for time in frames.times() {
        let frame = playback.read_at(time)?;
        for subject in &cast.subjects {
            file.write_all(bytemuck::cast_slice(&subject.positions(&frame, playback.world)?))?;
        }
    }
    Ok(())
}
