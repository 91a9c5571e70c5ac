import assert from "node:assert/strict";
import { test } from "node:test";
import { assertNear, inPage } from "./session.js";

test("a solid hangs from a rope, which gives it the impulse of its weight, until it is thrown", async () => {
  const seen = await inPage(async ({ World, failure }) => {
    const world = await World.create();
    const collider = world.addCollider({
      sphere: { center: [0, 0.4, 0], radius: 0.05 },
      mass: 0.5,
    });
    const pins = [{ roots: 1 }, { vertices: [5], collider }];
    const rope = world.addRope({
      points: [0, 1, 0, 0, 0.5, 0],
      lines: [[0, 1]],
      segments: 5,
      damping: 5,
      pins,
    });
    world.step(20);
    await world.readSolids();
    world.step(30);
    const hung = (await world.readSolids()).get(collider);
    rope.letGo();
    collider.setState({ position: { x: 2, y: 0, z: 0 }, velocity: [6, 0, 0] });
    world.step(10);
    const thrown = (await world.readSolids()).get(collider);
    const [{ lines }, { positions }] = [rope.info(), await rope.read()];
    const refusal = await failure(() => collider.move({ position: [0, 0, 0] }));
    world.dispose();
    return {
      hung: [hung.position[1], hung.impulse[1]],
      thrown: [...thrown.position],
      line: [...lines[0]],
      count: positions.length,
      refusal,
    };
  });
  assertNear(seen.hung, [0.4, 0.5 * 9.81 * 0.5], 0.1);
  assertNear(seen.thrown, [3, -9.81 / 72, 0], 0.01);
  assert.deepEqual([seen.line, seen.count], [[0, 1, 2, 3, 4, 5], 18]);
  assert.match(seen.refusal.message, /mass/);
});

test("a torn mesh of three.js has its triangles whole and with their UVs, from the GPU as from the CPU", async () => {
  const [onGpu, onCpu] = await inPage(async ({ THREE, ThreeWorld, World, unseenWorld, play }) => {
    const { WebGPURenderer } = await import("three/webgpu");
    const lender = await World.create();
    const renderer = new WebGPURenderer({ device: lender.device });
    const fromGpu = async (attribute) =>
      new Float32Array(await renderer.getArrayBufferAsync(attribute));
    const seen = [];
    for (const [world, read] of [
      [await ThreeWorld.create(renderer), fromGpu],
      [await unseenWorld(), ({ array }) => array],
    ]) {
      const [mesh, joint] = [
        new THREE.Mesh(new THREE.PlaneGeometry(0.4, 0.2, 4, 2)),
        new THREE.Object3D(),
      ];
      const pins = [{ where: ({ x }) => x < -0.19 }, { where: ({ x }) => x > 0.19, joint }];
      const cloth = world.addCloth(mesh, { pins, selfCollision: false, tearStrain: 0.2 });
      await play(world, 15, (share) => (joint.position.x = 0.4 * share));
      const { positions, torn } = await cloth.core.read();
      seen.push({
        drawn: [...(await read(mesh.geometry.attributes.position))],
        solved: [...torn.triangles].flatMap((vertex) => [
          ...positions.subarray(3 * vertex, 3 * vertex + 3),
        ]),
        uvs: [...mesh.geometry.attributes.uv.array.subarray(0, 6)],
        counts: [
          positions.length,
          (await cloth.core.readVelocities()).length,
          3 * (15 + torn.parents.length),
        ],
        strain: Math.max(...cloth.core.strain(positions, torn)),
      });
      world.dispose();
    }
    lender.dispose();
    return seen;
  });
  for (const { drawn, solved, uvs, counts, strain } of [onGpu, onCpu]) {
    assertNear(drawn, solved, 1e-5);
    assert.deepEqual(uvs, [0, 1, 0, 0.5, 0.25, 1]);
    assert.ok(
      counts.every((count) => count === counts[0] && count >= 3 * 18),
      `${counts}`,
    );
    assert.ok(strain < 0.2, `${strain}`);
  }
});

test("a mesh of three.js with a mass is moved by the world, and caught by cloth", async () => {
  const seen = await inPage(async ({ THREE, unseenWorld, patch, play, failure }) => {
    const world = await unseenWorld();
    const ball = new THREE.Mesh(new THREE.SphereGeometry(0.1).translate(0, 1, 0)).translateY(-0.88);
    new THREE.Group().add(ball).translateX(5);
    const where = ({ x, z }) => Math.max(Math.abs(x - 5), Math.abs(z)) > 0.29;
    world.addCloth(patch(0.6, 8, 5, 0, 0), { pins: [{ where }], selfCollision: false });
    const solid = world.addCollider(ball, { mass: 0.3 });
    const middle = () => ball.localToWorld(new THREE.Vector3(0, 1, 0)).toArray();
    await play(world, 30);
    const [caught, lift] = [middle(), solid.takeImpulse().impulse[1]];
    solid.setState({ position: [5, 2, 0] });
    const refusal = await failure(() =>
      world.addCollider(new THREE.Mesh(new THREE.TorusGeometry()), { mass: 1 }),
    );
    const put = middle();
    world.dispose();
    return { caught, lift, put, refusal };
  });
  assertNear(seen.caught, [5, 0.07, 0], 0.045);
  assertNear([seen.lift], [0.3 * 9.81 * 0.5], 0.25);
  assertNear(seen.put, [5, 2, 0], 1e-5);
  assert.match(seen.refusal.message, /sphere/);
});

// The browser's compiler is stricter than the native one. Only its checks run here, which take no time.
test("the browser accepts every kernel of ropes, solids, tears and stitches that break", async () => {
  const [kernels, faults] = await inPage(async ({ World, grid }) => {
    const device = await (await navigator.gpu.requestAdapter()).requestDevice();
    const [kernels, faults] = [[], []];
    device.createComputePipelineAsync = async ({ label, compute }) => {
      kernels.push(label);
      const { messages } = await compute.module.getCompilationInfo();
      faults.push(...messages.map(({ message }) => `${label}: ${message}`));
    };
    for (const [measureForces, isHeld] of [
      [false, false],
      [true, true],
    ]) {
      const world = await World.create({ device, measureForces });
      const collider = world.addCollider({ sphere: { center: [0, 1, 0], radius: 0.1 }, mass: 1 });
      world.addCollider({ plane: { point: [0, -1, 0] }, maxPressure: 100 });
      const pins = isHeld ? [{ vertices: [1], collider }] : [];
      const a = {
        cloth: world.addCloth({ grid: grid(0.2, 3), tearStrain: 0.2, pins }),
        vertices: [0],
      };
      const b = { cloth: world.addRope({ points: [1, 0, 0, 2, 0, 0], pins }), roots: 1 };
      world.addStitch({ a, b, breakForce: 1 });
      await world.compile();
      world.dispose();
    }
    device.destroy();
    return [kernels, faults];
  });
  assert.deepEqual(faults, []);
  for (const name of ["tear_faces", "rope_stretch", "rigid_step", "constraints_break"]) {
    assert.ok(kernels.includes(name), `${name} is not among ${kernels}`);
  }
});
