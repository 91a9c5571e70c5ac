//! What a player sees.

use std::path::Path;
use std::sync::mpsc;

use bevy::camera::RenderTarget;
use bevy::prelude::*;
use bevy::render::render_resource::TextureFormat;
use bevy::render::view::Tonemapping;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};

use crate::support::*;

const SIZE: u32 = 480;

/// Makes every camera draw into an image.
fn offscreen(app: &mut App) -> Handle<Image> {
    let image = Image::new_target_texture(SIZE, SIZE, TextureFormat::Rgba8UnormSrgb, None);
    let target = app.world_mut().resource_mut::<Assets<Image>>().add(image);
    let output = RenderTarget::from(target.clone());
    app.add_observer(move |camera: On<Add<Camera3d>>, mut commands: Commands| {
        commands.entity(camera.entity).insert(output.clone());
    });
    target
}

/// Where the red pixels of the next frame are, and the blue ones. It is saved, and time is left paused.
fn screenshot(app: &mut App, target: &Handle<Image>, name: &str) -> [Vec<Vec2>; 2] {
    let (sender, taken) = mpsc::channel();
    let send = move |shot: On<ScreenshotCaptured>| sender.send(shot.image.clone()).unwrap();
    app.world_mut().spawn(Screenshot::image(target.clone())).observe(send);
    run(app, 1);
    app.world_mut().resource_mut::<Time<Virtual>>().pause();
    let image = loop {
        run(app, 1);
        if let Ok(image) = taken.try_recv() {
            break image.try_into_dynamic().unwrap().to_rgb8();
        }
    };
    image.save(Path::new(env!("CARGO_TARGET_TMPDIR")).join(name)).unwrap();
    [(0, 2), (2, 0)].map(|(high, low)| {
        let found = image.enumerate_pixels().filter(|it| it.2[high] / 2 > it.2[low].max(8));
        found.map(|(x, y, _)| UVec2::new(x, y).as_vec2() / SIZE as f32).collect()
    })
}

fn bounds(pixels: &[Vec2]) -> Rect {
    pixels.iter().fold(Rect::EMPTY, |bounds, &pixel| bounds.union_point(pixel))
}

#[test]
fn the_cape_hangs_from_the_neck_and_streams_behind_the_runner() {
    let app = &mut app(true, |app| _ = app.add_plugins(crate::scene::plugin));
    let target = offscreen(app);
    run(app, 10);
    let [standing, _] = screenshot(app, &target, "cape-standing.png");
    app.world_mut().resource_mut::<Time<Virtual>>().unpause();
    run(app, 80);
    let [cape, body] = screenshot(app, &target, "cape.png");
    let [paused, _] = screenshot(app, &target, "cape-paused.png");
    assert!(paused == cape, "the cape is drawn a frame early or late");

    let share = |pixels: &[Vec2]| pixels.len() as f32 / (SIZE * SIZE) as f32;
    assert!((0.02..0.15).contains(&share(&cape)) && share(&body) > 0.015);
    let (standing, cape, body) = (bounds(&standing), bounds(&cape), bounds(&body));
    assert!((0.0..0.12).contains(&(cape.min.y - body.min.y)), "{cape:?} on {body:?}");
    // The runner faces right.
    assert!(cape.min.x < standing.min.x - 0.04, "{cape:?} after {standing:?}");
    assert!(cape.max.y < standing.max.y - 0.04, "{cape:?} after {standing:?}");
}

#[test]
fn bevy_draws_skinned_cloth_where_it_draws_the_same_cloth_without_a_skin() {
    let app = &mut app(false, |_| {});
    let target = offscreen(app);
    let eye = Transform::from_xyz(0.0, 1.0, 4.0).looking_at(Vec3::ZERO, Vec3::Y);
    spawn(app, (Camera3d::default(), Tonemapping::Linear, eye));
    let [red, blue] = [LinearRgba::RED, LinearRgba::BLUE].map(|colour| {
        let plain = StandardMaterial { unlit: true, cull_mode: None, ..Color::from(colour).into() };
        MeshMaterial3d(app.world_mut().resource_mut::<Assets<StandardMaterial>>().add(plain))
    });
    let far = Transform::from_xyz(9.0, 9.0, 9.0).with_rotation(Quat::from_rotation_z(2.0));
    let joints = [far, Transform::from_xyz(-0.7, 0.0, 0.0)].map(|joint| spawn(app, joint));
    let (skin, mesh) = (skinned(app, sheet(), &joints), add(app, sheet()));
    spawn(app, (skin, red, hanging(), far));
    spawn(app, (mesh, blue, hanging(), Transform::from_xyz(0.7, 0.0, 0.0)));
    run(app, 30);
    let [left, right] = screenshot(app, &target, "skinned.png").map(|pixels| bounds(&pixels));
    let mirrored = Vec2::new(1.0 - right.center().x, right.center().y);
    assert!(left.center().distance(mirrored) < 0.01, "{left:?} beside {right:?}");
    assert!(left.height() > 0.12, "a level sheet would be seen nearly from its edge: {left:?}");
}
