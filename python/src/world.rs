//! The class that `taffeta.World` wraps. Each method reads its arguments, and then works without the GIL.

use std::mem::ManuallyDrop;
use std::path::PathBuf;
use std::sync::{Mutex, TryLockError};

use anyhow::Context;
use bytemuck::{Pod, cast_slice, pod_collect_to_vec};
use pyo3::prelude::*;
use serde::Deserialize;
use taffeta::{ClothId, Snapshot};
use taffeta_keys::program::{
    ClothOptions, ColliderOptions, IgnoreOptions, ParticlesOptions, PinOptions, PoseKeys,
    RopeOptions, SolidStateOptions, StitchOptions,
};
use taffeta_keys::{FabricChoice, InertiaKeys, SettingsKeys, Vector, assign};
use taffeta_render::{Camera, Offscreen};

use crate::error::{Error, Result};
use crate::options::read;
use crate::session::Session;
use crate::{arrays, bake, device, environments};

type Any<'py> = Bound<'py, PyAny>;

#[pyclass(frozen, module = "taffeta._native")]
pub struct World(ManuallyDrop<Mutex<Session>>);

#[derive(Deserialize)]
struct View {
    size: [u32; 2],
    target: Option<Vector>,
    distance: Option<f32>,
    yaw: Option<f32>,
    pitch: Option<f32>,
    field_of_view: Option<f32>,
}

impl View {
    fn aim(&self, camera: &mut Camera) {
        assign(&mut camera.target, self.target);
        assign(&mut camera.distance, self.distance);
        assign(&mut camera.yaw, self.yaw);
        assign(&mut camera.pitch, self.pitch);
        assign(&mut camera.field_of_view, self.field_of_view);
    }
}

/// The camera's eye, its right, its up and its back, and its focal length in pixels.
type Optics = (Vector, [Vector; 3], f32);

impl Drop for World {
    fn drop(&mut self) {
        // Freeing its buffers would call the driver.
        if !device::is_forked() {
            // SAFETY: nothing uses the field after this.
            unsafe { ManuallyDrop::drop(&mut self.0) }
        }
    }
}

impl World {
    fn of(session: Session) -> Self {
        Self(ManuallyDrop::new(Mutex::new(session)))
    }

    fn with<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut Session) -> Result<T> + Send,
    ) -> Result<T> {
        device::refuse_fork()?;
        // Waiting would never end for a signal's handler that a bake has called.
        py.detach(|| match self.0.try_lock() {
            Ok(mut session) => work(&mut session),
            Err(TryLockError::WouldBlock) => {
                Err(Error::runtime("the world is busy; use it from one thread at a time"))
            }
            Err(TryLockError::Poisoned(_)) => {
                Err(Error::runtime("the engine failed in an earlier call; make a new world"))
            }
        })
    }

    fn with_cloth(
        &self,
        py: Python<'_>,
        place: usize,
        change: impl FnOnce(&mut taffeta::World, ClothId) -> taffeta::Result<()> + Send,
    ) -> Result<()> {
        self.with(py, |session| {
            let id = session.cloth(place)?;
            Ok(change(session.world_mut(), id)?)
        })
    }
}

fn bytes<T: Pod>(items: &[T]) -> Vec<u8> {
    cast_slice(items).into()
}

#[pymethods]
impl World {
    #[new]
    fn new(py: Python<'_>, settings: Any<'_>) -> Result<Self> {
        let keys: SettingsKeys = read(&settings, "world")?;
        let mut settings = keys.settings();
        settings.measure_forces = keys.measure_forces.unwrap_or(true);
        py.detach(|| Session::new(settings)).map(Self::of)
    }

    #[staticmethod]
    fn load(py: Python<'_>, source: PathBuf, overrides: Vec<String>) -> Result<Self> {
        py.detach(|| Session::load(&source, &overrides)).map(Self::of)
    }

