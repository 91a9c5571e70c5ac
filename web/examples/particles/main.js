// The page owns these particles' positions, and writes them to the GPU in each frame.

import { World } from "taffeta";
import { particleDrawer } from "./draw.js";

const COUNT = 1500;
const positions = new Float32Array(3 * COUNT);

/** Any rule will do. Here they circle the origin in three arms, the inner ones faster. */
function move(seconds) {
  for (let index = 0; index < COUNT; index++) {
    const radius = 0.1 + (0.8 * index) / COUNT;
    const arm = ((index % 3) * 2 * Math.PI) / 3 + 0.3 * Math.sin(index * index);
    const angle = arm + 0.4 * seconds + (2 + Math.sin(seconds / 2)) * (1 - radius);
    positions.set([radius * Math.cos(angle), radius * Math.sin(angle)], 3 * index);
  }
}

const world = await World.create();
const particles = world.addParticles({ positions, simulated: false });
const draw = particleDrawer(world.device, document.querySelector("canvas"));

requestAnimationFrame(function frame(milliseconds) {
  move(milliseconds / 1000);
  particles.write(positions);
  draw(particles.buffers());
  requestAnimationFrame(frame);
});
