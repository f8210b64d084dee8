// The bills of one state.

import { button, empty, h, redraw, table } from "./dom.js";
import { caption, grouped, moment, money } from "./format.js";
import { poll } from "./polling.js";
import { get, may } from "./session.js";

const TEXTS = {
  review: ["Review", "Nothing to review", "A bill that needs a person will appear here."],
  approved: ["Approved", "No approved bills", "Approved bills go to the ERP, and are listed here."],
  rejected: ["Rejected", "No rejected bills", "A rejected bill can be reopened from here."],
};
const CHIPS = 3;

export const addressOf = (documentId) => `#/bills/${documentId}`;

export function billsView(state, signal) {
  const [title, ...none] = TEXTS[state];
  const [heading, list, pager] = [h(".heading"), h(".card.bills"), h(".choices")];
  const view = h(".sheet", heading, list, pager);
  const cursors = [""];

  const update = poll(view, signal, async () => {
    const query = { state, after: cursors.at(-1), newest_first: state !== "review" };
    const { documents, count, next } = await get(`documents?${new URLSearchParams(query)}`, signal);
    const first = state === "review" && may("review") && documents[0]?.document_id;
    redraw(heading, [count, first], () => [
      h("h1", title, h("span.count", grouped(count))),
      first && h("a.button.primary", { href: addressOf(first) }, "Start reviewing"),
    ]);
    redraw(list, documents, () => (documents.length ? listOf(documents, state) : empty(...none)));
    redraw(pager, [cursors, next], () => [
      cursors.length > 1 && button("", () => update(cursors.pop()), "Previous"),
      next && button("", () => cursors.includes(next) || update(cursors.push(next)), "Next"),
    ]);
  });
  return view;
}

function listOf(documents, state) {
  const about = { review: "Held for", approved: "Type", rejected: "Why" }[state];
  const rows = documents.map((bill) => {
    const { values } = bill;
    const href = addressOf(bill.document_id);
    const seller = h("a.strong", { href }, values.seller_name ?? "Unknown seller");
    return h(
      "tr.link",
      { onclick: (event) => event.target === seller || location.assign(href) },
      h("td", seller, h("small", bill.source)),
      h("td", values.invoice_number),
      h("td.tight", values.issue_date),
      h("td.number.strong", money(values.total, values.currency)),
      h("td", remark(bill, state)),
      h("td.tight.muted", moment(bill.received_at)),
    );
  });
  return table(["Seller", "Number", "Date", "Total", about, "Received"], h("tbody", rows));
}

function remark({ reasons, type }, state) {
  if (state === "approved") return caption(type);
  if (state === "rejected") return reasons.find(({ code }) => code === "rejected")?.message;
  const chips = reasons.map(({ code, message }) =>
    h("span.chip.warn", { title: message }, caption(code)),
  );
  const more = chips.length > CHIPS && h("span.chip", `+${chips.length - CHIPS}`);
  return h(".chips", chips.slice(0, CHIPS), more);
}
