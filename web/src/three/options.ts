// What a cloth is described by, besides its mesh: the engine's options, with objects for numbers.

import type { Box3, Color, Material, Object3D, Vector3 } from "three";
import * as is from "../checks.js";
import type { Numbers } from "../geometry.js";
import type { Box, BoxInput, ClothInput, ClothOptions, Pin, Region } from "../keys.js";
import { key, table } from "../schema.js";
import { ThreeCollider } from "./collider.js";
import { object3D } from "./objects.js";
import { displayed } from "./pattern.js";

/**
 * Some vertices of a cloth. With several selectors, those that all of them select. They select in the
 * world, where the mesh is when it is added.
 */
export interface ThreeSelection extends Pick<Pin, "top" | "nearBody" | "vertices"> {
  /** Those for whose position this is true. */
  where?: (position: Vector3) => boolean;
  /** Those in this box or on it. Its sides may be infinite. */
  box?: Box3 | Box;
  /** Those whose `color` attribute shows this colour, to within 0.25 in each channel. */
  color?: Color | string | Numbers;
  /** Those of the faces that have this material, or one of this name. */
  material?: Material | string;
}

/**
 * Some vertices of a cloth that are held. One with a time or a `collider` can take hold and let go, and
 * does not follow its mesh.
 */
export interface ThreePin extends ThreeSelection, Pick<Pin, "from" | "until"> {
  /** The bone or other object that the pin follows. By default it follows its mesh, and its skin. */
  joint?: Object3D;
  /** What it goes with from when it takes hold. A `joint` is then one of its bones. */
  collider?: ThreeCollider;
}

/** Some vertices of a cloth that differ from the rest. They are selected as a pin's are. */
export interface ThreeRegion extends ThreeSelection, Omit<Region, keyof Pin> {}

/** The mesh decides these. */
const OF_THE_MESH = ["mesh", "grid", "scale", "rotate", "translate", "skin", "sewn"] as const;
type Replaced = (typeof OF_THE_MESH)[number] | keyof OwnOptions;

interface OwnOptions {
  /** None by default. */
  pins?: readonly ThreePin[];
  /** Parts of it that differ from the rest. Where they overlap, the last one counts. */
  regions?: readonly ThreeRegion[];
  /**
   * The text of a sewing pattern in GarmentCode's JSON, which becomes the mesh's geometry. It lies in
   * the mesh's frame, and is sewn around its wearer, or else all colliders, as they are now.
   */
  pattern?: string;
  /** The collider of the skinned character that wears it. */
  wornBy?: ThreeCollider;
  /** The wearer's bone to put the middle of the cloth's top opening at, such as the hips. */
  atJoint?: Object3D;
  /** The wearer's bone that the whole cloth takes its weights from, such as the hips for a skirt. */
  skinJoint?: Object3D;
  /** What it passes through: colliders, and bones of its wearer with all under them. */
  ignore?: readonly (ThreeCollider | Object3D)[];
  /** Also draws a coarser mesh at `edgeLength`, on a smooth surface through its vertices. */
  refine?: boolean;
}

/** For {@link ThreeWorld.addCloth}. */
export interface ThreeClothOptions extends Omit<ClothOptions, Replaced>, OwnOptions {}

/** The same, with vectors of three.js too, and a `painted` distance. */
export interface ThreeClothInput
  extends Omit<ClothInput, Replaced>, Omit<OwnOptions, "pins" | "regions"> {
  /** None by default. */
  pins?: readonly (Omit<ThreePin, "box"> & { box?: BoxInput })[];
  /** Parts of it that differ from the rest. Where they overlap, the last one counts. */
  regions?: readonly (Omit<ThreeRegion, "box"> & { box?: BoxInput })[];
}

/** @internal */
export interface CheckedPin
  extends Omit<ThreePin, "box" | "color" | "vertices">, Pick<Pin, "roots"> {
  box?: Box;
  color?: Pin["color"];
  vertices?: Uint32Array;
}

/** @internal */
export interface CheckedOptions extends Omit<ThreeClothInput, "pins" | "regions"> {
  pins?: CheckedPin[];
  regions?: (CheckedPin & Omit<Region, keyof Pin>)[];
}

const where: is.Check<unknown> = (value, name) => {
  if (typeof value === "function") return value;
  throw is.invalid(name, value, "a function of a position");
};

const plainColor = key("PinOptions", "color");

const color: is.Check<unknown> = (value, name) =>
  plainColor(
    is.isRecord(value) && value.isColor ? displayed(value as unknown as Color) : value,
    name,
  );

const material: is.Check<unknown> = (value, name) => {
  if (typeof value === "string" || (is.isRecord(value) && value.isMaterial)) return value;
  throw is.invalid(name, value, "a Material of three.js, or the name of one");
};

const collider: is.Check<unknown> = (value, name) => {
  if (value instanceof ThreeCollider) return value;
  throw is.invalid(name, value, "a collider, from addCollider");
};

const ignored: is.Check<unknown> = (value, name) =>
  value instanceof ThreeCollider ? value : object3D(value, name);

/** @internal Those that differ from the engine's. */
export const SELECTORS = { where, color, material };

/** @internal What a pin goes with. */
export const FRAMES = { joint: object3D, collider };

/** @internal Those of cloth and ropes that name objects. */
export const WEARING = { wornBy: collider, skinJoint: object3D, ignore: is.listOf(ignored) };

/** @internal */
export const pin = table<CheckedPin>("PinOptions", {
  own: { ...SELECTORS, ...FRAMES },
  selectors: ["where"],
  without: ["roots"],
});

const region = table("RegionOptions", { own: SELECTORS, selectors: ["where"], without: ["roots"] });

/** @internal */
export const clothOptions = table<CheckedOptions>("ClothOptions", {
  own: {
    pins: is.listOf(pin),
    regions: is.listOf(region),
    pattern: is.text,
    ...WEARING,
    atJoint: object3D,
    refine: is.flag,
  },
  without: [...OF_THE_MESH, "pattern"],
});
