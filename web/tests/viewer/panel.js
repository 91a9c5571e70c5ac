// The help panel's sections, presets and sliders.

import assert from "node:assert/strict";
import { it } from "node:test";

import { eventually } from "../harness/waiting.js";
import { still, viewer } from "./shared.js";

const value = async (name) => (await viewer.widget("meter", name)).value;

async function setSlider(name, share) {
  const before = await value(name);
  const { x, width, middle } = await viewer.reveal("meter", name);
  await viewer.tap([x + width * share, middle[1]]);
  await eventually(async () => assert.notEqual(await value(name), before));
}

export function testPanel() {
  it("the panel changes fabric, quality and wind as the scene runs", async () => {
    const substeps = async () => Number((await viewer.says(/(\d+) substeps/))[1]);
    // Paused frames are much quicker on a software GPU.
    await viewer.key("p");
    await viewer.pressInPanel("Timings");
    await viewer.pressInPanel("Controls");
    await eventually(async () => assert.doesNotMatch(await viewer.text(), /Frame interval|Orbit/));

    const densities = new Set();
    for (const preset of ["silk", "wool", "denim", "leather", "cotton"]) {
      await viewer.pressInPanel(preset);
      await eventually(async () => assert.ok((await viewer.widget("button", preset)).on));
      densities.add(await value("Density"));
    }
    assert.equal(densities.size, 5);

    const deliveredWarp = async () => Number((await viewer.says(/warp ([\d.]+) N\/m/))[1]);
    const [usual, softened] = [await substeps(), await deliveredWarp()];
    assert.ok(softened < (await value("Warp")));
    await setSlider("Quality", 0.35);
    assert.ok((await substeps()) > usual);
    await eventually(async () => assert.ok((await deliveredWarp()) > softened));
    assert.doesNotMatch(await viewer.text(), /Dismiss/);
    for (const name of ["Shear", "Bend", "Warp", "Weft"]) {
      await setSlider(name, 0.08);
    }
    await viewer.key("p");
    await setSlider("Density", 0.92);
    await viewer.cloth((sagging) => assert.ok(sagging.height > still.height * 1.05));

    await viewer.key("p");
    await viewer.pressInPanel("cotton");
    await setSlider("Heading", 0.75);
    await setSlider("Gusts", 0.2);
    await viewer.key("p");
    await setSlider("Speed", 0.4);
    await viewer.says(/wind on/);
    await viewer.cloth((blown) => assert.ok(blown.height < still.height * 0.7));

    await viewer.key("p");
    for (const section of ["Wind", "Fabric"]) {
      await viewer.pressInPanel(section);
    }
    await eventually(async () => assert.doesNotMatch(await viewer.text(), /Density|Gusts/));
    for (const section of ["Wind", "Fabric", "Controls", "Timings"]) {
      await viewer.pressInPanel(section);
    }
    await viewer.says(/Density[^]*Gusts[^]*Frame interval[^]*Orbit/);
  });
}

export function testTyping() {
  it("a typed number is taken as it was meant, or refused with its cause", async () => {
    await viewer.key("p");
    const type = async (name, text) => {
      const { x, width, middle } = await viewer.reveal("meter", name);
      await viewer.tap([x + width + 20, middle[1]]);
      await viewer.page.keyboard.type(text);
      await viewer.key("Enter");
    };
    await type("Heading", "270");
    assert.equal(await value("Heading"), -90);
    await type("Gusts", "0,5");
    await type("Gusts", "NaN");
    await viewer.says(/Gusts: “NaN” is not a number/);
    assert.equal(await value("Gusts"), 0.5);
    await viewer.press("Dismiss");
  });
}

export function testPanelByTouch() {
  it("a swipe across a slider scrolls the panel, and leaves its value", async () => {
    await viewer.key("p");
    const before = await viewer.reveal("meter", "Weft");
    await viewer.slide([[before.middle, [10, -80]]], { slowly: true });
    await eventually(async () =>
      assert.ok((await viewer.widget("meter", "Weft")).y < before.y - 30),
    );
    assert.equal(await value("Weft"), before.value);
  });

  it("a finger chooses a preset and sets a slider", async () => {
    await viewer.key("p");
    await viewer.pressInPanel("silk");
    await eventually(async () => assert.ok((await viewer.widget("button", "silk")).on));
    await setSlider("Speed", 0.4);
    await viewer.says(/wind on/);
  });
}
