//! Pictures of small worlds, checked at sampled pixels.

mod materials;
mod ropes_and_tears;
mod segmentation;

use std::f32::consts::PI;

use taffeta::{
    Cloth, Collider, Dimensions, Error, Gpu, Mesh, ParticleStart, Particles, Pin, Pose, Settings,
    SpringCloth, Wind, World, interop,
};
use taffeta_render::interop::Renderer;
use taffeta_render::{Camera, Look, Mode, Offscreen};

const ORANGE: [u8; 3] = [235, 87, 20];
const BACKGROUND: [u8; 3] = [13, 16, 18];
/// `ORANGE` under the light, on a surface that faces the eye.
const LIT_ORANGE: [u8; 3] = [162, 58, 11];

struct Picture {
    width: usize,
    pixels: Vec<[u8; 3]>,
}

impl Picture {
    fn take(world: &mut World, look: &Look, size: [u32; 2]) -> Self {
        let rgba = Offscreen::new(world.gpu(), size).unwrap().picture(world, look).unwrap();
        Self::new(&rgba, size[0] as usize)
    }

    fn new(rgba: &[u8], width: usize) -> Self {
        assert!(rgba.chunks(4).all(|pixel| pixel[3] == 255), "the picture is not opaque");
        let pixels = rgba.chunks(4).map(|p| [p[0], p[1], p[2]]).collect();
        Self { width, pixels }
    }

    fn at(&self, x: usize, y: usize) -> [u8; 3] {
        self.pixels[y * self.width + x]
    }

    #[track_caller]
    fn expect(&self, x: usize, y: usize, color: [u8; 3]) {
        assert!(close(self.at(x, y), color), "({x}, {y}) is {:?}, not {color:?}", self.at(x, y));
    }

    /// Where the picture is not `BACKGROUND`.
    fn drawn(&self) -> impl Iterator<Item = (usize, usize)> {
        let indices = (0..self.pixels.len()).filter(|&i| !close(self.pixels[i], BACKGROUND));
        indices.map(|i| (i % self.width, i / self.width))
    }
}

fn close(a: [u8; 3], b: [u8; 3]) -> bool {
    a.iter().zip(b).all(|(a, b)| a.abs_diff(b) <= 3)
}

fn world() -> World {
    World::new(&Gpu::with_default_limits().unwrap(), Settings::default()).unwrap()
}

/// A square grid that faces +z.
fn upright(side: f32, vertices: u32, [x, y, z]: [f32; 3]) -> Mesh {
    let mut mesh = Mesh::grid([side; 2], [vertices; 2]).unwrap();
    for p in &mut mesh.positions {
        *p = [x + p[0], y - p[2], z];
    }
    mesh
}

/// Shows −1 to 1 of the plane z = 0, almost without perspective.
fn head_on(mode: Mode) -> Look {
    let mut camera = Camera::default();
    camera.distance = 20.0;
    camera.field_of_view = 2.0 * (1.0f32 / 20.0).atan();
    let mut look = Look::default();
    look.camera = Some(camera);
    look.mode = mode;
    look
}

fn still_particles(dimensions: Dimensions, positions: Vec<[f32; 3]>) -> Particles {
    let velocities = vec![[0.0; 3]; positions.len()];
    Particles::new(dimensions, ParticleStart::Given { positions, velocities })
}

#[test]
fn wire_is_unlit_rows_and_columns_for_both_cloth_models() {
    // Shifted by half a pixel, so that lines run through the middles of pixels.
    let mesh = upright(1.0, 3, [0.01, -0.01, 0.0]);
    let mut springs = SpringCloth::new([1.0; 2], [3; 2]).unwrap();
    springs.positions.clone_from(&mesh.positions);
    let (mut fabric_world, mut spring_world) = (world(), world());
    fabric_world.add_cloth(&Cloth::new(mesh)).unwrap();
    spring_world.add_spring_cloth(&springs).unwrap();

    for world in [&mut fabric_world, &mut spring_world] {
        let picture = Picture::take(world, &head_on(Mode::Wire), [100, 100]);
        for line in [25, 50, 75] {
            picture.expect(line, 37, ORANGE);
            picture.expect(37, line, ORANGE);
        }
        let on_line = |at: usize| [25, 50, 75].iter().any(|line| at.abs_diff(*line) <= 1);
        assert!(picture.drawn().all(|(x, y)| on_line(x) || on_line(y)), "a diagonal is drawn");
    }
}

