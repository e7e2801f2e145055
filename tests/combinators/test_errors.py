"""An error points at its cause."""

import pickle
from datetime import date

import parsy
import pytest

from shakki_grammar import ChunkType, FormatError, Kind, UnwritableError, grammar
from shakki_grammar import combinators as c
from shakki_grammar.combinators import coded, digits, regex, run, seq, string, trace, write
from shakki_grammar.combinators.results import MAX_NESTING

from .random_parsers import OURS, Box, brackets

DATE = regex(r"\S+").map(date.fromisoformat)
EVEN = c.validated(digits(2), lambda number: number % 2 == 0, "an even number")
MOVE = seq(c.char_from("NB").optional(), c.char_from("abcdefgh"), c.char_from("12345678"))


def get_error(parser, text):
    with pytest.raises(FormatError) as raised:
        run(parser, text)
    (error,) = raised.value.diagnostics
    assert trace(parser, text).fault.message == error.message
    return error


def marked(parser, text):
    error = get_error(parser, text)
    return error.span.start, text[error.span.start : error.span.end]


def reject(*values, **named):
    raise ValueError("no")


@pytest.mark.parametrize(
    ("parser", "text", "place"),
    [
        (string("date:") >> DATE, "date:2001-13-01", (5, "2001-13-01")),
        ((string("d:") >> regex(r"\w+") << string(";")).map(int), "d:1x;", (2, "1x")),
        (
            string(":") >> seq(digits(4), digits(2), digits(1)).combine(date),
            ":2001131",
            (1, "2001131"),
        ),
        (string(":") >> seq(a=digits(1)).combine_dict(reject), ":1", (1, "1")),
        (string(":") >> c.located(digits(2), reject), ":12", (1, "12")),
        (string(":") >> digits(2).bind(reject), ":12", (1, "12")),
        (string(":") >> c.test_char(reject, "a letter"), ":ab", (1, "a")),
        (string(":") >> c.validated(digits(2), reject, "a number"), ":12", (1, "12")),
        (c.tokens(r"\w\w", int), "12x4", (2, "x4")),
        (string(":") >> c.length_prefixed(digits(1), string(":") >> DATE), ":3:ab", (3, "ab")),
        (string(":") >> parsy.seq(string(":"), DATE), "::ab", (2, "ab")),
        (string(":") >> parsy.regex("..").map(int), ":ab", (1, "ab")),
        (string(":") >> c.rest.map(DATE.parse), ":ab", (1, "ab")),
        (string(":") >> (DATE | c.rest).desc("a date"), ":ab", (1, "ab")),
    ],
)
def test_a_function_that_raises_is_reported_at_its_text(parser, text, place):
    assert marked(parser, text) == place
    assert isinstance(get_error(parser, text).cause, ValueError)


def test_a_function_that_raises_gets_the_innermost_code():
    inner = coded(string("date:") >> DATE, "bad-date", "{found} is not a date")
    error = get_error(coded(inner, "bad-line", "no"), "date:2001-13-01")
    assert (error.code, error.message) == ("bad-date", "'2001-13-01' is not a date")
    assert (error.span.start, error.span.end) == (5, 15)
    assert error.label == str(error.cause)
    in_a_chunk = ChunkType("DAT", date, inner, write=str).read("date:2001-13-01")
    assert (in_a_chunk.code, in_a_chunk.span.start) == ("bad-date", 10)


def test_parse_raises_the_functions_own_error_as_parsy_does():
    with pytest.raises(ValueError, match="while parsing '2001-13-01' at offset 1") as raised:
        (string(":") >> DATE).parse(":2001-13-01")
    assert pickle.loads(pickle.dumps(raised.value)).__notes__ == raised.value.__notes__


def test_another_note_on_an_exception_is_skipped():
    def parse(text, index):
        error = ValueError("no")
        error.add_note("a user's own")
        raise error

    assert marked(string(":") >> parsy.Parser(parse), ":ab") == (1, "ab")


def test_a_long_text_is_not_quoted_whole():
    assert len(get_error(c.rest.map(reject), "x" * 5000).message) < 100


