// Runs the native `taffeta` command.

import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { PACKAGE } from "../harness/browser.js";

const COMMAND = process.env.TAFFETA ?? path.join(PACKAGE, "../target/testing/taffeta");

/** The bytes of a bake, in the format of `extension`, of a scene file with these keys. */
export function bake(keys, extension, options) {
  const folder = mkdtempSync(path.join(tmpdir(), "taffeta-"));
  try {
    const [scene, output] = ["scene.toml", `bake.${extension}`].map((it) => path.join(folder, it));
    writeFileSync(scene, `version = 1\n${keys}`);
    execFileSync(path.resolve(COMMAND), ["bake", scene, "-o", output, ...options], {
      stdio: "pipe",
    });
    return readFileSync(output);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
