// The package as its users get it: packed, installed in a Vite project, built and run.

import assert from "node:assert/strict";
import { readFile, rm, writeFile } from "node:fs/promises";
import path from "node:path";
import { after, before, describe, test } from "node:test";
import { launch, open, PACKAGE, serve } from "./harness/browser.js";
import { Picture } from "./harness/picture.js";
import { install, makeFolder, run } from "./vite/install.js";

const VIEW = { x: 0, y: 0, width: 480, height: 240 };
const PIXELS_A_METRE = 80;
/** The scene's smaller cloth has 25 vertices, and anything that holds them takes this much. */
const VERTEX_BYTES = 25 * 12;

/** Notes the size of each buffer that is mapped. */
function spyOnMapping() {
  const { mapAsync } = GPUBuffer.prototype;
  window.mapped = [];
  GPUBuffer.prototype.mapAsync = function (...args) {
    window.mapped.push(this.size);
    return mapAsync.apply(this, args);
  };
}

/** Whether each of red, green and blue is on. */
const isColor = (wanted) => (color) =>
  color.every((value, at) => (wanted[at] ? value > 50 : value < 20));

async function photograph(page) {
  const picture = new Picture(await page.screenshot(), VIEW, VIEW.width);
  return {
    /** Left, right, bottom and top of a colour, in m. */
    bounds(color) {
      const { left, right, bottom, top } = picture.shape(isColor(color));
      const sides = [left - 240, right - 240, 120 - bottom, 120 - top];
      return sides.map((pixels) => pixels / PIXELS_A_METRE);
    },
    area: (color) => picture.shape(isColor(color)).area / PIXELS_A_METRE ** 2,
    red: (x, y) => picture.at(240 + x * PIXELS_A_METRE, 120 - y * PIXELS_A_METRE)[0],
  };
}

const [RED, GREEN, BLUE, YELLOW] = ["100", "010", "001", "110"].map((on) => [...on].map(Number));

function assertEmpty(picture) {
  for (const color of [RED, GREEN, BLUE, YELLOW]) assert.ok(picture.area(color) < 0.02);
  assert.ok(picture.red(-1, 0.5) > 180, "the wall is lit");
}

function assertHanging(picture) {
  const wanted = [
    ["the texture's left half", RED, [-2.5, -2, 0.25, 1]],
    ["the texture's right half", GREEN, [-2, -1.5, 0.25, 1]],
    ["the second material", BLUE, [-2.5, -1.5, 0, 0.25]],
    ["the skinned cloth, below its bone", YELLOW, [0.5, 1.5, 0, 1]],
  ];
  for (const [what, color, sides] of wanted) {
    const found = picture.bounds(color);
    const isThere = found.every((side, at) => Math.abs(side - sides[at]) < 0.06);
    assert.ok(isThere, `${what} spans ${found}, not ${sides}`);
  }
  for (const x of [-1, 2]) {
    assert.ok(picture.red(x, 0.5) < 0.6 * picture.red(x, -0.5), `a shadow is cast at x = ${x}`);
  }
  assert.ok(picture.red(-2.25, 0.4) < 0.6 * picture.red(-2.25, 0.8), "a shadow is received");
}

describe("in a new Vite project", () => {
  let folder, browser, server, page, errors;

  before(async () => {
    folder = await makeFolder();
    await install(folder);
    await run("npx vite build", folder);
    [browser, server] = await Promise.all([launch(), serve(path.join(folder, "dist"))]);
    const options = { prepare: spyOnMapping, viewport: { width: VIEW.width, height: VIEW.height } };
    ({ page, errors } = await open(browser, `${server.url}/`, options));
    await page.waitForFunction(() => window.start);
  });

  after(async () => {
    await browser?.close();
    server?.close();
    await rm(folder, { recursive: true });
  });

  test("the page type-checks, and so do the packed types", () => run("npx tsc", folder));

  for (const [kind, name, readsBack] of [
    ["webgpu", "WebGPURenderer", false],
    ["webgl", "WebGLRenderer", true],
    ["fallback", "WebGPURenderer on WebGL", true],
  ]) {
    test(`${name} draws cloth where it fell, and maps ${readsBack ? "its" : "no"} vertices`, async () => {
      const demo = await page.evaluateHandle(
        (kind) => ((window.mapped = []), window.start(kind)),
        kind,
      );
      assertEmpty(await photograph(page));
      assert.equal(await demo.evaluate((demo) => demo.misuse()), "invalidValue");
      await demo.evaluate((demo) => demo.fall());
      assertHanging(await photograph(page));
      const sizes = await page.evaluate(() => [...new Set(window.mapped)]);
      assert.equal(
        sizes.some((size) => size >= VERTEX_BYTES),
        readsBack,
        `mapped ${sizes} bytes`,
      );
      await demo.evaluate((demo) => demo.dispose());
      assertEmpty(await photograph(page));
      assert.deepEqual(errors, []);
    });
  }

  test("taffeta/three does not bring three/webgpu into a bundle", async () => {
    const bundle = async (name, source) => {
      await writeFile(path.join(folder, `${name}.js`), `${source}; window.kept = Kept;`);
      const config = {
        build: {
          outDir: name,
          rolldownOptions: { input: `${name}.js`, output: { entryFileNames: "all.js" } },
        },
      };
      await writeFile(
        path.join(folder, "one.config.js"),
        `export default ${JSON.stringify(config)}`,
      );
      await run("npx vite build --config one.config.js", folder);
      return readFile(path.join(folder, name, "all.js"), "utf8");
    };
    const ours = await bundle("ours", `import { ThreeWorld as Kept } from "taffeta/three"`);
    const theirs = await bundle("theirs", `import { WebGPURenderer as Kept } from "three/webgpu"`);
    assert.deepEqual(
      [ours, theirs].map((code) => code.includes("isNodeMaterial")),
      [false, true],
    );
  });

  test("the flag example flies", { timeout: 300_000 }, async () => {
    await page.goto(`${server.url}/examples/flag/`);
    const red = async () =>
      new Picture(await page.screenshot(), VIEW, VIEW.width).shape(
        ([r, g, b]) => r > 2 * Math.max(g, b),
      );
    let first;
    do first = await red();
    while (first.area === 0 && errors.length === 0);
    let later;
    do later = await red();
    while (Math.abs(later.area - first.area) < 0.02 * first.area && errors.length === 0);
    assert.ok(later.area > 0.3 * first.area);
    assert.deepEqual(errors, []);
  });
});

test("the flag example takes at most fifteen ordinary lines", async () => {
  const read = (name) => readFile(path.join(PACKAGE, "examples/flag", name), "utf8");
  const lines = (await read("main.js")).split("\n").filter((line) => line.trim());
  assert.ok(lines.length <= 15, `it takes ${lines.length}`);
  for (const line of lines) {
    assert.ok(line.length <= 100, `too long: ${line}`);
    assert.doesNotMatch(line, /;./, "one statement a line");
    assert.doesNotMatch(line, /import.*"\./, "no code of its own elsewhere");
  }
  assert.equal((await read("index.html")).match(/<script/g).length, 1);
});
