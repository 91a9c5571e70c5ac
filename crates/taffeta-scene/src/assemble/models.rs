//! The keys of the two cloth models: fabric, and springs.

use std::f32::consts::PI;

use taffeta::{Cloth, Mesh, Pin, SpringCloth};
use taffeta_keys::{GridKeys, OneOr, Placement, assign, refuse_given};
use taffeta_pattern::Pattern;

use crate::ClothModel;
use crate::error::{Error, Result, Under};
use crate::file::keys::{ClothKeys, SpringKeys};

pub(super) fn fabric_cloth(keys: &ClothKeys, mesh: Mesh, pins: Vec<Pin>) -> Result<Cloth> {
    // The values are checked on a mesh that takes no time.
    let mut cloth = keys.shared.cloth(Mesh::grid([1.0; 2], [2; 2])?)?;
    let (edge_length, rest_uvs) = (cloth.edge_length.take(), cloth.rest_uvs.take());
    let air = (std::mem::take(&mut cloth.pressure), std::mem::take(&mut cloth.trapped_gas));
    cloth.validate()?;
    (cloth.pressure, cloth.trapped_gas) = air;
    (cloth.mesh, cloth.pins, cloth.edge_length, cloth.rest_uvs) =
        (mesh, pins, edge_length, rest_uvs);
    if keys.pattern.is_some() {
        Pattern::rest_flat(&mut cloth);
    }
    Ok(cloth)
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
    ClothKeys { shared, rest_mesh, region, .. }: &ClothKeys,
    keys: &SpringKeys,
    mut cloth: SpringCloth,
    pins: Vec<Pin>,
) -> Result<ClothModel> {
    refuse_given(
        &[
            ("fabric", shared.fabric.is_some()),
            ("quality", shared.quality.is_some()),
            ("stiffness", shared.stiffness.is_some()),
            ("warp", shared.warp.is_some()),
            ("rest_shape", shared.rest_shape.is_some()),
            ("rest_mesh", rest_mesh.is_some()),
            ("rest_uvs", shared.rest_uvs.is_some()),
            ("rest_scale", shared.rest_scale.is_some()),
            ("pressure", shared.pressure.is_some()),
            ("trapped_gas", shared.trapped_gas.is_some()),
            ("weightless_until", shared.weightless_until.is_some()),
            ("tear_strain", shared.tear_strain.is_some()),
            ("region", region.is_some()),
            ("edge_length", shared.edge_length.is_some()),
        ],
        "this key is for the fabric solver, and this cloth is made of `springs`",
    )?;
    cloth.pins = pins;
    assign(&mut cloth.damping, shared.damping);
    cloth.thickness = shared.thickness;
    assign(&mut cloth.friction, shared.friction);
    assign(&mut cloth.self_collision, shared.self_collision);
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
