"""The cases that a reader is asked. Our own `loads` says what the right answer to each is.

Most are a small record with one thing changed, so that a failure points at that thing.
"""

import json
from collections.abc import Iterator
from functools import lru_cache
from itertools import permutations
from pathlib import Path
from typing import NamedTuple

from ..api import loads
from ..diagnostics import CorruptedChessFileError
from ..frames import END, MAX_DATA, write_chunk
from ..pieces import SQUARES
from .answers import Position, Question
from .generating import generate
from .rules import RULE_OF_CODE

CORPUS = Path(__file__).parent / "corpus"
START = "SHAKKI1205072001"

_RANDOM_RECORDS = 25


class Case(NamedTuple):
    """A question, and the rule that it tests."""

    rule: str
    question: Question
    # The course does not say whether this is sound, so only a crash is a wrong answer.
    is_open: bool = False

    @property
    def expected(self) -> Position | None:
        """The position, or `None` if the text must be refused."""
        return None if self.question.fail_at else verdict(self.question.text)[0]


@lru_cache(maxsize=4096)
def verdict(text: str) -> tuple[Position | None, str | None]:
    """Give the position of a sound text, or the code of the first fault of any other."""
    try:
        game = loads(text)
    except CorruptedChessFileError as error:
        return None, error.diagnostics[0].code
    return Position(game.white.name, game.black.name, game.board.fen()), None


def player(color: str, name: str, pieces: str = "") -> str:
    """Write a PLR chunk."""
    return write_chunk("PLR", f"{color}{len(name)}{name}{pieces}")


def record(*chunks: str) -> str:
    """Write a record."""
    return START + "".join(chunks) + END


class Base(NamedTuple):
    """The shape of a small record. Each reader's cases grow from the first shape that it can read.

    A reader that needs a comment first then fails one rule, and not all of them.
    """

    has_comment: bool
    has_kings: bool
    white_first: bool

    def record(
        self, *, black: str = "", white: str = "", name: str = "A", extra: str = "", last: str = ""
    ) -> str:
        """Write the record with more pieces, another name for black, or more chunks."""
        if self.has_kings:
            free = [square for square in ("e8", "e1", "d8", "d1") if square not in black + white]
            black, white = f"K{free[0]}{black}", f"K{free[1]}{white}"
        players = [player("M", name, black), player("V", "B", white)]
        if self.white_first:
            players.reverse()
        comment = write_chunk("CMT", "hi") if self.has_comment else ""
        return record(comment, extra, *players, last)


BASES = [
    Base(has_comment, has_kings, white_first)
    for white_first in (False, True)
    for has_kings in (False, True)
    for has_comment in (False, True)
]


def cases(base: Base, *, is_full: bool, is_python: bool, seed: int) -> list[Case]:
    """List every case of a level."""
    texts = [*_sound(base), *_corrupt(base)]
    texts += [
        ("whole-records", text) for text in generate(_RANDOM_RECORDS, seed, plain=not is_full)
    ]
    found = [Case(rule, Question(text)) for rule, text in texts]
    found += [Case(rule, Question(text), not is_full) for rule, text in _not_in_the_course(base)]
    found += _corpus(is_full)
    if is_python:
        text = base.record()
        found += [Case("failing-stream", Question(text, at)) for at in range(1, len(text) + 1)]
        earlier = base.record(white="Kh1", name="C")
        found.append(Case("fresh-state", Question(base.record(black="Ka4"), earlier=earlier)))
    return found


def _sound(base: Base) -> Iterator[tuple[str, str]]:
    for square in sorted(SQUARES):
        yield "squares", base.record(black=f"K{square}")
    for letter in "K", "D", "T", "L", "R", "":
        yield "pieces", base.record(black=f"{letter}b3")
        yield "pieces", base.record(white=f"{letter}b3")
        yield "pieces", base.record(black=f"{letter}b3Kc5")
    for name in "Al", "Marko", "Aleksandr", "Ka4", "a1", "9", "A B", " A ":
        yield "names", base.record(name=name)
    for tag, rule in ("CMT", "comments"), ("XYZ", "unknown-chunks"):
        for data in "hi", "", "0123456789", "a b ", "x" * MAX_DATA:
            yield rule, base.record(extra=write_chunk(tag, data))
    chunks = [write_chunk("CMT", "hi"), player("M", "A"), player("V", "B")]
    if base.has_kings:
        chunks[1:] = [player("M", "A", "Ke8"), player("V", "B", "Ke1")]
    for order in [*permutations(chunks[1:]), *permutations(chunks)]:
        yield "order", record(*order)
    for text in "END", "PLR", "CMT", END, "PLR03M1C":
        yield "look-alikes", base.record(name=text)
        yield "look-alikes", base.record(extra=write_chunk("CMT", text))
    for pieces in "", "Ka1Kb1", "a1h8", "Da1Db1Dc1", "a2b2c2d2e2f2g2h2a3":
        yield "any-material", base._replace(has_kings=False).record(black=pieces)


def _corrupt(base: Base) -> Iterator[tuple[str, str]]:
    sound = base.record()
    for magic in "SHOKKI", "SHAKKO", "XHAKKI":
        yield "header", sound.replace("SHAKKI", magic)
    yield "end", sound.removesuffix(END)
    for length in reversed(range(len(sound))):
        if length != len(sound) - len(END):
            yield "ends-early", sound[:length]
    yield "two-players", record()
    for color in "M", "V":
        yield "two-players", record(player(color, "A"))
        yield "two-players", base.record(last=player(color, "C"))
        yield "two-colors", record(player(color, "A"), player(color, "B"))
    yield "bad-color", sound.replace("M1A", "X1A")
    yield "bad-color", sound.replace("V1B", "X1B")
    for pieces in "Ha1", "Na1", "Qa1":
        yield "bad-piece", base.record(black=pieces)
    for pieces in "x1", "Kx1", "Ki1", "Ka9", "Ka0", "a9", "a0", "Kax", "Ka":
        yield "bad-square", base.record(black=pieces)
    yield "square-taken", base.record(black="Ka4", white="Ka4")
    yield "square-taken", base.record(black="Ka4Ka4")
    yield "bad-size", base.record(extra="CMTxx")


def _not_in_the_course(base: Base) -> Iterator[tuple[str, str]]:
    for data in "M0", "M9A", "Mx":
        yield "bad-name", record(write_chunk("PLR", data), player("V", "B"))


@lru_cache
def _corpus(is_full: bool) -> list[Case]:
    in_the_course = (CORPUS / "course.txt").read_text("utf-8").split()
    found = []
    for folder in "valid", "invalid":
        for path in sorted((CORPUS / folder).glob("*.shakki")):
            is_in_the_course = f"{folder}/{path.stem}" in in_the_course
            if not (is_full or is_in_the_course):
                continue
            code = json.loads(path.with_suffix(".json").read_bytes()).get("code")
            sound_rule = "whole-records" if is_in_the_course else "rulings"
            rule = RULE_OF_CODE.get(code, code) if code else sound_rule
            found.append(Case(rule, Question(path.read_bytes().decode())))
    return found
