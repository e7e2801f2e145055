"""Says what a regular expression matches, and which numbers `digits` takes."""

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
    ranges_of,
    repeat,
    row,
    without,
)
from .nodes import forward_declaration

_ASCII = range(128)
_BEYOND_ASCII = range(128, sys.maxunicode + 1)

# A set such as \w has hundreds of runs, which nobody would read.
_MOST_RUNS_BEYOND_ASCII = 12

_SET = r"\[\^?+\]?+(?:[^\]\\]|\\.)*\]"
_ESCAPE = r"\\(?:x..|u.{4}|U.{8}|N\{[^}]*\}|[0-7]{3}|0[0-7]?|[^1-9])"
_PLAIN = r"[^()|\\]"

_LOOKING_AROUND = {"(?=": "followed by", "(?!": "not", "(?<=": "after", "(?<!": "not after"}


def of_pattern(pattern: re.Pattern[str], name_set: Callable[[Ranges], Expression]) -> Expression:
    """Say what a pattern matches. `name_set` may know a name for a set of characters."""
    in_words = Prose(f"a match of {pattern.pattern}")
    if pattern.flags & re.VERBOSE:
        return in_words
    try:
        return _syntax_of_patterns(pattern.flags, name_set).parse(pattern.pattern)
    except ParseError:
        # It has something for which ABNF has nothing, such as a reference to a group.
        return in_words


def _syntax_of_patterns(flags: int, name_set: Callable[[Ranges], Expression]) -> Parser[Expression]:
    """Make the parser of a pattern. It need not find mistakes, since `re` has compiled it."""
    options: forward_declaration[Expression] = forward_declaration()
    inside = options << string(")")

    group = regex(r"\((?:\?:|\?>|\?P<\w+>|(?!\?))") >> inside
    opening = alt(*[string(start).result(words) for start, words in _LOOKING_AROUND.items()])
    look_around = seq(opening, inside).combine(Condition)
    anchor = alt(*[string(sign).result(meaning) for sign, meaning in _anchors(flags).items()])
    set_or_letter = regex(f"{_SET}|{_ESCAPE}|{_PLAIN}", re.DOTALL)
    character = set_or_letter.map(lambda source: _one_character(source, flags, name_set))
    atom = group | look_around | anchor | character

    # A ? or a + after the count says in which order to try, and ABNF has no order.
    count = regex(r"[*+?]|\{\d+\}|\{\d*,\d*\}", re.ASCII) << regex("[?+]?")
    piece = seq(atom, count.optional("{1}")).combine(_repeated)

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
        r"\b": Condition("edge of a word"),
        r"\B": Condition("no edge of a word"),
    }


def _repeated(item: Expression, count: str) -> Expression:
    count = {"*": "{0,}", "+": "{1,}", "?": "{0,1}"}.get(count, count)
    numbers = count.strip("{}").split(",")
    least = int(numbers[0] or 0)
    most = int(numbers[-1]) if numbers[-1] else None
    return repeat(item, least, most)


def _row_with_counts(pieces: list[Expression]) -> Expression:
    """Put pieces in a row, with a count for a set that is there several times running."""
    items: list[Expression] = []
    for piece, run in groupby(pieces):
        times = len(list(run))
        items += [piece] * times if isinstance(piece, Text) else [repeat(piece, times, times)]
    return row(*items)


def _one_character(source: str, flags: int, name_set: Callable[[Ranges], Expression]) -> Expression:
    if source.isalnum() and not flags & re.IGNORECASE:
        return Text(source)
    matched = matched_by(source, flags)
    letter = source.lower()
    if letter.isascii() and letter.isalpha() and matched == ranges_of(letter + letter.upper()):
        return Text(letter, ignores_case=True)
    if len(without(matched, (_ASCII,))) > _MOST_RUNS_BEYOND_ASCII:
        in_ascii = without(matched, (_BEYOND_ASCII,))
        too_many = choice(characters(in_ascii), Characters(without(ANY_CHARACTER, (_ASCII,))))
        return Remarked(too_many, "beyond ASCII, only what is in {}", Prose(f"the set {source}"))
    return name_set(matched)


@cache
def matched_by(source: str, flags: int) -> Ranges:
    """Find the characters that a set such as ``[^a-z]`` matches, by trying it on all of them."""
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


def of_numbers(lowest: str, highest: str) -> Expression:
    """Say which rows of digits lie between two that have the same length, as "01" and "31" do."""
    if not lowest:
        return EMPTY
    zeros = "0" * (len(lowest) - 1)
    nines = "9" * (len(lowest) - 1)
    if lowest == "0" + zeros and highest == "9" + nines:
        return repeat(Characters((DIGITS,)), len(lowest), len(lowest))
    if lowest[0] == highest[0]:
        return row(Text(lowest[0]), of_numbers(lowest[1:], highest[1:]))

    # After most first digits any digits may follow. Only the two at the ends can have a limit.
    first, last = ord(lowest[0]), ord(highest[0])
    low_end: list[Expression] = []
    high_end: list[Expression] = []
    if lowest[1:] != zeros:
        low_end = [of_numbers(lowest, lowest[0] + nines)]
        first += 1
    if highest[1:] != nines:
        high_end = [of_numbers(highest[0] + zeros, highest)]
        last -= 1
    free = range(first, last + 1)
    middle = [row(characters((free,)), of_numbers(zeros, nines))] if free else []
    return choice(*low_end, *middle, *high_end)
