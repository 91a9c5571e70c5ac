//! A glTF's animations of its nodes.

use gltf::json::animation::{self, Property};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Animation, Root};
use taffeta::{Channel, Clip, Interpolation, Values};

use super::accessors::claimed;
use super::buffers::Buffers;
use super::document::{item, known, name_or};
use crate::error::{Error, Result, excerpt};
use crate::limits;

/// Channels may share their keys, so their number is checked before any is read.
pub(super) fn check_size(root: &Root) -> Result<()> {
    let mut keys = 0usize;
    for animation in &root.animations {
        for sampler in
            animation.channels.iter().filter_map(|it| animation.samplers.get(it.sampler.value()))
        {
            keys = keys.saturating_add(claimed(root, sampler.input)?);
        }
    }
    limits::KEYS.check(keys)
}

pub(super) fn read(buffers: &mut Buffers) -> Result<Vec<Clip>> {
    let mut clips = Vec::new();
    for (index, animation) in buffers.root.animations.iter().enumerate() {
        let name = name_or(animation.name.as_ref(), || format!("clip_{index}"));
        let mut channels = Vec::new();
        for source in &animation.channels {
            let found = channel(source, animation, buffers);
            match found.map_err(|error| error.about("animations", index))? {
                Some(channel) => channels.push(channel),
                None => buffers.references.warn(format!(
                    "clip `{}` animates morph targets, which keep their default weights",
                    excerpt(&name)
                )),
            }
        }
        clips.push(Clip::new(name, channels));
    }
    Ok(clips)
}

fn channel(
    source: &animation::Channel,
    animation: &Animation,
    buffers: &mut Buffers,
) -> Result<Option<Channel>> {
    let path = known(&source.target.path, "animated property")?;
    if path == Property::MorphTargetWeights {
        return Ok(None);
    }
    item(buffers.root, source.target.node, "node")?;
    let missing = || Error::invalid(format!("there is no sampler {}", source.sampler));
    let sampler = animation.samplers.get(source.sampler.value()).ok_or_else(missing)?;
    let (interpolation, each) = match sampler.interpolation {
        Valid(animation::Interpolation::Step) => (Interpolation::Step, 1),
        Valid(animation::Interpolation::CubicSpline) => (Interpolation::CubicSpline, 3),
        other => known(&other, "interpolation").map(|_| (Interpolation::Linear, 1))?,
    };
    let times = buffers.numbers(sampler.input, 1..=1, None)?;
    if times.is_empty() || !times.is_sorted() {
        return Err(
            Error::invalid("expected times, in rising order").about("accessors", sampler.input)
        );
    }
    let count = Some(each * times.len());
    let values = match path {
        Property::Rotation => Values::Rotation(buffers.elements(sampler.output, count)?),
        Property::Scale => Values::Scale(buffers.elements(sampler.output, count)?),
        _ => Values::Translation(buffers.elements(sampler.output, count)?),
    };
    Ok(Some(Channel::new(source.target.node.value() as u32, times, values, interpolation)))
}
