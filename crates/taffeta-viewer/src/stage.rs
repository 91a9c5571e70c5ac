//! The scene on show: its world, and everything about it that the user can change.

use std::collections::{HashSet, VecDeque};
use std::mem::{Discriminant, discriminant};

use taffeta::{ClothId, Fabric, Fit, Gpu, Result, Warning, Wind, World};
use taffeta_render::Look;
use taffeta_scene::Scene;
use web_time::Instant;

use crate::document::{Document, Keys, Tuning};
use crate::grab::Grab;
use crate::orbit::Orbit;
use crate::pacing::{self, Allowance};
use crate::timings::{Average, Timings};

/// What the fabric solver is given for every cloth that it runs.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Material {
    pub fabric: Fabric,
    pub quality: f32,
}

/// A world's first frame also compiles shaders and settles cloth, so it is kept out of the timings.
#[derive(Clone, Copy, PartialEq)]
enum FirstFrame {
    /// Nobody has asked which kernels it needs.
    Unprepared,
    Due,
    Submitted,
    Done,
}

pub(crate) struct Stage {
    pub document: Document,
    /// Where the document was last saved, as the panel says it.
    pub saved_as: Option<String>,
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
    /// The fabric, quality and clips that the panel has set.
    chosen: Tuning,
    /// The world then shows the scene as its file lays it out, and time stands still.
    editing: bool,
    first_frame: FirstFrame,
    allowance: Allowance,
    last_frame: Option<Instant>,
    /// The ticks of each frame whose cost is not yet known.
    unpriced: VecDeque<u32>,
    /// The kinds of warning about the whole world that have come up.
    told: HashSet<Discriminant<Warning>>,
}

