// A table of line items or of tax lines.

import { button, h } from "../dom.js";
import { caption } from "../format.js";
import { isNumeric } from "./cells.js";
import { Group } from "./draft.js";

export function rowTable(bill, cells, table, kinds) {
  const rows = bill.draft[table];
  const names = Object.keys(kinds);
  const count = h("span.count");
  const body = h("tbody");

  function lineOf(row) {
    const remove = button(
      ".quiet.remove",
      () => {
        if (bill.busy) return;
        rows.splice(rows.indexOf(row), 1);
        line.remove();
        counted();
        bill.edited();
      },
      "×",
    );
    remove.title = remove.ariaLabel = "Remove this row";
    const inputs = names.map((name) => h("td", cells.add(row, name, kinds[name], table).element));
    const line = h("tr", inputs, bill.editable && h("td", remove));
    return line;
  }

  function add() {
    if (bill.busy) return;
    rows.push(new Group());
    body.append(lineOf(rows.at(-1)));
    counted();
    bill.edited();
    body.lastChild.querySelector("input").focus();
  }

  function counted() {
    count.textContent = rows.length;
    grid.hidden = !rows.length;
  }

  const heads = names.map((name) =>
    h(`th.${name}${isNumeric(kinds[name]) ? ".number" : ""}`, caption(name)),
  );
  const grid = h("table", h("thead", h("tr", heads, bill.editable && h("th.end"))), body);
  body.append(...rows.map(lineOf));
  counted();
  return h(
    `section.rows.${table}`,
    h("h2", caption(table), count, bill.editable && button(".small.add", add, "Add row")),
    h(".scroll", grid),
  );
}
