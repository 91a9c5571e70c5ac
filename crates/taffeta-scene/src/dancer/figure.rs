//! The dancer's body and clothes, at rest.

use glam::Vec3;

use super::loft::{Loft, Section, Surfaces};
use super::skeleton::{ARM, CHEST, HEAD, HIPS, LEG, SPINE, Side};

const SKIN: [f32; 3] = [0.80, 0.60, 0.46];
const BLACK: [f32; 3] = [0.14, 0.11, 0.14];
const RED: [f32; 3] = [0.80, 0.09, 0.16];
const GOLD: [f32; 3] = [0.95, 0.73, 0.26];
const TEAL: [f32; 3] = [0.06, 0.50, 0.56];

const UPRIGHT: Loft = Loft {
    origin: Vec3::ZERO,
    axes: [Vec3::Y, Vec3::X, Vec3::Z],
    sides: 20,
    arc: 1.0,
    joints: &[(HIPS, 0.0), (SPINE, 1.16), (CHEST, 1.27), (HEAD, 1.53)],
};

#[rustfmt::skip]
const BODICE: [Section; 11] = [
    [0.86, 0.0, 0.0, 0.0], [0.875, 0.07, 0.055, 0.0], [0.92, 0.135, 0.09, -0.005],
    [0.98, 0.142, 0.098, -0.008], [1.04, 0.124, 0.087, -0.003], [1.10, 0.1, 0.074, 0.0],
    [1.16, 0.104, 0.076, 0.002], [1.22, 0.118, 0.086, 0.008], [1.28, 0.131, 0.103, 0.02],
    [1.32, 0.138, 0.101, 0.017], [1.36, 0.146, 0.084, 0.005],
];
#[rustfmt::skip]
const BUST: [Section; 14] = [
    BODICE[10], [1.405, 0.155, 0.065, -0.002], [1.435, 0.125, 0.052, -0.004],
    [1.46, 0.058, 0.043, -0.002], [1.485, 0.039, 0.039, 0.0], [1.52, 0.037, 0.039, 0.005],
    [1.535, 0.045, 0.06, 0.022], [1.565, 0.061, 0.075, 0.02], [1.60, 0.07, 0.083, 0.014],
    [1.64, 0.073, 0.086, 0.01], [1.68, 0.065, 0.078, 0.007], [1.705, 0.048, 0.058, 0.005],
    [1.72, 0.025, 0.03, 0.004], [1.724, 0.0, 0.0, 0.004],
];
#[rustfmt::skip]
const ARM_SECTIONS: [Section; 14] = [
    [0.105, 0.0, 0.0, 0.0], [0.125, 0.032, 0.032, 0.0], [0.165, 0.043, 0.043, 0.0],
    [0.22, 0.04, 0.04, 0.0], [0.30, 0.036, 0.036, 0.0], [0.38, 0.031, 0.031, 0.0],
    [0.43, 0.029, 0.029, 0.0], [0.48, 0.032, 0.031, 0.0], [0.56, 0.027, 0.026, 0.0],
    [0.66, 0.017, 0.02, 0.0], [0.72, 0.016, 0.033, 0.0], [0.77, 0.011, 0.029, 0.0],
    [0.815, 0.007, 0.015, 0.0], [0.83, 0.0, 0.0, 0.0],
];
#[rustfmt::skip]
const LEG_SECTIONS: [Section; 13] = [
    [0.04, 0.0, 0.0, 0.0], [0.06, 0.024, 0.028, 0.0], [0.13, 0.024, 0.027, 0.0],
    [0.22, 0.033, 0.036, -0.003], [0.33, 0.046, 0.051, -0.01], [0.40, 0.047, 0.052, -0.01],
    [0.46, 0.042, 0.044, -0.002], [0.51, 0.043, 0.046, 0.003], [0.57, 0.048, 0.051, 0.002],
    [0.70, 0.062, 0.068, 0.003], [0.84, 0.07, 0.078, 0.0], [0.94, 0.062, 0.07, 0.0],
    [1.0, 0.0, 0.0, 0.0],
];
/// From heel to toe. Their depth is their height.
#[rustfmt::skip]
const SHOE: [Section; 8] = [
    [-0.05, 0.0, 0.0, 0.035], [-0.04, 0.022, 0.026, 0.035], [-0.005, 0.031, 0.044, 0.045],
    [0.04, 0.033, 0.038, 0.039], [0.09, 0.036, 0.024, 0.025], [0.135, 0.03, 0.016, 0.017],
    [0.165, 0.016, 0.011, 0.013], [0.173, 0.0, 0.0, 0.013],
];

