"""The README and the docs say only what works."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from typer.main import get_command

from tests.served import EXAMPLES, bill, einvoice, environment
from tiltgrid.cli.app import commands

ROOT = EXAMPLES.parent
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("workers/**/README.md")]
# The commands of the other pages train for long or change the books, and have tests of their own.
RUN = ("README.md", "docs/service.md", "docs/questions.md", "docs/einvoices.md", "docs/web.md")
NOT_RUN = re.compile(r"\bID\b|tiltgrid (serve|train|evaluate)\b|^make ")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.M | re.S)


def lines(page):
    return "".join(blocks(page, "sh")).replace("\\\n", "").splitlines()


def name(page):
    return str(page.relative_to(ROOT))


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_each_command_and_option_exists(page):
    for line in lines(page):
        words = shlex.split(line.replace("[", "").replace("]", ""), comments=True)
        if "tiltgrid" not in words or words[0] == "kubectl":
            continue
        command, words = get_command(commands), words[words.index("tiltgrid") + 1 :]
        while hasattr(command, "commands"):
            command = command.commands[words.pop(0)]
        known = {flag for option in command.params for flag in option.opts + option.secondary_opts}
        assert {word.partition("=")[0] for word in words if word.startswith("--")} <= known, line


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_each_link_leads_somewhere(page):
    for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", page.read_text()):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.M)
            slugs = [re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings]
            assert anchor in slugs, link


def test_the_commands_run_as_they_are_printed(stack, tmp_path):
    (tmp_path / "inbox").mkdir()
    for file in ("inbox/a.pdf", "invoice.pdf", "factur-x.pdf"):
        (tmp_path / file).write_bytes(bill(f"MANUAL-{len(file)}"))
    (tmp_path / "invoice.xml").write_bytes(einvoice("MANUAL"))
    (tmp_path / "waybill.yaml").write_text(*blocks(ROOT / "docs/questions.md", "yaml"))
    shutil.copytree(EXAMPLES, tmp_path / "examples")
    variables = environment(home=stack.home) | {"KEY": stack.state.api_key, "no_proxy": "127.0.0.1"}
    variables["PATH"] = f"{Path(sys.executable).parent}:{variables['PATH']}"

    printed = (line.split(" #")[0].strip() for page in RUN for line in lines(ROOT / page))
    chosen = [line for line in dict.fromkeys(printed) if not NOT_RUN.search(line)]
    assert len(chosen) > 12
    for line in chosen:
        ours = line.replace("http://127.0.0.1:8000", stack.url).replace("curl ", "curl --fail ")
        done = subprocess.run(
            ["bash", "-c", ours], cwd=tmp_path, env=variables, capture_output=True, timeout=600
        )
        assert (done.returncode, bool(done.stdout)) == (0, True), (line, done.stderr)
