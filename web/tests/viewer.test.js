// The viewer's page, driven as a user does.

import { describe } from "node:test";

import * as controls from "./viewer/controls.js";
import { testEditing, testEditingByTouch } from "./viewer/editing.js";
import { testAddress, testFiles } from "./viewer/files.js";
import { DESKTOP, PHONE } from "./viewer/page.js";
import { testPanel, testPanelByTouch, testTyping } from "./viewer/panel.js";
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
  testTyping();
  testEditing();
  testFiles();
  testScenes();
  testLoss();
  testAddress();
});

describe("the viewer on a phone", () => {
  sharePage({ device: PHONE });
  controls.testCommands("buttons");
  controls.testFingers();
  controls.testResizing();
  testPanelByTouch();
  testEditingByTouch();
});

describe("the viewer as it opens", testOpening);
describe("the viewer in trouble", testTrouble);
