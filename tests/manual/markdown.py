"""The parts of the manual's pages that tests read."""

import re

from ..support import ROOT

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])


def blocks(page):
    """The language and text of each fenced block."""
    return re.findall(r"^```(\w*)\n(.*?)^```$", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)


def table(page, heading):
    """The rows of the table whose first line starts so, as cells."""
    text = page.read_text("utf-8")
    lines = text[text.index(f"\n{heading}") :].strip().split("\n\n")[0].splitlines()
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines[2:]]


def names(page, heading):
    """What is in backquotes in that table's first column."""
    return [name for row in table(page, heading) for name in re.findall("`(.*?)`", row[0])]
