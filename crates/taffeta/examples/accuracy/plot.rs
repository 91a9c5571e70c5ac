//! Draws measured points on exact curves, as SVG.

use std::ops::Range;
use std::path::Path;

use plotters::prelude::*;

use crate::Result;
use crate::meshes::{Meshing, Style};
use crate::reading::Reading;

const WIDTH: u32 = 680;
const FONT: &str = "sans-serif";
const REGULAR: RGBColor = RGBColor(0, 114, 178);
const IRREGULAR: RGBColor = RGBColor(213, 94, 0);
/// About how many points of a reading are drawn.
const MARKS: usize = 20;

pub type Curve = Vec<(f64, f64)>;

pub struct Figure {
    pub title: &'static str,
    pub x: (&'static str, Range<f64>),
    pub y: (&'static str, Range<f64>),
    /// In pixels.
    pub height: u32,
    pub legend: SeriesLabelPosition,
    /// Each is labelled at its end.
    pub curves: Vec<(String, Curve)>,
}

/// A curve, from its points at shares from 0 to 1.
pub fn sample(at: impl Fn(f64) -> (f64, f64)) -> Curve {
    (0..=40).map(|step| at(f64::from(step) / 40.0)).collect()
}

impl Figure {
    /// Marks the readings from the finest meshes.
    pub fn draw(self, readings: &[Reading], file: &Path) -> Result<()> {
        let page = SVGBackend::new(file, (WIDTH, self.height)).into_drawing_area();
        page.fill(&WHITE)?;
        let mut chart = ChartBuilder::on(&page)
            .caption(self.title, (FONT, 22))
            .margin(12)
            .x_label_area_size(42)
            .y_label_area_size(58)
            .build_cartesian_2d(self.x.1, self.y.1)?;
        chart
            .configure_mesh()
            .max_light_lines(0)
            .bold_line_style(BLACK.mix(0.08))
            .label_style((FONT, 16))
            .y_label_formatter(&|y| format!("{y:.2}").replace("-0.00", "0.00"))
            .x_desc(self.x.0)
            .y_desc(self.y.0)
            .draw()?;

        for (name, curve) in self.curves {
            let label = |&end| EmptyElement::at(end) + Text::new(name, (10, -2), (FONT, 16));
            chart.draw_series(curve.last().map(label))?;
            chart.draw_series(LineSeries::new(curve, BLACK))?;
        }
        let irregular = readings.iter().map(|reading| reading.meshing);
        let irregular = irregular.filter(|meshing| meshing.style == Style::Irregular);
        let cells = irregular.map(|meshing| meshing.cells).max().unwrap_or_default();
        let marks = |irregular: bool| {
            let meshing = Meshing::both(cells)[usize::from(irregular)];
            let chosen = readings.iter().filter(move |reading| reading.meshing == meshing);
            chosen.flat_map(|Reading { points, .. }| {
                points.iter().rev().step_by((points.len() / MARKS).max(1)).copied()
            })
        };
        chart
            .draw_series(LineSeries::new([], BLACK))?
            .label("Exact")
            .legend(|(x, y)| PathElement::new([(x, y), (x + 20, y)], BLACK));
        chart
            .draw_series(marks(false).map(|at| Circle::new(at, 5, REGULAR)))?
            .label("Regular mesh")
            .legend(|(x, y)| Circle::new((x + 10, y), 5, REGULAR));
        chart
            .draw_series(marks(true).map(|at| Circle::new(at, 2, IRREGULAR.filled())))?
            .label("Irregular mesh")
            .legend(|(x, y)| Circle::new((x + 10, y), 2, IRREGULAR.filled()));
        chart.configure_series_labels().position(self.legend).label_font((FONT, 16)).draw()?;
        Ok(page.present()?)
    }
}
