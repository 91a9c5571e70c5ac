//! One `[[rope]]`.

use taffeta::{Mesh, Rope};
use taffeta_keys::{Garment, Measure, refuse_given};

use super::character::Wearer;
use super::library::Library;
use super::names;
use super::piece::Piece;
use super::selections::{Frames, Selected, Selector};
use super::stitches::Stitcher;
use crate::error::{Error, Result, Under};
use crate::file::keys::RopeKeys;
use crate::{ClothModel, Model, SceneCloth};

/// `table` is its place among the cloths and then the ropes.
pub(super) fn rope(
    (table, keys): (usize, &RopeKeys),
    frames: Frames,
    stitcher: &mut Stitcher,
    library: &mut Library,
) -> Result<SceneCloth> {
    let known = Vec::from_iter(frames.characters.iter().map(|it| it.name.as_str()));
    let worn_by = keys.worn_by.as_ref().map(|it| names::chosen("character", it, &known));
    let worn_by = worn_by.transpose().under("worn_by")?.flatten();
    let wearer: Option<&Wearer> = worn_by.map(|place| &frames.characters[place]);

    let (given, mut model) = strands(keys, library)?;
    let mut rope = keys.shared.finish(given)?;
    // A file's groups and colours are those of its own vertices.
    if keys.shared.segments.is_some() || keys.shared.bundle.is_some() {
        let pins = keys.pin.iter().flatten().enumerate();
        for (index, pin) in pins {
            let selection = &pin.shared.selection;
            let own = [
                ("group", pin.named.group.is_some()),
                ("color", selection.color.is_some()),
                ("material", selection.material.is_some()),
            ];
            refuse_given(
                &own,
                "this key is not for a rope with `segments` or a `bundle`; try `roots`",
            )
            .under(index)
            .under("pin")?;
        }
        model = None;
    }
    let colors = model.as_ref().and_then(Model::colors).map(Vec::from);
    let piece = Piece { colors, model, ..Piece::plain(Mesh::new(rope.points.clone(), Vec::new())) };
    let wear = match wearer {
        Some(wearer) => {
            wearer.placement.apply(&mut rope.points)?;
            let joint = keys.shared.wear.skin_joint.as_ref().map(|name| wearer.joint(name));
            Some(keys.shared.wear.wear(Garment {
                vertices: rope.points.len(),
                colors: piece.colors.as_deref(),
                has_pins: keys.pin.iter().flatten().any(|pin| !pin.shared.is_attachment()),
                skin: None,
                skin_joint: joint.transpose().under("skin_joint")?,
            })?)
        }
        None => keys.shared.wear.refuse_unworn().map(|()| None)?,
    };

    let worn = wearer.zip(wear.as_ref());
    let measure = worn.map(|(wearer, wear)| || wear.distances(&rope.points, &wearer.collider));
    let mut selector = Selector::new(None, &piece, &piece.mesh.positions);
    selector.target.strands = &rope.lines;
    selector.target.scale = wearer.map_or(1.0, |wearer| wearer.placement.scale);
    selector.target.measure = measure.as_ref().map(|measure| measure as Measure);
    let Selected { pins, frames, pinned, .. } =
        selector.pins_and_regions((&keys.pin, &None), wearer, frames)?;
    stitcher.select_on(table, &selector);
    rope.pins = pins;
    match worn {
        Some((wearer, wear)) => wear.validate_rope(&rope, &wearer.collider)?,
        None => rope.validate()?,
    }
    let (copies, copy_spacing) =
        wearer.map_or((1, [0.0; 2]), |it| (it.copies.count, it.copies.spacing));
    let mesh_file = keys.mesh.as_deref().and_then(|path| library.file(path));
    Ok(SceneCloth {
        mesh_file,
        copies,
        copy_spacing,
        worn_by,
        wear,
        frames,
        ..SceneCloth::new(ClothModel::Rope(rope), pinned)
    })
}

/// As they are given, with their model if they have one.
fn strands(keys: &RopeKeys, library: &mut Library) -> Result<(Rope, Option<Model>)> {
    match (keys.shared.given(), &keys.mesh) {
        (Some(rope), None) => keys.model.refuse_all().map(|()| (rope, None)),
        (None, Some(path)) => {
            refuse_given(&[("lines", keys.shared.lines.is_some())], "this key is for `points`")?;
            let model = library.strands(path, &keys.model)?;
            let lines = model.lines().iter().map(Vec::from).collect();
            Ok((Rope::with_lines(model.mesh().positions.clone(), lines), Some(model)))
        }
        _ => Err(Error::invalid("needs one shape: either `points` or `mesh`")),
    }
}
