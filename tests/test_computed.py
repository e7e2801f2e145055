"""Chunks whose values come from their chunk type: `computed` and `default`."""

import io
import pickle
import sys
import zlib

import chess
import long_names
import pytest
import rating
from checksum import CHECKSUM, Checksum, grammar
from clock import CLOCK, Clock

import shakki_grammar as shakki
from shakki_grammar import (
    CHESS,
    SHAKKI,
    ChunkType,
    Game,
    Player,
    UnwritableError,
    convert,
    dumps,
    loads,
    readable,
)
from shakki_grammar.combinators import digits, rest
from shakki_grammar.conform import generate
from shakki_grammar.conform.generating import FAULT_CODES

from .support import BLACK, ENGLISH, SHORT, WHITE, record

FEN = "4k3/8/8/8/8/8/4P3/4K3"
SUMMED = record(BLACK, WHITE, f"CRC08{zlib.crc32(SHORT.encode()):08x}")


def count_pieces(file):
    first, second = file.chunks_of(Player)
    return len(first.value.pieces) + len(second.value.pieces)


COUNT = ChunkType("CNT", int, digits(2), computed=count_pieces)


def codes(text, own=grammar):
    return [each.code for each in shakki.diagnose(text, grammar=own)]


def test_the_function_is_given_the_record_without_the_chunk():
    assert dumps(loads(SHORT), grammar=grammar) == SUMMED
    assert loads(SUMMED, grammar=grammar).find(Checksum) == Checksum(SUMMED[-13:-5])


@pytest.mark.parametrize(
    "edit",
    [
        lambda game: game,
        lambda game: game.move("e2", "e8", replace=True),
        lambda game: game.remove("e2").put("a1", shakki.create_piece("rook", "white")),
        lambda game: game.rename("white", "Väinö"),
        lambda game: game.add_comment("x" * 200),
        lambda game: game.add(CLOCK, Clock(1, 2)).replace(CLOCK, Clock(3, 4)),
        lambda game: game.add(CLOCK, Clock(1, 2)).without(CLOCK),
        lambda game: game.with_date(shakki.Date(31, 2, 2001)),
        lambda game: convert.updated(game, turn="black", white="A very long name"),
        lambda game: pickle.loads(pickle.dumps(game)).move("e2", "e4"),
        lambda game: game.without(CHECKSUM).move("e2", "e4"),
    ],
)
def test_every_edit_keeps_it_current(edit):
    game = edit(Game.new("Aino", "Eero", FEN, grammar=grammar))
    plain = loads(game.tree.text).without("CRC")
    assert game.find_all(Checksum) == (Checksum(f"{zlib.crc32(dumps(plain).encode()):08x}"),)
    assert loads(dumps(game), grammar=grammar) == game


def test_a_stale_value_is_an_error_in_every_format():
    stale = SUMMED.replace("Marko", "Marco")
    assert codes(stale) == ["stale-chunk"]
    assert codes(SUMMED.replace("END", "CRC0800000000END")) == ["stale-chunk"]
    for read, text in [
        (convert.from_json, convert.to_json(loads(stale))),
        (readable.loads, readable.dumps(loads(stale))),
        (shakki.check, shakki.parse(stale)),
        (shakki.fix, stale),
    ]:
        with pytest.raises(shakki.FormatError, match="stale-chunk"):
            read(text, grammar=grammar)
    assert dumps(loads(stale), grammar=grammar) != stale


def test_the_function_sees_only_valid_trees():
    own = SHAKKI.with_chunk(COUNT)
    assert codes(record(BLACK, "CNT0203"), own) == ["missing-player"]
    assert codes(record(BLACK, WHITE, "CNT02xx"), own) == ["bad-chunk"]
    with pytest.raises(UnwritableError, match="player"):
        loads(SHORT, grammar=own).without("PLR")


