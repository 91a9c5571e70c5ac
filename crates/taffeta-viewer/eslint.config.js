import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { files: ["page/**"], languageOptions: { globals: globals.browser } },
  // Tests run in Node, and hand functions to the page.
  {
    files: ["browser-tests/**"],
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
  },
];
