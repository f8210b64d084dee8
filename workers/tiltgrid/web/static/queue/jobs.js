// What the lists of jobs and of uploads share.

import { addressOf } from "../bills.js";
import { h } from "../dom.js";
import { caption } from "../format.js";
import { notify } from "../notices.js";
import { get } from "../session.js";

const TONES = {
  succeeded: "good",
  failed: "bad",
  refused: "bad",
  running: "busy",
  sending: "busy",
};

export function statusChip({ status, stage }) {
  const doing = status === "running" && stage && `: ${stage}`;
  return h(`span.chip.${TONES[status] ?? "plain"}`, caption(status), doing);
}

// Of a file's bills, the first that needs a person.
export async function openResult(job) {
  const { documents } = await get(`jobs/${job.id}/result`);
  const bill = documents.find(({ decision }) => decision === "review") ?? documents[0];
  if (bill) location.assign(addressOf(bill.document_id));
  else notify("This file holds no bill.");
}
