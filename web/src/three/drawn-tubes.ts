// A mesh that shows a rope, as a tube around each strand. A tube has a ring at each vertex, and one
// more at each end that is drawn together into a tip.

import { BufferAttribute, BufferGeometry, Vector3, type Mesh } from "three";
import * as is from "../checks.js";
import type { ClothFrame } from "../deformable.js";
import type { Strands } from "../meshes.js";
import { Drawn, type Kernel, type Placement } from "./drawn.js";
import type { Panel, Pattern } from "./pattern.js";

const SIDES = 6;
/** The first vertex of a ring comes again as its last, for the UVs. */
const RING = SIDES + 1;

/** Their vertices fit one buffer at WebGPU's default limits. */
const MOST_RINGS = 2 ** 19;
/** One invocation walks a whole strand. */
const MOST_IN_STRAND = 2 ** 12;

/** The sources are the number of strands and the radius, these words of each strand, and all their vertices. */
const STRAND_WORDS = 8;
const strandAt = (number: number) => 2 + STRAND_WORDS * number;

const KERNEL: Kernel = {
  label: "place_tubes",
  code: /* wgsl */ `
@group(0) @binding(1) var<storage> sources: array<u32>;

fn vector_at(word: u32) -> vec3f {
  return bitcast<vec3f>(vec3u(sources[word], sources[word + 1u], sources[word + 2u]));
}

fn point_at(word: u32) -> vec3f {
  return positions[placement.first_vertex + sources[word]].xyz;
}

@compute @workgroup_size(WORKGROUP)
fn place_tubes(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= sources[0]) { return; }
  let strand = 2u + ${STRAND_WORDS}u * id.x;
  let first = 2u + ${STRAND_WORDS}u * sources[0] + sources[strand];
  let last = first + sources[strand + 1u] - 1u;
  var along = vector_at(strand + 2u);
  var across = vector_at(strand + 5u);
  var vertex = ${RING}u * (sources[strand] + 2u * id.x);
  let hand = sign(determinant(placement.points));
  for (var ring = first - 1u; ring <= last + 1u; ring++) {
    let at = clamp(ring, first, last);
    let chord = point_at(min(at + 1u, last)) - point_at(max(at - 1u, first));
    let next = select(along, unit(chord), dot(chord, chord) > 1e-20);
    across = unit(across - (along + next) * dot(across, next) / max(1.0 + dot(along, next), 1e-6));
    along = next;
    let tip = f32(ring) - f32(at);
    for (var side = 0u; side < ${RING}u; side++) {
      let angle = ${(2 * Math.PI) / SIDES} * f32(side % ${SIDES}u);
      let around = cos(angle) * across + hand * sin(angle) * cross(along, across);
      let outward = select(tip * along, around, ring == at);
      put(3u * vertex, (placement.points * vec4f(point_at(at) + bitcast<f32>(sources[1]) * outward, 1.0)).xyz);
      put(3u * vertex + arrayLength(&placed) / 2u, unit((placement.normals * vec4f(hand * outward, 0.0)).xyz));
      vertex++;
    }
  }
}`,
};

/** For strands of these many vertices, each of which comes `copies` times. */
export function checkTubes(lengths: number[], copies: number): void {
  const rings = copies * lengths.reduce((sum, length) => sum + length + 2, 0);
  is.atMost("the vertices of a drawn rope, with two more for each strand,", rings, MOST_RINGS);
  lengths.forEach((length) => is.atMost("the vertices of a drawn strand", length, MOST_IN_STRAND));
}

/** The tubes' triangles and UVs. As on a `TubeGeometry`, u goes along each and v around it. */
export function tubesOn(mesh: Mesh, { points, lines }: Strands): Panel {
  const rings = lines.reduce((sum, line) => sum + line.length + 2, 0);
  const [vertices, uvs] = [new Uint32Array(RING * rings), new Float32Array(2 * RING * rings)];
  const index = new Uint32Array(6 * SIDES * (rings - lines.length));
  let [own, corner] = [0, 0];
  for (const line of lines) {
    const ways = waysAlong(line, points);
    for (let ring = -1; ring <= line.length; ring++) {
      const at = within(line, ring);
      for (let side = 0; side < RING; side++, own++) {
        vertices[own] = line[at];
        uvs.set([ways[at] / ways[line.length - 1], 1 - side / SIDES], 2 * own);
        if (side === SIDES || ring === line.length) continue;
        index.set([own, own + 1, own + RING + 1, own, own + RING + 1, own + RING], corner);
        corner += 6;
      }
    }
  }
  const geometry = new BufferGeometry()
    .setIndex(new BufferAttribute(index, 1))
    .setAttribute("uv", new BufferAttribute(uvs, 2));
  return { mesh, geometry, vertices };
}

