"""The SHAKKI format as parsy parsers, from small to large.

This is `grammar.md` a second time: each rule has its name from there, with its ABNF above it. The
letters are the Finnish ones, and ``CHESS.syntax`` has the same rules in English.

>>> piece.many().parse("Ka4b3")
[(<Kind.KING: 'king'>, 'a4'), (<Kind.PAWN: 'pawn'>, 'b3')]

``.desc`` gives a rule its label, and `messages` has the words for each label that fails. What
syntax cannot say, such as "there are two players", is in `checker.py`.
"""

from __future__ import annotations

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
)
from .combinators.naming import name_rules
from .pieces import Color, Kind
from .syntax import (
    UNKNOWN,
    Chunk,
    Comment,
    Date,
    Parts,
    make_chunk,
    make_file,
    make_piece,
    make_player,
    make_square,
)

# The format has these characters only in runs, which are quicker to read as one pattern.
IN_TAG = r"[^\r\n]"
SPACE = " \t\r\n"

# any = %x00-D7FF / %xE000-10FFFF
any_ = any_char

# in-tag = %x00-09 / %x0B-0C / %x0E-D7FF / %xE000-10FFFF
in_tag = regex(IN_TAG)

# space = %x09-0A / %x0D / " "
space = char_from(SPACE)


# The header and the date.

# magic = %s"SHAKKI"
magic = string("SHAKKI").desc("magic")

# version = 2DIGIT
version = digits(2).desc("version")

# header = magic version
header = magic >> version

# day = "0" %x31-39 / %x31-32 DIGIT / "3" %x30-31
day = digits(2, 1, 31).desc("day")

# month = "0" %x31-39 / "1" %x30-32
month = digits(2, 1, 12).desc("month")

# year = 4DIGIT
year = digits(4).desc("year")

# date = day month year
date = seq(day, month, year).combine(Date)


# The frame of a chunk.

# tag = 0<not %s"END"> 3in-tag
tag = regex(f"(?!END){IN_TAG * 3}").desc("tag")  # Rule 2: no chunk has the tag END.

# size = 2DIGIT
size = digits(2).desc("size")

# data = *any
data = rest.desc("data")  # Rule 1: `length_prefixed` shows it only `size` characters.

# end = %s"END00"
end = string("END").desc("end") >> string("00").desc("end size")


# The sub-grammars, for the data of CMT and PLR. `Grammar.with_syntax` can replace any of these.

# cmt-data = *any
cmt_data = rest.map(Comment)

# black = %s"M"
black = string("M").result(Color.BLACK)

# white = %s"V"
white = string("V").result(Color.WHITE)

# color = black / white
color = (black | white).desc("color")

# name = "1" any / "2" 2any / "3" 3any / "4" 4any / "5" 5any / "6" 6any / "7" 7any
#      / "8" 8any / "9" 9any
name = length_prefixed(digits(1, 1, 9), rest).desc("name")

# king = %s"K"
king = string("K").result(Kind.KING)

# queen = %s"D"
queen = string("D").result(Kind.QUEEN)

# rook = %s"T"
rook = string("T").result(Kind.ROOK)

# bishop = %s"L"
bishop = string("L").result(Kind.BISHOP)

# knight = %s"R"
knight = string("R").result(Kind.KNIGHT)

_letter = (king | queen | rook | bishop | knight).desc("piece letter")

# square = %x61-68 %x31-38
square = seq(char_from("abcdefgh"), char_from("12345678")).combine(make_square).desc("square")

# piece = [king / queen / rook / bishop / knight] square
piece = seq(_letter.optional(Kind.PAWN), square).combine(make_piece)

# plr-data = color name *piece
plr_data = seq(color, name, piece.many()).combine(make_player)


# Chunks, records and files.


def chunk_of(
    sub_grammars: Mapping[str, Parser[object]], recover: str | None = None
) -> Parser[Chunk[object]]:
    """Read the tag, and then parse `size` characters with the sub-grammar of that tag.

    The tag chooses, because ``player | unknown`` would read a corrupt PLR as an unknown chunk.
    With `recover`, a sub-grammar that fails leaves its fault in the tree, and later chunks are
    still read. That is how a `Grammar` reports every fault of a record at once.
    """
    known = {
        known_tag: length_prefixed(size, sub_grammar, recover=recover)
        for known_tag, sub_grammar in sub_grammars.items()
    }
    unknown = length_prefixed(size, data.result(UNKNOWN))
    return located(switch(tag, known, default=unknown), make_chunk)


# chunk = %s"CMT" size cmt-data / %s"PLR" size plr-data / tag size data
chunk = chunk_of({"CMT": cmt_data, "PLR": plr_data})

# record = header date *chunk end
record = located(seq(header, date, chunk.many() << end).combine(Parts), make_file)

BEFORE_RECORD = "\ufeff" + SPACE
AFTER_RECORD = "\x1a" + SPACE

# file = *(space / %xFEFF) record *(space / %x1A)
file = regex(f"[{BEFORE_RECORD}]*") >> record << regex(f"[{AFTER_RECORD}]*")

__all__ = [
    "any_", "bishop", "black", "chunk", "cmt_data", "color", "data", "date", "day", "end", "file",
    "header", "in_tag", "king", "knight", "magic", "month", "name", "piece", "plr_data", "queen",
    "record", "rook", "size", "space", "square", "tag", "version", "white", "year",
]  # fmt: skip

# A parser cannot see the name of its variable, and traces and ABNF need it.
name_rules(globals(), __all__, alphabet=(in_tag, space))
