//! The test pieces: regular and irregular meshes, level and without texture coordinates.

use std::f64::consts::TAU;
use std::fmt;

use glam::{DVec3, Vec3};
use taffeta::Mesh;

/// The farthest that an irregular mesh's vertices stray along each axis, as a share of a cell.
const JITTER: f64 = 0.3;
const SEED: u64 = 1;

/// A graded mesh's edges at its coarse end, in m.
const COARSEST: f64 = 0.03;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Style {
    Regular,
    Irregular,
    /// Its edges grow along x, from those of its `cells` to 30 mm.
    Graded,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Meshing {
    /// In a metre.
    pub cells: u32,
    pub style: Style,
}

impl Meshing {
    pub fn both(cells: u32) -> [Self; 2] {
        [Style::Regular, Style::Irregular].map(|style| Self { cells, style })
    }

    pub fn graded(cells: u32) -> Self {
        Self { cells, style: Style::Graded }
    }
}

impl fmt::Display for Meshing {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{:?} {}", self.style, self.cells)
    }
}

/// A mesh that was made from lines of vertices.
pub struct Piece {
    pub mesh: Mesh,
    pub lines: Vec<Vec<u32>>,
}

impl Piece {
    /// A square metre, from the origin along +x and +z.
    pub fn square(meshing: Meshing) -> Self {
        Self::rectangle(meshing, meshing.cells, 0)
    }

    /// A strip from x = 0 to 1 m, about a tenth as wide. Its lines run across it.
    pub fn strip(meshing: Meshing) -> Self {
        Self::rectangle(meshing, strip_cells(meshing), 0)
    }

    /// The same, with one more row of cells before x = 0, to be clamped.
    pub fn strip_with_tab(meshing: Meshing) -> Self {
        Self::rectangle(meshing, strip_cells(meshing), 1)
    }

    fn rectangle(Meshing { cells, style }: Meshing, across: u32, tab: u32) -> Self {
        if style == Style::Graded {
            return Self::graded(
                f64::from(cells).recip(),
                f64::from(across) / f64::from(cells),
                tab,
            );
        }
        let irregular = style == Style::Irregular;
        let mut random = fastrand::Rng::with_seed(SEED);
        let mut stray = |free: bool| if irregular && free { jitter(&mut random) } else { 0.0 };
        let (mut points, mut lines) = (Vec::new(), Vec::<Vec<u32>>::new());
        for line in 0..=tab + cells {
            let first = points.len() as u32;
            for row in 0..=across {
                // The outline and the clamp's edge stay straight.
                let x = f64::from(line) - f64::from(tab) + stray(tab < line && line < tab + cells);
                let z = f64::from(row) + stray(0 < row && row < across);
                points.push(DVec3::new(x, 0.0, z) / f64::from(cells));
            }
            lines.push((first..=first + across).collect());
        }
        let mut triangles = Vec::new();
        for pair in lines.windows(2) {
            for (near, far) in pair[0].windows(2).zip(pair[1].windows(2)) {
                let [a, b, c, d] = [near[0], near[1], far[1], far[0]];
                let flip = irregular && !is_delaunay(&points, [a, b, c, d]);
                triangles.extend(if flip {
                    [[a, b, d], [b, c, d]]
                } else {
                    [[a, b, c], [a, c, d]]
                });
            }
        }
        let piece = Self::new(&points, triangles, lines);
        if irregular { piece.shuffled(&mut random) } else { piece }
    }

    fn graded(finest: f64, width: f64, tab: u32) -> Self {
        // Each row is deeper than the last by the same ratio, and together they are 1 m long.
        let growth = COARSEST / finest;
        let rows = (growth.ln() / (COARSEST - finest)).round();
        let along = |line: f64| (growth.powf(line / rows) - 1.0) / (growth - 1.0);
        let (mut points, mut lines) = (Vec::new(), Vec::<Vec<u32>>::new());
        for line in (-(tab as i32)..=rows as i32).map(f64::from) {
            let cells = (width / (finest * growth.powf(line / rows))).round().max(2.0) as u32;
            let (first, across) =
                (points.len() as u32, |at| width * f64::from(at) / f64::from(cells));
            points.extend((0..=cells).map(|at| DVec3::new(along(line), 0.0, across(at))));
            lines.push((first..=first + cells).collect());
        }
        let triangles = lines.windows(2).flat_map(|two| stitch(&points, &two[0], &two[1]));
        Self::new(&points, triangles.collect(), lines)
    }

