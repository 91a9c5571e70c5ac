// Several meshes as one, for a garment of several materials or a body of several parts.

import { Box3, Vector3, type Mesh } from "three";
import { checkSize } from "../geometry.js";
import { wholeGeometry } from "./covered.js";
import { localPositions, trianglesOf, vertexCount } from "./objects.js";
import { emptySkin, skinOf, type Skin } from "./skin.js";

export interface Surface {
  positions: Float32Array;
  triangles: Uint32Array;
  skin: Skin;
}

/** Points this near each other, as a share of the surface's size, are on one seam. */
const SEAM = 1e-6;

/** In the mesh's own frame. */
export function surfaceOf(mesh: Mesh): Surface {
  const vertices = vertexCount(mesh.geometry);
  checkSize("its geometry", vertices, Math.floor((mesh.geometry.index?.count ?? vertices) / 3));
  const triangles = trianglesOf(wholeGeometry(mesh));
  return { positions: localPositions(mesh), triangles, skin: skinOf(mesh) };
}

export function joined(parts: Surface[]): Surface {
  const vertices = parts.reduce((sum, part) => sum + part.positions.length / 3, 0);
  const corners = parts.reduce((sum, part) => sum + part.triangles.length, 0);
  const [positions, triangles] = [new Float32Array(3 * vertices), new Uint32Array(corners)];
  const skin = emptySkin([], vertices);
  let [vertex, corner] = [0, 0];
  for (const part of parts) {
    const indices = part.triangles.map((index) => vertex + index);
    const places = part.skin.places.map((place) => skin.binds.length + place);
    positions.set(part.positions, 3 * vertex);
    triangles.set(indices, corner);
    skin.places.set(places, 4 * vertex);
    skin.shares.set(part.skin.shares, 4 * vertex);
    skin.binds.push(...part.skin.binds);
    vertex += part.positions.length / 3;
    corner += part.triangles.length;
  }
  return { positions, triangles, skin };
}

/**
 * For each vertex, the first that a triangle uses at the same point. The engine welds only equal
 * points, and the seam of a `CylinderGeometry` is open by a rounding error.
 */
export function twinsOf({ positions, triangles }: Surface): Uint32Array {
  const bounds = new Box3().setFromArray(positions);
  const cell = SEAM * bounds.getSize(new Vector3()).length() || 1;
  const [firsts, point] = [new Map<string, number>(), new Vector3()];
  const twins = new Uint32Array(positions.length / 3).map((_, vertex) => vertex);
  for (const vertex of new Set(triangles)) {
    point.fromArray(positions, 3 * vertex).sub(bounds.min);
    const key = point.divideScalar(cell).round().toArray().join();
    twins[vertex] = firsts.get(key) ?? vertex;
    firsts.set(key, twins[vertex]);
  }
  return twins;
}

/** Puts each vertex exactly on its twin. */
export function sewn(positions: Float32Array, twins: Uint32Array): Float32Array {
  return positions.map((_, at) => positions[3 * twins[Math.floor(at / 3)] + (at % 3)]);
}
