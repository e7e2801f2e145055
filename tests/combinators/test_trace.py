"""A trace says what the parser did."""

import dataclasses
import xml.etree.ElementTree as ET

import parsy
import pytest
from hypothesis import given, reject, settings
from hypothesis import strategies as st

import shakki_grammar as shakki
from shakki_grammar import Span, combinators, grammar
from shakki_grammar.combinators import (
    Trace,
    any_char,
    coded,
    digits,
    forward_declaration,
    length_prefixed,
    peek,
    regex,
    rest,
    run,
    seq,
    string,
    success,
    trace,
    tracing,
)
from shakki_grammar.combinators.steps import walk_steps

from ..strategies import near_records
from ..support import BAD_PIECE, BLACK, REMATCH, SHORT, WHITE, chunk, corpus, record
from . import random_parsers as random
from .test_as_parsy import ANY_PARSER


def outline(root):
    """Each step as its indented rule and its span, with a ! if it failed."""
    return [
        f"{' ' * depth}{step.rule} {step.span.start}-{step.span.end}{'' if step.matched else '!'}"
        for depth, step in walk_steps(root)
    ]


def steps_named(rule, root):
    return [step for _, step in walk_steps(root) if step.rule == rule]


def assert_is_the_parsers_own(parser, text):
    try:
        expected = repr(run(parser, text)), None
    except shakki.FormatError as error:
        expected = "None", error.diagnostics[0]
    root = trace(parser, text)
    assert (repr(root.value), root.fault) == expected
    assert root.matched == (root.fault is None)
    for _, step in walk_steps(root):
        assert step.text == text[step.span.start : step.span.end]
        assert 0 <= step.span.start <= step.span.end <= len(text)
    return root


@settings(max_examples=500)
@given(ANY_PARSER, st.lists(random.texts, min_size=3, max_size=3))
def test_the_value_and_the_failure_are_the_parsers_own(source, texts):
    parser = random.built(source, random.OURS)
    for text in texts:
        try:
            root = assert_is_the_parsers_own(parser, text)
        except RuntimeError as error:
            if "forever" not in str(error):
                raise
            reject()
        assert len(str(root).splitlines()) == 1 + len(outline(root))
        ET.fromstring(root._repr_svg_())


@given(near_records)
def test_the_value_and_the_failure_of_a_record_are_the_parsers_own(text):
    assert_is_the_parsers_own(shakki.SHAKKI.syntax.file, text)


def test_the_fields_of_a_valid_record_cover_it():
    for _, text, expected in corpus("valid"):
        if "trailing-data" not in expected["warnings"] and len(text) < tracing.MAX_TRACED:
            (record_step,) = trace(grammar.file, text).children
            assert "".join(step.text for step in record_step.children) == record_step.text
            chunks = [[part.text for part in step.children] for step in record_step.children[2:-1]]
            assert [[tag, data] for tag, _, data in chunks] == [
                [each["tag"], each["data"]] for each in expected["chunks"]
            ]


def test_spans_count_from_the_start_inside_sized_data():
    word = regex("[a-z]").desc("letter").many()
    nested = string("#") >> length_prefixed(
        digits(1), string("-") >> length_prefixed(digits(1), word)
    )
    letters = steps_named("letter", trace(nested, "#4-2ab"))
    assert [(step.span, step.value) for step in letters] == [(Span(4, 5), "a"), (Span(5, 6), "b")]


def test_the_alternatives_at_the_error_are_shown_and_no_others():
    assert outline(trace(grammar.piece.many(), "b3Hb3")) == [
        "*piece 0-2!",
        " piece 0-2",
        "  square 0-2",
        " piece 2-2!",
        "  king / queen / rook / bishop / knight 2-2!",
        *(f"   {kind} 2-2!" for kind in ("king", "queen", "rook", "bishop", "knight")),
        "  square 2-2!",
        "   %x61-68 2-2!",
        " nothing more 2-2!",
    ]


def test_an_alternative_that_partly_matched_is_one_step():
    a, b, c = map(string, "abc")
    assert outline(trace((a >> b | a >> c).desc("pair"), "ax")) == [
        "pair 0-1!",
        ' %s"ab" 0-1!',
        '  %s"a" 0-1',
        '  %s"b" 1-1!',
        ' %s"ac" 0-1!',
        '  %s"a" 0-1',
        '  %s"c" 1-1!',
    ]


def test_a_separator_before_the_error_is_on_the_path():
    assert outline(trace(digits(1).sep_by(string(",")), "1,x"))[1:] == [
        " DIGIT 0-1",
        ' "," 1-2',
        " DIGIT 2-2!",
        " nothing more 1-1!",
    ]


