"""The SHAKKI format, written as parsy parsers from the smallest to the largest.

This is the only definition of the format. Change a letter, a number's width or a chunk's syntax
here, and the library reads, writes and repairs the changed format. Each rule has the same name as
in `grammar.md`, and its ABNF is in the comment above it.

>>> piece.many().parse("Ka4b3")
[(<Kind.KING: 'king'>, 'a4'), (<Kind.PAWN: 'pawn'>, 'b3')]

`rule` gives a parser a name, so that a `Grammar` can override it. For example, `CHESS` overrides
the letters. `field` makes a rule that fails as a whole and has its own error message in `messages`.
Rules that are not about syntax, such as "a game has two players", are in `checker.py`.

The rest of the library relies on a few things that you cannot change here:

- A record is a magic word, a version, a date, chunks and the end marker, with nothing between them.
  Any other order raises an error at import.
- A tag has three characters. The tags of comments and players are CMT and PLR.
- A color or a kind of piece is one capital letter, and the squares are a1 to h8.
"""

from __future__ import annotations

import re
from collections.abc import Mapping

from .combinators import (
    Parser,
    any_char,
    char_from,
    digits,
    length_prefixed,
    located,
    regex,
    rest,
    seq,
    string,
    switch,
    write,
)
from .combinators.constructors import rule, tabled_many
from .combinators.undoing import fixed_text
from .messages import field, labelled, with_record_messages
from .pieces import Color, Kind
from .syntax import (
    UNKNOWN,
    ChessFile,
    Chunk,
    Comment,
    Date,
    Dialect,
    Parts,
    chunk_maker,
    file_maker,
    make_piece,
    make_player,
)

# These characters always come in sequences, which are faster to match with a single regex.
IN_TAG = r"[^\r\n]"
SPACE = " \t\r\n"

# any = %x00-D7FF / %xE000-10FFFF
any_ = any_char

# in-tag = %x00-09 / %x0B-0C / %x0E-D7FF / %xE000-10FFFF
in_tag = rule("in-tag", regex(IN_TAG))

# space = %x09-0A / %x0D / " "
space = rule("space", char_from(SPACE))


# The header and the date.

# magic = %s"SHAKKI"
magic = field("magic", string("SHAKKI"))

# version = 2DIGIT
version = field("version", digits(2))

# header = magic version
header = rule("header", magic >> version)

# day = "0" %x31-39 / %x31-32 DIGIT / "3" %x30-31
day = field("day", digits(2, 1, 31))

# month = "0" %x31-39 / "1" %x30-32
month = field("month", digits(2, 1, 12))

# year = 4DIGIT
year = field("year", digits(4))

# date = day month year
date = rule("date", seq(day, month, year).combine(Date))


# The frame of a chunk: its tag, its size and its data.

TAG_WIDTH = 3
END_TAG = "END"

# Rule 2 of grammar.md: END marks the end of a record, so no chunk can have it as its tag.
TAG = f"(?!{re.escape(END_TAG)}){IN_TAG * TAG_WIDTH}"

# tag = 0<not %s"END"> 3in-tag
tag = rule("tag", labelled("tag", regex(TAG)), alphabet=(in_tag,))

# size = 2DIGIT
size = field("size", digits(2))

# data = *any
data = rule("data", rest)  # Rule 1 of grammar.md: `length_prefixed` limits it to `size` characters.

_NO_DATA = write(size, 0)

# end = %s"END00"
end = rule("end", labelled("end", string(END_TAG)) >> labelled("end size", string(_NO_DATA)))


# The sub-grammars for the data of CMT and PLR. `Grammar.with_syntax` can override any of these.

# cmt-data = *any
cmt_data = rule("cmt-data", rest.map(Comment))

# black = %s"M"
black = rule("black", string("M").result(Color.BLACK))

# white = %s"V"
white = rule("white", string("V").result(Color.WHITE))

# color = black / white
color = field("color", black | white)

