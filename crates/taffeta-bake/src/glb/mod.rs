//! Binary glTF, without extensions. Cloth, ropes and particles have a morph target for each frame,
//! and a character has a skin.

mod actor;
mod animation;
mod document;
mod geometry;
mod materials;
mod skeleton;

use anyhow::{Result, ensure};
use indicatif::HumanBytes;
use serde_json::json;

use super::output::Output;
use super::playback::{Frames, Playback};
use super::recording::Recording;
use super::subjects::{Cast, Source};
use actor::{Actor, TRANSFORM_NUMBERS};
use animation::Animation;
use document::Document;
use geometry::Geometry;

/// Readers spell out every target's weight in every frame, which takes them 4 kB a frame.
const MOST_FRAMES: u64 = 100_000;
/// At most what a target adds to the JSON, and what it adds for each primitive, in bytes.
const TARGET_TEXT: [u64; 2] = [400, 48];
/// At most what the rest of a node or a primitive takes in the JSON, besides a name.
const ITEM_TEXT: u64 = 2000;

pub fn write(
    cast: &Cast,
    playback: &mut Playback,
    frames: Frames,
    name: &str,
    output: &mut Output,
) -> Result<()> {
    ensure!(!cast.subjects.is_empty(), "the scene has nothing that a .glb could hold");
    let mut document = Document::new(output.scratch()?);
    materials::add(&mut document, &cast.palette)?;
    let geometries: Vec<_> = cast.subjects.iter().map(Geometry::new).collect();
    check_size(frames, &geometries, document.bytes)?;
    let morphs = geometries.iter().any(Geometry::morphs);

    let mut recording = Recording::new(output.scratch()?, frames.count);
    let first = playback.read_at(0.0)?;
    let mut actors = Vec::new();
    for geometry in geometries {
        actors.push(Actor::new(geometry, (&first, playback.world), &mut document, &mut recording)?);
    }
    for time in frames.times() {
        let frame = playback.read_at(time)?;
        for actor in &mut actors {
            actor.record((&frame, playback.world), &mut document, &mut recording)?;
        }
    }

    let mut animation = Animation::new(frames);
    let spans = if morphs { animation.spans(&mut document)? } else { Vec::new() };
    let mut roots = Vec::new();
    for actor in &actors {
        roots.extend(actor.add_nodes(&spans, &mut animation, &mut document, &mut recording)?);
    }
    animation.finish(name, &mut document);
    document.push("scenes", json!({ "name": name, "nodes": roots }));
    output.write_main(|file| document.finish(file))
}

fn check_size(frames: Frames, geometries: &[Geometry<'_>], material_bytes: u64) -> Result<()> {
    let (mut fixed, mut each_frame) = (material_bytes, 16);
    for geometry in geometries {
        let primitives = geometry.subject.triangles_by_material().len() as u64;
        let [mesh, target] = geometry.bytes();
        let nodes = match &geometry.subject.source {
            Source::Character(_, character) => character.joints.len() as u64,
            _ => 1,
        };
        fixed += mesh + ITEM_TEXT * (nodes + primitives);
        each_frame += match geometry.morphs() {
            true => target + TARGET_TEXT[0] + TARGET_TEXT[1] * primitives,
            false => nodes * size_of::<[f32; TRANSFORM_NUMBERS]>() as u64,
        };
    }
    let most = (u64::from(u32::MAX).saturating_sub(fixed) / each_frame).min(MOST_FRAMES);
    ensure!(
        frames.count <= most,
        "too large: {} frames would take {}, and a .glb holds at most 4 GiB and {MOST_FRAMES} \
         frames. Lower --seconds or --fps to {most} frames, or write .usdc",
        frames.count,
        HumanBytes(fixed.saturating_add(each_frame.saturating_mul(frames.count))),
    );
    Ok(())
}
