//! An FBX's blend shapes. A channel may pass through several as its weight rises, and each is a morph target.

use taffeta::{Interpolation, MorphChannel, MorphTarget};
use ufbx::{AnimStack, BlendChannel, Scene};

use super::{floats, name};
use crate::error::Result;
use crate::limits;
use crate::model::rig::morphs::can_be_kept;

#[derive(Default)]
pub(super) struct Morphs {
    pub targets: Vec<MorphTarget>,
    /// Each channel's first target. Empty if the file has more than can be kept.
    firsts: Vec<usize>,
}

fn channels_of(mesh: &ufbx::Mesh) -> impl Iterator<Item = &BlendChannel> {
    mesh.blend_deformers.iter().flat_map(|deformer| &deformer.channels)
}

impl Morphs {
    /// With no offsets yet.
    pub fn plan(scene: &Scene) -> Self {
        let mut shapes = scene.meshes.iter().flat_map(|mesh| {
            let keys = channels_of(mesh).flat_map(|channel| &channel.keyframes);
            keys.map(|key| (key.shape.num_offsets * mesh.element.instances.len().max(1)) as u64)
        });
        let count = scene.blend_channels.iter().map(|it| it.keyframes.len() as u64).sum();
        let offsets =
            shapes.try_fold(0, |sum, own| can_be_kept(count, sum + own).then_some(sum + own));
        let mut morphs = Self::default();
        for channel in
            scene.blend_channels.iter().filter(|_| offsets.is_some() && can_be_kept(count, 0))
        {
            morphs.firsts.push(morphs.targets.len());
            let own = name(&channel.element);
            let named =
                |at| if channel.keyframes.len() == 1 { own.clone() } else { format!("{own}.{at}") };
            morphs
                .targets
                .extend((0..channel.keyframes.len()).map(|at| MorphTarget::new(named(at), [])));
        }
        morphs
    }

    /// Of a mesh whose vertices count from `first` in the model.
    pub fn add(&mut self, mesh: &ufbx::Mesh, first: usize) {
        for channel in channels_of(mesh) {
            let Some(&place) = self.firsts.get(channel.element.typed_id as usize) else { return };
            for (target, key) in self.targets[place..].iter_mut().zip(&channel.keyframes) {
                let shape = &key.shape;
                for (at, (&vertex, &offset)) in
                    shape.offset_vertices.iter().zip(&shape.position_offsets).enumerate()
                {
                    let weight = shape.offset_weights.get(at).map_or(1.0, |&it| it as f32);
                    if (vertex as usize) < mesh.num_vertices {
                        target
                            .offsets
                            .push((first as u32 + vertex, floats(offset).map(|it| it * weight)));
                    }
                }
            }
        }
    }

    /// Those of a take between two times, with this many keys a second. `None` if it animates what is not kept.
    pub fn channels(
        &self,
        scene: &Scene,
        take: &AnimStack,
        ([start, end], rate): ([f64; 2], f64),
        keys: &mut usize,
    ) -> Result<Option<Vec<MorphChannel>>> {
        let properties = take.layers.iter().flat_map(|layer| &layer.anim_props);
        let animated = properties.filter(|it| it.element.type_ == ufbx::ElementType::BlendChannel);
        let frames = ((end - start) * rate).round().max(1.0) as usize;
        let mut all = Vec::new();
        for place in
            std::collections::BTreeSet::from_iter(animated.map(|it| it.element.typed_id as usize))
        {
            let Some(&first) = self.firsts.get(place) else { return Ok(None) };
            let channel = &scene.blend_channels[place];
            *keys = keys.saturating_add(frames.saturating_mul(channel.keyframes.len().max(1)));
            limits::KEYS.check(*keys)?;
            let times =
                Vec::from_iter((0..=frames).map(|at| (end - start) * at as f64 / frames as f64));
            let weights = Vec::from_iter(
                times.iter().map(|it| channel.evaluate_blend_weight(&take.anim, start + it)),
            );
            let stops = Vec::from_iter(channel.keyframes.iter().map(|key| key.target_weight));
            for (at, key) in channel.keyframes.iter().enumerate() {
                let shares = weights
                    .iter()
                    .map(|&it| (share_of(at, &stops, it) - key.effective_weight) as f32);
                let times = times.iter().map(|&it| it as f32).collect();
                all.push(MorphChannel::new(
                    (first + at) as u32,
                    times,
                    shares.collect(),
                    Interpolation::Linear,
                ));
            }
        }
        Ok(Some(all))
    }
}

/// How much of one shape a channel shows at a weight, if each is whole at its stop. Those rise, and at 0 there is none.
fn share_of(shape: usize, stops: &[f64], weight: f64) -> f64 {
    let zero = stops.partition_point(|&stop| stop < 0.0);
    let stop = |at: usize| if at == zero { 0.0 } else { stops[at - usize::from(at > zero)] };
    let passed = stops.partition_point(|&stop| stop < weight) + usize::from(weight > 0.0);
    let next = passed.clamp(1, stops.len());
    let along = (weight - stop(next - 1)) / (stop(next) - stop(next - 1));
    match shape + usize::from(shape >= zero) {
        _ if !along.is_finite() => 0.0,
        own if own == next => along,
        own if own + 1 == next => 1.0 - along,
        _ => 0.0,
    }
}

#[test]
fn a_channel_passes_through_its_shapes_in_turn() {
    let shares = |weight| [0, 1, 2].map(|shape| share_of(shape, &[-1.0, 0.5, 1.0], weight));
    assert_eq!(shares(0.0), [0.0; 3]);
    assert_eq!(shares(-0.25), [0.25, 0.0, 0.0]);
    assert_eq!(shares(0.25), [0.0, 0.5, 0.0]);
    assert_eq!(shares(0.875), [0.0, 0.25, 0.75]);
    assert_eq!(share_of(0, &[1.0], 1.5), 1.5);
}
