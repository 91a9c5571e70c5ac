import * as is from "../checks.js";
import type { Deformable } from "../deformable.js";
import type { BoxInput, StitchOptions, StitchSide } from "../keys.js";
import { table } from "../schema.js";
import type { Stitch } from "../stitch.js";
import type { ThreeCloth } from "./cloth.js";
import { ThreeDeformable, type Stage } from "./deformable.js";
import { SELECTORS, type CheckedPin, type ThreeSelection } from "./options.js";
import type { ThreeRope } from "./rope.js";

/** Some vertices of a cloth, selected as a pin's are, where the mesh was when it was added. */
export interface ThreeStitchSide extends Omit<ThreeSelection, "box">, Pick<StitchSide, "ordered"> {
  /** Whose they are. */
  cloth: ThreeCloth;
  /** Those in this box or on it. Its sides may be infinite. */
  box?: BoxInput;
}

/** For {@link ThreeWorld.addStitch}. */
export interface ThreeStitchOptions extends Omit<StitchOptions, "a" | "b"> {
  /** One side. */
  a: ThreeStitchSide;
  /** The other. */
  b: ThreeStitchSide;
}

/** One side of a stitch, which may be on a rope. */
export interface ThreeRopeStitchSide
  extends Omit<ThreeStitchSide, "cloth">, Pick<StitchSide, "roots"> {
  /** Whose its vertices are. */
  cloth: ThreeCloth | ThreeRope;
}

/** For {@link ThreeWorld.addStitch}, with a rope on either side or on both. */
export interface ThreeRopeStitchOptions extends Omit<StitchOptions, "a" | "b"> {
  /** One side. */
  a: ThreeRopeStitchSide;
  /** The other. */
  b: ThreeRopeStitchSide;
}

type CheckedSide = CheckedPin & Pick<ThreeRopeStitchSide, "cloth" | "ordered">;

const cloth: is.Check<unknown> = (value, name) => {
  if (value instanceof ThreeDeformable) return value;
  throw is.invalid(name, value, "a cloth, from addCloth, or a rope");
};

const side = table("StitchSideOptions", {
  own: { ...SELECTORS, cloth },
  selectors: ["where"],
});
const stitchOptions = table<{ a: CheckedSide; b: CheckedSide }>("StitchKeys", {
  own: { a: side, b: side },
});

/** A seam, a button or some ties, from {@link ThreeWorld.addStitch}. It goes when either cloth does. */
export class ThreeStitch {
  readonly #stage: Stage;
  readonly #cloths: ThreeDeformable[];
  readonly #add: () => Stitch;
  /** What it joins in the engine. */
  #cores: Deformable[];
  #stitch: Stitch;

  /** @internal */
  constructor(stage: Stage, options: ThreeRopeStitchOptions) {
    const { a, b, ...thread } = stitchOptions(options, "options");
    const [first, second] = [a, b].map(({ cloth, ...selection }) => cloth.side(selection));
    [this.#stage, this.#cloths] = [stage, [a.cloth, b.cloth]];
    this.#add = () =>
      stage.world.addStitch({
        a: { ...first, cloth: a.cloth.core },
        b: { ...second, cloth: b.cloth.core },
        ...thread,
      });
    [this.#stitch, this.#cores] = [this.#add(), this.#cloths.map(({ core }) => core)];
    stage.stitches.add(this);
  }

  /** Undoes it. */
  remove(): void {
    this.#stage.stitches.delete(this);
    this.#stitch.remove();
  }

  /** @internal A garment gets a new cloth in the engine when another mesh of its wearer becomes one. */
  follow(): void {
    if (!this.#cloths.every((cloth) => this.#stage.cloths.has(cloth))) return this.remove();
    if (this.#cloths.every(({ core }, at) => core === this.#cores[at])) return;
    this.#stitch.remove();
    [this.#stitch, this.#cores] = [this.#add(), this.#cloths.map(({ core }) => core)];
  }
}
