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

/** `prepare` runs in the page before its own scripts, and `errors` fills as it runs. */
export async function openPage({ device = DESKTOP, query = "", prepare } = {}) {
  // An emulated pixel ratio alone does not reach the size that a canvas is told it has.
  const browser = await launch([`--force-device-scale-factor=${device.deviceScaleFactor}`]);
  try {
    const opened = await open(browser, `${server.url}${FOLDER}?${query}`, { ...device, prepare });
    return { ...opened, close: () => browser.close() };
  } catch (error) {
    await browser.close();
    throw error;
  }
}
