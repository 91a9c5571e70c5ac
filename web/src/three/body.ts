// The meshes that one skeleton moves, as a character.

import type { Mesh, Object3D } from "three";
import type { Character } from "../character.js";
import type { ClothOptions } from "../cloth-options.js";
import type { Cloth } from "../cloth.js";
import type { World } from "../world.js";
import { naming, refusal } from "./objects.js";
import { Rig } from "./rig.js";
import { joined, surfaceOf, type Surface } from "./surface.js";

/** Worn cloth. It is made again whenever its wearer is. */
export interface Garment {
  options: ClothOptions;
  cloth?: Cloth;
}

export class Body {
  readonly root: Object3D;
  readonly rig: Rig;
  readonly #world: World;
  readonly #friction?: number;
  readonly #garments = new Set<Garment>();
  #parts: Map<Mesh, Surface>;
  #character?: Character;

  constructor(world: World, root: Object3D, meshes: Mesh[], friction?: number) {
    [this.#world, this.root, this.#friction] = [world, root, friction];
    this.#parts = new Map(meshes.map((mesh) => [mesh, naming(mesh, () => surfaceOf(mesh))]));
    this.rig = new Rig([...this.#parts.values()].flatMap(({ skin }) => skin.binds));
    this.#character = this.#add(this.#parts);
  }

  follow(): void {
    this.#character?.pose(this.rig.pose());
  }

  /** Puts on a garment that is made of these meshes. If that fails, nothing has changed. */
  wear(garment: Garment, meshes: Mesh[]): void {
    const parts = this.#without(meshes);
    if (parts.size === 0) throw refusal("its wearer has no other mesh, so it has no body");
    if (parts.size < this.#parts.size) {
      this.#remake(parts, [...this.#garments, garment]);
    } else {
      garment.cloth = this.#world.addCloth({ ...garment.options, wornBy: this.#character });
    }
    this.#garments.add(garment);
  }

  takeOff(garment: Garment): void {
    this.#garments.delete(garment);
  }

  leaveOut(meshes: Mesh[]): void {
    const parts = this.#without(meshes);
    if (parts.size === 0) this.remove();
    else if (parts.size < this.#parts.size) this.#remake(parts, [...this.#garments]);
  }

  remove(): void {
    this.#character?.remove();
    [this.#character, this.#parts] = [undefined, new Map()];
  }

  #without(meshes: Mesh[]): Map<Mesh, Surface> {
    return new Map([...this.#parts].filter(([mesh]) => !meshes.includes(mesh)));
  }

  #add(parts: Map<Mesh, Surface>): Character {
    const { skin, ...mesh } = joined([...parts.values()]);
    const { joints } = this.rig;
    return this.#world.addCharacter({
      joints,
      mesh,
      skin: this.rig.skin(skin),
      friction: this.#friction,
    });
  }

  /** The engine cannot take triangles out of a body, nor pass cloth from one wearer to another. */
  #remake(parts: Map<Mesh, Surface>, garments: Garment[]): void {
    const wornBy = this.#add(parts);
    const cloths: Cloth[] = [];
    try {
      for (const { options, cloth } of garments) {
        const { fabric, quality } = cloth?.info() ?? options;
        cloths.push(this.#world.addCloth({ ...options, fabric, quality, wornBy }));
      }
    } catch (error) {
      [...cloths, wornBy].forEach((made) => made.remove());
      throw error;
    }
    garments.forEach((garment, at) => {
      garment.cloth?.remove();
      garment.cloth = cloths[at];
    });
    this.#character?.remove();
    [this.#character, this.#parts] = [wornBy, parts];
  }
}