export class DrawnTubes extends Drawn {
  readonly kernel = KERNEL;
  readonly invocations: number;
  readonly sources: ArrayBuffer;
  readonly #lines: Uint32Array[];

  constructor({ panels, skin, positions, lines = [] }: Pattern, radius: number) {
    super(panels[0], skin);
    [this.#lines, this.invocations] = [lines, lines.length];
    const head = strandAt(lines.length);
    this.sources = new ArrayBuffer(4 * lines.reduce((sum, line) => sum + line.length, head));
    const [words, floats] = [new Uint32Array(this.sources), new Float32Array(this.sources)];
    [words[0], floats[1]] = [lines.length, radius];
    let first = 0;
    lines.forEach((line, number) => {
      const along = tangentAt(line, 0, positions) ?? new Vector3(0, 1, 0);
      const across = new Vector3(...(Math.abs(along.x) < 0.5 ? [1, 0, 0] : [0, 1, 0]));
      words.set([first, line.length], strandAt(number));
      floats.set([...along, ...across.cross(along).normalize()], strandAt(number) + 2);
      words.set(line, head + first);
      first += line.length;
    });
    this.write({ positions, normals: new Float32Array() });
  }

  /** Each ring is turned from the one before by the least angle, so that no tube is wrung. */
  protected fill({ positions }: ClothFrame, { points, normals }: Placement): void {
    const floats = new Float32Array(this.sources);
    const [position, normal] = this.attributes;
    const [along, across, beside, outward, own] = [0, 0, 0, 0, 0].map(() => new Vector3());
    const hand = Math.sign(points.determinant());
    let vertex = 0;
    this.#lines.forEach((line, number) => {
      along.fromArray(floats, strandAt(number) + 2);
      across.fromArray(floats, strandAt(number) + 5);
      for (let ring = -1; ring <= line.length; ring++) {
        const at = within(line, ring);
        const next = tangentAt(line, at, positions) ?? along;
        const turn = across.dot(next) / Math.max(1 + along.dot(next), 1e-6);
        across.addScaledVector(own.addVectors(along, next), -turn).normalize();
        beside.crossVectors(along.copy(next), across);
        for (let side = 0; side < RING; side++, vertex++) {
          const angle = (2 * Math.PI * (side % SIDES)) / SIDES;
          outward.copy(across).multiplyScalar(Math.cos(angle));
          outward.addScaledVector(beside, hand * Math.sin(angle));
          if (ring !== at) outward.copy(along).multiplyScalar(ring - at);
          own.fromArray(positions, 3 * line[at]).addScaledVector(outward, floats[1]);
          own.applyMatrix4(points).toArray(position.array, 3 * vertex);
          outward.applyMatrix3(normals).setLength(hand);
          outward.toArray(normal.array, 3 * vertex);
        }
      }
    });
  }
}

const within = (line: Uint32Array, at: number) => Math.min(Math.max(at, 0), line.length - 1);

function chord(line: Uint32Array, [from, to]: number[], positions: Float32Array): Vector3 {
  const pointAt = (at: number) => new Vector3().fromArray(positions, 3 * line[within(line, at)]);
  return pointAt(to).sub(pointAt(from));
}

/** None where a strand is folded right back. */
function tangentAt(line: Uint32Array, at: number, positions: Float32Array): Vector3 | undefined {
  const along = chord(line, [at - 1, at + 1], positions);
  return along.lengthSq() > 1e-20 ? along.normalize() : undefined;
}

/** From the root to each vertex. */
function waysAlong(line: Uint32Array, positions: Float32Array): number[] {
  let way = 0;
  return Array.from(line, (_, at) => (way += chord(line, [at - 1, at], positions).length()));
}
