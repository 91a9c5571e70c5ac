// A program that must compile: objects serve as vectors, and the released types can still be read.

import { Box3, Color, Quaternion, Vector3, type Mesh } from "three";
import { World, type ClothOptions, type Pose, type Vector } from "taffeta";
import type { ThreeWorld } from "taffeta/three";

export async function give(three: ThreeWorld, mesh: Mesh, options: ClothOptions): Promise<void> {
  const at = new Vector3();
  const world = await World.create({ gravity: at });
  world.setWind(at);
  world.addCloth(options).grab(0, at);
  world.addCloth({ grid: {}, translate: at, pins: [{ box: new Box3(), nearBody: 0, top: 0 }] });
  world.addCollider({ sphere: { center: at, radius: 1 } }).move({ rotation: new Quaternion() });
  const pins = [{ color: new Color(), box: { min: at, max: at } }, { box: new Box3() }];
  three.addCloth(mesh, { warp: at, pins, maxDistance: { painted: 0.1, channel: "green" } });
  // @ts-expect-error A vector is no list of positions.
  world.addParticles({ positions: at });
}

export const read = (vector: Vector, pose: Pose): number => vector[0] + (pose.rotation?.[3] ?? 0);
