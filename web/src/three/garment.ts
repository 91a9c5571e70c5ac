// Describes worn cloth to the engine.

import { Vector3 } from "three";
import * as is from "../checks.js";
import type { ClothInput } from "../keys.js";
import type { Body } from "./body.js";
import { isBone, rootBone } from "./objects.js";
import type { ThreeClothOptions } from "./options.js";
import { spread, type Pattern } from "./pattern.js";
import { enginePin, type SelectedPin } from "./pins.js";
import { rigidBind, rigidSkin, skinned, unskinned, type Bind } from "./skin.js";
import { sewn } from "./surface.js";

/** Whether the wearer's bones move all of it already. If not, it follows the nearest skin. */
export function isRigged({ panels }: Pattern, body: Body): boolean {
  return panels.every(({ mesh }) => rootBone(mesh) === body.root);
}

/** Its vertices, its skin and its pins. */
export function fitted(
  pattern: Pattern,
  pins: SelectedPin[],
  body: Body,
  { fit, atJoint, skinJoint }: Pick<ThreeClothOptions, "fit" | "atJoint" | "skinJoint">,
) {
  const { rig } = body;
  const hasSkin = isRigged(pattern, body);
  return {
    positions: fit === "start" ? pattern.positions : atRest(pattern, body),
    skin: hasSkin && !skinJoint ? rig.skin(pattern.skin) : undefined,
    atJoint: body.placeOf(atJoint, "options.atJoint"),
    skinJoint: body.placeOf(skinJoint, "options.skinJoint"),
    pins: pins.map((pin, at) => enginePin(pin, `pin ${at}`, body)),
  };
}

/** Its vertices, around its wearer at rest. */
function atRest(pattern: Pattern, body: Body): Float32Array {
  // A loose garment was put around the character as a whole.
  const skin = isRigged(pattern, body)
    ? pattern.skin
    : rigidSkin(body.root.parent ?? body.root, pattern.twins.length);
  const palette = skin.binds.map((bind) => body.rig.atRest(bind));
  return sewn(skinned(skin, unskinned(skin, pattern.positions), palette), pattern.twins);
}

/** With a value for each vertex that refining has added, if it is a list. */
export function maxDistanceOn(pattern: Pattern, given: ClothInput["maxDistance"]) {
  if (!(given instanceof Float32Array)) return given;
  if (given.length === pattern.given) return spread(pattern, given);
  throw is.invalid("options.maxDistance", given, `of ${pattern.given}, one for each vertex`);
}

/** The bone nearest to the middle of some vertices. */
export function nearestBone({ positions }: Pattern, vertices: Uint32Array, { root }: Body): Bind {
  const [middle, point] = [new Vector3(), new Vector3()];
  vertices.forEach((at) =>
    middle.addScaledVector(point.fromArray(positions, 3 * at), 1 / vertices.length),
  );
  let [nearest, least] = [root, Infinity];
  root.traverse((object) => {
    const distance = object.getWorldPosition(point).distanceTo(middle);
    if (isBone(object) && distance < least) [nearest, least] = [object, distance];
  });
  return rigidBind(nearest);
}
