"""Help texts that guess the cause of a syntax error from the text around it.

A hint is computed after the grammar has found the error and its code has been chosen. So a wrong
guess affects only the help text. Most functions take the text that was being parsed, and the offset
`at` of the error in it.
"""

import datetime
import re
import unicodedata
from functools import lru_cache

from ..combinators.nodes import Digits
from ..diagnostics import quoted
from ..pieces import SQUARES, Kind
from ..signatures import SIGNATURES, readable_signature, starts_like
from ..syntax import Date
from .spelling import Part, Spelling, largest_number

_IS_READABLE = (
    "this is the course's readable format; read it with shakki_grammar.readable.load, "
    "or `shakki convert --to shakki`"
)
_CONVERT_IT = "convert it to a record with `shakki convert --to shakki`"
_OTHER_FORMATS = {"fen": "a FEN position", "pgn": "a PGN game", "json": "JSON"}
_OTHER_RECORDS = {
    "CHESS[0-9]": "this is the English dialect; read it with grammar=CHESS",
    "SHAKKI[0-9]": "this is the Finnish dialect; read it with grammar=SHAKKI",
    "\0?[SC]\0": (
        "this looks like UTF-16 or UTF-32 with no byte order mark; "
        "specify the encoding with --encoding or encoding=, or if PowerShell's >> appended it "
        "to other records, save it in a separate file"
    ),
    # These are SHAK and CHES in UTF-8, when they are read as UTF-16.
    "\u4853\u4b41|\u4843\u5345": "this looks like UTF-8 that was added to a file in UTF-16",
}

_EXAMPLE_DATE = Date(5, 7, 2001)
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


def magic(spelling: Spelling, word: str, text: str, at: int) -> str | None:
    """Guess the format or encoding of a text that does not start with the magic `word`."""
    if _is_readable(word, text, at):
        return _IS_READABLE
    if text[at : at + len(word)].upper() == word:
        return f"letter case matters: write {word}"
    for pattern, help in _OTHER_RECORDS.items():
        if re.compile(pattern).match(text, at):
            return help
    for format, what in _OTHER_FORMATS.items():
        if starts_like(SIGNATURES[format], text, at):
            return f"this looks like {what}; {_CONVERT_IT}"
    return _example_start(spelling)


def version(spelling: Spelling, text: str, at: int) -> str | None:
    """Guess why no version follows the magic word."""
    word = spelling.get_fixed_text("magic")
    return _IS_READABLE if _is_readable(word, text, at - len(word)) else _example_start(spelling)


def _is_readable(word: str, text: str, at: int) -> bool:
    # A readable file may have either built-in magic word, whichever dialect is being parsed.
    words = filter(None, ["SHAKKI", "CHESS", re.escape(word)])
    signature = readable_signature("|".join(words))
    return bool(re.compile(signature).match(text, at))


def _example_start(spelling: Spelling) -> str | None:
    header = spelling.write_value("header", 12)
    date = spelling.write_value("date", _EXAMPLE_DATE)
    return f"a record starts like {header}{date or ''}" if header else None


def size(tag_width: int, size_width: int) -> str:
    """Describe the layout of a chunk. `tag_width` is 0 if the parser has no `tag` rule."""
    tag = f"a tag of {tag_width} characters" if tag_width else "a tag"
    return (
        f"a chunk is {tag}, a size such as {7:0{size_width}}, "
        "and that much data; check the size before this one too"
    )


def name(length: Digits) -> str:
    """Describe how a name is written."""
    digits = "comes one digit" if length.width == 1 else f"come {length.width} digits"
    example = f"{5:0{length.width}}Marko"
    return f"after the color {digits} for the length of the name, then the name, as in {example}"


def truncated(text: str, at: int) -> str:
    """Guess why the text ends early."""
    return "the file may be truncated" if text.strip() else "the file is empty"


def end(marker: str, text: str, at: int) -> str:
    """Guess why the end marker is missing. A lower-case one is parsed as an unknown chunk."""
    last_chunk = text[:at][-len(marker) :]
    if last_chunk.upper() == marker:
        return f"letter case matters: write {marker}"
    return f"end the record with {marker}"


def color(spelling: Spelling, data: str, at: int) -> str | None:
    """Guess what was meant where a player's color should be."""
    colors = spelling.colors
    capital = data[at : at + 1].upper()
    if capital in colors.values():
        return f"letter case matters: write {capital}"
    choices = " or ".join(f"{text} for {color.value}" for color, text in colors.items())
    return f"a player starts with {choices}" if choices else None


