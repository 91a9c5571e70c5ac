// Shared with the viewer's own page, which is served without a build step.

/**
 * Why this browser cannot show a scene, if it cannot.
 * @returns {Promise<string | undefined>}
 */
export async function whyNoWebGpu() {
  if (!isSecureContext) {
    return "Browsers offer WebGPU only to secure pages, and this one is not.";
  }
  if (!navigator.gpu) {
    return "This browser does not offer WebGPU.";
  }
  if (!(await navigator.gpu.requestAdapter().catch(() => null))) {
    return "This browser has WebGPU, but found no graphics adapter that it can use.";
  }
  return undefined;
}

export const CRASHED = "The viewer crashed. The browser's console says where.";
