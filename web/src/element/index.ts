// Importing this module defines <taffeta-cloth>.

import { Showing } from "./showing.js";
import { STYLE } from "./style.js";

const TAG = "taffeta-cloth";
const DEFAULT_SCENE = "curtain";

// A framework that renders on the server imports this module where there is no DOM.
const Base = globalThis.HTMLElement ?? Object;

/**
 * `<taffeta-cloth>` shows a scene, which the visitor can orbit and grab.
 *
 * It fires `load` once the scene's first picture is drawn, and `error`, an `ErrorEvent`, when it
 * cannot show the scene. It then shows its children, or without any the error's message.
 */
export class TaffetaClothElement extends Base {
  /** @internal */
  static readonly observedAttributes = ["scene", "paused", "controls"];

  readonly #shadow = this.attachShadow({ mode: "open" });
  #showing: Showing | undefined;
  /** What is loading, on show or has failed, while the element is in a document. */
  #source: string | undefined;

  constructor() {
    super();
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(STYLE);
    this.#shadow.adoptedStyleSheets = [sheet];
  }

  /** A built-in scene's name, or the URL of a scene file or a model. Empty means `curtain`. */
  get scene(): string {
    return this.getAttribute("scene") ?? "";
  }

  set scene(scene: string) {
    this.setAttribute("scene", scene);
  }

  /** Whether simulated time stands still. The camera still moves. */
  get paused(): boolean {
    return this.hasAttribute("paused");
  }

  set paused(paused: boolean) {
    this.toggleAttribute("paused", Boolean(paused));
  }

  /** Whether the viewer's panel and buttons are shown, and its keys work. */
  get controls(): boolean {
    return this.hasAttribute("controls");
  }

  set controls(controls: boolean) {
    this.toggleAttribute("controls", Boolean(controls));
  }

  /** @internal */
  connectedCallback(): void {
    // A property that was set before the element was defined hides its accessor.
    for (const name of TaffetaClothElement.observedAttributes) {
      const early = Object.getOwnPropertyDescriptor(this, name);
      if (early && Reflect.deleteProperty(this, name)) {
        Reflect.set(this, name, early.value);
      }
    }
    this.#updateSoon();
  }

  /** @internal */
  disconnectedCallback(): void {
    this.#updateSoon();
  }

  /** @internal */
  attributeChangedCallback(): void {
    this.#updateSoon();
  }

  /** Not at once, so that an element that is only moved keeps its scene. */
  #updateSoon(): void {
    queueMicrotask(() => {
      const source = this.isConnected ? this.scene.trim() || DEFAULT_SCENE : undefined;
      if (source === this.#source) {
        this.#showing?.update();
      } else {
        this.#show(source);
      }
    });
  }

  #show(source: string | undefined): void {
    this.#clear();
    this.#source = source;
    if (source !== undefined) {
      this.#showing = new Showing(source, this, {
        loaded: () => this.dispatchEvent(new Event("load")),
        failed: (error) => this.#fail(error),
      });
      this.#shadow.append(this.#showing.root);
    }
  }

  #clear(): void {
    this.#showing?.stop();
    this.#showing = undefined;
    this.#shadow.replaceChildren();
  }

  #fail(error: Error): void {
    this.#clear();
    const slot = document.createElement("slot");
    const message = document.createElement("p");
    message.textContent = error.message;
    // A slot's own fallback would give way even to blank text.
    const isContent = (node: Node) => node instanceof Element || node.textContent?.trim();
    const choose = () => (message.hidden = slot.assignedNodes().some(isContent));
    slot.addEventListener("slotchange", choose);
    this.#shadow.append(slot, message);
    choose();
    this.dispatchEvent(new ErrorEvent("error", { message: error.message, error }));
  }
}

declare global {
  interface HTMLElementTagNameMap {
    "taffeta-cloth": TaffetaClothElement;
  }
}

if (globalThis.customElements && !customElements.get(TAG)) {
  customElements.define(TAG, TaffetaClothElement);
}
