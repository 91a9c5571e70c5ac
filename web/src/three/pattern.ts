// What is simulated for some meshes, and how each one's vertices lie in it.

import { BufferAttribute, BufferGeometry, Color, SRGBColorSpace, type Mesh } from "three";
import { refineMesh } from "../meshes.js";
import { trianglesOf } from "./objects.js";
import { emptySkin, setWeights, skinned, weightsOf, type Weight } from "./skin.js";
import { joined, sewn, surfaceOf, twinsOf, type Surface } from "./surface.js";

/** One mesh of a cloth. */
export interface Panel {
  mesh: Mesh;
  /** A copy of its geometry, refined if the cloth is. */
  geometry: BufferGeometry;
  /** The cloth's vertex for each of that geometry's. */
  vertices: Uint32Array;
  /** If those are the cloth's corners, whose vertices a tear changes: the number of the first. */
  firstCorner?: number;
}

/** A cloth, or a rope, which has no triangles. It is in the world, as its meshes are now. */
export interface Pattern extends Surface {
  panels: Panel[];
  /** Of a rope: the vertices of each strand, from its root. */
  lines?: Uint32Array[];
  twins: Uint32Array;
  /** How many vertices the meshes have. Those that refining adds come after them. */
  given: number;
  /** The given vertices that a vertex lies between, each with its share. */
  origin(vertex: number): Weight[];
}

export function patternOf(meshes: Mesh[]): Pattern {
  const parts = meshes.map(surfaceOf);
  const whole = joined(parts);
  whole.positions = skinned(whole.skin, whole.positions);
  const twins = twinsOf(whole);
  let given = 0;
  const panels = meshes.map((mesh, at) => {
    const vertices = new Uint32Array(parts[at].positions.length / 3).map(() => given++);
    const geometry = new BufferGeometry().copy(mesh.geometry);
    geometry.morphAttributes = {};
    return { mesh, geometry, vertices };
  });
  const positions = sewn(whole.positions, twins);
  return { ...whole, positions, panels, twins, given, origin: (vertex) => [[vertex, 1]] };
}

/** With vertices added on a smooth surface, until edges are about this long. */
export function refined(coarse: Pattern, edgeLength: number): Pattern {
  const fine = refineMesh(coarse.positions, coarse.triangles, edgeLength);
  const origin = (vertex: number) =>
    [0, 1, 2]
      .map((at): Weight => [
        fine.originVertices[3 * vertex + at],
        fine.originWeights[3 * vertex + at],
      ])
      .filter(([, share]) => share > 0);
  const all = new Uint32Array(fine.positions.length / 3).map((_, vertex) => vertex);
  const skin = emptySkin(coarse.skin.binds, all.length);
  const scaled = ([from, part]: Weight) =>
    weightsOf(coarse.skin, from).map(([place, share]): Weight => [place, share * part]);
  all.forEach((vertex) => setWeights(skin, vertex, origin(vertex).flatMap(scaled)));

  const panels = coarse.panels.map(({ mesh, geometry, vertices: given }) => {
    const first = given[0];
    const isOwn = (vertex: number) => vertex >= first && vertex < first + given.length;
    const vertices = all.filter((vertex) => isOwn(fine.originVertices[3 * vertex]));
    const origins = Array.from(vertices, (vertex) =>
      origin(vertex).map(([from, share]): Weight => [from - first, share]),
    );
    const firstTriangle = coarse.triangles.findIndex(isOwn) / 3;
    const isKept = (triangle: number) => isOwn(coarse.triangles[3 * triangle]);
    const parents = fine.triangleOrigins.filter(isKept).map((parent) => parent - firstTriangle);
    const places = new Map(Array.from(vertices, (vertex, place) => [vertex, place]));
    const index = fine.triangles
      .filter((vertex) => places.has(vertex))
      .map((at) => places.get(at)!);
    return { mesh, geometry: refinedGeometry(geometry, origins, index, parents), vertices };
  });
  const surface = { positions: fine.positions, triangles: fine.triangles, skin };
  return { ...surface, panels, twins: twinsOf(surface), given: coarse.given, origin };
}

