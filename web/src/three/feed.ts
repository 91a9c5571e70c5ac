import type { Deformable } from "../deformable.js";

/** Brings the vertices of a cloth or a rope to its meshes. */
export interface Feed {
  /** After the world has advanced. */
  show(cloth: Deformable): void;
  /** Resolves once the meshes have what was last shown. */
  wait(): Promise<void>;
  dispose(): void;
}
