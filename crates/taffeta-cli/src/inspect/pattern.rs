//! What a sewing pattern holds.

use std::collections::BTreeSet;
use std::fmt::{self, Display, Formatter};

use serde::Serialize;
use taffeta_pattern::{Panel, Pattern, Seam};

use super::layout::table;

#[derive(Serialize)]
pub struct PatternFacts {
    area: f64,
    panels: Vec<PanelFacts>,
    seams: Vec<[SideFacts; 2]>,
}

#[derive(Serialize)]
struct PanelFacts {
    name: String,
    size: [f64; 2],
    area: f64,
    edges: usize,
    /// Of its edges.
    labels: BTreeSet<String>,
}

#[derive(Serialize)]
struct SideFacts {
    panel: String,
    edge: usize,
    length: f64,
}

impl PatternFacts {
    pub fn of(pattern: &Pattern) -> Self {
        let panel = |panel: &Panel| PanelFacts {
            name: panel.name.clone(),
            size: panel.size(),
            area: panel.area(),
            edges: panel.edges.len(),
            labels: panel.edges.iter().filter_map(|edge| edge.label.clone()).collect(),
        };
        let side = |(panel, edge): (usize, usize)| {
            let Panel { name, edges, .. } = &pattern.panels()[panel];
            SideFacts { panel: name.clone(), edge, length: edges[edge].length() }
        };
        Self {
            area: pattern.panels().iter().map(Panel::area).sum(),
            panels: pattern.panels().iter().map(panel).collect(),
            seams: pattern.seams().iter().map(|seam: &Seam| seam.sides.map(side)).collect(),
        }
    }
}

impl Display for PatternFacts {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        writeln!(f, "area            {:.4} m²", self.area)?;
        let panels = self.panels.iter().map(
            |PanelFacts { name, size: [width, height], edges, labels, .. }| {
                let labels = String::from_iter(labels.iter().map(|label| format!(", `{label}`")));
                (name, format!("{width:.3} × {height:.3} m, {edges} edges{labels}"))
            },
        );
        table(f, "panels", panels)?;
        let numbers = Vec::from_iter((0..self.seams.len()).map(|number| number.to_string()));
        let seams = self.seams.iter().map(|[first, second]| format!("{first} to {second}"));
        table(f, "seams", numbers.iter().zip(seams))
    }
}

impl Display for SideFacts {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "{} edge {} ({:.3} m)", self.panel, self.edge, self.length)
    }
}
