// In one file, so that they share a page and its compiled shaders.

import "./core/cloth.js";
import "./core/particles.js";
import "./core/contact.js";
import "./core/environments.js";
import "./core/stitches.js";
import "./core/ropes-and-tears.js";
import "./core/options.js";
import "./core/native.js";
import "./three/cloth.js";
import "./three/ropes.js";
import "./three/colliders.js";
import "./three/game.js";
import "./three/bakes.js";
import "./core/errors.js";
import "./core/lifetime.js";
