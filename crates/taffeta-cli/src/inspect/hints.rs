//! Guesses from a model's box that it is not in metres, or that +y is not up.

use std::ops::RangeInclusive;

use taffeta_scene::Unit;

/// Of garments and figures, in m.
const USUAL_SIZES: RangeInclusive<f64> = 0.25..=2.6;
const TOO_LARGE: f64 = 5.0;
const TOO_SMALL: f64 = 0.04;
/// In m. Outside these, a world gives [`taffeta::Warning::UnlikelySize`], but a world needs a GPU.
pub const CLOTH_SIZES: RangeInclusive<f32> = 0.025..=25.0;
pub const CHARACTER_SIZES: RangeInclusive<f32> = 0.05..=10.0;

pub fn of_box(min: [f32; 3], max: [f32; 3]) -> Vec<String> {
    let sides = [0, 1, 2].map(|axis| f64::from(max[axis] - min[axis]));
    let middle = [0, 1, 2].map(|axis| f64::from(max[axis] + min[axis]) / 2.0);
    let unit = about_unit(sides.into_iter().fold(0.0, f64::max));
    let up = lies_on_its_back(sides, middle)
        .then(|| r#"it seems to stand along z; if so, set up = "z""#.into());
    unit.into_iter().chain(up).collect()
}

/// For a thing in a scene, which may have a unit and a scale already.
pub fn of_placed_box(min: [f32; 3], max: [f32; 3], likely: RangeInclusive<f32>) -> Option<String> {
    let size = (0..3).map(|axis| max[axis] - min[axis]).fold(0.0, f32::max);
    let digits = if size < 1.0 { 4 } else { 1 };
    (!likely.contains(&size)).then(|| {
        format!(
            "it is {size:.digits$} m across, which suggests a wrong unit; check its `unit` and `scale`"
        )
    })
}

fn about_unit(size: f64) -> Option<String> {
    if size > 0.0 && size < TOO_SMALL {
        let scale = 10f64.powf((USUAL_SIZES.end() / size).log10().floor());
        let sizes =
            format!("it is {size:.4} m across; scale = {scale} makes it {:.2} m", size * scale);
        return Some(sizes);
    }
    let fits = |unit: &Unit| USUAL_SIZES.contains(&(size * unit.metres()));
    let metric = [Unit::Decimetres, Unit::Centimetres, Unit::Millimetres].into_iter().filter(fits);
    // Inches are rare, so they are offered only where they make something large of it.
    let fitting = metric.chain(Some(Unit::Inches).filter(|unit| fits(unit) && size > 25.0));
    let choices: Vec<_> = fitting
        .map(|unit| format!(r#"unit = "{unit}" makes it {:.2} m"#, size * unit.metres()))
        .collect();
    (size > TOO_LARGE).then(|| match choices.is_empty() {
        true => format!("it is {size:.0} m across; if that is too large, set its unit or scale"),
        false => format!("it is {size:.1} m across; {}", choices.join(", and ")),
    })
}

/// What stands is centred on the two level axes. It is on the floor, or taller than it is deep.
fn lies_on_its_back([x, y, z]: [f64; 3], middle: [f64; 3]) -> bool {
    let is_flat = y.min(z) <= 0.05 * y.max(z);
    let is_centred_in_y = middle[1].abs() < 0.35 * y;
    let is_on_a_floor_in_z = middle[2] > 0.49 * z;
    let is_round_about_y = (x - z).abs() < 0.15 * z;
    !is_flat && is_centred_in_y && (is_on_a_floor_in_z || (z > 1.5 * y && !is_round_about_y))
}
