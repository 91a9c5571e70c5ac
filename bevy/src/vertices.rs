//! A cloth's vertices on the GPU, laid out as Bevy draws them.

use crate::components::Outcome;
use crate::model::{Model, wrong_format};
use bevy::mesh::{MeshVertexAttribute, VertexAttributeValues as Values};
use bevy::prelude::*;
use bytemuck::{Pod, Zeroable, bytes_of, cast_slice};
use taffeta::Gpu;
use taffeta::interop::{self, ClothBuffers, wgpu};
use wgpu::BufferUsages as Usage;

/// This and [`Tangent`] are those of `vertices.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Job {
    local_from_world: [f32; 16],
    normal_from_world: [f32; 16],
    first_vertex: u32,
    count: u32,
    stride: u32,
    offsets: [u32; 3],
    padding: [u32; 2],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Tangent {
    ends: [u32; 2],
    shares: [f32; 2],
}

pub fn pipeline(gpu: &Gpu) -> wgpu::ComputePipeline {
    let device = interop::device(gpu);
    device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: Some("write_vertices"),
        layout: None,
        module: &device.create_shader_module(wgpu::include_wgsl!("vertices.wgsl")),
        entry_point: None,
        compilation_options: default(),
        cache: None,
    })
}

/// A buffer of its own, since Bevy's cannot be bound as storage unless the app asks for that.
pub struct Vertices {
    pub buffer: wgpu::Buffer,
    /// In bytes.
    pub stride: u64,
    /// Of the position, the normal and the tangent, in floats.
    offsets: [u32; 3],
    tangents: wgpu::Buffer,
}

impl Vertices {
    /// With the mesh that they are for.
    pub fn new(gpu: &Gpu, source: &Mesh, model: &Model) -> Outcome<(Self, Mesh)> {
        let (mut mesh, count) = (source.clone(), model.weights.len());
        if !mesh.contains_attribute(Mesh::ATTRIBUTE_NORMAL) {
            mesh.insert_attribute(Mesh::ATTRIBUTE_NORMAL, vec![[0.0, 1.0, 0.0]; count]);
        }
        // Bevy goes on skinning the entity, so all of it follows one joint, which `write` undoes.
        if model.is_skinned {
            let first_joint = Values::Uint16x4(vec![[0; 4]; count]);
            mesh.insert_attribute(Mesh::ATTRIBUTE_JOINT_INDEX, first_joint);
            mesh.insert_attribute(Mesh::ATTRIBUTE_JOINT_WEIGHT, vec![[1.0, 0.0, 0.0, 0.0]; count]);
        }
        let offsets = [
            offset(&mesh, Mesh::ATTRIBUTE_POSITION)?,
            offset(&mesh, Mesh::ATTRIBUTE_NORMAL)?,
            offset(&mesh, Mesh::ATTRIBUTE_TANGENT)?,
        ];
        let (stride, limits) = (mesh.get_vertex_size(), interop::device(gpu).limits());
        if !stride.is_multiple_of(4) {
            return Err(format!("its vertices have {stride} bytes, not a multiple of 4").into());
        }
        let most = limits.max_storage_buffer_binding_size.min(limits.max_buffer_size);
        interop::at_most("the bytes of its vertices", stride * count as u64, most)?;
        let tangents = match mesh.attribute(Mesh::ATTRIBUTE_TANGENT) {
            Some(Values::Float32x4(given)) => tangents(&model.mesh, given),
            _ => vec![Tangent::zeroed()],
        };
        let tangents = buffer(gpu, cast_slice(&tangents), Usage::STORAGE);
        let packed = mesh.create_packed_vertex_buffer_data();
        let buffer = buffer(gpu, &packed, Usage::STORAGE | Usage::COPY_SRC);
        Ok((Self { buffer, stride, offsets, tangents }, mesh))
    }

    /// Fills them from the cloth, for Bevy to draw with the matrix `frame`.
    pub fn write(
        &self,
        gpu: &Gpu,
        pass: &mut wgpu::ComputePass,
        layout: &wgpu::BindGroupLayout,
        cloth: &ClothBuffers,
        frame: Mat4,
    ) {
        let (inverse, linear) = (frame.inverse(), Mat3::from_mat4(frame));
        // Bevy draws nothing of a mesh that is scaled to 0.
        if !inverse.is_finite() {
            return;
        }
        // A mirror turns the triangles over, and with them the normals that the cloth has.
        let for_normals = linear.transpose() * linear.determinant().signum();
        let job = Job {
            local_from_world: inverse.to_cols_array(),
            normal_from_world: Mat4::from_mat3(for_normals).to_cols_array(),
            first_vertex: cloth.first_vertex,
            count: cloth.vertex_count,
            stride: self.stride as u32 / 4,
            offsets: self.offsets,
            padding: [0; 2],
        };
        // A new one, since the last frame may not be submitted yet.
        let job = buffer(gpu, bytes_of(&job), Usage::UNIFORM);
        let buffers = [&job, &cloth.positions, &cloth.normals, &self.tangents, &self.buffer];
        let entries = Vec::from_iter((0..).zip(buffers).map(|(binding, buffer)| {
            wgpu::BindGroupEntry { binding, resource: buffer.as_entire_binding() }
        }));
        let descriptor = wgpu::BindGroupDescriptor { label: None, layout, entries: &entries };
        pass.set_bind_group(0, &interop::device(gpu).create_bind_group(&descriptor), &[]);
        pass.dispatch_workgroups(cloth.vertex_count.div_ceil(256), 1, 1);
    }
}

fn buffer(gpu: &Gpu, bytes: &[u8], usage: Usage) -> wgpu::Buffer {
    let buffer = interop::device(gpu).create_buffer(&wgpu::BufferDescriptor {
        label: Some("cloth vertices"),
        size: bytes.len() as u64,
        usage: usage | Usage::COPY_DST,
        mapped_at_creation: false,
    });
    interop::queue(gpu).write_buffer(&buffer, 0, bytes);
    buffer
}

/// In floats; 0 if the mesh lacks the attribute.
fn offset(mesh: &Mesh, wanted: MeshVertexAttribute) -> Outcome<u32> {
    let mut bytes = 0;
    for (attribute, _) in mesh.attributes() {
        if attribute.id == wanted.id {
            let fits = attribute.format == wanted.format;
            return if fits { Ok(bytes as u32 / 4) } else { Err(wrong_format(wanted).into()) };
        }
        bytes += attribute.format.size();
    }
    Ok(0)
}

/// Each vertex's tangent, as near as two edges of its largest triangle can make it.
fn tangents(mesh: &taffeta::Mesh, given: &[[f32; 4]]) -> Vec<Tangent> {
    let at = |vertex: u32| Vec3::from(mesh.positions[vertex as usize]);
    let mut best = vec![(0.0, Tangent::zeroed()); given.len()];
    for &[a, b, c] in &mesh.triangles {
        for (vertex, ends) in [(a, [b, c]), (b, [c, a]), (c, [a, b])] {
            let [u, v] = ends.map(|end| at(end) - at(vertex));
            let (normal, tangent) = (u.cross(v), Vec3::from_slice(&given[vertex as usize]));
            let size = normal.length_squared();
            if size > best[vertex as usize].0 {
                let shares = [tangent.cross(v), u.cross(tangent)].map(|it| it.dot(normal) / size);
                best[vertex as usize] = (size, Tangent { ends, shares });
            }
        }
    }
    best.into_iter().map(|(_, tangent)| tangent).collect()
}
