/** The rules of the element's shadow tree. The page's own rules win over those of `:host`. */
export const STYLE = `
:host {
  display: block;
  width: 600px;
  max-width: 100%;
  aspect-ratio: 3 / 2;
  contain: strict;
}
:host([hidden]) {
  display: none;
}
.showing, canvas {
  position: absolute;
  inset: 0;
  width: 100%;
  height: 100%;
}
canvas {
  touch-action: pan-y;
}
canvas:focus {
  touch-action: none;
}
canvas:focus-visible {
  outline: auto !important;
  outline-offset: -2px;
}
.mirror {
  position: absolute;
  width: 1px;
  height: 1px;
  overflow: hidden;
  clip-path: inset(50%);
}
p {
  box-sizing: border-box;
  max-height: 100%;
  margin: 0;
  padding: 1em;
  overflow: auto;
  overflow-wrap: anywhere;
  white-space: pre-wrap;
}
`;
