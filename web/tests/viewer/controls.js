// Every key, button and gesture.

import assert from "node:assert/strict";
import { it } from "node:test";

import { near } from "../harness/picture.js";
import { assertNear, eventually } from "../harness/waiting.js";
import { still, viewer } from "./shared.js";
import { SMALL_SCENE } from "./viewer.js";

const BUTTONS = {
  1: "1 Wire",
  2: "2 Flat",
  3: "3 Smooth",
  r: "R Reset",
  p: "P Pause",
  w: "W Wind",
  g: "Grab",
};

/** The small scene, so soft that its own weight stretches it past the end of the strain scale. */
const SAGGING_SCENE = `${SMALL_SCENE}fabric = { density = 1, stretch = [20, 20], shear = 5 }\n`;

/** The square with a ridge down its middle, so that flat and smooth differ from the start. */
const FOLDED_MESH = `
v -0.5 0.5 0
v 0 0.5 0.3
v 0.5 0.5 0
v -0.5 -0.5 0
v 0 -0.5 0.3
v 0.5 -0.5 0
f 1 4 5 2
f 2 5 6 3
`;
const FOLDED_SCENE = SMALL_SCENE.replace(/grid = .*\nrotate = .*/, 'mesh = "folded.obj"').replace(
  'grid = "first_row"',
  "top = 0",
);

/** Lifts the lower right corner, which must follow while the pinned row stays put. */
async function pull(drag) {
  const whileHeld = async () => {
    await viewer.says(/holding 24/);
    await viewer.cloth((held) => {
      assert.ok(held.right > still.right + still.width / 7);
      assertNear(held.top, still.top, 2);
    });
  };
  await drag([still.right - 3, still.bottom - 3], [still.width / 4, -still.height / 2], {
    whileHeld,
  });
  await viewer.says(/wind off$/m);
}

const narrowed = (shape) => assert.ok(shape.width < still.width * 0.85);
const scaled = (factor) => (shape) => assertNear(shape.width / still.width, factor, 0.05);
const shifted = (right, down) => (shape) => {
  assertNear(shape.x, still.x + right, 3);
  assertNear(shape.y, still.y + down, 3);
  scaled(1)(shape);
};

/** `way` is "keys" or "buttons". */
export function testCommands(way) {
  const use = (key) => (way === "keys" ? viewer.key(key) : viewer.press(BUTTONS[key]));

  // Neither asks how the cloth looks at the moment of pausing, which depends on the machine.
  it(`${way} switch wind, pause and reset`, async () => {
    await use("w");
    await viewer.says(/wind on/);
    await viewer.cloth((blown) => assert.ok(blown.height < still.height - 10));
    await use("p");
    await viewer.says(/Paused/);
    await viewer.says(/GPU compute +0\.000 ms +0\.0%/);
    const pausedAt = await viewer.time();
    await viewer.settle();
    assert.ok(pausedAt > 0);
    assert.equal(await viewer.time(), pausedAt);
    for (const [key, on] of Object.entries({ 1: false, 2: false, 3: true, p: true, w: true })) {
      assert.equal((await viewer.widget("button", BUTTONS[key])).on, on);
    }

    await use("r");
    await viewer.says(/Paused at 0\.00 s/);
    await viewer.cloth((reset) => assertNear(reset.height, still.height, 3));
    await use("w");
    await use("p");
    await viewer.run(0.3);
    await viewer.says(/Running .* wind off/);
    await viewer.cloth((calm) => assertNear(calm.height, still.height, 3));
  });

  it(`${way} change the mode of a paused picture`, async () => {
    await viewer.drop("folded.toml", FOLDED_SCENE, { "folded.obj": FOLDED_MESH });
    await viewer.says(/folded\.toml: /);
    await viewer.ready();
    await use("p");
    await use("r");
    await viewer.says(/Paused at 0\.00 s/);
    // Once the wires show, so does the reset.
    await use("1");
    await viewer.says(/, wire,/);
    await viewer.cloth((wire) => assert.ok(wire.area < still.area / 2));
    await use("3");
    const { area } = await viewer.cloth((smooth) => assert.ok(smooth.area > still.area / 2));
    const smooth = await viewer.picture();

    await use("2");
    await viewer.says(/, flat,/);
    await eventually(async () => assert.ok((await viewer.picture()).difference(smooth) > 50));
    await viewer.cloth((flat) => assertNear(flat.area / area, 1, 0.05));
    await use("3");
    await viewer.says(/Paused at 0\.00 s, smooth,/);
    await eventually(async () => assert.equal((await viewer.picture()).difference(smooth), 0));
  });

  it(`${way} fold the help and bring it back`, async () => {
    const pixels = async () => {
      const { width, height } = await viewer.area();
      return width * height;
    };
    await viewer.key("p");
    const withHelp = await pixels();
    await (way === "keys" ? viewer.key("h") : viewer.press("Hide Help"));
    await viewer.says(/Show Help/);
    assert.doesNotMatch(await viewer.text(), /Frame interval/);
    assert.ok((await pixels()) > withHelp);
    await (way === "keys" ? viewer.key("h") : viewer.press("Show Help"));
    await viewer.says(/Frame interval/);
    assert.equal(await pixels(), withHelp);
  });

  it(`${way} switch on Grab, and a drag then pulls the cloth`, async () => {
    await use("g");
    await pull((from, by, options) =>
      viewer.device.hasTouch ? viewer.slide([[from, by]], options) : viewer.drag(from, by, options),
    );
    await use("g");
    assert.equal((await viewer.widget("button", "Grab")).on, false);
  });
}

