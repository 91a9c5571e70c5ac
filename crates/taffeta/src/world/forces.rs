//! Reading the forces on pins and colliders.

use super::World;
use crate::contact::in_rows;
use crate::contact::rigid::three;
use crate::error::{self, Result};
use crate::forces::{ClothForces, ForceSums, Sum};
use crate::mesh::NONE;
use crate::{ClothId, ColliderId, Forces, Readback};
use glam::{DVec3, Vec3, Vec4};

/// A node's part in the force on a pinned or a held vertex.
struct Term {
    /// The cloth's row, and the vertex's place among its pinned ones and then its held ones.
    row: usize,
    place: usize,
    node: u32,
    share: f64,
    /// That of a pinned node, in N.
    weight: DVec3,
    /// The place of the collider that the vertex follows, and the vertex among those of all cloths.
    carrier: Option<(usize, u32)>,
}

/// Where a collider's sums are.
struct Source {
    collider: usize,
    first: u32,
    row: u32,
    /// From its position to the point that its moments were taken about.
    arm: DVec3,
}

impl World {
    /// Starts to copy the mean forces of the newest tick, in a world that
    /// [measures](crate::Settings::measure_forces) them. It does not block. They are zero from when
    /// something is added, removed, put to sleep or woken until the next tick.
    pub fn read_forces(&mut self) -> Result<Readback<Forces>> {
        let expected = "true when the world is made, for this call";
        error::require(self.settings.measure_forces, "measure_forces", false, expected)?;
        self.get_ready()?;
        let (known, terms) = self.terms_of_pins();
        let mut readback = Readback::new(&self.gpu, known);
        let Some(sums) = &self.force_sums else { return Ok(readback) };
        let (sources, rate) = (self.sources_of_forces(sums), f64::from(self.settings.tick_rate));
        let centres = Vec::from_iter(self.colliders.values().map(|it| it.swept[1].position));
        let carried =
            Vec::from_iter(terms.iter().filter_map(|it| Some((it.row, it.place, it.carrier?))));

        let mut encoder = self.gpu.encoder();
        readback.copy(&mut encoder, &sums.buffer, sums.buffer.size(), move |forces, words| {
            let sums: &[Sum] = bytemuck::cast_slice(&words[..words.len() / 6 * 6]);
            for Term { row, place, node, share, weight, .. } in terms {
                let force = (ForceSums::value(&sums[node as usize]) * rate + weight) * share;
                add(forces.on_vertex(row, place), force);
            }
            for Source { collider, first, row, arm } in sources {
                let [impulse, moment] = ForceSums::of_collider(sums, first, row);
                forces.add_to_collider(collider, impulse * rate, arm, moment * rate);
            }
        });
        if !carried.is_empty() {
            let (positions, bytes) = (self.surface.ticks()[1], self.surface.shown.bytes());
            readback.copy(&mut encoder, positions, bytes, move |forces, words| {
                for (row, place, (collider, vertex)) in carried {
                    let at = bytemuck::pod_read_unaligned::<Vec4>(bytemuck::cast_slice(
                        &words[4 * vertex as usize..][..4],
                    ));
                    let force = Vec3::from(*forces.on_vertex(row, place)).as_dvec3();
                    let arm = at.truncate().as_dvec3() - centres[collider];
                    forces.add_to_collider(collider, force, arm, DVec3::ZERO);
                }
            });
        }
        self.copy_solids(&mut readback, &mut encoder, move |forces, id, state| {
            let place = forces.colliders.partition_point(|it| it.0 < id);
            forces.colliders[place].1 =
                state.in_tick.map(|sum| three(sum).map(|it| it * rate as f32));
        });
        encoder.submit();
        Ok(readback)
    }