pub(super) fn surfaces() -> Surfaces {
    let mut all = Surfaces::default();
    all.add("bodice", BLACK, UPRIGHT, &BODICE);
    all.add("head", SKIN, UPRIGHT, &BUST);
    let on_head = Loft { joints: &[(HEAD, 0.0)], ..UPRIGHT };
    all.add("hair", BLACK, on_head, &ball([1.655, 0.083, 0.094, -0.004], 0.084));
    all.add("hair", BLACK, on_head, &ball([1.715, 0.045, 0.045, -0.085], 0.043));
    add_limbs(&mut all);
    add_clothes(&mut all);
    all
}

fn add_limbs(all: &mut Surfaces) {
    let limb = Loft { sides: 12, ..UPRIGHT };
    for side in Side::BOTH {
        let joints = [0, 1, 2].map(|at| (side.arm()[at], ARM[at].1[0]));
        let (origin, axes) = (Vec3::Y * ARM[0].1[1], [Vec3::X * side.sign(), Vec3::Y, Vec3::Z]);
        all.add("arms", SKIN, Loft { origin, axes, joints: &joints, ..limb }, &ARM_SECTIONS);
    }
    let under_hip = |side: Side| side.mirror(LEG[0].1).with_y(0.0);
    for side in Side::BOTH {
        let [thigh, knee, _] = side.leg();
        let joints = &[(knee, 0.0), (thigh, LEG[1].1[1])];
        all.add("legs", SKIN, Loft { origin: under_hip(side), joints, ..limb }, &LEG_SECTIONS);
    }
    for side in Side::BOTH {
        let (axes, joints) = ([Vec3::Z, Vec3::X, Vec3::Y], &[(side.leg()[2], 0.0)]);
        all.add("shoes", RED, Loft { origin: under_hip(side), axes, joints, ..limb }, &SHOE);
    }
}

/// Both are cut wide and stand out as cones, the cape above the skirt, until they are let fall.
fn add_clothes(all: &mut Surfaces) {
    let skirt = Loft { sides: 48, joints: &[(HIPS, 0.0)], ..UPRIGHT };
    let (edge, seam) = ([0.71, 0.6, 0.6, 0.0], [0.745, 0.557, 0.555, 0.0]);
    let waist = [[1.075, 0.121, 0.091, 0.0], [1.105, 0.11, 0.084, 0.0]];
    all.add("hem", GOLD, skirt, &[edge, seam]);
    all.add("skirt", RED, skirt, &between(seam, waist[0], 12));
    all.add("waistband", GOLD, skirt, &waist);

    let axes = [Vec3::Y, Vec3::X, Vec3::NEG_Z];
    let cape = Loft { axes, sides: 20, arc: 0.36, joints: &[(CHEST, 0.0)], ..UPRIGHT };
    let (edge, seam) = ([0.93, 0.62, 0.62, 0.0], [0.96, 0.593, 0.59, 0.0]);
    let collar = [[1.445, 0.15, 0.08, 0.005], [1.476, 0.07, 0.056, 0.003]];
    all.add("trim", GOLD, cape, &[edge, seam]);
    all.add("cape", TEAL, cape, &between(seam, collar[0], 12));
    all.add("collar", GOLD, cape, &collar);
}

/// Evenly spaced, with exactly the given ones at the ends.
fn between(from: Section, to: Section, steps: u32) -> Vec<Section> {
    let mix = |share: f32| [0, 1, 2, 3].map(|k| from[k] * (1.0 - share) + to[k] * share);
    (0..=steps).map(|step| mix(step as f32 / steps as f32)).collect()
}

/// An ellipsoid, from its middle section and half its height.
fn ball([place, width, depth, offset]: Section, half_height: f32) -> [Section; 9] {
    [-1.0, -0.92, -0.7, -0.38, 0.0, 0.38, 0.7, 0.92, 1.0].map(|height: f32| {
        let girth = (1.0 - height * height).sqrt();
        [place + height * half_height, width * girth, depth * girth, offset]
    })
}
