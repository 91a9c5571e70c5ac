// The same scene, baked by the `taffeta` command and run in the browser.

import assert from "node:assert/strict";
import { test } from "node:test";
import { bake } from "./command.js";
import { inPage } from "./session.js";

const PC2_HEADER_BYTES = 32;

/** In m, for every vertex. Drivers round differently, so it cannot be 0. */
const TOLERANCE = 0.001;

/** None flutters or buckles, since that makes centimetres of any rounding, natively too. */
const SCENES = {
  "a curtain that gusts lift": {
    seconds: 0.25,
    file: `
      wind = [0, 0, 3]
      gust = 0.3
      [[cloth]]
      grid = { size = [0.9, 0.6], vertices = [16, 12] }
      rotate = [90, 0, 0]
      fabric = "denim"
      self_collision = false
      pin = [{ top = 0 }]`,
    world: { wind: [0, 0, 3], gust: 0.3 },
    cloth: {
      grid: { size: [0.9, 0.6], vertices: [16, 12] },
      rotate: [90, 0, 0],
      fabric: "denim",
      selfCollision: false,
      pins: [{ top: 0 }],
    },
    colliders: [],
  },
  "a strip that falls over a cylinder": {
    // Its ends then slap the cylinder, which makes a millimetre of a 0.3 µm shift, natively too.
    seconds: 0.3,
    file: `
      [[cloth]]
      grid = { size = [0.3, 0.6], vertices = [5, 10] }
      translate = [0, 0.22, 0.05]
      [[collider]]
      cylinder = { from = [-1, 0, 0], to = [1, 0, 0], radius = 0.2 }`,
    world: {},
    cloth: { grid: { size: [0.3, 0.6], vertices: [5, 10] }, translate: [0, 0.22, 0.05] },
    colliders: [{ cylinder: { from: [-1, 0, 0], to: [1, 0, 0], radius: 0.2 } }],
  },
};

/** The positions at the start and at the end. */
function bakedEnds({ file, seconds }) {
  const timing = ["--seconds", `${seconds}`, "--fps", `${1 / seconds}`];
  const bytes = new Uint8Array(bake(file, "pc2", timing));
  const floats = new Float32Array(bytes.buffer, PC2_HEADER_BYTES);
  return [floats.subarray(0, floats.length / 2), floats.subarray(floats.length / 2)];
}

function farthestApart(some, others) {
  assert.equal(some.length, others.length);
  const apart = (at) => Math.hypot(...[0, 1, 2].map((axis) => some[at + axis] - others[at + axis]));
  return Math.max(...Array.from({ length: some.length / 3 }, (_, vertex) => apart(3 * vertex)));
}

for (const [name, scene] of Object.entries(SCENES)) {
  test(`the browser gives what the native build does: ${name}`, async (context) => {
    const [start, native] = bakedEnds(scene);
    const browser = await inPage(async ({ World, input }) => {
      const world = await World.create(input.world);
      const cloth = world.addCloth(input.cloth);
      input.colliders.forEach((collider) => world.addCollider(collider));
      world.step(60 * input.seconds);
      const { positions } = await cloth.read();
      world.dispose();
      return [...positions];
    }, scene);
    const [moved, apart] = [farthestApart(start, native), farthestApart(browser, native)];
    context.diagnostic(`moved by up to ${moved} m, and apart by up to ${apart} m`);
    assert.ok(moved > 100 * TOLERANCE);
    assert.ok(apart <= TOLERANCE, `${apart} m apart`);
  });
}
