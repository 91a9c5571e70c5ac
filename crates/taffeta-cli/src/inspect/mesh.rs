//! What `inspect` says of a mesh.

use std::fmt::{self, Display, Formatter};

use anyhow::Result;
use serde::Serialize;
use taffeta::Mesh;

#[derive(Serialize)]
pub(super) struct MeshFacts {
    pub vertices: usize,
    pub triangles: usize,
    pub area: f64,
    pub min: [f32; 3],
    pub max: [f32; 3],
    pub edge_lengths: [f32; 3],
    pub parts: usize,
    pub boundary_edges: usize,
    pub has_uvs: bool,
    pub welded_vertices: usize,
    pub unused_vertices: usize,
    pub degenerate_triangles: usize,
    pub repeated_triangles: usize,
    pub non_manifold_edges: usize,
    pub defects: Option<String>,
}

impl MeshFacts {
    pub fn of(mesh: &Mesh) -> Result<Self> {
        let report = mesh.report()?;
        Ok(Self {
            vertices: report.vertices,
            triangles: report.triangles,
            area: report.area,
            min: report.min,
            max: report.max,
            edge_lengths: report.edge_lengths,
            parts: report.parts,
            boundary_edges: report.boundary_edges,
            has_uvs: mesh.uvs.is_some(),
            welded_vertices: report.welded_vertices,
            unused_vertices: report.unused_vertices,
            degenerate_triangles: report.degenerate_triangles,
            repeated_triangles: report.repeated_triangles,
            non_manifold_edges: report.non_manifold_edges,
            defects: report.defects(),
        })
    }
}

impl Display for MeshFacts {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let [shortest, median, longest] = self.edge_lengths;
        let edges = format!("{shortest:.5} to {longest:.5} m, median {median:.5} m");
        writeln!(f, "vertices        {}", self.vertices)?;
        writeln!(f, "triangles       {}", self.triangles)?;
        writeln!(f, "area            {:.6} m²", self.area)?;
        writeln!(f, "box             {:.4?} to {:.4?} m", self.min, self.max)?;
        writeln!(f, "edges           {edges}")?;
        writeln!(f, "parts           {}", self.parts)?;
        writeln!(f, "boundary edges  {}", self.boundary_edges)?;
        let uvs = if self.has_uvs { "yes" } else { "no" };
        writeln!(f, "UVs             {uvs}")?;
        let defects = self.defects.as_deref().unwrap_or("none");
        writeln!(f, "defects         {defects}")
    }
}
