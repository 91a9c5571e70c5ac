import { Vector3, type InstancedMesh, type Mesh, type Object3D } from "three";
import type { Character } from "../character.js";
import type { Collider, ColliderForces, Impulse } from "../collider.js";
import { TaffetaError } from "../error.js";
import type { ColliderInput, Pin, SolidStateInput } from "../keys.js";
import type { World } from "../world.js";
import { Body, type BodyOptions } from "./body.js";
import { FreeSolid } from "./free-solid.js";
import { isSkinned, lineage, nameOf, naming, refusal, rootBone } from "./objects.js";
import { Prop } from "./prop.js";

/** @internal */
export type Mass = Pick<ColliderInput, "mass" | "velocity" | "angularVelocity">;

/** An object and all below it, as cloth meets them. From {@link ThreeWorld.addCollider}. */
export class ThreeCollider {
  readonly #object: Object3D;
  readonly #peers: Set<ThreeCollider>;
  readonly #bodies: Body[] = [];
  #props: Prop[] = [];
  #meshes: Mesh[];
  /** @internal In place of any other part, if it has a mass. */
  readonly solid?: FreeSolid;

  /** @internal It joins `peers` until it is removed. */
  constructor(
    world: World,
    peers: Set<ThreeCollider>,
    {
      object,
      meshes,
      hideCovered,
      ...options
    }: { object: Object3D; meshes: Mesh[] } & BodyOptions & Mass,
  ) {
    [this.#object, this.#peers, this.#meshes] = [object, peers, meshes];
    if (options.mass !== undefined) {
      this.solid = naming(object, () => {
        if (meshes.length > 1 || meshes[0] !== object)
          throw refusal("to have a mass, it must be a single mesh");
        return new FreeSolid(world, meshes[0], options);
      });
      peers.add(this);
      return;
    }
    const { friction, maxPressure } = options;
    const roots = new Map(meshes.map((mesh) => [mesh, naming(mesh, () => rootBone(mesh))]));
    const skeletons = new Set(meshes.filter(isSkinned).map((mesh) => roots.get(mesh)));
    const isInBody = (mesh: Mesh) => skeletons.has(roots.get(mesh)) && !("isInstancedMesh" in mesh);
    try {
      for (const root of skeletons) {
        const parts = meshes.filter((mesh) => roots.get(mesh) === root && isInBody(mesh));
        this.#bodies.push(new Body(world, root!, parts, { friction, maxPressure, hideCovered }));
      }
      for (const mesh of meshes.filter((mesh) => !isInBody(mesh))) {
        naming(mesh, () => {
          for (const instance of instancesOf(mesh)) {
            this.#props.push(new Prop(world, mesh, { friction, maxPressure }, instance));
          }
        });
      }
    } catch (error) {
      this.remove();
      throw error;
    }
    peers.add(this);
  }

  /**
   * Declares that its move since the last advance was a jump, as in a respawn. Call it after you
   * move it. It sweeps nothing along, and what it wears arrives unshaken.
   */
  teleport(): void {
    if (this.solid)
      throw refusal(`${nameOf(this.#object)} has a mass; put it elsewhere with setState`);
    this.#bodies.forEach((body) => naming(body.root, () => body.teleport()));
    this.#props.forEach((prop) => naming(prop.mesh, () => prop.teleport()));
  }

  /**
   * What cloth and particles exerted on all its parts in the newest tick, with the torque about the
   * object's position. The world must have `measureForces`.
   */
  async readForces(): Promise<ColliderForces> {
    const centre = this.#object.getWorldPosition(new Vector3());
    const [force, torque] = [new Vector3(), new Vector3()];
    const add = async (part: Collider | Character) => {
      const place = this.solid ? centre.toArray() : part.place.position;
      const arm = new Vector3().fromArray(place as ArrayLike<number>).sub(centre);
      const own = await part.readForces();
      const push = new Vector3().fromArray(own.force);
      force.add(push);
      torque.add(new Vector3().fromArray(own.torque)).add(arm.cross(push));
    };
    await Promise.all(this.obstacles().map(add));
    return { force: Float32Array.from(force), torque: Float32Array.from(torque) };
  }

  /**
   * Puts one with a `mass`, and its mesh, in a state at once. A page with a rigid-body engine of its own
   * does this in each frame.
   */
  setState(state: SolidStateInput): void {
    naming(this.#object, () => this.#withMass().setState(state));
  }

  /** For one with a `mass`: all that has been read back since this was last called. It does not wait. */
  takeImpulse(): Impulse {
    return naming(this.#object, () => this.#withMass().takeImpulse());
  }

  /** Takes it out of its world. The pins of what it wears stay where they are. */
  remove(): void {
    [...this.#bodies, ...this.#props].forEach((part) => part.remove());
    this.solid?.obstacle.remove();
    this.#peers.delete(this);
  }

  /** @internal */
  follow(): void {
    this.#bodies.forEach((body) => naming(body.root, () => body.follow()));
    this.#props.forEach((prop) => naming(prop.mesh, () => prop.follow()));
  }

  /** @internal For meshes that have become cloth. */
  leaveOut(meshes: Mesh[]): void {
    this.#bodies.forEach((body) => body.leaveOut(meshes));
    this.#props.filter(({ mesh }) => meshes.includes(mesh)).forEach((prop) => prop.remove());
    this.#props = this.#props.filter(({ mesh }) => !meshes.includes(mesh));
    this.#meshes = this.#meshes.filter((mesh) => !meshes.includes(mesh));
  }

  /** @internal What stands for it in the engine now. */
  obstacles(): (Collider | Character)[] {
    const parts = this.#peers.has(this) ? [...this.#bodies, ...this.#props, this.solid] : [];
    return parts.flatMap((part) => part?.obstacle ?? []);
  }

  /** @internal What a pin goes with: its part that has this bone or mesh, or else its only part. */
  frameOf(joint: Object3D | undefined, pin: string): Pick<Pin, "collider" | "joint"> {
    const name = `the collider of ${pin} (${nameOf(this.#object)})`;
    if (!this.#peers.has(this)) throw new TaffetaError("removed", `${name} was removed`);
    if (this.solid && !joint) return { collider: this.solid.obstacle };
    const bodies = this.#bodies.filter(({ root }) => !joint || lineage(joint).includes(root));
    const props = this.#props.filter(({ mesh }) => !joint || mesh === joint);
    if (bodies.length + props.length !== 1) {
      throw refusal(
        joint
          ? `${name} has no bone or single mesh ${nameOf(joint)}`
          : `${name} has several parts; give one as the pin's joint`,
      );
    }
    if (props.length > 0) return { collider: props[0].obstacle };
    // Only joints move a body.
    return { collider: bodies[0].obstacle, joint: bodies[0].placeOf(joint ?? bodies[0].root, pin) };
  }

  /** @internal What a pattern is sewn around. */
  body(): Mesh[] {
    return this.#meshes.filter((mesh) => !("isInstancedMesh" in mesh));
  }

  /** @internal */
  wearerOf(garment: Mesh, among: Set<ThreeCollider>): Body {
    const name = `wornBy (${nameOf(this.#object)})`;
    if (!among.has(this)) {
      throw new TaffetaError("removed", `${name} was removed, or belongs to another world`);
    }
    const own = this.#bodies.find(({ root }) => root === rootBone(garment));
    if (own || this.#bodies.length === 1) return own ?? this.#bodies[0];
    throw refusal(
      this.#bodies.length === 0
        ? `${name} has no SkinnedMesh. Leave wornBy out, and pins follow their own mesh`
        : `${name} has ${this.#bodies.length} skeletons. Give the wearer a collider of its own`,
    );
  }

  #withMass(): FreeSolid {
    if (!this.solid) throw refusal("this call is for a collider that was added with a mass");
    return this.solid;
  }
}

function instancesOf(mesh: Mesh): (number | undefined)[] {
  if ("isBatchedMesh" in mesh) throw refusal("a BatchedMesh cannot be a collider");
  const { isInstancedMesh, count } = mesh as InstancedMesh;
  return isInstancedMesh ? Array.from({ length: count }, (_, at) => at) : [undefined];
}
