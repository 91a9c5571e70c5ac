import type { Character } from "./character.js";
import * as is from "./checks.js";
import type { Collider } from "./collider.js";
import { vector, type Numbers, type Vector, type VectorInput } from "./geometry.js";
import { Handle } from "./handle.js";
import type { FabricOptions, FabricPreset, IgnoreOptions, Inertia, PinInput } from "./keys.js";
import { obstacle, pin, pinIn } from "./pins.js";
import { points } from "./readback.js";
import { key, table } from "./schema.js";

const ignoreOptions = table<IgnoreOptions>("IgnoreOptions");
const inertiaOptions = table<Inertia>("InertiaKeys");

/** A fabric, in the units that textile testing uses. */
export interface Fabric {
  /** In kg/m². */
  density: number;
  /** Tension over strain along the warp, and along the weft, in N/m. */
  stretch: [number, number];
  /** Shear force a length over the shear angle, in N/m. */
  shear: number;
  /** Bending rigidity, in N·m. */
  bend: number;
  /** How long stretch, shear and folds lag behind the forces on them, in s. It does not slow a fall. */
  internalDamping: number;
  /** The drag coefficient, face on to the air. */
  drag: number;
  /** The lift coefficient. */
  lift: number;
}

/** What a world knows of one cloth. */
export interface ClothInfo {
  /** x, y and z of where each vertex started, in m. */
  start: Float32Array;
  /** Three indices of vertices for each triangle. */
  triangles: Uint32Array;
  /** Its pinned vertices, each once, in the order that its pins select them. */
  pinned: Uint32Array;
  /** Its fabric. */
  fabric: Fabric;
  /** That fabric, with the stiffnesses that it gets under its present loads. */
  delivered: Fabric;
  /** If its small triangles make short wrinkles get extra inertia, the longest such wrinkle, in m. */
  addedInertiaBelow?: number;
  /** As it was added, or last set. */
  quality: number;
  /** The substeps that it takes in a tick. */
  substeps: number;
  /** The vertices of its simulation mesh, if it has an `edgeLength`; else its own. */
  simulatedVertices: number;
  /** Whether it {@link Cloth.sleep | sleeps}. */
  isAsleep?: boolean;
}

/** What a cloth exerted on what holds it: x, y and z of the mean over one tick, in N. */
export interface ClothForces {
  /** For each of {@link ClothInfo.pinned}, with the weight of that vertex. */
  pinForces: Float32Array;
  /** The vertices that {@link Cloth.takeHold}, or a pin with a time or a collider, holds. */
  held: Uint32Array;
  /** For each of those. */
  heldForces: Float32Array;
}

/** What a cloth showed at one time, in the order of its mesh. */
export interface ClothFrame {
  /** x, y and z of each vertex, in the world, in m. */
  positions: Float32Array;
  /** x, y and z of each vertex's unit normal. */
  normals: Float32Array;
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
  /** Its number of vertices. */
  vertexCount: number;
  /** Three `u32` a triangle, counted from `firstVertex`. */
  indices: GPUBuffer;
  /** The cloth's first index. */
  firstIndex: number;
  /** Its number of indices. */
  indexCount: number;
}

interface LastTicks {
  previous: GPUBuffer;
  current: GPUBuffer;
  rate: number;
}

const VERTEX_BYTES = 16;

const fabric = key("ClothOptions", "fabric");

/** A cloth in a world, from {@link World.addCloth}. */
export class Cloth extends Handle {
  /** A copy of what the world knows of it. */
  info(): ClothInfo {
    return this.call((engine, id) => engine.clothInfo(id) as ClothInfo);
  }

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

  /**
   * For each triangle of its wearer's mesh, 1 if this garment lies close over it at rest, away from
   * any opening, and else 0. Leave those out when you draw the body, and no skin shows through.
   */
  covered(): Uint8Array {
    return this.call((engine, id) => engine.covered(id));
  }

  /** Changes its fabric, and keeps its motion. It takes as long as adding the cloth did. */
  setFabric(options: FabricPreset | FabricOptions): void {
    const checked = fabric(options, "fabric");
    this.call((engine, id) => engine.setFabric(id, checked));
  }

  /** Changes its quality, from 0.1 to 16, as {@link setFabric} does its fabric. */
  setQuality(quality: number): void {
    is.number(quality, "quality");
    this.call((engine, id) => engine.setQuality(id, quality));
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
    const { positions, normals, firstVertex, vertexCount } = this.buffers();
    const [offset, bytes] = [firstVertex * VERTEX_BYTES, vertexCount * VERTEX_BYTES];
    return this.simulation.read([positions, normals], offset, bytes, (copies) => ({
      positions: points(copies[0], 4),
      normals: points(copies[1], 4),
    }));
  }

  /** x, y and z of how far each vertex went in the newest tick, over the tick's length, in m/s. */
  async readVelocities(): Promise<Float32Array> {
    const { firstVertex, vertexCount } = this.buffers();
    const { previous, current, rate } = this.call((engine) => engine.lastTicks() as LastTicks);
    const [offset, bytes] = [firstVertex * VERTEX_BYTES, vertexCount * VERTEX_BYTES];
    return this.simulation.read([previous, current], offset, bytes, ([from, to]) =>
      points(
        to.map((it, at) => (it - from[at]) * rate),
        4,
      ),
    );
  }

  /** Those of the newest tick, in a world that has `measureForces`. */
  async readForces(): Promise<ClothForces> {
    return this.simulation.settle(this.call((engine, id) => engine.clothForces(id)));
  }

  /** Two indices of vertices for each side of a triangle that has a length at rest, once. */
  edges(): Uint32Array {
    return this.call((engine, id) => engine.edges(id));
  }

  /** For each of {@link edges}, its length at these positions over its length at rest, less 1. */
  strain(positions: Numbers): Float32Array {
    const checked = is.floats(3)(positions, "positions");
    return this.call((engine, id) => engine.strain(id, checked));
  }
}
