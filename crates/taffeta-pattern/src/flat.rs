//! All panels meshed flat, and which of their points the seams join.

use std::ops::Range;

use glam::{DVec2, Vec3};
use taffeta::Mesh;
use taffeta::interop::{at_most, invalid};

use crate::triangulation::{Filling, bounds, fill, signed_area};
use crate::{Error, Garment, Pattern, Result, curve, quoted};

/// The time to sew grows as the cube of the fineness.
const MOST_POINTS: u64 = 1 << 17;
/// Between panels in the UVs, in m.
const GUTTER: f64 = 0.02;

/// A *point* belongs to one panel. Those that seams join become one *vertex*.
pub struct FlatMesh {
    /// In m, with the panels side by side and their right sides up.
    pub uvs: Vec<DVec2>,
    /// Where the pattern puts each point.
    pub placed: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
    /// The points that each seam joins.
    pub seams: Vec<Vec<[u32; 2]>>,
    pub vertex_of: Vec<u32>,
    pub vertices: usize,
    /// The triangles of each panel.
    panels: Vec<Range<usize>>,
    /// The points of each edge of each panel, with both its ends.
    edges: Vec<Vec<Vec<u32>>>,
}

impl FlatMesh {
    pub fn new(pattern: &Pattern, edge_length: f64) -> Result<Self> {
        let pieces = pieces(pattern, edge_length)?;
        let (mut uvs, mut placed, mut triangles) = (Vec::new(), Vec::new(), Vec::new());
        let (mut panels, mut edges, mut shelves) =
            (Vec::new(), Vec::new(), Shelves::for_all(pattern));
        for (panel, pieces) in pattern.panels.iter().zip(&pieces) {
            let (mut outline, mut runs) = (Vec::new(), Vec::new());
            for (edge, &pieces) in panel.edges.iter().zip(pieces) {
                let start = outline.len();
                outline.extend(curve::divided(&edge.points, pieces));
                runs.push(start..outline.len());
            }
            let Filling { points, triangles: own } =
                fill(&outline, edge_length).map_err(|point| {
                    let edge = runs.partition_point(|run| run.end <= point);
                    let name = quoted(&panel.name);
                    Error::Pattern(format!(
                        "panel {name}: its outline crosses or touches itself at edge {edge}"
                    ))
                })?;
            let first = uvs.len() as u32;
            let with_end = |run: Range<usize>| {
                (run.start..=run.end).map(|at| first + (at % outline.len()) as u32)
            };
            edges.push(Vec::from_iter(
                runs.into_iter().map(|run| with_end(run).collect::<Vec<_>>()),
            ));
            panels.push(triangles.len()..triangles.len() + own.len());
            triangles.extend(own.iter().map(|corners| corners.map(|point| first + point)));
            placed.extend(
                points.iter().map(|at| panel.frame.transform_point3(at.extend(0.0)).as_vec3()),
            );
            let mirror = DVec2::new(signed_area(&outline).signum(), 1.0);
            uvs.extend(shelves.put(points.iter().map(|&at| at * mirror).collect()));
        }
        let joined = |seam: &crate::Seam| {
            let [first, mut second] = seam.sides.map(|(panel, edge)| edges[panel][edge].clone());
            if !seam.runs_same_way {
                second.reverse();
            }
            first.into_iter().zip(second).map(Into::into).collect()
        };
        let seams: Vec<Vec<[u32; 2]>> = pattern.seams.iter().map(joined).collect();
        let (vertex_of, vertices) = number_vertices(uvs.len(), &seams);
        Ok(Self { uvs, placed, triangles, seams, vertex_of, vertices, panels, edges })
    }

