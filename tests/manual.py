"""The README and the docs, and the commands that they print."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("workers/**/README.md")])


def name(page):
    return str(page.relative_to(ROOT))


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.M | re.S)


def commands_in(page):
    """A list for each block, without the comments."""
    joined = (block.replace("\\\n", "") for block in blocks(page, "sh"))
    return [[line.split(" #")[0].strip() for line in block.splitlines()] for block in joined]
