//! Pins and regions, and the vertices that they select.

use std::cell::OnceCell;

use schemars::JsonSchema;
use serde::Deserialize;
use taffeta::{Pin, Region, Rope, VertexOrigin};

use crate::collider::BoxKeys;
use crate::error::{Cause, Error, FOR_WORN_CLOTH, Result, Under, not_negative};
use crate::{Color, Packed};

/// Wide enough for the soft edge of a brush, and narrow enough to tell six or so colours apart.
const COLOR_TOLERANCE: f32 = 0.25;

// `Name` is what a joint or a material goes by: a name in a file, or a number in a program. `Thing` is
// the same for a collider.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PinKeys<Name, Thing> {
    #[serde(rename = "+selection")]
    #[schemars(flatten)]
    pub selection: SelectionKeys<Name>,
    /// The joint that the pin follows: of its `collider`, or else of the wearer. By default it follows
    /// the wearer's skin.
    pub joint: Option<Name>,
    /// When it takes hold, where its vertices are then, in s. By default it holds from the start.
    #[schemars(range(min = 0))]
    pub from: Option<f32>,
    /// When it lets go, in s; never by default.
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub until: Option<f32>,
    /// The collider or the character that it goes with, from when it takes hold.
    pub collider: Option<Thing>,
}

impl<Name, Thing> PinKeys<Name, Thing> {
    /// Whether it can take hold and let go.
    pub fn is_attachment(&self) -> bool {
        self.from.or(self.until).is_some() || self.collider.is_some()
    }

    /// The pin, with its times if it can take hold and let go.
    pub fn timed(&self, pin: Pin) -> Result<Pin> {
        let from = not_negative(self.from.unwrap_or(0.0), " s").under("from")?;
        if let Some(until) = self.until.filter(|&until| until <= from) {
            return Err(Error::mismatch(format!("a time after {from} s"), until)).under("until");
        }
        let pin = if self.is_attachment() { pin.with_from(from) } else { pin };
        Ok(self.until.into_iter().fold(pin, Pin::with_until))
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RegionKeys<Name> {
    #[serde(rename = "+selection")]
    #[schemars(flatten)]
    pub selection: SelectionKeys<Name>,
    /// In place of the cloth's `rest_scale`. Under 1 it makes elastic.
    #[schemars(range(min = 0.25, max = 4))]
    pub rest_scale: Option<f32>,
    /// In place of these values of the cloth's fabric.
    pub fabric: Option<RegionFabricKeys>,
    /// In place of the cloth's `pressure`, in Pa.
    pub pressure: Option<f32>,
    /// In place of the cloth's `tear_strain`, which it need not have.
    #[schemars(range(min = 0.01, max = 10))]
    pub tear_strain: Option<f32>,
}

#[derive(Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RegionFabricKeys {
    /// In kg/m², as for a weighted hem: from 0.1 to 100 times the cloth's.
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub density: Option<f32>,
    /// The stiffness in bending, in N·m, as for a collar: up to 1,000 times the cloth's.
    #[schemars(range(min = 0))]
    pub bend: Option<f32>,
    /// The stiffness along its stiffer way, in N/m, as for a knitted cuff: from a thousandth of the
    /// cloth's up to all of it. The other way and shear are softened in proportion.
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub stretch: Option<f32>,
}

impl<Name> RegionKeys<Name> {
    pub fn region(&self, selected: Vec<u32>) -> Result<Region> {
        let mut region = Region::vertices(selected);
        let RegionFabricKeys { density, bend, stretch } = self.fabric.unwrap_or_default();
        if [self.rest_scale, self.pressure, self.tear_strain, density, bend, stretch] == [None; 6] {
            let cause = "it changes nothing; give it a `rest_scale`, a `fabric`, a `pressure` or a `tear_strain`";
            return Err(Error::invalid(cause));
        }
        (region.rest_scale, region.pressure) = (self.rest_scale, self.pressure);
        region.tear_strain = self.tear_strain;
        (region.density, region.bend, region.stretch) = (density, bend, stretch);
        Ok(region)
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SelectionKeys<Name> {
    /// The vertices that start in this box or on it.
    #[serde(rename = "box")]
    #[schemars(extend("unbounded" = true))]
    pub inside: Option<BoxKeys>,
    /// The vertices that start no further than this below the cloth's highest, in m.
    #[schemars(range(min = 0))]
    pub top: Option<f32>,
    /// The vertices that start inside the wearer's body, or no further than this from it, in m.
    #[schemars(range(min = 0))]
    pub near_body: Option<f32>,
    /// The vertices that are painted this colour, as displayed, to within 0.25 in each channel.
    pub color: Option<Color>,
    /// The vertices of the faces that have this material.
    pub material: Option<Name>,
    /// These vertices, counted from 0 in the order of the mesh or of the grid.
    pub vertices: Option<Packed<u32>>,
    /// This many vertices from the root of each strand of a rope, which is its end with the lower number.
    /// A pin on two clamps it, as a scalp does a hair.
    #[schemars(range(min = 1))]
    pub roots: Option<u32>,
}

/// The keys of [`SelectionKeys`].
pub const SELECTORS: [&str; 7] =
    ["box", "top", "near_body", "color", "material", "vertices", "roots"];

/// Finds how far each vertex is from the wearer's body, in m.
pub type Measure<'a> = &'a dyn Fn() -> taffeta::Result<Vec<f32>>;

/// What pins and regions select from.
pub struct Target<'a> {
    /// In the world, or on a wearer that is not yet placed.
    positions: &'a [[f32; 3]],
    pub(crate) triangles: &'a [[u32; 3]],
    /// The vertices of each, if it is a rope.
    pub strands: &'a [Vec<u32>],
    /// The metres in a unit of the positions.
    pub scale: f32,
    /// Of the last vertices, which refining added.
    pub added: &'a [VertexOrigin],
    pub colors: Option<&'a [[f32; 4]]>,
    /// Only worn cloth has one.
    pub measure: Option<Measure<'a>>,
    distances: OnceCell<Vec<f32>>,
}

impl<'a> Target<'a> {
    /// The triangles must be in range.
    pub fn new(positions: &'a [[f32; 3]], triangles: &'a [[u32; 3]]) -> Self {
        let distances = OnceCell::new();
        Self {
            positions,
            triangles,
            strands: &[],
            scale: 1.0,
            added: &[],
            colors: None,
            measure: None,
            distances,
        }
    }

