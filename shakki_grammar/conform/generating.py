"""Generates varied random records that are either valid or have exactly one error."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, cycle, islice, product
from random import Random
from string import ascii_uppercase
from typing import TypeAlias

from ..api import diagnose
from ..combinators import samples, write
from ..convert.format import ignore
from ..diagnostics import LINE_BREAK, Span, UnwritableError
from ..extension.grammars import SHAKKI, Grammar, require_grammar
from ..extension.long_values import split
from ..extension.players import new_player, player_chunk
from ..frames import END, END_TAG, MAX_DATA, new_chunk, size_text, write_chunk
from ..pieces import CHESS_KINDS, PIECES, SQUARES, Color, Kind, Square
from ..syntax import Date
from .rules import CHUNK_RULES, RULE_BY_CODE

_NAMES = "A Bo Eve Aino Eero Marko Lauri Magnus Johanna Kristian Aleksandr R2D2 END PLR03".split()
_WORDS = "white black to move mate in 3 kesken peli 1-0 e4! Kd3 END PLR CMT05 2001".split()
_OTHER_SCRIPTS = ["Väinö", "José", "Дима", "李明"]
_KINDS = [*CHESS_KINDS, Kind.PAWN, Kind.PAWN]

# A user's grammar may reject every record that we generate, so the number of tries is limited.
_MAX_TRIES = 1000

# After this many tries, a record may omit some of the user's custom chunks.
_TRIES_WITH_ALL_CHUNKS = 200
_SAMPLES_PER_CHUNK = 100


def write_version(grammar: Grammar, version: int) -> str:
    """Write a version number, keeping only as many of its last digits as the grammar allows."""
    width = grammar.dialect.version_digits
    return str(version % 10**width).zfill(width)


def write_player_data(
    grammar: Grammar, color: Color, name: str, pieces: list[tuple[Kind, Square]]
) -> str:
    """Write the data of a PLR chunk, or raise `UnwritableError`."""
    placements = [(square, PIECES[color][kind]) for kind, square in pieces]
    return player_chunk(grammar, new_player(grammar, color, name, placements)).data


def unknown_tags(grammar: Grammar) -> list[str]:
    """Return two tags that the grammar does not know, so that their data can be any text."""
    known = {END_TAG, *grammar.sub_grammars}
    others = map("".join, product(reversed(ascii_uppercase), repeat=3))
    unknown = (tag for tag in chain(["XYZ", "CLK"], others) if tag not in known)
    return list(islice(unknown, 2))


def _sample_custom_chunks(
    grammar: Grammar, random: Random, plain: bool, on_loss: Callable[[str], object]
) -> dict[str, list[str]]:
    """Return sample texts for each of the user's custom chunks, except for computed chunks."""
    by_tag: dict[str, list[str]] = {}
    for tag, chunk_type in grammar.chunk_types.items():
        if tag == "PLR" or grammar.has_builtin_syntax(tag) or chunk_type.computed:
            continue
        choices = [] if chunk_type.default is None else [chunk_type.write_data(chunk_type.default)]
        reason = f"no sample of its data fits on one line of at most {MAX_DATA} characters"
        try:
            choices += samples(chunk_type.rule, _SAMPLES_PER_CHUNK, random.getrandbits(32))
        except ValueError as error:
            reason = str(error)
        for data in choices:
            fits = chunk_type.long or len(data) <= MAX_DATA
            if fits and not LINE_BREAK.search(data) and (data.isascii() or not plain):
                run = split(tag, data, None) if chunk_type.long else [new_chunk(tag, data, None)]
                text = "".join(write_chunk(tag, part.data) for part in run)
                by_tag.setdefault(tag, []).append(text)
        if tag not in by_tag:
            on_loss(f"no record has a {tag} chunk: {reason}")
    return by_tag


