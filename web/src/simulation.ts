// The life of one world in wasm: calls into it, the buffers that it makes, and its end.

import { isRecord } from "./checks.js";
import { Connection, type Tenant } from "./connection.js";
import { TaffetaError, type ErrorCode } from "./error.js";
import { readBack } from "./readback.js";
import { Engine } from "../wasm/taffeta.js";

/** The engine's messages spell names as Rust does. */
export function inCamelCase(message: string): string {
  return message.replace(/(?<=[a-z])_([a-z])/g, (_, letter: string) => letter.toUpperCase());
}

/** The error for whatever a call into wasm has thrown. Its refusals are plain objects. */
export function explain(thrown: unknown): TaffetaError {
  if (thrown instanceof TaffetaError) return thrown;
  if (isRecord(thrown) && !(thrown instanceof Error)) {
    return new TaffetaError(thrown.code as ErrorCode, inCamelCase(thrown.message as string));
  }
  const message = `the engine ran out of memory or has a bug (${thrown})`;
  return new TaffetaError("internal", message, { cause: thrown });
}

export class Simulation implements Tenant {
  readonly device: GPUDevice;
  readonly lost: Promise<TaffetaError>;
  readonly handles = new Map<number, object>();
  readonly #connection: Connection;
  /** Weak, so that those which the engine has replaced can be collected before the end. */
  readonly #buffers = new Set<WeakRef<GPUBuffer>>();
  readonly #collected = new FinalizationRegistry<WeakRef<GPUBuffer>>((gone) => {
    this.#buffers.delete(gone);
  });
  #engine?: Engine;
  /** What every call throws, once the world has ended. */
  #end?: TaffetaError;
  #reportLoss!: (error: TaffetaError) => void;

  private constructor(connection: Connection, settings: object) {
    this.#connection = connection;
    this.device = connection.device;
    this.lost = new Promise((resolve) => (this.#reportLoss = resolve));
    this.#end = connection.loss;
    this.#engine = this.#enter(() => new Engine(connection.gpu, settings));
    connection.tenants.add(this);
  }

  static async start(device: GPUDevice, settings: object): Promise<Simulation> {
    return new Simulation(await Connection.to(device), settings);
  }

  get isRunning(): boolean {
    return !this.#end;
  }

  call<T>(action: (engine: Engine) => T): T {
    return this.#enter(() => action(this.#engine!));
  }

  add<T extends object>(
    Kind: new (simulation: Simulation, id: number) => T,
    add: (engine: Engine) => number,
  ): T {
    const id = this.call(add);
    const handle = new Kind(this, id);
    this.handles.set(id, handle);
    return handle;
  }

  /** A read that has begun is finished, even if the world is disposed meanwhile. */
  read<T>(
    sources: GPUBuffer[],
    offset: number,
    bytes: number,
    use: (copies: Float32Array[]) => T,
  ): Promise<T> {
    return this.#unlessLost(readBack(this.device, sources, offset, bytes, use));
  }

  /** A read that the engine makes itself. Its buffers end with the world, and so does the read. */
  settle<T>(reading: Promise<unknown>): Promise<T> {
    return reading.catch((thrown) => {
      throw this.#end ?? explain(thrown);
    }) as Promise<T>;
  }

  async compile(): Promise<void> {
    const kernels = this.call((engine) => engine.kernelsToCompile());
    const jobs = [];
    for (let at = 0; at < kernels.length; at += 2)
      jobs.push(this.#connection.compileAhead(kernels[at]!, kernels[at + 1]!));
    await this.#unlessLost(Promise.all(jobs));
  }

  async wait(): Promise<void> {
    // The engine asks for its reports as it goes, and for those that it skipped when it is polled.
    for (let round = 0; round < 2; round++) {
      this.call((engine) => engine.poll());
      await this.#unlessLost(this.device.queue.onSubmittedWorkDone());
      if (this.#end?.code === "disposed") return;
    }
    this.call((engine) => engine.poll());
  }

  own(buffer: GPUBuffer): void {
    const weak = new WeakRef(buffer);
    this.#buffers.add(weak);
    this.#collected.register(buffer, weak);
  }

  fail(error: TaffetaError): void {
    if (this.#end) return;
    this.#stop(error);
    this.#reportLoss(error);
  }

  dispose(): void {
    if (!this.#end) this.#stop(new TaffetaError("disposed", "this world was disposed"));
  }

  #stop(end: TaffetaError): void {
    this.#end = end;
    this.#connection.tenants.delete(this);
    this.#buffers.forEach((buffer) => buffer.deref()?.destroy());
    this.#buffers.clear();
    this.handles.clear();
    // An engine that stopped in the middle of a call is still borrowed, and cannot be freed.
    if (end.code !== "internal") this.#engine?.free();
    this.#engine = undefined;
  }

  #enter<T>(action: () => T): T {
    if (this.#end) throw this.#end;
    this.#connection.caller = this;
    try {
      return action();
    } catch (thrown) {
      const error = explain(thrown);
      if (["deviceLost", "gpu", "internal"].includes(error.code)) this.fail(error);
      throw error;
    } finally {
      this.#connection.caller = undefined;
    }
  }

  async #unlessLost<T>(work: Promise<T>): Promise<T> {
    const result = await work.catch((cause: Error) => {
      this.fail(new TaffetaError("deviceLost", `the GPU device was lost: ${cause.message}`));
      throw this.#end;
    });
    if (this.#end && this.#end.code !== "disposed") throw this.#end;
    return result;
  }
}
