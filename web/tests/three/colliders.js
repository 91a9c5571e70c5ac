import assert from "node:assert/strict";
import { test } from "node:test";
import { assertNear, inPage } from "../core/session.js";

test("cloth lies on meshes of each kind, as they are drawn, and rises with them", async () => {
  const heights = await inPage(async ({ THREE, unseenWorld, patch, drawn, play }) => {
    const world = await unseenWorld();
    const shapes = [
      new THREE.BoxGeometry(0.4, 0.2, 0.4).rotateY(1),
      new THREE.SphereGeometry(0.4),
      new THREE.CapsuleGeometry(0.2, 0.3).rotateX(Math.PI / 2),
      new THREE.CylinderGeometry(0.2, 0.2, 0.1),
      new THREE.PlaneGeometry(0.4, 0.4).rotateX(-Math.PI / 2),
      new THREE.ConeGeometry(0.3, 0.2, 5).rotateX(Math.PI),
    ];
    // Each has its top at y = 0, and is 1 m further along x.
    const meshes = shapes.map((shape, x) => {
      shape.computeBoundingBox();
      return new THREE.Mesh(shape.translate(0, -shape.boundingBox.max.y, 0)).translateX(x);
    });
    const instances = new THREE.InstancedMesh(shapes[0], undefined, 2);
    [6, 7].forEach((x, at) =>
      instances.setMatrixAt(at, new THREE.Matrix4().makeTranslation(x, 0, 0)),
    );
    const growing = new THREE.Mesh(new THREE.BoxGeometry(0.4, 0.2, 0.4))
      .translateX(8)
      .translateY(-0.1);
    const hidden = Object.assign(new THREE.Mesh(shapes[0]).translateX(9), { visible: false });
    const group = new THREE.Group().add(...meshes, instances, growing, hidden);
    world.addCollider(group, { friction: 1 });
    const patches = Array.from({ length: 10 }, (_, x) => patch(0.1, 2, x, 0.01, 0));
    world.addCloth(new THREE.Group().add(...patches), { thickness: 0.004 });
    await play(
      world,
      12,
      (share) => ([group.position.y, growing.scale.y] = [0.04 * share, 1 + 0.2 * share]),
    );
    // The patches on round tops flap after they land.
    await play(world, 18);
    const heights = patches.map((each) => drawn(each)[4][1]);
    world.dispose();
    return heights;
  });
  assertNear(heights.slice(0, 9), [...Array(8).fill(0.04), 0.06], 0.006);
  assert.ok(heights[9] < -0.03, `a hidden mesh holds nothing, yet its patch is at ${heights[9]}`);
});

test("a skinned body carries what it wears, rigged or loose, and lifts what lies on it", async () => {
  const seen = await inPage(async ({ unseenWorld, figure, skinnedTo, patch, drawn, play }) => {
    const world = await unseenWorld();
    const { group, bone, skeleton } = figure();
    const rigged = skinnedTo(skeleton, patch(30, 3, 0, 0, 0).geometry.translate(0, 100, 40));
    const [loose, lying] = [patch(0.3, 3, 0, 1, -0.4), patch(0.1, 2, 0, 1.01, 0)];
    // The rigged garment is a part of the body, until it becomes cloth.
    const wornBy = world.addCollider(group.add(rigged), { friction: 1 });
    for (const garment of [loose, rigged])
      world.addCloth(garment, { wornBy, pins: [{ nearBody: 0.06 }] });
    world.addCloth(lying, { thickness: 0.004 });
    await play(world, 12, (share) => (bone.position.y = 90 + 4 * share));
    const seen = { rigged: drawn(rigged), loose: drawn(loose), lying: drawn(lying) };
    world.dispose();
    return seen;
  });
  assertNear([seen.rigged[0], seen.loose[15]], [-0.15, 1.04, 0.25, 0.15, 1.04, -0.25], 1e-4);
  assert.ok(seen.rigged[15][1] < 0.97 && seen.loose[0][1] < 0.97, "their free ends hang");
  assertNear(seen.lying[4][1], 1.04, 0.006);
});

test("cloth passes through the colliders and bones that it ignores", async () => {
  const fallen = await inPage(async ({ THREE, unseenWorld, figure, patch, drawn, play }) => {
    const world = await unseenWorld();
    const { group, bone } = figure();
    const wornBy = world.addCollider(group);
    const [shelf] = [undefined, 0.1].map((maxPressure, at) => {
      const box = new THREE.Mesh(new THREE.BoxGeometry(0.8, 2, 1)).translateX(at + 2);
      return world.addCollider(box, { maxPressure });
    });
    const patches = [-0.1, 0.1, 1.8, 2.2, 3].map((x) => patch(0.04, 2, x, 1.01, 0));
    const options = [{ wornBy }, { wornBy, ignore: [bone] }, {}, { ignore: [shelf] }, {}];
    patches.forEach((each, at) => world.addCloth(each, options[at]));
    await play(world, 12);
    const fallen = patches.map((each) => drawn(each)[4][1] < 0.97);
    world.dispose();
    return fallen;
  });
  assert.deepEqual(fallen, [false, true, false, true, true]);
});
