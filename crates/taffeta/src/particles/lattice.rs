//! Places for scattered particles that must not start through each other.

use glam::Vec3;

/// The roomiest lattice in a box that has a cell for every particle.
pub(super) struct Lattice {
    low: Vec3,
    cells: [u32; 3],
    /// Between the low corners of two cells.
    pitch: Vec3,
    /// How far a particle's centre can move within its cell.
    play: Vec3,
}

impl Lattice {
    /// `room` is where centres may be. `None` if so many do not fit.
    pub fn new([low, high]: [Vec3; 2], diameter: f32, count: usize) -> Option<Self> {
        let sides = high - low + diameter;
        let cells = |pitch: f32| (sides / pitch + 1e-3).floor().clamp(Vec3::ONE, Vec3::splat(1e6));
        let fits = |pitch| cells(pitch).as_dvec3().element_product() >= count as f64;
        let [mut fitting, mut too_wide] = [diameter, 2.0 * sides.max_element()];
        for _ in 0..64 {
            let pitch = fitting.midpoint(too_wide);
            *(if fits(pitch) { &mut fitting } else { &mut too_wide }) = pitch;
        }
        let pitch = sides / cells(fitting);
        let play = (pitch - diameter).max(Vec3::ZERO);
        fits(fitting).then(|| Self {
            low,
            cells: cells(fitting).to_array().map(|cells| cells as u32),
            pitch,
            play,
        })
    }

    /// Cells fill layer by layer, from the bottom. `jitter` is in the unit cube.
    pub fn place(&self, index: u32, jitter: Vec3) -> Vec3 {
        let [columns, _, rows] = self.cells;
        let cell = [index % columns, index / columns / rows, index / columns % rows];
        self.low + self.pitch * Vec3::from(cell.map(|at| at as f32)) + self.play * jitter
    }
}
