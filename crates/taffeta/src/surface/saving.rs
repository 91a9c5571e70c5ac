//! What a snapshot keeps of the surface: each cloth's last two ticks. The surface must be packed.

use super::{Fault, Member, Surface};
use crate::gpu::Gpu;
use crate::maps::SortedMap;
use crate::mesh::{Nearest, Topology};
use crate::snapshot::{Kept, Snapshot, Tape};
use crate::{Mesh, Result};

const TICKS: [&str; 2] = ["previous", "current"];
const POINT_BYTES: usize = 16;

/// Each cloth's whole run, in the last tick but one and in the last, and its triangles if it can tear.
pub(crate) struct SavedSurface(Vec<SavedCloth>);

struct SavedCloth {
    ticks: [Vec<[f32; 4]>; 2],
    tears: Option<Vec<[u32; 3]>>,
}

impl Member {
    /// Those of its drawn vertices, and of its simulated ones or its copies. Another simulation mesh has another name.
    fn entries(&self, tick: &str) -> [String; 2] {
        let simulated = self.driver.as_ref().map_or(&[][..], |driver| &driver.start);
        let checksum = crc32fast::hash(bytemuck::cast_slice(simulated));
        let row = self.row;
        let others = if self.copies > 0 { "copies".into() } else { format!("{checksum:08x}") };
        [format!("cloth{row}/{tick}.f32"), format!("cloth{row}/{tick}-{others}.f32")]
    }

    fn saved(&self, snapshot: &Snapshot, tick: &str) -> Result<Vec<[f32; 4]>> {
        let points = |name: &str, count: usize| {
            snapshot.floats(name, 4 * count).map(|floats| bytemuck::pod_collect_to_vec(&floats))
        };
        let [drawn, simulated] = self.entries(tick);
        let drawn: Vec<[f32; 4]> = points(&drawn, self.start.len())?;
        if self.copies > 0 && snapshot.entry(&self.tears_entry()).is_ok() {
            return Ok([drawn, points(&simulated, self.copies)?].concat());
        }
        let Some(driver) = &self.driver else { return Ok(drawn) };
        let simulated = match snapshot.entry(&simulated) {
            Ok(_) => points(&simulated, driver.start.len())?,
            Err(_) => self.laid_on(&drawn, &driver.start),
        };
        Ok([drawn, simulated].concat())
    }

    /// Where points of the cloth's surface have gone, when its vertices are at `drawn`.
    fn laid_on(&self, drawn: &[[f32; 4]], points: &[[f32; 3]]) -> Vec<[f32; 4]> {
        let topology = Topology::new(&Mesh::new(self.start.clone(), self.triangles.clone()));
        let search = Nearest::new(&topology);
        let laid = |&point: &[f32; 3]| {
            let (triangle, weights) = search.find(point.into());
            let corner = |at: usize| {
                let vertex = topology.vertex_of[topology.triangles[triangle][at] as usize];
                glam::Vec4::from(drawn[vertex as usize]) * weights[at] as f32
            };
            (corner(0) + corner(1) + corner(2)).with_w(1.0).into()
        };
        points.iter().map(laid).collect()
    }
}

impl Surface {
    pub fn walk(&mut self, tape: &mut Tape) {
        for member in self.members.values_mut() {
            member.restart = tape.flag(member.restart);
            member.pins.walk(tape);
        }
    }

    pub fn kept(&self) -> Vec<(Kept, &wgpu::Buffer)> {
        let parts = |tick: &str| {
            let of_cloth = |(&cloth, member): (_, &Member)| {
                let first = self.current.first(cloth) as usize;
                let [first, middle, end] = [0, member.start.len(), member.solver_size()[0]]
                    .map(|at| POINT_BYTES * (first + at));
                member.entries(tick).into_iter().zip([first..middle, middle..end])
            };
            let parts = self.members.iter().flat_map(of_cloth);
            Kept::Parts(parts.filter(|part| !part.1.is_empty()).collect())
        };
        let faults = Kept::Parts(vec![("solver/faults".into(), 0..self.faults.bytes() as usize)]);
        let [previous, current] = TICKS.map(parts);
        let torn = self.members.iter().filter(|(_, it)| it.copies > 0).map(|(&cloth, it)| {
            let first = self.triangles.first(cloth) as usize;
            (it.tears_entry(), 12 * first..12 * (first + it.triangle_rows()))
        });
        let torn = Some(Vec::from_iter(torn)).filter(|parts| !parts.is_empty());
        let mut kept = vec![
            (previous, &self.previous.buffer),
            (current, &self.current.buffer),
            (faults, &self.faults.buffer),
        ];
        kept.extend(torn.map(|parts| (Kept::Parts(parts), &self.triangles.buffer)));
        kept
    }

    pub fn saved(&self, snapshot: &Snapshot) -> Result<SavedSurface> {
        let both = |member: &Member| {
            let tears = member.saved_tears(snapshot)?;
            Ok(SavedCloth {
                ticks: [member.saved(snapshot, TICKS[0])?, member.saved(snapshot, TICKS[1])?],
                tears,
            })
        };
        self.members.values().map(both).collect::<Result<_>>().map(SavedSurface)
    }

    pub fn restore(&self, gpu: &Gpu, saved: &SavedSurface) {
        for (&cloth, SavedCloth { ticks, tears }) in self.members.keys().zip(&saved.0) {
            tears.iter().for_each(|it| {
                gpu.write(&self.triangles.buffer, self.triangles.first(cloth) as usize, it)
            });
            for (pool, points) in [&self.previous, &self.current].into_iter().zip(ticks) {
                gpu.write(&pool.buffer, pool.first(cloth) as usize, points);
            }
        }
    }

    /// Makes the cloths restart that these saved faults say were rolled back in a tick.
    pub fn restart_faulty(&mut self, faults: &[u8], serial: u32) {
        let faults: Vec<Fault> = bytemuck::pod_collect_to_vec(faults);
        for (member, fault) in self.members.values_mut().zip(faults) {
            member.restart |= fault.serial == serial;
        }
    }

    pub fn restart_all(&mut self) {
        self.members.values_mut().for_each(|member| member.restart = true);
    }
}
