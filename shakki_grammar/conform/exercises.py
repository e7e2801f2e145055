"""The course's two exercises. All that tells one from the other is in these two values."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

from .. import api
from ..extension.grammars import Grammar
from .answers import Position
from .cases import Case, Shape, Writer
from .chunk_exercise import cases as chunk_cases
from .chunk_exercise import hints as chunk_hints
from .chunk_exercise import records as chunk_records
from .chunk_exercise import rules as chunk_rules
from .hints import Evidence
from .readable_exercise import cases as readable_cases
from .readable_exercise import files as readable_files
from .readable_exercise import hints as readable_hints
from .readable_exercise import rules as readable_rules
from .rules import Rule


@dataclass(frozen=True, eq=False)
class Exercise:
    """What a student hands in, and what it is asked."""

    name: str
    file: str
    class_name: str
    # The failing stream of the first exercise fails only in read(), and not in readline().
    readline_fails: bool
    rules: Mapping[str, Rule]
    # This is our own reader, which says what is right.
    position: Callable[[str, Grammar], Position]
    write: Writer
    own_cases: Callable[[Shape, bool, int], Iterable[Case]]
    smaller_texts: Callable[[str, Grammar], Iterable[str]]
    own_hint: Callable[[Evidence], str | None]


def _position_in_record(text: str, grammar: Grammar) -> Position:
    game = api.loads(text, grammar=grammar)
    return Position(game.white.name, game.black.name, game.board.fen())


CHUNKS = Exercise(
    "chunks",
    file="chunkIO.py",
    class_name="ChunkIO",
    readline_fails=False,
    rules=chunk_rules.RULES,
    position=_position_in_record,
    write=chunk_records.record,
    own_cases=chunk_cases.cases,
    smaller_texts=chunk_records.smaller_texts,
    own_hint=chunk_hints.hint,
)
READABLE = Exercise(
    "readable",
    file="human_writeable_IO.py",
    class_name="HumanWriteableIO",
    readline_fails=True,
    rules=readable_rules.RULES,
    position=readable_files.position,
    write=readable_files.file,
    own_cases=readable_cases.cases,
    smaller_texts=readable_files.smaller_texts,
    own_hint=readable_hints.hint,
)
EXERCISES = {exercise.name: exercise for exercise in (CHUNKS, READABLE)}
