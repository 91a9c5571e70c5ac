//! Reads Wavefront OBJ. Pins and bakes count vertices in the file's own order, which the usual
//! parsers do not keep.
//!
//! Only faces make a surface. Normals, curves and smoothing groups are passed over.

mod mtl;
mod names;
mod statements;

use std::str::SplitWhitespace;

use percent_encoding::percent_decode_str;
use taffeta::Mesh;

use super::paint::Paint;
use super::polygon::{Triangulator, cut};
use super::references::References;
use super::{Model, Part, WHITE};
use crate::error::{Error, Result, excerpt};
use crate::{limits, source};
use names::{Kind, Names, Progress};

#[derive(Clone, Copy)]
struct Corner {
    vertex: u32,
    uv: Option<u32>,
}

struct Face {
    line: usize,
    corner_count: usize,
}

/// Faces are resolved at the end, because one may come before the vertices that it uses.
#[derive(Default)]
struct Contents {
    positions: Vec<[f32; 3]>,
    uvs: Vec<[f32; 2]>,
    faces: Vec<Face>,
    corners: Vec<Corner>,
    /// Up to the last vertex that has one.
    colors: Vec<Option<[f32; 4]>>,
    loose: Vec<u32>,
    lines: Vec<[u32; 2]>,
    /// The first. It matters only where the lines are wanted.
    fault_in_lines: Option<Error>,
    names: Names,
    /// The rest of each `mtllib` line.
    libraries: Vec<String>,
}

pub(super) fn read(bytes: &[u8], references: &mut References) -> Result<Model> {
    let contents = Contents::of(bytes)?;
    if contents.faces.is_empty() {
        let hint = if contents.lines.is_empty() {
            ""
        } else {
            "; its `l` lines can be the `mesh` of a [[rope]]"
        };
        return Err(Error::invalid(format!("the mesh has no surface: no `f` lines{hint}")));
    }
    let model = contents.into_model(references)?;
    let mut names = model.parts.iter().chain(&model.painted).map(Part::name);
    if let Some(name) = names.find(|name| percent_decode_str(name).decode_utf8().is_err()) {
        references.warn(format!(
            "some names are not UTF-8, and have their bytes spelt out, as in `{}`",
            excerpt(name)
        ));
    }
    Ok(model)
}

/// For its lines, whether or not there are faces.
pub(super) fn read_lines(bytes: &[u8], references: &mut References) -> Result<Model> {
    let mut contents = Contents::of(bytes)?;
    contents.libraries.clear();
    match contents.fault_in_lines.take() {
        Some(fault) => Err(fault),
        None if contents.lines.is_empty() => Err(Error::invalid(
            "the mesh has no strands: no `l` lines. Export curves as a mesh of edges",
        )),
        None => contents.into_model(references),
    }
}

/// The vertices alone, whether or not there are faces.
pub(super) fn positions(bytes: &[u8]) -> Result<Vec<[f32; 3]>> {
    Ok(Contents::of(bytes)?.positions)
}

impl Contents {
    fn of(bytes: &[u8]) -> Result<Self> {
        let (mut contents, text) =
            (Self::default(), source::decode_escaping(bytes, &limits::MESH_FILE)?);
        statements::each(&text, |line, keyword, rest| contents.read(line, keyword, rest))?;
        Ok(contents)
    }

    fn read(&mut self, line: usize, keyword: &str, rest: &str) -> Result<()> {
        let words = rest.split_whitespace();
        match keyword {
            "v" => self.read_vertex(words)?,
            "vt" => {
                limits::UVS.check(self.uvs.len() + 1)?;
                let uv = numbers(words, 1, "a texture coordinate needs a number")?;
                self.uvs.push(uv);
            }
            "f" => self.read_face(words, line)?,
            "p" => _ = self.read_loose(words)?,
            "l" => {
                let first = self.loose.len();
                if let Some(fault) = self.read_loose(words)? {
                    self.fault_in_lines.get_or_insert(fault.on_line(line));
                }
                self.lines.extend(self.loose[first..].windows(2).map(|ends| [ends[0], ends[1]]));
            }
            "o" => self.names.begin(Kind::Object, rest, self.progress())?,
            "g" => self.names.begin(Kind::Groups, rest, self.progress())?,
            "usemtl" => self.names.begin(Kind::Material, rest, self.progress())?,
            "mtllib" if self.libraries.last().is_none_or(|last| last != rest) => {
                limits::PARTS.check(self.libraries.len() + 1)?;
                self.libraries.push(rest.into());
            }
            _ => {}
        }
        Ok(())
    }

