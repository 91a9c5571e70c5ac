//! Compiling, binding and dispatching compute stages.

use super::Gpu;

/// The workgroup size of the stages that take one invocation an item.
pub(crate) const LANES: u32 = 256;

/// A compiled stage. Its name is its WGSL entry point and its GPU label.
#[derive(Clone)]
pub(crate) struct Kernel {
    name: &'static str,
    pipeline: wgpu::ComputePipeline,
}

impl Gpu {
    /// Compiles a stage once for the device, however many worlds use it.
    pub(crate) fn kernel(&self, name: &'static str, source: impl FnOnce() -> String) -> Kernel {
        let mut kernels = self.kernels.lock().unwrap_or_else(|held| held.into_inner());
        let compile = || {
            let source = format!("const LANES = {LANES}u;\n{}", source());
            let descriptor = wgpu::ShaderModuleDescriptor {
                label: Some(name),
                source: wgpu::ShaderSource::Wgsl(source.into()),
            };
            let module = self.device.create_shader_module(descriptor);
            let pipeline = self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(name),
                layout: None,
                module: &module,
                entry_point: Some(name),
                compilation_options: wgpu::PipelineCompilationOptions {
                    zero_initialize_workgroup_memory: false,
                    ..Default::default()
                },
                cache: None,
            });
            Kernel { name, pipeline }
        };
        kernels.entry(name).or_insert_with(compile).clone()
    }
}

impl Kernel {
    /// Pairs the stage with the buffers that it uses, each under its binding number.
    pub fn bind(&self, gpu: &Gpu, buffers: &[(u32, &wgpu::Buffer)]) -> Stage {
        let entry = |&(binding, buffer): &(u32, _)| wgpu::BindGroupEntry {
            binding,
            resource: wgpu::Buffer::as_entire_binding(buffer),
        };
        let bindings = gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some(self.name),
            layout: &gpu.first_use(|| self.pipeline.get_bind_group_layout(0)),
            entries: &buffers.iter().map(entry).collect::<Vec<_>>(),
        });
        Stage { kernel: self.clone(), bindings }
    }
}

/// A kernel with its buffers, ready to dispatch.
pub(crate) struct Stage {
    kernel: Kernel,
    bindings: wgpu::BindGroup,
}

/// A compute pass that counts its dispatches.
pub(crate) struct Recorder<'a> {
    pass: wgpu::ComputePass<'a>,
    current: &'static str,
    pub dispatches: u32,
}

impl<'a> Recorder<'a> {
    pub fn new(pass: wgpu::ComputePass<'a>) -> Self {
        Self { pass, current: "", dispatches: 0 }
    }

    /// Runs a stage with one invocation for each item.
    pub fn each(&mut self, stage: &Stage, items: u32) {
        self.groups(stage, [items.div_ceil(LANES), 1]);
    }

    pub fn groups(&mut self, stage: &Stage, [x, y]: [u32; 2]) {
        if x == 0 {
            return;
        }
        if std::mem::replace(&mut self.current, stage.kernel.name) != stage.kernel.name {
            self.pass.set_pipeline(&stage.kernel.pipeline);
        }
        self.pass.set_bind_group(0, &stage.bindings, &[]);
        self.pass.dispatch_workgroups(x, y, 1);
        self.dispatches += 1;
    }
}
