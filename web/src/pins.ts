// Pins, as the engine takes them: with a number for a collider.

import * as is from "./checks.js";
import { Obstacle } from "./collider.js";
import type { Pin } from "./keys.js";
import { table } from "./schema.js";
import type { Simulation } from "./simulation.js";

/** @internal */
export const obstacle: is.Check<Obstacle> = (value, name) => {
  if (value instanceof Obstacle) return value;
  throw is.invalid(name, value, "one from addCollider or addCharacter");
};

/** @internal */
export const pin = table<Pin>("PinOptions", { own: { collider: obstacle } });

/** @internal */
export function pinIn(simulation: Simulation, checked: Pin): object {
  return { ...checked, collider: checked.collider?.idIn(simulation) };
}
