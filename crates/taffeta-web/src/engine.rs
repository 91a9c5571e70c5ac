//! A world, whose things JavaScript names by number. The methods are those of [`World`].

use crate::Gpu;
use crate::options::{read, read_and};
use crate::report::{self, Refusal, Result};
use bytemuck::cast_slice;
use litemap::LiteMap;
use taffeta::{
    ClothId, Collider, ColliderId, Edges, EnvironmentId, Error, Forces, ParticlesId, Pose,
    StitchId, Torn, Warning, World, interop,
};
use taffeta_keys::program::{
    AddedCloth, CharacterOptions, ClothOptions, ColliderOptions, IgnoreOptions, ParticlesOptions,
    PinOptions, PoseKeys, RopeOptions, SolidStateOptions, StitchOptions,
};
use taffeta_keys::{FabricChoice, InertiaKeys, SettingsKeys, assign};
use wasm_bindgen::prelude::*;

enum Thing {
    Cloth(AddedCloth),
    Stitch(StitchId),
    Environment(EnvironmentId),
    Particles(ParticlesId),
    /// With the pose that it was last given.
    Collider(ColliderId, Pose),
}

type PartOfForces = Box<dyn FnOnce(&Forces) -> Result<JsValue>>;

#[derive(Default)]
struct Things(LiteMap<u32, Thing>);

impl Things {
    fn cloth(&self, id: u32) -> taffeta::Result<&AddedCloth> {
        match self.0.get(&id) {
            Some(Thing::Cloth(cloth)) => Ok(cloth),
            _ => Err(Error::Removed),
        }
    }

    fn collider(&self, id: u32) -> taffeta::Result<(ColliderId, Pose)> {
        match self.0.get(&id) {
            Some(&Thing::Collider(collider, pose)) => Ok((collider, pose)),
            _ => Err(Error::Removed),
        }
    }
}

#[wasm_bindgen]
pub struct Engine {
    world: World,
    things: Things,
    added: u32,
    warnings: Vec<Warning>,
}

impl Engine {
    fn keep(&mut self, thing: Thing) -> u32 {
        self.added += 1;
        self.things.0.insert(self.added, thing);
        self.added
    }

    fn keep_collider(&mut self, collider: &Collider) -> Result<u32> {
        let id = self.world.add_collider(collider)?;
        Ok(self.keep(Thing::Collider(id, collider.pose)))
    }

    fn cloth(&self, id: u32) -> Result<ClothId> {
        Ok(self.things.cloth(id)?.id)
    }

    fn particles(&self, id: u32) -> Result<ParticlesId> {
        match self.things.0.get(&id) {
            Some(&Thing::Particles(particles)) => Ok(particles),
            _ => Err(Error::Removed.into()),
        }
    }

    fn collider(&self, id: u32) -> Result<(ColliderId, Pose)> {
        Ok(self.things.collider(id)?)
    }

    /// Without triangles, those of its mesh.
    fn torn_edges(&self, id: u32, triangles: &[u32], parents: &[u32]) -> Result<Edges> {
        let mut torn = Torn::default();
        (torn.triangles, torn.parents) = (triangles.as_chunks().0.into(), parents.into());
        Ok(self.world.torn_edges(self.cloth(id)?, (!triangles.is_empty()).then_some(&torn))?)
    }

    /// A promise of a part of the newest tick's forces.
    fn forces(&mut self, part: PartOfForces) -> Result<js_sys::Promise> {
        let readback = self.world.read_forces()?;
        Ok(wasm_bindgen_futures::future_to_promise(async move {
            Ok(part(&readback.await.map_err(Refusal::from)?)?)
        }))
    }

    /// Takes up the poses that a reset has put colliders back in.
    fn restore_poses(&mut self, is_reset: &dyn Fn(u32) -> bool) -> Result<()> {
        for (_, thing) in self.things.0.iter_mut().filter(|(id, _)| is_reset(**id)) {
            if let Thing::Collider(collider, pose) = thing {
                *pose = self.world.collider_info(*collider)?.collider.pose;
            }
        }
        Ok(())
    }

    fn place(
        &mut self,
        id: u32,
        pose: JsValue,
        how: fn(&mut World, ColliderId, Pose) -> taffeta::Result<()>,
    ) -> Result<()> {
        let (collider, last) = self.collider(id)?;
        let pose = read::<PoseKeys>(pose, "pose")?.changing(last);
        how(&mut self.world, collider, pose)?;
        self.things.0.insert(id, Thing::Collider(collider, pose));
        Ok(())
    }
}

#[wasm_bindgen]
impl Engine {
    #[wasm_bindgen(constructor)]
    pub fn new(gpu: &Gpu, settings: JsValue) -> Result<Self> {
        let world = World::new(&gpu.0, read::<SettingsKeys>(settings, "options")?.settings())?;
        Ok(Self { world, things: Things::default(), added: 0, warnings: Vec::new() })
    }

