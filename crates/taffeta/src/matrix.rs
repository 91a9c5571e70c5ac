//! What glam lacks for matrices.

use glam::{DAffine3, DMat3, DMat4, DVec3};

pub(crate) type Rows = [[f32; 4]; 3];

/// A point, with w = 1, times these is the point moved.
pub(crate) fn rows(matrix: DAffine3) -> Rows {
    let matrix = DMat4::from(matrix).as_mat4();
    [0, 1, 2].map(|row| matrix.row(row).into())
}

pub(crate) fn columns(matrix: DAffine3) -> [[f32; 4]; 4] {
    DMat4::from(matrix).as_mat4().to_cols_array_2d()
}

/// a·bᵀ
pub(crate) fn outer(a: DVec3, b: DVec3) -> DMat3 {
    DMat3::from_cols(a * b.x, a * b.y, a * b.z)
}

pub(crate) fn trace(matrix: DMat3) -> f64 {
    matrix.diagonal().element_sum()
}

/// The columns of a lower triangular root. The matrix may be singular.
pub(crate) fn cholesky(mut matrix: DMat3) -> [DVec3; 3] {
    let diagonal = matrix.diagonal();
    [0, 1, 2].map(|at| {
        let pivot = matrix.col(at)[at];
        let is_rounding = pivot <= 1e-6 * diagonal[at].max(1e-12);
        let column = if is_rounding { DVec3::ZERO } else { matrix.col(at) / pivot.sqrt() };
        matrix -= outer(column, column);
        column
    })
}

/// The rotation R with the largest trace of Rᵀ·matrix, by turns about the torque between the two.
/// The first turn is about y, so that up stays up wherever the matrix leaves a choice.
pub(crate) fn nearest_rotation(matrix: DMat3) -> DMat3 {
    let (mut rotation, mut first_axis) = (DMat3::IDENTITY, Some(DVec3::Y));
    for _ in 0..64 {
        let torque: DVec3 = (0..3).map(|at| rotation.col(at).cross(matrix.col(at))).sum();
        let left = matrix * rotation.transpose();
        let is_done = torque.length() <= 1e-7 * trace(left).abs();
        let Some(axis) = first_axis.take().or(torque.try_normalize().filter(|_| !is_done)) else {
            break;
        };
        let angle = torque.dot(axis).atan2(trace(left) - axis.dot(left * axis));
        rotation = DMat3::from_axis_angle(axis, angle) * rotation;
    }
    rotation
}
