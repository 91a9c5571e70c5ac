//! Ties a cloth to a character, in the pose that the cloth was made for.

use super::{Fit, MaxDistance, Wear};
use crate::characters::{
    Bind, Character, Limit, Markers, MorphOffsets, Posture, Rig, Skin, Tied, Weights, Worn, link,
    palette,
};
use crate::colliders::ColliderTrack;
use crate::error::{self, Error, Result};
use crate::fabric::{PreparedCloth, distances_to_pins};
use crate::ids::new_id;
use crate::mesh::geometry::{Triangle, blend, facing};
use crate::mesh::{NONE, Nearest, Topology, bounds};
use crate::parallel;
use crate::pose::Place;
use crate::{Cloth, Mesh, Obstacles, Pin};
use glam::{DAffine3, DVec3, Vec3};

/// A point of the body.
pub(super) struct Spot {
    triangle: usize,
    weights: DVec3,
    /// From it to the point that it is nearest to.
    pub gap: DVec3,
    /// Whether that point is in the body.
    is_inside: bool,
}

/// A character in the pose that a garment fits.
pub struct Fitting<'a> {
    pub(super) wear: &'a Wear,
    pub(super) rig: &'a Rig,
    /// In the world, as is the body.
    pub(crate) joints: Posture,
    pub(super) body: Topology,
}

fn point(position: [f32; 3]) -> DVec3 {
    Vec3::from(position).as_dvec3()
}

impl<'a> Fitting<'a> {
    pub(crate) fn new(wearer: &'a ColliderTrack, wear: &'a Wear) -> Result<Self> {
        let actor = wearer.character()?;
        let rig = &actor.rig;
        let clip = rig.character.clip.filter(|_| wear.fit == Fit::Start);
        let is_posed = wear.fit == Fit::Posed && actor.target().is_some();
        let own = if is_posed { actor.anchored(1.0) } else { rig.posture(&rig.stance(clip, 0.0)) };
        let joints = own.moved(Place::of(wearer.description.pose));
        let posed = Mesh::new(rig.body(&joints), rig.character.mesh.triangles.clone());
        posed.validate()?;
        let body = Topology::new(&posed);
        if body.triangles.is_empty() {
            return Err(Error::EmptyMesh);
        }
        Ok(Self { wear, rig, joints, body })
    }

    pub(super) fn corners(&self, triangle: usize) -> Triangle {
        self.body.corners(triangle).map(Vec3::as_dvec3)
    }

    pub(super) fn spots(&self, positions: &[[f32; 3]]) -> Vec<Spot> {
        let search = Nearest::new(&self.body);
        let [low, high] = bounds(self.body.nodes.iter().copied());
        let spot = |&at: &[f32; 3]| {
            let (triangle, weights) = search.find(at.into());
            let gap = point(at) - blend(self.corners(triangle), weights);
            Spot {
                triangle,
                weights,
                gap,
                is_inside: search.encloses(at.into(), low.distance(high)),
            }
        };
        parallel::map_in_parallel(positions.iter(), 256, spot)
    }

    /// To the body, in m; 0 inside it.
    pub fn distances(&self, positions: &[[f32; 3]]) -> Vec<f32> {
        let distance = |spot: Spot| if spot.is_inside { 0.0 } else { spot.gap.length() as f32 };
        self.spots(positions).into_iter().map(distance).collect()
    }

    /// How many edges of a garment pass through the body.
    pub(crate) fn crossings(&self, garment: &Topology) -> u32 {
        let search = Nearest::new(&self.body);
        let mut crossing = Vec::new();
        for &[a, b, c] in &garment.triangles {
            for ends in [[a, b], [b, c], [c, a]].map(|[a, b]| [a.min(b), a.max(b)]) {
                let edge = ends.map(|node| garment.nodes[node as usize].as_dvec3());
                search.pierced(edge, &mut |_| crossing.push(ends));
            }
        }
        crossing.sort_unstable();
        crossing.dedup();
        crossing.len() as u32
    }

    /// The body, to sew a garment around.
    pub fn obstacles(&self) -> Obstacles {
        let positions = self.body.nodes.iter().map(Vec3::to_array).collect();
        Obstacles::of_mesh(&Mesh::new(positions, self.body.triangles.clone()))
    }

    /// Checks the wear, and gives the cloth pins that need no wearer to select their vertices.
    pub(crate) fn resolve(&self, cloth: &Cloth) -> Result<Cloth> {
        cloth.mesh.validate()?;
        self.wear.check(cloth, self.joints.len())?;
        let needs_body = cloth.pins.iter().any(Pin::is_near_body);
        let distances = if needs_body { self.distances(&cloth.mesh.positions) } else { Vec::new() };
        let plain =
            |(number, pin): (usize, &Pin)| pin.on_wearer(number, &distances, self.joints.len());
        let pins = cloth.pins.iter().enumerate().map(plain).collect::<Result<_>>()?;
        Ok(Cloth { pins, ..cloth.clone() })
    }

