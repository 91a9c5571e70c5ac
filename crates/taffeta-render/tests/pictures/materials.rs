//! Materials, textures and characters.

use std::io::Cursor;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use image::{ImageFormat, Rgb, RgbImage, Rgba, RgbaImage};
use taffeta::{
    Bind, Channel, Character, Clip, Cloth, Collider, Gpu, Interpolation, Joint, Mesh, Pose,
    Settings, Skin, Transform, Values, Weights, World,
};
use taffeta_render::{Appearance, Look, Material, Mode, Offscreen, Texture, Wrap};

use crate::{BACKGROUND, LIT_ORANGE, ORANGE, Picture, close, head_on, upright};

const SIDE: usize = 40;
const RED: [u8; 4] = [255, 0, 0, 255];
const GREEN: [u8; 4] = [0, 255, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];
const CLEAR: [u8; 4] = [255, 0, 0, 0];

/// Shared, because making its pipelines takes longer than all the pictures.
static STUDIO: LazyLock<(Gpu, Mutex<Offscreen>)> = LazyLock::new(|| {
    let gpu = Gpu::with_default_limits().unwrap();
    let offscreen = Offscreen::new(&gpu, [SIDE as u32; 2]).unwrap();
    (gpu, Mutex::new(offscreen))
});

fn world() -> World {
    World::new(&STUDIO.0, Settings::default()).unwrap()
}

fn take(world: &mut World, look: &Look) -> Picture {
    let mut look = look.clone();
    look.camera = Some(look.camera_for(world, 1.0));
    let rgba = STUDIO.1.lock().unwrap_or_else(PoisonError::into_inner).picture(world, &look);
    Picture::new(&rgba.unwrap(), SIDE)
}

fn png(side: u32, pixel: impl Fn(u32, u32) -> [u8; 4]) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    let image = RgbaImage::from_fn(side, side, |x, y| Rgba(pixel(x, y)));
    image.write_to(&mut file, ImageFormat::Png).unwrap();
    file.into_inner()
}

/// Red and green above blue and a hole.
fn quarters() -> Vec<u8> {
    png(16, |x, y| [[RED, GREEN], [BLUE, CLEAR]][y as usize / 8][x as usize / 8])
}

/// A texture on a mesh from `upright`, as many times as given each way.
fn printed(mesh: &Mesh, file: Vec<u8>, repeats: f32) -> Appearance {
    let mut material = Material::default();
    material.texture = Some(Texture::new(file).unwrap());
    material.alpha_cutoff = Some(0.5);
    let mut appearance = Appearance::default();
    appearance.materials.push(material);
    let uvs = mesh.uvs.iter().flatten();
    appearance.uvs =
        Some(uvs.map(|it| it.map(|[u, v]| [u * repeats, (1.0 - v) * repeats])).collect());
    appearance
}

fn picture_of_cloth(mesh: &Mesh, appearance: Appearance) -> Picture {
    let mut world = world();
    world.add_cloth(&Cloth::new(mesh.clone())).unwrap();
    let mut look = head_on(Mode::Smooth);
    look.cloth_appearances.push(Some(Arc::new(appearance)));
    take(&mut world, &look)
}

/// The channel that outweighs both others.
fn hue(pixel: [u8; 3]) -> Option<usize> {
    (0..3).find(|&at| (1..3).all(|step| pixel[at] / 2 > pixel[(at + step) % 3]))
}

#[test]
fn a_texture_is_upright_and_has_its_holes_on_cloth_and_on_a_moved_collider() {
    let mut world = world();
    let mesh = upright(0.8, 3, [-0.5, 0.0, 0.0]);
    // The first cloth has no appearance, and puts the second's vertices further into the buffers.
    world.add_cloth(&Cloth::new(upright(0.2, 2, [0.0, 0.8, 0.0]))).unwrap();
    world.add_cloth(&Cloth::new(mesh.clone())).unwrap();
    let mut collider = Collider::mesh(mesh.clone());
    collider.pose = Pose::at([1.0, 0.0, 0.0]);
    world.add_collider(&collider).unwrap();
    let appearance = Some(Arc::new(printed(&mesh, quarters(), 1.0)));
    let mut look = head_on(Mode::Smooth);
    look.cloth_appearances = vec![None, appearance.clone()];
    look.collider_appearances = vec![appearance];

    let picture = take(&mut world, &look);
    for left in [6, 26] {
        let hues = [(left, 16), (left + 8, 16), (left, 24)].map(|(x, y)| hue(picture.at(x, y)));
        assert_eq!(hues, [Some(0), Some(1), Some(2)]);
        picture.expect(left + 8, 24, BACKGROUND);
    }
    assert_eq!(hue(picture.at(20, 4)), Some(0));
}

