//! One measurement beside its exact value, and the Markdown table of many.

use crate::meshes::Meshing;

#[derive(Clone, Copy)]
pub enum Target {
    /// A value, and the share of it that the error may be.
    Near(f64, f64),
    /// The value is zero, and the error may be this much.
    Under(f64),
}

pub struct Reading {
    /// Readings of one case on different meshes share a row of the table.
    pub case: String,
    pub meshing: Meshing,
    pub target: Target,
    /// `None` if the cloth never came to rest.
    pub measured: Option<f64>,
    /// Points for the topic's figure.
    pub points: Vec<(f64, f64)>,
}

impl Reading {
    pub fn passes(&self) -> bool {
        self.measured.is_some_and(|measured| match self.target {
            Target::Near(value, share) => (measured / value - 1.0).abs() <= share,
            Target::Under(most) => measured.abs() < most,
        })
    }

    fn cell(&self) -> String {
        let text = match (self.measured, self.target) {
            (Some(measured), Target::Near(value, _)) => {
                format!("{measured:.4} ({:+.2}%)", 100.0 * (measured / value - 1.0))
            }
            (Some(measured), Target::Under(_)) => format!("{measured:.4}"),
            (None, _) => "never at rest".into(),
        };
        if self.passes() { text } else { format!("**{text}**") }
    }
}

pub fn table_head(meshings: &[Meshing]) -> String {
    let meshes: String = meshings.iter().map(|meshing| format!(" {meshing} |")).collect();
    let rule = " --- |".repeat(meshings.len() + 4);
    format!("| Case | Expected |{meshes} Within | Result |\n|{rule}")
}

pub fn table_rows(readings: &[Reading]) -> String {
    let row = |readings: &[Reading]| {
        let Reading { case, target, .. } = &readings[0];
        let (expected, within) = match *target {
            Target::Near(value, share) => (value, format!("{}%", 100.0 * share)),
            Target::Under(most) => (0.0, most.to_string()),
        };
        let cells: String = readings.iter().map(|one| format!(" {} |", one.cell())).collect();
        let result = if readings.iter().all(Reading::passes) { "pass" } else { "**FAIL**" };
        format!("| {case} | {expected:.4} |{cells} {within} | {result} |\n")
    };
    readings.chunk_by(|a, b| a.case == b.case).map(row).collect()
}

/// Every case on every mesh, in the order of the table.
pub fn each<C: Copy>(cases: &[C], meshings: &[Meshing]) -> Vec<(C, Meshing)> {
    cases.iter().flat_map(|&case| meshings.iter().map(move |&meshing| (case, meshing))).collect()
}

#[cfg(test)]
#[track_caller]
pub fn assert_all_pass(readings: &[Reading]) {
    let passed = !readings.is_empty() && readings.iter().all(Reading::passes);
    assert!(passed, "\n{}", table_rows(readings));
}

#[test]
fn a_reading_fails_when_it_is_off_or_missing() {
    let reading = |measured| Reading {
        case: "Case".into(),
        meshing: Meshing::both(8)[0],
        target: Target::Near(2.0, 0.05),
        measured,
        points: Vec::new(),
    };
    assert!(reading(Some(1.91)).passes());
    for measured in [Some(1.89), Some(2.11), Some(f64::NAN), None] {
        assert!(table_rows(&[reading(Some(2.0)), reading(measured)]).contains("FAIL"));
    }
}
