//! Names for sets of a model's triangles, and choosing by them.

use std::collections::HashMap;
use std::ops::Range;

use taffeta::Mesh;
use wildmatch::WildMatch;

use super::Model;
use crate::error::{Error, Result, unknown_name};
use crate::limits;
use crate::names::folded;

/// A named set of a [`Model`]'s triangles.
#[derive(Clone, Debug)]
pub struct Part {
    name: String,
    spans: Vec<Span>,
}

/// A run of a model's triangles, and one of its loose vertices. Parts hold runs, and not lists, so
/// that many names for the same faces take little memory.
#[derive(Clone, Debug, Default)]
pub(super) struct Span {
    pub triangles: Range<usize>,
    pub loose: Range<usize>,
}

/// Gathers the spans of each name, with the names in the order of their first use.
#[derive(Default)]
pub(super) struct PartList {
    parts: Vec<Part>,
    places: HashMap<String, usize>,
    spans: usize,
}

impl Part {
    /// Its name in the file.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its triangles, as indices into the model's.
    pub fn triangles(&self) -> impl Iterator<Item = usize> {
        self.spans.iter().flat_map(|span| span.triangles.clone())
    }

    /// How many triangles it has.
    pub fn triangle_count(&self) -> usize {
        self.spans.iter().map(|span| span.triangles.len()).sum()
    }
}

impl Span {
    pub fn of_triangles(triangles: Range<usize>) -> Self {
        Self { triangles, loose: 0..0 }
    }

    fn is_empty(&self) -> bool {
        self.triangles.is_empty() && self.loose.is_empty()
    }
}

impl PartList {
    pub fn add(&mut self, name: &str, span: Span) -> Result<()> {
        if name.is_empty() || span.is_empty() {
            return Ok(());
        }
        self.spans += 1;
        limits::NAMINGS.check(self.spans)?;
        if !self.places.contains_key(name) {
            limits::PARTS.check(self.parts.len() + 1)?;
            self.places.insert(name.into(), self.parts.len());
            self.parts.push(Part { name: name.into(), spans: Vec::new() });
        }
        let spans = &mut self.parts[self.places[name]].spans;
        // An object and its group often share a name, and their faces count once.
        let fresh =
            |range: Range<usize>, taken: usize| range.start.max(taken)..range.end.max(taken);
        let last = spans.last().cloned().unwrap_or_default();
        spans.push(Span {
            triangles: fresh(span.triangles, last.triangles.end),
            loose: fresh(span.loose, last.loose.end),
        });
        Ok(())
    }

    pub fn into_parts(self) -> Vec<Part> {
        self.parts
    }
}

impl Model {
    /// The model with only the named `parts`, or with all if none is named, and `without` some.
    /// It keeps the vertices that their triangles use, in the same order.
    ///
    /// A name is that of a [part](Self::parts), of a glTF mesh, of a node above some meshes, or
    /// of a material. Case matters only where it tells two names apart, and `*` stands for any text.
    pub fn select<S: AsRef<str>>(&self, parts: &[S], without: &[S]) -> Result<Self> {
        if parts.is_empty() && without.is_empty() {
            return Ok(self.clone());
        }
        let triangles_of = |names: &[S]| {
            let mut found = Vec::new();
            for name in names {
                found.extend(self.find_part(name.as_ref())?);
            }
            Ok::<_, Error>(covered(&found, self.mesh.triangles.len(), |span| &span.triangles))
        };
        let (chosen, dropped) = (triangles_of(parts)?, triangles_of(without)?);
        let keeps = |(chosen, dropped): (bool, bool)| (chosen || parts.is_empty()) && !dropped;
        let kept: Vec<bool> = chosen.into_iter().zip(dropped).map(keeps).collect();
        if !kept.contains(&true) {
            return Err(Error::invalid("the chosen parts have no surface").in_file(&self.file));
        }
        Ok(self.with_triangles(&kept))
    }

    /// The vertices of a part, named as for [`select`](Self::select), in rising order. Those of an
    /// OBJ group's points and lines are among them.
    pub fn vertices_of(&self, part: &str) -> Result<Vec<u32>> {
        Ok(self.vertices_in(&self.find_part(part)?))
    }

    /// Keeps only the lines of a part, or only the others. All vertices stay.
    pub(crate) fn retain_lines(&mut self, parts: &[String], is_wanted: bool) -> Result<()> {
        let mut is_inside = vec![false; self.mesh.positions.len()];
        for name in parts {
            self.vertices_of(name)?
                .into_iter()
                .for_each(|vertex| is_inside[vertex as usize] = true);
        }
        self.lines.retain(|ends| ends.iter().all(|&at| is_inside[at as usize]) == is_wanted);
        if self.lines.is_empty() {
            return Err(Error::invalid("the chosen parts have no lines").in_file(&self.file));
        }
        Ok(())
    }

    /// The vertices of the triangles that have a material, in rising order.
    pub fn vertices_of_material(&self, material: &str) -> Result<Vec<u32>> {
        Ok(self.vertices_in(&self.find("material", material, &[&self.painted])?))
    }

