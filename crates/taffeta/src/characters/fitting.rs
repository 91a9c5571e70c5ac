//! Ties a cloth to a character, in the pose that the cloth was made for.

use super::rig::moved;
use super::skin::{Tied, palette};
use super::worn::{Limit, Worn};
use super::{Bind, Fit, MaxDistance, Rig, Wear, Weights};
use crate::colliders::{ColliderTrack, Place};
use crate::error::{self, Result};
use crate::fabric::{Pattern, distances_to_pins};
use crate::mesh::geometry::{Triangle, blend, facing, nearest};
use crate::mesh::{NONE, Topology, Tree};
use crate::{Cloth, Pin};
use glam::{DAffine3, DVec3, Vec3};
use rayon::prelude::*;

/// A point of the body.
struct Spot {
    triangle: usize,
    weights: DVec3,
    /// From it to the point that it is nearest to.
    gap: DVec3,
}

pub(crate) struct Fitting<'a> {
    wear: &'a Wear,
    rig: &'a Rig,
    body: &'a Topology,
    /// In the world, as are the body's triangles.
    joints: Vec<DAffine3>,
    triangles: Vec<Triangle>,
    tree: Tree,
}

fn point(position: [f32; 3]) -> DVec3 {
    Vec3::from(position).as_dvec3()
}

impl<'a> Fitting<'a> {
    pub fn new(wearer: &'a ColliderTrack, wear: &'a Wear) -> Result<Self> {
        let (rig, body) = (&wearer.character()?.rig, wearer.body()?);
        let clip = rig.character.clip.filter(|_| wear.fit == Fit::Start);
        let joints = moved(Place::of(wearer.description.pose), &rig.joints(&rig.stance(clip, 0.0)));
        let posed = rig.body(&joints);
        let corner = |node: u32| point(posed[body.vertex_of[node as usize] as usize]);
        let triangles: Vec<_> = body.triangles.iter().map(|nodes| nodes.map(corner)).collect();
        let tree = Tree::new(triangles.len(), (0..).zip(triangles.iter().copied()));
        Ok(Self { wear, rig, body, joints, triangles, tree })
    }

    fn spot(&self, at: DVec3) -> Spot {
        let on = |triangle: u32| {
            let corners = self.triangles[triangle as usize];
            let weights = nearest(corners, at);
            Spot { triangle: triangle as usize, weights, gap: at - blend(corners, weights) }
        };
        on(self.tree.nearest(at.as_vec3(), |triangle| on(triangle).gap.length() as f32))
    }

    fn spots(&self, positions: &[[f32; 3]]) -> Vec<Spot> {
        positions.par_iter().with_min_len(256).map(|&at| self.spot(point(at))).collect()
    }

    /// Checks the wear, and gives the cloth pins that need no wearer to select their vertices.
    pub fn resolve(&self, cloth: &Cloth) -> Result<Cloth> {
        cloth.mesh.validate()?;
        self.wear.check(cloth, self.joints.len())?;
        let mut distances = Vec::new();
        if cloth.pins.iter().any(Pin::is_near_body) {
            let spots = self.spots(&cloth.mesh.positions);
            distances.extend(spots.iter().map(|spot| spot.gap.length() as f32));
        }
        let plain =
            |(number, pin): (usize, &Pin)| pin.on_wearer(number, &distances, self.joints.len());
        let pins = cloth.pins.iter().enumerate().map(plain).collect::<Result<_>>()?;
        Ok(Cloth { pins, ..cloth.clone() })
    }