    #[wasm_bindgen(js_name = addCloth)]
    pub fn add_cloth(&mut self, options: JsValue) -> Result<u32> {
        let cloth: ClothOptions = read(options, "cloth")?;
        let added = cloth.add_to(&mut self.world, &|id| Ok(self.things.collider(id)?.0));
        Ok(self.keep(Thing::Cloth(added.map_err(|error| error.under("cloth"))?.0)))
    }

    #[wasm_bindgen(js_name = addRope)]
    pub fn add_rope(&mut self, options: JsValue) -> Result<u32> {
        let add =
            |it: RopeOptions| it.add_to(&mut self.world, &|id| Ok(self.things.collider(id)?.0));
        let (added, _) = read_and(options, "rope", add)?;
        Ok(self.keep(Thing::Cloth(added)))
    }

    #[wasm_bindgen(js_name = addStitch)]
    pub fn add_stitch(&mut self, options: JsValue) -> Result<u32> {
        let add = |it: StitchOptions| it.add_to(&mut self.world, &|id| self.things.cloth(id));
        let id = read_and(options, "stitch", add)?;
        Ok(self.keep(Thing::Stitch(id)))
    }

    #[wasm_bindgen(js_name = takeHold)]
    pub fn take_hold(&mut self, id: u32, pin: JsValue) -> Result<()> {
        let (cloth, colliders) = (self.things.cloth(id)?, |id| Ok(self.things.collider(id)?.0));
        Ok(read_and(pin, "pin", |it: PinOptions| {
            cloth.take_hold(&mut self.world, &it, &colliders)
        })?)
    }

    #[wasm_bindgen(js_name = letGo)]
    pub fn let_go(&mut self, id: u32, vertices: Option<Vec<u32>>) -> Result<()> {
        Ok(self.world.let_go(self.cloth(id)?, vertices.as_deref())?)
    }

    #[wasm_bindgen(js_name = addParticles)]
    pub fn add_particles(&mut self, options: JsValue) -> Result<u32> {
        let particles = read_and(options, "particles", ParticlesOptions::particles)?;
        let id = self.world.add_particles(&particles)?;
        Ok(self.keep(Thing::Particles(id)))
    }

    #[wasm_bindgen(js_name = addCollider)]
    pub fn add_collider(&mut self, options: JsValue) -> Result<u32> {
        self.keep_collider(&read_and(options, "collider", |keys: ColliderOptions| keys.collider())?)
    }

    #[wasm_bindgen(js_name = addCharacter)]
    pub fn add_character(&mut self, options: JsValue) -> Result<u32> {
        self.keep_collider(&read_and(options, "character", |keys: CharacterOptions| {
            keys.collider()
        })?)
    }

    pub fn remove(&mut self, id: u32) -> Result<()> {
        Ok(match self.things.0.remove(&id).ok_or(Error::Removed)? {
            Thing::Cloth(cloth) => self.world.remove_cloth(cloth.id),
            // It may have gone with a cloth.
            Thing::Stitch(stitch) => self.world.remove_stitch(stitch).or(Ok(())),
            Thing::Environment(_) => Ok(()),
            Thing::Particles(particles) => self.world.remove_particles(particles),
            Thing::Collider(collider, _) => self.world.remove_collider(collider),
        }?)
    }

    #[wasm_bindgen(js_name = setWind)]
    pub fn set_wind(&mut self, velocity: JsValue, gust: Option<f32>) -> Result<()> {
        let mut wind = self.world.settings().wind;
        wind.velocity = read(velocity, "wind")?;
        assign(&mut wind.gust, gust);
        Ok(self.world.set_wind(wind)?)
    }

    #[wasm_bindgen(js_name = setGravity)]
    pub fn set_gravity(&mut self, gravity: JsValue) -> Result<()> {
        Ok(self.world.set_gravity(read(gravity, "gravity")?)?)
    }

    #[wasm_bindgen(js_name = setFabric)]
    pub fn set_fabric(&mut self, id: u32, fabric: JsValue) -> Result<()> {
        let fabric = read_and(fabric, "fabric", |keys: FabricChoice| taffeta_keys::fabric(&keys))?;
        Ok(self.world.set_fabric(self.cloth(id)?, fabric)?)
    }

    #[wasm_bindgen(js_name = setQuality)]
    pub fn set_quality(&mut self, id: u32, quality: f32) -> Result<()> {
        Ok(self.world.set_quality(self.cloth(id)?, quality)?)
    }

