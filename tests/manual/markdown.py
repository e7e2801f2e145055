"""The parts of the manual's pages that tests read."""

import re
import shlex
import sys

from ..support import ROOT

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])

# These shell functions make the manual's commands run the code that is being tested.
COMMANDS = """
shakki() {{ {0} -m shakki_grammar "$@"; }}
campo() {{ {0} -m shakki_grammar.campo "$@"; }}
python() {{ {0} "$@"; }}
""".format(shlex.quote(sys.executable))


def blocks(page):
    """Return the language and text of each fenced block."""
    return re.findall(r"^```(\w*)\n(.*?)^```$", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)


def table(page, heading):
    """Return the rows of all tables whose first line starts with `heading`, as lists of cells."""
    paragraphs = page.read_text("utf-8").split("\n\n")
    tables = [each.strip().splitlines() for each in paragraphs if each.startswith(heading)]
    assert tables, f"{page.name} has no table that starts with {heading}"
    rows = [row for lines in tables for row in lines[2:]]
    return [[cell.strip() for cell in row.split("|")[1:-1]] for row in rows]


def names(page, heading):
    """Return the names in backquotes in the first column of those tables."""
    return [name for row in table(page, heading) for name in re.findall("`(.*?)`", row[0])]
