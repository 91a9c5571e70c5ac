import type { Mesh, Object3D, WebGLRenderer } from "three";
import type { WebGPURenderer } from "three/webgpu";
import * as is from "../checks.js";
import { requireCore } from "../device.js";
import { vector, type VectorInput } from "../geometry.js";
import type { ColliderOptions } from "../keys.js";
import { World, type WorldInput, type WorldOptions } from "../world.js";
import { ThreeCloth } from "./cloth.js";
import { ThreeCollider } from "./collider.js";
import { clothMeshes, type Stage } from "./deformable.js";
import type { FreeSolid } from "./free-solid.js";
import type { Backend } from "./gpu-feed.js";
import { meshesIn, nameOf, naming, object3D, refusal } from "./objects.js";
import { clothOptions, type ThreeClothInput, type ThreeClothOptions } from "./options.js";
import { ThreeRope, type ThreeRopeOptions } from "./rope.js";
import { sew } from "./sewing.js";
import { ThreeStitch, type ThreeRopeStitchOptions, type ThreeStitchOptions } from "./stitch.js";

/** For {@link ThreeWorld.addCollider}. */
export interface ThreeColliderOptions extends Pick<ColliderOptions, "friction"> {
  /** The most that it presses on cloth, in Pa: by default 1000 for a skinned body, and else no limit. */
  maxPressure?: number;
  /** Whether a character's meshes leave out the skin that its garments lie close over; false by default. */
  hideCovered?: boolean;
  /** In kg, for a mesh of a sphere, a capsule, a cylinder or a box. The world then moves the mesh. */
  mass?: number;
  /** That one with a `mass` starts with, in m/s. */
  velocity?: VectorInput;
  /** That one with a `mass` starts with, in rad/s about the world's axes. */
  angularVelocity?: VectorInput;
}

const colliderOptions = is.object({
  friction: is.optional(is.number),
  maxPressure: is.optional(is.limit),
  hideCovered: is.optional(is.flag),
  mass: is.optional(is.number),
  velocity: is.optional(vector),
  angularVelocity: is.optional(vector),
});
const withMass = is.withOnly(
  "mass",
  "velocity",
  is.withOnly("mass", "angularVelocity", colliderOptions),
);

/** A world whose cloths, ropes and colliders are objects of three.js. One unit of the scene is a metre. */
export class ThreeWorld {
  /** The world under it, for wind, gravity, statistics, warnings and the loss of the device. */
  readonly core: World;
  readonly #stage: Stage;
  /** The newest read of the solids with mass. */
  #solidsRead?: Promise<void>;

  private constructor(world: World, backend?: Backend) {
    this.core = world;
    this.#stage = { world, backend, cloths: new Set(), colliders: new Set(), stitches: new Set() };
  }

  /**
   * An empty world, for meshes that this renderer draws. It runs on a `WebGPURenderer`'s own device.
   * For WebGL it needs WebGPU too, and reads vertices back.
   */
  static create(
    renderer: WebGLRenderer | WebGPURenderer,
    options?: Omit<WorldInput, "device">,
  ): Promise<ThreeWorld>;
  static create(
    renderer: WebGLRenderer | WebGPURenderer,
    options?: Omit<WorldOptions, "device">,
  ): Promise<ThreeWorld>;
  static async create(
    renderer: WebGLRenderer | WebGPURenderer,
    options: Omit<WorldInput, "device"> = {},
  ): Promise<ThreeWorld> {
    const backend = await backendOf(renderer);
    if (!is.isRecord(options)) throw is.invalid("options", options, "an object");
    if ("device" in options)
      throw refusal("options.device cannot be given: the renderer decides it");
    const device = backend && requireCore(backend.device);
    return new ThreeWorld(await World.create({ ...options, device }), backend);
  }

