//! What cloth is told to pass through.

use taffeta::{Ignore, SpringCloth};

use super::*;

/// For each place, whether a scrap that starts there and ignores this has fallen.
fn falls<const N: usize>(collider: &Collider, what: &Ignore, places: [Point; N]) -> [bool; N] {
    let mut world = airless();
    let collider = world.add_collider(collider).unwrap();
    let cloths = places.map(|place| world.add_cloth(&scrap(place)).unwrap());
    cloths.iter().for_each(|&cloth| world.ignore(cloth, collider, what).unwrap());
    world.step(10).unwrap();
    std::array::from_fn(|at| centre(&positions(&mut world, cloths[at])).y < places[at][1] - 0.1)
}

#[test]
fn cloth_passes_through_the_joints_and_parts_that_it_ignores_and_no_others() {
    let figure = Collider::character(armed_figure());
    let places = [[0.0, 1.505, 0.0], [0.25, 1.345, 0.0], [0.55, 1.345, 0.0]];
    let cases = [
        (Ignore::Whole, [true; 3]),
        (Ignore::Joints(vec![SHOULDER]), [false, true, true]),
        (Ignore::Joints(vec![SHOULDER + 1]), [false, false, true]),
        (Ignore::Vertices((0..32).collect()), [true, false, false]),
    ];
    for (what, fallen) in cases {
        assert_eq!(falls(&figure, &what, places), fallen, "{what:?}");
    }
}

#[test]
fn one_cloth_of_either_model_passes_through_a_hard_collider_that_holds_another() {
    let shelves = [
        Collider::aligned_box([-2.0, -0.02, -2.0], [2.0, 0.0, 2.0]),
        Collider::mesh(Mesh::grid([4.0; 2], [2; 2]).unwrap()),
    ];
    for shelf in shelves {
        let mut world = airless();
        let shelf = world.add_collider(&shelf).unwrap();
        world.add_collider(&Collider::plane([0.0, -0.1, 0.0], [0.0, 1.0, 0.0])).unwrap();
        let [held, fabric] = [0.3, 0.6].map(|x| world.add_cloth(&scrap([x, 0.01, 0.0])).unwrap());
        let mut springs = SpringCloth::new([0.04; 2], [3; 2]).unwrap();
        springs.positions = scrap([0.0, 0.01, 0.0]).mesh.positions;
        let springs = world.add_spring_cloth(&springs).unwrap();
        for cloth in [fabric, springs] {
            world.ignore(cloth, shelf, &Ignore::Whole).unwrap();
        }
        world.step(20).unwrap();
        for (cloth, height) in [(held, 0.0), (fabric, -0.1), (springs, -0.1)] {
            let over = centre(&positions(&mut world, cloth)).y - height;
            assert!((0.0..0.005).contains(&over), "{over} m over {height}");
        }
        assert_eq!(troubles(&mut world), []);
    }
}

#[test]
fn what_cannot_be_ignored_or_pressed_with_says_why() {
    let mut world = airless();
    let body = world.add_collider(&Collider::character(figure(None))).unwrap();
    let ball = world.add_collider(&Collider::sphere([0.0; 3], 0.1)).unwrap();
    let cloth = world.add_cloth(&scrap([2.0; 3])).unwrap();
    let springs = world.add_spring_cloth(&SpringCloth::new([1.0; 2], [2; 2]).unwrap()).unwrap();
    let cases = [
        (cloth, body, Ignore::Joints(vec![3]), "joint"),
        (cloth, body, Ignore::Vertices(vec![999]), "999"),
        (cloth, ball, Ignore::Joints(vec![0]), "character"),
        (cloth, ball, Ignore::Vertices(vec![0]), "max_pressure"),
        (springs, body, Ignore::Joints(vec![0]), "spring cloth"),
    ];
    for (cloth, collider, what, words) in cases {
        let message = world.ignore(cloth, collider, &what).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
    for (whole, joint) in [(Some(-1.0), None), (Some(f32::NAN), None), (None, Some(-1.0))] {
        let mut figure = figure(None);
        figure.joints[0].max_pressure = joint;
        let mut collider = Collider::character(figure);
        collider.max_pressure = whole;
        assert!(world.add_collider(&collider).unwrap_err().to_string().contains("max_pressure"));
    }
}
