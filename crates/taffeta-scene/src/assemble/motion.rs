//! The `motion` of a collider or a pin.

use taffeta::{Ending, Keyframe, Motion};

use crate::error::Result;
use crate::file::keys::{EndingName, KeyframeKeys, MotionKeys};

pub(super) fn motion(keys: &MotionKeys) -> Result<Motion> {
    let keyframe = |keys: &KeyframeKeys| {
        Keyframe::new(keys.time, keys.translate, keys.rotate.map(f32::to_radians))
    };
    let mut keyframes: Vec<Keyframe> = keys.keyframes.iter().map(keyframe).collect();
    Motion::new(keyframes.clone(), Ending::Hold).validate()?;
    // One keyframe says where to be by then, not where to be from the start.
    if keyframes[0].time > 0.0 && keyframes.len() == 1 {
        keyframes.insert(0, Keyframe::default());
    }
    let ending = match keys.ending {
        Some(EndingName::Hold) | None => Ending::Hold,
        Some(EndingName::Repeat) => Ending::Repeat,
        Some(EndingName::Continue) => Ending::Continue,
    };
    let motion = Motion::new(keyframes, ending);
    motion.validate()?;
    Ok(motion)
}
