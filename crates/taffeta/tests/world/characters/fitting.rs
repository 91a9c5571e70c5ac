//! Putting a garment on a body that it was not made for, and the skin that it covers.

use glam::Vec3;
use taffeta::{
    Bind, Character, Cloth, Collider, Fit, Joint, Mesh, Pose, Skin, Transform, Wear, Weights,
};

use super::{TRAVEL, figure, tube};
use crate::support::*;

const RADIUS: f32 = 0.15;

/// A closed post from 0 to 1.7 m, with a ring every 5 cm and a joint 1 m up, and these other parts.
fn post(others: &[Mesh]) -> Collider {
    let side = (0..=34).rev().map(|ring| [0.05 * ring as f32, RADIUS]);
    let rings = Vec::from_iter([[1.7, 0.0]].into_iter().chain(side).chain([[0.0, 0.0]]));
    let mut mesh = tube(0.0, 48, &rings);
    for other in others {
        let first = mesh.positions.len() as u32;
        mesh.triangles.extend(other.triangles.iter().map(|it| it.map(|vertex| first + vertex)));
        mesh.positions.extend(&other.positions);
    }
    let skin = Skin::new(vec![Bind::rigid(0)], vec![Weights::whole(0); mesh.positions.len()]);
    let joints = [(None, 0.0), (Some(0), 1.0)];
    let joints = joints.map(|(parent, y)| Joint::new("", parent, Transform::at([0.0, y, 0.0])));
    Collider::character(Character::new(joints.into(), mesh, skin))
}

#[test]
fn a_skirt_of_any_size_and_place_gets_its_waist_around_the_joint_at_the_clearance() {
    let mut wearer = post(&[]);
    wearer.pose = Pose::at([2.0, 0.0, -1.0]);
    for (size, x) in [(0.01, 0.0), (1.0, 5.0), (100.0, -30.0)] {
        let mut skirt =
            tube(x, 32, &[[3.0, 1.0], [2.0, 1.5], [0.0, 2.0]].map(|it| it.map(|it| it * size)));
        let wear = Wear::default();
        wear.at_joint(&mut skirt, &wearer, 1).unwrap();
        wear.clearance(&mut skirt, &wearer, 0.02).unwrap();
        for (vertex, [y, radius]) in [(0, [1.0, 0.17]), (20, [1.0, 0.17]), (70, [0.49, 0.34])] {
            let at = Vec3::from(skirt.positions[vertex]) - Vec3::from(wearer.pose.position);
            assert!(
                (at.y - y).abs() < 2e-3 && (at.with_y(0.0).length() - radius).abs() < 2e-3,
                "{size}: {at}"
            );
        }
    }
}

#[test]
fn a_cape_goes_by_its_top_edge_in_the_pose_that_it_fits() {
    let mut cape = Mesh::grid([0.4, 0.8], [3, 3]).unwrap();
    cape.positions.iter_mut().for_each(|at| *at = [at[0] + 7.0, -at[2], 0.0]);
    let (mut wearer, mut wear) = (figure(TRAVEL), Wear::default());
    wearer.clips[1]
        .channels
        .iter_mut()
        .for_each(|it| it.times.iter_mut().for_each(|time| *time -= 0.1));
    let hips = wearer.joint_matrices(TRAVEL, 0.0).unwrap()[0][3];
    assert_ne!(hips[..3], [0.0, 1.0, 0.0]);
    wear.fit = Fit::Start;
    wear.at_joint(&mut cape, &Collider::character(wearer), 0).unwrap();
    assert!(Vec3::from(cape.positions[1]).distance(Vec3::from_slice(&hips)) < 1e-5);
}

#[test]
fn what_cannot_be_placed_says_why() {
    let (wearer, wear) = (post(&[]), Wear::default());
    let skirt = |x| tube(x, 16, &[[1.0, 0.2], [0.5, 0.3]]);
    let mut closed = tube(0.0, 16, &[[1.0, 0.0], [0.8, 0.3], [0.5, 0.0]]);
    for (outcome, cause) in [
        (wear.at_joint(&mut closed, &wearer, 1), "openings"),
        (wear.at_joint(&mut skirt(0.0), &wearer, 2), "the joint"),
        (wear.clearance(&mut skirt(3.0), &wearer, 0.01), "around a part of the body"),
        (wear.clearance(&mut skirt(0.0), &wearer, 9.0), "room for the clearance"),
        (wear.clearance(&mut skirt(0.0), &wearer, f32::NAN), "clearance"),
    ] {
        let message = outcome.unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn tight_cloth_covers_the_skin_under_it_but_not_at_its_ends_nor_a_hand_on_it_and_loose_cloth_none()
{
    // Over the post, but through it at 0.9 m. A flat hand lies on it, 5 mm away.
    let rings = [[1.21, 0.158], [1.0, 0.158], [0.9, 0.145], [0.8, 0.158], [0.59, 0.158]];
    let mut hand = Mesh::grid([0.04, 0.04], [2, 2]).unwrap();
    hand.positions.iter_mut().for_each(|at| *at = [0.163, 1.1 - at[0], -at[2]]);
    let corners = hand.triangles[0].map(|vertex| Vec3::from(hand.positions[vertex as usize]));
    if (corners[1] - corners[0]).cross(corners[2] - corners[0]).x > 0.0 {
        hand.triangles.iter_mut().for_each(|triangle| triangle.swap(0, 1));
    }
    let wearer = post(&[hand]);
    let body = wearer.shape.mesh().unwrap();
    let mut world = calm();
    let id = world.add_collider(&wearer).unwrap();
    let mut covered = |mesh: Mesh| {
        let cloth = world.add_worn_cloth(&Cloth::new(mesh), id, &Wear::default()).unwrap();
        world.covered(cloth).unwrap()
    };
    let is_under = |triangle: &[u32; 3]| {
        let corners = triangle.map(|vertex| body.positions[vertex as usize]);
        corners.iter().all(|&[x, y, _]| (0.64..1.16).contains(&y) && x < 0.16)
    };
    let expected = Vec::from_iter(body.triangles.iter().map(is_under));
    let mut tight = tube(0.0, 48, &rings);
    assert!(covered(tight.clone()) == expected);
    tight.triangles.iter_mut().step_by(3).for_each(|triangle| triangle.swap(0, 1));
    assert!(covered(tight) == expected, "however it is wound");
    assert!(!covered(tube(0.0, 48, &[[1.2, 0.2], [0.6, 0.3]])).contains(&true));
}
