// The header's fields, in sections.

import { button, h, redraw } from "../dom.js";
import { caption } from "../format.js";
import { fieldOf } from "./reasons.js";
import { vendorPicker } from "./vendor.js";

const SECTIONS = {
  Bill: "invoice_number issue_date due_date purchase_order customer_number credited_invoice service_start service_end",
  Amounts:
    "currency discount_total shipping_total net_total tax_total tip rounding total withheld_tax prepaid amount_due",
  Seller: "seller_name seller_address seller_tax_id iban bic payment_terms payment_reference",
  Buyer: "buyer_name buyer_address buyer_tax_id shipping_address",
};
const ALWAYS =
  "invoice_number issue_date currency net_total tax_total total seller_name iban buyer_name".split(
    " ",
  );
const TYPES = ["invoice", "credit_note", "receipt", "other"];

// Gives the element, and a function that brings it up to date.
export function fieldForm(bill, cells, kinds) {
  const { draft } = bill;
  const sections = Object.entries(SECTIONS).map(([title, names]) => [title, names.split(" ")]);
  const placed = sections.flatMap(([, names]) => names);
  sections[0][1].push(...Object.keys(kinds).filter((name) => !placed.includes(name)));

  const rows = new Map();
  const row = (name) => {
    const { element } = cells.add(draft.fields, name, kinds[name], "fields");
    rows.set(name, h(`label.field.${name}`, { hidden: true }, h("span", caption(name)), element));
    return rows.get(name);
  };
  const sums = h("span");
  const type = typePicker(bill);
  const vendor = vendorPicker(bill);
  const more = button(".quiet.more", showAll, "Show empty fields");
  const element = h(
    ".fields",
    sections.map(([title, names]) =>
      h(
        "section",
        h("h2", title, title === "Amounts" && sums),
        title === "Bill" && h("label.field", h("span", "Type"), type),
        title === "Seller" && vendor.element,
        names.map(row),
      ),
    ),
    bill.editable && more,
  );

  function showAll() {
    for (const one of rows.values()) one.hidden = false;
    more.remove();
  }

  function refresh() {
    const doubted = bill.document.reasons.map(({ code }) => fieldOf(code));
    for (const name of [
      ...ALWAYS,
      ...doubted,
      ...Object.keys({ ...draft.fields.checked, ...draft.fields.entries }),
    ]) {
      if (rows.has(name)) rows.get(name).hidden = false;
    }
    type.disabled = !bill.editable;
    redraw(sums, bill.check && verdictOnSums(bill.document), (verdict) => verdict && h(...verdict));
    vendor.refresh();
  }
  return { element, refresh };
}

function typePicker(bill) {
  const { draft } = bill;
  const options = [...new Set([...TYPES, draft.base.type])].map((value) =>
    h("option", { value }, caption(value)),
  );
  const select = h("select", { name: "fields.type" }, options);
  select.value = draft.type ?? draft.base.type;
  select.onchange = () => {
    draft.type = select.value;
    bill.edited();
  };
  return select;
}

function verdictOnSums({ reasons, fields, type }) {
  const has = (pattern) => reasons.some(({ code }) => pattern.test(code));
  if (has(/not_add_up$|^tax_does_not_match_rate$/))
    return ["span.chip.bad.sums", "Sums do not agree"];
  const isChecked = fields.total && type !== "other" && !has(/^total_unconfirmed$/);
  return isChecked ? ["span.chip.good.sums", "Sums agree"] : null;
}
