// Runs in the page: small things to put in a world, and ways to look at them.

export const translation = (x, y, z) => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, y, z, 1];

export const grid = (side = 1, vertices = 6) => ({
  size: [side, side],
  vertices: [vertices, vertices],
});

/** Upright, from y = 0.5 down, and pinned along its top. */
export const curtain = (changes) => ({
  grid: grid(),
  rotate: [90, 0, 0],
  pins: [{ top: 0 }],
  selfCollision: false,
  ...changes,
});

/** A level square of two triangles. */
export const square = (half, y = 0) => ({
  positions: [-half, y, -half, half, y, -half, -half, y, half, half, y, half],
  triangles: [0, 2, 3, 0, 3, 1],
});

/** A plate that follows the second of two joints, 1 m up. */
export const puppet = () => ({
  joints: [{ rest: translation(0, 0, 0) }, { parent: 0, rest: translation(0, 1, 0) }],
  mesh: square(0.2, 1),
  skin: {
    binds: [{ joint: 1, inverse: translation(0, -1, 0) }],
    weights: { binds: new Uint16Array(16), shares: Array(4).fill([1, 0, 0, 0]).flat() },
  },
});

export const points = (floats) =>
  Array.from({ length: floats.length / 3 }, (_, at) => [...floats.subarray(3 * at, 3 * at + 3)]);

export const vertices = async (cloth) => points((await cloth.read()).positions);

/** What a call throws or rejects with. */
export async function failure(call) {
  try {
    await call();
    return { code: "none", message: "it did not fail" };
  } catch (error) {
    const isOurs = error instanceof window.taffeta.TaffetaError && error instanceof Error;
    return { code: isOurs ? error.code : "foreign", message: error.message };
  }
}

export const newDevice = async () => (await navigator.gpu.requestAdapter()).requestDevice();
