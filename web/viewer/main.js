// Starts the viewer, or says why it cannot start.

import { showInAddress } from "./address.js";
import { chooseFiles, download } from "./files.js";
import { compileForViewer } from "./kernels.js";
import { loadViewer } from "./loading.js";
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

/**
 * @param {string} text
 * @param {number} [share] Without it, the bar only shows that work goes on.
 */
function showProgress(text, share) {
  element("#loading [role=status]").textContent = text;
  const bar = /** @type {HTMLProgressElement} */ (element("progress"));
  bar.hidden = false;
  if (share === undefined) {
    bar.removeAttribute("value");
  } else {
    bar.value = share;
  }
}

/** @type {import("./loading.js").Progress} */
function showDownload(bytes, total) {
  const megabytes = (/** @type {number} */ count) => (count / 1e6).toFixed(1);
  const amount = total ? `${megabytes(bytes)} of ${megabytes(total)}` : megabytes(bytes);
  showProgress(`Loading Taffeta: ${amount} MB`, total && bytes / total);
}

/** @param {BeforeUnloadEvent} event */
function askBeforeLeaving(event) {
  event.preventDefault();
}

async function main() {
  const cause = await whyNoWebGpu();
  if (cause) {
    return showMessage("#no-webgpu", cause);
  }
  showProgress("Loading Taffeta…");
  const viewer = await loadViewer(showDownload);
  showProgress("Preparing the scene…");
  // That stalls the page, so the text is painted first.
  await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));

  const canvas = /** @type {HTMLCanvasElement} */ (element("canvas"));
  const mirror = new Mirror(element("#mirror"));
  const query = new URLSearchParams(location.search);
  let hasFallenBack = false;
  let isFirstScene = true;
  const page = {
    embedded: false,
    controls: true,
    inView: true,
    paused: false,
    compile: compileForViewer,
    appear() {
      element("#loading").hidden = true;
      // Keys reach only a canvas that has the focus.
      canvas.focus();
    },
    vanish() {},
    /** @param {string} json */
    showWidgets: (json) => mirror.show(json),
    takePressedWidget: () => mirror.pressed.shift(),
    /** @type {import("./taffeta_viewer.js").Page["follow"]} */
    follow(scene, overrides, unsaved) {
      // The address that was opened stays as it was typed, so that a mistake in it can be mended.
      const isInAddress = isFirstScene || showInAddress(scene, overrides);
      isFirstScene = false;
      window.onbeforeunload = unsaved && !isInAddress ? askBeforeLeaving : null;
    },
    chooseFiles: () => chooseFiles(canvas),
    download,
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

main().catch((error) => showMessage("#failure", error instanceof Error ? error.message : error));