    fn progress(&self) -> Progress {
        Progress { faces: self.faces.len(), loose: self.loose.len() }
    }

    fn read_vertex(&mut self, words: SplitWhitespace) -> Result<()> {
        limits::VERTICES.check(self.positions.len() + 1)?;
        self.positions.push(numbers(words.clone(), 3, "a vertex needs x, y and z")?);
        // One further number is a weight. Three or four are a colour.
        let mut color = WHITE;
        let further = color.iter_mut().zip(words.skip(3).flat_map(str::parse::<f32>));
        if further.map(|(channel, number)| *channel = number).count() >= 3 {
            self.colors.resize(self.positions.len() - 1, None);
            self.colors.push(color.iter().all(|channel| channel.is_finite()).then_some(color));
        }
        Ok(())
    }

    /// Points and lines are no surface, so a fault in one is no reason to refuse the file. Returns the first.
    fn read_loose(&mut self, words: SplitWhitespace) -> Result<Option<Error>> {
        let (count, mut fault) = (self.positions.len(), None);
        for word in words {
            match index(word.split('/').next().unwrap_or(word), count, "vertex") {
                Ok(vertex) if (vertex as usize) < count => self.loose.push(vertex),
                Ok(vertex) => {
                    _ = fault
                        .get_or_insert_with(|| out_of_range("vertex", i64::from(vertex) + 1, count))
                }
                Err(error) => _ = fault.get_or_insert(error),
            }
            limits::LOOSE_CORNERS.check(self.loose.len())?;
        }
        Ok(fault)
    }

    fn read_face(&mut self, words: SplitWhitespace, line: usize) -> Result<()> {
        let corner_count = words.clone().count();
        if corner_count < 3 {
            return Err(Error::syntax("a face needs at least 3 corners"));
        }
        limits::FACE_CORNERS.check(corner_count)?;
        for word in words {
            let mut indices = word.split('/');
            let vertex = index(indices.next().unwrap_or(word), self.positions.len(), "vertex")?;
            let uv = indices.next().filter(|uv| !uv.is_empty());
            let uv = uv.map(|uv| index(uv, self.uvs.len(), "texture coordinate"));
            let uv = uv.transpose()?;
            self.corners.push(Corner { vertex, uv });
        }
        self.faces.push(Face { line, corner_count });
        limits::TRIANGLES.check(self.corners.len() - 2 * self.faces.len())
    }

