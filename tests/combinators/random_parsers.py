"""Random parsers that can be built from either this library's combinators or stock parsy's."""

import enum
import runpy
from dataclasses import dataclass
from itertools import product
from types import SimpleNamespace
from typing import NamedTuple

import parsy
import pytest
from hypothesis import strategies as st

from shakki_grammar import combinators, grammar, messages, syntax
from shakki_grammar.combinators import constructors, digits, undoing


def _digits(width, low=0, high=None):
    label = next(iter(digits(width, low, high)("", 0).expected))
    highest = 10**width - 1 if high is None else high
    numbers = [str(number).zfill(width) for number in range(low, highest + 1)]
    return parsy.regex("|".join(numbers)).map(int).desc(label)


def _one_of(table):
    choices = [parsy.string(key).result(value) for key, value in table.items()]
    return parsy.alt(*choices).desc(" or ".join(map(repr, table)))


def _switch(key, cases, default=None):
    if default is None:
        key = _validated(key, cases.__contains__, " or ".join(map(repr, cases)))
    return key.bind(lambda value: cases.get(value, default))


def _located(parser, build):
    text = parsy.Parser(lambda text, index: parsy.Result.success(index, text))
    return parsy.seq(text, parsy.index, parser, parsy.index).combine(
        lambda text, start, value, end: build(value, text, start, end)
    )


def _validated(parser, predicate, expected):
    def parse(text, index):
        result = parser(text, index)
        if not result.status or predicate(result.value):
            return result
        failure = parsy.Result.failure(index, expected)
        return failure.aggregate(result) if result.furthest > result.index else failure

    return parsy.Parser(parse)


def _stock(make):
    return lambda *arguments, **options: parsy.Parser(make(*arguments, **options))


_BASICS = (
    "alt any_char char_from eof fail forward_declaration from_enum index peek regex seq string "
    "string_from success test_char whitespace letter digit decimal_digit line_info"
)
STOCK = SimpleNamespace(
    **{name: getattr(parsy, name) for name in _BASICS.split()},
    digits=_digits,
    one_of=_one_of,
    switch=_switch,
    located=_located,
    validated=_validated,
    rest=parsy.regex("(?s).*"),
    invertible=combinators.invertible,
    # parsy has no equivalent of these, so we use this library's, with their nodes hidden.
    length_prefixed=_stock(combinators.length_prefixed),
    counted=_stock(combinators.counted),
    coded=_stock(combinators.coded),
    fault=_stock(combinators.fault),
    tokens=_stock(combinators.tokens),
)


def _grammar_on_stock_parsy():
    with pytest.MonkeyPatch.context() as patch:
        for name, stock in vars(STOCK).items():
            patch.setattr(combinators, name, stock)
        patch.setattr(constructors, "rule", lambda name, parser, alphabet=(): parser)
        patch.setattr(constructors, "tabled_many", parsy.Parser.many)
        patch.setattr(messages, "field", lambda name, parser: parser.desc(name))
        patch.setattr(messages, "labelled", lambda label, parser: parser.desc(label))
        # Nothing can be written with stock parsy, so the facts come from the real grammar.
        make_chunk = syntax.chunk_maker(grammar.TAG_WIDTH, grammar.size)
        patch.setattr(syntax, "chunk_maker", lambda *_: make_chunk)
        patch.setattr(syntax, "Dialect", lambda **_: grammar.FINNISH)
        patch.setattr(combinators, "write", lambda *_: "00")
        patch.setattr(undoing, "fixed_text", repr)
        return _grammar_without_record_messages()


