//! The keys of worn cloth: `fit`, `max_distance` and `backstop`.

use taffeta::{Fit, MaxDistance, Wear};

use super::character::Wearer;
use super::piece::Piece;
use super::{cloth, not_negative, refuse_given};
use crate::error::{Error, Result, Under};
use crate::file::OneOr;
use crate::file::keys::{ChannelName, ClothKeys, FitName, MaxDistanceKeys};

pub(super) fn refuse_unworn(keys: &ClothKeys) -> Result<()> {
    let given = [
        ("fit", keys.fit.is_some()),
        ("max_distance", keys.max_distance.is_some()),
        ("backstop", keys.backstop.is_some()),
    ];
    refuse_given(&given, "this key is for cloth that is `worn_by` a character")
}

/// Some of the wearer's own parts with their skin, in the pose that the cloth is to fit.
pub(super) fn own_parts(keys: &ClothKeys, wearer: &Wearer) -> Result<Piece> {
    let reading = cloth::reading(keys);
    reading.refuse_conversion("a character's own part has the character's `unit` and `up`")?;
    let model = reading.select(&wearer.model, &[])?;
    let parts = model.character()?;
    let clip = wearer.character().clip.filter(|_| fit(keys) == Fit::Start);
    let mut piece = Piece::of(model);
    piece.mesh.positions = parts.positions(clip, 0.0)?;
    piece.skin = Some(parts.skin);
    Ok(piece)
}

pub(super) fn wear(keys: &ClothKeys, piece: &mut Piece) -> Result<Wear> {
    let mut wear = Wear::default();
    wear.fit = fit(keys);
    wear.skin = piece.skin.take();
    wear.backstop = keys.backstop.map(|it| not_negative(it, " m")).transpose().under("backstop")?;
    wear.max_distance = match &keys.max_distance {
        None => Ok(MaxDistance::Unlimited),
        Some(OneOr::One(all)) => not_negative(*all, " m")
            .map(|all| MaxDistance::Painted(vec![all; piece.mesh.positions.len()])),
        Some(OneOr::Many(table)) => varying_distance(table, keys, piece),
    }
    .under("max_distance")?;
    Ok(wear)
}

fn fit(keys: &ClothKeys) -> Fit {
    match keys.fit {
        None | Some(FitName::Rest) => Fit::Rest,
        Some(FitName::Start) => Fit::Start,
    }
}

fn varying_distance(
    keys: &MaxDistanceKeys,
    cloth: &ClothKeys,
    piece: &Piece,
) -> Result<MaxDistance> {
    match (keys.graded, keys.painted) {
        (Some(farthest), None) => {
            refuse_given(&[("channel", keys.channel.is_some())], "this key is for `painted`")?;
            if cloth.pin.as_ref().is_none_or(Vec::is_empty) {
                return Err(Error::invalid("it grows from the pins, and the cloth has none"))
                    .under("graded");
            }
            Ok(MaxDistance::Graded(not_negative(farthest, " m").under("graded")?))
        }
        (None, Some(most)) => {
            let most = not_negative(most, " m").under("painted")?;
            let channel = keys.channel.unwrap_or(ChannelName::Red) as usize;
            let colors = piece.colors().under("painted")?;
            Ok(MaxDistance::Painted(colors.iter().map(|color| most * color[channel]).collect()))
        }
        _ => Err(Error::invalid("needs either `graded` or `painted`")),
    }
}
