import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

export default defineConfig(
  globalIgnores(["**/dist/", "wasm/", "src/keys.ts"]),
  js.configs.recommended,
  { files: ["**/*.ts"], extends: [typescript.configs.recommended] },
  { languageOptions: { globals: globals.browser } },
  // Tests run in Node, and hand functions to the page.
  { files: ["*.js", "scripts/**", "tests/**"], languageOptions: { globals: globals.node } },
);
