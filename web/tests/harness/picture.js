// Measures a screenshot of the picture.

import { PNG } from "pngjs";

export const isWarm = ([red, , blue]) => red > blue + 35;

export const near = (color, wanted) => color.every((value, i) => Math.abs(value - wanted[i]) <= 3);

export class Picture {
  /** `rect` is the part of the screenshot to keep. Like every place here, it is in CSS pixels. */
  constructor(png, rect, pageWidth) {
    this.image = PNG.sync.read(png);
    this.rect = rect;
    this.pixelRatio = this.image.width / pageWidth;
  }

  at(x, y) {
    const [column, row] = [x, y].map((at) => Math.floor(at * this.pixelRatio));
    const { data, width } = this.image;
    const first = 4 * (row * width + column);
    return [data[first], data[first + 1], data[first + 2]];
  }

  #forEach(visit) {
    const { x, y, width, height } = this.rect;
    const step = 1 / this.pixelRatio;
    for (let row = y + step / 2; row < y + height; row += step) {
      for (let column = x + step / 2; column < x + width; column += step) {
        visit(this.at(column, row), column, row);
      }
    }
  }

  /** The area, bounds and middle of the pixels that match, which by default are the cloth's. */
  shape(matches = isWarm) {
    let [count, left, top, right, bottom] = [0, Infinity, Infinity, -Infinity, -Infinity];
    this.#forEach((color, x, y) => {
      if (matches(color)) {
        count += 1;
        [left, right] = [Math.min(left, x), Math.max(right, x)];
        [top, bottom] = [Math.min(top, y), Math.max(bottom, y)];
      }
    });
    const [width, height] = [right - left, bottom - top];
    const area = count / this.pixelRatio ** 2;
    return {
      area,
      left,
      top,
      right,
      bottom,
      width,
      height,
      x: left + width / 2,
      y: top + height / 2,
    };
  }

  /** How many pixels differ from another picture's. */
  difference(other) {
    let count = 0;
    this.#forEach((color, x, y) => (count += !near(color, other.at(x, y))));
    return count;
  }
}
