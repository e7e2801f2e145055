"""The printed ABNF describes the parser correctly, according to the `abnf` package."""

import re
import xml.etree.ElementTree as ET
from itertools import product

import abnf as reference
import parsy
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import shakki_grammar as shakki
from shakki_grammar import grammar
from shakki_grammar.combinators import (
    abnf,
    alt,
    any_char,
    char_from,
    digits,
    eof,
    fail,
    forward_declaration,
    length_prefixed,
    peek,
    regex,
    rest,
    seq,
    string,
    switch,
    tokens,
)
from shakki_grammar.combinators import test_char as char_that
from shakki_grammar.combinators.diagrams import draw_diagrams
from shakki_grammar.combinators.notation import list_rules
from shakki_grammar.plus_chunks import PLUS_TYPES

from ..support import ENGLISH, SHORT, corpus, share, slow
from . import random_parsers as random
from .test_as_parsy import ANY_PARSER

a, b = string("a"), string("b")


def loaded(text):
    """Return a function that checks whether the first rule of this ABNF accepts a text."""

    class Printed(reference.Rule):
        pass

    Printed.load_grammar(text)
    first = Printed(text.split()[0])

    def accepts(candidate):
        try:
            first.parse_all(candidate)
        except reference.ParseError:
            return False
        return True

    return accepts


def parses(parser, text):
    try:
        return (parser << eof)(text, 0).status
    except RuntimeError:
        return False


def test_the_printed_grammar_accepts_every_valid_record_of_the_corpus(cli):
    accepts = loaded(cli("grammar").out)
    for name, text, expected in corpus("valid"):
        assert accepts(text) or "trailing-data" in expected["warnings"], name
    assert not accepts(ENGLISH)
    assert not accepts(SHORT.replace("0507", "3207"))
    assert not accepts(SHORT.removesuffix("0"))


def test_the_printed_grammar_of_the_english_dialect_accepts_its_records():
    accepts = loaded(abnf(shakki.CHESS.syntax.file))
    assert (accepts(ENGLISH), accepts(SHORT)) == (True, False)


@pytest.mark.parametrize("examples", [100, slow(250)])
def test_the_abnf_of_a_random_parser_loads_and_accepts_what_the_parser_does(examples):
    outcomes = []

    @settings(max_examples=examples)
    @given(ANY_PARSER)
    def check(source):
        parser = random.built(source, random.OURS)
        text = abnf(parser)
        accepts = loaded(text)
        ET.fromstring(draw_diagrams(list_rules(parser)))
        if re.search("(?<!0)<", text):
            outcomes.append("prose")
            return
        valid = [each for each in random.SOME_TEXTS if parses(parser, each)]
        assert [each for each in valid[:25] if not accepts(each)] == []
        outcomes.append("compared" if valid else "no valid text")

    check()
    assert share(outcomes, "compared") > 0.35


_ATOMS = ["a", "b", ".", "[ab]", "[^a]", "[]a]", r"[\]-]", r"\x61", r"\142", r"\.", "{", "-", r"\n"]
_COUNTS = ["*", "+", "?", "{2}", "{1,2}", "{,1}", "{2,}", "*?", "{0}"]
PATTERNS = st.recursive(
    st.sampled_from(_ATOMS),
    lambda inner: (
        st.tuples(inner, inner).map("".join)
        | st.tuples(inner, inner).map("|".join)
        | st.tuples(inner, st.sampled_from(_COUNTS)).map(lambda pair: "({}){}".format(*pair))
    ),
    max_leaves=4,
)


@given(PATTERNS, st.sampled_from([0, re.IGNORECASE, re.DOTALL]))
def test_the_abnf_of_a_pattern_accepts_just_what_it_matches(pattern, flags):
    accepts = loaded(abnf(regex(pattern, flags)))
    for text in ["", *"abA.]{-\n", *map("".join, product("ab\n", repeat=2)), "aab", "aaaa"]:
        assert accepts(text) == bool(re.fullmatch(pattern, text, flags)), text


@pytest.mark.parametrize(
    ("low", "high"), [(0, 999), (7, 7), (1, 12), (99, 100), (123, 876), (-5, 2000)]
)
def test_the_abnf_of_digits_accepts_just_its_numbers(low, high):
    accepts = loaded(abnf(digits(3, low, high)))
    numbers = range(1000)
    assert [n for n in numbers if accepts(f"{n:03}")] == [n for n in numbers if low <= n <= high]


