// The sign-in form. It covers the whole page until a key is accepted.

import { h } from "./dom.js";
import { request } from "./http.js";

export function signIn(cause) {
  const { promise, resolve } = Promise.withResolvers();
  const key = h("input", { type: "password", name: "key", required: true, placeholder: "tg_…" });
  Object.assign(key, { autocomplete: "current-password", pattern: "\\s*[!-~]+\\s*" });
  const fault = h("p.fault", { role: "alert" }, cause);

  async function onsubmit(event) {
    event.preventDefault();
    try {
      const headers = { Authorization: `Bearer ${key.value.trim()}` };
      resolve(await request("POST", "session", { headers }));
      dialog.onclose = () => dialog.remove();
      dialog.close();
    } catch (error) {
      fault.textContent = error.message;
      key.select();
    }
  }

  const dialog = h(
    "dialog.sign-in",
    { onclose: () => dialog.showModal() },
    h(
      "form.card",
      { onsubmit },
      h("img", { src: "/web/icon.svg", alt: "", width: 44, height: 44 }),
      h("h1", "Sign in to tiltgrid"),
      h("p.muted", "What you do is recorded under your key's name."),
      h("label", "API key", key),
      fault,
      h("button.primary", "Sign in"),
    ),
  );
  document.body.append(dialog);
  dialog.showModal();
  return promise;
}
