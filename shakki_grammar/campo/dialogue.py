"""The loop that does the talking."""

import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import TypeVar

from ..diagnostics import FormatError, printable
from . import rules
from .answers import is_valid_name, parse_cell, parse_number
from .drawing import draw
from .files import load_terrain
from .terrain import MAX_ROWS, Terrain, allowed_columns, allowed_mines, default_mines, has_route, random_terrain
from .texts import Language, is_word, text

T = TypeVar("T")

_MOST_CAUSES = 10  # of a bad file, in the dialogue; `campo check` gives them all


@dataclass(frozen=True)
class Dialogue:
    """`read` gives the next answer or raises `EOFError`, which also stands for the player's wish to quit."""

    read: Callable[[], str]
    write: Callable[[str], object]
    language: Language = "pt"
    color: bool = False
    seed: int | None = None
    winnable: bool = False

    def run(self) -> None:
        with suppress(EOFError):
            while (option := self._ask("menu", {"1": 1, "2": 2, "0": 0}.get, self._text("menu!"))) != 0:
                self._ask("name?", lambda name: name if is_valid_name(name) else None, self._text("name!"))
                legend = self._ask("legend?", self._yes_or_no, self._text("legend!"))
                rows = self._ask_number("rows", range(1, MAX_ROWS + 1))
                columns = self._ask_number("columns", allowed_columns(rows))
                if terrain := self._new_field(rows, columns) if option == 1 else self._loaded_field(rows, columns):
                    self._play(terrain, legend)

    def play_once(self, terrain: Terrain) -> None:
        with suppress(EOFError):
            self._play(terrain, legend=True)

    def _play(self, terrain: Terrain, legend: bool) -> None:
        if not has_route(terrain):
            self.write(self._text("no route"))
        state, reveal = rules.start(terrain), False
        while state.outcome is None:
            self._draw(state, legend, reveal)
            answer = self._answer("move?")
            reveal = is_word(answer, "cheat", self.language)
            if (target := parse_cell(answer)) and rules.is_legal_move(state, target):
                state = rules.move(state, target)
            elif not reveal:
                self.write(self._text("bad move"))
        self._draw(state, legend, reveal=True)
        self.write(self._text(state.outcome.value))

    def _new_field(self, rows: int, columns: int) -> Terrain:
        allowed = allowed_mines(rows, columns, winnable=self.winnable)
        default = default_mines(rows, columns, winnable=self.winnable)
        mines = self._ask_number("mines", allowed, default, "winnable mines!" if self.winnable else "mines!")
        return random_terrain(rows, columns, mines, winnable=self.winnable, seed=self.seed)

    def _loaded_field(self, rows: int, columns: int) -> Terrain | None:
        path = self._ask("file?", lambda answer: answer or None, self._text("file!"))
        try:
            return load_terrain(terrain_path(path), (rows, columns), language=self.language)
        except FormatError as error:
            places = ((found.location, found.message) for found in error.diagnostics[:_MOST_CAUSES])
            causes = [self._text("cause", line=at.line, column=at.column, message=why) for at, why in places if at]
        except (OSError, ValueError) as error:  # ValueError: a path with a NUL in it
            causes = [self._text("no file" if isinstance(error, FileNotFoundError) else "no access", path=path)]
        self.write("\n".join([self._text("bad file"), *map(printable, causes)]))
        return None

    def _draw(self, state: rules.State, legend: bool, reveal: bool) -> None:
        self.write(draw(state, legend=legend, reveal=reveal, color=self.color).removesuffix("\n"))

    def _yes_or_no(self, answer: str) -> bool | None:
        if is_word(answer, "yes", self.language):
            return True
        return False if is_word(answer, "no", self.language) else None

    def _ask_number(self, what: str, allowed: range, default: int | None = None, why: str | None = None) -> int:
        def number(answer: str) -> int | None:
            value = parse_number(answer) if answer else default
            return value if value in allowed else None

        return self._ask(f"{what}?", number, self._text(why or f"{what}!", low=allowed[0], high=allowed[-1]))

    def _ask(self, question: str, understand: Callable[[str], T | None], why_not: str) -> T:
        while (value := understand(self._answer(question))) is None:
            self.write(f"{self._text('bad answer')}\n{why_not}")
        return value

    def _answer(self, question: str) -> str:
        while True:
            self.write(self._text(question))
            answer = self.read().strip()
            if is_word(answer, "quit", self.language):
                raise EOFError
            if not is_word(answer, "help", self.language):
                return answer
            self.write(self._text("rules"))

    def _text(self, key: str, **values: object) -> str:
        return text(self.language, key, **values)


def terrain_path(typed: str) -> str:
    return f"{typed}.txt" if not os.path.exists(typed) and os.path.exists(f"{typed}.txt") else typed