def piece(spelling: Spelling, data: str, at: int) -> str | None:
    """Guess what was meant by a capital letter that is not a piece letter."""
    in_the_name = _error_in_the_name(spelling, data, at) or _long_name(spelling, data, at)
    if in_the_name:
        return in_the_name
    letter = data[at]
    letters = spelling.letters
    as_a_square = data[at : at + 2].lower()
    if as_a_square in SQUARES and spelling.write_value("square", "a1") == "a1":
        return f"squares are lower case: write {as_a_square} for a pawn there"
    if not letters:
        return None
    if letter == "P":
        return "a pawn has no letter: write only its square"
    language, kind = _FOREIGN_LETTERS.get(letter, ("", Kind.PAWN))
    if kind in letters:
        return f"{letter} is the {language} letter for a {kind.value}; here it is {letters[kind]}"
    choices = [f"{letter} ({kind.value})" for kind, letter in letters.items()]
    return f"use {', '.join(choices)}, or no letter for a pawn"


def square(spelling: Spelling, data: str, at: int) -> str:
    """Guess what was meant where a square should be."""
    in_the_name = _error_in_the_name(spelling, data, at)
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
    allows_it = any(spelling.accepts("piece", text) for text in (f"a1{first}", f"{first}a1"))
    if is_a_separator and name and spelling.accepts("piece", "a1") and not allows_it:
        return f"pieces follow each other with no separator: remove the {quoted(first)}"
    if name and at == name.span.end and (found.isalpha() or first.isdigit() or first == " "):
        return (
            f"the name was read as {quoted(str(name.value))}; if it is longer, correct its length"
        )
    return "a square is a letter from a to h and a digit from 1 to 8"


def _error_in_the_name(spelling: Spelling, data: str, at: int) -> str | None:
    """Explain an error directly after the name, if combining marks made the name length wrong."""
    name = _name_before(spelling, data, at)
    if name is None or at != name.span.end:
        return None
    has_marks = any(map(unicodedata.combining, data[: at + 1]))
    if has_marks and not data[at : at + 1].isupper():
        return f"{decomposed(data)}; count both in the name length"
    return None


def _typed_name(spelling: Spelling, data: str, at: int) -> str:
    """Return the name that the user probably typed, if the error is inside it."""
    name = _name_before(spelling, data, at)
    if name is None or spelling.write_value("name", "Marko") != "5Marko":
        return ""
    typed = _NAME_AND_PIECES.fullmatch(data, name.span.start)
    return typed[1] if typed and at < typed.end(1) else ""


def _long_name(spelling: Spelling, data: str, at: int) -> str | None:
    """Explain an error that is caused by a name longer than the format allows."""
    name = _typed_name(spelling, data, at)
    longest = largest_number(spelling.rules["name"]) if name else None
    if longest is None or len(name) <= longest:
        return None
    return (
        f"the name {quoted(name)} has {len(name)} characters, but the limit is "
        f"{longest}; shorten it, and enter the full name with `shakki edit`"
    )


def decomposed(text: str) -> str:
    """Explain that a letter in `text` consists of a base letter and a combining mark."""
    marks = (at for at in range(1, len(text)) if unicodedata.combining(text[at]))
    at = next(marks, 1)
    letter = unicodedata.normalize("NFC", text[at - 1 : at + 1])
    return f"{quoted(letter)} is two characters here, a letter and a combining mark"


def date(spelling: Spelling, text: str, at: int) -> str | None:
    """Guess what was meant by a bad day, month or year."""
    example = spelling.write_value("date", _EXAMPLE_DATE)
    if example is None:
        return None
    # The field that is wrong starts 0, 2 or 4 characters into the date.
    for start in at, at - 2, at - 4:
        year_first = year_first_date(spelling, text[max(start, 0) : start + len("YYYYMMDD")])
        if year_first:
            return year_first
    return f"{date_order(spelling)}, as in {example} for 5 July 2001"


def date_order(spelling: Spelling) -> str:
    """Describe the order of a date's fields, as in "the date is DDMMYYYY"."""
    example = spelling.write_value("date", _EXAMPLE_DATE) or ""
    return "the date is " + example.replace("2001", "YYYY").replace("07", "MM").replace("05", "DD")


def year_first_date(spelling: Spelling, digits: str) -> str | None:
    """If the digits look like a YYYYMMDD date, return a hint that shows the correct order."""
    if not re.fullmatch("(19|20)[0-9]{6}", digits):
        return None
    try:
        meant = datetime.date.fromisoformat(digits)
    except ValueError:
        return None
    text = spelling.write_value("date", Date(meant.day, meant.month, meant.year))
    return f"this looks like YYYYMMDD, but {date_order(spelling)}: write {text}"


def owner(spelling: Spelling, data: str, at: int) -> str | None:
    """Return a label that says which player's pieces contain the error."""
    name = _name_before(spelling, data, at)
    return f"in {name.value}'s pieces" if name else None


# Both the help and the label of an error call this, and each call would parse the data again.
@lru_cache(maxsize=1)
def _name_before(spelling: Spelling, data: str, at: int) -> Part | None:
    """Return the player's name before the error, or `None` if the text is not a player's data."""
    outline = spelling.outline(data)
    name = outline.name
    return name if name and outline.error == at and name.span.end <= at else None
