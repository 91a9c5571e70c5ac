import * as is from "./checks.js";
import type { Box, Mesh, Numbers, Pose, Vector } from "./geometry.js";
import { box, mesh, pose, vector } from "./geometry.js";
import { Handle } from "./handle.js";

/** An obstacle, for {@link World.addCollider}. Give one shape. Lengths are in m. */
export interface ColliderOptions {
  /** All that is behind a plane. `{}` is the floor, at y = 0. */
  plane?: { point?: Vector; normal?: Vector };
  /** Around the origin by default. */
  sphere?: { center?: Vector; radius: number };
  /** All that is within a radius of the line between two points. */
  capsule?: { from: Vector; to: Vector; radius: number };
  /** With the centres of its ends at two points. */
  cylinder?: { from: Vector; to: Vector; radius: number };
  /** With its sides along the axes, until it is turned. */
  box?: Box;
  /** Triangles, open or closed. They have two sides and no inside. */
  mesh?: Mesh;
  /** Where it starts, in place of where its shape's points put it. */
  pose?: Pose;
  /** 0.4 by default. Two surfaces meet with the geometric mean of their values. */
  friction?: number;
}

const rod = is.object({ from: vector, to: vector, radius: is.number });

/** @internal */
export const colliderOptions = is.withOneOf(
  ["plane", "sphere", "capsule", "cylinder", "box", "mesh"],
  is.object({
    plane: is.optional(is.object({ point: is.optional(vector), normal: is.optional(vector) })),
    sphere: is.optional(is.object({ center: is.optional(vector), radius: is.number })),
    capsule: is.optional(rod),
    cylinder: is.optional(rod),
    box: is.optional(box),
    mesh: is.optional(mesh),
    pose: is.optional(pose),
    friction: is.optional(is.number),
  } satisfies Record<keyof ColliderOptions, unknown>),
);

/** Something that cloth and particles meet, and that only the page moves. */
export abstract class Obstacle extends Handle {
  /**
   * Sets where it is in this frame. The next advance carries it there evenly, with whatever is in
   * its way. One that goes faster than 100 m/s counts as teleported.
   */
  move(to: Pose): void {
    const checked = pose(to, "pose");
    this.call((engine, id) => engine.moveCollider(id, checked));
  }

  /** Puts it at a pose at once, through whatever is in the way. What it wears goes along unshaken. */
  teleport(to: Pose): void {
    const checked = pose(to, "pose");
    this.call((engine, id) => engine.teleport(id, checked));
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
