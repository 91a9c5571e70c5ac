//! Where the warp runs, and which curvature a cloth springs back to.

use glam::{DVec3, Vec3};
use taffeta::{Cloth, Gpu, Pin, RestShape};

use crate::Result;
use crate::meshes::{Meshing, Piece, Style};
use crate::rest::{self, Trial};
use crate::stretch::{self, CROSS_STIFFNESS, Thread};

const MESHING: Meshing = Meshing { cells: 12, style: Style::Irregular };

#[test]
fn the_warp_follows_u_and_without_it_the_stated_direction() -> Result<()> {
    const BY_WARP: f64 = 0.08;
    const BY_WEFT: f64 = BY_WARP / CROSS_STIFFNESS as f64;
    type Unwrap = Option<fn([f32; 3]) -> [f32; 2]>;
    let cases: [(&str, Unwrap, Vec3, f64); 8] = [
        ("stated down", None, Vec3::Y, BY_WARP),
        ("stated across", None, Vec3::X, BY_WEFT),
        ("stated down and out of the plane", None, Vec3::new(0.0, -2.0, 5.0), BY_WARP),
        ("u down", Some(|[x, y, _]| [y, x]), Vec3::X, BY_WARP),
        ("u across", Some(|[x, y, _]| [x, y]), Vec3::Y, BY_WEFT),
        ("u down, mirrored and scaled", Some(|[x, y, _]| [3.0 - 7.0 * y, x]), Vec3::X, BY_WARP),
        ("collapsed, stated down", Some(|_| [0.5; 2]), Vec3::Y, BY_WARP),
        ("collapsed, stated across", Some(|_| [0.5; 2]), Vec3::X, BY_WEFT),
    ];
    let piece = stretch::hanging_strip(MESHING);
    let trials = cases.map(|(_, unwrap, warp, _)| {
        let mut trial = stretch::trial(&piece, Thread::Warp, BY_WARP);
        trial.cloth.warp = warp.into();
        trial.cloth.mesh.uvs = unwrap.map(|unwrap| {
            let uv = |vertex: u32| unwrap(piece.mesh.positions[vertex as usize]);
            piece.mesh.triangles.iter().map(|triangle| triangle.map(uv)).collect()
        });
        trial
    });
    for ((name, .., expected), outcome) in
        cases.into_iter().zip(rest::settle(&Gpu::new()?, trials)?)
    {
        let lengthening = -piece.spine(&outcome.positions)[MESHING.cells as usize].y - 1.0;
        assert!(outcome.at_rest, "{name}");
        assert!((lengthening / expected - 1.0).abs() < 0.05, "{name}: {lengthening}");
    }
    Ok(())
}

#[test]
fn a_curled_strip_keeps_its_curl_or_flattens_by_choice() -> Result<()> {
    // It stands on its edge, as a shelf's bracket does, so that its weight hardly bends it.
    let curl = |at: Vec3| match at.x > 0.0 {
        true => Vec3::new(at.x.sin(), at.z, 1.0 - at.x.cos()),
        false => Vec3::new(at.x, at.z, 0.0),
    };
    let piece = Piece::strip_with_tab(Meshing { style: Style::Regular, ..MESHING }).moved(curl);
    let trials = [RestShape::Mesh, RestShape::Flat].map(|rest_shape| {
        let mut cloth = Cloth::new(piece.mesh.clone());
        (cloth.rest_shape, cloth.fabric.bend) = (rest_shape, 1.0);
        cloth.pins.push(Pin::vertices(piece.lines[..2].concat()));
        Trial { cloth, frequency: 11.0, stillness: 1e-3, gather: None }
    });
    let tip = |positions: &[DVec3]| piece.spine(positions)[piece.lines.len() - 1].with_y(0.0);
    let expected = [tip(&piece.start()), DVec3::X];
    for (outcome, expected) in rest::settle(&Gpu::new()?, trials)?.iter().zip(expected) {
        let tip = tip(&outcome.positions);
        assert!(outcome.at_rest && tip.distance(expected) < 0.02, "{tip}, not {expected}");
    }
    Ok(())
}
