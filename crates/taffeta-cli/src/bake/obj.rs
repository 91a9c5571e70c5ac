//! The last frame as Wavefront OBJ, with the input's vertices in their order, and its UVs.

use std::collections::HashMap;
use std::io::Write;

use anyhow::Result;
use taffeta_scene::{ClothModel, Scene};

use super::playback::Playback;
use crate::models;

pub fn write(mut playback: Playback, time: f64, scene: &Scene, file: impl Write) -> Result<()> {
    let frame = playback.read_at(time)?;
    let world = &playback.world;
    let mut obj = ObjWriter { file, vertices: 0, uv_numbers: HashMap::new() };
    for (index, (cloth, model)) in models::of_cloths(scene, world).enumerate() {
        let uvs = match model {
            ClothModel::Fabric(cloth) => cloth.mesh.uvs.as_deref(),
            _ => None,
        };
        let first = obj.begin_object(&format!("cloth_{index}"), frame.positions(cloth)?)?;
        for (face, triangle) in world.cloth_info(cloth)?.triangles.iter().enumerate() {
            let vertices = triangle.map(|vertex| first + vertex as usize);
            obj.face(vertices, uvs.map(|uvs| uvs[face]))?;
        }
    }
    for (index, set) in world.particle_sets().enumerate() {
        let first = obj.begin_object(&format!("particles_{index}"), frame.particles(set)?)?;
        for vertex in first..=obj.vertices {
            writeln!(obj.file, "p {vertex}")?;
        }
    }
    Ok(())
}

struct ObjWriter<W> {
    file: W,
    vertices: usize,
    /// Corners share a `vt` line where they can, or editors would see every triangle as an island.
    uv_numbers: HashMap<[u32; 2], usize>,
}

impl<W: Write> ObjWriter<W> {
    /// Returns the number of the object's first vertex.
    fn begin_object(&mut self, name: &str, positions: &[[f32; 3]]) -> Result<usize> {
        writeln!(self.file, "o {name}")?;
        for [x, y, z] in positions {
            writeln!(self.file, "v {x} {y} {z}")?;
        }
        let first = self.vertices + 1;
        self.vertices += positions.len();
        Ok(first)
    }

    fn face(&mut self, [a, b, c]: [usize; 3], uvs: Option<[[f32; 2]; 3]>) -> Result<()> {
        let Some([u, v, w]) = uvs else {
            return Ok(writeln!(self.file, "f {a} {b} {c}")?);
        };
        let (u, v, w) = (self.uv_number(u)?, self.uv_number(v)?, self.uv_number(w)?);
        Ok(writeln!(self.file, "f {a}/{u} {b}/{v} {c}/{w}")?)
    }

    fn uv_number(&mut self, uv: [f32; 2]) -> Result<usize> {
        let next = self.uv_numbers.len() + 1;
        let number = *self.uv_numbers.entry(uv.map(f32::to_bits)).or_insert(next);
        if number == next {
            writeln!(self.file, "vt {} {}", uv[0], uv[1])?;
        }
        Ok(number)
    }
}
