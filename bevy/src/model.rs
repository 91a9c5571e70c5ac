//! Reads an entity's mesh and skin, and poses them as Bevy does.

use crate::components::Outcome;
use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::query::Allow;
use bevy::ecs::system::SystemParam;
use bevy::mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes};
use bevy::mesh::{MeshVertexAttribute, PrimitiveTopology, VertexAttributeValues as Values};
use bevy::prelude::*;
use taffeta::Weights;

/// What is read of an app's entities, beside the plugin's own components.
#[derive(SystemParam)]
pub struct Scene<'w, 's> {
    pub meshes: ResMut<'w, Assets<Mesh>>,
    pub handles: Query<'w, 's, &'static mut Mesh3d, Allow<Disabled>>,
    pub skins: Query<'w, 's, &'static SkinnedMesh>,
    pub parents: Query<'w, 's, &'static ChildOf>,
    pub names: Query<'w, 's, &'static Name>,
    bind_poses: Res<'w, Assets<SkinnedMeshInverseBindposes>>,
    transforms: Query<'w, 's, &'static GlobalTransform>,
}

/// A mesh without a skin has its own entity as its one joint.
pub struct Model {
    pub mesh: taffeta::Mesh,
    pub is_skinned: bool,
    pub joints: Vec<Entity>,
    pub inverse_binds: Vec<Mat4>,
    pub weights: Vec<Weights>,
}

impl Scene<'_, '_> {
    pub fn matrix(&self, entity: Entity) -> Outcome<Mat4> {
        let missing = |_| format!("{entity}, which it follows, is gone or has no GlobalTransform");
        Ok(self.transforms.get(entity).map_err(missing)?.to_matrix())
    }

    /// With the mesh that it was read from. `None` while an asset is loading.
    pub fn model(&self, entity: Entity) -> Outcome<Option<(Model, &Mesh)>> {
        let handle = self.handles.get(entity).map_err(|_| "it has no Mesh3d")?;
        let Some(source) = self.meshes.get(handle) else { return Ok(None) };
        let mesh = triangles(source)?;
        let (skin, vertices) = (self.skins.get(entity).ok(), mesh.positions.len());
        let (joints, inverse_binds, weights) = match skin {
            None => (vec![entity], vec![Mat4::IDENTITY], vec![Weights::whole(0); vertices]),
            Some(SkinnedMesh { joints, inverse_bindposes }) => {
                let Some(inverses) = self.bind_poses.get(inverse_bindposes) else {
                    return Ok(None);
                };
                let few = || format!("its {} joints have fewer inverse bind poses", joints.len());
                let inverses = inverses.get(..joints.len()).ok_or_else(few)?;
                (joints.clone(), inverses.to_vec(), weights(source, joints.len())?)
            }
        };
        let model = Model { mesh, is_skinned: skin.is_some(), joints, inverse_binds, weights };
        Ok(Some((model, source)))
    }
}

impl Model {
    /// From the mesh's frame to the world, by way of each joint as it is now.
    pub fn palette(&self, scene: &Scene) -> Outcome<Vec<Mat4>> {
        let each = self.joints.iter().zip(&self.inverse_binds);
        each.map(|(&joint, &inverse)| Ok(scene.matrix(joint)? * inverse)).collect()
    }

    pub fn position(&self, palette: &[Mat4], vertex: usize) -> [f32; 3] {
        let Weights { binds, shares, .. } = self.weights[vertex];
        let at = Vec3::from(self.mesh.positions[vertex]);
        let used = binds.into_iter().zip(shares).filter(|&(_, share)| share != 0.0);
        let moved = used.map(|(bind, share)| share * palette[bind as usize].transform_point3(at));
        (moved.sum::<Vec3>() / shares.iter().sum::<f32>()).into()
    }

    pub fn posed(&self, palette: &[Mat4]) -> taffeta::Mesh {
        let mut mesh = self.mesh.clone();
        mesh.positions = (0..self.weights.len()).map(|at| self.position(palette, at)).collect();
        mesh
    }
}

pub fn wrong_format(attribute: MeshVertexAttribute) -> String {
    let MeshVertexAttribute { name, format, .. } = attribute;
    format!("its mesh needs {name} as {format:?}, uncompressed")
}

fn triangles(mesh: &Mesh) -> Outcome<taffeta::Mesh> {
    let gone = |_| "its mesh has left the main world; give it RenderAssetUsages::MAIN_WORLD too";
    let lengths = Vec::from_iter(mesh.try_attributes().map_err(gone)?.map(|it| it.1.len()));
    let topology = mesh.primitive_topology();
    if topology != PrimitiveTopology::TriangleList {
        return Err(format!("its mesh is a {topology:?}, but must be a TriangleList").into());
    }
    let Some(Values::Float32x3(positions)) = mesh.attribute(Mesh::ATTRIBUTE_POSITION) else {
        return Err(wrong_format(Mesh::ATTRIBUTE_POSITION).into());
    };
    let count = positions.len();
    if count == 0 || lengths.iter().any(|&length| length != count) {
        let expected = "but must have one length, above 0";
        return Err(format!("its mesh's attributes have lengths {lengths:?}, {expected}").into());
    }
    let indices: Vec<u32> = match mesh.indices() {
        Some(indices) => indices.iter().map(|index| index as u32).collect(),
        None => (0..count as u32).collect(),
    };
    if let Some(index) = indices.iter().find(|&&index| index as usize >= count) {
        return Err(format!("its mesh has the index {index}, but only {count} vertices").into());
    }
    let mut result = taffeta::Mesh::new(positions.clone(), indices.as_chunks().0.to_vec());
    if let Some(Values::Float32x2(uvs)) = mesh.attribute(Mesh::ATTRIBUTE_UV_0) {
        let corners = result.triangles.iter().map(|all| all.map(|at| uvs[at as usize]));
        result.uvs = Some(corners.collect());
    }
    Ok(result)
}

fn weights(mesh: &Mesh, joints: usize) -> Outcome<Vec<Weights>> {
    let Some(Values::Uint16x4(binds)) = mesh.attribute(Mesh::ATTRIBUTE_JOINT_INDEX) else {
        return Err(wrong_format(Mesh::ATTRIBUTE_JOINT_INDEX).into());
    };
    let Some(Values::Float32x4(shares)) = mesh.attribute(Mesh::ATTRIBUTE_JOINT_WEIGHT) else {
        return Err(wrong_format(Mesh::ATTRIBUTE_JOINT_WEIGHT).into());
    };
    let check = |(vertex, (binds, &shares)): (usize, (&[u16; 4], &[f32; 4]))| {
        let is_known = |at: usize| shares[at] == 0.0 || usize::from(binds[at]) < joints;
        if !(0..4).all(is_known) {
            Err(format!("vertex {vertex} follows the joints {binds:?}, but there are {joints}"))?
        }
        if !shares.iter().sum::<f32>().is_normal() {
            Err(format!("vertex {vertex} has the weights {shares:?}, which have no usable sum"))?
        }
        Ok(Weights::new(binds.map(u32::from), shares))
    };
    binds.iter().zip(shares).enumerate().map(check).collect()
}
