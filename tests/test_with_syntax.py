"""Each rule can be used on its own, and those inside a chunk's data can be replaced."""

import ast
from pathlib import Path

import parsy
import pytest

import shakki_grammar as shakki
from shakki_grammar import CHESS, SHAKKI, ChunkType, Color, Comment, Kind, dumps, grammar, loads
from shakki_grammar import combinators as c
from shakki_grammar.combinators import digits, length_prefixed, regex, rest, run, seq, string
from shakki_grammar.extension.overrides import Overridable

from .manual.test_reference import ABNF
from .support import BLACK, ENGLISH, REMATCH, SHORT, WHITE, chunk, record

WITH_A_COMMA = grammar.square << string(",")
COMMAS = SHAKKI.with_syntax(square=WITH_A_COMMA)
LONG = SHAKKI.with_syntax(name=length_prefixed(digits(2, 1, 40), rest))


def test_each_rule_of_the_format_is_a_parser_in_the_module_and_in_a_grammar():
    names = {"any_" if rule == "any" else rule.replace("-", "_") for rule in ABNF[0]}
    assert names == set(grammar.__all__) == set(vars(CHESS.syntax))
    for name in names:
        assert isinstance(getattr(grammar, name), parsy.Parser)
        assert isinstance(getattr(CHESS.syntax, name), parsy.Parser)


def test_the_only_functions_are_the_two_that_a_grammar_gives_its_own_parts():
    nodes = ast.walk(ast.parse(Path(grammar.__file__).read_text("utf-8")))
    functions = [node for node in nodes if isinstance(node, ast.FunctionDef | ast.Lambda)]
    assert [function.name for function in functions] == [
        "build_chunk_parser",
        "build_record_parser",
    ]


def test_a_rule_is_finnish_and_a_grammar_has_its_own_version():
    assert grammar.piece.many().parse("Ra4b3") == [(Kind.KNIGHT, "a4"), (Kind.PAWN, "b3")]
    assert CHESS.syntax.piece.parse("Ra4") == (Kind.ROOK, "a4")
    assert COMMAS.syntax.piece.parse("Ra4,") == (Kind.KNIGHT, "a4")
    assert grammar.file.parse(f"{REMATCH}\n") == shakki.parse(REMATCH)


def parse_error(parser, text):
    with pytest.raises(shakki.FormatError) as caught:
        run(parser, text)
    (found,) = caught.value.diagnostics
    return found


FINNISH_LETTERS = (
    "use K (king), D (queen), T (rook), L (bishop), R (knight), or no letter for a pawn"
)


@pytest.mark.parametrize(
    ("parser", "text", "code", "at", "help"),
    [
        (grammar.piece.many(), "Ka4Hb3", "bad-piece", 3, FINNISH_LETTERS),
        (parsy.seq(grammar.piece, grammar.piece), "Ka4Xb3", "bad-piece", 3, FINNISH_LETTERS),
        (CHESS.syntax.piece.many(), "Ka4Tb3", "bad-piece", 3, "here it is R"),
        (grammar.piece.until(string(";")), "Ka4Xb3", "bad-piece", 3, FINNISH_LETTERS),
        (length_prefixed(digits(1), grammar.square), "2A4", "bad-square", 1, "write a4"),
        (grammar.plr_data, "v1A", "bad-color", 0, "write V"),
        (grammar.date, "3201", "bad-date", 0, "DDMMYYYY"),
        (CHESS.syntax.header, "SHAKKI12", "bad-magic", 0, "grammar=SHAKKI"),
        (grammar.record, SHORT.replace("Ka4", "Xa4"), "bad-piece", 28, FINNISH_LETTERS),
        (grammar.record, SHORT[:-3], "truncated", len(SHORT) - 3, "may be truncated"),
    ],
)
def test_a_rule_keeps_its_code_and_help(parser, text, code, at, help):
    found = parse_error(parser, text)
    assert found.code == code
    assert found.span.start == at
    assert help in found.help


def test_only_a_players_data_has_an_owner():
    assert parse_error(grammar.plr_data, "M4AinoXa4").label == "in Aino's pieces"
    assert parse_error(seq(digits(1), grammar.piece), "1Xa4").label is None


