// One browser and one page for all tests of the engine, so that each shader is compiled once.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after } from "node:test";
import { launch, open, PACKAGE, serve } from "../harness/browser.js";

/** The folder of real models, if there is one. */
export const CORPUS = process.env.TAFFETA_CORPUS;

/** The pattern of a tube around y, 0.8 m in girth. */
export const TUBE = readFileSync(`${PACKAGE}/../crates/taffeta-pattern/tests/tube.json`, "utf8");

const browser = await launch();
const server = await serve({ "/": PACKAGE, ...(CORPUS && { "/corpus/": CORPUS }) });
after(() => browser.close().finally(server.close));

export const openPage = (path, options) => open(browser, server.url + path, options);

const { page, errors } = await openPage("/tests/core/");

/** Runs a function in the page, with the package's exports, those of things.js, and `input`. */
export async function inPage(action, input, where = page) {
  const tools = await where.evaluateHandle(
    (input) => ({ ...window.taffeta, ...window.things, input }),
    input,
  );
  const result = await where.evaluate(action, tools);
  assert.deepEqual(errors.splice(0), []);
  return result;
}

export function assertNear(actual, expected, tolerance) {
  const [got, wanted] = [[actual].flat(2), [expected].flat(2)];
  const isNear =
    got.length === wanted.length && got.every((it, at) => Math.abs(it - wanted[at]) <= tolerance);
  assert.ok(
    isNear,
    `${JSON.stringify(actual)} is not within ${tolerance} of ${JSON.stringify(expected)}`,
  );
}
