// Sending files. They go one at a time, and go on while other views are open.

import { button, h, redraw } from "../dom.js";
import { post } from "../session.js";
import { statusChip } from "./jobs.js";

const MOST_INTERACTIVE = 10;
const RECENT = 3;
const uploads = [];
let line = Promise.resolve();
let onchange = () => {};

addEventListener("beforeunload", (event) => {
  if (uploads.some(({ status }) => status === "sending")) event.preventDefault();
});

export function uploader(view, signal) {
  const picker = h("input", { type: "file", multiple: true, hidden: true });
  const list = h("ul.uploads");
  const zone = h(
    ".card.drop",
    h("strong", "Drop bills here"),
    h("p.muted", "PDF, photo, scan, e-invoice, mail or ZIP"),
    button(".primary", () => picker.click(), "Choose files"),
    picker,
    list,
  );
  picker.onchange = () => {
    add([...picker.files]);
    picker.value = "";
  };
  view.ondragover = () => zone.classList.add("over");
  view.ondragleave = () => zone.classList.remove("over");
  view.ondrop = (event) => {
    zone.classList.remove("over");
    add([...event.dataTransfer.files]);
  };
  onchange = () =>
    signal.aborted ||
    redraw(
      list,
      uploads.map(({ status }) => status),
      entries,
    );
  onchange();
  return zone;
}

function entries() {
  const shown = uploads.filter(
    ({ status }, at) => status === "refused" || at >= uploads.length - RECENT,
  );
  const sent = uploads.filter(({ status }) => status === "sent").length;
  return [
    uploads.length > RECENT && h("li.muted", `${sent} of ${uploads.length} files sent`),
    shown.map((upload) =>
      h(
        "li",
        h("span", upload.name, upload.status === "refused" && h("small.fault", upload.fault)),
        statusChip(upload),
        upload.status === "refused" && button(".small", () => enqueue(upload), "Send again"),
      ),
    ),
  ];
}

function add(files) {
  const lane = files.length > MOST_INTERACTIVE ? "bulk" : "interactive";
  for (const file of files) {
    // With this key, a file whose answer was lost makes no second job when it is sent again.
    const key = crypto.getRandomValues(new Uint32Array(4)).join("-");
    uploads.push({ file, name: file.name, lane, key });
    enqueue(uploads.at(-1));
  }
}

function enqueue(upload) {
  upload.status = "sending";
  onchange();
  line = line.then(async () => {
    const form = new FormData();
    form.append("lane", upload.lane);
    form.append("source", upload.name);
    form.append("file", upload.file);
    try {
      await post("jobs", form, { "Idempotency-Key": upload.key });
      Object.assign(upload, { status: "sent", file: null });
    } catch (error) {
      Object.assign(upload, { status: "refused", fault: error.message });
    }
    onchange();
  });
}
