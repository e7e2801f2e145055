"""Every operation on a game keeps its extensions, or raises an error that says why not."""

import copy
import json
import pickle
from dataclasses import dataclass, replace
from pathlib import Path

import clock
import long_names
import parsy
import pytest
import rating
from rating import RATED, RatedPlayer

import shakki_grammar as shakki
from shakki_grammar import (
    CHESS,
    SHAKKI,
    ChunkType,
    Color,
    Game,
    Player,
    UnwritableError,
    conform,
    convert,
    dumps,
    grammar,
    loads,
    readable,
)
from shakki_grammar.combinators import digits, invertible, regex, rest, seq, string
from shakki_grammar.plus_chunks import PLUS_TYPES
from shakki_grammar.syntax import CONTINUED

from .support import BLACK, ENGLISH, ROOT, SHORT, WHITE, chunk, places, posix_only, python, record

QUEEN = shakki.create_piece("queen", "black")
LONG_NAME = "Häkkinen-Söderström, Päivi"


@dataclass
class Example:
    """A worked example, and how its records are spelled."""

    module: object
    player: str
    others: str = ""

    @property
    def grammar(self):
        return self.module.grammar

    @property
    def option(self):
        return f"--grammar={self.module.__name__}:grammar"

    def text(self, name="Marko", pieces="Ka4b3", more=""):
        white = self.player.format(color="V", size=5, name="Lauri", pieces="Kd3", rating=1500)
        black = self.player.format(color="M", size=len(name), name=name, pieces=pieces, rating=1850)
        return record(chunk("PLR", black), chunk("PLR", white), self.others, more)

    def game(self):
        return loads(self.text(), grammar=self.grammar)


CLOCK = Example(clock, "{color}{size}{name}{pieces}", "CLK0803000280")
LONG = Example(long_names, "{color}{size:02}{name}{pieces}")
RATING = Example(rating, "{color}{size}{name}{pieces}/{rating}")
each_example = pytest.mark.parametrize(
    "example", [CLOCK, LONG, RATING], ids=["clock", "long names", "rating"]
)


@each_example
def test_every_edit_keeps_it(example):
    game = example.game()
    assert dumps(game) == dumps(game, grammar=example.grammar) == example.text()
    assert dumps(game.move("a4", "a5")) == example.text(pieces="Ka5b3")
    assert dumps(game.move("a4", "b3", replace=True)) == example.text(pieces="Kb3")
    assert dumps(game.put("h8", QUEEN)) == example.text(pieces="Ka4b3Dh8")
    assert dumps(game.remove("a4").rename("black", "Eero")) == example.text("Eero", "b3")
    edited = game.add_comment("hi").with_date(game.date).without("XYZ").remove("b3")
    assert dumps(edited) == example.text(pieces="Ka4", more="CMT02hi")
    for same in copy.copy(game), copy.deepcopy(game), replace(game, warnings=()):
        assert dumps(same.remove("b3")) == example.text(pieces="Ka4")


@each_example
def test_a_new_game_and_a_plain_one_are_written_in_it(example):
    made = Game.new("Aino", "Eero", grammar=example.grammar).move("e2", "e4")
    for text in dumps(made), dumps(loads(SHORT), grammar=example.grammar):
        assert dumps(loads(text, grammar=example.grammar)) == text


@each_example
def test_a_pickle_keeps_it_and_its_grammar(example):
    game = pickle.loads(pickle.dumps(pickle.loads(pickle.dumps(example.game()))))
    assert dumps(game) == dumps(game, grammar=example.grammar) == example.text()
    assert game.black == example.game().black
    assert dumps(game.remove("b3")) == example.text(pieces="Ka4")


@each_example
def test_a_game_is_edited_in_another_process(example):
    code = (
        "import pickle, sys, shakki_grammar\n"
        "print(shakki_grammar.dumps(pickle.load(sys.stdin.buffer).remove('b3')), end='')"
    )
    run = python("-c", code, input=pickle.dumps(example.game()), cwd=ROOT / "examples")
    assert run.stdout.decode() == example.text(pieces="Ka4")


