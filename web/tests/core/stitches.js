import assert from "node:assert/strict";
import { test } from "node:test";
import { assertNear, inPage } from "./session.js";

test("a stitch hangs one cloth from another until it is removed", async () => {
  const seen = await inPage(async ({ World, curtain, grid, vertices, failure }) => {
    const world = await World.create();
    const upper = world.addCloth(curtain({ grid: grid(0.2, 3) }));
    const lower = world.addCloth(
      curtain({ grid: grid(0.2, 3), translate: [0, -0.22, 0], pins: [] }),
    );
    const a = { cloth: upper, vertices: [6, 7, 8] };
    const stitch = world.addStitch({ a, b: { cloth: lower, top: 0.01 } });
    world.step(20);
    const sewn = [(await vertices(upper))[7], (await vertices(lower))[1]];
    stitch.remove();
    world.step(15);
    const fallen = (await vertices(lower))[1][1];
    const refusal = await failure(() => world.addStitch({ a, b: { cloth: lower, vertices: [9] } }));
    world.dispose();
    return { sewn, fallen, refusal };
  });
  assertNear(seen.sewn[1], seen.sewn[0], 1e-3);
  assert.ok(seen.fallen < -0.3, `${seen.fallen}`);
  assert.match(seen.refusal.message, /side b of stitch.* vertex 9/);
});

test("a cloth is taken hold of by a collider, carried, and let go", async () => {
  const [carried, dropped] = await inPage(async ({ World, grid, vertices }) => {
    const world = await World.create({ airDensity: 0 });
    const collider = world.addCollider({ sphere: { center: [0, 1, 0], radius: 0.1 } });
    const cloth = world.addCloth({ grid: grid(0.2, 3), selfCollision: false });
    cloth.takeHold({ vertices: [4], collider });
    collider.move({ position: [0.1, 1, 0] });
    world.step(10);
    const carried = (await vertices(cloth))[4];
    cloth.letGo();
    world.step(15);
    const dropped = (await vertices(cloth))[4][1];
    world.dispose();
    return [carried, dropped];
  });
  assertNear(carried, [0.1, 0, 0], 1e-3);
  assert.ok(dropped < -0.2, `${dropped}`);
});

test("pressure lifts a cloth toward its front, and gas needs a closed mesh", async () => {
  const [height, refusal] = await inPage(async ({ World, grid, vertices, failure }) => {
    const world = await World.create({ gravity: [0, 0, 0], airDensity: 0 });
    const keys = { grid: grid(0.2, 3), fabric: { density: 0.5 }, selfCollision: false };
    const cloth = world.addCloth({ ...keys, pressure: 1 });
    world.step(30);
    const height = (await vertices(cloth))[4][1];
    const refusal = await failure(() => world.addCloth({ ...keys, trappedGas: true }));
    world.dispose();
    return [height, refusal.message];
  });
  assertNear([height], [0.25], 0.005);
  assert.match(refusal, /open/);
});
