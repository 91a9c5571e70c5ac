// Placing cloth, painting pins and saving.

import assert from "node:assert/strict";
import { it } from "node:test";
import { text } from "node:stream/consumers";

import { assertNear } from "../harness/waiting.js";
import { still, viewer } from "./shared.js";
import { SMALL_SCENE } from "./viewer.js";

async function save() {
  const download = viewer.page.waitForEvent("download");
  await viewer.pressInPanel("Save");
  return [
    (await download).suggestedFilename(),
    await text(await (await download).createReadStream()),
  ];
}

export function testEditing() {
  it("a cloth is moved and pinned, and the download opens as it was", async () => {
    await viewer.pressInPanel("silk");
    await viewer.pressInPanel("Edit");
    await viewer.says(/^5 pinned/m);
    await viewer.ready();
    await viewer.drag([still.x + 50, still.y], [60, 25]);
    await viewer.ready();
    const isMoved = (shape) => {
      assertNear(shape.x, still.x + 60, 4);
      assertNear(shape.y, still.y, 4);
    };
    await viewer.cloth(isMoved);
    await viewer.press("Pin");
    await viewer.drag([still.left + 60, still.bottom], [still.width, 0]);
    await viewer.says(/^10 pinned/m);
    await viewer.key("Control+z");
    await viewer.says(/^5 pinned/m);
    await viewer.key("Control+Shift+Z");
    await viewer.says(/^10 pinned/m);

    await viewer.press("Play");
    await viewer.says(/^Running at/m);
    await viewer.ready();
    await viewer.cloth(isMoved);

    await viewer.drop("other.toml", SMALL_SCENE);
    await viewer.says(/Your edits to small\d+\.toml are not saved/);
    await viewer.settle();
    await viewer.press("Cancel");
    const [name, saved] = await save();
    assert.match(name, /^small\d+\.toml$/);
    const pins = '{ grid = "first_row" }, { vertices = [20, 21, 22, 23, 24] }';
    const kept = SMALL_SCENE.replace('{ grid = "first_row" }', pins);
    assert.equal(saved.slice(0, kept.length), kept);
    assert.match(saved.slice(kept.length), /^fabric = "silk"\ntranslate = \[0\.3\d*, 0, 0\]\n$/);

    await viewer.drop("saved.toml", saved);
    await viewer.says(/saved\.toml: 25 vertices/);
    await viewer.cloth(isMoved);
  });
}

export function testEditingByTouch() {
  it("a finger unpins, and two fingers do not", async () => {
    await viewer.pressInPanel("Edit");
    await viewer.says(/^5 pinned/m);
    await viewer.ready();
    await viewer.press("Unpin");
    const [left, right] = [still.left, still.right].map((x) => [
      [x, still.top],
      [0, 0],
    ]);
    await viewer.slide([left, right]);
    await viewer.slide([
      [
        [still.x, still.top - 4],
        [0, 8],
      ],
    ]);
    await viewer.says(/^4 pinned/m);
    assert.match((await save())[1], /vertices = \[0, 1, 3, 4\]/);
  });
}
