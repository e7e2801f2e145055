import io
import pickle
from dataclasses import dataclass, replace

import moves
import parsy
import pdn
import pytest
from clock import CLOCK, Clock, grammar

import shakki_grammar as shakki
from shakki_grammar import SHAKKI, ChunkType, UnwritableError, convert, dumps, loads
from shakki_grammar.combinators import digits, rest, run, write

from .support import BLACK, ENGLISH, ROOT, SHORT, WHITE, places, record

TIMED = record(BLACK, WHITE, "CLK0803000280")


def test_changing_a_found_value_does_not_change_the_game():
    numbers = ChunkType("LST", list, digits(1).many())
    game = loads(SHORT).add(numbers, [1, 2])
    game.find(list).append(3)
    assert game.find(list) == [1, 2]
    assert "LST0212" in dumps(game, grammar=SHAKKI.with_chunk(numbers))


def test_a_chunk_is_added_found_replaced_and_removed():
    game = loads(SHORT, grammar=grammar)
    assert game.find(Clock) is None
    timed = game.add(CLOCK, Clock(300, 280))
    assert dumps(timed) == TIMED
    assert timed.find(Clock) == Clock(300, 280)
    assert game.replace(CLOCK, Clock(300, 280)) == timed
    changed = timed.add_comment("x").add(CLOCK, Clock(3, 4)).replace(CLOCK, Clock(1, 2))
    assert dumps(changed, grammar=SHAKKI) == record(
        BLACK, WHITE, "CLK0800010002", "CMT01x", "CLK0800030004"
    )
    assert changed.find_all(Clock) == (Clock(1, 2), Clock(3, 4))
    assert changed.without(CLOCK) == game.add_comment("x")
    assert pickle.loads(pickle.dumps(timed.remove("a4"))).find(Clock) == Clock(300, 280)


def test_a_class_finds_the_older_values_of_a_type_that_was_added():
    game = loads(record(BLACK, WHITE, "CLK0803000280")).add(CLOCK, Clock(1, 2))
    assert game.find_all(Clock) == game.find_all(CLOCK) == (Clock(300, 280), Clock(1, 2))


def test_a_game_that_its_own_grammar_would_reject_is_not_written(tmp_path):
    game = loads(TIMED, grammar=grammar)
    two_clocks = game.add(CLOCK, Clock(1, 2))
    path = tmp_path / "game.shakki"
    shakki.dump(game, path)
    with pytest.raises(UnwritableError, match="a game has only one clock"):
        dumps(two_clocks)
    with pytest.raises(UnwritableError, match="a game has only one clock"):
        shakki.dump(two_clocks, path)
    with pytest.raises(UnwritableError, match="a game has only one clock"):
        shakki.dump_all([game, two_clocks], path)
    assert path.read_text() == TIMED


def test_a_rule_sees_what_another_chunk_type_has_written():
    as_text = ChunkType("CLK", str, rest)
    with pytest.raises(UnwritableError, match="a game has only one clock"):
        dumps(loads(TIMED, grammar=grammar).add(as_text, "00010002"))


def test_check_applies_the_rules_to_chunks_that_were_parsed_as_unknown():
    assert shakki.check(shakki.parse(TIMED), grammar=grammar).find(Clock) == Clock(300, 280)
    two_clocks = shakki.parse(record(BLACK, WHITE, "CLK0803000280" * 2))
    with pytest.raises(shakki.CorruptedChessFileError, match="extra-clock"):
        shakki.check(two_clocks, grammar=grammar)


def test_the_plain_grammar_is_unchanged_and_keeps_the_chunk():
    game = loads(TIMED)
    assert game.find(Clock) is None
    assert dumps(game) == TIMED
    assert game.find(CLOCK) == Clock(300, 280)
    with pytest.raises(shakki.CorruptedChessFileError) as caught:
        loads(TIMED.replace("0280", "02x0")).find(CLOCK)
    assert places(caught.value.diagnostics) == [("bad-chunk", 65)]


