//! The shape that each triangle has when nothing acts on it.
//!
//! That is the mesh's own, or comes from a `rest_mesh` or the UVs, and is then scaled. Triangles are
//! kept apart, since the panels of a garment meet at its seams only once it is sewn.

use super::regions::NodeValues;
use super::{Cloth, RestShape};
use crate::error::{self, Result};
use crate::mesh::geometry::{Triangle, facing, shape};
use crate::mesh::{NONE, Topology};
use glam::{DVec3, Vec2, Vec3};
use std::ops::RangeInclusive;

pub(super) const REST_SCALES: RangeInclusive<f32> = 0.25..=4.0;
/// The most times its size at rest that a triangle may start at. Its forces would overflow at 12.
const MOST_STRETCH: f64 = 8.0;
/// A cloth that starts at under this share of its size at rest has its units wrong.
const LEAST_SIZE: f64 = 0.2;

/// In the order of a topology's triangles.
pub(crate) struct RestTriangles<'a> {
    topology: &'a Topology,
    /// What gives the folds; `None` for the mesh itself.
    given: Option<Vec<[Vec3; 3]>>,
    /// What gives the lengths; `None` for the mesh itself.
    scaled: Option<Vec<[Vec3; 3]>>,
    is_flat: bool,
}

impl<'a> RestTriangles<'a> {
    /// As the mesh starts.
    pub fn unchanged(topology: &'a Topology) -> Self {
        Self { topology, given: None, scaled: None, is_flat: false }
    }

    /// The cloth must have passed [`check`](Self::check).
    pub fn new(cloth: &Cloth, topology: &'a Topology) -> Self {
        let is_flat = cloth.rest_shape == RestShape::Flat || cloth.rest_uvs.is_some();
        let mut rest = Self { given: given(cloth, topology), is_flat, ..Self::unchanged(topology) };
        let scales = NodeValues::new(cloth, topology, cloth.rest_scale, |it| it.rest_scale);
        if rest.given.is_some() || cloth.rest_scale != 1.0 || scales.vary() {
            let scale = |node: u32| scales.at(node);
            let each = 0..topology.triangles.len();
            rest.scaled = Some(each.map(|triangle| rest.scaled(triangle, scale)).collect());
        }
        rest
    }

    pub fn check(cloth: &Cloth, topology: &Topology) -> Result<()> {
        check_values(cloth)?;
        let source = if cloth.rest_uvs.is_some() { "the UVs" } else { "the rest mesh" };
        let Some(given) = given(cloth, topology) else { return Ok(()) };
        let number = |triangle: usize| topology.origins[triangle];
        if let Some(at) = given.iter().position(|&corners| shape(precise(corners)) < 1e-5) {
            let name = format!("the area of triangle {} in {source}", number(at));
            return Err(error::invalid(&name, 0, "more, for that to be its rest shape"));
        }
        let rest = RestTriangles::new(cloth, topology);
        let advice = format!("check the unit and the scale of {source}");
        let (name, size) = ("the cloth's size, over its size at rest,", 1.0 / rest.growth());
        let expected = format!("from {LEAST_SIZE} to {MOST_STRETCH}; {advice}");
        error::require((LEAST_SIZE..=MOST_STRETCH).contains(&size), name, size as f32, &expected)?;
        (0..given.len()).try_for_each(|at| match rest.stretch(at) {
            ..=MOST_STRETCH => Ok(()),
            stretch => Err(error::invalid(
                &format!("the size of triangle {}, over its size in {source},", number(at)),
                stretch as f32,
                &format!("at most {MOST_STRETCH}"),
            )),
        })
    }

    pub fn differs(&self) -> bool {
        self.scaled.is_some()
    }

    /// Only their distances mean anything.
    pub fn corners(&self, triangle: usize) -> Triangle {
        precise(
            self.scaled.as_ref().map_or_else(|| self.topology.corners(triangle), |it| it[triangle]),
        )
    }

    /// The corner that is at this node.
    pub fn corner_at(&self, triangle: usize, node: u32) -> DVec3 {
        self.corners(triangle)[self.place_of(triangle, node)]
    }

    pub fn area(&self, triangle: usize) -> f64 {
        facing(self.corners(triangle)).length() / 2.0
    }

