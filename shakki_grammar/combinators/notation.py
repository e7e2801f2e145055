"""Says in ABNF what a parser accepts.

`Walk.body` turns each node into one of the `expressions`, with `patterns` for what is in a regex.
`diagrams` draws the same rules.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import count
from math import inf
from typing import TypeAlias, assert_never

from . import nodes
from ._parsy import Parser
from .constructors import any_char
from .expressions import (
    ANY_CHARACTER,
    EMPTY,
    END_OF_TEXT,
    NO_TEXT,
    Characters,
    Condition,
    Expression,
    Prose,
    Ranges,
    Remarked,
    Rule,
    Text,
    characters,
    choice,
    everything_in,
    ranges_of,
    remarks_on,
    repeat,
    row,
    rule_text,
    text_of,
    without,
)
from .nodes import Node, as_node, narrow
from .patterns import of_numbers, of_pattern
from .rules import layers_of, name_of

Alphabet: TypeAlias = "tuple[Node[object], ...]"

UNNAMED = "start"
"""The name of the first rule, if the parser has none."""

# A part with no name is spelled out at each use, which for parts inside parts would grow without
# bounds. So one that has more expressions than this becomes a rule.
_MOST_UNNAMED = 60
_LARGE_PART = "part"

_ANY = as_node(any_char)

# RFC 5234 has these rules already, and a name is the same in upper and lower case.
_CORE_RULES = "alpha bit char cr crlf ctl digit dquote hexdig htab lf lwsp octet sp vchar wsp"


def abnf(parser: Parser[object]) -> str:
    """Return the ABNF of a parser: its own rule, and then each rule that it uses.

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
    """Return a parser's own rule on one line. If it has no name, return only what it accepts."""
    rule = rules_of(parser)[0]
    accepted = " ; ".join([text_of(rule.body), *remarks_on(rule)])
    return accepted if rule.name == UNNAMED else f"{rule.name} = {accepted}"


def rules_of(parser: Parser[object]) -> list[Rule]:
    """List the rule of a parser and the rules that it uses, in the order of their first use."""
    return Walk().rules_of(as_node(parser))


def _used_from(first: Rule) -> list[Rule]:
    found: dict[Rule, None] = {}
    waiting = [first]
    while waiting:
        rule = waiting.pop()
        if rule not in found:
            found[rule] = None
            used = [part for part in everything_in(rule.body) if isinstance(part, Rule)]
            waiting += reversed(used)
    return list(found)


def _make_names_unique(rules: list[Rule]) -> None:
    taken = set(_CORE_RULES.split())
    for rule in sorted(rules, key=lambda rule: rule.is_from_desc):
        numbered = (f"{rule.name}-{number}" for number in count(2))
        if rule.name in taken:
            rule.name = next(name for name in numbered if name not in taken)
        taken.add(rule.name)


def _allowed_name(name: str) -> str:
    """Spell a name with ASCII letters, digits and hyphens, and a letter first."""
    if not name:
        return ""
    unaccented = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    words = re.findall("[a-z0-9]+", unaccented.lower())
    starts_with_a_letter = unaccented[:1].isalpha()
    return "-".join(words if starts_with_a_letter else ["rule", *words])


