//! Bakes that stop, and go on later.

use std::fs;

use crate::{Folder, PUPPET, SMALL};

#[test]
fn two_bakes_joined_by_a_snapshot_are_the_whole_one_bit_for_bit() {
    let folder = Folder::new();
    let bake = |rest: &str| folder.run(&format!("bake drape {SMALL} {rest}"));
    bake("-o whole.npz --seconds 0.3");
    bake("-o first.npz --seconds 0.25 --snapshot state");
    bake("-o second.npz --seconds 0.05 --resume state --snapshot state");
    assert_eq!(folder.files(), ["first.npz", "second.npz", "state", "whole.npz"]);
    folder.check_with_numpy(
        "
        whole, second = np.load('whole.npz'), np.load('second.npz')
        assert second['times'][0] == 0 and len(second['times']) == 4
        assert np.array_equal(second['positions'], whole['positions'][15:])
        saved = np.frombuffer(np.load('state')['cloth0/current.f32'], '<f4').reshape(-1, 4)
        assert np.array_equal(saved[:, :3], whole['positions'][-1])",
    );
}

#[test]
fn a_snapshot_that_cannot_be_used_or_written_is_named_and_nothing_is_written() {
    let folder = Folder::new().with("text", "version = 1");
    folder.run(&format!("bake flag {SMALL} -o a.obj --seconds 0 --snapshot flag.npz"));
    let before = fs::read(folder.path("flag.npz")).unwrap();
    for (arguments, words) in [
        (
            "bounce -o b.npz --resume flag.npz",
            "flag.npz: the snapshot cannot be used: it has 60 ticks",
        ),
        ("bounce -o b.npz --resume text", "text: the snapshot cannot be used"),
        ("bounce -o b.npz --resume absent", "absent"),
        ("bounce -o b.npz --snapshot b.npz", "also the bake's file"),
        ("bounce -o b.npz --snapshot absent/state", "there is no folder"),
        (&format!("flag {SMALL} -o flag.npz --resume flag.npz"), "an input"),
    ] {
        let output = folder.command(&format!("bake {arguments}")).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(1) && message.contains(words), "{message}");
    }
    assert_eq!(folder.files(), ["a.obj", "flag.npz", "text"]);
    assert!(fs::read(folder.path("flag.npz")).unwrap() == before);
}

#[test]
fn wind_and_gravity_that_are_set_outlast_resuming() {
    let folder = Folder::new().with("a.toml", "version = 1\n[[particles]]\ncount = 1");
    let bake = |rest: &str| folder.run(&format!("bake a.toml -o a.npz --seconds 0 {rest}"));
    bake("--snapshot a --set gravity=[1,2,3] --set wind=[4,5,6] --set gust=0.5 --set breeze=7");
    bake("--resume a --snapshot b --set wind=[8,9,10] --set breeze=11");
    bake("--resume a --snapshot c --set gravity=[0,-1,0] --set gust=0.25");
    folder.check_with_numpy(
        "
        for name, air in [('b', [1, 2, 3, 8, 9, 10, 0.5, 11]), ('c', [0, -1, 0, 4, 5, 6, 0.25, 7])]:
            assert np.array(air, '<f8').tobytes() in np.load(name)['state.f64'], name",
    );
}

#[test]
fn a_snapshot_keeps_the_choice_of_clip_but_not_its_speed() {
    let scene = "version = 1\n[[character]]\nmesh = 'puppet.gltf'\nclip = 0";
    let folder = Folder::new().with("puppet.gltf", PUPPET).with("a.toml", scene);
    let body = |rest: &str| {
        folder.run(&format!("bake a.toml -o a.obj --colliders --seconds 0.1 {rest}"));
        fs::read_to_string(folder.path("a.obj")).unwrap()
    };
    assert_ne!(body("--snapshot state"), body("--set character.0.clip=1"));
    let resumed = body("--resume state");
    assert_eq!(body("--resume state --set character.0.clip=1"), resumed);
    assert_ne!(body("--resume state --set character.0.speed=2"), resumed);
}

#[test]
fn resuming_with_another_clip_gets_a_warning_and_with_other_pins_is_refused() {
    let scene = "version = 1\n[[character]]\nmesh = 'puppet.gltf'\n[[cloth]]\ngrid.vertices = [3, 3]\n\
        translate = [5, 0, 0]\npin = [{ vertices = [0, 2] }]";
    let folder = Folder::new().with("puppet.gltf", PUPPET).with("a.toml", scene);
    let bake = "bake a.toml -o a.npz --seconds 0";
    folder.run(&format!("{bake} --snapshot state"));
    assert!(!folder.notes(&format!("{bake} --resume state")).contains("warning"));
    let notes = folder.notes(&format!("{bake} --resume state --set character.0.clip=land"));
    assert!(notes.contains("as in the snapshot; the scene asks for the clip \"Land\""), "{notes}");
    let mut other_pins =
        folder.command(&format!("{bake} --resume state --set cloth.0.pin.0.vertices=[0,8]"));
    let message = String::from_utf8(other_pins.output().unwrap().stderr).unwrap();
    assert!(
        message.contains("a pin on vertex 2, where this world has one on vertex 8"),
        "{message}"
    );
}