  /**
   * Turns a mesh into cloth, or all meshes of a group into one. It starts at rest, in the shape and
   * place that it has now. It is no longer part of any collider.
   */
  addCloth(object: Object3D, options?: ThreeClothInput): ThreeCloth;
  addCloth(object: Object3D, options?: ThreeClothOptions): ThreeCloth;
  addCloth(object: Object3D, options: ThreeClothInput = {}): ThreeCloth {
    return naming(object3D(object, "the cloth"), () => {
      const { pattern, ...checked } = clothOptions(options, "options");
      if (pattern === undefined) return new ThreeCloth(this.#stage, object, checked);
      const [mesh, { geometry }] = [object as Mesh, object as Mesh];
      const colliders = checked.wornBy ? [checked.wornBy] : [...this.#stage.colliders];
      const around = colliders.flatMap((it) => it.body()).filter((it) => it !== mesh);
      try {
        return new ThreeCloth(this.#stage, mesh, sew(mesh, around, { ...checked, pattern }));
      } catch (error) {
        if (geometry) mesh.geometry = geometry;
        throw error;
      }
    });
  }

  /**
   * Adds a rope, or many strands such as hair, and gives a mesh their tubes as its geometry. It starts
   * still, along its points, where the mesh is now.
   */
  addRope(mesh: Object3D, options: ThreeRopeOptions): ThreeRope {
    return naming(
      object3D(mesh, "the mesh of addRope(mesh, options)"),
      () => new ThreeRope(this.#stage, mesh, options),
    );
  }

  /** Sews vertices of one cloth or rope, or of two, together from the next advance on. */
  addStitch(options: ThreeStitchOptions): ThreeStitch;
  addStitch(options: ThreeRopeStitchOptions): ThreeStitch;
  addStitch(options: ThreeRopeStitchOptions): ThreeStitch {
    return new ThreeStitch(this.#stage, options);
  }

  /**
   * Makes an object and the visible meshes below it a collider, which follows them from now on.
   * Skinned meshes, with what hangs on their bones, can wear cloth.
   */
  addCollider(object: Object3D, options?: ThreeColliderOptions): ThreeCollider;
  addCollider(object: Object3D, options?: Pick<ColliderOptions, "friction">): ThreeCollider;
  addCollider(object: Object3D, options: ThreeColliderOptions = {}): ThreeCollider {
    const all = meshesIn(object3D(object, "the collider"));
    // One that is still empty may be about to become a rope, or a pattern's cloth.
    const isEmpty = (mesh: Mesh) => mesh !== object && !mesh.geometry.hasAttribute("position");
    const meshes = all.filter((mesh) => !clothMeshes.has(mesh) && !isEmpty(mesh));
    if (meshes.length === 0)
      throw refusal(`${nameOf(object)} has no visible mesh that is not cloth`);
    const checked = withMass(options, "options");
    return new ThreeCollider(this.core, this.#stage.colliders, { object, meshes, ...checked });
  }

  /**
   * Takes pins and colliders to where their objects are now, advances as {@link World.advance} does,
   * and updates the meshes. Call it in each frame, after you move things and before you render.
   */
  advance(elapsed: number): number {
    const { cloths, colliders, stitches } = this.#stage;
    [...colliders, ...cloths, ...stitches].forEach((each) => each.follow());
    const ticks = this.core.advance(elapsed);
    cloths.forEach((cloth) => cloth.show());
    const solids = this.#solids();
    if (solids.length > 0 && ticks > 0) {
      const listeners = solids.map((solid) => solid.listener());
      // A read fails only with its world, whose next call says why.
      this.#solidsRead = this.core.readSolids().then(
        (all) => listeners.forEach((hear) => hear(all)),
        () => {},
      );
    }
    solids.forEach((solid) => solid.show());
    return ticks;
  }

  /** Resolves once the GPU has caught up, and the meshes show the last advance, with WebGL too. */
  async wait(): Promise<void> {
    await Promise.all([
      this.core.wait(),
      this.#solidsRead,
      ...Array.from(this.#stage.cloths, (cloth) => cloth.wait()),
    ]);
    this.#solids().forEach((solid) => solid.show());
  }

  /** Gives every mesh its own geometry back, and frees the world. A second call does nothing. */
  dispose(): void {
    this.core.dispose();
    [...this.#stage.colliders, ...this.#stage.cloths].forEach((each) => each.remove());
  }

  /** The same as {@link dispose}, for `using`. */
  [Symbol.dispose](): void {
    this.dispose();
  }

  #solids(): FreeSolid[] {
    return [...this.#stage.colliders].flatMap(({ solid }) => solid ?? []);
  }
}

/** None for a renderer that draws with WebGL. */
async function backendOf(renderer: unknown): Promise<Backend | undefined> {
  if (!is.isRecord(renderer) || !(renderer.isWebGLRenderer || renderer.isWebGPURenderer)) {
    throw is.invalid("the renderer", renderer, "a WebGLRenderer or a WebGPURenderer");
  }
  if (renderer.isWebGLRenderer) return undefined;
  // Only then is it known whether it has fallen back to WebGL.
  await (renderer as unknown as WebGPURenderer).init();
  const backend = renderer.backend as Backend;
  return backend.isWebGPUBackend ? backend : undefined;
}
