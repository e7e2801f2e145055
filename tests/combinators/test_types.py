"""What `mypy --strict` sees from a user's own project."""

import re
import shutil

import pytest

from ..support import ROOT, python

PRELUDE = """\
from __future__ import annotations
from collections.abc import Iterator
from dataclasses import dataclass
from typing import assert_type
import shakki_grammar as shakki
from shakki_grammar import CHESS, SHAKKI, ChessFile, ChunkType, Diagnostic, Kind, Player, convert
from shakki_grammar.grammar import piece, plr_data, square
from shakki_grammar.combinators import *

@dataclass(frozen=True)
class Clock:
    white: int
    black: int

@dataclass(frozen=True)
class Rated:
    name: str
    rating: int

CLOCK = ChunkType("CLK", Clock, parser=seq(digits(4), digits(4)).combine(Clock),
                  write=lambda clock: f"{clock.white:04}{clock.black:04}")

def at_most_one_clock(file: ChessFile) -> Iterator[Diagnostic]:
    for chunk in file.chunks_of(Clock)[1:]:
        yield Diagnostic("extra-clock", "a game has only one clock", chunk.span)

grammar = SHAKKI.with_chunk(CLOCK).with_rule(at_most_one_clock)
game = shakki.loads("", grammar=grammar)
shakki.dumps(game.add(CLOCK, Clock(300, 280)))
assert_type(game.find(Clock), Clock | None)
assert_type(game.find_all(CLOCK), tuple[Clock, ...])
assert_type(game.tree.chunks_of(Clock)[0].value, Clock)
assert_type(game.find(convert.STATE), convert.State | None)
assert_type(shakki.fix(b"").text, bytes)
assert_type(seq(rest, digits(4)).combine(Rated), Parser[Rated])
assert_type(length_prefixed(digits(1), rest), Parser[str])
assert_type(length_prefixed(digits(1), rest, recover="x"), Parser[str | Diagnostic])
assert_type(coded(digits(1), "a", "b").many(), Parser[list[int]])
assert_type(string("a") >> digits(1) << eof | regex("b"), Parser[int | str])
assert_type(one_of({"a": 1.5}).optional(), Parser[float | None])
assert_type(seq(rest, string("a")).concat(), Parser[str])
assert_type(digits(1).until(string("a"), consume_other=True), Parser[list[int | str]])
assert_type(regex("(a)(b)", group=(1, 2)), Parser[tuple[str | None, ...]])
assert_type(regex("(a)?", group=1), Parser[str | None])
assert_type(regex("a", 2, 0), Parser[str])
assert_type(alt(digits(1), rest), Parser[int | str])
assert_type(alt(digits(1), rest, eof, digits(2)), Parser[int | str | None])
either = alt(digits(1), digits(2))
assert_type(either, Parser[int])
assert_type(alt(*[rest, rest]), Parser[str])
assert_type(counted(digits(1), validated(letter, str.isupper, "a capital")), Parser[list[str]])
assert_type(whitespace >> (digit | decimal_digit) >> line_info, Parser[tuple[int, int]])
assert_type(samples(digits(1), 2, seed=1), list[str])
assert_type(switch(letter, {"a": digits(1)}), Parser[int])
assert_type(seq(rest, digits(1)).map(tuple), Parser[tuple[object, ...]])
assert_type(SHAKKI.with_grammar(CHESS), shakki.Grammar)
ChunkType("CNT", int, digits(2), computed=lambda file: len(file.chunks))
convert.iter_games("a.pgn", format="pgn", grammar=grammar)
assert_type(digits(1) + digits(1), Parser[int])
assert_type(digits(1).many() + rest.times(1), Parser[list[int | str]])
assert_type(digits(1).times(1, float("inf")), Parser[list[int]])
assert_type(digits(4).times(2).combine(Clock), Parser[Clock])
assert_type(seq(white=digits(4), black=digits(4)).combine_dict(Clock), Parser[Clock])
assert_type(run(digits(1), "1"), int)
assert_type(piece.many(), Parser[list[tuple[Kind, str]]])
assert_type(plr_data, Parser[Player])
assert_type(CHESS.syntax.piece, Parser[tuple[Kind, str]])
assert_type(SHAKKI.with_syntax(square=square << string(",")).syntax.square, Parser[str])
assert_type(rest.map(invertible(str.upper, str.lower)), Parser[str])
assert_type(write(digits(1), 1), str)
depth: forward_declaration[int] = forward_declaration()
depth.become(string("(") >> depth | success(0))
assert_type(depth.many(), Parser[list[int]])
assert_type(tokens(".", int), Parser[tuple[int, ...]])
assert_type(located(rest, lambda value, text, start, end: end), Parser[int])
"""

