"""`synth`, `train` and `evaluate`, as a user chains them."""

import json

from typer.testing import CliRunner

from tiltgrid.cli.app import commands
from tiltgrid.models.weights import SHIPPED


def run(*arguments):
    result = CliRunner().invoke(commands, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def test_weights_tuned_on_a_label_file_are_scored_under_their_own_name(tmp_path):
    labels, tuned, results = (tmp_path / name for name in ("labels.jsonl", "tuned", "out.jsonl"))
    run("synth", tmp_path, "--count", 6, "--seed", 1, "--scans", 0)
    recipe = ("--start", SHIPPED, "--steps", 2, "--real-share", 1, "--name", "ours")
    run("train", labels, "--out", tuned, *recipe)
    printed = run("evaluate", labels, "--weights", tuned, "--results", results)

    summary = json.loads(printed.splitlines()[-1])
    assert summary["documents"] == 6
    assert summary["header_f1"] > 85
    lines = map(json.loads, results.read_text().splitlines())
    assert {document["model"] for line in lines for document in line["documents"]} == {"ours"}
    assert (tuned / "grid.safetensors").read_bytes() != (SHIPPED / "grid.safetensors").read_bytes()
