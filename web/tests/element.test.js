// <taffeta-cloth> in someone's page, loaded by one script tag.

import assert from "node:assert/strict";
import path from "node:path";
import { after, describe, it } from "node:test";

import { PACKAGE, launch, open, serve } from "./harness/browser.js";
import { Picture } from "./harness/picture.js";
import { assertNear, eventually } from "./harness/waiting.js";

const server = await serve({
  "/": path.join(PACKAGE, "tests/element/site"),
  "/taffeta/": PACKAGE,
});
const browser = await launch();
after(() => browser.close().finally(server.close));

const SMALL = 'style="width: 180px"';
const SQUARE = `<taffeta-cloth scene="scenes/square.toml" ${SMALL}></taffeta-cloth>`;

function watchPage() {
  Object.assign(window, { submissions: 0, devices: new Set(), heard: [], blocking: [] });
  const { createComputePipeline } = GPUDevice.prototype;
  GPUDevice.prototype.createComputePipeline = function (descriptor) {
    window.blocking.push(descriptor.label);
    return createComputePipeline.call(this, descriptor);
  };
  const { submit } = GPUQueue.prototype;
  GPUQueue.prototype.submit = function (buffers) {
    window.submissions += 1;
    return submit.call(this, buffers);
  };
  const { requestDevice } = GPUAdapter.prototype;
  GPUAdapter.prototype.requestDevice = async function (descriptor) {
    const device = await requestDevice.call(this, descriptor);
    window.devices.add(device);
    device.lost.then(() => window.devices.delete(device));
    return device;
  };
  for (const type of ["load", "error"]) {
    const hear = ({ target, message }) =>
      target.localName === "taffeta-cloth" && window.heard.push(message ?? type);
    document.addEventListener(type, hear, { capture: true });
  }
}

/** Opens the site, which must log no error but those of missing files. */
async function visit(test, options) {
  const viewport = { width: 400, height: 300 };
  const { page, errors } = await open(browser, `${server.url}/`, {
    viewport,
    prepare: watchPage,
    ...options,
  });
  test.after(async () => {
    await page.close();
    assert.deepEqual(
      errors.filter((error) => !error.includes("404")),
      [],
    );
  });
  const element = page.locator("taffeta-cloth").first();
  const site = {
    page,
    element,
    insert: (html) => page.locator("main").evaluate((main, html) => (main.innerHTML = html), html),
    set: (properties) => element.evaluate((it, given) => void Object.assign(it, given), properties),
    /** "load", or an error's message. */
    nextEvent: async () => (await page.waitForFunction(() => window.heard.shift())).jsonValue(),
    hasDevices: (count) => page.waitForFunction((count) => window.devices.size === count, count),
    picture: async (of = element) =>
      new Picture(await page.screenshot(), await of.boundingBox(), viewport.width),
    shape: (check, matches) =>
      eventually(async () => {
        const shape = (await site.picture()).shape(matches);
        assert.ok(shape.area > 200, "there is no cloth on the canvas");
        check?.(shape);
        return shape;
      }),
    /** Waits until the GPU is given work, or none, over ten frames. */
    isBusy: (wanted) =>
      eventually(async () => {
        const busy = await page.evaluate(async () => {
          const before = window.submissions;
          for (let frame = 0; frame < 10; frame++) await new Promise(requestAnimationFrame);
          return window.submissions > before;
        });
        assert.equal(busy, wanted);
      }),
  };
  return site;
}

const focused = (page) => page.evaluate(() => document.activeElement.localName);
const scrolled = (page) => page.evaluate(() => scrollY);

