"""Help that guesses at the cause of a syntax fault, by looking at the text around it.

By the time a hint is asked for, the grammar has found the fault and `table.py` has given it a
code. So a wrong guess here costs only the help. Each function takes the text that was being parsed
and the offset of the fault in it.
"""

import datetime
import re
import unicodedata
from functools import lru_cache

from ..convert.detecting import starts_like
from ..diagnostics import quoted
from ..dialects.spelling import Part, Spelling
from ..frames import END
from ..pieces import SQUARES, Kind
from ..syntax import DATE_WIDTH, MAX_NAME, Dialect

_IS_READABLE = (
    "this is the course's readable format; read it with shakki_grammar.readable.load, "
    "or `shakki convert --to shakki`"
)
_CONVERT_IT = "`shakki convert --to shakki` makes a record of it"
_OTHER_FORMATS = {"fen": "a FEN position", "pgn": "a PGN game", "json": "JSON"}
_OTHER_RECORDS = {
    "CHESS[0-9]": "this is the English dialect; read it with grammar=CHESS",
    "SHAKKI[0-9]": "this is the Finnish dialect; read it with grammar=SHAKKI",
    "\0?[SC]\0": (
        "this looks like UTF-16 or UTF-32 with no byte order mark; "
        "name it with --encoding or encoding=, or if PowerShell's >> added it to other records, "
        "save it apart from them"
    ),
    # These are SHAK and CHES in UTF-8, when they are read as UTF-16.
    "\u4853\u4b41|\u4843\u5345": "this looks like UTF-8 that was added to a file in UTF-16",
}

_NAME_AND_PIECES = re.compile(r"1?[0-9](\D+?)[ ,]*(?:[A-Z]?[a-h][1-8])*")

# The letters that only one of the two dialects has.
_FOREIGN_LETTERS = {
    "Q": ("English", Kind.QUEEN),
    "B": ("English", Kind.BISHOP),
    "N": ("English", Kind.KNIGHT),
    "D": ("Finnish", Kind.QUEEN),
    "T": ("Finnish", Kind.ROOK),
    "L": ("Finnish", Kind.BISHOP),
}


def example_start(dialect: Dialect) -> str:
    """Show how a record of this dialect starts."""
    version = "12".zfill(dialect.version_digits)
    return f"a record starts like {dialect.magic}{version}05072001"


def magic(dialect: Dialect, text: str, at: int) -> str:
    """Guess what a text that does not start with the header is."""
    if starts_like("readable", text, at):
        return _IS_READABLE
    found = text[at : at + len(dialect.magic)]
    if found.upper() == dialect.magic:
        return f"letter case matters: write {dialect.magic}"
    for pattern, help in _OTHER_RECORDS.items():
        if re.compile(pattern).match(text, at):
            return help
    for format, what in _OTHER_FORMATS.items():
        if starts_like(format, text, at, after_comments=True):
            return f"this looks like {what}; {_CONVERT_IT}"
    return example_start(dialect)


def version(dialect: Dialect, text: str, at: int) -> str:
    """Guess why the header goes on with no version."""
    is_readable = starts_like("readable", text, at - len(dialect.magic))
    return _IS_READABLE if is_readable else example_start(dialect)


def cut_short(text: str, at: int) -> str:
    """Guess why the text ends early."""
    return "was the file cut short?" if text.strip() else "the file is empty"


def end(text: str, at: int) -> str:
    """Guess why END00 is missing. In lower case, it was read as an unknown chunk."""
    last_chunk = text[:at][-len(END) :]
    if last_chunk.upper() == END:
        return f"letter case matters: write {END}"
    return f"end the record with {END}"


def color(spelling: Spelling, data: str, at: int) -> str | None:
    """Guess what was meant where a player's color should be."""
    colors = spelling.colors
    capital = data[at : at + 1].upper()
    if capital in colors.values():
        return f"letter case matters: write {capital}"
    choices = " or ".join(f"{text} for {color.value}" for color, text in colors.items())
    return f"a player starts with {choices}" if choices else None


def piece(spelling: Spelling, data: str, at: int) -> str | None:
    """Guess what was meant by a capital that is no piece's letter."""
    in_the_name = _fault_in_the_name(spelling, data, at) or _long_name(spelling, data, at)
    if in_the_name:
        return in_the_name
    letter = data[at]
    letters = spelling.letters
    as_a_square = data[at : at + 2].lower()
    if as_a_square in SQUARES and spelling.keeps("square"):
        return f"squares are lower case: write {as_a_square} for a pawn there"
    if not letters:
        return None
    if letter == "P":
        return "a pawn has no letter: write its square alone"
    language, kind = _FOREIGN_LETTERS.get(letter, ("", Kind.PAWN))
    if kind in letters and letters[kind] == spelling.dialect.letters[kind]:
        there = f"{letter} is the {language} letter for a {kind.value}"
        return f"{there}; in {spelling.dialect.magic} it is {letters[kind]}"
    choices = [f"{letter} ({kind.value})" for kind, letter in letters.items()]
    return f"use {', '.join(choices)}, or no letter for a pawn"