def test_a_pickled_grammar_keeps_its_rules_and_its_messages():
    own = pickle.loads(
        pickle.dumps(clock.grammar.with_syntax(square=grammar.square << string(",")))
    )
    game = Game.new("A", "B", "8/8/8/8/8/8/8/K7", grammar=own).add(clock.CLOCK, clock.Clock(1, 2))
    with pytest.raises(UnwritableError, match="only one clock"):
        dumps(pickle.loads(pickle.dumps(game)).add(clock.CLOCK, clock.Clock(3, 4)))
    # By now the grammar has parsed and written, and so has made its caches.
    (found,) = shakki.diagnose(
        dumps(game).replace("Ka1", "Ha1"), grammar=pickle.loads(pickle.dumps(own))
    )
    assert (found.code, found.label, found.help[:5]) == ("bad-piece", "in A's pieces", "use K")


def test_the_built_in_grammars_pickle_by_name():
    for name, own in ("SHAKKI", SHAKKI), ("CHESS", CHESS):
        assert pickle.loads(pickle.dumps(own)) is own
        assert name.encode() in pickle.dumps(own)
        assert len(pickle.dumps(own)) < 80


@pytest.mark.parametrize("tag", PLUS_TYPES)
def test_the_built_in_chunk_types_can_be_in_a_pickled_grammar(tag):
    assert tag in pickle.loads(pickle.dumps(SHAKKI.with_chunk(PLUS_TYPES[tag]))).chunk_types


SQUARES = ChunkType("SQR", list, grammar.square.many())
WITH_A_LAMBDA = (
    rating.grammar.with_chunk(SQUARES)
    .with_syntax(square=grammar.square << string(","))
    .with_rule(lambda file: [])
)


def test_a_game_whose_grammar_cannot_be_pickled_is_read_but_not_edited():
    made = Game.new("A", "B", "8/8/8/8/8/8/8/K7", grammar=WITH_A_LAMBDA)
    made = made.add(SQUARES, ["a1"]).add(convert.STATE, convert.State()).add_comment("hi")
    game = pickle.loads(pickle.dumps(made))
    assert dumps(game) == dumps(made)
    assert (game.find(SQUARES), game.find(RATED), game.comments) == (["a1"], made.white, ("hi",))
    assert convert.to_fen(game, on_loss=id) == convert.to_fen(made, on_loss=id)
    assert readable.dumps(game, on_loss=id) == readable.dumps(made, on_loss=id)
    for edit in (
        lambda game: game.put("h8", QUEEN),
        lambda game: game.move("a1", "a2"),
        lambda game: game.remove("a1"),
        lambda game: game.rename("white", "C"),
        lambda game: game.with_date(game.date),
        lambda game: game.add_comment("more"),
        lambda game: game.add(clock.CLOCK, clock.Clock(1, 2)),
        lambda game: game.replace(SQUARES, []),
        lambda game: game.without("CMT"),
        lambda game: convert.updated(game, turn="black"),
    ):
        for without_it in game, copy.copy(game), copy.deepcopy(game):
            with pytest.raises(UnwritableError, match=r"its pickle could not.*check\(game.tree"):
                edit(without_it)
        for with_it in shakki.check(game.tree, grammar=WITH_A_LAMBDA), copy.deepcopy(made):
            assert edit(with_it) == edit(made) == edit(copy.copy(made))


def test_without_its_grammar_a_game_does_not_guess_at_a_rule():
    made = Game.new("A", "B", {}, grammar=WITH_A_LAMBDA)
    text = dumps(made).replace("END", "SQS03a1,END")
    game = loads(text, grammar=WITH_A_LAMBDA)
    unknown = ChunkType("SQS", list, grammar.square.many())
    assert game.find(unknown) == ["a1"]
    with pytest.raises(UnwritableError, match="does not have the grammar"):
        pickle.loads(pickle.dumps(game)).find(unknown)


def test_another_chunk_type_may_not_leave_a_record_that_no_grammar_loads():
    plain, rated = loads(SHORT), RATING.game()
    for edit in (
        lambda: plain.replace(RATED, rated.white),
        lambda: rated.replace(ChunkType("PLR", Player, grammar.plr_data), plain.white),
        lambda: CLOCK.game().add(ChunkType("CLK", str, rest), "junk"),
    ):
        with pytest.raises(UnwritableError, match="so no grammar could load the result"):
            edit()


