//! The arrays of cloths and colliders, by name. Those of many things follow each other.

use std::ops::Range;

use bytemuck::{Pod, cast_slice};

use crate::error::{Error, Result};
use crate::session::Session;

fn append<T: Pod>(bytes: &mut Vec<u8>, items: &[T]) {
    bytes.extend_from_slice(cast_slice(items));
}

pub fn of_cloths(session: &mut Session, places: Range<usize>, name: &str) -> Result<Vec<u8>> {
    let mut all = Vec::new();
    for place in places {
        let (id, out) = (session.cloth(place)?, &mut all);
        match name {
            "positions" => append(out, session.frame()?.positions(id)?),
            "normals" => append(out, session.frame()?.normals(id)?),
            "velocities" => append(out, session.velocities(place)?),
            "start" => append(out, session.world().cloth_info(id)?.start),
            "triangles" => match session.torn(id)? {
                Some(torn) => append(out, &torn.triangles),
                None => append(out, session.world().cloth_info(id)?.triangles),
            },
            "parents" => append(out, &session.torn(id)?.unwrap_or_default().parents),
            "can_tear" => out.push((session.world().cloth_info(id)?.room_to_tear > 0).into()),
            "pinned" => append(out, session.world().cloth_info(id)?.pinned),
            "is_asleep" => out.push(session.world().cloth_info(id)?.is_asleep.into()),
            "pin_forces" => append(out, session.forces()?.pin_forces(id)?),
            "held" => append(out, session.forces()?.held_forces(id)?.0),
            "held_forces" => append(out, session.forces()?.held_forces(id)?.1),
            "edges" => append(out, session.edges(place)?.ends()),
            "strain" => {
                let positions = session.frame()?.positions(id)?.to_vec();
                append(out, &session.edges(place)?.strain(&positions)?);
            }
            _ => return Err(Error::value(format!("a cloth has no array `{name}`"))),
        }
    }
    Ok(all)
}

pub fn of_colliders(session: &mut Session, places: Range<usize>, name: &str) -> Result<Vec<u8>> {
    let mut all = Vec::new();
    for place in places {
        let (id, out) = (session.collider(place)?, &mut all);
        match name {
            "pose" => {
                let has_mass = session.world().collider_info(id)?.collider.mass.is_some();
                let pose = if has_mass {
                    session.solid_state(place)?.pose
                } else {
                    session.pose(place)?
                };
                append(out, &[&pose.position[..], &pose.rotation].concat());
            }
            "velocity" => append(out, &session.solid_state(place)?.velocity),
            "angular_velocity" => append(out, &session.solid_state(place)?.angular_velocity),
            "impulse" => append(out, &session.take_impulse(place)?),
            "force" => append(out, &session.forces()?.force(id)?),
            "torque" => append(out, &session.forces()?.torque(id)?),
            _ => return Err(Error::value(format!("a collider has no array `{name}`"))),
        }
    }
    Ok(all)
}
