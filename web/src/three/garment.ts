// Describes worn cloth to the engine, which wants it around its wearer at rest.

import { Vector3 } from "three";
import type { ClothOptions, Pin } from "../cloth-options.js";
import * as is from "../checks.js";
import type { Body } from "./body.js";
import { isBone, lineage, nameOf, refusal, rootBone } from "./objects.js";
import type { CheckedPin } from "./options.js";
import { spread, type Pattern } from "./pattern.js";
import { rigidBind, rigidSkin, skinned, unskinned, type Bind } from "./skin.js";
import { sewn } from "./surface.js";

/** Whether the wearer's bones move all of it already. If not, it follows the nearest skin. */
export function isRigged({ panels }: Pattern, body: Body): boolean {
  return panels.every(({ mesh }) => rootBone(mesh) === body.root);
}

/** Its vertices, its skin and its pins. */
export function fitted(pattern: Pattern, pins: CheckedPin[], body: Body) {
  const { rig } = body;
  const hasSkin = isRigged(pattern, body);
  // A loose garment was put around the character as a whole.
  const skin = hasSkin
    ? pattern.skin
    : rigidSkin(body.root.parent ?? body.root, pattern.twins.length);
  const palette = skin.binds.map((bind) => rig.atRest(bind));
  const positions = skinned(skin, unskinned(skin, pattern.positions), palette);
  const onJoint = ({ vertices, nearBody, joint }: CheckedPin, number: number): Pin => {
    if (joint && !lineage(joint).includes(body.root)) {
      throw refusal(
        `the joint of pin ${number}, ${nameOf(joint)}, is not in its wearer's skeleton`,
      );
    }
    return { vertices, nearBody, joint: joint && rig.placeOf({ object: joint }) };
  };
  return {
    positions: sewn(positions, pattern.twins),
    skin: hasSkin ? rig.skin(skin) : undefined,
    pins: pins.map(onJoint),
  };
}

/** With a value for each vertex that refining has added, if it is painted. */
export function maxDistanceOn(pattern: Pattern, given: ClothOptions["maxDistance"]) {
  if (typeof given !== "object" || is.isRecord(given)) return given;
  const painted = is.floats(1, is.limit)(given, "options.maxDistance");
  if (painted.length === pattern.given) return spread(pattern, painted);
  throw is.invalid("options.maxDistance", painted, `of ${pattern.given}, one for each vertex`);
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
