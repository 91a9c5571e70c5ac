//! Pins on a body, and contact with it.

use glam::Mat4;
use taffeta::{Pose, Warning};

use super::*;

#[test]
fn running_legs_stay_inside_a_skirt_and_where_they_scissor_a_fold_neither_tear_nor_tangle_it() {
    let rings =
        Vec::from_iter((0..11).map(|row| [1.05 - 0.05 * row as f32, 0.17 + 0.015 * row as f32]));
    let mut finer = skirt();
    (finer.mesh, finer.pins) = (tube(0.0, 36, &rings), vec![Pin::vertices(0..36)]);
    finer.self_collision = true;
    let mut dressed = Dressed::new(RUN, &finer);
    let mut furthest = 0.0f32;
    for tick in 1..=40 {
        furthest = dressed.after(1).iter().map(|at| at[2].abs()).fold(furthest, f32::max);
        // The legs pass each other in tick 18. Whether one then goes through the fold is down to chance.
        assert!(tick >= 18 || dressed.crossings() == 0, "through a leg in tick {tick}");
        let cloth = (&dressed.positions()[..], &finer.mesh.triangles[..]);
        assert_eq!(crate::contact::crossings::count(&[cloth]), 0, "through itself in tick {tick}");
        let strain = worst_strain(&mut dressed.world, dressed.cloth);
        assert!(strain < 0.3, "strained by {strain} in tick {tick}");
    }
    assert!(furthest > 0.36, "the legs moved the hem only to {furthest} m");
    assert_eq!(troubles(&mut dressed.world), []);
}

#[test]
fn a_garment_that_is_made_through_its_wearer_gets_a_warning() {
    let mut narrow = skirt();
    narrow.mesh.positions = moved_by(&narrow.mesh.positions, 0.05 * Vec3::Z);
    let mut dressed = Dressed::new(None, &narrow);
    let warnings = troubles(&mut dressed.world);
    assert!(
        matches!(warnings[..], [Warning::StartsCrossed { cloth, .. }] if cloth == dressed.cloth)
    );
}

#[test]
fn pins_on_a_character_at_ten_metres_a_second_are_exactly_on_it_in_every_frame() {
    let uneven = [1.0 / 144.0, 1.0 / 30.0, 0.001, 1.0 / 60.0, 0.03, 1.0 / 144.0];
    for (driver, edge_length) in
        ["a clip", "its collider", "its joints"].into_iter().zip([None, Some(0.1), None])
    {
        let mut cloth = cape();
        cloth.edge_length = edge_length;
        let mut dressed = Dressed::new(TRAVEL.filter(|_| driver == "a clip"), &cloth);
        let start = dressed.on_body();
        dressed.world.advance(0.0).unwrap();
        let (mut time, mut travelled) = (0.0, 0.0f32);
        for elapsed in uneven.into_iter().cycle().take(12) {
            time += elapsed as f32;
            let (world, way) = (&mut dressed.world, Vec3::Z * 10.0 * time);
            if driver == "its collider" {
                world.move_collider(dressed.figure, Pose::at(way.into())).unwrap();
            } else if driver == "its joints" {
                let carried = |joint| Mat4::from_translation(way) * Mat4::from_cols_array_2d(joint);
                let rest = figure(None).joint_matrices(None, 0.0).unwrap();
                let joints: Vec<_> = rest.iter().map(|it| carried(it).to_cols_array_2d()).collect();
                world.pose_character(dressed.figure, &joints).unwrap();
            }
            world.advance(elapsed).unwrap();
            let (drawn, case) = (dressed.on_body(), format!("moved by {driver}, at {time} s"));
            assert_within(&drawn[..4], &start[..4], 1e-6, &case);
            // A cloth that trailed by a tick would have its second row 0.17 m further off.
            assert_within(&drawn[4..8], &start[..4], 0.16, &case);
            travelled = travelled.max(dressed.body()[0][2]);
        }
        assert!(travelled > 0.7, "{driver} moved it by {travelled} m");
    }
}

