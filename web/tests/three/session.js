import { inPage } from "../core/session.js";

await inPage(async () => void Object.assign(window.things, await import("/tests/three/things.js")));

export { assertNear, inPage } from "../core/session.js";
