//! One `[[particles]]`.

use taffeta::{Dimensions, ParticleStart, Particles};

use super::{assign, positive, refuse_given};
use crate::error::{Error, Result, Under};
use crate::file::OneOr;
use crate::file::keys::ParticleKeys;

pub(super) fn set(mut keys: ParticleKeys) -> Result<Particles> {
    let dimensions = match keys.dimensions {
        Some(2) => Dimensions::Two,
        Some(3) | None => Dimensions::Three,
        Some(other) => {
            let cause = format!("expected 2 or 3, found {other}");
            return Err(Error::invalid(cause).under("dimensions"));
        }
    };
    let mut particles = Particles::new(dimensions, start(&mut keys)?);
    let walls = keys.walls.map(|walls| [walls.min, walls.max]);
    let both = [("radius", keys.radius.is_some() && keys.half_size.is_some())];
    refuse_given(&both, "give either `radius` or `half_size`")?;
    let radius = keys.radius.map(|radius| positive(radius, " m")).transpose().under("radius")?;
    let half_size = keys.half_size.as_ref().map(OneOr::each).or(radius.map(|radius| [radius; 3]));
    particles.start_box = keys.start_box.map(|corners| [corners.min, corners.max]);
    assign(&mut particles.collide, keys.collide);
    assign(&mut particles.mass, keys.mass);
    assign(&mut particles.friction, keys.friction);
    assign(&mut particles.walls, walls);
    assign(&mut particles.half_size, half_size);
    assign(&mut particles.restitution, keys.restitution);
    particles.validate()?;
    Ok(particles)
}

fn start(keys: &mut ParticleKeys) -> Result<ParticleStart> {
    let Some(positions) = keys.positions.take() else {
        let velocities = [("velocities", keys.velocities.is_some())];
        refuse_given(&velocities, "velocities need `positions` too")?;
        return Ok(ParticleStart::Scattered {
            count: keys
                .count
                .ok_or_else(|| Error::invalid("needs either `count` or `positions`"))?,
            speed: keys.speed.as_ref().map_or([0.0; 2], OneOr::each),
            seed: keys.seed.unwrap_or(0),
        });
    };
    refuse_given(
        &[
            ("count", keys.count.is_some()),
            ("seed", keys.seed.is_some()),
            ("speed", keys.speed.is_some()),
            ("start_box", keys.start_box.is_some()),
        ],
        "this key is for scattered particles, and these have `positions`",
    )?;
    let at_rest = || vec![[0.0; 3]; positions.len()];
    Ok(ParticleStart::Given {
        velocities: keys.velocities.take().unwrap_or_else(at_rest),
        positions,
    })
}
