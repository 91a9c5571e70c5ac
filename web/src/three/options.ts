// What a cloth is described by, besides its mesh.

import type { Box3, Object3D, Vector3 } from "three";
import * as is from "../checks.js";
import type { ClothOptions, Pin } from "../cloth-options.js";
import type { Box } from "../geometry.js";
import { ThreeCollider } from "./collider.js";
import { object3D } from "./objects.js";

/**
 * Some vertices of a cloth that are held. Give one of `where`, `box`, `top`, `nearBody` and
 * `vertices`. They select in the world, where the mesh is when it is added.
 */
export interface ThreePin extends Pick<Pin, "vertices" | "top" | "nearBody"> {
  /** Those for whose position this is true. */
  where?: (position: Vector3) => boolean;
  /** Those in this box or on it. Its sides may be infinite. */
  box?: Box3 | Box;
  /** The bone or other object that the pin follows. By default it follows its mesh, and its skin. */
  joint?: Object3D;
}

type Placement = "mesh" | "grid" | "scale" | "rotate" | "translate" | "skin";

/** For {@link ThreeWorld.addCloth}. */
export interface ThreeClothOptions extends Omit<ClothOptions, Placement | "pins" | "wornBy"> {
  /** None by default. */
  pins?: readonly ThreePin[];
  /** The collider of the skinned character that wears it. */
  wornBy?: ThreeCollider;
  /** Also draws a coarser mesh at `edgeLength`, on a smooth surface through its vertices. */
  refine?: boolean;
}

const predicate: is.Check<(position: Vector3) => boolean> = (value, name) => {
  if (typeof value === "function") return value as () => boolean;
  throw is.invalid(name, value, "a function of a position");
};

const corner = is.floatTuple(3, is.limit);

const box: is.Check<Box> = (value, name) => {
  const { isBox3, min, max } = (value ?? {}) as Box3;
  const plain = isBox3 ? { min: min.toArray(), max: max.toArray() } : value;
  return is.object({ min: corner, max: corner })(plain, name);
};

const pin = is.withOneOf(
  ["where", "box", "top", "nearBody", "vertices"],
  is.object({
    where: is.optional(predicate),
    box: is.optional(box),
    top: is.optional(is.number),
    nearBody: is.optional(is.number),
    vertices: is.optional(is.indices(1)),
    joint: is.optional(object3D),
  } satisfies Record<keyof ThreePin, unknown>),
);

/** @internal */
export type CheckedPin = ReturnType<typeof pin>;

const wearer: is.Check<ThreeCollider> = (value, name) => {
  if (value instanceof ThreeCollider) return value;
  throw is.invalid(name, value, "a collider, from addCollider");
};

/** The world checks these. */
const passed = <Key extends keyof ClothOptions>(value: unknown) => value as ClothOptions[Key];

const clothKeys = is.object({
  fabric: passed<"fabric">,
  pins: is.optional(is.listOf(pin)),
  damping: passed<"damping">,
  quality: passed<"quality">,
  warp: passed<"warp">,
  restShape: passed<"restShape">,
  thickness: passed<"thickness">,
  friction: passed<"friction">,
  selfCollision: passed<"selfCollision">,
  edgeLength: is.optional(is.number),
  refine: is.optional(is.flag),
  wornBy: is.optional(wearer),
  maxDistance: passed<"maxDistance">,
  backstop: passed<"backstop">,
} satisfies Record<keyof ThreeClothOptions, unknown>);

/** @internal */
export const clothOptions = is.withOnly("wornBy", ["maxDistance", "backstop"], clothKeys);
