import assert from "node:assert/strict";
import { test } from "node:test";
import { Picture } from "../harness/picture.js";
import { assertNear, inPage, openPage } from "./session.js";

test("simulated particles fly between their walls, and are read as they are shown", async () => {
  const { thrown, scattered } = await inPage(async ({ World, points }) => {
    const world = await World.create({ gravity: [0, 0, 0] });
    const walls = { min: [0, 0, 0], max: [0.2, 0.2, 0.2] };
    const one = world.addParticles({ positions: [0, 0, 0], velocities: [1, 2, 3], collide: false });
    const many = world.addParticles({
      dimensions: 2,
      count: 50,
      speed: [1, 2],
      walls,
      collide: false,
    });
    // What is shown is a tick behind.
    [0, 0.11 + 1 / 60].forEach((elapsed) => world.advance(elapsed));
    const seen = { thrown: [...(await one.read())], scattered: points(await many.read()) };
    world.dispose();
    return seen;
  });
  assertNear(thrown, [0.11, 0.22, 0.33], 1e-5);
  assertNear(scattered, Array(50).fill([0.1, 0.1, 0]), 0.1);
  assert.equal(new Set(scattered.map(([x]) => x)).size > 40, true);
  assert.ok(scattered.every(([, , z]) => z === 0));
});

test("particles that the page owns stay where it writes them", async () => {
  const read = await inPage(async ({ World }) => {
    const world = await World.create();
    const particles = world.addParticles({ positions: new Float32Array(6), simulated: false });
    particles.write([1, 2, 3, 4, 5, 6]);
    world.step(10);
    const read = [...(await particles.read())];
    world.dispose();
    return read;
  });
  assert.deepEqual(read, [1, 2, 3, 4, 5, 6]);
});

test("the example draws particles that move, from a plain module script", async () => {
  const { page, errors } = await openPage("/examples/particles/");
  const { width, height } = page.viewportSize();
  const look = async () =>
    new Picture(await page.screenshot(), { x: 0, y: 0, width, height }, width);
  const lookUntil = async (holds) => {
    for (let tries = 0; tries < 200 && errors.length === 0; tries++) {
      const picture = await look();
      if (holds(picture)) return picture;
    }
    assert.fail(`the picture never came. ${errors}`);
  };
  try {
    const first = await lookUntil((picture) => picture.shape().area > 1000);
    assertNear([first.shape().x, first.shape().y], [width / 2, height / 2], 40);
    await lookUntil((picture) => picture.difference(first) > 1000);
    assert.deepEqual(errors, []);
  } finally {
    await page.close();
  }
});
