//! Holding a vertex with the pointer.
//!
//! The positions are read once, at the press, without blocking. The vertex then follows the
//! pointer, a little nearer to the eye than where it was caught.

use eframe::egui::{Pos2, Vec2};
use taffeta::{ClothId, Frame, Readback, Result, World};

use crate::orbit::Orbit;

/// How far beside the cloth a press still catches it, in points.
const REACH: f32 = 24.0;
/// The share of its depth that a held vertex is lifted by. Without it, flat cloth that faces the
/// eye would be pushed exactly along itself, and could not buckle.
const LIFT: f32 = 0.02;

#[derive(Default)]
pub(crate) enum Grab {
    #[default]
    Idle,
    Picking {
        readback: Readback,
        pressed: Pos2,
        pointer: Pos2,
    },
    Holding {
        catch: Catch,
        pointer: Pos2,
    },
}

#[derive(Clone, Copy)]
pub(crate) struct Catch {
    cloth: ClothId,
    vertex: u32,
    depth: f32,
    /// From the pointer to the vertex, so that it does not jump when caught.
    offset: Vec2,
}

impl Grab {
    pub fn begin(&mut self, world: &mut World, pressed: Pos2) -> Result<()> {
        self.release(world);
        if world.cloths().next().is_some() {
            *self = Self::Picking { readback: world.read_cloths()?, pressed, pointer: pressed };
        }
        Ok(())
    }

    pub fn pull(&mut self, to: Pos2) {
        if let Self::Picking { pointer, .. } | Self::Holding { pointer, .. } = self {
            *pointer = to;
        }
    }

    pub fn release(&mut self, world: &mut World) {
        *self = Self::Idle;
        world.release();
    }

    /// Picks once the positions have arrived, and tells the world where the vertex should be.
    pub fn update(&mut self, world: &mut World, orbit: &Orbit) -> Result<()> {
        if let Self::Picking { readback, pressed, pointer } = self
            && let Some(frame) = readback.try_take()?
        {
            let pointer = *pointer;
            *self = pick(world, &frame, orbit, *pressed)
                .map_or(Self::Idle, |catch| Self::Holding { catch, pointer });
        }
        if let Self::Holding { catch, pointer } = *self {
            let target = orbit.to_world(pointer + catch.offset, catch.depth * (1.0 - LIFT));
            world.grab(catch.cloth, catch.vertex, target.into())?;
        }
        Ok(())
    }

    /// The held vertex, and the place on the screen that it is pulled to.
    pub fn held(&self) -> Option<(u32, Pos2)> {
        match *self {
            Self::Holding { catch, pointer } => Some((catch.vertex, pointer + catch.offset)),
            _ => None,
        }
    }
}

/// The nearest free corner of the front triangle under the pointer, or else a vertex within reach.
fn pick(world: &World, frame: &Frame, orbit: &Orbit, pointer: Pos2) -> Option<Catch> {
    let project = orbit.projection();
    let (mut under, mut beside) = (None::<Catch>, None::<Catch>);
    for cloth in world.cloths() {
        let (Ok(info), Ok(positions)) = (world.cloth_info(cloth), frame.positions(cloth)) else {
            continue;
        };
        // Only the vertices of its mesh can be held, and not those that tears add.
        let mut pinned = vec![false; info.start.len()];
        pinned.resize(positions.len(), true);
        for &vertex in info.pinned {
            pinned[vertex as usize] = true;
        }
        let candidate = |vertex: u32| {
            let (pos, depth) = project(positions[vertex as usize].into())?;
            Some(Catch { cloth, vertex, depth, offset: pos - pointer })
        };
        let triangles = frame.torn(cloth).ok().flatten().map_or(info.triangles, |it| &it.triangles);
        let of_strands =
            info.rope.iter().flat_map(|rope| rope.lines.iter().flatten()).map(|&it| [it; 3]);
        for triangle in triangles.iter().copied().chain(of_strands) {
            let [Some(a), Some(b), Some(c)] = triangle.map(candidate) else {
                continue;
            };
            let free = [a, b, c].into_iter().filter(|corner| !pinned[corner.vertex as usize]);
            let Some(corner) =
                free.min_by(|a, b| a.offset.length_sq().total_cmp(&b.offset.length_sq()))
            else {
                continue;
            };
            if surrounds_origin([a.offset, b.offset, c.offset]) {
                if under.is_none_or(|best| corner.depth < best.depth) {
                    under = Some(corner);
                }
            } else if corner.offset.length() < beside.map_or(REACH, |best| best.offset.length()) {
                beside = Some(corner);
            }
        }
    }
    under.or(beside)
}

fn surrounds_origin([a, b, c]: [Vec2; 3]) -> bool {
    let sides = [(a, b), (b, c), (c, a)].map(|(p, q)| p.x * q.y - p.y * q.x);
    sides.iter().any(|&side| side > 0.0) != sides.iter().any(|&side| side < 0.0)
}
