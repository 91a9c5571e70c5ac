//! Reading BVH.

use glam::{Quat, Vec3};
use proptest::prelude::*;
use taffeta::{Clip, Values};
use taffeta_scene::{Animation, Error};

use super::figure::{Figure, LIMBS, MIXAMO, UNREAL};
use crate::assert_says;
use crate::damage::{damaged, damages, seeded};

const ARM: &str = "HIERARCHY\nROOT upper arm\n{\n\tOFFSET 0 0 0\n\
    \tCHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation\n\
    \tJOINT hand\n\t{\n\t\tOFFSET 0 2 0\n\t\tCHANNELS 1 Yrotation\n\
    \t\tEnd Site\n\t\t{\n\t\t\tOFFSET 0 1 0\n\t\t}\n\t}\n}\n\
    MOTION\nFrames: 2\nFrame Time: .5\n0 0 0 0 0 0 0\n1 2 3 90 90 0 -30\n";

fn read(text: impl AsRef<[u8]>) -> Result<Vec<Clip>, Error> {
    Ok(Animation::from_bytes("wave.bvh", text.as_ref())?.clips().to_vec())
}

#[test]
fn channels_turn_a_joint_about_its_own_axes_in_their_order() {
    let [clip] = &read(ARM).unwrap()[..] else { panic!("expected one clip") };
    assert_eq!((clip.name.as_str(), clip.duration()), ("wave", 0.5));
    let [path, turns, _] = &clip.channels[..] else { panic!("{clip:?}") };
    assert_eq!(path.values, Values::Translation(vec![[0.0; 3], [1.0, 2.0, 3.0]]));
    let Values::Rotation(turns) = &turns.values else { panic!("{turns:?}") };
    // About z, and then about the x that this has turned to y.
    let turn = Quat::from_array(turns[1]);
    assert!(
        (turn * Vec3::X).abs_diff_eq(Vec3::Y, 1e-6) && (turn * Vec3::Y).abs_diff_eq(Vec3::Z, 1e-6)
    );
}

#[test]
fn a_file_as_other_programs_write_it_is_the_same() {
    let utf_16 = "\u{feff}".encode_utf16().chain(ARM.encode_utf16()).flat_map(u16::to_le_bytes);
    assert_eq!(read(Vec::from_iter(utf_16)).unwrap(), read(ARM).unwrap());
    for text in [
        ARM.replace('\n', "\r\n"),
        ARM.replace('\n', "\r"),
        ARM.replace('\n', " \n\n"),
        format!("\u{feff}{}", ARM.trim_end()),
        ARM.to_lowercase(),
        ARM.replace("arm\n{", "arm {").replace("\n\t\t}\n\t}", " } }").replace(": ", ":\t"),
        // Some count one frame too few.
        ARM.replace("Frames: 2", "Frames: 1"),
    ] {
        assert_eq!(read(&text).unwrap(), read(ARM).unwrap(), "{text}");
    }
}

#[test]
fn a_faulty_file_is_refused_with_its_line_and_its_cause() {
    for (from, to, phrase) in [
        ("HIERARCHY", "<html>", "this is not BVH"),
        ("OFFSET 0 2 0", "OFFSET 0 2", ":8: an offset needs x, y and z"),
        ("OFFSET 0 2 0", "OFFSET 0 2,5 0", ":8: expected a number within ±1e9, found `2,5`"),
        ("1 Yrotation", "1 Wrotation", ":9: there is no channel `Wrotation`"),
        ("1 Yrotation", "2 Yrotation", ":9: expected a count"),
        ("\t}\n}\n", "\t}\n", "a `}` is missing"),
        (
            "Frames: 2",
            "Frames: 999999999",
            ":17: the file is cut short: it claims 999999999 frames, and has 2",
        ),
        ("Frames: 2", "Frames: 0", ":17: expected a whole number of frames"),
        ("Time: .5", "Time: 0", ":18: expected a frame time of more than 0 s"),
        (" -30", "", ":20: expected 7 numbers in a frame, found 6"),
        ("-30", "nan", ":20: expected a number"),
    ] {
        assert_says(&read(ARM.replace(from, to)).unwrap_err(), &["wave.bvh", phrase]);
    }
}

#[test]
fn too_much_is_refused_before_it_is_posed() {
    let many =
        ARM.replace("MOTION", &("ROOT a\n{\n}\n".repeat(5000) + "MOTION")) + &"0\n".repeat(4000);
    assert_says(&read(many).unwrap_err(), &["too large", "animation keys"]);
    let figure = Figure::new(MIXAMO, [0.45, 0.45], 0.0);
    let slow = figure.bvh(&[figure.rest(), figure.rest()], 1.0).replace("Time: 1", "Time: 1e8");
    let animation = Animation::from_bytes("slow.bvh", slow.as_bytes()).unwrap();
    let error = figure.gltf(&[]).read().unwrap().animated(&animation, &[]).unwrap_err();
    assert_says(&error, &["slow.bvh", "too large"]);
}

#[test]
fn a_t_pose_in_front_of_the_motion_is_left_out_and_a_fast_motion_is_not() {
    let figure = Figure::new(MIXAMO, [0.45, 0.45], 0.0);
    let duration = |angles: [f32; 4]| {
        let poses = angles.map(|angle| {
            let mut pose = figure.rest();
            pose.turns[LIMBS[0]] = Quat::from_rotation_z(-angle);
            pose
        });
        read(figure.bvh(&poses, 1.0)).unwrap()[0].duration()
    };
    assert_eq!(duration([0.0, 1.4, 1.41, 1.42]), 2.0);
    assert_eq!(duration([0.0, 0.5, 1.0, 1.5]), 3.0);
    assert_eq!(duration([0.0, 0.1, 0.1, 0.1]), 3.0);
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn a_damaged_capture_moves_a_character_soundly_or_is_refused(damages in damages()) {
        let source = Figure::new(MIXAMO, [0.45, 0.45], 0.0);
        let text = source.bvh(&[source.rest(), source.rest()], 1.0).replace("Time: 1", "Time: 0.04");
        let model = Figure::new(UNREAL, [0.4, 0.2], 0.8).gltf(&[]).read().unwrap();
        let animation = Animation::from_bytes("a.bvh", &damaged(&text, &damages));
        match animation.and_then(|animation| model.animated(&animation, &[])) {
            Ok(model) => {
                let positions = model.character().unwrap().positions(Some(0), 0.02).unwrap();
                prop_assert!(positions.as_flattened().iter().all(|number| number.is_finite()));
            }
            Err(error) => prop_assert!(error.to_string().starts_with("a.bvh"), "{error}"),
        }
    }
}
