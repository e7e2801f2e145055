"""Extensions combine with each other, with the dialects, and with the commands."""

import io
import sys
from datetime import date
from types import SimpleNamespace

import clock
import long_names
import moves
import pytest
import rating

import shakki_grammar as shakki
from shakki_grammar import CHESS, SHAKKI, ChunkType, Game, Kind, convert, dumps, grammar, loads
from shakki_grammar.combinators import regex, rest, string
from shakki_grammar.conform import generate

from . import tournament
from .support import BLACK, ENGLISH, SHORT, WHITE, record

GERMAN = shakki.Grammar.of(shakki.Dialect("SCHACH", 2, "W", "S", "K", "D", "T", "L", "S"))
COMMAS = SHAKKI.with_syntax(square=grammar.square << string(","))
FEN = "4k3/8/8/8/8/8/8/4K1N1 w - - 0 1"


@pytest.fixture
def own(monkeypatch):
    """A module in which a test puts grammars for --grammar own:NAME."""
    module = SimpleNamespace(german=GERMAN)
    monkeypatch.setitem(sys.modules, "own", module)
    return module


def test_a_merged_grammar_has_all_of_both():
    parts = [clock.grammar, rating.grammar, long_names.grammar, GERMAN]
    for order in parts, parts[::-1]:
        merged = order[0].with_grammar(order[1]).with_grammar(order[2].with_grammar(order[3]))
        game = Game.new("Magnus Carlsen", "B", "8/8/8/8/8/8/8/N7", grammar=merged)
        timed = game.add(clock.CLOCK, clock.Clock(1, 2))
        assert dumps(timed)[16:] == "PLR25W14Magnus CarlsenSa1/0000PLR09S01B/0000CLK0800010002END00"
        with pytest.raises(shakki.UnwritableError, match="only one clock"):
            dumps(timed.add(clock.CLOCK, clock.Clock(1, 2)))


def test_a_header_timed_moves_and_a_checksum_work_together():
    header = tournament.Header({"Event": 'The "Open"; 2001', "Round": "1"})
    queening = tournament.TimedMove("e7e8", tournament.Promotion.QUEEN, 12)
    line = tournament.Line((tournament.TimedMove("e2e4", None, 3), queening) * 20)
    game = Game.new("A", "B", grammar=tournament.grammar).replace(tournament.HEADER, header)
    text = dumps(game.add(tournament.LINE, line))
    assert r'Event="The \"Open\"; 2001";Round="1"' in text
    assert "TMV99040e2e4@3e7e8q@12e2e4@3" in text
    loaded = loads(text, grammar=tournament.grammar)
    assert (loaded.find(tournament.Header), loaded.find(tournament.Line)) == (header, line)
    (error,) = shakki.diagnose(text.replace("q@12", "n@12", 1), grammar=tournament.grammar)
    assert error.code == "stale-chunk"
    for generated in generate(5, 1, grammar=tournament.grammar):
        assert all(tag in generated for tag in ("TRN", "TMV", "SUM"))


def test_what_both_have_is_there_once():
    base = COMMAS.with_grammar(clock.grammar)
    further = base.with_syntax(square=grammar.square << string(" "))
    for merged in further.with_grammar(base), base.with_grammar(further):
        assert merged.overrides == further.overrides
        assert (merged.added_types, merged.rules) == (base.added_types, base.rules)


@pytest.mark.parametrize(
    ("first", "second", "words"),
    [
        (
            clock.grammar,
            SHAKKI.with_chunk(ChunkType("CLK", str, rest)),
            "different chunk types for 'CLK'",
        ),
        (long_names.grammar, SHAKKI.with_syntax(name=rest), "different overrides of name"),
        (CHESS, GERMAN, "different dialects"),
        (
            SHAKKI.with_syntax(king=grammar.rook),
            SHAKKI.with_syntax(rook=grammar.king),
            "king and rook use each other's rules",
        ),
        (
            SHAKKI.with_syntax(cmt_data=regex("a*").map(shakki.Comment)),
            SHAKKI.with_chunk(ChunkType("CMT", str, rest), replace=True),
            "replacing cmt_data would change nothing",
        ),
    ],
)
def test_a_conflict_is_rejected_by_name(first, second, words):
    for one, other in (first, second), (second, first):
        with pytest.raises(ValueError, match=words):
            one.with_grammar(other)


@pytest.mark.parametrize(
    "words",
    [
        "check - --grammar clock:grammar --grammar moves:grammar",
        "--grammar clock:grammar check - --grammar moves:grammar",
        "--grammar moves:grammar --grammar clock:grammar --grammar clock:grammar check -",
    ],
)
def test_a_repeated_option_merges(cli, words):
    run = cli(*words.split(), stdin=record(BLACK, WHITE, "CLK01x", "MOV01x"))
    assert run.status == 1
    assert "bad-chunk" in run.err
    assert "bad-move" in run.err


def test_options_that_conflict_are_a_usage_error(cli, own):
    run = cli("grammar", "--grammar=shakki_grammar:CHESS", "--grammar=own:german")
    assert run.status == 2
    assert "own:german conflicts with an earlier --grammar" in run.err


@pytest.mark.parametrize("command", ["check", "show", "inspect", "fix", "convert --to fen"])
@pytest.mark.parametrize("chunks", ["CLK08030002x0", "CLK0803000280" * 2])
def test_chunks_and_rules_apply_to_both_dialects(cli, own, command, chunks):
    own.english = CHESS.with_grammar(clock.grammar)
    for text, option in (ENGLISH, "clock:grammar"), (SHORT, "own:english"):
        bad = text.replace("END", f"{chunks}END")
        assert cli(*command.split(), "-", "--grammar", option, stdin=bad).status == 1
        assert cli(*command.split(), "-", "--grammar", option, stdin=text).status == 0


