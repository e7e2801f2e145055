"""Runs a parser, and notes each attempt that it and its parts make.

We make the parser again from its recipe, with a watcher around each part. The parser itself is not
touched, so a parse that nobody traces pays nothing.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from copy import copy
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from .._parsy import Parser, Result
from ..basics import alt, eof
from ..built import Built, Sealed, recipe_of
from ..internals import Step, matched, step
from ..naming import layers_of
from ..replacing import alternatives_of
from ..running import parse_all

MAX_TRACED = 20_000
"""A trace has the steps that start within this many characters."""

MAX_ATTEMPTS = 1_000_000
"""A parser that backs out very often would fill the memory well before `MAX_TRACED`."""

# Watchers use up Python's stack, so a part that lies deeper than this is one step.
_MAX_DEPTH = 120

# Its recipe names it as a `desc` would, but it fails in the words of `eof`, as any parse does.
NOTHING_MORE = Built(step(eof), recipe_of(eof.desc("nothing more")))

# Each of these runs all the parsers in its recipe. Any other runs at most its first part.
_HAVE_SEVERAL_PARSERS = {
    "seq",
    "seq by name",
    "then",
    "skip",
    "__add__",
    "sep_by",
    "until",
    "switch",
}


@dataclass(slots=True)
class Attempt:
    """One run of one parser. The offsets count from the start of the whole text."""

    parser: Parser[object]
    start: int
    # A parser inside `length_prefixed` sees only a slice of the text, which starts here.
    origin: int
    # Such a slice, like the whole text, must be used up. The last child checks that it is.
    takes_all: bool
    children: list[Attempt] = field(default_factory=list)
    # This stays `None` if a function in the parser raises.
    result: Result[object] | None = None


class Recording(NamedTuple):
    """A parse: what it gave, how it went, and where the notes stop if they do."""

    result: Result[object]
    attempt: Attempt
    cut_at: int | None


def recorded(parser: Parser[object], text: str, offset: int, ending: Parser[object]) -> Recording:
    """Run `parser` and then `ending` on a text that starts at `offset`."""
    outside = Attempt(parser, start=offset, origin=offset, takes_all=False)
    recorder = _Recorder([outside], last_start=offset + MAX_TRACED)
    result = parse_all(recorder.watched_to_the_end(parser, ending), text)
    # The recorder and its watchers hold each other, and would keep all the attempts in memory.
    recorder.under_way.clear()
    return Recording(result, outside.children[0], recorder.cut_at)


@dataclass
class _Recorder:
    """The notes of one parse, while it runs."""

    under_way: list[Attempt]
    last_start: int
    attempts: int = 0
    cut_at: int | None = None
    watchers: dict[Parser[object], Parser[object]] = field(default_factory=dict)

    def watched(self, parser: Parser[object]) -> Parser[object]:
        """Give a parser that does what this one does, and notes it."""
        if parser not in self.watchers:
            # The parts are watched only at the first use, since a parser may be inside itself.
            opened = cache(lambda: step(self._with_watched_parts(parser)))
            self.watchers[parser] = self._watcher(parser, opened, takes_all=False)
        return self.watchers[parser]

    def watched_to_the_end(self, parser: Parser[object], ending: Parser[object]) -> Parser[object]:
        """Watch a parser that must use up its text, so that text left over shows as a step."""
        both = step(self.watched(parser) << self.watched(ending))
        return self._watcher(parser, lambda: both, takes_all=True)

    def _watcher(
        self,
        parser: Parser[object],
        opened: Callable[[], Step[object]],
        takes_all: bool,
    ) -> Parser[object]:
        def parse(text: str, index: int) -> Result[object]:
            attempt = self._begin(parser, index, takes_all)
            if attempt is None:
                return parser(text, index)
            is_too_deep = len(self.under_way) > _MAX_DEPTH and not takes_all
            self.under_way.append(attempt)
            try:
                result = parser(text, index) if is_too_deep else opened()(text, index)
            finally:
                self.under_way.pop()
            attempt.result = _as_it_is_now(result)
            return result

        return Built(parse)

    def _begin(self, parser: Parser[object], index: int, takes_all: bool) -> Attempt | None:
        """Note that a parser starts, unless the trace is full."""
        if self.cut_at is not None:
            return None
        parent = self.under_way[-1]
        origin = parent.origin
        if takes_all and parent.children:
            # The data starts where its size ended.
            size = parent.children[-1].result
            assert size is not None
            origin += size.index
        start = origin + index
        self.attempts += 1
        is_full = start > self.last_start or self.attempts > MAX_ATTEMPTS
        # The check that nothing is left over is no reason to say that steps are missing.
        if is_full and not parent.takes_all:
            self.cut_at = start
            return None
        parent.children.append(Attempt(parser, start, origin, takes_all))
        return parent.children[-1]

    def _with_watched_parts(self, parser: Parser[object]) -> Parser[object]:
        if _is_one_field(parser):
            return parser
        recipe = recipe_of(parser)
        match recipe.name, recipe.parts:
            case "alt", _:
                return alt(*map(self.watched, alternatives_of(parser)))
            case "length_prefixed", [Parser() as size, Parser() as data]:
                return recipe.make(
                    [self.watched(size), self.watched_to_the_end(data, NOTHING_MORE)]
                )
            case "bind", [Parser() as first, choose] if callable(choose):
                return self.watched(first).bind(lambda value: self.watched(choose(value)))
        run = len(recipe.parts) if recipe.name in _HAVE_SEVERAL_PARSERS else 1
        return recipe.make([*map(self._watched_part, recipe.parts[:run]), *recipe.parts[run:]])

    def _watched_part(self, part: object) -> object:
        match part:
            case Parser():
                return self.watched(part)
            case Sealed(inner):
                return Sealed(self.watched(inner))
            case Mapping():
                return {key: self.watched(case) for key, case in part.items()}
        return part


def _as_it_is_now(result: Result[object]) -> Result[object]:
    """Copy a list or a dict, since a later function may change it, as with ``items.pop(0)``."""
    if type(result.value) not in (list, dict):
        return result
    return matched(result.index, copy(result.value), after=result)


def _is_one_field(parser: Parser[object]) -> bool:
    """Tell whether there is nothing to see inside a parser, as in ``regex("[0-9]+").map(int)``."""
    kind, parts, _ = recipe_of(layers_of(parser)[-1])
    if kind == "seq by name":
        return False
    # The part of `success` is its value, even if that is a parser.
    return kind == "success" or not parts or not isinstance(parts[0], Parser | Sealed)
