// One bill: its pages and rows on the left, and the reasons and fields on the right.

import { fill, h, redraw } from "../dom.js";
import { caption, money } from "../format.js";
import { actionBar } from "./actions.js";
import { Bill } from "./bill.js";
import { Cells } from "./cells.js";
import { conflictNotice } from "./conflict.js";
import { fieldForm } from "./fields.js";
import { historyOf } from "./history.js";
import { pageViewer } from "./pages.js";
import { reasonList } from "./reasons.js";
import { rowTable } from "./rows.js";

const TONES = { review: "warn", approved: "good", rejected: "bad" };
const HINTS = [
  ["Click or drag", "on the page fills the field"],
  ["Shift", "adds"],
  ["Enter", "confirms"],
  ["Esc", "undoes"],
];
let kinds;

export async function reviewView(id, signal) {
  const bill = new Bill(id, signal);
  kinds ??= await (await fetch("/web/kinds.json")).json();
  await bill.load();

  const cells = new Cells(bill);
  const viewer = pageViewer(bill, cells);
  const [title, items, details] = [h(".title"), h(".items"), h(".scroll")];
  const hints = h(
    ".hints",
    HINTS.map(([key, effect]) => h("span", h("kbd", key), ` ${effect}`)),
  );
  const view = h(
    ".review",
    { "data-id": id },
    h("header", title, actionBar(bill)),
    h(".paper", viewer.element, items, hints),
    h("aside", h(".top", conflictNotice(bill), reasonList(bill)), details),
  );
  let form;

  function build() {
    const restoreFocus = focusKeeper(view);
    form = fieldForm(bill, cells, kinds.fields);
    fill(items, rowTable(bill, cells, "line_items", kinds.line_items));
    fill(
      details,
      form.element,
      rowTable(bill, cells, "tax_lines", kinds.tax_lines),
      historyOf(bill),
    );
    hints.hidden = !bill.editable;
    refresh();
    restoreFocus();
  }

  function refresh() {
    const shown = cells.shownIn(view);
    view.ariaBusy = bill.busy || !bill.settled;
    for (const cell of shown) cell.refresh();
    form.refresh();
    viewer.refresh(shown);
    redraw(title, [bill.state, bill.document.fields, bill.draft.changed], () => titleOf(bill));
  }

  build();
  bill.addEventListener("load", build);
  bill.addEventListener("change", refresh);
  bill.announce();
  view.addEventListener("shown", () => view.querySelector("[data-status=doubt] input")?.focus());
  return view;
}

// Someone else's change rebuilds the form, maybe in the middle of a word.
function focusKeeper(view) {
  const old = document.activeElement;
  if (!view.contains(old) || !old.matches(".cell input")) return () => {};
  const namesakes = () => [...document.getElementsByName(old.name)];
  const at = namesakes().indexOf(old);
  return () => {
    const input = namesakes()[at];
    if (input?.value !== old.value) return;
    input.focus();
    input.setSelectionRange(old.selectionStart, old.selectionEnd);
  };
}

function titleOf({ state, document, draft, path }) {
  const { seller_name: seller, invoice_number: number, total, currency } = document.fields;
  const facts = [number?.value, money(total?.value, currency?.value)].filter(Boolean);
  const file = [document.source, document.attachment].filter(Boolean).join(" › ");
  return [
    h("a.button.quiet.back", { href: `#/${state}`, ariaLabel: "Back to the list" }, "‹"),
    h(
      "div",
      h("h1", seller?.value ?? "Unknown seller"),
      h(
        "small",
        facts.map((fact) => `${fact} · `),
        h("a", { href: `/v1/${path}/original`, download: "" }, file),
      ),
    ),
    h(`span.chip.state.${TONES[state]}`, caption(state)),
    draft.changed && h("span.chip.busy", "Unsaved"),
  ];
}
