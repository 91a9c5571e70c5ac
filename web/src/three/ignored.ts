// What a cloth passes through. Colliders and garments get new parts in the engine when their meshes
// change, so this is checked before each advance.

import type { Object3D } from "three";
import type { Character } from "../character.js";
import type { Collider } from "../collider.js";
import type { Deformable } from "../deformable.js";
import type { Body } from "./body.js";
import { ThreeCollider } from "./collider.js";
import { nameOf, refusal } from "./objects.js";

export class Ignored {
  readonly #colliders: ThreeCollider[];
  readonly #wearer?: Body;
  readonly #joints: number[];
  #cloth?: Deformable;
  /** By that cloth. */
  #done = new WeakSet<Collider | Character>();

  constructor(things: readonly (ThreeCollider | Object3D)[], wearer?: Body) {
    const placeOf = (object: Object3D) => {
      const place = wearer?.rig.ownPlace(object);
      if (place !== undefined) return place;
      throw refusal(`options.ignore has ${nameOf(object)}, which is no bone of the cloth's wearer`);
    };
    this.#colliders = things.filter((it) => it instanceof ThreeCollider);
    this.#joints = things.flatMap((it) => (it instanceof ThreeCollider ? [] : placeOf(it)));
    this.#wearer = wearer;
  }

  applyTo(cloth: Deformable): void {
    if (cloth !== this.#cloth) {
      [this.#cloth, this.#done] = [cloth, new WeakSet()];
      const character = this.#wearer?.obstacle;
      if (character && this.#joints.length > 0) cloth.ignore(character, { joints: this.#joints });
    }
    for (const obstacle of this.#colliders.flatMap((it) => it.obstacles())) {
      if (!this.#done.has(obstacle)) cloth.ignore(obstacle);
      this.#done.add(obstacle);
    }
  }
}