export function testStrain() {
  it("S and the panel's button colour the cloth by strain, with a legend", async () => {
    const isGrey = ([red, , blue]) => red > 150 && Math.abs(red - blue) < 35;
    const middle = async () => (await viewer.picture()).at(still.x, still.y);
    await viewer.key("p");
    await viewer.key("r");
    await viewer.key("s");
    await viewer.says(/Compressed\nStretched\n-5%\n0\n\+5%/);
    assert.ok((await viewer.widget("button", "Strain")).on);
    await eventually(async () => assert.ok(isGrey(await middle())));

    await viewer.drop("sagging.toml", SAGGING_SCENE);
    await viewer.says(/sagging\.toml: /);
    assert.doesNotMatch(await viewer.text(), /Stretched/);
    await viewer.press("Strain");
    await viewer.says(/Stretched/);
    await eventually(async () => {
      const [red, green, blue] = await middle();
      assert.ok(red > 150 && green < 50 && blue < 50);
    });
    await viewer.press("Strain");
    await eventually(async () => assert.doesNotMatch(await viewer.text(), /Stretched/));
  });
}

export function testScreenReader() {
  it("a screen reader can press the buttons", async () => {
    await viewer.page.getByRole("button", { name: "P Pause" }).dispatchEvent("click");
    await viewer.says(/Paused/);
  });
}

export function testMouse() {
  it("Ctrl-drag pulls the cloth", () =>
    pull((from, by, options) => viewer.drag(from, by, { ...options, modifier: "Control" })));

  it("the mouse pans, zooms, orbits and recentres while paused", async () => {
    const middle = [still.x, still.y];
    await viewer.key("p");
    await viewer.drag(middle, [40, 0], { modifier: "Shift" });
    await viewer.cloth(shifted(40, 0));
    await viewer.drag(middle, [0, 30], { button: "right" });
    await viewer.cloth(shifted(40, 30));
    await viewer.drag(middle, [-40, -30], { button: "middle" });
    await viewer.cloth(shifted(0, 0));
    await viewer.page.mouse.wheel(0, -240);
    await viewer.cloth((shape) => assert.ok(shape.width > still.width * 1.1));
    await viewer.page.mouse.wheel(0, 240);
    await viewer.cloth(scaled(1));
    await viewer.drag(middle, [150, 0]);
    await viewer.cloth(narrowed);
    // A stall between the two clicks makes them single ones.
    await eventually(async () => {
      await viewer.page.mouse.dblclick(...middle);
      await viewer.settle();
      shifted(0, 0)((await viewer.picture()).shape());
    });
  });
}

export function testFingers() {
  it("fingers pan, pinch and orbit", async () => {
    await viewer.key("p");
    const [left, right] = [-40, 40].map((offset) => [still.x + offset, still.y]);
    await viewer.slide([
      [left, [30, 40]],
      [right, [30, 40]],
    ]);
    await viewer.cloth(shifted(30, 40));
    await viewer.slide([
      [left, [-20, 0]],
      [right, [20, 0]],
    ]);
    await viewer.cloth(scaled(1.5));
    await viewer.slide([
      [left, [20, 0]],
      [right, [-20, 0]],
    ]);
    const small = await viewer.cloth(scaled(0.75));
    await viewer.slide([[left, [170, 0]]]);
    await viewer.cloth((shape) => assert.ok(shape.width < small.width * 0.8));
  });
}

export function testResizing() {
  it("the picture and the buttons follow the window", async () => {
    const { device } = viewer;
    await viewer.key("p");
    const { width, height } = device.viewport;
    for (const viewport of [{ width: height, height: width }, device.viewport]) {
      await viewer.page.setViewportSize(viewport);
      await eventually(async () => {
        const area = await viewer.area();
        assertNear(area.x + area.width, viewport.width, 1);
        const picture = await viewer.picture();
        assertNear(picture.shape().x, area.middle[0], 2);
        assertNear(picture.shape().y, area.middle[1], 3);
        assert.ok(near(picture.at(area.x + 3, area.y + 3), [13, 16, 18]));
      });
      const canvasWidth = await viewer.page.locator("canvas").evaluate((canvas) => canvas.width);
      assert.equal(canvasWidth, viewport.width * device.deviceScaleFactor);
      for (const name of Object.values(BUTTONS)) {
        const { x, y, width, height } = await viewer.widget("button", name);
        assert.ok(x >= 0 && x + width <= viewport.width && width >= 40 && height >= 40, name);
        assertNear(y + height, viewport.height - 8, 4);
      }
    }
  });
}
