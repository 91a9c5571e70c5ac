//! Turns a rope into what the shaders read.

use super::Rope;
use crate::fabric::layout::{Node, Patch, Piece, Rod, Tether};
use crate::fabric::loads::Exposure;
use crate::fabric::sizing::Sizing;
use crate::fabric::stability::percentile;
use crate::fabric::upload::{PinnedNode, Tables, Upload, sources};
use crate::fabric::{Cloth, RestShape, encode};
use crate::mesh::{NONE, Topology, bounds};
use crate::pins::PinTrack;
use glam::{DMat3, DQuat, DVec3};
use std::ops::Range;

/// A segment's frame has this share of μℓ³ as its inertia.
pub(super) const INERTIA_SHARE: f64 = 1.0 / 8.0;
/// S is at least this many times EI/ℓ. Its give then bends a rope of n segments by 3/n² too much.
pub(super) const LEAST_SHEAR: f64 = 1.33;
/// A segment under this share of the median has the mass and the stiffness of one of that length.
const SHORTEST: f64 = 0.25;
/// The nodes of a patch, and how many of them on each side are its halo where a strand is cut: one more than
/// a step can have substeps.
pub(in crate::fabric) const LANES: u32 = 256;
const HALO: usize = 13;

pub(in crate::fabric) fn upload(
    rope: &Rope,
    strip: &Cloth,
    topology: &Topology,
    pins: &PinTrack,
    tick: f64,
) -> Upload {
    let count = topology.nodes.len();
    let mut lengths = vec![0.0; count];
    for &[from, to, _] in &topology.triangles {
        let [start, end] = [from, to].map(|node| topology.nodes[node as usize].as_dvec3());
        lengths[from as usize] = start.distance(end);
    }
    let ends = (0..count).filter(|&node| lengths[node] == 0.0).map(|last| last + 1);
    let strands =
        Vec::from_iter(ends.scan(0, |first, end| Some(std::mem::replace(first, end)..end)));
    let typical = percentile(&lengths, |_| 1.0, 0.5);
    let shortest = lengths
        .iter()
        .filter(|&&it| it > 0.0)
        .fold(typical, |a, &b| a.min(b))
        .max(SHORTEST * typical);
    let stiff =
        Vec::from_iter(lengths.iter().map(|&it| if it > 0.0 { it.max(shortest) } else { 0.0 }));
    let before = |node: usize| stiff[(node + count - 1) % count];

    let (width, density) = (2.0 * f64::from(rope.radius), f64::from(strip.fabric.density));
    let whole = |strand: &Range<usize>| lengths[strand.clone()].iter().sum::<f64>();
    let (span, all) = (strands.iter().map(whole).fold(0.0, f64::max), lengths.iter().sum::<f64>());
    let exposure = Exposure::of_rope(&strip.fabric, width, span, all);
    let sizing = Sizing::of_rope(strip, exposure, [shortest, typical, span], tick);

    let pin_of = topology.pin_places(&pins.vertices);
    let references = references(topology, &lengths, &pin_of, pins);
    let is_free = |node: usize| f64::from(references[node] == NONE);
    let mut rods = Vec::with_capacity(count);
    for strand in &strands {
        let rests = rest_frames(topology, strand.clone(), &references, rope.rest_shape);
        rods.extend(strand.clone().zip(rests).map(|(node, rest)| {
            // A clamp does not bend, so all of a turn beside it is its neighbour's.
            let is_joint = node > strand.start && node + 1 < strand.end;
            let around = if is_joint {
                before(node) * is_free(node - 1) + stiff[node] * is_free(node)
            } else {
                0.0
            };
            Rod {
                rest: rest.as_quat().into(),
                length: lengths[node] as f32,
                stiff_length: stiff[node] as f32,
                bending: if around > 0.0 {
                    (2.0 * sizing.bend() * width / around) as f32
                } else {
                    0.0
                },
                reference: references[node],
                ..Rod::default()
            }
        }));
    }

    let mass = |node: usize| density * width * before(node).midpoint(stiff[node]);
    let node = |node: usize| Node {
        inverse_mass: if pin_of[node] == NONE { mass(node).recip() as f32 } else { 0.0 },
        fine_share: 1.0,
        ..Node::default()
    };
    let pinned =
        |node: usize| PinnedNode { node: node as u32, pin: pin_of[node], mass: mass(node) as f32 };
    // The sums of a run have room for a strain of 12, or for as much shear.
    let shear = LEAST_SHEAR * sizing.bend() / (shortest.powi(2) * sizing.least_stretch());
    let patches = patches(&strands, (12.0 * width * shear.max(1.0) / f64::from(i32::MAX)) as f32);
    let [low, high] = bounds(topology.nodes.iter().copied());
    Upload {
        sizing,
        added_inertia_below: None,
        piece: Piece {
            density: strip.fabric.density,
            grab_radius: (2.0 * typical) as f32,
            grab_strength: (15.0 * span / typical).min(1e5) as f32,
            nodes: count as u32,
            patches: patches.len() as u32,
            first_rod: 0,
            width: width as f32,
            bend: (sizing.bend() * width) as f32,
            ..encode::bare_piece(strip, span.max(low.distance(high).into()))
        },
        patches,
        torn_patches: Vec::new(),
        pinned: (0..count).filter(|&node| pin_of[node] != NONE).map(pinned).collect(),
        tables: Tables {
            nodes: (0..count).map(node).collect(),
            tethers: vec![Tether::SLACK; count],
            sources: sources(topology, &pin_of, &|node| node),
            rods,
            ..Tables::default()
        },
    }
}