    /// An irregular disc around the origin, with edges about `edge` m long. Its lines are circles.
    pub fn disc(outer: f64, edge: f64) -> Self {
        let mut random = fastrand::Rng::with_seed(SEED);
        let last = (outer / edge).round() as i32;
        let (mut points, mut lines) = (vec![DVec3::ZERO], vec![vec![0]]);
        for circle in 1..=last {
            let radius = outer * f64::from(circle) / f64::from(last);
            let (first, count) = (points.len() as u32, (TAU * radius / edge).round() as u32);
            for at in 0..count {
                let angle = TAU * (f64::from(at) + jitter(&mut random)) / f64::from(count);
                let stray = if circle < last { jitter(&mut random) } else { 0.0 };
                points.push(DVec3::new(angle.cos(), 0.0, angle.sin()) * (radius + stray * edge));
            }
            lines.push((first..first + count).collect());
        }
        let closed = |circle: &Vec<u32>| [&circle[..], &circle[..1]].concat();
        let band = |two: &[Vec<u32>]| stitch(&points, &closed(&two[0]), &closed(&two[1]));
        let triangles = lines.windows(2).flat_map(band);
        // The circle of one point has no edge to stand on.
        let triangles = triangles.filter(|corners| corners[0] != corners[1]);
        Self::new(&points, triangles.collect(), lines).shuffled(&mut random)
    }

    fn new(points: &[DVec3], triangles: Vec<[u32; 3]>, lines: Vec<Vec<u32>>) -> Self {
        let positions = points.iter().map(|point| point.as_vec3().into()).collect();
        Self { mesh: Mesh::new(positions, triangles), lines }
    }

    /// Leaves no order in the vertices, the triangles or their corners.
    fn shuffled(mut self, random: &mut fastrand::Rng) -> Self {
        let Mesh { positions, triangles, .. } = &mut self.mesh;
        let mut places: Vec<u32> = (0..positions.len() as u32).collect();
        random.shuffle(&mut places);
        for (&place, position) in places.iter().zip(positions.clone()) {
            positions[place as usize] = position;
        }
        for vertex in triangles.iter_mut().flatten().chain(self.lines.iter_mut().flatten()) {
            *vertex = places[*vertex as usize];
        }
        random.shuffle(triangles);
        triangles.iter_mut().for_each(|corners| corners.rotate_left(random.u8(..3).into()));
        self
    }

    pub fn moved(mut self, to: impl Fn(Vec3) -> Vec3) -> Self {
        self.mesh.positions.iter_mut().for_each(|at| *at = to(Vec3::from(*at)).into());
        self
    }

    /// The middle of each line, with the vertices at these positions.
    pub fn spine(&self, positions: &[DVec3]) -> Vec<DVec3> {
        let middle = |line: &Vec<u32>| {
            line.iter().map(|&vertex| positions[vertex as usize]).sum::<DVec3>() / line.len() as f64
        };
        self.lines.iter().map(middle).collect()
    }

    pub fn start(&self) -> Vec<DVec3> {
        widen(&self.mesh.positions)
    }

    /// Each vertex's share of the mass: a third of each of its triangles.
    pub fn mass_shares(&self) -> Vec<f64> {
        let start = self.start();
        let mut shares = vec![0.0; start.len()];
        for triangle in &self.mesh.triangles {
            let [a, b, c] = triangle.map(|vertex| start[vertex as usize]);
            triangle.iter().for_each(|&at| shares[at as usize] += (b - a).cross(c - a).length());
        }
        let total: f64 = shares.iter().sum();
        shares.iter().map(|share| share / total).collect()
    }
}

