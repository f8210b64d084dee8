// The bill's pages, with a box around each value. A page is fetched when it comes near.

import { button, empty, fill, h } from "../dom.js";
import { caption } from "../format.js";
import { get } from "../session.js";
import { around, contains, placed, selectWords } from "./words.js";

const ZOOMS = [0.5, 0.75, 1, 1.5, 2, 3];

export function pageViewer(bill, cells) {
  const { pages: numbers } = bill.draft.base;
  if (!numbers.length) {
    const advice = "Its values were taken from the file's data, which has no picture.";
    return {
      element: h(".viewer.pageless", empty("This bill has no pages", advice)),
      refresh() {},
    };
  }
  let shown = [];
  let zoom = ZOOMS.indexOf(1);
  const pages = new Map(numbers.map((number) => [number, new Page(number)]));
  const stack = h(
    ".stack",
    [...pages.values()].map((page) => page.element),
  );
  const scroller = h(".scroll", stack);
  const zoomBy = (step) => {
    zoom = Math.min(Math.max(zoom + step, 0), ZOOMS.length - 1);
    stack.style.setProperty("--zoom", ZOOMS[zoom]);
  };
  const tools = h(
    ".zoom",
    button("", () => zoomBy(-1), "−"),
    button("", () => zoomBy(1), "+"),
  );
  [tools.firstChild.ariaLabel, tools.lastChild.ariaLabel] = ["Zoom out", "Zoom in"];
  tools.onmousedown = (event) => event.preventDefault();

  const observer = new IntersectionObserver(
    (sightings) => {
      for (const { target } of sightings.filter((one) => one.isIntersecting)) {
        observer.unobserve(target);
        pages.get(Number(target.dataset.page)).load(bill);
      }
    },
    { root: scroller, rootMargin: "100% 0px" },
  );
  bill.signal.addEventListener("abort", () => observer.disconnect());

  for (const page of pages.values()) {
    observer.observe(page.element);
    selectWords(page, (words, point, adding) => {
      const cell = cells.focused;
      if (cell && !cell.input.readOnly && words)
        cell.set(entryOf(cell, words, page.number, adding));
      else shown.find((one) => isAt(one, page.number, point))?.input.focus();
    });
  }

  function refresh(all = shown) {
    shown = all;
    const boxes = new Map(numbers.map((number) => [number, []]));
    for (const cell of shown) {
      const place = cell.group.place(cell.name);
      boxes.get(place?.page)?.push([place.box, cell.isField ? cell.status : "row"]);
    }
    for (const [number, page] of pages) page.draw(boxes.get(number));
    mark();
  }

  const marker = h(".box.focused", h("span"));
  function mark() {
    const cell = cells.focused;
    const place = cell?.group.place(cell.name);
    stack.classList.toggle("filling", Boolean(cell && !cell.input.readOnly));
    if (!pages.has(place?.page)) return marker.remove();
    marker.firstChild.textContent = caption(cell.name);
    pages.get(place.page).element.append(placed(marker, place.box));
  }

  cells.addEventListener("focus", () => {
    mark();
    if (marker.isConnected) marker.scrollIntoView({ block: "nearest", inline: "nearest" });
  });
  return { element: h(".viewer", scroller, tools), refresh };
}

function isAt({ group, name }, page, point) {
  const place = group.place(name);
  return place?.page === page && contains(place.box, point);
}

function entryOf(cell, { text, box }, page, adding) {
  if (!adding) return { text, page, box };
  const before = cell.group.place(cell.name);
  if (before?.page === page) box = around([box, before.box]);
  return { text: `${cell.input.value} ${text}`.trim(), page, box };
}

class Page {
  words = [];
  #drawn;

  constructor(number) {
    this.number = number;
    this.picture = h(".picture");
    this.boxes = h(".boxes");
    this.element = h(".page", { "data-page": number }, this.picture, this.boxes);
  }

  draw(boxes) {
    const state = boxes.join();
    if (state !== this.#drawn)
      fill(
        this.boxes,
        boxes.map(([box, look]) => placed(h(`.box.${look}`), box)),
      );
    this.#drawn = state;
  }

  async load(bill) {
    const path = `${bill.path}/pages/${this.number}`;
    // No words are kept of a page that was not read, such as a copy.
    const words = get(`${path}/words`, bill.signal).catch(() => ({ lines: [] }));
    try {
      const src = URL.createObjectURL(await get(`${path}/image`, bill.signal));
      bill.signal.addEventListener("abort", () => URL.revokeObjectURL(src));
      const image = h("img", { src, alt: `Page ${this.number}`, draggable: false });
      await image.decode();
      this.words = (await words).lines.flat();
      fill(this.picture, image);
      this.element.classList.add("loaded");
    } catch (error) {
      const again = button("", () => this.load(bill), "Try again");
      fill(this.picture, empty(`Page ${this.number} cannot be shown`, error.message), again);
    }
  }
}
