"""Converts a regular expression, or the number range of `digits`, to an ABNF expression."""

from __future__ import annotations

import re
import sys
from collections.abc import Callable
from functools import cache
from itertools import groupby

from ._parsy import ParseError, Parser
from .constructors import alt, regex, seq, string
from .expressions import (
    ANY_CHARACTER,
    DIGITS,
    EMPTY,
    END_OF_TEXT,
    Characters,
    Condition,
    Expression,
    Prose,
    Ranges,
    Remarked,
    Text,
    characters,
    choice,
    group_into_ranges,
    repeat,
    row,
    without,
)
from .nodes import forward_declaration

_ASCII = range(128)
_BEYOND_ASCII = range(128, sys.maxunicode + 1)

# A set such as \w has hundreds of ranges, which would be too many to read.
_MAX_NON_ASCII_RANGES = 12

_SET = r"\[\^?+\]?+(?:[^\]\\]|\\.)*\]"
_ESCAPE = r"\\(?:x..|u.{4}|U.{8}|N\{[^}]*\}|[0-7]{3}|0[0-7]?|[^1-9])"
_PLAIN = r"[^()|\\]"

_LOOKAROUNDS = {"(?=": "followed by", "(?!": "not", "(?<=": "after", "(?<!": "not after"}


def convert_pattern(
    pattern: re.Pattern[str], name_set: Callable[[Ranges], Expression]
) -> Expression:
    """Convert a regex to an expression.

    `name_set` converts a set of characters, and may use the name of a rule for it.
    """
    fallback = Prose(f"a match of {pattern.pattern}")
    if pattern.flags & re.VERBOSE:
        return fallback
    try:
        return _build_regex_parser(pattern.flags, name_set).parse(pattern.pattern)
    except ParseError:
        # The regex uses a feature that ABNF lacks, such as a backreference.
        return fallback


def _build_regex_parser(flags: int, name_set: Callable[[Ranges], Expression]) -> Parser[Expression]:
    """Build a parser for regex syntax. It need not detect errors, since `re` compiled the regex."""
    options: forward_declaration[Expression] = forward_declaration()
    inside = options << string(")")

    group = regex(r"\((?:\?:|\?>|\?P<\w+>|(?!\?))") >> inside
    opening = alt(*[string(start).result(words) for start, words in _LOOKAROUNDS.items()])
    look_around = seq(opening, inside).combine(Condition)
    anchor = alt(*[string(sign).result(meaning) for sign, meaning in _anchors(flags).items()])
    set_or_letter = regex(f"{_SET}|{_ESCAPE}|{_PLAIN}", re.DOTALL)
    character = set_or_letter.map(lambda source: _convert_character(source, flags, name_set))
    atom = group | look_around | anchor | character

    # A ? or a + after the count only controls backtracking, which ABNF cannot express.
    count = regex(r"[*+?]|\{\d+\}|\{\d*,\d*\}", re.ASCII) << regex("[?+]?")
    piece = seq(atom, count.optional("{1}")).combine(_apply_count)

    option = piece.many().map(_row_with_counts)
    options.become(option.sep_by(string("|")).map(lambda found: choice(*found)))

    # The flags at the start of a pattern are already in `flags`.
    return regex(r"(?:\(\?[aimsu]+\))*") >> options


def _anchors(flags: int) -> dict[str, Condition]:
    start_of_text = Condition("start of text")
    has_lines = flags & re.MULTILINE
    return {
        "^": Condition("start of a line") if has_lines else start_of_text,
        "$": Condition("end of a line" if has_lines else "end of the last line"),
        r"\A": start_of_text,
        r"\Z": END_OF_TEXT,
        r"\z": END_OF_TEXT,
        r"\b": Condition("word boundary"),
        r"\B": Condition("not a word boundary"),
    }


def _apply_count(item: Expression, count: str) -> Expression:
    count = {"*": "{0,}", "+": "{1,}", "?": "{0,1}"}.get(count, count)
    numbers = count.strip("{}").split(",")
    least = int(numbers[0] or 0)
    most = int(numbers[-1]) if numbers[-1] else None
    return repeat(item, least, most)


def _row_with_counts(pieces: list[Expression]) -> Expression:
    """Build a sequence, using a repeat count where the same set occurs several times in a row."""
    items: list[Expression] = []
    for piece, run in groupby(pieces):
        times = len(list(run))
        items += [piece] * times if isinstance(piece, Text) else [repeat(piece, times, times)]
    return row(*items)


def _convert_character(
    source: str, flags: int, name_set: Callable[[Ranges], Expression]
) -> Expression:
    if source.isalnum() and not flags & re.IGNORECASE:
        return Text(source)
    matched = find_matching_characters(source, flags)
    letter = source.lower()
    if (
        letter.isascii()
        and letter.isalpha()
        and matched == group_into_ranges(letter + letter.upper())
    ):
        return Text(letter, ignores_case=True)
    if len(without(matched, (_ASCII,))) > _MAX_NON_ASCII_RANGES:
        in_ascii = without(matched, (_BEYOND_ASCII,))
        too_many = choice(characters(in_ascii), Characters(without(ANY_CHARACTER, (_ASCII,))))
        return Remarked(too_many, "beyond ASCII, only what is in {}", Prose(f"the set {source}"))
    return name_set(matched)


@cache
def find_matching_characters(source: str, flags: int) -> Ranges:
    """Return the characters that a set such as ``[^a-z]`` matches, by testing every character."""
    runs = re.compile(f"(?:{source})++", flags)
    every = _every_character()
    return tuple(
        range(*run.span())
        for part in ANY_CHARACTER
        for run in runs.finditer(every, part.start, part.stop)
    )


@cache
def _every_character() -> str:
    return "".join(map(chr, range(sys.maxunicode + 1)))


def convert_number_range(lowest: str, highest: str) -> Expression:
    """Build the expression for the numbers between two bounds, such as "01" and "31".

    The bounds are inclusive, and both must have the same number of digits.
    """
    if not lowest:
        return EMPTY
    zeros = "0" * (len(lowest) - 1)
    nines = "9" * (len(lowest) - 1)
    if lowest == "0" + zeros and highest == "9" + nines:
        return repeat(Characters((DIGITS,)), len(lowest), len(lowest))
    if lowest[0] == highest[0]:
        return row(Text(lowest[0]), convert_number_range(lowest[1:], highest[1:]))

    # Only the lowest and the highest first digit can limit the digits that follow. After any other
    # first digit, all digits are allowed.
    first, last = ord(lowest[0]), ord(highest[0])
    low_end: list[Expression] = []
    high_end: list[Expression] = []
    if lowest[1:] != zeros:
        low_end = [convert_number_range(lowest, lowest[0] + nines)]
        first += 1
    if highest[1:] != nines:
        high_end = [convert_number_range(highest[0] + zeros, highest)]
        last -= 1
    free = range(first, last + 1)
    middle = [row(characters((free,)), convert_number_range(zeros, nines))] if free else []
    return choice(*low_end, *middle, *high_end)