impl Stage {
    pub fn new(gpu: &Gpu, document: Document) -> Result<Self, taffeta_scene::Error> {
        let scene = &document.scene;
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
            chosen: Tuning::default(),
            editing: false,
            first_frame: FirstFrame::Unprepared,
            saved_as: None,
            document,
            world,
        };
        stage.draft = stage.material();
        if !wind_on {
            stage.wind = stage.gentle_wind();
        }
        Ok(stage)
    }

    pub fn scene(&self) -> &Scene {
        &self.document.scene
    }

    pub fn is_editing(&self) -> bool {
        self.editing
    }

    /// All that the panel and the keys can change, as it is now.
    pub fn tuning(&self) -> Tuning {
        let mut calm = self.scene().settings.wind;
        (calm.velocity, calm.breeze) = ([0.0; 3], 0.0);
        let wind = Some(if self.wind_on { self.wind } else { calm });
        Tuning { wind, mode: Some(self.look.mode), ..self.chosen.clone() }
    }

    /// The scene file of what is on the screen.
    pub fn keys(&self) -> Result<Keys, String> {
        let mut keys = self.document.keys()?;
        self.tuning().write(self.scene(), &mut keys)?;
        Ok(keys)
    }

    pub fn on_screen(&self) -> Result<Document, String> {
        let (keys, origin) = (self.keys()?, self.scene().origin());
        if origin.overrides.is_empty() && keys.text() == *origin.text {
            return Ok(self.document.clone());
        }
        self.document.revised(&keys)
    }

    /// The name and the WGSL of each kernel that a new world needs. It answers once for each world.
    pub fn take_kernels_to_compile(&mut self) -> Option<Result<Vec<(&'static str, String)>>> {
        (self.first_frame == FirstFrame::Unprepared).then(|| {
            self.first_frame = FirstFrame::Due;
            self.world.kernels_to_compile()
        })
    }

    /// Until the GPU has finished the first frame, it is given no other.
    pub fn is_warming_up(&self) -> bool {
        self.first_frame == FirstFrame::Submitted
    }

    pub fn end_warm_up(&mut self) {
        self.first_frame = FirstFrame::Done;
        self.timings = Timings::default();
        self.world.take_gpu_times();
        self.unpriced.clear();
        self.skip_time();
    }

    /// Runs the simulation up to now, or as far as the GPU can afford.
    pub fn advance(&mut self) -> Result<()> {
        let stands_still = self.paused || self.editing;
        if matches!(self.first_frame, FirstFrame::Unprepared | FirstFrame::Due) {
            self.first_frame = FirstFrame::Submitted;
            let tick = 1.0 / f64::from(self.world.settings().tick_rate);
            return self.run(if stands_still { 0.0 } else { tick });
        }
        let now = Instant::now();
        let Some(last) = self.last_frame.replace(now) else { return self.run(0.0) };
        let elapsed = (now - last).as_secs_f64();
        let interval_ms = elapsed as f32 * 1000.0;
        self.timings.interval.push(interval_ms);
        self.price_ticks(interval_ms);
        if stands_still {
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
            if let Some(ms) = cost.filter(pacing::is_plausible) {
                self.timings.compute.push(ms);
            }
        }
    }

    /// Those worth showing. One about the whole world may come in every frame, and is shown once.
    pub fn take_warnings(&mut self) -> Vec<Warning> {
        let mut warnings = self.world.take_warnings();
        // Each move of a cloth would add to them. They come again when the scene plays.
        if self.editing {
            return Vec::new();
        }
        // The panel has their figures.
        warnings.retain(|it| !it.is_usual());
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
        self.first_frame = FirstFrame::Due;
        self.apply_wind()
    }

    /// It plays once the world is rebuilt.
    pub fn choose_clip(&mut self, character: usize, clip: Option<usize>) {
        self.chosen.clips.insert(character, clip);
    }

    /// For when rebuilding has failed. The document has those that play.
    pub fn forget_chosen_clips(&mut self) {
        self.chosen.clips.clear();
    }

    /// Starts again from the document, with what the panel has set.
    pub fn rebuild(&mut self, editing: bool) -> Result<(), String> {
        let (document, gpu) = (self.on_screen()?, self.world.gpu());
        let world = match editing {
            true => laid_out(&document.scene).and_then(|scene| scene.build(gpu)),
            false => document.scene.build(gpu),
        };
        self.world = world.map_err(|error| error.to_string())?;
        // A cloth that is being moved must not take the camera along.
        if self.editing {
            self.orbit.hold()
        } else {
            self.orbit.fit_again()
        }
        let mut look = document.scene.look.clone();
        look.show_strain = self.look.show_strain;
        self.look = look;
        (self.document, self.editing) = (document, editing);
        self.told.clear();
        (self.grab, self.first_frame) = (Grab::Idle, FirstFrame::Unprepared);
        self.draft = self.material();
        self.allowance.forget();
        Ok(())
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
        let (cloths, started): (Vec<_>, _) = (self.fabric_cloths().collect(), Instant::now());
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
        if let Some(Material { fabric, quality }) = self.draft {
            self.chosen.fabric =
                Some(fabric).filter(|&it| it != current.fabric).or(self.chosen.fabric);
            self.chosen.quality =
                Some(quality).filter(|&it| it != current.quality).or(self.chosen.quality);
        }
        // Preparing the mesh again is not the GPU's slowness.
        self.last_frame = self.last_frame.map(|last| last + started.elapsed());
        self.allowance.forget();
        // The costs still to come are those of the old fabric.
        self.unpriced.iter_mut().for_each(|ticks| *ticks = 0);
        result
    }

    pub fn has_cloth(&self) -> bool {
        self.world.cloths().next().is_some()
    }

    /// Those feel the wind's velocity, where springs feel its breeze.
    pub fn has_fabric_or_rope(&self) -> bool {
        self.world
            .cloths()
            .any(|id| self.world.cloth_info(id).is_ok_and(|info| info.spring_grid.is_none()))
    }

    pub fn has_springs(&self) -> bool {
        self.world
            .cloths()
            .any(|id| self.world.cloth_info(id).is_ok_and(|info| info.spring_grid.is_some()))
    }

    /// The stiffness that the first fabric cloth gets now, and the length under which its wrinkles get
    /// extra inertia.
    pub fn delivered(&self) -> Option<(Fabric, Option<f32>)> {
        let info = self.world.cloth_info(self.fabric_cloths().next()?).ok()?;
        Some((info.delivered?, info.added_inertia_below))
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
        if self.has_fabric_or_rope() {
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

/// Unsettled, and with each character in the pose that its cloth is placed on.
fn laid_out(scene: &Scene) -> Result<Scene, taffeta_scene::Error> {
    let mut still = scene.clone();
    still.settings.settle = 0.0;
    for cloth in scene.cloths().iter().chain(scene.ropes()) {
        if let Some((wearer, wear)) = cloth.worn_by.zip(cloth.wear.as_ref())
            && wear.fit == Fit::Rest
        {
            still.choose_clip(wearer, None)?;
        }
    }
    Ok(still)
}
