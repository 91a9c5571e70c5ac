//! The keys of the two cloth models: fabric, and springs.

use std::f32::consts::PI;

use taffeta::{Cloth, Fabric, Mesh, Pin, RestShape, SpringCloth};

use super::placement::Placement;
use super::{assign, refuse_given};
use crate::ClothModel;
use crate::error::{Error, Result, Under, excerpt};
use crate::file::OneOr;
use crate::file::keys::{ClothKeys, FabricKeys, GridKeys, RestShapeName, SpringKeys};

pub(super) fn fabric_cloth(keys: &ClothKeys, mesh: Mesh, pins: Vec<Pin>) -> Result<Cloth> {
    let mut cloth = Cloth::new(Mesh::grid([1.0; 2], [2; 2])?);
    cloth.fabric = match &keys.fabric {
        None => Fabric::default(),
        Some(OneOr::One(name)) => preset(name).under("fabric")?,
        Some(OneOr::Many(table)) => fabric(table).under("fabric")?,
    };
    assign(&mut cloth.damping, keys.damping);
    cloth.thickness = keys.thickness;
    assign(&mut cloth.friction, keys.friction);
    assign(&mut cloth.self_collision, keys.self_collision);
    assign(&mut cloth.quality, keys.quality);
    assign(&mut cloth.warp, keys.warp);
    let rest_shape = keys.rest_shape.map(|name| match name {
        RestShapeName::Mesh => RestShape::Mesh,
        RestShapeName::Flat => RestShape::Flat,
    });
    assign(&mut cloth.rest_shape, rest_shape);
    cloth.validate()?;
    (cloth.mesh, cloth.pins) = (mesh, pins);
    cloth.edge_length = keys.edge_length;
    Ok(cloth)
}

fn fabric(keys: &FabricKeys) -> Result<Fabric> {
    let mut fabric = match &keys.preset {
        Some(name) => preset(name).under("preset")?,
        None => Fabric::default(),
    };
    assign(&mut fabric.density, keys.density);
    assign(&mut fabric.stretch, keys.stretch.as_ref().map(OneOr::each));
    assign(&mut fabric.shear, keys.shear);
    assign(&mut fabric.bend, keys.bend);
    assign(&mut fabric.internal_damping, keys.internal_damping);
    assign(&mut fabric.drag, keys.drag);
    assign(&mut fabric.lift, keys.lift);
    Ok(fabric)
}

fn preset(name: &str) -> Result<Fabric> {
    Fabric::preset(name.trim()).ok_or_else(|| {
        let names: Vec<_> = Fabric::PRESETS.iter().map(|(name, _)| *name).collect();
        Error::invalid(format!(
            "there is no fabric `{}`; choose from {}",
            excerpt(name),
            names.join(", ")
        ))
    })
}

/// The grid in its starting place, before it has pins or a material.
pub(super) fn spring_grid(
    keys: &SpringKeys,
    grid: GridKeys,
    placement: &Placement,
) -> Result<SpringCloth> {
    let mut cloth = SpringCloth::new(grid.size, grid.vertices).under("grid")?;
    if let Some(arc) = keys.arc {
        let columns = grid.vertices[0] as usize;
        for (index, position) in cloth.positions.iter_mut().enumerate() {
            let across = (index % columns) as f32 / (columns - 1) as f32;
            position[2] += arc * (PI * across).sin();
        }
    }
    placement.apply(&mut cloth.positions)?;
    cloth.spacing = cloth.spacing.map(|length| length * placement.scale);
    Ok(cloth)
}

pub(super) fn spring_cloth(
    cloth_keys: &ClothKeys,
    keys: &SpringKeys,
    mut cloth: SpringCloth,
    pins: Vec<Pin>,
) -> Result<ClothModel> {
    refuse_given(
        &[
            ("fabric", cloth_keys.fabric.is_some()),
            ("quality", cloth_keys.quality.is_some()),
            ("warp", cloth_keys.warp.is_some()),
            ("rest_shape", cloth_keys.rest_shape.is_some()),
            ("edge_length", cloth_keys.edge_length.is_some()),
        ],
        "this key is for the fabric solver, and this cloth is made of `springs`",
    )?;
    cloth.pins = pins;
    assign(&mut cloth.damping, cloth_keys.damping);
    cloth.thickness = cloth_keys.thickness;
    assign(&mut cloth.friction, cloth_keys.friction);
    assign(&mut cloth.self_collision, cloth_keys.self_collision);
    match &keys.mass {
        None => {}
        Some(OneOr::One(mass)) => cloth.masses.fill(*mass),
        Some(OneOr::Many(masses)) if masses.len() == cloth.masses.len() => {
            cloth.masses.clone_from(masses);
        }
        Some(OneOr::Many(masses)) => {
            let (vertices, found) = (cloth.masses.len(), masses.len());
            let cause = format!("expected one mass, or {vertices}, one a vertex; found {found}");
            return Err(Error::invalid(cause).under("springs.mass"));
        }
    }
    let springs = &mut cloth.springs;
    assign(&mut springs.structural, keys.structural);
    assign(&mut springs.shear, keys.shear);
    assign(&mut springs.bend, keys.bend);
    assign(&mut springs.drag, keys.drag);
    assign(&mut springs.velocity_kept, keys.velocity_kept);
    assign(&mut springs.strain_limit, keys.strain_limit);
    assign(&mut springs.substeps, keys.substeps);
    assign(&mut springs.floor_velocity_kept, keys.floor_velocity_kept);
    springs.floor = keys.floor;
    cloth.validate()?;
    Ok(ClothModel::Springs(cloth))
}
