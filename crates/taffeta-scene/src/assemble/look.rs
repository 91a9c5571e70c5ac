//! `[look]`, and the colours and materials of cloths, particles and colliders.

use std::f32::consts::{FRAC_PI_2, PI};
use std::iter::repeat_n;
use std::sync::Arc;

use taffeta::Shape;
use taffeta_keys::{Color, assign, positive};
use taffeta_render::{Appearance, Camera, Look, Mode};

use crate::SceneCloth;
use crate::error::{Error, Result, Under};
use crate::file::keys::{CameraKeys, LookKeys, ModeName};

pub(super) fn look(keys: &LookKeys) -> Result<Look> {
    let mut look = Look::default();
    assign(&mut look.background, keys.background.map(|color| color.0));
    let mode = keys.mode.as_ref().map(|name| match name {
        ModeName::Wire => Mode::Wire,
        ModeName::Flat => Mode::Flat,
        ModeName::Smooth => Mode::Smooth,
    });
    assign(&mut look.mode, mode);
    look.ground = keys.ground;
    look.camera = keys.camera.as_ref().map(camera).transpose().under("camera")?;
    if let Some(aspect) = keys.aspect {
        look.aspect = Some(positive(aspect, "").under("aspect")?);
    }
    Ok(look)
}

pub(super) fn add_cloth(
    look: &mut Look,
    given: Option<Color>,
    appearance: Option<Appearance>,
    &SceneCloth { copies, ref cuts, .. }: &SceneCloth,
) {
    look.cloth_cuts.extend(repeat_n(cuts.clone(), copies as usize));
    let color = given.map_or_else(|| look.cloth_color(look.cloth_colors.len()), |c| c.0);
    look.cloth_colors.extend(repeat_n(color, copies as usize));
    look.cloth_appearances.extend(repeat_n(recolored(appearance, given), copies as usize));
}

pub(super) fn add_particle_color(look: &mut Look, given: Option<Color>) {
    let color = given.map_or_else(|| look.particle_color(look.particle_colors.len()), |c| c.0);
    look.particle_colors.push(color);
}

pub(super) fn add_collider(
    look: &mut Look,
    given: Option<Color>,
    appearance: Option<Appearance>,
    shape: &Shape,
    copies: u32,
) {
    let color =
        given.map_or_else(|| look.collider_color(look.collider_colors.len(), shape), |c| c.0);
    look.collider_colors.extend(repeat_n(color, copies as usize));
    look.collider_appearances.extend(repeat_n(recolored(appearance, given), copies as usize));
}

/// A given colour shows in place of a file's, but its materials keep their names for bakes.
fn recolored(appearance: Option<Appearance>, given: Option<Color>) -> Option<Arc<Appearance>> {
    let mut appearance = appearance?;
    if given.is_some() {
        appearance.vertex_colors = None;
        for material in &mut appearance.materials {
            (material.color, material.texture, material.alpha_cutoff) = (None, None, None);
        }
    }
    Some(Arc::new(appearance))
}

fn camera(keys: &CameraKeys) -> Result<Camera> {
    let mut camera = Camera::default();
    assign(&mut camera.target, keys.target);
    assign(&mut camera.distance, keys.distance);
    assign(&mut camera.yaw, keys.yaw);
    assign(&mut camera.pitch, keys.pitch);
    assign(&mut camera.field_of_view, keys.field_of_view);
    positive(camera.distance, " m").under("distance")?;
    angle_between(camera.pitch, -FRAC_PI_2, FRAC_PI_2).under("pitch")?;
    angle_between(camera.field_of_view, 0.0, PI).under("field_of_view")?;
    Ok(camera)
}

fn angle_between(angle: f32, low: f32, high: f32) -> Result<()> {
    if low < angle && angle < high {
        return Ok(());
    }
    Err(Error::invalid(format!(
        "expected an angle between {low:.2} and {high:.2} radians, found {angle}"
    )))
}
