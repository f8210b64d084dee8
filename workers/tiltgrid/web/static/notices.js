// Short messages, and a question that asks for a note.

import { button, h } from "./dom.js";

// Bad news stays until the person does something else.
for (const type of ["keydown", "pointerdown"]) {
  addEventListener(type, () => document.querySelector(".notice.bad")?.remove(), { capture: true });
}

export function notify(message, tone = "plain") {
  const notice = h(`.notice.${tone}`, message);
  document.getElementById("notices").replaceChildren(notice);
  if (tone !== "bad") setTimeout(() => notice.remove(), 4000);
}

// Gives the note, which may be "", or null if the person thinks better of it.
export function askForNote(title, advice, verb) {
  const { promise, resolve } = Promise.withResolvers();
  const note = h("input", { name: "note", maxLength: 2000, autocomplete: "off" });
  const onsubmit = (event) => {
    event.preventDefault();
    dialog.close(verb);
  };
  const onclose = () => {
    dialog.remove();
    resolve(dialog.returnValue ? note.value.trim() : null);
  };
  const choices = h(
    ".choices",
    button("", () => dialog.close(), "Cancel"),
    h("button.danger", verb),
  );
  const form = h("form", { onsubmit }, h("h2", title), h("p.muted", advice));
  form.append(h("label", "Note (optional)", note), choices);
  const dialog = h("dialog.card", { onclose }, form);
  document.body.append(dialog);
  dialog.showModal();
  return promise;
}