@pytest.mark.parametrize(
    ("parser", "expected"),
    [
        (grammar.piece, "piece = [king / queen / rook / bishop / knight] square"),
        (grammar.piece.many(), "*piece"),
        (shakki.CHESS.syntax.rook, 'rook = %s"R"'),
        (string('ä "x"\n'), '%xE4 " " DQUOTE %s"x" DQUOTE %x0A'),
        (string("ok", transform=str.lower) >> a, '"ok" %s"a"'),
        (string("ä", transform=str.lower), "%xE4 / <another spelling of %xE4>"),
        (char_from("cab_"), '"_" / %x61-63'),
        (char_that(str.isalpha, "a <b>"), "any 0<that is a <b%x3E>"),
        (a.many().many(), '*(*%s"a")'),
        ((a | b).times(2, 5) >> a.at_most(3), '2*5(%s"a" / %s"b") *3%s"a"'),
        (a.times(0) >> a.times(1), '%s"a"'),
        (a.times(3, 2), "<no text fits>"),
        (digits(1, 5, 4), "<no text fits>"),
        (alt(a, fail("never"), a), '%s"a"'),
        (a.sep_by(b), '[%s"a" *%s"ba"]'),
        (a.sep_by(b, min=2, max=4), '%s"a" 1*3%s"ba"'),
        (a.sep_by(b, max=0), '""'),
        (any_char.until(b), '*(0<not %s"b"> any) 0<followed by %s"b">'),
        (peek(a) >> b.should_fail("no b"), '0<followed by %s"a"> 0<not %s"b">'),
        (eof, "0<end of text>"),
        (tokens("[0-9]", int), "*DIGIT 0<end of text>"),
        (a.bind(string), '%s"a" <what a function chooses next>'),
        (seq(a, parsy.string("b")), '%s"a" <a plain parsy parser>'),
        (forward_declaration(), "<a parser that is not defined yet>"),
        (switch(digits(1), {1: a}), 'DIGIT 0<its value is 1> %s"a"'),
        (length_prefixed(digits(1, 0, 2), rest), '"0" / "1" any / "2" 2any'),
        (regex(r"(?a)\w"), 'DIGIT / %x41-5A / "_" / %x61-7A'),
        (regex(r"(?i)end"), '"end"'),
        (regex(r"[^\s\S]"), "<no text fits>"),
        (regex(r"(?s)(?P<all>.)*+"), "*any"),
        (regex(r"^(?<!a)"), '0<start of text> 0<not after %s"a">'),
        (regex(r"\b$"), "0<word boundary> 0<end of the last line>"),
        (regex(r"(?m)^$"), "0<start of a line> 0<end of a line>"),
        (regex(r"(a)\1"), r"<a match of (a)\1>"),
        (regex("a b", re.VERBOSE), "<a match of a b>"),
    ],
)  # fmt: skip
def test_the_repr_is_the_rule(parser, expected):
    assert repr(parser) == expected
    loaded(abnf(parser))


def test_a_set_too_large_to_list_accepts_all_that_it_matches():
    assert loaded(abnf(regex(r"\w+")))("Väinö")
    assert repr(regex(r"\d")) == (
        r"DIGIT / %x80-D7FF / %xE000-10FFFF ; beyond ASCII, only what is in <the set \d>"
    )


def test_parts_that_are_used_twice_at_each_level_do_not_double_the_text():
    level = digits(1)
    for sign in "+-*/^&|<>=%@~!?:,;.$":
        level = level.sep_by(string(sign), min=1)
    text = abnf(level)
    assert (text[:8], len(text) < 5000) == ("start = ", True)
    assert loaded(text)("1+2$3")


def test_a_tag_with_no_letters_does_not_take_the_name_data():
    lines = abnf(shakki.SHAKKI.with_chunk(shakki.ChunkType("###", int, digits(1))).chunk)
    assert {"rule-data = DIGIT", "data = *any"} <= set(lines.splitlines())


def test_names_are_ones_that_abnf_allows_and_differ():
    names = ["Pelaajan väri!", "digit", "2 letters", "象", "square", "象棋"]
    parts = [string(str(number)).desc(name) for number, name in enumerate(names)]
    assert abnf(seq(*parts, grammar.square)).splitlines()[0] == (
        "start = pelaajan-vari digit-2 rule-2-letters rule square-2 rule-2 square"
    )


def test_equal_rules_of_one_name_are_one_rule():
    assert abnf(seq(a.desc("x"), string("a").desc("x"))) == 'start = x x\nx = %s"a"\n'


def test_a_recursive_rule():
    inner = forward_declaration()
    inner.become(string("(") >> inner.many() << string(")"))
    assert abnf(inner.desc("group")) == 'group = "(" *group ")"\n'
    assert abnf(a >> inner) == 'start = %s"a" nested\nnested = "(" *nested ")"\n'


def test_an_extension_documents_itself():
    from moves import MOVES

    own = shakki.CHESS.with_chunk(MOVES).with_syntax(square=grammar.square << string(","))
    lines = abnf(own.record).splitlines()
    assert 'square = square-2 ","' in lines
    assert 'knight = %s"N"' in lines
    assert "      ; the joined data of a long value is read as mov-data" in lines
    assert any(line.startswith("mov-data = a-square a-square") for line in lines)


@pytest.mark.parametrize("tag", PLUS_TYPES)
def test_built_in_chunks_have_their_names(tag):
    text = abnf(PLUS_TYPES[tag].parser)
    assert text.startswith(f"{tag[1:].lower()}-data = ")
    loaded(text)


def test_misuse():
    with pytest.raises(TypeError, match="abnf takes a parser, not Grammar"):
        abnf(shakki.SHAKKI)


def test_the_words_in_a_diagram():
    parser = seq(
        string("<b> 象"),
        string("ok", transform=str.lower),
        regex("[^,]{2,}[xz]{2,3}(?!&)"),
        fail("never") | parsy.any_char,
        fail("never"),
    )
    picture = ET.fromstring(draw_diagrams(list_rules(parser.desc("</svg>"))))
    assert [element.text for element in picture.iter() if element.tag.endswith("text")] == [
        "rule-svg", "<b>␣象", "ok (any case)", "any but ,", "2 or more", "x or z", "2 to 3 times",
        'not "&"', "a plain parsy parser", "<no text fits>",
    ]  # fmt: skip
