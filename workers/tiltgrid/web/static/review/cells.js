// The inputs of one bill. Each edits one cell of a group.

import { h } from "../dom.js";
import { caption } from "../format.js";
import { fieldOf } from "./reasons.js";

export const isNumeric = (kind) => kind === "amount" || kind === "number";

// Fires "focus" when another cell, or none, has become `focused`.
export class Cells extends EventTarget {
  #all = new Map();

  constructor(bill) {
    super();
    this.bill = bill;
  }

  get focused() {
    return this.#all.get(document.activeElement);
  }

  // Forgets those that have left the page.
  shownIn(view) {
    for (const input of this.#all.keys()) if (!view.contains(input)) this.#all.delete(input);
    return [...this.#all.values()];
  }

  add(group, name, kind, path) {
    const cell = new Cell(this.bill, group, name, kind, path);
    this.#all.set(cell.input, cell);
    cell.input.onfocus = cell.input.onblur = () => {
      cell.refresh();
      this.dispatchEvent(new Event("focus"));
    };
    return cell;
  }
}

class Cell {
  constructor(bill, group, name, kind, path) {
    Object.assign(this, { bill, group, name });
    this.input = h("input", {
      name: `${path}.${name}`,
      ariaLabel: caption(name),
      autocomplete: "off",
      spellcheck: false,
      placeholder: kind === "date" && bill.editable ? "YYYY-MM-DD" : "",
      value: group.value(name),
      oninput: () => this.#typed(),
      onkeydown: (event) => this.#pressed(event),
    });
    this.hint = h("small");
    this.element = h(isNumeric(kind) ? ".cell.numeric" : ".cell", this.input, this.hint);
  }

  get isField() {
    return this.group === this.bill.draft.fields;
  }

  get reasons() {
    const { editable, document } = this.bill;
    return editable && this.isField
      ? document.reasons.filter(({ code }) => fieldOf(code) === this.name)
      : [];
  }

  get status() {
    if (this.group.faults[this.name]) return "fault";
    if (this.reasons.length) return "doubt";
    return this.name in this.group.entries ? "edited" : "plain";
  }

  // `entry` is in the API's form; without one, the cell is as it was.
  set(entry) {
    if (entry) this.group.entries[this.name] = entry;
    else delete this.group.entries[this.name];
    const text = entry ? this.group.typed(this.name) : (this.group.cells[this.name]?.value ?? "");
    if (this.input.value !== text) this.input.value = text;
    this.bill.edited();
  }

  refresh() {
    const { input, group, name, status } = this;
    const value = group.value(name);
    const isTyping = document.activeElement === input;
    if (!isTyping && input.value !== value) input.value = value;
    const readAs =
      name in group.entries && value !== input.value.trim() && value && `Read as ${value}`;
    const hint = group.faults[name] || readAs || "";
    const locked = !this.bill.editable || this.bill.busy;
    if (this.hint.textContent !== hint) this.hint.textContent = hint;
    if (input.readOnly !== locked) input.readOnly = locked;
    if (this.element.dataset.status !== status) {
      this.element.dataset.status = status;
      input.ariaInvalid = status === "fault";
    }
  }

  #typed() {
    const text = this.input.value;
    const { page, box } = this.group.entries[this.name] ?? {};
    // The value that was there is exact, and is not read again by the bill's habits.
    this.set(text === this.group.cells[this.name]?.value ? { value: text } : { text, page, box });
  }

  #pressed(event) {
    if (this.input.readOnly || event.ctrlKey || event.metaKey || event.isComposing) return;
    if (event.key === "Escape") this.set(null);
    if (event.key !== "Enter") return;
    const isUnsure = this.reasons.some(({ code }) => code.endsWith("_unsure"));
    if (isUnsure && !(this.name in this.group.entries)) this.set({ value: this.input.value });
    const inputs = [...document.querySelectorAll(".cell input")].filter((one) => one.offsetParent);
    const later = inputs.slice(inputs.indexOf(this.input) + 1);
    const next = later.find((one) => one.parentElement.dataset.status === "doubt") ?? later[0];
    next?.focus();
    next?.select();
  }
}
