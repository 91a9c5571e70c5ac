// The page moves the ball itself, as a rigid-body engine would, and takes from Taffeta what the cloth does to it.

import * as THREE from "three/webgpu";
import { ThreeWorld } from "taffeta/three";

const [MASS, RADIUS, STEP] = [5, 0.14, 1 / 60];

const renderer = new THREE.WebGPURenderer({ canvas: document.querySelector("canvas") });
const camera = new THREE.PerspectiveCamera(35, 3 / 2);
camera.position.set(2.4, 1.4, 2.8);
camera.lookAt(0, 0.9, 0);
const paint = (color) => new THREE.MeshLambertMaterial({ color, side: THREE.DoubleSide });
const banner = new THREE.Mesh(new THREE.PlaneGeometry(1.4, 1.1, 28, 22), paint("#eda829"));
const ball = new THREE.Mesh(new THREE.SphereGeometry(RADIUS), paint("#3366cc"));
const floor = new THREE.Mesh(new THREE.CircleGeometry(3, 48).rotateX(-Math.PI / 2), paint("#444"));
const light = new THREE.HemisphereLight("#fff", "#222", 4).translateZ(1);
const scene = new THREE.Scene().add(banner.translateY(1.15), ball.translateZ(1), floor, light);

const world = await ThreeWorld.create(renderer);
const pins = [{ where: ({ x }) => Math.abs(x) > 0.69 }];
const cloth = world.addCloth(banner, {
  fabric: "silk",
  tearStrain: 0.15,
  selfCollision: false,
  pins,
});
const solid = world.addCollider(ball, { mass: MASS });

const [position, velocity] = [new THREE.Vector3(), new THREE.Vector3()];
function launch(speed) {
  cloth.reset();
  position.set(0.03, 1.1, 0.8);
  velocity.set(0, 3.5 / speed, -speed);
}
for (const button of document.querySelectorAll("button"))
  button.onclick = () => launch(Number(button.value));
launch(8);

function stepBall() {
  velocity.addScaledVector(new THREE.Vector3().fromArray(solid.takeImpulse().impulse), 1 / MASS);
  velocity.y -= 9.81 * STEP;
  position.addScaledVector(velocity, STEP);
  if (position.y < RADIUS) {
    position.y = RADIUS;
    velocity.multiply({ x: 0.9, y: -0.5, z: 0.9 });
  }
  solid.setState({ position, velocity });
}

for (let due = 0; ;) {
  const now = await new Promise(requestAnimationFrame);
  if (now < due) continue;
  due = Math.max(due + 1000 * STEP, now);
  // So that the last step's impulse has come. The page goes on meanwhile.
  await world.wait();
  stepBall();
  world.advance(STEP);
  renderer.render(scene, camera);
}
