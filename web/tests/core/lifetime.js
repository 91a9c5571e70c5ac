import assert from "node:assert/strict";
import { test } from "node:test";
import { inPage } from "./session.js";

test("100 worlds that are created and disposed leave memory and buffers flat", async (context) => {
  const seen = await inPage(async ({ World, curtain, grid }) => {
    const { memory } = await (await import("/wasm/taffeta.js")).default();
    // These are held, so none is left to the garbage collector.
    const live = new Set();
    const [{ createBuffer }, { destroy }] = [GPUDevice.prototype, GPUBuffer.prototype];
    GPUDevice.prototype.createBuffer = function (descriptor) {
      const buffer = createBuffer.call(this, descriptor);
      live.add(buffer);
      return buffer;
    };
    GPUBuffer.prototype.destroy = function () {
      live.delete(this);
      destroy.call(this);
    };
    const measure = () => ({ bytes: memory.buffer.byteLength, buffers: live.size });
    const use = async () => {
      const world = await World.create();
      const cloth = world.addCloth(curtain({ grid: grid(1, 12) }));
      world.addParticles({ positions: new Float32Array(30_000), collide: false });
      world.step(1);
      await cloth.read();
      // Its reports are still on their way when it ends.
      world.step(1);
      return world;
    };
    const churn = async (count) => {
      for (let made = 0; made < count; made++) (await use()).dispose();
      return measure();
    };
    const [before, after] = [await churn(3), await churn(100)];
    const kept = [];
    while (kept.length < 50 && measure().bytes === after.bytes) kept.push(await use());
    const undisposed = measure();
    kept.forEach((world) => world[Symbol.dispose]());
    Object.assign(GPUDevice.prototype, { createBuffer });
    Object.assign(GPUBuffer.prototype, { destroy });
    return { before, after, undisposed, kept: kept.length, end: measure() };
  });
  context.diagnostic(JSON.stringify(seen));
  assert.deepEqual(seen.after, { bytes: seen.before.bytes, buffers: 0 });
  assert.equal(seen.end.buffers, 0);
  // Half as many worlds that are not disposed show in both measures.
  assert.ok(seen.undisposed.bytes > seen.after.bytes && seen.undisposed.buffers > 0);
});

test("a disposed world refuses every call but dispose and remove", async () => {
  const codes = await inPage(async ({ World, curtain, failure }) => {
    const world = await World.create();
    const cloth = world.addCloth(curtain());
    world.dispose();
    const refused = [() => world.advance(0), () => world.wait(), () => cloth.read()];
    const allowed = [() => world.dispose(), () => cloth.remove()];
    return (await Promise.all([...refused, ...allowed].map(failure))).map(({ code }) => code);
  });
  assert.deepEqual(codes, ["disposed", "disposed", "disposed", "none", "none"]);
});

// Last, since the next device compiles its shaders again.
test("a lost device is reported, and a new world gets a new one", async () => {
  const seen = await inPage(async ({ World, curtain, failure, vertices }) => {
    const [world, idle] = [await World.create(), await World.create()];
    const cloth = world.addCloth(curtain());
    world.step(1);
    const reading = failure(() => cloth.read());
    world.device.destroy();
    const reports = await Promise.all([world.lost, idle.lost, reading]);
    const calls = [() => world.advance(0), () => World.create({ device: world.device })];
    const failures = [...reports, ...(await Promise.all(calls.map(failure)))];
    world.dispose();
    const next = await World.create();
    const [corner] = await vertices(next.addCloth(curtain()));
    next.dispose();
    return { failures: failures.map(({ code, message }) => `${code}: ${message}`), corner };
  });
  seen.failures.forEach((failure) =>
    assert.match(failure, /^deviceLost: the GPU device was lost: \w/),
  );
  assert.deepEqual(seen.corner, [-0.5, 0.5, 0]);
});
