// A mesh while it shows cloth or a rope. It keeps its place in the scene, and gets a geometry of its own.

import { BufferAttribute, Matrix3, Matrix4, type BufferGeometry, type Mesh } from "three";
import type { ClothFrame } from "../deformable.js";
import { isSkinned } from "./objects.js";
import type { Panel } from "./pattern.js";
import { bindMatrix, rigidBind, type Bind, type Skin } from "./skin.js";

/** Maps from the world to a geometry. */
export interface Placement {
  points: Matrix4;
  normals: Matrix3;
}

/** WGSL that follows the prelude in gpu-feed.ts. */
export interface Kernel {
  label: string;
  code: string;
}

export abstract class Drawn {
  readonly mesh: Mesh;
  readonly geometry: BufferGeometry;
  /** Those that the simulation changes: positions, normals and, if the mesh has them, tangents. */
  readonly attributes: BufferAttribute[];
  /** Fills them on the GPU. */
  abstract readonly kernel: Kernel;
  abstract readonly invocations: number;
  /** What that reads, of how they are made from the simulated vertices. */
  abstract readonly sources: ArrayBuffer;
  /** What three.js applies to the geometry. */
  readonly #bind: Bind;
  readonly #before: Pick<Mesh, "geometry" | "frustumCulled">;

  constructor({ mesh, geometry, vertices }: Panel, skin: Skin) {
    [this.mesh, this.geometry] = [mesh, geometry];
    this.#before = { geometry: mesh.geometry, frustumCulled: mesh.frustumCulled };
    const sizes = {
      position: 3,
      normal: 3,
      ...(geometry.hasAttribute("tangent") && { tangent: 4 }),
    };
    this.attributes = Object.entries(sizes).map(([name, size]) => {
      const attribute = new BufferAttribute(new Float32Array(size * vertices.length), size);
      geometry.setAttribute(name, attribute);
      return attribute;
    });
    this.#bind = rigidBind(mesh);
    if (isSkinned(mesh)) {
      // It stays skinned, but to one bone, which is simple to undo.
      const [place] = skin.places.subarray(4 * vertices[0]);
      this.#bind = skin.binds[place];
      const bone = mesh.skeleton.bones.findIndex((bone) => bone === this.#bind.object);
      const slots = new Float32Array(4 * vertices.length);
      const weights = slots.map((_, at) => Number(at % 4 === 0));
      geometry.setAttribute("skinIndex", new BufferAttribute(new Uint16Array(slots).fill(bone), 4));
      geometry.setAttribute("skinWeight", new BufferAttribute(weights, 4));
    }
    mesh.geometry = geometry;
  }

  /** `carry` moves the cloth in the world first. */
  placement(carry = new Matrix4()): Placement {
    const toWorld = carry.clone().invert().multiply(bindMatrix(this.#bind));
    // The engine's normals go by the winding, which a mirror reverses.
    const side = Math.sign(toWorld.determinant());
    const normals = new Matrix3().setFromMatrix4(toWorld).transpose().multiplyScalar(side);
    return { points: toWorld.invert(), normals };
  }

  write(frame: ClothFrame, carry?: Matrix4): void {
    this.fill(frame, this.placement(carry));
    this.attributes.forEach((attribute) => (attribute.needsUpdate = true));
    this.#forgetBounds();
  }

  restore(): void {
    Object.assign(this.mesh, this.#before);
    this.#forgetBounds();
    this.geometry.dispose();
  }

  /** What its kernel does, on the CPU. */
  protected abstract fill(frame: ClothFrame, placement: Placement): void;

  /** three.js finds them again when it needs them. */
  #forgetBounds(): void {
    const none = { boundingBox: null, boundingSphere: null };
    Object.assign(this.geometry, none);
    if (isSkinned(this.mesh)) Object.assign(this.mesh, none);
  }
}
