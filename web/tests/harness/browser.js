// Serves folders and opens them in headless Chromium, on its software GPU.

import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

/** The folder of the npm package. */
export const PACKAGE = fileURLToPath(new URL("../../", import.meta.url));

const TYPES = {
  ".css": "text/css",
  ".html": "text/html",
  ".js": "text/javascript",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

// With fewer of these, a WebGPU canvas is blank in screenshots.
const FLAGS = [
  "--enable-unsafe-webgpu",
  "--enable-features=Vulkan",
  "--use-vulkan=swiftshader",
  "--use-webgpu-adapter=swiftshader",
  "--use-angle=swiftshader",
  "--disable-quic",
];

function findChromium() {
  const onPath = process.env.PATH.split(path.delimiter)
    .flatMap((folder) => ["chromium", "chromium.exe"].map((name) => path.join(folder, name)))
    .find(existsSync);
  const found = process.env.CHROMIUM ?? onPath;
  if (!found) {
    throw new Error("Chromium is not on PATH. Install it, or set CHROMIUM to a Chrome's path.");
  }
  return found;
}

export function launch(extraArgs = []) {
  // That driver is the native command's. Chromium brings its own, which the tests are timed for.
  const env = { ...process.env, VK_DRIVER_FILES: undefined };
  return chromium.launch({ executablePath: findChromium(), args: [...FLAGS, ...extraArgs], env });
}

/** Serves a folder, or several as `{ "/prefix/": folder }`. `url` ends without a slash. */
export async function serve(folders) {
  const mounts = Object.entries(typeof folders === "string" ? { "/": folders } : folders);
  mounts.sort(([a], [b]) => b.length - a.length);
  const server = createServer(async (request, response) => {
    try {
      const { pathname } = new URL(request.url, "http://localhost");
      const [prefix, folder] = mounts.find(([prefix]) => pathname.startsWith(prefix));
      const name = pathname.slice(prefix.length) + (pathname.endsWith("/") ? "index.html" : "");
      const body = await readFile(path.join(folder, decodeURIComponent(name)));
      const type = TYPES[path.extname(name)] ?? "application/octet-stream";
      response.writeHead(200, { "content-type": type, "content-length": body.length }).end(body);
    } catch {
      response.writeHead(request.url === "/favicon.ico" ? 204 : 404).end();
    }
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const close = () => server.close().closeAllConnections();
  return { url: `http://127.0.0.1:${server.address().port}`, close };
}

/**
 * Opens a page. `prepare` runs in it before its own scripts. `errors` fills as it runs, with
 * WebGPU's too, which Chromium logs as warnings. Other options are Playwright's, for a new page.
 */
export async function open(browser, url, { prepare, ...options } = {}) {
  const page = await browser.newPage({ viewport: { width: 480, height: 360 }, ...options });
  page.setDefaultTimeout(90_000);
  const errors = [];
  page.on("pageerror", (error) => errors.push(String(error)));
  page.on("console", (message) => {
    const isFromWebGpu = /^\s*- While |While (calling|validating|encoding)/m.test(message.text());
    if (message.type() === "error" || isFromWebGpu) errors.push(message.text());
  });
  if (prepare) {
    await page.addInitScript(prepare);
  }
  await page.goto(url);
  return { page, errors };
}
