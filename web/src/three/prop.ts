// A mesh without a skin, or one instance of it, as a collider.

import { Matrix4 } from "three";
import type { BufferAttribute, InstancedMesh, Mesh } from "three";
import type { Collider } from "../collider.js";
import type { ColliderOptions, Pose } from "../keys.js";
import type { World } from "../world.js";
import { localPositions, transform, trianglesOf, worldMatrix } from "./objects.js";
import { poseOf, rigidPart } from "./poses.js";
import { solidOf } from "./solid.js";

/** A smaller change of scale is rounding, as a share of it. */
const SAME_SCALE = 1e-4;

/** The engine's colliders only move and turn, so the rest of a matrix goes into their shapes. */
interface Parts {
  rigid: Matrix4;
  stretch: Matrix4;
}

type Surface = Pick<ColliderOptions, "friction" | "maxPressure">;

export class Prop {
  readonly mesh: Mesh;
  readonly #instance?: number;
  readonly #add: (options: ColliderOptions) => Collider;
  #collider: Collider;
  /** Of a solid, from the mesh. */
  #offset?: Matrix4;
  /** What the collider's shape was made from. */
  #stretch: Matrix4;
  #revision: string;
  #positions: Float32Array;

  constructor(world: World, mesh: Mesh, surface: Surface, instance?: number) {
    [this.mesh, this.#instance] = [mesh, instance];
    this.#add = (options) => world.addCollider({ ...options, ...surface });
    const { rigid, stretch } = this.#parts();
    [this.#stretch, this.#revision] = [stretch, this.#presentRevision()];
    this.#positions = transform(localPositions(mesh), stretch);
    const solid = solidOf(mesh.geometry, this.#positions, stretch.determinant() < 0);
    this.#offset = solid?.offset;
    this.#collider = this.#add({ ...(solid?.shape ?? this.#asMesh()), pose: this.#pose(rigid) });
  }

  get obstacle(): Collider {
    return this.#collider;
  }

  follow(): void {
    const { rigid, stretch } = this.#parts();
    const revision = this.#presentRevision();
    const slack = SAME_SCALE * this.#stretch.getMaxScaleOnAxis();
    const isSame = (entry: number, at: number) => Math.abs(entry - stretch.elements[at]) <= slack;
    if (revision !== this.#revision || !this.#stretch.elements.every(isSame)) {
      const positions = transform(localPositions(this.mesh), stretch);
      if (this.#offset) {
        // A solid cannot change its shape, so from here on its triangles stand in for it.
        const triangles = this.#add({ ...this.#asMesh(), pose: poseOf(rigid) });
        this.#collider.remove();
        [this.#collider, this.#offset] = [triangles, undefined];
      }
      this.#collider.deform(positions);
      [this.#stretch, this.#revision, this.#positions] = [stretch, revision, positions];
    }
    this.#collider.move(this.#pose(rigid));
  }

  teleport(): void {
    this.#collider.teleport(this.#pose(this.#parts().rigid));
  }

  remove(): void {
    this.#collider.remove();
  }

  #asMesh(): ColliderOptions {
    return { mesh: { positions: this.#positions, triangles: trianglesOf(this.mesh.geometry) } };
  }

  #pose(rigid: Matrix4): Pose {
    return poseOf(this.#offset ? rigid.clone().multiply(this.#offset) : rigid);
  }

  /** Changes when the page changes the mesh's vertices. */
  #presentRevision(): string {
    const { geometry, morphTargetInfluences } = this.mesh;
    const position = geometry.attributes.position as BufferAttribute & { data?: BufferAttribute };
    return [geometry.id, (position?.data ?? position)?.version, morphTargetInfluences].join();
  }

  #parts(): Parts {
    const matrix = new Matrix4();
    if (this.#instance !== undefined)
      (this.mesh as InstancedMesh).getMatrixAt(this.#instance, matrix);
    const rigid = rigidPart(matrix.premultiply(worldMatrix(this.mesh)));
    return { rigid, stretch: rigid.clone().invert().multiply(matrix) };
  }
}
