//! The lines of wire mode.

/// Each edge of the mesh once, leaving out the diagonals if it is a grid.
pub(super) fn wire_edges(triangles: &[[u32; 3]], vertices: u32) -> Vec<[u32; 2]> {
    let mut edges: Vec<_> = triangles
        .iter()
        .flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]])
        .map(|[a, b]| [a.min(b), a.max(b)])
        .collect();
    if let Some(columns) = grid_columns(triangles, vertices) {
        edges.retain(|[a, b]| a / columns == b / columns || a % columns == b % columns);
    }
    edges.sort_unstable();
    edges.dedup();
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
            let edges = wire_edges(&mesh.triangles, columns * rows);
            assert_eq!(edges.len() as u32, (columns - 1) * rows + (rows - 1) * columns);
        }
    }

    #[test]
    fn any_other_mesh_has_every_edge_once() {
        let tetrahedron = [[0, 1, 2], [0, 2, 3], [0, 3, 1], [1, 3, 2]];
        assert_eq!(wire_edges(&tetrahedron, 4), [[0, 1], [0, 2], [0, 3], [1, 2], [1, 3], [2, 3]]);
        assert_eq!(wire_edges(&[[0, 1, 2]], 3).len(), 3);
        assert!(wire_edges(&[], 0).is_empty());
    }
}
