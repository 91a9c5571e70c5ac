// The command's bakes, as three.js draws them.

import assert from "node:assert/strict";
import { test } from "node:test";
import { bake } from "../core/command.js";
import { inPage } from "../core/session.js";

test("a bake of the default length is drawn by WebGPURenderer at its default limits", async () => {
  // A square that falls at 0.4 m/s² is 1.8 m lower after 3 s, and 5 m after 5 s.
  const keys = `gravity = [0, -0.4, 0]
    air_density = 0
    cloth = [{ grid.vertices = [2, 2], rotate = [90, 0, 0], self_collision = false }]`;
  const glb = [...bake(keys, "glb", [])];
  const alphas = await inPage(async ({ THREE, input }) => {
    const { WebGPURenderer } = await import("three/webgpu");
    const { GLTFLoader } = await import("three/addons/loaders/GLTFLoader.js");
    const { scene, animations } = await new GLTFLoader().parseAsync(
      new Uint8Array(input).buffer,
      "",
    );
    const [renderer, target] = [await new WebGPURenderer().init(), new THREE.RenderTarget(64, 1)];
    const camera = new THREE.OrthographicCamera(-0.1, 0.1, 0.1, -0.1, -1, 1);
    const mixer = new THREE.AnimationMixer(scene);
    mixer.clipAction(animations[0]).play();
    renderer.setClearColor(0, 0);
    renderer.setRenderTarget(target);
    const alphas = [];
    for (const [seconds, height] of [
      [3, -1.8],
      [3, 0],
      [4.9, -4.8],
      [4.9, -3.6],
    ]) {
      mixer.setTime(seconds);
      camera.position.y = height;
      renderer.render(scene, camera);
      alphas.push((await renderer.readRenderTargetPixelsAsync(target, 0, 0, 64, 1))[3]);
    }
    return alphas;
  }, glb);
  assert.deepEqual(alphas, [255, 0, 255, 0]);
});
