//! Models that are made in code.

use std::ops::Range;

use taffeta::Character;
use taffeta_pattern::Garment;

use super::parts::{PartList, Span};
use super::{Model, Paint, Rig};
use crate::error::Result;

impl Model {
    /// The character's mesh lies around its joints at rest. Each part has a name, the next run of
    /// triangles, and a colour, which makes a material of the same name.
    pub(crate) fn of_character(
        name: &str,
        character: Character,
        parts: Vec<(&str, Range<usize>, [f32; 3])>,
    ) -> Result<Self> {
        let Character { joints, mesh, skin, clips, .. } = character;
        let unposed = mesh.positions.clone();
        let mut model = Self::new(mesh);
        model.file = name.into();
        model.rig = Some(Rig::new(joints, clips, skin, unposed));
        let mut list = PartList::default();
        for (name, triangles, color) in parts {
            model.paint_of.resize(triangles.end, model.paints.len() as u32);
            let mut paint = Paint::default();
            (paint.material.name, paint.material.color) = (name.into(), Some(color));
            model.paints.push(paint);
            list.add(name, Span::of_triangles(triangles))?;
        }
        model.parts = list.into_parts();
        model.painted = model.parts.clone();
        Ok(model)
    }

    /// Its parts are its panels, which have these names, and its labelled edges.
    pub(crate) fn of_garment(file: &str, garment: Garment, panels: &[String]) -> Result<Self> {
        let (mut model, mut list) = (Self::new(garment.mesh), PartList::default());
        (model.file, model.lines) = (file.into(), garment.stitches);
        for (name, triangles) in panels.iter().zip(garment.panels) {
            list.add(name, Span::of_triangles(triangles))?;
        }
        for (label, vertices) in garment.labels {
            let first = model.loose.len();
            model.loose.extend(vertices);
            list.add(&label, Span { triangles: 0..0, loose: first..model.loose.len() })?;
        }
        model.parts = list.into_parts();
        Ok(model)
    }
}
