//! The triangles around each vertex.

/// Lists of triangle numbers, in rising order, end to end.
pub(crate) struct Fans {
    /// Where each vertex's list starts, and one more entry for the end of the last.
    pub starts: Vec<u32>,
    pub triangles: Vec<u32>,
}

impl Fans {
    pub fn new(vertices: usize, triangles: &[[u32; 3]]) -> Self {
        let mut starts = vec![0u32; vertices + 1];
        for &vertex in triangles.as_flattened() {
            starts[vertex as usize] += 1;
        }
        for vertex in 0..vertices {
            starts[vertex + 1] += starts[vertex];
        }
        let mut lists = vec![0; 3 * triangles.len()];
        for (corner, &vertex) in triangles.as_flattened().iter().enumerate().rev() {
            starts[vertex as usize] -= 1;
            lists[starts[vertex as usize] as usize] = (corner / 3) as u32;
        }
        Self { starts, triangles: lists }
    }

    pub fn around(&self, vertex: u32) -> &[u32] {
        let vertex = vertex as usize;
        &self.triangles[self.starts[vertex] as usize..self.starts[vertex + 1] as usize]
    }
}
