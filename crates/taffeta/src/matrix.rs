//! What glam lacks for 3 × 3 matrices.

use glam::{DMat3, DVec3};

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
