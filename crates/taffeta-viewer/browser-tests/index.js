// One process runs every test in turn: on a software GPU, two browsers would starve each other.

import "./controls.js";
import "./scenes.js";
import "./trouble.js";
