//! What happens before the first frame.

use taffeta::{Dimensions, Fit, Settings};

use super::*;

fn settling(seconds: f32) -> World {
    let mut settings = Settings::default();
    (settings.settle, settings.air_density) = (seconds, 0.0);
    World::new(&GPU, settings).unwrap()
}

#[test]
fn a_skirt_made_for_the_rest_pose_starts_around_legs_in_mid_stride() {
    let mut dressed = Dressed::new(STRIDE, &skirt());
    let mut aside = spring_banner(3);
    aside.positions = moved_by(&aside.positions, Vec3::X * 3.0);
    let bystander = dressed.world.add_spring_cloth(&aside).unwrap();
    let particles = dressed.world.add_particles(&scattered(Dimensions::Three, 5)).unwrap();
    assert_eq!((dressed.crossings(), dressed.world.time()), (0, 0.0));
    assert_within(&dressed.body(), &figure(None).positions(STRIDE, 0.0).unwrap(), 1e-6, "the body");
    assert!(gap(&dressed.positions(), &skirt().mesh.positions) > 0.08);
    assert_eq!(troubles(&mut dressed.world), []);

    // Nothing else has moved for it.
    let mut other = airless();
    let same = other.add_particles(&scattered(Dimensions::Three, 5)).unwrap();
    assert_eq!(positions(&mut dressed.world, bystander), aside.positions);
    assert_eq!(places(&mut dressed.world, particles), places(&mut other, same));
}

#[test]
fn a_garment_made_for_the_first_pose_starts_exactly_as_it_is() {
    let mut wear = Wear::default();
    wear.fit = Fit::Start;
    let mut body = figure(STRIDE);
    body.clips[2].channels.push(turns(HIPS, &[0.0], Vec3::Y, &[1.0]));
    let wearer = Collider::character(body);
    let mut dressed = Dressed::in_world(airless(), &wearer, &cape(), &wear);
    assert_within(&dressed.positions(), &cape().mesh.positions, 1e-7, "fitted to the start");

    let turn = |&at: &Point| (Quat::from_rotation_y(1.0) * Vec3::from(at)).into();
    let turned: Vec<Point> = cape().mesh.positions.iter().map(turn).collect();
    let mut dressed = Dressed::in_world(airless(), &wearer, &cape(), &Wear::default());
    assert_within(&dressed.positions(), &turned, 1e-3, "fitted to the rest pose");
}

#[test]
fn settling_is_a_run_before_time_starts_and_a_reset_repeats_it() {
    let mut level = banner(4);
    level.mesh = Mesh::grid([1.0; 2], [4; 2]).unwrap();
    let [(mut settled, early), (mut plain, late)] = [0.25, 0.0].map(|seconds| {
        let mut world = settling(seconds);
        let id = world.add_cloth(&level).unwrap();
        (world, id)
    });
    assert_eq!(positions(&mut plain, late), level.mesh.positions);
    plain.step(15).unwrap();
    let expected = positions(&mut plain, late);
    for case in ["at first", "after a reset"] {
        assert_same_bits(&positions(&mut settled, early), &expected, case);
        assert_eq!((settled.time(), settled.ticks()), (0.0, 0));
        settled.step(3).unwrap();
        settled.reset().unwrap();
    }
}

#[test]
fn a_world_starts_alike_whether_or_not_it_is_read_while_it_is_filled() {
    let [plain, peeked] = [false, true].map(|peeks| {
        let wearer = Collider::character(figure(TRAVEL));
        let mut dressed = Dressed::in_world(settling(0.05), &wearer, &cape(), &Wear::default());
        if peeks {
            assert_eq!(dressed.positions()[..4], cape().mesh.positions[..4]);
        }
        dressed.world.add_cloth(&banner(3)).unwrap();
        dressed.after(2)
    });
    assert_same_bits(&plain, &peeked, "");
}
