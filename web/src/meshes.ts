// What the engine does to a mesh or a rope without a world. For `taffeta/three`; no part of the public interface.

import * as is from "./checks.js";
import type { Numbers } from "./geometry.js";
import type { Mesh, Pin, RopeOptions } from "./keys.js";
import { key, mesh } from "./schema.js";
import { explain } from "./simulation.js";
import * as engine from "../wasm/taffeta.js";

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
  const checked = mesh({ positions, triangles }, "mesh");
  return inEngine(() => engine.refineMesh(checked, is.number(edgeLength, "edgeLength")));
}

export interface Strands {
  points: Float32Array;
  /** The vertices of each, from its root. */
  lines: Uint32Array[];
}

/** The options must be checked, and a world must have been created before. */
export function ropeStrands(options: RopeOptions): Strands {
  return inEngine(() => engine.ropeStrands(options));
}

const pins = key("ClothOptions", "pins");

const PLURALS = { pin: "pins", region: "regions", stitch: "stitches" };

/** What errors call a selection. */
export type Kind = keyof typeof PLURALS;

/** The vertices that each pin or region selects. A world must have been created before. */
export function selectPins(from: Mesh | Strands, given: Pin[], kind: Kind): Uint32Array[] {
  const plural = PLURALS[kind];
  const target = "lines" in from ? { rope: from } : { mesh: mesh(from, "mesh") };
  const checked = { ...target, pins: pins(given, `options.${plural}`), kind, plural };
  return inEngine(() => engine.selectPins(checked));
}

export interface Sewing {
  pattern: string;
  edgeLength?: number;
  /** How many times as large the pattern and the body will then be made. */
  growth: number;
  body?: Mesh;
}

/** With u and v for each corner of each triangle. A world must have been created before. */
export function sewPattern({ body, ...rest }: Sewing): {
  positions: Float32Array;
  triangles: Uint32Array;
  cornerUvs: Float32Array;
} {
  return inEngine(() => engine.sewPattern({ ...rest, body: body && mesh(body, "the body") }));
}

function inEngine<T>(action: () => T): T {
  try {
    return action();
  } catch (thrown) {
    throw explain(thrown);
  }
}