def test_another_chunk_type_that_reads_every_chunk_of_its_tag_takes_over():
    maybe_rated = seq(grammar.plr_data, (string("/") >> digits(4)).optional(0))
    players = ChunkType("PLR", RatedPlayer, maybe_rated.combine(rating.make_rated))
    game = loads(SHORT).replace(players, RATING.game().white).move("d3", "d4")
    assert game.black.rating == 0
    assert dumps(game) == record(BLACK, "PLR15V5LauriKd4/1500")
    newer = ChunkType("CLK", int, digits(2))
    assert dumps(CLOCK.game().replace(newer, 5).add(newer, 6)).endswith("CLK0205CLK0206END00")


def test_another_chunk_type_that_the_grammar_can_read_changes_no_grammar():
    length = ChunkType("CMT", int, regex("x*").map(len), lambda count: "x" * count)
    game = loads(SHORT).add_comment("a").add(length, 2).add_comment("b")
    assert game.comments == ("a", "xx", "b")


def test_new_does_not_print_what_the_grammar_would_reject(cli):
    Path("picky.py").write_text(
        "from shakki_grammar import *\n"
        "grammar = SHAKKI.with_rule(lambda file: [Diagnostic('never', 'no', file.span)])"
    )
    run = cli("new", "--white", "A", "--black", "B", "--grammar", "picky:grammar")
    assert run.status == 2
    assert run.out == ""
    assert "would reject" in run.err


def test_the_advice_on_a_declined_player_does_not_take_its_rating_for_a_chunk():
    text = RATING.text().replace("Lauri", "Jo")
    assert shakki.diagnose(text, grammar=rating.grammar)[0].help == "change the size to 12"


@each_example
def test_json_keeps_it(example):
    text = convert.to_json(pickle.loads(pickle.dumps(example.game())))
    assert json.loads(text)["chunks"][0]["name"] == "Marko"
    game = convert.from_json(text, grammar=example.grammar)
    assert dumps(game.remove("b3")) == example.text(pieces="Ka4")
    plain = convert.from_json(convert.to_json(loads(SHORT)), grammar=example.grammar)
    assert dumps(plain) == dumps(loads(SHORT), grammar=example.grammar)


def test_json_is_not_read_as_something_else():
    text = convert.to_json(RATING.game())
    with pytest.raises(shakki.FormatError, match="read this with the grammar that wrote it"):
        convert.from_json(text)
    with pytest.raises(shakki.FormatError, match="the same color, name and pieces"):
        convert.from_json(text.replace('"Marko"', '"Eero"'), grammar=rating.grammar)


@posix_only("sh and sed")
@each_example
def test_edit_keeps_it(example, cli, monkeypatch):
    name = LONG_NAME if example is LONG else "Eero"
    monkeypatch.setenv("VISUAL", f"sed -i -e 's/Marko/{name}/' -e s/b3/b5/")
    Path("file").write_text(example.text(), "utf-8")
    assert cli("edit", "file", example.option).status == 0
    assert Path("file").read_text("utf-8") == example.text(name, "Ka4b5")


@each_example
def test_fix_repairs_a_size(example):
    text = example.text(more="CMT02hi")
    for stale in text.replace("b3", "b3c4"), text.replace("hi", "hello"):
        meant = example.text(pieces="Ka4b3c4", more="CMT02hi")
        meant = meant if "c4" in stale else text.replace("02hi", "05hello")
        assert shakki.fix(stale, grammar=example.grammar).text == meant


@pytest.mark.parametrize("example", [LONG, RATING], ids=["long names", "rating"])
@pytest.mark.parametrize("name", ["Eero", "Ee", "Marko Polo"])
def test_fix_declines_a_rename_that_it_cannot_follow(example, name):
    # With its old length, Eero would include the king's letter, and the king would be a pawn.
    with pytest.raises(shakki.CorruptedChessFileError):
        shakki.fix(example.text().replace("Marko", name), grammar=example.grammar)


