//! Putting the garments of one wearer in the order of their layers.

use super::{ClothId, ColliderId, World};
use crate::characters::palette;
use crate::contact::CollisionMesh;
use crate::ids::new_id;
use crate::mesh::{NONE, Nearest, Topology};
use crate::{Fitting, Mesh, Result, Wear};
use glam::{DAffine3, Mat3, Vec3};

/// A garment's solved mesh at its skinned positions.
struct Layer {
    number: u32,
    mesh: Topology,
    thickness: f32,
}

impl World {
    /// Moves the skinned positions of each garment outside those of all lower layers. They start from
    /// where they were made, so the order in which garments are added does not matter.
    pub(super) fn sort_layers(&mut self, wearer: ColliderId) -> Result<()> {
        let worn = self.garments.iter().filter(|(_, garment)| garment.wearer == wearer);
        let mut worn: Vec<(u32, ClothId)> = worn.map(|(&cloth, it)| (it.layer, cloth)).collect();
        if worn.iter().all(|entry| entry.0 == worn[0].0) {
            return Ok(());
        }
        worn.sort_unstable();
        let at_rest = Wear::default();
        let fitting = Fitting::new(&self.colliders[&wearer], &at_rest)?;
        let mut lower: Vec<Layer> = Vec::new();
        for (number, cloth) in worn {
            let (Some(garment), Some(solved)) =
                (self.garments.get_mut(&cloth), self.fabric.description(cloth))
            else {
                continue;
            };
            let worn = &mut garment.worn;
            let made = garment.as_made.get_or_insert_with(|| worn.vertices.clone());
            let palette: Vec<DAffine3> = palette(&worn.binds, &fitting.joints);
            let positions: Vec<Vec3> = made.iter().map(|tied| tied.at(&palette)).collect();
            let skinned = Mesh::new(
                positions.iter().map(Vec3::to_array).collect(),
                solved.mesh.triangles.clone(),
            );
            let mut mesh = Topology::new(&skinned);
            if mesh.triangles.is_empty() {
                continue;
            }
            let before = mesh.nodes.clone();
            let thickness =
                CollisionMesh::thickness(&mesh.nodes, &mesh.triangles, solved.thickness);
            for inner in lower.iter().filter(|layer| layer.number < number) {
                fitting.move_outside(
                    &mut mesh,
                    &inner.mesh,
                    thickness.midpoint(inner.thickness).into(),
                );
            }
            let after = std::mem::replace(&mut mesh.nodes, before);

            // A drawn vertex that is in no solved triangle goes with the nearest.
            let search = Nearest::new(&mesh);
            let moved = |node: u32| after[node as usize] - mesh.nodes[node as usize];
            for (vertex, tied) in worn.vertices.iter_mut().enumerate() {
                let way = match mesh.node_of[vertex] {
                    NONE => {
                        let (triangle, weights) = search.find(positions[vertex]);
                        Mat3::from_cols_array_2d(
                            &mesh.triangles[triangle].map(|it| moved(it).into()),
                        ) * weights.as_vec3()
                    }
                    node => moved(node),
                };
                let unskin = tied.weights.blend(&palette).inverse();
                let position = made[vertex].position + unskin.transform_vector3(way.as_dvec3());
                if position != tied.position && position.is_finite() {
                    (tied.position, garment.is_on, worn.id) = (position, false, new_id());
                }
            }
            mesh.nodes = after;
            lower.push(Layer { number, mesh, thickness });
        }
        Ok(())
    }
}