#[test]
fn a_material_a_jpeg_and_vertex_colours_give_the_colour_that_the_look_would() {
    let (mesh, orange) = (upright(1.0, 2, [0.0; 3]), ORANGE.map(|byte| f32::from(byte) / 255.0));
    let mut jpeg = Cursor::new(Vec::new());
    RgbImage::from_pixel(8, 8, Rgb(ORANGE)).write_to(&mut jpeg, ImageFormat::Jpeg).unwrap();
    let mut painted = Appearance::default();
    painted.vertex_colors = Some(vec![orange; 4]);
    for appearance in [printed(&mesh, jpeg.into_inner(), 1.0), painted, Appearance::default()] {
        picture_of_cloth(&mesh, appearance).expect(20, 20, LIT_ORANGE);
    }

    let mut halves = Appearance::default();
    halves.materials = vec![Material::default(); 2];
    halves.materials[0].color = Some([0.0, 0.0, 1.0]);
    halves.materials[1].color = Some(orange);
    halves.triangle_materials = vec![1, 0];
    let picture = picture_of_cloth(&mesh, halves);
    picture.expect(14, 26, LIT_ORANGE);
    assert_eq!(hue(picture.at(26, 14)), Some(2));
}

#[test]
fn a_fine_pattern_fades_to_its_mean_and_does_not_shimmer() {
    let mesh = upright(1.0, 2, [0.0; 3]);
    let checks = png(64, |x, y| if (x / 2 + y / 2) % 2 == 0 { RED } else { GREEN });
    // Half of the light of each, as displayed.
    let mean = picture_of_cloth(&mesh, printed(&mesh, png(1, |_, _| [188, 188, 0, 255]), 1.0));
    let picture = picture_of_cloth(&mesh, printed(&mesh, checks, 3.3));
    (11..29).for_each(|x| picture.expect(x, 20, mean.at(x, 20)));
}

#[test]
fn a_texture_repeats_stops_or_mirrors_past_its_edge() {
    let mesh = upright(2.0, 2, [0.0; 3]);
    for (wrap, hues) in [(Wrap::Repeat, [0, 1]), (Wrap::Clamp, [1, 1]), (Wrap::Mirror, [1, 0])] {
        let mut appearance = printed(&mesh, quarters(), 2.0);
        appearance.materials[0].wrap[0] = wrap;
        let picture = picture_of_cloth(&mesh, appearance);
        assert_eq!([25, 35].map(|x| hue(picture.at(x, 25))), hues.map(Some), "{wrap:?}");
    }
}

#[test]
fn bad_textures_and_appearances_are_refused_with_their_cause() {
    let refusal = |file: &[u8]| Texture::new(file).unwrap_err().to_string();
    assert!(refusal(b"GIF89a").contains("PNG or JPEG"));
    assert!(refusal(&quarters()[..20]).contains("damaged"));
    let mut wide = Cursor::new(Vec::new());
    RgbImage::new(Texture::MAX_SIDE + 1, 1).write_to(&mut wide, ImageFormat::Png).unwrap();
    assert!(refusal(wide.get_ref()).contains("too large"));

    let (mut world, mesh) = (world(), upright(1.0, 2, [0.0; 3]));
    world.add_cloth(&Cloth::new(mesh.clone())).unwrap();
    let mut offscreen = STUDIO.1.lock().unwrap_or_else(PoisonError::into_inner);
    let mut draw = |appearance| {
        let mut look = Look::default();
        look.cloth_appearances.push(Some(Arc::new(appearance)));
        offscreen.picture(&mut world, &look).map_err(|error| error.to_string())
    };
    let torn = printed(&mesh, quarters()[..60].to_vec(), 1.0);
    assert!(draw(torn.clone()).unwrap_err().contains("damaged"));
    assert!(draw(torn).is_ok());
    let other_mesh = printed(&upright(1.0, 3, [0.0; 3]), quarters(), 1.0);
    assert!(draw(other_mesh).unwrap_err().contains("one for each triangle"));
    let mut dangling = Appearance::default();
    dangling.triangle_materials = vec![0, 0];
    assert!(draw(dangling).unwrap_err().contains("a triangle's material"));
}