def test_a_look_ahead_takes_no_text():
    parser = seq(peek(any_char), any_char.until(string(";")), string(";")).desc("line")
    assert outline(trace(parser, "a;")) == [
        "line 0-2",
        " 0<followed by any> 0-0",
        " any 0-1",
        ' ";" 1-2',
    ]


def test_a_bad_chunk_has_its_own_error_and_the_record_continues():
    root = trace(shakki.SHAKKI.record, BAD_PIECE)
    black, white = steps_named("plr-data", root)
    assert (root.matched, black.matched, white.matched) == (True, False, True)
    assert (black.fault.code, black.fault.span.start) == ("bad-piece", BAD_PIECE.index("Ha4"))


def test_an_error_in_a_chunk_inside_a_chunk_has_its_true_offset():
    box = shakki.ChunkType("BOX", tuple, shakki.SHAKKI.chunk.many().map(tuple))
    text = record(chunk("BOX", chunk("CMT", "hi") + chunk("PLR", "M1AHa4")))
    root = trace(shakki.SHAKKI.with_chunk(box).record, text)
    assert {step.fault.span.start for _, step in walk_steps(root) if step.fault} == {
        text.index("Ha4")
    }
    assert steps_named("cmt-data", root)[0].span.start == text.index("hi")


def test_a_replaced_rule_keeps_its_name():
    own = shakki.SHAKKI.with_syntax(square=grammar.square << string(","))
    assert outline(trace(own.syntax.piece, "a4,")) == [
        "piece 0-3",
        " square 0-3",
        "  square-2 0-2",
        '  "," 2-3',
    ]


def test_a_function_that_rejects_the_data_is_on_the_path():
    root = trace(seq(string("n="), rest.map(int).desc("number")), "n=x")
    assert outline(root)[1:] == [' %s"n=" 0-2', " number 2-2!"]
    assert isinstance(root.fault.cause, ValueError)


def test_a_rejecting_function_around_a_rule_is_on_the_path():
    parser = seq(string("n="), rest.desc("digits").map(int))
    assert outline(trace(parser, "n=x"))[2:] == [" digits 2-3!", "  digits 2-3"]


def test_a_recursive_rule_has_a_step_for_each_use_and_its_name_in_the_abnf():
    total = forward_declaration()
    term = digits(1) | string("(") >> total << string(")")
    total.become(term.sep_by(string("+"), min=1))
    assert repr(total).startswith("nested = ")
    assert [step.text for step in steps_named("nested", trace(total, "1+(2+(3))"))] == [
        "1+(2+(3))", "2+(3)", "3",
    ]  # fmt: skip


def test_a_value_is_as_it_was_before_a_later_function_changed_it():
    terms = digits(1).many().desc("terms")
    root = trace(terms.map(lambda found: found.pop()).desc("last"), "123")
    assert (root.value, root.children[0].value) == (3, [1, 2, 3])


def test_a_long_value_inside_a_chunk_has_its_value_or_fails():
    from moves import grammar as with_moves

    box = shakki.ChunkType("BOX", tuple, with_moves.chunk.many().map(tuple))
    boxes = shakki.SHAKKI.with_chunk(box).chunk
    (valid,) = steps_named("chunk-2", trace(boxes, "BOX09MOV04a4a5"))
    (bad,) = steps_named("chunk-2", trace(boxes, "BOX09MOV04a4a9"))
    assert (len(valid.value.value.moves), bad.matched) == (1, False)


def test_one_long_field_is_not_truncated():
    assert trace(rest, "a" * 30_000).children == ()


def test_a_bug_in_the_grammar_reaches_its_author():
    with pytest.raises(AttributeError):
        trace(rest.map(lambda text: text.nothing), "x")


def test_a_parser_from_stock_parsy_is_one_step():
    theirs = parsy.seq(parsy.string("a"), grammar.square)
    (step, _) = trace(seq(theirs, rest), "ab3").children
    assert (step.span, step.value, step.children) == (Span(0, 3), ["a", "b3"], ())
    assert trace(theirs, "ab3").children == ()


def test_a_parser_as_a_value_is_left_alone():
    for parser in success(rest), string("").result(rest), string("x").optional(rest):
        assert trace(parser, "").value is rest


def test_what_a_bind_chooses_is_traced():
    counted = digits(1).bind(lambda count: grammar.square.times(count))
    assert [step.value for step in trace(counted, "2a1b2").children] == [2, "a1", "b2"]


def test_a_name_inside_a_code_keeps_both():
    root = trace(coded(regex("[0-9]").desc("score"), "bad-score", "no score"), "x")
    assert (root.rule, root.fault.code) == ("score", "bad-score")
    assert "<text>:1:1" in str(root.fault)


