//! Records each frame as Bevy extracts it, and has the render world submit that ahead of its drawing.
//!
//! With pipelined rendering the next frame is updated while this one is drawn. Had the simulation
//! submitted its own work then, the cloth would be drawn a frame ahead of its wearer.

use crate::simulation::{Frame, Simulation};
use bevy::prelude::*;
use bevy::render::mesh::allocator::MeshAllocator;
use bevy::render::renderer::PendingCommandBuffers;
use bevy::render::{ExtractSchedule, MainWorld, Render, RenderStartup, RenderSystems};

/// It waits here while Bevy renders nothing. To drop it would spoil the simulation.
#[derive(Resource, Default)]
struct NextFrame(Option<Frame>);

pub fn build(render_app: &mut SubApp) {
    render_app
        .init_resource::<NextFrame>()
        // What waits then is for a device that was lost.
        .add_systems(RenderStartup, |mut next: ResMut<NextFrame>| next.0 = None)
        .add_systems(ExtractSchedule, extract)
        .add_systems(
            Render,
            queue.after(RenderSystems::PrepareAssets).before(RenderSystems::Render),
        );
}

fn extract(mut main_world: ResMut<MainWorld>, mut next: ResMut<NextFrame>) {
    let elapsed = main_world.resource::<Time>().delta_secs_f64();
    if next.0.is_none()
        && let Some(mut simulation) = main_world.get_resource_mut::<Simulation>()
    {
        next.0 = simulation.record(elapsed);
    }
}

fn queue(
    mut next: ResMut<NextFrame>,
    allocator: Res<MeshAllocator>,
    mut pending: ResMut<PendingCommandBuffers>,
) {
    let Some(Frame { mut encoder, meshes }) = next.0.take() else { return };
    for (mesh, vertices, stride) in meshes {
        // The app may have changed the copy of the mesh, and must not have its neighbours written over.
        if let Some(slice) = allocator.mesh_vertex_slice(&mesh)
            && slice.range.len() as u64 * stride >= vertices.size()
            && let offset = u64::from(slice.range.start) * stride
            && offset + vertices.size() <= slice.buffer.size()
        {
            encoder.copy_buffer_to_buffer(&vertices, 0, slice.buffer, offset, vertices.size());
        }
    }
    pending.push_encoder(encoder, "taffeta");
}
