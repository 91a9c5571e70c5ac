//! Compiling, binding and dispatching compute stages.
//!
//! A kernel is compiled once for a device, and only if it is dispatched. A world first goes through
//! its stages with a [`Recorder::survey`], so that those which it needs are compiled side by side.

use super::link::{Linked, link};
use super::{Gpu, Shader};
use crate::parallel::HAS_THREADS;
use litemap::LiteMap;
use rayon::prelude::*;
use std::sync::{Arc, OnceLock};

/// The workgroup size of the stages that take one invocation an item.
pub(crate) const LANES: u32 = 256;

/// A buffer, with its name in WGSL.
pub(crate) type Named<'a> = (&'static str, &'a wgpu::Buffer);

/// The values that are written into a kernel's source, where it has several forms.
type Constants = [u32; 3];

pub(super) type Kernels = LiteMap<(&'static str, Constants), Arc<Kernel>>;

/// Its name is its WGSL entry point and its GPU label.
pub(crate) struct Kernel {
    pub name: &'static str,
    constants: Constants,
    pub source: String,
    /// Their names, in the order of their bindings.
    pub buffers: Vec<String>,
    compiled: OnceLock<(wgpu::ComputePipeline, wgpu::BindGroupLayout)>,
}

impl Gpu {
    /// The device's kernel of this name, which all its worlds share.
    pub(crate) fn kernel(&self, shader: Shader, name: &'static str) -> Arc<Kernel> {
        self.specialized_kernel(name, [0; 3], &|| shader.text())
    }

    /// The same for a stage whose source depends on some constants.
    pub(crate) fn specialized_kernel(
        &self,
        name: &'static str,
        constants: Constants,
        text: &dyn Fn() -> String,
    ) -> Arc<Kernel> {
        let mut kernels = self.kernels.lock().unwrap_or_else(|held| held.into_inner());
        let new = || {
            let text = format!("const LANES = {LANES}u;\n{}", text());
            let Linked { source, buffers } = link(&text, name);
            Arc::new(Kernel { name, constants, source, buffers, compiled: OnceLock::new() })
        };
        kernels.entry((name, constants)).or_insert_with(new).clone()
    }

    /// On all cores.
    pub(crate) fn compile(&self, kernels: &[Arc<Kernel>]) {
        let compile = |kernel: &Arc<Kernel>| _ = kernel.compiled(self);
        if HAS_THREADS {
            kernels.par_iter().with_max_len(1).for_each(compile)
        } else {
            kernels.iter().for_each(compile)
        }
    }
}

impl Kernel {
    fn compiled(&self, gpu: &Gpu) -> &(wgpu::ComputePipeline, wgpu::BindGroupLayout) {
        self.compiled.get_or_init(|| {
            let module = gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor {
                label: Some(self.name),
                source: wgpu::ShaderSource::Wgsl(self.source.as_str().into()),
            });
            let pipeline = gpu.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(self.name),
                layout: None,
                module: &module,
                entry_point: Some(self.name),
                compilation_options: wgpu::PipelineCompilationOptions {
                    zero_initialize_workgroup_memory: false,
                    ..Default::default()
                },
                cache: None,
            });
            let layout = gpu.first_use(|| pipeline.get_bind_group_layout(0));
            (pipeline, layout)
        })
    }

    /// Gives the kernel those of these buffers that it uses.
    pub fn bind(self: &Arc<Self>, gpu: &Gpu, offered: &[Named]) -> Stage {
        let find = |name: &String| match offered.iter().find(|offer| offer.0 == name) {
            Some(offer) => offer.1.clone(),
            None => unreachable!("{} needs the buffer {name}", self.name),
        };
        let buffers = self.buffers.iter().map(find).collect();
        Stage { gpu: gpu.clone(), kernel: self.clone(), buffers, bindings: OnceLock::new() }
    }
}

/// A kernel with its buffers, ready to dispatch.
pub(crate) struct Stage {
    gpu: Gpu,
    kernel: Arc<Kernel>,
    buffers: Vec<wgpu::Buffer>,
    /// Its layout comes from the compiled kernel.
    bindings: OnceLock<wgpu::BindGroup>,
}

