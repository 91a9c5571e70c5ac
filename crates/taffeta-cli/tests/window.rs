//! `taffeta view` in a real window under Xvfb, driven by xdotool and judged by screenshots.

#![cfg(target_os = "linux")]

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

const WIDTH: usize = 900;
const HEIGHT: usize = 600;
const PANEL_WIDTH: usize = 320;
const TOOLBAR_HEIGHT: usize = 56;
const BACKGROUND: [u8; 3] = [13, 16, 18];

/// An upright square that hangs from its top row, small enough for a software GPU.
const SMALL_SCENE: &str = r#"
version = 1
[look]
camera = { target = [0, 0, 0], distance = 3, yaw = 0, pitch = 0, field_of_view = 0.82 }
[[cloth]]
grid = { size = [1, 1], vertices = [8, 8] }
rotate = [90, 0, 0]
damping = 2
self_collision = false
pin = [{ grid = "first_row" }]
"#;

/// A process that ends with the test.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

struct Display {
    name: String,
    _server: Running,
}

impl Display {
    fn start() -> Self {
        let mut server = Command::new("Xvfb")
            .args(["-displayfd", "1", "-nolisten", "tcp", "-noreset"])
            .args(["-screen", "0", "1200x800x24"])
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .map(Running)
            .expect("Xvfb is missing; `cargo xtask test` installs it");
        let mut number = String::new();
        BufReader::new(server.0.stdout.as_mut().unwrap()).read_line(&mut number).unwrap();
        assert!(!number.is_empty(), "Xvfb did not start");
        Self { name: format!(":{}", number.trim()), _server: server }
    }

    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command
            .env("DISPLAY", &self.name)
            .env_remove("WAYLAND_DISPLAY")
            .env("WINIT_X11_SCALE_FACTOR", "1");
        command
    }

    fn output(&self, program: &str, arguments: &str) -> Vec<u8> {
        let output = self.command(program).args(arguments.split(' ')).output();
        output.unwrap_or_else(|error| panic!("cannot run {program}: {error}")).stdout
    }
}

struct Window {
    viewer: Running,
    display: Display,
}

impl Window {
    fn open(scene: &[&str]) -> Self {
        let display = Display::start();
        let viewer = display.command(env!("CARGO_BIN_EXE_taffeta")).arg("view").args(scene).spawn();
        let mut window = Self { viewer: Running(viewer.unwrap()), display };
        let id = window.wait_for("the window", |display| {
            let ids =
                String::from_utf8(display.output("xdotool", "search --onlyvisible --name Taffeta"));
            ids.unwrap().lines().next().map(str::to_owned)
        });
        window.xdotool(&format!(
            "windowsize {id} {WIDTH} {HEIGHT} windowmove {id} 0 0 windowfocus {id}"
        ));
        window
    }

    fn xdotool(&self, arguments: &str) {
        self.display.output("xdotool", arguments);
    }

    fn drag(&self, button: u8, [x, y]: [usize; 2], [right, down]: [isize; 2]) {
        self.xdotool(&format!("mousemove {x} {y} mousedown {button} mousemove_relative -- {right} {down} mouseup {button}"));
    }

    fn wait_for<T>(&mut self, what: &str, mut attempt: impl FnMut(&Display) -> Option<T>) -> T {
        let deadline = Instant::now() + Duration::from_secs(90);
        loop {
            assert_eq!(self.viewer.0.try_wait().unwrap(), None, "the viewer exited before {what}");
            if let Some(found) = attempt(&self.display) {
                return found;
            }
            assert!(Instant::now() < deadline, "never saw {what}");
            std::thread::sleep(Duration::from_millis(100));
        }
    }

    /// Waits for a screenshot that passes the check.
    fn shows(&mut self, what: &str, check: impl Fn(&Screenshot) -> bool) -> Screenshot {
        self.wait_for(what, |display| {
            let arguments =
                format!("-silent -window root -crop {WIDTH}x{HEIGHT}+0+0 -depth 8 rgb:-");
            let screenshot = Screenshot::new(display.output("import", &arguments));
            check(&screenshot).then_some(screenshot)
        })
    }
}

/// The window's pixels, and the area and bounds of the orange ones in the picture.
struct Screenshot {
    rgb: Vec<u8>,
    area: usize,
    left: usize,
    right: usize,
    top: usize,
    bottom: usize,
}

