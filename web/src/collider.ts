import * as is from "./checks.js";
import type { Numbers } from "./geometry.js";
import { Handle } from "./handle.js";
import type { Pose, PoseInput } from "./keys.js";
import { table } from "./schema.js";

const pose = table<Pose>("PoseKeys");

/** What cloth and particles exerted on a collider: x, y and z of the mean over one tick. */
export interface ColliderForces {
  /** By contact and through the pins that follow it, in N. */
  force: Float32Array;
  /** About its position, in N·m. */
  torque: Float32Array;
}

/** Something that cloth and particles meet, and that only the page moves. */
export abstract class Obstacle extends Handle {
  /**
   * Sets where it is in this frame. The next advance carries it there evenly, with whatever is in
   * its way. One that goes faster than 100 m/s counts as teleported.
   */
  move(to: PoseInput): void;
  move(to: Pose): void;
  move(to: PoseInput): void {
    const checked = pose(to, "pose");
    this.call((engine, id) => engine.moveCollider(id, checked));
  }

  /** Puts it at a pose at once, through whatever is in the way. What it wears goes along unshaken. */
  teleport(to: PoseInput): void;
  teleport(to: Pose): void;
  teleport(to: PoseInput): void {
    const checked = pose(to, "pose");
    this.call((engine, id) => engine.teleport(id, checked));
  }

  /** Those of the newest tick, in a world that has `measureForces`. */
  async readForces(): Promise<ColliderForces> {
    return this.simulation.settle(this.call((engine, id) => engine.colliderForces(id)));
  }

  /** @internal The pose that it was last given, or that a reset has put it back in. */
  get place(): Required<Pose> {
    return this.call((engine, id) => engine.colliderPose(id) as Required<Pose>);
  }
}

/** A collider in a world, from {@link World.addCollider}. */
export class Collider extends Obstacle {
  /**
   * Sets x, y and z of each vertex of a mesh collider in this frame, in its own frame, in m. They
   * get there as in {@link move}.
   */
  deform(positions: Numbers): void {
    const checked = is.floats(3)(positions, "positions");
    this.call((engine, id) => engine.deformCollider(id, checked));
  }
}
