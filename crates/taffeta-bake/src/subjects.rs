//! What a bake shows, in one form for every format: cloths and ropes, then particles, then colliders.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use anyhow::Result;
use glam::{Quat, Vec3};
use taffeta::{Character, ClothId, ColliderId, Frame, Mesh, ParticlesId, Pose, Rope, Shape, World};
use taffeta_render::interop::solid_mesh;
use taffeta_render::{Appearance, Cut, Look};
use taffeta_scene::ClothModel;

use crate::models::names;
use crate::palette::Palette;
use crate::playback::Playback;
use crate::tears::Tears;

/// Half the side of the square that stands for a plane, in sizes of the rest of the scene.
const PLANE_REACH: f32 = 1.5;

pub struct Subject {
    pub name: String,
    pub source: Source,
    /// As it starts; a collider in its own frame. Ropes and particles have no triangles.
    pub mesh: Mesh,
    /// Of a cloth whose file has polygons.
    pub cuts: Arc<[Cut]>,
    /// Displayed sRGB.
    pub vertex_colors: Option<Vec<[f32; 3]>>,
    /// For each triangle, its place in the palette. Particles have one for all.
    pub materials: Vec<usize>,
    /// Whether the user's model has materials.
    pub has_own_materials: bool,
}

pub enum Source {
    Cloth(ClothId, Arc<Tears>),
    Rope(ClothId, Box<Rope>),
    Particles(ParticlesId),
    /// A collider that keeps its shape.
    Rigid(ColliderId),
    /// One that plays a vertex cache, or a character with morph targets.
    Cached(ColliderId),
    Character(ColliderId, Box<Character>),
}

/// The subjects of a bake, and their materials.
#[derive(Default)]
pub struct Cast {
    pub subjects: Vec<Subject>,
    pub palette: Palette,
}

impl Cast {
    pub fn new(
        look: &Look,
        models: &[&ClothModel],
        playback: &Playback,
        with_colliders: bool,
    ) -> Result<Self> {
        let (mut cast, world, tears) =
            (Self::default(), &*playback.world, Arc::new(playback.tears.clone()));
        for (index, ((id, name), model)) in names(world).zip(models).enumerate() {
            let info = world.cloth_info(id)?;
            let mut mesh = Mesh::new(info.start.to_vec(), info.triangles.to_vec());
            if let ClothModel::Fabric(cloth) = model {
                mesh.uvs.clone_from(&cloth.mesh.uvs);
            }
            let appearance = look.cloth_appearances.get(index).cloned().flatten();
            let source = match info.rope {
                Some(rope) => Source::Rope(id, rope.clone().into()),
                None => Source::Cloth(id, tears.clone()),
            };
            cast.add(name, source, mesh, appearance, look.cloth_color(index))?;
            let Some(subject) = cast.subjects.last_mut() else { continue };
            match tears.triangles(id) {
                Some(triangles) => {
                    let lists =
                        [&mut subject.mesh.positions].into_iter().chain(&mut subject.vertex_colors);
                    lists.for_each(|list| *list = tears.completed(id, list).into());
                    subject.mesh.triangles = triangles.into();
                }
                // A tear may run through a polygon.
                None => subject.cuts = look.cloth_cuts.get(index).cloned().unwrap_or_default(),
            }
        }
        for (index, id) in world.particle_sets().enumerate() {
            let mesh = Mesh::new(vec![[0.0; 3]; world.particles_info(id)?.count()], Vec::new());
            let color = look.particle_color(index);
            cast.add(("particles", index), Source::Particles(id), mesh, None, color)?;
        }
        for (index, id) in world.colliders().enumerate().filter(|_| with_colliders) {
            let info = world.collider_info(id)?;
            let (source, mesh) = match &info.collider.shape {
                Shape::Character(body) if !body.morph_targets.is_empty() => {
                    (Source::Cached(id), body.mesh.clone())
                }
                Shape::Character(body) => (Source::Character(id, body.clone()), body.mesh.clone()),
                Shape::Mesh(mesh) if info.collider.cache.is_some() => {
                    (Source::Cached(id), mesh.clone())
                }
                Shape::Mesh(mesh) => (Source::Rigid(id), mesh.clone()),
                Shape::Plane => (Source::Rigid(id), square_under(world, info.pose)?),
                solid => (Source::Rigid(id), solid_mesh(solid)),
            };
            let appearance = look.collider_appearances.get(index).cloned().flatten();
            let color = look.collider_color(index, &info.collider.shape);
            cast.add(("collider", index), source, mesh, appearance, color)?;
        }
        Ok(cast)
    }

    fn add(
        &mut self,
        (kind, index): (&str, usize),
        source: Source,
        mut mesh: Mesh,
        appearance: Option<Arc<Appearance>>,
        color: [f32; 3],
    ) -> Result<()> {
        let appearance = appearance.unwrap_or_default();
        appearance.validate(mesh.positions.len(), mesh.triangles.len())?;
        let mut places = Vec::new();
        for mut material in appearance.shown_materials(color) {
            if material.name.is_empty() {
                material.name = kind.into();
            }
            places.push(self.palette.add(material));
        }
        mesh.uvs = appearance.uvs.clone().or(mesh.uvs);
        let triangles = (0..mesh.triangles.len().max(1)).filter(|&at| appearance.shows(at));
        let triangles = Vec::from_iter(triangles);
        if triangles.is_empty() {
            return Ok(());
        }
        if triangles.len() < mesh.triangles.len() {
            mesh.triangles = triangles.iter().map(|&at| mesh.triangles[at]).collect();
            mesh.uvs = mesh.uvs.map(|uvs| triangles.iter().map(|&at| uvs[at]).collect());
        }
        self.subjects.push(Subject {
            name: format!("{kind}_{index}"),
            source,
            cuts: Arc::default(),
            vertex_colors: appearance.vertex_colors.clone(),
            materials: triangles.into_iter().map(|at| places[appearance.material_of(at)]).collect(),
            has_own_materials: !appearance.materials.is_empty(),
            mesh,
        });
        Ok(())
    }
}

