// What a game does while it runs.

import assert from "node:assert/strict";
import { test } from "node:test";
import { assertNear, CORPUS, inPage } from "../core/session.js";

const farthest = (these, those) =>
  Math.max(...these.map((at, n) => Math.hypot(...at.map((part, k) => part - those[n][k]))));

test("a declared teleport takes a garment along unshaken, with a turn and after a reset", async () => {
  const [stayed, jumped] = await inPage(
    async ({ THREE, unseenWorld, figure, patch, drawn, play }) => {
      const runs = [];
      for (const jumps of [false, true]) {
        const world = await unseenWorld();
        const { group } = figure();
        const wornBy = world.addCollider(group);
        const cape = patch(0.3, 3, 0, 1, -0.4);
        world.addCloth(cape, { wornBy, pins: [{ nearBody: 0.06 }] });
        const onBody = () =>
          drawn(cape).map((at) =>
            group
              .worldToLocal(new THREE.Vector3(...at))
              .multiplyScalar(0.01)
              .toArray(),
          );
        await play(world, 4);
        if (jumps) {
          group.translateX(1.5).rotateY(2);
          wornBy.teleport();
        }
        await play(world, 4);
        const swung = onBody();
        world.core.reset();
        await play(world, 4);
        runs.push({ swung, again: onBody() });
        world.dispose();
      }
      return runs;
    },
  );
  assert.ok(farthest(stayed.swung, stayed.again) > 0.05, "it swings");
  assertNear(jumped.swung, stayed.swung, 0.005);
  assertNear(jumped.again, stayed.again, 0.005);
});

test("a teleported prop sweeps nothing along, and a reset cloth starts on its pins", async () => {
  const seen = await inPage(async ({ THREE, unseenWorld, drawn, play }) => {
    const world = await unseenWorld({ airDensity: 0 });
    const flag = new THREE.Mesh(new THREE.PlaneGeometry(0.4, 0.4, 3, 3));
    const ball = new THREE.Mesh(new THREE.SphereGeometry(0.1)).translateZ(-0.3);
    const cloth = world.addCloth(flag, { pins: [{ top: 0.001 }] });
    const collider = world.addCollider(ball);
    const start = drawn(flag);
    await play(world, 2);
    ball.position.z = 0.3;
    collider.teleport();
    await play(world, 3);
    const passed = drawn(flag);
    flag.translateX(1.5).rotateY(Math.PI / 2);
    cloth.reset();
    await play(world, 3);
    const moved = drawn(flag);
    world.dispose();
    return { start, passed, moved };
  });
  assertNear(seen.passed, seen.start, 0.01);
  const turned = seen.start.map(([x, y]) => [1.5, y, -x]);
  assertNear(seen.moved, turned, 0.01);
});

test("a garment takes one bone's weights, or fits the pose that its wearer has now", async () => {
  const seen = await inPage(async ({ unseenWorld, figure, patch, drawn, play }) => {
    const world = await unseenWorld();
    const { group, bone, skeleton } = figure();
    const wornBy = world.addCollider(group);
    bone.position.x = 10;
    const wear = [{}, { fit: "start" }, { skinJoint: skeleton.bones[0] }];
    const garments = wear.map((options, at) => {
      const garment = patch(0.2, 1, 0, 1, 0.5 * (at + 1));
      world.addCloth(garment, { wornBy, maxDistance: 0, ...options });
      return garment;
    });
    await play(world, 10, (share) => (bone.position.x = 10 + 5 * Math.min(2 * share, 1)));
    const seen = garments.map((garment) => drawn(garment)[0][0]);
    world.dispose();
    return seen;
  });
  assertNear(seen, [0.05, -0.05, -0.1], 0.002);
});

