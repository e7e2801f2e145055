"""This library's parsers return the same values and failures as stock parsy's."""

import functools
from dataclasses import dataclass

import long_names
import parsy
import pytest
import rating
from hypothesis import given, reject, settings
from hypothesis import strategies as st

from shakki_grammar import CHESS, SHAKKI, Kind, combinators, grammar
from shakki_grammar.combinators import regex, seq, string
from shakki_grammar.combinators.constructors import tabled_many
from shakki_grammar.combinators.nodes import Tabled
from shakki_grammar.combinators.results import is_coded
from shakki_grammar.combinators.rules import descendants, rewrite

from ..strategies import mutated, near_records
from ..support import BLACK, WHITE, corpus
from . import random_parsers as random
from .random_parsers import LIKE_STOCK, OURS, STOCK, built

ANY_PARSER = random.sources(
    random.WRITABLE_LEAVES + random.OTHER_LEAVES, random.WRITABLE_STEPS + random.OTHER_STEPS
)


def outcome(parser, text, *, with_words=True):
    """Return the results of parsing a prefix and of parsing the whole text."""
    prefix = parser(text, 0)
    whole = (parser << parsy.eof)(text, 0)
    failure = None if whole.status else (whole.furthest, with_words and set(whole.expected))
    # Chunks are equal whatever their values, so we compare how they are shown too.
    return prefix.status, prefix.index, prefix.value, repr(prefix.value), failure


def ours_unless_endless(parser, text, **options):
    try:
        return outcome(parser, text, **options)
    except RuntimeError as error:
        assert "forever" in str(error)
        reject()


@settings(max_examples=600)
@given(ANY_PARSER, st.lists(random.texts, min_size=4, max_size=4))
def test_a_random_parser_behaves_as_on_stock_parsy(source, texts):
    ours, stock = built(source, LIKE_STOCK), built(source, STOCK)
    # Inside a length_prefixed, a rule of the format turns its label into words.
    has_labels = not any(word in source for word in ("length_prefixed", "'chunk'", "'record'"))
    with_words = has_labels or "rules" not in source
    for text in texts:
        expected = ours_unless_endless(ours, text, with_words=with_words)
        has_a_code = ".until(" in source and ("rules" in source or "bad-test" in source)
        if has_a_code and not expected[0]:
            # This library's until keeps a code, which parsy's discards.
            assert not stock(text, 0).status
        else:
            assert (
                expected[: 4 if has_a_code else 5]
                == (outcome(stock, text, with_words=with_words)[: 4 if has_a_code else 5])
            )


@settings(max_examples=300)
@given(ANY_PARSER, random.texts)
def test_a_copy_of_a_parser_behaves_the_same(source, text):
    parser = built(source, OURS)
    assert ours_unless_endless(parser, text) == outcome(rewrite(parser, lambda node: None), text)


def matches_stock(text):
    ours, stock = (outcome(p.rules["file"], text, with_words=False) for p in (LIKE_STOCK, STOCK))
    return ours == stock


def test_the_grammar_parses_the_corpus_on_stock_parsy():
    assert {type(STOCK.rules[name]) for name in grammar.__all__} == {parsy.Parser}
    texts = [text for folder in ("valid", "invalid") for _, text, _ in corpus(folder)]
    assert [text for text in texts if not matches_stock(text)] == []
    for _, text, expected in corpus("valid"):
        tree, _ = STOCK.rules["file"].parse_partial(text)
        assert [{"tag": each.tag, "data": each.data} for each in tree.chunks] == expected["chunks"]


@given(near_records)
def test_it_means_the_same_for_generated_records(text):
    assert matches_stock(text)


@given(mutated(st.sampled_from([BLACK[5:], WHITE[5:], "M1A"]), [*"KDHa48 ", "Ka4", "h8"]))
def test_the_table_of_pieces_changes_nothing(data):
    assert outcome(SHAKKI.chunk_types["PLR"].parser, data) == outcome(STOCK.rules["plr_data"], data)


@pytest.mark.parametrize("text", ["a1b2", "a1!b2", "b2a", "", "!"])
def test_a_table_reads_a_text_the_same_before_and_after_it_has_met_it(text):
    item = string("a1").result(1) | string("b2").result(2)
    run = tabled_many(item)
    assert outcome(run, text) == outcome(item.many(), text)
    assert outcome(run, "b2a1") == outcome(item.many(), "b2a1")
    assert outcome(run, text) == outcome(item.many(), text)


