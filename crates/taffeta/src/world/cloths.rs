//! Adding fabric and ropes to a world.

use super::{Census, World};
use crate::colliders::ColliderTrack;
use crate::fabric::{PreparedCloth, Upload};
use crate::ids::{ClothId, new_id};
use crate::parallel;
use crate::{Cloth, Mesh, MeshReport, Obstacles, Result, Rope, Warning};
use glam::Vec3;

/// How many vertices of small cloths are prepared at once.
const BATCH_VERTICES: usize = 1 << 18;

impl World {
    /// Adds a piece of fabric. It starts still, in the shape of its mesh.
    pub fn add_cloth(&mut self, cloth: &Cloth) -> Result<ClothId> {
        self.require_capacity_for(cloth)?;
        self.add_prepared(&cloth.mesh, PreparedCloth::new(cloth)?)
    }

    /// Adds a rope, or any number of strands. It starts still, along its points.
    ///
    /// To the other calls it is a cloth without triangles, with a vertex for each point.
    pub fn add_rope(&mut self, rope: &Rope) -> Result<ClothId> {
        let strip = rope.strip();
        self.require_capacity_for(&strip)?;
        self.add_prepared(&strip.mesh, PreparedCloth::of_rope(rope)?)
    }

    /// Adds many pieces of fabric, as [`add_cloth`](Self::add_cloth) would one by one, but prepares
    /// them on all cores. If one is refused, none is added.
    pub fn add_cloths(&mut self, cloths: &[Cloth]) -> Result<Vec<ClothId>> {
        let (mut added, warnings) = (Vec::new(), self.warnings.len());
        let mut rest = cloths;
        while !rest.is_empty() {
            // Only a batch is prepared before it is known to fit.
            let sizes = rest.iter().scan(0, |vertices, cloth| {
                Some(std::mem::replace(vertices, *vertices + cloth.mesh.positions.len()))
            });
            let batch;
            (batch, rest) =
                rest.split_at(sizes.take_while(|&before| before < BATCH_VERTICES).count());
            if let Err(error) = self.add_batch(batch, &mut added) {
                self.warnings.truncate(warnings);
                added.into_iter().try_for_each(|cloth| self.remove_cloth(cloth))?;
                return Err(error);
            }
        }
        Ok(added)
    }

    /// The colliders of its newest environment as they are shown, to sew a garment around.
    #[doc(hidden)]
    pub fn obstacles(&self) -> Obstacles {
        let colliders = self.colliders_among(self.environments.newest());
        Obstacles::shown(colliders, self.clock.seconds(self.clock.shown()))
    }

    /// Contact tells of what starts through the colliders that it makes pairs with.
    pub(super) fn starts_behind_planes(&self, cloth: ClothId) -> Option<Warning> {
        let own = self.fabric.description(cloth).filter(|it| !it.self_collision)?;
        let beside = self.colliders_among(self.environments.around(cloth.0));
        let planes = self.census.in_substeps(beside).into_iter();
        let behind = |plane: &ColliderTrack| {
            let into_plane = plane.frame(None, 1).inverse();
            let height = |&at: &[f32; 3]| into_plane.transform_point3(Vec3::from(at).as_dvec3()).y;
            own.mesh.positions.iter().filter(|at| height(at) < -1e-4).count() as u32
        };
        let met = planes.filter(|it| !it.gives_way() && !it.ignored_by.contains_key(&cloth));
        let crossings = met.map(behind).sum();
        (crossings > 0).then_some(Warning::StartsCrossed { cloth, crossings })
    }

    fn add_batch(&mut self, cloths: &[Cloth], added: &mut Vec<ClothId>) -> Result<()> {
        cloths.iter().try_for_each(|cloth| self.require_capacity_for(cloth))?;
        let all = parallel::map_in_parallel(cloths.iter(), 1, PreparedCloth::new);
        let all = all.into_iter().collect::<Result<Vec<_>>>()?;
        let world_nodes =
            Vec::from_iter(all.iter().scan(self.newest_nodes(), |nodes, prepared| {
                *nodes += prepared.solved_topology().nodes.len();
                Some(*nodes)
            }));
        let (gpu, settings) = (&self.gpu, &self.settings);
        let each = all.iter().zip(world_nodes);
        let uploads =
            parallel::map_in_parallel(each, 1, |(it, nodes)| it.upload(gpu, settings, nodes));
        for ((cloth, prepared), upload) in cloths.iter().zip(all).zip(uploads) {
            added.push(self.admit_cloth(&cloth.mesh, prepared, |_, _| upload)?);
        }
        Ok(())
    }

    /// Those of other environments must not change how a cloth is cut into patches.
    fn newest_nodes(&self) -> usize {
        self.fabric.nodes_among(self.environments.newest())
    }

    /// Refuses what cannot fit before any time or memory goes into preparing it.
    pub(super) fn require_capacity_for(&self, cloth: &Cloth) -> Result<()> {
        self.gpu.check()?;
        let id = ClothId(u64::MAX);
        self.surface.require_capacity_for(
            &self.gpu,
            id,
            (&cloth.mesh, cloth.room_for_copies()),
            None,
        )?;
        if cloth.edge_length.is_some() {
            Ok(())
        } else {
            self.census_with_fabric(id, cloth).map(drop)
        }
    }

    fn census_with_fabric(&self, id: ClothId, solved: &Cloth) -> Result<Census> {
        let mesh = &solved.mesh;
        self.fabric.require_capacity(&self.gpu, id, mesh)?;
        let size = [mesh.positions.len() + solved.room_for_copies(), mesh.triangles.len()];
        self.census_with(Census::cloth(solved.contact_material(), true, size))
    }

    pub(super) fn add_prepared(&mut self, mesh: &Mesh, prepared: PreparedCloth) -> Result<ClothId> {
        self.admit_cloth(mesh, prepared, |world, prepared| {
            let nodes = world.newest_nodes() + prepared.solved_topology().nodes.len();
            prepared.upload(&world.gpu, &world.settings, nodes)
        })
    }

    /// `upload` is asked only once the cloth is known to fit.
    fn admit_cloth(
        &mut self,
        mesh: &Mesh,
        prepared: PreparedCloth,
        upload: impl FnOnce(&Self, &PreparedCloth) -> Result<Upload>,
    ) -> Result<ClothId> {
        let id = ClothId(new_id());
        let (simulation, drawn) =
            (prepared.simulation.as_ref(), (mesh, prepared.solved.room_for_copies()));
        self.surface.require_capacity_for(&self.gpu, id, drawn, simulation.map(|it| &it.0))?;
        let census = self.census_with_fabric(id, &prepared.solved)?;
        self.check_attachments(&prepared.pins)?;
        let upload = upload(self, &prepared)?;
        let is_cloth = prepared.rope.is_none();
        self.fabric.insert(&self.gpu, id, (prepared.solved, prepared.rope), upload)?;
        let topology = &prepared.topology;
        self.surface.insert_fabric(&self.gpu, id, drawn, topology, prepared.pins, simulation);
        self.surface.member_mut(id)?.rest_lengths = prepared.rest_lengths;
        (self.census, self.packed) = (census, false);
        if is_cloth && topology.has_defects(mesh) {
            let report = MeshReport::new(mesh, topology);
            self.warnings.push(Warning::MeshDefects { cloth: id, report });
        }
        self.warnings.extend(Warning::of_size(Some(id), topology).filter(|_| is_cloth));
        self.untold.insert(id, ());
        self.declare_attachments(id).map(|()| id)
    }
}
