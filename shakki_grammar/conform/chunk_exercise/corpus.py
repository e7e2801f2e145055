"""The cases that come from the files of the corpus."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from ...api import diagnose
from ...extension.grammars import Grammar, own_syntax
from ...syntax import FINNISH, Dialect
from ..cases import Case, case
from .rules import RULE_OF_CODE

CORPUS = Path(__file__).parents[1] / "corpus"


def corpus_cases(grammar: Grammar, is_full: bool) -> Iterator[Case]:
    """Yield the cases of a level, in the grammar's dialect. No other syntax has a corpus."""
    if own_syntax(grammar):
        return
    in_the_course = (CORPUS / "course.txt").read_text("utf-8").split()
    for folder in "valid", "invalid":
        for path in sorted((CORPUS / folder).glob("*.shakki")):
            is_in_the_course = f"{folder}/{path.stem}" in in_the_course
            if not (is_full or is_in_the_course):
                continue
            text = _in_dialect(path.read_bytes().decode(), grammar.dialect)
            code = json.loads(path.with_suffix(".json").read_bytes()).get("code")
            if code is None:
                yield case("whole-records" if is_in_the_course else "rulings", text)
            elif code in [each.code for each in diagnose(text, grammar=grammar)]:
                yield case(RULE_OF_CODE.get(code, code), text)


def _in_dialect(text: str, dialect: Dialect) -> str:
    """Change a Finnish record's letters without parsing it, since it may be corrupt.

    This may change a name as well. That does no harm, since we read the text for its right answer.
    """
    colors = {FINNISH.colors[color]: letter for color, letter in dialect.colors.items()}
    letters = {FINNISH.letters[kind]: letter for kind, letter in dialect.letters.items()}
    zeros = "0" * (dialect.version_digits - FINNISH.version_digits)
    text = text.replace(FINNISH.magic, dialect.magic + zeros, 1)
    text = re.sub("(?<=PLR[0-9]{2})[MV]", lambda found: colors[found[0]], text)
    return re.sub("[KDTLR](?=[a-z][0-9])", lambda found: letters[found[0]], text)