class _Draft:
    """The parts of one record, which may be corrupted before they are joined."""

    def __init__(
        self, random: Random, plain: bool, grammar: Grammar, custom: Sequence[str]
    ) -> None:
        self.random = random
        self.grammar = grammar
        self.spelling = grammar.spelling
        self.magic = grammar.dialect.magic
        self.version = write_version(grammar, 12 if plain else random.randint(10, 19))
        day, month, year = random.randint(1, 28), random.randint(1, 12), random.randint(1990, 2030)
        self.date = write(grammar.syntax.date, Date(day, month, year))
        self.end = END

        others = [] if plain else _OTHER_SCRIPTS
        self.squares = random.sample(sorted(SQUARES), random.randint(0, 32))
        self.players = [
            self.player(color, random.choice(_NAMES + others), self.squares[first::2])
            for first, color in enumerate(random.sample([Color.BLACK, Color.WHITE], 2))
        ]
        self.others = list(custom)
        tags = ["CMT", "CMT"] if grammar.has_builtin_syntax("CMT") else []
        for tag in random.choices([*tags, *unknown_tags(grammar)], k=random.randint(0, 3)):
            words = random.choices(_WORDS + others, k=random.randint(0, 12))
            self.others.append(write_chunk(tag, " ".join(words)[:MAX_DATA]))

    def player(self, color: Color, name: str, squares: list[str]) -> str:
        pieces = [(self.random.choice(_KINDS), square) for square in squares]
        return write_player_data(self.grammar, color, name, pieces)

    def text(self) -> str:
        chunks = [*self.others, *(write_chunk("PLR", data) for data in self.players)]
        self.random.shuffle(chunks)
        text = self.magic + self.version + self.date + "".join(chunks) + self.end
        if not self.grammar.computed_types:
            return text
        result = self.grammar.record(text, 0)
        if not result.status:
            return text
        return self.grammar.with_computed_chunks(result.value).text + text[result.index :]

    def with_part(self, part: str, *choices: str) -> str:
        setattr(self, part, self.random.choice(choices))
        return self.text()

    def with_players(self, *players: str) -> str:
        self.players = list(players)
        return self.text()

    def with_piece(self, *choices: str) -> str:
        outline = self.spelling.outline(self.players[0])
        last = outline.pieces[-1] if outline.pieces else outline.name
        end = last.span.end if last else len(self.players[0])
        return self._replace_in_first_player(Span(end, end), self.random.choice(choices))

    def with_taken_square(self) -> str:
        def write_pawn(square: str) -> str:
            return self.spelling.write_value("piece", (Kind.PAWN, square)) or square

        return self.with_piece(
            *[write_pawn(each) for each in self.squares] or [write_pawn("a1") * 2]
        )

    def with_color(self, text: str) -> str:
        color = self.spelling.outline(self.players[0]).color
        return self._replace_in_first_player(color.span if color else Span(0, 1), text)

    def with_same_color(self) -> str:
        second = self.players[1]
        color = self.spelling.outline(second).color
        return self.with_color(second[color.span.start : color.span.end] if color else second[0])

    def with_name(self, *choices: str) -> str:
        """Replace a name and its length. The pieces are dropped, so they cause no second error."""
        name = self.spelling.outline(self.players[0]).name
        span = Span(name.span.start if name else 0, len(self.players[0]))
        return self._replace_in_first_player(span, self.random.choice(choices))

    def _replace_in_first_player(self, span: Span, text: str) -> str:
        first, second = self.players
        return self.with_players(first[: span.start] + text + first[span.end :], second)

    def with_chunk(self, chunk: str) -> str:
        self.others.append(chunk)
        return self.text()

    def with_overrun(self) -> str:
        """Make a player's size one too small, so that the chunk ends inside a piece."""
        data = self.players[0]
        too_small = write_chunk("PLR", data[:-1]) + data[-1]
        return self.text().replace(write_chunk("PLR", data), too_small) if self.squares else ""

    def truncated(self) -> str:
        text = self.text()
        return text[: self.random.randrange(len(text) // 2, len(text))]


_CORRUPTIONS: dict[str, Callable[[_Draft], str]] = {
    "bad-magic": lambda draft: draft.with_part("magic", "SHOKKI", "SHAKKO", "SAKKI"),
    "bad-version": lambda draft: draft.with_part("version", "xx", "1a", "v1"),
    "bad-date": lambda draft: draft.with_part(
        "date", "32072001", "05132001", "00072001", "0507200x"
    ),
    "bad-size": lambda draft: draft.with_chunk("CMT" + "x" * len(size_text(0)) + "hi"),
    "truncated": _Draft.truncated,
    "missing-end": lambda draft: draft.with_part("end", ""),
    "bad-end": lambda draft: draft.with_part("end", write_chunk(END_TAG, "abc")),
    "line-break": lambda draft: draft.with_part("date", f"{draft.date}\n"),
    "bad-color": lambda draft: draft.with_color(draft.random.choice("XWBmv")),
    "bad-name": lambda draft: draft.with_name("0", "9Eero", "xEero"),
    "bad-piece": lambda draft: draft.with_piece(*(f"{letter}a1" for letter in "HNQBP")),
    "bad-square": lambda draft: draft.with_piece("x1", "Ka9", "Ki1", "Ta0", "Ka", "a"),
    "missing-player": lambda draft: draft.with_players(draft.players[0]),
    "extra-player": lambda draft: draft.with_players(
        *draft.players, draft.player(Color.BLACK, "C", [])
    ),
    "same-color": _Draft.with_same_color,
    "square-taken": _Draft.with_taken_square,
    "wrong-size": lambda draft: draft.with_chunk(
        f"CMT{size_text(draft.random.randint(1, 9))}kesken"
    ),
    "impossible-date": lambda draft: draft.with_part("date", "31022001", "31042010", "29021900"),
    "unlikely-date": lambda draft: draft.with_part("date", "20010705", "20101224"),
    "trailing-data": lambda draft: draft.with_part("end", f"{END} junk", f"{END}CMT"),
}
FAULT_CODES = tuple(_CORRUPTIONS)

_Recipe: TypeAlias = tuple[list[str], Callable[[_Draft], str]]
"""The diagnostic codes that a record must have, and the function that builds the record."""


def _list_recipes(name: str | None, on_loss: Callable[[str], object]) -> list[_Recipe]:
    """Return the recipes for a diagnostic code, or for a rule of the exercise `chunks`."""
    if name in _CORRUPTIONS:
        codes = [name]
    elif name == "piece-overrun":
        return [(["wrong-size"], _Draft.with_overrun)]
    elif name in ("only-our-error", "refusals"):
        codes = ["bad-size", "bad-color", "bad-name", "bad-piece", "bad-square", "square-taken"]
    elif name is None or name in CHUNK_RULES:
        codes = [code for code, rule in RULE_BY_CODE.items() if rule == name]
    else:
        choices = ", ".join(dict.fromkeys([*_CORRUPTIONS, *RULE_BY_CODE.values()]))
        raise ValueError(
            f"{name!r} is not a known error; "
            f"use a rule of the exercise 'chunks', or one of {choices}"
        )
    if name and not codes:
        on_loss(
            "these are random valid records, "
            f"since the rule {name} is not tested with corrupt records"
        )
    return [([code], _CORRUPTIONS[code]) for code in codes] or [([], _Draft.text)]


def generate(
    count: int,
    seed: int | None = None,
    *,
    fault: str | None = None,
    plain: bool = False,
    grammar: Grammar = SHAKKI,
    on_loss: Callable[[str], object] = ignore,
) -> Iterator[str]:
    """Yield `count` random records. The same seed always produces the same records.

    With `fault`, each record has exactly one diagnostic. `fault` is either a diagnostic code, or a
    rule of the exercise `chunks` that the record must break. With `plain`, the records use only
    version 12 and ASCII characters.

    The records are in the syntax of `grammar`, and include its custom chunks. If a chunk cannot be
    included, `on_loss` is called with the reason. If the grammar rejects every generated record,
    the iterator raises `ValueError`.

    Each record is one line, except that the fault ``line-break`` splits it in two. A corrupt record
    has no computed chunks.
    """
    require_grammar(grammar)
    recipes = _list_recipes(fault, on_loss)
    return _generate(count, Random(seed), recipes, plain, grammar, on_loss)


def _generate(
    count: int,
    random: Random,
    recipes: list[_Recipe],
    plain: bool,
    grammar: Grammar,
    on_loss: Callable[[str], object],
) -> Iterator[str]:
    choices = _sample_custom_chunks(grammar, random, plain, on_loss)

    def codes(text: str) -> list[str]:
        return [diagnostic.code for diagnostic in diagnose(text, grammar=grammar)]

    def make_next_record(previous: str | None, recipe: _Recipe) -> str:
        wanted, make = recipe
        problems: list[str] = []
        for tries in range(_MAX_TRIES):
            tags = [
                tag for tag in choices if tries < _TRIES_WITH_ALL_CHUNKS or random.random() < 0.5
            ]
            custom = [random.choice(choices[tag]) for tag in tags]
            try:
                text = make(_Draft(random, plain, grammar, custom))
            except UnwritableError as error:
                problems = [str(error)]
                continue
            diagnostics = diagnose(text, grammar=grammar)
            problems = [diagnostic.message for diagnostic in diagnostics]
            if [diagnostic.code for diagnostic in diagnostics] != wanted:
                continue
            # The record must have the same diagnostics when it is a line of a collection.
            if codes(f"{text}\n") != wanted:
                continue
            if (
                previous is None
                or codes(f"{previous}\n{text}\n") == codes(f"{previous}\n") + wanted
            ):
                for tag in sorted(choices.keys() - tags):
                    on_loss(
                        f"some records have no {tag} chunk, "
                        "since the grammar rejects its random samples"
                    )
                return text
        what = f"with only the error {wanted[0]}" if wanted else "that is valid"
        reason = f": {problems[0]}" if problems else ""
        raise ValueError(f"no record {what} could be made for this grammar{reason}")

    previous = None
    for recipe in islice(cycle(recipes), count):
        previous = make_next_record(previous, recipe)
        yield previous
