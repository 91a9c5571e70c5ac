// Between the matrices of three.js and the engine's poses, which only move and turn.

import { Matrix4, Quaternion, Vector3 } from "three";
import type { Pose } from "../keys.js";

export function poseOf(matrix: Matrix4): Required<Pose> {
  const [position, rotation] = [new Vector3(), new Quaternion()];
  matrix.decompose(position, rotation, new Vector3());
  return { position: position.toArray(), rotation: rotation.normalize().toArray() };
}

export function matrixOf({ position, rotation }: Required<Pose>): Matrix4 {
  const turn = new Matrix4().makeRotationFromQuaternion(new Quaternion().fromArray(rotation));
  return turn.setPosition(new Vector3().fromArray(position));
}

/** Without its scale. */
export function rigidPart(matrix: Matrix4): Matrix4 {
  return matrixOf(poseOf(matrix));
}
