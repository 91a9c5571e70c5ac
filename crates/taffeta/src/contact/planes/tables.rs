//! What the search for planes reads: the colliders' parts and faces, and the cloth's probes.

use super::layout::{IGNORES_ALL, Part, Probe};
use super::parts::{self, MeshParts};
use super::probes::lay_probes;
use crate::ClothId;
use crate::colliders::{ColliderTrack, Ignored};
use crate::contact::CollisionMesh;
use crate::contact::input::obstacles;
use crate::contact::layout::Solid;
use crate::fabric::FabricSolver;
use crate::fabric::layout::PLANE_ROWS;
use crate::mesh::NONE;

/// For each node of a cloth, the root of the limb that wears it, or `NONE`.
pub(crate) struct Sleeves<'a> {
    pub wearer: &'a ColliderTrack,
    pub limbs: Vec<u32>,
}

/// What a world's planes are made from, before the fabric has room for them.
pub(crate) struct PlaneTables {
    pub(super) solids: Vec<Solid>,
    pub(super) parts: Vec<Part>,
    pub(super) probes: Vec<Probe>,
    pub(super) table: Vec<u32>,
    pub(super) boxes: u32,
    pub(super) nodes: u32,
}

impl PlaneTables {
    /// For the meshes of all fabric, and the colliders that give way.
    pub fn new<'a>(
        meshes: &[CollisionMesh],
        fabric: &FabricSolver,
        colliders: &[&ColliderTrack],
        sleeves: impl Fn(ClothId) -> Option<Sleeves<'a>>,
    ) -> Self {
        let rows: Vec<_> = obstacles::in_rows(colliders).collect();
        let mut tables = Self {
            solids: Vec::new(),
            parts: Vec::new(),
            probes: Vec::new(),
            table: Vec::new(),
            boxes: rows.len() as u32,
            nodes: meshes.iter().map(|mesh| mesh.points as u32).sum(),
        };
        tables.add_colliders(&rows);
        let of_cloth = |cloth: ClothId| {
            let ignored = tables.add_ignored(&rows, cloth);
            let worn = sleeves(cloth).and_then(|Sleeves { wearer, limbs }| {
                Some((rows.iter().position(|&it| std::ptr::eq(it, wearer))? as u32, limbs))
            });
            (Probe { quantum: fabric.quantum(cloth), ignored, ..Probe::default() }, worn)
        };
        let cloths: Vec<_> = meshes.iter().filter_map(|mesh| mesh.cloth).map(of_cloth).collect();
        let alike = |mesh: usize, node: usize| {
            let (probe, worn) = &cloths[mesh];
            let sleeve = worn.as_ref().map_or([NONE; 2], |(row, limbs)| [*row, limbs[node]]);
            Probe { sleeve, ..*probe }
        };
        tables.probes = lay_probes(meshes, alike, &mut tables.table);
        tables.table.resize(tables.table.len().next_multiple_of(4), 0);
        tables
    }

    fn add_colliders(&mut self, rows: &[&ColliderTrack]) {
        let mut shared: Vec<(&MeshParts, u32)> = Vec::new();
        let mut first_shape = 0;
        for track in rows {
            let first_part = self.parts.len() as u32;
            if let (Some(mesh), Some((nodes, _))) = (&track.parts, track.surface()) {
                let twin = shared
                    .iter()
                    .find(|it| it.0.kinds == mesh.kinds && it.0.faces == mesh.faces)
                    .map(|it| it.1);
                let first_face = twin.unwrap_or_else(|| {
                    let first = self.table.len() as u32 / 4;
                    shared.push((mesh, first));
                    self.table.extend([&mesh.faces[..], &mesh.kinds].concat().as_flattened());
                    first
                });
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
                max_pressure: track.description.pressure_bound().unwrap_or_default(),
                ..Solid::default()
            });
        }
    }

    /// Returns a probe's `ignored`.
    fn add_ignored(&mut self, rows: &[&ColliderTrack], cloth: ClothId) -> u32 {
        if rows.iter().all(|track| !track.ignored_by.contains_key(&cloth)) {
            return NONE;
        }
        let first = self.table.len();
        self.table.resize(first + rows.len(), NONE);
        for (row, track) in rows.iter().enumerate() {
            match (track.ignored_by.get(&cloth), &track.parts) {
                (None, _) => {}
                (Some(Ignored::Nodes(nodes)), Some(mesh)) => {
                    self.table[first + row] = self.table.len() as u32;
                    let bit = |(place, face): (usize, &[u32; 4])| {
                        u32::from(face[..3].iter().all(|&node| nodes[node as usize])) << place
                    };
                    let word = |faces: &[[u32; 4]]| faces.iter().enumerate().map(bit).sum::<u32>();
                    self.table.extend(mesh.faces.chunks(32).map(word));
                }
                (Some(_), _) => self.table[first + row] = IGNORES_ALL,
            }
        }
        first as u32
    }

    /// How many the fabric must have room for.
    pub fn rows(&self) -> usize {
        PLANE_ROWS as usize * self.probes.len()
    }
}
