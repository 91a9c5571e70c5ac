//! The scene on show: its world, and everything about it that the user can change.

use std::collections::{HashSet, VecDeque};
use std::mem::{Discriminant, discriminant};

use taffeta::{ClothId, Fabric, Gpu, Result, Warning, Wind, World};
use taffeta_render::Look;
use taffeta_scene::Scene;
use web_time::Instant;

use crate::grab::Grab;
use crate::orbit::Orbit;
use crate::pacing::Allowance;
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
    pub paused: bool,
    /// The wind that blows when it is on.
    pub wind: Wind,
    pub wind_on: bool,
    /// What the sliders show. It runs ahead of the world while one is dragged.
    pub draft: Option<Material>,
    allowance: Allowance,
    last_frame: Option<Instant>,
    /// The ticks of each frame whose cost is not yet known.
    unpriced: VecDeque<u32>,
    /// The kinds of warning about the whole world that have come up.
    told: HashSet<Discriminant<Warning>>,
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
            unpriced: VecDeque::new(),
            told: HashSet::new(),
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
        let Some(last) = self.last_frame.replace(now) else { return self.run(0.0) };
        let elapsed = (now - last).as_secs_f64();
        let interval_ms = elapsed as f32 * 1000.0;
        self.timings.interval.push(interval_ms);
        self.price_ticks(interval_ms);
        if self.paused {
            self.timings.compute = Average::default();
            return Ok(());
        }
        let granted = self.allowance.grant(elapsed);
        self.timings.real.push(interval_ms);
        self.timings.simulated.push(granted as f32 * 1000.0);
        self.run(granted)
    }

    /// Makes the next frame take no simulated time, however late it comes.
    pub fn skip_time(&mut self) {
        self.last_frame = None;
    }

    fn run(&mut self, seconds: f64) -> Result<()> {
        self.unpriced.push_back(self.world.advance(seconds)?);
        Ok(())
    }

    /// The world gives one GPU time for each call that advanced it, in order.
    fn price_ticks(&mut self, interval_ms: f32) {
        let costs = match self.world.gpu().has_timestamps() {
            true => self.world.take_gpu_times().into_iter().map(Some).collect(),
            false => vec![None],
        };
        for cost in costs {
            let Some(ticks) = self.unpriced.pop_front() else { break };
            self.allowance.observe(ticks, cost, interval_ms);
            if let Some(ms) = cost {
                self.timings.compute.push(ms);
            }
        }
    }

    /// Those worth showing. One about the whole world may come in every frame, and is shown once.
    pub fn take_warnings(&mut self) -> Vec<Warning> {
        let mut warnings = self.world.take_warnings();
        // Nearly every cloth is softened, and the panel says by how much.
        warnings.retain(|warning| !matches!(warning, Warning::Softened { .. }));
        warnings.retain(|it| it.cloth().is_some() || self.told.insert(discriminant(it)));
        warnings
    }

    pub fn toggle_pause(&mut self) {
        self.paused ^= true;
        // Paused frames are shorter, so shares of a mixed interval would be wrong.
        self.timings = Timings::default();
    }

    pub fn reset(&mut self) -> Result<()> {
        self.grab.release(&mut self.world);
        self.world.reset()?;
        self.apply_wind()
    }

    /// Starts again with another clip, and with the fabric and the wind that the user has set.
    pub fn start_clip(&mut self, character: usize, clip: Option<usize>) -> Result<(), String> {
        let mut scene = self.scene.clone();
        let world = scene.choose_clip(character, clip).and_then(|()| scene.build(self.world.gpu()));
        (self.world, self.scene) = (world.map_err(|error| error.to_string())?, scene);
        self.grab = Grab::Idle;
        self.unpriced.clear();
        self.skip_time();
        self.orbit.fit_again();
        self.apply_wind().and_then(|()| self.apply_draft()).map_err(|error| error.to_string())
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
        self.allowance.forget();
        // The costs still to come are those of the old fabric.
        self.unpriced.iter_mut().for_each(|ticks| *ticks = 0);
        result
    }

    pub fn has_cloth(&self) -> bool {
        self.world.cloths().next().is_some()
    }

    pub fn has_springs(&self) -> bool {
        self.fabric_cloths().count() < self.world.cloths().count()
    }

    /// The stiffness that the first fabric cloth gets at its quality.
    pub fn delivered(&self) -> Option<Fabric> {
        self.world.cloth_info(self.fabric_cloths().next()?).ok()?.delivered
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
            // Toward the usual eye, so that hanging cloth turns up into the light.
            wind.velocity = [1.2, 0.0, 1.6];
            wind.gust = 0.6;
        }
        if self.has_springs() {
            wind.breeze = 0.018;
        }
        wind
    }
}
