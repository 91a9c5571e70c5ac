//! How a single grid falls and swings. Low strain that was bought with damping shows up here.

use anyhow::Result;
use glam::{DVec3, Vec3};
use taffeta::{ClothId, Frame, World};
use taffeta_scene::Scene;

/// When the drop is measured: early enough that the far edge is still in free fall.
const DROP_TIME: f64 = 0.25;

pub struct Pendulum {
    cloth: ClothId,
    far_edge_middle: usize,
    start_height: f32,
    pivot: DVec3,
    /// Level, from the cloth toward its pins. `None` if it has none, or starts right under them.
    forward: Option<DVec3>,
    /// How far the middle of the last row has fallen at `DROP_TIME`.
    pub drop: Option<f64>,
    /// The furthest that the centroid has gone past the pins.
    pub swing: Option<f64>,
}

impl Pendulum {
    /// `None` unless the scene's only cloth is a grid.
    pub fn new(scene: &Scene, world: &World) -> Option<Self> {
        let [cloth] = scene.cloths() else { return None };
        let [columns, rows] = cloth.grid.filter(|_| cloth.copies == 1)?;
        let far_edge_middle = ((rows - 1) * columns + columns / 2) as usize;
        let start = cloth.positions();
        let pivot = centroid(cloth.pinned.iter().map(|&vertex| &start[vertex as usize]));
        let arm = pivot - centroid(start.iter());
        let level_arm = arm.with_y(0.0);
        Some(Self {
            cloth: world.cloths().next()?,
            far_edge_middle,
            start_height: start[far_edge_middle][1],
            pivot,
            forward: (level_arm.length() > 0.01 * arm.length()).then(|| level_arm.normalize()),
            drop: None,
            swing: None,
        })
    }

    pub fn observe(&mut self, frame: &Frame, time: f64) -> Result<()> {
        let positions = frame.positions(self.cloth)?;
        if (time - DROP_TIME).abs() < 1e-9 {
            self.drop = Some((self.start_height - positions[self.far_edge_middle][1]).into());
        }
        if let Some(forward) = self.forward {
            let past = (centroid(positions.iter()) - self.pivot).dot(forward);
            self.swing = Some(past.max(self.swing.unwrap_or(0.0)));
        }
        Ok(())
    }
}

fn centroid<'a>(points: impl ExactSizeIterator<Item = &'a [f32; 3]>) -> DVec3 {
    let count = points.len() as f64;
    let sum: DVec3 = points.map(|&point| Vec3::from(point).as_dvec3()).sum();
    sum / count
}