def test_a_users_own_code_or_label_is_not_taken_for_a_built_in_one():
    assert parse_error(c.coded(grammar.square, "bad-move", "m"), "x").code == "bad-move"
    assert parse_error(regex("a").desc("name"), "x").code == "bad-syntax"
    assert parse_error(grammar.tag, "").code == "bad-syntax"


def test_a_message_lists_the_alternatives():
    found = parse_error(grammar.piece.many() << string(";"), "a4!")
    assert found.message == "expected a square or ';', but found '!'"


def players(black, white):
    return record(chunk("PLR", black), chunk("PLR", white))


@pytest.mark.parametrize(
    ("replacements", "black", "white"),
    [
        ({"square": WITH_A_COMMA}, "M5MarkoKa4,b3,Ta6,c3,", "V5LauriKd3,Rf1,"),
        ({"name": regex("[^;]+") << string(";")}, "MMarko;Ka4b3Ta6c3", "VLauri;Kd3Rf1"),
        ({"king": string("♔").result(Kind.KING)}, "M5Marko♔a4b3Ta6c3", "V5Lauri♔d3Rf1"),
        ({"black": string("musta ").result(Color.BLACK)}, "musta 5MarkoKa4b3Ta6c3", WHITE[5:]),
        ({"piece": CHESS.syntax.piece}, "M5MarkoKa4b3Ra6c3", "V5LauriKd3Nf1"),
        (
            {"rook": CHESS.syntax.rook, "knight": CHESS.syntax.knight},
            "M5MarkoKa4b3Ra6c3",
            "V5LauriKd3Nf1",
        ),
        ({"plr_data": string("<") >> grammar.plr_data}, f"<{BLACK[5:]}", f"<{WHITE[5:]}"),
        (
            {"piece": string(" ") >> grammar.piece, "square": string("@") >> grammar.square},
            "M5Marko K@a4 @b3 T@a6 @c3",
            "V5Lauri K@d3 R@f1",
        ),
    ],
)
def test_a_replaced_rule_is_read_and_written_wherever_it_is_used(replacements, black, white):
    own = SHAKKI.with_syntax(**replacements)
    assert dumps(loads(SHORT), grammar=own) == players(black, white)
    assert dumps(loads(players(black, white), grammar=own), grammar=CHESS) == ENGLISH
    assert dumps(loads(SHORT)) == SHORT


@pytest.mark.parametrize("name", Overridable.__annotations__)
def test_each_rule_inside_a_chunk_can_be_replaced(name):
    own = CHESS.with_syntax(**{name: string("_") >> getattr(grammar, name)})
    game = shakki.Game.new("A", "B", "kqrb4/8/8/8/8/8/8/NP6", grammar=own).add_comment("hi")
    assert "_" in dumps(game)
    assert loads(dumps(game), grammar=own).comments == ("hi",)
    plain = shakki.Game.new("A", "B", game.board, grammar=CHESS).add_comment("hi")
    assert dumps(loads(dumps(game), grammar=own), grammar=CHESS) == dumps(plain)
    assert [each.data.replace("_", "") for each in game.tree.chunks] == [
        each.data for each in plain.tree.chunks
    ]


@pytest.mark.parametrize("before", [grammar.square, COMMAS.syntax.square])
def test_a_second_replacement_builds_on_the_first(before):
    own = COMMAS.with_syntax(square=before << string(";"))
    assert c.write(own.syntax.piece, (Kind.KING, "a4")) == "Ka4,;"
    assert "Kd3,;Rf1,;" in dumps(loads(SHORT), grammar=own)


@pytest.mark.parametrize("square", [grammar.square, WITH_A_COMMA, COMMAS.syntax.square])
def test_a_rule_is_replaced_once_in_a_users_chunk_in_either_order(square):
    squares = ChunkType("SQR", list, square.many())
    first = SHAKKI.with_chunk(squares).with_syntax(square=WITH_A_COMMA)
    for own in first, COMMAS.with_chunk(squares):
        game = shakki.Game.new("A", "B", {}, grammar=own).add(squares, ["a1", "b2"])
        assert dumps(game).endswith("SQR06a1,b2,END00")
        assert loads(dumps(game), grammar=own).find(squares) == ["a1", "b2"]


