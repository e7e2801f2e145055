"""The course's dialogue: the menu, its questions, and the turns of a game."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import TypeVar

from ..diagnostics import FormatError, printable
from . import rules
from .answers import is_valid_name, parse_cell, parse_number
from .drawing import draw
from .files import load_terrain, terrain_path
from .terrain import (
    MAX_ROWS,
    Terrain,
    allowed_columns,
    allowed_mines,
    default_mines,
    has_route,
    random_terrain,
)
from .texts import Language, is_word, text

T = TypeVar("T")

_MENU = {"1": "new", "2": "load", "0": "quit"}
# The dialogue gives this many faults of a bad file. `campo check` gives them all.
_MOST_CAUSES = 10


@dataclass(frozen=True)
class Dialogue:
    """Talks to the player through two functions.

    `read` gives the next answer or raises `EOFError`, which also stands for the wish to quit.
    """

    read: Callable[[], str]
    write: Callable[[str], object]
    language: Language = "pt"
    color: bool = False
    seed: int | None = None
    winnable: bool = False

    def run(self) -> None:
        """Show the menu and play games, until the player quits."""
        with suppress(EOFError):
            while True:
                choice = self._ask("menu", _MENU.get, self._text("menu!"))
                if choice == "quit":
                    return
                self._set_up_and_play(choice)

    def play_once(self, terrain: Terrain) -> None:
        """Play one game, with no menu and no questions."""
        with suppress(EOFError):
            self._play(terrain, legend=True)

    def _set_up_and_play(self, choice: str) -> None:
        self._ask("name?", lambda name: name if is_valid_name(name) else None, self._text("name!"))
        legend = self._ask("legend?", self._yes_or_no, self._text("legend!"))
        rows = self._ask_number("rows?", "rows!", range(1, MAX_ROWS + 1))
        columns = self._ask_number("columns?", "columns!", allowed_columns(rows))
        get_field = self._new_field if choice == "new" else self._loaded_field
        terrain = get_field(rows, columns)
        if terrain:
            self._play(terrain, legend)

    def _play(self, terrain: Terrain, legend: bool) -> None:
        if not has_route(terrain):
            self._say("no route")
        state = rules.start(terrain)
        reveal = False
        while state.outcome is None:
            self._draw(state, legend, reveal)
            answer = self._answer("move?")
            reveal = is_word(answer, "cheat", self.language)
            target = parse_cell(answer)
            if target and rules.is_legal_move(state, target):
                state = rules.move(state, target)
            elif not reveal:
                self._say("bad move")
        self._draw(state, legend, reveal=True)
        self._say(state.outcome.value)

    def _new_field(self, rows: int, columns: int) -> Terrain | None:
        allowed = allowed_mines(rows, columns, winnable=self.winnable)
        default = default_mines(rows, columns, winnable=self.winnable)
        why_not = "winnable mines!" if self.winnable else "mines!"
        mines = self._ask_number("mines?", why_not, allowed, default)
        return random_terrain(rows, columns, mines, winnable=self.winnable, seed=self.seed)

    def _loaded_field(self, rows: int, columns: int) -> Terrain | None:
        path = self._ask("file?", lambda answer: answer or None, self._text("file!"))
        try:
            return load_terrain(terrain_path(path), (rows, columns), language=self.language)
        except FormatError as error:
            causes = self._causes(error)
        except FileNotFoundError:
            causes = [self._text("no file", path=path)]
        except (OSError, ValueError):
            # A path with a NUL in it gives ValueError.
            causes = [self._text("no access", path=path)]
        self._say("bad file")
        self.write("\n".join(map(printable, causes)))
        return None

    def _causes(self, error: FormatError) -> list[str]:
        causes = []
        for fault in error.diagnostics[:_MOST_CAUSES]:
            if fault.location:
                place = {"line": fault.location.line, "column": fault.location.column}
                causes.append(self._text("cause", message=fault.message, **place))
        return causes

    def _draw(self, state: rules.State, legend: bool, reveal: bool) -> None:
        drawing = draw(state, legend=legend, reveal=reveal, color=self.color)
        self.write(drawing.removesuffix("\n"))

    def _yes_or_no(self, answer: str) -> bool | None:
        if is_word(answer, "yes", self.language):
            return True
        if is_word(answer, "no", self.language):
            return False
        return None

    def _ask_number(
        self, question: str, why_not: str, allowed: range, default: int | None = None
    ) -> int:
        def understand(answer: str) -> int | None:
            number = parse_number(answer) if answer else default
            return number if number in allowed else None

        reason = self._text(why_not, low=allowed[0], high=allowed[-1])
        return self._ask(question, understand, reason)

    def _ask(self, question: str, understand: Callable[[str], T | None], reason: str) -> T:
        """Ask until `understand` makes a value of the answer, giving `reason` for each refusal."""
        while True:
            value = understand(self._answer(question))
            if value is not None:
                return value
            self._say("bad answer")
            self.write(reason)

    def _answer(self, question: str) -> str:
        """Ask a question. The words for quitting and for help work at every one."""
        while True:
            self._say(question)
            answer = self.read().strip()
            if is_word(answer, "quit", self.language):
                raise EOFError
            if not is_word(answer, "help", self.language):
                return answer
            self._say("rules")

    def _say(self, key: str, **values: object) -> None:
        self.write(self._text(key, **values))

    def _text(self, key: str, **values: object) -> str:
        return text(self.language, key, **values)
