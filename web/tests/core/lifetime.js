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

test("a world that is compiled ahead compiles nothing as it runs, and runs alike", async () => {
  const seen = await inPage(async ({ World, curtain, vertices }) => {
    const device = await (await navigator.gpu.requestAdapter()).requestDevice();
    const made = { createComputePipeline: [], createComputePipelineAsync: [] };
    for (const [method, labels] of Object.entries(made)) {
      const create = device[method].bind(device);
      device[method] = (descriptor) => (labels.push(descriptor.label), create(descriptor));
    }
    const [ahead, usual] = [await World.create({ device }), await World.create()];
    const cloths = [ahead, usual].map((world) => world.addCloth(curtain()));
    await Promise.all([ahead.compile(), ahead.compile()]);
    [ahead, usual].forEach((world) => world.step(3));
    const ends = await Promise.all(cloths.map(vertices));
    [ahead, usual].forEach((world) => world.dispose());
    device.destroy();
    return { blocking: made.createComputePipeline, ahead: made.createComputePipelineAsync, ends };
  });
  assert.deepEqual(seen.blocking, []);
  assert.equal(seen.ahead.filter((name) => name === "fabric_stretch").length, 1);
  assert.deepEqual(...seen.ends);
});

test("compiling ahead takes half of the cores, so that the page goes on drawing", async () => {
  const most = await inPage(async ({ World, grid }) => {
    const device = await (await navigator.gpu.requestAdapter()).requestDevice();
    Object.defineProperty(navigator, "hardwareConcurrency", { value: 6, configurable: true });
    let [running, most] = [0, 0];
    device.createComputePipelineAsync = async () => {
      most = Math.max(most, ++running);
      await new Promise((resolve) => setTimeout(resolve));
      running--;
    };
    const world = await World.create({ device });
    world.addCloth({ grid: grid(0.2, 3) });
    await world.compile().finally(() => delete navigator.hardwareConcurrency);
    world.dispose();
    device.destroy();
    return most;
  });
  assert.equal(most, 3);
});

test("compiling ahead rejects if the browser rejects a kernel", async () => {
  const { code, message } = await inPage(async ({ World, failure }) => {
    const device = await (await navigator.gpu.requestAdapter()).requestDevice();
    const compile = device.createShaderModule.bind(device);
    device.createShaderModule = (module) => compile({ ...module, code: "fn" });
    const world = await World.create({ device });
    world.addParticles({ count: 1, collide: false });
    return failure(() => world.compile()).finally(() => device.destroy());
  });
  assert.match(`${code}: ${message}`, /^gpu: the browser rejected the kernel fly: /);
});

test("a kernel that the browser rejects ends its world, with the kernel's name", async () => {
  const failures = await inPage(async ({ World, failure }) => {
    const device = await (await navigator.gpu.requestAdapter()).requestDevice();
    const compile = device.createShaderModule.bind(device);
    device.createShaderModule = (module) => compile({ ...module, code: "fn" });
    device.addEventListener("uncapturederror", (event) => event.preventDefault());
    const world = await World.create({ device });
    world.addParticles({ count: 1, collide: false });
    world.step(1);
    const seen = [await world.lost, await failure(() => world.step(1))];
    device.destroy();
    return seen.map(({ code, message }) => `${code}: ${message}`);
  });
  failures.forEach((failure) =>
    assert.match(failure, /^gpu: the browser rejected the kernel \w+: /),
  );
});

test("a renderer in compatibility mode is no adapter, and no option is blamed", async () => {
  const { code, message } = await inPage(({ ThreeWorld, failure }) => {
    const limits = { maxComputeInvocationsPerWorkgroup: 128, maxComputeWorkgroupSizeX: 128 };
    const backend = { isWebGPUBackend: true, device: { limits } };
    return failure(() => ThreeWorld.create({ isWebGPURenderer: true, init() {}, backend }));
  });
  assert.equal(code, "noAdapter");
  assert.match(message, /compatibility mode \(maxComputeInvocationsPerWorkgroup is 128/);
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
