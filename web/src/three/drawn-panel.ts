// A mesh that shows its part of a cloth.

import { BufferAttribute, Matrix3, Matrix4, Triangle, Vector3 } from "three";
import type { ClothFrame } from "../deformable.js";
import { Drawn, type Kernel, type Placement } from "./drawn.js";
import { trianglesOf } from "./objects.js";
import type { Panel, Pattern } from "./pattern.js";

/** Of a vertex's `Source`. */
const SOURCE_WORDS = 7;

/** Twins that face further apart than this, as a cosine, are the two sides of one layer. */
const BACK_TO_BACK = -0.5;

const KERNEL: Kernel = {
  label: "place",
  code: /* wgsl */ `
struct Source {
  vertex: u32,
  // The ends of the two edges that the tangent is a sum of.
  ends: array<u32, 2>,
  // -1 on the back of a layer that has vertices for both sides.
  side: f32,
  shares: array<f32, 2>,
  handedness: f32,
}

@group(0) @binding(1) var<storage> sources: array<Source>;

// The sources of a cloth that can tear name its corners.
fn vertex_of(number: u32) -> u32 {
  if (placement.can_tear == 0u) { return placement.first_vertex + number; }
  return placement.first_vertex + indices[placement.first_index + number];
}

@compute @workgroup_size(WORKGROUP)
fn place(@builtin(global_invocation_id) id: vec3u) {
  let count = arrayLength(&sources);
  if (id.x >= count) { return; }
  let source = sources[id.x];
  let own = positions[vertex_of(source.vertex)];
  put(3u * id.x, (placement.points * own).xyz);
  let facing = unit((placement.normals * normals[vertex_of(source.vertex)]).xyz * source.side);
  put(3u * (count + id.x), facing);
  if (arrayLength(&placed) == 6u * count) { return; }
  let sum = (positions[vertex_of(source.ends[0])] - own) * source.shares[0]
    + (positions[vertex_of(source.ends[1])] - own) * source.shares[1];
  let along = (placement.points * sum).xyz;
  put(6u * count + 4u * id.x, unit(along - facing * dot(along, facing)));
  placed[6u * count + 4u * id.x + 3u] = source.handedness;
}`,
};

export class DrawnPanel extends Drawn {
  readonly kernel = KERNEL;
  readonly invocations: number;
  readonly sources: ArrayBuffer;

  /** `facing` is from {@link normalsOf}. */
  constructor(panel: Panel, pattern: Pattern, facing: Float32Array) {
    // It reads the geometry as it was given.
    const sources = sourcesOf(panel, pattern, facing);
    super(panel, pattern.skin);
    [this.sources, this.invocations] = [sources, panel.vertices.length];
    const normals = facing.map((_, at) => facing[3 * pattern.twins[Math.floor(at / 3)] + (at % 3)]);
    const torn = { triangles: pattern.triangles, parents: new Uint32Array() };
    this.write({
      positions: pattern.positions,
      normals,
      ...(panel.firstCorner !== undefined && { torn }),
    });
  }

  protected fill(frame: ClothFrame, { points, normals }: Placement): void {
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