def test_an_untouched_chunk_is_not_rewritten():
    number = ChunkType("NUM", int, parsy.regex("[0-9]+").map(int), str)
    text = record("NUM03007", BLACK, WHITE)
    game = loads(text, grammar=SHAKKI.with_chunk(number))
    assert game.find(int) == 7
    assert dumps(game.rename("white", "Lauri")) == text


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
    def errors(data):
        return places(
            shakki.diagnose(record(BLACK, WHITE, f"MOV{len(data):02}{data}"), grammar=moves.grammar)
        )

    assert errors("d3c3,c3c4") == []
    assert errors("d3c3,d3c4") == [("empty-origin", 66)]
    assert errors("d3c3,c3c9") == [("bad-move", 68)]


def test_a_tag_can_be_given_a_new_meaning():
    length = SHAKKI.with_chunk(
        ChunkType("CMT", int, rest.map(len), lambda n: "x" * n), replace=True
    )
    game = loads(record("CMT02hi", BLACK, WHITE), grammar=length)
    assert game.find(int) == 2
    assert game.comments == ("hi",)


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
        (
            lambda: loads(SHORT).add(ChunkType("NUM", int, digits(1), int), 5),
            TypeError,
            "must be text",
        ),
        (
            lambda: loads(SHORT).add(CLOCK, Clock(10_000, 0)),
            UnwritableError,
            "^CLK cannot hold a value that its own parser rejects: expected 4 digits, not 10000$",
        ),
        (
            lambda: loads(SHORT).add(ChunkType("NUM", int, digits(1), str), 10),
            UnwritableError,
            "NUM wrote '10', which its own parser rejects",
        ),
        (
            lambda: ChunkType("CLK", Clock, digits(1).many(), str).read("12"),
            TypeError,
            r"^the parser of CLK returned \[1, 2\], not a Clock$",
        ),
        (
            lambda: loads(TIMED, grammar=SHAKKI.with_chunk(ChunkType("CLK", Clock, rest))),
            TypeError,
            "not a Clock",
        ),
        (
            lambda: loads(SHORT).add(ChunkType("LOW", str, rest, str.lower), "A"),
            UnwritableError,
            "reads back as 'a'",
        ),
    ],
)
def test_mistakes_are_reported_when_they_are_made(mistake, error, words):
    with pytest.raises(error, match=words):
        mistake()


def test_a_grammar_that_is_made_by_hand_writes_players_as_usual():
    bare = shakki.Grammar(shakki.CHESS.dialect)
    assert dumps(loads(SHORT), grammar=bare) == ENGLISH


def test_a_class_that_only_mypy_can_check_is_accepted():
    numbers = ChunkType("NUM", list[int], digits(1).many())
    assert loads(SHORT).add(numbers, [1, 2]).find(numbers) == [1, 2]


def test_a_value_needs_no_equality():
    assert dumps(
        loads(SHORT).add(
            ChunkType("ABC", Plain, rest.map(lambda _: Plain()), lambda _: ""), Plain()
        )
    ).endswith("ABC00END00")


def test_a_chunk_with_parser_and_rule_takes_at_most_20_lines():
    assert (
        len([line for line in (ROOT / "examples" / "clock.py").read_text().splitlines() if line])
        <= 20
    )


TEXT = ChunkType("TXT", str, rest, str, long=True)
SHUTTLE = moves.Moves((moves.Move("a4", "a5"), moves.Move("a5", "a4")) * 80)


