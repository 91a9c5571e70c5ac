// What meshes that are cloth and meshes that are ropes have in common.

import type { Mesh, Object3D } from "three";
import type { Character } from "../character.js";
import type { Deformable } from "../deformable.js";
import type { Numbers } from "../geometry.js";
import type { ClothInput, Inertia, StitchSide } from "../keys.js";
import type { World } from "../world.js";
import type { Body, Garment } from "./body.js";
import type { ThreeCollider } from "./collider.js";
import type { Drawn } from "./drawn.js";
import type { Feed } from "./feed.js";
import { fitted, isRigged, maxDistanceOn, nearestBone } from "./garment.js";
import { GpuFeed, type Backend } from "./gpu-feed.js";
import { Ignored } from "./ignored.js";
import { naming } from "./objects.js";
import type { CheckedOptions, CheckedPin } from "./options.js";
import type { Pattern } from "./pattern.js";
import { enginePin, PinnedVertices, select } from "./pins.js";
import { ReadbackFeed } from "./readback-feed.js";
import { rigidBind } from "./skin.js";
import type { ThreeStitch } from "./stitch.js";

/** @internal What the things of one world share. */
export interface Stage {
  world: World;
  /** Of a renderer that draws with the world's device. */
  backend?: Backend;
  /** With the ropes. */
  cloths: Set<ThreeDeformable>;
  colliders: Set<ThreeCollider>;
  stitches: Set<ThreeStitch>;
}

/** @internal Those that are cloth or a rope, in any world. */
export const clothMeshes = new WeakSet<Mesh>();

type Holding = "pins" | "atJoint" | "skinJoint" | "wornBy";

/** @internal The engine's options that come from objects, or that change later. */
export interface Placed extends Pick<
  ClothInput,
  Holding | "skin" | "maxDistance" | "blend" | "inertia"
> {
  positions: Float32Array;
}

/** @internal How one kind is simulated and drawn. */
export interface Recipe<Core> {
  pattern: Pattern;
  options: Pick<CheckedOptions, Holding | "ignore" | "fit" | "maxDistance">;
  /** `old` is what it will replace in the engine, and takes its settings from. */
  add(placed: Placed, old?: Core): Core;
  draw(core: Core): Drawn[];
}

type Pinned = Deformable & { info(): { pinned: Uint32Array } };

/** A mesh that is cloth or a rope. */
export abstract class ThreeDeformable<Core extends Pinned = Pinned> {
  readonly #object: Object3D;
  readonly #peers: Set<ThreeDeformable>;
  readonly #pattern: Pattern;
  readonly #placed: Placed;
  readonly #garment: Garment<Core>;
  readonly #wearer?: Body;
  /** The engine moves the pins of worn cloth itself. */
  readonly #pins?: PinnedVertices;
  readonly #ignored: Ignored;
  readonly #drawn: Drawn[];
  readonly #feed: Feed;

