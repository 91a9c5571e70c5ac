import type { Mesh, Object3D } from "three";
import * as is from "../checks.js";
import { vector, type Numbers, type VectorInput } from "../geometry.js";
import type { BoxInput, Pin, RopeInput } from "../keys.js";
import { ropeStrands } from "../meshes.js";
import type { Rope } from "../rope.js";
import { table } from "../schema.js";
import { clothMeshes, ThreeDeformable, type Recipe, type Stage } from "./deformable.js";
import { checkTubes, DrawnTubes, tubesOn } from "./drawn-tubes.js";
import { isMesh, isSkinned, refusal, transform, worldMatrix } from "./objects.js";
import { FRAMES, SELECTORS, WEARING } from "./options.js";
import type { CheckedPin, ThreeClothOptions, ThreePin } from "./options.js";
import type { Pattern } from "./pattern.js";
import { rigidSkin } from "./skin.js";

/** Some vertices of a rope that are held. They select as on cloth, after `segments` and `bundle`. */
export interface ThreeRopePin
  extends Omit<ThreePin, "box" | "color" | "material">, Pick<Pin, "roots"> {
  /** Those in this box or on it. Its sides may be infinite. */
  box?: BoxInput;
}

/** The mesh places it, on its wearer's present pose, and it has no top opening. */
const UNUSED = ["scale", "rotate", "translate", "fit", "atJoint", "clearance"] as const;
type Wearing = "wornBy" | "skinJoint" | "ignore";

/** For {@link ThreeWorld.addRope}. Lengths other than the `points` are in the world's metres. */
export interface ThreeRopeOptions
  extends
    Omit<RopeInput, (typeof UNUSED)[number] | Wearing | "points" | "pins">,
    Pick<ThreeClothOptions, Wearing> {
  /** Where it starts, in the mesh's frame: x, y and z of each, or vectors, as a curve's `getPoints` gives. */
  points: Numbers | readonly VectorInput[];
  /** None by default. Two neighbours that stay pinned clamp a strand. */
  pins?: readonly ThreeRopePin[];
}

interface CheckedOptions extends Omit<ThreeRopeOptions, "points" | "pins"> {
  points: Float32Array;
  pins?: CheckedPin[];
}

const points: is.Check<Float32Array> = (value, name) => {
  if (!is.isList(value))
    throw is.invalid(name, value, "a list of numbers, or of vectors as from a curve's getPoints");
  const hasVectors = Array.isArray(value) && typeof value[0] === "object";
  return is.floats(3)(hasVectors ? is.listOf(vector)(value, name).flat() : value, name);
};

const pin = table<CheckedPin>("PinOptions", {
  own: { where: SELECTORS.where, ...FRAMES },
  selectors: ["where"],
  without: ["color", "material"],
});

const ropeOptions = table<CheckedOptions>("RopeOptions", {
  own: { ...WEARING, points, pins: is.listOf(pin) },
  without: UNUSED,
});

/** A mesh that shows one or many strands as tubes, from {@link ThreeWorld.addRope}. It is used as a cloth is. */
export class ThreeRope extends ThreeDeformable<Rope> {
  /** @internal */
  constructor(stage: Stage, object: Object3D, options: ThreeRopeOptions) {
    super(stage, object, recipeOf(stage, meshFor(object), ropeOptions(options, "options")));
  }

  /**
   * Pins vertices where they are in the next tick: in the world, on a `collider`, or on the rope's
   * wearer. They are held until they are {@link letGo} or it is reset.
   */
  takeHold(options: ThreeRopePin): void {
    this.hold(() => pin(options, "pin"));
  }
}

function meshFor(object: Object3D): Mesh {
  const isShared = "isInstancedMesh" in object || "isBatchedMesh" in object;
  if (!isMesh(object) || isSkinned(object) || isShared)
    throw refusal("a rope needs a Mesh that is not skinned, instanced or batched");
  if (clothMeshes.has(object)) throw refusal("it is cloth already, or a rope");
  return object;
}

function recipeOf({ world }: Stage, mesh: Mesh, given: CheckedOptions): Recipe<Rope> {
  const { points, lines, segments, bundle, pins, wornBy, skinJoint, ignore, ...rest } = given;
  const own = { ...rest, fit: wornBy && ("start" as const) };
  const guides = ropeStrands({ points: transform(points.slice(), worldMatrix(mesh)), lines });
  const lengths = guides.lines.map(({ length }) => (segments ? segments + 1 : length));
  checkTubes(lengths, bundle?.strands ?? 1);
  const strands = ropeStrands({ ...guides, segments, bundle });
  const count = strands.points.length / 3;
  const pattern: Pattern = {
    panels: [tubesOn(mesh, strands)],
    positions: strands.points,
    lines: strands.lines,
    triangles: new Uint32Array(),
    skin: rigidSkin(mesh, count),
    twins: new Uint32Array(count).map((_, vertex) => vertex),
    given: count,
    origin: (vertex) => [[vertex, 1]],
  };
  return {
    pattern,
    options: { ...own, pins, wornBy, skinJoint, ignore },
    add({ positions, skin, ...placed }, old) {
      // It has a skin if its mesh hangs on a bone, and then all of it goes with that one.
      const skinJoint = placed.skinJoint ?? skin?.binds[0].joint;
      const shape = { points: positions, lines: strands.lines };
      const rope = world.addRope({ ...own, ...placed, ...shape, skinJoint });
      if (old?.info().isAsleep) rope.sleep();
      return rope;
    },
    draw: (rope) => [new DrawnTubes(pattern, rope.info().radius)],
  };
}
