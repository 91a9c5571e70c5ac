// For `taffeta/three`; no part of the public interface.

import * as is from "./checks.js";
import { mesh, type Numbers } from "./geometry.js";
import { explain } from "./simulation.js";
import { refineMesh as refineInEngine } from "../wasm/taffeta.js";

export interface Refined {
  /** The old vertices come first, in their order. */
  positions: Float32Array;
  triangles: Uint32Array;
  /** For each triangle, the old one that it is a part of. These never fall. */
  triangleOrigins: Uint32Array;
  /** For each vertex, three old ones that it is a blend of. */
  originVertices: Uint32Array;
  /** Their weights, which sum to 1. */
  originWeights: Float32Array;
}

/**
 * Splits edges to about a length, in m, onto a smooth surface through the old vertices. A world
 * must have been created before, which loads the engine.
 */
export function refineMesh(positions: Numbers, triangles: Numbers, edgeLength: number): Refined {
  try {
    return refineInEngine(
      mesh({ positions, triangles }, "mesh"),
      is.number(edgeLength, "edgeLength"),
    );
  } catch (thrown) {
    throw explain(thrown);
  }
}
