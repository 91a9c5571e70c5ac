import type { Simulation } from "./simulation.js";

/** A part of a world that meets no other, from {@link World.addEnvironment}. */
export class Environment {
  readonly #simulation: Simulation;
  readonly #id: number;

  /** @internal */
  constructor(simulation: Simulation, id: number) {
    [this.#simulation, this.#id] = [simulation, id];
  }

  /** Puts its cloths, pins and colliders back at their start, and leaves all else as it is. */
  reset(): void {
    this.#simulation.call((engine) => engine.resetEnvironment(this.#id));
  }
}
