"""A writer is derived from a parser."""

import pickle
import re
from dataclasses import dataclass

import parsy
import pytest
from hypothesis import given, settings

from shakki_grammar import CHESS, ChunkType, Color, Kind, UnwritableError, grammar, parse
from shakki_grammar import combinators as c
from shakki_grammar.combinators import digits, invertible, regex, rest, seq, string, write
from shakki_grammar.combinators.constructors import tabled_many

from ..strategies import games
from ..support import ENGLISH, REMATCH, share, slow
from . import random_parsers as random
from .random_parsers import OURS, Box, Pair, Side, built, endless


@pytest.mark.parametrize("examples", [200, slow(600)])
def test_what_write_returns_parses_back_equal(examples):
    outcomes = []

    @settings(max_examples=examples)
    @given(random.sources(random.WRITABLE_LEAVES, random.WRITABLE_STEPS))
    def check(source):
        parser = built(source, OURS)
        try:
            results = [parser(text, 0) for text in random.SOME_TEXTS]
            outcomes.extend(written(parser, each.value) for each in results if each.status)
        except RuntimeError as error:
            assert "forever" in str(error)
            outcomes.append("endless")

    check()
    assert share(outcomes, "written") > 0.95


def written(parser, value):
    try:
        text = write(parser, value)
    except UnwritableError as error:
        # A value that the parser returned is rejected only if its text is ambiguous.
        assert str(error).startswith(("the writer wrote", "the keys")), value
        return "rejected"
    assert parser.parse(text) == value
    return "written"


@given(games())
def test_each_rule_writes_a_game_as_it_was_read(game):
    syntax = CHESS.syntax if game.tree.dialect == CHESS.dialect else grammar
    for chunk in game.tree.chunks:
        assert write(syntax.chunk, chunk) == game.tree.source[chunk.span.start : chunk.span.end]
        if chunk.tag == "PLR":
            assert write(syntax.plr_data, chunk.value) == chunk.data


@dataclass(frozen=True)
class Clock:
    white: int
    black: int = 0


def boxes():
    nested = parsy.forward_declaration()
    nested.become(digits(1) | (string("(") >> nested << string(")")).map(Box))
    return nested


def lists():
    nested = c.forward_declaration()
    nested.become(digits(1) | string("(") >> nested.sep_by(string(",")) << string(")"))
    return nested


def redundant_brackets():
    nested = c.forward_declaration()
    nested.become(digits(1) | string("(") >> nested << string(")"))
    return nested


@pytest.mark.parametrize(
    ("parser", "value", "text"),
    [
        (seq(digits(4), string(":") >> digits(4)).combine(Clock), Clock(300, 5), "0300:0005"),
        (digits(1).map(Clock), Clock(3), "3"),
        (seq(digits(1)).combine(Clock), Clock(3), "3"),
        (seq(black=digits(1), white=digits(1)).combine_dict(Clock), Clock(1, 2), "21"),
        (digits(1).times(2).combine(Pair), Pair(1, 2), "12"),
        (regex("-?[0-9]+").map(int).sep_by(regex(r"\s+")).map(tuple), (1, -20), "1 -20"),
        (c.length_prefixed(digits(2), rest), "a\nb", "03a\nb"),
        (c.one_of({"y": True, "n": False}).many(), [False, True], "ny"),
        (regex("-?[0-9]{3}").map(int), -7, "-007"),
        (regex("[a-z]+").sep_by(regex(r"\s*")), ["a", "b"], "a b"),
        (digits(1).sep_by(string(",").optional()), [1, 2], "1,2"),
        (c.one_of({"0": 0, "F": False}), False, "F"),
        (string("0").result(0) | string("F").result(False), False, "F"),
        (string("0").result(0) | string("1").result(1), False, "0"),
        (digits(1) | digits(2), 7, "7"),
        (digits(2) | digits(1), 7, "07"),
        (digits(1).optional(), None, ""),
        (digits(1).optional(0), 0, "0"),
        (rest.map(invertible(float, str)), 0.5, "0.5"),
        (regex("[A-Za-z]+").map(invertible(str.swapcase, str)).optional(), None, ""),
        (c.from_enum(Color), Color.BLACK, "black"),
        (seq(regex("[a-z]+(?=;)") | string("-"), rest), ["a", ";"], "a;"),
        (regex(r"\[") >> digits(1) << regex(r"\s*") << c.eof, 1, "[1"),
        (c.char_from("+-") >> c.one_of({"a": 1, "b": 1}) >> rest, "", "+a"),
        ((string("-").desc("a dash") * 2 >> string("x").times(0)).result(1), 1, "--"),
        (c.alt(regex("[a-z]"), string(";")) >> rest, "x", ";x"),
        (digits(1).sep_by(regex(r"\s*[,;]\s*") << string("!").optional()), [1, 2], "1,2"),
        (regex(r"v\.\t+[\s-]?(?!0)") >> digits(1), 1, "v.\t1"),
        (lists(), [1, [2, []]], "(1,(2,()))"),
        (boxes(), Box(Box(3)), "((3))"),
        (grammar.piece.many(), [(Kind.KING, "a4"), (Kind.PAWN, "b3")], "Ka4b3"),
        (CHESS.syntax.piece, (Kind.ROOK, "a1"), "Ra1"),
        (CHESS.syntax.header, 12, "CHESS012"),
        (grammar.file, parse(f" {REMATCH}\n"), REMATCH),
        (CHESS.syntax.file, parse(ENGLISH, grammar=CHESS), ENGLISH),
    ],
)
def test_the_text_of_a_value(parser, value, text):
    assert write(parser, value) == text


