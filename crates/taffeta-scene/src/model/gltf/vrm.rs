//! What VRM avatars and VRMA animations add to glTF: which node is which bone, and a way to face.

use std::collections::BTreeMap;

use glam::{DMat3, DVec3};
use gltf::json::Root;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::document::extension;
use crate::error::{Error, Result};
use crate::model::Model;
use crate::model::humanoid::{Bone, Humanoid};

/// The extension of VRM 0.x, and those of VRM 1.0 and of its animations.
const VERSION_0: &str = "VRM";
const VERSION_1: [&str; 2] = ["VRMC_vrm", "VRMC_vrm_animation"];

#[derive(Deserialize)]
struct Extension<Bones> {
    humanoid: Option<Declared<Bones>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Declared<Bones> {
    human_bones: Bones,
}

#[derive(Deserialize)]
struct Entry {
    /// Only VRM 0.x has the name here.
    #[serde(default)]
    bone: String,
    /// Exporters of VRM 0.x write -1 for a bone that the avatar lacks.
    node: Option<i64>,
}

fn extensions(root: &Root) -> Option<&Map<String, Value>> {
    root.extensions.as_ref().map(|extensions| &extensions.others)
}

pub(super) fn humanoid(root: &Root) -> Result<Option<Humanoid>> {
    for name in VERSION_1 {
        let found: Option<Extension<BTreeMap<String, Entry>>> = extension(extensions(root), name)?;
        if let Some(declared) = found.and_then(|found| found.humanoid) {
            let entries = declared.human_bones.into_iter().map(|(bone, it)| (bone, it.node));
            return checked(root, entries).map_err(|error| error.under(name));
        }
    }
    let found: Option<Extension<Vec<Entry>>> = extension(extensions(root), VERSION_0)?;
    let entries = found.and_then(|found| found.humanoid).into_iter().flat_map(|it| it.human_bones);
    // VRM 1.0 gave each bone of the thumb the name of the one before.
    let renamed = |bone: String| {
        bone.replace("ThumbProximal", "ThumbMetacarpal")
            .replace("ThumbIntermediate", "ThumbProximal")
    };
    checked(root, entries.map(|it| (renamed(it.bone), it.node))).map_err(|it| it.under(VERSION_0))
}

fn checked(
    root: &Root,
    entries: impl Iterator<Item = (String, Option<i64>)>,
) -> Result<Option<Humanoid>> {
    let mut humanoid = Humanoid::default();
    for (name, node) in entries {
        let node = node.and_then(|node| usize::try_from(node).ok());
        let Some((bone, node)) = Bone::named(&name).zip(node) else { continue };
        if node >= root.nodes.len() {
            return Err(Error::invalid(format!("`{bone}` is node {node}, and there is none")));
        }
        humanoid.insert(bone, node);
    }
    Ok(Some(humanoid).filter(Humanoid::is_whole))
}

/// An avatar of VRM 0.x faces −z, and all else +z.
pub(super) fn face_forward(model: &mut Model, root: &Root) {
    let has = |name: &str| extensions(root).is_some_and(|all| all.contains_key(name));
    if has(VERSION_0) && !VERSION_1.into_iter().any(has) {
        model.transform(DMat3::from_diagonal(DVec3::new(-1.0, 1.0, -1.0)), 1.0);
    }
}
