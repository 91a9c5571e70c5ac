// The meshes that one skeleton moves, as a character.

import { Matrix4, type Mesh, type Object3D } from "three";
import type { Character } from "../character.js";
import { Cloth } from "../cloth.js";
import type { Deformable } from "../deformable.js";
import type { World } from "../world.js";
import { cover, uncover } from "./covered.js";
import { Morphs } from "./morphs.js";
import { lineage, nameOf, naming, refusal, worldMatrix } from "./objects.js";
import { matrixOf, poseOf, rigidPart } from "./poses.js";
import { Rig } from "./rig.js";
import { joined, surfaceOf, type Surface } from "./surface.js";

/** Worn cloth or hair. It is made again whenever its wearer is. */
export interface Garment<Core extends Deformable = Deformable> {
  /** Adds it to the engine, to take the place of any `core` that it has. */
  add(wornBy: Character): Core;
  /** The joints that it was made for, in the world, if those are not the rest pose. */
  pose?: Float32Array;
  core?: Core;
  /** By that core. */
  covered?: Uint8Array;
}

export interface BodyOptions {
  friction?: number;
  maxPressure?: number;
  hideCovered?: boolean;
}

interface Part extends Surface {
  morphs: Morphs;
}

export class Body {
  readonly root: Object3D;
  readonly rig: Rig;
  readonly #world: World;
  readonly #options: BodyOptions;
  readonly #garments = new Set<Garment>();
  #parts: Map<Mesh, Part>;
  #character?: Character;
  /** The meshes whose targets each of its characters has. */
  readonly #morphs = new WeakMap<Character, Morphs[]>();
  /** Of the root, as the engine last heard of it. */
  #rootMatrix: Matrix4;

  constructor(world: World, root: Object3D, meshes: Mesh[], options: BodyOptions) {
    [this.#world, this.root, this.#options] = [world, root, options];
    this.#parts = new Map(
      meshes.map((mesh) => [
        mesh,
        naming(mesh, () => ({ ...surfaceOf(mesh), morphs: new Morphs(mesh) })),
      ]),
    );
    this.rig = new Rig([...this.#parts.values()].flatMap(({ skin }) => skin.binds));
    this.#character = this.#add(this.#parts);
    this.#rootMatrix = worldMatrix(root).clone();
  }

  /** None once it is removed. */
  get obstacle(): Character | undefined {
    return this.#character;
  }

  /** The place among its joints of the one that carries an object. `name` is what errors call that. */
  placeOf(joint: Object3D | undefined, name: string): number | undefined {
    if (joint && !lineage(joint).includes(this.root)) {
      throw refusal(`${name}, ${nameOf(joint)}, is not in its wearer's skeleton`);
    }
    return joint && this.rig.placeOf({ object: joint });
  }

  follow(): void {
    if (this.#character) this.#pose(this.#character);
    this.#rootMatrix.copy(worldMatrix(this.root));
  }

  /** Makes a jump of the root's move since it was last followed. */
  teleport(): void {
    if (!this.#character) return;
    const jump = rigidPart(worldMatrix(this.root)).multiply(rigidPart(this.#rootMatrix).invert());
    this.#character.teleport(poseOf(jump.multiply(matrixOf(this.#character.place))));
    this.follow();
  }

  /** Puts on a garment that is made of these meshes. If that fails, nothing has changed. */
  wear(garment: Garment, meshes: Mesh[]): void {
    const parts = this.#without(meshes);
    if (parts.size === 0) throw refusal("its wearer has no other mesh, so it has no body");
    if (parts.size < this.#parts.size) {
      this.#remake(parts, [...this.#garments, garment]);
    } else {
      garment.core = this.#putOn(garment, this.#character!);
    }
    this.#garments.add(garment);
    this.#hideCovered();
  }

  takeOff(garment: Garment): void {
    this.#garments.delete(garment);
    this.#hideCovered();
  }

  leaveOut(meshes: Mesh[]): void {
    const parts = this.#without(meshes);
    if (parts.size === 0) this.remove();
    else if (parts.size < this.#parts.size) this.#remake(parts, [...this.#garments]);
  }

  remove(): void {
    if (this.#options.hideCovered) this.#parts.forEach((_, mesh) => uncover(mesh));
    this.#character?.remove();
    [this.#character, this.#parts] = [undefined, new Map()];
  }

  #hideCovered(): void {
    if (!this.#options.hideCovered || !this.#character) return;
    const masks = [...this.#garments].flatMap((it) =>
      it.core instanceof Cloth ? [(it.covered ??= it.core.covered())] : [],
    );
    let first = 0;
    for (const [mesh, { triangles }] of this.#parts) {
      cover(mesh, triangles.length / 3, (at) => masks.some((mask) => mask[first + at]));
      first += triangles.length / 3;
    }
  }

  /** Teleports have placed the character, and its joints make up the rest. */
  #pose(character: Character): void {
    character.pose(this.rig.pose(matrixOf(character.place).invert()));
    const morphs = this.#morphs.get(character);
    if (morphs) character.morph(morphs.flatMap((own) => own.weights()));
  }

  #putOn({ add, pose }: Garment, wornBy: Character): Deformable {
    if (pose) wornBy.pose(pose);
    try {
      return add(wornBy);
    } finally {
      if (pose) this.#pose(wornBy);
    }
  }

  #without(meshes: Mesh[]): Map<Mesh, Part> {
    return new Map([...this.#parts].filter(([mesh]) => !meshes.includes(mesh)));
  }

  #add(parts: Map<Mesh, Part>): Character {
    const { skin, ...mesh } = joined([...parts.values()]);
    const { joints } = this.rig;
    const morphTargets = Morphs.joined([...parts.values()]);
    const character = this.#world.addCharacter({
      joints,
      morphTargets,
      mesh,
      skin: this.rig.skin(skin),
      friction: this.#options.friction,
      maxPressure: this.#options.maxPressure,
    });
    const morphs = Array.from(parts.values(), (part) => part.morphs);
    if (morphTargets.length > 0) this.#morphs.set(character, morphs);
    return character;
  }

  /** The engine cannot take triangles out of a body, nor pass cloth from one wearer to another. */
  #remake(parts: Map<Mesh, Part>, garments: Garment[]): void {
    const wornBy = this.#add(parts);
    const cloths: Deformable[] = [];
    try {
      garments.forEach((garment) => cloths.push(this.#putOn(garment, wornBy)));
    } catch (error) {
      [...cloths, wornBy].forEach((made) => made.remove());
      throw error;
    }
    garments.forEach((garment, at) => {
      garment.core?.remove();
      [garment.core, garment.covered] = [cloths[at], undefined];
    });
    this.#character?.remove();
    [this.#character, this.#parts] = [wornBy, parts];
    this.#hideCovered();
  }
}
