// How vertices follow objects. A plain mesh is a skin with one bind: itself.

import { DetachedBindMode, Matrix4, Vector3 } from "three";
import type { Mesh, Object3D, SkinnedMesh } from "three";
import { isSkinned, refusal, vertexCount, worldMatrix } from "./objects.js";

/** An object that vertices follow. */
export interface Joint {
  object: Object3D;
  /** A mesh in the detached bind mode, which draws the skeleton's motion somewhere else. */
  detached?: SkinnedMesh;
}

export interface Bind extends Joint {
  /** From the mesh's frame to the joint's. */
  inverse: Matrix4;
}

/** Four places among the binds for each vertex, and four shares that sum to 1. */
export interface Skin {
  binds: Bind[];
  places: Uint32Array;
  shares: Float32Array;
}

/** From where a detached mesh's skeleton is to where the mesh is drawn. */
export function detachment(mesh: SkinnedMesh): Matrix4 {
  return mesh.bindMatrix.clone().invert().premultiply(worldMatrix(mesh));
}

export function jointMatrix({ object, detached }: Joint): Matrix4 {
  const matrix = worldMatrix(object).clone();
  return detached ? matrix.premultiply(detachment(detached)) : matrix;
}

/** From the mesh's frame to the world. */
export function bindMatrix(bind: Bind): Matrix4 {
  return jointMatrix(bind).multiply(bind.inverse);
}

export function rigidBind(object: Object3D): Bind {
  return { object, inverse: new Matrix4() };
}

export function rigidSkin(object: Object3D, vertices: number): Skin {
  const shares = new Float32Array(4 * vertices).map((_, at) => Number(at % 4 === 0));
  return { binds: [rigidBind(object)], places: new Uint32Array(4 * vertices), shares };
}

export function skinOf(mesh: Mesh): Skin {
  const vertices = vertexCount(mesh.geometry);
  if (!isSkinned(mesh)) return rigidSkin(mesh, vertices);
  const { skinIndex, skinWeight } = mesh.geometry.attributes;
  if (!skinIndex || !skinWeight) {
    throw refusal("it is skinned, but its geometry lacks skinIndex or skinWeight");
  }
  const { bones, boneInverses } = mesh.skeleton;
  const binds = bones.map((object, at) => ({
    object,
    detached: mesh.bindMode === DetachedBindMode ? mesh : undefined,
    inverse: boneInverses[at].clone().multiply(mesh.bindMatrix),
  }));
  const skin = emptySkin(binds, vertices);
  for (let vertex = 0; vertex < vertices; vertex++) {
    const weights = [0, 1, 2, 3]
      .map((at): Weight => [
        skinIndex.getComponent(vertex, at),
        skinWeight.getComponent(vertex, at),
      ])
      .filter(([, share]) => share !== 0);
    if (weights.length === 0 || !weights.every(([bone, share]) => bones[bone] && share > 0)) {
      const has = weights.map(([bone, share]) => `${share} of bone ${bone}`).join(", ") || "none";
      const needs = `shares above 0 in its skeleton's ${bones.length} bones`;
      throw refusal(`vertex ${vertex} needs ${needs}, but has ${has}`);
    }
    setWeights(skin, vertex, weights);
  }
  return skin;
}

/** A place among the binds, and its share. */
export type Weight = [number, number];

export function emptySkin(binds: Bind[], vertices: number): Skin {
  return { binds, places: new Uint32Array(4 * vertices), shares: new Float32Array(4 * vertices) };
}

export function weightsOf({ places, shares }: Skin, vertex: number): Weight[] {
  const all = [0, 1, 2, 3].map((at): Weight => [places[4 * vertex + at], shares[4 * vertex + at]]);
  return all.filter(([, share]) => share > 0);
}

/** Adds up the shares of each bind, and puts the largest first. */
export function strongest(weights: Weight[]): Weight[] {
  const sums = new Map<number, number>();
  weights.forEach(([place, share]) => sums.set(place, (sums.get(place) ?? 0) + share));
  return [...sums].sort((a, b) => b[1] - a[1]);
}

/** Keeps the four strongest. */
export function setWeights(skin: Skin, vertex: number, weights: Weight[]): void {
  const kept = strongest(weights).slice(0, 4);
  const sum = kept.reduce((sum, [, share]) => sum + share, 0);
  for (let at = 0; at < 4; at++) {
    const [place, share] = kept[at] ?? [0, 0];
    skin.places[4 * vertex + at] = place;
    skin.shares[4 * vertex + at] = share / sum;
  }
}

/** A vertex's matrix, from those of the binds. */
function blend(skin: Skin, vertex: number, palette: Matrix4[], target: Matrix4): Matrix4 {
  const sum = target.elements.fill(0);
  for (let at = 4 * vertex; at < 4 * vertex + 4; at++) {
    if (skin.shares[at] === 0) continue;
    const { elements } = palette[skin.places[at]];
    for (let entry = 0; entry < 16; entry++) sum[entry] += skin.shares[at] * elements[entry];
  }
  return target;
}

function moved(skin: Skin, positions: Float32Array, palette: Matrix4[], isBackward: boolean) {
  const [matrix, point] = [new Matrix4(), new Vector3()];
  const result = new Float32Array(positions.length);
  for (let vertex = 0; 3 * vertex < positions.length; vertex++) {
    blend(skin, vertex, palette, matrix);
    if (isBackward) matrix.invert();
    point.fromArray(positions, 3 * vertex).applyMatrix4(matrix);
    point.toArray(result, 3 * vertex);
  }
  return result;
}

/** Where vertices are in the world: now, or for these matrices of the binds. */
export function skinned(
  skin: Skin,
  positions: Float32Array,
  palette = skin.binds.map(bindMatrix),
): Float32Array {
  return moved(skin, positions, palette, false);
}

/** The vertices that the skin now takes to these points. */
export function unskinned(skin: Skin, positions: Float32Array): Float32Array {
  return moved(skin, positions, skin.binds.map(bindMatrix), true);
}
