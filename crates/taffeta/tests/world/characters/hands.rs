//! The mittens that cloth meets in place of hands.

use super::*;

const WRIST: u32 = 3;
const FINGER_RADIUS: f32 = 0.008;
/// Between the first two fingers, which are 44 mm apart.
const GAP: Vec3 = Vec3::new(0.53, 1.08, 0.0);

fn add_bone(figure: &mut Character, parent: u32, x: f32, [low, high]: [f32; 2]) -> u32 {
    let joint = figure.joints.len() as u32;
    figure.joints.push(Joint::new("bone", Some(parent), Transform::at([0.0; 3])));
    figure.skin.binds.push(figure.bind_at_rest(joint).unwrap());
    let bone = tube(x, 4, &[[high, 0.0], [high, FINGER_RADIUS], [low, FINGER_RADIUS], [low, 0.0]]);
    let first = figure.mesh.positions.len() as u32;
    figure.skin.weights.extend(bone.positions.iter().map(|_| Weights::whole(joint)));
    figure.mesh.triangles.extend(bone.triangles.iter().map(|all| all.map(|at| first + at)));
    figure.mesh.positions.extend(bone.positions);
    joint
}

/// The figure, with a flat hand beside it whose fingers have two bones of this length.
pub fn handed(fingers: u32, length: f32) -> Character {
    let mut figure = figure(None);
    add_bone(&mut figure, HIPS, 0.56, [1.0, 1.02]);
    for finger in 0..fingers {
        let x = 0.5 + 0.06 * finger as f32;
        let knuckle = add_bone(&mut figure, WRIST, x, [1.03, 1.03 + length]);
        add_bone(&mut figure, knuckle, x, [1.03 + length, 1.03 + 2.0 * length]);
    }
    figure
}

/// A square of 2 cm.
fn scrap(centre: Vec3) -> Cloth {
    let mut cloth = Cloth::new(upright(0.02, 2));
    cloth.mesh.positions = moved_by(&cloth.mesh.positions, centre);
    cloth
}

/// The height, over the plane of the hand, of a scrap that was dropped at a place 0.2 s ago.
fn landing(figure: Character, place: Vec3, glove: Option<Cloth>) -> f32 {
    let mut world = airless();
    world.set_gravity([0.0, 0.0, -10.0]).unwrap();
    let wearer = world.add_collider(&Collider::character(figure)).unwrap();
    let dropped = world.add_cloth(&scrap(place + 0.02 * Vec3::Z)).unwrap();
    if let Some(glove) = glove {
        world.add_worn_cloth(&glove, wearer, &Wear::default()).unwrap();
    }
    world.step(12).unwrap();
    centre(&positions(&mut world, dropped)).z
}

#[test]
fn cloth_lies_across_the_fingers_of_a_hand() {
    let height = landing(handed(3, 0.05), GAP, None);
    assert!((height - FINGER_RADIUS).abs() < 0.005, "{height} m");
}

#[test]
fn a_mitten_follows_the_fingers() {
    let mut figure = handed(3, 0.05);
    let lift =
        moves(WRIST, &[0.0, 0.05, 0.15, 1.0], &[0.0, 0.0, 0.01, 0.01].map(|z| [0.0, 0.0, z]));
    let spread = moves(WRIST + 1, &[0.0], &[[-0.08, 0.0, 0.0]]);
    figure.clips = vec![Clip::new("reach", vec![lift, spread])];
    figure.clip = Some(0);
    let height = landing(figure, GAP - 0.06 * Vec3::X, None);
    assert!((height - 0.01 - FINGER_RADIUS).abs() < 0.005, "{height} m");
}

#[test]
fn cloth_falls_through_a_fork_a_wing_a_gloved_hand_and_past_what_a_hand_holds() {
    let mut glove = scrap(Vec3::new(0.62, 1.1, 0.02));
    glove.pins.push(Pin::vertices(0..4));
    let mut armed = handed(3, 0.05);
    add_bone(&mut armed, WRIST, 0.4, [0.7, 1.4]);
    assert!(landing(armed.clone(), GAP, None) > 0.0, "a sword does not make a hand a wing");
    let cases = [
        ("a fork", handed(2, 0.05), GAP, None),
        ("a wing", handed(3, 0.2), GAP, None),
        ("a glove", handed(3, 0.05), GAP, Some(glove)),
        ("a sword", armed, GAP.with_x(0.45), None),
    ];
    for (case, figure, place, glove) in cases {
        let height = landing(figure, place, glove);
        assert!(height < -0.15, "{case}: {height} m");
    }
}