@pytest.mark.parametrize(
    ("parser", "text", "message", "place"),
    [
        (
            c.length_prefixed(digits(2), c.rest),
            "09abc",
            "9 characters of data, but found 3",
            (2, "abc"),
        ),
        (
            c.length_prefixed(regex("-1").map(int), c.rest),
            "-1a",
            "a size of 0 or more, but found '-1'",
            (0, "-1"),
        ),
        (
            c.switch(regex(".."), {"ab": c.rest, "cd": c.rest}),
            "xy1",
            "'ab' or 'cd', but found 'xy'",
            (0, "xy"),
        ),
        (
            c.switch(grammar.king | grammar.rook, {Kind.KING: c.rest}),
            "T1",
            "'K', but found 'T'",
            (0, "T"),
        ),
        (c.switch(regex(".").map(ord), {1: c.rest}), "a", "1, but found 'a'", (0, "a")),
        (c.switch(digits(1), {}, c.fail("a key")), "12", "a key, but found '1'", (0, "1")),
        (c.switch(c.peek(c.letter), {"a": c.rest}), "yx", "'a', but found 'y'", (0, "y")),
        (EVEN.many(), "021304", "an even number, but found '13'", (2, "13")),
        (EVEN.until(string(";")), "0213;", "an even number, but found '13'", (2, "13")),
        (
            grammar.king.optional() >> c.validated(grammar.square, str.isupper, "big"),
            "e4",
            "big, but found 'e4'",
            (0, "e4"),
        ),
        (
            c.validated(digits(1).sep_by(string(",")), all, "no 0"),
            "0,x",
            "a digit, but found 'x'",
            (2, "x"),
        ),
        (
            c.length_prefixed(digits(1), digits(4)) << c.rest,
            "21999",
            "4 digits, but found '19'",
            (1, "19"),
        ),
        (
            c.length_prefixed(digits(1), digits(1)) << c.rest,
            "01",
            "a digit, but found the end of the sized data",
            (1, ""),
        ),
        (c.counted(digits(1), digits(2)), "31122", "3 items, but found 2", (0, "31122")),
        (c.counted(digits(1), digits(2)), "311x2", "2 digits, but found 'x2'", (3, "x")),
        (c.counted(digits(1), digits(2)), "11122", "nothing more, but found '22'", (3, "2")),
        (c.counted(digits(1), digits(2)), "x", "a digit, but found 'x'", (0, "x")),
        (
            c.counted(digits(9), c.success(0)),
            "9" * 9,
            "a count from 0 to 1,000,000, but found '999999999'",
            (0, "9" * 9),
        ),
    ],
)
def test_a_wrong_field_is_marked_whole(parser, text, message, place):
    assert get_error(parser, text).message == f"expected {message}"
    assert marked(parser, text) == place


def test_a_default_that_is_a_fault_is_reported_at_the_key():
    parser = c.switch(regex(".."), {"ab": c.rest}, c.fault("bad-key", "{found} is no key"))
    assert get_error(parser, "xy1").message == "'xy' is no key"
    assert parser.parse("ab1") == "1"


def test_a_value_that_is_not_valid_is_an_ordinary_failure():
    assert (EVEN | c.rest).parse("13") == "13"
    assert get_error(coded(EVEN, "odd", "{found} is odd"), "13").message == "'13' is odd"
    with pytest.raises(parsy.ParseError, match="an even number' at 0:0") as raised:
        EVEN.parse("13")
    assert pickle.loads(pickle.dumps(raised.value.expected)) == {"an even number"}


def test_a_trace_has_the_step_that_rejected_a_value():
    pair = c.validated(seq(digits(1), digits(1)), lambda pair: pair[0] < pair[1], "rising")
    _, step = trace(string(":") >> pair, ":21").children
    assert (step.matched, step.text, step.rule) == (False, "21", "DIGIT DIGIT 0<that is rising>")
    assert trace(string(":") >> pair, ":2x").children[-1].span.start == 2
    assert [step.value for step in trace(c.counted(digits(1), EVEN), "102").children] == [1, 2]


def test_validated_says_what_it_takes():
    with pytest.raises(TypeError, match="the predicate must be a function"):
        c.validated(c.rest, None, "text")
    with pytest.raises(TypeError, match="a description of the expected value"):
        c.validated(c.rest, "text", bool)