@pytest.mark.parametrize(
    ("parser", "value", "message"),
    [
        (digits(2), 100, "expected 2 digits, not 100"),
        (digits(2, 1, 12), 13, "expected a number from 01 to 12, not 13"),
        (digits(2), "12", "expected 2 digits, not '12'"),
        (regex("[a-z]+"), "aB", "expected '[a-z]+', not 'aB'"),
        (regex("a*"), "b", "expected other text, not 'b'"),
        (rest, 5, "expected text, not 5"),
        (regex("[0-9]").map(int), 10, "expected '[0-9]', not '10'"),
        (digits(1).optional(), "x", "expected a digit or None, not 'x'"),
        (seq(digits(1), rest), [1], "expected 2 values, not [1]"),
        (seq(a=rest), {"b": ""}, "expected a dict of ['a'], not {'b': ''}"),
        (digits(1).many(), 5, "expected a list, not 5"),
        (digits(1).at_least(1), [], "expected a list of at least 1, not []"),
        (digits(1).at_most(1), [1, 2], "expected a list of at most 1, not [1, 2]"),
        (digits(1).map(Box) | rest, Box(10), "expected a digit, not 10"),
        (rest.map(int), "1", "'1' cannot be taken apart: it is not a whole number"),
        (rest.times(1).map(tuple), [""], "[''] cannot be taken apart: it is not a tuple"),
        (c.alt(rest.map(Box)), 1, "1 cannot be taken apart: it is not a Box"),
        (c.alt(), 1, "expected no value, not 1"),
        (c.fault("bad-test", "something else"), 1, "expected something else, not 1"),
        (grammar.square, "i9", "expected square, not 'i9'"),
        (redundant_brackets(), "x", "expected a digit, not 'x'"),
        (
            c.length_prefixed(digits(1, 0, 1), rest),
            "ab",
            "'ab' has a length that cannot be written: expected a number from 0 to 1, not 2",
        ),
        (
            seq(rest, string("!")),
            ["a", "!"],
            "the writer wrote 'a!', which its own parser rejects: expected '!', but found nothing",
        ),
        (
            digits(1).map(Clock),
            Clock(1, 2),
            "the writer wrote Clock(white=1, black=2) as '1', "
            "which reads back as Clock(white=1, black=0)",
        ),
    ],
)
def test_a_value_that_has_no_text_is_rejected(parser, value, message):
    with pytest.raises(UnwritableError) as raised:
        write(parser, value)
    assert str(raised.value) == message


WORD = regex("[a-z]+")
SPACES = regex(r"\s*")
PAIR = seq(WORD << string("="), digits(1))
QUOTED = string("\\") >> c.one_of({'"': '"', "n": "\n"}) | regex(r'[^"\\\n]')
COMMAS = grammar.square << string(",")