impl Screenshot {
    fn new(rgb: Vec<u8>) -> Self {
        assert_eq!(rgb.len(), WIDTH * HEIGHT * 3, "the screenshot failed");
        let mut shot = Self { rgb, area: 0, left: WIDTH, right: 0, top: HEIGHT, bottom: 0 };
        for (x, y) in picture() {
            let [red, _, blue] = shot.at(x, y);
            if red.saturating_sub(blue) > 35 {
                shot.area += 1;
                (shot.left, shot.right) = (shot.left.min(x), shot.right.max(x));
                (shot.top, shot.bottom) = (shot.top.min(y), shot.bottom.max(y));
            }
        }
        shot
    }

    fn at(&self, x: usize, y: usize) -> [u8; 3] {
        self.rgb.as_chunks().0[y * WIDTH + x]
    }

    fn is(&self, x: usize, y: usize, color: [u8; 3]) -> bool {
        self.at(x, y).iter().zip(color).all(|(a, b)| a.abs_diff(b) <= 3)
    }

    fn count(&self, color: [u8; 3]) -> usize {
        picture().filter(|&(x, y)| self.is(x, y, color)).count()
    }

    fn difference(&self, other: &Self) -> usize {
        picture().filter(|&(x, y)| !self.is(x, y, other.at(x, y))).count()
    }

    fn width(&self) -> usize {
        self.right.saturating_sub(self.left)
    }

    fn height(&self) -> usize {
        self.bottom.saturating_sub(self.top)
    }

    fn is_centred(&self) -> bool {
        (self.left + self.right).abs_diff(PANEL_WIDTH + WIDTH) <= 4
    }

    /// The middle of a button along the bottom, counted from the left.
    fn button(index: usize) -> [usize; 2] {
        [WIDTH / 2 + index * 98 - 3 * 98, HEIGHT - TOOLBAR_HEIGHT / 2]
    }

    fn button_is_on(&self, index: usize) -> bool {
        let [x, y] = Self::button(index);
        let [red, _, blue] = self.at(x, y + 14);
        red.saturating_sub(blue) > 100
    }
}

fn picture() -> impl Iterator<Item = (usize, usize)> {
    (0..HEIGHT - TOOLBAR_HEIGHT).flat_map(|y| (PANEL_WIDTH..WIDTH).map(move |x| (x, y)))
}

#[test]
fn the_window_opens_on_the_curtain_and_answers_every_key() {
    let mut window = Window::open(&[]);
    window.shows("the curtain in wire", |s| {
        s.is_centred() && s.count([235, 87, 20]) > 2000 && s.is(PANEL_WIDTH + 5, 5, BACKGROUND)
    });
    window.xdotool("key p");
    let wire = window.shows("pause and wind on", |s| s.button_is_on(4) && s.button_is_on(5));
    window.xdotool("key 2");
    let flat = window.shows("flat mode", |s| s.button_is_on(1) && s.area > wire.area);
    window.xdotool("key 3");
    window.shows("smooth mode", |s| s.button_is_on(2) && s.area.abs_diff(flat.area) < 500);
    window.xdotool("key 1");
    window.shows("the same paused wire", |s| s.difference(&wire) == 0);

    window.xdotool("key s");
    let is_blue = |[red, _, blue]: [u8; 3]| blue.saturating_sub(red) > 150;
    window.shows("strain and its legend", |s| {
        s.count([235, 87, 20]) == 0
            && picture().any(|(x, y)| x > WIDTH - 200 && is_blue(s.at(x, y)))
    });
    window.xdotool("key s");
    window.shows("the cloth's own colour", |s| s.difference(&wire) == 0);

    window.xdotool("key r w");
    let start = window.shows("a reset", |s| !s.button_is_on(5) && s.difference(&wire) > 100);
    window.xdotool("key p");
    window.shows("motion", |s| !s.button_is_on(4) && s.difference(&start) > 100);
    window.xdotool("key h");
    window.shows("the help folded", |s| s.is(5, HEIGHT / 2, BACKGROUND));
    window.xdotool("mousemove 40 28 click 1");
    window.shows("the help again", |s| !s.is(5, HEIGHT / 2, BACKGROUND));
}

