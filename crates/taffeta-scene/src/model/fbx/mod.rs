//! Reads FBX, binary and text, with ufbx. The file's own unit and axes are brought to metres, with
//! +y up and the front toward +z.

mod clips;
mod materials;
mod morphs;
mod surface;

use glam::{DAffine3, DVec3};
use taffeta::{Joint, Transform};
use ufbx::{ErrorType, Node, Scene, SceneRoot};

use super::Model;
use super::nodes::Nodes;
use super::references::References;
use super::rig::{Rig, Saved};
use crate::error::{Error, Result, excerpt};
use crate::limits;
use morphs::Morphs;

/// In bytes, for what ufbx keeps of a file, and again for what it needs meanwhile. A 32-bit
/// program can still count this.
const MOST_MEMORY: usize = 2 << 30;
/// ufbx walks up the tree from each node.
const DEEPEST: u32 = 1024;
const NOT_FBX: &str = "this is not an FBX file";

pub(super) fn read(bytes: &[u8], references: &mut References) -> Result<Model> {
    let scene = load(bytes)?;
    let morphs = Morphs::plan(&scene);
    let saved = saved(&scene, &morphs, references)?;
    surface::read(&scene, saved, morphs, references)
}

/// The joints and clips alone, whether or not the file has a surface.
pub(super) fn read_rig(bytes: &[u8], references: &mut References) -> Result<Rig> {
    let scene = load(bytes)?;
    let saved = saved(&scene, &Morphs::plan(&scene), references)?;
    let nodes = Nodes::of(&saved.joints);
    saved.without_skin(&nodes)
}

fn load(bytes: &[u8]) -> Result<SceneRoot> {
    limits::MESH_FILE.check(bytes.len())?;
    let options = ufbx::LoadOpts {
        temp_allocator: allocator(),
        result_allocator: allocator(),
        index_error_handling: ufbx::IndexErrorHandling::AbortLoading,
        node_depth_limit: DEEPEST,
        target_axes: ufbx::CoordinateAxes::right_handed_y_up(),
        target_unit_meters: 1.0,
        // Maya's joints do not pass their scale on, which a plain tree needs further nodes for.
        inherit_mode_handling: ufbx::InheritModeHandling::HelperNodes,
        use_blender_pbr_material: true,
        ..Default::default()
    };
    let scene = ufbx::load_memory(bytes, options).map_err(|error| refusal(&error))?;
    // ufbx reads OBJ too.
    if scene.metadata.file_format != ufbx::FileFormat::Fbx {
        return Err(Error::syntax(NOT_FBX));
    }
    limits::NODES.check(scene.nodes.len())?;
    Ok(scene)
}

fn allocator() -> ufbx::AllocatorOpts {
    ufbx::AllocatorOpts { memory_limit: MOST_MEMORY, ..Default::default() }
}

fn refusal(error: &ufbx::Error) -> Error {
    Error::syntax(match error.type_ {
        ErrorType::MemoryLimit => {
            format!("too large: the FBX takes over {} GiB to read", MOST_MEMORY >> 30)
        }
        ErrorType::NodeDepthLimit => format!("too large: its nodes lie over {DEEPEST} deep"),
        ErrorType::EmptyFile => "the file is empty".into(),
        ErrorType::UnrecognizedFileFormat => NOT_FBX.into(),
        ErrorType::TruncatedFile => "the FBX is cut short".into(),
        _ => format!("the FBX is damaged: {}", excerpt(&error.description).to_lowercase()),
    })
}

fn saved(scene: &Scene, morphs: &Morphs, references: &mut References) -> Result<Saved> {
    let joints = scene.nodes.iter().map(|node| joint(node)).collect::<Result<Vec<_>>>()?;
    let mut bound = vec![None; joints.len()];
    let mut skinning = Vec::new();
    for cluster in &scene.skin_clusters {
        if let Some(bone) = &cluster.bone_node {
            bound[place(bone)].get_or_insert(matrix(&cluster.bind_to_world));
            skinning.push(place(bone) as u32);
        }
    }
    // A file of animation alone has no skin to tell.
    if skinning.is_empty() {
        let poses = scene.poses.iter().filter(|pose| pose.is_bind_pose);
        for bone in poses.flat_map(|pose| &pose.bone_poses) {
            bound[place(&bone.bone_node)].get_or_insert(matrix(&bone.bone_to_world));
        }
    }
    Ok(Saved {
        joints,
        skinning,
        bound,
        clips: clips::read(scene, morphs, references)?,
        morph_targets: morphs.targets.clone(),
        humanoid: None,
    })
}

fn joint(node: &Node) -> Result<Joint> {
    let ufbx::Transform { translation, rotation, scale } = node.local_transform;
    let rest = Transform::new(floats(translation), quaternion(rotation), floats(scale));
    let name = name(&node.element);
    if !rest.matrix().as_flattened().iter().all(|number| number.is_finite()) {
        return Err(Error::invalid(format!("the transform of `{}` is not finite", excerpt(&name))));
    }
    Ok(Joint::new(name, node.parent.as_ref().map(|parent| place(parent) as u32), rest))
}

fn place(node: &Node) -> usize {
    node.element.typed_id as usize
}

fn name(element: &ufbx::Element) -> String {
    element.name[..element.name.floor_char_boundary(limits::LONGEST_NAME)].into()
}

fn vector(ufbx::Vec3 { x, y, z }: ufbx::Vec3) -> DVec3 {
    DVec3::new(x, y, z)
}

fn floats(value: ufbx::Vec3) -> [f32; 3] {
    vector(value).as_vec3().into()
}

fn quaternion(ufbx::Quat { x, y, z, w }: ufbx::Quat) -> [f32; 4] {
    [x, y, z, w].map(|part| part as f32)
}

fn matrix(it: &ufbx::Matrix) -> DAffine3 {
    DAffine3::from_cols_array_2d(&[
        [it.m00, it.m10, it.m20],
        [it.m01, it.m11, it.m21],
        [it.m02, it.m12, it.m22],
        [it.m03, it.m13, it.m23],
    ])
}
