// What a cloth is described by.

import { Character } from "./character.js";
import * as is from "./checks.js";
import type { Box, Mesh, Numbers, Skin, Vector } from "./geometry.js";
import { checkSize, mesh, skin, vector } from "./geometry.js";

/** The name of a fabric that comes with Taffeta. */
export type FabricPreset = "silk" | "cotton" | "wool" | "denim" | "leather";

/** A fabric, in the units that textile testing uses. */
export interface Fabric {
  /** In kg/m². */
  density: number;
  /** Tension over strain along the warp, and along the weft, in N/m. */
  stretch: [number, number];
  /** Shear force a length over the shear angle, in N/m. */
  shear: number;
  /** Bending rigidity, in N·m. */
  bend: number;
  /** How long folds lag behind the forces on them, in s. It does not slow a fall. */
  internalDamping: number;
  /** The drag coefficient, face on to the air. */
  drag: number;
  /** The lift coefficient. */
  lift: number;
}

/** A preset with any of its values changed. */
export interface FabricOptions extends Partial<Omit<Fabric, "stretch">> {
  /** Where the other values come from; cotton by default. */
  preset?: FabricPreset;
  /** Along the warp and the weft, or one number for both, in N/m. */
  stretch?: number | Numbers;
}

/** Some vertices of a cloth that are held. Give one of `vertices`, `box`, `top` and `nearBody`. */
export interface Pin {
  /** These, counted from 0. */
  vertices?: Numbers;
  /** Those that start in this box or on it, in the world. Its sides may be infinite. */
  box?: Box;
  /** Those that start no further than this below the cloth's highest, in m. */
  top?: number;
  /** Those of worn cloth that start in the body or no further than this from it, in m. */
  nearBody?: number;
  /** The place of the wearer's joint that the pin follows. By default it follows the skin. */
  joint?: number;
}

/** A piece of fabric, for {@link World.addCloth}. Give `mesh` or `grid`. */
export interface ClothOptions {
  /** Its shape at rest, and where it starts. */
  mesh?: Mesh;
  /** A level rectangle around the origin. Vertices count row by row, and rows follow along +z. */
  grid?: {
    /** Along x and z, in m. */
    size: Numbers;
    /** Along x and z. */
    vertices: Numbers;
  };
  /** Applied to the mesh or grid first; 1 by default. */
  scale?: number;
  /** In degrees about x, then y, then z. `[90, 0, 0]` stands a grid up, its first row on top. */
  rotate?: Vector;
  /** In m, applied last. */
  translate?: Vector;
  /** Cotton by default. */
  fabric?: FabricPreset | FabricOptions;
  /** None by default. */
  pins?: readonly Pin[];
  /** The rate at which all velocity decays, in 1/s; 0 by default. */
  damping?: number;
  /** From 0.1 to 16; 1 by default. Twice the quality takes twice the substeps, and stretches less. */
  quality?: number;
  /** The direction of the warp, for a mesh without `uvs`; +y by default. */
  warp?: Vector;
  /** The curvature that it springs back to; the mesh's own by default. */
  restShape?: "mesh" | "flat";
  /** How far apart contact keeps two layers, in m. By default a quarter of an edge, up to 5 mm. */
  thickness?: number;
  /** 0.4 by default. Two surfaces meet with the geometric mean of their values. */
  friction?: number;
  /** Whether it meets itself; true by default. Two cloths meet unless both have this off. */
  selfCollision?: boolean;
  /** Simulates a finer or coarser mesh with edges about this long, in m. The given one follows it. */
  edgeLength?: number;
  /**
   * The character that wears it. The mesh is then in the world, around the character in its rest
   * pose, where its `pose` puts it. Pins follow the character.
   */
  wornBy?: Character;
  /** Worn cloth's own weights. By default a vertex takes those of the nearest point of the body. */
  skin?: Skin;
  /**
   * How far a vertex of worn cloth may stray from where the skin would take it, in m: one number,
   * one for each vertex, or graded from 0 at the pins. Any distance by default.
   */
  maxDistance?: number | Numbers | { graded: number };
  /** How far a vertex of worn cloth may sink from there toward the body, in m. Any by default. */
  backstop?: number;
}

const preset = is.oneOf<FabricPreset>("silk", "cotton", "wool", "denim", "leather");
const someNumber = is.optional(is.number);

const fabricKeys = is.object({
  preset: is.optional(preset),
  density: someNumber,
  stretch: is.optional(is.oneOrEach(2)),
  shear: someNumber,
  bend: someNumber,
  internalDamping: someNumber,
  drag: someNumber,
  lift: someNumber,
});

/** @internal */
export const fabric: is.Check<FabricOptions> = (value, name) =>
  is.isRecord(value) ? fabricKeys(value, name) : { preset: preset(value, name) };

const bound = is.floatTuple(3, is.limit);

const pin = is.withOneOf(
  ["vertices", "box", "top", "nearBody"],
  is.object({
    vertices: is.optional(is.indices(1)),
    box: is.optional(is.object({ min: bound, max: bound })),
    top: someNumber,
    nearBody: someNumber,
    joint: is.optional(is.index),
  }),
);

const gridKeys = is.object({ size: is.floatTuple(2), vertices: is.indexTuple(2) });

const grid: typeof gridKeys = (value, name) => {
  const checked = gridKeys(value, name);
  checkSize(name, checked.vertices[0] * checked.vertices[1], 0);
  return checked;
};

const wearer: is.Check<Character> = (value, name) => {
  if (value instanceof Character) return value;
  throw is.invalid(name, value, "a character, from addCharacter");
};

const maxDistance: is.Check<object> = (value, name) => {
  if (typeof value === "number") return { all: is.limit(value, name) };
  if (is.isRecord(value)) return is.object({ graded: is.number })(value, name);
  return { painted: is.floats(1, is.limit)(value, name) };
};

const clothKeys = is.object({
  mesh: is.optional(mesh),
  grid: is.optional(grid),
  scale: someNumber,
  rotate: is.optional(vector),
  translate: is.optional(vector),
  fabric: is.optional(fabric),
  pins: is.optional(is.listOf(pin)),
  damping: someNumber,
  quality: someNumber,
  warp: is.optional(vector),
  restShape: is.optional(is.oneOf("mesh", "flat")),
  thickness: someNumber,
  friction: someNumber,
  selfCollision: is.optional(is.flag),
  edgeLength: someNumber,
  wornBy: is.optional(wearer),
  skin: is.optional(skin),
  maxDistance: is.optional(maxDistance),
  backstop: someNumber,
} satisfies Record<keyof ClothOptions, unknown>);

/** @internal */
export const clothOptions = is.withOnly(
  "wornBy",
  ["skin", "maxDistance", "backstop"],
  is.withOneOf(["mesh", "grid"], clothKeys),
);
