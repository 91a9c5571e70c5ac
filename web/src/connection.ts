// Joins the engine to a GPUDevice.

import { TaffetaError } from "./error.js";
import { Kernels } from "./kernels.js";
import loadWasm, { Gpu } from "../wasm/taffeta.js";

/** What a world needs to hear from its device. */
export interface Tenant {
  own(buffer: GPUBuffer): void;
  fail(error: TaffetaError): void;
}

let wasm: Promise<unknown> | undefined;
const connections = new WeakMap<GPUDevice, Promise<Connection>>();

/** The engine on one device, with the shaders that its worlds share. */
export class Connection {
  gpu!: Gpu;
  /** The error of the device's loss, or of a kernel that it rejected. */
  loss?: TaffetaError;
  readonly tenants = new Set<Tenant>();
  /** The world whose call into the engine is running. */
  caller?: Tenant;
  readonly #kernels = new Kernels({
    createShaderModule: (it) => this.#compile(it, () => this.device.createShaderModule(it)),
    createComputePipelineAsync: (it) => this.device.createComputePipelineAsync(it),
  });

  private constructor(readonly device: GPUDevice) {
    device.lost.then(({ reason, message }) => {
      this.#end(new TaffetaError("deviceLost", `the GPU device was lost: ${message || reason}`));
    });
  }

  #end(loss: TaffetaError): void {
    this.loss ??= loss;
    this.tenants.forEach((tenant) => tenant.fail(loss));
  }

  static async to(device: GPUDevice): Promise<Connection> {
    await (wasm ??= loadWasm().catch(failToLoad));
    const connection = connections.get(device) ?? new Connection(device).#open();
    connections.set(device, connection);
    return connection;
  }

  /**
   * wgpu cannot be given a device: it asks `navigator.gpu` for one. It reads that property before
   * `Gpu.request` returns, so no other script can see the stand-in.
   */
  async #open(): Promise<this> {
    const adapter = { requestDevice: async () => this.#watchedDevice() };
    const standIn = { value: { requestAdapter: async () => adapter }, configurable: true };
    const before = Object.getOwnPropertyDescriptor(navigator, "gpu");
    let request: Promise<Gpu>;
    Object.defineProperty(navigator, "gpu", standIn);
    try {
      request = Gpu.request();
    } finally {
      if (before) Object.defineProperty(navigator, "gpu", before);
      else Reflect.deleteProperty(navigator, "gpu");
    }
    this.gpu = await request;
    return this;
  }

  /** The device as the engine sees it. wgpu never destroys a buffer, so each is noted for that. */
  #watchedDevice(): GPUDevice {
    const changes = {
      createBuffer: (descriptor: GPUBufferDescriptor) => this.#createBuffer(descriptor),
      createShaderModule: (descriptor: GPUShaderModuleDescriptor) =>
        this.#kernels.module(descriptor) ??
        this.#compile(descriptor, () => this.device.createShaderModule(descriptor)),
      createComputePipeline: (descriptor: GPUComputePipelineDescriptor) =>
        this.#kernels.pipeline(descriptor) ??
        this.#compile(descriptor, () => this.device.createComputePipeline(descriptor)),
      // With timestamps the engine would time every frame, and nobody asks for that here.
      features: new Set(),
    };
    return new Proxy(this.device, {
      get(device, key) {
        const value = Reflect.get(key in changes ? changes : device, key);
        return typeof value === "function" ? value.bind(device) : value;
      },
    });
  }

  compileAhead(label: string, code: string): Promise<void> {
    return this.#kernels.compile(label, code).catch((cause) => this.#reject(label, cause));
  }

  /** A rejected kernel does nothing, in silence. Its worlds share it, so it ends them all. */
  #compile<T>({ label }: GPUObjectDescriptorBase, create: () => T): T {
    const filters: GPUErrorFilter[] = ["internal", "validation"];
    const report = (error: GPUError | null) => error && this.#reject(label, error);
    filters.forEach((filter) => this.device.pushErrorScope(filter));
    try {
      return create();
    } finally {
      filters.forEach(() => this.device.popErrorScope().then(report, () => {}));
    }
  }

  #reject(kernel: string | undefined, { message }: { message: string }): void {
    this.#end(new TaffetaError("gpu", `the browser rejected the kernel ${kernel}: ${message}`));
  }

  #createBuffer(descriptor: GPUBufferDescriptor): GPUBuffer {
    const { device, caller } = this;
    device.pushErrorScope("out-of-memory");
    const buffer = device.createBuffer(descriptor);
    const report = (error: GPUError | null) =>
      error && caller?.fail(new TaffetaError("gpu", `the GPU reported an error: ${error.message}`));
    // It rejects only if the device is gone, which `lost` reports.
    device.popErrorScope().then(report, () => {});
    caller?.own(buffer);
    return buffer;
  }
}

function failToLoad(cause: unknown): never {
  wasm = undefined;
  const advice = "It must be served beside the package's scripts";
  const message = `taffeta_bg.wasm could not be loaded. ${advice}. (${cause})`;
  throw new TaffetaError("load", message, { cause });
}
