//! What the search for planes reads: the colliders' parts and faces, and the cloth's probes. Faces and
//! probes are prepared once, and stay on the GPU.

use super::layout::{IGNORES_ALL, LIMBS, Part, Probe, ProbePlacement};
use super::parts;
use super::probes::{allowance, lay_probes};
use crate::ClothId;
use crate::colliders::{ColliderTrack, Ignored, UNBOUNDED};
use crate::contact::MeshSource;
use crate::contact::input::obstacles;
use crate::contact::layout::Solid;
use crate::environments::{Environments, run_of};
use crate::fabric::layout::PLANE_ROWS;
use crate::gpu::{Cache, Gpu, in_rows_of_four};
use crate::mesh::NONE;
use crate::parallel::in_parallel;
use std::ops::Range;

/// A piece of fabric, as planes see it.
pub(crate) struct ProbedCloth<'a> {
    pub cloth: ClothId,
    pub mesh: MeshSource<'a>,
    pub environment: u32,
    pub self_collision: bool,
    pub can_tear: bool,
    /// The unit of its positions, in m.
    pub quantum: f32,
    /// For each vertex of its mesh, its node or a higher number.
    pub nodes: &'a [u32],
    /// With the root of the limb that wears each vertex, or `NONE`.
    pub wearer: Option<(&'a ColliderTrack, &'a [u32])>,
}

/// What the host keeps of a cloth's probes.
#[derive(Clone)]
struct Prepared {
    id: u64,
    nodes: u32,
    probes: u32,
    /// Of its lists of samples.
    words: u32,
    suits: Range<usize>,
}

/// What a world's planes are made from, before the fabric has room for them.
pub(crate) struct PlaneTables {
    /// In the order of their ids.
    cloths: Vec<Prepared>,
    pub(super) prepared_probes: Cache,
    /// The faces of each mesh and the prepared lists of each cloth. Past those come the lists as
    /// they are placed, and what each cloth ignores.
    pub(super) table: Cache,
    pub(super) solids: Vec<Solid>,
    pub(super) parts: Vec<Part>,
    pub(super) placements: Vec<ProbePlacement>,
    pub(super) boxes: u32,
}

