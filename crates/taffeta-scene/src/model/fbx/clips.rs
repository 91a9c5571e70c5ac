//! An FBX's takes. ufbx bakes their layers, curves and pivots into linear keys.

use taffeta::{Channel, Clip, Interpolation, Values};
use ufbx::{BakedNode, Scene};

use super::morphs::Morphs;
use super::{allocator, floats, name, quaternion, refusal};
use crate::error::Result;
use crate::limits;
use crate::model::references::References;
use crate::model::rig::morphs::warning_of;

pub(super) fn read(
    scene: &Scene,
    morphs: &Morphs,
    references: &mut References,
) -> Result<Vec<Clip>> {
    let (mut clips, mut keys) = (Vec::new(), 0);
    // On the file's own frames, so that each is met exactly.
    let rate = scene.settings.frames_per_second.clamp(24.0, 120.0);
    for (index, take) in scene.anim_stacks.iter().enumerate() {
        let options = ufbx::BakeOpts {
            temp_allocator: allocator(),
            result_allocator: allocator(),
            resample_rate: rate,
            ..Default::default()
        };
        let baked = ufbx::bake_anim(scene, &take.anim, options).map_err(|it| refusal(&it))?;
        let count = |it: &BakedNode| {
            it.translation_keys.len() + it.rotation_keys.len() + it.scale_keys.len()
        };
        keys += baked.nodes.iter().map(count).sum::<usize>();
        limits::KEYS.check(keys)?;
        let name = Some(name(&take.element)).filter(|name| !name.is_empty());
        let name = name.unwrap_or_else(|| format!("clip_{index}"));
        let span = match take.time_end > take.time_begin {
            true => [take.time_begin, take.time_end],
            false => [baked.key_time_min, baked.key_time_max],
        };
        let mut clip =
            Clip::new(name, baked.nodes.iter().flat_map(|it| channels(it, span)).collect());
        match morphs.channels(scene, take, (span, rate), &mut keys)? {
            Some(channels) => clip.morph_channels = channels,
            None => references.warn(warning_of(&clip.name)),
        }
        // Mixamo's files begin with a take that moves nothing.
        if !baked.nodes.is_empty() || !clip.morph_channels.is_empty() {
            clips.push(clip);
        }
    }
    Ok(clips)
}

fn channels(node: &BakedNode, span: [f64; 2]) -> impl Iterator<Item = Channel> {
    let vectors = |keys: &[ufbx::BakedVec3], kind: fn(_) -> Values| {
        let value = |time| floats(ufbx::evaluate_baked_vec3(keys, time));
        within(span, keys.iter().map(|key| key.time), value).map(|it| (it.0, kind(it.1)))
    };
    let turns = &node.rotation_keys;
    let turn = |time| quaternion(ufbx::evaluate_baked_quat(turns, time));
    let all = [
        vectors(&node.translation_keys, Values::Translation),
        within(span, turns.iter().map(|key| key.time), turn)
            .map(|it| (it.0, Values::Rotation(it.1))),
        vectors(&node.scale_keys, Values::Scale),
    ];
    let channel =
        |(times, values)| Channel::new(node.typed_id, times, values, Interpolation::Linear);
    all.into_iter().flatten().map(channel)
}

/// A curve's times and values from a take's start to its end. Several takes may share one curve.
fn within<T>(
    [start, end]: [f64; 2],
    keys: impl ExactSizeIterator<Item = f64>,
    value: impl Fn(f64) -> T,
) -> Option<(Vec<f32>, Vec<T>)> {
    (keys.len() > 0).then(|| {
        let inner = keys.filter(|&time| start < time && time < end);
        let times = [start].into_iter().chain(inner).chain([end]);
        times.map(|time| ((time - start) as f32, value(time))).unzip()
    })
}
