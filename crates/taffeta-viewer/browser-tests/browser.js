// Serves the built page and opens it in headless Chromium, on its software GPU.

import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import path from "node:path";
import { chromium } from "playwright-core";

export const DESKTOP = { viewport: { width: 900, height: 560 } };
export const PHONE = {
  viewport: { width: 360, height: 640 },
  deviceScaleFactor: 1.5,
  isMobile: true,
  hasTouch: true,
};

const DIST = new URL("../../../dist/", import.meta.url);
// Not the root, to show that the page does not depend on being there.
const FOLDER = "/some/folder/";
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

async function serve(request, response) {
  const { pathname } = new URL(request.url, "http://localhost");
  const name = pathname.slice(FOLDER.length) || "index.html";
  const file = new URL(path.basename(name), DIST);
  if (pathname.startsWith(FOLDER) && existsSync(file)) {
    const type = TYPES[path.extname(name)] ?? "application/octet-stream";
    response.writeHead(200, { "content-type": type }).end(await readFile(file));
  } else {
    response.writeHead(404).end();
  }
}

/** Opens the page. `prepare` runs in it before its own scripts, and `errors` fills as it runs. */
export async function openPage({ device = DESKTOP, query = "", prepare } = {}) {
  // An emulated pixel ratio alone does not reach the size that a canvas is told it has.
  const args = [...FLAGS, `--force-device-scale-factor=${device.deviceScaleFactor ?? 1}`];
  const browser = await chromium.launch({ executablePath: findChromium(), args });
  const server = createServer(serve);
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const close = () => browser.close().finally(() => server.close());
  try {
    const page = await browser.newPage(device);
    page.setDefaultTimeout(90_000);
    const errors = [];
    page.on("pageerror", (error) => errors.push(String(error)));
    page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
    if (prepare) {
      await page.addInitScript(prepare);
    }
    await page.goto(`http://127.0.0.1:${server.address().port}${FOLDER}?${query}`);
    return { page, errors, close };
  } catch (error) {
    await close();
    throw error;
  }
}
