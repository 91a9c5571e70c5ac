import assert from "node:assert/strict";
import { test } from "node:test";
import { assertNear, inPage, TUBE } from "../core/session.js";

test("pins follow their mesh or their joint, and a removed cloth is the mesh that it was", async () => {
  const seen = await inPage(async ({ THREE, unseenWorld, drawn, play }) => {
    const world = await unseenWorld();
    const mesh = new THREE.Mesh(new THREE.PlaneGeometry(1, 1, 4, 4));
    const [pole, hand] = [new THREE.Group().add(mesh), new THREE.Group()];
    pole.scale.set(-2, 2, 2);
    const { geometry } = mesh;
    const pins = [{ vertices: [0] }, { vertices: [4], joint: hand }];
    const cloth = world.addCloth(mesh, { pins, selfCollision: false });
    await play(
      world,
      6,
      (share) => ([pole.position.y, hand.position.x] = [0.1 * share, 0.3 * share]),
    );
    const held = drawn(mesh);
    cloth.remove();
    const isRestored = mesh.geometry === geometry;
    world.dispose();
    return { held, isRestored, own: [...geometry.attributes.position.array.slice(0, 3)] };
  });
  assertNear([seen.held[0], seen.held[4]], [1, 1.1, 0, -0.7, 1, 0], 1e-4);
  assert.deepEqual([seen.isRestored, seen.own], [true, [-0.5, 0.5, 0]]);
});

test("pins select by displayed colour, by material, and by several selectors at once", async () => {
  const pinned = await inPage(async ({ THREE, unseenWorld }) => {
    const world = await unseenWorld();
    const materials = ["band", "hem"].map((name) => new THREE.MeshBasicMaterial({ name }));
    // Three rows of two vertices, of which the left ones are grey.
    const geometry = new THREE.PlaneGeometry(1, 1, 1, 2);
    [0, 1].forEach((row) => geometry.addGroup(6 * row, 6, row));
    const grey = new THREE.Color("#909090");
    const colors = Array(3)
      .fill([...grey, 1, 1, 1])
      .flat();
    geometry.setAttribute("color", new THREE.Float32BufferAttribute(colors, 3));
    const pins = [
      { color: "#909090" },
      { color: grey, top: 0.6 },
      { material: "band" },
      { material: materials[1], where: ({ x }) => x > 0 },
    ];
    const pinned = pins.map((pin) => {
      const cloth = world.addCloth(new THREE.Mesh(geometry, materials), { pins: [pin] });
      return [...cloth.core.info().pinned];
    });
    world.dispose();
    return pinned;
  });
  assert.deepEqual(pinned, [
    [0, 2, 4],
    [0, 2],
    [0, 1, 2, 3],
    [3, 5],
  ]);
});

test("refining keeps each material's area and the UVs, and closes a cylinder's seam", async () => {
  const seen = await inPage(async ({ THREE, unseenWorld, drawn, play }) => {
    const world = await unseenWorld({ wind: [3, 0, 1] });
    const flat = new THREE.Mesh(new THREE.PlaneGeometry(1, 1, 1, 2));
    flat.geometry.addGroup(0, 3, 0);
    flat.geometry.addGroup(3, 9, 1);
    const options = { pins: [{ top: 0.001 }], selfCollision: false };
    world.addCloth(flat, { ...options, edgeLength: 0.2, refine: true });
    const { groups, index, attributes } = flat.geometry;
    const area = (first) =>
      new THREE.Triangle()
        .setFromAttributeAndIndices(attributes.position, ...index.array.slice(first, first + 3))
        .getArea();
    const areas = groups.map(({ start, count }) =>
      Array.from({ length: count / 3 }, (_, at) => area(start + 3 * at)).reduce((a, b) => a + b),
    );
    const uvErrors = drawn(flat).flatMap(([x, y], at) => [
      attributes.uv.getX(at) - x - 0.5,
      attributes.uv.getY(at) - y - 0.5,
    ]);

    const tube = new THREE.Mesh(new THREE.CylinderGeometry(0.2, 0.3, 0.5, 8, 3, true));
    world.addCloth(tube, { ...options, pins: [{ vertices: [0] }] });
    await play(world, 10);
    const hem = drawn(tube).slice(-9);
    world.dispose();
    return { areas, uvErrors, hem };
  });
  assertNear(seen.areas, [0.25, 0.75], 1e-4);
  assert.ok(seen.uvErrors.length > 2 * 25);
  assertNear(Math.max(...seen.uvErrors.map(Math.abs)), 0, 1e-4);
  assert.deepEqual(seen.hem[0], seen.hem[8]);
  assert.ok(Math.hypot(seen.hem[0][0], seen.hem[0][2] - 0.3) > 0.01, "it has moved");
});

