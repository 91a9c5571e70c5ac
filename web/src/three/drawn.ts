// A mesh while it shows cloth. It keeps its place in the scene, and gets a geometry of its own.

import { BufferAttribute, Matrix3, Matrix4, Triangle, Vector3 } from "three";
import type { BufferGeometry, Mesh } from "three";
import type { ClothFrame } from "../deformable.js";
import { isSkinned, trianglesOf } from "./objects.js";
import type { Panel, Pattern } from "./pattern.js";
import { bindMatrix, rigidBind, type Bind } from "./skin.js";

/** The words of a vertex's `Source` in gpu-feed.ts. */
export const SOURCE_WORDS = 7;

/** Twins that face further apart than this, as a cosine, are the two sides of one layer. */
const BACK_TO_BACK = -0.5;

/** Maps from the world to a geometry. */
export interface Placement {
  points: Matrix4;
  normals: Matrix3;
}

export class Drawn {
  readonly mesh: Mesh;
  readonly geometry: BufferGeometry;
  /** Those that cloth changes: positions, normals and, if the mesh has them, tangents. */
  readonly attributes: BufferAttribute[];
  /** How each vertex is made from the cloth's, or from its corners if it can tear. */
  readonly sources: ArrayBuffer;
  /** What three.js applies to the geometry. */
  readonly #bind: Bind;
  readonly #before: Pick<Mesh, "geometry" | "frustumCulled">;