/** Its panels with a vertex for each corner, so that any two triangles can part. */
export function separable({ panels }: Pattern): Panel[] {
  let firstCorner = 0;
  return panels.map(({ mesh, geometry, vertices }) => {
    const corners = trianglesOf(geometry);
    const origins = Array.from(corners, (vertex): Weight[] => [[vertex, 1]]);
    const index = corners.map((_, at) => at);
    const parts = refinedGeometry(geometry, origins, index, index.subarray(0, index.length / 3));
    const panel = {
      mesh,
      geometry: parts,
      vertices: corners.map((at) => vertices[at]),
      firstCorner,
    };
    firstCorner += corners.length;
    return panel;
  });
}

/** `parents` has, for each new triangle, the drawn one that it is a part of. */
function refinedGeometry(
  coarse: BufferGeometry,
  origins: Weight[][],
  index: Uint32Array,
  parents: Uint32Array,
): BufferGeometry {
  const fine = new BufferGeometry().setIndex(new BufferAttribute(index, 1));
  for (const [name, old] of Object.entries(coarse.attributes)) {
    // Only these decode half floats.
    const getters = [old.getX, old.getY, old.getZ, old.getW];
    const value = (vertex: number, at: number) =>
      getters[at]?.call(old, vertex) ?? old.getComponent(vertex, at);
    const blended = new Float32Array(origins.length * old.itemSize).map((_, at) => {
      const origin = origins[Math.floor(at / old.itemSize)];
      return origin.reduce((sum, [from, share]) => sum + share * value(from, at % old.itemSize), 0);
    });
    fine.setAttribute(name, new BufferAttribute(blended, old.itemSize));
  }
  const cornersBefore = (corner: number) =>
    3 * parents.filter((parent) => coarse.drawRange.start + 3 * parent < corner).length;
  for (const { start, count, materialIndex } of coarse.groups) {
    const first = cornersBefore(start);
    fine.addGroup(first, cornersBefore(start + count) - first, materialIndex);
  }
  return fine;
}

/** For the warp. Without them on every mesh, the engine goes by `warp`. */
export function uvsOf({ panels, positions }: Pattern): Float32Array | undefined {
  if (!panels.every(({ geometry }) => geometry.hasAttribute("uv"))) return undefined;
  const uvs = new Float32Array((2 * positions.length) / 3);
  for (const { geometry, vertices } of panels) {
    const { uv } = geometry.attributes;
    vertices.forEach((vertex, at) => uvs.set([uv.getX(at), uv.getY(at)], 2 * vertex));
  }
  return uvs;
}

/** Red, green, blue and alpha of each vertex, as displayed. None if no mesh has any. */
export function colorsOf({ panels, positions }: Pattern): Float32Array | undefined {
  const painted = panels.filter(({ geometry }) => geometry.hasAttribute("color"));
  if (painted.length === 0) return undefined;
  const [colors, linear] = [new Float32Array((4 * positions.length) / 3).fill(1), new Color()];
  for (const { geometry, vertices } of painted) {
    const { color } = geometry.attributes;
    vertices.forEach((vertex, at) => {
      const alpha = color.itemSize > 3 ? color.getW(at) : 1;
      colors.set(
        [...displayed(linear.fromBufferAttribute(color, at)), withinOne(alpha)],
        4 * vertex,
      );
    });
  }
  return colors;
}

const withinOne = (channel: number) => Math.min(Math.max(channel, 0), 1);

/** three.js keeps colours linear. */
export function displayed(color: Color): number[] {
  const { r, g, b } = color.getRGB(new Color(), SRGBColorSpace);
  return [r, g, b].map(withinOne);
}

/** A value for each vertex, from one for each that was given. */
export function spread(pattern: Pattern, values: ArrayLike<number>): Float32Array {
  return new Float32Array(pattern.positions.length / 3).map((_, vertex) =>
    pattern.origin(vertex).reduce((sum, [from, share]) => sum + share * values[from], 0),
  );
}
