"""The SHAKKI format as parsy parsers, from small to large.

This is `grammar.md` a second time: each rule has its name from there, with its ABNF above it. The
ABNF shows the Finnish letters, and a rule that has a letter in it takes the dialect to use.

``.desc`` gives a rule its label, and `messages.py` has the words for each label that fails. What
syntax cannot say, such as "there are two players", is in `checker.py`.
"""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial

from .combinators import Parser, digits, length_prefixed, located, seq, switch
from .combinators.quick import char_from, regex, string
from .pieces import Color, Kind, Square
from .syntax import (
    UNKNOWN,
    ChessFile,
    Chunk,
    Comment,
    Date,
    Dialect,
    Parts,
    Player,
    make_chunk,
    make_file,
    make_piece,
    make_player,
    make_square,
)

# The format uses single characters only in runs, so these three are parts of patterns.

# any = %x00-D7FF / %xE000-10FFFF
any_ = r"[\s\S]"

# in-tag = %x00-09 / %x0B-0C / %x0E-D7FF / %xE000-10FFFF
in_tag = r"[^\r\n]"

# space = %x20 / %x09 / %x0D / %x0A
space = " \t\r\n"


# The header and the date.

# day = "0" %x31-39 / %x31-32 DIGIT / "3" %x30-31
day = digits(2, 1, 31).desc("day")

# month = "0" %x31-39 / "1" %x30-32
month = digits(2, 1, 12).desc("month")

# year = 4DIGIT
year = digits(4).desc("year")

# date = day month year
date = seq(day, month, year).combine(Date)


# magic = %s"SHAKKI"
def magic(dialect: Dialect) -> Parser[str]:
    return string(dialect.magic).desc("magic")


# version = 2DIGIT
def version(dialect: Dialect) -> Parser[int]:
    return digits(dialect.version_digits).desc("version")


# header = magic version
def header(dialect: Dialect) -> Parser[int]:
    return magic(dialect) >> version(dialect)


# The frame of a chunk.

# tag = 3in-tag
tag = regex(f"(?!END){in_tag * 3}").desc("tag")  # Rule 2: no chunk has the tag END.

# size = 2DIGIT
size = digits(2).desc("size")

# data = *99any
data = regex(f"{any_}*")  # Rule 1: `length_prefixed` shows it only `size` characters.

# end = %s"END00"
end = string("END").desc("end") >> string("00").desc("end size")


# The sub-grammars, for the data of CMT and PLR. `extension.py` ties each to its tag.

# cmt-data = *99any
cmt_data = data.map(Comment)

# name = "1" 1any / "2" 2any / "3" 3any / "4" 4any / "5" 5any
#      / "6" 6any / "7" 7any / "8" 8any / "9" 9any
name = length_prefixed(digits(1, 1, 9), data).desc("name")

# square = %x61-68 %x31-38
square = seq(char_from("abcdefgh"), char_from("12345678")).combine(make_square).desc("square")


# color = black / white
def color(dialect: Dialect) -> Parser[Color]:
    # black = %s"M"
    black = string(dialect.black).result(Color.BLACK)
    # white = %s"V"
    white = string(dialect.white).result(Color.WHITE)

    return (black | white).desc("color")


# piece = [king / queen / rook / bishop / knight] square
def piece(dialect: Dialect) -> Parser[tuple[Kind, Square]]:
    # king = %s"K"
    king = string(dialect.king).result(Kind.KING)
    # queen = %s"D"
    queen = string(dialect.queen).result(Kind.QUEEN)
    # rook = %s"T"
    rook = string(dialect.rook).result(Kind.ROOK)
    # bishop = %s"L"
    bishop = string(dialect.bishop).result(Kind.BISHOP)
    # knight = %s"R"
    knight = string(dialect.knight).result(Kind.KNIGHT)

    letter = (king | queen | rook | bishop | knight).desc("piece letter")
    return seq(letter.optional(Kind.PAWN), square).combine(make_piece)


# plr-data = color name *piece
def plr_data(dialect: Dialect) -> Parser[Player]:
    return seq(color(dialect), name, piece(dialect).many()).combine(make_player)


# Chunks, records and files.


# chunk = tag size data
def chunk(sub_grammars: Mapping[str, Parser[object]]) -> Parser[Chunk[object]]:
    """Read the tag, and then parse `size` characters with the sub-grammar of that tag.

    The tag chooses, because ``player | unknown`` would read a corrupt PLR as an unknown chunk.
    A sub-grammar that fails leaves its fault in the tree, so that later chunks are still read.
    """
    known = {
        known_tag: length_prefixed(size, sub_grammar, recover="bad-chunk")
        for known_tag, sub_grammar in sub_grammars.items()
    }
    unknown = length_prefixed(size, data.result(UNKNOWN))
    return located(switch(tag, known, default=unknown), make_chunk)


# record = header date *chunk end
def record(dialect: Dialect, chunk: Parser[Chunk[object]]) -> Parser[ChessFile]:
    parts = seq(header(dialect), date, chunk.many() << end).combine(Parts)
    return located(parts, partial(make_file, dialect))


BEFORE_RECORD = "\ufeff" + space
AFTER_RECORD = "\x1a" + space


# file = *(%xFEFF / space) record *(%x1A / space)
def file(record: Parser[ChessFile]) -> Parser[ChessFile]:
    return regex(f"[{BEFORE_RECORD}]*") >> record << regex(f"[{AFTER_RECORD}]*")
