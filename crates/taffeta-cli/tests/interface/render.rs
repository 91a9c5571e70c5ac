//! The crate `taffeta-render`.

use std::fmt::Debug;
use std::hash::Hash;

use taffeta::interop::wgpu;
use taffeta::{Gpu, Result, World};
use taffeta_render::interop::Renderer;
use taffeta_render::{Camera, Look, Mode, Offscreen};

record! { Renderer: Send + Sync;
    fn new(gpu: &Gpu) -> Renderer;
    fn draw(it: &mut Renderer, world: &mut World, look: &Look, target: &wgpu::Texture) -> Result<()>;
    fn take_gpu_times(it: &mut Renderer) -> Vec<f32>;
}

record! { Camera: Copy + Debug + Default + PartialEq + Send + Sync;
    field target: [f32; 3];
    field distance: f32;
    field yaw: f32;
    field pitch: f32;
    field field_of_view: f32;
    fn framing(min: [f32; 3], max: [f32; 3], aspect: f32) -> Camera;
}

record! { Look: Clone + Debug + Default + PartialEq + Send + Sync;
    field background: [f32; 3];
    field mode: Mode;
    field show_strain: bool;
    field camera: Option<Camera>;
    field aspect: Option<f32>;
    field cloth_colors: Vec<[f32; 3]>;
    field particle_colors: Vec<[f32; 3]>;
    field collider_colors: Vec<[f32; 3]>;
    field ground: Option<f32>;
    fn camera_for(it: &Look, world: &World, aspect: f32) -> Camera;
}

record! { Mode: Copy + Debug + Default + Eq + Hash + Send + Sync;
    variant Wire;
    variant Flat;
    variant Smooth;
}

record! { Offscreen: Send + Sync;
    fn new(gpu: &Gpu, size: [u32; 2]) -> Result<Offscreen>;
    fn picture(it: &mut Offscreen, world: &mut World, look: &Look) -> Result<Vec<u8>>;
    fn segmentation(it: &mut Offscreen, world: &mut World, look: &Look) -> Result<taffeta_render::Segmentation>;
}

record! { taffeta_render::Segmentation: Clone + Debug + PartialEq + Send + Sync;
    field depth: Vec<f32>;
    field mask: Vec<u32>;
}