    pub fn ignore(&mut self, id: u32, collider: u32, parts: JsValue) -> Result<()> {
        let (cloth, (collider, _)) = (self.cloth(id)?, self.collider(collider)?);
        let apply = |it: IgnoreOptions| it.apply(&mut self.world, cloth, collider);
        Ok(read_and(parts, "parts", apply)?)
    }

    #[wasm_bindgen(js_name = resetCloth)]
    pub fn reset_cloth(&mut self, id: u32) -> Result<()> {
        Ok(self.world.reset_cloth(self.cloth(id)?)?)
    }

    #[wasm_bindgen(js_name = resetClothTo)]
    pub fn reset_cloth_to(&mut self, id: u32, positions: &[f32]) -> Result<()> {
        Ok(self.world.reset_cloth_to(self.cloth(id)?, cast_slice(positions))?)
    }

    pub fn sleep(&mut self, id: u32) -> Result<()> {
        Ok(self.world.sleep(self.cloth(id)?)?)
    }

    pub fn wake(&mut self, id: u32) -> Result<()> {
        Ok(self.world.wake(self.cloth(id)?)?)
    }

    #[wasm_bindgen(js_name = setBlend)]
    pub fn set_blend(&mut self, id: u32, blend: f32) -> Result<()> {
        Ok(self.world.set_blend(self.cloth(id)?, blend)?)
    }

    #[wasm_bindgen(js_name = setInertia)]
    pub fn set_inertia(&mut self, id: u32, inertia: JsValue) -> Result<()> {
        let inertia = read_and(inertia, "inertia", |keys: InertiaKeys| keys.inertia())?;
        Ok(self.world.set_inertia(self.cloth(id)?, inertia)?)
    }

    pub fn covered(&self, id: u32) -> Result<Vec<u8>> {
        Ok(self.world.covered(self.cloth(id)?)?.into_iter().map(u8::from).collect())
    }

    #[wasm_bindgen(js_name = movePins)]
    pub fn move_pins(&mut self, id: u32, targets: &[f32]) -> Result<()> {
        Ok(self.world.move_pins(self.cloth(id)?, cast_slice(targets))?)
    }

    pub fn grab(&mut self, id: u32, vertex: u32, target: JsValue) -> Result<()> {
        Ok(self.world.grab(self.cloth(id)?, vertex, read(target, "target")?)?)
    }

    pub fn release(&mut self) {
        self.world.release();
    }

    #[wasm_bindgen(js_name = moveCollider)]
    pub fn move_collider(&mut self, id: u32, pose: JsValue) -> Result<()> {
        self.place(id, pose, World::move_collider)
    }

    pub fn teleport(&mut self, id: u32, pose: JsValue) -> Result<()> {
        self.place(id, pose, World::teleport)
    }

    #[wasm_bindgen(js_name = setSolidState)]
    pub fn set_solid_state(&mut self, id: u32, state: JsValue) -> Result<()> {
        let state = read::<SolidStateOptions>(state, "state")?.state();
        Ok(self.world.set_solid_state(self.collider(id)?.0, state)?)
    }

    /// A promise of a report on each solid with a mass.
    #[wasm_bindgen(js_name = readSolids)]
    pub fn read_solids(&mut self) -> Result<js_sys::Promise> {
        let numbers = Vec::from_iter(
            self.things.0.keys().filter_map(|&id| Some((id, self.things.collider(id).ok()?.0))),
        );
        let readback = self.world.read_solids()?;
        Ok(wasm_bindgen_futures::future_to_promise(async move {
            let solids = readback.await.map_err(Refusal::from)?;
            let each = numbers
                .into_iter()
                .filter_map(|(number, id)| report::solid(&solids, id, number).ok());
            Ok(each.collect::<js_sys::Array>().into())
        }))
    }

    /// The pose that it was last given.
    #[wasm_bindgen(js_name = colliderPose)]
    pub fn collider_pose(&self, id: u32) -> Result<JsValue> {
        Ok(report::pose(self.collider(id)?.1))
    }

    #[wasm_bindgen(js_name = deformCollider)]
    pub fn deform_collider(&mut self, id: u32, positions: &[f32]) -> Result<()> {
        Ok(self.world.deform_collider(self.collider(id)?.0, cast_slice(positions))?)
    }

    #[wasm_bindgen(js_name = poseCharacter)]
    pub fn pose_character(&mut self, id: u32, joints: &[f32]) -> Result<()> {
        Ok(self.world.pose_character(self.collider(id)?.0, cast_slice(joints))?)
    }

    #[wasm_bindgen(js_name = morphCharacter)]
    pub fn morph_character(&mut self, id: u32, weights: &[f32]) -> Result<()> {
        Ok(self.world.morph_character(self.collider(id)?.0, weights)?)
    }

    #[wasm_bindgen(js_name = writeParticles)]
    pub fn write_particles(&mut self, id: u32, positions: &[f32]) -> Result<()> {
        Ok(self.world.write_particles(self.particles(id)?, cast_slice(positions))?)
    }

