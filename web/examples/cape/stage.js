// A renderer, a floor, a sun, and a camera that follows something. With ?webgl it draws with WebGL.

import * as THREE from "three/webgpu";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";

export function makeStage() {
  const forceWebGL = new URLSearchParams(location.search).has("webgl");
  const renderer = new THREE.WebGPURenderer({ antialias: true, forceWebGL });
  renderer.setPixelRatio(devicePixelRatio);
  renderer.shadowMap.enabled = true;
  document.body.append(renderer.domElement);

  const camera = new THREE.PerspectiveCamera(35);
  camera.position.set(-4.2, 1.8, -1.5);
  const controls = new OrbitControls(camera, renderer.domElement);
  const resize = () => {
    renderer.setSize(innerWidth, innerHeight);
    camera.aspect = innerWidth / innerHeight;
    camera.updateProjectionMatrix();
  };
  addEventListener("resize", resize);
  resize();

  const sun = new THREE.DirectionalLight("#fff3e0", 2.5);
  sun.castShadow = true;
  sun.shadow.normalBias = 0.02;
  sun.shadow.mapSize.set(1024, 1024);
  Object.assign(sun.shadow.camera, { left: -2, right: 2, bottom: -2, top: 2, far: 12 });

  const ground = new THREE.MeshLambertMaterial({ color: "#b9c2cc" });
  const floor = new THREE.Mesh(new THREE.CircleGeometry(40).rotateX(-Math.PI / 2), ground);
  floor.receiveShadow = true;
  const lanes = new THREE.PolarGridHelper(4, 24, 4, 96, "#8895a3", "#8895a3").translateY(0.002);

  const scene = new THREE.Scene().add(floor, lanes, sun, sun.target);
  scene.add(new THREE.HemisphereLight("#dceaff", "#665f58", 1.5));
  scene.background = new THREE.Color("#d5e0ec");
  scene.fog = new THREE.Fog(scene.background, 7, 22);

  function follow(object) {
    const target = object.getWorldPosition(sun.target.position).setY(0.95);
    sun.position.set(-3, 5, -1).add(target);
    camera.position.add(target).sub(controls.target);
    controls.target.copy(target);
    controls.update();
  }
  controls.target.setY(0.95);
  return { renderer, scene, camera, follow };
}
