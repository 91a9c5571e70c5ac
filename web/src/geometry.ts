// The forms that numbers come in, and how many a mesh may have.

import * as is from "./checks.js";

/** An array or a typed array. */
export type Numbers = ArrayLike<number>;

/** Three numbers: x, y and z. +y is up. */
export type Vector = ArrayLike<number>;

/** Three numbers, or an object with x, y and z, such as a `Vector3` of three.js. */
export type VectorInput = Vector | { readonly x: number; readonly y: number; readonly z: number };

/** Four numbers, or an object with x, y, z and w, such as a `Quaternion` of three.js. */
export type QuaternionInput =
  Numbers | { readonly x: number; readonly y: number; readonly z: number; readonly w: number };

const MOST_VERTICES = 2 ** 20;

/** @internal Preparing more could outgrow wasm's memory, and that cannot be recovered from. */
export function checkSize(name: string, vertices: number, triangles: number): void {
  is.atMost(`the vertices of ${name}`, vertices, MOST_VERTICES);
  is.atMost(`the triangles of ${name}`, triangles, 2 * MOST_VERTICES);
}

/** @internal */
export const vector = is.tuple(3);
