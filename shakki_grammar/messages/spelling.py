"""Asks a parser how it spells things, and where the parts of a player's data are.

Messages, the checker and repair ask here, so none of them has to know a rule's syntax.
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
from ..combinators.writing import Refusal, writer_of
from ..diagnostics import Span
from ..pieces import CHESS_KINDS, PIECES, Color, Kind
from ..syntax import Chunk, Dialect, Player

_PARTS = ("color", "name", "piece")


class Part(NamedTuple):
    """What a rule matched in a player's data, and its value."""

    span: Span
    value: object


class Outline(NamedTuple):
    """The parts of a player's data that the parser has read, and the offset of any `error`."""

    color: Part | None
    name: Part | None
    pieces: list[Part]
    error: int | None

    @property
    def name_text(self) -> str:
        """The name, which is empty if none was read."""
        return str(self.name.value) if self.name else ""


class Spelling:
    """Answers from the rules in a parser. It has a `dialect` if it is that dialect's `plr-data`.

    A parser may lack a rule, or have one that cannot be written. The answer is then empty.
    """

    def __init__(self, parser: Parser[object], dialect: Dialect | None = None) -> None:
        self.parser = parser
        self._dialect = dialect

    @cached_property
    def is_plain(self) -> bool:
        """Whether these are the format's own players, laid out as repair expects them.

        Someone who changes `grammar.py` may lay them out otherwise. They then count as a user's.
        """
        if self._dialect is None:
            return False
        pieces = PIECES[Color.BLACK]
        player = Player(Color.BLACK, "Eero", (("e1", pieces[Kind.KING]), ("a2", pieces[Kind.PAWN])))
        usual = f"{self._dialect.black}0*4Eero{self._dialect.king}e1a2"
        return bool(re.fullmatch(usual, self.text_of("plr-data", player) or ""))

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
        texts = {color: self._text_of_color(color) for color in (Color.BLACK, Color.WHITE)}
        return {color: text for color, text in texts.items() if text}

    @cached_property
    def letters(self) -> dict[Kind, str]:
        """What is written before the square for each kind of piece but the pawn."""
        texts = {kind: self._letter_of(kind) for kind in CHESS_KINDS}
        return {kind: text for kind, text in texts.items() if text}

    def _text_of_color(self, color: Color) -> str | None:
        return self.text_of("color" if "color" in self.rules else color.value, color)

    def _letter_of(self, kind: Kind) -> str | None:
        if "piece" not in self.rules:
            return self.text_of(kind.value, kind)
        pawn = self.text_of("piece", (Kind.PAWN, "a1"))
        text = self.text_of("piece", (kind, "a1"))
        return text.removesuffix(pawn) if pawn and text and text.endswith(pawn) else None

    def text_of(self, name: str, value: object) -> str | None:
        """Write a value by one rule."""
        # `write` would explain a text that does not read back, and so would ask us again.
        with suppress(KeyError, TypeError, Refusal):
            text = writer_of(self.rules[name])(value)
            result = parse_all(self.rules[name], text)
            return text if result.status and result.value == value else None
        return None

    def accepts(self, name: str, text: str) -> bool:
        """Tell whether one rule reads all of a text."""
        return name in self.rules and parse_all(self.rules[name], text).status

    def fixed_text_of(self, name: str) -> str:
        """Return the one text of a rule such as `magic`."""
        with suppress(KeyError, TypeError):
            return fixed_text(self.rules[name])
        return ""

    def outline(self, data: str) -> Outline:
        """Parse a player's data, and note where each part of it was."""
        found: dict[str, dict[int, Part]] = {name: {} for name in _PARTS}

        def note(name: str, value: object, text: str, start: int, end: int) -> object:
            # Inside a `length_prefixed`, the offsets would not be those of the data.
            if text == data:
                found[name][start] = Part(Span(start, end), value)
            return value

        def with_a_note(node: Node[object]) -> Parser[object] | None:
            if isinstance(node, Rule) and node.name in _PARTS:
                return located(node, partial(note, node.name))
            return None

        result = parse_all(rewrite(self.parser, with_a_note), data)
        colors, names, pieces = (list(found[name].values()) for name in _PARTS)
        error = None if result.status else result.furthest
        return Outline(next(iter(colors), None), next(iter(names), None), pieces, error)

    def piece_spans(self, chunk: Chunk[Player]) -> list[Span]:
        """Find where each of a player's pieces is written. A piece is shared, so it has no span."""
        found = self.outline(chunk.data).pieces
        placements = chunk.value.placements
        if [part.value for part in found] != [(piece.kind, square) for square, piece in placements]:
            # The parser has its own way with pieces, and all we know is that they are in the data.
            return [chunk.data_span] * len(placements)
        return [part.span.shifted(chunk.data_span.start) for part in found]


def largest_number(parser: Parser[object]) -> int | None:
    """Return the limit of the first number in a parser, such as the length in `name`."""
    return next((node.high for node in descendants(parser) if isinstance(node, Digits)), None)
