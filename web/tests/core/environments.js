import assert from "node:assert/strict";
import { test } from "node:test";
import { assertNear, inPage } from "./session.js";

test("environments share a place, and one is reset alone", async () => {
  const [caught, fallen, restarted, left] = await inPage(async ({ World, grid, vertices }) => {
    const world = await World.create({ airDensity: 0 });
    const cloths = [];
    world.addEnvironment();
    world.addCollider({ plane: { point: [0, -0.05, 0] } });
    cloths.push(world.addCloth({ grid: grid(0.2, 3) }));
    const second = world.addEnvironment();
    cloths.push(world.addCloth({ grid: grid(0.2, 3) }));
    const heights = () => Promise.all(cloths.map(async (cloth) => (await vertices(cloth))[4][1]));
    world.step(15);
    const before = await heights();
    second.reset();
    const after = await heights();
    world.dispose();
    return [...before, after[1], after[0]];
  });
  assertNear([caught, fallen, restarted], [-0.05, -0.307, 0], 0.006);
  assert.equal(left, caught);
});

test("pins and a floor bear the weight of cloth", async () => {
  const [onPins, onFloor] = await inPage(async ({ World, curtain, grid, points }) => {
    const world = await World.create({ measureForces: true });
    const keys = { fabric: { density: 0.2 }, damping: 10, selfCollision: false };
    const hung = world.addCloth(curtain({ ...keys, translate: [0, 2, 0] }));
    world.addCloth({ ...keys, grid: grid(), translate: [0, 0.003, 0] });
    const floor = world.addCollider({ plane: {} });
    world.step(30);
    const [{ pinForces }, { force }] = await Promise.all([hung.readForces(), floor.readForces()]);
    world.dispose();
    return [points(pinForces).reduce((sum, [, y]) => sum + y, 0), force[1]];
  });
  assertNear([onPins, onFloor], [-1.962, -1.962], 0.04);
});
