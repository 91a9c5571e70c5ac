//! Bad input exits with 1 or 2, names its cause, and leaves no file.

use std::fs;
use std::process::Command;

use crate::Folder;

#[track_caller]
fn assert_refused(command: &mut Command, phrases: &[&str]) {
    let output = command.output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    let context = format!("{command:?}: {message}");
    assert!(matches!(output.status.code(), Some(1 | 2)), "{context}");
    assert!(output.stdout.is_empty(), "{context}");
    for phrase in phrases {
        assert!(message.contains(phrase), "no `{phrase}` from {context}");
    }
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    let folder = Folder::new()
        .with("typo.toml", "version = 1\ngravty = [0, 0, 0]")
        .with("torn.obj", "v 0 0 0\nf 1 2 3")
        .with("good.toml", "version = 1\n[[cloth]]\nmesh = 'good.obj'")
        .with("good.obj", crate::PANEL)
        .with("frame_3.obj", crate::PANEL);
    fs::create_dir(folder.path("folder.npz")).unwrap();
    let before = folder.files();
    let cases: &[(&str, &[&str])] = &[
        ("view typo.toml", &["typo.toml:2", "`gravity`"]),
        ("inspect torn.obj", &["torn.obj:2", "out of range"]),
        ("inspect absent.obj", &["absent.obj"]),
        ("scenes cape", &["cape", "curtain"]),
        ("bench sheet --set cloth.0.fabric.density=0", &["kg/m²"]),
        ("bench sheet --from 3", &["--from", "--seconds"]),
        ("bake typo.toml -o a.npz", &["typo.toml:2"]),
        ("bake sheet -o a.mp4", &["a.mp4", ".npz"]),
        ("bake sheet -o p_####.png", &["p_####.png", "only .obj"]),
        ("bake sheet -o p_%04d.glb", &["p_%04d.glb", "only .obj"]),
        ("bake sheet -o absent/a.npz", &["absent", "no folder"]),
        ("bake sheet -o folder.npz", &["folder.npz", "not a file"]),
        ("bake good.obj -o ./good.obj", &["good.obj", "an input"]),
        ("bake good.toml -o good.obj", &["good.obj", "an input"]),
        ("bake frame_3.obj -o frame_#.obj", &["frame_3.obj", "an input"]),
        ("bake bounce -o a.glb --seconds 999 --set particles.0.count=1e4", &["4 GiB", "--fps"]),
        ("bake bounce -o a.glb --seconds 9999", &["100000 frames"]),
        ("bake bounce -o a_#.obj --seconds 9999", &["599941 files"]),
        ("bake sheet -o a.npz --colliders", &["--colliders", ".glb"]),
        ("bake sheet -o a.npz --seconds -1", &["--seconds"]),
        ("bake sheet -o a.npz --seconds NaN", &["--seconds"]),
        ("bake sheet -o a.npz --fps 0", &["--fps"]),
        ("bake sheet -o a.png --size 0x9", &["--size"]),
        ("bake bounce -o a.npz --set particles.0.count=4e9", &["bounce", "too large"]),
        ("bench bounce --default-limits --set particles.0.count=1e8", &["bounce", "too large"]),
    ];
    for (arguments, phrases) in cases {
        assert_refused(&mut folder.command(arguments), phrases);
        assert_eq!(folder.files(), before, "{arguments}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn without_a_driver_simulating_says_what_to_install_and_inspecting_works() {
    let folder = Folder::new().with("a.npz", "earlier");
    let without_driver = |arguments| {
        let mut command = folder.command(arguments);
        command.env("VK_DRIVER_FILES", "absent.json").env("VK_ICD_FILENAMES", "absent.json");
        command
    };
    for arguments in ["bake bounce -o a.npz", "bench bounce"] {
        assert_refused(&mut without_driver(arguments), &["mesa-vulkan-drivers"]);
    }
    assert_eq!(folder.files(), ["a.npz"]);
    assert_eq!(fs::read(folder.path("a.npz")).unwrap(), b"earlier");
    for arguments in ["inspect sheet", "scenes"] {
        assert!(without_driver(arguments).output().unwrap().status.success());
    }
}

/// Starts a long bake over an earlier output, and sends it a shell command once it has written some
/// frames. Returns how it ended, once it is clear that it left nothing but the earlier output.
#[cfg(target_os = "linux")]
fn disturb_a_bake(name: &str, disturbance: &str) -> std::process::Output {
    use std::fs::DirEntry;
    use std::time::{Duration, Instant};

    let earlier = name.replace('#', "0");
    let folder = Folder::new().with(&earlier, "earlier");
    let mut command = Command::new("sh");
    command.current_dir(folder.path("")).stderr(std::process::Stdio::piped());
    command.args(["-c", "trap '' XFSZ; exec \"$0\" \"$@\"", env!("CARGO_BIN_EXE_taffeta")]);
    let bake = command.args(["bake", "bounce", "--seconds", "1000", "-o", name]).spawn().unwrap();
    let past_the_headers = if name == "a.npz" { 500_000 } else { 8000 };
    let here = folder.path("").canonicalize().unwrap();
    let written = || {
        // Some of its files have no name, and others are closed at once.
        let open = fs::read_dir(format!("/proc/{}/fd", bake.id())).unwrap().flatten();
        let is_here =
            |file: &DirEntry| fs::read_link(file.path()).is_ok_and(|it| it.starts_with(&here));
        let closed = fs::read_dir(here.join(&folder.files()[0])).into_iter().flatten().flatten();
        let files = open.filter(is_here).chain(closed).flat_map(|file| fs::metadata(file.path()));
        files.map(|file| file.len()).sum::<u64>()
    };
    let deadline = Instant::now() + Duration::from_secs(60);
    // The driver still takes memory in the first frames, so wait to see several more written.
    let mut seen = past_the_headers;
    for _ in 0..10 {
        while written() <= seen && Instant::now() < deadline {
            std::thread::sleep(Duration::from_millis(10));
        }
        seen = written();
    }
    let disturbance = format!("{disturbance} {}", bake.id());
    assert!(Command::new("sh").args(["-c", &disturbance]).status().unwrap().success());
    let output = bake.wait_with_output().unwrap();
    assert_eq!(folder.files(), [&*earlier], "{output:?}");
    assert_eq!(fs::read(folder.path(&earlier)).unwrap(), b"earlier");
    output
}

#[cfg(target_os = "linux")]
#[test]
fn a_failed_write_leaves_the_earlier_file_and_nothing_else() {
    for name in ["a.npz", "a.glb", "a.usdc", "a.pc2", "a_#.obj"] {
        // A limit on the size of files stands in for a full disk. It comes late, because a
        // software driver may keep its memory in a file.
        let output = disturb_a_bake(name, "prlimit --fsize=100 --pid");
        let message = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(1), "{message}");
        assert!(message.contains(&format!("cannot bake bounce to {name}")), "{message}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn ctrl_c_leaves_the_earlier_file_and_nothing_else() {
    for name in ["a.npz", "a_#.obj"] {
        assert_eq!(disturb_a_bake(name, "kill -INT").status.code(), Some(130));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_sequence_that_cannot_all_be_put_in_place_restores_the_earlier_files() {
    // A file cannot be renamed onto another disk, where this link leads.
    let Ok(elsewhere) = tempfile::NamedTempFile::new_in("/dev/shm") else { return };
    let folder = Folder::new().with("a_0.obj", "earlier");
    let disk = |path| std::os::unix::fs::MetadataExt::dev(&fs::metadata(path).unwrap());
    if disk(elsewhere.path().to_path_buf()) == disk(folder.path("")) {
        return;
    }
    std::os::unix::fs::symlink(elsewhere.path(), folder.path("a_2.obj")).unwrap();
    let mut bake = folder.command("bake bounce -o a_#.obj --seconds 0.1");
    assert_refused(&mut bake, &["cannot replace"]);
    assert_eq!(folder.files(), ["a_0.obj", "a_2.obj"]);
    assert_eq!(fs::read(folder.path("a_0.obj")).unwrap(), b"earlier");
}

/// Starts a bake that takes some time, after a shell command, and waits until it has its hidden folder.
#[cfg(target_os = "linux")]
fn start_a_bake(folder: &Folder, prelude: &str, seconds: &str) -> std::process::Child {
    // The tests themselves may run under nohup, which a shell cannot undo.
    let mut command = Command::new("env");
    command.args(["--default-signal=HUP", "sh"]);
    let script = format!("{prelude}; exec \"$0\" \"$@\"");
    command.current_dir(folder.path("")).args(["-c", &script, env!("CARGO_BIN_EXE_taffeta")]);
    let mut bake =
        command.args(["bake", "bounce", "-o", "a.npz", "--seconds", seconds]).spawn().unwrap();
    while !folder.files().iter().any(|name| folder.path(name).join("lock").exists()) {
        assert!(bake.try_wait().unwrap().is_none(), "it has ended");
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    bake
}

#[cfg(target_os = "linux")]
#[test]
fn a_hang_up_ends_a_bake_unless_it_runs_under_nohup() {
    for (prelude, seconds, code, files) in [("trap '' HUP", "5", 0, 1), (":", "1000", 130, 0)] {
        let folder = Folder::new();
        let mut bake = start_a_bake(&folder, prelude, seconds);
        Command::new("sh").args(["-c", &format!("kill -HUP {}", bake.id())]).status().unwrap();
        assert_eq!((bake.wait().unwrap().code(), folder.files().len()), (Some(code), files));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_next_bake_clears_what_a_killed_one_left_but_not_a_running_ones_or_the_users_files() {
    let (folder, next) = (Folder::new(), "bake bounce -o b.npz --seconds 0");
    let mut bake = start_a_bake(&folder, ":", "1000");
    let hidden = folder.path(&folder.files()[0]);
    let notes = folder.notes(next);
    let is_spared = hidden.exists();
    bake.kill().unwrap();
    bake.wait().unwrap();
    assert!(is_spared && notes.is_empty(), "{notes}");

    fs::write(hidden.join("earlier-0"), "the user's").unwrap();
    assert!(folder.notes(next).contains("their earlier contents are in there"));
    fs::remove_file(hidden.join("earlier-0")).unwrap();
    assert_eq!((folder.notes(next), folder.files()), (String::new(), vec!["b.npz".into()]));
}