def has_a_table(parser):
    return any(isinstance(node, Tabled) and node.table for node in descendants(parser))


@pytest.mark.parametrize(
    "own",
    [
        SHAKKI,
        CHESS,
        long_names.grammar,
        rating.grammar,
        SHAKKI.with_syntax(square=grammar.square << string(",")),
        SHAKKI.with_syntax(king=string("♔").result(Kind.KING)),
    ],
)
def test_an_override_keeps_the_table_of_pieces(own):
    assert has_a_table(own.record)


@pytest.mark.parametrize(
    "item",
    [
        string("a") | string("ab"),
        string("ab") | string("a"),
        string("a") << string(",").optional(),
        string("a") + regex("(?!b)"),
        string("a", transform=str.lower),
        combinators.char_from("abcdefghijklm").times(3).concat(),
        seq(*[combinators.char_from("abcdefghijklm")] * 3, string(",")).concat(),
    ],
)
def test_an_item_that_cannot_be_split_off_by_its_ending_gets_no_table(item):
    run = tabled_many(item)
    assert not has_a_table(run)
    for text in ["a", "ab", "aab", "a,a", "aba", "ab"]:
        assert outcome(run, text) == outcome(item.many(), text)
        assert written(run, text) == written(item.many(), text)


def written(parser, text):
    try:
        return combinators.write(parser, parser(text, 0).value)
    except ValueError as error:
        return str(error)


def test_an_item_that_may_be_empty_gets_no_table():
    assert not has_a_table(tabled_many(string("a").optional()))


@given(st.lists(st.text("ab1,", max_size=7), min_size=3, max_size=3))
def test_a_table_of_any_finite_item_changes_nothing(texts):
    item = seq(string("a").optional(), combinators.one_of({"b": 0, "1": 1}) << string(","))
    pair = item.combine(lambda *values: values)
    run = tabled_many(pair)
    assert has_a_table(run)
    for text in ["ab,1,", *texts, *texts]:
        assert outcome(run, text) == outcome(pair.many(), text)


def test_a_parser_that_keeps_its_results_is_not_affected():
    cached = parsy.Parser(functools.cache(string("a")))
    assert (seq(cached).map(len) | cached.map(str.upper)).parse("a") == 1
    as_ours = combinators.alt(cached)
    assert [as_ours.map(str.upper).parse("a"), as_ours.parse("a")] == ["A", "a"]


def test_a_description_does_not_make_a_parser_backtrack():
    square = grammar.square
    assert (seq(square.optional(), square).desc("move") | square).parse("e4") == "e4"


def test_each_parse_makes_its_own_value():
    @dataclass
    class Move:
        origin: str
        target: str

    move = seq(grammar.square, grammar.square).combine(Move).desc("move")
    first, second = move.many().parse("e2e4e2e4")
    assert first is not second
    assert move.parse("e2e4") is not move.parse("e2e4")


EMPTY = regex("a*")


@pytest.mark.parametrize(
    "parser",
    [
        EMPTY.many(),
        EMPTY.at_least(1),
        EMPTY.times(1, max=float("inf")),
        EMPTY.sep_by(parsy.regex(",?")),
        EMPTY.until(string(";")),
        grammar.piece.optional().many(),
    ],
)
def test_repeating_a_parser_that_matches_nothing_raises(parser):
    with pytest.raises(RuntimeError, match="would repeat forever"):
        combinators.run(parser, "aab")


def test_a_repetition_that_ends_may_match_nothing():
    assert EMPTY.times(3).parse("a") == ["a", "", ""]
    assert EMPTY.sep_by(string(",")).parse(",a,") == ["", "a", ""]
    assert EMPTY.until(combinators.eof, min=2).parse("") == ["", ""]


def test_a_forward_declaration_must_be_defined_first():
    with pytest.raises(RuntimeError, match="before its become"):
        combinators.forward_declaration().parse("")


def test_a_label_is_plain_text_to_parsy():
    result = grammar.square("x", 0)
    assert result.expected == {"square"}
    assert not is_coded(result)
