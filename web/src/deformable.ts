// What cloths and ropes have in common.

import type { Character } from "./character.js";
import * as is from "./checks.js";
import type { Collider } from "./collider.js";
import { vector, type Numbers, type Vector, type VectorInput } from "./geometry.js";
import { Handle } from "./handle.js";
import type { IgnoreOptions, Inertia, PinInput } from "./keys.js";
import { obstacle, pin, pinIn } from "./pins.js";
import { points } from "./readback.js";
import { table } from "./schema.js";

const ignoreOptions = table<IgnoreOptions>("IgnoreOptions");
const inertiaOptions = table<Inertia>("InertiaKeys");

/** What a cloth exerted on what holds it: x, y and z of the mean over one tick, in N. */
export interface ClothForces {
  /** For each of {@link ClothInfo.pinned}, with the weight of that vertex. */
  pinForces: Float32Array;
  /** The vertices that {@link Cloth.takeHold}, or a pin with a time or a collider, holds. */
  held: Uint32Array;
  /** For each of those. */
  heldForces: Float32Array;
}

/** How a cloth is torn. */
export interface Torn {
  /** Those of its mesh, in their order and with their UVs, on the vertices that they have now. */
  triangles: Uint32Array;
  /** For each vertex past those of its mesh, the earlier one that it parted from. */
  parents: Uint32Array;
}

/** What a cloth showed at one time, in the order of its mesh. Any vertices that tears have added follow. */
export interface ClothFrame {
  /** x, y and z of each vertex, in the world, in m. */
  positions: Float32Array;
  /** x, y and z of each vertex's unit normal. */
  normals: Float32Array;
  /** Of a cloth that has a `tearStrain`. */
  torn?: Torn;
}

/**
 * Where a cloth is in the buffers that all cloths of a world share. Each can be bound as storage,
 * vertices or indices, and copied from. They belong to the world, which may replace them when
 * anything is added, removed, reset or given another fabric or quality. So ask in each frame.
 */
export interface ClothBuffers {
  /** A `vec4<f32>` a vertex, in the world, in m, with w = 1, already blended for drawing. */
  positions: GPUBuffer;
  /** A unit `vec4<f32>` a vertex, with w = 0. */
  normals: GPUBuffer;
  /** The cloth's first vertex in both. */
  firstVertex: number;
  /** Its number of vertices, with its `roomToTear`. */
  vertexCount: number;
  /** Three `u32` a triangle, counted from `firstVertex`. Tears change them. */
  indices: GPUBuffer;
  /** The cloth's first index. */
  firstIndex: number;
  /** Its number of indices. */
  indexCount: number;
  /** How many vertices tears may add to it; 0 if it cannot tear. */
  roomToTear?: number;
}

interface LastTicks {
  previous: GPUBuffer;
  current: GPUBuffer;
  rate: number;
}

const VERTEX_BYTES = 16;

/** A cloth or a rope. */
export abstract class Deformable extends Handle {
  /**
   * Sets where its pins are in this frame, in m: x, y and z for each of {@link ClothInfo.pinned}.
   * The next advance carries them there evenly. Pins that go faster than 100 m/s count as
   * teleported, and take the cloth along. Those of worn cloth cannot be moved.
   */
  movePins(targets: Numbers): void {
    const checked = is.floats(3)(targets, "targets");
    this.call((engine, id) => engine.movePins(id, checked));
  }

  /**
   * Pins vertices where they are in the next tick: in the world, on a `collider`, or on the cloth's
   * wearer. They are selected among the positions that the cloth started at, and are held until they
   * are {@link letGo} or it is reset. The cloth is not prepared again.
   */
  takeHold(options: PinInput): void {
    const checked = pin(options, "pin");
    this.call((engine, id) => engine.takeHold(id, pinIn(this.simulation, checked)));
  }

  /** Frees some or all of the vertices that {@link takeHold}, or a pin with a time or a collider, holds. */
  letGo(vertices?: Numbers): void {
    const checked = is.optional(is.indices(1))(vertices, "vertices");
    this.call((engine, id) => engine.letGo(id, checked));
  }

  /**
   * Starts it again, and leaves time and all else as they are. Worn cloth starts at its skinned
   * positions. Any other starts at rest in its first shape, moved and turned to where its pins are.
   */
  reset(): void {
    this.call((engine, id) => engine.resetCloth(id));
  }

  /** Like {@link reset}, but starts it at rest with x, y and z of each vertex as given, in m. */
  resetTo(positions: Numbers): void {
    const checked = is.floats(3)(positions, "positions");
    this.call((engine, id) => engine.resetClothTo(id, checked));
  }

  /**
   * Stops simulating it, and all that is sewn to it. It keeps its shape and meets nothing. Worn cloth
   * goes on with its wearer's skin, and any other with the middle of its pins.
   */
  sleep(): void {
    this.call((engine, id) => engine.sleep(id));
  }

  /** Simulates them again, from where they are and with the speed that they have. */
  wake(): void {
    this.call((engine, id) => engine.wake(id));
  }

