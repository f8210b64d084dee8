// Picking a page's words by click or by drag. Boxes are [x0, y0, x1, y1] in fractions of the page.

import { fill, h } from "../dom.js";

const SLACK = 0.002;
const LEAST_DRAG_PIXELS = 5;

export function placed(element, [x0, y0, x1, y1]) {
  element.style.inset = [y0, 1 - x1, 1 - y1, x0].map((edge) => `${edge * 100}%`).join(" ");
  return element;
}

export function contains([x0, y0, x1, y1], [x, y]) {
  return x0 - SLACK <= x && x <= x1 + SLACK && y0 - SLACK <= y && y <= y1 + SLACK;
}

export const around = (boxes) =>
  [0, 1, 2, 3].map((at) => Math[at < 2 ? "min" : "max"](...boxes.map((box) => box[at])));
const touches = (one, other) =>
  one[0] < other[2] && other[0] < one[2] && one[1] < other[3] && other[1] < one[3];

// Calls `onpick` with the words' text and box, or null; with the point; and with whether Shift is down.
export function selectWords(page, onpick) {
  const { element } = page;
  const layer = h(".boxes");
  element.append(layer);
  let start = null;

  function pointOf(event) {
    const { left, top, width, height } = element.getBoundingClientRect();
    return [(event.clientX - left) / width, (event.clientY - top) / height];
  }

  function selection(event) {
    const point = pointOf(event);
    if (
      !start ||
      Math.hypot(event.clientX - start.x, event.clientY - start.y) < LEAST_DRAG_PIXELS
    ) {
      return { words: page.words.filter(({ box }) => contains(box, point)).slice(0, 1) };
    }
    const band = around([start.point, point].map((corner) => [...corner, ...corner]));
    return { band, words: page.words.filter(({ box }) => touches(box, band)) };
  }

  // The focus stays in the field that is being filled.
  element.onmousedown = (event) => event.preventDefault();
  element.onpointerdown = (event) => {
    if (event.button !== 0 || !page.words.length) return;
    start = { x: event.clientX, y: event.clientY, point: pointOf(event) };
    element.setPointerCapture(event.pointerId);
  };
  element.onpointermove = (event) => {
    const { band, words } = selection(event);
    fill(
      layer,
      words.map(({ box }) => placed(h(".box.word"), box)),
      band && placed(h(".box.band"), band),
    );
  };
  element.onpointerup = (event) => {
    if (!start) return;
    const { words } = selection(event);
    start = null;
    fill(layer);
    const text = words.map((word) => word.text).join(" ");
    onpick(
      text ? { text, box: around(words.map(({ box }) => box)) } : null,
      pointOf(event),
      event.shiftKey,
    );
  };
  element.onpointerleave = element.onpointercancel = () => {
    start = null;
    fill(layer);
  };
}
