//! Valid files, damaged at random, give a scene or an error that names the file, and never a panic.

use std::fs;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use taffeta_scene::{Error, Scene};

use crate::{fixture, open};

const OBJ: &str = "v 0 0 0\nv 3 0 0 1\nv 3 2 0\nv 2 2 1\nv 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\n\
    vt 0 0\nvt 1 1\nf 1/1 2/2 3/1 \\\n4/2 5/1 6/2 7/1 8/2\nf -1//1 -2//1 -3//1 -4//1\nl 1 2\n";

/// Values at the edges of what each key or statement takes.
const VALUES: &[&str] = &[
    "0",
    "1",
    "2",
    "-1",
    "7",
    "0.5",
    "1e-45",
    "3e38",
    "-3e38",
    "1e39",
    "nan",
    "inf",
    "4294967295",
    "9223372036854775807",
    "-9223372036854775808",
    "true",
    "''",
    "'é'",
    "[]",
    "{}",
    "[0,0]",
    "[0,0,0]",
    "[[]]",
    "[{}]",
    "1979-05-27",
];

const KEYS: &[&str] = &[
    "0",
    "1",
    "2",
    "grid",
    "vertices",
    "size",
    "mesh",
    "scale",
    "fabric",
    "density",
    "springs",
    "mass",
    "arc",
    "pin",
    "box",
    "sway",
    "copies",
    "count",
    "spacing",
    "warp",
    "positions",
    "walls",
    "min",
    "speed",
    "camera",
];

#[derive(Clone, Debug)]
pub enum Damage {
    SetByte(Index, u8),
    Cut(Index, usize),
    Truncate(Index),
    Repeat(Index, usize),
    ReplaceNumber(Index, &'static str),
}

pub fn damages() -> impl Strategy<Value = Vec<Damage>> {
    let place = any::<Index>;
    let damage = prop_oneof![
        1 => (place(), any::<u8>()).prop_map(|(at, byte)| Damage::SetByte(at, byte)),
        1 => (place(), 1..40usize).prop_map(|(at, length)| Damage::Cut(at, length)),
        1 => place().prop_map(Damage::Truncate),
        1 => (place(), 1..40usize).prop_map(|(at, length)| Damage::Repeat(at, length)),
        6 => (place(), select(VALUES)).prop_map(|(at, value)| Damage::ReplaceNumber(at, value)),
    ];
    prop::collection::vec(damage, 1..4)
}

pub fn damaged(text: &str, damages: &[Damage]) -> Vec<u8> {
    let mut bytes = text.as_bytes().to_vec();
    for damage in damages {
        let size = bytes.len();
        let span = |at: &Index, length: usize| {
            let start = at.index(size + 1);
            start..size.min(start + length)
        };
        let (range, replacement) = match damage {
            Damage::SetByte(at, byte) => (span(at, 1), vec![*byte]),
            Damage::Cut(at, length) => (span(at, *length), Vec::new()),
            Damage::Truncate(at) => (span(at, size), Vec::new()),
            Damage::Repeat(at, length) => (span(at, 0), bytes[span(at, *length)].to_vec()),
            Damage::ReplaceNumber(at, value) => {
                let in_number = |index: &usize| b"0123456789.-".contains(&bytes[*index]);
                let start = span(at, size).find(in_number).unwrap_or(size);
                let end = (start..size).find(|index| !in_number(index));
                (start..end.unwrap_or(size), value.as_bytes().to_vec())
            }
        };
        bytes.splice(range, replacement);
    }
    bytes
}

fn assert_sound(outcome: Result<Scene, Error>, file: &str) {
    match outcome {
        Ok(scene) => {
            for cloth in scene.cloths() {
                let (positions, mut pinned) = (cloth.positions(), cloth.pinned.iter());
                assert!(positions.as_flattened().iter().all(|x| x.is_finite()));
                assert!(pinned.all(|&vertex| (vertex as usize) < positions.len()));
            }
        }
        Err(error) => assert!(error.to_string().starts_with(file), "{error}"),
    }
}

/// `PROPTEST_CASES` asks for more cases.
pub fn seeded(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(1);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn a_damaged_scene_file(
        name in select(&["version-1.toml", "version-1-contact.toml"][..]),
        damages in damages(),
    ) {
        let path = fixture(name);
        let bytes = damaged(&fs::read_to_string(&path).unwrap(), &damages);
        let name = path.to_str().unwrap();
        assert_sound(Scene::from_bytes(name, &bytes), name);
    }

    #[test]
    fn a_damaged_obj(damages in damages()) {
        assert_sound(Scene::from_bytes("a.obj", &damaged(OBJ, &damages)), "a.obj");
    }

    #[test]
    fn a_tangled_face(corners in prop::collection::vec([0..4u8, 0..4u8, 0..2u8], 3..100)) {
        let vertices = corners.iter().map(|[x, y, z]| format!("v {x} {y} {z}\n"));
        let face = (1..=corners.len()).map(|index| format!(" {index}"));
        let text: String = vertices.chain(["f".into()]).chain(face).collect();
        assert_sound(Scene::from_bytes("a.obj", text.as_bytes()), "a.obj");
    }

    #[test]
    fn a_random_override(
        table in select(&["cloth.0", "cloth.1", "cloth.2", "particles.0", "look"][..]),
        keys in prop::collection::vec(select(KEYS), 1..3),
        value in select(VALUES),
    ) {
        let path = fixture("version-1.toml");
        let set = format!("{table}.{}={value}", keys.join("."));
        assert_sound(open(&path, &[&set]), path.to_str().unwrap());
    }
}