@pytest.mark.parametrize(
    ("parser", "text"),
    [
        (c.switch(c.letter, {"n": digits(2), "w": WORD}).sep_by(string(",")), "n07,wab"),
        (c.switch(digits(2), {1: digits(1), 2: WORD}, default=rest.map(float)), "02ab"),
        (c.switch(c.peek(c.any_char), {"0": digits(2)}, default=WORD).many(), "07ab"),
        (c.counted(digits(2), seq(grammar.square, digits(1))), "02e41e52"),
        (c.counted(digits(1), PAIR).map(dict), "2b=1a=2"),
        (c.counted(digits(1), c.letter).concat(), "2ab"),
        (c.validated(WORD, lambda word: word != "a", "not a") | string("!") >> WORD, "!a"),
        (c.switch(c.letter, {"n": digits(1), "b": c.one_of({"y": True})}).many(), "byn1"),
        (WORD.map(Side), "ab"),
        (WORD.map({"a": 1, "b": 2}.get), "b"),
        (PAIR.sep_by(string(";")).map(dict), "b=1;a=2"),
        (PAIR.combine(Pair).many().map(dict), "b=1a=2"),
        (seq(WORD << string("="), regex(".*") << SPACES).many(), "a=x\nb=y\n"),
        (regex(r"(?i)to\b") >> SPACES >> WORD << regex(r"\$\s*$"), "to a$"),
        (seq(WORD.tag("w"), digits(1).tag("n")).map(dict), "a1"),
        (WORD.sep_by(string(",")).map(frozenset), "a,b,c,d,e"),
        (grammar.king.many().map(set), "K"),
        (regex("K?Q?k?q?").map(frozenset), "KQq"),
        (grammar.square + grammar.square, "e2e4"),
        (COMMAS + COMMAS + COMMAS, "e2,e4,e5,"),
        (seq(COMMAS, string("-"), COMMAS).concat(), "e2,-e4,"),
        ((c.letter.times(1) + (string(".") >> c.digit).many()).concat(), "a.1.2"),
        (digits(1).times(1) + (string(",") >> digits(2)).many(), "1,02,03"),
        ((string('"') >> QUOTED.many() << string('"')).concat(), r'"a\"b\nc"'),
        (c.letter.many().map("".join), "abc"),
        (c.any_char.until(string(";")).concat() << string(";"), "a b;"),
        (digits(1).until(string(";"), consume_other=True), "12;"),
        ((WORD.tag("w") | digits(1).tag("n")).many(), "ab1c"),
        (seq(left=WORD, _sep=regex("=+"), right=digits(1)).combine_dict(Pair), "a=1"),
        (seq(left=WORD, _sep=string("="), right=digits(1)).desc("pair").combine_dict(dict), "a=1"),
        ((string("[") >> seq(content=WORD, _=SPACES) << string("]")).combine_dict(Box), "[a]"),
        (seq(WORD.tag("content"), string("!").tag(None)).combine_dict(Box), "a!"),
        (PAIR.sep_by(string(";")).combine_dict(Clock), "white=1;black=2"),
        ((WORD << SPACES).many(), "ab cd ef"),
        ((c.whitespace.optional() >> WORD).many(), "ab cd"),
        (seq(WORD << regex(r"\s*to\s*"), WORD), "a to b"),
        (seq(WORD << SPACES, digits(1) << regex("[+#]?")), "a1"),
        (c.length_prefixed(digits(1), (WORD << string(" ").many()).many()), "4a b "),
        (seq(regex(".{6}").map(str.rstrip), digits(1)), "ab    1"),
        (c.any_char.times(4).concat().map(str.lstrip), "  ab"),
        (regex("[ 1-9][ 0-9][0-9]").map(int), "  7"),
        (c.length_prefixed(c.success(4), WORD << SPACES), "ab  "),
        (c.length_prefixed(c.success(4), regex("[0-9]+").map(int)), "0042"),
        (seq(c.index, WORD, c.line_info), "ab"),
        (c.tokens("[0-9]", int), "12"),
    ],
)
def test_an_ordinary_idiom_writes_itself(parser, text):
    assert write(parser, parser.parse(text)) == text


def test_a_dict_is_written_in_the_order_of_its_parser():
    assert write(seq(w=WORD, n=digits(1)), {"n": 1, "w": "a"}) == "a1"


@pytest.mark.parametrize(
    ("parser", "value", "words"),
    [
        (c.counted(digits(1, 0, 1), WORD), ["a", "b"], "a length that cannot be written"),
        (c.validated(digits(1), bool, "more than 0"), 0, "expected more than 0, not 0"),
        (c.switch(c.letter, {"n": digits(1)}, default=WORD), "ab", "expected a digit, not 'ab'"),
        (c.switch(c.letter, {"w": digits(1), "b": digits(1)}), 3, "'w' and 'b' both give 3"),
        (
            c.switch(c.letter, {"c": digits(4), "m": string("#") >> digits(1)}),
            3,
            "'c' and 'm' both",
        ),
        (WORD.map(Side), "a", "it is not a Side"),
        (WORD.map({"a": 1}.get), 2, "it is not in the table"),
        (WORD.tag("w"), ("x", "a"), "does not have the tag 'w'"),
        (COMMAS + COMMAS, "e2e9", "cannot be split into the parts"),
        (digits(1) + digits(1), 3, "expected text or a list"),
        (COMMAS.many().concat(), "e2e9", "expected square, not 'e9'"),
        (regex(".{2}").map(str.rstrip), "abc", "expected '.{2}', not 'abc'"),
        (regex(".{2}").map(str.rstrip), "a ", "reads back as 'a'"),
        (c.length_prefixed(c.success(2), WORD), "abc", "at most 2 characters"),
        ((WORD << SPACES).many(), ["a", 1], "expected text, not 1"),
    ],
)
def test_an_idiom_rejects_what_would_not_read_back(parser, value, words):
    with pytest.raises(UnwritableError, match=re.escape(words)):
        write(parser, value)