@pytest.mark.parametrize("length", [0, 1, 98, 99, 100, 198, 400])
def test_two_long_values_stay_two(length):
    values = ("x" * length, "y" * length)
    text = dumps(loads(SHORT).add(TEXT, values[0]).add(TEXT, values[1]))
    assert text.count("TXT") == 2 * (length // 99 + 1)
    assert loads(text).find_all(TEXT) == values
    assert loads(text, grammar=SHAKKI.with_chunk(TEXT)).find_all(str) == values
    assert loads(text).replace(TEXT, "z" * 150).find_all(TEXT) == ("z" * 150, values[1])


def test_a_value_that_was_left_open_is_not_continued():
    game = loads(record(BLACK, WHITE, "TXT99" + "x" * 99))
    assert game.add(TEXT, "y").find_all(TEXT) == ("x" * 99, "y")


def test_a_long_game_goes_through_every_edit_and_command(cli):
    text = dumps(loads(SHORT).add(moves.MOVES, SHUTTLE))
    game = loads(text, grammar=moves.grammar)
    assert game.find(moves.Moves) == game.find(moves.MOVES) == SHUTTLE
    assert {dumps(game.without(each)) for each in (moves.MOVES, moves.Moves, "MOV")} == {SHORT}
    options = ("-", "--grammar", "moves:grammar")
    assert "MOV:     160 moves, from a4 to a4\n" in cli("show", *options, stdin=text).out
    assert cli("inspect", *options, stdin=text).out.count("continued") == 8


@pytest.mark.parametrize(("new", "code"), [("a9", "bad-move"), ("h8", "empty-origin")])
def test_an_error_in_a_later_chunk_has_its_correct_offset(new, code):
    text = dumps(loads(SHORT).add(moves.MOVES, SHUTTLE))
    at = text.index(",", loads(text).tree.chunks[4].span.start) + 1
    (found,) = shakki.diagnose(text[:at] + new + text[at + 2 :], grammar=moves.grammar)
    assert found.code == code
    assert found.location.column == at + 1
    assert found.location.marked == new


def test_repair_does_not_split_a_long_value():
    text = dumps(loads(SHORT).add(TEXT, "ab" * 60))
    with pytest.raises(shakki.CorruptedChessFileError):
        shakki.fix(text.replace("ab", "", 1))


def test_without_describe_the_commands_print_the_tag_and_the_data(cli):
    for command, line in ("show", "CLK:     03000280"), ("inspect", "CLK: 03000280"):
        assert line in cli(command, "-", "--grammar", "clock:grammar", stdin=TIMED).out


def test_the_commands_know_the_built_in_chunks(cli):
    text = dumps(convert.from_fen("8/8/8/8/8/8/8/8 b K", white="Aino-Maija"))
    assert "White:   Aino-Maija\n" in cli("show", "-", stdin=text).out
    assert "To move: black\n" in cli("show", "-", stdin=text).out
    assert "unknown" not in cli("inspect", "-", stdin=text).out
    checked = cli("check", "-", stdin=text.replace("b K", "x K"))
    assert checked.status == 0
    assert checked.err[:18] == "warning[bad-chunk]"
    assert shakki.diagnose(text.replace("b K", "x K")) == []


def test_an_exception_from_a_map_is_the_cause_of_the_error():
    number = SHAKKI.with_chunk(ChunkType("NUM", int, rest.map(int), str))
    with pytest.raises(shakki.CorruptedChessFileError) as caught:
        loads(record(BLACK, WHITE, "NUM01x"), grammar=number)
    assert type(caught.value.__cause__) is ValueError


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        (lambda: shakki.dump([loads(SHORT)], io.StringIO()), "dump_all"),
        (lambda: shakki.dump_all(loads(SHORT), io.StringIO()), "use dump for one game"),
        (lambda: shakki.dump(loads(SHORT), 5), "a path or an open stream"),
        (lambda: loads(SHORT, grammar="CHESS"), "shakki_grammar.CHESS"),
        (lambda: dumps(loads(SHORT), grammar="CHESS"), "shakki_grammar.CHESS"),
        (lambda: shakki.fix(SHORT, grammar=SHAKKI.dialect), "a Grammar"),
        (lambda: shakki.Game.new("A", "B", grammar="CHESS"), "a Grammar"),
        (lambda: shakki.Game.new("A", "B", date="2001-07-05"), "a Date"),
        (lambda: shakki.check(SHORT), "a ChessFile"),
        (lambda: convert.to_fen(SHORT), "one Game"),
        (lambda: loads(SHORT).find("CMT"), "a ChunkType"),
        (lambda: loads(SHORT).add(Clock, Clock(1, 2)), "a ChunkType"),
        (lambda: loads(SHORT).without(5), "a tag or a class"),
        (lambda: SHAKKI.with_chunk(Clock), "a ChunkType"),
        (lambda: ChunkType("ABC", str, rest, str, describe="text"), "functions"),
        (lambda: shakki.Diagnostic("a", "b", shakki.Span(0, 0), "fatal"), '"warning"'),
        (lambda: loads(SHORT, grammar=SHAKKI.with_rule(lambda file: ["bad"])), "Diagnostic"),
    ],
)
def test_a_wrong_argument_says_what_to_pass(mistake, words):
    with pytest.raises(TypeError, match=words):
        mistake()