test("the GPU fills a geometry's attributes as the CPU does", async () => {
  const [onGpu, onCpu] = await inPage(async ({ THREE, ThreeWorld, World, unseenWorld, play }) => {
    const { WebGPURenderer } = await import("three/webgpu");
    const lender = await World.create();
    const renderer = new WebGPURenderer({ device: lender.device });
    const fromGpu = async (attribute) =>
      new Float32Array(await renderer.getArrayBufferAsync(attribute));
    const wind = { wind: [2, 0, 4] };
    const ways = [
      [await ThreeWorld.create(renderer, wind), fromGpu],
      [await unseenWorld(wind), ({ array }) => array],
    ];
    const seen = [];
    for (const [world, read] of ways) {
      const mesh = new THREE.Mesh(new THREE.PlaneGeometry(1, 1, 3, 3)).translateX(2).rotateY(0.5);
      mesh.geometry.computeTangents();
      mesh.scale.set(-0.5, 0.7, 1);
      world.addCloth(mesh, { pins: [{ top: 0.001 }], selfCollision: false });
      await play(world, 10);
      const each = ["position", "normal", "tangent"].map((name) =>
        read(mesh.geometry.attributes[name]),
      );
      seen.push((await Promise.all(each)).map((floats) => [...floats]));
      world.dispose();
    }
    lender.dispose();
    return seen;
  });
  assertNear(onGpu, onCpu, 1e-4);
  assert.ok(Math.abs(onCpu[0].at(-1)) > 0.05, "the wind has moved it");
});

test("objects that cannot be cloth are refused by name, and stay as they were", async () => {
  const { refusals, vertices } = await inPage(async (tools) => {
    const { THREE, ThreeWorld, unseenWorld, patch, failure } = tools;
    const world = await unseenWorld();
    const [taken, mesh] = [
      patch(1, 1, 0, 0, 0),
      Object.assign(patch(1, 1, 0, 1, 0), { name: "Cape" }),
    ];
    world.addCloth(taken, { selfCollision: false });
    const add = (options) => () => world.addCloth(mesh, options);
    const broken = patch(1, 1, 0, 0, 0);
    broken.geometry.attributes.position.array[4] = NaN;
    const cases = {
      "the renderer is undefined": () => ThreeWorld.create(),
      "the cloth is undefined": () => world.addCloth(mesh.getObjectByName("cape")),
      "is cloth already": () => world.addCloth(taken),
      "no mesh with triangles": () => world.addCloth(new THREE.Group()),
      "is instanced": () => world.addCloth(new THREE.InstancedMesh(mesh.geometry, undefined, 2)),
      "has no bones": () => world.addCloth(new THREE.SkinnedMesh(mesh.geometry)),
      "position attribute[4] is NaN": () => world.addCloth(broken),
      'Mesh "Cape": pin 0 holds no vertex': add({ pins: [{ where: ({ y }) => y > 2 }] }),
      "does not have the material of pin 0": add({ pins: [{ material: "trim" }] }),
      "pins[0].color: the mesh has no vertex colours": add({ pins: [{ color: "#ff0000" }] }),
      "options.skinJoint needs options.wornBy": add({ skinJoint: mesh }),
      "pin 0 names vertex 4": add({ pins: [{ vertices: [4] }] }),
      'unknown key "pin"': add({ pin: [] }),
      "refine needs options.edgeLength": add({ refine: true }),
      "quality is 0": add({ quality: 0 }),
      "has no SkinnedMesh": () => add({ wornBy: world.addCollider(patch(1, 1, 0, 5, 0)) })(),
      "no visible mesh": () => world.addCollider(taken),
    };
    const refusals = [];
    for (const [cause, call] of Object.entries(cases))
      refusals.push({ cause, ...(await failure(call)) });
    add({ selfCollision: false })();
    const { vertices } = world.core.stats();
    world.dispose();
    return { refusals, vertices };
  });
  const isWrong = ({ cause, code, message }) => code === "foreign" || !message.includes(cause);
  assert.deepEqual(refusals.filter(isWrong), []);
  assert.equal(vertices, 8);
});

