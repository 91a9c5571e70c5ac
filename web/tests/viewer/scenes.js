// The built-in scenes, and the figures in the panel.

import assert from "node:assert/strict";
import { it } from "node:test";

import { near } from "../harness/picture.js";
import { assertNear, eventually } from "../harness/waiting.js";
import { EMULATED_PHONE, SHARP_PHONE } from "./page.js";
import { viewer } from "./shared.js";
import { Viewer } from "./viewer.js";

const isSquare = (color) => near(color, [0xff, 0x48, 0x34]);

/** Without contact, all but the box would fall out of the picture. */
const CONTACT_SCENE = `
version = 1
tick_rate = 10
[look]
camera = { target = [0, 0, 0], distance = 3, yaw = 0, pitch = 0.9, field_of_view = 0.82 }
[[cloth]]
grid = { size = [0.3, 0.3], vertices = [3, 3] }
translate = [-0.4, 0.1, 0]
color = [1, 0, 0]
[[cloth]]
grid = { size = [0.3, 0.3], vertices = [3, 3] }
translate = [0.4, 0.1, 0]
springs = {}
color = [0, 1, 0]
[[particles]]
positions = [[0, 0.2, 0]]
radius = 0.08
restitution = 0
walls = { min = [-50, -50, -50], max = [50, 50, 50] }
color = [1, 1, 0]
[[collider]]
box = { min = [-0.7, -0.1, -0.7], max = [0.7, 0, 0.7] }
color = [0, 0, 1]
`;

/** Counts the page's compute passes, and its reads of anything larger than a few figures. */
function countGpuWork() {
  window.work = { computePasses: 0, largeReads: 0 };
  const { beginComputePass } = GPUCommandEncoder.prototype;
  GPUCommandEncoder.prototype.beginComputePass = function (...rest) {
    window.work.computePasses += 1;
    return beginComputePass.apply(this, rest);
  };
  const { mapAsync } = GPUBuffer.prototype;
  GPUBuffer.prototype.mapAsync = function (...rest) {
    window.work.largeReads += this.size >= 64 * 96 * 12;
    return mapAsync.apply(this, rest);
  };
}

async function checkBounce(viewer) {
  await viewer.says(/bounce: 50 particles/);
  const first = await eventually(async () => {
    const picture = await viewer.picture();
    const frame = picture.shape((color) => near(color, [0x1a, 0x1a, 0x1a]));
    assertNear(frame.width, picture.rect.width, 2);
    assertNear(frame.height, 0.75 * frame.width, 2 / picture.pixelRatio);
    const squares = picture.shape(isSquare).area / (0.0225 * frame.width) ** 2;
    assert.ok(squares > 35 && squares <= 50, `${squares} squares`);
    return picture;
  });
  await eventually(async () => assert.ok((await viewer.picture()).difference(first) > 1000));
}

export function testScenes() {
  it("each scene's button opens it, and bounce keeps 4:3", async () => {
    const colors = {
      sheet: ([red, , blue]) => blue > red + 40,
      flag: ([red, green]) => red > green + 60,
      curtain: ([red, green, blue]) => red > green + 60 && green > blue + 30,
      bounce: isSquare,
    };
    for (const [name, matches] of Object.entries(colors)) {
      await viewer.press(name);
      await viewer.says(new RegExp(`^${name}: `, "m"));
      await viewer.key("p");
      await eventually(async () => assert.ok((await viewer.picture()).shape(matches).area > 1000));
    }
    await viewer.key("p");
    await checkBounce(viewer);
  });

  it("cloth of both models and balls land on colliders, which are drawn", async () => {
    await viewer.drop("contact.toml", CONTACT_SCENE);
    await viewer.says(/^contact\.toml: /m);
    await viewer.run(0.8);
    await viewer.key("p");
    const picture = await viewer.picture();
    const [fabric, springs, ball, box] = [
      ([red, green, blue]) => red > 60 && green + blue < red / 2,
      ([red, green, blue]) => green > 60 && red + blue < green / 2,
      ([red, green, blue]) => Math.min(red, green) > 60 && blue < red / 4,
      ([red, green, blue]) => blue > 60 && red + green < blue / 2,
    ].map((matches) => picture.shape(matches));
    for (const fallen of [fabric, springs, ball]) {
      assert.ok(fallen.area > 50, JSON.stringify(fallen));
      assert.ok(fallen.top > box.top && fallen.top < box.top + box.height, JSON.stringify(fallen));
    }
  });

  it("a dropped mesh is shown, and a broken one is explained", async () => {
    await viewer.drop("<b>torn.obj", "v 0 0 0\nv 1 0 0\nf 1 2 9\n");
    await viewer.says(/<b>torn\.obj.*9/);
    assert.equal(await viewer.page.locator("b").count(), 0);
    await viewer.run(0.2);
    await viewer.press("Dismiss");
    await eventually(async () => assert.doesNotMatch(await viewer.text(), /torn/));

    await viewer.drop(
      "kite.obj",
      "v -1 1 0\nv 1 1 0\nv 0 -1 0\nv 0 0.5 0.1\nf 1 4 2\nf 1 3 4\nf 2 4 3\n",
    );
    await viewer.says(/kite\.obj: 4 vertices/);
    await viewer.cloth((kite) => assert.ok(kite.area < 0.7 * kite.width * kite.height));
  });
}