# name = "1" any / "2" 2any / "3" 3any / "4" 4any / "5" 5any / "6" 6any / "7" 7any
#      / "8" 8any / "9" 9any
name = field("name", length_prefixed(digits(1, 1, 9), rest))

# king = %s"K"
king = rule("king", string("K").result(Kind.KING))

# queen = %s"D"
queen = rule("queen", string("D").result(Kind.QUEEN))

# rook = %s"T"
rook = rule("rook", string("T").result(Kind.ROOK))

# bishop = %s"L"
bishop = rule("bishop", string("L").result(Kind.BISHOP))

# knight = %s"R"
knight = rule("knight", string("R").result(Kind.KNIGHT))

_letter = labelled("piece letter", king | queen | rook | bishop | knight)

# square = %x61-68 %x31-38
square = field("square", char_from("abcdefgh") + char_from("12345678"))

# piece = [king / queen / rook / bishop / knight] square
piece = rule("piece", seq(_letter.optional(Kind.PAWN), square).combine(make_piece))

# plr-data = color name *piece
plr_data = rule("plr-data", seq(color, name, tabled_many(piece)).combine(make_player))

SUB_GRAMMARS: Mapping[str, Parser[object]] = {"CMT": cmt_data, "PLR": plr_data}

# The header and the letters above as plain values, for code that needs them without parsing.
FINNISH = Dialect(
    magic=fixed_text(magic),
    version_digits=len(write(version, 0)),
    white=fixed_text(white),
    black=fixed_text(black),
    king=fixed_text(king),
    queen=fixed_text(queen),
    rook=fixed_text(rook),
    bishop=fixed_text(bishop),
    knight=fixed_text(knight),
)


# Chunks, records and files. A `Grammar` calls these two functions with its own parsers.


def build_chunk_parser(
    sub_grammars: Mapping[str, Parser[object]], recover: str | None = None
) -> Parser[Chunk[object]]:
    """Return a parser that reads a tag and a size, and parses the data with the tag's sub-grammar.

    The tag selects the sub-grammar. A plain choice such as ``player | unknown`` would not work,
    because it would accept a corrupt PLR chunk as an unknown chunk.

    If `recover` is set to a diagnostic code, an error in the data becomes the chunk's value, and
    parsing continues with the next chunk. This is how a `Grammar` reports all the errors of a
    record in one pass.
    """
    known = {
        known_tag: length_prefixed(size, sub_grammar, recover=recover)
        for known_tag, sub_grammar in sub_grammars.items()
    }
    unknown = length_prefixed(size, data.result(UNKNOWN))
    return rule("chunk", located(switch(tag, known, default=unknown), chunk_maker(TAG_WIDTH, size)))


def build_record_parser(
    dialect: Dialect, header: Parser[int], chunk: Parser[Chunk[object]]
) -> Parser[ChessFile]:
    """Return a parser that reads a header, a date, any number of chunks and the end marker.

    The same parser reads valid and corrupt records. A second, compiled parser for valid records
    would be only about a quarter faster, which is not worth the extra code.
    """
    parts = seq(header, date, chunk.many() << end).combine(Parts)
    return rule("record", with_record_messages(located(parts, file_maker(dialect))))


# chunk = %s"CMT" size cmt-data / %s"PLR" size plr-data / tag size data
chunk = build_chunk_parser(SUB_GRAMMARS)

# record = header date *chunk end
record = build_record_parser(FINNISH, header, chunk)

BEFORE_RECORD = "\ufeff" + SPACE
AFTER_RECORD = "\x1a" + SPACE
_padded_record = regex(f"[{BEFORE_RECORD}]*") >> record << regex(f"[{AFTER_RECORD}]*")

# file = *(space / %xFEFF) record *(space / %x1A)
file = rule("file", _padded_record, alphabet=(space,))

__all__ = [
    "any_", "bishop", "black", "chunk", "cmt_data", "color", "data", "date", "day", "end", "file",
    "header", "in_tag", "king", "knight", "magic", "month", "name", "piece", "plr_data", "queen",
    "record", "rook", "size", "space", "square", "tag", "version", "white", "year",
]  # fmt: skip