describe("<taffeta-cloth>", () => {
  it("shows a scene that is grabbed, zoomed and orbited, and leaves the page its input", async (test) => {
    const site = await visit(test);
    const { page, element } = site;
    const fetched = () => page.evaluate(() => performance.getEntries().map(({ name }) => name));
    assert.doesNotMatch(String(await fetched()), /wasm/);
    await page.locator("body > input").focus();
    await site.insert(SQUARE);
    assert.equal(await site.nextEvent(), "load");
    assert.match(String(await fetched()), /viewer_bg\.wasm/);
    assert.deepEqual(await page.evaluate(() => window.blocking), []);
    const still = await site.shape((shape) => {
      assertNear(shape.x, 90, 1);
      assertNear(shape.y, 60, 1);
    });
    assert.equal(await focused(page), "input");
    await page.keyboard.press("Shift+Tab");
    assert.notEqual(await focused(page), "taffeta-cloth");

    await page.mouse.move(still.right - 2, still.bottom - 2);
    await page.mouse.down();
    await page.mouse.move(still.right + 15, still.y);
    await site.shape((held) => {
      assert.ok(held.right > still.right + 8);
      assertNear(held.top, still.top, 1);
    });
    await page.mouse.up();

    await site.set({ paused: true });
    await site.isBusy(false);
    const paused = await site.picture();
    await page.mouse.wheel(0, 30);
    await eventually(async () => assert.equal(await scrolled(page), 30));
    await page.evaluate(() => scrollTo(0, 0));
    await site.isBusy(false);
    assert.equal((await site.picture()).difference(paused), 0);
    await page.keyboard.down("Control");
    await page.mouse.wheel(0, -100);
    await page.keyboard.up("Control");
    await site.shape((shape) => assert.ok(shape.top < still.top - 2));
    await site.isBusy(false);
    const zoomed = await site.picture();
    await page.mouse.move(5, 60);
    await page.mouse.down();
    await page.mouse.move(5, 110);
    await page.mouse.up();
    await eventually(async () => assert.ok((await site.picture()).difference(zoomed) > 200));
    assert.deepEqual([await page.title(), page.url()], ["Someone's page", `${server.url}/`]);
    assert.equal(await element.getByRole("button").count(), 0);
  });

  it("follows its size, rests out of view, and frees its GPU device when it is removed", async (test) => {
    const site = await visit(test);
    const { page, element } = site;
    await site.insert(`<taffeta-cloth scene="bounce" hidden></taffeta-cloth>${SQUARE}`);
    assert.deepEqual([await site.nextEvent(), await site.nextEvent()], ["load", "load"]);
    await site.hasDevices(2);
    await page.locator("taffeta-cloth + *").evaluate((second) => second.remove());
    await site.hasDevices(1);
    await site.isBusy(false);

    const isSquare = ([red, green]) => red > 240 && green < 100;
    await site.set({ hidden: false });
    const { width, height } = await element.boundingBox();
    assert.deepEqual([width, Math.round(height)], [400, 267]);
    await site.shape(undefined, isSquare);
    await site.set({ style: "width: 160px; height: 120px" });
    const size = () => element.locator("canvas").evaluate(({ width, height }) => [width, height]);
    await eventually(async () => assert.deepEqual(await size(), [160, 120]));

    await page.evaluate(() => scrollTo(0, 1000));
    await site.isBusy(false);
    await page.evaluate(() => scrollTo(0, 0));
    await site.isBusy(true);
    await site.set({ style: "display: none" });
    await site.isBusy(false);
    await site.set({ style: "" });

    // Moving it keeps its device, and losing that brings a new one.
    const device = await page.evaluateHandle(() => [...window.devices][0]);
    await element.evaluate((it) => document.body.prepend(it));
    await site.isBusy(true);
    assert.ok(await device.evaluate((device) => window.devices.has(device)));
    await page.locator("body > input").focus();
    await device.evaluate((device) => (device.destroy(), device.lost.then(() => {})));
    await site.hasDevices(1);
    const restarted = await site.shape(undefined, isSquare).then(() => site.picture());
    await eventually(async () => assert.ok((await site.picture()).difference(restarted) > 100));
    assert.equal(await focused(page), "input");
    assert.deepEqual(await page.evaluate(() => window.heard), []);
  });

  it("starts again on a new device before the browser has said that the old one is lost", async (test) => {
    const site = await visit(test);
    await site.page.evaluate(() => {
      Object.defineProperty(GPUDevice.prototype, "lost", { get: () => new Promise(() => {}) });
    });
    await site.insert(`<taffeta-cloth scene="bounce" ${SMALL}></taffeta-cloth>`);
    assert.equal(await site.nextEvent(), "load");
    await site.page.evaluate(() => window.devices.forEach((device) => device.destroy()));
    // The old one is still counted.
    await site.hasDevices(2);
    await site.shape(undefined, ([red, green]) => red > 240 && green < 100);
    assert.deepEqual(await site.page.evaluate(() => window.heard), []);
  });

  it("fetches what a scene refers to, and says what is wrong with a bad one", async (test) => {
    const site = await visit(test);
    await site.insert(`<taffeta-cloth scene="bounse" paused ${SMALL}> </taffeta-cloth>`);
    assert.match(await site.nextEvent(), /bounse: .*nearest built-in is `bounce`/);
    await site.set({ scene: "scenes/broken.toml" });
    const message = await site.nextEvent();
    assert.match(message, /broken\.toml:4: .*<b>gone\.obj.*404/);
    assert.equal(await site.element.locator("p").innerText(), message);

    // A scene that is replaced as it loads leaves nothing behind.
    await site.set({ scene: "bounce" });
    await site.page.waitForFunction(() => window.devices.size > 0);
    const isGreen = ([red, green, blue]) => green > 60 && red + blue < green / 2;
    await site.element.evaluate((it) => ((window.heard = []), (it.scene = "scenes/kite.toml")));
    assert.equal(await site.nextEvent(), "load");
    await site.shape(undefined, isGreen);
    await site.hasDevices(1);

    // A whole model would get contact, whose shaders take a software GPU half a minute.
    await site.set({ scene: `${server.url}/scenes/models/torn.obj?version=2` });
    assert.match(await site.nextEvent(), /^torn\.obj:3: .*9/);
    await site.hasDevices(0);

    // A URL without an extension is known by its contents.
    const blobs = {
      "v 0 0 0\nf 1 1 9": /^scene\.obj:2: /,
      glTF: /^scene\.glb: /,
      "{}": /^scene\.gltf: /,
      "v = 1": /^scene\.toml: version/,
    };
    for (const [text, message] of Object.entries(blobs)) {
      await site.element.evaluate(
        (it, text) => (it.scene = URL.createObjectURL(new Blob([text]))),
        text,
      );
      assert.match(await site.nextEvent(), message);
    }
  });

  it("shows the viewer's controls on request, which do not trap the keyboard", async (test) => {
    const site = await visit(test);
    const { page, element } = site;
    await site.insert(`<taffeta-cloth scene="bounce" controls paused></taffeta-cloth>`);
    assert.equal(await site.nextEvent(), "load");
    // The panel would fill most of an element of this size.
    await element.getByRole("button", { name: "Show Help" }).dispatchEvent("click");
    await element.getByText(/^Paused at 0\.00 s/).waitFor({ state: "attached" });
    await page.locator("body > input").focus();
    await page.keyboard.press("Shift+Tab");
    assert.equal(await focused(page), "taffeta-cloth");
    await page.keyboard.press("p");
    await page.locator("taffeta-cloth:not([paused])").waitFor();
    await page.keyboard.press("Tab");
    assert.equal(await focused(page), "input");
  });

  it("lets a finger scroll the page without turning the scene", async (test) => {
    const site = await visit(test, { hasTouch: true });
    const { page } = site;
    await site.insert(SQUARE);
    await site.set({ paused: true });
    assert.equal(await site.nextEvent(), "load");
    const still = await site.shape();
    const devtools = await page.context().newCDPSession(page);
    const swipe = async (right, down) => {
      const send = (type, touchPoints) =>
        devtools.send("Input.dispatchTouchEvent", { type, touchPoints });
      await send("touchStart", [{ x: 10, y: 110 }]);
      for (const share of [0.2, 0.6, 1]) {
        await send("touchMove", [{ x: 10 + share * right, y: 110 + share * down }]);
      }
      await send("touchEnd", []);
    };
    await swipe(0, -105);
    await eventually(async () => assert.ok((await scrolled(page)) > 0));
    await eventually(async () => {
      await page.evaluate(() => scrollTo(0, 0));
      await site.isBusy(false);
      assert.equal(await scrolled(page), 0);
    });
    assertNear((await site.shape()).height, still.height, 1);
    await swipe(160, 0);
    await site.shape((turned) => assert.ok(turned.width < 0.8 * still.width));
  });

  it("shows its children without WebGPU, or else says why", async (test) => {
    const site = await visit(test);
    await site.page.evaluate(() => delete Navigator.prototype.gpu);
    await site.insert("<taffeta-cloth></taffeta-cloth>");
    assert.match(await site.nextEvent(), /does not offer WebGPU/);
    await site.page.getByText("does not offer WebGPU").waitFor();
    await site.element.evaluate((it) => (it.innerHTML = "<i>A curtain</i>"));
    await site.page.getByText("A curtain").waitFor();
    await site.page.getByText("does not offer WebGPU").waitFor({ state: "hidden" });
  });
});