#[test]
fn wire_has_no_gaps_in_nearly_upright_lines() {
    let mut mesh = upright(1.8, 31, [0.0; 3]);
    for p in &mut mesh.positions {
        p[0] += 0.012 * p[1] * p[0].cos();
    }
    let mut world = world();
    world.add_cloth(&Cloth::new(mesh)).unwrap();
    let picture = Picture::take(&mut world, &head_on(Mode::Wire), [200, 200]);
    for y in 12..188 {
        let red: u32 = (0..200).map(|x| u32::from(picture.at(x, y)[0] - BACKGROUND[0])).sum();
        let lines = red as f32 / f32::from(ORANGE[0] - BACKGROUND[0]);
        assert!(lines > 30.6, "row {y} crosses {lines} of the 31 columns");
    }
}

#[test]
fn both_sides_are_lit_alike() {
    let mut world = world();
    world.add_cloth(&Cloth::new(upright(1.0, 3, [0.0; 3]))).unwrap();
    for mode in [Mode::Flat, Mode::Smooth] {
        for yaw in [0.0, std::f32::consts::PI] {
            let mut look = head_on(mode);
            look.camera.as_mut().unwrap().yaw = yaw;
            let picture = Picture::take(&mut world, &look, [100, 100]);
            picture.expect(45, 56, LIT_ORANGE);
            picture.expect(10, 10, BACKGROUND);
        }
    }
}

#[test]
fn flat_has_one_shade_a_face_and_smooth_blends_them() {
    let mut roof = upright(1.6, 3, [0.0; 3]);
    for p in &mut roof.positions {
        p[2] = -0.5 * p[0].abs();
    }
    let mut world = world();
    world.add_cloth(&Cloth::new(roof)).unwrap();
    let flat = Picture::take(&mut world, &head_on(Mode::Flat), [100, 100]);
    let smooth = Picture::take(&mut world, &head_on(Mode::Smooth), [100, 100]);

    flat.expect(15, 45, flat.at(48, 45));
    assert!(flat.at(52, 45)[0] > flat.at(48, 45)[0] + 40, "the light is not on the right");
    assert!(smooth.at(52, 45)[0].abs_diff(smooth.at(48, 45)[0]) < 12);
    assert!(smooth.at(48, 45)[0] > smooth.at(15, 45)[0] + 20);
}

#[test]
fn strain_colours_each_triangle_by_its_most_changed_edge() {
    const GREY: [u8; 3] = [219, 219, 219];
    let mut world = world();
    let add = |centre: [f32; 3]| {
        let mut cloth = Cloth::new(upright(0.6, 2, centre));
        cloth.pins.push(Pin::vertices(0..4));
        world.add_cloth(&cloth).unwrap()
    };
    let [plain, squeezed, pulled, scaled] =
        [[-0.5, 0.5, 0.0], [0.5, 0.5, 0.0], [-0.5, -0.5, 0.0], [0.5, -0.5, 0.0]].map(add);
    let mut deform = |cloth, change: fn(usize, &mut [f32; 3])| {
        let mut corners = world.cloth_info(cloth).unwrap().start.to_vec();
        corners.iter_mut().enumerate().for_each(|(corner, at)| change(corner, at));
        world.move_pins(cloth, &corners).unwrap();
    };
    deform(squeezed, |_, at| *at = [at[0] * 0.9, at[1] * 1.02, 0.0]);
    deform(pulled, |corner, at| at[0] += if corner == 1 { 0.06 } else { 0.0 });
    deform(scaled, |_, at| *at = at.map(|part| part * 1.025));
    world.step(1).unwrap();

    let mut offscreen = Offscreen::new(world.gpu(), [100, 100]).unwrap();
    let mut take = |world: &mut World, mode| {
        let mut look = head_on(mode);
        look.show_strain = true;
        let rgba = offscreen.picture(world, &look).unwrap();
        Picture { width: 100, pixels: rgba.chunks(4).map(|p| [p[0], p[1], p[2]]).collect() }
    };
    let unlit = take(&mut world, Mode::Wire);
    unlit.expect(25, 25, GREY);
    unlit.expect(75, 25, [20, 92, 235]);
    unlit.expect(33, 67, [230, 26, 20]);
    unlit.expect(17, 83, GREY);
    unlit.expect(75, 75, [224, 122, 120]);

    // The others move up in the buffers, and must keep their own start shapes.
    world.remove_cloth(plain).unwrap();
    for mode in [Mode::Flat, Mode::Smooth] {
        let lit = take(&mut world, mode);
        lit.expect(25, 25, BACKGROUND);
        lit.expect(17, 83, [192, 192, 192]);
        let (blue, red) = (lit.at(75, 25), lit.at(33, 67));
        assert!(blue[2] > 180 && blue[0] < 30 && red[0] > 180 && red[2] < 30, "{blue:?} {red:?}");
    }
}