    /// The angle over the edge that faces a corner, in rad. A seam has none.
    pub fn fold(&self, triangle: usize, corner: usize, wing: u32) -> f64 {
        let (own, other) =
            (self.unscaled(triangle), self.topology.across[triangle][corner] as usize);
        let theirs = |node| self.unscaled(other)[self.place_of(other, node)];
        let [from, to] = [1, 2].map(|step| (corner + step) % 3);
        let is_joined = |end: usize| theirs(self.topology.triangles[triangle][end]) == own[end];
        if self.is_flat || !is_joined(from) || !is_joined(to) {
            return 0.0;
        }
        let (edge, wing) = (own[to] - own[from], theirs(wing) - own[from]);
        let normal = (own[2] - own[1]).cross(own[0] - own[2]);
        (edge.length() * normal.dot(wing)).atan2(normal.dot(wing.cross(edge)))
    }

    /// How many times as large a typical triangle is at rest as at the start.
    pub fn growth(&self) -> f64 {
        let count = if self.differs() { self.topology.triangles.len() } else { return 1.0 };
        let mut ratios =
            Vec::from_iter((0..count).map(|at| self.area(at) / self.topology.area(at)));
        ratios.select_nth_unstable_by(count / 2, f64::total_cmp).1.sqrt()
    }

    /// For each triangle of the mesh, the lengths from each corner to the next; 0 if it is left out.
    pub fn lengths(&self, triangles: usize) -> Option<Vec<[f32; 3]>> {
        let mut all = vec![[0.0; 3]; self.differs().then_some(triangles)?];
        for (triangle, &origin) in self.topology.origins.iter().enumerate() {
            let [bc, ca, ab] = sides(self.corners(triangle)).as_vec3().to_array();
            all[origin as usize] = [ab, bc, ca];
        }
        Some(all)
    }

    fn place_of(&self, triangle: usize, node: u32) -> usize {
        self.topology.triangles[triangle].iter().position(|&own| own == node).unwrap_or(0)
    }

    fn unscaled(&self, triangle: usize) -> Triangle {
        precise(
            self.given.as_ref().map_or_else(|| self.topology.corners(triangle), |it| it[triangle]),
        )
    }

    fn scaled(&self, triangle: usize, scale: impl Fn(u32) -> f64) -> [Vec3; 3] {
        let (nodes, own) = (self.topology.triangles[triangle], sides(self.unscaled(triangle)));
        let wanted = |corner: usize| {
            let ends = [1, 2].map(|step| nodes[(corner + step) % 3]);
            // The longer side of a seam is gathered onto the shorter.
            let theirs = match self.topology.across[triangle][corner] {
                NONE => f64::INFINITY,
                other => {
                    let corners = self.unscaled(other as usize);
                    let [a, b] = ends.map(|node| corners[self.place_of(other as usize, node)]);
                    a.distance(b)
                }
            };
            own[corner].min(theirs) * (scale(ends[0]) + scale(ends[1])) / 2.0
        };
        resized(own, DVec3::from([0, 1, 2].map(wanted))).map(|corner| corner.as_vec3())
    }

    /// The most that any length in it starts at, over that at rest.
    fn stretch(&self, triangle: usize) -> f64 {
        let start = precise(self.topology.corners(triangle));
        let (rest, now) = (sides(self.corners(triangle)).powf(2.0), sides(start).powf(2.0));
        // The two principal stretches, squared, from their sum and their product.
        let area = self.area(triangle);
        let sum = (rest.element_sum() - 2.0 * rest).dot(now) / (8.0 * area * area);
        let product = (self.topology.area(triangle) / area).powi(2);
        (sum / 2.0 + (sum * sum / 4.0 - product).max(0.0).sqrt()).sqrt()
    }
}