test("a pattern becomes a mesh's geometry around its wearer, and elastic draws it in", async () => {
  const seen = await inPage(async ({ THREE, unseenWorld, figure, drawn, play, input: pattern }) => {
    const world = await unseenWorld({ gravity: [0, 0, 0] });
    const { group } = figure();
    group.position.x = 3;
    const wornBy = world.addCollider(group);
    // Twice and a half as large, it has room for the block.
    const mesh = new THREE.Mesh();
    mesh.position.set(3, 0.9, 0);
    mesh.scale.setScalar(2.5);
    const regions = [{ where: ({ y }) => y > 1.15, restScale: 0.7 }];
    world.addCloth(mesh, { pattern, wornBy, edgeLength: 0.08, regions, damping: 20 });
    const start = drawn(mesh);
    await play(world, 20);
    const [now, { index }] = [drawn(mesh), mesh.geometry];
    const girth = (height) => {
      const edges = Array.from(index.array, (at, corner) => [
        at,
        index.array[corner - (corner % 3) + ((corner + 1) % 3)],
      ]);
      const { uv } = mesh.geometry.attributes;
      const level = edges.filter((ends) =>
        ends.every((at) => Math.abs(((uv.getY(at) + 0.01) % 0.32) - 0.01 - height) < 1e-4),
      );
      return level.reduce(
        (sum, [a, b]) => sum + Math.hypot(...now[a].map((it, k) => it - now[b][k])),
        0,
      );
    };
    const isInside = ([x, y, z]) =>
      Math.max(Math.abs(x - 3), Math.abs(z), 2 * Math.abs(y - 0.9)) < 0.2;
    const seen = { girths: [girth(0), girth(0.3)], inside: start.filter(isInside).length };
    world.dispose();
    return seen;
  }, TUBE);
  assert.equal(seen.inside, 0);
  assertNear(seen.girths, [2, 1.4], 0.04);
});

test("two meshes are stitched, and a collider takes hold of one and lets go", async () => {
  const seen = await inPage(async ({ THREE, unseenWorld, drawn, play }) => {
    const world = await unseenWorld({ gravity: [0, 0, 0] });
    const meshes = [0, 1].map(() => new THREE.Mesh(new THREE.PlaneGeometry(0.2, 0.2, 2, 2)));
    meshes[1].position.y = -0.22;
    const [upper, lower] = meshes.map((mesh) => world.addCloth(mesh, { damping: 30 }));
    const hook = new THREE.Mesh(new THREE.SphereGeometry(0.05));
    hook.position.y = 1;
    const collider = world.addCollider(hook);
    world.addStitch({ a: { cloth: upper, vertices: [6, 7, 8] }, b: { cloth: lower, top: 0.01 } });
    upper.takeHold({ top: 0.01, collider });
    await play(world, 20, (share) => (hook.position.y = 1 + 0.1 * share));
    await play(world, 5);
    const [first, second] = meshes.map(drawn);
    upper.letGo();
    await play(world, 10, (share) => (hook.position.y = 1.1 + 0.1 * share));
    const left = drawn(meshes[0])[1];
    world.dispose();
    return { held: first[1], seam: [first[7], second[1]], left };
  });
  assertNear(seen.held, [0, 0.2, 0], 1e-3);
  assertNear(seen.seam[1], seen.seam[0], 1e-3);
  assertNear(seen.left, seen.held, 0.01);
});
