import type { Cloth } from "./cloth.js";
import { Deformable } from "./deformable.js";
import type { StitchInput, StitchSideInput } from "./keys.js";

/** One side of a stitch, which may be on a rope. */
export interface RopeStitchSide extends Omit<StitchSideInput, "cloth"> {
  /** Whose its vertices are. */
  cloth: Cloth | Rope;
}

/** For {@link World.addStitch}, with a rope on either side or on both. */
export interface RopeStitchInput extends Omit<StitchInput, "a" | "b"> {
  /** One side. */
  a: RopeStitchSide;
  /** The other. */
  b: RopeStitchSide;
}

/** What a world knows of one rope. */
export interface RopeInfo {
  /** x, y and z of where each vertex started, in m. */
  start: Float32Array;
  /** The vertices of each strand, from its root. */
  lines: Uint32Array[];
  /** Its pinned vertices, each once, in the order that its pins select them. */
  pinned: Uint32Array;
  /** In m. */
  radius: number;
  /** In kg/m. */
  density: number;
  /** Tension over strain, in N. */
  stretch: number;
  /** Against bending and twisting, in N·m². */
  bend: number;
  /** The `stretch` that it gets under its present loads. */
  deliveredStretch: number;
  /** The substeps that it takes in a tick. */
  substeps: number;
  /** Whether it {@link Rope.sleep | sleeps}. */
  isAsleep: boolean;
}

/** One or many strands in a world, from {@link World.addRope}. It is used as a cloth is, and has no triangles. */
export class Rope extends Deformable {
  /** A copy of what the world knows of it. */
  info(): RopeInfo {
    return this.call((engine, id) => engine.clothInfo(id) as RopeInfo);
  }
}
