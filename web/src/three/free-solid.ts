// A mesh that is a solid with mass. The engine moves it, and it hears of that a frame or two late.

import { Matrix4, Quaternion, Vector3, type Mesh } from "three";
import type { Collider, Impulse, Solid } from "../collider.js";
import type { ColliderInput, SolidState, SolidStateInput } from "../keys.js";
import { table } from "../schema.js";
import type { World } from "../world.js";
import { localPositions, refusal, transform, worldMatrix } from "./objects.js";
import { poseOf, rigidPart } from "./poses.js";
import { solidOf } from "./solid.js";

const solidState = table<SolidState>("SolidStateOptions");

export class FreeSolid {
  readonly mesh: Mesh;
  readonly obstacle: Collider;
  readonly #world: World;
  /** From the mesh's frame to that of the solid. */
  readonly #toSolid: Matrix4;
  readonly #untaken = [new Vector3(), new Vector3()];
  /** The newest state, with the world's time then. */
  #known?: { state: SolidState; time: number };
  /** How often the page has set its state. A read from before the last of those is out of date. */
  #launches = 0;

  constructor(world: World, mesh: Mesh, options: ColliderInput) {
    [this.#world, this.mesh] = [world, mesh];
    const rigid = rigidPart(worldMatrix(mesh));
    const stretch = rigid.clone().invert().multiply(mesh.matrixWorld);
    const solid = solidOf(
      mesh.geometry,
      transform(localPositions(mesh), stretch),
      stretch.determinant() < 0,
    );
    if (!solid || "isInstancedMesh" in mesh) {
      throw refusal(
        "to have a mass, it must be one whole sphere, capsule, cylinder or box of three.js",
      );
    }
    this.#toSolid = solid.offset.clone().invert().multiply(stretch);
    const pose = poseOf(rigid.multiply(solid.offset));
    this.obstacle = world.addCollider({ ...solid.shape, ...options, pose });
  }

  setState(given: SolidStateInput): void {
    const state = solidState(given, "state");
    this.obstacle.setState(state);
    this.#launches++;
    this.#known = { state, time: this.#world.time };
    this.show();
  }

  takeImpulse(): Impulse {
    const [impulse, angularImpulse] = this.#untaken.map((sum) => Float32Array.from(sum));
    this.#untaken.forEach((sum) => sum.set(0, 0, 0));
    return { impulse, angularImpulse };
  }

  /** What takes in a read that begins now. */
  listener(): (solids: Map<Collider, Solid>) => void {
    const [launches, time] = [this.#launches, this.#world.time];
    return (solids) => {
      const state = solids.get(this.obstacle);
      if (!state) return;
      this.#untaken[0].add(vectorOf(state.impulse));
      this.#untaken[1].add(vectorOf(state.angularImpulse));
      if (launches === this.#launches) this.#known = { state, time };
    };
  }

  /** Puts the mesh where its last known speed has taken it by now. */
  show(): void {
    if (!this.#known) return;
    const { position, rotation = [0, 0, 0, 1], velocity, angularVelocity } = this.#known.state;
    const late = Math.max(this.#world.time - this.#known.time, 0);
    const spin = vectorOf(angularVelocity);
    const turn = new Quaternion().setFromAxisAngle(spin.clone().normalize(), spin.length() * late);
    turn.multiply(new Quaternion().fromArray(rotation)).normalize();
    const middle = vectorOf(position).addScaledVector(vectorOf(velocity), late);
    const matrix = new Matrix4()
      .makeRotationFromQuaternion(turn)
      .setPosition(middle)
      .multiply(this.#toSolid);
    if (this.mesh.parent) matrix.premultiply(worldMatrix(this.mesh.parent).clone().invert());
    matrix.decompose(this.mesh.position, this.mesh.quaternion, this.mesh.scale);
  }
}

function vectorOf(numbers: ArrayLike<number> = [0, 0, 0]): Vector3 {
  return new Vector3().fromArray(numbers);
}
