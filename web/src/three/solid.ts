// Finds the engine's solid in a geometry of three.js. Solids are faster than meshes, and push out
// what starts inside them.

import { BoxGeometry, CapsuleGeometry, CylinderGeometry, PlaneGeometry } from "three";
import { Matrix4, Quaternion, SphereGeometry, Vector3, type BufferGeometry } from "three";
import type { ColliderOptions } from "../keys.js";

export interface Solid {
  /** Around the origin. */
  shape: ColliderOptions;
  /** A turn and a shift, from there to the points that it was found in. */
  offset: Matrix4;
}

type Parameters = Record<string, number>;

interface Kind {
  Geometry: { fromJSON(parameters: object): BufferGeometry };
  /** The solid for these parameters at a scale, if there is one. */
  shape(parameters: Parameters, scale: Vector3): ColliderOptions | false;
}

/** How far sizes may differ, as a share of them. */
const TOLERANCE = 1e-3;
/** With fewer sides, its corners are meant. */
const ROUND = 8;
/** In m. A plane of three.js has edges, so it is a thin box behind its face, and no half-space. */
const PLANE_DEPTH = 0.001;

const isNear = (a: number, b: number) => Math.abs(a - b) <= TOLERANCE * Math.max(a, b);
const isEven = ({ x, y, z }: Vector3) => isNear(x, y) && isNear(x, z);

function box(...size: number[]): ColliderOptions {
  return { box: { min: size.map((side) => -side / 2), max: size.map((side) => side / 2) } };
}

function rod(length: number, radius: number) {
  return { from: [0, -length / 2, 0], to: [0, length / 2, 0], radius };
}

const KINDS: Record<string, Kind | undefined> = {
  BoxGeometry: {
    Geometry: BoxGeometry,
    shape: ({ width, height, depth }, { x, y, z }) => box(width * x, height * y, depth * z),
  },
  PlaneGeometry: {
    Geometry: PlaneGeometry,
    shape: ({ width, height }, { x, y }) => box(width * x, height * y, PLANE_DEPTH),
  },
  SphereGeometry: {
    Geometry: SphereGeometry,
    shape: ({ radius, widthSegments, phiLength, thetaLength }, scale) =>
      isEven(scale) &&
      widthSegments >= ROUND &&
      isNear(phiLength, 2 * Math.PI) &&
      isNear(thetaLength, Math.PI) && { sphere: { radius: radius * scale.x } },
  },
  CapsuleGeometry: {
    Geometry: CapsuleGeometry,
    shape: ({ radius, height, radialSegments }, scale) =>
      isEven(scale) &&
      radialSegments >= ROUND && { capsule: rod(height * scale.y, radius * scale.x) },
  },
  CylinderGeometry: {
    Geometry: CylinderGeometry,
    shape: ({ radiusTop, radiusBottom, height, radialSegments, openEnded, thetaLength }, scale) =>
      isNear(scale.x, scale.z) &&
      isNear(radiusTop, radiusBottom) &&
      isNear(thetaLength, 2 * Math.PI) &&
      !openEnded &&
      radialSegments >= ROUND && { cylinder: rod(height * scale.y, radiusTop * scale.x) },
  },
};

/**
 * The geometry's parameters do not change when it is turned, shifted or edited, so they are checked
 * against `positions`. With `isMirrored`, three.js draws the back of each triangle as its front.
 */
export function solidOf(
  geometry: BufferGeometry,
  positions: Float32Array,
  isMirrored: boolean,
): Solid | undefined {
  const kind = KINDS[geometry.type];
  const { parameters } = geometry as { parameters?: Parameters };
  if (!kind || !parameters || geometry.drawRange.count !== Infinity) return undefined;
  const fresh = kind.Geometry.fromJSON(parameters).attributes.position.array;
  const isFlat = kind.Geometry === PlaneGeometry;
  const map = fresh.length === positions.length && affineMap(fresh, positions, isFlat);
  if (!map) return undefined;

  const [x, y, z] = [0, 1, 2].map((axis) => new Vector3().setFromMatrixColumn(map, axis));
  const scale = new Vector3(x.length(), y.length(), z.length());
  [x, y, z].forEach((axis) => axis.normalize());
  const isSheared = [x.dot(y), y.dot(z), z.dot(x)].some((cosine) => Math.abs(cosine) > TOLERANCE);
  const shape = !isSheared && scale.x * scale.y > 0 && kind.shape(parameters, scale);
  if (!shape) return undefined;
  const front = x.clone().cross(y);
  const turn = new Quaternion().setFromRotationMatrix(new Matrix4().makeBasis(x, y, front));
  const middle = new Vector3().setFromMatrixPosition(map);
  if (isFlat) middle.addScaledVector(front, (isMirrored ? 0.5 : -0.5) * PLANE_DEPTH);
  return { shape, offset: new Matrix4().compose(middle, turn.normalize(), new Vector3(1, 1, 1)) };
}

/** The map that takes each point to its partner, if there is one. By least squares. */
function affineMap(from: ArrayLike<number>, to: Float32Array, isFlat: boolean): Matrix4 | false {
  const [moments, map] = [new Matrix4().multiplyScalar(0), new Matrix4().multiplyScalar(0)];
  for (let at = 0; at < to.length; at += 3) {
    const [source, target] = [from, to].map((all) => [all[at], all[at + 1], all[at + 2], 1]);
    for (let entry = 0; entry < 16; entry++) {
      moments.elements[entry] += source[entry % 4] * source[entry >> 2];
      map.elements[entry] += target[entry % 4] * source[entry >> 2];
    }
  }
  // Flat points say nothing of z, which then maps to nothing.
  if (isFlat) moments.elements[10] = 1;
  map.multiply(moments.invert());

  const [point, partner] = [new Vector3(), new Vector3()];
  const middle = new Vector3().setFromMatrixPosition(map);
  for (let at = 0; at < to.length; at += 3) {
    point.fromArray(from, at).applyMatrix4(map);
    const slack = 0.01 * TOLERANCE * (middle.length() + point.distanceTo(middle));
    if (!(point.distanceTo(partner.fromArray(to, at)) <= slack + 1e-9)) return false;
  }
  return map;
}
