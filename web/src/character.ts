import * as is from "./checks.js";
import { Obstacle } from "./collider.js";
import type { Mesh, Numbers, Pose, Skin } from "./geometry.js";
import { matrix, mesh, pose, skin } from "./geometry.js";

/** A bone of a character, or any other node that carries a part of it. */
export interface Joint {
  /** Its parent's place among the joints, before or after this one. A root has none. */
  parent?: number;
  /** Its matrix at rest, relative to its parent: 16 numbers, column by column. */
  rest: Numbers;
}

/** A body that joints move, for {@link World.addCharacter}. */
export interface CharacterOptions {
  /** In any order. */
  joints: readonly Joint[];
  /** The body, as its skin binds it, in the character's own unit. It may be open. */
  mesh: Mesh;
  /** How the body follows the joints. */
  skin: Skin;
  /** The metres in one of its own units; 1 by default. */
  scale?: number;
  /** Where it starts; at the origin by default. */
  pose?: Pose;
  /** 0.4 by default. Two surfaces meet with the geometric mean of their values. */
  friction?: number;
}

/** @internal */
export const characterOptions = is.object({
  joints: is.listOf(is.object({ parent: is.optional(is.index), rest: matrix })),
  mesh,
  skin,
  scale: is.optional(is.number),
  pose: is.optional(pose),
  friction: is.optional(is.number),
} satisfies Record<keyof CharacterOptions, unknown>);

/** A character in a world, from {@link World.addCharacter}. It is a collider that can wear cloth. */
export class Character extends Obstacle {
  /**
   * Sets its joints in this frame: for each, a matrix from the joint's frame to the character's own,
   * in its own unit, as 16 numbers, column by column. They get there as in {@link move}. Until the
   * world first advances with it, this sets the pose that it starts in.
   */
  pose(joints: Numbers): void {
    const checked = is.floats(16)(joints, "joints");
    this.call((engine, id) => engine.poseCharacter(id, checked));
  }
}
