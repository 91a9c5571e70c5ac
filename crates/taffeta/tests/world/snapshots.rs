//! Saving a world, and resuming it.

use std::collections::BTreeMap;
use std::io::{Cursor, Read, Write};

use glam::Vec3;
use proptest::prelude::*;
use taffeta::{
    Collider, ColliderId, Dimensions, Error, Fabric, MaxDistance, Mesh, Pin, Pose, Rope, Snapshot,
    Stitch, StitchSide, Warning, Wear, Wind, World,
};

use crate::characters::{RUN, TRAVEL, figure, skirt};
use crate::solids::ball;
use crate::support::*;
use crate::tearing::strip;

/// Taken from `eventful` in the first release, without its `solver` folder. Never replace it.
const VERSION_1: &[u8] = include_bytes!("../fixtures/version-1.snapshot");
/// Likewise from the world of `wreck`, once it had torn and broken. Never replace it.
const VERSION_1_TORN: &[u8] = include_bytes!("../fixtures/version-1-torn.snapshot");

/// One of everything: a runner in a skirt, a posed figure, springs, a mesh, and a pile on a floor.
fn everything() -> World {
    let mut world = gusty();
    let runner = world.add_collider(&Collider::character(figure(RUN))).unwrap();
    let (mut cloth, mut wear) = (skirt(), Wear::default());
    (cloth.edge_length, wear.max_distance) = (Some(0.15), MaxDistance::Graded(0.1));
    world.add_worn_cloth(&cloth, runner, &wear).unwrap();
    for (mut collider, x) in
        [(Collider::character(figure(None)), -3.0), (Collider::mesh(shelf()), 6.0)]
    {
        collider.pose = Pose::at([x, 0.0, 0.0]);
        world.add_collider(&collider).unwrap();
    }
    let mut springs = spring_banner(4);
    springs.positions = moved_by(&springs.positions, Vec3::new(3.0, 1.0, 0.0));
    world.add_spring_cloth(&springs).unwrap();
    world.add_collider(&Collider::plane([0.0, -0.9, 0.0], [0.0, 1.0, 0.0])).unwrap();
    let mut pile = scattered(Dimensions::Three, 20);
    (pile.collide, pile.half_size, pile.walls) =
        (true, [0.03; 3], [[-0.15, -1.0, -0.15], [0.15, -0.6, 0.15]]);
    pile.start_box = Some([[-0.15, -0.85, -0.15], [0.15, -0.6, 0.15]]);
    world.add_particles(&pile).unwrap();
    world.add_particles(&scattered(Dimensions::Two, 3)).unwrap();
    world
}

fn shelf() -> Mesh {
    Mesh::grid([1.0; 2], [2; 2]).unwrap()
}

/// That world between two ticks, after a program has changed all that it can.
fn eventful() -> World {
    let mut world = everything();
    let colliders: Vec<ColliderId> = world.colliders().collect();
    let springs = world.cloths().last().unwrap();
    world.step(6).unwrap();
    world.set_wind(Wind::steady([0.0, 0.0, -3.0])).unwrap();
    world.set_gravity([1.0, -9.0, 0.0]).unwrap();
    world.play(colliders[0], TRAVEL, true, 0.3).unwrap();
    world.pose_character(colliders[1], &figure(None).joint_matrices(RUN, 0.1).unwrap()).unwrap();
    world.deform_collider(colliders[2], &moved_by(&shelf().positions, Vec3::Y * 0.1)).unwrap();
    world.move_collider(colliders[2], Pose::at([6.1, 0.0, 0.0])).unwrap();
    world.move_pins(springs, &pins_moved_by(&world, springs, Vec3::Z * 0.05)).unwrap();
    world.grab(springs, 15, [3.5, 0.6, 0.3]).unwrap();
    world.advance_to(8.5 / 60.0).unwrap();
    world
}

/// Every cloth's, collider's and particle's positions.
fn all_points(world: &mut World) -> Vec<Point> {
    let frame = read(world);
    let cloths = world.cloths().flat_map(|id| frame.positions(id).unwrap());
    let particles = world.particle_sets().flat_map(|id| frame.particles(id).unwrap());
    let colliders = world.colliders().flat_map(|id| {
        let origin = world.collider_info(id).unwrap().pose.position;
        moved_by(world.collider_positions(id).unwrap(), origin.into())
    });
    cloths.chain(particles).copied().chain(colliders).collect()
}

fn saved(world: &mut World) -> Vec<u8> {
    world.snapshot().unwrap().wait().unwrap().to_bytes().unwrap()
}

