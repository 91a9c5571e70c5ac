//! One subject of a `.glb`: what is recorded of it, and the nodes that play that.

use anyhow::Result;
use serde_json::{Value, json};
use taffeta::{Frame, Transform, World};

use super::animation::{Animation, Span};
use super::document::{Document, Mesh, Primitive, Target};
use super::geometry::Geometry;
use super::skeleton;
use crate::recording::{Channel, Recording};
use crate::subjects::{Source, Subject};

/// A translation, a rotation and a scale.
pub const TRANSFORM_NUMBERS: usize = 10;

pub struct Actor<'a> {
    geometry: Geometry<'a>,
    primitives: Vec<Primitive>,
    targets: Vec<Target>,
    /// Those of the first frame.
    transforms: Vec<Transform>,
    /// One for each of them, if they change.
    channels: Vec<Channel>,
}

impl<'a> Actor<'a> {
    pub fn new(
        mut geometry: Geometry<'a>,
        (first, world): (&Frame, &World),
        document: &mut Document,
        recording: &mut Recording,
    ) -> Result<Self> {
        let primitives = geometry.primitives(first, world, document)?;
        let transforms = transforms(geometry.subject, first, world)?;
        let changing = if geometry.subject.travels(world)? { transforms.len() } else { 0 };
        let channels = (0..changing).map(|_| recording.open_channel(TRANSFORM_NUMBERS)).collect();
        Ok(Self { geometry, primitives, targets: Vec::new(), transforms, channels })
    }

    pub fn record(
        &mut self,
        (frame, world): (&Frame, &World),
        document: &mut Document,
        recording: &mut Recording,
    ) -> Result<()> {
        if self.geometry.morphs() && recording.frames > 1 {
            self.targets.push(self.geometry.target(frame, world, document)?);
        }
        if !self.channels.is_empty() {
            for it in transforms(self.geometry.subject, frame, world)? {
                recording.write(&[&it.translation[..], &it.rotation, &it.scale].concat())?;
            }
        }
        Ok(())
    }

    /// Returns those of its nodes that have no parent.
    pub fn add_nodes(
        &self,
        spans: &[Span],
        animation: &mut Animation,
        document: &mut Document,
        recording: &mut Recording,
    ) -> Result<Vec<usize>> {
        let subject = self.geometry.subject;
        if !self.targets.is_empty() {
            return Ok(spans.iter().map(|span| self.add_span(span, animation, document)).collect());
        }
        let placed = |it: &Transform| json!({ "translation": it.translation, "rotation": it.rotation, "scale": it.scale });
        let (first, roots) = if let Source::Character(_, character) = &subject.source {
            let joints = self.transforms.iter().map(placed).collect();
            let [skin, first, root] = skeleton::add(character, &subject.name, joints, document)?;
            let body = self.add_mesh(json!({ "skin": skin }), &subject.name, &[], document);
            (first, vec![body, root])
        } else {
            let node = self.transforms.first().map_or(json!({}), placed);
            let node = self.add_mesh(node, &subject.name, &[], document);
            (node, vec![node])
        };
        for (node, &channel) in (first..).zip(&self.channels) {
            let keys = (0..recording.frames).map(|frame| recording.read(channel, frame));
            let keys = keys.collect::<Result<Vec<_>>>()?;
            animation.track(document, node, "translation", &columns::<3>(&keys, 0))?;
            animation.track(document, node, "rotation", &columns::<4>(&keys, 3))?;
            animation.track(document, node, "scale", &columns::<3>(&keys, 7))?;
        }
        Ok(roots)
    }

    fn add_span(&self, span: &Span, animation: &mut Animation, document: &mut Document) -> usize {
        let name = &self.geometry.subject.name;
        let (node, name) = match span.frames.start() {
            0 => (json!({}), name.clone()),
            start => (json!({ "scale": [0, 0, 0] }), format!("{name}_from_{start}")),
        };
        let node = self.add_mesh(node, &name, &self.targets[span.frames.clone()], document);
        animation.morph(node, span);
        node
    }

    fn add_mesh(
        &self,
        mut node: Value,
        name: &str,
        targets: &[Target],
        document: &mut Document,
    ) -> usize {
        let mut primitives = self.primitives.clone();
        primitives.iter_mut().for_each(|primitive| primitive.targets = targets.to_vec());
        node["name"] = json!(name);
        node["mesh"] = json!(document.lists.meshes.len());
        document.lists.meshes.push(Mesh { name: name.into(), primitives });
        document.push("nodes", node)
    }
}

/// That of a rigid collider, or those of a character's joints.
fn transforms(subject: &Subject, frame: &Frame, world: &World) -> Result<Vec<Transform>> {
    if let Source::Character(id, character) = &subject.source {
        return Ok(skeleton::local_transforms(character, &world.joint_matrices(*id)?));
    }
    let transform =
        subject.pose(frame)?.map(|it| Transform::new(it.position, it.rotation, [1.0; 3]));
    Ok(Vec::from_iter(transform))
}

fn columns<const N: usize>(rows: &[Vec<f32>], first: usize) -> Vec<[f32; N]> {
    rows.iter().map(|row| std::array::from_fn(|column| row[first + column])).collect()
}
