/// <reference lib="esnext.disposable" preserve="true" />

export { TaffetaError, type ErrorCode } from "./error.js";
export { World } from "./world.js";
export type { Stats, Warning, WarningCode, WorldInput, WorldOptions } from "./world.js";
export type { Character } from "./character.js";
export type { Cloth, ClothInfo, Fabric } from "./cloth.js";
export type { ClothBuffers, ClothForces, ClothFrame, Torn } from "./deformable.js";
export type { Collider, ColliderForces, Impulse, Solid } from "./collider.js";
export type { Environment } from "./environment.js";
export type { Numbers, QuaternionInput, Vector, VectorInput } from "./geometry.js";
export type {
  Bind,
  Box,
  FabricOptions,
  FabricPreset,
  Joint,
  Mesh,
  Pin,
  Pose,
  Region,
  Skin,
} from "./keys.js";
export type { CharacterOptions, ClothOptions, ColliderOptions, ParticlesOptions } from "./keys.js";
export type { CharacterInput, ClothInput, ColliderInput, ParticlesInput } from "./keys.js";
export type { IgnoreOptions, Inertia, MorphTarget } from "./keys.js";
export type { BoxInput, PinInput, PoseInput, RegionInput } from "./keys.js";
export type { ParticleBuffers, Particles } from "./particles.js";
export type { StitchInput, StitchOptions, StitchSide, StitchSideInput } from "./keys.js";
export type { Stitch } from "./stitch.js";
export type { RopeInput, RopeOptions, SolidState, SolidStateInput } from "./keys.js";
export type { Rope, RopeInfo, RopeStitchInput, RopeStitchSide } from "./rope.js";