#[test]
fn nearer_cloth_hides_farther_cloth_in_every_mode() {
    let mut world = world();
    world.add_cloth(&Cloth::new(upright(1.0, 2, [0.0, 0.0, 0.1]))).unwrap();
    world.add_cloth(&Cloth::new(upright(1.8, 9, [0.0; 3]))).unwrap();
    for mode in [Mode::Wire, Mode::Flat, Mode::Smooth] {
        let mut look = head_on(mode);
        look.cloth_colors = vec![[1.0, 0.0, 0.0], [0.0, 0.0, 1.0]];
        let picture = Picture::take(&mut world, &look, [100, 100]);
        let blue: Vec<_> = picture.drawn().filter(|&(x, y)| picture.at(x, y)[2] > 60).collect();
        assert!(blue.len() > 500, "{mode:?} does not draw the far cloth");
        let covered = 27..73;
        assert!(!blue.iter().any(|(x, y)| covered.contains(x) && covered.contains(y)), "{mode:?}");
    }
}

#[test]
fn slanted_edges_are_anti_aliased() {
    let corners = vec![[-0.9, -0.8, 0.0], [0.9, -0.5, 0.0], [0.1, 0.9, 0.0]];
    let mut world = world();
    world.add_cloth(&Cloth::new(Mesh::new(corners, vec![[0, 1, 2]]))).unwrap();
    let picture = Picture::take(&mut world, &head_on(Mode::Flat), [100, 100]);
    let partial = picture.drawn().filter(|&(x, y)| !close(picture.at(x, y), LIT_ORANGE)).count();
    assert!((100..400).contains(&partial), "{partial} partly covered pixels");
}

#[test]
fn flat_particles_are_squares_in_a_letterboxed_picture() {
    let mut set = still_particles(Dimensions::Two, vec![[0.5, 0.5, 0.0]]);
    set.half_size = [0.075, 0.1, 0.0];
    let mut world = world();
    world.add_particles(&set).unwrap();
    let mut look = Look::default();
    look.aspect = Some(4.0 / 3.0);
    look.background = [26.0 / 255.0; 3];
    look.particle_colors = vec![[1.0, 72.0 / 255.0, 52.0 / 255.0]];

    for (size, [left, top]) in [([160, 120], [0, 0]), ([200, 120], [20, 0]), ([160, 200], [0, 40])]
    {
        let picture = Picture::take(&mut world, &look, size);
        let count = |color| picture.pixels.iter().filter(|&&pixel| close(pixel, color)).count();
        assert_eq!(count([255, 72, 52]), 12 * 12);
        assert_eq!(count([26; 3]), 160 * 120 - 12 * 12);
        picture.expect(left + 114, top + 24, [255, 72, 52]);
        picture.expect(left + 125, top + 35, [255, 72, 52]);
    }
}

#[test]
fn a_moving_particle_is_drawn_between_its_last_two_ticks() {
    let mut settings = Settings::default();
    (settings.gravity, settings.tick_rate) = ([0.0; 3], 10);
    let mut world = World::new(&Gpu::with_default_limits().unwrap(), settings).unwrap();
    let start = ParticleStart::Given {
        positions: vec![[-0.8, 0.0, 0.0]],
        velocities: vec![[4.0, 0.0, 0.0]],
    };
    let mut set = Particles::new(Dimensions::Two, start);
    set.half_size = [0.04; 3];
    world.add_particles(&set).unwrap();

    let mut offscreen = Offscreen::new(world.gpu(), [100, 100]).unwrap();
    for (time, column) in [(0.025, 15), (0.125, 35), (0.175, 45), (0.275, 65)] {
        world.advance_to(time).unwrap();
        let rgba = offscreen.picture(&mut world, &Look::default()).unwrap();
        let row = rgba.chunks(4).skip(50 * 100).take(100).zip(0..);
        let drawn: Vec<i32> = row.filter(|(pixel, _)| pixel[0] > 128).map(|(_, x)| x).collect();
        assert_eq!(drawn, Vec::from_iter(column - 2..column + 2), "at {time} s");
    }
}

