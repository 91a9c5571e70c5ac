// A hidden copy of the canvas's text and buttons, for screen readers and tests.
// Shared with the viewer's own page, which is served without a build step.

/**
 * @typedef {object} Widget
 * @property {string} id
 * @property {"paragraph" | "button" | "meter" | "img"} role
 * @property {string} text
 * @property {number | null} value A slider's value.
 * @property {boolean | null} pressed Whether a button that stays on is on.
 * @property {number[]} rect Left, top, width and height on the canvas.
 */

export class Mirror {
  /**
   * The ids of buttons that were pressed here and that the viewer has yet to hear of.
   * @type {string[]}
   */
  pressed = [];
  #root;

  /** @param {HTMLElement} root */
  constructor(root) {
    this.#root = root;
    root.addEventListener("click", ({ target }) => {
      if (target instanceof HTMLElement && target.dataset.id) {
        this.pressed.push(target.dataset.id);
      }
    });
  }

  /**
   * Elements are reused, so that a screen reader keeps its place. Ends with a "mirrored" event.
   * @param {string} json A list of widgets.
   */
  show(json) {
    /** @type {Widget[]} */
    const widgets = JSON.parse(json);
    const { children } = this.#root;
    while (children.length > widgets.length) {
      children[widgets.length].remove();
    }
    widgets.forEach((widget, index) => {
      const copy = children[index] ?? this.#root.appendChild(document.createElement("div"));
      if (copy.textContent !== widget.text) {
        copy.textContent = widget.text;
      }
      setAttribute(copy, "role", widget.role);
      setAttribute(copy, "aria-label", widget.role === "paragraph" ? null : widget.text);
      setAttribute(copy, "aria-pressed", widget.pressed);
      setAttribute(copy, "aria-valuenow", widget.value);
      setAttribute(copy, "data-id", widget.id);
      setAttribute(copy, "data-rect", widget.rect);
    });
    this.#root.dispatchEvent(new Event("mirrored"));
  }
}

/**
 * @param {Element} element
 * @param {string} name
 * @param {unknown} value
 */
function setAttribute(element, name, value) {
  if (value === null) {
    element.removeAttribute(name);
  } else if (element.getAttribute(name) !== String(value)) {
    element.setAttribute(name, String(value));
  }
}