impl Subject {
    /// Its vertices in a frame; a rigid collider's in its own frame.
    pub fn positions<'a>(
        &'a self,
        frame: &'a Frame,
        world: &'a World,
    ) -> Result<Cow<'a, [[f32; 3]]>> {
        Ok(match self.source {
            Source::Cloth(cloth, ref tears) => tears.completed(cloth, frame.positions(cloth)?),
            Source::Rope(rope, _) => frame.positions(rope)?.into(),
            Source::Particles(set) => frame.particles(set)?.into(),
            Source::Rigid(_) => Cow::Borrowed(&self.mesh.positions),
            Source::Character(id, _) => world.collider_positions(id)?.into(),
            Source::Cached(id) => {
                let pose = world.collider_info(id)?.pose;
                world.collider_positions(id)?.iter().map(|&point| placed(pose, point)).collect()
            }
        })
    }

    /// The normals of its vertices, if it is a surface that changes shape.
    pub fn normals<'a>(
        &self,
        frame: &'a Frame,
        world: &World,
    ) -> Result<Option<Cow<'a, [[f32; 3]]>>> {
        Ok(match self.source {
            Source::Cloth(cloth, ref tears) => Some(tears.completed(cloth, frame.normals(cloth)?)),
            Source::Character(..) | Source::Cached(_) => {
                Some(smooth_normals(&self.positions(frame, world)?, &self.mesh.triangles).into())
            }
            _ => None,
        })
    }

    /// Where it stands in a frame, if it is rigid.
    pub fn pose(&self, frame: &Frame) -> Result<Option<Pose>> {
        let Source::Rigid(collider) = self.source else { return Ok(None) };
        Ok(Some(frame.pose(collider)?))
    }

    /// Whether it has a pose, or joints, that may change.
    pub fn travels(&self, world: &World) -> Result<bool> {
        Ok(match self.source {
            Source::Rigid(id) => {
                let collider = world.collider_info(id)?.collider;
                collider.motion.is_some() || collider.mass.is_some()
            }
            Source::Character(..) => true,
            _ => false,
        })
    }

    /// The vertices of each, if it is a rope.
    pub fn strands(&self) -> &[Vec<u32>] {
        if let Source::Rope(_, rope) = &self.source { &rope.lines } else { &[] }
    }

    /// The numbers of its triangles, under their material's place in the palette.
    pub fn triangles_by_material(&self) -> BTreeMap<usize, Vec<usize>> {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for (triangle, &material) in self.materials.iter().enumerate() {
            groups.entry(material).or_default().push(triangle);
        }
        groups
    }
}

pub fn placed(pose: Pose, point: [f32; 3]) -> [f32; 3] {
    (Vec3::from(pose.position) + Quat::from_array(pose.rotation) * Vec3::from(point)).into()
}

/// Vertices at one place share a normal, so that seams do not show.
pub fn smooth_normals(positions: &[[f32; 3]], triangles: &[[u32; 3]]) -> Vec<[f32; 3]> {
    let mut firsts = HashMap::new();
    let places = positions.iter().map(|position| position.map(f32::to_bits)).enumerate();
    let welded: Vec<_> = places.map(|(vertex, at)| *firsts.entry(at).or_insert(vertex)).collect();
    let mut sums = vec![Vec3::ZERO; positions.len()];
    for corners in triangles {
        let [a, b, c] = corners.map(|corner| Vec3::from(positions[corner as usize]));
        let normal = (b - a).cross(c - a);
        corners.iter().for_each(|&corner| sums[welded[corner as usize]] += normal);
    }
    welded.into_iter().map(|first| sums[first].normalize_or(Vec3::Y).into()).collect()
}

/// The lowest corner of the box around some points, and the highest.
pub fn bounds(points: &[[f32; 3]]) -> [Vec3; 2] {
    let boxes = points.iter().map(|&point| [Vec3::from(point); 2]);
    boxes.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or_default()
}

/// The part of a plane that is near where the cloth and the particles start, in its own frame.
fn square_under(world: &World, plane: Pose) -> Result<Mesh> {
    let mut corners = Vec::new();
    for cloth in world.cloths() {
        corners.extend(bounds(world.cloth_info(cloth)?.start).map(<[f32; 3]>::from));
    }
    for set in world.particle_sets() {
        corners.extend(world.particles_info(set)?.walls);
    }
    let [low, high] = bounds(&corners);
    let to_middle = low.midpoint(high) - Vec3::from(plane.position);
    let middle = Quat::from_array(plane.rotation).inverse() * to_middle;
    let reach = PLANE_REACH * low.distance(high).max(1.0);
    let corner = |[x, z]: [f32; 2]| [middle.x + x * reach, 0.0, middle.z + z * reach];
    let positions = [[-1.0, -1.0], [-1.0, 1.0], [1.0, 1.0], [1.0, -1.0]].map(corner);
    Ok(Mesh::new(positions.into(), vec![[0, 1, 2], [0, 2, 3]]))
}
