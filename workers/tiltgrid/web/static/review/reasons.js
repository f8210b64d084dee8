// Why the bill is held, as of the last key press.

import { addressOf } from "../bills.js";
import { button, h, redraw } from "../dom.js";

const FIELDS = {
  total_does_not_add_up: "total",
  total_unconfirmed: "total",
  total_negative: "total",
  amount_due_does_not_add_up: "amount_due",
  taxes_do_not_add_up: "tax_total",
  due_before_issue: "due_date",
  bank_account_changed: "iban",
  not_a_bill: "type",
  unknown_vendor: "vendor",
  unknown_buyer: "buyer_name",
  order_mismatch: "purchase_order",
};
const CONFIRMATIONS = {
  duplicate: "I have checked that this is not a copy",
  bank_account_changed: "I have confirmed this account with the seller",
};

export function fieldOf(code) {
  return (
    FIELDS[code] ??
    code.match(/^(?:xml_|payment_code_)?(.+)_(?:unsure|missing|checksum|differs)$/)?.[1]
  );
}

export function reasonList(bill) {
  const list = h("ul.reasons", { ariaLive: "polite" });
  bill.addEventListener("change", () => {
    const { blocking = [], confirm = [], duplicate_of: earlier } = bill.check ?? {};
    const reasons = bill.document.reasons.filter(({ code }) => code !== "awaiting_approval");
    const isGrave = ({ code }) => blocking.includes(code) || confirm.includes(code);
    reasons.sort((one, other) => isGrave(other) - isGrave(one));
    redraw(
      list,
      [reasons, confirm, earlier, bill.state, bill.editable, bill.standing.erp_id],
      () => [
        reasons.map((reason) =>
          h(
            isGrave(reason) || reason.code === "rejected" ? "li.bad" : "li.warn",
            { "data-code": reason.code },
            message(reason),
            reason.code === "duplicate" &&
              earlier &&
              h("a", { href: addressOf(earlier) }, "Open the earlier bill"),
            bill.editable && confirm.includes(reason.code) && confirmation(bill, reason.code),
          ),
        ),
        !reasons.length && h("li.good", allClear(bill)),
      ],
    );
    for (const box of list.querySelectorAll("input")) box.checked = bill.isTicked(box.name);
  });
  return list;
}

function message({ code, message }) {
  const input = () => document.getElementsByName(`fields.${fieldOf(code)}`)[0];
  return fieldOf(code) ? button(".bare", () => input()?.focus(), message) : h("span", message);
}

function confirmation(bill, code) {
  const box = h("input", {
    type: "checkbox",
    name: code,
    onchange: () => bill.tick(code, box.checked),
  });
  return h("label", box, CONFIRMATIONS[code] ?? "I have checked this");
}

function allClear({ state, revising, standing }) {
  if (state === "review" || revising) return "All checks pass.";
  return standing.erp_id ? `In the ERP as ${standing.erp_id}.` : "Approved for the ERP.";
}