@pytest.mark.parametrize(
    ("replacement", "stale"),
    [
        ({"plr_data": parsy.Parser(grammar.plr_data)}, SHORT.replace("c3", "")),
        ({"name": regex(".{6}")}, SHORT.replace("5Marko", "5Mark")),
        ({"plr_data": rating.rated_player}, RATING.text().replace("Lauri", "Marisa1")),
    ],
)
def test_fix_declines_where_it_cannot_be_sure_of_the_name(replacement, stale):
    with pytest.raises(shakki.CorruptedChessFileError):
        shakki.fix(stale, grammar=SHAKKI.with_syntax(**replacement))


@pytest.mark.parametrize("example", [LONG, RATING], ids=["long names", "rating"])
def test_fix_does_not_take_the_end_of_a_new_name_for_a_pawn(example):
    with pytest.raises(shakki.CorruptedChessFileError):
        shakki.fix(example.text().replace("Marko", "Markoe2"), grammar=example.grammar)


def test_fix_trusts_a_name_that_has_an_end_mark():
    own = SHAKKI.with_syntax(name=regex("[^;]+") << string(";"))
    mended = shakki.fix(record("PLR07MAnna1;Ke1", "PLR03VB;"), grammar=own).text
    assert mended == record("PLR10MAnna1;Ke1", "PLR03VB;")


def test_json_does_not_give_a_default_to_a_player_who_had_none():
    maybe_rated = seq(grammar.plr_data, (string("/") >> digits(4)).optional())
    players = ChunkType("PLR", RatedPlayer, maybe_rated.combine(rating.make_rated))
    own = SHAKKI.with_chunk(players, replace=True)
    text = convert.to_json(loads(SHORT, grammar=own))
    assert dumps(convert.from_json(text, grammar=own)) == SHORT


def test_a_comment_of_a_users_own_class_keeps_its_data():
    @dataclass(frozen=True)
    class Signed(shakki.Comment):
        author: str

    signed = ChunkType("CMT", Signed, seq(regex("[^/]*"), string("/") >> rest).combine(Signed))
    game = loads(SHORT, grammar=SHAKKI.with_chunk(signed, replace=True)).add_comment("hi/Aino")
    game = loads(dumps(game), grammar=SHAKKI.with_chunk(signed, replace=True))
    assert (
        game.comments == loads(dumps(game, grammar=CHESS), grammar=CHESS).comments == ("hi/Aino",)
    )


def test_placements_of_the_wrong_shape_are_reported():
    players = seq(grammar.color, grammar.name, grammar.piece.many().map(tuple)).combine(Player)
    with pytest.raises(TypeError, match=r"a \(square, Piece\) pair"):
        loads(SHORT, grammar=SHAKKI.with_syntax(plr_data=players))


def test_the_readable_format_keeps_a_long_name():
    game = LONG.game().rename("black", LONG_NAME)
    text = readable.dumps(game)
    assert dumps(readable.loads(text, grammar=long_names.grammar)) == LONG.text(LONG_NAME)
    assert convert.full_names(readable.loads(text)) == ("Lauri", LONG_NAME)


def test_what_cannot_hold_a_rating_says_so(cli):
    for write in readable.dumps, lambda game: dumps(game, grammar=CHESS):
        with pytest.raises(UnwritableError, match="cannot hold a player's rating"):
            write(RATING.game())
    for target in "readable", "fen", "epd", "pgn":
        run = cli("convert", "-", "--to", target, RATING.option, stdin=RATING.text())
        assert run.status == 0, target
        assert run.err.count("cannot hold a player's rating") == 1, target
    run = cli("convert", "-", "--to", "shakki", RATING.option, stdin=RATING.text())
    assert run.out == f"{RATING.text()}\n"
    assert run.err == ""
    english = cli("convert", "-", "--to", "chess", RATING.option, stdin=RATING.text()).out
    assert cli("convert", "-", "--to", "shakki", RATING.option, stdin=english).out == run.out


def test_a_default_is_no_loss():
    game = loads(dumps(loads(SHORT), grammar=rating.grammar), grammar=rating.grammar)
    assert game.white.rating == 0
    assert dumps(game, grammar=CHESS) == ENGLISH