fn resume(world: &mut World, file: &[u8]) -> taffeta::Result<()> {
    world.resume(&Snapshot::from_bytes(file)?)
}

fn is_inexact(world: &mut World) -> bool {
    troubles(world).iter().any(|warning| matches!(warning, Warning::InexactResume { .. }))
}

/// The file with each entry changed, or left out for `false`, and with good checksums.
fn edited(file: &[u8], mut edit: impl FnMut(&str, &mut Vec<u8>) -> bool) -> Vec<u8> {
    let mut old = zip::ZipArchive::new(Cursor::new(file)).unwrap();
    let mut new = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let names: Vec<String> = old.file_names().map(|name| name.unwrap().into()).collect();
    for (index, name) in names.into_iter().enumerate() {
        let mut bytes = Vec::new();
        old.by_index(index).unwrap().read_to_end(&mut bytes).unwrap();
        if edit(&name, &mut bytes) {
            new.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
            new.write_all(&bytes).unwrap();
        }
    }
    new.finish().unwrap().into_inner()
}

#[test]
fn a_resumed_world_gives_the_bits_of_an_unbroken_run() {
    let mut unbroken = eventful();
    unbroken.step(7).unwrap();
    let expected = all_points(&mut unbroken);

    let mut broken = eventful();
    let shown = all_points(&mut broken);
    let pending = broken.snapshot().unwrap();
    broken.step(7).unwrap();
    assert_same_bits(&all_points(&mut broken), &expected, "the world that was saved");
    let file = pending.wait().unwrap().to_bytes().unwrap();
    for (mut world, case) in [(everything(), "a new world"), (broken, "one that has run on")] {
        resume(&mut world, &file).unwrap();
        assert_same_bits(&all_points(&mut world), &shown, case);
        world.step(7).unwrap();
        assert_same_bits(&all_points(&mut world), &expected, case);
        assert!(world.ticks() == 16 && !is_inexact(&mut world), "{case}");
    }
}

#[test]
fn a_snapshot_of_version_1_goes_on_closely_and_says_so() {
    let mut world = eventful();
    // Without the names with a checksum, as when a release makes another simulation mesh.
    let drawn_only = edited(VERSION_1, |name, _| !name.contains('/') || !name.contains('-'));
    for file in [VERSION_1, &drawn_only] {
        resume(&mut world, file).unwrap();
        assert!(is_inexact(&mut world));
        assert_eq!((world.ticks(), world.settings().gravity), (9, [1.0, -9.0, 0.0]));
        let saved = all_points(&mut world);
        assert!(gap(&saved, &all_points(&mut everything())) > 0.2);
        world.step(1).unwrap();
        // Nothing in it is faster than 10 m/s.
        assert_within(&all_points(&mut world), &saved, 0.25, "a tick and a half later");
        let springs = world.cloths().last().unwrap();
        let pins = pins_moved_by(&world, springs, Vec3::Z * 0.05);
        assert_within(&positions(&mut world, springs)[..4], &pins, 1e-6, "the pins");
    }
}

/// A cloth that can tear, a ball on a rope, a weak stitch, a pin that lets go, and a garment.
fn wreck() -> World {
    let mut world = airless();
    let ball = world.add_collider(&ball([2.0, -0.3, 0.0], 0.05, 0.1, [1.0, 0.0, 0.0])).unwrap();
    let mut rope = Rope::new(vec![[2.0, 0.0, 0.0], [2.0, -0.1, 0.0], [2.0, -0.2, 0.0]]);
    rope.pins = vec![Pin::vertices([0]), Pin::vertices([2]).with_collider(ball)];
    let mut weak = strip([5, 3], false);
    weak.pins.push(Pin::vertices([7]).with_until(0.02));
    let sides = [world.add_cloth(&weak), world.add_rope(&rope)];
    let [a, b] = sides.map(|it| StitchSide::ordered(it.unwrap(), [1]));
    let mut stitch = Stitch::new(a, b);
    stitch.break_force = Some(1e-3);
    world.add_stitch(&stitch).unwrap();
    let wearer = world.add_collider(&Collider::character(figure(RUN))).unwrap();
    world.add_worn_cloth(&skirt(), wearer, &Wear::default()).unwrap();
    world
}

