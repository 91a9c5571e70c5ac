// Leaves covered skin out of a mesh. Its own geometry may be shared, so it is given a copy.

import { BufferAttribute, type BufferGeometry, type Mesh } from "three";
import { vertexCount } from "./objects.js";

const wholes = new WeakMap<Mesh, BufferGeometry>();

/** The geometry that a mesh has when nothing is left out. */
export function wholeGeometry(mesh: Mesh): BufferGeometry {
  return wholes.get(mesh) ?? mesh.geometry;
}

/** Gives a mesh its own geometry back. */
export function uncover(mesh: Mesh): void {
  const whole = wholes.get(mesh);
  if (!whole) return;
  mesh.geometry.dispose();
  mesh.geometry = whole;
  wholes.delete(mesh);
}

/** `isCovered` is asked of each triangle that the mesh draws, counted from 0. */
export function cover(mesh: Mesh, triangles: number, isCovered: (at: number) => boolean): void {
  uncover(mesh);
  const covered = Array.from({ length: triangles }, (_, at) => at).filter(isCovered);
  if (covered.length === 0) return;
  const { index, drawRange } = mesh.geometry;
  const length = index?.count ?? vertexCount(mesh.geometry);
  const corners = Uint32Array.from({ length }, (_, at) => index?.getX(at) ?? at);
  // Collapsed to a point, not removed, so that the groups of its materials keep their places.
  for (const triangle of covered) {
    const first = drawRange.start + 3 * triangle;
    corners.fill(corners[first], first, first + 3);
  }
  wholes.set(mesh, mesh.geometry);
  mesh.geometry = mesh.geometry.clone().setIndex(new BufferAttribute(corners, 1));
}