@each_example
def test_the_commands_write_in_the_grammar(example, cli):
    texts = [
        cli("new", "--white", "A", "--black", "B", example.option).out,
        cli(
            "convert", "-", "--to", "shakki", example.option, stdin=convert.to_json(loads(SHORT))
        ).out,
        cli("convert", "-", "--to", "shakki", example.option, stdin="8/8/8/8/8/8/8/K7 w").out,
        cli("generate", "--count=40", "--seed=1", example.option).out,
    ]
    for text in texts:
        assert text.startswith("SHAKKI")
        assert shakki.diagnose(text, grammar=example.grammar) == []


@pytest.mark.parametrize("own", [CHESS, long_names.grammar, rating.grammar])
@pytest.mark.parametrize("code", ["bad-color", "same-color", "bad-piece", "square-taken"])
def test_generate_makes_an_error_in_the_grammar(own, code):
    (text,) = conform.generate(1, 1, fault=code, grammar=own)
    assert [each.code for each in shakki.diagnose(text, grammar=own)] == [code]


def test_generate_says_when_the_grammar_rejects_all_that_it_can_make(cli, monkeypatch):
    monkeypatch.setattr(conform.generating, "_MAX_TRIES", 5)
    run = cli("generate", "--fault=bad-name", LONG.option)
    assert run.status == 2
    assert "no record with only the error bad-name" in run.err
    with pytest.raises(ValueError, match=r"no record that is valid.*defaults"):
        next(conform.generate(1, grammar=WITH_AGES))


def test_a_rating_is_changed_by_replacing_its_player():
    game = RATING.game()
    changed = game.replace(RATED, replace(game.white, rating=1501)).remove("b3")
    assert dumps(changed) == RATING.text(pieces="Ka4").replace("/1500", "/1501")


def test_a_rating_goes_into_another_grammar_that_has_one():
    english = CHESS.with_chunk(RATED, replace=True)
    assert "B5MarkoKa4b3/1850" in dumps(RATING.game(), grammar=english)
    for both in (
        long_names.grammar.with_chunk(RATED, replace=True),
        rating.grammar.with_syntax(name=long_names.long_name),
    ):
        assert "M05MarkoKa4b3/1850" in dumps(RATING.game(), grammar=both)


def test_a_replaced_plr_data_may_return_a_subclass():
    own = SHAKKI.with_syntax(plr_data=rating.rated_player)
    assert dumps(loads(RATING.text(), grammar=own).remove("b3")) == RATING.text(pieces="Ka4")


def test_a_given_write_is_used_for_every_edit():
    def write(player):
        return SHAKKI.chunk_types["PLR"].write_data(player) + f"/{player.rating}"

    parser = parsy.seq(grammar.plr_data, parsy.regex("/([0-9]+)", group=1).map(int))
    players = ChunkType("PLR", RatedPlayer, parser.combine(rating.with_rating), write)
    own = SHAKKI.with_chunk(players, replace=True)
    assert dumps(loads(RATING.text(), grammar=own).remove("b3")) == RATING.text(pieces="Ka4")
    assert dumps(Game.new("A", "B", {}, grammar=own)).endswith("PLR05V1A/0PLR05M1B/0END00")


@dataclass(frozen=True)
class Aged(Player):
    age: int


def with_a_number(kind, field):
    def make(player, number):
        return kind(player.color, player.name, player.placements, number)

    both = invertible(make, lambda player: (player, getattr(player, field)))
    parser = seq(grammar.plr_data, string("/") >> digits(4)).combine(both)
    return SHAKKI.with_chunk(ChunkType("PLR", kind, parser), replace=True)


WITH_AGES = with_a_number(Aged, "age")


def test_a_field_with_no_default_is_not_made_up():
    with pytest.raises(UnwritableError, match="give its other fields defaults"):
        Game.new("A", "B", grammar=WITH_AGES)
    with pytest.raises(UnwritableError, match="give its other fields defaults"):
        dumps(loads(SHORT), grammar=WITH_AGES)
    with pytest.raises(shakki.CorruptedChessFileError, match="give its other fields defaults"):
        readable.loads(readable.dumps(loads(SHORT)), grammar=WITH_AGES)


@pytest.mark.parametrize("defaults", [(), (0,)])
def test_a_subclass_that_cannot_be_copied_is_not_edited(defaults):
    class ByHand(Player):
        def __init__(self, color, name, placements, rating):
            super().__init__(color, name, placements)
            object.__setattr__(self, "rating", rating)

    ByHand.__init__.__defaults__ = defaults
    game = loads(RATING.text(), grammar=with_a_number(ByHand, "rating"))
    with pytest.raises(UnwritableError, match="make it a dataclass"):
        game.remove("b3")


