//! A glTF's animations of its nodes.

use gltf::json::animation::{self, Property};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Animation, Root};
use taffeta::{Channel, Clip, Interpolation, MorphChannel, Values};

use super::accessors::claimed;
use super::buffers::Buffers;
use super::document::{item, known, name_or};
use super::morphs::{Morphs, default_weights};
use crate::error::{Error, Result};
use crate::limits;
use crate::model::rig::morphs::warning_of;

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

pub(super) fn read(buffers: &mut Buffers, morphs: &Morphs) -> Result<Vec<Clip>> {
    let mut clips = Vec::new();
    for (index, animation) in buffers.root.animations.iter().enumerate() {
        let mut clip =
            Clip::new(name_or(animation.name.as_ref(), || format!("clip_{index}")), Vec::new());
        for source in &animation.channels {
            let added = add_channel(&mut clip, source, animation, morphs, buffers);
            added.map_err(|error| error.about("animations", index))?;
        }
        clips.push(clip);
    }
    Ok(clips)
}

fn add_channel(
    clip: &mut Clip,
    source: &animation::Channel,
    animation: &Animation,
    morphs: &Morphs,
    buffers: &mut Buffers,
) -> Result<()> {
    let (path, node) = (known(&source.target.path, "animated property")?, source.target.node);
    let targets = morphs.places(node.value());
    if path == Property::MorphTargetWeights && targets.is_empty() {
        if morphs.are_left_out {
            buffers.references.warn(warning_of(&clip.name));
        }
        return Ok(());
    }
    let defaults = default_weights(buffers.root, item(buffers.root, node, "node")?);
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
    let count = each * times.len();
    let values = match path {
        Property::Rotation => Values::Rotation(buffers.elements(sampler.output, Some(count))?),
        Property::Scale => Values::Scale(buffers.elements(sampler.output, Some(count))?),
        Property::Translation => {
            Values::Translation(buffers.elements(sampler.output, Some(count))?)
        }
        Property::MorphTargetWeights => {
            let all = buffers.numbers(
                sampler.output,
                1..=1,
                Some(count.saturating_mul(targets.len())),
            )?;
            // Each target gets a copy of the times.
            buffers.spend(size_of_val(&all[..]))?;
            for (place, target) in targets.clone().enumerate() {
                let mut weights =
                    Vec::from_iter(all[place..].iter().step_by(targets.len()).copied());
                let default = defaults.get(place).copied().unwrap_or(0.0);
                // A spline's slopes stay as they are.
                weights[each / 2..].iter_mut().step_by(each).for_each(|weight| *weight -= default);
                clip.morph_channels.push(MorphChannel::new(
                    target as u32,
                    times.clone(),
                    weights,
                    interpolation,
                ));
            }
            return Ok(());
        }
    };
    clip.channels.push(Channel::new(node.value() as u32, times, values, interpolation));
    Ok(())
}