  /** Draws worn cloth from 0, where the skin would take it, to 1, as it is simulated. */
  setBlend(blend: number): void {
    is.number(blend, "blend");
    this.call((engine, id) => engine.setBlend(id, blend));
  }

  /** Changes how much of its wearer's motion it feels. What is left out is felt in full. */
  setInertia(inertia: Inertia): void {
    const checked = inertiaOptions(inertia, "inertia");
    this.call((engine, id) => engine.setInertia(id, checked));
  }

  /** Lets it pass through a collider or a character, or parts of one, besides what it ignores already. */
  ignore(collider: Collider | Character, parts: IgnoreOptions = {}): void {
    obstacle(collider, "collider");
    const checked = ignoreOptions(parts, "parts");
    this.call((engine, id) => engine.ignore(id, collider.idIn(this.simulation), checked));
  }

  /**
   * Pulls the cloth around a vertex toward a point, in m, until {@link World.release}. Call it again
   * to move the point. A world has one grab at a time.
   */
  grab(vertex: number, target: VectorInput): void;
  grab(vertex: number, target: Vector): void;
  grab(vertex: number, target: VectorInput): void {
    is.index(vertex, "vertex");
    const checked = vector(target, "target");
    this.call((engine, id) => engine.grab(id, vertex, checked));
  }

  /** The buffers to draw it from, on {@link World.device}, with no readback. */
  buffers(): ClothBuffers {
    return this.call((engine, id) => engine.clothBuffers(id) as ClothBuffers);
  }

  /** Copies what is shown now to the CPU. The world can run on meanwhile. */
  async read(): Promise<ClothFrame> {
    const buffers = this.buffers();
    const sources = [buffers.positions, buffers.normals];
    const [[positions, normals], torn] = await this.#readPoints(buffers, sources);
    return { positions, normals, ...(torn && { torn }) };
  }

  /** x, y and z of how far each vertex went in the newest tick, over the tick's length, in m/s. */
  async readVelocities(): Promise<Float32Array> {
    const buffers = this.buffers();
    const { previous, current, rate } = this.call((engine) => engine.lastTicks() as LastTicks);
    const [[from, to]] = await this.#readPoints(buffers, [previous, current]);
    return to.map((it, at) => (it - from[at]) * rate);
  }

  /** Those of the newest tick, in a world that has `measureForces`. */
  async readForces(): Promise<ClothForces> {
    return this.simulation.settle(this.call((engine, id) => engine.clothForces(id)));
  }

  /** Two indices of vertices for each segment, or each side of a triangle that has a length at rest, once. */
  edges(): Uint32Array;
  /** The same, when it is torn like this. */
  edges(torn: Torn | undefined): Uint32Array;
  edges(torn?: Torn): Uint32Array {
    return this.call((engine, id) => engine.edges(id, ...listsOf(torn)));
  }

  /** For each of {@link edges}, its length at these positions over its length at rest, less 1. */
  strain(positions: Numbers): Float32Array;
  /** The same, when it is torn like this. */
  strain(positions: Numbers, torn: Torn | undefined): Float32Array;
  strain(positions: Numbers, torn?: Torn): Float32Array {
    const checked = is.floats(3)(positions, "positions");
    return this.call((engine, id) => engine.strain(id, checked, ...listsOf(torn)));
  }

  /** Its vertices in some buffers, without the room that tears have left. */
  async #readPoints(
    buffers: ClothBuffers,
    sources: GPUBuffer[],
  ): Promise<[Float32Array[], Torn | undefined]> {
    const { firstVertex, vertexCount, roomToTear = 0 } = buffers;
    const [offset, bytes] = [firstVertex * VERTEX_BYTES, vertexCount * VERTEX_BYTES];
    const [lists, torn] = await Promise.all([
      this.simulation.read(sources, offset, bytes, (copies) => copies.map((it) => points(it, 4))),
      roomToTear > 0 ? this.#readTorn(buffers) : undefined,
    ]);
    const used = 3 * (vertexCount - roomToTear + (torn?.parents.length ?? 0));
    return [lists.map((list) => (used < list.length ? list.slice(0, used) : list)), torn];
  }

  /** After its triangles comes a row that starts with the number of copies, and one with each one's parent. */
  #readTorn({ indices, firstIndex, indexCount, roomToTear = 0 }: ClothBuffers): Promise<Torn> {
    const bytes = 4 * (indexCount + 3 * (1 + roomToTear));
    return this.simulation.read([indices], 4 * firstIndex, bytes, ([copy]) => {
      const words = new Uint32Array(copy.buffer, copy.byteOffset, copy.length);
      const parents = new Uint32Array(words[indexCount]).map(
        (_, at) => words[indexCount + 3 * (1 + at)],
      );
      return { triangles: words.slice(0, indexCount), parents };
    });
  }
}

const tornLists = is.object({ triangles: is.indices(3), parents: is.indices(1) });

function listsOf(torn: Torn | undefined): [Uint32Array, Uint32Array] {
  const { triangles, parents } = tornLists(torn ?? { triangles: [], parents: [] }, "torn");
  return [triangles, parents];
}
