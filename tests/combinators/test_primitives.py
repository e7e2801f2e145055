import pickle

import parsy
import pytest
from hypothesis import given
from hypothesis import strategies as st

from shakki_grammar import Diagnostic, FormatError, Span
from shakki_grammar import combinators as c
from shakki_grammar.combinators.results import build_diagnostic


def failure(parser, text):
    result = parser(text, 0)
    assert not result.status
    return build_diagnostic(result, text, "plain")


def plain(message, start, end):
    return Diagnostic("plain", message, Span(start, end))


def test_our_parsers_are_parsy_parsers():
    assert c.Parser is parsy.Parser
    assert parsy.seq(c.digits(1), c.seq(c.rest)).parse("1ab") == [1, ["ab"]]


@given(st.text("ab1", max_size=6))
def test_our_seq_behaves_as_parsys(text):
    fields = (
        c.seq(c.string("a"), c.string("b"), c.digits(1)).optional(),
        c.string("a").many(),
        c.string("b"),
        c.rest,
    )
    for count in 2, 3, 4:
        ours, theirs = c.seq(*fields[:count]), parsy.seq(*fields[:count])
        assert ours(text, 0) == theirs(text, 0)
        assert ours.combine(lambda *values: values)(text, 0) == theirs.combine(
            lambda *values: values
        )(text, 0)


@pytest.mark.parametrize(
    ("parser", "text"),
    [
        (c.digits(2), "12"),
        (c.rest, "ab"),
        (c.one_of({"ab": 1}), "ab"),
        (c.seq(c.rest), "ab"),
        (c.length_prefixed(c.digits(1), c.rest), "1a"),
    ],
)
def test_a_success_is_as_parsy_makes_one(parser, text):
    result = parser(text, 0)
    assert result == parsy.Result.success(2, result.value)


def test_a_forward_declaration_can_be_a_field():
    nested = parsy.forward_declaration()
    nested.become(
        c.seq(c.string("("), nested, c.string(")")).combine(lambda _, depth, __: depth + 1)
        | c.success(0)
    )
    assert nested.parse("((()))") == 3


@pytest.mark.parametrize("text", ["", "1", " 2", "+2", "0²", "٢٢", "1\n", "1_"])
def test_digits_are_ascii_and_all_there(text):
    assert failure(c.digits(2), text).span.start == 0


def test_digits_have_a_range():
    assert [c.digits(2, 3, 5)(f"0{n}", 0).status for n in range(2, 7)] == [
        False,
        True,
        True,
        True,
        False,
    ]
    assert c.digits(2).parse("99") == 99
    assert c.digits(2).parse("00") == 0
    assert failure(c.digits(2, 3, 5), "06") == plain(
        "expected a number from 03 to 05, but found '06'", 0, 1
    )
    assert failure(c.digits(2, 3), "x").message == "expected a number from 03 to 99, but found 'x'"
    assert (
        failure(c.digits(2, high=7), "x").message
        == "expected a number from 00 to 07, but found 'x'"
    )
    assert failure(c.digits(1), "") == plain("expected a digit, but found nothing", 0, 0)


def test_wide_numbers_have_a_range_too():
    assert [c.digits(3, 3, 5)(f"00{n}", 0).status for n in (2, 3, 5, 6)] == [
        False,
        True,
        True,
        False,
    ]


def test_one_of():
    parser = c.one_of({"ab": 1, "cd": None})
    assert parser.many().parse("cdab") == [None, 1]
    assert failure(parser, "ac") == plain("expected 'ab' or 'cd', but found 'ac'", 0, 1)
    with pytest.raises(ValueError, match=r"^one_of needs keys of one length, not \['a', 'bc'\]$"):
        c.one_of({"a": 1, "bc": 2})


@given(st.text("ab1", max_size=8))
def test_tokens_is_many_regexes(text):
    ours = (c.any_char >> c.tokens("a?1", str.upper))(text, 0)
    theirs = (c.any_char >> c.regex("a?1").map(str.upper).many().map(tuple) << c.eof)(text, 0)
    assert ours.status == theirs.status
    assert ours.value == theirs.value
    assert ours.status or ours.furthest == theirs.furthest


def test_switch_never_backs_out_of_a_case():
    parser = c.switch(c.any_char, {"n": c.digits(1)}, default=c.rest)
    assert parser.parse("n1") == 1
    assert parser.parse("xab") == "ab"
    assert failure(parser, "nx") == plain("expected a digit, but found 'x'", 1, 2)
    assert failure(parser, "") == plain("expected any character, but found nothing", 0, 0)


def test_located_returns_offsets_and_keeps_the_furthest_failure():
    parser = c.string("x") >> c.located(c.digits(2).many(), lambda *parts: parts)
    assert parser.parse("x1234") == ([12, 34], "x1234", 1, 5)
    assert (
        failure(parser << c.eof, "x12a").message
        == "expected 2 digits or nothing more, but found 'a'"
    )


def test_a_body_fails_at_its_offset_in_the_outer_text():
    parser = c.string("xx") >> c.length_prefixed(c.digits(1), c.digits(2).many())
    assert parser.parse("xx41234") == [12, 34]
    assert failure(parser, "xx412a4") == plain(
        "expected 2 digits or nothing more, but found 'a4'", 5, 6
    )
    assert failure(parser, "xx412") == plain("expected 4 characters of data, but found 2", 3, 5)
    assert failure(parser, "xxx") == plain("expected a digit, but found 'x'", 2, 3)
    assert parser("xx1a", 0) == parsy.Result(False, -1, None, 3, frozenset({"EOF", "2 digits"}))