/// A square that its one joint carries from x = −0.6 to 0.6 in a tenth of a second.
fn sliding_square() -> Collider {
    let skin = Skin::new(vec![Bind::rigid(0)], vec![Weights::whole(0); 4]);
    let joints = vec![Joint::new("root", None, Transform::default())];
    let mut character = Character::new(joints, upright(0.4, 2, [0.0; 3]), skin);
    let path = Values::Translation(vec![[-0.6, 0.0, 0.0], [0.6, 0.0, 0.0]]);
    let channel = Channel::new(0, vec![0.0, 0.1], path, Interpolation::Linear);
    character.clips.push(Clip::new("slide", vec![channel]));
    (character.clip, character.looping) = (Some(0), false);
    Collider::character(character)
}

#[test]
fn a_character_is_drawn_where_its_clip_has_it_and_stays_framed() {
    let mut world = world();
    world.add_collider(&sliding_square()).unwrap();
    for (time, [at, not_at]) in [(0.0, [8, 32]), (0.1, [32, 8])] {
        world.advance_to(time).unwrap();
        let picture = take(&mut world, &head_on(Mode::Smooth));
        assert!(!close(picture.at(at, 20), BACKGROUND));
        picture.expect(not_at, 20, BACKGROUND);
        let framed = take(&mut world, &Look::default());
        assert!(framed.drawn().count() > 30 && framed.drawn().all(|(x, _)| (1..39).contains(&x)));
    }
}

#[test]
fn a_character_is_framed_from_the_side_that_its_cloth_is_on() {
    for (z, is_from_front) in [(0.2, true), (-0.2, false)] {
        let mut world = world();
        world.add_collider(&sliding_square()).unwrap();
        world.add_cloth(&Cloth::new(upright(0.3, 2, [0.0, 0.0, z]))).unwrap();
        assert_eq!(Look::default().camera_for(&world, 1.0).yaw.cos() > 0.0, is_from_front);
    }
}

#[test]
fn a_character_casts_the_shadow_of_the_same_mesh_standing_still() {
    let mut look = Look::default();
    look.ground = Some(-0.3);
    let mut worlds = [world(), world()];
    worlds[0].add_collider(&sliding_square()).unwrap();
    worlds[1].add_collider(&Collider::mesh(upright(0.4, 2, [-0.6, 0.0, 0.0]))).unwrap();
    look.camera = Some(look.camera_for(&worlds[0], 1.0));
    let [skinned, still] = worlds.each_mut().map(|world| take(world, &look));
    let empty = take(&mut world(), &look);
    let darker = still.pixels.iter().zip(&empty.pixels).filter(|(it, bare)| it[0] + 10 < bare[0]);
    assert!(darker.count() > 5);
    assert!(skinned.pixels.iter().zip(&still.pixels).all(|(&a, &b)| close(a, b)));
}

#[test]
fn hidden_triangles_are_drawn_as_if_the_mesh_lacked_them() {
    let mesh = upright(1.0, 3, [0.0; 3]);
    let mut appearance = Appearance::default();
    let whole = picture_of_cloth(&mesh, appearance.clone());
    appearance.hidden_triangles = (0..8).map(|triangle| triangle < 2).collect();
    let holed = picture_of_cloth(&mesh, appearance);
    let shown = |picture: &Picture| {
        picture.pixels.iter().filter(|&&it| !close(it, BACKGROUND)).count() as f32
    };
    assert!(
        (shown(&holed) / shown(&whole) - 0.75).abs() < 0.05,
        "{} of {}",
        shown(&holed),
        shown(&whole)
    );
}