def square(spelling: Spelling, data: str, at: int) -> str:
    """Guess what was meant where a square should be."""
    in_the_name = _fault_in_the_name(spelling, data, at)
    if in_the_name:
        return in_the_name
    found = data[at : at + 2]
    if found.lower() in SQUARES:
        return f"squares are lower case: write {found.lower()}"

    first = found[:1]
    following = data[at + 1 : at + 3]
    name = _name_before(spelling, data, at)
    if following in SQUARES and first.upper() in spelling.letters.values():
        return f"piece letters are upper case: write {first.upper()}{following}"
    long_name = _long_name(spelling, data, at)
    if long_name:
        return long_name
    if found[::-1] in SQUARES:
        return f"the letter comes before the digit: write {found[::-1]}"
    is_a_separator = first in (" ", ",") and not _typed_name(spelling, data, at)
    if is_a_separator and name and spelling.keeps("piece"):
        return f"pieces follow each other with no separator: remove the {quoted(first)}"
    if name and at == name.span.end and (found.isalpha() or first.isdigit() or first == " "):
        return (
            f"the name was read as {quoted(str(name.value))}; if it is longer, correct its length"
        )
    return "a square is a letter from a to h and a digit from 1 to 8"


def _fault_in_the_name(spelling: Spelling, data: str, at: int) -> str | None:
    """Explain a fault right after the name, if the name's length is its cause."""
    name = _name_before(spelling, data, at)
    if name is None or at != name.span.end:
        return None
    has_marks = any(map(unicodedata.combining, data[: at + 1]))
    if has_marks and not data[at : at + 1].isupper():
        return f"{decomposed(data)}; count both in the name length"
    return None


def _typed_name(spelling: Spelling, data: str, at: int) -> str:
    """Give all the text before the pieces, if the fault is in the middle of that."""
    name = _name_before(spelling, data, at)
    if name is None or not spelling.keeps("name"):
        return ""
    typed = _NAME_AND_PIECES.fullmatch(data, name.span.start)
    return typed[1] if typed and at < typed.end(1) else ""


def _long_name(spelling: Spelling, data: str, at: int) -> str | None:
    """Explain a fault in the middle of a name that no length can say."""
    name = _typed_name(spelling, data, at)
    if len(name) <= MAX_NAME:
        return None
    return (
        f"the name {quoted(name)} has {len(name)} characters, and a player's has at most "
        f"{MAX_NAME}; shorten it, and give the full name in `shakki edit`"
    )


def decomposed(text: str) -> str:
    """Explain that a letter of `text` is made of a base and a combining mark."""
    marks = (at for at in range(1, len(text)) if unicodedata.combining(text[at]))
    at = next(marks, 1)
    letter = unicodedata.normalize("NFC", text[at - 1 : at + 1])
    return f"{quoted(letter)} is two characters here, a letter and a combining mark"


def date(text: str, at: int) -> str:
    """Guess what was meant by a bad day, month or year."""
    # The field at fault starts 0, 2 or 4 characters into the date.
    for start in at, at - 2, at - 4:
        year_first = year_first_date(text[max(start, 0) : start + DATE_WIDTH])
        if year_first:
            return year_first
    return "the date is DDMMYYYY, as in 05072001 for 5 July 2001"


def year_first_date(digits: str) -> str | None:
    """Say how to write a date that is written as YYYYMMDD, if these digits are one."""
    if not re.fullmatch("(19|20)[0-9]{6}", digits):
        return None
    try:
        meant = datetime.date.fromisoformat(digits)
    except ValueError:
        return None
    return f"this looks like YYYYMMDD, but the date is DDMMYYYY: write {meant:%d%m%Y}"


def owner(spelling: Spelling, data: str, at: int) -> str | None:
    """Say whose pieces the fault is among."""
    name = _name_before(spelling, data, at)
    return f"in {name.value}'s pieces" if name else None


# The help and the label of one fault each ask this, and the answer takes a whole parse.
@lru_cache(maxsize=1)
def _name_before(spelling: Spelling, data: str, at: int) -> Part | None:
    """Find the player's name. A rule may also be used in text that is no player's data."""
    outline = spelling.outline(data)
    name = outline.name
    return name if name and outline.fault == at and name.span.end <= at else None
