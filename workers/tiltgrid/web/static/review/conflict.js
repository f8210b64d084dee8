// Tells a clerk that someone else has changed the bill meanwhile.

import { button, h, redraw } from "../dom.js";
import { moment } from "../format.js";
import { deedOf, differences } from "./history.js";

export function conflictNotice(bill) {
  const notice = h(".conflict", { role: "alert" });
  const goOn = () => {
    bill.overtaken = null;
    bill.announce();
  };
  bill.addEventListener("change", () => {
    const { overtaken, draft, revisions } = bill;
    redraw(notice, [overtaken?.revision, draft.base.revision, draft.changed], () => {
      if (!overtaken) return [];
      const steps = revisions.filter(({ document }) => document.revision > overtaken.revision);
      return [
        h("strong", "This bill changed while you had it open"),
        steps.map((step) => h("p", `${deedOf(step)}, ${moment(step.created_at)}`)),
        differences(overtaken, draft.base),
        draft.changed &&
          h("p", "Your entries are not saved yet. They are shown on top of these changes."),
        h(
          ".choices",
          button(".small.keep", goOn, draft.changed ? "Keep my entries" : "Go on"),
          draft.changed && button(".small.discard", () => bill.discard(), "Discard my entries"),
        ),
      ];
    });
  });
  return notice;
}
