import pickle
from dataclasses import dataclass

import moves
import parsy
import pytest
from clock import CLOCK, Clock, grammar

import shakki_grammar as shakki
from shakki_grammar import SHAKKI, ChunkType, UnwritableError, dumps, loads
from shakki_grammar.combinators import digits, rest

from .support import BLACK, ROOT, SHORT, WHITE, places, record

TIMED = record(BLACK, WHITE, "CLK0803000280")


def test_a_chunk_is_added_found_replaced_and_removed():
    game = loads(SHORT, grammar=grammar)
    assert game.find(Clock) is None
    timed = game.add(CLOCK, Clock(300, 280))
    assert (dumps(timed), timed.find(Clock)) == (TIMED, Clock(300, 280))
    assert game.replace(CLOCK, Clock(300, 280)) == timed
    changed = timed.add_comment("x").add(CLOCK, Clock(3, 4)).replace(CLOCK, Clock(1, 2))
    assert dumps(changed) == record(BLACK, WHITE, "CLK0800010002", "CMT01x", "CLK0800030004")
    assert changed.find_all(Clock) == (Clock(1, 2), Clock(3, 4))
    assert changed.without(CLOCK) == game.add_comment("x")
    assert pickle.loads(pickle.dumps(timed.remove("a4"))).find(Clock) == Clock(300, 280)


def test_the_plain_grammar_is_unchanged_and_keeps_the_chunk():
    game = loads(TIMED)
    assert (game.find(Clock), dumps(game), game.find(CLOCK)) == (None, TIMED, Clock(300, 280))
    with pytest.raises(shakki.CorruptedChessFileError) as refusal:
        loads(TIMED.replace("0280", "02x0")).find(CLOCK)
    assert places(refusal.value.diagnostics) == [("bad-chunk", 65)]


def test_an_untouched_chunk_is_not_rewritten():
    number = ChunkType("NUM", int, parsy.regex("[0-9]+").map(int), str)
    text = record("NUM03007", BLACK, WHITE)
    game = loads(text, grammar=SHAKKI.with_chunk(number))
    assert (game.find(int), dumps(game.rename("white", "Lauri"))) == (7, text)


def test_a_plain_parsy_parser_fails_at_the_offset_in_the_file():
    words = SHAKKI.with_chunk(
        ChunkType(
            "WRD", list, parsy.letter.at_least(1).concat().sep_by(parsy.string(",")), ",".join
        )
    )
    assert places(shakki.diagnose(record(BLACK, "WRD05ab,1c", WHITE), grammar=words)) == [
        ("bad-chunk", 46)
    ]
    assert hash(loads(record(BLACK, "WRD03a,b", WHITE), grammar=words)) == hash(
        loads(record(BLACK, "WRD03a,b", WHITE))
    )


def test_a_users_rule_can_warn():
    warning = SHAKKI.with_rule(
        lambda file: [shakki.Diagnostic("old", "too old", file.span, "warning")]
    )
    assert str(loads(SHORT, grammar=warning).warnings[0]).startswith(
        "warning[old]: too old\n --> <text>:1:1\n"
    )


def test_the_moves_example():
    def faults(data):
        return places(
            shakki.diagnose(record(BLACK, WHITE, f"MOV{len(data):02}{data}"), grammar=moves.grammar)
        )

    assert faults("d3c3,c3c4") == []
    assert faults("d3c3,d3c4") == [("empty-origin", 66)]
    assert faults("d3c3,c3c9") == [("bad-move", 68)]


def test_a_tag_can_be_given_a_new_meaning():
    length = SHAKKI.with_chunk(
        ChunkType("CMT", int, rest.map(len), lambda n: "x" * n), replace=True
    )
    game = loads(record("CMT02hi", BLACK, WHITE), grammar=length)
    assert (game.find(int), game.comments) == (2, ("hi",))


@dataclass
class Plain:
    __eq__ = object.__eq__


@pytest.mark.parametrize(
    ("mistake", "error", "words"),
    [
        (lambda: ChunkType("CL", str, rest, str), ValueError, "three characters"),
        (lambda: ChunkType("C\nK", str, rest, str), ValueError, "no line break"),
        (lambda: ChunkType("END", str, rest, str), ValueError, "ends a record"),
        (lambda: ChunkType("ABC", str, str, str), TypeError, "parsy.Parser"),
        (lambda: grammar.with_chunk(CLOCK), ValueError, "'CLK' is taken; pass replace=True"),
        (
            lambda: SHAKKI.with_chunk(ChunkType("PLR", str, rest, str), replace=True),
            ValueError,
            "must be Player",
        ),
        (lambda: shakki.Dialect("X", 2, *"WBKQRBK"), ValueError, "different capital letter"),
        (lambda: shakki.Dialect("X", 2, *"WWKQRBN"), ValueError, "different capital letter"),
        (lambda: shakki.Dialect("X", 2, *"WBKQRbN"), ValueError, "different capital letter"),
        (lambda: SHAKKI.with_rule(CLOCK), TypeError, "a rule is a function"),
        (lambda: loads(SHORT).add(CLOCK, 5), TypeError, "holds a Clock"),
        (lambda: loads(SHORT).add(ChunkType("NUM", int, digits(1), int), 5), TypeError, "is text"),
        (
            lambda: loads(SHORT).add(CLOCK, Clock(10_000, 0)),
            UnwritableError,
            "its own parser refuses",
        ),
        (
            lambda: loads(SHORT).add(ChunkType("LOW", str, rest, str.lower), "A"),
            UnwritableError,
            "reads back as 'a'",
        ),
    ],
)
def test_mistakes_are_named_when_they_are_made(mistake, error, words):
    with pytest.raises(error, match=words):
        mistake()


def test_a_value_needs_no_equality():
    assert dumps(
        loads(SHORT).add(
            ChunkType("ABC", Plain, rest.map(lambda _: Plain()), lambda _: ""), Plain()
        )
    ).endswith("ABC00END00")


def test_a_chunk_with_parser_writer_and_rule_takes_at_most_20_lines():
    assert (
        len([line for line in (ROOT / "examples" / "clock.py").read_text().splitlines() if line])
        <= 20
    )
