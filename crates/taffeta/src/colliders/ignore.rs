//! What a cloth does not meet.

use super::ColliderTrack;
use crate::ClothId;
use crate::error::{self, Result};

/// What a cloth ignores of a collider, to give to [`World::ignore`](crate::World::ignore).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ignore {
    /// All of it.
    Whole,
    /// The skin of these joints of a character, by their places, and of all joints under them.
    Joints(Vec<u32>),
    /// The triangles that have all their corners among these vertices of its mesh.
    Vertices(Vec<u32>),
}

#[derive(Debug)]
pub(crate) enum Ignored {
    Whole,
    /// Whether each node of its mesh is.
    Nodes(Vec<bool>),
}

impl ColliderTrack {
    /// Adds to what a cloth ignores of it. Only fabric can ignore a part.
    pub fn ignore(&mut self, cloth: ClothId, is_fabric: bool, ignore: &Ignore) -> Result<()> {
        let vertices = match ignore {
            Ignore::Whole => {
                self.ignored_by.insert(cloth, Ignored::Whole);
                return Ok(());
            }
            Ignore::Joints(joints) => &self.vertices_of(joints)?,
            Ignore::Vertices(vertices) => vertices,
        };
        error::require(
            is_fabric,
            "the cloth",
            "spring cloth",
            "fabric, to ignore a part of a collider",
        )?;
        let Some(mesh) = self.topology.as_ref().filter(|_| self.parts.is_some()) else {
            let expected =
                "a character or a mesh with a max_pressure under 1e9, to ignore a part of it";
            return Err(error::invalid("the collider", "a solid or never gives way", expected));
        };
        for &vertex in vertices {
            error::index("the vertex to ignore", vertex as usize, mesh.node_of.len(), "vertices")?;
        }
        let none = || Ignored::Nodes(vec![false; mesh.nodes.len()]);
        if let Ignored::Nodes(nodes) = self.ignored_by.entry(cloth).or_insert_with(none) {
            for &vertex in vertices {
                nodes
                    .get_mut(mesh.node_of[vertex as usize] as usize)
                    .into_iter()
                    .for_each(|it| *it = true);
            }
        }
        Ok(())
    }

    fn vertices_of(&self, joints: &[u32]) -> Result<Vec<u32>> {
        let rig = &self.character()?.rig;
        let mut chosen = vec![None; rig.character.joints.len()];
        for &joint in joints {
            error::index("the joint to ignore", joint as usize, chosen.len(), "joints")?;
            chosen[joint as usize] = Some(());
        }
        let chosen = rig.inherited(chosen);
        let vertices = 0..rig.character.mesh.positions.len() as u32;
        Ok(vertices.filter(|&vertex| chosen[rig.joint_of(vertex)].is_some()).collect())
    }
}
