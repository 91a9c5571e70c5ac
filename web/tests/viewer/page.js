// Serves the built page, and opens it at the size of a desktop or a phone.

import path from "node:path";
import { after } from "node:test";

import { PACKAGE, launch, open, serve } from "../harness/browser.js";

// A software GPU spends most of a frame on its pixels, so these screens have a quarter as many.
export const DESKTOP = { viewport: { width: 900, height: 560 }, deviceScaleFactor: 0.5 };
export const PHONE = {
  viewport: { width: 360, height: 640 },
  deviceScaleFactor: 0.5,
  isMobile: true,
  hasTouch: true,
};
export const SHARP_PHONE = { ...PHONE, deviceScaleFactor: 1.5 };

// Not the root, to show that the page does not depend on being there.
const FOLDER = "/some/folder/";

const server = await serve({ [FOLDER]: path.join(PACKAGE, "../dist") });
after(server.close);

/** As in a browser's developer tools: the page is told of a pixel ratio that its canvas lacks. */
export const EMULATED_PHONE = { ...PHONE, deviceScaleFactor: 3, trueScaleFactor: 1 };

/** `prepare` runs in the page before its own scripts, and `errors` fills as it runs. */
export async function openPage({ device = DESKTOP, query = "", prepare } = {}) {
  const { trueScaleFactor = device.deviceScaleFactor, ...emulated } = device;
  // An emulated pixel ratio alone does not reach the size that a canvas is told it has.
  const browser = await launch([`--force-device-scale-factor=${trueScaleFactor}`]);
  try {
    const opened = await open(browser, `${server.url}${FOLDER}?${query}`, { ...emulated, prepare });
    return { ...opened, close: () => browser.close() };
  } catch (error) {
    await browser.close();
    throw error;
  }
}