    /// `pins` are the cloth's own, and the pattern is that of the cloth that `resolve` gave.
    pub fn tie(&self, pins: &[Pin], pattern: &Pattern) -> Result<Worn> {
        let positions = &pattern.solved.mesh.positions;
        let needs_body = self.wear.skin.is_none() || self.wear.backstop.is_some();
        let spots = if needs_body { self.spots(positions) } else { Vec::new() };
        let (mut binds, mut weights) = match &self.wear.skin {
            Some(skin) => (skin.binds.clone(), pattern.carry(&skin.weights, Weights::mix)),
            None => {
                let weights = spots.iter().map(|spot| self.weights_at(spot));
                (self.rig.character.skin.binds.clone(), weights.collect())
            }
        };
        for (&vertex, pin) in pattern.pins.vertices.iter().zip(pattern.pins.owners()) {
            let Some(bind) = pins[pin].joint().map(Bind::rigid) else { continue };
            if binds.last() != Some(&bind) {
                binds.push(bind);
            }
            weights[vertex as usize] = Weights::whole(binds.len() as u32 - 1);
        }
        let palette = palette(&binds, &self.joints);
        let tie = |(vertex, (&at, weights))| {
            Tied::through(point(at), weights, &palette).ok_or_else(|| {
                let name = format!("the scale of the joint that vertex {vertex} follows");
                error::invalid(&name, 0, "more than that in the pose that the cloth fits")
            })
        };
        let vertices =
            positions.iter().zip(weights).enumerate().map(tie).collect::<Result<Vec<_>>>()?;

        let backstop = self.wear.backstop.unwrap_or(f32::INFINITY);
        let side = self
            .triangles
            .iter()
            .map(|&corners| facing(corners).dot(corners[0] - self.triangles[0][0]));
        let side = side.sum::<f64>().signum();
        let limit = |(vertex, reach): (u32, f32)| {
            let outward =
                spots.get(vertex as usize).map_or(DVec3::ZERO, |it| self.outward(it, side));
            let unskin = vertices[vertex as usize].weights.blend(&palette).inverse();
            Limit { vertex, reach, backstop, outward: unskin.transform_vector3(outward).as_vec3() }
        };
        let limits = self.reaches(pattern).filter(|&(_, reach)| reach.min(backstop).is_finite());
        Ok(Worn { limits: limits.map(limit).collect(), binds, vertices })
    }

    fn weights_at(&self, spot: &Spot) -> Weights {
        let vertices =
            self.body.triangles[spot.triangle].map(|node| self.body.vertex_of[node as usize]);
        let weights = &self.rig.character.skin.weights;
        Weights::mix([0, 1, 2].map(|at| (&weights[vertices[at] as usize], spot.weights[at] as f32)))
    }

    /// Away from the body, even from just under its skin. `side` is -1 if that is wound inward.
    fn outward(&self, spot: &Spot, side: f64) -> DVec3 {
        let normal = (facing(self.triangles[spot.triangle]) * side).normalize_or_zero();
        let is_off = spot.gap.length() > 1e-5 * self.rig.size;
        if is_off && spot.gap.normalize().dot(normal) > -0.5 {
            spot.gap.normalize()
        } else {
            normal
        }
    }

    /// A vertex for each free node, with its maximum distance.
    fn reaches(&self, pattern: &Pattern) -> impl Iterator<Item = (u32, f32)> {
        let topology = pattern.solved_topology();
        let pin_of = topology.pin_places(pattern.solved_pins());
        let mut reaches = vec![f32::INFINITY; topology.nodes.len()];
        match &self.wear.max_distance {
            MaxDistance::Unlimited => {}
            MaxDistance::Painted(painted) => {
                let mix = |parts: [(&f32, f32); 3]| {
                    parts.iter().filter(|part| part.1 > 0.0).map(|part| part.0 * part.1).sum()
                };
                for (reach, &node) in pattern.carry(painted, mix).into_iter().zip(&topology.node_of)
                {
                    if let Some(least) = reaches.get_mut(node as usize) {
                        *least = least.min(reach);
                    }
                }
            }
            MaxDistance::Graded(most) => {
                let ways = distances_to_pins(topology, |node| pin_of[node as usize] != NONE);
                let longest =
                    ways.iter().copied().filter(|way| way.is_finite()).fold(0.0, f32::max);
                let graded = |way: f32| if way <= longest { way / longest * most } else { way };
                reaches = ways.into_iter().map(graded).collect();
            }
        }
        let all = topology.vertex_of.iter().copied().zip(reaches).zip(pin_of);
        all.filter(|&(_, pin)| pin == NONE).map(|(node, _)| node)
    }
}
