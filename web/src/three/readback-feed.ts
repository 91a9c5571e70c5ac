// For WebGL: vertices come back to the CPU a frame or two late, and nothing waits for them.

import { Matrix4 } from "three";
import type { ClothFrame, Deformable } from "../deformable.js";
import type { Drawn } from "./drawn.js";
import type { Feed } from "./feed.js";
import { bindMatrix, type Bind } from "./skin.js";

/** Enough for a new frame in every frame. A GPU that is further behind is not given more. */
const MOST_READS = 4;

export class ReadbackFeed implements Feed {
  readonly #meshes: Drawn[];
  readonly #leader?: Bind;
  readonly #reads = new Set<Promise<void>>();
  #newest?: { frame: ClothFrame; serial: number; toLeader: Matrix4 };
  #serial = 0;
  /** Asks for a frame that there was no room for. */
  #skipped?: () => void;
  #isDisposed = false;

  /** A late frame is moved as `leader` has moved since, so that the cloth stays on its pins. */
  constructor(meshes: Drawn[], leader?: Bind) {
    [this.#meshes, this.#leader] = [meshes, leader];
  }

  show(cloth: Deformable): void {
    const toLeader = this.#leaderMatrix().invert();
    const serial = ++this.#serial;
    this.#skipped = () => {
      this.#skipped = undefined;
      const keep = (frame: ClothFrame) => {
        if (serial > (this.#newest?.serial ?? 0)) this.#newest = { frame, serial, toLeader };
      };
      // A read fails only with its world, whose next call says why.
      const read = cloth.read().then(keep, () => {});
      this.#reads.add(read);
      void read.then(() => this.#reads.delete(read));
    };
    if (this.#reads.size < MOST_READS) this.#skipped();
    this.#draw();
  }

  async wait(): Promise<void> {
    this.#skipped?.();
    await Promise.all(this.#reads);
    this.#draw();
  }

  dispose(): void {
    this.#isDisposed = true;
  }

  #leaderMatrix(): Matrix4 {
    const matrix = this.#leader && bindMatrix(this.#leader);
    return matrix?.determinant() ? matrix : new Matrix4();
  }

  #draw(): void {
    if (!this.#newest || this.#isDisposed) return;
    const { frame, toLeader } = this.#newest;
    const carry = this.#leaderMatrix().multiply(toLeader);
    this.#meshes.forEach((drawn) => drawn.write(frame, carry));
  }
}
