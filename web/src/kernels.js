// Shared with the viewer's own page, which is served without a build step.

/** @type {Set<Promise<unknown>>} Of all devices. */
const running = new Set();

/**
 * Chromium draws no frame while all its worker threads compile, so about half are left free.
 * @param {() => Promise<void>} start
 */
async function inTurn(start) {
  const most = Math.max(2, navigator.hardwareConcurrency >> 1);
  while (running.size >= most) await Promise.race(running);
  const job = start();
  /** @type {Promise<unknown>} */
  const end = job.catch(() => {}).then(() => running.delete(end));
  running.add(end);
  return job;
}

/**
 * One device's kernels that were compiled in the background. wgpu has no
 * `createComputePipelineAsync`, so it is handed these when it asks for its own.
 */
export class Kernels {
  /** @type {Map<string, Promise<void>>} By a kernel's name and code. */
  #jobs = new Map();
  /** @type {Map<string, GPUShaderModule>} Likewise. */
  #modules = new Map();
  /** @type {Map<GPUShaderModule, GPUComputePipeline>} */
  #pipelines = new Map();
  #device;

  /** @param {Pick<GPUDevice, "createShaderModule" | "createComputePipelineAsync">} device */
  constructor(device) {
    this.#device = device;
  }

  /**
   * @param {string} label Its entry point too.
   * @param {string} code
   */
  compile(label, code) {
    const key = label + code;
    const start = async () => {
      const module = this.#device.createShaderModule({ label, code });
      const compute = { module, entryPoint: label };
      const job = this.#device.createComputePipelineAsync({ label, layout: "auto", compute });
      this.#pipelines.set(module, await job);
      this.#modules.set(key, module);
    };
    const job = this.#jobs.get(key) ?? inTurn(start);
    this.#jobs.set(key, job);
    return job;
  }

  /** @param {GPUShaderModuleDescriptor} descriptor */
  module({ label, code }) {
    return this.#modules.get(label + code);
  }

  /** @param {GPUComputePipelineDescriptor} descriptor */
  pipeline({ compute }) {
    return this.#pipelines.get(compute.module);
  }
}

/** @type {WeakMap<GPUDevice, Kernels>} */
const kernelsOf = new WeakMap();

/**
 * A viewer's device is its alone, so the device itself is changed to give the kernels out.
 * @param {GPUDevice} device
 * @param {string[]} names
 * @param {string[]} sources
 */
export function compileForViewer(device, names, sources) {
  const kernels = kernelsOf.get(device) ?? install(device);
  return Promise.all(names.map((name, at) => kernels.compile(name, sources[at])));
}

/** @param {GPUDevice} device */
function install(device) {
  const kernels = new Kernels(device);
  const { createShaderModule, createComputePipeline } = device;
  device.createShaderModule = (it) => kernels.module(it) ?? createShaderModule.call(device, it);
  device.createComputePipeline = (it) =>
    kernels.pipeline(it) ?? createComputePipeline.call(device, it);
  kernelsOf.set(device, kernels);
  return kernels;
}
