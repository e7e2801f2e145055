"""The course's dialogue: what the player types, how a game is drawn, and the menu and the turns."""

import re
import textwrap
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from random import randrange
from string import ascii_uppercase
from typing import TypeVar

from ..diagnostics import FormatError, paint, printable
from . import rules
from .fairness import fair_terrain, level_terrain
from .files import find_terrain_file, load_terrain
from .rules import State
from .solver import Knowledge, Reason, Solver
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
from .texts import Language, is_command, is_word, text

T = TypeVar("T")

DEFAULT_WIDTH = 100
"""The width at which long messages are wrapped when the output is not a terminal."""

_MENU = {"1": "new", "2": "load", "0": "quit"}
# The dialogue shows this many errors of a bad file. `campo check` shows them all.
_MOST_CAUSES = 10

_MARGIN = "   "
_STYLES = {"J": "1", "F": "1", "*": "1;31", "1": "36", "2": "32", "3": "31"}
_HIGH_NUMBER_STYLE = "35"


# What the player types.


def is_valid_name(name: str) -> bool:
    """Tell whether a name is two words, each capitalized and 3 characters or longer."""
    # An accent that was typed as a character of its own must not make a word longer.
    words = unicodedata.normalize("NFC", name).split()
    return len(words) == 2 and all(len(word) >= 3 and word[0].isupper() for word in words)


def parse_cell(text: str) -> Cell | None:
    """Return the cell that text such as ``2D`` names, on a board of any size, or `None`."""
    found = re.fullmatch("0?([1-9][0-9]{0,8})([A-Za-z])", text.strip())
    if found is None:
        return None
    number, letter = found.groups()
    return Cell(row=int(number) - 1, column=ord(letter.upper()) - ord("A"))


def _name_cell(cell: Cell) -> str:
    """Write a cell as the player would type it."""
    return f"{cell.row + 1}{chr(ord('A') + cell.column)}"


def _explain_refusal(state: State, target: Cell | None) -> str:
    """Return the key of why an answer is no legal move. `target` is the cell that it names."""
    if target is None:
        return "not a cell"
    if target not in state.terrain:
        return "off the board"
    return "same cell" if target == state.player else "too far"


# The drawing, which is exactly the course's.


def column_legend(columns: int) -> str:
    """Return the letters that stand above the columns."""
    return "   ".join(ascii_uppercase[:columns])


def draw(state: State, *, legend: bool = True, reveal: bool = False, color: bool = False) -> str:
    """Draw the board. `reveal` shows every mine and number, and `color` uses ANSI escape codes."""
    terrain = state.terrain
    symbols = {
        cell: paint(symbol, _STYLES.get(symbol, _HIGH_NUMBER_STYLE), color)
        for cell, symbol in _choose_symbols(state, reveal).items()
    }
    rows = []
    for row in range(terrain.rows):
        cells = [symbols.get(Cell(row, column), " ") for column in range(terrain.columns)]
        rows.append(f" {' | '.join(cells)} ")
    rule = "+".join(["---"] * terrain.columns)
    if not legend:
        return f"\n{rule}\n".join(rows)

    heading = f"{_MARGIN} {column_legend(terrain.columns)} {_MARGIN}\n"
    numbered_rows = [f"{number:2} {row}{_MARGIN}\n" for number, row in enumerate(rows, 1)]
    return heading + f"{_MARGIN}{rule}{_MARGIN}\n".join(numbered_rows)


def _choose_symbols(state: State, reveal: bool) -> dict[Cell, str]:
    """Return the symbol of each cell that is not blank."""
    terrain = state.terrain
    if reveal:
        symbols = {cell: str(number) for cell, number in terrain.numbers().items()}
        symbols |= dict.fromkeys(terrain.mines, "*")
    else:
        symbols = {cell: str(number) for cell, number in rules.view_of(state).numbers.items()}
    symbols[terrain.goal] = "F"
    symbols[state.player] = "J"
    return symbols


