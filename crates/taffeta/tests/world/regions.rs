//! Cloth that is heavier or stiffer in a part.

use taffeta::{Cloth, Mesh, Pin, Region, Stiffness};

use crate::support::*;

#[test]
fn a_weighted_hem_lengthens_a_strip_by_its_weight() {
    let (stiffness, density, heavy) = (40.0, 0.1, 2.0);
    let (mut world, mut cloth, mut hem) = (airless(), banner(6), Region::vertices(30..36));
    (cloth.fabric.stretch, cloth.fabric.density, hem.density) =
        ([stiffness; 2], density, Some(heavy));
    (cloth.regions, cloth.damping, cloth.stiffness) = (vec![hem], 12.0, Stiffness::Real);
    let id = world.add_cloth(&cloth).unwrap();
    world.step(120).unwrap();
    let lengthening = -0.5 - centre(&positions(&mut world, id)[30..]).y;
    // The last row stands for half a cell.
    let exact = 9.81 * (density / 2.0 + 0.1 * (heavy - density)) / stiffness;
    assert!((lengthening / exact - 1.0).abs() < 0.02, "{lengthening} is not {exact}");
}

#[test]
fn a_strip_that_is_stiffer_at_its_clamp_sags_as_a_stepped_beam_does() {
    let (rows, length, bend, times) = (42, 0.1, 1e-3, 4.0);
    let edge = length / (rows - 2) as f32;
    let mut cloth = Cloth::new(Mesh::grid([2.0 * edge, length + edge], [3, rows]).unwrap());
    let mut half = Region::vertices(0..3 * (rows / 2 + 1));
    (cloth.fabric.density, cloth.fabric.bend, half.bend) = (0.1, bend, Some(times * bend));
    (cloth.pins, cloth.regions) = (vec![Pin::vertices(0..6)], vec![half]);
    (cloth.damping, cloth.self_collision) = (60.0, false);
    let mut world = airless();
    let id = world.add_cloth(&cloth).unwrap();
    world.step(30).unwrap();
    let sag = -positions(&mut world, id)[3 * rows as usize - 2][1];
    // The outer half makes a sixteenth of an even beam's ρgL⁴/8B.
    let exact = 0.1 * 9.81 * length.powi(4) / (8.0 * bend) * (1.0 + 15.0 / times) / 16.0;
    assert!((sag / exact - 1.0).abs() < 0.05, "{sag} is not {exact}");
}

#[test]
fn the_widest_contrasts_stay_sound_in_gusts_and_wider_ones_are_refused() {
    let with = |density: f32, bend: f32| {
        let (mut cloth, mut corner) = (banner(8), Region::vertices([54, 55, 62, 63]));
        (corner.density, corner.bend) =
            (Some(density * cloth.fabric.density), Some(bend * cloth.fabric.bend));
        cloth.regions.push(corner);
        cloth
    };
    let mut world = gusty();
    let cloths = [(0.1, 1000.0), (100.0, 0.0)]
        .map(|(density, bend)| world.add_cloth(&with(density, bend)).unwrap());
    world.step(90).unwrap();
    assert_eq!(troubles(&mut world), []);
    cloths.into_iter().for_each(|cloth| assert!(worst_strain(&mut world, cloth) < 0.15));
    for (density, bend, name) in
        [(101.0, 1.0, "density"), (f32::NAN, 1.0, "density"), (1.0, -1.0, "bend")]
    {
        let error = world.add_cloth(&with(density, bend)).unwrap_err().to_string();
        assert!(error.contains(&format!("the {name} of region 0")), "{error}");
    }
}

#[test]
fn a_soft_band_stretches_by_its_own_stiffness_whatever_the_rest_is_given() {
    let (mut world, mut cloth, mut band) = (airless(), banner(6), Region::vertices(0..12));
    (band.stretch, cloth.fabric.stretch) = (Some(10.0), [4000.0; 2]);
    (cloth.regions, cloth.damping) = (vec![band], 20.0);
    let id = world.add_cloth(&cloth).unwrap();
    world.step(50).unwrap();
    let strain = (0.3 - centre(&positions(&mut world, id)[6..12]).y) / 0.2;
    let exact = 0.9 * cloth.fabric.density * 9.81 / 10.0;
    assert!((strain / exact - 1.0).abs() < 0.03, "{strain} is not {exact}");
}