  /** @internal */
  constructor(stage: Stage, object: Object3D, { pattern, options, add, draw }: Recipe<Core>) {
    [this.#object, this.#peers, this.#pattern] = [object, stage.cloths, pattern];
    const meshes = pattern.panels.map(({ mesh }) => mesh);
    const wearer = (this.#wearer = options.wornBy?.wearerOf(meshes[0], stage.colliders));
    this.#ignored = new Ignored(options.ignore ?? [], wearer);
    const pins = select(options.pins ?? [], pattern, "pin");
    this.#garment = {
      add: (wornBy: Character) => add({ ...this.#placed, wornBy }, this.#garment.core),
    };
    if (wearer) {
      const maxDistance = maxDistanceOn(pattern, options.maxDistance);
      this.#placed = { ...fitted(pattern, pins, wearer, options), maxDistance };
      if (options.fit === "start") this.#garment.pose = wearer.rig.pose();
      wearer.wear(this.#garment, meshes);
    } else {
      const held = pins.map((own, at) => enginePin(own, `pin ${at}`));
      this.#placed = { positions: pattern.positions, pins: held };
      this.#garment.core = add(this.#placed);
    }
    stage.colliders.forEach((collider) => collider.leaveOut(meshes));

    const { pinned } = this.core.info();
    const held = new PinnedVertices(pattern, pinned, pins);
    if (!wearer && pinned.length > 0) this.#pins = held;
    const isLoose = wearer && !isRigged(pattern, wearer);
    const carrier = options.atJoint && rigidBind(options.atJoint);
    const leader = isLoose ? (carrier ?? nearestBone(pattern, pinned, wearer)) : held.leader;
    this.#drawn = draw(this.core);
    this.#feed = stage.backend
      ? new GpuFeed(stage.backend, this.#drawn)
      : new ReadbackFeed(this.#drawn, leader);
    meshes.forEach((mesh) => clothMeshes.add(mesh));
    this.#peers.add(this);
  }

  /**
   * What it is in {@link ThreeWorld.core}, to read it, grab it or change its fabric. Ask each time:
   * a garment gets a new one when another mesh of its wearer becomes cloth.
   */
  get core(): Core {
    return this.#garment.core!;
  }

  /**
   * Starts it again, and leaves all else as it is. Worn cloth starts where its wearer's skin has it.
   * Any other starts at rest in its first shape, where its pins are now.
   */
  reset(): void {
    this.follow();
    this.core.reset();
  }

  /**
   * Stops simulating it, and all that is sewn to it. It keeps its shape and meets nothing. Worn cloth
   * goes on with its wearer's skin, and any other with the middle of its pins.
   */
  sleep(): void {
    this.core.sleep();
  }

  /** Simulates them again, from where they are and with the speed that they have. */
  wake(): void {
    this.core.wake();
  }

  /** Draws worn cloth from 0, where the skin would take it, to 1, as it is simulated. */
  setBlend(blend: number): void {
    naming(this.#object, () => this.core.setBlend(blend));
    this.#placed.blend = blend;
  }

  /** Changes how much of its wearer's motion it feels. What is left out is felt in full. */
  setInertia(inertia: Inertia): void {
    naming(this.#object, () => this.core.setInertia(inertia));
    this.#placed.inertia = { ...inertia };
  }

  /** Frees some or all of the vertices that {@link takeHold}, or a pin with a time or a collider, holds. */
  letGo(vertices?: Numbers): void {
    this.core.letGo(vertices);
  }

  /** Takes it out of its world, and gives the mesh its own geometry back. */
  remove(): void {
    if (!this.#peers.delete(this)) return;
    this.#wearer?.takeOff(this.#garment);
    this.core.remove();
    this.#feed.dispose();
    for (const drawn of this.#drawn) {
      drawn.restore();
      clothMeshes.delete(drawn.mesh);
    }
  }

  /** @internal */
  protected hold(keys: () => CheckedPin): void {
    naming(this.#object, () => {
      const [selected] = select([keys()], this.#pattern, "pin");
      this.core.takeHold(
        enginePin({ ...selected, from: selected.from ?? 0 }, "the pin", this.#wearer),
      );
    });
  }

  /** @internal For a stitch, but for the cloth. */
  side({ ordered, ...keys }: CheckedPin & Pick<StitchSide, "ordered">): Omit<StitchSide, "cloth"> {
    const pattern = this.#pattern;
    const [{ vertices, nearBody }] = naming(this.#object, () => select([keys], pattern, "stitch"));
    // Selecting sorts a list, and adds the twins of its vertices and those that refining put between them.
    const selected = new Set(vertices);
    const listed = keys.vertices?.filter((vertex) => selected.has(vertex));
    const isRefined = pattern.given < pattern.positions.length / 3;
    const isInOrder = ordered !== false && listed !== undefined && !isRefined;
    return { vertices: isInOrder ? listed : vertices, nearBody, ordered: isInOrder };
  }

  /** @internal */
  follow(): void {
    naming(this.#object, () => this.#ignored.applyTo(this.core));
    naming(this.#object, () => this.#pins && this.core.movePins(this.#pins.targets()));
  }

  /** @internal */
  show(): void {
    this.#feed.show(this.core);
  }

  /** @internal */
  wait(): Promise<void> {
    return this.#feed.wait();
  }
}