PLANTED = [
    "seq(digits(4), rest).combine(Rated)",
    "seq(digits(4)).combine(Clock)",
    "seq(digits(4), digits(4), digits(4)).combine(Clock)",
    "seq(digits(4), digits(4).optional()).combine(Clock)",
    "digits(2).map(str.upper)",
    "digits(2).parse('12').upper()",
    "digits(2).many().concat()",
    "digits(2).bind(lambda n: n)",
    "length_prefixed(rest, rest)",
    "wrong: Parser[int] = coded(rest, 'a', 'b')",
    "validated(digits(1), str.isupper, 'a capital')",
    "counted(rest, rest)",
    "regex('(a)?', group=1).parse('').upper()",
    "alt(digits(1), rest).parse('').upper()",
    "convert.iter_games('a.pgn', format='PGN')",
    "ChunkType('CLK', Clock, CLOCK.parser, default=0).chunk(Clock(1, 2)).value.white",
    "game.find(Clock).white",
    "game.find_all(Clock)[0].red",
    "game.add(CLOCK, Rated('a', 1))",
    "game.replace(CLOCK, 5)",
    "ChunkType('CLK', Clock, parser=digits(4), write=lambda clock: f'{clock.white}')",
    "ChunkType('CLK', Clock, parser=CLOCK.parser, write=lambda clock: clock.white)",
    "SHAKKI.with_rule(lambda file: [file.version])",
    "SHAKKI.with_syntax(name=digits(2))",
    "SHAKKI.with_syntax(king=string('X'))",
    "SHAKKI.with_syntax(size=digits(3))",
    "CHESS.syntax.piece.parse('').upper()",
    "CHESS.syntax.pieces",
    "depth.become(rest)",
    "seq(rest, rest).combine(invertible(Clock, lambda clock: (clock.white, clock.black)))",
    "invertible(Clock, lambda clock: clock.red)",
    "game.board['a4'] = shakki.create_piece('king', 'white')",
    "game.white.name = 'Aino'",
    "Diagnostic('a', 'b', (1, 2))",
]


@pytest.fixture(scope="module")
def error_lines(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    lines = [*PRELUDE.splitlines(), *PLANTED]
    (folder / "user.py").write_text("\n".join(lines))
    run = python("-m", "mypy", "--strict", "--disallow-any-expr", "user.py", cwd=folder, text=True)
    assert "user.py" in run.stdout, run.stderr
    errors = re.findall(r"^user\.py:(\d+): error: (.*)", run.stdout, re.MULTILINE)
    return [(lines[int(number) - 1], message) for number, message in errors]


def test_valid_code_passes_with_no_any(error_lines):
    # mypy counts a dataclass decorator's own signature as Any.
    assert [
        (line, why)
        for line, why in error_lines
        if line not in PLANTED and not line.startswith("@data")
    ] == []


def test_three_extensions_from_the_manual_pass(tmp_path):
    shutil.copy(ROOT / "tests" / "tournament.py", tmp_path)
    run = python("-m", "mypy", "--strict", "tournament.py", cwd=tmp_path, text=True)
    assert run.returncode == 0, run.stdout


@pytest.mark.parametrize("mistake", PLANTED)
def test_a_planted_mistake_is_caught(error_lines, mistake):
    assert [why for line, why in error_lines if line == mistake and "Any" not in why]


def test_the_examples_pass_from_outside_the_checkout(tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    run = python("-m", "mypy", "--strict", "examples", cwd=tmp_path, text=True)
    assert run.returncode == 0, run.stdout


@pytest.mark.slow
def test_the_stub_matches_parsy(tmp_path):
    # What the stub omits or narrows on purpose.
    allowed = ["Parser.until"]
    (allowlist := tmp_path / "allowed").write_text(
        "".join(f"shakki_grammar.combinators._parsy.{n}\n" for n in allowed)
    )
    arguments = [
        "shakki_grammar.combinators._parsy",
        "--allowlist",
        allowlist,
        "--ignore-unused-allowlist",
    ]
    run = python(
        "-m", "mypy.stubtest", *arguments, cwd=tmp_path, text=True, env={"MYPYPATH": str(ROOT)}
    )
    assert run.returncode == 0, run.stdout