def test_a_nested_value_is_not_tried_again_by_each_alternative():
    tried = []
    leaf = digits(1).map(invertible(abs, lambda value: tried.append(value) or value))
    nested = c.forward_declaration()
    items = nested.sep_by(string(","))
    nested.become(leaf | string("(") >> items << string(")") | string("[") >> items << string("]"))
    with pytest.raises(UnwritableError, match="not -1"):
        write(nested, [[[[[[[[-1]]]]]]]])
    assert tried.count(-1) <= 2


def test_the_table_of_pieces_takes_only_a_list():
    pieces = tabled_many(grammar.piece)
    with pytest.raises(UnwritableError, match="expected a list"):
        write(pieces, 5)
    with pytest.raises(UnwritableError, match="expected 2 values"):
        write(pieces, [[Kind.KING]])


@pytest.mark.parametrize(
    ("parser", "words"),
    [
        (rest.map(float), "map(float); give its inverse, as in invertible(float, inverse)"),
        (seq(rest).combine(lambda text: text), "combine(<lambda>)"),
        (seq(rest.tag("a"), rest).combine_dict(Box), "combine_dict(Box)"),
        (
            seq(_a=rest, content=rest).combine_dict(Box),
            "the step 'rest', whose text is thrown away",
        ),
        (rest.map({}.pop), "map(pop)"),
        (parsy.regex("a"), "one of parsy's own; import it from shakki_grammar.combinators"),
        (rest << parsy.string("a"), "one of parsy's own"),
        (rest.bind(string), "the step 'bind'"),
        (seq(rest, digits(1) >> rest).concat(), "thrown away"),
        (regex("(a)b", group=1), "the step 'regex group'"),
        (c.located(rest, max), "located(max)"),
        (rest.mark(), "the step 'mark'"),
        (c.located(rest, Box), "located(Box)"),
        (regex("[a-z]") >> rest, "regex('[a-z]'), whose text is thrown away; keep its value"),
        (rest << regex("(/[0-9]+)?"), "thrown away"),
        (rest << (string("/") >> digits(4)).optional(), "thrown away"),
        (c.char_from("12") >> rest, "thrown away"),
        (grammar.color >> grammar.square, "thrown away"),
        (c.one_of({"y": True, "n": False}) >> rest, "thrown away"),
        (digits(1) >> rest, "the step 'digits', whose text is thrown away"),
        ((digits(1) | rest) >> rest, "the step 'alt', whose text is thrown away"),
        (endless() >> rest, "thrown away"),
    ],
)
def test_a_step_that_cannot_be_undone_is_named_when_the_chunk_type_is_made(parser, words):
    with pytest.raises(TypeError) as mistake:
        ChunkType("ABC", object, parser)
    message = str(mistake.value)
    assert message.startswith("ABC cannot be written: there is no way to undo ")
    assert words in message
    assert message.endswith(", or pass write=")
    assert ChunkType("ABC", object, parser, write=str).write(1) == "1"


def test_a_forward_declaration_must_be_defined_before_it_writes():
    with pytest.raises(TypeError, match=r"call its become\(\) first"):
        write(c.forward_declaration(), 1)
    later = c.forward_declaration()
    chunk_type = ChunkType("NUM", int, later)
    with pytest.raises(TypeError, match=r"call its become\(\) first"):
        chunk_type.chunk(1)
    later.become(digits(1))
    assert chunk_type.chunk(1).data == "1"


@pytest.mark.parametrize("declare", [c.forward_declaration, parsy.forward_declaration])
def test_brackets_that_add_nothing_are_written_once(declare):
    nested = declare()
    nested.become(string("(") >> nested << string(")") | grammar.square)
    assert write(nested, "a1") == "(a1)"


def test_a_record_with_long_values_is_written():
    own = CHESS.with_chunk(ChunkType("TXT", str, rest, long=True))
    assert write(own.record, own.record.parse(ENGLISH)) == ENGLISH


def test_wrong_arguments():
    with pytest.raises(TypeError, match="a parser and then a value"):
        write("a", rest)
    with pytest.raises(TypeError, match="a function and then its inverse"):
        invertible(float, "str")


def test_a_bug_in_an_inverse_stays_the_cause():
    with pytest.raises(UnwritableError) as raised:
        write(rest.map(invertible(Box, lambda box: box.contents)), Box(""))
    assert type(raised.value.__cause__) is AttributeError


def test_a_parse_error_with_our_labels_can_be_pickled():
    with pytest.raises(parsy.ParseError) as raised:
        grammar.square.parse("x")
    assert pickle.loads(pickle.dumps(raised.value)).expected == {"square"}