def test_a_function_that_raises_means_bad_data():
    own = SHAKKI.with_chunk(ChunkType("CNT", int, digits(2), computed=lambda file: 1 // 0))
    (error,) = shakki.diagnose(record(BLACK, WHITE, "CNT0201"), grammar=own)
    assert (error.code, error.label[:22]) == ("stale-chunk", "CNT cannot be computed")
    with pytest.raises(UnwritableError, match="ZeroDivisionError"):
        Game.new("A", "B", grammar=own)


@pytest.mark.parametrize("typed", ["good game in 2013", "good games", "good"])
def test_fix_never_hides_a_stale_value(typed):
    text = dumps(loads(SHORT).add_comment("good game"), grammar=grammar)
    with pytest.raises(shakki.FormatError):
        shakki.fix(text.replace("good game", typed), grammar=grammar)
    assert shakki.fix(text.replace("CMT09", "CMT07"), grammar=grammar).text == text


GERMAN = shakki.Grammar.of(shakki.Dialect("SCHACH", 2, "W", "S", "K", "D", "T", "L", "S"))


@pytest.mark.parametrize("other", [SHAKKI, CHESS, GERMAN, long_names.grammar, rating.grammar])
def test_a_readable_file_is_never_written_stale(other):
    own = grammar.with_grammar(other)
    game = convert.from_fen(FEN, white="Magnus Carlsen", grammar=own)
    text = readable.dumps(game)
    for read in (
        readable.loads(text, grammar=own),
        *convert.iter_games(io.StringIO(text), grammar=own),
    ):
        assert convert.full_names(read) == ("Magnus Carlsen", "Black")
        assert len(read.find_all(Checksum)) == 1


@pytest.mark.parametrize("own", [grammar, CHESS.with_grammar(grammar)])
@pytest.mark.parametrize("dialect", [SHAKKI, CHESS])
def test_a_readable_file_is_checked_in_its_own_dialect(own, dialect):
    text = readable.dumps(Game.new("Aino", "B", grammar=dialect.with_grammar(grammar)))
    assert readable.loads(text, grammar=own) == Game.new("Aino", "B", grammar=own)
    with pytest.raises(shakki.FormatError, match="delete this line"):
        readable.loads(text.replace("Aino", "Anna"), grammar=own)


@pytest.mark.parametrize(
    "text", [SHORT, SUMMED, record(BLACK, WHITE, "CRC0800000000"), SHORT.replace("PLR13", "PLR15")]
)
def test_the_edit_command_writes_a_current_value(text, cli, tmp_path, monkeypatch):
    editor = tmp_path / "editor.py"
    editor.write_text(
        "import pathlib, sys\n"
        "draft = pathlib.Path(sys.argv[1])\n"
        "draft.write_bytes(draft.read_bytes().replace(b'Marko', b'Marco'))\n"
    )
    monkeypatch.setenv("VISUAL", f'"{sys.executable}" "{editor}"')
    file = tmp_path / "a.shakki"
    file.write_text(text)
    assert cli("edit", file, "--grammar=checksum:grammar").status == 0
    assert file.read_text() == dumps(loads(SHORT.replace("Marko", "Marco")), grammar=grammar)


def test_a_record_may_lack_it():
    assert dumps(loads(SHORT, grammar=grammar)) == SHORT
    assert dumps(loads(SUMMED, grammar=grammar).without(CHECKSUM)) == SHORT


def test_it_cannot_be_given_a_value():
    with pytest.raises(UnwritableError, match="CRC is computed"):
        loads(SHORT).add(CHECKSUM, Checksum("00000000"))
    with pytest.raises(UnwritableError, match="CRC is computed"):
        loads(SUMMED, grammar=grammar).replace(ChunkType("CRC", str, rest), "00000000")


@pytest.mark.parametrize("types", [(CHECKSUM, COUNT), (COUNT, CHECKSUM)])
def test_one_value_may_depend_on_another(types):
    both = SHAKKI.with_chunk(types[0]).with_chunk(types[1])
    game = Game.new("A", "B", grammar=both).remove("a2")
    assert game.find(COUNT) == 31
    assert codes(dumps(game), grammar) == codes(dumps(game), both) == []


def test_values_that_depend_on_each_other_are_rejected():
    other = ChunkType("SUM", Checksum, CHECKSUM.parser, computed=CHECKSUM.computed)
    with pytest.raises(UnwritableError, match="CRC and SUM are computed from each other"):
        Game.new("A", "B", grammar=grammar.with_chunk(other))


def test_a_long_value_is_computed():
    copy = ChunkType("CPY", str, rest, long=True, computed=lambda file: file.text)
    own = SHAKKI.with_chunk(copy)
    game = Game.new("A", "B", FEN, grammar=own).add_comment("x" * 150)
    assert loads(dumps(game), grammar=own).find(copy) == dumps(game.without(copy))


def test_another_dialect_gets_its_own_value(cli):
    run = cli("convert", "-", "--to", "chess", "--grammar=checksum:grammar", stdin=SUMMED)
    assert run.out == ENGLISH.replace("END", f"CRC08{zlib.crc32(ENGLISH.encode()):08x}END") + "\n"


def test_a_grammar_that_does_not_know_it_still_gets_a_current_value():
    game = loads(SUMMED, grammar=grammar)
    assert codes(dumps(game, grammar=CHESS), CHESS.with_grammar(grammar)) == []
    assert "CRC" in dumps(game, grammar=CHESS)
    assert dumps(game.without(CHECKSUM), grammar=CHESS) == ENGLISH


@pytest.mark.parametrize("fault", [None, *FAULT_CODES])
def test_generated_records_are_not_stale(fault):
    texts = list(generate(3, 1, fault=fault, grammar=grammar))
    assert [codes(text) for text in texts] == [[fault] if fault else []] * 3
    assert fault or all("CRC08" in text for text in texts)


def needs_a_clock(file):
    if not file.chunks_of(Clock):
        yield shakki.Diagnostic("missing-clock", "a game needs a clock", file.span)


TIMED = SHAKKI.with_chunk(ChunkType("CLK", Clock, CLOCK.parser, default=Clock(60, 60)))
TIMED = TIMED.with_rule(needs_a_clock)


@pytest.mark.parametrize("own", [TIMED, CHESS.with_grammar(TIMED)])
def test_a_new_game_has_the_default(own, tmp_path):
    (tmp_path / "a.fen").write_text(FEN)
    for game in [
        Game.new("A", "B", grammar=own),
        convert.from_fen(FEN, grammar=own),
        convert.from_pgn("1. e4 *", grammar=own),
        convert.from_chess(chess.Board(), grammar=own),
        *convert.iter_games(tmp_path / "a.fen", grammar=own),
    ]:
        assert loads(dumps(game), grammar=own).find_all(Clock) == (Clock(60, 60),)


def test_a_default_is_only_for_new_games():
    assert codes(SHORT, TIMED) == ["missing-clock"]
    with pytest.raises(UnwritableError, match="needs a clock"):
        dumps(loads(SHORT), grammar=TIMED)


@pytest.mark.parametrize(
    ("tag", "options", "error", "words"),
    [
        ("CNT", {"computed": 1}, TypeError, "must be a function"),
        ("CNT", {"computed": len, "default": 0}, ValueError, "cannot have a default"),
        ("PLR", {"default": 0}, ValueError, "PLR is built in"),
        ("CMT", {"computed": len}, ValueError, "CMT is built in"),
        ("+ST", {"default": 0}, ValueError, "ST is built in"),
    ],
)
def test_invalid_options(tag, options, error, words):
    with pytest.raises(error, match=words):
        ChunkType(tag, int, digits(2), **options)
