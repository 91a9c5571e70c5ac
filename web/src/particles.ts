import * as is from "./checks.js";
import { box, type Box, type Numbers, type Vector } from "./geometry.js";
import { Handle } from "./handle.js";
import { points } from "./readback.js";

/** A set of particles, for {@link World.addParticles}. Give `count` or `positions`. */
export interface ParticlesOptions {
  /** 3 by default. With 2 they stay in the xy plane, and every z is ignored. */
  dimensions?: 2 | 3;
  /** Scatters this many evenly. */
  count?: number;
  /** With `count`: the part of the room that they start in; all of it by default. */
  startBox?: Box;
  /** With `count`: the lowest and the highest, or one number, in m/s; 0 by default. */
  speed?: number | Numbers;
  /** With `count`: the same seed gives the same particles. */
  seed?: number;
  /** x, y and z of each, in m. */
  positions?: Numbers;
  /** With `positions`: x, y and z of each, in m/s; at rest by default. */
  velocities?: Numbers;
  /** The box that they bounce in; ±1 m by default. */
  walls?: Box;
  /** In m; 0.01 by default. */
  radius?: number;
  /** In place of `radius`: half a particle's extent, in m. It collides with the largest part. */
  halfSize?: Vector;
  /** The share of its speed toward what it hits that a particle keeps, from 0 to 1; 1 by default. */
  restitution?: number;
  /** True by default. If false, they meet only their walls, and cost far less. */
  collide?: boolean;
  /** Of each, in kg; 0.001 by default. */
  mass?: number;
  /** Against cloth and colliders; 0 by default. */
  friction?: number;
  /** True by default. If false, they meet nothing, and move only by {@link Particles.write}. */
  simulated?: boolean;
}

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

const keys = is.object({
  dimensions: is.optional(is.oneOf(2, 3)),
  count: is.optional(is.index),
  startBox: is.optional(box),
  speed: is.optional(is.oneOrEach(2)),
  seed: is.optional(is.index),
  positions: is.optional(is.floats(3)),
  velocities: is.optional(is.floats(3)),
  walls: is.optional(box),
  radius: is.optional(is.number),
  halfSize: is.optional(is.oneOrEach(3)),
  restitution: is.optional(is.number),
  collide: is.optional(is.flag),
  mass: is.optional(is.number),
  friction: is.optional(is.number),
  simulated: is.optional(is.flag),
} satisfies Record<keyof ParticlesOptions, unknown>);

/** @internal */
export const particlesOptions = is.withOnly(
  "count",
  ["startBox", "speed", "seed"],
  is.withOnly("positions", ["velocities"], is.withOneOf(["count", "positions"], keys)),
);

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
