// The morph targets of a body's meshes. The engine has the body in the shape that it was added in, so its
// weights count from the influences that the meshes had then.

import type { Mesh } from "three";
import type { MorphTarget } from "../keys.js";

/** Of one character: its targets, and the vertices that they move in all. */
const [MOST_TARGETS, MOST_OFFSETS] = [4096, 1 << 22];

export class Morphs {
  readonly #mesh: Mesh;
  readonly #first: number[];
  readonly #targets: { vertices: number[]; offsets: number[] }[];

  constructor(mesh: Mesh) {
    const { attributes, morphAttributes, morphTargetsRelative } = mesh.geometry;
    [this.#mesh, this.#first] = [mesh, [...(mesh.morphTargetInfluences ?? [])]];
    this.#targets = (morphAttributes.position ?? []).slice(0, this.#first.length).map((shape) => {
      const [vertices, offsets]: number[][] = [[], []];
      for (let vertex = 0; vertex < Math.min(shape.count, attributes.position.count); vertex++) {
        const base = (axis: number) =>
          morphTargetsRelative ? 0 : attributes.position.getComponent(vertex, axis);
        const offset = [0, 1, 2].map((axis) => shape.getComponent(vertex, axis) - base(axis));
        if (offset.every((part) => part === 0)) continue;
        vertices.push(vertex);
        offsets.push(...offset);
      }
      return { vertices, offsets };
    });
  }

  /** Those of some meshes, whose vertices follow each other. There are none if they are too many. */
  static joined(parts: { morphs: Morphs; positions: Float32Array }[]): MorphTarget[] {
    let first = 0;
    const all = parts.flatMap(({ morphs, positions }) => {
      const own = morphs.#targets.map(({ vertices, offsets }) => ({
        vertices: vertices.map((vertex) => first + vertex),
        offsets,
      }));
      first += positions.length / 3;
      return own;
    });
    const offsets = all.reduce((sum, { vertices }) => sum + vertices.length, 0);
    return all.length <= MOST_TARGETS && offsets <= MOST_OFFSETS ? all : [];
  }

  /** As they are now. */
  weights(): number[] {
    const now = this.#mesh.morphTargetInfluences ?? [];
    return this.#targets.map((_, at) => (now[at] ?? 0) - this.#first[at]);
  }
}
