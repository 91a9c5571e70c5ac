//! Where the copies of a thing stand.

#[derive(Clone, Copy, Debug)]
pub(crate) struct Copies {
    /// With the first.
    pub count: u32,
    /// Along x and z, in m.
    pub spacing: [f32; 2],
}

impl Copies {
    /// Takes a point of the first to the same point of another.
    pub fn shift(self, index: u32, [x, _, z]: &mut [f32; 3]) {
        // A square keeps the copies nearer the origin than a row would, where floats are finer.
        let columns = (self.count - 1).isqrt() + 1;
        *x += (index % columns) as f32 * self.spacing[0];
        *z += (index / columns) as f32 * self.spacing[1];
    }
}