#[test]
fn pins_follow_the_nearest_skin_their_own_weights_or_a_joint() {
    // Its first vertex is on the body's, where a leg and the hips share the weight.
    let (body, on_skin) = (figure(RUN), 38);
    let corner = Vec3::from(body.mesh.positions[on_skin]);
    let corners = [Vec3::ZERO, Vec3::new(0.5, 0.0, 0.0), Vec3::new(0.5, -0.1, 0.0)];
    let mut cloth =
        Cloth::new(Mesh::new(corners.map(|at| (corner + at).into()).into(), vec![[0, 1, 2]]));
    let on_thigh = |thigh: u32| {
        let skin = Skin::new(vec![body.bind_at_rest(thigh).unwrap()], vec![Weights::whole(0)]);
        body.skinned(&skin, &[corner.into()], RUN, 0.1).unwrap()[0]
    };
    let pin = Pin::vertices(0..3);
    let cases = [
        (pin.clone(), None, body.positions(RUN, 0.1).unwrap()[on_skin]),
        (pin.clone(), rigid(&cloth, THIGHS[0]), on_thigh(THIGHS[0])),
        (pin.with_joint(THIGHS[1]), rigid(&cloth, THIGHS[0]), on_thigh(THIGHS[1])),
    ];
    assert!(
        gap(&[cases[0].2, cases[1].2], &[cases[1].2, cases[2].2]) > 1e-3
            && cases[0].2 != cases[1].2
    );
    for (number, (pin, skin, expected)) in cases.into_iter().enumerate() {
        let mut wear = Wear::default();
        (cloth.pins, wear.skin) = (vec![pin], skin);
        let wearer = Collider::character(body.clone());
        let pinned = Dressed::in_world(airless(), &wearer, &cloth, &wear).after(6)[0];
        assert_within(&[pinned], &[expected], 1e-6, &format!("case {number}"));
    }
}

#[test]
fn pins_near_the_body_are_the_waist_of_a_skirt_wherever_that_is_placed() {
    let (mut wearer, mut cloth) = (Collider::character(figure(RUN)), skirt());
    wearer.pose = Pose::at([3.0, 0.0, 1.0]);
    cloth.mesh.positions = moved_by(&cloth.mesh.positions, wearer.pose.position.into());
    cloth.pins = vec![Pin::near_body(0.04)];
    let dressed = Dressed::in_world(airless(), &wearer, &cloth, &Wear::default());
    assert_eq!(dressed.world.cloth_info(dressed.cloth).unwrap().pinned, Vec::from_iter(0..AROUND));
}

#[test]
fn cloth_that_is_added_to_a_running_character_is_on_it_and_stays_when_that_is_removed() {
    let mut dressed = Dressed::new(TRAVEL, &cape());
    let start = dressed.on_body();
    dressed.after(3);
    dressed.world.remove_cloth(dressed.cloth).unwrap();
    dressed.cloth =
        dressed.world.add_worn_cloth(&cape(), dressed.figure, &Wear::default()).unwrap();
    assert_within(&dressed.on_body(), &start, 1e-6, "as it is added");
    let last = dressed.after(3);
    assert_within(&dressed.on_body(), &start, 0.01, "moving with it");

    dressed.world.remove_collider(dressed.figure).unwrap();
    assert_eq!(dressed.after(3)[..4], last[..4]);
}

#[test]
fn a_character_at_a_hundredth_and_a_hundred_times_its_size_runs_and_gets_a_hint() {
    for (scale, hint) in [(0.01, "by 100"), (100.0, "by 0.01")] {
        let (mut body, mut cloth) = (figure(RUN), cape());
        body.scale = scale;
        cloth.mesh.positions.as_flattened_mut().iter_mut().for_each(|part| *part *= scale);
        let mut dressed =
            Dressed::in_world(airless(), &Collider::character(body), &cloth, &Wear::default());
        assert_within(&dressed.after(1), &cloth.mesh.positions, 0.01 * scale, hint);
        let warnings = troubles(&mut dressed.world);
        let hints = warnings.iter().filter(|it| matches!(it, Warning::UnlikelySize { .. }));
        assert_eq!(
            hints.clone().map(Warning::cloth).collect::<Vec<_>>(),
            [None, Some(dressed.cloth)]
        );
        assert!(hints.clone().all(|warning| warning.to_string().contains(hint)), "{warnings:?}");
    }
}

#[test]
fn what_is_in_the_body_is_at_no_distance_from_it_even_where_its_shells_overlap() {
    let points = [[0.0, 1.2, 0.01], [0.075, 0.94, 0.01], [0.0, 1.7, 0.01], [0.0, 0.91, 0.001]];
    let distances = Wear::default().distances(&points, &Collider::character(figure(RUN))).unwrap();
    let error = distances.iter().zip([0.0, 0.0, 0.2, 0.01]).map(|(got, exact)| (got - exact).abs());
    assert!(error.fold(0.0, f32::max) < 1e-6, "{distances:?}");
}