test("a VRM wears a cape, whose hem a declared respawn of 1.5 m moves by under 2 cm", async (context) => {
  if (!CORPUS) return context.skip("TAFFETA_CORPUS is not set");
  const hems = await inPage(async ({ THREE, unseenWorld, drawn }) => {
    const { GLTFLoader } = await import("three/addons/loaders/GLTFLoader.js");
    const { VRMLoaderPlugin } = await import("@pixiv/three-vrm");
    const loader = new GLTFLoader().register((parser) => new VRMLoaderPlugin(parser));
    const { vrm } = (await loader.loadAsync("/corpus/characters/Godette_vrm_v4.vrm")).userData;
    const bone = (name) => vrm.humanoid.getRawBoneNode(name);
    const placeOf = (name) => bone(name).getWorldPosition(new THREE.Vector3());
    const back = vrm.meta.metaVersion === "0" ? 1 : -1;
    const cape = new THREE.Mesh(new THREE.PlaneGeometry(0.36, 0.6, 4, 6).translate(0, -0.3, 0));
    cape.position.copy(placeOf("neck")).z += 0.3 * back;
    vrm.scene.add(cape);

    // The wind lays it against the body, so that contact must make the jump too.
    const world = await unseenWorld({ wind: [0, 0, -2 * back] });
    const wornBy = world.addCollider(vrm.scene);
    const pins = [{ top: 0.01, joint: bone("chest") }];
    world.addCloth(cape, { wornBy, pins, damping: 8, selfCollision: false });
    /** The hem in each of some frames, from the hips. */
    const run = async (frames) => {
      const hems = [];
      for (let frame = 0; frame < frames; frame++) {
        vrm.update(1 / 60);
        world.advance(1 / 60);
        await world.wait();
        const hips = placeOf("hips");
        hems.push(
          drawn(cape)
            .slice(-5)
            .map((at) => new THREE.Vector3(...at).sub(hips).toArray()),
        );
      }
      return hems;
    };
    const [start] = await run(1);
    const before = (await run(40)).at(-1);
    vrm.scene.position.x += 1.5;
    wornBy.teleport();
    const declared = await run(12);
    vrm.scene.position.x += 1.5;
    const undeclared = await run(4);
    world.dispose();
    return { start, before, declared, undeclared };
  });
  const [declared, undeclared] = [hems.declared, hems.undeclared].map((frames) =>
    Math.max(...frames.map((hem) => farthest(hem, hems.before))),
  );
  context.diagnostic(`the hem moves by ${declared} m, and undeclared by ${undeclared} m`);
  assert.ok(farthest(hems.before, hems.start) > 0.1, "it has swung to the body");
  assert.ok(declared < 0.02, `${declared} m`);
  assert.ok(undeclared > 0.2, `the respawn is no test: undeclared, it moves by ${undeclared} m`);
});

test("a garment is put at a bone and sized to it, and the skin under it is left out while it is worn", async () => {
  const seen = await inPage(async ({ THREE, unseenWorld, skinnedTo, drawn, play }) => {
    const world = await unseenWorld({ gravity: [0, 0, 0] });
    const [root, hips] = [new THREE.Bone(), new THREE.Bone().translateY(1)];
    root.add(hips).updateMatrixWorld();
    const post = new THREE.CylinderGeometry(0.15, 0.15, 1.6, 12, 16).translate(0, 0.8, 0);
    const body = skinnedTo(new THREE.Skeleton([root, hips]), post);
    const wornBy = world.addCollider(new THREE.Group().add(root, body), { hideCovered: true });
    const sleeve = new THREE.Mesh(new THREE.CylinderGeometry(1, 1, 3, 12, 2, true));
    const options = { wornBy, atJoint: hips, clearance: 0.01, pins: [{ top: 0.001 }] };
    const cloth = world.addCloth(sleeve.translateX(9), options);
    await play(world, 1);
    const { index, attributes } = body.geometry;
    const heights = [];
    for (let at = 0; at < index.count; at += 3) {
      if (index.getX(at) === index.getX(at + 1))
        heights.push(attributes.position.getY(index.getX(at)));
    }
    const [top] = drawn(sleeve);
    cloth.remove();
    const isWhole = body.geometry === post;
    world.dispose();
    return { top, heights, isWhole };
  });
  assertNear([seen.top], [[0, 1, 0.16]], 0.002);
  // It reaches from 0.52 to 1 m, so three rings of the post lie well under it.
  assert.equal(seen.heights.length, 3 * 24);
  assert.ok(seen.heights.every((y) => y > 0.59 && y < 0.91));
  assert.ok(seen.isWhole);
});

test("a garment sleeps, feels no motion and is drawn skinned, as it is told", async () => {
  const seen = await inPage(async ({ unseenWorld, figure, patch, drawn, play }) => {
    const world = await unseenWorld({ gravity: [0, 0, 0] });
    const { group } = figure();
    const wornBy = world.addCollider(group);
    const garments = [0, 1, 2, 3].map((at) => patch(0.2, 1, 0, 1, 1 + at));
    const cloths = garments.map((garment) => world.addCloth(garment, { wornBy, pins: [] }));
    cloths[1].sleep();
    cloths[2].setInertia({ linear: 0 });
    cloths[3].setBlend(0);
    await play(world, 6, (share) => (group.position.x = Math.min(2 * share, 1)));
    const seen = garments.map((garment) => drawn(garment)[0][0]);
    world.dispose();
    return seen;
  });
  assertNear(seen, [-0.1, 0.9, 0.9, 0.9], 0.02);
});

test("a body's morph target lifts the cloth that lies on it", async () => {
  const height = await inPage(async ({ THREE, unseenWorld, figure, patch, drawn, play }) => {
    const world = await unseenWorld();
    const { group } = figure();
    const body = group.children[1];
    const lifted = body.geometry.attributes.position.clone();
    lifted.applyMatrix4(new THREE.Matrix4().makeTranslation(0, 5, 0));
    body.geometry.morphAttributes.position = [lifted];
    body.updateMorphTargets();
    world.addCollider(group);
    const cloth = patch(0.2, 2, 0, 1.01, 0);
    world.addCloth(cloth, { pins: [], damping: 10 });
    await play(world, 24, (share) => (body.morphTargetInfluences[0] = Math.min(2 * share, 1)));
    const [, height] = drawn(cloth)[4];
    world.dispose();
    return height;
  });
  assertNear([height], [1.05], 0.01);
});