    /// Its lines must be its strands.
    pub fn of_rope(rope: &'a Rope) -> Self {
        Self { strands: &rope.lines, ..Self::new(&rope.points, &[]) }
    }

    /// The vertices that all of the selectors find, in the order of the first. `named` has those
    /// of the selectors that only the caller can look up, such as `material`. `None` without any.
    /// `owner` is what errors call the pin or region, with its place in its list.
    pub fn select<Name>(
        &self,
        owner: (&str, usize),
        keys: &SelectionKeys<Name>,
        named: Vec<Vec<u32>>,
    ) -> Result<Option<Vec<u32>>> {
        let by_engine =
            |pin: Pin, among: &[[f32; 3]]| pin.select(among).map_err(|error| renamed(error, owner));
        let given = &self.positions[..self.positions.len() - self.added.len()];
        let listed = keys.vertices.as_ref().map(|list| {
            by_engine(Pin::vertices(list.0.iter().copied()), given).map(|it| self.with_added(it))
        });
        let found = [
            keys.inside.map(|it| by_engine(Pin::in_box(it.min, it.max), self.positions)),
            keys.top.map(|depth| self.top(depth).under("top")),
            keys.near_body.map(|distance| self.near_body(distance).under("near_body")),
            keys.color.map(|color| self.painted(color).under("color")),
            keys.roots.map(|count| self.roots(count).under("roots")),
        ];
        let named = named.into_iter().map(|vertices| Ok(self.with_added(vertices)));
        let mut selections = listed.into_iter().chain(named).chain(found.into_iter().flatten());
        let Some(mut vertices) = selections.next().transpose()? else { return Ok(None) };
        for others in selections {
            let mut others = others?;
            others.sort_unstable();
            vertices.retain(|vertex| others.binary_search(vertex).is_ok());
        }
        not_empty(vertices, || "no vertex is selected by all of its keys".into()).map(Some)
    }

