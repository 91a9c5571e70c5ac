//! The scene on show: its world, and everything about it that the user can change.

use taffeta::{ClothId, Fabric, Gpu, Result, Wind, World};
use taffeta_render::Look;
use taffeta_scene::Scene;
use web_time::Instant;

use crate::grab::Grab;
use crate::orbit::Orbit;
use crate::pacing::{Allowance, COMPUTE_BUDGET_MS, INTERVAL_BUDGET_MS};
use crate::timings::{Average, Timings};

/// What the fabric solver is given for every cloth that it runs.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Material {
    pub fabric: Fabric,
    pub quality: f32,
}

pub(crate) struct Stage {
    pub scene: Scene,
    pub world: World,
    pub look: Look,
    pub orbit: Orbit,
    pub grab: Grab,
    pub timings: Timings,
    pub allowance: Allowance,
    pub paused: bool,
    /// The wind that blows when it is on.
    pub wind: Wind,
    pub wind_on: bool,
    /// What the sliders show. It runs ahead of the world while one is dragged.
    pub draft: Option<Material>,
    last_frame: Option<Instant>,
}

impl Stage {
    pub fn new(gpu: &Gpu, scene: Scene) -> Result<Self, taffeta_scene::Error> {
        let world = scene.build(gpu)?;
        let wind = world.settings().wind;
        let wind_on = wind.velocity != [0.0; 3] || wind.breeze != 0.0;
        let mut stage = Self {
            look: scene.look.clone(),
            orbit: Orbit::default(),
            grab: Grab::Idle,
            timings: Timings::default(),
            allowance: Allowance::new(world.settings().tick_rate),
            paused: false,
            wind,
            wind_on,
            draft: None,
            last_frame: None,
            scene,
            world,
        };
        stage.draft = stage.material();
        if !wind_on {
            stage.wind = stage.gentle_wind();
        }
        Ok(stage)
    }

    /// Runs the simulation up to now, or as far as the GPU can afford.
    pub fn advance(&mut self) -> Result<()> {
        let now = Instant::now();
        let elapsed = self.last_frame.replace(now).map(|last| (now - last).as_secs_f64());
        let interval_ms = elapsed.map(|seconds| seconds as f32 * 1000.0);
        let compute_times = self.world.take_gpu_times();
        if let Some(ms) = interval_ms {
            self.timings.interval.push(ms);
        }
        if self.paused {
            self.timings.compute = Average::default();
            return Ok(());
        }

        for ms in compute_times {
            self.timings.compute.push(ms);
            self.allowance.observe(ms / COMPUTE_BUDGET_MS);
        }
        let (Some(elapsed), Some(interval_ms)) = (elapsed, interval_ms) else {
            return self.world.advance(0.0).map(drop);
        };
        if !self.world.gpu().has_timestamps() {
            self.allowance.observe(interval_ms / INTERVAL_BUDGET_MS);
        }
        let granted = self.allowance.grant(elapsed);
        self.timings.real.push(interval_ms);
        self.timings.simulated.push(granted as f32 * 1000.0);
        self.world.advance(granted).map(drop)
    }

    pub fn reset(&mut self) -> Result<()> {
        self.grab.release(&mut self.world);
        self.world.reset()?;
        self.apply_wind()
    }

    pub fn apply_wind(&mut self) -> Result<()> {
        self.world.set_wind(if self.wind_on { self.wind } else { Wind::default() })
    }

    /// Gives the draft to every fabric cloth. If the engine refuses, the sliders go back.
    pub fn apply_draft(&mut self) -> Result<()> {
        let (Some(draft), Some(current)) = (self.draft, self.material()) else {
            return Ok(());
        };
        if draft == current {
            return Ok(());
        }
        let cloths: Vec<_> = self.fabric_cloths().collect();
        let result = cloths.into_iter().try_for_each(|cloth| {
            if draft.fabric != current.fabric {
                self.world.set_fabric(cloth, draft.fabric)?;
            }
            if draft.quality != current.quality {
                self.world.set_quality(cloth, draft.quality)?;
            }
            Ok(())
        });
        self.draft = self.material();
        // A tick may now cost many times more.
        self.allowance = Allowance::new(self.world.settings().tick_rate);
        result
    }

    pub fn has_springs(&self) -> bool {
        self.fabric_cloths().count() < self.world.cloths().count()
    }

    fn fabric_cloths(&self) -> impl Iterator<Item = ClothId> {
        self.world
            .cloths()
            .filter(|&id| self.world.cloth_info(id).is_ok_and(|info| info.fabric.is_some()))
    }

    /// That of the first fabric cloth.
    fn material(&self) -> Option<Material> {
        let info = self.world.cloth_info(self.fabric_cloths().next()?).ok()?;
        Some(Material { fabric: info.fabric?, quality: info.quality })
    }

    /// Something to switch on in a scene that has no wind of its own.
    fn gentle_wind(&self) -> Wind {
        let mut wind = Wind::default();
        if self.draft.is_some() {
            wind.velocity = [1.2, 0.0, -1.6];
            wind.gust = 0.6;
        }
        if self.has_springs() {
            wind.breeze = 0.018;
        }
        wind
    }
}
