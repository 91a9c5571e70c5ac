import assert from "node:assert/strict";
import { test } from "node:test";
import { assertNear, inPage } from "./session.js";

test("a patch of cloth comes to lie on each shape of collider", async () => {
  const heights = await inPage(async ({ World, grid, square, vertices }) => {
    const world = await World.create();
    // Each is 1 m further along x, and its top 2 cm higher. The last patch has only the floor.
    const colliders = [
      { sphere: { center: [0, -0.38, 0], radius: 0.4 } },
      { capsule: { from: [1, -0.16, -0.2], to: [1, -0.16, 0.2], radius: 0.2 } },
      { cylinder: { from: [2, 0, 0], to: [2, 0.06, 0], radius: 0.2 } },
      { box: { min: [2.8, 0, -0.2], max: [3.2, 0.08, 0.2] } },
      { mesh: square(0.2), pose: { position: [4, 0.1, 0] } },
      { plane: {} },
    ];
    const patches = colliders.map((collider, x) => {
      world.addCollider({ ...collider, friction: 1 });
      return world.addCloth({ grid: grid(0.1, 3), translate: [x, 0.12, 0], thickness: 0.004 });
    });
    world.step(20);
    const heights = await Promise.all(patches.map(async (patch) => (await vertices(patch))[4][1]));
    world.dispose();
    return heights;
  });
  assertNear(heights, [0.02, 0.04, 0.06, 0.08, 0.1, 0], 0.006);
});

test("colliders lift cloth as they move or deform, and drop it when they are gone", async () => {
  const [lifted, dropped] = await inPage(async ({ World, grid, square, vertices }) => {
    const world = await World.create({ airDensity: 0 });
    const solid = world.addCollider({ box: { min: [0.8, -0.1, -0.2], max: [1.2, 0, 0.2] } });
    const mesh = world.addCollider({ mesh: square(0.2) });
    const patches = [0, 1].map((x) =>
      world.addCloth({ grid: grid(0.1, 3), translate: [x, 0.01, 0] }),
    );
    const heights = () => Promise.all(patches.map(async (patch) => (await vertices(patch))[4][1]));
    solid.move({ position: [1, 0.05, 0] });
    mesh.deform(square(0.2, 0.05).positions);
    world.step(10);
    const lifted = await heights();
    solid.teleport({ position: [5, 0, 0] });
    mesh.remove();
    world.step(15);
    const dropped = await heights();
    world.dispose();
    return [lifted, dropped];
  });
  assertNear(lifted, [0.05, 0.1], 0.008);
  assert.ok(
    dropped.every((height) => height < 0),
    `${dropped}`,
  );
});

test("a collider plays its cache", async () => {
  const height = await inPage(async ({ World, grid, square, vertices }) => {
    const world = await World.create({ airDensity: 0 });
    const positions = [0, 0.02, 0.04].flatMap((y) => [...square(0.2, y).positions]);
    world.addCollider({ mesh: square(0.2), cache: { positions, fps: 10 } });
    const patch = world.addCloth({ grid: grid(0.1, 3), translate: [0, 0.01, 0] });
    world.step(9);
    const [, height] = (await vertices(patch))[4];
    world.dispose();
    return height;
  });
  assertNear([height], [0.033], 0.004);
});

test("worn cloth follows its character's joints, within its maximum distance", async () => {
  const seen = await inPage(async ({ World, grid, puppet, translation, vertices }) => {
    const world = await World.create();
    const wornBy = world.addCharacter(puppet());
    const flap = (z, wear) => ({ grid: grid(0.3, 4), translate: [0, 1, z], wornBy, ...wear });
    const held = { pins: [{ nearBody: 0.06 }], maxDistance: 0.02, backstop: 0.05 };
    const free = { pins: [{ vertices: [12, 15], joint: 1 }] };
    const cloths = [flap(0.4, held), flap(-0.4, free)].map((cloth) => world.addCloth(cloth));
    world.step(1);
    wornBy.pose([...translation(0, 0, 0), ...translation(0.1, 1, 0)]);
    wornBy.move({ position: [0, 0.05, 0] });
    world.step(12);
    const [limited, loose] = await Promise.all(cloths.map(vertices));
    world.dispose();
    return { limited, loose };
  });
  assertNear(seen.limited[0], [-0.05, 1.05, 0.25], 1e-4);
  assertNear(seen.loose[12], [-0.05, 1.05, -0.25], 1e-4);
  assertNear(seen.limited[15], [0.25, 1.05, 0.55], 0.025);
  assert.ok(seen.loose[0][1] < 0.95, `${seen.loose[0]}`);
});

test("cloth passes through what it ignores, or what cannot bear it", async () => {
  const fallen = await inPage(async ({ World, grid, puppet, vertices }) => {
    const world = await World.create({ airDensity: 0 });
    const body = world.addCharacter(puppet());
    const [, shelf] = [Infinity, undefined, 0.1].map((maxPressure, at) =>
      world.addCollider({ box: { min: [at + 1.6, 0, -1], max: [at + 2.4, 1, 1] }, maxPressure }),
    );
    const cloths = [0, 0.1, 2, 3, 4].map((x) =>
      world.addCloth({ grid: grid(0.04, 2), translate: [x, 1.01, 0] }),
    );
    cloths[1].ignore(body, { joints: [0] });
    cloths[3].ignore(shelf);
    world.step(9);
    const all = await Promise.all(cloths.map(vertices));
    world.dispose();
    return all.map(([[, y]]) => y < 0.95);
  });
  assert.deepEqual(fallen, [false, true, false, true, true]);
});
