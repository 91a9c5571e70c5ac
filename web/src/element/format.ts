// Tells a model or a pattern from a scene file where a URL has no extension, as a `blob:` one has none.

/** An OBJ may begin with long comments. */
const BYTES_SEARCHED = 1 << 16;

const SIGNS: [extension: string, sign: RegExp][] = [
  ["glb", /^glTF/],
  ["json", /^\s*\{.*"panels"\s*:/s],
  ["gltf", /^\s*\{/],
  ["fbx", /^(Kaydara FBX|; FBX)/],
  ["obj", /^[ \t]*v[ \t]+[-+.\d]/m],
];

export function extensionOf(contents: Uint8Array): string {
  const start = new TextDecoder().decode(contents.subarray(0, BYTES_SEARCHED));
  return SIGNS.find(([, sign]) => sign.test(start))?.[0] ?? "toml";
}