@pytest.mark.parametrize(
    ("parser", "text", "found"),
    [
        (MOVE, "Nf9", "Nf9"),
        (MOVE, "Nf9Nf3", "Nf9"),
        (MOVE, "Nf,e4", "Nf,"),
        (MOVE, "Nf", "Nf"),
        (regex("[a-h][1-8]-[a-h][1-8]"), "e2-e9;", "e2-e9"),
        (MOVE, ",e4", ","),
        (regex("[NB]?[a-h][1-8]"), "Nf9 e4", "Nf9"),
        (grammar.square, "a9a4", "a9"),
        (digits(2, 1, 12), "132001", "13"),
        (c.one_of({"y": 1}).times(2), "yxyy", "yx"),
        (string("O-") >> (string("O") | string("O-O")), "O-X", "O-X"),
        (string("-").many() >> string("ab"), "-" * 50 + "xy", "xy"),
    ],
)
def test_found_is_the_text_that_the_parser_was_to_read(parser, text, found):
    error = get_error(coded(parser, "bad-move", "{found} is not a move"), text)
    assert error.message == f"'{found}' is not a move"
    assert text[error.span.start : error.span.end] == found


def test_a_bad_later_item_gets_the_code():
    numbers = coded(digits(1).sep_by(string(",")), "bad-list", "{found} is not a list")
    assert get_error(numbers, "1,2,x").message == "'1,2,x' is not a list"
    assert get_error(numbers << string(";"), "1,2x").code == "bad-syntax"


def test_a_width_or_a_message_without_found_marks_the_failure():
    assert marked(coded(MOVE, "bad-move", "{found} is wrong", width=1), "Nf9") == (2, "9")
    assert marked(coded(MOVE, "bad-move", "this is wrong"), "Nf9") == (2, "9")


@pytest.mark.parametrize("declare", [c.forward_declaration, parsy.forward_declaration])
@pytest.mark.parametrize("use", [run, trace, lambda parser, text: parser.parse(text)])
def test_left_recursion_is_a_bug_of_the_grammar(declare, use):
    total = declare()
    total.become((seq(total, string("+") >> digits(1)) | digits(1)).desc("sum"))
    with pytest.raises(RuntimeError, match='left recursion: the rule `sum = sum "\\+" DIGIT'):
        use(total, "1+2")


def test_left_recursion_is_found_through_other_rules_and_empty_text():
    first, second = c.forward_declaration(), c.forward_declaration()
    first.become(regex(" *") >> second)
    second.become(first << string("!") | digits(1))
    with pytest.raises(RuntimeError, match="left recursion"):
        ChunkType("SUM", int, first).read("1!")


def test_left_recursion_that_we_cannot_see_is_not_reported_only_as_bad_text():
    total = parsy.forward_declaration()
    total.become(total << parsy.string("+") | parsy.digit)
    with pytest.raises(FormatError, match="or the grammar has left recursion"):
        run(total, "1")


def nested(depth):
    value = 1
    for _ in range(depth):
        value = Box(value)
    return "(" * depth + "1" + ")" * depth, value


def test_the_limit_is_for_each_declaration():
    first, second = c.forward_declaration(), c.forward_declaration()
    first.become(second)
    second.become((string("(") >> first << string(")")).map(Box) | digits(1))
    text, value = nested(MAX_NESTING)
    assert write(first, value) == text


def test_parse_and_write_have_one_limit():
    parser = brackets(OURS, digits(1))
    text, value = nested(MAX_NESTING)
    assert run(parser, text) == value
    assert write(parser, value) == text
    for depth in MAX_NESTING + 1, 200, 5000:
        text, value = nested(depth)
        assert "the limit is 100 levels" in get_error(parser, text).message
        assert marked(parser, text)[0] == MAX_NESTING + 1
        with pytest.raises(UnwritableError, match="the limit is 100 levels"):
            write(parser, value)


def test_a_failed_lookup_says_that_the_key_is_unknown():
    number = regex("[a-z]+").map({"one": 1}.__getitem__)
    assert "unknown key 'two'" in get_error(number, "two").message