#[test]
fn the_mouse_moves_the_camera_and_the_cloth() {
    let folder = tempfile::tempdir().unwrap();
    let scene = folder.path().join("small.toml");
    std::fs::write(&scene, SMALL_SCENE).unwrap();
    let mut window = Window::open(&[scene.to_str().unwrap()]);
    let still = window.shows("the square", |s| s.is_centred() && s.width().abs_diff(208) < 4);
    let middle = [(still.left + still.right) / 2, (still.top + still.bottom) / 2];

    let corner = format!("{} {}", still.right - 3, still.bottom - 3);
    window.xdotool(&format!(
        "mousemove {corner} keydown ctrl mousedown 1 mousemove_relative -- 52 -104"
    ));
    window
        .shows("a pulled corner", |s| s.right > still.right + 30 && s.top.abs_diff(still.top) < 3);
    window.xdotool("mouseup 1 keyup ctrl");
    for index in [4, 3] {
        window.drag(1, Screenshot::button(index), [0, 0]);
        window.shows("the pause button on", |s| s.button_is_on(4));
    }
    window.shows("a reset", |s| s.area.abs_diff(still.area) < 500 && s.is_centred());

    window.drag(3, middle, [50, 0]);
    window.shows("a pan", |s| s.left.abs_diff(still.left + 50) < 3);
    window.drag(2, middle, [-50, 0]);
    window.shows("a pan back", Screenshot::is_centred);
    window.drag(1, middle, [170, 0]);
    let turned = window.shows("an orbit", |s| (50..150).contains(&s.width()));
    window.xdotool("click 4 click 4");
    window.shows("a zoom", |s| s.height() > turned.height() + 30);
}

#[test]
fn a_moved_cloth_is_saved_in_its_file_and_in_a_new_one() {
    const PIN: [u8; 3] = [0, 229, 255];
    let folder = tempfile::tempdir().unwrap();
    let [scene, copy] = ["small.toml", "copy.toml"].map(|name| folder.path().join(name));
    std::fs::write(&scene, SMALL_SCENE).unwrap();
    let mut window = Window::open(&[scene.to_str().unwrap(), "--set", "cloth.0.fabric=silk"]);
    let still = window.shows("the square", |s| s.is_centred() && s.width().abs_diff(208) < 4);

    window.xdotool("key e");
    window.shows("its pins", |s| s.count(PIN) > 100);
    window.drag(1, [still.left + 30, still.bottom - 30], [-52, 0]);
    window.shows("a move", |s| s.left.abs_diff(still.left - 52) < 6);
    window.xdotool("key ctrl+s");
    let saved = window.wait_for("the saved file", |_| {
        std::fs::read_to_string(&scene).ok().filter(|text| text != SMALL_SCENE)
    });
    let added = saved.strip_prefix(SMALL_SCENE).expect(&saved);
    let x = added.strip_prefix("fabric = \"silk\"\ntranslate = [").expect(added);
    let x: f32 = x.strip_suffix(", 0, 0]\n").expect(added).parse().unwrap();
    assert!((x * 208.0 + 52.0).abs() < 1.0, "{x} m is not 52 pixels, at 208 a metre");

    window.xdotool("key ctrl+shift+s");
    window.shows("the question", |s| s.count(PIN) == 0);
    window.xdotool("key c o p y Return");
    assert_eq!(window.wait_for("the copy", |_| std::fs::read_to_string(&copy).ok()), saved);
}

#[test]
fn without_a_display_or_an_adapter_it_says_what_to_do() {
    let display = Display::start();
    let failure = |command: &mut Command| {
        let output = command.args(["view", "bounce"]).output().unwrap();
        assert_eq!(output.status.code(), Some(1));
        String::from_utf8(output.stderr).unwrap()
    };
    let taffeta = || display.command(env!("CARGO_BIN_EXE_taffeta"));

    let message = failure(taffeta().env_remove("DISPLAY"));
    assert!(message.contains("taffeta bake") && !message.contains("panicked"), "{message}");
    // Linux has no Metal, so this leaves no adapter.
    let message = failure(taffeta().env("WGPU_BACKEND", "metal"));
    assert!(message.contains("mesa-vulkan-drivers") && !message.contains("panicked"), "{message}");
}