    #[staticmethod]
    fn load_environments(
        py: Python<'_>,
        source: PathBuf,
        each: Vec<Vec<String>>,
        measures_forces: bool,
    ) -> Result<Self> {
        py.detach(|| environments::load(&source, &each, measures_forces)).map(Self::of)
    }

    /// Of cloths, colliders, sets of particles and environments.
    fn counts(&self, py: Python<'_>) -> Result<[usize; 4]> {
        self.with(py, |session| Ok(session.counts()))
    }

    fn add_environment(&self, py: Python<'_>) -> Result<()> {
        self.with(py, |session| {
            session.add_environment();
            Ok(())
        })
    }

    /// Where its cloths start and end, and its colliders.
    fn things_of(&self, py: Python<'_>, environment: usize) -> Result<[[usize; 2]; 2]> {
        self.with(py, |session| Ok(session.things_of(environment)?.map(|it| [it.start, it.end])))
    }

    fn reset_environments(&self, py: Python<'_>, places: Vec<u32>, points: &[u8]) -> Result<()> {
        self.with(py, |session| environments::reset(session, &places, &pod_collect_to_vec(points)))
    }

    fn move_colliders(&self, py: Python<'_>, places: &[u8], numbers: &[u8]) -> Result<()> {
        let (places, numbers) = (pod_collect_to_vec(places), pod_collect_to_vec(numbers));
        self.with(py, |session| environments::move_colliders(session, &places, &numbers))
    }

    fn move_all_pins(&self, py: Python<'_>, targets: &[u8]) -> Result<()> {
        self.with(py, |session| environments::move_pins(session, &pod_collect_to_vec(targets)))
    }

    /// The ticks that have run, and their time.
    fn clock(&self, py: Python<'_>) -> Result<(u64, f64)> {
        self.with(py, |session| Ok((session.world().ticks(), session.world().time())))
    }

    fn take_lines(&self, py: Python<'_>) -> Result<Vec<String>> {
        self.with(py, |session| Ok(session.take_lines()))
    }

    fn add_cloth(&self, py: Python<'_>, options: Any<'_>) -> Result<()> {
        let options: ClothOptions = read(&options, "cloth")?;
        self.with(py, |session| session.add_cloth(&options))
    }

    fn add_rope(&self, py: Python<'_>, options: Any<'_>) -> Result<()> {
        let options: RopeOptions = read(&options, "rope")?;
        self.with(py, |session| session.add_rope(&options))
    }

    fn add_stitch(&self, py: Python<'_>, options: Any<'_>) -> Result<usize> {
        let options: StitchOptions = read(&options, "stitch")?;
        self.with(py, |session| session.add_stitch(&options))
    }

    fn remove_stitch(&self, py: Python<'_>, number: usize) -> Result<()> {
        self.with(py, |session| session.remove_stitch(number))
    }

    fn add_collider(&self, py: Python<'_>, options: Any<'_>) -> Result<()> {
        let options: ColliderOptions = read(&options, "collider")?;
        let collider = options.collider().map_err(|error| error.under("collider"))?;
        self.with(py, |session| session.add_collider(&collider))
    }

    fn add_particles(&self, py: Python<'_>, options: Any<'_>) -> Result<()> {
        let options: ParticlesOptions = read(&options, "particles")?;
        let particles = options.particles().map_err(|error| error.under("particles"))?;
        self.with(py, |session| Ok(session.world_mut().add_particles(&particles).map(drop)?))
    }

    /// Runs `piece` of the ticks, and returns how many it ran. A move is spread over one call of the
    /// engine, so with one it runs them all.
    fn step(&self, py: Python<'_>, ticks: u32, piece: u32) -> Result<u32> {
        self.with(py, |session| {
            let has_moves = std::mem::take(&mut session.has_moves);
            let ticks = if has_moves { ticks } else { ticks.min(piece) };
            session.world_mut().step(ticks)?;
            session.world_mut().wait()?;
            Ok(ticks)
        })
    }

    fn reset(&self, py: Python<'_>) -> Result<()> {
        self.with(py, |session| {
            session.world_mut().reset()?;
            session.start_afresh();
            Ok(())
        })
    }

