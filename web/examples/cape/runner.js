// A character that is made in code, so that the example needs no model. It faces +z.

import * as THREE from "three/webgpu";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";

const STRIDE_SECONDS = 0.8;

/**
 * Each bone has a parent, a place on it, and a limb: a capsule's radius, length and middle. It swings
 * about x, by a mean, an amplitude and a phase.
 */
const BONES = [
  { name: "hips", at: [0, 0.95, 0], limb: [0.125, 0.06, 0.02], swing: [0.08, 0, 0] },
  { name: "chest", on: "hips", at: [0, 0.15, 0], limb: [0.145, 0.16, 0.15], swing: [0.1, 0, 0] },
  { name: "head", on: "chest", at: [0, 0.4, 0], limb: [0.1, 0.04, 0.1], swing: [-0.1, 0, 0] },
  ...[1, -1].flatMap((side) => {
    const [thigh, arm] = [`thigh${side}`, `arm${side}`];
    const phase = (side * Math.PI) / 2;
    return [
      {
        name: thigh,
        on: "hips",
        at: [0.08 * side, -0.04, 0],
        limb: [0.07, 0.36, -0.22],
        swing: [-0.3, 0.6, phase],
      },
      {
        name: `shin${side}`,
        on: thigh,
        at: [0, -0.44, 0],
        limb: [0.055, 0.38, -0.21],
        swing: [0.75, 0.65, phase - 1.6],
      },
      {
        name: arm,
        on: "chest",
        at: [0.19 * side, 0.25, 0],
        limb: [0.05, 0.22, -0.12],
        swing: [-0.2, 0.5, -phase],
      },
      {
        name: `forearm${side}`,
        on: arm,
        at: [0, -0.26, 0],
        limb: [0.042, 0.22, -0.12],
        swing: [-1.4, 0.2, -phase],
      },
    ];
  }),
];

function makeBones() {
  const bones = new Map();
  for (const { name, on, at } of BONES) {
    const bone = Object.assign(new THREE.Bone(), { name });
    bone.position.fromArray(at);
    bones.get(on)?.add(bone);
    bones.set(name, bone);
  }
  return [...bones.values()];
}

function makeBody(bones) {
  const limbs = BONES.map(({ limb: [radius, length, middle] }, bone) => {
    const limb = new THREE.CapsuleGeometry(radius, length, 4, 12).translate(0, middle, 0);
    const each = (four) => Array(limb.attributes.position.count).fill(four).flat();
    limb.setAttribute("skinIndex", new THREE.Uint16BufferAttribute(each([bone, 0, 0, 0]), 4));
    limb.setAttribute("skinWeight", new THREE.Float32BufferAttribute(each([1, 0, 0, 0]), 4));
    return limb.translate(bones[bone].getWorldPosition(new THREE.Vector3()));
  });
  const material = new THREE.MeshStandardMaterial({ color: "#39465e", roughness: 0.5 });
  const body = new THREE.SkinnedMesh(mergeGeometries(limbs), material).add(bones[0]);
  body.bind(new THREE.Skeleton(bones));
  return body;
}

/** Part of a bell, from the neck over the shoulders to the knees, with a golden hem. */
function makeCape() {
  const [columns, rows] = [22, 28];
  const geometry = new THREE.PlaneGeometry(1, 1, columns, rows);
  const { position, uv } = geometry.attributes;
  const colors = [];
  for (let vertex = 0; vertex < position.count; vertex++) {
    const [angle, down] = [2.2 * (uv.getX(vertex) - 0.5), 1 - uv.getY(vertex)];
    const radius = 0.11 + 0.11 * (1 - Math.exp(-16 * down)) + 0.25 * down;
    position.setXYZ(
      vertex,
      radius * Math.sin(angle),
      0.385 - 0.95 * down,
      -radius * Math.cos(angle),
    );
    colors.push(...new THREE.Color(down > 0.94 ? "#f0b429" : "#c81e2b"));
  }
  geometry.setAttribute("color", new THREE.Float32BufferAttribute(colors, 3));
  const look = { vertexColors: true, side: THREE.DoubleSide, roughness: 0.6 };
  return Object.assign(new THREE.Mesh(geometry, new THREE.MeshStandardMaterial(look)), {
    name: "cape",
  });
}

function makeClip() {
  const turns = Array.from({ length: 33 }, (_, key) => key / 32);
  const times = turns.map((turn) => turn * STRIDE_SECONDS);
  const wave = (path, [mean, amplitude, phase], cycles = 1) => {
    const values = turns.map(
      (turn) => mean + amplitude * Math.sin(2 * Math.PI * cycles * turn + phase),
    );
    return new THREE.NumberKeyframeTrack(path, times, values);
  };
  return new THREE.AnimationClip("run", STRIDE_SECONDS, [
    ...BONES.map(({ name, swing }) => wave(`${name}.rotation[x]`, swing)),
    wave("hips.position[y]", [0.92, 0.025, Math.PI / 2], 2),
    wave("chest.rotation[y]", [0, 0.15, -Math.PI / 2]),
  ]);
}

export function makeRunner() {
  const runner = new THREE.Group().add(makeBody(makeBones()));
  runner.getObjectByName("chest").add(makeCape());
  runner.traverse((part) => Object.assign(part, { castShadow: true, receiveShadow: true }));
  return { runner, clip: makeClip() };
}
