import assert from "node:assert/strict";
import { test } from "node:test";
import { assertNear, inPage } from "../core/session.js";

test("a rope is drawn as closed tubes that face outward, from the GPU as from the CPU", async () => {
  const [onGpu, onCpu] = await inPage(async ({ THREE, ThreeWorld, World, unseenWorld, play }) => {
    const { WebGPURenderer } = await import("three/webgpu");
    const lender = await World.create();
    const renderer = new WebGPURenderer({ device: lender.device });
    const fromGpu = (attribute) => renderer.getArrayBufferAsync(attribute);
    const seen = [];
    for (const [world, read] of [
      [await ThreeWorld.create(renderer), fromGpu],
      [await unseenWorld(), ({ array }) => array],
    ]) {
      const mesh = new THREE.Mesh();
      mesh.scale.set(-2, 2, 4);
      // A straight strand, and one that curls right round.
      const points = [0, 1, 2, 3].map((at) => new THREE.Vector3(0.05 * at, 0, 1));
      for (let at = 0; at < 24; at++)
        points.push(new THREE.Vector3(Math.cos(at / 3), Math.sin(at / 3), at / 50).divideScalar(9));
      const lines = [[0, 1, 2, 3], Array.from({ length: 24 }, (_, at) => 4 + at)];
      const rope = world.addRope(mesh, { points, lines, radius: 0.01, pins: [{ roots: 1 }] });
      await play(world, 6);

      const { positions } = await rope.core.read();
      const { position, normal, uv } = mesh.geometry.attributes;
      const [drawn, normals] = [await read(position), await read(normal)].map(
        (it) => new Float32Array(it),
      );
      const vectors = (all) =>
        Array.from({ length: all.length / 3 }, (_, at) =>
          new THREE.Vector3().fromArray(all, 3 * at),
        );
      const [local, facing, solved] = [drawn, normals, positions].map(vectors);
      const inWorld = local.map((it) => mesh.localToWorld(it.clone()));
      let [volume, leastFacing] = [0, 1];
      for (let at = 0; at < mesh.geometry.index.count; at += 3) {
        const corners = [...mesh.geometry.index.array.subarray(at, at + 3)];
        const [a, b, c] = corners.map((corner) => local[corner]);
        volume += (16 * a.dot(b.clone().cross(c))) / 6;
        const own = THREE.Triangle.getNormal(a, b, c, new THREE.Vector3());
        if (own.length() > 0) leastFacing = Math.min(leastFacing, own.dot(facing[corners[1]]));
      }
      const steps = lines.flatMap((line) => line.slice(1).map((at) => [at - 1, at]));
      seen.push({
        drawn: [...drawn, ...normals],
        radii: inWorld.map((it) => Math.min(...solved.map((other) => other.distanceTo(it)))),
        length: steps.reduce((sum, [from, to]) => sum + solved[from].distanceTo(solved[to]), 0),
        root: solved[0].toArray(),
        uvs: [7, 17, 41].flatMap((vertex) => [uv.getX(vertex), uv.getY(vertex)]),
        volume,
        leastFacing,
      });
      world.dispose();
    }
    lender.dispose();
    return seen;
  });
  assertNear(onGpu.drawn, onCpu.drawn, 2e-3);
  for (const { radii, length, root, uvs, volume, leastFacing } of [onGpu, onCpu]) {
    assertNear(radii, Array(7 * (28 + 4)).fill(0.01), 2e-5);
    assertNear([root, uvs], [0, 0, 4, 0, 1, 1 / 3, 0.5, 1, 0], 1e-5);
    // That of a hexagon, which a wrung tube would fall short of.
    assertNear(volume / (1.5 * Math.sqrt(3) * 0.01 ** 2 * length), 1, 0.03);
    assert.ok(leastFacing > 0, `${leastFacing}`);
  }
});

test("a texture reads the same way round on a rope as on a TubeGeometry", async () => {
  const [own, theirs] = await inPage(async ({ THREE, unseenWorld }) => {
    const world = await unseenWorld();
    const [mesh, points] = [new THREE.Mesh(), [0, 1].map((x) => new THREE.Vector3(x, 0, 0))];
    world.addRope(mesh, { points, segments: 4 });
    const seen = [mesh.geometry, new THREE.TubeGeometry(new THREE.LineCurve3(...points))].map(
      (geometry) => {
        geometry.computeTangents();
        const { tangent } = geometry.attributes;
        return [...new THREE.Vector4().fromBufferAttribute(tangent, tangent.count >> 1)];
      },
    );
    world.dispose();
    return seen;
  });
  assertNear(own, theirs, 1e-3);
});

