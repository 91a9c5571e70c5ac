//! What `inspect` says of a `[[rope]]`.

use std::fmt::{self, Display, Formatter};

use glam::Vec3;
use serde::Serialize;
use taffeta_scene::{ClothModel, SceneCloth};

#[derive(Serialize)]
pub(super) struct RopeFacts {
    strands: usize,
    pub vertices: usize,
    pub copies: u32,
    pinned: usize,
    /// Of all its strands together, in m.
    length: f64,
    radius: f32,
    density: f32,
    stretch: f32,
    bend: f32,
}

impl RopeFacts {
    pub fn of(entry: &SceneCloth) -> Option<Self> {
        let ClothModel::Rope(rope) = &entry.model else { return None };
        let at = |vertex: u32| Vec3::from(rope.points[vertex as usize]);
        let [density, stretch, bend] = rope.material();
        Some(Self {
            strands: rope.lines.len(),
            vertices: rope.points.len(),
            copies: entry.copies,
            pinned: entry.pinned.len(),
            length: rope.segments().map(|[a, b]| f64::from(at(a).distance(at(b)))).sum(),
            radius: rope.radius,
            density,
            stretch,
            bend,
        })
    }
}

impl Display for RopeFacts {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        writeln!(f, "radius {} m", self.radius)?;
        if self.copies > 1 {
            writeln!(f, "copies          {}", self.copies)?;
        }
        writeln!(f, "strands         {}, of {:.4} m in all", self.strands, self.length)?;
        writeln!(f, "vertices        {}, of which {} are pinned", self.vertices, self.pinned)?;
        let Self { density, stretch, bend, .. } = self;
        writeln!(
            f,
            "material        {density:.3e} kg/m, stretch {stretch:.3e} N, bend {bend:.3e} N·m²"
        )
    }
}
