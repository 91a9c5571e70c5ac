/// <reference lib="esnext.disposable" preserve="true" />

export { ThreeWorld } from "./world.js";
export type { ThreeCloth } from "./cloth.js";
export type { ThreeCollider } from "./collider.js";
export type { ThreeClothOptions, ThreePin } from "./options.js";
