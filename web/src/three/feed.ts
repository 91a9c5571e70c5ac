import type { Cloth } from "../cloth.js";

/** Brings a cloth's vertices to its meshes. */
export interface Feed {
  /** After the world has advanced. */
  show(cloth: Cloth): void;
  /** Resolves once the meshes have what was last shown. */
  wait(): Promise<void>;
  dispose(): void;
}
