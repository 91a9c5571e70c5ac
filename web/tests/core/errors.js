import assert from "node:assert/strict";
import { test } from "node:test";
import { inPage, openPage } from "./session.js";

test("bad input is refused with its cause, and the world runs on as if unasked", async () => {
  const { refusals, ends } = await inPage(async (tools) => {
    const { THREE, World, curtain, square, puppet, failure, vertices } = tools;
    const [world, other, untouched] = await Promise.all([1, 2, 3].map(() => World.create()));
    const [cloth, twin] = [world, untouched].map((each) => each.addCloth(curtain()));
    const particles = other.addParticles({ count: 2, collide: false });
    const ball = other.addCollider({ sphere: { radius: 1 } });
    const wornBy = other.addCharacter(puppet());
    const removed = other.addCloth(curtain());
    removed.remove();
    removed.remove();
    const add = (changes) => () => world.addCloth(curtain(changes));
    const mesh = (changes) => add({ grid: undefined, mesh: { ...square(1), ...changes } });
    const collider = (options) => () => world.addCollider(options);
    const character = (changes) => () => world.addCharacter({ ...puppet(), ...changes });

    const cases = {
      invalidValue: {
        "options.gravity is a list of 2": () => World.create({ gravity: [0, 1] }),
        "options.device is an object": () => World.create({ device: {} }),
        "airDensity is -1": () => World.create({ airDensity: -1 }),
        "cloth is undefined": () => world.addCloth(),
        'unknown key "selfColision"': add({ selfColision: false }),
        'cloth.pins[0] has the unknown key "vertex"': add({ pins: [{ vertex: 1 }] }),
        "one of mesh, grid, pattern, but has mesh and grid": add({ mesh: square(1) }),
        'cloth.fabric is "velvet", but must be one of "silk"': add({ fabric: "velvet" }),
        "internalDamping is -1": add({ fabric: { internalDamping: -1 } }),
        'cloth.damping is "1"': add({ damping: "1" }),
        "cloth.thickness is null": add({ thickness: null }),
        "cloth.selfCollision is 0": add({ selfCollision: 0 }),
        "quality is 99": add({ quality: 99 }),
        "scale is 0": add({ scale: 0 }),
        "cloth.backstop needs cloth.wornBy": add({ backstop: 0.1 }),
        "cloth.wornBy is an object": add({ wornBy: ball }),
        "cloth.mesh.positions[1] is NaN": mesh({ positions: new Float32Array([0, NaN, 0]) }),
        "cloth.mesh.positions[0] is a list of 3": mesh({ positions: [[0, 0, 0]] }),
        "length of cloth.mesh.positions is 4": mesh({ positions: [0, 0, 0, 0] }),
        "cloth.mesh.triangles[2] is -1": mesh({ triangles: new Int32Array([0, 1, -1]) }),
        "cloth.mesh.triangles[2] is 1.5": mesh({ triangles: [0, 1, 1.5] }),
        "cloth.mesh.triangles[0] is 0n": mesh({ triangles: new BigInt64Array(3) }),
        "cloth.mesh.uvs is a list of 2": mesh({ uvs: [0, 0] }),
        "cloth.mesh.colors is a list of 3": mesh({ colors: [0, 0, 0] }),
        "cloth.mesh.colors[1] is 255": mesh({ colors: [0, 255, 0] }),
        "cloth.mesh.materials is a list of 1": mesh({ materials: [0] }),
        "cloth.pins[0] needs one of box": add({ pins: [{ joint: 0 }] }),
        "cloth.pins[0].color: the mesh has no vertex colours": add({
          pins: [{ color: "#ff0000" }],
        }),
        '"#rrggbb", found "red"': add({ pins: [{ color: "red" }] }),
        "cloth.pins[0].material: the mesh has no": add({ pins: [{ material: 0 }] }),
        "cloth.fit needs cloth.wornBy": add({ fit: "start" }),
        "the joint of bind 0 is 2": () => other.addCloth(curtain({ wornBy, skinJoint: 2 })),
        "either `skin` or `skinJoint`": () =>
          other.addCloth({ mesh: square(1), wornBy, skin: puppet().skin, skinJoint: 0 }),
        "cloth.translate.z is undefined": add({ translate: { x: 0, y: 0 } }),
        "cloth.rotate is an object": add({ rotate: new THREE.Euler() }),
        "wind is an object": () => world.setWind(new THREE.Quaternion()),
        "pose.rotation is an object": () => ball.move({ rotation: new THREE.Vector3() }),
        "but has none": collider({}),
        "radius is -1": collider({ sphere: { radius: -1 } }),
        "box's size is -1": collider({ box: { min: [1, 0, 0], max: [0, 1, 1] } }),
        "joints[0].rest is a list of 1": character({ joints: [{ rest: [1] }] }),
        "the joint of bind 0 is 1": character({ joints: puppet().joints.slice(0, 1) }),
        "particles.speed needs": () => world.addParticles({ positions: [0, 0, 0], speed: 1 }),
        "elapsed is NaN": () => world.advance(NaN),
        "elapsed time is -1": () => world.advance(-1),
        "gust is 2": () => world.setWind([9, 0, 0], 2),
        "gravity[1] is Infinity": () => world.setGravity([0, Infinity, 0]),
        "must be 6": () => cloth.movePins([0, 0, 0]),
        "must be 2, one for each particle": () => particles.write([0, 0, 0]),
        "must be 2, one for each joint": () => wornBy.pose(new Float32Array(16)),
        "the rotation is": () => ball.move({ rotation: [0, 0, 0, 0] }),
        mesh: () => ball.deform([0, 0, 0]),
      },
      indexOutOfRange: {
        "triangle 0 names vertex 4": mesh({ triangles: [0, 1, 4], uvs: new Float32Array(8) }),
        "pin 0 names vertex 36": add({ pins: [{ vertices: [36] }] }),
        "the grab names vertex 99": () => cloth.grab(99, [0, 0, 0]),
      },
      emptyPin: {
        "holds no vertex": add({ pins: [{ box: { min: [5, 5, 5], max: [6, 6, 6] } }] }),
        "no character wears": add({ pins: [{ nearBody: 1 }] }),
        "cloth.pins[0] selects nothing": add({ pins: [{ top: 0, vertices: [35] }] }),
      },
      emptyMesh: { "no triangle": mesh({ triangles: [] }) },
      tooLarge: {
        "the vertices of cloth.grid": add({ grid: { size: [1, 1], vertices: [4000, 4000] } }),
        "the numbers of cloth.mesh.positions": mesh({ positions: Array(3e9) }),
        "4000000000 particles": () => world.addParticles({ count: 4e9, collide: false }),
        "the ticks of one call": () => world.step(1e9),
      },
      removed: { "was removed": () => removed.read(), "another world": add({ wornBy }) },
    };
    const refusals = [];
    for (const [code, calls] of Object.entries(cases)) {
      for (const [cause, call] of Object.entries(calls)) {
        refusals.push({ code, cause, got: await failure(call) });
      }
    }
    [world, untouched].forEach((each) => each.step(10));
    const ends = [
      [await vertices(cloth), world.stats()],
      [await vertices(twin), untouched.stats()],
    ];
    [world, other, untouched].forEach((each) => each.dispose());
    return { refusals, ends };
  });
  const isWrong = ({ code, cause, got }) => got.code !== code || !got.message.includes(cause);
  assert.deepEqual(refusals.filter(isWrong), []);
  assert.deepEqual(ends[0], ends[1]);
});

const WITHOUT_WEBGPU = {
  "navigator.gpu is missing": () => delete Navigator.prototype.gpu,
  "found no GPU": () => (GPU.prototype.requestAdapter = async () => null),
};

const create = ({ World, failure }) => failure(async () => (await World.create()).dispose());

for (const [cause, prepare] of Object.entries(WITHOUT_WEBGPU)) {
  test(`without WebGPU, creation rejects: ${cause}`, async () => {
    const { page } = await openPage("/tests/core/", { prepare });
    const { code, message } = await inPage(create, null, page).finally(() => page.close());
    assert.equal(code, "noAdapter");
    assert.match(message, new RegExp(`needs WebGPU.*${cause}.*https or localhost`));
  });
}

test("a missing wasm file is named, and is fetched again by the next call", async () => {
  const { page } = await openPage("/tests/core/");
  await page.route("**/*.wasm", (route) => route.fulfill({ status: 404 }), { times: 1 });
  const [first, second] = [await inPage(create, null, page), await inPage(create, null, page)];
  await page.close();
  assert.deepEqual([first.code, second.code], ["load", "none"]);
  assert.match(first.message, /taffeta_bg\.wasm.*404/);
});
