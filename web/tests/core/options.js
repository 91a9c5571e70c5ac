// The options that scene files have too, with the same meaning.

import assert from "node:assert/strict";
import { test } from "node:test";
import { assertNear, inPage, TUBE } from "./session.js";

test("a pin selects by colour and by material, and with several selectors what all select", async () => {
  const pinned = await inPage(async ({ World, square, puppet }) => {
    const world = await World.create();
    const wornBy = world.addCharacter(puppet());
    // Upright beside the plate. Vertices 0 and 1 are on top, and only 0 and 2 are near the body.
    const positions = [0.21, 1.02, 0, 0.6, 1.02, 0, 0.21, 0.98, 0, 0.6, 0.98, 0];
    const colors = [1, 0, 0, 1, 1, 1, 1, 1, 1, 0.9, 0.1, 0.1];
    const mesh = { ...square(1), positions, colors, materials: [7, 4] };
    const pins = [
      { top: 0.01 },
      { nearBody: 0.05 },
      { nearBody: 0.05, top: 0.01 },
      { color: "#ff0000" },
      { material: 7 },
      { material: 4, color: [1, 1, 1] },
    ];
    const pinned = pins.map((pin) => [
      ...world.addCloth({ mesh, wornBy, pins: [pin] }).info().pinned,
    ]);
    world.dispose();
    return pinned;
  });
  assert.deepEqual(pinned, [[0, 1], [0, 2], [0], [0, 3], [0, 2, 3], [1]]);
});

test("the top of a cloth includes a spare vertex that is welded to it", async () => {
  const pinned = await inPage(async ({ World, square }) => {
    const world = await World.create();
    const { positions, triangles } = square(1);
    const mesh = { positions: [...positions, ...positions.slice(0, 3)], triangles };
    const { pinned } = world.addCloth({ mesh, rotate: [90, 0, 0], pins: [{ top: 0 }] }).info();
    world.dispose();
    return [...pinned];
  });
  assert.deepEqual(pinned, [0, 1, 4]);
});

test("worn cloth takes a painted distance, one joint's weights, and the pose that it fits", async () => {
  const seen = await inPage(async ({ World, square, puppet, translation, vertices }) => {
    const world = await World.create();
    const wornBy = world.addCharacter(puppet());
    const moveTo = (x) => wornBy.pose([...translation(0, 0, 0), ...translation(x, 1, 0)]);
    moveTo(0.1);
    const flap = (z, { colors, ...wear }) =>
      world.addCloth({ mesh: { ...square(0.1), colors }, translate: [0, 1, z], wornBy, ...wear });
    const cloths = {
      rest: flap(0.5, { maxDistance: 0 }),
      start: flap(1, { maxDistance: 0, fit: "start" }),
      onRoot: flap(1.5, { maxDistance: 0, skinJoint: 0 }),
      painted: flap(2, {
        maxDistance: { painted: 0.05, channel: "green" },
        colors: [1, 0, 0, 1, 0, 0, 0, 1, 0, 0, 1, 0],
      }),
    };
    world.step(1);
    moveTo(0.15);
    world.step(20);
    const seen = {};
    for (const [name, cloth] of Object.entries(cloths)) seen[name] = await vertices(cloth);
    world.dispose();
    return seen;
  });
  assertNear([seen.rest[0][0], seen.start[0][0], seen.onRoot[0][0]], [0.05, -0.05, -0.1], 0.002);
  assertNear([seen.painted[0][1], seen.painted[3][1]], [1, 0.95], 0.005);
});

test("vectors, quaternions and boxes of three.js are as good as their numbers", async () => {
  const [plain, objects] = await inPage(async ({ THREE, World, curtain, vertices }) => {
    const asThree = (...parts) =>
      parts.length === 3 ? new THREE.Vector3(...parts) : new THREE.Quaternion(...parts);
    const ways = [
      [(...parts) => parts, (min, max) => ({ min, max })],
      [asThree, (min, max) => new THREE.Box3(min, max)],
    ];
    const ends = [];
    for (const [of, box] of ways) {
      const world = await World.create({ gravity: of(0, -5, 1), wind: of(1, 0, 0) });
      const pins = [{ box: box(of(-Infinity, 0.69, -1), of(0, 1, 1)) }];
      const cloth = world.addCloth(
        curtain({ rotate: of(90, 0, 0), translate: of(0, 0.2, 0), pins }),
      );
      const rod = { from: of(-1, 0, -0.3), to: of(1, 0, -0.3), radius: 0.1 };
      const collider = world.addCollider({ capsule: rod });
      collider.move({ position: of(0, 0, -0.05), rotation: of(0, 0, 0.6, 0.8) });
      world.step(5);
      world.setWind(of(0, 0, 2));
      world.setGravity(of(1, -9, 0));
      cloth.grab(35, of(0.5, -0.2, 0.3));
      world.step(5);
      ends.push(await vertices(cloth));
      world.dispose();
    }
    return ends;
  });
  assert.deepEqual(objects, plain);
  assert.ok(plain[35][2] > 0.05, `${plain[35]}`);
});

test("a cloth rests as its rest mesh, its UVs, its scale and its regions say", async () => {
  const widths = await inPage(async ({ World, square, vertices }) => {
    const world = await World.create({ gravity: [0, 0, 0] });
    const mesh = { ...square(0.5), uvs: [0, 0, 1, 0, 0, 1, 1, 1] };
    const each = [
      { restMesh: square(0.4).positions, scale: 2 },
      { restUvs: 0.9 },
      { restScale: 0.8 },
      { regions: [{ vertices: [0, 1, 2, 3], restScale: 1.1 }] },
    ].map((rest) => world.addCloth({ mesh, damping: 10, selfCollision: false, ...rest }));
    world.step(60);
    const ends = await Promise.all(each.map(vertices));
    world.dispose();
    return ends.map(([first, second]) => Math.hypot(...first.map((it, at) => it - second[at])));
  });
  assertNear(widths, [1.6, 0.9, 0.8, 1.1], 0.005);
});

test("a pattern is sewn around the world's colliders, and a broken one names its stitch", async () => {
  const seen = await inPage(async ({ World, input: pattern }) => {
    const world = await World.create();
    world.addCollider({ capsule: { from: [2, -1, 0], to: [2, 1, 0], radius: 0.11 } });
    const { start } = world.addCloth({ pattern, edgeLength: 0.04, translate: [2, 0, 0] }).info();
    const radii = start.map((x, at) => (at % 3 ? 1 : Math.hypot(x - 2, start[at + 2])));
    try {
      world.addCloth({ pattern: pattern.replace('"edge": 3', '"edge": 9') });
    } catch ({ message }) {
      return { least: Math.min(...radii), message };
    } finally {
      world.dispose();
    }
  }, TUBE);
  assertNear(seen.least, 0.12, 0.005);
  assert.match(seen.message, /stitch 0: there is no edge 9 of panel `back`/);
});
