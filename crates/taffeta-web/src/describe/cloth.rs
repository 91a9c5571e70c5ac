//! A cloth, and how it is worn.

use super::{mesh, skin};
use crate::options::{Options, assign};
use glam::{DMat3, DVec3, Vec3};
use taffeta::interop::invalid;
use taffeta::{Cloth, Fabric, MaxDistance, Mesh, Pin, RestShape, Result, Wear};

pub fn cloth(options: &Options) -> Result<Cloth> {
    let mut shape = match options.object("grid") {
        Some(grid) => {
            let vertices = grid.indices("vertices").and_then(|mut one| one.pop());
            Mesh::grid(grid.tuple("size").unwrap_or_default(), vertices.unwrap_or_default())?
        }
        None => options.object("mesh").as_ref().map(mesh).unwrap_or_default(),
    };
    place(&mut shape.positions, options)?;
    let mut cloth = Cloth::new(shape);
    cloth.pins = options.objects("pins").iter().map(pin).collect();
    cloth.thickness = options.number("thickness");
    cloth.edge_length = options.number("edgeLength");
    if options.text("restShape").as_deref() == Some("flat") {
        cloth.rest_shape = RestShape::Flat;
    }
    assign(&mut cloth.fabric, options.object("fabric").as_ref().map(fabric));
    assign(&mut cloth.damping, options.number("damping"));
    assign(&mut cloth.quality, options.number("quality"));
    assign(&mut cloth.warp, options.tuple("warp"));
    assign(&mut cloth.friction, options.number("friction"));
    assign(&mut cloth.self_collision, options.flag("selfCollision"));
    Ok(cloth)
}

pub fn fabric(options: &Options) -> Fabric {
    let preset = options.text("preset").and_then(|name| Fabric::preset(&name));
    let mut fabric = preset.unwrap_or_default();
    assign(&mut fabric.density, options.number("density"));
    assign(&mut fabric.stretch, options.tuple("stretch"));
    assign(&mut fabric.shear, options.number("shear"));
    assign(&mut fabric.bend, options.number("bend"));
    assign(&mut fabric.internal_damping, options.number("internalDamping"));
    assign(&mut fabric.drag, options.number("drag"));
    assign(&mut fabric.lift, options.number("lift"));
    fabric
}

pub fn wear(options: &Options, cloth: &Cloth) -> Wear {
    let max_distance = |given: Options| {
        let all = given.number("all").map(|all| vec![all; cloth.mesh.positions.len()]);
        let painted = all.or_else(|| given.floats("painted")).map(MaxDistance::Painted);
        painted.or_else(|| given.number("graded").map(MaxDistance::Graded))
    };
    let mut wear = Wear::default();
    wear.skin = options.object("skin").as_ref().and_then(skin);
    wear.backstop = options.number("backstop");
    assign(&mut wear.max_distance, options.object("maxDistance").and_then(max_distance));
    wear
}

fn pin(options: &Options) -> Pin {
    let pin = if let Some([min, max]) = options.corners("box") {
        Pin::in_box(min, max)
    } else if let Some(depth) = options.number("top") {
        Pin::top(depth)
    } else if let Some(distance) = options.number("nearBody") {
        Pin::near_body(distance)
    } else {
        Pin::vertices(options.indices("vertices").unwrap_or_default())
    };
    options.index("joint").into_iter().fold(pin, Pin::with_joint)
}

/// As a scene file does, with exact quarter turns, so that both give the same vertices.
fn place(positions: &mut [[f32; 3]], options: &Options) -> Result<()> {
    let scale = options.number("scale").unwrap_or(1.0);
    if scale <= 0.0 {
        return Err(invalid("scale", scale, "a positive number"));
    }
    let turn = |(axis, degrees): (DVec3, f32)| {
        let exact = |part: f64| if degrees % 90.0 == 0.0 { part.round() } else { part };
        let turn = DMat3::from_axis_angle(axis, f64::from(degrees % 360.0).to_radians());
        DMat3::from_cols_array(&turn.to_cols_array().map(exact))
    };
    let degrees: [f32; 3] = options.tuple("rotate").unwrap_or_default();
    let rotation: DMat3 = DVec3::AXES.into_iter().zip(degrees).rev().map(turn).product();
    let translation = options.tuple::<Vec3>("translate").unwrap_or_default().as_dvec3();
    for position in positions {
        let scaled = Vec3::from(*position).as_dvec3() * f64::from(scale);
        *position = (rotation * scaled + translation).as_vec3().into();
    }
    Ok(())
}
