//! What the editor needs to know of the chosen cloth.

use std::borrow::Cow;

use glam::{Affine3A, Vec3};
use taffeta::Mesh;
use taffeta_scene::{ClothModel, SceneCloth};

use crate::document::{Document, Placement, pins};

#[derive(Clone, Copy)]
pub(crate) struct Subject {
    /// Its place among the scene's cloths.
    pub index: usize,
    pub placement: Placement,
    /// From the frame of its placement, which is its wearer's, from any `at_joint`, to the world.
    pub frame: Affine3A,
    /// Its middle, in that frame.
    pub pivot: Vec3,
    /// How many of its first vertices a pin can name.
    pub given_vertices: u32,
}

impl Subject {
    /// No edit changes the count of given vertices, which is dear to find.
    pub(super) fn new(
        document: &Document,
        index: usize,
        given: Option<u32>,
    ) -> Result<Self, String> {
        let (keys, cloth) = (document.keys()?, &document.scene.cloths()[index]);
        let wearer = cloth.worn_by.map(|it| Placement::read(&keys, &format!("character.{it}")));
        let frame = wearer.unwrap_or(Placement::NONE).affine()
            * Affine3A::from_translation(cloth.origin.into());
        // By its triangles, because a vertex that none of them uses is not drawn.
        let triangles = triangles(cloth);
        let corners = triangles.as_flattened();
        let position = |&vertex: &u32| Vec3::from(cloth.positions()[vertex as usize]).as_dvec3();
        let sum: glam::DVec3 = corners.iter().map(position).sum();
        Ok(Self {
            index,
            placement: Placement::read(&keys, &format!("cloth.{index}")),
            frame,
            pivot: frame.inverse().transform_point3((sum / corners.len() as f64).as_vec3()),
            given_vertices: given
                .map_or_else(|| pins::given_vertices(document, &keys, index), Ok)?,
        })
    }

    /// How another placement would move it in the world.
    pub(super) fn motion_to(&self, placement: Placement) -> Affine3A {
        self.frame * placement.affine() * (self.frame * self.placement.affine()).inverse()
    }
}

pub(super) fn triangles(cloth: &SceneCloth) -> Cow<'_, [[u32; 3]]> {
    if let ClothModel::Fabric(cloth) = &cloth.model {
        return Cow::Borrowed(&cloth.mesh.triangles);
    }
    let grid = cloth.grid.and_then(|vertices| Mesh::grid([1.0; 2], vertices).ok());
    Cow::Owned(grid.map(|mesh| mesh.triangles).unwrap_or_default())
}
