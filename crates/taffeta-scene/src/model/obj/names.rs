//! Follows which object, groups and material each face of an OBJ falls under.

use crate::error::Result;
use crate::limits;
use crate::model::parts::{PartList, Span};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Object,
    Groups,
    Material,
}

/// How many faces and loose vertices have been read.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Progress {
    pub faces: usize,
    pub loose: usize,
}

/// A name holds from its statement to the next one of its kind.
struct Run {
    kind: Kind,
    name: String,
    start: Progress,
    end: Option<Progress>,
}

#[derive(Default)]
pub(super) struct Names {
    runs: Vec<Run>,
    /// The latest run of each kind.
    open: [Option<usize>; 3],
}

#[derive(Default)]
pub(super) struct Named {
    pub parts: PartList,
    pub aliases: PartList,
    pub painted: PartList,
}

impl Names {
    pub fn begin(&mut self, kind: Kind, name: &str, now: Progress) -> Result<()> {
        if let Some(previous) = self.open[kind as usize] {
            if self.runs[previous].start == now {
                self.runs[previous].name = name.into();
                return Ok(());
            }
            self.runs[previous].end = Some(now);
        }
        limits::NAMINGS.check(self.runs.len() + 1)?;
        self.open[kind as usize] = Some(self.runs.len());
        self.runs.push(Run { kind, name: name.into(), start: now, end: None });
        Ok(())
    }

    /// `triangles_before` counts the triangles before each face, and last, all of them.
    pub fn resolve(self, last: Progress, triangles_before: &[usize]) -> Result<Named> {
        let mut named = Named::default();
        for Run { kind, name, start, end } in self.runs {
            let end = end.unwrap_or(last);
            let triangles = triangles_before[start.faces]..triangles_before[end.faces];
            let span = Span { triangles, loose: start.loose..end.loose };
            match kind {
                Kind::Object => named.parts.add(&name, span)?,
                Kind::Material => named.painted.add(&name, Span::of_triangles(span.triangles))?,
                Kind::Groups => {
                    for group in name.split_whitespace() {
                        named.parts.add(group, span.clone())?;
                    }
                    // By the format these are several groups, but some exporters mean one name.
                    if name.contains(char::is_whitespace) {
                        named.aliases.add(&name, span)?;
                    }
                }
            }
        }
        Ok(named)
    }
}
