// Reading three.js objects. They are told apart by their flags, as three.js does itself.

import { Mesh, Vector3 } from "three";
import type { Bone, BufferGeometry, InstancedBufferGeometry, Matrix4 } from "three";
import type { Object3D, SkinnedMesh } from "three";
import * as is from "../checks.js";
import { TaffetaError } from "../error.js";

export const object3D: is.Check<Object3D> = (value, name) => {
  if (is.isRecord(value) && value.isObject3D) return value as unknown as Object3D;
  throw is.invalid(name, value, "an Object3D of three.js");
};

export function refusal(message: string): TaffetaError {
  return new TaffetaError("invalidValue", message);
}

export function nameOf(object: Object3D): string {
  return object.name ? `${object.type} ${JSON.stringify(object.name)}` : object.type;
}

/** Adds the object's name to what the engine says of it. */
export function naming<T>(object: Object3D, action: () => T): T {
  try {
    return action();
  } catch (cause) {
    const codes = ["invalidValue", "indexOutOfRange", "emptyPin", "emptyMesh", "tooLarge"];
    if (!(cause instanceof TaffetaError) || !codes.includes(cause.code)) throw cause;
    throw new TaffetaError(cause.code, `${nameOf(object)}: ${cause.message}`, { cause });
  }
}

/** As it will be drawn. The renderer brings matrices up to date only after the world advances. */
export function worldMatrix(object: Object3D): Matrix4 {
  object.updateWorldMatrix(true, false);
  return object.matrixWorld;
}

export function isMesh(object: Object3D): object is Mesh {
  const { isMesh, geometry } = object as Mesh<InstancedBufferGeometry>;
  // Wide lines are meshes too, whose shape only a shader knows.
  return isMesh === true && !geometry.isInstancedBufferGeometry;
}

export function isSkinned(object: Object3D): object is SkinnedMesh {
  return (object as SkinnedMesh).isSkinnedMesh === true;
}

/** The object and its ancestors, nearest first. */
export function lineage(object: Object3D | null): Object3D[] {
  return object ? [object, ...lineage(object.parent)] : [];
}

export function isBone(object: Object3D): boolean {
  return (object as Bone).isBone === true;
}

/** The top of the skeleton that moves a mesh, if one does. */
export function rootBone(mesh: Mesh): Object3D | undefined {
  if (!isSkinned(mesh)) return lineage(mesh).findLast(isBone);
  const first = mesh.skeleton?.bones[0];
  if (!first) throw refusal("it is skinned but has no bones; bind it to a skeleton first");
  return lineage(first).findLast(isBone) ?? first;
}

/** The object itself counts even if it is hidden, so that it can stand in for something finer. */
export function meshesIn(object: Object3D): Mesh[] {
  const below = object.children.filter((child) => child.visible).flatMap(meshesIn);
  return isMesh(object) ? [object, ...below] : below;
}

export function vertexCount(geometry: BufferGeometry): number {
  const position = geometry.getAttribute("position");
  if (!position) throw refusal("its geometry has no position attribute");
  return position.count;
}

/** Those that are drawn. */
export function trianglesOf(geometry: BufferGeometry): Uint32Array {
  const { index, drawRange } = geometry;
  const vertices = vertexCount(geometry);
  const end = Math.min(index?.count ?? vertices, drawRange.start + drawRange.count);
  const triangles = new Uint32Array(3 * Math.max(0, Math.floor((end - drawRange.start) / 3)));
  return triangles.map((_, at) => {
    const vertex = index ? index.getX(drawRange.start + at) : drawRange.start + at;
    if (vertex < vertices) return vertex;
    const message = `its geometry's index names vertex ${vertex}, but there are only ${vertices}`;
    throw new TaffetaError("indexOutOfRange", message);
  });
}

/** In the mesh's own frame, with its morph targets and without its skin. */
export function localPositions({ geometry, material, morphTargetInfluences }: Mesh): Float32Array {
  const unskinned = Object.assign(new Mesh(geometry, material), { morphTargetInfluences });
  const positions = new Float32Array(3 * vertexCount(geometry));
  const point = new Vector3();
  for (let vertex = 0; 3 * vertex < positions.length; vertex++) {
    unskinned.getVertexPosition(vertex, point).toArray(positions, 3 * vertex);
  }
  return is.floats(3)(positions, "the position attribute");
}

/** In place. */
export function transform(positions: Float32Array, matrix: Matrix4): Float32Array {
  const point = new Vector3();
  for (let at = 0; at < positions.length; at += 3) {
    point.fromArray(positions, at).applyMatrix4(matrix).toArray(positions, at);
  }
  return positions;
}
