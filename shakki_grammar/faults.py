"""The code, message and help for each way in which the grammar can fail."""

from __future__ import annotations

from functools import partial
from typing import TypeVar

from . import hints
from .combinators import Parser, char_from, coded, eof, fault, peek, regex, string, string_from, test_char
from .syntax import Dialect

T = TypeVar("T")

_CUT_SHORT = "truncated", "the text ends before the record does", hints.cut_short
_truncated = fault(*_CUT_SHORT)
_line_break = fault("line-break", hints.LINE_BREAK, hints.ONE_LINE)
_interrupted = eof >> _truncated | peek(char_from("\r\n")) >> _line_break


def _too_few_digits(width: int) -> Parser[str]:
    return regex(f"[0-9]{{0,{width - 1}}}")


def _expected(what: str) -> str:
    return f"expected {what}, but found {{found}}"


def truncated(parser: Parser[T]) -> Parser[T]:
    """Every field has its own code, so all that is left is data that is shorter than its size."""
    return coded(parser, *_CUT_SHORT)


def bad_magic(parser: Parser[T], dialect: Dialect) -> Parser[T]:
    word = dialect.magic
    cut_short = string_from(*(word[:length] for length in range(len(word)))) >> eof >> _truncated
    help = partial(hints.magic, dialect)
    return coded(parser, "bad-magic", _expected(f"the header '{word}'"), help, width=len(word), unless=cut_short)


def bad_version(parser: Parser[T], dialect: Dialect) -> Parser[T]:
    width = dialect.version_digits
    cut_short = _too_few_digits(width) >> eof >> _truncated
    help = f"a record starts like {hints.example(dialect)}"
    return coded(parser, "bad-version", _expected(f"a version of {width} digits"), help, width=width, unless=cut_short)


def bad_date(parser: Parser[T], what: str, width: int) -> Parser[T]:
    unfinished = _too_few_digits(width) >> _interrupted
    return coded(parser, "bad-date", _expected(what), hints.DATE, width=width, unless=unfinished)


def bad_size(parser: Parser[T]) -> Parser[T]:
    unfinished = _too_few_digits(2) >> _interrupted
    return coded(parser, "bad-size", _expected("a size of 2 digits"), hints.SIZE, width=2, unless=unfinished)


def bad_end(parser: Parser[T], size: Parser[int]) -> Parser[T]:
    """Whatever stops the chunks and is not END00: the end of the text, an unfinished tag, or END with a size."""
    with_data = fault("bad-end", _expected("the size 00 after END"), "END has no data: write END00", width=2)
    unfinished_tag = regex(r"(?![\x1a \t\r\n]*\Z)[^\r\n]{0,2}") >> _interrupted
    other = string("END") >> peek(size) >> with_data | unfinished_tag
    return coded(parser, "missing-end", "the record has no END chunk", hints.end, width=0, unless=other)


def bad_color(parser: Parser[T], dialect: Dialect) -> Parser[T]:
    return coded(parser, "bad-color", _expected("a player's color"), partial(hints.color, dialect))


def bad_name(parser: Parser[T]) -> Parser[T]:
    at_the_length = parser.desc("a name")
    return coded(at_the_length, "bad-name", _expected("a name length from 1 to 9 that fits the chunk"), hints.NAME)


def bad_piece(parser: Parser[T], dialect: Dialect) -> Parser[T]:
    no_letter = fault("bad-piece", "{found} is not a piece letter", partial(hints.piece, dialect), label=hints.owner)
    no_square = fault("bad-square", _expected("a square"), partial(hints.square, dialect), label=hints.owner, width=2)
    letter, capital = char_from("".join(dialect.letters.values())), test_char(str.isupper, "a capital")
    which = letter >> no_square | peek(capital) >> no_letter | capital.should_fail("no capital") >> no_square
    return coded(parser, "bad-piece", _expected("a piece"), unless=which)
