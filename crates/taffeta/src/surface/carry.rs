//! Putting a cloth somewhere between ticks. Its model then restarts from there. The surface must be
//! packed.

use super::Surface;
use crate::gpu::{Gpu, LANES, Shared, shared_struct, wgsl};
use crate::maps::SortedMap;
use crate::matrix::rows;
use crate::pose::Place;
use crate::{ClothId, Result};
use glam::{Mat3, Vec3};

shared_struct! {
    struct Carry {
        transform: [[f32; 4]; 3],
        first_vertex: u32,
        vertices: u32,
        spare: [u32; 2],
    }
}

impl Surface {
    /// Makes it whole, and sets where all its vertices were in the last tick but one, and in the last.
    pub fn put(&mut self, gpu: &Gpu, cloth: ClothId, ticks: &[Vec<Vec3>; 2]) -> Result<()> {
        self.member_mut(cloth)?.restart = true;
        self.mend(gpu, cloth);
        for (pool, positions) in [&self.previous, &self.current].into_iter().zip(ticks) {
            let points: Vec<[f32; 4]> = positions.iter().map(|at| at.extend(1.0).into()).collect();
            gpu.write(&pool.buffer, pool.first(cloth) as usize, &points);
        }
        Ok(())
    }

    /// Puts some cloths at their start, at rest. Their pins keep their targets.
    pub fn put_back(&mut self, gpu: &Gpu, chosen: impl Fn(ClothId) -> bool) {
        for (&cloth, member) in self.members.iter_mut().filter(|member| chosen(*member.0)) {
            let start = member.points();
            for pool in [&self.previous, &self.current] {
                gpu.write(&pool.buffer, pool.first(cloth) as usize, &start);
            }
            member.restart = true;
        }
        self.members.keys().filter(|&&it| chosen(it)).for_each(|&cloth| self.mend(gpu, cloth));
    }

    /// Puts it at rest in its first shape, where its pins' targets are at a time, in s.
    pub fn put_on_pins(&mut self, gpu: &Gpu, cloth: ClothId, seconds: f64) -> Result<()> {
        let member = self.member_mut(cloth)?;
        member.restart = true;
        member.pins.arrive();
        let transform = member.pins.rigid_move(seconds);
        let moved = |[x, y, z, w]: [f32; 4]| {
            transform.transform_point3(Vec3::new(x, y, z).as_dvec3()).as_vec3().extend(w).to_array()
        };
        let points = Vec::from_iter(member.points().into_iter().map(moved));
        self.mend(gpu, cloth);
        for pool in [&self.previous, &self.current] {
            gpu.write(&pool.buffer, pool.first(cloth) as usize, &points);
        }
        Ok(())
    }

    /// Puts it at rest with the user's vertices at these positions, and its pins' targets on them at a
    /// time, in s.
    pub fn put_at(
        &mut self,
        gpu: &Gpu,
        cloth: ClothId,
        positions: &[[f32; 3]],
        seconds: f64,
    ) -> Result<()> {
        let member = self.member_mut(cloth)?;
        member.pins.stand_on(positions, seconds);
        let mut all = Vec::from_iter(positions.iter().copied().map(Vec3::from));
        for origin in member.driver.iter().flat_map(|driver| &driver.origins) {
            let corners = origin.vertices.map(|vertex| positions[vertex as usize]);
            all.push(Mat3::from_cols_array_2d(&corners) * Vec3::from(origin.weights));
        }
        self.put(gpu, cloth, &[all.clone(), all])
    }

    /// Moves worn cloth rigidly, with its motion.
    pub fn carry(&mut self, gpu: &Gpu, cloth: ClothId, transform: Place) -> Result<()> {
        self.member_mut(cloth)?.restart = true;
        let body = self.bodies.rows()[self.row(cloth) as usize];
        let (first_vertex, vertices) = (body.first_vertex, body.vertices);
        let carry = gpu.uniform::<Carry>("carry");
        gpu.write(
            &carry,
            0,
            &[Carry { transform: rows(transform.matrix()), first_vertex, vertices, spare: [0; 2] }],
        );
        let stage = self.stage(gpu, wgsl!(surface::carry), "carry_cloth", &[("carry", &carry)]);
        stage.run([vertices.div_ceil(LANES), 1]);
        Ok(())
    }

    /// Stops every cloth where it is.
    pub fn halt(&mut self, gpu: &Gpu) {
        let mut encoder = gpu.encoder();
        let (from, to) = (&self.current.buffer, &self.previous.buffer);
        encoder.copy_buffer_to_buffer(from, 0, to, 0, self.current.bytes());
        encoder.submit();
        self.members.values_mut().for_each(|member| member.restart = true);
    }
}

pub(crate) fn wgsl() -> String {
    Carry::wgsl()
}
