"""Asks a parser of players how it spells things, and where the parts of a player's data are.

Hints, the checker and repair ask here, so none of them has to know a rule that may be replaced.
"""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property, partial
from typing import NamedTuple

from .. import grammar
from ..combinators import Parser, located, write
from ..combinators.replacing import parts_in, replaced
from ..combinators.running import parse_all
from ..diagnostics import Span, UnwritableError
from ..pieces import CHESS_KINDS, Color, Kind
from ..syntax import Chunk, Dialect, Player
from .replacements import mark_of, marks_in, rules_of, with_replacements

_PARTS = ("color", "name", "piece")


class Part(NamedTuple):
    """What a rule matched in a player's data, and its value."""

    span: Span
    value: object


class Outline(NamedTuple):
    """The parts of a player's data that the parser has read. `fault` is where it failed, if so."""

    color: Part | None
    name: Part | None
    pieces: list[Part]
    fault: int | None

    @property
    def name_text(self) -> str:
        """The name, which is empty if none was read."""
        return str(self.name.value) if self.name else ""


@dataclass(frozen=True, eq=False)
class Spelling:
    """A parser in its dialect. `is_plain` says that it is the format's own `plr-data`.

    A parser may lack a rule, or have one that cannot be written. The answer is then empty.
    """

    dialect: Dialect
    parser: Parser[object]
    is_plain: bool = False

    @cached_property
    def colors(self) -> dict[Color, str]:
        """The text of each color."""
        texts = {color: self.text_of("color", color) for color in (Color.BLACK, Color.WHITE)}
        return {color: text for color, text in texts.items() if text}

    @cached_property
    def letters(self) -> dict[Kind, str]:
        """What is written before the square for each kind of piece but the pawn."""
        pawn = self.text_of("piece", (Kind.PAWN, "a1"))
        letters = {}
        for kind in CHESS_KINDS:
            text = self.text_of("piece", (kind, "a1"))
            if pawn and text and text != pawn and text.endswith(pawn):
                letters[kind] = text.removesuffix(pawn)
        return letters

    def keeps(self, name: str) -> bool:
        """Tell whether the parser has this rule, and nothing in it is replaced."""
        rule = self._rules.get(name)
        return rule is not None and not any(mark.applied for mark in marks_in(rule))

    def text_of(self, name: str, value: object) -> str | None:
        """Write a value by one rule."""
        rule = self._rules.get(name)
        with suppress(TypeError, UnwritableError):
            return write(rule, value) if rule else None
        return None

    def outline(self, data: str) -> Outline:
        """Parse a player's data, and note where each part of it was."""
        found: dict[str, dict[int, Part]] = {name: {} for name in _PARTS}

        def note(name: str, value: object, text: str, start: int, end: int) -> object:
            # Inside a `length_prefixed`, the offsets would not be those of the data.
            if text == data:
                found[name][start] = Part(Span(start, end), value)
            return value

        def noting(part: object) -> Parser[object] | None:
            mark = mark_of(part)
            if isinstance(part, Parser) and mark and mark.name in _PARTS:
                return located(part, partial(note, mark.name))
            return None

        result = parse_all(replaced(self.parser, noting), data)
        colors, names, pieces = (list(found[name].values()) for name in _PARTS)
        fault = None if result.status else result.furthest
        return Outline(next(iter(colors), None), next(iter(names), None), pieces, fault)

    def piece_spans(self, chunk: Chunk[Player]) -> list[Span]:
        """Find where each of a player's pieces is written. A piece is shared, so it has no span."""
        found = self.outline(chunk.data).pieces
        placements = chunk.value.placements
        if [part.value for part in found] != [(piece.kind, square) for square, piece in placements]:
            # The parser has its own way with pieces, and all we know is that they are in the data.
            return [chunk.data_span] * len(placements)
        return [part.span.shifted(chunk.data_span.start) for part in found]

    @cached_property
    def _rules(self) -> dict[str, Parser[object]]:
        rules: dict[str, Parser[object]] = {}
        for part in parts_in(self.parser):
            mark = mark_of(part)
            if isinstance(part, Parser) and mark:
                rules.setdefault(mark.name, part)
        return rules


@cache
def plain_spelling(dialect: Dialect) -> Spelling:
    """Give the spelling of the format's own players in a dialect."""
    parser = with_replacements(grammar.plr_data, (), rules_of(dialect))
    return Spelling(dialect, parser, is_plain=True)