    /// With forces that are all zero. Only the first term of each vertex has its carrier.
    fn terms_of_pins(&self) -> (Forces, Vec<Term>) {
        let colliders = Vec::from_iter(self.colliders());
        let mut forces = Forces {
            cloths: Vec::new(),
            colliders: colliders.iter().map(|&id| (id, [[0.0; 3]; 2])).collect(),
        };
        let mut held = vec![Vec::new(); self.surface.members().len()];
        for attachment in self.constraints.holding() {
            let own = attachment.vertices.iter().filter(|vertex| vertex.1);
            held[self.surface.row(attachment.cloth) as usize]
                .extend(own.map(|vertex| (vertex.0, attachment.pin.collider())));
        }
        let mut terms = Vec::new();
        for ((cloth, member), held) in self.surface.members().zip(held) {
            let pins = member.pins.vertices.len();
            let own = self.fabric.description(cloth).map(|_| ClothForces {
                on_pins: vec![[0.0; 3]; pins],
                held: held.iter().map(|it| it.0).collect(),
                on_held: vec![[0.0; 3]; held.len()],
            });
            if own.is_some() && !member.is_asleep {
                self.add_terms(cloth, &held, &colliders, &mut terms);
            }
            forces.cloths.push((cloth, own));
        }
        (forces, terms)
    }

    fn add_terms(
        &self,
        cloth: ClothId,
        held: &[(u32, Option<ColliderId>)],
        colliders: &[ColliderId],
        terms: &mut Vec<Term>,
    ) {
        let Ok(member) = self.surface.member(cloth) else { return };
        let (row, pins) = (self.surface.row(cloth) as usize, &member.pins.vertices);
        let wearer = self.garments.get(&cloth).map(|it| it.wearer);
        let holders = pins.iter().map(|&vertex| (vertex, wearer)).chain(held.iter().copied());
        let mut carriers = Vec::from_iter(holders.map(|(vertex, collider)| {
            let place = colliders.binary_search(&collider?).ok()?;
            Some((place, self.surface.shown.first(cloth) + vertex))
        }));
        let first_node = self.fabric.piece(cloth).first_node;
        let mut add = |place: usize, node: u32, share: f32, weight| {
            if let Some(carrier) = carriers.get_mut(place).filter(|_| share > 0.0) {
                let (node, share, carrier) = (first_node + node, share.into(), carrier.take());
                terms.push(Term { row, place, node, share, weight, carrier });
            }
        };
        let gravity = Vec3::from(self.settings.gravity).as_dvec3();
        for pinned in self.fabric.pinned_nodes(cloth) {
            for (place, share) in member.pins_under(pinned.pin) {
                add(place as usize, pinned.node, share, gravity * f64::from(pinned.mass));
            }
        }
        let mut taken = Vec::new();
        for (place, &(vertex, _)) in (pins.len()..).zip(held) {
            let blend = member.simulated_point(crate::mesh::EdgePoint::at(vertex));
            for (vertex, weight) in blend.vertices.into_iter().zip(blend.weights) {
                let node = self.fabric.node_of(cloth, vertex).unwrap_or(NONE);
                if let (Err(at), true) = (taken.binary_search(&node), node != NONE && weight > 0.0)
                {
                    taken.insert(at, node);
                    add(place, node, 1.0, DVec3::ZERO);
                }
            }
        }
    }

    fn sources_of_forces(&self, sums: &ForceSums) -> Vec<Source> {
        let (ids, all) =
            (Vec::from_iter(self.colliders.values().map(|it| it.id)), self.colliders.values());
        let kinds = [
            (sums.first_of_contact(), self.census.in_contact(all.clone())),
            (sums.first_of_planes(), self.census.in_substeps(all)),
        ];
        let mut sources = Vec::new();
        for (first, tracks) in kinds {
            sources.extend((0..).zip(in_rows(&tracks)).map(|(row, track)| Source {
                collider: ids.partition_point(|&id| id < track.id),
                first,
                row,
                // A character is skinned straight into the world.
                arm: if track.actor.is_some() { -track.swept[1].position } else { DVec3::ZERO },
            }));
        }
        sources
    }
}

fn add(sum: &mut [f32; 3], term: DVec3) {
    *sum = (Vec3::from(*sum) + term.as_vec3()).into();
}

impl Forces {
    /// As a term names it.
    fn on_vertex(&mut self, row: usize, place: usize) -> &mut [f32; 3] {
        let own = self.cloths[row].1.get_or_insert_default();
        match place.checked_sub(own.on_pins.len()) {
            Some(held) => &mut own.on_held[held],
            None => &mut own.on_pins[place],
        }
    }

    /// A force that acts at an arm from its position, and a torque besides.
    fn add_to_collider(&mut self, place: usize, force: DVec3, arm: DVec3, torque: DVec3) {
        let [forces, torques] = &mut self.colliders[place].1;
        add(forces, force);
        add(torques, torque + arm.cross(force));
    }
}
