//! Draws particles: one instanced draw a set, with positions read from storage buffers.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use taffeta::interop::{self, ParticleBuffers, at_most};
use taffeta::{Result, World};

use crate::Look;
use crate::flat::FlatPicture;
use crate::pipeline::{
    Draw, Pipelines, SQUARE_VERTICES, Surface, bind_buffers, buffer_layout, uniform_buffer,
};
use crate::view::View;

const OUTLINE_VERTICES: u32 = 24;

/// `Particles` in `particles.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Uniforms {
    color: [f32; 3],
    blend: f32,
    half_size: [f32; 3],
    components: u32,
    walls_min: [f32; 3],
    stretch: f32,
    walls_max: [f32; 4],
    walls_color: [f32; 4],
}

/// A set's two buffers change places every tick, so both orders are bound once and kept.
struct BoundSet {
    uniforms: wgpu::Buffer,
    /// Each buffer, with the group that takes it for the newest. The first is the one to draw.
    orders: [(wgpu::Buffer, wgpu::BindGroup); 2],
    count: u32,
    round: bool,
}

impl BoundSet {
    fn new(device: &wgpu::Device, layout: &wgpu::BindGroupLayout, state: &ParticleBuffers) -> Self {
        let uniforms = uniform_buffer::<Uniforms>(device, "particles");
        let (current, previous) = (&state.current, &state.previous);
        let orders = [(previous, current), (current, previous)].map(|(older, newer)| {
            (newer.clone(), bind_buffers(device, layout, &[&uniforms, older, newer]))
        });
        Self { uniforms, orders, count: state.count, round: state.components == 3 }
    }

    /// Itself in the order of this tick, if these are still its buffers.
    fn follow(mut self, state: &ParticleBuffers) -> Option<Self> {
        let newest = self.orders.iter().position(|(buffer, _)| *buffer == state.current)?;
        self.orders.swap(0, newest);
        Some(self)
    }

    fn bind(&self, pass: &mut wgpu::RenderPass<'_>) {
        pass.set_bind_group(1, &self.orders[0].1, &[]);
    }
}

pub(crate) struct ParticlePainter {
    squares: wgpu::RenderPipeline,
    balls: wgpu::RenderPipeline,
    shadow: wgpu::RenderPipeline,
    backdrop: wgpu::RenderPipeline,
    outline: wgpu::RenderPipeline,
    layout: wgpu::BindGroupLayout,
    sets: Vec<BoundSet>,
}

impl ParticlePainter {
    pub fn new(device: &wgpu::Device, format: wgpu::TextureFormat, view: &View) -> Self {
        let layout = buffer_layout::<Uniforms>(device, "particles", 2);
        let source = include_str!("particles.wgsl");
        let layouts = [Some(&view.layout), Some(&layout)];
        let pipelines = Pipelines::new(device, format, "particles", source, &layouts);
        let create = |vertex, fragment, lines, surface| {
            pipelines.create(Draw { vertex, fragment, lines, surface }, &[])
        };
        Self {
            squares: create("square_vertex", "square", false, Surface::Layer),
            balls: create("ball_vertex", "ball", false, Surface::CutOut),
            shadow: create("ball_vertex", "ball_shadow", false, Surface::Shadow),
            backdrop: create("backdrop_vertex", "walls", false, Surface::Layer),
            outline: create("outline_vertex", "walls", true, Surface::Solid),
            layout,
            sets: Vec::new(),
        }
    }

    pub fn prepare(
        &mut self,
        world: &World,
        look: &Look,
        flat: Option<&FlatPicture>,
    ) -> Result<()> {
        let (device, queue) = (interop::device(world.gpu()), interop::queue(world.gpu()));
        let background = Vec3::from(look.background);
        let walls_color = match flat {
            Some(_) => background,
            None => background.lerp(Vec3::splat(0.6), 0.5),
        };
        let mut earlier = std::mem::take(&mut self.sets).into_iter();
        for (index, id) in world.particle_sets().enumerate() {
            let set = world.particles_info(id)?;
            let state = interop::particle_buffers(world, id)?;
            let limit = device.limits().max_storage_buffer_binding_size;
            at_most("a particle buffer to draw, in bytes", state.current.size(), limit)?;

            let bound = earlier.next().and_then(|bound| bound.follow(&state));
            let bound = bound.unwrap_or_else(|| BoundSet::new(device, &self.layout, &state));
            let [min, max] =
                set.walls.map(|[x, y, z]| Vec3::new(x, y, if bound.round { z } else { 0.0 }));
            let uniforms = Uniforms {
                color: look.particle_color(index),
                blend: state.blend,
                half_size: set.half_size,
                components: state.components,
                walls_min: min.into(),
                stretch: flat.map_or(1.0, |picture| picture.stretch),
                walls_max: max.extend(0.0).into(),
                walls_color: walls_color.extend(1.0).into(),
            };
            queue.write_buffer(&bound.uniforms, 0, bytemuck::bytes_of(&uniforms));
            self.sets.push(bound);
        }
        Ok(())
    }

    pub fn cast_shadows(&self, pass: &mut wgpu::RenderPass<'_>) {
        pass.set_pipeline(&self.shadow);
        for set in self.sets.iter().filter(|set| set.round) {
            set.bind(pass);
            pass.draw(0..SQUARE_VERTICES, 0..set.count);
        }
    }

    pub fn draw_walls(&self, pass: &mut wgpu::RenderPass<'_>, flat: bool) {
        let (walls, wall_vertices) = match flat {
            true => (&self.backdrop, SQUARE_VERTICES),
            false => (&self.outline, OUTLINE_VERTICES),
        };
        for set in &self.sets {
            pass.set_pipeline(walls);
            set.bind(pass);
            pass.draw(0..wall_vertices, 0..1);
        }
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>) {
        // Squares leave no depth behind, so they go last.
        for (pipeline, round) in [(&self.balls, true), (&self.squares, false)] {
            for set in self.sets.iter().filter(|set| set.round == round) {
                pass.set_pipeline(pipeline);
                set.bind(pass);
                pass.draw(0..SQUARE_VERTICES, 0..set.count);
            }
        }
    }
}