    fn into_model(self, references: &mut References) -> Result<Model> {
        // Tools that strip the `vt` lines often leave the faces' references to them.
        let has_uvs = !self.uvs.is_empty() && self.corners.iter().any(|c| c.uv.is_some());
        let (mut triangles, mut cuts, mut uvs) = (Vec::new(), Vec::new(), Vec::new());
        let mut triangulator = Triangulator::default();
        let mut triangles_before = vec![0];
        let mut unread = self.corners.as_slice();
        for face in &self.faces {
            let corners;
            (corners, unread) = unread.split_at(face.corner_count);
            self.check_indices(corners, has_uvs).map_err(|error| error.on_line(face.line))?;
            let outline = corners.iter().map(|c| self.positions[c.vertex as usize]);
            for triangle in triangulator.triangulate(outline) {
                cuts.push(cut(corners.len(), *triangle));
                let triangle = triangle.map(|corner| corners[corner]);
                triangles.push(triangle.map(|corner| corner.vertex));
                if has_uvs {
                    uvs.push(triangle.map(|c| c.uv.map_or([0.0; 2], |uv| self.uvs[uv as usize])));
                }
            }
            triangles_before.push(triangles.len());
        }
        let (colors, last) = (self.vertex_colors(), self.progress());
        let named = self.names.resolve(last, &triangles_before)?;
        let painted = named.painted.into_parts();
        let mut paints = mtl::paints(&painted, &self.libraries, references);
        let mut paint_of = vec![paints.len() as u32; triangles.len()];
        paints.push(Paint::default());
        for (paint, part) in (0..).zip(&painted) {
            part.triangles().for_each(|triangle| paint_of[triangle] = paint);
        }
        let mut mesh = Mesh::new(self.positions, triangles);
        mesh.uvs = has_uvs.then_some(uvs);
        Ok(Model {
            cuts,
            colors,
            parts: named.parts.into_parts(),
            aliases: named.aliases.into_parts(),
            painted,
            paints,
            paint_of,
            loose: self.loose,
            lines: self.lines,
            ..Model::new(mesh)
        })
    }

    fn vertex_colors(&self) -> Option<Vec<[f32; 4]>> {
        let channels = self.colors.iter().flatten().flat_map(|color| &color[..3]);
        let full = full_brightness(channels.copied())?;
        let color = |vertex: usize| {
            let Some(&Some([r, g, b, a])) = self.colors.get(vertex) else { return WHITE };
            let alpha = if a > 1.0 { a / full } else { a };
            [r / full, g / full, b / full, alpha].map(|channel| channel.clamp(0.0, 1.0))
        };
        Some((0..self.positions.len()).map(color).collect())
    }

    fn check_indices(&self, corners: &[Corner], has_uvs: bool) -> Result<()> {
        let check = |index: u32, count: usize, what: &str| {
            if (index as usize) < count {
                return Ok(());
            }
            Err(out_of_range(what, i64::from(index) + 1, count))
        };
        for corner in corners {
            check(corner.vertex, self.positions.len(), "vertex")?;
            if let Some(uv) = corner.uv.filter(|_| has_uvs) {
                check(uv, self.uvs.len(), "texture coordinate")?;
            }
        }
        Ok(())
    }
}

/// Some programs count to 255. Others overshoot 1 a little.
fn full_brightness(channels: impl Iterator<Item = f32>) -> Option<f32> {
    Some(if channels.reduce(f32::max)? >= 2.0 { 255.0 } else { 1.0 })
}

/// The first `N` numbers of a statement, with zeros for absent ones past the `needed`.
/// Any beyond `N` are a weight or a colour.
fn numbers<const N: usize>(words: SplitWhitespace, needed: usize, rule: &str) -> Result<[f32; N]> {
    let (mut numbers, mut count) = ([0.0; N], 0);
    for word in words {
        let not_finite = || format!("expected a finite number, found `{}`", excerpt(word));
        let number: f32 = word.parse().map_err(|_| Error::syntax(not_finite()))?;
        if let Some(slot) = numbers.get_mut(count) {
            if !number.is_finite() {
                return Err(Error::invalid(not_finite()));
            }
            *slot = number;
        }
        count += 1;
    }
    if count < needed {
        return Err(Error::syntax(rule));
    }
    Ok(numbers)
}

/// Counts from 0 what the file counts from 1, or backward from the latest of `count` items.
fn index(word: &str, count: usize, what: &str) -> Result<u32> {
    let number: i64 = word.parse().map_err(|_| {
        Error::syntax(format!("expected a {what} index, found `{}`", excerpt(word)))
    })?;
    let index = if number < 0 { count as i64 + number } else { number - 1 };
    u32::try_from(index).map_err(|_| out_of_range(what, number, count))
}

fn out_of_range(what: &str, number: i64, count: usize) -> Error {
    Error::invalid(format!(
        "{what} index {number} is out of range: there are {count}, counted from 1"
    ))
}
