// Carries a clerk's entries over to a revision that someone else has made meanwhile.

import { Draft, Group, TABLES } from "./draft.js";

const valuesOf = (cells) =>
  JSON.stringify(Object.entries(cells).map(([name, { value }]) => [name, value]));
const placesOf = (cells) =>
  Object.values(cells).flatMap(({ page, box }) => (box ? `${page} ${box}` : []));

export const sameRows = (these, those) => these.map(valuesOf).join() === those.map(valuesOf).join();

export function rebased(mine, newer) {
  const draft = Object.assign(new Draft(newer), { type: mine.type, vendorId: mine.vendorId });
  draft.fields.entries = mine.fields.entries;
  for (const table of TABLES.filter((one) => mine.tableChanged(one))) {
    draft[table] = mergedRows(mine.base[table], mine[table], draft[table]);
  }
  return draft;
}

function mergedRows(before, mine, theirs) {
  const heirs = heirsOf(before, theirs);
  const added = [];
  for (const row of mine.filter((one) => one.changed)) {
    const heir = heirs[row.index];
    if (heir) heir.entries = row.entries;
    else added.push(asNew(row));
  }
  const kept = new Set(mine.map((row) => row.index));
  const removed = new Set(heirs.filter((_, index) => !kept.has(index)));
  return [...theirs.filter((row) => !removed.has(row)), ...added];
}

// For each earlier row, the row that it has become: by its values, its boxes, or most of its values.
function heirsOf(before, theirs) {
  const likenesses = [
    (old, now) => valuesOf(old) === valuesOf(now),
    (old, now) => placesOf(old).some((place) => placesOf(now).includes(place)),
    (old, now) => {
      const names = Object.keys(old);
      return (
        names.filter((name) => old[name].value === now[name]?.value).length * 2 >= names.length
      );
    },
  ];
  const free = new Set(theirs);
  const heirs = before.map(() => null);
  for (const alike of likenesses) {
    before.forEach((old, index) => {
      heirs[index] ??= [...free].find((row) => alike(old, row.cells));
      free.delete(heirs[index]);
    });
  }
  return heirs;
}

function asNew(row) {
  const copies = Object.entries(row.cells).map(([name, { value, page, box }]) => [
    name,
    { value, page, box },
  ]);
  return Object.assign(new Group(), { entries: { ...Object.fromEntries(copies), ...row.entries } });
}
