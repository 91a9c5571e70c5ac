// For WebGPURenderer: from the world's buffers to the geometry's, without leaving the GPU.

import { Matrix4, type BufferAttribute } from "three";
import type { Deformable } from "../deformable.js";
import type { Drawn, Kernel } from "./drawn.js";
import type { Feed } from "./feed.js";

/** All that is used of three.js beyond its documented interface. */
export interface Backend {
  isWebGPUBackend?: boolean;
  device: GPUDevice;
  /** Does nothing if the attribute has its buffer. */
  createAttribute(attribute: BufferAttribute): void;
  get(attribute: BufferAttribute): { buffer: GPUBuffer };
}

const WORKGROUP = 64;
const PLACEMENT_FLOATS = 36;

/** What every kernel has. It declares its own `sources`, at binding 1. */
const PRELUDE = /* wgsl */ `
const WORKGROUP = ${WORKGROUP};

struct Placement { points: mat4x4f, normals: mat4x4f, first_vertex: u32, first_index: u32, can_tear: u32 }

@group(0) @binding(0) var<uniform> placement: Placement;
@group(0) @binding(2) var<storage> positions: array<vec4f>;
@group(0) @binding(3) var<storage> normals: array<vec4f>;
// All positions, then all normals, then any tangents, tightly packed.
@group(0) @binding(4) var<storage, read_write> placed: array<f32>;
@group(0) @binding(5) var<storage> indices: array<u32>;

fn put(at: u32, value: vec3f) {
  for (var axis = 0u; axis < 3u; axis++) { placed[at + axis] = value[axis]; }
}

fn unit(vector: vec3f) -> vec3f {
  return vector / max(length(vector), 1e-30);
}`;

const READ = "read-only-storage";
const BINDINGS: GPUBufferBindingType[] = ["uniform", READ, READ, READ, "storage", READ];

const pipelines = new WeakMap<GPUDevice, Map<Kernel, GPUComputePipeline>>();

function pipelineOn(device: GPUDevice, kernel: Kernel): GPUComputePipeline {
  const known = pipelines.get(device) ?? new Map<Kernel, GPUComputePipeline>();
  pipelines.set(device, known);
  if (!known.has(kernel)) {
    const { label, code } = kernel;
    const visibility = GPUShaderStage.COMPUTE;
    const entries = BINDINGS.map((type, binding) => ({ binding, visibility, buffer: { type } }));
    const bindGroupLayouts = [device.createBindGroupLayout({ entries })];
    const layout = device.createPipelineLayout({ bindGroupLayouts });
    const module = device.createShaderModule({ label, code: PRELUDE + code });
    known.set(kernel, device.createComputePipeline({ label, layout, compute: { module } }));
  }
  return known.get(kernel)!;
}

export class GpuFeed implements Feed {
  readonly #backend: Backend;
  readonly #targets: {
    drawn: Drawn;
    placement: GPUBuffer;
    sources: GPUBuffer;
    placed: GPUBuffer;
  }[];

  constructor(backend: Backend, meshes: Drawn[]) {
    this.#backend = backend;
    const { COPY_DST, COPY_SRC, STORAGE, UNIFORM } = GPUBufferUsage;
    const buffer = (label: string, size: number, usage: number) =>
      backend.device.createBuffer({ label, size, usage });
    this.#targets = meshes.map((drawn) => {
      // The CPU never learns where the cloth is.
      drawn.mesh.frustumCulled = false;
      const bytes = drawn.attributes.reduce((sum, { array }) => sum + array.byteLength, 0);
      const sources = buffer("sources", drawn.sources.byteLength, STORAGE | COPY_DST);
      backend.device.queue.writeBuffer(sources, 0, drawn.sources);
      const placement = buffer("placement", 4 * PLACEMENT_FLOATS, UNIFORM | COPY_DST);
      return { drawn, placement, sources, placed: buffer("placed", bytes, STORAGE | COPY_SRC) };
    });
  }

  show(cloth: Deformable): void {
    const {
      positions,
      normals,
      firstVertex,
      indices,
      firstIndex,
      roomToTear = 0,
    } = cloth.buffers();
    const { device } = this.#backend;
    const encoder = device.createCommandEncoder();
    for (const { drawn, placement, sources, placed } of this.#targets) {
      const maps = drawn.placement();
      const uniform = new Float32Array(PLACEMENT_FLOATS);
      maps.points.toArray(uniform);
      new Matrix4().setFromMatrix3(maps.normals).toArray(uniform, 16);
      new Uint32Array(uniform.buffer).set([firstVertex, firstIndex, roomToTear], 32);
      device.queue.writeBuffer(placement, 0, uniform);

      const bound = [placement, sources, positions, normals, placed, indices];
      const entries = bound.map((buffer, binding) => ({ binding, resource: { buffer } }));
      const pipeline = pipelineOn(device, drawn.kernel);
      const layout = pipeline.getBindGroupLayout(0);
      const pass = encoder.beginComputePass({ label: drawn.kernel.label });
      pass.setPipeline(pipeline);
      pass.setBindGroup(0, device.createBindGroup({ layout, entries }));
      pass.dispatchWorkgroups(Math.ceil(drawn.invocations / WORKGROUP));
      pass.end();

      // A shader cannot write the buffers of ordinary attributes, and storage attributes would
      // bring three/webgpu into every bundle.
      let offset = 0;
      for (const attribute of drawn.attributes) {
        this.#backend.createAttribute(attribute);
        const { buffer } = this.#backend.get(attribute);
        encoder.copyBufferToBuffer(placed, offset, buffer, 0, attribute.array.byteLength);
        offset += attribute.array.byteLength;
      }
    }
    device.queue.submit([encoder.finish()]);
  }

  async wait(): Promise<void> {}

  dispose(): void {
    for (const { placement, sources, placed } of this.#targets) {
      [placement, sources, placed].forEach((buffer) => buffer.destroy());
    }
  }
}
