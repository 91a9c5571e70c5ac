import assert from "node:assert/strict";
import { test } from "node:test";
import { assertNear, inPage } from "./session.js";

test("cloth from typed or plain arrays falls freely, by elapsed time", async () => {
  const { ticks, time, typed, plain, normals } = await inPage(async ({ World, square, points }) => {
    const world = await World.create({ airDensity: 0, gravity: [0, -4, 0] });
    const { positions, triangles } = square(0.5);
    const mesh = { positions: new Float64Array(positions), triangles: new Uint16Array(triangles) };
    const cloths = [mesh, square(0.5)].map((mesh) =>
      world.addCloth({ mesh, selfCollision: false }),
    );
    const ticks = [0, 0.01, 0.24, 0.25].map((elapsed) => world.advance(elapsed));
    world.step(0);
    const reads = Promise.all(cloths.map((cloth) => cloth.read()));
    const time = world.time;
    // Neither changes a read that has begun.
    world.step(5);
    world.dispose();
    const frames = await reads;
    const [typed, plain] = frames.map((frame) => points(frame.positions));
    return { ticks, time, typed, plain, normals: points(frames[1].normals) };
  });
  assert.deepEqual(ticks, [0, 0, 15, 15]);
  assert.equal(time, 0.5);
  assertNear(typed[3], [0.5, -0.5, 0.5], 0.02);
  assertNear(plain, typed, 1e-5);
  assertNear(normals, Array(4).fill([0, 1, 0]), 1e-4);
});

test("pins hold, and go where they are moved", async () => {
  const { pinned, moved, start } = await inPage(async ({ World, curtain, vertices }) => {
    const world = await World.create();
    const corner = { min: [-Infinity, 0.49, -1], max: [-0.49, Infinity, 1] };
    const cloth = world.addCloth(curtain({ pins: [{ vertices: [5] }, { box: corner }] }));
    cloth.movePins([0.5, 0.6, 0.1, -0.5, 0.6, 0.1]);
    world.step(20);
    const moved = await vertices(cloth);
    world.reset();
    const result = { pinned: [...cloth.info().pinned], moved, start: await vertices(cloth) };
    world.dispose();
    return result;
  });
  assert.deepEqual(pinned, [5, 0]);
  assertNear(moved[5], [0.5, 0.6, 0.1], 1e-5);
  assertNear(moved[35][1], -0.4, 0.05);
  assertNear(start[5], [0.5, 0.5, 0], 1e-6);
});

test("wind, gravity and a grab each move a curtain their way", async () => {
  const hems = await inPage(async ({ World, curtain, vertices }) => {
    const changes = {
      calm: () => {},
      wind: (world) => world.setWind([0, 0, 3], 0.2),
      gravity: (world) => world.setGravity([0, -9, -9]),
      grab: (_, cloth) => cloth.grab(33, [0.1, -0.3, 0.5]),
      release: (world, cloth) => (cloth.grab(33, [0.1, -0.3, 0.5]), world.release()),
    };
    const hems = {};
    for (const [name, change] of Object.entries(changes)) {
      const world = await World.create();
      const cloth = world.addCloth(curtain());
      change(world, cloth);
      world.step(30);
      hems[name] = (await vertices(cloth))[33][2];
      world.dispose();
    }
    return hems;
  });
  assertNear([hems.calm, hems.release], [0, 0], 0.01);
  assert.ok(hems.wind > 0.2 && hems.grab > 0.2 && hems.gravity < -0.2, JSON.stringify(hems));
});

test("a world reports its cloths' fabrics, its size and its warnings", async () => {
  const seen = await inPage(async ({ World, curtain, grid }) => {
    const world = await World.create();
    const fabric = { preset: "denim", density: 0.5, stretch: 900 };
    const cloth = world.addCloth(curtain({ fabric, edgeLength: 0.1 }));
    const huge = world.addCloth(curtain({ grid: grid(100, 3) }));
    world.step(1);
    await world.wait();
    const sized = world.takeWarnings().filter(({ code }) => code === "unlikelySize");
    const [before, both] = [cloth.info(), world.stats()];
    cloth.setFabric("silk");
    cloth.setQuality(2);
    huge.remove();
    const warned = sized.map((warning) => [warning.cloth === huge, warning.message]);
    const seen = { warned, before, both, after: cloth.info(), one: world.stats() };
    world.dispose();
    return seen;
  });
  const { density, stretch, shear } = seen.before.fabric;
  assert.deepEqual([density, stretch, shear], [0.5, [900, 900], 1620]);
  assertNear([seen.after.fabric.density, seen.after.quality], [0.083, 2], 1e-6);
  assert.deepEqual([seen.both.vertices, seen.one.vertices], [45, 36]);
  assert.ok(seen.one.simulatedVertices > 80 && seen.both.dispatches > 0 && seen.both.gpuBytes > 0);
  assert.equal(seen.warned.length, 1);
  assert.equal(seen.warned[0][0], true);
  assert.match(seen.warned[0][1], /100/);
});

test("a world runs on the page's device, and leaves it and navigator.gpu alone", async () => {
  const seen = await inPage(async ({ World, curtain, square, newDevice }) => {
    const [gpu, device] = [navigator.gpu, await newDevice()];
    const world = await World.create({ device });
    world.addCloth(curtain());
    const cloth = world.addCloth({ mesh: square(0.5, 2), selfCollision: false });
    const { positions, firstVertex, vertexCount, indexCount } = cloth.buffers();
    const usage = GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST;
    const [own, encoder] = [
      device.createBuffer({ size: 16, usage }),
      device.createCommandEncoder(),
    ];
    encoder.copyBufferToBuffer(positions, 16 * firstVertex, own, 0, 16);
    device.queue.submit([encoder.finish()]);
    world.dispose();
    await own.mapAsync(GPUMapMode.READ);
    const seen = {
      first: [...new Float32Array(own.getMappedRange())],
      counts: [vertexCount, indexCount],
      isUntouched: [world.device === device, navigator.gpu === gpu, !device.onuncapturederror],
    };
    device.destroy();
    return seen;
  });
  const expected = { first: [-0.5, 2, -0.5, 1], counts: [4, 6], isUntouched: [true, true, true] };
  assert.deepEqual(seen, expected);
});

test("a cloth tells its velocities, and the strain of its edges", async () => {
  const seen = await inPage(async ({ World, square }) => {
    const world = await World.create({ airDensity: 0, tickRate: 100 });
    const options = { mesh: square(0.5), selfCollision: false };
    world.addCloth({ ...options, pins: [{ top: 1 }] });
    const cloth = world.addCloth(options);
    world.step(10);
    const [velocities, { positions }] = await Promise.all([cloth.readVelocities(), cloth.read()]);
    const strain = cloth.strain(positions.map((it, at) => (at % 3 === 0 ? 2 * it : it)));
    const seen = [velocities, cloth.edges(), strain].map((numbers) => [...numbers]);
    seen.push(cloth.info().substeps);
    world.dispose();
    return seen;
  });
  // The tenth tick's mean. A substep moves at the speed of its end.
  assertNear(seen[0], Array(4).fill([0, -9.81 * (0.095 + 0.005 / seen[3]), 0]), 1e-4);
  assert.deepEqual(seen[1], [0, 1, 0, 2, 0, 3, 1, 3, 2, 3]);
  assertNear(seen[2], [1, 0, Math.sqrt(2.5) - 1, 0, 1], 1e-4);
});
