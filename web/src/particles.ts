import * as is from "./checks.js";
import type { Numbers } from "./geometry.js";
import { Handle } from "./handle.js";
import { points } from "./readback.js";

/**
 * A set's positions at its last two ticks, in m, as tightly packed `f32`. Both buffers can be bound
 * as storage or vertices, and written. They change places every tick, so ask in each frame.
 */
export interface ParticleBuffers {
  /** The newest tick. */
  current: GPUBuffer;
  /** The tick before. */
  previous: GPUBuffer;
  /** Draw at `mix(previous, current, blend)`. */
  blend: number;
  /** The floats of one particle: 2 or 3. */
  components: number;
  /** The number of particles. */
  count: number;
}

/** A set of particles in a world, from {@link World.addParticles}. */
export class Particles extends Handle {
  /** Puts every particle at a position at once: x, y and z of each, in m. Their velocities stay. */
  write(positions: Numbers): void {
    const checked = is.floats(3)(positions, "positions");
    this.call((engine, id) => engine.writeParticles(id, checked));
  }

  /** The buffers to draw them from, on {@link World.device}, with no readback. */
  buffers(): ParticleBuffers {
    return this.call((engine, id) => engine.particleBuffers(id) as ParticleBuffers);
  }

  /** Copies x, y and z of each particle as it is shown now, in m. The world can run on meanwhile. */
  async read(): Promise<Float32Array> {
    const { current, previous, blend, components, count } = this.buffers();
    const sources = blend < 1 ? [current, previous] : [current];
    return this.simulation.read(sources, 0, 4 * components * count, ([newest, earlier]) => {
      const shown = earlier
        ? newest.map((to, at) => to + (earlier[at] - to) * (1 - blend))
        : newest;
      return points(shown, components);
    });
  }
}