  /** `facing` is from {@link normalsOf}. */
  constructor(panel: Panel, pattern: Pattern, facing: Float32Array) {
    const { mesh, geometry, vertices } = panel;
    [this.mesh, this.geometry] = [mesh, geometry];
    this.#before = { geometry: mesh.geometry, frustumCulled: mesh.frustumCulled };
    this.sources = sourcesOf(panel, pattern, facing);
    const sizes = {
      position: 3,
      normal: 3,
      ...(geometry.hasAttribute("tangent") && { tangent: 4 }),
    };
    this.attributes = Object.entries(sizes).map(([name, size]) => {
      const attribute = new BufferAttribute(new Float32Array(size * vertices.length), size);
      geometry.setAttribute(name, attribute);
      return attribute;
    });
    this.#bind = rigidBind(mesh);
    if (isSkinned(mesh)) {
      // It stays skinned, but to one bone, which is simple to undo.
      const [place] = pattern.skin.places.subarray(4 * vertices[0]);
      this.#bind = pattern.skin.binds[place];
      const bone = mesh.skeleton.bones.findIndex((bone) => bone === this.#bind.object);
      const slots = new Float32Array(4 * vertices.length);
      const weights = slots.map((_, at) => Number(at % 4 === 0));
      geometry.setAttribute("skinIndex", new BufferAttribute(new Uint16Array(slots).fill(bone), 4));
      geometry.setAttribute("skinWeight", new BufferAttribute(weights, 4));
    }
    mesh.geometry = geometry;
    const normals = facing.map((_, at) => facing[3 * pattern.twins[Math.floor(at / 3)] + (at % 3)]);
    const torn = { triangles: pattern.triangles, parents: new Uint32Array() };
    this.write({
      positions: pattern.positions,
      normals,
      ...(panel.firstCorner !== undefined && { torn }),
    });
  }

  /** `carry` moves the cloth in the world first. */
  placement(carry = new Matrix4()): Placement {
    const toWorld = carry.clone().invert().multiply(bindMatrix(this.#bind));
    // The engine's normals go by the winding, which a mirror reverses.
    const side = Math.sign(toWorld.determinant());
    const normals = new Matrix3().setFromMatrix4(toWorld).transpose().multiplyScalar(side);
    return { points: toWorld.invert(), normals };
  }

  /** What `place` in gpu-feed.ts does, on the CPU. */
  write(frame: ClothFrame, carry?: Matrix4): void {
    const { points, normals } = this.placement(carry);
    const linear = new Matrix3().setFromMatrix4(points);
    const shift = new Vector3().setFromMatrixPosition(points);
    const [words, floats] = [new Uint32Array(this.sources), new Float32Array(this.sources)];
    const [position, normal, tangent] = this.attributes;
    const [own, facing, along, other] = [0, 0, 0, 0].map(() => new Vector3());
    const source = (word: number) => 3 * (frame.torn?.triangles[words[word]] ?? words[word]);
    for (let vertex = 0, at = 0; vertex < position.count; vertex++, at += SOURCE_WORDS) {
      own.fromArray(frame.positions, source(at));
      other
        .copy(own)
        .applyMatrix3(linear)
        .add(shift)
        .toArray(position.array, 3 * vertex);
      facing.fromArray(frame.normals, source(at)).multiplyScalar(floats[at + 3]);
      facing
        .applyMatrix3(normals)
        .normalize()
        .toArray(normal.array, 3 * vertex);
      if (!tangent) continue;
      along.set(0, 0, 0);
      for (let edge = 1; edge <= 2; edge++) {
        other.fromArray(frame.positions, source(at + edge)).sub(own);
        along.addScaledVector(other, floats[at + 3 + edge]);
      }
      along.applyMatrix3(linear).projectOnPlane(facing).normalize();
      tangent.setXYZW(vertex, along.x, along.y, along.z, floats[at + 6]);
    }
    this.attributes.forEach((attribute) => (attribute.needsUpdate = true));
    this.#forgetBounds();
  }

  restore(): void {
    Object.assign(this.mesh, this.#before);
    this.#forgetBounds();
    this.geometry.dispose();
  }

  /** three.js finds them again when it needs them. */
  #forgetBounds(): void {
    const none = { boundingBox: null, boundingSphere: null };
    Object.assign(this.geometry, none);
    if (isSkinned(this.mesh)) Object.assign(this.mesh, none);
  }
}

/** Each vertex's, from its own triangles alone. */
export function normalsOf({ positions, triangles }: Pattern): Float32Array {
  const normals = new Float32Array(positions.length);
  const [triangle, normal, sum] = [new Triangle(), new Vector3(), new Vector3()];
  const attribute = new BufferAttribute(positions, 3);
  for (let at = 0; at < triangles.length; at += 3) {
    const [a, b, c] = triangles.subarray(at, at + 3);
    triangle.setFromAttributeAndIndices(attribute, a, b, c).getNormal(normal);
    for (const corner of [a, b, c]) {
      sum
        .fromArray(normals, 3 * corner)
        .add(normal)
        .toArray(normals, 3 * corner);
    }
  }
  return normals;
}

function sourcesOf(
  { geometry, vertices, firstCorner }: Panel,
  { twins }: Pattern,
  facing: Float32Array,
) {
  const numberOf = (at: number) => (firstCorner === undefined ? vertices[at] : firstCorner + at);
  const sources = new ArrayBuffer(4 * SOURCE_WORDS * vertices.length);
  const [words, floats] = [new Uint32Array(sources), new Float32Array(sources)];
  const normalOf = (vertex: number) => new Vector3().fromArray(facing, 3 * vertex).normalize();
  vertices.forEach((vertex, at) => {
    words.fill(numberOf(at), SOURCE_WORDS * at, SOURCE_WORDS * at + 3);
    const isBack = normalOf(vertex).dot(normalOf(twins[vertex])) < BACK_TO_BACK;
    floats[SOURCE_WORDS * at + 3] = isBack ? -1 : 1;
  });

  // A tangent turns with the cloth if it stays the same sum of two edges of a triangle.
  const { position, tangent } = geometry.attributes;
  if (!tangent) return sources;
  const read = (from: typeof position, at: number) => new Vector3().fromBufferAttribute(from, at);
  const triangles = trianglesOf(geometry);
  const largest = new Float32Array(vertices.length);
  triangles.forEach((own, corner) => {
    const others = [1, 2].map((step) => triangles[corner - (corner % 3) + ((corner + step) % 3)]);
    const [u, v] = others.map((other) => read(position, other).sub(read(position, own)));
    const across = u.clone().cross(v);
    if (across.length() <= largest[own]) return;
    largest[own] = across.length();
    const basis = new Matrix3().setFromMatrix4(new Matrix4().makeBasis(u, v, across.normalize()));
    const shares = read(tangent, own).applyMatrix3(basis.invert());
    words.set(others.map(numberOf), SOURCE_WORDS * own + 1);
    floats.set([shares.x, shares.y, tangent.getW(own) < 0 ? -1 : 1], SOURCE_WORDS * own + 4);
  });
  return sources;
}