impl Stage {
    /// Runs it by itself, for a kernel that loops over some things along y and their items along x.
    pub fn run_for_each_of(&self, things: u32, most_items: u32) {
        let rows = things.clamp(1, 1 << 15);
        self.run([most_items.div_ceil(LANES).min((1 << 15) / rows), rows]);
    }

    /// Runs it by itself, outside a tick.
    pub fn run(&self, groups: [u32; 2]) {
        let mut encoder = self.gpu.encoder();
        Recorder::new(encoder.begin_compute_pass(&Default::default())).groups(self, groups);
        encoder.submit();
    }

    fn bindings(&self, layout: &wgpu::BindGroupLayout) -> &wgpu::BindGroup {
        self.bindings.get_or_init(|| {
            let entries = (0..).zip(&self.buffers).map(|(binding, buffer)| wgpu::BindGroupEntry {
                binding,
                resource: buffer.as_entire_binding(),
            });
            self.gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
                label: Some(self.kernel.name),
                layout,
                entries: &Vec::from_iter(entries),
            })
        })
    }
}

/// A compute pass that counts its dispatches.
pub(crate) struct Recorder<'a> {
    /// `None` in a survey.
    pass: Option<wgpu::ComputePass<'a>>,
    current: Option<wgpu::ComputePipeline>,
    missing: Kernels,
    pub dispatches: u32,
}

impl<'a> Recorder<'a> {
    pub fn new(pass: wgpu::ComputePass<'a>) -> Self {
        Self::with(Some(pass))
    }

    fn with(pass: Option<wgpu::ComputePass<'a>>) -> Self {
        Self { pass, current: None, missing: Kernels::new(), dispatches: 0 }
    }

    /// The kernels that these stages would dispatch, and that are not compiled yet.
    pub fn survey(stages: impl FnOnce(&mut Self)) -> Vec<Arc<Kernel>> {
        let mut survey = Self::with(None);
        stages(&mut survey);
        survey.missing.values().cloned().collect()
    }

    pub fn is_survey(&self) -> bool {
        self.pass.is_none()
    }

    /// Runs a stage with one invocation for each item.
    pub fn each(&mut self, stage: &Stage, items: u32) {
        self.groups(stage, [items.div_ceil(LANES), 1]);
    }

    pub fn groups(&mut self, stage: &Stage, [x, y]: [u32; 2]) {
        if x == 0 || y == 0 {
            return;
        }
        let kernel = &stage.kernel;
        let Some(pass) = &mut self.pass else {
            if kernel.compiled.get().is_none() {
                self.missing.insert((kernel.name, kernel.constants), kernel.clone());
            }
            return;
        };
        let (pipeline, layout) = kernel.compiled(&stage.gpu);
        if self.current.as_ref() != Some(pipeline) {
            self.current = Some(pipeline.clone());
            pass.set_pipeline(pipeline);
        }
        pass.set_bind_group(0, stage.bindings(layout), &[]);
        pass.dispatch_workgroups(x, y, 1);
        self.dispatches += 1;
    }
}

#[test]
fn a_world_compiles_all_that_it_needs_before_its_first_tick_and_no_more() -> crate::Result<()> {
    use crate::{Cloth, Collider, Mesh, Pin, Settings, World};
    let gpu = Gpu::with_default_limits()?;
    let compiled = || {
        let kernels = gpu.kernels.lock().unwrap();
        let done = kernels.values().filter(|kernel| kernel.compiled.get().is_some());
        std::collections::BTreeSet::from_iter(done.map(|kernel| kernel.name))
    };
    let mut world = World::new(&gpu, Settings::default())?;
    let mut cloth = Cloth::new(Mesh::grid([1.0; 2], [4; 2])?);
    (cloth.pins, cloth.self_collision) = (vec![Pin::vertices([0])], false);
    let cloth = world.add_cloth(&cloth)?;
    world.advance(0.0)?;
    let at_first = compiled();
    assert!(at_first.contains("fabric_stretch") && !at_first.contains("contact_search"));
    world.move_pins(cloth, &[[-0.5, 0.01, -0.5]])?;
    assert_eq!((world.advance(0.04)?, compiled()), (2, at_first));

    world.add_collider(&Collider::sphere([0.0, -1.0, 0.0], 0.5))?;
    world.step(0)?;
    // The latter is for mesh colliders.
    assert!(compiled().contains("contact_search") && !compiled().contains("contact_enclose"));
    world.wait()
}