#[test]
fn a_stored_snapshot_of_tears_solids_stitches_and_sleep_opens_whole() {
    let entries = |file: &[u8]| {
        let mut all = BTreeMap::new();
        edited(file, |name, bytes| all.insert(name.to_owned(), bytes.clone()).is_some());
        all
    };
    let mut world = wreck();
    resume(&mut world, VERSION_1_TORN).unwrap();
    let again = entries(&saved(&mut world));
    for (name, bytes) in entries(VERSION_1_TORN) {
        // That entry now says that its cloths restart.
        assert!(name == "state.f64" || again[&name] == bytes, "{name} has changed");
    }
    assert_eq!(world.ticks(), 8);
    let torn = world.cloths().next().unwrap();
    let before = positions(&mut world, torn);
    assert!(before.len() > 15, "it has copies");
    world.step(1).unwrap();
    assert_within(&positions(&mut world, torn)[..before.len()], &before, 0.1, "a tick later");
}

#[test]
fn a_snapshot_resumed_with_another_fabric_keeps_its_motion_and_says_so() {
    let [mut world, mut other] = [Fabric::COTTON, Fabric::DENIM].map(|fabric| {
        let (mut world, mut cloth) = (airless(), banner(4));
        (cloth.fabric, cloth.pins) = (fabric, Vec::new());
        world.add_cloth(&cloth).unwrap();
        world
    });
    world.step(30).unwrap();
    resume(&mut other, &saved(&mut world)).unwrap();
    assert!(is_inexact(&mut other));
    [&mut world, &mut other].map(|world| world.step(3)).into_iter().for_each(Result::unwrap);
    assert_within(&all_points(&mut other), &all_points(&mut world), 0.005, "falling at 5 m/s");
}

#[test]
fn a_snapshot_that_does_not_fit_is_refused_by_its_cause_and_changes_nothing() {
    let mut world = gusty();
    let trio = Trio::add_to(&mut world);
    let file = saved(&mut world);
    world.step(2).unwrap();
    let with = |entry: &str, edit: fn(&mut Vec<u8>)| {
        edited(&file, |name, bytes| {
            if name == entry {
                edit(bytes);
            }
            true
        })
    };
    let cases = [
        (VERSION_1.to_vec(), "a cloth of 84 vertices"),
        (b"version = 1".to_vec(), "is no snapshot"),
        (file[..file.len() / 2].to_vec(), "damaged"),
        (with("taffeta-snapshot", |bytes| bytes[0] = b'2'), "version 2"),
        (with("state.f64", |bytes| bytes.truncate(200)), "state.f64"),
        (with("cloth1/current.f32", |bytes| bytes.fill(255)), "finite"),
        (edited(&file, |name, _| !name.starts_with("particles")), "no entry particles0"),
    ];
    for (file, words) in cases {
        let result = resume(&mut world, &file);
        let is_named = |error: &Error| error.to_string().contains(words);
        assert!(
            matches!(&result, Err(error @ Error::Snapshot { .. }) if is_named(error)),
            "{result:?}"
        );
    }
    world.step(2).unwrap();
    assert_same_bits(&trio.shown(&mut world), &Trio::undisturbed(4), "after the refusals");
}

#[test]
fn a_wrong_number_in_the_state_is_refused_or_harmless() {
    let (mut world, mut random) = (everything(), fastrand::Rng::with_seed(4));
    let mut refused = 0;
    for _ in 0..24 {
        let wrong = random.choice([f64::NAN, -1.0, 0.0, 0.5, 7.0, 1e300]).unwrap();
        let file = edited(VERSION_1, |name, bytes| {
            if name == "state.f64" {
                let at = 8 * random.usize(..bytes.len() / 8);
                bytes[at..at + 8].copy_from_slice(&wrong.to_le_bytes());
            }
            true
        });
        match resume(&mut world, &file) {
            Ok(()) => {
                assert!(all_points(&mut world).as_flattened().iter().all(|it| it.is_finite()))
            }
            Err(_) => refused += 1,
        }
    }
    assert!((4..24).contains(&refused), "{refused} were refused");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn a_damaged_file_is_refused_or_has_the_same_contents(at in 0..VERSION_1.len(), change in 1..=255u8, cut: bool) {
        let mut file = VERSION_1.to_vec();
        if cut { file.truncate(at) } else { file[at] ^= change }
        if Snapshot::from_bytes(&file).is_ok() {
            // Only a name or a date has no checksum.
            let contents = |file: &[u8]| {
                let mut all = Vec::new();
                edited(file, |_, bytes| { all.push(bytes.clone()); false });
                all
            };
            let whole = contents(VERSION_1);
            prop_assert!(contents(&file).iter().all(|entry| whole.contains(entry)));
        }
    }
}
