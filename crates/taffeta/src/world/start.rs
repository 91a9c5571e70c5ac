//! What happens before the first frame, while time stands at 0: characters dress, and cloth settles.

use super::World;
use crate::characters::Dressing;
use crate::maps::SortedMap;
use crate::surface::Tick;
use crate::{ColliderId, Result};
use litemap::LiteMap;

/// In s: how long a dressed character stands still, for its garments to catch up.
const EASING: f64 = 0.05;

impl World {
    /// Lays the world out, and starts whatever is new in it.
    pub(super) fn get_ready(&mut self) -> Result<()> {
        self.pack()?;
        if !self.is_ready {
            self.start()?;
            self.is_ready = true;
        }
        Ok(())
    }

    fn start(&mut self) -> Result<()> {
        if self.ticks() > 0 {
            return self.put_garments_on();
        }
        // It starts alike whether or not it was looked at while things were being added.
        self.garments.values_mut().for_each(|garment| garment.is_on = false);
        if std::mem::take(&mut self.has_run_early) {
            self.undo_early_ticks()?;
        }
        for cloth in Vec::from_iter(self.cloths()) {
            let news =
                self.starts_behind_planes(cloth).filter(|_| self.contact_watch.is_news(cloth));
            self.warnings.extend(news);
        }
        self.dress()?;
        for _ in 0..self.ticks_in(self.settings.settle.into()) {
            self.colliders.values_mut().for_each(|track| track.wait(None));
            self.tick_early(self.inputs())?;
        }
        Ok(())
    }

    fn ticks_in(&self, seconds: f64) -> u32 {
        (seconds * f64::from(self.settings.tick_rate) - 1e-4).ceil() as u32
    }

    /// Puts each garment on its wearer at rest, and moves that into its first pose. Nothing acts on
    /// the cloth but the body, and it keeps no speed, so it changes no more than it must.
    fn dress(&mut self) -> Result<()> {
        let mut dressings: LiteMap<ColliderId, Dressing> = LiteMap::new();
        for (&wearer, track) in &mut self.colliders {
            let is_wearer = self.garments.values().any(|it| it.wearer == wearer && it.fits_rest);
            let Some(actor) = track.actor.as_mut().filter(|_| is_wearer) else { continue };
            if let Some(dressing) = actor.dressing() {
                actor.stand(actor.dressed(&dressing, 0.0));
                dressings.insert(wearer, dressing);
            }
        }
        self.put_garments_on()?;
        let Some(longest) = dressings.values().map(|it| it.seconds).reduce(f64::max) else {
            return Ok(());
        };
        for tick in 1..=self.ticks_in(longest + EASING) {
            let seconds = self.clock.seconds(tick.into());
            for (id, track) in &mut self.colliders {
                track.wait(dressings.get(id).map(|dressing| (dressing, seconds)));
            }
            self.tick_early(Tick { gravity: [0.0; 3], air_density: 0.0, ..self.inputs() })?;
            self.surface.halt(&self.gpu);
        }
        self.colliders.values_mut().for_each(|track| track.wait(None));
        self.undo_early_ticks()
    }

    /// A tick that takes no time, once the colliders have had theirs.
    fn tick_early(&mut self, inputs: Tick) -> Result<()> {
        self.has_run_early = true;
        self.keep_pace()?;
        self.submit_tick(inputs, 0.0, false);
        Ok(())
    }

    /// Puts all but the garments back at their start.
    fn undo_early_ticks(&mut self) -> Result<()> {
        self.surface.put_back(&self.gpu, |cloth| !self.garments.contains_key(&cloth));
        self.constraints.take_hold_anew(|cloth| !self.garments.contains_key(&cloth));
        self.mend_stitches(&|_| true);
        self.fabric.set_motions(&[]);
        self.packed = !self.remembers_steps();
        let mut simulated = self.particles.values().filter(|set| set.description.simulated);
        simulated.try_for_each(|set| set.rewind(&self.gpu))?;
        self.pack()
    }
}
