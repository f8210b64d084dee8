// What a clerk can do with the bill, by button and by key.

import { addressOf } from "../bills.js";
import { button, h, redraw } from "../dom.js";
import { askForNote, notify } from "../notices.js";
import { get, may } from "../session.js";

const MAC = navigator.userAgent.includes("Mac");
const command = (event) => (event.ctrlKey || event.metaKey) && !event.altKey;
const KEYS = {
  approve: [MAC ? "⌘ ↵" : "Ctrl ↵", (event) => command(event) && event.key === "Enter"],
  save: [MAC ? "⌘ S" : "Ctrl S", (event) => command(event) && event.key === "s"],
  reject: ["Alt R", (event) => event.altKey && !event.ctrlKey && event.code === "KeyR"],
  skip: ["Alt ↓", (event) => event.altKey && event.key === "ArrowDown"],
};

const UNSEEN_MS = 400;

export function actionBar(bill) {
  // A double click or key press on one bill must not approve the next.
  const bar = h("fieldset.choices", { disabled: true });
  setTimeout(() => (bar.disabled = false), UNSEEN_MS);
  const run = async (deed) => {
    if (bill.busy || bar.disabled) return;
    bill.busy = true;
    bill.announce();
    let left = false;
    try {
      left = await deed(bill);
    } finally {
      bill.busy = left === true;
      bill.announce();
    }
  };
  bill.addEventListener("change", () =>
    redraw(bar, [bill.state, bill.revising], () =>
      offered(bill).map(([deed, title, look = ""]) =>
        button(
          `.${deed.name}${look}`,
          () => run(deed),
          title,
          KEYS[deed.name] && h("kbd", KEYS[deed.name][0]),
        ),
      ),
    ),
  );
  const onkey = (event) => {
    const [deed] = offered(bill).find(([{ name }]) => KEYS[name]?.[1](event)) ?? [];
    if (!deed || document.querySelector("dialog[open]")) return;
    event.preventDefault();
    if (!event.repeat) run(deed); // A key that is held down must not approve bill after bill.
  };
  addEventListener("keydown", onkey, { signal: bill.signal });
  return bar;
}

function offered(bill) {
  if (!may("review")) return [];
  if (bill.revising)
    return [
      [cancel, "Cancel"],
      [approve, "Send revision", ".primary"],
    ];
  return {
    review: [
      [skip, "Next"],
      [reject, "Reject"],
      [save, "Save"],
      [approve, "Approve", ".primary"],
    ],
    approved: [
      [withdraw, "Withdraw"],
      [revise, "Revise"],
    ],
    rejected: [[reopen, "Reopen", ".primary"]],
  }[bill.state];
}

// Each deed gives true if it leaves the bill's view.

async function approve(bill) {
  const seen = new Set(bill.document.reasons.map(({ code }) => code));
  if (!(await isSound(bill))) return false;
  const { reasons } = bill.document;
  const blocking = reasons.find(({ code }) => bill.check.blocking.includes(code));
  if (blocking) return stop(`This cannot be approved yet. ${blocking.message}`);
  const unseen = reasons.find(({ code }) => !seen.has(code));
  if (unseen) return stop(`Not approved yet, as this is new: ${unseen.message}`);
  if (bill.unconfirmed.length) return stop("Confirm this first.", ".reasons input:not(:checked)");
  const { revising } = bill;
  const body = { edits: bill.draft.edits, confirm: bill.check.confirm };
  try {
    if (!(await bill.act(revising ? "revise" : "approve", body))) return false;
  } catch (error) {
    if (error.code === "confirmation_required") await bill.load();
    throw error;
  }
  notify(revising ? "The revision is on its way to the ERP." : `Approved ${nameOf(bill)}.`, "good");
  return revising ? bill.load() : goOn(bill);
}

async function save(bill) {
  if (!bill.draft.changed) return notify("There is nothing to save.");
  if ((await isSound(bill)) && (await bill.act("correct", { edits: bill.draft.edits }))) {
    notify("Saved. The bill stays in review.", "good");
    await bill.load();
  }
}

async function reject(bill) {
  const note = await askForNote(
    "Reject this bill?",
    "It will not go to the ERP. You can reopen it.",
    "Reject",
  );
  if (!(await actWithNote(bill, "reject", note))) return false;
  notify(`Rejected ${nameOf(bill)}.`);
  return goOn(bill);
}

async function withdraw(bill) {
  const advice = "The ERP is told to cancel it, and it returns to review.";
  const note = await askForNote("Withdraw this bill?", advice, "Withdraw");
  if (await actWithNote(bill, "withdraw", note)) await bill.load();
}

async function reopen(bill) {
  if (await actWithNote(bill, "reopen", "")) await bill.load();
}

function revise(bill) {
  bill.revise();
}

function cancel(bill) {
  return bill.discard();
}

function skip(bill) {
  return goOn(bill, () => notify("This is the only bill in review."));
}

async function goOn(bill, atEnd = () => location.assign("#/review")) {
  const { document_id: next } = await get(`${bill.path}/next`, bill.signal);
  if (next) location.assign(addressOf(next));
  else atEnd();
  return Boolean(next);
}

async function actWithNote(bill, action, note) {
  return note !== null && (await isCurrent(bill)) && bill.act(action, { note: note || null });
}

async function isCurrent(bill) {
  await bill.settle();
  return !bill.overtaken || stop("First see what has changed.", ".conflict button");
}

async function isSound(bill) {
  if (!(await isCurrent(bill))) return false;
  const [fault] = Object.values(bill.check.faults);
  return fault ? stop(fault, "[aria-invalid=true]") : true;
}

function stop(message, culprit) {
  notify(message, "bad");
  if (culprit) document.querySelector(culprit)?.focus();
  return false;
}

const nameOf = ({ document }) => document.fields.invoice_number?.value ?? "the bill";
