"""The README and the docs name only what exists."""

import re
import shlex
from itertools import chain

import pytest
from typer.main import get_command

from tests.manual import PAGES, commands_in, name
from tiltgrid.cli.app import commands


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_each_command_and_option_exists(page):
    for line in chain.from_iterable(commands_in(page)):
        words = shlex.split(line.replace("[", "").replace("]", ""))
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
