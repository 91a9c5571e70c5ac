import type { Mesh, Object3D } from "three";
import * as is from "../checks.js";
import type { Cloth } from "../cloth.js";
import type { Numbers } from "../geometry.js";
import type { Inertia, StitchSide } from "../keys.js";
import type { World } from "../world.js";
import type { Body, Garment } from "./body.js";
import type { ThreeCollider } from "./collider.js";
import { uncover } from "./covered.js";
import { Drawn, normalsOf } from "./drawn.js";
import type { Feed } from "./feed.js";
import { fitted, isRigged, maxDistanceOn, nearestBone } from "./garment.js";
import { GpuFeed, type Backend } from "./gpu-feed.js";
import { Ignored } from "./ignored.js";
import { isMesh, meshesIn, nameOf, naming, refusal, rootBone, trianglesOf } from "./objects.js";
import { pin, type CheckedOptions, type CheckedPin, type ThreeClothInput } from "./options.js";
import { colorsOf, patternOf, refined, separable, uvsOf } from "./pattern.js";
import { enginePin, PinnedVertices, select, type SelectedPin } from "./pins.js";
import { ReadbackFeed } from "./readback-feed.js";
import { rigidBind } from "./skin.js";
import type { ThreeStitch } from "./stitch.js";

/** @internal What the things of one world share. */
export interface Stage {
  world: World;
  /** Of a renderer that draws with the world's device. */
  backend?: Backend;
  cloths: Set<ThreeCloth>;
  colliders: Set<ThreeCollider>;
  stitches: Set<ThreeStitch>;
}

/** @internal In any world. */
export const clothMeshes = new WeakSet<Mesh>();

/** A mesh that is cloth, from {@link ThreeWorld.addCloth}. */
export class ThreeCloth {
  readonly #object: Object3D;
  readonly #peers: Set<ThreeCloth>;
  readonly #garment: Garment;
  readonly #wearer?: Body;
  /** The engine moves the pins of worn cloth itself. */
  readonly #pins?: PinnedVertices;
  readonly #ignored: Ignored;
  readonly #isRefined: boolean;
  readonly #drawn: Drawn[];
  readonly #feed: Feed;
  readonly #select: (keys: CheckedPin, kind: "pin" | "stitch") => SelectedPin;

