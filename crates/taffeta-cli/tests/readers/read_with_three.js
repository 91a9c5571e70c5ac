// Usage: node read_with_three.js FILE.glb SECONDS
// Fails unless Khronos's validator passes the file, and prints what three.js shows at that time.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { argv, stdout } from "node:process";

import validator from "gltf-validator";
import { AnimationMixer, LoopOnce, Mesh, Texture, Vector3 } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

const WARNING = 1;

const bytes = new Uint8Array(readFileSync(argv[2]));
const { issues } = await validator.validateBytes(bytes, { maxIssues: 0 });
assert.deepEqual(issues.messages.filter((issue) => issue.severity <= WARNING).slice(0, 5), []);

// Node cannot decode images, so a texture stands for its file's bytes.
const textureBytes = (parser) => ({
  name: "texture_bytes",
  async loadTexture(index) {
    const { bufferView } = parser.json.images[parser.json.textures[index].source];
    const file = [...new Uint8Array(await parser.getDependency("bufferView", bufferView))];
    return Object.assign(new Texture(), { file });
  },
});
const gltf = await new GLTFLoader().register(textureBytes).parseAsync(bytes.buffer, "");
const mixer = new AnimationMixer(gltf.scene);
for (const clip of gltf.animations) {
  Object.assign(mixer.clipAction(clip), { loop: LoopOnce, clampWhenFinished: true }).play();
}
mixer.setTime(Number(argv[3]));
gltf.scene.updateMatrixWorld(true);

function positionsOf(object) {
  // Points morph as meshes do, but lack the method.
  const { geometry, morphTargetInfluences } = object;
  const mesh = object.isMesh ? object : Object.assign(new Mesh(geometry), { morphTargetInfluences });
  return Array.from({ length: geometry.attributes.position.count }, (_, vertex) =>
    object.localToWorld(mesh.getVertexPosition(vertex, new Vector3())).toArray(),
  );
}

function facesOf({ geometry: { index, attributes }, material }) {
  const { uv } = attributes;
  return Array.from({ length: (index?.count ?? 0) / 3 }, (_, face) => {
    const corners = [0, 1, 2].map((corner) => index.getX(3 * face + corner));
    const uvs = uv && corners.map((vertex) => [uv.getX(vertex), 1 - uv.getY(vertex)]);
    return { corners, uvs, material: material.name };
  });
}

const [objects, materials] = [{}, {}];
for (const node of gltf.scene.children.filter((node) => node.scale.x > 0)) {
  const parts = [node, ...node.children].filter((part) => part.geometry);
  if (parts.length > 0) {
    objects[node.name] = { positions: positionsOf(parts[0]), faces: parts.flatMap(facesOf) };
  }
  for (const { material } of parts) {
    materials[material.name] = { color: material.color.toArray(), texture: material.map?.file };
  }
}
stdout.write(JSON.stringify({ seconds: gltf.animations[0]?.duration ?? 0, objects, materials }));
