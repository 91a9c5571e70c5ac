//! Maximum distances and backstops.

use taffeta::MaxDistance;

use super::*;

/// A level flap of 0.3 m behind the figure, held by the row that is nearest to it.
fn flap() -> Cloth {
    let mut cloth = banner(4);
    cloth.mesh = Mesh::grid([0.3; 2], [4; 2]).unwrap();
    cloth.mesh.positions = moved_by(&cloth.mesh.positions, Vec3::new(0.0, 1.3, 0.45));
    cloth
}

fn limited(clip: Option<usize>, cloth: &Cloth, limit: impl FnOnce(&mut Wear)) -> Dressed {
    let mut wear = Wear::default();
    limit(&mut wear);
    Dressed::in_world(airless(), &Collider::character(figure(clip)), cloth, &wear)
}

fn strays(now: &[Point], skinned: &[Point]) -> Vec<f32> {
    now.iter().zip(skinned).map(|(&a, &b)| Vec3::from(a).distance(b.into())).collect()
}

#[test]
fn a_falling_flap_stops_at_its_painted_or_graded_distances() {
    let by_row = |vertex: usize| 0.02 * (vertex / 4) as f32;
    let painted = MaxDistance::Painted((0..16).map(by_row).collect());
    for limit in [painted, MaxDistance::Graded(0.06)] {
        let mut dressed = limited(None, &flap(), |wear| wear.max_distance = limit.clone());
        for (vertex, stray) in
            strays(&dressed.after(15), &flap().mesh.positions).into_iter().enumerate()
        {
            assert!((stray - by_row(vertex)).abs() < 5e-4, "{limit:?}: {vertex} is {stray} m off");
        }
    }
}

#[test]
fn painted_distances_carry_over_to_a_simulation_mesh_and_an_infinite_one_is_free() {
    let mut cloth = flap();
    cloth.edge_length = Some(0.06);
    let painted = (0..16).map(|vertex| if vertex < 8 { 0.01 } else { f32::INFINITY }).collect();
    let mut dressed =
        limited(None, &cloth, |wear| wear.max_distance = MaxDistance::Painted(painted));
    let strays = strays(&dressed.after(12), &cloth.mesh.positions);
    assert!(strays[..8].iter().all(|&stray| stray < 0.05), "{strays:?}");
    assert!(strays[12..].iter().all(|&stray| stray > 0.1), "{strays:?}");
}

#[test]
fn cloth_with_no_distance_to_stray_is_animated_with_its_wearer() {
    let mut cloth = flap();
    cloth.pins.clear();
    let mut dressed =
        limited(TRAVEL, &cloth, |wear| wear.max_distance = MaxDistance::Painted(vec![0.0; 16]));
    let start = dressed.on_body();
    for tick in 1..=9 {
        dressed.after(1);
        assert_within(&dressed.on_body(), &start, 1e-4, &format!("after {tick} ticks"));
    }
}

#[test]
fn a_backstop_holds_cloth_off_the_body_and_lets_it_leave() {
    let mut cloth = flap();
    cloth.pins.clear();
    cloth.mesh = Mesh::grid([0.1; 2], [3; 2]).unwrap();
    cloth.mesh.positions = moved_by(&cloth.mesh.positions, Vec3::Y * 1.6);
    let mut dressed = limited(None, &cloth, |wear| wear.backstop = Some(0.03));
    let lowered = moved_by(&cloth.mesh.positions, Vec3::Y * -0.03);
    assert_within(&dressed.after(12), &lowered, 1e-4, "over the head");
    dressed.world.set_gravity([0.0, 10.0, 0.0]).unwrap();
    assert!(centre(&dressed.after(12)).y > 1.75);
}

#[test]
fn contact_has_the_last_word_over_a_maximum_distance() {
    let mut dressed = limited(RUN, &skirt(), |wear| {
        wear.skin = rigid(&skirt(), HIPS);
        wear.max_distance = MaxDistance::Graded(0.01);
    });
    let mut furthest = 0.0f32;
    for tick in 1..=18 {
        furthest = furthest.max(gap(&dressed.after(1), &skirt().mesh.positions));
        assert_eq!(dressed.crossings(), 0, "after {tick} ticks");
    }
    assert!(furthest > 0.08, "the legs pushed it only {furthest} m");
    assert_eq!(troubles(&mut dressed.world), []);
    dressed.world.play(dressed.figure, None, true, 0.0).unwrap();
    assert_within(&dressed.after(24), &skirt().mesh.positions, 0.0101, "once they have gone");
}

#[test]
fn limits_that_a_leg_has_overcome_are_firm_again_after_a_reset() {
    let mut dressed = limited(RUN, &skirt(), |wear| {
        wear.skin = rigid(&skirt(), HIPS);
        wear.max_distance = MaxDistance::Graded(0.01);
    });
    let first = dressed.after(9);
    dressed.world.reset().unwrap();
    assert_same_bits(&dressed.after(9), &first, "after a reset");
}

#[test]
fn a_gale_does_not_blow_cloth_past_its_maximum_distance() {
    let mut wear = Wear::default();
    wear.max_distance = MaxDistance::Painted(vec![0.02; 16]);
    let mut dressed = Dressed::in_world(calm(), &Collider::character(figure(None)), &cape(), &wear);
    dressed.world.set_wind(taffeta::Wind::steady([0.0, 0.0, -30.0])).unwrap();
    let furthest = gap(&dressed.after(10), &cape().mesh.positions);
    assert!((furthest - 0.02).abs() < 5e-4, "{furthest} m");
}
