//! The keys `scale`, `rotate` and `translate`.

use glam::{Affine3A, DQuat, EulerRot, Quat, Vec3};

use super::{Keys, number, numbers};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Placement {
    pub scale: f32,
    /// In degrees about x, then y, then z.
    pub rotate: [f32; 3],
    pub translate: [f32; 3],
}

impl Placement {
    pub const NONE: Self = Self { scale: 1.0, rotate: [0.0; 3], translate: [0.0; 3] };

    /// That of a table, such as `cloth.0`.
    pub fn read(keys: &Keys, table: &str) -> Self {
        let vector = |key: &str| {
            [0, 1, 2].map(|axis| keys.number(&format!("{table}.{key}.{axis}")).unwrap_or(0.0))
        };
        let scale = keys.number(&format!("{table}.scale")).unwrap_or(1.0);
        Self { scale, rotate: vector("rotate"), translate: vector("translate") }
    }

    /// Sets the keys that differ.
    pub fn write(&self, keys: &mut Keys, table: &str) -> Result<(), String> {
        let old = Self::read(keys, table);
        let fields = [
            ("scale", self.scale != old.scale, number(self.scale)),
            ("rotate", self.rotate != old.rotate, numbers(&self.rotate)),
            ("translate", self.translate != old.translate, numbers(&self.translate)),
        ];
        let mut changed = fields.into_iter().filter(|(_, differs, _)| *differs);
        changed.try_for_each(|(key, _, value)| keys.set(&format!("{table}.{key}"), value))
    }

    pub fn affine(&self) -> Affine3A {
        let (scale, rotation) = (Vec3::splat(self.scale), self.rotation().as_quat());
        Affine3A::from_scale_rotation_translation(scale, rotation, self.translate.into())
    }

    pub fn moved(self, by: Vec3) -> Self {
        let moved = |axis: usize| match by[axis] {
            0.0 => self.translate[axis],
            by => rounded(self.translate[axis] + by, 4),
        };
        Self { translate: [0, 1, 2].map(moved), ..self }
    }

    pub fn turned(self, turn: Quat, pivot: Vec3) -> Self {
        let (z, y, x) = (turn.as_dquat().normalize() * self.rotation()).to_euler(EulerRot::ZYX);
        let mut angles = [x, y, z].map(f64::to_degrees);
        // With y at a quarter turn, x and z turn about one axis, and rounding alone parts them.
        if (angles[1].abs() - 90.0).abs() < 1e-3 {
            let rest = DQuat::from_rotation_y(-y) * turn.as_dquat().normalize() * self.rotation();
            angles = [rest.to_euler(EulerRot::ZYX).2.to_degrees(), angles[1], 0.0];
        }
        self.about(pivot, Self { rotate: angles.map(|angle| rounded(angle as f32, 2)), ..self })
    }

    pub fn scaled(self, factor: f32, pivot: Vec3) -> Self {
        let scale = self.scale * factor;
        let scale = rounded(scale, 3 - scale.log10().floor() as i32);
        self.about(pivot, Self { scale, ..self })
    }

    /// Moves `new` so that what was at the pivot stays there.
    fn about(self, pivot: Vec3, new: Self) -> Self {
        let drifted = (new.affine() * self.affine().inverse()).transform_point3(pivot);
        new.moved(pivot - drifted)
    }

    fn rotation(&self) -> DQuat {
        DQuat::from_mat3(&taffeta_keys::rotation(self.rotate))
    }
}

/// So that the file gets numbers that a person can read.
fn rounded(value: f32, decimals: i32) -> f32 {
    let unit = 10f64.powi(decimals);
    // Adding zero makes a negative zero plain.
    ((f64::from(value) * unit).round() / unit) as f32 + 0.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_turn_from_any_quarter_turn_is_the_one_that_was_asked_for() {
        let (quarters, pivot) = ([0.0, 90.0, 180.0, -90.0, 20.0], Vec3::new(1.0, 2.0, 3.0));
        let starts = quarters.map(|x| quarters.map(|y| quarters.map(|z| [x, y, z])));
        for &rotate in starts.as_flattened().as_flattened() {
            for (axis, degrees) in Vec3::AXES.into_iter().flat_map(|it| [(it, 90f32), (it, -7.0)]) {
                let turn = Quat::from_axis_angle(axis, degrees.to_radians());
                let old = Placement { scale: 2.0, rotate, translate: [0.5, 0.0, 0.0] };
                for point in Vec3::AXES {
                    let expected = pivot + turn * (old.affine().transform_point3(point) - pivot);
                    let found = old.turned(turn, pivot).affine().transform_point3(point);
                    assert!(found.distance(expected) < 2e-3, "{rotate:?} {axis} {degrees}");
                }
            }
        }
    }
}