    fn set_wind(&self, py: Python<'_>, velocity: Any<'_>, gust: Option<f32>) -> Result<()> {
        let velocity = read(&velocity, "velocity")?;
        self.with(py, |session| {
            let mut wind = session.world().settings().wind;
            wind.velocity = velocity;
            assign(&mut wind.gust, gust);
            Ok(session.world_mut().set_wind(wind)?)
        })
    }

    fn release(&self, py: Python<'_>) -> Result<()> {
        self.with(py, |session| {
            session.world_mut().release();
            Ok(())
        })
    }

    fn snapshot(&self, py: Python<'_>) -> Result<Vec<u8>> {
        self.with(py, Session::snapshot)
    }

    fn resume(&self, py: Python<'_>, snapshot: &[u8]) -> Result<()> {
        self.with(py, |session| {
            session.world_mut().resume(&Snapshot::from_bytes(snapshot)?)?;
            session.start_afresh();
            Ok(())
        })
    }

    /// `timing` is the seconds, and the frames in each.
    fn bake(
        &self,
        py: Python<'_>,
        path: PathBuf,
        timing: [f64; 2],
        size: Option<Any<'_>>,
        colliders: Option<bool>,
    ) -> Result<()> {
        let size = size.map(|size| read(&size, "size")).transpose()?;
        self.with(py, |session| {
            let baked = bake::bake(session, &path, timing, size, colliders);
            Ok(baked.with_context(|| format!("cannot bake to {}", path.display()))?)
        })
    }

    /// Its width and height, and its RGBA pixels or a PNG file.
    fn picture(&self, py: Python<'_>, view: Any<'_>, as_png: bool) -> Result<([u32; 2], Vec<u8>)> {
        let view: View = read(&view, "picture")?;
        self.with(py, |session| {
            let (pixels, _) = session.draw(view.size, |it| view.aim(it), Offscreen::picture)?;
            if !as_png {
                return Ok((view.size, pixels));
            }
            let mut file = Vec::new();
            taffeta_bake::encode_png(&pixels, view.size, &mut file)?;
            Ok((view.size, file))
        })
    }

    /// Its width and height, its depth and its mask.
    fn segmentation(
        &self,
        py: Python<'_>,
        view: Any<'_>,
    ) -> Result<([u32; 2], [Vec<u8>; 2], Optics)> {
        let view: View = read(&view, "segmentation")?;
        self.with(py, |session| {
            let (found, camera) =
                session.draw(view.size, |it| view.aim(it), Offscreen::segmentation)?;
            let axes @ [_, _, back] = camera.axes();
            let eye = [0, 1, 2].map(|at| camera.target[at] + camera.distance * back[at]);
            let focal_length = view.size[1] as f32 / 2.0 / (camera.field_of_view / 2.0).tan();
            Ok((view.size, [bytes(&found.depth), bytes(&found.mask)], (eye, axes, focal_length)))
        })
    }

    /// Of the cloths from one place up to another.
    fn cloth_array(&self, py: Python<'_>, first: usize, end: usize, name: &str) -> Result<Vec<u8>> {
        self.with(py, |session| arrays::of_cloths(session, first..end, name))
    }

    /// Likewise.
    fn collider_array(
        &self,
        py: Python<'_>,
        first: usize,
        end: usize,
        name: &str,
    ) -> Result<Vec<u8>> {
        self.with(py, |session| arrays::of_colliders(session, first..end, name))
    }

    fn move_pins(&self, py: Python<'_>, place: usize, targets: Any<'_>) -> Result<()> {
        let targets: Vec<Vector> = read(&targets, "targets")?;
        self.with(py, |session| {
            let id = session.cloth(place)?;
            session.world_mut().move_pins(id, &targets)?;
            session.has_moves = true;
            Ok(())
        })
    }

    fn grab(&self, py: Python<'_>, place: usize, vertex: Any<'_>, target: Any<'_>) -> Result<()> {
        let (vertex, target) = (read(&vertex, "vertex")?, read(&target, "target")?);
        self.with_cloth(py, place, |world, id| world.grab(id, vertex, target))
    }

