"""The course's dialogue: the menu, its questions, and the turns of a game."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from random import randrange
from typing import TypeVar

from ..diagnostics import FormatError, printable
from . import rules
from .answers import cell_name, is_valid_name, parse_cell, parse_number
from .commentary import hint_in_words, why_not_a_move
from .drawing import draw
from .fairness import fair_terrain, level_terrain
from .files import load_terrain, terrain_path
from .solver import Solver
from .terrain import (
    MAX_ROWS,
    Cell,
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
    fair: bool = False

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

    def play_level(self, level: str) -> None:
        """Play one fair game of a level, with no menu and no questions."""
        seed = self._seed()
        with suppress(EOFError):
            self._play(level_terrain(level, seed), legend=True)
            self._say_how_to_repeat(f"campo --level {level} --seed {seed}")

    def _set_up_and_play(self, choice: str) -> None:
        self._ask("name?", lambda name: name if is_valid_name(name) else None, self._text("name!"))
        legend = self._ask("legend?", self._yes_or_no, self._text("legend!"))
        rows = self._ask_number("rows?", "rows!", range(1, MAX_ROWS + 1))
        columns = self._ask_number("columns?", "columns!", allowed_columns(rows))
        if choice == "new":
            self._play_a_new_field(rows, columns, legend)
            return
        terrain = self._loaded_field(rows, columns)
        if terrain:
            self._play(terrain, legend)

    def _play_a_new_field(self, rows: int, columns: int, legend: bool) -> None:
        needs_a_route = self.winnable or self.fair
        allowed = allowed_mines(rows, columns, winnable=needs_a_route)
        default = default_mines(rows, columns, winnable=needs_a_route)
        why_not = "winnable mines!" if needs_a_route else "mines!"
        mines = self._ask_number("mines?", why_not, allowed, default)

        seed = self._seed()
        options = f"{rows} {columns} --mines {mines} --seed {seed}"
        if self.fair:
            options += " --fair"
            try:
                terrain = fair_terrain(rows, columns, mines, seed=seed)
            except ValueError:
                self._say("no fair field")
                return
        else:
            options += " --winnable" if self.winnable else ""
            terrain = random_terrain(rows, columns, mines, winnable=self.winnable, seed=seed)
        self._play(terrain, legend)
        file = f"campo-{seed}.txt"
        # The PowerShell that comes with Windows has no &&.
        self._say_how_to_repeat(f"campo new {options} -o {file}; campo play {file}")

    def _seed(self) -> int:
        """Every field gets a seed, so that it can be played again."""
        return randrange(1_000_000_000) if self.seed is None else self.seed

    def _say_how_to_repeat(self, command: str) -> None:
        language = "" if self.language == "pt" else f" --lang {self.language}"
        self._say("again", command=command + language)

    def _play(self, terrain: Terrain, legend: bool) -> None:
        if not has_route(terrain):
            self._say("no route")
        self._say("mine count", mines=len(terrain.mines))
        solver = Solver(terrain.rows, terrain.columns, len(terrain.mines))
        state = rules.start(terrain)
        jumps = hints = 0
        while state.outcome is None:
            solver.see(rules.view_of(state))
            target, asked = self._ask_for_a_move(state, solver, legend)
            state = rules.move(state, target)
            jumps += 1
            hints += asked

        self._draw(state, legend, reveal=True)
        self._say(state.outcome.value)
        if state.outcome is rules.Outcome.LOST:
            self._say("the mine", cell=cell_name(target))
        else:
            self._say("score", jumps=jumps, hints=hints)

    def _ask_for_a_move(self, state: rules.State, solver: Solver, legend: bool) -> tuple[Cell, int]:
        """Ask until the answer is a legal move. Give it, and how many hints were asked for."""
        hints = 0
        self._draw(state, legend, reveal=False)
        while True:
            answer = self._answer("move?")
            target = parse_cell(answer)
            if target and rules.is_legal_move(state, target):
                return target, hints
            if is_word(answer, "hint", self.language):
                self.write(hint_in_words(solver, self.language))
                hints += 1
            elif is_word(answer, "cheat", self.language):
                self._draw(state, legend, reveal=True)
            else:
                self._say("bad move")
                self.write(why_not_a_move(state, target, self.language))
                self._draw(state, legend, reveal=False)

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
