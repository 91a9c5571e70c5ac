//! Gets the JSON of a glTF or GLB file, and looks things up in it.

use std::borrow::Cow;

use gltf::Glb;
use gltf::json::root::Get;
use gltf::json::validation::{Checked, USize64};
use gltf::json::{Index, Root};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use crate::error::{Error, ErrorKind, Result, excerpt};
use crate::model::references::References;
use crate::{limits, source};

/// A file that requires any other would come out with the wrong shape.
const READ_EXTENSIONS: &[&str] = &[
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "KHR_draco_mesh_compression",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_visibility",
    "VRM",
    "VRMC_springBone",
    "VRMC_vrm",
    "VRMC_vrm_animation",
];

/// Extensions with one of these in their name leave the surface as it is.
const SHADING: &[&str] =
    &["_materials_", "_texture_", "_lights_", "_techniques_", "_animation_pointer"];

/// The JSON, and a GLB's binary chunk.
pub(super) fn parse<'a>(
    bytes: &'a [u8],
    references: &mut References,
) -> Result<(Root, Option<Cow<'a, [u8]>>)> {
    let (json, binary) = if bytes.starts_with(b"glTF") {
        let Glb { json, bin, .. } = split(bytes)?;
        (json, bin)
    } else {
        (bytes.into(), None)
    };
    let text = source::decode(&json, &limits::MESH_FILE)?;
    // A tree of JSON takes many times the memory of its text.
    limits::JSON_OBJECTS.check(text.matches('{').count())?;
    limits::JSON_VALUES.check(text.matches(',').count() + text.matches('[').count())?;
    let mut tree: Value = serde_json::from_str(text.trim_end_matches('\0'))
        .map_err(|error| Error::syntax(format!("this is not glTF's JSON: {error}")))?;
    if tree["asset"]["version"].as_str().is_some_and(|version| !version.starts_with('2')) {
        return Err(ErrorKind::Unsupported("a version of glTF other than 2").into());
    }
    if let Some(least) = tree["asset"]["minVersion"].as_str().filter(|&least| least != "2.0") {
        let cause = format!("the file needs glTF {}, and 2.0 is what is read", excerpt(least));
        return Err(Error::invalid(cause));
    }
    limits::NODES.check(tree["nodes"].as_array().map_or(0, Vec::len))?;
    tidy(&mut tree);
    admit_what_is_valid(&mut tree, references);
    let root: Root = typed(tree)?;
    let is_known = |name: &str| {
        READ_EXTENSIONS.contains(&name) || SHADING.iter().any(|word| name.contains(word))
    };
    if let Some(name) = root.extensions_required.iter().find(|name| !is_known(name)) {
        let cause =
            format!("the file needs the extension `{}`, which is not supported", excerpt(name));
        return Err(Error::invalid(cause));
    }
    Ok((root, binary))
}

fn split(bytes: &[u8]) -> Result<Glb<'_>> {
    const HEADER: usize = 12;
    let claimed =
        bytes.get(8..).and_then(|rest| rest.first_chunk()).map(|four| u32::from_le_bytes(*four));
    let claimed = claimed.map_or(HEADER, |length| length as usize);
    let Some(whole) = bytes.get(..claimed).filter(|_| claimed >= HEADER) else {
        let cause = format!(
            "the GLB is cut short or damaged: it claims {claimed} bytes, and has {}",
            bytes.len()
        );
        return Err(Error::syntax(cause));
    };
    Glb::from_slice(whole).map_err(|error| Error::syntax(format!("the GLB is damaged: {error}")))
}

/// Drops what applications keep for themselves, cuts names short, and lets `3.0` stand for an index.
fn tidy(value: &mut Value) {
    match value {
        Value::Object(members) => {
            members.retain(|key, member| key != "extras" && !member.is_null());
            if let Some(Value::String(name)) = members.get_mut("name") {
                name.truncate(name.floor_char_boundary(limits::LONGEST_NAME));
            }
            members.values_mut().for_each(tidy);
        }
        Value::Array(items) => items.iter_mut().for_each(tidy),
        Value::Number(number) if number.is_f64() => {
            if let Some(whole) =
                number.as_f64().filter(|n| n.fract() == 0.0 && (0.0..1e15).contains(n))
            {
                *value = (whole as u64).into();
            }
        }
        _ => {}
    }
}

/// The `gltf` crate refuses a scene without nodes and a channel without one, which glTF allows.
fn admit_what_is_valid(tree: &mut Value, references: &mut References) {
    fn list<'a>(parent: &'a mut Value, key: &str) -> Option<&'a mut Vec<Value>> {
        parent.get_mut(key)?.as_array_mut()
    }
    for scene in list(tree, "scenes").into_iter().flatten().filter_map(Value::as_object_mut) {
        scene.entry("nodes").or_insert(Value::Array(Vec::new()));
    }
    let animations = list(tree, "animations").into_iter().flatten();
    for channels in animations.filter_map(|animation| list(animation, "channels")) {
        let targets = channels.iter_mut().filter_map(|channel| channel.get_mut("target"));
        targets.for_each(|target| follow_pointer(target, references));
        channels.retain(|channel| !channel["target"]["node"].is_null());
    }
}

/// Rewrites a target of `KHR_animation_pointer` as a plain one, where it moves a node.
fn follow_pointer(target: &mut Value, references: &mut References) {
    let Some(pointer) = target["extensions"]["KHR_animation_pointer"]["pointer"].as_str() else {
        return;
    };
    *target = match Vec::from_iter(pointer.split('/').take(5))[..] {
        ["", "nodes", node, path @ ("translation" | "rotation" | "scale" | "weights")]
            if let Ok(node) = node.parse::<u32>() =>
        {
            json!({ "node": node, "path": path })
        }
        _ => {
            references.warn(format!("the animation of `{}` is left out", excerpt(pointer)));
            Value::Null
        }
    };
}

fn typed<T: DeserializeOwned>(value: Value) -> Result<T> {
    serde_path_to_error::deserialize(value).map_err(|error| {
        let cause = Error::syntax(excerpt(&error.inner().to_string()));
        if error.path().iter().len() == 0 { cause } else { cause.under(error.path()) }
    })
}

/// One of the extensions that the `gltf` crate passes on as JSON.
pub(super) fn extension<T: DeserializeOwned>(
    all: Option<&Map<String, Value>>,
    name: &str,
) -> Result<Option<T>> {
    let found = all.and_then(|all| all.get(name)).cloned().map(typed);
    found.transpose().map_err(|error| error.under(name))
}

pub(super) fn item<'a, T>(root: &'a Root, index: Index<T>, what: &str) -> Result<&'a T>
where
    Root: Get<T>,
{
    root.get(index).ok_or_else(|| Error::invalid(format!("there is no {what} {index}")))
}

pub(super) fn known<T: Copy>(value: &Checked<T>, what: &str) -> Result<T> {
    match value {
        Checked::Valid(value) => Ok(*value),
        Checked::Invalid => Err(Error::invalid(format!("glTF has no such {what}"))),
    }
}

/// Too large a size stays too large.
pub(super) fn size(value: USize64) -> usize {
    value.0.try_into().unwrap_or(usize::MAX)
}

pub(super) fn name_or(name: Option<&String>, otherwise: impl FnOnce() -> String) -> String {
    name.filter(|name| !name.is_empty()).cloned().unwrap_or_else(otherwise)
}
