//! Reads GarmentCode's JSON, and the older dialect of the Garment Pattern Generator.

use std::collections::BTreeMap;

use glam::{DAffine3, DQuat, DVec2, DVec3, EulerRot};
use serde::Deserialize;
use serde_json::Value;
use taffeta::interop::at_most;

use crate::{Edge, Error, Panel, Pattern, Result, Seam, curve, quoted};

const MOST_BYTES: u64 = 16 << 20;
const MOST_EDGES: u64 = 8192;
/// In m.
const FARTHEST: f64 = 1000.0;
const SHORTEST_EDGE: f64 = 1e-5;

#[derive(Deserialize)]
#[serde(expecting = "a sewing pattern")]
struct File {
    pattern: Contents,
    #[serde(default)]
    properties: Properties,
}

#[derive(Deserialize)]
#[serde(expecting = "an object with `panels` and `stitches`")]
struct Contents {
    panels: BTreeMap<String, FilePanel>,
    #[serde(default)]
    stitches: Vec<Vec<Value>>,
}

#[derive(Default, Deserialize)]
#[serde(default, expecting = "an object of properties")]
struct Properties {
    units_in_meter: Option<f64>,
    curvature_coords: Coordinates,
    normalize_panel_translation: bool,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Coordinates {
    #[default]
    Relative,
    Absolute,
}

#[derive(Deserialize)]
#[serde(expecting = "a panel")]
struct FilePanel {
    #[serde(default)]
    translation: [f64; 3],
    #[serde(default)]
    rotation: [f64; 3],
    vertices: Vec<[f64; 2]>,
    edges: Vec<FileEdge>,
}

#[derive(Deserialize)]
#[serde(expecting = "an edge")]
struct FileEdge {
    endpoints: [usize; 2],
    curvature: Option<Value>,
    label: Option<String>,
}

#[derive(Deserialize)]
#[serde(tag = "type", content = "params", rename_all = "snake_case")]
enum Curvature {
    Quadratic([[f64; 2]; 1]),
    Cubic([[f64; 2]; 2]),
    /// Its radius, and whether it is large and turns left.
    Circle(f64, Flag, Flag),
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Flag {
    Word(bool),
    Number(f64),
}

#[derive(Deserialize)]
struct Side {
    panel: String,
    edge: usize,
}

pub fn read(text: &str) -> Result<Pattern> {
    at_most("the bytes of a pattern", text.len() as u64, MOST_BYTES)?;
    let File { pattern: Contents { panels, stitches }, properties } =
        serde_json::from_str(text.trim_start_matches('\u{feff}')).map_err(|cause| {
            Error::Pattern(format!("this is not a sewing pattern in GarmentCode's JSON: {cause}"))
        })?;
    let units = properties.units_in_meter.unwrap_or(100.0);
    if units <= 0.0 {
        return Err(Error::Pattern(format!(
            "`units_in_meter` is {units}, and must be more than 0"
        )));
    }
    if panels.is_empty() {
        return Err(Error::Pattern("the pattern has no panels".into()));
    }
    let edges = panels.values().map(|panel| panel.edges.len() as u64);
    at_most("the edges of a pattern", edges.sum(), MOST_EDGES)?;
    let panel = |(name, own): (String, FilePanel)| match own.read(units, &properties) {
        Ok((edges, frame)) => Ok(Panel { name, edges, frame }),
        Err(cause) => Err(Error::Pattern(format!("panel {}: {cause}", quoted(&name)))),
    };
    let panels = panels.into_iter().map(panel).collect::<Result<_>>()?;
    let mut pattern = Pattern { panels, seams: Vec::new() };
    for (number, stitch) in stitches.iter().enumerate() {
        let blamed = |cause| Error::Pattern(format!("stitch {number}: {cause}"));
        pattern.seams.push(seam(&pattern, stitch).map_err(blamed)?);
    }
    Ok(pattern)
}

impl FilePanel {
    fn read(
        &self,
        units: f64,
        properties: &Properties,
    ) -> std::result::Result<(Vec<Edge>, DAffine3), String> {
        if self.edges.len() < 2 {
            return Err(format!("its outline is open: it has {} edges", self.edges.len()));
        }
        let mut origin = DVec2::ZERO;
        if properties.normalize_panel_translation {
            let sum: DVec2 = self.vertices.iter().copied().map(DVec2::from).sum();
            origin = sum / self.vertices.len().max(1) as f64;
        }
        let translation = (DVec3::from(self.translation) + origin.extend(0.0)) / units;
        let edge = |(number, edge): (usize, &FileEdge)| {
            let next = (number + 1) % self.edges.len();
            let ([_, end], [start, _]) = (edge.endpoints, self.edges[next].endpoints);
            if end != start {
                return Err(format!(
                    "its outline is open: edge {number} ends at vertex {end}, and edge {next} starts at vertex {start}"
                ));
            }
            let points =
                self.points(edge, properties).map_err(|it| format!("edge {number}: {it}"))?;
            let points = Vec::from_iter(points.into_iter().map(|at| (at - origin) / units));
            if !points.iter().all(|at| at.length() + translation.length() <= FARTHEST) {
                return Err(format!(
                    "edge {number} is over {FARTHEST} m away; check `units_in_meter`"
                ));
            }
            if curve::length(&points) < SHORTEST_EDGE {
                return Err(format!("edge {number} has no length"));
            }
            Ok(Edge { label: edge.label.clone().filter(|label| !label.is_empty()), points })
        };
        let edges =
            self.edges.iter().enumerate().map(edge).collect::<std::result::Result<_, _>>()?;
        let [x, y, z] = self.rotation.map(f64::to_radians);
        let rotation = DQuat::from_euler(EulerRot::ZYX, z, y, x);
        Ok((edges, DAffine3::from_rotation_translation(rotation, translation)))
    }