pub fn widen(positions: &[[f32; 3]]) -> Vec<DVec3> {
    positions.iter().map(|&position| Vec3::from(position).as_dvec3()).collect()
}

pub fn centre_of_mass(shares: &[f64], positions: &[DVec3]) -> DVec3 {
    shares.iter().zip(positions).map(|(&share, &position)| share * position).sum()
}

fn strip_cells(meshing: Meshing) -> u32 {
    (meshing.cells / 10).max(2)
}

fn jitter(random: &mut fastrand::Rng) -> f64 {
    JITTER * (2.0 * random.f64() - 1.0)
}

/// Whether the diagonal from a quadrilateral's first corner to its third is the Delaunay one.
fn is_delaunay(points: &[DVec3], corners: [u32; 4]) -> bool {
    let [a, b, c, d] = corners.map(|corner| points[corner as usize]);
    (a - b).angle_between(c - b) + (a - d).angle_between(c - d) <= TAU / 2.0
}

/// Fills the band between two lines, always across the shorter gap.
fn stitch(points: &[DVec3], inner: &[u32], outer: &[u32]) -> Vec<[u32; 3]> {
    let gap = |a: u32, b: u32| points[a as usize].distance(points[b as usize]);
    let (mut i, mut o, mut triangles) = (0, 0, Vec::new());
    let last = [inner.len() - 1, outer.len() - 1];
    while [i, o] != last {
        let [a, next_a] = [i, i + 1].map(|at| inner[at.min(last[0])]);
        let [b, next_b] = [o, o + 1].map(|at| outer[at.min(last[1])]);
        if o == last[1] || (i < last[0] && gap(next_a, b) < gap(a, next_b)) {
            triangles.push([a, next_a, b]);
            i += 1;
        } else {
            triangles.push([a, next_b, b]);
            o += 1;
        }
    }
    triangles
}

#[test]
fn irregular_pieces_are_sound_and_have_no_grid_left() -> crate::Result<()> {
    let square = Piece::square(Meshing::both(20)[1]);
    let disc = Piece::disc(0.15, 0.005);
    for (piece, area) in [(square, 1.0), (disc, TAU / 2.0 * 0.15 * 0.15)] {
        let start = piece.start();
        let (mut covered, mut fans) = (0.0, vec![0; start.len()]);
        for triangle in &piece.mesh.triangles {
            let [a, b, c] = triangle.map(|vertex| start[vertex as usize]);
            let facing_up = (b - a).cross(c - a).y / 2.0;
            assert!(facing_up > 0.0, "{triangle:?} is turned over");
            covered += facing_up;
            triangle.iter().for_each(|&vertex| fans[vertex as usize] += 1);
        }
        assert!((covered / area - 1.0).abs() < 1e-3, "{covered} m² of {area}");
        assert!((4..=8).all(|triangles| fans.contains(&triangles)));
        assert_eq!(piece.mesh.report()?.defects(), None);
    }
    Ok(())
}

#[test]
fn a_graded_piece_covers_its_square_with_edges_from_2_to_30_mm() -> crate::Result<()> {
    let piece = Piece::square(Meshing::graded(500));
    let (start, spine) = (piece.start(), piece.spine(&piece.start()));
    let area = |corners: &[u32; 3]| {
        let [a, b, c] = corners.map(|vertex| start[vertex as usize]);
        (b - a).cross(c - a).y / 2.0
    };
    assert!((piece.mesh.triangles.iter().map(area).sum::<f64>() - 1.0).abs() < 1e-5);
    let depths = Vec::from_iter(spine.windows(2).map(|two| two[1].x - two[0].x));
    assert!((depths[0] - 0.002).abs() < 1e-4 && (depths[depths.len() - 1] - 0.03).abs() < 1e-3);
    assert_eq!(piece.mesh.report()?.defects(), None);
    Ok(())
}
