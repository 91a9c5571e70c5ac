//! Continuous collision detection, which lets a step stand only if no two features meet along it.
//!
//! `detect` follows each pair along its corrected displacements. Those that would still meet join
//! impact `zones` (Provot, 1997), each of which moves as one. A zone here translates and does not
//! turn. Only relative motion counts, so speed does not trouble it. One workgroup merges all zones.

use super::layout::Setup;
use super::spread::Spread;
use super::stages::Bindings;
use crate::gpu::{Recorder, Stage, wgsl};

pub(super) struct Ccd {
    detect: Stage,
    merge: Stage,
    recheck: Stage,
    settle: Stage,
}

impl Ccd {
    pub fn new(bindings: &Bindings) -> Self {
        let stage = |name| bindings.stage(wgsl!(contact::ccd::zones), name, &[]);
        Self {
            detect: stage("contact_ccd"),
            merge: stage("contact_merge"),
            recheck: stage("contact_recheck"),
            settle: stage("contact_settle"),
        }
    }

    pub fn record(&self, recorder: &mut Recorder, setup: &Setup, spread: Spread) {
        recorder.groups(&self.detect, [spread.pairs, 1]);
        for _ in 0..setup.spread_rounds.max(recorder.is_survey().into()) {
            recorder.groups(&self.merge, [1, 1]);
            recorder.groups(&self.recheck, [spread.recheck, 1]);
        }
        recorder.groups(&self.settle, [1, 1]);
    }
}

#[test]
fn what_there_is_no_time_to_check_is_held_still_with_a_warning() -> crate::Result<()> {
    use crate::{Cloth, Gpu, Mesh, Settings, Warning, World};
    let gpu = Gpu::with_default_limits()?;
    // A sheet is thrown at a pinned one, so hard that pushes alone cannot stop it.
    let settings = Settings { gravity: [0.0, -2000.0, 0.0], ..Settings::default() };
    let mut world = World::new(&gpu, settings)?;
    let mut floor = Cloth::new(Mesh::grid([1.0; 2], [3; 2])?);
    floor.pins.push(crate::Pin::vertices(0..9));
    let mut sheet = Cloth::new(Mesh::grid([0.2; 2], [5; 2])?);
    sheet.mesh.positions.iter_mut().for_each(|at| at[1] = 0.2 + 0.5 * at[0]);
    let [_, sheet] = [world.add_cloth(&floor)?, world.add_cloth(&sheet)?];
    for (most_effort, gives_way) in [(1 << 15, false), (1, true)] {
        world.reset()?;
        world.step(0)?;
        let contact = world.contact.as_mut().unwrap();
        contact.setup.most_effort = most_effort;
        gpu.write(&contact.uniform, 0, &[contact.setup]);
        world.step(3)?;
        let frame = world.read_cloths()?.wait()?;
        assert!(frame.positions(sheet)?.iter().all(|at| at[1] > 0.0), "it went through");
        world.wait()?;
        let is_overload = |it: &Warning| matches!(it, Warning::ContactOverload { .. });
        assert_eq!(world.take_warnings().iter().any(is_overload), gives_way);
    }
    Ok(())
}
