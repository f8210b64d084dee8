// Who did what to the bill, and when.

import { h } from "../dom.js";
import { caption, moment } from "../format.js";
import { TABLES } from "./draft.js";
import { sameRows } from "./merge.js";

export const deedOf = ({ change, actor }) => `${caption(change)} by ${actor ?? "tiltgrid"}`;

export function differences(before, after) {
  const valuesOf = ({ type, vendor_id: vendor, fields }) => ({
    type: caption(type),
    vendor,
    ...Object.fromEntries(Object.entries(fields).map(([name, { value }]) => [name, value])),
  });
  const [old, now] = [valuesOf(before), valuesOf(after)];
  const values = Object.keys({ ...old, ...now })
    .filter((name) => old[name] !== now[name])
    .map((name) =>
      h("li", `${caption(name)}: `, old[name] && [h("del", old[name]), " "], now[name]),
    );
  const tables = TABLES.filter((table) => !sameRows(before[table], after[table]));
  return h(
    "ul.differences",
    values,
    tables.map((table) => h("li", `${caption(table)} changed`)),
  );
}

export function historyOf({ revisions }) {
  const steps = revisions.map((step, at) =>
    h(
      "li",
      h("strong", deedOf(step)),
      h("small", moment(step.created_at)),
      step.note && h("q", step.note),
      at > 0 && differences(revisions[at - 1].document, step.document),
      step.overridden.map(({ message }) => h("p.muted", `Overrode: ${message}`)),
      step.event?.erp_id && h("p.muted", `The ERP took it as ${step.event.erp_id}.`),
      step.event?.refusal && h("p.fault", `The ERP refused it: ${step.event.refusal}`),
    ),
  );
  return h("section.history", h("h2", "History"), h("ol", steps.reverse()));
}
