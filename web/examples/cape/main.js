import * as THREE from "three/webgpu";
import { ThreeWorld } from "taffeta/three";
import { makeRunner } from "./runner.js";
import { makeStage } from "./stage.js";

const { renderer, scene, camera, follow } = makeStage();

// As from a glTF file: a SkinnedMesh, a clip, and a cape that is a plain Mesh on a bone.
const { runner, clip } = makeRunner();
const track = new THREE.Group().add(runner.translateX(-2.5));
scene.add(track);

const world = await ThreeWorld.create(renderer);
world.addCloth(runner.getObjectByName("cape"), {
  wornBy: world.addCollider(runner),
  pins: [{ top: 0.02 }],
  restShape: "flat",
});

const mixer = new THREE.AnimationMixer(runner);
mixer.clipAction(clip).play();

const timer = new THREE.Timer();
renderer.setAnimationLoop(() => {
  // A slow GPU gets slow motion, and not ever more work.
  const elapsed = Math.min(timer.update().getDelta(), 1 / 30);
  mixer.update(elapsed);
  // It takes a second to reach 3 m/s.
  track.rotation.y += 1.2 * elapsed * Math.min(mixer.time, 1);
  world.advance(elapsed);
  follow(runner);
  renderer.render(scene, camera);
});
