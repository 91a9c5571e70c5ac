// What the built package promises, as far as it shows without a browser.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import ts from "typescript";
import { PACKAGE } from "./harness/browser.js";
import { declarations } from "./interface/declarations.js";

const read = (name) => readFileSync(path.join(PACKAGE, name));

test("the engine's wasm is at most 700 KB gzipped", (context) => {
  const { length } = gzipSync(read("wasm/taffeta_bg.wasm"));
  context.diagnostic(`${length} bytes`);
  assert.ok(length <= 700_000, `it is ${length} bytes`);
});

test("the public interface is the recorded one", () => {
  const lines = String(read("tests/interface/record.txt")).split(/\r?\n/);
  const [recorded, present] = [lines.filter(Boolean), declarations()];
  const missingFrom = (all, some) => some.filter((line) => !all.includes(line));
  // A table that is written out in a line may gain optional members.
  const asOf = (old, line) =>
    line.replace(/(?<=[{;] )\w+\?: [^;{}]*; /g, (member) => (old.includes(member) ? member : ""));
  // Warnings may gain codes, as `WarningCode` has always said.
  const gainsCodes = (old, line) =>
    old.startsWith("taffeta Warning: code: ") && line.startsWith(`${old} | `);
  const isGone = (old) => !present.some((line) => asOf(old, line) === old || gainsCodes(old, line));
  assert.deepEqual(
    missingFrom(present, recorded).filter(isGone),
    [],
    "users' programs rely on these",
  );
  assert.deepEqual(missingFrom(recorded, present), [], "add these to tests/interface/record.txt");
});

test("the types take vectors of three.js, and only where three numbers go", () => {
  const options = { strict: true, skipLibCheck: true, types: [], module: ts.ModuleKind.NodeNext };
  const program = ts.createProgram([path.join(PACKAGE, "tests/interface/inputs.ts")], options);
  const said = ({ messageText }) => ts.flattenDiagnosticMessageText(messageText, "\n");
  assert.deepEqual(ts.getPreEmitDiagnostics(program).map(said), []);
});

test("every entry can be imported on a server, where a world is refused", async () => {
  const entries = ["taffeta", "taffeta/three", "taffeta/element"];
  const modules = await Promise.all(entries.map((entry) => import(entry)));
  const exported = [["TaffetaError", "World"], ["ThreeWorld"], ["TaffetaClothElement"]];
  assert.deepEqual(modules.map(Object.keys), exported);
  await assert.rejects(modules[0].World.create(), { code: "noAdapter" });
});