@dataclass(frozen=True)
class Dialogue:
    """Talks to the player through two functions.

    `read` returns the next answer or raises `EOFError`, which also stands for the wish to quit.
    Long messages are wrapped so that their lines have at most `width` characters.
    """

    read: Callable[[], str]
    write: Callable[[str], object]
    language: Language = "pt"
    color: bool = False
    seed: int | None = None
    winnable: bool = False
    fair: bool = False
    width: int = DEFAULT_WIDTH

    def run(self) -> None:
        """Show the menu and play games, until the player quits."""
        with suppress(EOFError):
            while True:
                choice = self._ask("menu", _MENU.get, "menu!")
                if choice == "quit":
                    return
                self._set_up_and_play(choice)

    def play_once(self, terrain: Terrain) -> None:
        """Play one game, with no menu and no questions."""
        self._say_wrapped("move reminder")
        with suppress(EOFError):
            self._play(terrain, legend=True)

    def play_level(self, level: str) -> None:
        """Play one fair game of a level, with no menu and no questions."""
        seed = self._choose_seed()
        self._say_wrapped("move reminder")
        with suppress(EOFError):
            self._play(level_terrain(level, seed), legend=True)
            self._say_how_to_repeat(f"campo --level {level} --seed {seed}")

    def _set_up_and_play(self, choice: str) -> None:
        self._ask("name?", lambda name: name if is_valid_name(name) else None, "name!")
        legend = self._ask("legend?", self._parse_yes_or_no, "legend!")
        rows = self._ask_number("rows?", "rows!", range(1, MAX_ROWS + 1))
        columns = self._ask_number("columns?", "columns!", allowed_columns(rows))
        if choice == "new":
            self._play_a_new_field(rows, columns, legend)
            return
        terrain = self._load_field(rows, columns)
        if terrain:
            self._play(terrain, legend)

    def _play_a_new_field(self, rows: int, columns: int, legend: bool) -> None:
        needs_a_route = self.winnable or self.fair
        allowed = allowed_mines(rows, columns, winnable=needs_a_route)
        default = default_mines(rows, columns, winnable=needs_a_route)
        why_not = "winnable mines!" if needs_a_route else "mines!"
        mines = self._ask_number("mines?", why_not, allowed, default)

        seed = self._choose_seed()
        options = f"{rows} {columns} --mines {mines} --seed {seed}"
        if self.fair:
            options += " --fair"
            try:
                terrain = fair_terrain(rows, columns, mines, seed=seed)
            except ValueError:
                self._say_wrapped("no fair field")
                return
        else:
            options += " --winnable" if self.winnable else ""
            terrain = random_terrain(rows, columns, mines, winnable=self.winnable, seed=seed)
        self._play(terrain, legend)
        file = f"campo-{seed}.txt"
        # The PowerShell that comes with Windows has no &&.
        self._say_how_to_repeat(f"campo new {options} -o {file}; campo play {file}")

    def _choose_seed(self) -> int:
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
            self._say("the mine", cell=_name_cell(target))
        else:
            self._say("score", jumps=jumps, hints=hints)

    def _ask_for_a_move(self, state: State, solver: Solver, legend: bool) -> tuple[Cell, int]:
        """Ask until the answer is a legal move. Return it, and how many hints were asked for."""
        hints = 0
        self._draw(state, legend, reveal=False)
        while True:
            answer = self._answer("move?")
            target = parse_cell(answer)
            if target and rules.is_legal_move(state, target):
                return target, hints
            if is_command(answer, "hint"):
                self._say_hint(solver)
                hints += 1
            elif is_command(answer, "cheat"):
                self._draw(state, legend, reveal=True)
            else:
                self._say("bad move")
                self._say_wrapped(_explain_refusal(state, target))
                if target is None:
                    self._say_wrapped("move reminder")
                self._draw(state, legend, reveal=False)

    def _say_hint(self, solver: Solver) -> None:
        """Answer ``dica``. The cell to jump to is the first that the answer names."""
        hint = solver.hint()
        if hint is None:
            self._say_wrapped("no hint")
            return
        sentences = [self._explain_reason(hint.reason, solver.knowledge)]
        if hint.onward:
            cells = self._text("then").join(map(_name_cell, hint.onward))
            sentences.append(self._text("on the way", cells=cells))
        # We say what is gained by a path that is not plainly a step forward.
        aim = hint.onward[-1] if hint.onward else hint.cell
        why_safe = solver.knowledge.reasons[aim].key
        if why_safe == "visited":
            sentences.append(self._text("to look again", cell=_name_cell(aim)))
        elif hint.onward and why_safe != "goal":
            sentences.append(self._text("to see more", cell=_name_cell(aim)))
        self._say_wrapped("safe", cell=_name_cell(hint.cell), why=" ".join(sentences))

    def _explain_reason(self, reason: Reason, knowledge: Knowledge) -> str:
        key, clue = reason
        if clue is None:
            return self._text(key)
        mines = [cell for cell in knowledge.neighbors(clue) if knowledge.is_mine.get(cell)]
        names = ", ".join(map(_name_cell, mines))
        return self._text(key, clue=_name_cell(clue), number=knowledge.clues[clue], mines=names)

    def _load_field(self, rows: int, columns: int) -> Terrain | None:
        path = self._ask("file?", lambda answer: answer or None, "file!")
        try:
            return load_terrain(find_terrain_file(path), (rows, columns), language=self.language)
        except FormatError as error:
            causes = self._list_causes(error)
        except FileNotFoundError:
            causes = [self._text("no file", path=printable(path))]
        except (OSError, ValueError):
            # A path with a NUL in it raises ValueError.
            causes = [self._text("no access", path=printable(path))]
        self._say("bad file")
        self.write("\n".join(causes))
        return None

    def _list_causes(self, error: FormatError) -> list[str]:
        causes = []
        for each in error.diagnostics[:_MOST_CAUSES]:
            if each.location:
                place = {"line": each.location.line, "column": each.location.column}
                cause = self._text("cause", message=printable(each.message), **place)
                causes.append(self._wrap(cause))
        return causes

    def _draw(self, state: State, legend: bool, reveal: bool) -> None:
        drawing = draw(state, legend=legend, reveal=reveal, color=self.color)
        self.write(drawing.removesuffix("\n"))

    def _parse_yes_or_no(self, answer: str) -> bool | None:
        if is_word(answer, "yes", self.language):
            return True
        if is_word(answer, "no", self.language):
            return False
        return None

    def _ask_number(
        self, question: str, why_not: str, allowed: range, default: int | None = None
    ) -> int:
        def parse(answer: str) -> int | None:
            if not answer:
                return default
            is_a_number = re.fullmatch("[0-9]{1,9}", answer)
            return int(answer) if is_a_number and int(answer) in allowed else None

        return self._ask(question, parse, why_not, low=allowed[0], high=allowed[-1])

    def _ask(
        self, question: str, parse: Callable[[str], T | None], why_not: str, **values: object
    ) -> T:
        """Ask until `parse` makes a value of the answer. Say `why_not` after each refusal."""
        while (value := parse(self._answer(question))) is None:
            self._say("bad answer")
            self._say_wrapped(why_not, **values)
            self._say_wrapped("question reminder")
        return value

    def _answer(self, question: str) -> str:
        """Ask a question. The words for quitting and for help work at every one."""
        while True:
            self._say(question)
            answer = self.read().strip()
            if is_command(answer, "quit"):
                raise EOFError
            if not is_command(answer, "help"):
                return answer
            self._say_wrapped("rules")

    def _say(self, key: str, **values: object) -> None:
        """Write a text without wrapping it, as the course's lines and commands to copy require."""
        self.write(self._text(key, **values))

    def _say_wrapped(self, key: str, **values: object) -> None:
        self.write(self._wrap(self._text(key, **values)))

    def _wrap(self, message: str) -> str:
        """Wrap each line of a message between words."""
        wrapper = textwrap.TextWrapper(self.width, break_long_words=False, break_on_hyphens=False)
        return "\n".join(map(wrapper.fill, message.split("\n")))

    def _text(self, key: str, **values: object) -> str:
        return text(self.language, key, **values)
