/// <reference lib="esnext.disposable" preserve="true" />

export { TaffetaError, type ErrorCode } from "./error.js";
export { World, type Stats, type Warning, type WarningCode, type WorldOptions } from "./world.js";
export type { Character, CharacterOptions, Joint } from "./character.js";
export type { Cloth, ClothBuffers, ClothFrame, ClothInfo } from "./cloth.js";
export type { ClothOptions, Fabric, FabricOptions, FabricPreset, Pin } from "./cloth-options.js";
export type { Collider, ColliderOptions } from "./collider.js";
export type { Bind, Box, Mesh, Numbers, Pose, Skin, Vector } from "./geometry.js";
export type { ParticleBuffers, Particles, ParticlesOptions } from "./particles.js";