export function testOpening() {
  it("the page opens on the curtain, as the reference describes it", async (test) => {
    const viewer = await Viewer.openFor(test, { query: "", prepare: countGpuWork });
    await viewer.says(/curtain: 64 × 96, 6,144 vertices, 3 substeps\nRunning .* wire, wind on/);
    await viewer.run(0.05);
    await viewer.key("p");
    const work = () => viewer.page.evaluate(() => window.work);
    const atPause = await work();
    assert.ok(atPause.computePasses > 0);
    assert.equal(atPause.largeReads, 0);
    await viewer.drag((await viewer.area()).middle, [0, 0]);
    await viewer.key("1");
    assert.deepEqual(await work(), atPause);

    await viewer.key("r");
    const area = await viewer.area();
    const pixelsAMetre = area.height / 2 / (6.65 * Math.tan(0.41));
    await viewer.cloth((curtain) => {
      assertNear(curtain.width, 63 * 0.055 * pixelsAMetre, 3);
      assertNear(curtain.top, area.middle[1] - 2.62 * pixelsAMetre, 3);
    });
    const picture = await viewer.picture();
    assert.ok(near(picture.at(area.x + 5, 5), [13, 16, 18]));
    assert.ok(picture.shape((color) => near(color, [235, 87, 20])).area > 2000);

    const { x, middle } = await viewer.reveal("meter", "Breeze");
    await viewer.tap([x + 1, middle[1]]);
    await eventually(async () => assert.equal((await viewer.widget("meter", "Breeze")).value, 0));
  });

  it("bounce keeps 4:3 on a phone, whose every pixel is drawn", async (test) => {
    const viewer = await Viewer.openFor(test, { device: SHARP_PHONE });
    await checkBounce(viewer);
    assert.equal(await viewer.page.locator("canvas").evaluate((canvas) => canvas.width), 540);
  });

  it("an emulated pixel ratio leaves the interface at its size", async (test) => {
    const viewer = await Viewer.openFor(test, { device: EMULATED_PHONE });
    assertNear((await viewer.area()).width, EMULATED_PHONE.viewport.width, 1);
    await viewer.press("P Pause");
    await viewer.says(/Paused/);
  });

  it("the timings add up", async (test) => {
    const viewer = await Viewer.openFor(test, { query: "scene=bounce&set=particles.0.count=70" });
    await viewer.says(/70 particles/);
    await viewer.run(1);
    const text = await viewer.text();
    const rows = ["Frame interval", "GPU compute", "GPU render", "GPU total", "CPU"].map((name) =>
      text
        .match(new RegExp(`${name} +([\\d.]+) ms +([\\d.]+)%`))
        .slice(1)
        .map(Number),
    );
    const [interval, compute, render, total] = rows.map(([ms]) => ms);
    assertNear(total, compute + render, 0.002);
    for (const [ms, share] of rows) {
      assert.ok(ms > 0, text);
      assertNear(share, (100 * ms) / interval, 0.1);
    }
  });
}