def test_a_body_cannot_see_past_its_size_and_can_be_recovered_from():
    parser = c.length_prefixed(c.digits(1), c.digits(2), recover="plain").many()
    assert parser.parse("1102123123") == [
        plain("expected 2 digits, but found '1'", 1, 2),
        plain("expected 2 digits, but found nothing", 3, 3),
        12,
        plain("expected nothing more, but found '3'", 9, 10),
    ]


def test_a_conversion_that_rejects_the_data_is_a_failure_but_a_bug_is_not():
    parser = c.length_prefixed(c.digits(1), parsy.digit.map(int))
    assert failure(parser, "1²").span == Span(1, 2)
    assert "invalid literal" in failure(parser, "1²").message
    with pytest.raises(TypeError):
        c.length_prefixed(c.digits(1), c.rest.map(abs)).parse("1a")


def test_coded_keeps_the_place_and_the_innermost_code():
    inner = c.coded(
        c.digits(2), "inner", "{found} is bad", lambda text, at: text[:at], label="here", width=2
    )
    outer = c.coded(
        c.seq(c.string("a"), c.string("b"), inner), "outer", "found {found}", "try again"
    )
    assert failure(outer, "abx\ny") == Diagnostic(
        "inner", "'x\\n' is bad", Span(2, 4), help="ab", label="here"
    )
    assert failure(outer, "axy") == Diagnostic("outer", "found 'axy'", Span(0, 3), help="try again")
    assert failure(outer, "").message == "found nothing"
    with pytest.raises(parsy.ParseError, match="found 'x'"):
        outer.parse("x")


def test_unless_is_tried_at_the_error():
    parser = c.coded(
        c.string("a") >> c.digits(1),
        "general",
        "m",
        unless=c.string("!") >> c.fault("special", "m"),
    )
    assert failure(parser, "a!xy") == Diagnostic("special", "m", Span(2, 3))
    assert failure(parser, "a?") == Diagnostic("general", "m", Span(1, 2))


def test_a_tie_between_codes_is_settled_the_same_way_each_time():
    assert failure(c.fault("late", "b") | c.fail("x") | c.fault("early", "a"), "").code == "early"


def test_literal_text_is_quoted():
    assert (
        failure(c.string(", ") | c.string(" "), "1234567890").message
        == "expected ' ' or ', ', but found '12345678'"
    )


SQUARE = c.coded(c.regex("[a-h][1-8]"), "bad-square", "{found} is not a square", width=2)


@pytest.mark.parametrize(
    "parser",
    [
        c.fault("bad-square", "m") | c.fail("m"),
        c.fail("m") | c.fault("bad-square", "m"),
        parsy.alt(c.fault("bad-square", "m"), parsy.fail("m"), c.fault("later", "m")),
        SQUARE.until(c.string(";")),
        (c.string("").bind(lambda _: SQUARE).times(1)).until(c.string(";")),
        c.digits(1).until(SQUARE),
        SQUARE.sep_by(c.string(",")) << c.eof,
        SQUARE.optional() << c.eof,
        c.switch(SQUARE.optional(), {None: c.eof}),
    ],
)
def test_a_code_survives_composition(parser):
    assert failure(parser, "x9").code == "bad-square"


def test_desc_replaces_a_code_as_it_replaces_any_failure():
    assert failure(SQUARE.desc("a move"), "x9").code == "plain"


def test_found_at_the_end_of_the_text():
    assert failure(SQUARE, "").message == "the end of the text is not a square"


def test_a_subclass_keeps_its_own_call():
    class Shouting(parsy.Parser):
        def __call__(self, text, index):
            return super().__call__(text.upper(), index)

    assert c.seq(Shouting(c.string("A"))).parse("a") == ["A"]


def test_text_is_not_taken_for_a_parser():
    with pytest.raises(TypeError, match="expected a parser, not 'b'"):
        c.string("a") | "b"


def test_seq_takes_parsers_in_order_or_by_name():
    with pytest.raises(ValueError, match="not both"):
        c.seq(c.rest, other=c.rest)


def nested():
    brackets = parsy.forward_declaration()
    brackets.become(c.string("(") >> brackets | c.eof)
    return brackets


@pytest.mark.parametrize(
    ("parser", "cause", "words"),
    [
        (c.rest.map(int), ValueError, "invalid literal"),
        (c.rest.map(c.digits(1).parse), parsy.ParseError, "a digit"),
        (c.rest.map(lambda text: c.run(SQUARE, text)), FormatError, "('((' is not a square)"),
        (nested(), RecursionError, "nested too deeply"),
    ],
)
def test_an_exception_about_the_data_becomes_a_diagnostic_and_stays_its_cause(parser, cause, words):
    with pytest.raises(FormatError) as raised:
        c.run(parser, "(" * 5000)
    (found,) = raised.value.diagnostics
    assert found.code == "bad-syntax"
    assert words in found.message
    assert type(found.cause) is type(raised.value.__cause__) is cause
    assert pickle.loads(pickle.dumps(found)) == found


def test_run():
    assert c.run(SQUARE.many(), "a1b2") == ["a1", "b2"]
    with pytest.raises(FormatError, match=r"'b9' is not a square\n --> moves:1:3"):
        c.run(SQUARE.many(), "a1b9", name="moves")
    with pytest.raises(TypeError, match="a parser and then text"):
        c.run("a1", SQUARE)