    /// Whether refining did not add it.
    pub(crate) fn is_given(&self, vertex: u32) -> bool {
        (vertex as usize) < self.positions.len() - self.added.len()
    }

    /// Some of the given vertices, and then those that refining added between them.
    fn with_added(&self, mut vertices: Vec<u32>) -> Vec<u32> {
        if self.added.is_empty() {
            return vertices;
        }
        let mut is_chosen = vec![false; self.positions.len() - self.added.len()];
        vertices.iter().for_each(|&vertex| is_chosen[vertex as usize] = true);
        let added = (is_chosen.len() as u32..).zip(self.added);
        let is_between =
            |origin: &VertexOrigin| origin.vertices.iter().all(|&v| is_chosen[v as usize]);
        vertices.extend(added.filter_map(|(vertex, origin)| is_between(origin).then_some(vertex)));
        vertices
    }

    fn top(&self, depth: f32) -> Result<Vec<u32>> {
        let depth = not_negative(depth, " m")? / self.scale;
        // A stray vertex that no triangle uses is not the top of the cloth.
        let mut used = [self.triangles.as_flattened(), &self.strands.concat()].concat();
        used.sort_unstable();
        used.dedup();
        let height = |vertex: u32| self.positions[vertex as usize][1];
        let highest = used.iter().copied().map(height).fold(f32::MIN, f32::max);
        used.retain(|&vertex| height(vertex) >= highest - depth);
        Ok(used)
    }

    fn roots(&self, count: u32) -> Result<Vec<u32>> {
        if self.strands.is_empty() {
            return Err(Error::invalid("this key is for a rope"));
        }
        let roots = self.strands.iter().flat_map(|strand| strand.iter().take(count as usize));
        not_empty(roots.copied().collect(), || "it is 0".into())
    }

    fn near_body(&self, distance: f32) -> Result<Vec<u32>> {
        let distance = not_negative(distance, " m")?;
        let measure = self.measure.ok_or_else(|| Error::invalid(FOR_WORN_CLOTH))?;
        let distances = match self.distances.get() {
            Some(known) => known,
            None => {
                let found = measure()?;
                self.distances.get_or_init(|| found)
            }
        };
        not_empty(places(distances, |&it| it <= distance), || {
            let least = distances.iter().copied().fold(f32::INFINITY, f32::min);
            format!(
                "the nearest vertex is {least:.3} m from the body; check `unit` and `translate`"
            )
        })
    }

    fn painted(&self, Color(wanted): Color) -> Result<Vec<u32>> {
        let colors = vertex_colors(self.colors)?;
        let difference =
            |color: &[f32; 4]| (0..3).map(|k| (color[k] - wanted[k]).abs()).fold(0.0, f32::max);
        not_empty(places(colors, |color| difference(color) <= COLOR_TOLERANCE), || {
            let nearest = colors.iter().min_by(|a, b| difference(a).total_cmp(&difference(b)));
            format!("the nearest vertex colour is {:.2?}", nearest.map_or(&[][..], |it| &it[..3]))
        })
    }
}

pub(crate) fn vertex_colors(colors: Option<&[[f32; 4]]>) -> Result<&[[f32; 4]]> {
    colors.ok_or_else(|| Error::invalid("the mesh has no vertex colours"))
}

fn places<T>(items: &[T], holds: impl Fn(&T) -> bool) -> Vec<u32> {
    (0..).zip(items).filter_map(|(place, item)| holds(item).then_some(place)).collect()
}

fn not_empty(vertices: Vec<u32>, reason: impl FnOnce() -> String) -> Result<Vec<u32>> {
    if vertices.is_empty() {
        return Err(Cause::EmptyPin(reason()).into());
    }
    Ok(vertices)
}

/// The engine takes a pin that it is shown alone for the first of its list.
fn renamed(mut error: taffeta::Error, (kind, index): (&str, usize)) -> Error {
    match &mut error {
        taffeta::Error::EmptyPin { pin, .. } if kind == "pin" => *pin = index,
        taffeta::Error::EmptyPin { reason, .. } => return Cause::EmptyPin(reason.clone()).into(),
        taffeta::Error::IndexOutOfRange { name, .. } => *name = format!("{kind} {index}"),
        _ => {}
    }
    error.into()
}