fn check_values(cloth: &Cloth) -> Result<()> {
    let count = cloth.mesh.positions.len();
    error::within("rest_scale", cloth.rest_scale, REST_SCALES)?;
    if let Some(positions) = &cloth.rest_mesh {
        error::one_each("the rest mesh's vertices", positions.len(), count, "vertex of the mesh")?;
        error::points("the rest mesh's vertex", positions, "m")?;
        error::require(cloth.rest_uvs.is_none(), "rest_uvs", "given", "absent beside a rest_mesh")?;
    }
    if let Some(metres) = cloth.rest_uvs {
        error::within("rest_uvs", metres, 1e-6..=1e6)?;
        error::require(
            cloth.mesh.uvs.is_some(),
            "rest_uvs",
            metres,
            "absent, as the mesh has no UVs",
        )?;
    }
    let is_given = cloth.rest_mesh.is_some() || cloth.rest_uvs.is_some();
    let expected = "absent, as a cloth with a rest_mesh or rest_uvs is simulated as it is given";
    let remeshed = cloth.edge_length.filter(|_| is_given);
    remeshed.map_or(Ok(()), |length| Err(error::invalid("edge_length", length, expected)))
}

fn given(cloth: &Cloth, topology: &Topology) -> Option<Vec<[Vec3; 3]>> {
    let origins = topology.origins.iter().map(|&origin| origin as usize);
    if let Some(positions) = &cloth.rest_mesh {
        let corners = |at: usize| cloth.mesh.triangles[at].map(|it| positions[it as usize].into());
        return Some(origins.map(corners).collect());
    }
    let (metres, uvs) = cloth.rest_uvs.zip(cloth.mesh.uvs.as_ref())?;
    Some(origins.map(|at| uvs[at].map(|uv| (Vec2::from(uv) * metres).extend(0.0))).collect())
}

fn precise(corners: [Vec3; 3]) -> Triangle {
    corners.map(|corner| corner.as_dvec3())
}

/// The lengths of the edges that face each corner.
fn sides([a, b, c]: Triangle) -> DVec3 {
    DVec3::new(b.distance(c), c.distance(a), a.distance(b))
}

/// A triangle with these sides, in a plane. It is a line if they make none.
fn laid_flat(sides: DVec3) -> Triangle {
    let along = (sides.y * sides.y + sides.z * sides.z - sides.x * sides.x) / (2.0 * sides.z);
    let height = (sides.y * sides.y - along * along).max(0.0).sqrt();
    [DVec3::ZERO, DVec3::X * sides.z, DVec3::new(along, height, 0.0)]
}

/// A triangle whose sides are as near to those wanted as leaves it no sliver, compared to its own.
fn resized(own: DVec3, wanted: DVec3) -> Triangle {
    let ratios = wanted / own;
    let least = 0.5 * shape(laid_flat(own)) * ratios.min_element() / ratios.max_element();
    let similar = own * (wanted.element_sum() / own.element_sum());
    let mut tries = (0..8).map(|step| laid_flat(wanted.lerp(similar, f64::from(step) / 8.0)));
    tries.find(|&corners| shape(corners) >= least).unwrap_or_else(|| laid_flat(similar))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Mesh;

    fn random_triangle(random: &mut fastrand::Rng) -> Triangle {
        [(); 3].map(|()| DVec3::from([(); 3].map(|()| random.f64())))
    }

    #[test]
    fn no_scales_make_a_triangle_a_line_and_even_ones_keep_its_shape() {
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..2000 {
            let corners = random_triangle(&mut random);
            let (own, scale) = (sides(corners), 0.25 + 3.75 * random.f64());
            assert!(sides(resized(own, own * scale)).abs_diff_eq(own * scale, 1e-9));
            let uneven = DVec3::from([(); 3].map(|()| 0.25 + 0.75 * random.f64()));
            assert!(shape(resized(own, own * uneven)) >= 0.124 * shape(corners));
        }
    }

    #[test]
    fn stretch_is_that_of_the_most_stretched_direction() {
        let mut cloth = Cloth::new(Mesh::grid([1.0; 2], [3; 2]).unwrap());
        let squeezed = |&[x, y, z]: &[f32; 3]| [(x + z) / 3.0, y, (x - z) / 1.5];
        cloth.rest_mesh = Some(cloth.mesh.positions.iter().map(squeezed).collect());
        let topology = Topology::new(&cloth.mesh);
        let rest = RestTriangles::new(&cloth, &topology);
        (0..8).for_each(|at| assert!((rest.stretch(at) - 3.0 / 2f64.sqrt()).abs() < 1e-5));
    }
}
