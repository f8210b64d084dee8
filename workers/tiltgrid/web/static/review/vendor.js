// The vendor from master data that the bill is booked to. Hidden while none are loaded.

import { button, fill, h, redraw } from "../dom.js";
import { get } from "../session.js";

const search = (words, signal) =>
  get(`master-data/vendors?${new URLSearchParams({ q: words })}`, signal);

export function vendorPicker(bill) {
  const input = h("input", {
    name: "fields.vendor",
    autocomplete: "off",
    maxLength: 500,
    ariaLabel: "Vendor",
  });
  const [options, note] = [h(".options"), h("small")];
  const picker = h(".picker", input, options, note);
  const element = h(".field", { hidden: true }, h("span", "Vendor"), picker);
  let [shownId, shownName] = [undefined, ""];

  const choose = (id) => {
    bill.draft.vendorId = id;
    fill(options);
    input.value = shownName;
    bill.edited();
  };
  input.onfocus = () => input.select();
  input.oninput = async () => {
    const words = input.value;
    const { found } = await search(words, bill.signal);
    if (words !== input.value || document.activeElement !== input) return;
    fill(
      options,
      found.map(({ id, names }) => button(".bare", () => choose(id), names[0], h("small", id))),
      !found.length && h("p.muted", "No vendor fits."),
      button(".bare.muted", () => choose(""), "Match automatically"),
    );
  };
  options.onmousedown = (event) => event.preventDefault();
  picker.onkeydown = (event) => {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const stops = [input, ...options.querySelectorAll("button")];
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) stops[stops.indexOf(event.target) + step]?.focus();
    if (event.key === "Enter" && event.target === input && stops.length > 2) stops[1].click();
  };
  picker.addEventListener("focusout", ({ relatedTarget }) => {
    if (picker.contains(relatedTarget)) return;
    fill(options);
    input.value = shownName;
  });

  async function name(id) {
    const { count, found } = await search(id ?? "", bill.signal);
    if (id !== shownId) return;
    const vendor = found.find((one) => one.id === id);
    input.value = shownName = vendor ? `${vendor.names[0]} (${id})` : (id ?? "");
    element.hidden = !count && !id;
  }

  function refresh() {
    const { vendor_id: id, iban_verified: verified, account, fields } = bill.document;
    input.readOnly = !bill.editable || bill.busy;
    input.placeholder = bill.editable ? "Search by name, id or tax number" : "";
    const iban = id && fields.iban && (verified ? "IBAN confirmed" : "IBAN not in master data");
    redraw(note, [account && `Account ${account}`, iban], (notes) =>
      notes.filter(Boolean).join(" · "),
    );
    if (id !== shownId) name((shownId = id));
  }
  return { element, refresh };
}