def test_a_users_chunk_is_written_again_for_another_grammar():
    squares = ChunkType("SQR", list, grammar.square.many(), long=True)
    game = loads(SHORT).add(squares, ["a1"] * 40).add(squares, ["b2"])
    text = dumps(game, grammar=COMMAS.with_chunk(squares))
    assert loads(text, grammar=COMMAS).find_all(squares) == (["a1"] * 40, ["b2"])


def test_a_replacement_reaches_into_a_parser_that_is_inside_itself_and_into_a_switch():
    tree = c.forward_declaration()
    tree.become(c.switch(c.any_char, {"(": tree.many() << string(")"), ".": grammar.square}))
    own = COMMAS.with_chunk(ChunkType("TRE", list, tree, write=str))
    assert own.chunk.parse(chunk("TRE", "(.a1,(.b2,))")).value == ["a1", ["b2"]]


def test_a_replacement_does_not_reach_into_another_grammars_chunk():
    both = ChunkType("TWO", list, seq(grammar.square, SHAKKI.chunk))
    square, player = COMMAS.with_chunk(both).chunk.parse(chunk("TWO", "a1,PLR05M1Ab2")).value
    assert (square, list(player.value.pieces)) == ("a1", ["b2"])


def test_the_default_grammar_is_the_module_itself():
    assert SHAKKI.sub_grammars["PLR"] is grammar.plr_data


def test_only_players_follow_the_dialect():
    piece = ChunkType("PCE", tuple, grammar.piece)
    assert CHESS.with_chunk(piece).chunk.parse("PCE03Ra1").value == (Kind.KNIGHT, "a1")


@pytest.mark.parametrize("name", sorted(set(grammar.__all__) - set(Overridable.__annotations__)))
def test_the_header_the_date_and_the_frame_cannot_be_replaced(name):
    with pytest.raises(TypeError, match="to skip chunks and split files"):
        SHAKKI.with_syntax(**{name: rest})


def test_mistakes_are_reported():
    with pytest.raises(TypeError, match=r"sqare is not a rule of CMT or PLR.*choose from.*square"):
        SHAKKI.with_syntax(sqare=rest)
    with pytest.raises(TypeError, match=r"must be a parsy\.Parser"):
        SHAKKI.with_syntax(name="[a-z]+")
    with pytest.raises(ValueError, match="knight and rook use each other's rules"):
        SHAKKI.with_syntax(rook=grammar.knight, knight=grammar.rook)
    with pytest.raises(TypeError, match="a rule returned 'K' where a Color or a Kind is needed"):
        loads(SHORT, grammar=SHAKKI.with_syntax(king=string("K")))
    with pytest.raises(ValueError, match="replacing name would change nothing"):
        SHAKKI.with_syntax(plr_data=parsy.alt(grammar.plr_data), name=rest)


def test_a_replacement_that_cannot_be_written_still_reads():
    own = SHAKKI.with_syntax(square=regex("[a-hA-H][1-8]").map(str.lower))
    game = loads(SHORT.replace("b3", "B3"), grammar=own)
    assert "b3" in game.board
    with pytest.raises(shakki.UnwritableError, match=r"cannot write PLR: .*invertible\(lower"):
        game.remove("b3")


def test_a_comment_must_suit_the_grammar():
    length = ChunkType("CMT", int, regex("x*").map(len), lambda count: "x" * count)
    game = loads(SHORT, grammar=SHAKKI.with_chunk(length, replace=True))
    assert game.add_comment("xx").comments == ("xx",)
    with pytest.raises(shakki.UnwritableError, match="CMT rejects 'y'"):
        game.add_comment("y")
    hashed = SHAKKI.with_syntax(cmt_data=string("#") >> rest.map(Comment))
    assert dumps(loads(SHORT, grammar=hashed).add_comment("y")).endswith("CMT02#yEND00")


WORDS = SHAKKI.with_syntax(color=c.from_enum(Color).desc("black or white"))
X_FOR_A_QUEEN = SHAKKI.with_syntax(queen=string("X").result(Kind.QUEEN))
ONLY_READ = SHAKKI.with_syntax(
    black=parsy.string("M").result(Color.BLACK), king=parsy.string("K").result(Kind.KING)
)


