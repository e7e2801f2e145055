"""The course's dialogue. This module parses input, draws the board, and runs the menu and games."""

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
# The dialogue shows at most this many errors of an invalid file. `campo check` shows the rest too.
_MAX_ERRORS_SHOWN = 10

_MARGIN = "   "
_STYLES = {"J": "1", "F": "1", "*": "1;31", "1": "36", "2": "32", "3": "31"}
_HIGH_NUMBER_STYLE = "35"


# Parsing the player's input.


def is_valid_name(name: str) -> bool:
    """Return whether a name is two words, each capitalized and 3 characters or longer."""
    # An accent may be a separate character. NFC joins it to its letter, so it adds no length.
    words = unicodedata.normalize("NFC", name).split()
    return len(words) == 2 and all(len(word) >= 3 and word[0].isupper() for word in words)


def parse_cell(text: str) -> Cell | None:
    """Parse text such as ``2D``. Return the cell, or `None` if the text is not a cell.

    This function does not check that the cell is on the board.
    """
    found = re.fullmatch("0?([1-9][0-9]{0,8})([A-Za-z])", text.strip())
    if found is None:
        return None
    number, letter = found.groups()
    return Cell(row=int(number) - 1, column=ord(letter.upper()) - ord("A"))


def _format_cell(cell: Cell) -> str:
    """Format a cell as the player would type it, such as ``2D``."""
    return f"{cell.row + 1}{chr(ord('A') + cell.column)}"


def _explain_illegal_move(state: State, target: Cell | None) -> str:
    """Return the key of the message that explains why the player cannot move to `target`.

    `target` is `None` if the player's answer was not a cell.
    """
    if target is None:
        return "not a cell"
    if target not in state.terrain:
        return "off the board"
    return "same cell" if target == state.player else "too far"


# Drawing the board, exactly as the course specifies.


def column_legend(columns: int) -> str:
    """Return the letters that are shown above the columns."""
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
        symbols = {cell: str(number) for cell, number in rules.build_view(state).numbers.items()}
    symbols[terrain.goal] = "F"
    symbols[state.player] = "J"
    return symbols


@dataclass(frozen=True)
class Dialogue:
    """Runs the game, using the function `read` for input and the function `write` for output.

    `read` returns the next answer, or raises `EOFError` at the end of the input. The quit command
    raises the same exception, so both end the program in the same way.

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
            self._say_replay_command(f"campo --level {level} --seed {seed}")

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
        error_key = "winnable mines!" if needs_a_route else "mines!"
        mines = self._ask_number("mines?", error_key, allowed, default)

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
        # The commands are joined with ";" because Windows PowerShell does not support "&&".
        self._say_replay_command(f"campo new {options} -o {file}; campo play {file}")

    def _choose_seed(self) -> int:
        """Return the player's seed or a random one. A field needs a seed to be played again."""
        return randrange(1_000_000_000) if self.seed is None else self.seed

    def _say_replay_command(self, command: str) -> None:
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
            solver.see(rules.build_view(state))
            target, asked = self._ask_for_a_move(state, solver, legend)
            state = rules.move(state, target)
            jumps += 1
            hints += asked

        self._draw(state, legend, reveal=True)
        self._say(state.outcome.value)
        if state.outcome is rules.Outcome.LOST:
            self._say("the mine", cell=_format_cell(target))
        else:
            self._say("score", jumps=jumps, hints=hints)

    def _ask_for_a_move(self, state: State, solver: Solver, legend: bool) -> tuple[Cell, int]:
        """Ask until the answer is a legal move. Return it, and how many hints were asked for."""
        hints = 0
        self._draw(state, legend, reveal=False)
        while True:
            answer = self._prompt("move?")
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
                self._say_wrapped(_explain_illegal_move(state, target))
                if target is None:
                    self._say_wrapped("move reminder")
                self._draw(state, legend, reveal=False)

    def _say_hint(self, solver: Solver) -> None:
        """Write a hint. The first cell in the message is always the cell to jump to."""
        hint = solver.hint()
        if hint is None:
            self._say_wrapped("no hint")
            return
        sentences = [self._explain_reason(hint.reason, solver.knowledge)]
        if hint.onward:
            cells = self._text("then").join(map(_format_cell, hint.onward))
            sentences.append(self._text("on the way", cells=cells))
        # If the path does not obviously make progress, explain what the player gains from it.
        destination = hint.onward[-1] if hint.onward else hint.cell
        why_safe = solver.knowledge.reasons[destination].key
        if why_safe == "visited":
            sentences.append(self._text("to look again", cell=_format_cell(destination)))
        elif hint.onward and why_safe != "goal":
            sentences.append(self._text("to see more", cell=_format_cell(destination)))
        self._say_wrapped("safe", cell=_format_cell(hint.cell), why=" ".join(sentences))

    def _explain_reason(self, reason: Reason, knowledge: Knowledge) -> str:
        key, clue = reason
        if clue is None:
            return self._text(key)
        mines = [cell for cell in knowledge.neighbors(clue) if knowledge.is_mine.get(cell)]
        names = ", ".join(map(_format_cell, mines))
        return self._text(key, clue=_format_cell(clue), number=knowledge.clues[clue], mines=names)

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
        for each in error.diagnostics[:_MAX_ERRORS_SHOWN]:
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
        self, question: str, error_key: str, allowed: range, default: int | None = None
    ) -> int:
        def parse(answer: str) -> int | None:
            if not answer:
                return default
            is_a_number = re.fullmatch("[0-9]{1,9}", answer)
            return int(answer) if is_a_number and int(answer) in allowed else None

        return self._ask(question, parse, error_key, low=allowed[0], high=allowed[-1])

    def _ask(
        self, question: str, parse: Callable[[str], T | None], error_key: str, **values: object
    ) -> T:
        """Ask a question until `parse` accepts the answer, and return the parsed value.

        `parse` rejects an answer by returning `None`. The player then sees the message for
        `error_key`, with `values` filled in.
        """
        while (value := parse(self._prompt(question))) is None:
            self._say("bad answer")
            self._say_wrapped(error_key, **values)
            self._say_wrapped("question reminder")
        return value

    def _prompt(self, question: str) -> str:
        """Ask a question and return the answer. The quit and help commands are handled here."""
        while True:
            self._say(question)
            answer = self.read().strip()
            if is_command(answer, "quit"):
                raise EOFError
            if not is_command(answer, "help"):
                return answer
            self._say_wrapped("rules")

    def _say(self, key: str, **values: object) -> None:
        """Write a text without wrapping it.

        The course's lines must stay exact, and players copy the command that replays a game.
        """
        self.write(self._text(key, **values))

    def _say_wrapped(self, key: str, **values: object) -> None:
        self.write(self._wrap(self._text(key, **values)))

    def _wrap(self, message: str) -> str:
        """Wrap each line of a message between words."""
        wrapper = textwrap.TextWrapper(self.width, break_long_words=False, break_on_hyphens=False)
        return "\n".join(map(wrapper.fill, message.split("\n")))

    def _text(self, key: str, **values: object) -> str:
        return text(self.language, key, **values)
