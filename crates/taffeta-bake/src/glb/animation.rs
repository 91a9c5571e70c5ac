//! The one animation of a bake: morph targets in turn, and the poses of nodes.

use std::ops::RangeInclusive;

use anyhow::Result;
use serde_json::{Value, json};

use super::document::Document;
use crate::playback::Frames;

/// three.js gives each target of a mesh a layer of a texture, and WebGPU has 256 by default.
/// A longer bake is a relay of meshes, each of which is scaled to nothing outside its own span.
const LONGEST_SPAN: usize = 255;

/// Some frames, and the samplers that all meshes of those frames share. Neighbours share a frame.
pub struct Span {
    pub frames: RangeInclusive<usize>,
    weights: usize,
    scale: Option<usize>,
}

pub struct Animation {
    times: Vec<f32>,
    /// The accessor of `times`, once it is needed.
    every_frame: Option<usize>,
    samplers: Vec<Value>,
    channels: Vec<Value>,
}

impl Animation {
    pub fn new(frames: Frames) -> Self {
        let times = frames.times().map(|time| time as f32).collect();
        Self { times, every_frame: None, samplers: Vec::new(), channels: Vec::new() }
    }

    /// There are none for a single frame.
    pub fn spans(&mut self, document: &mut Document) -> Result<Vec<Span>> {
        let (last, mut spans) = (self.times.len() - 1, Vec::new());
        for start in (0..last).step_by(LONGEST_SPAN) {
            let end = last.min(start + LONGEST_SPAN);
            let input = document.times(&self.times[start..=end])?;
            let weights = self.sampler(input, document.weights_in_turn(end + 1 - start)?, "LINEAR");
            let switches = [(start > 0, 0, 0.0), (true, start, 1.0), (end < last, end, 0.0)];
            let (times, scales): (Vec<_>, Vec<_>) = switches
                .into_iter()
                .filter(|&(happens, ..)| happens)
                .map(|(_, frame, scale)| (self.times[frame], [scale; 3]))
                .unzip();
            let mut scale = None;
            if times.len() > 1 {
                let (input, output) = (document.times(&times)?, document.keys(&scales)?);
                scale = Some(self.sampler(input, output, "STEP"));
            }
            spans.push(Span { frames: start..=end, weights, scale });
        }
        Ok(spans)
    }

    /// Plays a node whose mesh has a target for each frame of a span.
    pub fn morph(&mut self, node: usize, span: &Span) {
        self.channel(node, "weights", span.weights);
        if let Some(scale) = span.scale {
            self.channel(node, "scale", scale);
        }
    }

    /// Gives a node's `translation`, `rotation` or `scale` a value in each frame, if it changes.
    pub fn track<const N: usize>(
        &mut self,
        document: &mut Document,
        node: usize,
        path: &str,
        values: &[[f32; N]],
    ) -> Result<()> {
        if values.iter().all(|value| *value == values[0]) {
            return Ok(());
        }
        let input = self.every_frame.map_or_else(|| document.times(&self.times), Ok)?;
        self.every_frame = Some(input);
        let sampler = self.sampler(input, document.keys(values)?, "LINEAR");
        self.channel(node, path, sampler);
        Ok(())
    }

    pub fn finish(self, name: &str, document: &mut Document) {
        let Self { samplers, channels, .. } = self;
        if !channels.is_empty() {
            let animation = json!({ "name": name, "samplers": samplers, "channels": channels });
            document.push("animations", animation);
        }
    }

    fn sampler(&mut self, input: usize, output: usize, interpolation: &str) -> usize {
        self.samplers
            .push(json!({ "input": input, "output": output, "interpolation": interpolation }));
        self.samplers.len() - 1
    }

    fn channel(&mut self, node: usize, path: &str, sampler: usize) {
        self.channels.push(json!({ "sampler": sampler, "target": { "node": node, "path": path } }));
    }
}
