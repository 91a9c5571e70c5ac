// Starts the viewer, or says why it cannot start.

import { Mirror } from "./mirror.js";

/** @param {string} selector */
function element(selector) {
  return /** @type {HTMLElement} */ (document.querySelector(selector));
}

/**
 * @param {"#no-webgpu" | "#failure"} message
 * @param {unknown} cause
 */
function showMessage(message, cause) {
  element(`${message} [data-cause]`).textContent = String(cause);
  element(message).hidden = false;
  for (const other of ["#loading", "#mirror", "canvas"]) {
    element(other).hidden = true;
  }
}

async function whyNoWebGpu() {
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

async function main() {
  const cause = await whyNoWebGpu();
  if (cause) {
    return showMessage("#no-webgpu", cause);
  }
  const viewer = await import("./taffeta_viewer.js");
  await viewer.default();

  const canvas = /** @type {HTMLCanvasElement} */ (element("canvas"));
  const mirror = new Mirror(element("#mirror"));
  const query = new URLSearchParams(location.search);
  const page = {
    /** @param {string} json */
    showWidgets: (json) => mirror.show(JSON.parse(json)),
    takePressedWidget: () => mirror.pressed.shift(),
    /** @param {string} cause */
    fail: (cause) => showMessage("#failure", cause),
  };
  await viewer.start(canvas, page, query.get("scene"), query.getAll("set"));
  element("#loading").hidden = true;
  // Keys reach only a canvas that has the focus.
  canvas.focus();
}

// A panic in the viewer arrives as a wasm trap, after its message has gone to the console.
addEventListener("error", ({ error }) => {
  if (error instanceof WebAssembly.RuntimeError) {
    showMessage("#failure", "The viewer crashed. The browser's console says where.");
  }
});

main().catch((error) => showMessage("#failure", error));