@pytest.mark.parametrize(
    ("own", "black", "white", "expected"),
    [
        (LONG, "M11Aino-MaijaXXa4", "V01B", ("bad-piece", "X", "in Aino-MaijaX's pieces", "use K")),
        (LONG, "M03Marko", "V01B", ("bad-square", "ko", "in Mar's pieces", "read as 'Mar'")),
        (LONG, "M41", "V01B", ("bad-chunk", "4", None, None)),
        (COMMAS, "M1Aa4b3,", "V1B", ("bad-chunk", "b", None, None)),
        (COMMAS, "M1Aa4,,", "V1B", ("bad-square", ",", "in A's pieces", "a square is")),
        (COMMAS, "M1AKa4,b3,", "V1Bc1,Ta4,", ("square-taken", "Ta4,", "B's rook", "move or")),
        (WORDS, "black1A", "black1B", ("same-color", "PLR07black", None, "with white for white")),
        (X_FOR_A_QUEEN, "M1AQa4", "V1B", ("bad-piece", "Q", "in A's pieces", "here it is X")),
        (X_FOR_A_QUEEN, "M1AZa4", "V1B", ("bad-piece", "Z", "in A's pieces", "X (queen)")),
        (ONLY_READ, "M1AXa4", "V1B", ("bad-piece", "X", "in A's pieces", None)),
        (ONLY_READ, "X1A", "V1B", ("bad-color", "X", None, None)),
    ],
)
def test_messages_follow_the_grammar(own, black, white, expected):
    (found,) = shakki.diagnose(players(black, white), grammar=own)
    *rest_of_it, help = expected
    assert [found.code, found.location.marked, found.label] == rest_of_it
    assert help in found.help if help else found.help is None


@pytest.mark.parametrize(
    "own",
    [
        CHESS.with_syntax(piece=SHAKKI.syntax.piece),
        CHESS.with_syntax(knight=SHAKKI.syntax.knight, rook=SHAKKI.syntax.rook),
        CHESS.with_chunk(ChunkType("PLR", shakki.Player, CHESS.syntax.plr_data), replace=True)
        .with_syntax(knight=SHAKKI.syntax.knight, rook=SHAKKI.syntax.rook),
    ],
)  # fmt: skip
def test_a_grammars_own_rule_keeps_its_letters_in_another_dialect(own):
    game = loads("CHESS01205072001PLR06B1ARa1PLR03W1BEND00", grammar=own)
    assert game.board["a1"].kind is Kind.KNIGHT


def test_a_function_in_a_replacement_is_called_at_every_parse():
    squares = {"a4": "a4"}
    own = SHAKKI.with_syntax(square=grammar.square.map(squares.get))
    assert list(loads(players("M1AKa4", "V1B"), grammar=own).board) == ["a4"]
    squares["a4"] = "a5"
    assert list(loads(players("M1AKa4", "V1B"), grammar=own).board) == ["a5"]


def test_a_letter_that_an_earlier_one_hides_gets_a_message():
    own = SHAKKI.with_syntax(knight=string("Kt").result(Kind.KNIGHT))
    (found,) = shakki.diagnose(players("M1AHa4", "V1B"), grammar=own)
    assert (found.code, "knight" in found.help) == ("bad-piece", False)
    with pytest.raises(shakki.UnwritableError, match="its own parser rejects"):
        dumps(loads(SHORT), grammar=own)


def test_a_separator_that_the_grammar_allows_is_not_called_wrong():
    own = SHAKKI.with_syntax(piece=grammar.piece << string(",").optional())
    (found,) = shakki.diagnose(players("M1Aa4,,a5", "V1B"), grammar=own)
    assert found.help.startswith("a square is")


@pytest.mark.parametrize(
    ("rule", "text", "code", "help"),
    [
        (grammar.color, "X", "bad-color", "M for black or V for white"),
        (grammar.size, "x1", "bad-size", "a size such as 07"),
        (grammar.end, "END01", "bad-end", "has no data"),
        (grammar.end, "EXD00", "missing-end", None),
        (grammar.day, "32", "bad-date", None),
    ],
)
def test_a_rule_keeps_its_code_inside_a_parser_that_hides_it(rule, text, code, help):
    found = parse_error(parsy.Parser(rule), text)
    assert found.code == code
    assert help in found.help if help else found.help is None