@pytest.mark.parametrize(
    "spelled_out",
    [
        SHAKKI.with_syntax(knight=string("R").result(Kind.KNIGHT)),
        SHAKKI.with_chunk(ChunkType("PLR", shakki.Player, SHAKKI.syntax.plr_data), replace=True),
    ],
)
def test_letters_that_a_user_has_spelled_out_stay_in_their_dialect(spelled_out):
    text = "CHESS01205072001PLR09W1ARa1Nb1PLR03B1BEND00"
    (game,) = convert.iter_games(io.StringIO(text), grammar=spelled_out)
    assert game.board.fen() == "8/8/8/8/8/8/8/RN6"
    assert dumps(game.move("b1", "c3")) == text.replace("b1", "c3")


def test_convert_writes_and_reads_a_users_dialect(cli, own, tmp_path):
    option = "--grammar=own:german"
    text = cli("convert", "-", "--to", "schach", option, stdin=FEN).out
    assert text == "SCHACH1201011970PLR13W5WhiteKe1Sg1PLR10S5BlackKe8END00\n"
    assert cli("convert", "-", "--to", "fen", option, stdin=text).out == f"{FEN}\n"
    finnish = cli("convert", "-", "--to", "shakki", option, stdin=text).out
    assert finnish.startswith("SHAKKI")
    cli("convert", "-", "-o", tmp_path / "a.schach", option, stdin=finnish)
    assert (tmp_path / "a.schach").read_text() == text
    wrong = cli("convert", "-", "--to", "german", option, stdin=FEN)
    assert (wrong.status, wrong.out) == (2, "")
    assert "html, schach" in wrong.err


def test_a_users_letters_win_over_ours_for_the_same_header(cli, own):
    own.swapped = shakki.Grammar.of(shakki.Dialect("SHAKKI", 2, "V", "M", "K", "D", "R", "L", "T"))
    text = cli("convert", "-", "--to", "shakki", "--grammar=own:swapped", stdin=FEN).out
    assert "Tg1" in text
    assert cli("convert", "-", "--to", "fen", "--grammar=own:swapped", stdin=text).out == f"{FEN}\n"


def test_a_converted_position_has_the_warnings_of_a_users_rule():
    def warn(file):
        yield shakki.Diagnostic("odd-game", "this is odd", file.span, severity="warning")

    (warning,) = convert.from_fen(FEN, grammar=SHAKKI.with_rule(warn)).warnings
    assert warning.code == "odd-game"


def test_the_readable_format_takes_records_into_a_grammar_and_out_of_it(cli):
    def converted(text, first, second):
        middle = cli("convert", "-", "--to", "readable", *first, stdin=text).out
        return cli("convert", "-", "--to", "chess", *second, stdin=middle).out

    rated = converted(ENGLISH, [], ["--grammar=rating:grammar"])
    assert "/0000" in rated
    assert converted(rated, ["--grammar=rating:grammar"], []) == f"{ENGLISH}\n"


def test_a_position_gets_a_users_chunks_only_where_they_can_be_kept(cli):
    option = "--grammar=checksum:grammar"
    for target in "shakki", "chess", "json", "readable":
        assert "CRC" in cli("convert", "-", "--to", target, option, stdin=FEN).out
    assert cli("convert", "-", "--to", "fen", option, stdin=FEN).err == ""


def test_iter_games_reads_with_the_grammar():
    text = ENGLISH.replace("END", "CLK0800010002END")
    (game,) = convert.iter_games(io.StringIO(text), grammar=clock.grammar)
    assert game.find(clock.Clock) == clock.Clock(1, 2)
    with pytest.raises(TypeError, match="a Grammar"):
        convert.from_fen(FEN, grammar="clock")


def test_generated_records_have_the_users_chunks(cli):
    options = "--grammar=clock:grammar", "--grammar=moves:grammar", "--dialect=chess"
    run = cli("generate", "--seed=1", *options)
    assert run.out == cli("generate", "--seed=1", *options).out
    merged = CHESS.with_grammar(clock.grammar).with_grammar(moves.grammar)
    games = [loads(line, grammar=merged) for line in run.out.splitlines()]
    assert len({game.find(clock.Clock) for game in games} - {None}) >= 8
    assert all(game.find(moves.Moves) for game in games)


DATE = regex(r"\S+").map(date.fromisoformat)


def no_notes(file):
    for chunk in file.chunks_of(str):
        yield shakki.Diagnostic("bad-note", "no", chunk.span)


@pytest.mark.parametrize(
    ("chunk_type", "note"),
    [
        (ChunkType("DAT", date, DATE, str), "no record has a DAT chunk: no sample was found"),
        (ChunkType("BIG", str, regex("a{100}")), "one line of at most 99 characters"),
        (ChunkType("TWO", str, regex("a\nb")), "one line of at most 99 characters"),
        (ChunkType("NOT", str, rest), "some records have no NOT chunk, since the grammar rejects"),
    ],
)
def test_generate_says_why_a_chunk_is_missing(cli, own, chunk_type, note):
    own.grammar = SHAKKI.with_chunk(chunk_type).with_rule(no_notes)
    run = cli("generate", "--count=2", "--seed=1", "--grammar=own:grammar")
    assert (run.status, len(run.out.splitlines())) == (0, 2)
    assert note in run.err


def test_generate_falls_back_on_the_default():
    dated = SHAKKI.with_chunk(ChunkType("DAT", date, DATE, str, default=date(2001, 7, 5)))
    assert all("DAT102001-07-05" in text for text in generate(2, 1, grammar=dated))
