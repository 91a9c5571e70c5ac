//! Bodies that change their shape.

use taffeta::{MorphChannel, MorphTarget};

use super::*;

/// Its trunk grows to twice its width, as its clip plays for 0.2 s.
fn swelling() -> Character {
    let mut figure = figure(None);
    let outward =
        |(vertex, at): (usize, &Point)| if vertex < 32 { [at[0], 0.0, at[2]] } else { [0.0; 3] };
    let offsets = Vec::from_iter(figure.mesh.positions.iter().enumerate().map(outward));
    figure.morph_targets =
        vec![MorphTarget::new("nothing", []), MorphTarget::new("belly", offsets)];
    let mut clip = Clip::new("swell", Vec::new());
    clip.morph_channels.push(MorphChannel::new(
        1,
        vec![0.0, 0.2],
        vec![0.0, 1.0],
        Interpolation::Linear,
    ));
    (figure.clips, figure.clip, figure.looping) = (vec![clip], Some(0), false);
    figure
}

fn radius(at: &Point) -> f32 {
    at[0].hypot(at[2])
}

fn dressed() -> Dressed {
    Dressed::in_world(airless(), &Collider::character(swelling()), &cape(), &Wear::default())
}

#[test]
fn a_clips_morph_moves_the_body_its_pins_and_the_cloth_that_it_meets() {
    let mut it = dressed();
    let mut loose = scrap([0.0; 3]);
    loose.mesh.positions = moved_by(&upright(0.04, 3).positions, Vec3::new(0.0, 1.3, 0.2));
    let loose = it.world.add_cloth(&loose).unwrap();
    it.world.set_gravity([0.0; 3]).unwrap();
    let pinned = it.after(6)[1];
    assert!((radius(&it.body()[8]) - 0.225).abs() < 1e-5);
    assert_within(&it.body(), &swelling().positions(Some(0), 0.1).unwrap(), 1e-6, "on the host");
    assert!((-0.3 - pinned[2] - 0.07).abs() < 0.01, "the pin is at {pinned:?}");
    it.after(6);
    assert!(positions(&mut it.world, loose).iter().all(|at| radius(at) > 0.27));
}

#[test]
fn a_programs_weights_replace_the_clips_and_a_snapshot_keeps_them() {
    let [mut it, mut resumed] = [dressed(), dressed()];
    it.after(2);
    it.world.morph_character(it.figure, &[0.0, -0.2]).unwrap();
    it.after(4);
    assert!((radius(&it.body()[8]) - 0.12).abs() < 1e-5);
    resumed.world.resume(&it.world.snapshot().unwrap().wait().unwrap()).unwrap();
    assert_same_bits(&resumed.after(3), &it.after(3), "resumed");
    assert_same_bits(&resumed.body(), &it.body(), "its body");
    for (weights, cause) in [(&[1.0][..], "morph target"), (&[0.0, f32::NAN], "finite")] {
        let said = it.world.morph_character(it.figure, weights).unwrap_err().to_string();
        assert!(said.contains(cause), "{said}");
    }
}

#[test]
fn a_wrong_target_or_channel_is_refused_by_its_name() {
    type Damage = fn(&mut Character);
    let cases: [(Damage, &str); 4] = [
        (|it| it.morph_targets[1].offsets[0].0 = 999, "a vertex of the morph target \"belly\""),
        (|it| it.morph_targets[1].offsets[0].1[1] = f32::NAN, "in the morph target \"belly\""),
        (|it| it.clips[0].morph_channels[0].target = 2, "the target of morph channel 0"),
        (|it| it.clips[0].morph_channels[0].weights.push(0.0), "values of morph channel 0"),
    ];
    for (damage, cause) in cases {
        let mut figure = swelling();
        damage(&mut figure);
        let said = calm().add_collider(&Collider::character(figure)).unwrap_err().to_string();
        assert!(said.contains(cause), "{said}");
    }
}