    /// `pins` are the cloth's own, and the prepared is that of the cloth that `resolve` gave.
    pub(crate) fn tie(&self, pins: &[Pin], prepared: &PreparedCloth) -> Result<Worn> {
        let positions = &prepared.solved.mesh.positions;
        let spots = self.spots(positions);
        let (mut binds, mut weights) = match &self.wear.skin {
            Some(skin) => (skin.binds.clone(), prepared.carry(&skin.weights, Weights::mix)),
            None => {
                let weights = spots.iter().map(|spot| self.weights_at(spot));
                (self.rig.character.skin.binds.clone(), weights.collect())
            }
        };
        for (&vertex, pin) in prepared.pins.vertices.iter().zip(prepared.pins.owners()) {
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
        let mut vertices =
            positions.iter().zip(weights).enumerate().map(tie).collect::<Result<Vec<_>>>()?;
        let offsets = self.offsets_at(&spots, &vertices, &palette);
        for (vertex, tied) in (0..).zip(&mut vertices) {
            *tied = tied.morphed(-offsets.sum(vertex, &self.joints.morphs));
        }

        let backstop = self.wear.backstop.unwrap_or(f32::INFINITY);
        let side = self.side();
        let topology = prepared.solved_topology();
        let limit = |(node, reach): (u32, f32)| {
            let vertex = topology.vertex_of[node as usize];
            let outward = self.outward(&spots[vertex as usize], side);
            let unskin = vertices[vertex as usize].weights.blend(&palette).inverse();
            let outward = unskin.transform_vector3(outward).as_vec3();
            Limit { vertex, reach, backstop, outward, neighbours: Vec::new(), spacing: 0.0 }
        };
        let limited = self.reaches(prepared).filter(|&(_, reach)| reach.min(backstop).is_finite());
        let mut limits: Vec<_> = limited.map(limit).collect();
        link(&mut limits, topology);
        let pinned = Vec::from_iter(prepared.pins.vertices.iter().map(|&at| vertices[at as usize]));
        let markers = [&pinned, &vertices].map(|some| Markers::among(&binds, some));
        let sleeves = self.sleeves(topology, &spots);
        let is_rigid = pins.iter().any(|pin| pin.joint().is_some());
        let looseness = self.looseness(prepared, is_rigid, &spots, &sleeves);
        Ok(Worn {
            id: new_id(),
            offsets,
            limits,
            blend: self.wear.blend,
            binds,
            vertices,
            markers,
            sleeves,
            looseness,
        })
    }

    /// Those of the nearest skin, for the vertices of a garment whose binds have these matrices.
    fn offsets_at(&self, spots: &[Spot], vertices: &[Tied], binds: &[DAffine3]) -> MorphOffsets {
        let Rig { offsets, character, .. } = self.rig;
        let of_body = palette(&character.skin.binds, &self.joints);
        let own = |(spot, tied): (&Spot, &Tied)| {
            let corners = character.mesh.triangles[self.body.origins[spot.triangle] as usize];
            let unskin = tied.weights.blend(binds).matrix3.inverse();
            let mut sums: Vec<(u32, Vec3)> = Vec::new();
            for (corner, share) in corners.into_iter().zip(spot.weights.to_array()) {
                let map = unskin * self.rig.tied(corner).weights.blend(&of_body).matrix3 * share;
                for &(target, offset) in offsets.of(corner) {
                    let offset = (map * offset.as_dvec3()).as_vec3();
                    match sums.binary_search_by_key(&target, |sum| sum.0) {
                        Ok(at) => sums[at].1 += offset,
                        Err(at) => sums.insert(at, (target, offset)),
                    }
                }
            }
            sums
        };
        let each = spots.iter().zip(vertices).take_while(|_| offsets.targets > 0);
        MorphOffsets { targets: offsets.targets, vertices: each.map(own).collect() }
    }

    /// -1 if the body is wound inward, and else 1.
    pub(super) fn side(&self) -> f64 {
        let centre = self.rig.trunk_of(&self.joints).position;
        let volume = |corners: Triangle| facing(corners).dot(corners[0] - centre);
        (0..self.body.triangles.len()).map(|at| volume(self.corners(at))).sum::<f64>().signum()
    }

    pub(super) fn weights_at(&self, spot: &Spot) -> Weights {
        let Character { mesh, skin: Skin { weights, .. }, .. } = &self.rig.character;
        let vertices = mesh.triangles[self.body.origins[spot.triangle] as usize];
        Weights::mix([0, 1, 2].map(|at| (&weights[vertices[at] as usize], spot.weights[at] as f32)))
    }

    /// Away from the body, even from inside it.
    pub(super) fn outward(&self, spot: &Spot, side: f64) -> DVec3 {
        if spot.gap.length() < 1e-5 * self.rig.size {
            return facing(self.corners(spot.triangle)).normalize() * side;
        }
        if spot.is_inside { -spot.gap.normalize() } else { spot.gap.normalize() }
    }

    /// Each free node, with its maximum distance.
    fn reaches(&self, prepared: &PreparedCloth) -> impl Iterator<Item = (u32, f32)> {
        let topology = prepared.solved_topology();
        let pin_of = topology.pin_places(prepared.solved_pins());
        let mut reaches = vec![f32::INFINITY; topology.nodes.len()];
        match &self.wear.max_distance {
            MaxDistance::Unlimited => {}
            MaxDistance::Painted(painted) => {
                let mix = |parts: [(&f32, f32); 3]| {
                    parts.iter().filter(|part| part.1 > 0.0).map(|part| part.0 * part.1).sum()
                };
                for (reach, &node) in
                    prepared.carry(painted, mix).into_iter().zip(&topology.node_of)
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
        let all = (0..).zip(reaches).zip(pin_of);
        all.filter(|&(_, pin)| pin == NONE).map(|(node, _)| node)
    }
}
