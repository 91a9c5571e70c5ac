import * as THREE from "three/webgpu";
import { ThreeWorld } from "taffeta/three";

const renderer = new THREE.WebGPURenderer({ canvas: document.querySelector("canvas") });
const camera = new THREE.PerspectiveCamera(35, 3 / 2).translateZ(3);
const map = await new THREE.TextureLoader().loadAsync(new URL("flag.svg", import.meta.url).href);
const material = new THREE.MeshLambertMaterial({ map, side: THREE.DoubleSide });
const flag = new THREE.Mesh(new THREE.PlaneGeometry(1.5, 1, 48, 32), material);
const scene = new THREE.Scene().add(flag, new THREE.HemisphereLight("#fff", 0, 4).translateX(2));

const world = await ThreeWorld.create(renderer, { wind: [7, 0, -1.5], gust: 0.5 });
world.addCloth(flag, { pins: [{ where: ({ x }) => x < -0.74 }], selfCollision: false });

const timer = new THREE.Timer();
renderer.setAnimationLoop(() => {
  world.advance(Math.min(timer.update().getDelta(), 1 / 30));
  renderer.render(scene, camera);
});
