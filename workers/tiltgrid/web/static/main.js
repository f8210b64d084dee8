// The bar, and the view that the address names.

import { billsView } from "./bills.js";
import { button, empty, fill, h } from "./dom.js";
import { notify } from "./notices.js";
import { queueView } from "./queue/view.js";
import { reviewView } from "./review/view.js";
import { may, mayReadBills, session, signOut, start } from "./session.js";

const main = document.querySelector("main");
let shown = new AbortController();

addEventListener("unhandledrejection", ({ reason }) => {
  if (reason.name !== "AbortError") notify(reason.message, "bad");
});
// A file dropped beside its place would replace the page.
for (const type of ["dragover", "drop"]) addEventListener(type, (event) => event.preventDefault());

await start();

const places = [
  mayReadBills() && ["review", "Review", (signal) => billsView("review", signal)],
  mayReadBills() && ["approved", "Approved", (signal) => billsView("approved", signal)],
  mayReadBills() && ["rejected", "Rejected", (signal) => billsView("rejected", signal)],
  may("read", "ingest") && ["queue", "Queue", queueView],
]
  .filter(Boolean)
  .map(([name, title, view]) => ({ name, view, link: h("a", { href: `#/${name}` }, title) }));

fill(
  document.getElementById("bar"),
  h("a.brand", { href: "#/" }, h("img", { src: "/web/icon.svg", alt: "" }), "tiltgrid"),
  h(
    "nav",
    places.map((place) => place.link),
  ),
  h("span.who", session.name),
  button(".quiet", signOut, "Sign out"),
);

async function show() {
  shown.abort();
  const { signal } = (shown = new AbortController());
  const [, billId] = location.hash.match(/^#\/bills\/([0-9a-f-]{36})$/) ?? [];
  const place = billId
    ? null
    : (places.find(({ link }) => link.hash === location.hash) ?? places[0]);
  for (const { link } of places) link.ariaCurrent = link === place?.link ? "page" : null;
  main.inert = true;
  let view;
  try {
    view = await (billId ? reviewView(billId, signal) : place.view(signal));
  } catch (error) {
    view = empty("This cannot be shown", error.message);
  }
  if (signal.aborted) return;
  fill(main, view).inert = false;
  view.dispatchEvent(new Event("shown"));
}

addEventListener("hashchange", show);
show();
