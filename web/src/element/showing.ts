// One scene on one canvas, from its loading to the freeing of its GPU device.

import type { Page, Player } from "../../wasm/taffeta_viewer.js";
import { compileForViewer } from "../kernels.js";
import { chooseFiles, download } from "./files.js";
import { Mirror } from "./mirror.js";
import { openScene } from "./scene.js";
import { CRASHED, whyNoWebGpu } from "./support.js";

type Viewer = typeof import("../../wasm/taffeta_viewer.js");

/** The attributes that apply to a scene as it runs. */
interface Settings {
  readonly controls: boolean;
  paused: boolean;
}

interface Outcomes {
  loaded(): void;
  failed(error: Error): void;
}

let viewer: Promise<Viewer> | undefined;

/** All elements share one instance. After a failed download, the next one tries again. */
function loadViewer(): Promise<Viewer> {
  const load = async () => {
    const module = await import("../../wasm/taffeta_viewer.js");
    await module.default().catch((cause: unknown) => {
      throw new Error(`Cannot load taffeta_viewer_bg.wasm: ${String(cause)}`, { cause });
    });
    return module;
  };
  return (viewer ??= load().catch((error: unknown) => {
    viewer = undefined;
    throw error;
  }));
}

export class Showing implements Page {
  readonly embedded = true;
  readonly compile = compileForViewer;
  readonly root = document.createElement("div");
  inView = true;

  readonly #canvas = this.root.appendChild(document.createElement("canvas"));
  readonly #mirrorRoot = this.root.appendChild(document.createElement("div"));
  readonly #mirror = new Mirror(this.#mirrorRoot);
  readonly #stopper = new AbortController();
  readonly #warned = new Set<string>();
  readonly #settings: Settings;
  readonly #outcomes: Outcomes;
  #player: Player | undefined;
  #hasLoaded = false;

  constructor(source: string, settings: Settings, outcomes: Outcomes) {
    this.#settings = settings;
    this.#outcomes = outcomes;
    this.root.className = "showing";
    this.#mirrorRoot.className = "mirror";
    this.#canvas.role = "img";
    this.#canvas.ariaLabel = "Cloth simulation";
    this.vanish();
    this.#watchPage();
    this.#leaveThePageItsInput();
    this.#start(source).catch((error: unknown) => this.fail(error));
  }

  async #start(source: string): Promise<void> {
    const cause = await whyNoWebGpu();
    if (cause) {
      throw new Error(cause);
    }
    const { OpenScene, Player } = await loadViewer();
    const scene = await openScene(OpenScene, source, this.#stopper.signal);
    if (this.#stopper.signal.aborted) {
      scene.free();
    } else {
      this.#player = new Player(this.#canvas, this, scene);
    }
  }

  #watchPage(): void {
    const { signal } = this.#stopper;
    const observer = new IntersectionObserver((entries) => {
      this.inView = entries.at(-1)?.isIntersecting ?? false;
      this.#player?.wake();
    });
    observer.observe(this.root);
    signal.addEventListener("abort", () => observer.disconnect());
    // A panic arrives as a wasm trap, after its message has gone to the console.
    addEventListener("error", () => this.#player?.crashed && this.fail(CRASHED), { signal });
  }

  /** The viewer would keep Tab for itself, and go on following a finger that scrolls the page. */
  #leaveThePageItsInput(): void {
    const passTab = (event: KeyboardEvent) => event.key === "Tab" && event.stopPropagation();
    this.root.addEventListener("keydown", passTab, { capture: true });

    let changedTouches: Touch[] = [];
    const remember = (event: TouchEvent) => (changedTouches = Array.from(event.targetTouches));
    this.root.addEventListener("touchstart", remember, { passive: true });
    this.root.addEventListener("pointercancel", ({ pointerType }) => {
      if (pointerType === "touch") {
        this.#canvas.dispatchEvent(new TouchEvent("touchcancel", { changedTouches }));
      }
    });
  }

  /** Takes up a change of the settings. */
  update(): void {
    this.#mirrorRoot.hidden = !this.controls;
    if (this.controls) {
      this.#canvas.tabIndex = 0;
    } else {
      this.#canvas.removeAttribute("tabindex");
    }
    this.#player?.wake();
  }

  stop(): void {
    this.#stopper.abort();
    this.#player?.free();
    this.#player = undefined;
    this.root.remove();
  }

  get controls(): boolean {
    return this.#settings.controls;
  }

  get paused(): boolean {
    return this.#settings.paused;
  }

  set paused(paused: boolean) {
    this.#settings.paused = paused;
  }

  appear(): void {
    // The viewer adds a hidden input, for typing numbers.
    this.root.querySelector("input")?.setAttribute("tabindex", "-1");
    this.update();
    this.root.inert = false;
    if (!this.#hasLoaded) {
      this.#hasLoaded = true;
      this.#afterFrame(() => this.#outcomes.loaded());
    }
  }

  /** The viewer takes the focus as it starts, unless it is inert. */
  vanish(): void {
    this.root.inert = true;
  }

  showWidgets(json: string): void {
    this.#mirror.show(json);
  }

  takePressedWidget(): string | undefined {
    return this.#mirror.pressed.shift();
  }

  /** The address is the page's own. */
  follow(): void {}

  chooseFiles(): void {
    chooseFiles(this.#canvas);
  }

  download(name: string, text: string): void {
    download(name, text);
  }

  warn(notice: string): void {
    if (!this.#warned.has(notice)) {
      this.#warned.add(notice);
      console.warn(`<taffeta-cloth>: ${notice}`);
    }
  }

  fail(cause: unknown): void {
    const error = cause instanceof Error ? cause : new Error(String(cause));
    this.#afterFrame(() => this.#outcomes.failed(error));
  }

  /** The page's listeners may remove the element, and the viewer cannot be freed in mid-frame. */
  #afterFrame(tell: () => void): void {
    queueMicrotask(() => this.#stopper.signal.aborted || tell());
  }
}