def test_deep_text_gives_the_parsers_own_value():
    depth = forward_declaration()
    inner = length_prefixed(digits(1), rest).result(0)
    depth.become((string("(") >> depth << string(")")).map(lambda n: n + 1).desc("pair") | inner)
    for count in [*range(15, 25), 100]:
        assert trace(depth, "(" * count + "1x" + ")" * count).value == count
    assert "nested too deeply" in trace(depth, "(" * 5000).fault.message


@pytest.mark.parametrize("wrappers", range(115, 122))
def test_sized_data_at_the_limit_of_depth(wrappers):
    parser = length_prefixed(digits(1), grammar.square)
    for _ in range(wrappers):
        parser = parser << success(None)
    assert_is_the_parsers_own(parser, "2a1")
    assert_is_the_parsers_own(parser, "2a9")


@pytest.mark.parametrize("ending", ["END00", "END0x"])
def test_a_long_text_is_truncated_but_keeps_its_verdict(ending):
    text = record(BLACK, WHITE, chunk("CMT", "x" * 95) * 300).replace("END00", ending)
    root = assert_is_the_parsers_own(grammar.record, text)
    assert root.children[-1].rule == "(cut short)"
    assert 20_000 < root.children[-1].span.start <= 20_100
    assert str(root).endswith("a trace stops after 20,000 characters or 1,000,000 attempts")
    assert f"omits {len(text) - 20_000:,} characters" in root._repr_svg_()


@pytest.mark.parametrize("attempts", range(2, 80))
def test_a_trace_may_be_truncated_at_any_attempt(attempts, monkeypatch):
    monkeypatch.setattr(tracing, "MAX_ATTEMPTS", attempts)
    root = assert_is_the_parsers_own(shakki.SHAKKI.record, BAD_PIECE)
    assert root.children[-1].rule == "(cut short)"


def test_a_trace_is_frozen_and_public():
    root = trace(grammar.date, "05072001")
    assert isinstance(root, Trace)
    assert {"Trace", "abnf", "trace"} <= set(dir(combinators))
    with pytest.raises(dataclasses.FrozenInstanceError):
        root.rule = "other"
    with pytest.raises(AttributeError, match="no attribute 'tracer'"):
        _ = combinators.tracer


def test_misuse():
    with pytest.raises(TypeError, match="trace takes a parser and then text, not str and "):
        trace("05072001", grammar.date)


def test_the_table_shows_any_text_harmlessly_and_in_line():
    parser = seq(regex(".").desc("\x1b[2J"), rest.desc("王"))
    assert str(trace(parser.desc("both"), "\x07" + "象" * 30)).splitlines()[2:] == [
        r"  \x1b[2J      0    1  \x07                 '\x07'",
        "  王           1   31  " + "象" * 8 + "...  '" + "象" * 22 + "...",
    ]


# The picture.


def find_words(svg):
    return [element.text for element in ET.fromstring(svg).iter() if element.tag.endswith("text")]


def find_fields(svg):
    return [
        element.text for element in ET.fromstring(svg).iter() if element.get("font-size") == "16"
    ]


def test_the_picture_has_all_the_text_and_a_label_for_each_field():
    svg = trace(grammar.file, REMATCH)._repr_svg_()
    assert "".join(find_fields(svg)) == REMATCH
    assert [find_words(svg).count(label) for label in ("chunk", "piece", "name")] == [3, 6, 2]


def test_a_field_that_no_line_holds_is_wrapped():
    svg = trace(grammar.record, record(chunk("CMT", "象" * 99)))._repr_svg_()
    assert [len(field) for field in find_fields(svg) if "象" in field] == [41, 41, 17]
    assert "...chunk" in find_words(svg)
    assert int(ET.fromstring(svg).get("width")) <= 870


def test_a_comment_stays_text():
    svg = trace(grammar.record, record(chunk("CMT", '</text><a href="x">&\0\ufffe')))._repr_svg_()
    assert r'</text><a href="x">&\x00\ufffe' in find_fields(svg)


@pytest.mark.parametrize("text", [BAD_PIECE, SHORT[:30], ""])
def test_the_picture_of_an_error_has_all_the_text_and_the_message(text):
    svg = trace(shakki.SHAKKI.record, text)._repr_svg_()
    fault = shakki.diagnose(text)[0]
    assert "".join(find_fields(svg)) == text
    assert f"error[{fault.code}] at offset {fault.span.start}: " in find_words(svg)[-1]


def test_the_frame_of_an_error_is_around_its_character():
    picture = ET.fromstring(trace(digits(1).many(), "12x45")._repr_svg_())
    (frame,) = [element for element in picture if element.get("stroke-width") == "2"]
    (unread,) = [element for element in picture if element.text == "x45"]
    left = float(unread.get("x")) - float(unread.get("textLength")) / 2
    assert float(frame.get("x")) == pytest.approx(left, abs=0.1)
    assert float(frame.get("width")) == pytest.approx(float(unread.get("textLength")) / 3)
