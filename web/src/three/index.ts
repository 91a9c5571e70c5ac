/// <reference lib="esnext.disposable" preserve="true" />

export { ThreeWorld, type ThreeColliderOptions } from "./world.js";
export type { ThreeCloth } from "./cloth.js";
export type { ThreeCollider } from "./collider.js";
export type { ThreeClothInput, ThreeClothOptions, ThreePin, ThreeRegion } from "./options.js";
export type { ThreeSelection } from "./options.js";
export type { ThreeRope, ThreeRopeOptions, ThreeRopePin } from "./rope.js";
export type { ThreeRopeStitchOptions, ThreeRopeStitchSide } from "./stitch.js";
export type { ThreeStitch, ThreeStitchOptions, ThreeStitchSide } from "./stitch.js";
