//! The lines of wire mode.

/// The mesh's edges, without the diagonals if it is a grid. Each is two of the triangles' corners, whose vertices a tear
/// may change. An edge comes once, or for each of its triangles if those `may_part`.
pub(super) fn wire_edges(triangles: &[[u32; 3]], vertices: u32, may_part: bool) -> Vec<[u32; 2]> {
    let corners = 0..3 * triangles.len() as u32;
    let mut edges = Vec::from_iter(corners.map(|at| [at, at - at % 3 + (at + 1) % 3]));
    let ends = |corners: &[u32; 2]| {
        let [a, b] = corners.map(|at| triangles.as_flattened()[at as usize]);
        [a.min(b), a.max(b)]
    };
    if let Some(columns) = grid_columns(triangles, vertices) {
        edges.retain(|edge| matches!(ends(edge), [a, b] if a / columns == b / columns || a % columns == b % columns));
    }
    if !may_part {
        edges.sort_by_key(ends);
        edges.dedup_by_key(|edge| ends(edge));
    }
    edges
}

/// The number of columns, if the mesh is a row-major grid with two triangles in each cell.
fn grid_columns(triangles: &[[u32; 3]], vertices: u32) -> Option<u32> {
    // The corner cell's vertices are 0, 1, columns and perhaps columns + 1.
    let corner = triangles.iter().filter(|triangle| triangle.contains(&0)).flatten();
    let columns = corner.copied().filter(|&vertex| vertex > 1).min()?;
    let rows = vertices / columns;
    let cells = (columns as usize - 1) * (rows as usize).checked_sub(1)?;
    let in_one_cell = |&[a, b, c]: &[u32; 3]| {
        [(a, b), (b, c), (c, a)].iter().all(|(from, to)| {
            (from / columns).abs_diff(to / columns) <= 1
                && (from % columns).abs_diff(to % columns) <= 1
        })
    };
    (rows * columns == vertices
        && triangles.len() == 2 * cells
        && triangles.iter().all(in_one_cell))
    .then_some(columns)
}

#[cfg(test)]
mod tests {
    use super::*;
    use taffeta::Mesh;

    #[test]
    fn a_grid_has_rows_and_columns_but_no_diagonals() {
        for [columns, rows] in [[2, 2], [2, 5], [5, 2], [3, 3], [7, 4]] {
            let mesh = Mesh::grid([1.0, 1.0], [columns, rows]).unwrap();
            let edges = wire_edges(&mesh.triangles, columns * rows, false);
            assert_eq!(edges.len() as u32, (columns - 1) * rows + (rows - 1) * columns);
        }
    }

    #[test]
    fn any_other_mesh_has_every_edge_once() {
        let tetrahedron = [[0, 1, 2], [0, 2, 3], [0, 3, 1], [1, 3, 2]];
        let ends = |corners: [u32; 2]| corners.map(|at| tetrahedron.as_flattened()[at as usize]);
        let edges = Vec::from_iter(wire_edges(&tetrahedron, 4, false).into_iter().map(ends));
        assert_eq!(edges, [[0, 1], [2, 0], [3, 0], [1, 2], [3, 1], [2, 3]]);
        assert_eq!(wire_edges(&tetrahedron, 4, true).len(), 12);
        assert_eq!(wire_edges(&[[0, 1, 2]], 3, false).len(), 3);
        assert!(wire_edges(&[], 0, false).is_empty());
    }
}