def test_dumps_does_not_write_what_the_grammar_would_reject():
    two_clocks = CLOCK.game().add(clock.CLOCK, clock.Clock(1, 2))
    for game, words in (
        (two_clocks, "only one clock"),
        (loads(SHORT.replace("END", "CLK01xEND")), "4 d"),
    ):
        with pytest.raises(UnwritableError, match=f"would reject this record: .*{words}"):
            dumps(game, grammar=clock.grammar)
    with pytest.raises(UnwritableError, match="a name must be text of 1 to 9 characters"):
        dumps(LONG.game().rename("black", LONG_NAME), grammar=SHAKKI)
    with pytest.raises(UnwritableError, match="a number from 01 to 40, not 41"):
        LONG.game().rename("black", "x" * 41)


@pytest.mark.parametrize(
    ("own", "piece", "code"),
    [
        (SHAKKI.with_syntax(square=regex("[a-j][0-9]+")), "Kj10", "bad-square"),
        (SHAKKI.with_syntax(king=string("X").result(shakki.Kind.DRAUGHT)), "Xa1", "bad-piece"),
    ],
)
def test_what_a_parser_accepts_and_no_board_holds_is_a_diagnostic(own, piece, code):
    (found,) = shakki.diagnose(record(chunk("PLR", f"M1Ab3{piece}"), "PLR03V1B"), grammar=own)
    assert found.code == code
    assert found.location.marked == piece


def test_a_parser_of_its_own_has_all_of_its_data_marked():
    def player(text):
        color = Color.WHITE if text[0] == "w" else Color.BLACK
        return Player(color, "A", ((text[1:], shakki.create_piece("king", color)),))

    own = SHAKKI.with_chunk(ChunkType("PLR", Player, rest.map(player), str), replace=True)
    found = shakki.diagnose(record("PLR04wj10", "PLR03wa1"), grammar=own)
    assert [(each.code, each.location.marked) for each in found] == [
        ("bad-square", "wj10"),
        ("same-color", "PLR03"),
    ]


def test_a_hand_built_tree_must_have_the_rating_of_its_data():
    tree = RATING.game().tree
    black, white = tree.chunks
    wrong = replace(black, value=replace(black.value, rating=1))
    with pytest.raises(shakki.CorruptedChessFileError, match="unwritable"):
        shakki.check(replace(tree, chunks=(wrong, white)), grammar=rating.grammar)


# A chunk that holds chunks.


@dataclass(frozen=True)
class Box:
    chunks: tuple


TEXT = ChunkType("TXT", str, rest, long=True)
KNOWS_TEXT = SHAKKI.with_chunk(TEXT)


def with_boxes(inner, **options):
    box = ChunkType("BOX", Box, inner.many().map(tuple).map(Box), **options)
    return box, KNOWS_TEXT.with_chunk(box)


@pytest.mark.parametrize("inner", [SHAKKI.chunk, grammar.chunk, parsy.Parser(SHAKKI.chunk)])
def test_an_error_inside_a_chunk_in_a_chunk_is_reported_at_its_place(inner):
    _, own = with_boxes(inner, write=str)
    text = record(BLACK, WHITE, chunk("BOX", "CMT02hiPLR06M1AHa4"))
    assert places(shakki.diagnose(text, grammar=own)) == [("bad-piece", text.index("Ha4"))]


def test_an_end_inside_a_chunk_is_not_the_end_of_the_record():
    _, own = with_boxes(SHAKKI.chunk)
    (found,) = shakki.diagnose(record(BLACK, WHITE, "BOX05END00"), grammar=own)
    assert found.code == "bad-chunk"
    assert found.location.marked == "E"


def test_a_grammars_chunk_fails_at_bad_data():
    with pytest.raises(parsy.ParseError, match="'H' is not a piece letter"):
        SHAKKI.chunk.parse("PLR06M1AHa4")


def test_a_grammars_chunk_stays_that_grammars():
    _, own = with_boxes(SHAKKI.chunk)
    box = own.with_syntax(name=long_names.long_name).chunk.parse("BOX08PLR03M1A").value
    assert box.chunks[0].value.name == "A"


