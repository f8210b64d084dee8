// One open bill: its standing, the clerk's draft, and the service's check of that draft.
// It fires "load" when the draft is a new one, and "change" when anything shown may differ.

import { get, may, post } from "../session.js";
import { Draft } from "./draft.js";
import { rebased } from "./merge.js";

const PAUSE_MS = 200;

// Drafts outlast their views, so looking at another bill loses nothing.
const drafts = new Map();
addEventListener("leave", () => drafts.clear());
addEventListener("beforeunload", (event) => {
  if ([...drafts.values()].some((draft) => draft.changed)) event.preventDefault();
});

export class Bill extends EventTarget {
  // The revision that the clerk had before someone else changed the bill.
  overtaken = null;
  revising = false;
  busy = false;
  #ticked = new Set();
  #timer;
  #checked;
  #checking;

  constructor(id, signal) {
    super();
    Object.assign(this, { id, signal, path: `documents/${id}` });
    signal.addEventListener("abort", () => {
      clearTimeout(this.#timer);
      if (!drafts.get(id)?.changed) drafts.delete(id);
    });
  }

  get state() {
    return this.standing.state;
  }

  get editable() {
    return may("review") && (this.state === "review" || this.revising);
  }

  get document() {
    return this.check?.document ?? this.standing.document;
  }

  get unconfirmed() {
    return (this.check?.confirm ?? []).filter((code) => !this.isTicked(code));
  }

  // A tick is for one account or one earlier bill, and lapses when that changes.
  #subject(code) {
    const { fields } = this.document;
    return `${code} ${code === "duplicate" ? this.check.duplicate_of : fields.iban?.value}`;
  }

  isTicked(code) {
    return this.#ticked.has(this.#subject(code));
  }

  tick(code, ticked) {
    this.#ticked[ticked ? "add" : "delete"](this.#subject(code));
    this.announce();
  }

  announce(type = "change") {
    this.dispatchEvent(new Event(type));
  }

  async load() {
    const [standing, { revisions }] = await Promise.all(
      [this.path, `${this.path}/history`].map((path) => get(path, this.signal)),
    );
    const mine = drafts.get(this.id);
    if (mine && mine.base.revision !== standing.document.revision) {
      this.overtaken ??= mine.base;
    }
    const draft = mine?.changed ? rebased(mine, standing.document) : new Draft(standing.document);
    drafts.set(this.id, draft);
    Object.assign(this, { standing, revisions, draft, check: standing.check });
    this.revising = draft.changed && standing.state === "approved";
    this.#checked = draft.changed ? null : this.#asked();
    this.announce("load");
    this.edited();
  }

  discard() {
    drafts.delete(this.id);
    this.overtaken = null;
    return this.load();
  }

  revise() {
    this.revising = true;
    this.#checked = null;
    this.announce("load");
    this.edited();
  }

  edited() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.settle(), PAUSE_MS);
    this.announce();
  }

  get settled() {
    return !this.editable || this.#checked === this.#asked();
  }

  // Ends when `check` is that of the draft as it is.
  settle() {
    clearTimeout(this.#timer);
    return (this.#checking ??= this.#checkUntilSettled().finally(() => (this.#checking = null)));
  }

  async #checkUntilSettled() {
    while (!this.settled) {
      const asked = this.#asked();
      const check = await this.#post("check", JSON.parse(asked));
      if (!check || asked !== this.#asked()) continue;
      this.check = check;
      this.#checked = asked;
      this.draft.absorb(check);
      this.announce();
    }
  }

  // False if someone else was faster. Only an action that takes `edits` uses up the draft.
  async act(action, body) {
    const done = await this.#post(action, { revision: this.draft.base.revision, ...body });
    if (done && (body.edits || action === "reject")) drafts.delete(this.id);
    else if (done) drafts.set(this.id, rebased(this.draft, done.document));
    return Boolean(done);
  }

  #asked() {
    return JSON.stringify({ revision: this.draft.base.revision, edits: this.draft.edits });
  }

  async #post(action, body) {
    try {
      return await post(`${this.path}/${action}`, body);
    } catch (error) {
      if (error.code !== "stale_revision") throw error;
      await this.load();
      return null;
    }
  }
}