    /// The name of each, then its WGSL.
    #[wasm_bindgen(js_name = kernelsToCompile)]
    pub fn kernels_to_compile(&mut self) -> Result<Vec<String>> {
        let kernels = self.world.kernels_to_compile()?.into_iter();
        Ok(kernels.flat_map(|(name, source)| [name.into(), source]).collect())
    }

    pub fn advance(&mut self, elapsed: f64) -> Result<u32> {
        Ok(self.world.advance(elapsed)?)
    }

    pub fn step(&mut self, ticks: u32) -> Result<()> {
        Ok(self.world.step(ticks)?)
    }

    pub fn reset(&mut self) -> Result<()> {
        self.world.reset()?;
        self.restore_poses(&|_| true)
    }

    #[wasm_bindgen(js_name = addEnvironment)]
    pub fn add_environment(&mut self) -> u32 {
        let id = self.world.add_environment();
        self.keep(Thing::Environment(id))
    }

    #[wasm_bindgen(js_name = resetEnvironment)]
    pub fn reset_environment(&mut self, id: u32) -> Result<()> {
        let Some(&Thing::Environment(environment)) = self.things.0.get(&id) else {
            return Err(Error::Removed.into());
        };
        self.world.reset_environment(environment)?;
        let next =
            self.things.0.iter().find(|it| *it.0 > id && matches!(it.1, Thing::Environment(_)));
        let own = id..next.map_or(u32::MAX, |it| *it.0);
        self.restore_poses(&|thing| own.contains(&thing))
    }

    #[wasm_bindgen(js_name = clothForces)]
    pub fn cloth_forces(&mut self, id: u32) -> Result<js_sys::Promise> {
        let cloth = self.cloth(id)?;
        self.forces(Box::new(move |forces| report::cloth_forces(forces, cloth)))
    }

    #[wasm_bindgen(js_name = colliderForces)]
    pub fn collider_forces(&mut self, id: u32) -> Result<js_sys::Promise> {
        let (collider, _) = self.collider(id)?;
        self.forces(Box::new(move |forces| report::collider_forces(forces, collider)))
    }

    pub fn time(&self) -> f64 {
        self.world.time()
    }

    pub fn stats(&self) -> JsValue {
        report::stats(self.world.stats())
    }

    /// Takes in the reports that have arrived, and asks for any that are due.
    pub fn poll(&mut self) {
        self.warnings.extend(self.world.take_warnings());
    }

    #[wasm_bindgen(js_name = takeWarnings)]
    pub fn take_warnings(&mut self) -> Vec<JsValue> {
        self.poll();
        let number = |cloth| {
            self.things.0.iter().find(|thing| matches!(thing.1, Thing::Cloth(it) if it.id == cloth))
        };
        let report = |warning: Warning| {
            report::warning(&warning, warning.cloth().and_then(number).map(|thing| *thing.0))
        };
        self.warnings.drain(..).map(report).collect()
    }

    #[wasm_bindgen(js_name = clothInfo)]
    pub fn cloth_info(&self, id: u32) -> Result<JsValue> {
        Ok(report::cloth_info(self.world.cloth_info(self.cloth(id)?)?))
    }

    #[wasm_bindgen(js_name = clothBuffers)]
    pub fn cloth_buffers(&mut self, id: u32) -> Result<JsValue> {
        let cloth = self.cloth(id)?;
        let room_to_tear = self.world.cloth_info(cloth)?.room_to_tear;
        Ok(report::cloth_buffers(&interop::cloth_buffers(&mut self.world, cloth)?, room_to_tear))
    }

    /// The positions of the last two ticks, and the ticks in a second.
    #[wasm_bindgen(js_name = lastTicks)]
    pub fn last_ticks(&mut self) -> Result<JsValue> {
        let buffers = interop::tick_buffers(&mut self.world)?;
        Ok(report::last_ticks(&buffers, self.world.settings().tick_rate))
    }

    pub fn edges(&self, id: u32, triangles: &[u32], parents: &[u32]) -> Result<Vec<u32>> {
        Ok(self.torn_edges(id, triangles, parents)?.ends().as_flattened().into())
    }

    pub fn strain(
        &self,
        id: u32,
        positions: &[f32],
        triangles: &[u32],
        parents: &[u32],
    ) -> Result<Vec<f32>> {
        Ok(self.torn_edges(id, triangles, parents)?.strain(positions.as_chunks().0)?)
    }

    #[wasm_bindgen(js_name = particleBuffers)]
    pub fn particle_buffers(&self, id: u32) -> Result<JsValue> {
        Ok(report::particle_buffers(&interop::particle_buffers(&self.world, self.particles(id)?)?))
    }
}
