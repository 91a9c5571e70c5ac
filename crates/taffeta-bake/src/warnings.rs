//! Turns the engine's warnings into a few lines, however many cloths share them.

use std::collections::HashSet;
use std::mem::{Discriminant, discriminant};

use taffeta::{ClothId, Warning, World};

/// Many different flawed meshes would otherwise bury everything else.
const MOST_LINES: usize = 20;

/// Warnings on one topic share a line.
type Topic = (Discriminant<Warning>, Option<String>);

#[derive(Default)]
pub struct Warnings {
    told: HashSet<(Topic, Option<ClothId>)>,
    lines: usize,
}

impl Warnings {
    /// What the world has to say that has not been said.
    pub fn take_lines(&mut self, world: &mut World) -> Vec<String> {
        let mut groups: Vec<(Topic, Warning, usize)> = Vec::new();
        for warning in world.take_warnings() {
            let topic = topic(&warning);
            if self.lines > MOST_LINES || !self.told.insert((topic.clone(), warning.cloth())) {
                continue;
            }
            match groups.iter_mut().find(|group| group.0 == topic) {
                Some((_, _, others)) => *others += 1,
                None => groups.push((topic, warning, 0)),
            }
        }
        let mut lines = Vec::new();
        for (_, warning, others) in groups {
            self.lines += 1;
            if self.lines > MOST_LINES {
                lines.push("warning: more warnings are not shown".into());
                break;
            }
            lines.push(line(world, &warning, others));
        }
        lines
    }
}

fn topic(warning: &Warning) -> Topic {
    // The figures in the others differ a little between copies of one cloth.
    let text = matches!(warning, Warning::MeshDefects { .. }).then(|| warning.to_string());
    (discriminant(warning), text)
}

fn line(world: &World, warning: &Warning, others: usize) -> String {
    let level = if warning.is_usual() { "note" } else { "warning" };
    let cloth = crate::models::heading(world, warning.cloth());
    let likewise = match others {
        0 => String::new(),
        1 => " (likewise 1 other cloth)".into(),
        _ => format!(" (likewise {others} other cloths)"),
    };
    format!("{level}: {cloth}{warning}{likewise}")
}
