//! A cloth that is sewn from a pattern.

use taffeta::Obstacles;
use taffeta_pattern::{Garment, Pattern};

use crate::ClothKeys;
use crate::error::{Error, Result, Under, positive, refuse_given};

impl<Name> ClothKeys<Name> {
    /// Places the pattern's panels, and sews them. The two will then be made `growth` times as large.
    pub fn sew(&self, mut pattern: Pattern, around: &Obstacles, growth: f32) -> Result<Garment> {
        let placing = [
            ("at_joint", self.wear.at_joint.is_some()),
            ("clearance", self.wear.clearance.is_some()),
        ];
        refuse_given(
            &placing,
            "a `pattern` is sewn where its panels lie; move those by `translate`",
        )?;
        let resting = [
            ("rest_uvs", self.rest_uvs.is_some()),
            ("rest_shape", self.rest_shape.is_some()),
            ("warp", self.warp.is_some()),
        ];
        refuse_given(&resting, "the flat panels of a `pattern` decide this")?;
        let edge_length = self.edge_length.unwrap_or(Pattern::DEFAULT_EDGE_LENGTH);
        let edge_length = positive(edge_length, " m").under("edge_length")?;
        let placement = self.placement.placement()?;
        pattern.place(placement.scale.into(), placement.rigid());
        let sides = pattern.panels().iter().flat_map(|panel| panel.size());
        let longest = sides.fold(0.0, f64::max) as f32 * growth;
        if edge_length > longest {
            let expected = format!("at most the largest panel's {longest:.3} m");
            return Err(Error::mismatch(expected, edge_length)).under("edge_length");
        }
        match self.sewn {
            Some(false) => pattern.loose_panels(edge_length / growth),
            _ => pattern.garment(edge_length / growth, around),
        }
        .under("pattern")
    }
}

impl From<taffeta_pattern::Error> for Error {
    fn from(error: taffeta_pattern::Error) -> Self {
        match error {
            taffeta_pattern::Error::Engine(cause) => cause.into(),
            other => Self::invalid(other.to_string()),
        }
    }
}