    /// In the file's units.
    fn points(
        &self,
        edge: &FileEdge,
        properties: &Properties,
    ) -> std::result::Result<Vec<DVec2>, String> {
        let vertex = |index: usize| {
            let missing =
                || format!("it names vertex {index}, and there are {}", self.vertices.len());
            self.vertices.get(index).map(|&at| DVec2::from(at)).ok_or_else(missing)
        };
        let ends @ [start, end] = [vertex(edge.endpoints[0])?, vertex(edge.endpoints[1])?];
        let Some(curvature) = edge.curvature.as_ref().filter(|_| start != end) else {
            return Ok(ends.into());
        };
        let curvature = match curvature {
            Value::Array(_) => {
                Deserialize::deserialize(curvature).map(|it| Curvature::Quadratic([it]))
            }
            _ => Curvature::deserialize(curvature),
        };
        let control = |[along, across]: [f64; 2]| match properties.curvature_coords {
            Coordinates::Relative => start + along * (end - start) + across * (end - start).perp(),
            Coordinates::Absolute => DVec2::new(along, across),
        };
        Ok(match curvature.map_err(|cause| format!("its curvature: {cause}"))? {
            Curvature::Quadratic(controls) => curve::bezier(ends, &controls.map(control)),
            Curvature::Cubic(controls) => curve::bezier(ends, &controls.map(control)),
            Curvature::Circle(radius, large, left) => {
                curve::arc(ends, radius, large.is_set(), left.is_set())
            }
        })
    }
}

impl Flag {
    fn is_set(&self) -> bool {
        match *self {
            Self::Word(is_set) => is_set,
            Self::Number(number) => number != 0.0,
        }
    }
}

/// The pattern has the seams before this one.
fn seam(pattern: &Pattern, stitch: &[Value]) -> std::result::Result<Seam, String> {
    let form = r#"expected two of { "panel": NAME, "edge": NUMBER }, and perhaps "right_wrong""#;
    let (first, second, runs_same_way) = match stitch {
        [first, second] => (first, second, false),
        [first, second, way] if way == "right_wrong" => (first, second, true),
        _ => return Err(form.into()),
    };
    let side = |side: &Value| {
        let Side { panel: name, edge } = Side::deserialize(side).map_err(|_| form)?;
        let panel = pattern.panels.iter().position(|panel| panel.name == name);
        let panel = panel.ok_or_else(|| format!("there is no panel {}", quoted(&name)))?;
        let (count, own) = (pattern.panels[panel].edges.len(), pattern.name_of((panel, edge)));
        if edge >= count {
            return Err(format!("there is no {own}, which has {count}, counted from 0"));
        }
        match pattern.seams.iter().position(|seam| seam.sides.contains(&(panel, edge))) {
            Some(other) => Err(format!("{own} is in stitch {other} too")),
            None => Ok((panel, edge)),
        }
    };
    let sides = [side(first)?, side(second)?];
    if sides[0] == sides[1] {
        return Err(format!("it joins {} to itself", pattern.name_of(sides[0])));
    }
    Ok(Seam { sides, runs_same_way })
}
