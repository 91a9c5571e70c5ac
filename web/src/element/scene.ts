// From the `scene` attribute to a scene, with the files that it refers to.

import type { OpenScene } from "../../wasm/taffeta_viewer.js";
import { extensionOf } from "./format.js";

/** Its bytes, or why there are none. */
type Fetched = Uint8Array | string;

/** The viewer's limit for a model, which no other file may pass either. */
const MOST_BYTES = 2 ** 30;

/** Opens a built-in scene, or the file at a URL. */
export async function openScene(
  Scene: typeof OpenScene,
  source: string,
  signal: AbortSignal,
): Promise<OpenScene> {
  if (!/[./:]/.test(source)) {
    return new Scene(source, [], { get: () => "it is not a URL" });
  }
  const asked = new URL(source, document.baseURI);
  const first = await fetchFile(asked, signal);
  const name = fileName(asked, first.contents);
  const files = new Map([[name, first.contents]]);

  // Reading cannot wait for the network, so it is repeated until it lacks nothing.
  for (;;) {
    const lacking = new Set<string>();
    const get = (path: string) => files.get(path) ?? void lacking.add(path);
    try {
      const scene = new Scene(name, [], { get });
      if (lacking.size === 0) return scene;
      scene.free();
    } catch (error) {
      if (lacking.size === 0) throw error;
    }
    const fetchLacking = async (path: string) =>
      files.set(path, await fetchBeside(first.url, path, signal));
    await Promise.all([...lacking].map(fetchLacking));
    signal.throwIfAborted();
  }
}

/** Its extension tells a model from a scene file, and a name without one would be a built-in's. */
function fileName(url: URL, contents: Fetched): string {
  const last = url.pathname.startsWith("/") ? url.pathname.replace(/.*\//, "") : "";
  if (last.includes(".")) {
    return last;
  }
  return `${last || "scene"}.${typeof contents === "string" ? "toml" : extensionOf(contents)}`;
}

async function fetchBeside(base: URL, path: string, signal: AbortSignal): Promise<Fetched> {
  const url = URL.parse(path.split(/[/\\]/).map(encodeURIComponent).join("/"), base);
  if (url?.origin !== base.origin) {
    return "it is not on the scene's own server";
  }
  return (await fetchFile(url, signal)).contents;
}

/** The URL is the one after any redirects. */
async function fetchFile(url: URL, signal: AbortSignal): Promise<{ url: URL; contents: Fetched }> {
  try {
    const response = await fetch(url, { signal });
    const refusal = whyNoFile(response);
    if (refusal) {
      await response.body?.cancel();
      return { url, contents: `${url.href} ${refusal}` };
    }
    return { url: new URL(response.url), contents: new Uint8Array(await response.arrayBuffer()) };
  } catch (error) {
    return { url, contents: `${url.href} is out of reach (${String(error)})` };
  }
}

function whyNoFile({ ok, status, headers }: Response): string | undefined {
  if (!ok) {
    return `gave HTTP status ${status}`;
  }
  // Development servers answer so for a file that is missing.
  if (headers.get("content-type")?.startsWith("text/html")) {
    return "gave a web page";
  }
  if (Number(headers.get("content-length")) > MOST_BYTES) {
    return "is larger than 1 GiB";
  }
  return undefined;
}