    fn take_hold(&self, py: Python<'_>, place: usize, pin: Any<'_>) -> Result<()> {
        let pin: PinOptions = read(&pin, "pin")?;
        self.with(py, |session| session.take_hold(place, &pin))
    }

    fn let_go(&self, py: Python<'_>, place: usize, vertices: Option<Any<'_>>) -> Result<()> {
        let vertices: Option<Vec<u32>> = vertices.map(|it| read(&it, "vertices")).transpose()?;
        self.with_cloth(py, place, |world, id| world.let_go(id, vertices.as_deref()))
    }

    fn reset_cloth(&self, py: Python<'_>, place: usize, positions: Option<Any<'_>>) -> Result<()> {
        let positions: Option<Vec<Vector>> =
            positions.map(|it| read(&it, "positions")).transpose()?;
        self.with_cloth(py, place, |world, id| match &positions {
            Some(positions) => world.reset_cloth_to(id, positions),
            None => world.reset_cloth(id),
        })
    }

    fn set_asleep(&self, py: Python<'_>, place: usize, is_asleep: bool) -> Result<()> {
        self.with_cloth(
            py,
            place,
            if is_asleep { taffeta::World::sleep } else { taffeta::World::wake },
        )
    }

    fn set_blend(&self, py: Python<'_>, place: usize, blend: Any<'_>) -> Result<()> {
        let blend = read(&blend, "blend")?;
        self.with_cloth(py, place, |world, id| world.set_blend(id, blend))
    }

    fn set_inertia(&self, py: Python<'_>, place: usize, inertia: Any<'_>) -> Result<()> {
        let inertia = read::<InertiaKeys>(&inertia, "inertia")?
            .inertia()
            .map_err(|error| error.under("inertia"))?;
        self.with_cloth(py, place, |world, id| world.set_inertia(id, inertia))
    }

    fn ignore(&self, py: Python<'_>, place: usize, collider: usize, parts: Any<'_>) -> Result<()> {
        let parts: IgnoreOptions = read(&parts, "parts")?;
        self.with(py, |session| {
            let (cloth, collider) = (session.cloth(place)?, session.collider(collider)?);
            Ok(parts.apply(session.world_mut(), cloth, collider)?)
        })
    }

    fn set_fabric(&self, py: Python<'_>, place: usize, fabric: Any<'_>) -> Result<()> {
        let choice: FabricChoice = read(&fabric, "fabric")?;
        let fabric = taffeta_keys::fabric(&choice).map_err(|error| error.under("fabric"))?;
        self.with_cloth(py, place, |world, id| world.set_fabric(id, fabric))
    }

    fn move_collider(&self, py: Python<'_>, place: usize, pose: Any<'_>) -> Result<()> {
        let pose: PoseKeys = read(&pose, "pose")?;
        self.with(py, |session| {
            session.place_collider(
                place,
                |last| pose.changing(last),
                taffeta::World::move_collider,
            )?;
            session.has_moves = true;
            Ok(())
        })
    }

    fn teleport(&self, py: Python<'_>, place: usize, pose: Any<'_>) -> Result<()> {
        let pose: PoseKeys = read(&pose, "pose")?;
        self.with(py, |session| {
            session.place_collider(place, |last| pose.changing(last), taffeta::World::teleport)
        })
    }

    fn set_solid_state(&self, py: Python<'_>, place: usize, state: Any<'_>) -> Result<()> {
        let state = read::<SolidStateOptions>(&state, "state")?.state();
        self.with(py, |session| {
            let id = session.collider(place)?;
            Ok(session.world_mut().set_solid_state(id, state)?)
        })
    }

    fn particle_positions(&self, py: Python<'_>, place: usize) -> Result<Vec<u8>> {
        self.with(py, |session| {
            let id = session.particle_set(place)?;
            Ok(bytes(session.world_mut().read()?.wait()?.particles(id)?))
        })
    }
}