def test_the_chunks_of_the_format_cannot_be_long():
    with pytest.raises(ValueError, match="cannot be long"):
        ChunkType("CMT", str, rest, str, long=True)


def tree_with(index, **changes):
    tree = shakki.parse(record("CMT01a", BLACK, WHITE))
    chunks = list(tree.chunks)
    chunks[index] = replace(chunks[index], **changes)
    return replace(tree, chunks=tuple(chunks))


@pytest.mark.parametrize(
    "tree",
    [
        tree_with(0, data="x" * 100),
        tree_with(0, tag="END"),
        tree_with(0, tag="TOOLONG"),
        tree_with(0, data="b"),
        tree_with(1, data="junk"),
        tree_with(1, data="M1A"),
        tree_with(1, value=shakki.UNKNOWN),
        replace(shakki.parse(SHORT), version=100),
        replace(shakki.parse(SHORT), date=shakki.Date(1, 13, 2001)),
    ],
)
def test_check_rejects_a_tree_that_would_not_read_back(tree):
    with pytest.raises(shakki.CorruptedChessFileError, match="unwritable"):
        shakki.check(tree)


def test_check_reports_data_that_is_not_text():
    with pytest.raises(TypeError, match="the data of a CMT chunk must be text, not 5"):
        shakki.check(tree_with(0, data=5))


def test_a_version_is_stored_as_a_plain_number():
    assert type(shakki.Game.new("A", "B", version=True).version) is int


def test_check_takes_a_valid_tree_that_was_built_by_hand():
    game = shakki.check(tree_with(0, data="hi", value=shakki.Comment("hi")))
    assert game.tree.source == record("CMT02hi", BLACK, WHITE)
    assert shakki.check(shakki.parse(ENGLISH, grammar=shakki.CHESS)).black.name == "Marko"


def test_dump_all_mirrors_iter_load_and_is_atomic(tmp_path):
    path = tmp_path / "games"
    shakki.dump_all([loads(SHORT), loads(TIMED)], path)
    shakki.dump_all(shakki.iter_load(path), path)
    with pytest.raises(TypeError):
        shakki.dump_all([loads(SHORT), "junk"], path)
    assert path.read_text() == f"{SHORT}\n{TIMED}\n"


def test_the_pdn_example():
    text = "B:BK5,1,50:W"
    position = run(pdn.position, text)
    assert [each.square for each in position.first.draughts] == [5, 1, 50]
    assert write(pdn.position, position) == text
    with pytest.raises(shakki.FormatError, match=r"bad-square.: '51' is not a square"):
        run(pdn.position, "W:W51:B")


def test_inspect_shows_pgn_tags_as_pgn_has_them(cli):
    text = record(BLACK, WHITE, '+PT13w[Site "\\"a"]')
    assert 'PGN tags: [Site "\\"a"]' in cli("inspect", "-", stdin=text).out.replace("\\\\", "\\")


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        (lambda file: file.chunks_of(shakki.SHAKKI.chunk_types["CMT"]), "expected the class"),
        (lambda file: [shakki.Diagnostic("my-code", "wrong", None)], "expected a Span"),
    ],
)
def test_a_mistake_in_a_rule_says_what_to_pass(rule, message):
    with pytest.raises(TypeError, match=message):
        shakki.loads(SHORT, grammar=shakki.SHAKKI.with_rule(rule))
