// Two towels are pegged to a line, which sags under them and sways with them.

import * as THREE from "three/webgpu";
import { ThreeWorld } from "taffeta/three";

const canvas = document.querySelector("canvas");
const renderer = new THREE.WebGPURenderer({ canvas, antialias: true });
const camera = new THREE.PerspectiveCamera(35, 3 / 2);
camera.position.set(1.2, 1.5, 3.6);
camera.lookAt(0, 1.3, 0);
const scene = new THREE.Scene().add(new THREE.HemisphereLight("#fff", "#222", 4).translateX(2));

function add(geometry, color, x, y) {
  const material = new THREE.MeshLambertMaterial({ color, side: THREE.DoubleSide });
  const mesh = new THREE.Mesh(geometry, material).translateX(x).translateY(y);
  scene.add(mesh);
  return mesh;
}

const world = await ThreeWorld.create(renderer, { wind: [0.4, 0, 1.3], gust: 0.7 });
for (const x of [-1.2, 1.2]) add(new THREE.CylinderGeometry(0.03, 0.03, 1.9), "#73523a", x, 0.95);

const line = world.addRope(add(undefined, "#ebe0c7", 0, 1.8), {
  points: [-1.2, 0, 0, 1.2, 0, 0],
  segments: 48,
  radius: 0.008,
  pins: [{ vertices: [0, 48] }],
});

for (const [color, x, pegs] of [
  ["#db3d47", -0.5, [7, 21]],
  ["#f2f0e6", 0.45, [26, 40]],
]) {
  const towel = add(new THREE.PlaneGeometry(0.8, 0.9, 20, 22), color, x, 1.33);
  const cloth = world.addCloth(towel, { selfCollision: false });
  const [a, b] = [
    { cloth, vertices: [0, 20] },
    { cloth: line, vertices: pegs },
  ];
  world.addStitch({ a, b, length: 0.02 });
}

const timer = new THREE.Timer();
renderer.setAnimationLoop(() => {
  world.advance(Math.min(timer.update().getDelta(), 1 / 30));
  renderer.render(scene, camera);
});