#[test]
fn particles_in_space_are_shaded_balls_inside_an_outline() {
    let mut set = still_particles(Dimensions::Three, vec![[0.0; 3]]);
    set.half_size = [0.4; 3];
    set.walls = [[-0.8; 3], [0.8; 3]];
    let mut world = world();
    world.add_particles(&set).unwrap();
    let picture = Picture::take(&mut world, &head_on(Mode::Smooth), [100, 100]);

    picture.expect(33, 33, BACKGROUND);
    assert!(picture.at(58, 40)[0] > picture.at(42, 60)[0] + 100, "not lit from the upper right");
    assert!(picture.drawn().any(|(x, y)| x < 15 && y == 50), "no wall on the left");
    assert!(picture.drawn().any(|(x, y)| x == 50 && y > 85), "no wall below");
}

#[test]
fn every_one_of_a_thousand_cloths_is_drawn() {
    let mut world = world();
    let cells = || (0..1000).map(|i| (i % 40, i / 40));
    for (column, row) in cells() {
        let center = [(column as f32 - 19.5) / 20.0, (19.5 - row as f32) / 20.0, 0.0];
        world.add_cloth(&Cloth::new(upright(0.03, 2, center))).unwrap();
    }
    let mut look = head_on(Mode::Smooth);
    look.cloth_colors = vec![[0.92, 0.34, 0.08]; 1000];
    let picture = Picture::take(&mut world, &look, [200, 200]);
    for (column, row) in cells() {
        picture.expect(5 * column + 2, 5 * row + 2, LIT_ORANGE);
    }
    look.mode = Mode::Wire;
    assert!(Picture::take(&mut world, &look, [200, 200]).drawn().count() > 8000);
}

#[test]
fn wire_follows_the_world_as_cloths_come_and_go() {
    let mut world = world();
    let mut offscreen = Offscreen::new(world.gpu(), [64, 64]).unwrap();
    let look = head_on(Mode::Wire);
    let first = world.add_cloth(&Cloth::new(upright(1.0, 3, [0.0; 3]))).unwrap();
    let before = offscreen.picture(&mut world, &look).unwrap();
    world.remove_cloth(first).unwrap();
    let empty = offscreen.picture(&mut world, &look).unwrap();
    assert!(empty.chunks(4).all(|p| close([p[0], p[1], p[2]], BACKGROUND)));

    world.add_cloth(&Cloth::new(upright(1.0, 6, [0.0; 3]))).unwrap();
    let after = offscreen.picture(&mut world, &look).unwrap();
    let fresh = Offscreen::new(world.gpu(), [64, 64]).unwrap().picture(&mut world, &look).unwrap();
    assert!(after == fresh && after != before);
}

#[test]
fn automatic_framing_keeps_swinging_and_flying_cloth_in_view() {
    let mut sheet = Cloth::new(Mesh::grid([1.0; 2], [8; 2]).unwrap());
    sheet.pins.push(Pin::vertices([0, 7]));
    let mut flag = Cloth::new(upright(1.0, 8, [5.0, 2.0, 0.0]));
    flag.pins.push(Pin::vertices((0..8).map(|row| row * 8)));

    for (cloth, wind) in [(sheet, [0.0; 3]), (flag, [6.0, 0.0, 1.0])] {
        let mut world = world();
        world.set_wind(Wind::steady(wind)).unwrap();
        world.add_cloth(&cloth).unwrap();
        let mut largest = 0;
        for _ in 0..8 {
            for size in [[96, 64], [48, 96]] {
                let picture = Picture::take(&mut world, &Look::default(), size);
                let [right, bottom] = size.map(|side| side as usize - 1);
                let inside = |(x, y)| x > 0 && y > 0 && x < right && y < bottom;
                assert!(picture.drawn().all(inside), "out of view at {} s", world.time());
                largest = largest.max(picture.drawn().count());
            }
            world.step(10).unwrap();
        }
        assert!(largest > 96 * 64 / 8, "the cloth covers only {largest} pixels");
    }
}

fn texture(gpu: &Gpu, format: wgpu::TextureFormat) -> wgpu::Texture {
    interop::device(gpu).create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: 64, height: 64, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
        view_formats: &[],
    })
}

#[test]
fn an_srgb_texture_shows_the_same_colours() {
    let mut world = world();
    world.add_cloth(&Cloth::new(upright(1.0, 2, [0.0; 3]))).unwrap();
    let gpu = world.gpu().clone();
    let target = texture(&gpu, wgpu::TextureFormat::Bgra8UnormSrgb);
    Renderer::new(&gpu).draw(&mut world, &head_on(Mode::Flat), &target).unwrap();

    let device = interop::device(&gpu);
    let buffer = device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: 64 * 64 * 4,
        usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
        mapped_at_creation: false,
    });
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(64 * 4), ..Default::default() };
    let mut encoder = device.create_command_encoder(&Default::default());
    let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
    encoder.copy_texture_to_buffer(target.as_image_copy(), destination, target.size());
    interop::queue(&gpu).submit([encoder.finish()]);
    buffer.map_async(wgpu::MapMode::Read, .., Result::unwrap);
    device.poll(wgpu::PollType::wait_indefinitely()).unwrap();

    let bgra = buffer.get_mapped_range(..).unwrap();
    let picture =
        Picture { width: 64, pixels: bgra.chunks(4).map(|p| [p[2], p[1], p[0]]).collect() };
    picture.expect(30, 36, LIT_ORANGE);
    picture.expect(2, 2, BACKGROUND);
}

