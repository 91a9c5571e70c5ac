// The viewer's page, driven as a user does.

import { describe } from "node:test";

import * as controls from "./viewer/controls.js";
import { DESKTOP, PHONE } from "./viewer/page.js";
import { testPanel, testPanelByTouch } from "./viewer/panel.js";
import { testOpening, testScenes } from "./viewer/scenes.js";
import { sharePage } from "./viewer/shared.js";
import { rememberDevice, testLoss, testTrouble } from "./viewer/trouble.js";

describe("the viewer on a desktop", () => {
  sharePage({ device: DESKTOP, prepare: rememberDevice });
  controls.testCommands("keys");
  controls.testStrain();
  controls.testScreenReader();
  controls.testMouse();
  controls.testResizing();
  testPanel();
  testScenes();
  testLoss();
});

describe("the viewer on a phone", () => {
  sharePage({ device: PHONE });
  controls.testCommands("buttons");
  controls.testFingers();
  controls.testResizing();
  testPanelByTouch();
});

describe("the viewer as it opens", testOpening);
describe("the viewer in trouble", testTrouble);
