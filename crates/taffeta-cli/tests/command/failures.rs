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

#[cfg(unix)]
#[test]
fn a_failed_write_leaves_the_earlier_file_and_nothing_else() {
    // A limit on the size of files stands in for a full disk.
    let limited = "trap '' XFSZ; ulimit -f 4096; exec \"$0\" \"$@\"";
    for name in ["a.npz", "a.obj", "a.glb", "a.usda", "a.usdc", "a.pc2", "a_#.obj"] {
        let earlier = &*name.replace('#', "0");
        let folder = Folder::new().with(earlier, "earlier");
        let mut command = Command::new("sh");
        command.current_dir(folder.path("")).args(["-c", limited, env!("CARGO_BIN_EXE_taffeta")]);
        command.args(["bake", "bounce", "--set", "particles.0.count=4e5", "--seconds", "0"]);
        assert_refused(command.args(["-o", name]), &["cannot bake bounce", name]);
        assert_eq!(folder.files(), [earlier]);
        assert_eq!(fs::read(folder.path(earlier)).unwrap(), b"earlier");
    }
}

/// Starts a long bake, and returns once it has written some frames.
#[cfg(unix)]
fn bake_under_way(folder: &Folder, arguments: &str) -> std::process::Child {
    use std::time::{Duration, Instant};

    let bake = folder.command(arguments).spawn().unwrap();
    let written = || -> u64 {
        let folders = folder.files().into_iter().flat_map(|name| fs::read_dir(folder.path(&name)));
        folders.flatten().flatten().flat_map(|file| file.metadata()).map(|file| file.len()).sum()
    };
    let deadline = Instant::now() + Duration::from_secs(60);
    while written() < 5000 && Instant::now() < deadline {
        std::thread::sleep(Duration::from_millis(10));
    }
    bake
}

#[cfg(unix)]
#[test]
fn ctrl_c_leaves_the_earlier_file_and_nothing_else() {
    for (name, earlier) in [("a.npz", "a.npz"), ("a_#.obj", "a_0.obj")] {
        let folder = Folder::new().with(earlier, "earlier");
        let arguments = format!("bake bounce -o {name} --seconds 8000 --fps 1");
        let mut bake = bake_under_way(&folder, &arguments);
        Command::new("sh").args(["-c", &format!("kill -INT {}", bake.id())]).status().unwrap();
        assert_eq!(bake.wait().unwrap().code(), Some(130));
        assert_eq!(folder.files(), [earlier]);
        assert_eq!(fs::read(folder.path(earlier)).unwrap(), b"earlier");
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
