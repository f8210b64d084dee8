import pytest

from tiltgrid.training.labels import LabelError, read_labels

LINE = '{"file": "ä.pdf", "fields": {"total": "1.00"}}'


@pytest.mark.parametrize("saved", [f"{LINE}\n", f"\ufeff{LINE}\r\n\r\n", f"\n{LINE}"])
def test_label_files_load_as_editors_save_them(tmp_path, saved):
    (tmp_path / "labels.jsonl").write_bytes(saved.encode())
    [labelled] = read_labels(tmp_path / "labels.jsonl")
    assert (labelled.file, labelled.record["fields"]) == (tmp_path / "ä.pdf", {"total": "1.00"})


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("{oops", "not UTF-8 JSON"),
        ('{"fields": {}}', "neither a `file` nor a `text`"),
        ('{"file": "a.pdf", "fields": {"total": 1.0}}', "fields.total"),
        ('{"file": "a.pdf", "fields": {"due_date": "1/2/2026"}}', "'1/2/2026'.*2026-03-14"),
        ('{"file": "a.pdf", "line_items": [{"amount": "1,50"}]}', "'1,50'.*1234.50"),
        ('{"file": "a.pdf", "type": "bill"}', "type"),
    ],
)
def test_a_bad_record_is_named_with_its_line(tmp_path, line, cause):
    (tmp_path / "labels.jsonl").write_text(f"{LINE}\n{line}\n")
    with pytest.raises(LabelError, match=f"line 2.*{cause}"):
        read_labels(tmp_path / "labels.jsonl")