@dataclass
class Walk:
    """One walk over a parser. It remembers its rules, so that each is made once."""

    finished: dict[Node[object], Rule] = field(default_factory=dict)
    # These nodes are being walked now, and the rules in `inside_itself` were met again meanwhile.
    unfinished: dict[Node[object], Rule] = field(default_factory=dict)
    inside_itself: set[Rule] = field(default_factory=set)
    # Two nodes with the same name and body are one rule.
    by_content: dict[tuple[str, Expression], Rule] = field(default_factory=dict)

    def rules_of(self, node: Node[object]) -> list[Rule]:
        """List the rules of a node, and give each its final name."""
        top = self.expression(node)
        first = top if isinstance(top, Rule) else Rule(UNNAMED, top)
        if first.name == _LARGE_PART and not name_of(node):
            first.name = UNNAMED
        rules = _used_from(first)
        _make_names_unique(rules)
        return rules

    def expression(self, node: Node[object], alphabet: Alphabet = ()) -> Expression:
        """Return the rule that a node is, or if it has no name, what it accepts."""
        if node in self.finished:
            return self.finished[node]
        name = name_of(node)
        layers = layers_of(node)
        for layer in layers:
            if layer in self.unfinished:
                self.inside_itself.add(self.unfinished[layer])
                return self.unfinished[layer]

        # Only after the walk do we know whether the node is inside itself, and so needs a rule.
        is_from_desc = bool(name) and isinstance(node, nodes.Described)
        rule = Rule(_allowed_name(name) or "nested", EMPTY, is_from_desc)
        self.unfinished.update(dict.fromkeys(layers, rule))
        # A part with no name belongs to the rule around it, and so uses that rule's alphabet.
        if name:
            alphabet = node.alphabet if isinstance(node, nodes.Rule) else ()
        checks = [each.expected for each in layers if isinstance(each, nodes.Validated)]
        conditions = [Condition(f"that is {expected}") for expected in checks]
        rule.body = row(self.body(layers[-1], alphabet), *conditions)
        for layer in layers:
            del self.unfinished[layer]

        if rule in self.inside_itself:
            self.finished.update(dict.fromkeys(layers, rule))
            return rule
        if not name:
            size = len(list(everything_in(rule.body)))
            if size <= _MOST_UNNAMED:
                return rule.body
            rule.name = _LARGE_PART
        self.finished[node] = self.by_content.setdefault((rule.name, rule.body), rule)
        return self.finished[node]

    def body(self, parser: Node[object], alphabet: Alphabet) -> Expression:
        """Say what a node accepts."""

        def of(child: Node[object]) -> Expression:
            return self.expression(child, alphabet)

        def name_set(members: Ranges) -> Expression:
            return self.set_by_name(members, alphabet)

        node = narrow(parser)
        match node:
            case nodes.Literal(text, transform):
                return _transformed(text, transform) if transform else Text(text)
            case nodes.Pattern(pattern):
                return of_pattern(pattern, name_set)
            case nodes.CharFrom(members):
                return (
                    Characters(ANY_CHARACTER) if members is None else name_set(ranges_of(members))
                )
            case nodes.Digits(width, low, high):
                return of_numbers(f"{low:0{width}}", f"{high:0{width}}") if low <= high else NO_TEXT
            case nodes.OneOf(table):
                return choice(*[Text(key) for key in table])
            case nodes.Rest():
                return repeat(of(_ANY))
            case nodes.Eof():
                return END_OF_TEXT
            case nodes.Success():
                return EMPTY
            case nodes.Fail():
                return NO_TEXT
            case nodes.Opaque():
                return Prose("a plain parsy parser")

            case nodes.Wrapper(inner):
                return of(inner)
            case nodes.forward_declaration(target=target):
                return of(target) if target else Prose("a parser that is not given yet")
            case nodes.Remark(item, words, subject):
                return Remarked(of(item), words, of(subject))

            case nodes.Seq(items):
                return row(*map(of, items))
            case nodes.Then(first, second) | nodes.Skip(first, second):
                return row(of(first), of(second))
            case nodes.Alt(options):
                return choice(*map(of, options))
            case nodes.Optional(item):
                return repeat(of(item), 0, 1)
            case nodes.Repetition(item, least, most, separator):
                if separator:
                    return _separated(of(item), of(separator), least, _limit(most))
                return repeat(of(item), least, _limit(most))
            case nodes.Until(item, ending, least, most, takes_ending):
                run = repeat(row(Condition("not", of(ending)), of(item)), least, _limit(most))
                after = of(ending) if takes_ending else Condition("followed by", of(ending))
                return row(run, after)
            case nodes.Peek(ahead):
                return Condition("followed by", of(ahead))
            case nodes.ShouldFail(ahead):
                return Condition("not", of(ahead))
            case nodes.Bind(first):
                return row(of(first), Prose("what a function chooses next"))
            case nodes.Switch(nodes.Validated(key), cases, nodes.Fail() as default):
                # The cases already say which keys are valid.
                return self.body(nodes.Switch(key, cases, default), alphabet)
            case nodes.Switch(key, cases, default):
                bodies = {value: of(case) for value, case in cases.items()}
                return _switch(of(key), _returns_its_text(key), bodies, of(default))
            case nodes.LengthPrefixed(size, data):
                sizes = of(size)
                is_plain_text = isinstance(size, nodes.Digits) and isinstance(data, nodes.Rest)
                if is_plain_text and isinstance(sizes, Characters):
                    return _each_length(sizes, of(_ANY))
                return Remarked(row(sizes, of(data)), "{} gives the length of the next part", sizes)
            case nodes.Counted(number, item):
                counts = of(number)
                words = "{} gives the number of items after it"
                return Remarked(row(counts, repeat(of(item))), words, counts)
            case _:
                assert_never(node)

    def set_by_name(self, members: Ranges, alphabet: Alphabet) -> Expression:
        """Say a set of characters with the name of a rule that has all or some of them."""
        if members == ANY_CHARACTER:
            return self.expression(_ANY)
        for letter in alphabet:
            rule = self.expression(letter)
            assert isinstance(rule, Rule)
            assert isinstance(rule.body, Characters)
            if not without(rule.body.ranges, members):
                return choice(rule, characters(without(members, rule.body.ranges)))
        return characters(members)


def _transformed(text: str, transform: object) -> Expression:
    if text.isascii() and transform in (str.lower, str.upper, str.casefold):
        return Text(text, ignores_case=True)
    return choice(Text(text), Prose(f"another spelling of {text}"))


def _limit(most: float) -> int | None:
    return None if most == inf else int(most)


def _separated(item: Expression, separator: Expression, least: int, most: int | None) -> Expression:
    if most == 0:
        return EMPTY
    further = repeat(row(separator, item), max(least - 1, 0), most and most - 1)
    items = row(item, further)
    return items if least else repeat(items, 0, 1)


def _returns_its_text(node: Node[object]) -> bool:
    """Tell whether the value of a node is the very text that it matched."""
    if isinstance(node, nodes.Described | nodes.Coded | nodes.Rule | nodes.Validated):
        return _returns_its_text(node.inner)
    return isinstance(node, nodes.CharFrom) or (isinstance(node, nodes.Pattern) and not node.groups)


def _switch(
    key: Expression, is_text: bool, cases: Mapping[object, Expression], default: Expression
) -> Expression:
    options = []
    for value, case in cases.items():
        chosen_key = Text(str(value)) if is_text else row(key, Condition(f"its value is {value!r}"))
        options.append(row(chosen_key, case))
    if default != NO_TEXT:
        options.append(Remarked(row(key, default), "the last {} is none of those before", key))
    return choice(*options)


def _each_length(sizes: Characters, character: Expression) -> Expression:
    """Spell out a size of one digit and its text, for which ABNF then needs no comment."""
    digits = map(chr, sizes.ranges[0])
    return choice(*[row(Text(size), repeat(character, int(size), int(size))) for size in digits])
