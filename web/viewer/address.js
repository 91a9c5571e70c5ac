// The page's address, which follows the scene.

/** Servers refuse addresses that are not much longer. */
const LONGEST_QUERY = 6000;

/**
 * Puts a built-in scene and its overrides in the address, or takes them out of it.
 * @param {string | undefined} scene
 * @param {string[]} overrides
 * @returns {boolean} Whether the address now holds all of them.
 */
export function showInAddress(scene, overrides) {
  const url = new URL(location.href);
  url.searchParams.delete("scene");
  url.searchParams.delete("set");
  const named = [url.search.slice(1), scene ? `scene=${scene}` : ""].filter(Boolean);
  const whole = [...named, ...overrides.map((it) => `set=${readablyEncoded(it)}`)].join("&");
  const fits = whole.length <= LONGEST_QUERY;
  url.search = fits ? whole : named.join("&");
  try {
    history.replaceState(history.state, "", url);
  } catch {
    // Safari throws when the address changes often, and so does a sandboxed frame.
    return false;
  }
  return fits && scene !== undefined;
}

/** @param {string} text */
function readablyEncoded(text) {
  return encodeURIComponent(text).replace(/%3D|%2C/g, decodeURIComponent);
}