/// That of each segment. It is a node of the same pin, so that the two turn as one.
fn references(topology: &Topology, lengths: &[f64], pin_of: &[u32], pins: &PinTrack) -> Vec<u32> {
    /// How many of the pin's nodes on either side are tried, and the least sine of the angle to one.
    const TRIED: usize = 8;
    const LEAST_SINE: f32 = 0.05;
    let owners = Vec::from_iter(pins.owners());
    let node_at = |place: usize| topology.node_of[pins.vertices[place] as usize];
    let of_segment = |node: usize| {
        if lengths[node] == 0.0 || pin_of[node] == NONE || pin_of[node + 1] == NONE {
            return NONE;
        }
        let (place, start) = (pin_of[node] as usize, topology.nodes[node]);
        let tangent = (topology.nodes[node + 1] - start).normalize();
        let near = place.saturating_sub(TRIED)..owners.len().min(place + TRIED + 1);
        let others =
            near.filter(|&it| owners[it] == owners[place]).map(node_at).filter(|&it| it != NONE);
        let sines = others.map(|it| {
            (it, (topology.nodes[it as usize] - start).normalize_or_zero().cross(tangent).length())
        });
        sines.fold((node as u32, LEAST_SINE), |best, it| if it.1 > best.1 { it } else { best }).0
    };
    (0..lengths.len()).map(of_segment).collect()
}

/// As in each node's rod. Frames are carried along the strand without twist, but a clamp's faces its reference.
fn rest_frames(
    topology: &Topology,
    strand: Range<usize>,
    references: &[u32],
    shape: RestShape,
) -> Vec<DQuat> {
    let at = |node: usize| topology.nodes[node].as_dvec3();
    let (mut rests, mut last) = (Vec::new(), DQuat::IDENTITY);
    for (node, &reference) in (strand.start..strand.end - 1).zip(&references[strand.start..]) {
        let tangent = (at(node + 1) - at(node)).normalize();
        let carried = (DQuat::from_rotation_arc(last * DVec3::Z, tangent) * last).normalize();
        let reference = Some(reference as usize).filter(|&it| it != NONE as usize && it != node);
        let frame = reference.map_or(carried, |other| {
            let side = (at(other) - at(node)).reject_from_normalized(tangent).normalize();
            DQuat::from_mat3(&DMat3::from_cols(side, tangent.cross(side), tangent))
        });
        let is_straight = shape == RestShape::Flat && node > strand.start;
        rests.push(if is_straight { carried } else { last }.inverse() * frame);
        last = frame;
    }
    rests.push(DQuat::IDENTITY);
    rests
}

/// Each has whole strands, or a part of one that is too long.
fn patches(strands: &[Range<usize>], stretch_unit: f32) -> Vec<Patch> {
    let mut patches: Vec<Patch> = Vec::new();
    for strand in strands {
        let has_room = |last: &&mut Patch| {
            last.halo == [0; 2] && last.core as usize + strand.len() <= LANES as usize
        };
        if let Some(last) = patches.last_mut().filter(has_room) {
            last.core += strand.len() as u32;
            continue;
        }
        let parts = if strand.len() <= LANES as usize {
            1
        } else {
            strand.len().div_ceil(LANES as usize - 2 * HALO)
        };
        for part in 0..parts {
            let [first, end] = [part, part + 1]
                .map(|it| (strand.len() as u64 * it as u64 / parts as u64) as usize);
            patches.push(Patch {
                number: patches.len() as u32,
                first_core: (strand.start + first) as u32,
                core: (end - first) as u32,
                halo: [first, strand.len() - end].map(|left| left.min(HALO) as u32),
                stretch_unit,
                ..Patch::default()
            });
        }
    }
    patches
}
