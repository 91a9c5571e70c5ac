// A sewing pattern, as the geometry of a mesh.

import { BufferAttribute, BufferGeometry, Float32BufferAttribute, type Mesh } from "three";
import { sewPattern } from "../meshes.js";
import { isMesh, isSkinned, refusal, worldMatrix } from "./objects.js";
import type { CheckedOptions } from "./options.js";
import { skinned } from "./skin.js";
import { joined, surfaceOf } from "./surface.js";

/** A pattern decides these. */
const OF_THE_PATTERN = [
  "restMesh",
  "restUvs",
  "restShape",
  "warp",
  "refine",
  "fit",
  "atJoint",
  "clearance",
] as const;

/**
 * Gives a mesh the geometry of a pattern that lies in its frame, sewn around other meshes as they are
 * now. Returns the options that make that cloth.
 */
export function sew(
  mesh: Mesh,
  around: Mesh[],
  given: CheckedOptions & { pattern: string },
): CheckedOptions {
  const { pattern, edgeLength, ...options } = given;
  if (!isMesh(mesh) || isSkinned(mesh)) throw refusal("options.pattern needs a plain Mesh");
  const stray = OF_THE_PATTERN.find((key) => options[key] !== undefined);
  if (stray) throw refusal(`options.${stray} is not for a pattern`);
  const frame = worldMatrix(mesh).clone();
  const { positions, triangles, skin } = joined(around.map(surfaceOf));
  const own = new BufferAttribute(skinned(skin, positions), 3).applyMatrix4(frame.clone().invert());
  const body = triangles.length > 0 ? { positions: own.array, triangles } : undefined;
  const growth = frame.getMaxScaleOnAxis();
  mesh.geometry = geometryOf(sewPattern({ pattern, edgeLength, growth, body }));
  return { ...options, restUvs: growth, restShape: "flat", fit: options.wornBy && "start" };
}

/** A vertex of a seam is split, since each panel has its own UVs. */
function geometryOf({ positions, triangles, cornerUvs }: ReturnType<typeof sewPattern>) {
  const [places, points, uvs] = [new Map<string, number>(), [] as number[], [] as number[]];
  const index = triangles.map((vertex, corner) => {
    const uv = cornerUvs.subarray(2 * corner, 2 * corner + 2);
    const key = uv.join();
    if (!places.has(key)) {
      places.set(key, places.size);
      points.push(...positions.subarray(3 * vertex, 3 * vertex + 3));
      uvs.push(...uv);
    }
    return places.get(key)!;
  });
  return new BufferGeometry()
    .setIndex(new BufferAttribute(index, 1))
    .setAttribute("position", new Float32BufferAttribute(points, 3))
    .setAttribute("uv", new Float32BufferAttribute(uvs, 2));
}