def test_text_that_looks_like_a_full_chunk_does_not_hide_a_long_value():
    data = chunk("CMT", "TXT99") + chunk("CMT", "x" * 94) + chunk("TXT", "y")
    assert KNOWS_TEXT.chunk.many().parse(data)[-1].value == "y"


def test_a_long_value_is_read_after_other_text_in_a_chunk():
    chunks = (string("#") >> KNOWS_TEXT.chunk.many()).parse(f"#TXT99{'x' * 99}TXT01yTXT01z")
    assert [each.value for each in chunks if each.value is not CONTINUED] == ["x" * 99 + "y", "z"]


def test_a_grammar_with_a_chunk_inside_itself_can_be_pickled():
    inner = shakki.combinators.forward_declaration()
    _, own = with_boxes(inner)
    inner.become(own.chunk)
    (middle,) = pickle.loads(pickle.dumps(own)).chunk.parse("BOX12BOX07TXT02hi").value.chunks
    assert middle.value.chunks[0].value == "hi"


@pytest.mark.parametrize("after", ["", "CMT00"])
@pytest.mark.parametrize("length", [0, 98, 99, 250])
def test_a_long_value_is_read_inside_a_chunk(length, after):
    box, own = with_boxes(KNOWS_TEXT.chunk, long=True)
    inner = loads(SHORT).add(TEXT, "x" * length).add(TEXT, "y").tree.chunks[2:]
    left_open = KNOWS_TEXT.chunk.many().parse(f"TXT99{'z' * 99}{after}")
    text = dumps(loads(SHORT).add(box, Box((*inner, *left_open))))
    values = [each.value for each in loads(text, grammar=own).find(Box).chunks]
    assert [value for value in values if isinstance(value, str)] == ["x" * length, "y", "z" * 99]


def test_a_chunk_may_hold_chunks_of_its_own_type():
    inner = shakki.combinators.forward_declaration()
    box, own = with_boxes(inner)
    inner.become(own.chunk)
    game = loads(SHORT).add(box, Box((box.chunk(Box((TEXT.chunk("hi"),))),)))
    assert dumps(game).endswith("BOX12BOX07TXT02hiEND00")
    (middle,) = loads(dumps(game), grammar=own).find(Box).chunks
    assert middle.value.chunks[0].value == "hi"


def test_the_value_of_an_inner_chunk_must_match_its_data():
    box, _ = with_boxes(SHAKKI.chunk)
    stale = replace(SHAKKI.chunk.parse("CMT02hi"), value=shakki.Comment("changed"))
    with pytest.raises(UnwritableError, match=r"make a new chunk with ChunkType\.chunk"):
        box.chunk(Box((stale,)))


def test_removing_a_chunk_does_not_join_two_long_values():
    text = record(BLACK, WHITE, chunk("TXT", "x" * 99), "CMT00", "TXT01y")
    assert loads(text, grammar=KNOWS_TEXT).without("CMT").find_all(TEXT) == ("x" * 99, "y")
    with pytest.raises(UnwritableError, match="read as one long value"):
        loads(text).without("CMT")
    comments = record(BLACK, WHITE, chunk("CMT", "x" * 99), "TXT00", "CMT01y")
    assert loads(comments).without("TXT").comments == ("x" * 99, "y")


def test_the_rule_chunk_follows_a_replacement():
    _, own = with_boxes(grammar.chunk)
    box = own.with_syntax(name=long_names.long_name).chunk.parse("BOX09PLR04M01A").value
    assert box.chunks[0].value.name == "A"


@pytest.mark.parametrize("long", [False, True])
def test_fix_does_not_lift_a_chunk_out(long):
    _, own = with_boxes(SHAKKI.chunk, long=long)
    for stale in "BOX07CMT05hello", "BOX10CMT04hello", "BOX12CMT05hello":
        with pytest.raises(shakki.CorruptedChessFileError):
            shakki.fix(record(BLACK, stale, WHITE), grammar=own)
    valid = record(BLACK, "BOX10CMT05hello", WHITE)
    assert shakki.fix(valid.replace("PLR17", "PLR15"), grammar=own).text == valid
