"""Finds out from a parser how it writes values, and where the parts of a player's data are.

The messages, the checker and repair use this module, so they do not need to know a rule's syntax.
"""

from __future__ import annotations

import re
from contextlib import suppress
from functools import cached_property, partial
from typing import NamedTuple

from ..combinators import Parser, located
from ..combinators.nodes import Digits, Node, Rule
from ..combinators.results import parse_all
from ..combinators.rules import descendants, rewrite
from ..combinators.undoing import fixed_text
from ..combinators.writing import RejectedValue, build_writer
from ..diagnostics import Span
from ..pieces import CHESS_KINDS, PIECES, Color, Kind
from ..syntax import Chunk, Dialect, Player

_PARTS = ("color", "name", "piece")


class Part(NamedTuple):
    """The span that a rule matched in a player's data, and its value."""

    span: Span
    value: object


class Outline(NamedTuple):
    """The parts of a player's data that were parsed. `error` is the offset of an error, if any."""

    color: Part | None
    name: Part | None
    pieces: list[Part]
    error: int | None

    @property
    def name_text(self) -> str:
        """The name, which is empty if none was read."""
        return str(self.name.value) if self.name else ""


class Spelling:
    """How the rules in a parser write colors, pieces and other values.

    Pass `dialect` only if the parser is that dialect's built-in `plr-data` rule. If the parser does
    not have a rule, or the rule cannot be written, the methods return `None` or an empty result.
    """

    def __init__(self, parser: Parser[object], dialect: Dialect | None = None) -> None:
        self.parser = parser
        self._dialect = dialect

    @cached_property
    def is_plain(self) -> bool:
        """Whether the parser is the built-in PLR parser, with the layout that repair expects.

        If someone changes that layout in `grammar.py`, we treat the parser like a user's own.
        """
        if self._dialect is None:
            return False
        pieces = PIECES[Color.BLACK]
        player = Player(Color.BLACK, "Eero", (("e1", pieces[Kind.KING]), ("a2", pieces[Kind.PAWN])))
        usual = f"{self._dialect.black}0*4Eero{self._dialect.king}e1a2"
        return bool(re.fullmatch(usual, self.write_value("plr-data", player) or ""))

    @cached_property
    def rules(self) -> dict[str, Parser[object]]:
        """The outermost rule of each name."""
        rules: dict[str, Parser[object]] = {}
        for node in descendants(self.parser):
            if isinstance(node, Rule):
                rules.setdefault(node.name, node)
        return rules

    @cached_property
    def colors(self) -> dict[Color, str]:
        """The text of each color."""
        texts = {color: self._write_color(color) for color in (Color.BLACK, Color.WHITE)}
        return {color: text for color, text in texts.items() if text}

    @cached_property
    def letters(self) -> dict[Kind, str]:
        """The text before the square for each kind of piece except the pawn."""
        texts = {kind: self._write_letter(kind) for kind in CHESS_KINDS}
        return {kind: text for kind, text in texts.items() if text}

    def _write_color(self, color: Color) -> str | None:
        return self.write_value("color" if "color" in self.rules else color.value, color)

    def _write_letter(self, kind: Kind) -> str | None:
        if "piece" not in self.rules:
            return self.write_value(kind.value, kind)
        pawn = self.write_value("piece", (Kind.PAWN, "a1"))
        text = self.write_value("piece", (kind, "a1"))
        return text.removesuffix(pawn) if pawn and text and text.endswith(pawn) else None

    def write_value(self, name: str, value: object) -> str | None:
        """Write a value with the rule `name`, or return `None` if that is not possible."""
        # We cannot use `write`. It builds an error message when a text does not read back, and that
        # would call this method again.
        with suppress(KeyError, TypeError, RejectedValue):
            text = build_writer(self.rules[name])(value)
            result = parse_all(self.rules[name], text)
            return text if result.status and result.value == value else None
        return None

    def accepts(self, name: str, text: str) -> bool:
        """Return whether the rule `name` matches the whole text."""
        return name in self.rules and parse_all(self.rules[name], text).status

    def get_fixed_text(self, name: str) -> str:
        """Return the text of a rule that matches only one text, such as `magic`."""
        with suppress(KeyError, TypeError):
            return fixed_text(self.rules[name])
        return ""

    def outline(self, data: str) -> Outline:
        """Parse a player's data, and record the span of each part."""
        found: dict[str, dict[int, Part]] = {name: {} for name in _PARTS}

        def record(name: str, value: object, text: str, start: int, end: int) -> object:
            # Inside a `length_prefixed`, the offsets refer to a substring, so we cannot use them.
            if text == data:
                found[name][start] = Part(Span(start, end), value)
            return value

        def add_recorder(node: Node[object]) -> Parser[object] | None:
            if isinstance(node, Rule) and node.name in _PARTS:
                return located(node, partial(record, node.name))
            return None

        result = parse_all(rewrite(self.parser, add_recorder), data)
        colors, names, pieces = (list(found[name].values()) for name in _PARTS)
        error = None if result.status else result.furthest
        return Outline(next(iter(colors), None), next(iter(names), None), pieces, error)

    def piece_spans(self, chunk: Chunk[Player]) -> list[Span]:
        """Return the span of each of a player's pieces. A `Piece` is shared, so it has no span."""
        found = self.outline(chunk.data).pieces
        placements = chunk.value.placements
        if [part.value for part in found] != [(piece.kind, square) for square, piece in placements]:
            # The parser does not use the `piece` rule as usual, so we can only mark the whole data.
            return [chunk.data_span] * len(placements)
        return [part.span.shifted(chunk.data_span.start) for part in found]


def largest_number(parser: Parser[object]) -> int | None:
    """Return the limit of the first number in a parser, such as the length in `name`."""
    return next((node.high for node in descendants(parser) if isinstance(node, Digits)), None)
