"""An exercise as it is asked in one run: in a grammar, at a level, and with a seed."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain

from ..diagnostics import CorruptedChessFileError
from ..extension.grammars import Grammar
from .answers import Position
from .cases import Case, Shape, all_shapes, common_cases, python_cases
from .exercises import Exercise


@dataclass(frozen=True)
class Exam:
    """The cases that a reader is asked, and their right answers."""

    exercise: Exercise
    grammar: Grammar
    is_full: bool
    seed: int

    def position(self, text: str) -> Position | None:
        """Give what our own reader makes of a text, or `None` if it refuses it."""
        return _position(self.exercise, self.grammar, text)

    def with_expected(self, case: Case) -> Case:
        """Fill in the right answer to a case."""
        question = case.question
        position = None if question.fail_at else self.position(question.text)
        return case._replace(expected=position)

    def shapes(self) -> list[Shape]:
        """List the shapes of a small record that are sound, or raise `ValueError` if none is."""
        # Shapes that give the same text count once, and the last of them may be the usual one.
        by_text = {self.exercise.write(shape): shape for shape in all_shapes(self.grammar)}
        sound = [shape for text, shape in by_text.items() if self.position(text)]
        if not sound:
            raise ValueError(
                "no case can be made for this grammar, since it cannot write or load a record "
                "that has only two players and their kings"
            )
        return sound

    def cases(self, shape: Shape, *, is_python: bool) -> Iterator[Case]:
        """Yield every case, once."""
        write = self.exercise.write
        candidates = chain(
            self.exercise.own_cases(shape, self.is_full, self.seed),
            common_cases(shape, write),
            python_cases(shape, write) if is_python else (),
        )
        seen = set()
        for case in map(self.with_expected, candidates):
            # A change may happen to leave a record sound, and a user's grammar may refuse a record
            # that is meant to be sound. Neither tests its rule.
            fits_its_rule = (case.expected is None) == self.exercise.rules[case.rule].is_refusal
            if fits_its_rule and (case.rule, case.question) not in seen:
                seen.add((case.rule, case.question))
                yield case


# Every reader of a class is asked the same texts.
@lru_cache(maxsize=8192)
def _position(exercise: Exercise, grammar: Grammar, text: str) -> Position | None:
    try:
        return exercise.position(text, grammar)
    except CorruptedChessFileError:
        return None
