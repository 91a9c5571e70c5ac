//! The format that a file's name asks for.

use std::path::Path;

use anyhow::{Result, bail, ensure};
use taffeta_scene::Numbering;

use crate::usd;

pub struct Format(pub(crate) Kind);

pub(crate) enum Kind {
    Glb,
    Usd(usd::Encoding),
    Pc2,
    Npz,
    Obj,
    ObjSequence(Numbering),
    Png,
    Gif,
}

impl Format {
    pub fn of(path: &Path) -> Result<Self> {
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        let numbering = path.file_name().and_then(Numbering::of);
        let is_numbered = numbering.is_some();
        let format = match extension.to_str() {
            Some("glb") => Kind::Glb,
            Some("usdc" | "usd") => Kind::Usd(usd::Encoding::Binary),
            Some("usda") => Kind::Usd(usd::Encoding::Text),
            Some("pc2") => Kind::Pc2,
            Some("npz") => Kind::Npz,
            Some("obj") => numbering.map_or(Kind::Obj, Kind::ObjSequence),
            Some("png") => Kind::Png,
            Some("gif") => Kind::Gif,
            _ => bail!(
                "the extension picks the format, and must be .glb, .usdc, .usda, .pc2, .npz, .obj, \
                 .png or .gif"
            ),
        };
        ensure!(
            !is_numbered || matches!(format, Kind::ObjSequence(_)),
            "only .obj is written as numbered files; take the frame's number (#### or %04d) out of \
             the name. A .png is the last frame, and a .gif has them all"
        );
        Ok(Self(format))
    }

    pub fn holds_meshes(&self) -> bool {
        matches!(self.0, Kind::Glb | Kind::Usd(_) | Kind::Obj | Kind::ObjSequence(_))
    }
}
