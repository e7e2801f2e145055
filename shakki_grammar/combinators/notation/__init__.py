"""Says in ABNF what a parser accepts.

`rules.py` turns a parser's recipe into `expressions`, with `patterns.py` for what is inside a
regex. `text.py` prints those as ABNF, and `diagrams.py` draws them.
"""

from __future__ import annotations

from .._parsy import Parser
from .rules import UNNAMED, rules_of
from .text import remarks_on, rule_text, text_of


def abnf(parser: Parser[object]) -> str:
    """Give the ABNF of a parser: its own rule, and then each rule that it uses.

    A parser with a `desc` is a rule of that name. What ABNF cannot say is in ``<words>``.

    >>> from shakki_grammar.combinators import digits, seq, string
    >>> minutes = digits(2, 0, 59).desc("minutes")
    >>> print(abnf(seq(digits(1), string(":") >> minutes).desc("clock")), end="")
    clock = DIGIT ":" minutes
    minutes = %x30-35 DIGIT
    """
    if not isinstance(parser, Parser):
        raise TypeError(f"abnf takes a parser, not {type(parser).__name__}")
    return "".join(f"{rule_text(rule)}\n" for rule in rules_of(parser))


def first_rule(parser: Parser[object]) -> str:
    """Give a parser's own rule on one line. If it has no name, give only what it accepts."""
    rule = rules_of(parser)[0]
    accepted = " ; ".join([text_of(rule.body), *remarks_on(rule)])
    return accepted if rule.name == UNNAMED else f"{rule.name} = {accepted}"
