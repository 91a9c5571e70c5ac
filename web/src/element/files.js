// The panel's Open and Save. Shared with the viewer's own page, which is served without a build step.

/** A browser reads a download's URL some time after the click. */
const DOWNLOAD_PATIENCE_MS = 60_000;

/**
 * Lets the user choose files, and hands them to the viewer as a drop.
 * @param {HTMLCanvasElement} canvas
 */
export function chooseFiles(canvas) {
  // It has no `accept`, since a model may come with files of any kind.
  const input = Object.assign(document.createElement("input"), { type: "file", multiple: true });
  input.hidden = true;
  input.addEventListener("cancel", () => input.remove());
  input.addEventListener("change", () => {
    const dataTransfer = new DataTransfer();
    for (const file of Array.from(input.files ?? [])) {
      dataTransfer.items.add(file);
    }
    canvas.dispatchEvent(new DragEvent("drop", { dataTransfer }));
    input.remove();
  });
  // Safari forgets an input that is not in the document.
  canvas.after(input);
  input.click();
}

/**
 * @param {string} name
 * @param {string} text
 */
export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/toml" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_PATIENCE_MS);
}
