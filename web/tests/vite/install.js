// Makes a new Vite project outside the checkout, with the package as `npm pack` makes it.

import { exec } from "node:child_process";
import { cp, mkdtemp, readFile, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { promisify } from "node:util";
import { PACKAGE } from "../harness/browser.js";

/** What a new project gets. The package is built with an older one, which eslint knows. */
const NEW_TYPESCRIPT = "7.1.2";

/** Resolves to what the command printed, and rejects with it. */
export async function run(command, cwd) {
  const { stdout } = await promisify(exec)(command, { cwd }).catch((error) => {
    throw new Error(`${error.message}${error.stdout}`);
  });
  return stdout;
}

export function makeFolder() {
  return mkdtemp(path.join(tmpdir(), "taffeta-vite-"));
}

/** It packs what is built, and installs the versions that the package is developed with. */
export async function install(folder) {
  await cp(path.join(PACKAGE, "tests/vite/project"), folder, { recursive: true });
  await cp(path.join(PACKAGE, "examples"), path.join(folder, "examples"), { recursive: true });
  const pack = `npm pack --ignore-scripts --json --pack-destination "${folder}"`;
  const [{ filename }] = JSON.parse(await run(pack, PACKAGE));
  const { packages } = JSON.parse(await readFile(path.join(PACKAGE, "package-lock.json")));
  const dependencies = { taffeta: `file:${filename}`, typescript: NEW_TYPESCRIPT };
  for (const name of ["three", "@types/three", "vite"]) {
    dependencies[name] = packages[`node_modules/${name}`].version;
  }
  const manifest = JSON.stringify({ private: true, type: "module", dependencies });
  await writeFile(path.join(folder, "package.json"), manifest);
  await run("npm install --prefer-offline --no-audit --no-fund", folder);
}
