//! Taffeta's world: brought up to date with the entities, and advanced.

use crate::cloths::Piece;
use crate::colliders::Obstacle;
use crate::model::Scene;
use crate::roster::{Entities, Roster};
use crate::{Cloth, ClothSettings, Collider, vertices};
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::render::renderer::{RenderDevice, RenderQueue};
use std::collections::BTreeMap;
use taffeta::interop::{self, wgpu};
use taffeta::{ColliderId, Gpu, Settings, Warning, World};

#[derive(SystemParam)]
pub struct Inputs<'w, 's> {
    scene: Scene<'w, 's>,
    cloths: Entities<'w, 's, Cloth>,
    colliders: Entities<'w, 's, Collider>,
}

pub struct Frame {
    pub encoder: wgpu::CommandEncoder,
    /// Each cloth's mesh, with the buffer of its vertices and the bytes of one.
    pub meshes: Vec<(AssetId<Mesh>, wgpu::Buffer, u64)>,
}

#[derive(Resource)]
pub struct Simulation {
    gpu: Gpu,
    write_vertices: wgpu::ComputePipeline,
    /// After a failure, every entity is refused with it.
    world: taffeta::Result<World>,
    cloths: Roster<Piece>,
    colliders: Roster<Obstacle>,
    /// The colliders of the last frame, to know when a wearer has changed.
    ids: BTreeMap<Entity, ColliderId>,
}

/// Runs whenever Bevy has a new device: at the start, and when it recovers from a loss.
pub fn start(
    mut commands: Commands,
    old: Option<ResMut<Simulation>>,
    mut inputs: Inputs,
    (device, queue): (Res<RenderDevice>, Res<RenderQueue>),
    settings: Res<ClothSettings>,
) {
    if let Some(mut old) = old {
        old.clear(&mut inputs);
    }
    let gpu = interop::gpu_from_device(device.wgpu_device().clone(), wgpu::Queue::clone(&queue));
    commands.insert_resource(Simulation {
        world: World::new(&gpu, settings.0.clone()),
        write_vertices: vertices::pipeline(&gpu),
        gpu,
        cloths: default(),
        colliders: default(),
        ids: default(),
    });
}

pub fn update(
    mut simulation: ResMut<Simulation>,
    mut inputs: Inputs,
    settings: Res<ClothSettings>,
) {
    if settings.is_changed() && !simulation.adopt(&settings) {
        simulation.clear(&mut inputs);
        simulation.world = World::new(&simulation.gpu, settings.0.clone());
    }
    let is_running = simulation.cloths.things().count() + simulation.colliders.things().count() > 0;
    if is_running && simulation.world.is_err() {
        simulation.clear(&mut inputs);
    }
    simulation.update_colliders(&mut inputs);
    simulation.update_cloths(&mut inputs);
}

impl Simulation {
    fn clear(&mut self, Inputs { scene, cloths, colliders }: &mut Inputs) {
        self.cloths.prune(None, scene, cloths, |_| true);
        self.colliders.prune(None, scene, colliders, |_| true);
    }

    /// Returns whether the world could take these settings as it runs.
    fn adopt(&mut self, settings: &Settings) -> bool {
        self.world.as_mut().is_ok_and(|world| {
            world.set_wind(settings.wind).and(world.set_gravity(settings.gravity)).is_ok()
                && world.settings() == settings
        })
    }

    fn update_colliders(&mut self, Inputs { scene, cloths, colliders }: &mut Inputs) {
        self.colliders.prune(self.world.as_mut().ok(), scene, colliders, |_| false);
        self.colliders.admit(scene, colliders, |scene, entity, collider| {
            if collider.shape.is_none() && cloths.described.contains(entity) {
                return Err("its mesh cannot be both Cloth and Collider::mesh()".into());
            }
            Obstacle::add(self.world.as_mut().map_err(|it| it.clone())?, scene, entity, collider)
        });
        if let Ok(world) = &mut self.world {
            self.colliders.follow(world, scene, colliders);
        }
    }

    fn update_cloths(&mut self, Inputs { scene, cloths, colliders }: &mut Inputs) {
        let ids = self.colliders.things().map(|(entity, it)| (entity, it.id)).collect();
        let before = std::mem::replace(&mut self.ids, ids);
        let wearer_changed =
            |cloth: &Cloth| cloth.worn_by.is_some_and(|it| before.get(&it) != self.ids.get(&it));
        self.cloths.prune(self.world.as_mut().ok(), scene, cloths, wearer_changed);
        self.cloths.admit(scene, cloths, |scene, entity, cloth| {
            let is_loading = |it| colliders.described.contains(it) && !self.colliders.has_tried(it);
            if cloth.worn_by.is_some_and(is_loading) {
                return Ok(None);
            }
            let wearer = cloth.worn_by.and_then(|wearer| self.colliders.get(wearer));
            Piece::add(self.world.as_mut().map_err(|it| it.clone())?, scene, entity, cloth, wearer)
        });
        if let Ok(world) = &mut self.world {
            self.cloths.follow(world, scene, cloths);
        }
    }

    /// `None` once the world has failed. The next update tells the entities of that.
    pub fn record(&mut self, elapsed: f64) -> Option<Frame> {
        self.try_record(elapsed).map_err(|error| self.world = Err(error)).ok()
    }

    fn try_record(&mut self, elapsed: f64) -> taffeta::Result<Frame> {
        let world = self.world.as_mut().map_err(|it| it.clone())?;
        let mut encoder = interop::device(&self.gpu).create_command_encoder(&default());
        let advance = |world: &mut World| world.advance(elapsed).map(|_| world.take_warnings());
        for warning in interop::record(world, &mut encoder, advance)? {
            log(&warning, &self.cloths);
        }
        let (mut meshes, layout) = (Vec::new(), self.write_vertices.get_bind_group_layout(0));
        let mut pass = encoder.begin_compute_pass(&default());
        pass.set_pipeline(&self.write_vertices);
        for (_, Piece { id, vertices, copy, frame, .. }) in self.cloths.things() {
            let buffers = interop::cloth_buffers(world, *id)?;
            vertices.write(&self.gpu, &mut pass, &layout, &buffers, *frame);
            meshes.push((copy.id(), vertices.buffer.clone(), vertices.stride));
        }
        drop(pass);
        Ok(Frame { encoder, meshes })
    }
}

fn log(warning: &Warning, cloths: &Roster<Piece>) {
    let about = cloths.things().find(|(_, piece)| Some(piece.id) == warning.cloth());
    let about = about.map(|(entity, _)| format!("{entity}: ")).unwrap_or_default();
    if warning.is_usual() { debug!("{about}{warning}") } else { warn!("{about}{warning}") }
}
