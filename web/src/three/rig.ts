// The joints of a character: its bones, its rigid parts and all that those hang from. The engine
// has them in the world, and takes the pose that they were first seen in as their rest.

import { Matrix4, type Object3D, type SkinnedMesh } from "three";
import type { Joint as EngineJoint, Skin as EngineSkin } from "../keys.js";
import { lineage } from "./objects.js";
import { bindMatrix, detachment, jointMatrix, type Bind, type Joint, type Skin } from "./skin.js";

export class Rig {
  readonly joints: EngineJoint[] = [];
  readonly #matrices: (() => Matrix4)[] = [];
  readonly #rest: Matrix4[] = [];
  readonly #places = new Map<SkinnedMesh | undefined, Map<Object3D | null, number>>();

  constructor(joints: Joint[]) {
    joints.forEach(({ object, detached }) => this.#include(object, detached));
  }

  /** The columns of each joint's matrix, now: in the world, or after this change of frame. */
  pose(frame = new Matrix4()): Float32Array {
    const pose = new Float32Array(16 * this.#matrices.length);
    this.#matrices.forEach((matrix, at) =>
      matrix()
        .premultiply(frame)
        .toArray(pose, 16 * at),
    );
    return pose;
  }

  /** The place of the joint that carries an object: its own, or else its nearest ancestor's. */
  placeOf({ object, detached }: Joint): number | undefined {
    const frames = [this.#places.get(detached), ...this.#places.values()];
    const places = lineage(object).flatMap((each) => frames.map((frame) => frame?.get(each)));
    return places.find((place) => place !== undefined);
  }

  /** The place of an object that is a joint itself. */
  ownPlace(object: Object3D): number | undefined {
    const places = Array.from(this.#places.values(), (frame) => frame.get(object));
    return places.find((place) => place !== undefined);
  }

  /** For the engine. */
  skin({ binds, places, shares }: Skin): EngineSkin {
    const tied = binds.map((bind) => this.#tie(bind));
    return {
      binds: tied.map(({ joint, inverse }) => ({ joint, inverse: inverse.elements })),
      weights: { binds: places, shares },
    };
  }

  /** The matrix of a bind in the rest pose. */
  atRest(bind: Bind): Matrix4 {
    const { joint, inverse } = this.#tie(bind);
    return this.#rest[joint].clone().multiply(inverse);
  }

  #tie(bind: Bind): { joint: number; inverse: Matrix4 } {
    const own = this.#places.get(bind.detached)?.get(bind.object);
    if (own !== undefined) return { joint: own, inverse: bind.inverse };
    const joint = this.placeOf(bind) ?? 0;
    return { joint, inverse: this.#matrices[joint]().invert().multiply(bindMatrix(bind)) };
  }

  #include(object: Object3D | null, detached?: SkinnedMesh): number | undefined {
    const places = this.#places.get(detached) ?? new Map<Object3D | null, number>();
    this.#places.set(detached, places);
    if (places.has(object) || !(object || detached)) return places.get(object);
    const parent = object ? this.#include(object.parent, detached) : undefined;
    // Above all objects of a detached mesh is the way from its skeleton to it.
    const matrix = () => (object ? jointMatrix({ object, detached }) : detachment(detached!));
    const now = matrix();
    const above = parent === undefined ? new Matrix4() : this.#rest[parent];
    const rest = above.determinant() ? above.clone().invert().multiply(now) : object!.matrix;
    places.set(object, this.joints.push({ parent, rest: rest.toArray() }) - 1);
    this.#matrices.push(matrix);
    this.#rest.push(now);
    return places.get(object);
  }
}
