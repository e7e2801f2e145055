"""Makes varied records at random: sound ones, or ones with exactly one fault."""

from collections.abc import Callable, Iterator
from random import Random

from ..api import diagnose
from ..frames import END, END_TAG, MAX_DATA, size_text
from ..pieces import SQUARES
from ..writer import write_chunk

_NAMES = "A Bo Eve Aino Eero Marko Lauri Magnus Johanna Kristian Aleksandr R2D2 END PLR03".split()
_WORDS = "white black to move mate in 3 kesken peli 1-0 e4! Kd3 END PLR CMT05 2001".split()
_OTHER_SCRIPTS = ["Väinö", "José", "Дима", "李明"]
_LETTERS = ["K", "D", "T", "L", "R", "", "", ""]


class _Draft:
    """The parts of one record, which a fault may change before they are joined."""

    def __init__(self, random: Random, plain: bool) -> None:
        self.random = random
        self.magic = "SHAKKI"
        self.version = "12" if plain else f"{random.randint(10, 19)}"
        day, month, year = random.randint(1, 28), random.randint(1, 12), random.randint(1990, 2030)
        self.date = f"{day:02}{month:02}{year}"
        self.end = END

        others = [] if plain else _OTHER_SCRIPTS
        self.squares = random.sample(sorted(SQUARES), random.randint(0, 32))
        self.players = [
            self._player(color, random.choice(_NAMES + others), self.squares[first::2])
            for first, color in enumerate(random.sample("MV", 2))
        ]
        self.others = []
        for tag in random.choices(["CMT", "CMT", "XYZ", "CLK"], k=random.randint(0, 3)):
            words = random.choices(_WORDS + others, k=random.randint(0, 12))
            self.others.append(write_chunk(tag, " ".join(words)[:MAX_DATA]))

    def _player(self, color: str, name: str, squares: list[str]) -> str:
        pieces = [self.random.choice(_LETTERS) + square for square in squares]
        return f"{color}{len(name)}{name}{''.join(pieces)}"

    def text(self) -> str:
        chunks = [*self.others, *(write_chunk("PLR", data) for data in self.players)]
        self.random.shuffle(chunks)
        return self.magic + self.version + self.date + "".join(chunks) + self.end

    def set(self, part: str, *choices: str) -> str:
        setattr(self, part, self.random.choice(choices))
        return self.text()

    def with_players(self, *players: str) -> str:
        self.players = list(players)
        return self.text()

    def with_piece(self, *choices: str) -> str:
        first, second = self.players
        return self.with_players(first + self.random.choice(choices), second)

    def with_start(self, color: str | None = None, length: str | None = None) -> str:
        first, second = self.players
        return self.with_players((color or first[0]) + (length or first[1]) + first[2:], second)

    def with_chunk(self, chunk: str) -> str:
        self.others.append(chunk)
        return self.text()

    def cut(self) -> str:
        text = self.text()
        return text[: self.random.randrange(len(text) // 2, len(text))]


_FAULTS: dict[str, Callable[[_Draft], str]] = {
    "bad-magic": lambda draft: draft.set("magic", "SHOKKI", "shakki", "SAKKI"),
    "bad-version": lambda draft: draft.set("version", "xx", "1a", "v1"),
    "bad-date": lambda draft: draft.set("date", "32072001", "05132001", "00072001", "0507200x"),
    "bad-size": lambda draft: draft.with_chunk("CMT" + "x" * len(size_text(0)) + "hi"),
    "truncated": _Draft.cut,
    "missing-end": lambda draft: draft.set("end", ""),
    "bad-end": lambda draft: draft.set("end", write_chunk(END_TAG, "abc")),
    "line-break": lambda draft: draft.set("date", f"{draft.date}\n"),
    "bad-color": lambda draft: draft.with_start(color=draft.random.choice("XWBmv")),
    "bad-name": lambda draft: draft.with_start(length=draft.random.choice("0x")),
    "bad-piece": lambda draft: draft.with_piece(*(f"{letter}a1" for letter in "HNQBP")),
    "bad-square": lambda draft: draft.with_piece("x1", "Ka9", "Ki1", "Ta0"),
    "missing-player": lambda draft: draft.with_players(draft.players[0]),
    "extra-player": lambda draft: draft.with_players(*draft.players, "M1C"),
    "same-color": lambda draft: draft.with_start(color=draft.players[1][0]),
    "square-taken": lambda draft: draft.with_piece(*draft.squares or ["a1a1"]),
    "wrong-size": lambda draft: draft.with_chunk(
        f"CMT{size_text(draft.random.randint(1, 9))}kesken"
    ),
    "impossible-date": lambda draft: draft.set("date", "31022001", "31042010", "29021900"),
    "unlikely-date": lambda draft: draft.set("date", "20010705", "20101224"),
    "trailing-data": lambda draft: draft.set("end", f"{END} junk", f"{END}CMT"),
}
FAULT_CODES = tuple(_FAULTS)


def generate(
    count: int, seed: int | None = None, *, fault: str | None = None, plain: bool = False
) -> Iterator[str]:
    """Yield `count` records. The same seed gives the same ones.

    With `fault`, each has exactly one diagnostic, of that code. `plain` keeps to what the course
    says: version 12, and ASCII.
    """
    if fault is not None and fault not in _FAULTS:
        choices = ", ".join(FAULT_CODES)
        raise ValueError(f"{fault!r} is not a fault that can be made; choose from {choices}")
    return _records(count, Random(seed), fault, plain)


def _records(count: int, random: Random, fault: str | None, plain: bool) -> Iterator[str]:
    make = _FAULTS[fault] if fault else _Draft.text
    wanted = [fault] if fault else []
    previous = None
    for _ in range(count):
        text = make(_Draft(random, plain))
        while not _has_only(wanted, text, previous):
            text = make(_Draft(random, plain))
        yield text
        previous = text


def _has_only(wanted: list[str], text: str, previous: str | None) -> bool:
    """Tell whether a record has just these faults, both alone and as a line of a collection."""

    def codes(text: str) -> list[str]:
        return [diagnostic.code for diagnostic in diagnose(text)]

    if codes(text) != wanted or codes(f"{text}\n") != wanted:
        return False
    return previous is None or codes(f"{previous}\n{text}\n") == wanted * 2
