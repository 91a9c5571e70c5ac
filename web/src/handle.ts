import { TaffetaError } from "./error.js";
import type { Simulation } from "./simulation.js";
import type { Engine } from "../wasm/taffeta.js";

/** Something that a world holds. */
export abstract class Handle {
  readonly #simulation: Simulation;
  readonly #id: number;
  #isRemoved = false;

  /** @internal */
  constructor(simulation: Simulation, id: number) {
    this.#simulation = simulation;
    this.#id = id;
  }

  /** Takes it out of its world. A second call does nothing, nor does one after the world's end. */
  remove(): void {
    if (!this.#isRemoved && this.#simulation.isRunning) {
      this.call((engine, id) => engine.remove(id));
    }
    this.#isRemoved = true;
    this.#simulation.handles.delete(this.#id);
  }

  /** @internal */
  idIn(simulation: Simulation): number {
    const kind = "this cloth, rope, collider, stitch or particle set";
    if (simulation !== this.#simulation) {
      throw new TaffetaError("removed", `${kind} belongs to another world`);
    }
    if (this.#isRemoved) throw new TaffetaError("removed", `${kind} was removed`);
    return this.#id;
  }

  /** @internal */
  protected get simulation(): Simulation {
    return this.#simulation;
  }

  /** @internal */
  protected call<T>(action: (engine: Engine, id: number) => T): T {
    return this.#simulation.call((engine) => action(engine, this.idIn(this.#simulation)));
  }
}