    /// With a position for each vertex.
    pub fn welded(&self, pattern: &Pattern, positions: Vec<Vec3>) -> Garment {
        let vertex = |point: u32| self.vertex_of[point as usize];
        let mut mesh = Mesh::new(positions.into_iter().map(Into::into).collect(), Vec::new());
        let (mut uvs, mut panels) = (Vec::new(), Vec::new());
        for panel in &self.panels {
            let first = uvs.len();
            for corners in &self.triangles[panel.clone()] {
                // Seams can gather a whole piece of an edge into one vertex.
                if let welded @ [a, b, c] = corners.map(vertex)
                    && a != b
                    && b != c
                    && c != a
                {
                    mesh.triangles.push(welded);
                    uvs.push(corners.map(|point| self.uvs[point as usize].as_vec2().to_array()));
                }
            }
            panels.push(first..uvs.len());
        }
        mesh.uvs = Some(uvs);
        let edges =
            pattern.panels.iter().flat_map(|panel| &panel.edges).zip(self.edges.iter().flatten());
        let labels = edges.filter_map(|(edge, points)| {
            Some((edge.label.clone()?, points.iter().copied().map(vertex).collect()))
        });
        Garment { mesh, panels, labels: labels.collect(), stitches: Vec::new() }
    }
}

/// How many pieces each edge of each panel is cut into. Both sides of a seam get the longer one's.
fn pieces(pattern: &Pattern, edge_length: f64) -> Result<Vec<Vec<usize>>> {
    if !(edge_length > 0.0 && edge_length.is_finite()) {
        return Err(invalid("the edge length", edge_length as f32, "a positive number (m)").into());
    }
    // One piece each would close the opening between two edges, as of a cuff.
    let of_edge = |edge: &crate::Edge| {
        (edge.length() / edge_length).round().clamp(2.0, MOST_POINTS as f64) as usize
    };
    let mut pieces = Vec::from_iter(
        pattern.panels.iter().map(|it| Vec::from_iter(it.edges.iter().map(of_edge))),
    );
    for seam in &pattern.seams {
        let [first, second] = seam.sides.map(|(panel, edge)| pieces[panel][edge]);
        seam.sides.iter().for_each(|&(panel, edge)| pieces[panel][edge] = first.max(second));
    }
    let area: f64 = pattern.panels.iter().map(crate::Panel::area).sum();
    let points = area / (0.75f64.sqrt() * edge_length * edge_length)
        + pieces.iter().flatten().sum::<usize>() as f64;
    at_most("the vertices of this pattern, at this edge length,", points as u64, MOST_POINTS)?;
    Ok(pieces)
}

/// Each point's vertex, and how many there are. A corner can chain through several seams.
fn number_vertices(points: usize, seams: &[Vec<[u32; 2]>]) -> (Vec<u32>, usize) {
    let mut earlier = Vec::from_iter(0..points as u32);
    for pair in seams.iter().flatten() {
        let [a, b] = pair.map(|mut point| {
            while earlier[point as usize] != point {
                point = earlier[point as usize];
            }
            point
        });
        earlier[a.max(b) as usize] = a.min(b);
    }
    let (mut vertex_of, mut vertices) = (Vec::with_capacity(points), 0);
    for earlier in earlier {
        let known = vertex_of.get(earlier as usize).copied();
        vertex_of.push(known.unwrap_or(vertices));
        vertices += u32::from(known.is_none());
    }
    (vertex_of, vertices as usize)
}

/// Lays panels side by side, in rows that make about a square.
struct Shelves {
    width: f64,
    next: DVec2,
    top: f64,
}

impl Shelves {
    fn for_all(pattern: &Pattern) -> Self {
        let area: f64 =
            pattern.panels.iter().map(|panel| panel.size().iter().product::<f64>()).sum();
        Self { width: 1.2 * area.sqrt(), next: DVec2::ZERO, top: 0.0 }
    }

    fn put(&mut self, points: Vec<DVec2>) -> impl Iterator<Item = DVec2> {
        let [low, high] = bounds(points.iter().copied());
        if self.next.x > 0.0 && self.next.x + high.x - low.x > self.width {
            self.next = DVec2::new(0.0, self.top + GUTTER);
        }
        let shift = self.next - low;
        (self.next.x, self.top) = (high.x + shift.x + GUTTER, self.top.max(high.y + shift.y));
        points.into_iter().map(move |at| at + shift)
    }
}
