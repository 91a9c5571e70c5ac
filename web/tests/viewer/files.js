// Opening files, and the page's address.

import assert from "node:assert/strict";
import path from "node:path";
import { it } from "node:test";

import { PACKAGE } from "../harness/browser.js";
import { eventually } from "../harness/waiting.js";
import { viewer } from "./shared.js";

const SCENES = path.join(PACKAGE, "tests/element/site/scenes");
const KITE = ["models/green.png", "models/green kite.obj", "models/kite.mtl", "kite.toml"];

const isGreen = ([red, green, blue]) => green > 60 && red + blue < green / 2;

/** Keeps each text that the mirror shows, since one may be gone before a test can ask. */
function recordTexts() {
  const mirror = document.querySelector("#mirror");
  window.texts = [];
  mirror.addEventListener("mirrored", () => window.texts.push(mirror.textContent));
}

export function testFiles() {
  it("Open takes a scene with its model, materials and texture, and shows that it works", async () => {
    await viewer.page.evaluate(recordTexts);
    const chooser = viewer.page.waitForEvent("filechooser");
    await viewer.pressInPanel("Open");
    await (await chooser).setFiles(KITE.map((name) => path.join(SCENES, name)));
    await viewer.says(/^kite\.toml: /m);
    await viewer.ready();
    assert.doesNotMatch(await viewer.text(), /Dismiss/);
    await eventually(async () => assert.ok((await viewer.picture()).shape(isGreen).area > 1000));

    const texts = await viewer.page.evaluate(() => window.texts);
    const busy = texts.filter((text) => text.includes("Opening kite.toml…"));
    assert.match(busy[0], /small\d+\.toml: /);
    assert.match(busy.at(-1), /kite\.toml: .*Getting ready/);
  });
}

/** Last on its page, which it reloads. */
export function testAddress() {
  it("the address follows the scene and the panel, and a reload shows them again", async () => {
    const becomes = (query) =>
      eventually(() => assert.equal(new URL(viewer.page.url()).search, query));
    await becomes("");
    await viewer.pressInPanel("bounce");
    await becomes("?scene=bounce");
    await viewer.key("2");
    await becomes(`?scene=bounce&set=look.mode=flat`);
    await viewer.page.reload();
    await viewer.says(/^bounce: .*\nRunning .*, flat,/m);
  });
}
