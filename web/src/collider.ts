import * as is from "./checks.js";
import type { Numbers } from "./geometry.js";
import { Handle } from "./handle.js";
import type { Pose, PoseInput, SolidStateInput } from "./keys.js";
import { table } from "./schema.js";

const pose = table<Pose>("PoseKeys");
const solidState = table("SolidStateOptions");

/** What cloth, ropes and particles have given a solid with a `mass`: x, y and z along the world's axes. */
export interface Impulse {
  /** In N·s. */
  impulse: Float32Array;
  /** Its moment about the solid's middle, in N·m·s. */
  angularImpulse: Float32Array;
}

/** A solid with a `mass` after the newest tick, with its impulse since {@link World.readSolids} was last called. */
export interface Solid extends Impulse {
  /** Of its middle, in m. */
  position: Float32Array;
  /** A quaternion: x, y, z, w. */
  rotation: Float32Array;
  /** In m/s. */
  velocity: Float32Array;
  /** In rad/s, about the world's axes. */
  angularVelocity: Float32Array;
}

/** What cloth and particles exerted on a collider: x, y and z of the mean over one tick. */
export interface ColliderForces {
  /** By contact and through the pins that follow it, in N. */
  force: Float32Array;
  /** About its position, in N·m. */
  torque: Float32Array;
}

/** Something that cloth and particles meet. Unless it has a `mass`, only the page moves it. */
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
   * Puts a solid with a `mass` in a state at once, from which it goes on by itself. A page with a
   * rigid-body engine of its own does this in each frame.
   */
  setState(state: SolidStateInput): void {
    const checked = solidState(state, "state");
    this.call((engine, id) => engine.setSolidState(id, checked));
  }

  /**
   * Sets x, y and z of each vertex of a mesh collider in this frame, in its own frame, in m. They
   * get there as in {@link move}.
   */
  deform(positions: Numbers): void {
    const checked = is.floats(3)(positions, "positions");
    this.call((engine, id) => engine.deformCollider(id, checked));
  }
}
