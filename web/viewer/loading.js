// Downloads the viewer, and tells how far it has got.

const SCRIPT = "taffeta_viewer.js";
const WASM = "taffeta_viewer_bg.wasm";

/**
 * @callback Progress
 * @param {number} bytes
 * @param {number | undefined} total Unknown if the server compresses the file.
 * @returns {void}
 */

/** @param {Progress} report */
export async function loadViewer(report) {
  const [viewer, wasm] = await Promise.all([
    import("./taffeta_viewer.js").catch(failedAt(SCRIPT)),
    fetchWasm(report).catch(failedAt(WASM)),
  ]);
  await viewer.default({ module_or_path: wasm }).catch(failedAt(WASM));
  return viewer;
}

/** @param {Progress} report */
async function fetchWasm(report) {
  const { ok, status, headers, body } = await fetch(new URL(WASM, import.meta.url));
  if (!ok || !body) {
    throw new Error(`the server gave HTTP status ${status}`);
  }
  const length = Number(headers.get("content-length"));
  const total = length > 0 && !headers.has("content-encoding") ? length : undefined;
  let bytes = 0;
  /** @type {TransformStream<Uint8Array, Uint8Array>} */
  const counter = new TransformStream({
    transform(chunk, controller) {
      report((bytes += chunk.length), total);
      controller.enqueue(chunk);
    },
  });
  // It is compiled as it comes, whatever type the server gave it.
  const type = { "content-type": "application/wasm" };
  return new Response(body.pipeThrough(counter), { headers: type });
}

/**
 * @param {string} name
 * @returns {(cause: Error) => never}
 */
function failedAt(name) {
  return (cause) => {
    throw new Error(`Cannot load ${new URL(name, import.meta.url).href}: ${cause.message}`);
  };
}