test("a rope's pins follow its mesh or their joint, it carries cloth, and it gives its mesh back", async () => {
  const seen = await inPage(async ({ THREE, unseenWorld, patch, drawn, play }) => {
    const world = await unseenWorld();
    const [mesh, joint, towel] = [new THREE.Mesh(), new THREE.Group(), patch(0.2, 2, 0.3, 1, 0.1)];
    const { geometry } = mesh;
    const rope = world.addRope(mesh.translateY(1), {
      points: [0, 0, 0, 0.6, 0, 0],
      segments: 6,
      pins: [{ roots: 1 }, { where: ({ x }) => x > 0.55, joint }],
    });
    const cloth = world.addCloth(towel, { selfCollision: false });
    world.addStitch({ a: { cloth, vertices: [0, 2] }, b: { cloth: rope, vertices: [2, 4] } });
    await play(world, 10, (share) => {
      mesh.position.y = 1 + 0.1 * share;
      joint.position.set(-0.05 * share, 0.1 * share, 0);
    });
    const { positions } = await rope.core.read();
    rope.remove();
    const seen = {
      ends: [...positions.subarray(0, 3), ...positions.subarray(18)],
      pegs: [...positions.subarray(6, 9), ...positions.subarray(12, 15)],
      corners: [drawn(towel)[0], drawn(towel)[2]],
      isRestored: mesh.geometry === geometry,
    };
    await play(world, 1);
    world.dispose();
    return seen;
  });
  assertNear(seen.ends, [0, 1.1, 0, 0.55, 1.1, 0], 1e-4);
  assertNear(seen.corners, seen.pegs, 0.003);
  assert.ok(seen.pegs[1] > 0.9 && seen.isRestored, `${seen.pegs}`);
});

test("hair starts on the bone that its mesh hangs on and goes with it, also on a wearer that is made again", async () => {
  const seen = await inPage(async ({ THREE, unseenWorld, figure, skinnedTo, play }) => {
    const world = await unseenWorld({ gravity: [0, 0, 0] });
    const { group, bone, skeleton } = figure();
    const cape = skinnedTo(skeleton, new THREE.PlaneGeometry(20, 20).translate(0, 90, -30));
    const mesh = new THREE.Mesh();
    bone.add(mesh);
    const wornBy = world.addCollider(group.add(cape), { hideCovered: true });
    bone.position.z = 5;
    const hair = world.addRope(mesh, {
      wornBy,
      points: [0, 11, 0, 0, 31, 0],
      segments: 4,
      bundle: { strands: 3, radius: 0.001 },
      pins: [{ roots: 2 }],
    });
    const firstStrand = async () => [...(await hair.core.read()).positions.subarray(0, 15)];
    await play(world, 1);
    const [started, first] = [await firstStrand(), hair.core];
    await play(world, 6, (share) => (bone.position.x = 10 * share));
    const moved = await firstStrand();
    hair.sleep();
    world.addCloth(cape, { wornBy, pins: [{ top: 0.01 }], selfCollision: false });
    const state = [hair.core !== first, hair.core.info().isAsleep];
    hair.wake();
    await play(world, 1);
    const [remade, pinned] = [await firstStrand(), [...hair.core.info().pinned]];
    world.dispose();
    return { started, moved, remade, state, pinned };
  });
  const upright = (x) => [1.01, 1.06, 1.11, 1.16, 1.21].map((y) => [x, y, 0.05]);
  assertNear(seen.started, upright(0), 0.002);
  assertNear(seen.moved.slice(0, 6), upright(0.1).slice(0, 2), 0.002);
  assertNear(seen.remade, upright(0.1), 0.002);
  assert.deepEqual(seen.state, [true, true]);
  assert.deepEqual(seen.pinned, [0, 1, 5, 6, 10, 11]);
});

test("a rope that cannot be made says why, and leaves its mesh and its world as they were", async () => {
  const seen = await inPage(async ({ THREE, unseenWorld, patch, failure }) => {
    const world = await unseenWorld();
    const [mesh, points] = [new THREE.Mesh(), [0, 0, 0, 1, 0, 0]];
    const { geometry } = mesh;
    const said = [];
    for (const [object, options] of [
      [mesh, {}],
      [new THREE.Line(), { points }],
      [mesh, { points: [new THREE.Vector3(), new THREE.Vector2()] }],
      [mesh, { points, translate: [0, 1, 0] }],
      [mesh, { points, pins: [{ where: ({ y }) => y > 1 }] }],
      [mesh, { points, pins: [{ vertices: [2] }] }],
      [mesh, { points, pins: [{ nearBody: 1 }] }],
      [mesh, { points, radius: -1 }],
      [mesh, { points, segments: 5000 }],
      [mesh, { points, segments: 999, bundle: { strands: 600, radius: 1 } }],
    ]) {
      said.push((await failure(() => world.addRope(object, options))).message);
    }
    const isUntouched = mesh.geometry === geometry && world.core.stats().vertices === 0;
    const [rope, cloth] = [world.addRope(mesh, { points }), world.addCloth(patch(1, 1, 0, 1, 0))];
    const stitch = { a: { cloth, roots: 1 }, b: { cloth: rope, roots: 1 } };
    for (const action of [() => world.addRope(mesh, { points }), () => world.addStitch(stitch)])
      said.push((await failure(action)).message);
    world.dispose();
    return { said, isUntouched };
  });
  const expected = [
    /options.points is undefined/,
    /Line: a rope needs a Mesh/,
    /options.points\[1\].z is undefined/,
    /unknown key "translate"/,
    /pin 0 holds no vertex; in the world the rope spans/,
    /pin 0 names vertex 2, but there are only 2/,
    /no character wears it; that takes `wornBy`/,
    /radius/,
    /a drawn strand would be 5001, and the limit is 4096/,
    /a drawn rope.* the limit is 524288/,
    /already, or a rope/,
    /stitches.*roots.* is for a rope/,
  ];
  expected.forEach((pattern, at) => assert.match(seen.said[at], pattern));
  assert.ok(seen.isUntouched);
});
