// The device that worlds run on: the page's, or one that they share.

import { invalid, type Check } from "./checks.js";
import { TaffetaError } from "./error.js";

/** WebGPU's default limits, where a device in compatibility mode has lower ones. */
const NEEDED = { maxComputeInvocationsPerWorkgroup: 256, maxComputeWorkgroupSizeX: 256 };

export const capableDevice: Check<GPUDevice> = (value, name) => {
  if (typeof GPUDevice === "undefined" || !(value instanceof GPUDevice)) {
    throw invalid(name, value, "a GPUDevice");
  }
  const short = shortLimit(value);
  if (short)
    throw invalid(`${name}.limits.${short}`, value.limits[short], `at least ${NEEDED[short]}`);
  return value;
};

/** For a device that the user did not give as an option: our own, or a renderer's. */
export function requireCore(device: GPUDevice): GPUDevice {
  const short = shortLimit(device);
  if (!short) return device;
  const found = `${short} is ${device.limits[short]}, under ${NEEDED[short]}`;
  throw noAdapter(`this GPU has only its compatibility mode (${found})`);
}

function shortLimit({ limits }: GPUDevice): keyof typeof NEEDED | undefined {
  const names = Object.keys(NEEDED) as (keyof typeof NEEDED)[];
  return names.find((name) => limits[name] < NEEDED[name]);
}

let shared: Promise<GPUDevice> | undefined;

/** One device serves all worlds, so that each shader is compiled once. A lost one is replaced. */
export function sharedDevice(): Promise<GPUDevice> {
  if (!shared) {
    const forget = () => (shared = undefined);
    shared = requestDevice().then(requireCore);
    shared.then((device) => device.lost.then(forget), forget);
  }
  return shared;
}

/** The fastest GPU, with all that it offers, since the page may draw with it too. */
async function requestDevice(): Promise<GPUDevice> {
  const gpu: GPU | undefined = globalThis.navigator?.gpu;
  if (!gpu) throw noAdapter("navigator.gpu is missing");
  try {
    const adapter = await gpu.requestAdapter({ powerPreference: "high-performance" });
    if (!adapter) throw new Error("the browser found no GPU that it can use");
    const requiredLimits: Record<string, number> = {};
    for (const limit in adapter.limits) requiredLimits[limit] = Reflect.get(adapter.limits, limit);
    const requiredFeatures = [...adapter.features] as GPUFeatureName[];
    return await adapter.requestDevice({ label: "taffeta", requiredFeatures, requiredLimits });
  } catch (cause) {
    throw noAdapter((cause as Error).message);
  }
}

function noAdapter(detail: string): TaffetaError {
  const advice = "Use a browser with WebGPU turned on, on an https or localhost page";
  return new TaffetaError("noAdapter", `Taffeta needs WebGPU, but ${detail}. ${advice}.`);
}
