// What a clerk has entered on top of one revision of a bill, and not yet saved.

export const TABLES = ["line_items", "tax_lines"];

// The header's fields, or one row. `index` is the row's place in the revision; null for a new one.
export class Group {
  entries = {};
  faults = {};
  // The entries that `checked` was made from.
  #judged = {};

  constructor(cells = {}, index = null) {
    this.cells = this.checked = cells;
    this.index = index;
  }

  get changed() {
    return Object.keys(this.entries).length > 0;
  }

  // The service leaves out a row that has no cell.
  get isBlank() {
    return Object.keys({ ...this.cells, ...this.entries }).every((name) =>
      name in this.entries && !this.faults[name] ? !this.typed(name).trim() : !this.cells[name],
    );
  }

  typed(name) {
    return this.entries[name].value ?? this.entries[name].text;
  }

  // The value as the service has read it, or else as it was typed.
  value(name) {
    const unread =
      name in this.entries && (this.faults[name] || this.entries[name] !== this.#judged[name]);
    return unread ? this.typed(name) : (this.checked[name]?.value ?? "");
  }

  // Where the value is printed: something with a page and a box, if that is known.
  place(name) {
    return [this.entries[name], this.checked[name]].find((cell) => cell?.box);
  }

  judge(faults, path) {
    this.#judged = { ...this.entries };
    const named = Object.keys(this.entries).map((name) => [name, faults[`${path}.${name}`]]);
    this.faults = Object.fromEntries(named);
  }
}

export class Draft {
  type;
  vendorId;

  constructor(base) {
    this.base = base;
    this.fields = new Group(base.fields);
    for (const table of TABLES) this[table] = base[table].map((cells, at) => new Group(cells, at));
  }

  get changed() {
    return JSON.stringify(this.edits) !== '{"fields":{}}';
  }

  tableChanged(table) {
    const rows = this[table];
    return (
      rows.length !== this.base[table].length ||
      rows.some((row, at) => row.changed || row.index !== at)
    );
  }

  get edits() {
    const edits = { type: this.type, vendor_id: this.vendorId, fields: this.fields.entries };
    for (const table of TABLES.filter((one) => this.tableChanged(one))) {
      edits[table] = this[table].map((row) => ({ row: row.index, cells: row.entries }));
    }
    return edits;
  }

  // Takes in what the service has made of `edits`.
  absorb({ document, faults }) {
    this.fields.judge(faults, "fields");
    this.fields.checked = document.fields;
    for (const table of TABLES) {
      let kept = 0;
      this[table].forEach((row, at) => {
        row.judge(faults, `${table}.${at}`);
        row.checked = row.isBlank ? {} : (document[table][kept++] ?? {});
      });
    }
  }
}
