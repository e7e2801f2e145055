"""The speed-ups change no result: each is held against parsy's own combinators."""

import runpy
from types import SimpleNamespace

import parsy
import pytest
from hypothesis import given
from hypothesis import strategies as st

from shakki_grammar import combinators, grammar
from shakki_grammar.combinators import quick
from shakki_grammar.syntax import FINNISH

from ..strategies import near_records
from ..support import corpus

OURS = SimpleNamespace(
    string=quick.string, char_from=quick.char_from, regex=quick.regex, seq=combinators.seq
)

GRAMMARS = {
    "map": lambda p: p.regex("a+").map(len),
    "result": lambda p: p.string("ab").result(1),
    "desc": lambda p: (p.regex("a") >> p.regex("b")).desc("two"),
    "desc of a leaf": lambda p: p.regex("a").desc("one") | p.string("b").desc("other"),
    "then": lambda p: p.regex("a").many() >> p.regex("b").optional(),
    "skip": lambda p: p.regex("a").many() << p.regex("b1").optional(),
    "or": lambda p: p.regex("a") >> p.regex("b") | p.regex("a") | p.regex("1"),
    "optional": lambda p: (p.string("a") >> p.string("b")).optional("none"),
    "many": lambda p: (p.regex("a") << (p.regex("b") >> p.regex("1")).optional()).many(),
    "seq": lambda p: p.seq(p.regex("a").many(), p.regex("b").optional(), p.regex("1")),
    "until": lambda p: p.regex("a").until(p.regex("b"), 1, 3),
    "until, consuming": lambda p: p.regex("[a1]").until(p.regex("b"), consume_other=True),
    "bind": lambda p: p.regex("[ab]").bind(p.string),
    "times": lambda p: p.regex("a").times(1, 2) + p.regex("b").at_most(1) + p.regex("1") * 1,
    "at_least": lambda p: p.regex("[ab]").at_least(2).concat(),
    "sep_by": lambda p: p.regex("a").sep_by(p.regex("b"), max=2),
    "mark and tag": lambda p: p.regex("a+").mark().tag("marked"),
    "should_fail": lambda p: p.regex("a").should_fail("no a") >> p.regex("."),
    "combine": lambda p: p.regex(".").times(2).combine(max),
    "concat": lambda p: p.seq(p.regex("a"), p.regex(".")).concat(),
    "by name": lambda p: p.seq(x=p.regex("a"), _y=p.regex(".")).combine_dict(dict),
    "a run of fields": lambda p: p.seq(p.char_from("ab").optional(), p.string("1")).many(),
    "a whole field": lambda p: (p.string("a").result(0) | p.string("b1")).desc("field"),
}


def outcome(parser, text):
    """Give what parsing a prefix gives, and what parsing the whole text says."""
    prefix = parser(text, 0)
    whole = (parser << parsy.eof)(text, 0)
    failure = None if whole.status else (whole.furthest, whole.expected)
    return prefix.status, prefix.index, prefix.value, failure


@pytest.mark.parametrize("ours", [OURS, combinators], ids=["own", "public"])
@pytest.mark.parametrize("name", GRAMMARS)
@given(text=st.text("ab1", max_size=6))
def test_each_method_behaves_as_parsys(ours, name, text):
    assert outcome(GRAMMARS[name](ours), text) == outcome(GRAMMARS[name](parsy), text)


def record_parser(rules):
    sub_grammars = {"CMT": rules["cmt_data"], "PLR": rules["plr_data"](FINNISH)}
    return rules["file"](rules["record"](FINNISH, rules["chunk"](sub_grammars)))


@pytest.fixture(scope="module")
def both_grammars():
    """Load grammar.py a second time, with stock parsy in the place of every speed-up."""

    def stock(make):
        return lambda *arguments, **options: parsy.Parser(make(*arguments, **options))

    with pytest.MonkeyPatch.context() as patch:
        for name in "string", "char_from", "regex":
            patch.setattr(quick, name, getattr(parsy, name))
        for name in "digits", "length_prefixed", "located", "switch":
            patch.setattr(combinators, name, stock(getattr(combinators, name)))
        patch.setattr(combinators, "seq", parsy.seq)
        rules = runpy.run_path(grammar.__file__, run_name="shakki_grammar.stock_grammar")
    assert type(record_parser(rules)) is type(rules["piece"](FINNISH)) is parsy.Parser
    return record_parser(vars(grammar)), record_parser(rules)


def agree(both_grammars, text):
    ours, stock = (outcome(parser, text) for parser in both_grammars)
    # Chunks are equal whatever their values, so we compare how they are shown too.
    return ours == stock and repr(ours[2]) == repr(stock[2])


def test_the_grammar_means_the_same_on_stock_parsy(both_grammars):
    texts = [text for folder in ("valid", "invalid") for _, text, _ in corpus(folder)]
    assert [text for text in texts if not agree(both_grammars, text)] == []


@given(text=near_records)
def test_it_means_the_same_for_generated_records(both_grammars, text):
    assert agree(both_grammars, text)
