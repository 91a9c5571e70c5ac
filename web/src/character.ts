import * as is from "./checks.js";
import { Obstacle } from "./collider.js";
import type { Numbers } from "./geometry.js";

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

  /** Sets the weight of each of its `morphTargets` in this frame. They get there as its joints do. */
  morph(weights: Numbers): void {
    const checked = is.floats(1)(weights, "weights");
    this.call((engine, id) => engine.morphCharacter(id, checked));
  }
}
