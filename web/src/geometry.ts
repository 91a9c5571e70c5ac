// The forms of data that cloth, colliders and characters share.

import * as is from "./checks.js";

/** An array or a typed array. */
export type Numbers = ArrayLike<number>;

/** Three numbers: x, y and z. +y is up. */
export type Vector = ArrayLike<number>;

/** A box with its sides along the axes. */
export interface Box {
  /** Its lowest corner, in m. */
  min: Vector;
  /** Its highest corner, in m. */
  max: Vector;
}

/**
 * A triangle mesh. Vertices at the same position are welded inside the solver, and everything that
 * comes back keeps the number and order of `positions`.
 */
export interface Mesh {
  /** x, y and z of each vertex, in m. */
  positions: Numbers;
  /** Three indices of vertices for each triangle. */
  triangles: Numbers;
  /** u and v of each vertex. A cloth's warp runs along u. */
  uvs?: Numbers;
}

/** Where something is, and how it is turned. What is left out stays as it was. */
export interface Pose {
  /** Of a solid's middle, a plane's point, or a mesh's or a character's origin, in m. */
  position?: Vector;
  /** A quaternion: x, y, z, w. Unturned, a plane faces +y, and capsules and cylinders lie along y. */
  rotation?: Numbers;
}

/** A joint, as some vertices are bound to it. */
export interface Bind {
  /** Its place among the character's joints. */
  joint: number;
  /** The inverse bind matrix, from the mesh's frame to the joint's: 16 numbers, column by column. */
  inverse: Numbers;
}

/**
 * Ties a mesh to a character's joints. A vertex goes to the sum, over its four weights, of
 * share × joint's matrix × bind's inverse × its position.
 */
export interface Skin {
  /** A joint may have several, for parts that were modelled in different frames. */
  binds: readonly Bind[];
  /** What each vertex follows. */
  weights: {
    /** Four places among `binds` for each vertex. */
    binds: Numbers;
    /** Four shares for each vertex, zero or more. They count relative to their sum. */
    shares: Numbers;
  };
}

const MOST_VERTICES = 2 ** 20;

/** @internal Preparing more could outgrow wasm's memory, and that cannot be recovered from. */
export function checkSize(name: string, vertices: number, triangles: number): void {
  is.atMost(`the vertices of ${name}`, vertices, MOST_VERTICES);
  is.atMost(`the triangles of ${name}`, triangles, 2 * MOST_VERTICES);
}

/** @internal */
export const vector = is.floatTuple(3);

/** @internal */
export const matrix = is.floatTuple(16);

/** @internal */
export const box = is.object({ min: vector, max: vector });

/** @internal */
export const pose = is.object({
  position: is.optional(vector),
  rotation: is.optional(is.floatTuple(4)),
});

const meshKeys = is.object({
  positions: is.floats(3),
  triangles: is.indices(3),
  uvs: is.optional(is.floats(2)),
});

/** @internal */
export const mesh: is.Check<Mesh> = (value, name) => {
  const checked = meshKeys(value, name);
  const vertices = checked.positions.length / 3;
  checkSize(name, vertices, checked.triangles.length / 3);
  if (checked.uvs && checked.uvs.length !== 2 * vertices) {
    throw is.invalid(`${name}.uvs`, checked.uvs, `of ${2 * vertices}, two for each vertex`);
  }
  return checked;
};

const skinKeys = is.object({
  binds: is.listOf(is.object({ joint: is.index, inverse: matrix })),
  weights: is.object({ binds: is.indices(4), shares: is.floats(4) }),
});

/** @internal */
export const skin: is.Check<Skin> = (value, name) => {
  const checked = skinKeys(value, name);
  const { binds, shares } = checked.weights;
  if (shares.length !== binds.length) {
    throw is.invalid(`${name}.weights.shares`, shares, `of ${binds.length}, one for each of binds`);
  }
  return checked;
};
