"""Samples parse, and what they parse to is written and read back."""

import subprocess
import sys
from datetime import date

import parsy
import pytest
from hypothesis import given, settings

from shakki_grammar import SHAKKI, ChunkType, UnwritableError, grammar
from shakki_grammar import combinators as c
from shakki_grammar.combinators import abnf, digits, regex, samples, seq, string, trace, write
from shakki_grammar.combinators.comparing import values_equal

from ..support import share, slow
from . import random_parsers as random
from .random_parsers import OURS, brackets, built, endless


def outcome_of(parser):
    try:
        texts = samples(parser, 4, seed=0)
    except ValueError:
        return "no sample"
    except RuntimeError as error:
        assert "forever" in str(error)
        return "endless"
    assert abnf(parser)
    for text in texts:
        value = parser.parse(text)
        assert trace(parser, text).matched
        try:
            written = write(parser, value)
        except TypeError as error:
            assert "there is no way to undo" in str(error)
            return "no writer"
        except UnwritableError:
            return "rejected"
        assert values_equal(parser.parse(written), value)
    return "written"


@pytest.mark.parametrize("examples", [200, slow(2000)])
@pytest.mark.parametrize(
    ("leaves", "steps", "least"),
    [
        (random.WRITABLE_LEAVES, random.WRITABLE_STEPS, 0.7),
        (
            random.WRITABLE_LEAVES + random.OTHER_LEAVES,
            random.WRITABLE_STEPS + random.OTHER_STEPS,
            0.5,
        ),
    ],
)
def test_the_samples_of_a_random_parser_are_written_and_read_back(leaves, steps, least, examples):
    outcomes = []

    @settings(max_examples=examples)
    @given(random.sources(leaves, steps))
    def check(source):
        outcomes.append(outcome_of(built(source, OURS)))

    check()
    # Many random parsers accept no text at all, as seq(rest, string("a")) does.
    assert share(outcomes, "written") > least
    assert share(outcomes, "rejected") < 0.05


WORD = regex("[a-z]+")


@pytest.mark.parametrize(
    "parser",
    [
        regex(r"\d{4}-\d\d-\d\d").map(date.fromisoformat),
        c.validated(digits(4), lambda number: number % 50 == 0, "a round number").times(5),
        c.length_prefixed(digits(2, 30, 40), c.rest),
        c.length_prefixed(regex("[0-9]").map(lambda text: int(text)), WORD),
        c.length_prefixed(c.success(6), WORD << regex(" *")),
        c.counted(digits(2, 10, 12), grammar.square),
        c.switch(regex("[A-Z]{3}"), {"ELO": digits(4), "WHO": WORD}),
        digits(1).bind(lambda count: c.letter.times(count)),
        regex("[0-9a]").bind(lambda count: c.letter.times(int(count))),
        c.any_char.until(string(";")).concat() << string(";"),
        regex(r"(?i)\bab\w+|[α-ω]"),
        brackets(OURS, digits(2)),
        c.alt(parsy.regex("a"), digits(2)),
        WORD << c.alt(parsy.string("!")).many(),
        SHAKKI.syntax.file,
        ChunkType("ABC", int, digits(2), long=True).sub_grammar,
    ],
)
def test_samples_are_varied_and_parse(parser):
    texts = samples(parser, 20, seed=1)
    assert len(set(texts)) == 20
    for text in texts:
        parser.parse(text)
    assert samples(parser, 20, seed=1) == texts
    assert samples(parser, 20, seed=2) != texts


def test_a_seed_gives_the_same_in_another_process():
    program = (
        "from shakki_grammar import SHAKKI, combinators as c;"
        "print(ascii(c.samples(SHAKKI.record, 5, seed=3)))"
    )
    printed = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert printed.stdout.strip() == ascii(samples(SHAKKI.record, 5, seed=3))


def test_a_parser_with_few_texts_repeats_them():
    assert sorted(samples(c.char_from("wb"), 4, seed=1)) == ["b", "b", "w", "w"]
    assert sorted(samples(regex("(?i)w"), 2, seed=1)) == ["W", "w"]
    assert samples(c.fail("nothing"), 0) == []


def test_the_members_of_an_enum_are_tried():
    side = regex(".{8}").map(str.rstrip).map(random.Side)
    assert sorted(samples(side, 2, seed=1)) == ["a       ", "ab      "]
    assert samples(regex("A").map(str.lower).map(random.Side), 1) == ["A"]


def test_a_wide_recursion_ends():
    tree = c.forward_declaration()
    tree.become(
        string("(") >> tree.times(9) << string(")") | string("[") >> tree.times(9) | digits(1)
    )
    assert all(tree.parse(text) is not None for text in samples(tree, 5, seed=1))


@pytest.mark.parametrize(
    ("parser", "why"),
    [
        (regex(r"\S+").map(date.fromisoformat), r"rejects every guess, such as .*isoformat"),
        (seq(c.rest, string("a")), "rejects every guess"),
        (parsy.regex("a"), "no way to guess a text for a plain parsy parser"),
        (regex(r"(a)\1"), r"no way to guess a text for a match of \(a\)"),
        (c.fail("nothing"), "always fails"),
        (endless(), "recursion never ends"),
        (c.forward_declaration(), "a parser that is not defined yet"),
    ],
)
def test_it_says_why_there_is_no_sample(parser, why):
    with pytest.raises(ValueError, match=f"no sample was found: .*{why}"):
        samples(parser, 1, seed=1)


def test_wrong_arguments():
    with pytest.raises(TypeError, match="a parser and then a count"):
        samples(3, c.rest)
    with pytest.raises(ValueError, match="a whole number, not -1"):
        samples(c.rest, -1)
