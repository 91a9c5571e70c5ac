import type { Mesh, Object3D } from "three";
import * as is from "../checks.js";
import type { Cloth } from "../cloth.js";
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
import type { CheckedOptions } from "./options.js";
import { colorsOf, patternOf, refined, uvsOf } from "./pattern.js";
import { PinnedVertices, select } from "./pins.js";
import { ReadbackFeed } from "./readback-feed.js";
import { rigidBind } from "./skin.js";

/** @internal What the things of one world share. */
export interface Stage {
  world: World;
  /** Of a renderer that draws with the world's device. */
  backend?: Backend;
  cloths: Set<ThreeCloth>;
  colliders: Set<ThreeCollider>;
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
  readonly #drawn: Drawn[];
  readonly #feed: Feed;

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
    }));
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
      const held = pins.map(({ vertices, nearBody }) => ({ vertices, nearBody }));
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
    this.#drawn = pattern.panels.map((panel) => new Drawn(panel, pattern, facing));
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
