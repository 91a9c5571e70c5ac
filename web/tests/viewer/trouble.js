// Browsers and GPUs that lack something, and input that is wrong.

import assert from "node:assert/strict";
import { it } from "node:test";

import { PHONE, openPage } from "./page.js";
import { viewer } from "./shared.js";
import { Viewer } from "./viewer.js";

function hideTimestamps() {
  const { get } = Object.getOwnPropertyDescriptor(GPUAdapter.prototype, "features");
  Object.defineProperty(GPUAdapter.prototype, "features", {
    get() {
      return new Set([...get.call(this)].filter((name) => name !== "timestamp-query"));
    },
  });
}

export function rememberDevice() {
  const { requestDevice } = GPUAdapter.prototype;
  GPUAdapter.prototype.requestDevice = async function (descriptor) {
    return (window.device = await requestDevice.call(this, descriptor));
  };
}

/** Makes every frame late on any machine, and keeps the largest number that were unfinished. */
function watchBacklog() {
  let unfinished = 0;
  window.longestBacklog = 0;
  const { onSubmittedWorkDone } = GPUQueue.prototype;
  GPUQueue.prototype.onSubmittedWorkDone = function () {
    window.longestBacklog = Math.max(window.longestBacklog, ++unfinished);
    const late = new Promise((resolve) => setTimeout(resolve, 400));
    return Promise.all([onSubmittedWorkDone.call(this), late]).then(() => void unfinished--);
  };
}

/** Notes the kernels that hold up the GPU as they compile. The others wait for `window.delay`. */
function watchCompiling() {
  window.blocking = [];
  const { createComputePipeline, createComputePipelineAsync } = GPUDevice.prototype;
  GPUDevice.prototype.createComputePipeline = function (descriptor) {
    window.blocking.push(descriptor.label);
    return createComputePipeline.call(this, descriptor);
  };
  GPUDevice.prototype.createComputePipelineAsync = async function (descriptor) {
    await window.delay?.promise;
    return createComputePipelineAsync.call(this, descriptor);
  };
}

/** Gives a quarter of a wasm module, and keeps its stream open. */
function stallTheDownload() {
  const start = (controller) => {
    const bytes = new Uint8Array(2e6);
    // The module's header, and that of a custom section that is longer than this.
    bytes.set([0, 0x61, 0x73, 0x6d, 1, 0, 0, 0, 0, 0x80, 0x80, 0x80, 2]);
    (window.download = controller).enqueue(bytes);
  };
  const headers = { "content-length": 8e6 };
  window.fetch = async () => new Response(new ReadableStream({ start }), { headers });
}

export function testTrouble() {
  const lacks = {
    "does not offer WebGPU": () => delete Navigator.prototype.gpu,
    "found no graphics adapter": () => (GPU.prototype.requestAdapter = async () => null),
  };
  for (const [cause, prepare] of Object.entries(lacks)) {
    it(`a browser that ${cause} is told what to do`, async (test) => {
      const { page, errors, close } = await openPage({ device: PHONE, prepare });
      test.after(close);
      await page.getByRole("heading", { name: "Taffeta needs WebGPU" }).waitFor();
      const text = await page.locator("body").innerText();
      assert.ok(text.includes(cause), text);
      assert.match(text, /up-to-date Chrome/);
      assert.doesNotMatch(text, /Loading/);
      assert.deepEqual(errors, []);
    });
  }

  it("a download shows its progress, and one that fails names its file", async (test) => {
    const { page, close } = await openPage({ device: PHONE, prepare: stallTheDownload });
    test.after(close);
    await page.getByText("Loading Taffeta: 2.0 of 8.0 MB").waitFor();
    assert.equal(await page.locator("progress").evaluate((bar) => bar.value), 0.25);
    assert.doesNotMatch(await page.locator("body").innerText(), /JavaScript|web server/);
    await page.evaluate(() => window.download.error(new Error("the line went dead")));
    await page.getByText(/Cannot load .*taffeta_viewer_bg\.wasm/).waitFor();

    for (const name of ["taffeta_viewer.js", "main.js"]) {
      await page.route(`**/${name}`, (route) => route.fulfill({ status: 404 }));
      await page.reload();
      await page.getByText(new RegExp(`Cannot load \\S*/${name}`)).waitFor();
    }
  });

  it("the panel answers while a scene's kernels compile, and none holds up the GPU", async (test) => {
    const viewer = await Viewer.openFor(test, { prepare: watchCompiling });
    await viewer.page.evaluate(() => void (window.delay = Promise.withResolvers()));
    await viewer.page.mouse.click(...(await viewer.widget("button", "curtain")).middle);
    await viewer.says(/^curtain: [^]*Running at 0\.0+ s/m);
    await viewer.page.keyboard.press("p");
    await viewer.says(/Paused at 0\.0+ s/);
    await viewer.says(/Opening curtain/);
    await viewer.page.evaluate(() => window.delay.resolve());
    await viewer.ready();
    await viewer.key("p");
    await viewer.run(0.05);
    assert.deepEqual(await viewer.page.evaluate(() => window.blocking), []);
  });

  it("an adapter without timestamps is named as such, and still runs", async (test) => {
    const viewer = await Viewer.openFor(test, { prepare: hideTimestamps });
    await viewer.says(/this adapter has no timestamps\nCPU/);
    await viewer.run(0.5);
    assert.doesNotMatch(await viewer.text(), /GPU compute/);
  });

  it("an unknown scene is explained, and the curtain shown", async (test) => {
    const viewer = await Viewer.openFor(test, { query: "scene=bounse" });
    await viewer.says(/curtain: /);
    await viewer.says(/bounse[^]*Dismiss/);
  });

  it("a GPU that cannot keep up slows time, says so, and still answers", async (test) => {
    const viewer = await Viewer.openFor(test, { prepare: watchBacklog });
    const [, percent] = await viewer.says(/GPU too slow: ([\d.]+)% of real time/);
    assert.ok(percent > 0 && percent < 95);
    await viewer.run(0.05);
    assert.equal(await viewer.page.evaluate(() => window.longestBacklog), 1);
    await viewer.key("p");
    await viewer.says(/Paused/);
  });
}

/** On a page that remembers its device. */
export function testLoss() {
  it("a lost device is reported, and the scene starts again with its fabric", async () => {
    await viewer.pressInPanel("silk");
    await viewer.page.evaluate(() => window.device.destroy());
    await viewer.says(/The GPU device was lost/);
    await viewer.says(/small\d+\.toml/);
    assert.ok((await viewer.widget("button", "silk")).on);
    await viewer.press("Dismiss");
    await viewer.run(0.2);
    await viewer.cloth();
    await viewer.key("p");
    await viewer.says(/Paused/);
  });
}
