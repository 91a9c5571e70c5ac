//! A bake comes frame by frame, and formats want it channel by channel, so it waits on disk.

use std::fs::File;
use std::io::{BufWriter, Read, Seek, SeekFrom, Write};

use anyhow::Result;
use bytemuck::{cast_slice, cast_slice_mut};

/// The place of some numbers in every frame.
#[derive(Clone, Copy)]
pub struct Channel {
    offset: u64,
    numbers: usize,
}

pub struct Recording {
    file: BufWriter<File>,
    pub frames: u64,
    frame_bytes: u64,
}

impl Recording {
    pub fn new(scratch: BufWriter<File>, frames: u64) -> Self {
        Self { file: scratch, frames, frame_bytes: 0 }
    }

    /// Makes room in each frame. All channels are opened first, and then written in that order.
    pub fn open_channel(&mut self, numbers: usize) -> Channel {
        let offset = self.frame_bytes;
        self.frame_bytes += (numbers * size_of::<f32>()) as u64;
        Channel { offset, numbers }
    }

    pub fn write(&mut self, numbers: &[f32]) -> Result<()> {
        Ok(self.file.write_all(cast_slice(numbers))?)
    }

    pub fn read(&mut self, channel: Channel, frame: u64) -> Result<Vec<f32>> {
        let mut numbers = vec![0.0; channel.numbers];
        self.file.seek(SeekFrom::Start(frame * self.frame_bytes + channel.offset))?;
        self.file.get_mut().read_exact(cast_slice_mut(&mut numbers))?;
        Ok(numbers)
    }
}
