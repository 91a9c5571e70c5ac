//! Wavefront OBJ, with the input's vertices in their order, and its UVs and materials: the last
//! frame, or a numbered file for each.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::io::Write;
use std::path::Path;

use anyhow::{Result, ensure};
use taffeta::{Frame, World};
use taffeta_render::Wrap;
use taffeta_scene::Numbering;

use crate::faces::faces;
use crate::output::Output;
use crate::palette::{Palette, color_of, portable};
use crate::playback::{Frames, Playback};
use crate::subjects::{Cast, Source, placed};

const MOST_FILES: u64 = 100_000;

pub fn write_last(
    cast: &Cast,
    playback: &mut Playback,
    time: f64,
    output: &mut Output,
) -> Result<()> {
    let has_materials = cast.subjects.iter().any(|subject| subject.has_own_materials);
    let name = output.name.clone();
    let library = has_materials.then(|| write_library(&cast.palette, &name, output)).transpose()?;
    let obj = Obj::new(cast, library, true)?;
    let frame = playback.read_at(time)?;
    output.write_main(|file| obj.write(&frame, playback.world, file))
}

pub fn write_sequence(
    cast: &Cast,
    playback: &mut Playback,
    frames: Frames,
    numbering: &Numbering,
    output: &mut Output,
) -> Result<()> {
    let count = frames.count;
    ensure!(count <= MOST_FILES, "that would be {count} files, and the limit is {MOST_FILES}");
    for number in 0..count {
        output.destination(numbering.name(number).as_ref())?;
    }
    let library = write_library(&cast.palette, numbering.common_name().as_ref(), output)?;
    // A bent polygon has several surfaces, and programs that measure frames need the simulated one.
    let obj = Obj::new(cast, Some(library), false)?;
    for (number, time) in (0..).zip(frames.times()) {
        let frame = playback.read_at(time)?;
        output.write(numbering.name(number), |file| obj.write(&frame, playback.world, file))?;
    }
    let next = numbering.name(count);
    if output.destination(next.as_ref()).is_ok_and(|path| path.exists()) {
        playback
            .watcher
            .note(&format!("warning: the files from {next} on are from an earlier bake"));
    }
    Ok(())
}

struct Obj<'a> {
    cast: &'a Cast,
    library: Option<String>,
    /// For each subject, the lines after its vertices, which are the same in every frame.
    elements: Vec<Vec<u8>>,
}

impl<'a> Obj<'a> {
    fn new(cast: &'a Cast, library: Option<String>, has_polygons: bool) -> Result<Self> {
        let names = material_names(&cast.palette);
        // Corners share a `vt` line where they can, or editors would see every triangle as an island.
        let mut uv_numbers = HashMap::new();
        let (mut first, mut elements) = (1, Vec::new());
        for subject in &cast.subjects {
            let (mesh, mut text) = (&subject.mesh, Vec::new());
            let mut material = subject.materials[0];
            if library.is_some() {
                writeln!(text, "usemtl {}", names[material])?;
            }
            for face in faces(mesh.triangles.len(), if has_polygons { &subject.cuts } else { &[] })
            {
                let own = subject.materials[face.triangle()];
                if library.is_some() && std::mem::replace(&mut material, own) != own {
                    writeln!(text, "usemtl {}", names[own])?;
                }
                let mut line = Vec::from(b"f");
                for corner in face.0 {
                    write!(line, " {}", first + mesh.triangles.as_flattened()[corner] as usize)?;
                    let Some(uv) = mesh.uvs.as_ref().map(|uvs| uvs.as_flattened()[corner]) else {
                        continue;
                    };
                    let next = uv_numbers.len() + 1;
                    let number = uv_numbers.entry(uv.map(f32::to_bits)).or_insert_with(|| {
                        text.extend(format!("vt {} {}\n", uv[0], uv[1]).bytes());
                        next
                    });
                    write!(line, "/{number}")?;
                }
                text.extend(line.into_iter().chain(*b"\n"));
            }
            for strand in subject.strands() {
                let numbers = strand.iter().map(|&vertex| format!(" {}", first + vertex as usize));
                writeln!(text, "l{}", String::from_iter(numbers))?;
            }
            let end = first + mesh.positions.len();
            if let Source::Particles(_) = subject.source {
                (first..end).try_for_each(|vertex| writeln!(text, "p {vertex}"))?;
            }
            first = end;
            elements.push(text);
        }
        Ok(Self { cast, library, elements })
    }

    fn write(&self, frame: &Frame, world: &World, mut file: impl Write) -> Result<()> {
        if let Some(library) = &self.library {
            writeln!(file, "mtllib {library}")?;
        }
        for (subject, elements) in self.cast.subjects.iter().zip(&self.elements) {
            writeln!(file, "o {}", subject.name)?;
            let pose = subject.pose(frame)?;
            for (vertex, &position) in subject.positions(frame, world)?.iter().enumerate() {
                let [x, y, z] = pose.map_or(position, |pose| placed(pose, position));
                match subject.vertex_colors.as_ref().map(|colors| colors[vertex]) {
                    Some([r, g, b]) => writeln!(file, "v {x} {y} {z} {r} {g} {b}")?,
                    None => writeln!(file, "v {x} {y} {z}")?,
                }
            }
            file.write_all(elements)?;
        }
        Ok(())
    }
}

/// Writes the MTL file and the textures for the OBJ called `owner`, and returns the MTL's name.
fn write_library(palette: &Palette, owner: &OsStr, output: &mut Output) -> Result<String> {
    let textures = palette.write_textures(owner, output)?;
    // By this, a later bake to the same name knows the file for its own.
    let signature = format!("# Written by Taffeta for {:?}\n", owner.to_string_lossy());
    let mut text = signature.clone().into_bytes();
    for (material, name) in palette.materials.iter().zip(material_names(palette)) {
        let [r, g, b] = color_of(material);
        writeln!(text, "newmtl {name}\nKd {r} {g} {b}\nKs 0 0 0\nillum 1")?;
        if let Some(texture) = palette.texture_of(material) {
            let clamp = if material.wrap == [Wrap::Clamp; 2] { "-clamp on " } else { "" };
            writeln!(text, "map_Kd {clamp}{}", textures[texture])?;
            if material.alpha_cutoff.is_some() {
                writeln!(text, "map_d {clamp}{}", textures[texture])?;
            }
        }
        writeln!(text)?;
    }
    let wanted = portable(Path::new(owner).with_extension("mtl").as_os_str());
    output.write_companion(&wanted, &text, |found| found.starts_with(signature.as_bytes()))
}

/// A name is one word, and neither starts a comment nor continues its line.
fn material_names(palette: &Palette) -> Vec<String> {
    let is_unfit = |c: char| c.is_whitespace() || c.is_control() || "#\\".contains(c);
    palette.names(|name| name.replace(is_unfit, "_"))
}
