// The queue, live.

import { button, empty, h, redraw, table } from "../dom.js";
import { caption, duration, grouped, moment } from "../format.js";
import { poll } from "../polling.js";
import { get, may, post } from "../session.js";
import { openResult, statusChip } from "./jobs.js";
import { uploader } from "./uploads.js";

export function queueView(signal) {
  const [counts, chart] = [h(".tiles"), h(".card.throughput")];
  const [failures, recent] = [h("section.card.failures"), h("section.card.recent")];
  const view = h(".sheet", h(".heading", h("h1", "Queue")));
  const drop = may("ingest") && uploader(view, signal);
  if (!may("read")) {
    view.append(drop);
    return view;
  }
  view.append(counts, h(".pair", chart, drop), failures, recent);

  let failuresShown = 10;
  const update = poll(view, signal, async () => {
    const paths = ["queue", `jobs?status=failed&limit=${failuresShown}`, "jobs?limit=15"];
    const [queue, failed, newest] = await Promise.all(paths.map((path) => get(path, signal)));
    redraw(counts, [queue.counts, Math.round(queue.oldest_queued_seconds)], tiles);
    redraw(chart, queue.ended_by_minute, throughput);
    failures.hidden = !failed.jobs.length;
    const more = () => update((failuresShown = Math.min(failuresShown * 4, 1000)));
    redraw(failures, failed, () => [
      h("h2", "Failures"),
      table(
        ["File", "Cause", "Accepted", ""],
        h(
          "tbody",
          failed.jobs.map((job) => failure(job, update)),
        ),
      ),
      failed.next && failuresShown < 1000 && button(".quiet", more, "Show more"),
    ]);
    redraw(recent, newest.jobs, (jobs) => [
      h("h2", "Latest files"),
      jobs.length
        ? table(["File", "Status", "Took", "Accepted", ""], h("tbody", jobs.map(latest)))
        : empty("No files yet"),
    ]);
  });
  return view;
}

function tiles([counts, oldest]) {
  return Object.entries(counts).map(([status, count]) =>
    h(
      `.card.tile.${status}`,
      h("span.muted", caption(status)),
      h("strong", grouped(count)),
      status === "queued" && count > 0 && h("small", `oldest ${duration(oldest)}`),
    ),
  );
}

function throughput(minutes) {
  const most = Math.max(...minutes, 1);
  const total = minutes.reduce((sum, count) => sum + count);
  const bars = minutes.map((count) => {
    const bar = h("span", count > 0 && h("small", count));
    bar.style.height = `${(100 * count) / most}%`;
    return bar;
  });
  return [
    h("h2", "Throughput", h("small", `${grouped(total)} ended in ${minutes.length} minutes`)),
    h(".bars", bars),
    h(".axis", h("small", `${minutes.length} min ago`), h("small", "this minute")),
  ];
}

function failure(job, update) {
  const retry = () => post(`jobs/${job.id}/retry`).finally(update);
  return h(
    "tr",
    h("td.strong", job.source),
    h("td", h("span.chip.bad", caption(job.error.code)), " ", job.error.message),
    h("td.tight.muted", moment(job.created_at)),
    h("td.number", may("review", "ingest") && button(".small", retry, "Retry")),
  );
}

function latest(job) {
  const stages = Object.entries(job.timings).filter(([stage]) => stage !== "wait");
  const seconds = stages.reduce((sum, [, spent]) => sum + spent, 0);
  return h(
    "tr",
    h("td.strong", job.source),
    h("td", statusChip(job), job.delayed_by && h("small", job.delayed_by.message)),
    h("td.tight.muted", job.finished_at && seconds > 0 && duration(seconds)),
    h("td.tight.muted", moment(job.created_at)),
    h("td.number", job.status === "succeeded" && button(".small", () => openResult(job), "Open")),
  );
}
