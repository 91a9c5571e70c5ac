//! What `inspect` says of a scene.

use std::fmt::{self, Display, Formatter};

use anyhow::{Result, bail};
use serde::Serialize;
use taffeta::{Collider, Fabric, Mesh, Particles, Shape, SpringCloth};
use taffeta_bake::placed;
use taffeta_scene::{ClothModel, Scene, SceneCloth};

use super::mesh::MeshFacts;
use super::rig::MatchFacts;
use super::{hints, rope};

#[derive(Serialize)]
struct ClothFacts {
    model: &'static str,
    /// The preset's name, unless the fabric is the scene's own.
    fabric: Option<&'static str>,
    pinned: usize,
    stitched: usize,
    copies: u32,
    #[serde(flatten)]
    mesh: MeshFacts,
}

#[derive(Serialize)]
pub(super) struct SceneFacts {
    vertices: u64,
    triangles: u64,
    area: f64,
    particles: u64,
    tick_rate: u32,
    gravity: [f32; 3],
    wind: [f32; 3],
    cloths: Vec<ClothFacts>,
    ropes: Vec<rope::RopeFacts>,
    particle_sets: Vec<u64>,
    colliders: Vec<ColliderFacts>,
}

#[derive(Serialize)]
struct ColliderFacts {
    shape: &'static str,
    friction: f32,
    mass: Option<f32>,
    moves: bool,
    /// Where the scene places it, before any motion; a character in its rest pose.
    mesh: Option<MeshFacts>,
    /// Of a character, on the first of its copies.
    animations: Vec<MatchFacts>,
}

impl ClothFacts {
    fn of(cloth: &SceneCloth, stitched: usize) -> Result<Self> {
        let (model, fabric, mesh) = match &cloth.model {
            ClothModel::Fabric(cloth) => {
                let preset = Fabric::PRESETS.iter().find(|(_, f)| *f == cloth.fabric);
                let name = preset.map(|(name, _)| *name);
                ("fabric", name, MeshFacts::of(&cloth.mesh)?)
            }
            ClothModel::Springs(cloth) => ("springs", None, MeshFacts::of(&surface(cloth)?)?),
            _ => bail!("this cloth's model is newer than the command"),
        };
        Ok(Self { model, fabric, pinned: cloth.pinned.len(), stitched, copies: cloth.copies, mesh })
    }
}

impl ColliderFacts {
    fn of(collider: &Collider) -> Result<Self> {
        let (shape, mesh) = match &collider.shape {
            Shape::Plane => ("plane", None),
            Shape::Sphere { .. } => ("sphere", None),
            Shape::Capsule { .. } => ("capsule", None),
            Shape::Cylinder { .. } => ("cylinder", None),
            Shape::Box { .. } => ("box", None),
            Shape::Mesh(mesh) => ("mesh", Some(mesh.clone())),
            Shape::Character(body) => {
                let mut mesh = body.mesh.clone();
                mesh.positions = body.positions(None, 0.0)?;
                ("character", Some(mesh))
            }
            _ => bail!("this collider's shape is newer than the command"),
        };
        let in_place = |mut mesh: Mesh| {
            mesh.positions.iter_mut().for_each(|at| *at = placed(collider.pose, *at));
            MeshFacts::of(&mesh)
        };
        let plays =
            matches!(&collider.shape, Shape::Character(it) if it.clip.is_some() && it.speed > 0.0);
        Ok(Self {
            shape,
            friction: collider.friction,
            mass: collider.mass,
            moves: plays
                || collider.mass.is_some()
                || collider.motion.is_some()
                || collider.cache.is_some(),
            mesh: mesh.map(in_place).transpose()?,
            animations: Vec::new(),
        })
    }
}

fn surface(cloth: &SpringCloth) -> Result<Mesh> {
    let triangles = Mesh::grid([1.0; 2], cloth.grid)?.triangles;
    Ok(Mesh::new(cloth.positions.clone(), triangles))
}

