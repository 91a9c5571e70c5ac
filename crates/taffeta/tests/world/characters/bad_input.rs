//! Each fault in a character, or in how it wears a cloth, is named.

use taffeta::{MaxDistance, Pose, Result};

use super::*;

const NAN: f32 = f32::NAN;

#[track_caller]
fn assert_refused<T>(result: Result<T>, words: &str) {
    let message = result.err().map(|error| error.to_string());
    assert!(message.as_ref().is_some_and(|it| it.contains(words)), "no {words:?} in {message:?}");
}

#[test]
fn a_bad_value_in_a_character_is_named() {
    type Damage = (fn(&mut Character), &'static str);
    let cases: [Damage; 17] = [
        (|it| it.joints[1].parent = Some(3), "the parent of joint 1"),
        (|it| it.joints[0].parent = Some(2), "a circle"),
        (|it| it.joints[2].rest.translation[0] = NAN, "the transform of joint 2"),
        (|it| it.joints[2].rest.rotation = [0.0; 4], "the rotation of joint 2"),
        (|it| it.joints[0].rest.scale = [0.0; 3], "no triangle with any area"),
        (|it| it.skin.weights.truncate(3), "the number of skin weights"),
        (|it| it.skin.weights[5].shares = [0.0; 4], "the skin weight of vertex 5"),
        (|it| it.skin.weights[5].shares[1] = NAN, "the skin weight of vertex 5"),
        (|it| it.skin.weights[5].binds[0] = 3, "a bind of vertex 5"),
        (|it| it.skin.binds[1].joint = 9, "the joint of bind 1"),
        (|it| it.skin.binds[1].inverse[0][3] = 1.0, "with the translation in the last"),
        (|it| it.clip = Some(3), "one of the 3 clips"),
        (|it| it.clips[0].channels[1].times[2] = 0.0, "key 2 of channel 1 of clip \"run\""),
        (|it| it.clips[0].channels[0].interpolation = Interpolation::CubicSpline, "two slopes"),
        (|it| it.clips[1].channels[0] = moves(0, &[0.0], &[[NAN; 3]]), "value 0 of channel 0"),
        (|it| it.scale = 0.0, "scale"),
        (|it| it.speed = -1.0, "speed"),
    ];
    let mut world = calm();
    for (damage, words) in cases {
        let mut character = figure(RUN);
        damage(&mut character);
        assert_refused(character.validate(), words);
        assert_refused(world.add_collider(&Collider::character(character)), words);
    }
    assert_eq!(world.colliders().count(), 0);
}

#[test]
fn a_bad_way_to_wear_a_cloth_is_named() {
    type Damage = (fn(&mut Cloth, &mut Wear), &'static str);
    let cases: [Damage; 9] = [
        (|cloth, _| cloth.pins = vec![Pin::near_body(0.01)], "the nearest is 0.1"),
        (|cloth, _| cloth.pins = vec![Pin::near_body(NAN)], "the distance of pin 0"),
        (|cloth, _| cloth.pins.push(Pin::vertices([5]).with_joint(3)), "the joint of pin 1"),
        (|cloth, _| cloth.edge_length = Some(0.0), "edge length"),
        (|_, wear| wear.skin = rigid(&skirt(), HIPS), "the number of skin weights"),
        (|_, wear| wear.backstop = Some(-1.0), "backstop"),
        (
            |_, wear| wear.max_distance = MaxDistance::Painted(vec![0.0]),
            "number of maximum distances",
        ),
        (|_, wear| wear.max_distance = MaxDistance::Painted(vec![NAN; 16]), "distance of vertex 0"),
        (
            |cloth, wear| (cloth.pins, wear.max_distance) = (vec![], MaxDistance::Graded(1.0)),
            "graded",
        ),
    ];
    let (mut world, wearer) = (calm(), Collider::character(figure(RUN)));
    let id = world.add_collider(&wearer).unwrap();
    for (damage, words) in cases {
        let (mut cloth, mut wear) = (cape(), Wear::default());
        damage(&mut cloth, &mut wear);
        assert_refused(wear.validate(&cloth, &wearer), words);
        assert_refused(world.add_worn_cloth(&cloth, id, &wear), words);
    }
    for pin in [Pin::near_body(1.0), Pin::vertices([0]).with_joint(HIPS)] {
        let mut cloth = cape();
        cloth.pins = vec![pin];
        assert_refused(world.add_cloth(&cloth), "no character wears the cloth");
    }
    assert_eq!(world.cloths().count(), 0);
}

#[test]
fn a_bad_call_on_a_character_is_named_and_changes_nothing() {
    let [mut refused, mut spared] = [(); 2].map(|()| Dressed::new(TRAVEL, &cape()));
    let Dressed { world, figure, cloth } = &mut refused;
    let ball = world.add_collider(&Collider::sphere([9.0; 3], 1.0)).unwrap();
    assert_refused(world.play(ball, None, true, 0.0), "a character");
    assert_refused(world.add_worn_cloth(&cape(), ball, &Wear::default()), "a character");
    assert_refused(taffeta::interop::character_buffers(world, ball), "a character");
    world.remove_collider(ball).unwrap();
    assert_refused(world.teleport(ball, Pose::default()), "was removed");
    world.step(1).unwrap();
    assert_refused(world.play(*figure, Some(3), true, 0.0), "one of the 3 clips");
    assert_refused(world.play(*figure, RUN, true, NAN), "the fade");
    assert_refused(world.pose_character(*figure, &[]), "the number of matrices");
    assert_refused(world.pose_character(*figure, &[[[NAN; 4]; 4]; 3]), "the matrix of joint 0");
    assert_refused(world.teleport(*figure, Pose::at([NAN; 3])), "the position");
    assert_refused(world.deform_collider(*figure, &[]), "a mesh for this call");
    assert_refused(world.move_pins(*cloth, &[[0.0; 3]; 4]), "no character wears");
    assert_same_bits(&refused.after(1), &spared.after(2), "after the refusals");
}
