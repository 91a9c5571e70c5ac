// Starts the viewer, or says why it cannot start.

import { Mirror } from "./mirror.js";
import { CRASHED, whyNoWebGpu } from "./support.js";

const DEFAULT_SCENE = "curtain";
const NO_FILES = { get: () => "this page opens only built-in scenes and dropped files" };

/**
 * Held here, since a player that is collected stops.
 * @type {import("./taffeta_viewer.js").Player | undefined}
 */
let player;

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
  let hasFallenBack = false;
  const page = {
    embedded: false,
    controls: true,
    inView: true,
    paused: false,
    appear() {
      element("#loading").hidden = true;
      // Keys reach only a canvas that has the focus.
      canvas.focus();
    },
    vanish() {},
    /** @param {string} json */
    showWidgets: (json) => mirror.show(json),
    takePressedWidget: () => mirror.pressed.shift(),
    warn: console.warn,
    /** @param {string} cause */
    fail(cause) {
      if (element("#loading").hidden || hasFallenBack) {
        showMessage("#failure", cause);
      } else {
        // The viewer cannot be freed in mid-frame.
        queueMicrotask(() => fallBack(cause));
      }
    },
  };

  /**
   * A scene that cannot be opened or built gives way to the default one.
   * @param {string} notice
   */
  function fallBack(notice) {
    hasFallenBack = true;
    player?.free();
    const scene = new viewer.OpenScene(DEFAULT_SCENE, [], NO_FILES);
    player = new viewer.Player(canvas, page, scene, notice);
  }

  try {
    const source = query.get("scene") ?? DEFAULT_SCENE;
    const scene = new viewer.OpenScene(source, query.getAll("set"), NO_FILES);
    player = new viewer.Player(canvas, page, scene);
  } catch (error) {
    fallBack(/** @type {Error} */ (error).message);
  }
}

// A panic in the viewer arrives as a wasm trap, after its message has gone to the console.
addEventListener("error", ({ error }) => {
  if (error instanceof WebAssembly.RuntimeError) {
    showMessage("#failure", CRASHED);
  }
});

main().catch((error) => showMessage("#failure", error));