def _grammar_without_record_messages():
    """Those messages move a failure, for example to the end of a truncated text."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(messages, "with_record_messages", lambda parser: parser)
        return runpy.run_path(grammar.__file__, run_name="shakki_grammar.other_grammar")


STOCK.rules = _grammar_on_stock_parsy()
OURS = SimpleNamespace(**{name: getattr(combinators, name) for name in combinators.__all__})
OURS.rules = vars(grammar)
LIKE_STOCK = SimpleNamespace(**vars(OURS) | {"rules": _grammar_without_record_messages()})


@dataclass(frozen=True)
class Box:
    content: object


class Pair(NamedTuple):
    left: object
    right: object


class Side(enum.Enum):
    SHORT = "a"
    LONG = "ab"


def brackets(p, inner):
    nested = p.forward_declaration()
    nested.become((p.string("(") >> nested << p.string(")")).map(Box) | inner)
    return nested


def endless():
    nested = combinators.forward_declaration()
    nested.become(combinators.string("(") >> nested)
    return nested


# These are the sources of expressions, so that a failing example can be read. `p` has the
# combinators, and each {} is a smaller parser.
WRITABLE_LEAVES = [
    "p.string('a')", "p.string('ab')", "p.string('')", "p.string('A', transform=str.lower)",
    "p.regex('a+')", "p.regex('[ab]*')", "p.regex('A', 2)", "p.char_from('ab')", "p.any_char",
    "p.test_char(str.isdigit, 'a digit')", "p.string_from('a', 'ab')", "p.from_enum(Side)",
    "p.digits(1)", "p.digits(2, 1, 12)", "p.digits(3, 100)", "p.one_of({'a': 1, 'b': None})",
    "p.rest", "p.eof", "p.success(0)", "p.fail('never')", "p.fault('bad-test', 'never')",
    "p.regex('[0-9]+').map(int)", "(p.string('a') + p.regex('b*'))", "p.any_char.times(2).concat()",
    "p.regex('[ab]').map(p.invertible(str.upper, str.lower))",
    "p.whitespace", "p.letter", "p.digit", "p.decimal_digit", "p.tokens('1', int)",
    "p.string_from('a', 'ab').map(Side)", "p.char_from('ab').many().map(frozenset)",
    "(p.rules['square'] + p.rules['square'])", "p.regex('.{3}').map(str.rstrip)",
    "(p.regex('[ab]+') << p.regex(' *')).many()", "p.any_char.until(p.eof).concat()",
    "p.seq(p.letter << p.string(','), p.digit).concat()",
    "p.seq(p.letter << p.string('='), p.digits(1)).many().map(dict)",
    *(f"p.rules[{name!r}]" for name in grammar.__all__),
]  # fmt: skip
OTHER_LEAVES = [
    "p.index",
    "p.line_info",
    "p.regex('(a)(b)?', group=(1, 2))",
    "p.tokens('a|1', str)",
]

WRITABLE_STEPS = [
    "({} | {})", "p.alt({}, {}, {})", "{}.optional()", "{}.optional(0)", "{}.many()", "{}.times(2)",
    "{}.times(1, max=2)", "{}.at_least(1)", "{}.at_most(2)", "({} * range(1, 3))",
    "{}.sep_by(p.string(','))", "{}.sep_by(p.regex(', ?') | p.string(' '), min=1, max=2)",
    "p.seq({}, {})", "p.seq({}, {}).combine(Pair)", "{}.times(2).combine(Pair)", "{}.map(Box)",
    "p.seq(left={}, right={})", "p.seq(right={}, left={}).combine_dict(Pair)",
    "{}.many().map(tuple)", "(p.string(',') >> {})", "({} << p.regex(' *'))", "{}.desc('this')",
    "p.coded({}, 'bad-test', 'm')", "p.length_prefixed(p.digits(1), {})", "brackets(p, {})",
    "p.counted(p.digits(1), {})", "p.validated({}, lambda value: value != 'a', 'not a')",
    "{}.tag('t')", "p.switch(p.any_char, {{'a': {}, 'b': {}}})",
    "p.seq(left={}, _sep=p.string(';'), right={}).combine_dict(Pair)",
    "({}.until(p.string(';')) << p.string(';'))", "({}.times(1) + {}.times(2))",
]  # fmt: skip
OTHER_STEPS = [
    "({} >> {})", "({} << {})", "{}.result(1)", "{}.map(repr)", "p.peek({})", "{}.until({})",
    "{}.until({}, 1, 2, consume_other=True)", "{}.sep_by({})", "{}.mark()",
    "{}.should_fail('not this').result(0)", "{}.bind(lambda _: {})", "({}.many() + {}.times(1))",
    "p.switch(p.any_char, {{'a': {}}}, {})", "p.located({}, lambda *parts: parts)",
    "p.seq({}.map(repr), {}.map(repr)).concat()", "p.alt(parsy.seq({}))",
]  # fmt: skip


def sources(leaves, steps):
    def larger(smaller):
        def filled(step):
            parts = st.tuples(*[smaller] * step.count("{}"))
            return parts.map(lambda parts: step.format(*parts))

        return st.sampled_from(steps).flatmap(filled)

    return st.recursive(st.sampled_from(leaves), larger, max_leaves=5)


def built(source, p):
    return eval(source, {**globals(), "p": p})


_PARTS = [*"aab1120,() AMVK", "ab", "e4", "Ka4", "1a", "M1A", "05072001", "CMT01a", "END00"]
texts = st.lists(st.sampled_from(_PARTS), max_size=4).map("".join)
SOME_TEXTS = ["", *_PARTS, *map("".join, product(["a", "1", "12", ",", "(a)", "Ka4"], repeat=3))]