impl SceneFacts {
    pub fn of(scene: &Scene) -> Result<Self> {
        let cloths = scene
            .cloths()
            .iter()
            .enumerate()
            .map(|(at, it)| ClothFacts::of(it, scene.stitched(at)));
        let cloths = cloths.collect::<Result<Vec<_>>>()?;
        let total = |of_one: fn(&MeshFacts) -> f64| {
            let each = cloths.iter().map(|c| of_one(&c.mesh) * f64::from(c.copies));
            each.fold(0.0, |sum, value| sum + value)
        };
        let colliders = scene.colliders().iter().map(ColliderFacts::of);
        let mut colliders = colliders.collect::<Result<Vec<_>>>()?;
        for character in scene.characters() {
            let matches = character.animations.iter().map(|it| MatchFacts::new(&it.0, &it.1));
            colliders[character.collider].animations = matches.collect();
        }
        let counts = scene.particles().iter().map(Particles::count);
        let particle_sets: Vec<u64> = counts.map(|count| count as u64).collect();
        let ropes = Vec::from_iter(scene.ropes().iter().filter_map(rope::RopeFacts::of));
        let of_ropes: u64 = ropes.iter().map(|it| it.vertices as u64 * u64::from(it.copies)).sum();
        Ok(Self {
            vertices: total(|mesh| mesh.vertices as f64) as u64 + of_ropes,
            triangles: total(|mesh| mesh.triangles as f64) as u64,
            area: total(|mesh| mesh.area),
            particles: particle_sets.iter().sum(),
            tick_rate: scene.settings.tick_rate,
            gravity: scene.settings.gravity,
            wind: scene.settings.wind.velocity,
            cloths,
            ropes,
            particle_sets,
            colliders,
        })
    }

    pub fn unlikely_sizes(&self, scene: &Scene) -> Vec<String> {
        let cloths = self.cloths.iter().enumerate().filter_map(|(index, cloth)| {
            let hint = hints::of_placed_box(cloth.mesh.min, cloth.mesh.max, hints::CLOTH_SIZES)?;
            Some(format!("cloth.{index}: {hint}"))
        });
        let characters = scene.characters().iter().enumerate().filter_map(|(index, character)| {
            let body = self.colliders[character.collider].mesh.as_ref()?;
            let hint = hints::of_placed_box(body.min, body.max, hints::CHARACTER_SIZES)?;
            Some(format!("character.{index}: {hint}"))
        });
        cloths.chain(characters).collect()
    }
}

impl Display for SceneFacts {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        writeln!(f, "tick rate       {} Hz", self.tick_rate)?;
        writeln!(f, "gravity         {:?} m/s²", self.gravity)?;
        writeln!(f, "wind            {:?} m/s", self.wind)?;
        for (index, cloth) in self.cloths.iter().enumerate() {
            let material = cloth.fabric.unwrap_or(cloth.model);
            writeln!(f, "\ncloth.{index:<10}{material}")?;
            if cloth.copies > 1 {
                writeln!(f, "copies          {}", cloth.copies)?;
            }
            match cloth.pinned {
                0 => writeln!(f, "pinned          nothing, so it moves freely")?,
                count => writeln!(f, "pinned          {count} vertices")?,
            }
            if cloth.stitched > 0 {
                writeln!(f, "stitched        {} vertices", cloth.stitched)?;
            }
            cloth.mesh.fmt(f)?;
        }
        for (index, rope) in self.ropes.iter().enumerate() {
            write!(f, "\nrope.{index:<11}{rope}")?;
        }
        for (index, count) in self.particle_sets.iter().enumerate() {
            writeln!(f, "\nparticles.{index:<6}{count}")?;
        }
        for (index, collider) in self.colliders.iter().enumerate() {
            let moving = if collider.moves { ", moving" } else { "" };
            writeln!(f, "\ncollider.{index:<7}{}{moving}", collider.shape)?;
            writeln!(f, "friction        {}", collider.friction)?;
            collider.mass.iter().try_for_each(|mass| writeln!(f, "mass            {mass} kg"))?;
            collider.mesh.iter().try_for_each(|mesh| mesh.fmt(f))?;
            collider.animations.iter().try_for_each(|animation| animation.fmt(f))?;
        }
        if self.cloths.is_empty() && self.ropes.is_empty() && self.particle_sets.is_empty() {
            writeln!(f, "\nThe scene has no [[cloth]], no [[rope]] and no [[particles]].")?;
        }
        Ok(())
    }
}