impl PlaneTables {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            cloths: Vec::new(),
            prepared_probes: Cache::new(gpu, "prepared probes"),
            table: Cache::new(gpu, "collider faces"),
            solids: Vec::new(),
            parts: Vec::new(),
            placements: Vec::new(),
            boxes: 0,
        }
    }

    /// For all fabric, and the colliders that it meets in its substeps.
    pub fn update(
        &mut self,
        gpu: &Gpu,
        cloths: &[ProbedCloth],
        colliders: &[&ColliderTrack],
        environments: &Environments,
    ) {
        let rows: Vec<_> = obstacles::in_rows(colliders).collect();
        let meshes = || rows.iter().flat_map(|track| &track.parts);
        let ids =
            Vec::from_iter(cloths.iter().map(|it| it.mesh.id).chain(meshes().map(|it| it.id)));
        self.prepared_probes.keep_only(&ids);
        self.table.keep_only(&ids);
        let prepared = self.prepare(cloths);
        for mesh in meshes() {
            if !self.table.has(mesh.id) {
                self.table.insert(mesh.id, [&mesh.faces[..], &mesh.kinds].concat());
            }
        }

        let first_listed = 4 * self.table.len();
        let first_ignored = first_listed + prepared.iter().map(|own| own.words).sum::<u32>();
        let mut words = Vec::new();
        let ignored = |it: &ProbedCloth| list_ignored(&mut words, first_ignored, &rows, it);
        let ignored = Vec::from_iter(cloths.iter().map(ignored));
        self.table.spare = ((first_ignored - first_listed) as usize + words.len()).div_ceil(4);
        self.table.upload(gpu);
        self.prepared_probes.upload(gpu);
        gpu.write(&self.table.buffer, first_ignored as usize, &words);
        self.place_colliders(&rows);

        let first_sample = prepared.iter().map(|own| own.nodes).sum();
        let mut next = ProbePlacement { first_sample, first_listed, ..Default::default() };
        self.placements.clear();
        let numbers = Vec::from_iter(rows.iter().map(|track| environments.number_of(track.id)));
        let first_mesh = rows.partition_point(|track| track.topology.is_none());
        let scope = |environment| {
            [0..first_mesh, first_mesh..rows.len()].map(|kind| {
                let own = run_of(environment, &numbers[kind.clone()]);
                (kind.start + own.start) as u32 | ((kind.start + own.end) as u32) << 16
            })
        };
        for ((cloth, own), ignored) in cloths.iter().zip(&prepared).zip(ignored) {
            let wearer = cloth.wearer.and_then(|it| rows.iter().position(|row| row.id == it.0.id));
            self.placements.push(ProbePlacement {
                first_prepared: self.prepared_probes.first_of::<Probe>(own.id),
                probes: own.probes,
                nodes: own.nodes,
                first_prepared_word: 4 * self.table.first(own.id),
                ignored,
                scope: scope(cloth.environment),
                wearer: wearer.map_or(NONE, |row| row as u32),
                ..next
            });
            next.first_node += own.nodes;
            next.first_sample += own.probes - own.nodes;
            next.first_listed += own.words;
        }
    }

    /// Lays the probes of the cloths that have none, or none that suit their share of the samples.
    fn prepare(&mut self, cloths: &[ProbedCloth]) -> Vec<Prepared> {
        let known = &self.cloths;
        let made = in_parallel(cloths.len(), 1, &|at| {
            let ProbedCloth { mesh: MeshSource { id, make }, quantum, nodes, wearer, .. } =
                &cloths[at];
            // An environment must get the same among any number of others.
            let sharing = if cloths[at].environment == 0 { cloths.len() } else { 1 << 30 };
            // A sample could come to lie in a tear.
            let allowance =
                |nodes: usize| if cloths[at].can_tear { 0 } else { allowance(nodes, sharing) };
            let kept = known.binary_search_by_key(id, |own| own.id).map(|at| &known[at]);
            if let Some(kept) =
                kept.ok().filter(|own| own.suits.contains(&allowance(own.nodes as usize)))
            {
                return (kept.clone(), None);
            }
            let mesh = make();
            let mut limbs = vec![NONE; mesh.points];
            for (&node, &limb) in nodes.iter().zip(wearer.map_or(&[][..], |it| it.1)) {
                limbs.get_mut(node as usize).into_iter().for_each(|own| *own = limb);
            }
            let alike = |node: usize| Probe {
                quantum: *quantum,
                sleeve: limbs[node] % LIMBS,
                ..Probe::default()
            };
            let laid = lay_probes(&mesh, alike, allowance(mesh.points));
            let [nodes, probes, words] =
                [mesh.points, laid.probes.len(), laid.lists.len()].map(|it| it as u32);
            let rows = [in_rows_of_four(&laid.probes), in_rows_of_four(&laid.lists)];
            (Prepared { id: *id, nodes, probes, words, suits: laid.suits }, Some(rows))
        });
        self.cloths.clear();
        let mut all = Vec::new();
        for (own, rows) in made {
            if let Some([probes, lists]) = rows {
                self.prepared_probes.insert(own.id, probes);
                self.table.insert(own.id, lists);
            }
            self.cloths.insert(self.cloths.partition_point(|it| it.id < own.id), own.clone());
            all.push(own);
        }
        all
    }

    fn place_colliders(&mut self, rows: &[&ColliderTrack]) {
        (self.solids, self.parts, self.boxes) = (Vec::new(), Vec::new(), rows.len() as u32);
        let mut first_shape = 0;
        for track in rows {
            let first_part = self.parts.len() as u32;
            if let (Some(mesh), Some((nodes, _))) = (&track.parts, track.surface()) {
                let first_face = self.table.first(mesh.id);
                for part in &mesh.parts {
                    let faces = part.faces.len() as u32;
                    let branches = parts::branches(faces);
                    self.parts.push(Part {
                        first_box: self.boxes,
                        branches,
                        first_face: first_face + part.faces.start,
                        faces,
                        first_own_face: part.faces.start,
                        first_shape,
                        first_kind: first_face + mesh.faces.len() as u32,
                        depth: part.depth,
                    });
                    self.boxes += branches + faces;
                }
                first_shape += nodes.len() as u32;
            }
            self.solids.push(Solid {
                parts: [first_part, self.parts.len() as u32],
                max_pressure: track.description.pressure_bound().unwrap_or(UNBOUNDED),
                ..Solid::default()
            });
        }
    }

    /// Those of nodes, and of all.
    pub(super) fn probes(&self) -> [u32; 2] {
        let own = self.placements.iter();
        own.fold([0; 2], |[nodes, all], own| [nodes + own.nodes, all + own.probes])
    }

    /// How many the fabric must have room for.
    pub fn rows(&self) -> usize {
        PLANE_ROWS as usize * self.probes()[1] as usize
    }
}

/// Adds what a cloth ignores to words that start at `first_word` of the table, and returns its
/// probes' `ignored`.
fn list_ignored<'a>(
    words: &mut Vec<u32>,
    first_word: u32,
    rows: &[&'a ColliderTrack],
    cloth: &ProbedCloth,
) -> u32 {
    let ignored = |track: &'a ColliderTrack| match cloth.self_collision && !track.gives_way() {
        true => Some(&Ignored::Whole),
        false => track.ignored_by.get(&cloth.cloth),
    };
    if rows.iter().all(|track| ignored(track).is_none()) {
        return NONE;
    }
    let first = words.len();
    words.resize(first + rows.len(), NONE);
    for (row, track) in rows.iter().enumerate() {
        match (ignored(track), &track.parts) {
            (None, _) => {}
            (Some(Ignored::Nodes(nodes)), Some(mesh)) => {
                words[first + row] = first_word + words.len() as u32;
                let bit = |(place, face): (usize, &[u32; 4])| {
                    u32::from(face[..3].iter().all(|&node| nodes[node as usize])) << place
                };
                let word = |faces: &[[u32; 4]]| faces.iter().enumerate().map(bit).sum::<u32>();
                words.extend(mesh.faces.chunks(32).map(word));
            }
            (Some(_), _) => words[first + row] = IGNORES_ALL,
        }
    }
    first_word + first as u32
}
