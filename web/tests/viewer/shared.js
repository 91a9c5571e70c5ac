// One page for a whole suite, since each page compiles its own shaders, which takes many seconds.

import assert from "node:assert/strict";
import { after, afterEach, before, beforeEach } from "node:test";

import { assertNear } from "../harness/waiting.js";
import { Viewer } from "./viewer.js";

export let viewer;
/** The shape of the small scene's cloth as it hangs still. */
export let still;

/** Opens the page for the suite that is being described. Each test starts on the small scene. */
export function sharePage(options) {
  before(async () => {
    viewer = await Viewer.open(options);
    await viewer.showSmallScene();
    still = await viewer.cloth((shape) => assertNear(shape.width, shape.height, 4));
  });
  after(() => viewer?.close());
  beforeEach(() => viewer.showSmallScene());
  afterEach(() => assert.deepEqual(viewer.errors, []));
}
