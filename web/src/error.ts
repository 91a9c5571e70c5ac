/** Why a call failed. Later releases may add codes. */
export type ErrorCode =
  /** There is no WebGPU, or no GPU could be opened. */
  | "noAdapter"
  /** The engine's wasm file could not be fetched or compiled. */
  | "load"
  /** The GPU was reset, removed or destroyed. Create a new world. */
  | "deviceLost"
  /** The GPU refused some work, most often for lack of memory. Create a new world. */
  | "gpu"
  /** A value has the wrong type, is not finite or is outside its range, or a key is unknown. */
  | "invalidValue"
  /** An index names a vertex that does not exist. */
  | "indexOutOfRange"
  /** A pin holds no vertex of the cloth. */
  | "emptyPin"
  /** A mesh has no triangle with any area. */
  | "emptyMesh"
  /** Something is past a limit of the engine or of the device. */
  | "tooLarge"
  /** A cloth, rope, collider, stitch or particle set was removed, or belongs to another world. */
  | "removed"
  /** The world was disposed. */
  | "disposed"
  /** The engine stopped: it ran out of memory, or has a bug. Create a new world. */
  | "internal";

/** Every failure of this package. A call that is refused for its input leaves the world as it was. */
export class TaffetaError extends Error {
  override readonly name = "TaffetaError";
  /** For programs. The message is for people, and may change. */
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: { cause?: unknown }) {
    super(message, options);
    this.code = code;
  }
}
