// Drives the viewer as a user does. The page's hidden mirror says where things are.

import assert from "node:assert/strict";

import { Picture } from "../harness/picture.js";
import { eventually } from "../harness/waiting.js";
import { DESKTOP, openPage } from "./page.js";

/** An upright orange square that hangs from its top row, small enough for a software GPU. */
export const SMALL_SCENE = `
version = 1
tick_rate = 10
[look]
mode = "smooth"
camera = { target = [0, 0, 0], distance = 3, yaw = 0, pitch = 0, field_of_view = 0.82 }
[[cloth]]
grid = { size = [1, 1], vertices = [5, 5] }
rotate = [90, 0, 0]
damping = 2
quality = 0.25
self_collision = false
pin = [{ grid = "first_row" }]
`;

export class Viewer {
  static async open({ device = DESKTOP, query = "scene=bounce", prepare } = {}) {
    const viewer = Object.assign(new Viewer(), await openPage({ device, query, prepare }));
    try {
      viewer.device = device;
      viewer.devtools = await viewer.page.context().newCDPSession(viewer.page);
      await viewer.page.locator("#loading").waitFor({ state: "hidden" });
      await viewer.says(/Running at/);
      await viewer.ready();
      return viewer;
    } catch (error) {
      await viewer.close();
      throw error;
    }
  }

  /** Opens a viewer that the test closes, after checking that the page logged no error. */
  static async openFor(test, options) {
    const viewer = await Viewer.open(options);
    test.after(async () => {
      await viewer.close();
      assert.deepEqual(viewer.errors, []);
    });
    return viewer;
  }

  /** Waits for the panel's text to match, and returns the match. */
  says(pattern) {
    return eventually(async () => {
      const text = await this.text();
      assert.match(text, pattern, `no ${pattern} in:\n${text}\n${this.errors.join("\n")}`);
      return text.match(pattern);
    });
  }

  text() {
    return this.page.evaluate(() =>
      [...document.querySelectorAll("#mirror > *")].map((copy) => copy.textContent).join("\n"),
    );
  }

  /** Waits for the sign of work to go. */
  async ready() {
    await this.settle();
    await eventually(async () => assert.doesNotMatch(await this.text(), /^(Opening|Preparing) /m));
  }

  async time() {
    return Number((await this.says(/(?:Running|Paused) at ([\d.]+) s/))[1]);
  }

  /** Waits for simulated time to pass. */
  async run(seconds) {
    const end = (await this.time()) + seconds;
    await eventually(async () => assert.ok((await this.time()) >= end));
  }

  /** Waits until what was done before has reached both the canvas and the mirror. */
  async settle() {
    // A frame's panels are drawn before its input is obeyed, so the first copy may be behind.
    const twoCopies = () =>
      new Promise((resolve) => {
        const mirror = document.querySelector("#mirror");
        const next = (then) => mirror.addEventListener("mirrored", then, { once: true });
        next(() => next(() => resolve(true)));
      });
    await this.page.waitForFunction(twoCopies);
  }

  widget(role, name) {
    return this.page
      .locator(`#mirror > [role="${role}"][aria-label="${name}"]`)
      .evaluate((copy) => {
        const [x, y, width, height] = copy.dataset.rect.split(",").map(Number);
        const middle = [x + width / 2, y + height / 2];
        const [on, value] = [copy.ariaPressed === "true", Number(copy.ariaValueNow)];
        return { x, y, width, height, middle, on, value };
      });
  }

  /** Scrolls the help panel until a widget in it is in view and still. */
  async reveal(role, name) {
    const [header, picture] = [await this.widget("button", "Hide Help"), await this.area()];
    const top = header.y + header.height + 4;
    const bottom = picture.y > 0 ? picture.y - 8 : picture.height - 8;
    let widget = await this.widget(role, name);
    return eventually(async () => {
      const earlier = widget;
      await this.settle();
      widget = await this.widget(role, name);
      assert.equal(widget.y, earlier.y, "the panel is still moving");
      if (widget.y < top || widget.y + widget.height > bottom) {
        await this.page.mouse.move(40, (top + bottom) / 2);
        // Short of the whole way, since Chromium scales the wheel by the pixel ratio.
        await this.page.mouse.wheel(0, (widget.middle[1] - (top + bottom) / 2) * 0.6);
        assert.fail(`${name} is out of view`);
      }
      return widget;
    });
  }

  /** Clicks, or taps on a touch screen. */
  async tap([x, y]) {
    await (this.device.hasTouch ? this.page.touchscreen.tap(x, y) : this.page.mouse.click(x, y));
    await this.settle();
  }

  async press(name) {
    await this.tap((await this.widget("button", name)).middle);
  }

  async pressInPanel(name) {
    await this.tap((await this.reveal("button", name)).middle);
  }

  async key(key) {
    await this.page.keyboard.press(key);
    await this.settle();
  }

  /** Drags the mouse, and runs `whileHeld` before letting go. */
  async drag([x, y], [right, down], { button = "left", modifier, whileHeld } = {}) {
    const { mouse, keyboard } = this.page;
    await mouse.move(x, y);
    if (modifier) await keyboard.down(modifier);
    await mouse.down({ button });
    await mouse.move(x + right, y + down, { steps: 2 });
    await whileHeld?.();
    await mouse.up({ button });
    if (modifier) await keyboard.up(modifier);
    await this.settle();
  }

  /** Slides fingers, each given as [from, by], and runs `whileHeld` before lifting them. */
  async slide(fingers, { whileHeld, slowly } = {}) {
    const send = (type, touchPoints) =>
      this.devtools.send("Input.dispatchTouchEvent", { type, touchPoints });
    const at = (share) =>
      fingers.map(([[x, y], [right, down]], id) => ({
        id,
        x: x + share * right,
        y: y + share * down,
      }));
    await send("touchStart", at(0));
    for (const share of [0.5, 1]) {
      if (slowly) await this.settle();
      await send("touchMove", at(share));
    }
    if (slowly) await this.settle();
    await whileHeld?.();
    await send("touchEnd", []);
    await this.settle();
  }

  async drop(name, text, others = {}) {
    await this.page.evaluate(
      (files) => {
        const dataTransfer = new DataTransfer();
        files.forEach(([name, text]) => dataTransfer.items.add(new File([text], name)));
        document.querySelector("canvas").dispatchEvent(new DragEvent("drop", { dataTransfer }));
      },
      Object.entries({ ...others, [name]: text }),
    );
  }

  /** Starts the small scene afresh, under a name that shows when it has. */
  async showSmallScene() {
    this.drops = (this.drops ?? 0) + 1;
    await this.drop(`small${this.drops}.toml`, SMALL_SCENE);
    await this.says(new RegExp(`small${this.drops}.toml: 25 vertices`));
    await this.ready();
  }

  area() {
    return this.widget("img", "Picture");
  }

  async picture() {
    const rect = await this.area();
    const { data } = await this.devtools.send("Page.captureScreenshot", { optimizeForSpeed: true });
    return new Picture(Buffer.from(data, "base64"), rect, this.page.viewportSize().width);
  }

  /** Waits for the cloth's shape on the canvas to pass a check, and returns the shape. */
  cloth(check = () => {}) {
    return eventually(async () => {
      const shape = (await this.picture()).shape();
      assert.ok(shape.area > 200, "there is no cloth on the canvas");
      check(shape);
      return shape;
    });
  }
}
