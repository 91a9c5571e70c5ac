// Runs in the page: small objects of three.js, and ways to look at them.

import * as THREE from "three";
import { ThreeWorld } from "/dist/three/index.js";

export { THREE, ThreeWorld };

/** One that reads vertices back. Nothing is drawn, so the renderer is only asked for its kind. */
export const unseenWorld = (options) => ThreeWorld.create({ isWebGLRenderer: true }, options);

/** A level square. */
export function patch(side, cells, ...position) {
  const mesh = new THREE.Mesh(
    new THREE.PlaneGeometry(side, side, cells, cells).rotateX(-Math.PI / 2),
  );
  mesh.position.fromArray(position);
  return mesh;
}

/** Ties a whole geometry to the last bone of a skeleton. */
export function skinnedTo(skeleton, geometry) {
  const each = (four) => Array(geometry.attributes.position.count).fill(four).flat();
  const last = skeleton.bones.length - 1;
  geometry.setAttribute("skinIndex", new THREE.Uint16BufferAttribute(each([last, 0, 0, 0]), 4));
  geometry.setAttribute("skinWeight", new THREE.Float32BufferAttribute(each([1, 0, 0, 0]), 4));
  const mesh = new THREE.SkinnedMesh(geometry);
  mesh.bind(skeleton, new THREE.Matrix4());
  return mesh;
}

/** In centimetres, as many rigs are: a block on a bone, 0.4 m wide, with its top 1 m up. */
export function figure() {
  const [root, bone] = [new THREE.Bone(), new THREE.Bone().translateY(90)];
  root.add(bone).updateMatrixWorld();
  const skeleton = new THREE.Skeleton([root, bone]);
  const body = skinnedTo(skeleton, new THREE.BoxGeometry(40, 20, 40).translate(0, 90, 0));
  const group = new THREE.Group().add(root, body);
  group.scale.setScalar(0.01);
  return { group, bone, skeleton };
}

/** Where three.js would draw each vertex, in the world. */
export function drawn(mesh) {
  let top = mesh;
  while (top.parent) top = top.parent;
  top.updateMatrixWorld(true);
  return Array.from({ length: mesh.geometry.attributes.position.count }, (_, vertex) =>
    mesh.localToWorld(mesh.getVertexPosition(vertex, new THREE.Vector3())).toArray(),
  );
}

/** Frames of one tick each. `move` gets the share of them that has passed. */
export async function play(world, frames, move = () => {}) {
  world.advance(0);
  for (let frame = 1; frame <= frames; frame++) {
    move(frame / frames);
    world.advance(1 / 60);
  }
  // What is shown is a tick behind.
  world.advance(1 / 60);
  await world.wait();
}
