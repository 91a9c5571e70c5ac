//! Wind that turns, and wind that is far too strong.

use taffeta::{Fabric, Gpu, Pin, Wind};

use crate::support::*;

#[test]
fn a_sail_fills_the_other_way_when_the_wind_turns_around() {
    let mut sail = banner(7);
    sail.pins = vec![Pin::vertices([0, 6, 42, 48])];
    let mut world = calm();
    let id = world.add_cloth(&sail).unwrap();
    let mut slack = pins_moved_by(&world, id, glam::Vec3::ZERO);
    slack.iter_mut().for_each(|corner| *corner = corner.map(|part| 0.9 * part));
    world.move_pins(id, &slack).unwrap();

    let [there, back] = [6.0, -6.0].map(|speed| {
        world.set_wind(Wind::steady([0.0, 0.0, speed])).unwrap();
        world.step(40).unwrap();
        positions(&mut world, id)[24][2]
    });
    assert!(there > 0.15 && back < -0.15, "{there} m, then {back} m");
    assert!((there + back).abs() < 0.03, "{there} m, then {back} m");
}

#[test]
fn nothing_vanishes_or_tears_in_a_gale_of_sixty_metres_a_second() {
    let mut world = calm();
    // With their default drag, springs would hardly feel it.
    let mut springs = spring_banner(8);
    springs.springs.drag = 0.1;
    let mut cloths = vec![("springs", world.add_spring_cloth(&springs).unwrap())];
    for (name, fabric) in [("silk", Fabric::SILK), ("denim", Fabric::DENIM)] {
        let mut cloth = banner(8);
        cloth.fabric = fabric;
        cloths.push((name, world.add_cloth(&cloth).unwrap()));
    }
    for speed in [60.0, -60.0] {
        let mut gale = Wind::steady([0.0, 0.0, speed]);
        gale.gust = 0.5;
        world.set_wind(gale).unwrap();
        world.step(45).unwrap();
        for &(name, cloth) in &cloths {
            let now = positions(&mut world, cloth);
            let downwind = centre(&now).z * speed.signum();
            assert!((0.3..0.6).contains(&downwind), "{name} is {downwind} m downwind");
            assert_within(&now[56..], &now[..8], 1.2, &format!("the hem and top of {name}"));
        }
    }
    assert_eq!(troubles(&mut world), []);
}

#[test]
fn without_air_the_wind_does_not_move_fabric() {
    let [still, blown] = [0.0, 20.0].map(|speed| {
        let mut world = airless();
        let cloth = world.add_cloth(&banner(5)).unwrap();
        world.set_wind(Wind::steady([0.0, 0.0, speed])).unwrap();
        world.step(10).unwrap();
        positions(&mut world, cloth)
    });
    assert_same_bits(&blown, &still, "in a vacuum");
}

#[test]
fn gusts_do_not_depend_on_how_a_cloth_is_cut_into_patches() {
    // Default limits make patches smaller, as a busier world or another adapter may.
    let [held, free] = [&*GPU, &Gpu::new().unwrap()].map(|gpu| {
        let mut world = gusty_on(gpu);
        let cloth = world.add_cloth(&banner(30)).unwrap();
        world.step(6).unwrap();
        positions(&mut world, cloth)
    });
    assert_within(&held, &free, 1e-4, "at default limits");
}
