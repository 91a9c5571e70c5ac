//! Reads Wavefront OBJ. Pins and bakes count vertices in the file's own order, which the usual
//! parsers do not keep.
//!
//! Only `v`, `vt` and `f` make a surface; every other statement is passed over.

mod polygon;

use std::str::SplitWhitespace;

use taffeta::Mesh;

use crate::error::{Error, Result, excerpt};
use crate::limits;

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
}

pub(crate) fn parse(text: &str) -> Result<Mesh> {
    let mut contents = Contents::default();
    let mut lines = (1..).zip(text.lines().flat_map(|line| line.split('\r')));
    let mut joined = String::new();
    while let Some((number, line)) = lines.next() {
        let mut statement = without_comment(line);
        if statement.ends_with('\\') {
            joined.clear();
            while let Some(start) = statement.strip_suffix('\\') {
                joined.extend([start, " "]);
                statement = lines.next().map_or("", |(_, line)| without_comment(line));
            }
            joined.push_str(statement);
            statement = &joined;
        }
        contents.read(statement, number).map_err(|error| error.on_line(number))?;
    }
    contents.into_mesh()
}

fn without_comment(line: &str) -> &str {
    line.split_once('#').map_or(line, |(code, _)| code).trim()
}

impl Contents {
    fn read(&mut self, statement: &str, line: usize) -> Result<()> {
        let mut words = statement.split_whitespace();
        match words.next() {
            Some("v") => {
                limits::VERTICES.check(self.positions.len() + 1)?;
                let position = numbers(words, 3, "a vertex needs x, y and z")?;
                self.positions.push(position);
            }
            Some("vt") => {
                limits::UVS.check(self.uvs.len() + 1)?;
                let uv = numbers(words, 1, "a texture coordinate needs a number")?;
                self.uvs.push(uv);
            }
            Some("f") => self.read_face(words, line)?,
            _ => {}
        }
        Ok(())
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

    fn into_mesh(self) -> Result<Mesh> {
        if self.faces.is_empty() {
            return Err(Error::invalid("the mesh has no surface: no `f` lines"));
        }
        // Tools that strip the `vt` lines often leave the faces' references to them.
        let has_uvs = !self.uvs.is_empty() && self.corners.iter().any(|c| c.uv.is_some());
        let (mut triangles, mut uvs) = (Vec::new(), Vec::new());
        let mut triangulator = polygon::Triangulator::default();
        let mut unread = self.corners.as_slice();
        for face in &self.faces {
            let corners;
            (corners, unread) = unread.split_at(face.corner_count);
            self.check_indices(corners, has_uvs).map_err(|error| error.on_line(face.line))?;
            let outline = corners.iter().map(|c| self.positions[c.vertex as usize]);
            for triangle in triangulator.triangulate(outline) {
                let triangle = triangle.map(|corner| corners[corner]);
                triangles.push(triangle.map(|corner| corner.vertex));
                if has_uvs {
                    uvs.push(triangle.map(|c| c.uv.map_or([0.0; 2], |uv| self.uvs[uv as usize])));
                }
            }
        }
        let mut mesh = Mesh::new(self.positions, triangles);
        mesh.uvs = has_uvs.then_some(uvs);
        Ok(mesh)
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
