"""Help that knows the likely cause of a fault. The grammar has found the fault and its code by then."""

import re

from .diagnostics import quoted
from .pieces import SQUARES, Kind
from .syntax import END, Dialect

LINE_BREAK = "a line break interrupts the record"
ONE_LINE = "a record has no line breaks between its fields; `shakki fix` removes them if nothing else is wrong"
SIZE = "a chunk is a tag of 3 characters, a size such as 07, and that much data; check the size before this one too"
DATE = "the date is DDMMYYYY, as in 05072001 for 5 July 2001"
NAME = "after the color comes one digit for the length of the name, then the name, as in 5Marko"

# What other files look like. Patterns, not parsers: a wrong guess costs only the help.
COMMENT_LINES = r"(?:[#%;][^\r\n]*+\s++)*+"
FEN = r"(?:[KQRBNPkqrbnp1-8]{1,8}/[KQRBNPkqrbnp1-8]|[^\s/]{1,16}(?:/[^\s/]{1,16}){5})"
PGN = r'(?:\[\s*+\w++\s*+"|1\.\s*+[a-hN])'
JSON = r'\{\s*"'
_MISTAKES = {
    "CHESS[0-9]": "this is the English dialect; read it with grammar=CHESS",
    "SHAKKI[0-9]": "this is the Finnish dialect; read it with grammar=SHAKKI",
    COMMENT_LINES + FEN: "this looks like a FEN position; `shakki convert --to shakki` makes a record of it",
    COMMENT_LINES + PGN: "this looks like a PGN game; `shakki convert --to shakki` makes a record of it",
    JSON: "this looks like JSON; `shakki convert --to shakki` makes a record of it",
    "\0?[SC]\0": "this looks like UTF-16 or UTF-32 with no byte order mark; name it with --encoding or encoding=",
}
_OTHER_LETTERS = {
    "Q": Kind.QUEEN,
    "B": Kind.BISHOP,
    "N": Kind.KNIGHT,
    "D": Kind.QUEEN,
    "T": Kind.ROOK,
    "L": Kind.BISHOP,
}


def example(dialect: Dialect) -> str:
    return f"{dialect.magic}{12:0{dialect.version_digits}}05072001"


def magic(dialect: Dialect, text: str, at: int) -> str:
    if text[at : at + len(dialect.magic)].upper() == dialect.magic:
        return f"letter case matters: write {dialect.magic}"
    guesses = (help for pattern, help in _MISTAKES.items() if re.compile(pattern).match(text, at))
    return next(guesses, f"a record starts like {example(dialect)}")


def cut_short(text: str, at: int) -> str:
    return "the file is empty" if not text or text.isspace() else "was the file cut short?"


def end(text: str, at: int) -> str:
    miscased = text[:at][-len(END) :].upper() == END
    return f"letter case matters: write {END}" if miscased else f"end the record with {END}"


def color(dialect: Dialect, text: str, at: int) -> str:
    found = text[at : at + 1].upper()
    if found in dialect.colors.values():
        return f"letter case matters: write {found}"
    return f"a player starts with {dialect.black} for black or {dialect.white} for white"


def piece(dialect: Dialect, text: str, at: int) -> str:
    letter, pair = text[at], text[at : at + 2].lower()
    if pair in SQUARES:
        return f"squares are lower case: write {pair} for a pawn there"
    if letter == "P":
        return "a pawn has no letter: write its square alone"
    if kind := _OTHER_LETTERS.get(letter):
        language = "English" if letter in "QBN" else "Finnish"
        return f"{letter} is the {language} letter for a {kind.value}; in {dialect.magic} it is {dialect.letters[kind]}"
    letters = ", ".join(f"{letter} ({kind.value})" for kind, letter in dialect.letters.items() if letter)
    return f"use {letters}, or no letter for a pawn"


def square(dialect: Dialect, text: str, at: int) -> str:
    found = text[at : at + 2]
    if found.lower() in SQUARES:
        return f"squares are lower case: write {found.lower()}"
    if text[at + 1 : at + 3] in SQUARES and found[0].upper() in dialect.letters.values():
        return f"piece letters are upper case: write {found[0].upper()}{text[at + 1 : at + 3]}"
    if found[:1] in (" ", ","):
        return f"pieces follow each other with no separator: remove the {quoted(found[0])}"
    if at == 2 + len(name := _name(text)) and found.isalpha():
        return f"the name was read as {quoted(name)}; if it is longer, correct its length"
    return "a square is a letter from a to h and a digit from 1 to 8"


def owner(data: str, at: int) -> str:
    return f"in {_name(data)}'s pieces"


def _name(data: str) -> str:
    """Of a player with a fault among its pieces, by which point the grammar has accepted the name."""
    return data[2 : 2 + int(data[1])]