#[test]
fn bad_sizes_looks_and_targets_are_errors() {
    let mut world = world();
    let gpu = world.gpu().clone();
    assert!(matches!(Offscreen::new(&gpu, [0, 10]), Err(Error::InvalidValue { .. })));
    assert!(matches!(Offscreen::new(&gpu, [u32::MAX; 2]), Err(Error::TooLarge { .. })));

    let mut look = head_on(Mode::Flat);
    look.camera.as_mut().unwrap().distance = f32::NAN;
    let error = Offscreen::new(&gpu, [8, 8]).unwrap().picture(&mut world, &look).unwrap_err();
    assert!(error.to_string().contains("camera distance"), "{error}");

    let target = texture(&gpu, wgpu::TextureFormat::R32Uint);
    let error = Renderer::new(&gpu).draw(&mut world, &Look::default(), &target).unwrap_err();
    assert!(error.to_string().contains("R32Uint"), "{error}");
}

#[test]
fn each_collider_is_drawn_in_its_shape_and_where_it_has_moved_to() {
    let mut world = world();
    let colliders = [
        (Collider::sphere([0.0; 3], 0.5), PI / 4.0),
        (Collider::capsule([-0.5, 0.0, 0.0], [0.5, 0.0, 0.0], 0.25), 0.5 + PI / 16.0),
        (Collider::cylinder([0.0, -0.5, 0.0], [0.0, 0.5, 0.0], 0.25), 0.5),
        (Collider::aligned_box([-0.25, -0.6, -0.05], [0.25, 0.6, 0.05]), 0.6),
        (Collider::mesh(upright(0.8, 2, [0.0; 3])), 0.64),
    ];
    for (collider, area) in colliders {
        let id = world.add_collider(&collider).unwrap();
        world.move_collider(id, Pose::new([0.2, 0.0, 0.0], collider.pose.rotation)).unwrap();
        world.step(1).unwrap();
        let picture = Picture::take(&mut world, &head_on(Mode::Smooth), [200, 200]);
        let pixels = picture.drawn().count() as f32;
        let middle = picture.drawn().map(|(x, _)| x as f32 + 0.5).sum::<f32>() / pixels;
        assert!((pixels / 1e4 / area - 1.0).abs() < 0.06, "{pixels} for {:?}", collider.shape);
        assert!((middle - 120.0).abs() < 1.0, "{middle} for {:?}", collider.shape);
        world.remove_collider(id).unwrap();
    }
}

#[test]
fn cloth_balls_and_colliders_cast_shadows_on_the_ground() {
    let mut look = head_on(Mode::Smooth);
    let red = vec![[1.0, 0.0, 0.0]];
    (look.cloth_colors, look.particle_colors) = (red.clone(), red.clone());
    (look.collider_colors, look.ground) = (red, Some(-0.6));
    look.camera.as_mut().unwrap().pitch = 1.5;
    let bare = Picture::take(&mut world(), &look, [100, 100]);

    let mut worlds = [(); 3].map(|()| world());
    worlds[0].add_cloth(&Cloth::new(Mesh::grid([0.35; 2], [2; 2]).unwrap())).unwrap();
    let mut ball = still_particles(Dimensions::Three, vec![[0.0; 3]]);
    (ball.half_size, ball.walls) = ([0.2; 3], [[-9.0; 3], [9.0; 3]]);
    worlds[1].add_particles(&ball).unwrap();
    worlds[2].add_collider(&Collider::sphere([0.0; 3], 0.2)).unwrap();
    for world in &mut worlds {
        let picture = Picture::take(world, &look, [100, 100]);
        let is_shade =
            |(now, bare): &(&[u8; 3], &[u8; 3])| now[0] <= now[2] && now[2] + 10 < bare[2];
        let shaded = picture.pixels.iter().zip(&bare.pixels).filter(is_shade).count();
        // Each covers about 300 pixels.
        assert!((150..600).contains(&shaded), "{shaded} pixels for {world:?}");
    }
}