    fn find_part(&self, name: &str) -> Result<Vec<&Part>> {
        self.find("part", name, &[&self.parts, &self.aliases, &self.painted])
    }

    /// The parts that match in the strictest way that any does, from the first list that has one.
    fn find<'a>(
        &self,
        what: &'static str,
        name: &str,
        lists: &[&'a [Part]],
    ) -> Result<Vec<&'a Part>> {
        let wanted = folded(name);
        let pattern = WildMatch::new(&wanted);
        let ways: [&dyn Fn(&str) -> bool; 3] =
            [&|known| known == name, &|known| folded(known) == wanted, &|known| {
                pattern.matches(&folded(known))
            }];
        for matches in ways {
            for list in lists {
                let found: Vec<_> = list.iter().filter(|part| matches(&part.name)).collect();
                if !found.is_empty() {
                    return Ok(found);
                }
            }
        }
        let known = lists.iter().copied().flatten().map(Part::name);
        Err(unknown_name(what, name, known).in_file(&self.file))
    }

    fn vertices_in(&self, parts: &[&Part]) -> Vec<u32> {
        let triangles = covered(parts, self.mesh.triangles.len(), |span| &span.triangles);
        let mut used = self.used_vertices(&triangles);
        for vertex in kept(&self.loose, &covered(parts, self.loose.len(), |span| &span.loose)) {
            used[vertex as usize] = true;
        }
        (0..).zip(used).filter_map(|(vertex, is_used)| is_used.then_some(vertex)).collect()
    }

    fn used_vertices(&self, triangles: &[bool]) -> Vec<bool> {
        let mut used = vec![false; self.mesh.positions.len()];
        for vertex in kept(&self.mesh.triangles, triangles).into_iter().flatten() {
            used[vertex as usize] = true;
        }
        used
    }

    fn with_triangles(&self, triangles: &[bool]) -> Self {
        let vertices = self.used_vertices(triangles);
        let loose: Vec<bool> = self.loose.iter().map(|&vertex| vertices[vertex as usize]).collect();
        let [vertex_at, triangle_at, loose_at] = [&vertices, triangles, &loose].map(kept_before);
        let renumbered = |vertex: u32| vertex_at[vertex as usize] as u32;
        let narrowed = |parts: &[Part]| {
            let narrow = |Span { triangles, loose }: &Span| Span {
                triangles: triangle_at[triangles.start]..triangle_at[triangles.end],
                loose: loose_at[loose.start]..loose_at[loose.end],
            };
            let parts = parts.iter().map(|part| Part {
                name: part.name.clone(),
                spans: part.spans.iter().map(narrow).filter(|span| !span.is_empty()).collect(),
            });
            parts.filter(|part| !part.spans.is_empty()).collect()
        };
        let corners = kept(&self.mesh.triangles, triangles).into_iter().map(|t| t.map(renumbered));
        let mut mesh = Mesh::new(kept(&self.mesh.positions, &vertices), corners.collect());
        mesh.uvs = self.mesh.uvs.as_ref().map(|uvs| kept(uvs, triangles));
        Self {
            file: self.file.clone(),
            mesh,
            cuts: kept(&self.cuts, triangles),
            colors: self.colors.as_ref().map(|colors| kept(colors, &vertices)),
            shows_colors: self.shows_colors,
            paints: self.paints.clone(),
            paint_of: kept(&self.paint_of, triangles),
            rig: self.rig.as_ref().map(|rig| rig.with_vertices(&vertices)),
            parts: narrowed(&self.parts),
            aliases: narrowed(&self.aliases),
            painted: narrowed(&self.painted),
            loose: kept(&self.loose, &loose).into_iter().map(renumbered).collect(),
            lines: (self.lines.iter().filter(|ends| ends.iter().all(|&at| vertices[at as usize])))
                .map(|ends| ends.map(renumbered))
                .collect(),
            files: self.files.clone(),
            warnings: self.warnings.clone(),
        }
    }
}

/// Which of `count` items lie in some run of the parts. Counting the runs' ends keeps it linear.
fn covered(parts: &[&Part], count: usize, run: fn(&Span) -> &Range<usize>) -> Vec<bool> {
    let mut steps = vec![0i32; count + 1];
    for run in parts.iter().flat_map(|part| &part.spans).map(run) {
        steps[run.start] += 1;
        steps[run.end] -= 1;
    }
    let mut depth = 0;
    let is_covered = |step: &i32| {
        depth += step;
        depth > 0
    };
    steps[..count].iter().map(is_covered).collect()
}

pub(super) fn kept<T: Copy>(items: &[T], keeps: &[bool]) -> Vec<T> {
    items.iter().zip(keeps).filter_map(|(item, keep)| keep.then_some(*item)).collect()
}

/// How many items are kept before each, and last, how many in all.
fn kept_before(keeps: &[bool]) -> Vec<usize> {
    let mut counts = vec![0];
    for (at, &keep) in keeps.iter().enumerate() {
        counts.push(counts[at] + usize::from(keep));
    }
    counts
}