  /** @internal */
  constructor(stage: Stage, object: Object3D, options: CheckedOptions) {
    [this.#object, this.#peers] = [object, stage.cloths];
    const {
      pins: given = [],
      regions: parts = [],
      wornBy,
      atJoint,
      skinJoint,
      ignore = [],
      refine,
      ...own
    } = options;
    const meshes = meshesFor(object);
    const wearer = (this.#wearer = wornBy?.wearerOf(meshes[0], stage.colliders));
    this.#ignored = new Ignored(ignore, wearer);
    meshes.forEach(uncover);
    let pattern = patternOf(meshes);
    if (refine) {
      if (own.edgeLength === undefined)
        throw refusal("options.refine needs options.edgeLength too");
      pattern = refined(pattern, own.edgeLength);
    }
    const { positions, triangles } = pattern;
    this.#isRefined = pattern.given < positions.length / 3;
    const isPainted = is.isRecord(own.maxDistance) && "painted" in own.maxDistance;
    const readsColors = isPainted || [...given, ...parts].some(({ color }) => color !== undefined);
    const colors = readsColors ? colorsOf(pattern) : undefined;
    const mesh = { positions, triangles, uvs: uvsOf(pattern), colors };
    const pins = select(given, pattern, mesh, "pin");
    const regions = select(parts, pattern, mesh, "region").map(({ vertices, nearBody }, at) => ({
      vertices,
      nearBody,
      restScale: parts[at].restScale,
      fabric: parts[at].fabric,
      pressure: parts[at].pressure,
      tearStrain: parts[at].tearStrain,
    }));
    this.#select = (keys, kind) => {
      const painted = keys.color === undefined ? undefined : (colors ?? colorsOf(pattern));
      return select([keys], pattern, { ...mesh, colors: painted }, kind)[0];
    };
    const settings = { ...own, regions };
    if (wearer) {
      const { positions, ...worn } = fitted(pattern, pins, wearer, {
        fit: settings.fit,
        atJoint,
        skinJoint,
      });
      const maxDistance = maxDistanceOn(pattern, settings.maxDistance);
      this.#garment = {
        options: { ...settings, ...worn, maxDistance, mesh: { ...mesh, positions } },
        pose: settings.fit === "start" ? wearer.rig.pose() : undefined,
      };
      wearer.wear(this.#garment, meshes);
    } else {
      const held = pins.map((own, at) => enginePin(own, `pin ${at}`));
      const options = { ...settings, mesh, pins: held };
      this.#garment = { options, cloth: stage.world.addCloth(options) };
    }
    stage.colliders.forEach((collider) => collider.leaveOut(meshes));

    const { pinned } = this.core.info();
    const held = new PinnedVertices(pattern, pinned, pins);
    if (!wearer && pinned.length > 0) this.#pins = held;
    const isLoose = wearer && !isRigged(pattern, wearer);
    const carrier = atJoint && rigidBind(atJoint);
    const leader = isLoose ? (carrier ?? nearestBone(pattern, pinned, wearer)) : held.leader;
    const facing = normalsOf(pattern);
    const panels = this.core.buffers().roomToTear ? separable(pattern) : pattern.panels;
    this.#drawn = panels.map((panel) => new Drawn(panel, pattern, facing));
    this.#feed = stage.backend
      ? new GpuFeed(stage.backend, this.#drawn)
      : new ReadbackFeed(this.#drawn, leader);
    meshes.forEach((mesh) => clothMeshes.add(mesh));
    this.#peers.add(this);
  }

  /**
   * The cloth in {@link ThreeWorld.core}, to change its fabric, grab it or read it. Ask each time:
   * a garment gets a new one when another mesh of its wearer becomes cloth.
   */
  get core(): Cloth {
    return this.#garment.cloth!;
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
    this.#garment.options.blend = blend;
  }

  /** Changes how much of its wearer's motion it feels. What is left out is felt in full. */
  setInertia(inertia: Inertia): void {
    naming(this.#object, () => this.core.setInertia(inertia));
    this.#garment.options.inertia = { ...inertia };
  }

  /**
   * Pins vertices where they are in the next tick: in the world, on a `collider`, or on the cloth's
   * wearer. They are held until they are {@link letGo} or it is reset.
   */
  takeHold(options: NonNullable<ThreeClothInput["pins"]>[number]): void {
    naming(this.#object, () => {
      const selected = this.#select(pin(options, "pin"), "pin");
      this.core.takeHold(
        enginePin({ ...selected, from: selected.from ?? 0 }, "the pin", this.#wearer),
      );
    });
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

  /** @internal For a stitch, but for the cloth. */
  side({ ordered, ...keys }: CheckedPin & Pick<StitchSide, "ordered">): Omit<StitchSide, "cloth"> {
    const { vertices, nearBody } = naming(this.#object, () => this.#select(keys, "stitch"));
    // Selecting sorts a list, and adds the twins of its vertices and those that refining put between them.
    const selected = new Set(vertices);
    const listed = keys.vertices?.filter((vertex) => selected.has(vertex));
    const isInOrder = ordered !== false && listed !== undefined && !this.#isRefined;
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

/** A mesh alone, or all in a group, as which a glTF mesh of several materials is loaded. */
function meshesFor(object: Object3D): Mesh[] {
  const meshes = isMesh(object) ? [object] : meshesIn(object);
  for (const mesh of meshes) {
    const it = mesh === object ? "it" : nameOf(mesh);
    if (clothMeshes.has(mesh)) throw refusal(`${it} is cloth already`);
    if ("isInstancedMesh" in mesh || "isBatchedMesh" in mesh) {
      throw refusal(`${it} is instanced or batched, but each cloth needs a mesh of its own`);
    }
    // Refuses a skinned mesh that has no bones.
    rootBone(mesh);
  }
  const drawn = meshes.filter(({ geometry }) => trianglesOf(geometry).length > 0);
  if (drawn.length === 0) throw refusal("it has no mesh with triangles");
  return drawn;
}
