//! Reads the colours and colour textures of MTL files.

use std::collections::{HashMap, HashSet};
use std::mem::replace;

use glam::{Affine2, Vec2};
use taffeta_render::Wrap;

use super::statements::{self, first_word};
use crate::error::{Result, excerpt};
use crate::model::Part;
use crate::model::paint::Paint;
use crate::model::references::References;
use crate::{limits, source};

/// What an MTL says of one material.
#[derive(Default)]
struct Entry {
    color: Option<[f32; 3]>,
    /// The options and the path.
    map: Option<String>,
    /// Paths in an MTL start at its own folder.
    folder: String,
    has_holes: bool,
}

/// A paint for each material that the OBJ uses, from the files of its `mtllib` lines.
pub(super) fn paints(
    used: &[Part],
    libraries: &[String],
    references: &mut References,
) -> Vec<Paint> {
    let mut entries: HashMap<_, Option<Entry>> =
        used.iter().map(|part| (part.name(), None)).collect();
    let (mut seen, mut has_all) = (HashSet::new(), true);
    for file in libraries.iter().flat_map(|line| file_names(line)).filter(|file| seen.insert(*file))
    {
        if let Err(error) = read(file, &mut entries, references) {
            references.warn(format!("materials are left out: {error}"));
            has_all = false;
        }
    }
    let paint = |part: &Part| {
        let entry = entries[part.name()].as_ref();
        // Blender writes `None` and `(null)` for faces without a material.
        if entry.is_none()
            && has_all
            && !seen.is_empty()
            && !["None", "(null)"].contains(&part.name())
        {
            references.warn(format!("material `{}` is in no MTL file", excerpt(part.name())));
        }
        let mut paint = entry.map(|entry| entry.paint(references)).unwrap_or_default();
        paint.material.name = part.name().into();
        paint
    };
    used.iter().map(paint).collect()
}

/// A line may name several files, and a name may hold spaces.
fn file_names(line: &str) -> impl Iterator<Item = &str> {
    let ends = line.match_indices(char::is_whitespace).map(|space| space.0).filter(|&end| {
        let name = line[..end].strip_suffix('"').unwrap_or(&line[..end]).as_bytes();
        name.last_chunk::<4>().is_some_and(|extension| extension.eq_ignore_ascii_case(b".mtl"))
    });
    let names =
        ends.chain([line.len()]).scan(0, |start, end| Some(&line[replace(start, end)..end]));
    names.map(unquoted).filter(|name| !name.is_empty())
}

fn unquoted(path: &str) -> &str {
    path.trim().trim_matches('"')
}

fn read(
    file: &str,
    entries: &mut HashMap<&str, Option<Entry>>,
    references: &mut References,
) -> Result<()> {
    let files_before = references.files.len();
    let bytes = references.read(file, &limits::MTL_FILE)?;
    // Many spellings lead to one file.
    if references.files.len() == files_before && !file.starts_with("data:") {
        return Ok(());
    }
    let folder = file.rfind(['/', '\\']).map_or("", |slash| &file[..=slash]);
    let mut name = String::new();
    statements::each(&source::decode_escaping(&bytes, &limits::MTL_FILE)?, |_, keyword, rest| {
        let keyword = keyword.to_ascii_lowercase();
        if keyword == "newmtl" {
            name = rest.into();
        }
        let Some(entry) = entries.get_mut(name.as_str()) else { return Ok(()) };
        let entry = entry.get_or_insert_default();
        match keyword.as_str() {
            "kd" => {
                entry.color = color(rest);
                if entry.color.is_none() {
                    let (name, rest) = (excerpt(&name), excerpt(rest));
                    references
                        .warn(format!("the colour of material `{name}` is left out: `Kd {rest}`"));
                }
            }
            "map_kd" => (entry.map, entry.folder) = (Some(rest.into()), folder.into()),
            "map_d" => entry.has_holes = true,
            _ => {}
        }
        Ok(())
    })
}

fn color(text: &str) -> Option<[f32; 3]> {
    // Commas are decimal where spaces part the numbers, and otherwise part them.
    let is_list =
        text.contains(", ") || !text.contains(char::is_whitespace) && text.matches(',').count() > 1;
    let text = text.replace(',', if is_list { " " } else { "." });
    let color = match leading_numbers(text.trim()).0[..] {
        [grey] => [grey; 3],
        [r, g, b] => [r, g, b],
        _ => return None,
    };
    let full = super::full_brightness(color.into_iter())?;
    Some(color.map(|channel| (channel / full).clamp(0.0, 1.0)))
}

/// Up to three numbers, and what follows them.
fn leading_numbers(mut text: &str) -> (Vec<f32>, &str) {
    let mut numbers = Vec::new();
    while let (word, rest) = first_word(text)
        && let Ok(number @ -1e9..=1e9) = word.parse::<f32>()
        && numbers.len() < 3
    {
        numbers.push(number);
        text = rest;
    }
    (numbers, text)
}

impl Entry {
    fn paint(&self, references: &mut References) -> Paint {
        let mut paint = Paint::default();
        if let Some(map) = &self.map {
            let path = unquoted(read_options(map, &mut paint));
            let is_relative = !path.starts_with(['/', '\\']) && !path.contains(':');
            let folder = if is_relative { self.folder.as_str() } else { "" };
            let bytes = references.read(&format!("{folder}{path}"), &limits::TEXTURE_FILE);
            paint.material.texture = references.texture(path, bytes);
        }
        // Beside a texture, exporters write a colour that they do not show: grey, or black.
        match paint.material.texture {
            Some(_) => paint.material.alpha_cutoff = self.has_holes.then_some(0.5),
            None => paint.material.color = self.color,
        }
        paint
    }
}

/// Returns what follows the options: the path.
fn read_options<'a>(mut text: &'a str, paint: &mut Paint) -> &'a str {
    let (mut offset, mut scale) = (Vec2::ZERO, Vec2::ONE);
    loop {
        let (option, rest) = first_word(text);
        text = match option {
            "-o" | "-s" | "-t" | "-mm" | "-bm" | "-boost" | "-texres" => {
                let (numbers, rest) = leading_numbers(rest);
                for (axis, number) in (0..2).zip(numbers) {
                    match option {
                        "-o" => offset[axis] = number,
                        "-s" => scale[axis] = number,
                        _ => {}
                    }
                }
                rest
            }
            "-clamp" | "-blendu" | "-blendv" | "-cc" | "-imfchan" | "-type" | "-colorspace" => {
                let (value, rest) = first_word(rest);
                if (option, value) == ("-clamp", "on") {
                    paint.material.wrap = [Wrap::Clamp; 2];
                }
                rest
            }
            _ => break,
        };
    }
    paint.placement = Affine2::from_scale_angle_translation(scale, 0.0, offset);
    text
}
