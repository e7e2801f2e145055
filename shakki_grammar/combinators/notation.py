"""Describes what a parser accepts in ABNF.

`Walk.body` converts each node to an expression from `expressions.py`. It uses `patterns.py` to
convert a regex. `diagrams.py` draws the same rules.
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
    collect_remarks,
    format_expression,
    format_rule,
    group_into_ranges,
    repeat,
    row,
    walk_expression,
    without,
)
from .nodes import Node, as_node, narrow
from .patterns import convert_number_range, convert_pattern
from .rules import get_name, list_layers

Alphabet: TypeAlias = "tuple[Node[object], ...]"

UNNAMED = "start"
"""The name of the first rule, if the parser has none."""

# An unnamed part is printed in full at each use, so nested parts could make the output grow
# exponentially. An unnamed part that has more expressions than this becomes a rule instead.
_MAX_UNNAMED_SIZE = 60
_LARGE_PART = "part"

_ANY = as_node(any_char)

# RFC 5234 already defines these rules. Rule names in ABNF are case-insensitive.
_CORE_RULES = "alpha bit char cr crlf ctl digit dquote hexdig htab lf lwsp octet sp vchar wsp"


def abnf(parser: Parser[object]) -> str:
    """Return the ABNF of a parser: its own rule, and then each rule that it uses.

    A parser with a `desc` becomes a rule of that name. Anything that ABNF cannot express is
    described in ``<words>``.

    Such a description replaces a `bind` or one of parsy's own parsers. It also replaces a regex
    that is verbose, has flags for one group, or refers to a group. ``0<words>`` is a condition that
    consumes no text, such as a `peek` or a `validated`.

    The ABNF can accept more than the parser does. It tries every alternative, whereas a parser
    takes the first one that matches. It also cannot know what your functions reject.

    A second rule with the same name gets a number, as in ``square-2``. An unnamed part becomes a
    rule called ``nested`` if it is recursive, or ``part`` if it is large.

    >>> from shakki_grammar.combinators import digits, seq, string
    >>> minutes = digits(2, 0, 59).desc("minutes")
    >>> print(abnf(seq(digits(1), string(":") >> minutes).desc("clock")), end="")
    clock = DIGIT ":" minutes
    minutes = %x30-35 DIGIT
    """
    if not isinstance(parser, Parser):
        raise TypeError(f"abnf takes a parser, not {type(parser).__name__}")
    return "".join(f"{format_rule(rule)}\n" for rule in list_rules(parser))


def first_rule(parser: Parser[object]) -> str:
    """Return a parser's own rule on one line. If it has no name, return only what it accepts."""
    rule = list_rules(parser)[0]
    accepted = " ; ".join([format_expression(rule.body), *collect_remarks(rule)])
    return accepted if rule.name == UNNAMED else f"{rule.name} = {accepted}"


def list_rules(parser: Parser[object]) -> list[Rule]:
    """List the rule of a parser and the rules that it uses, in the order of their first use."""
    return Walk().list_rules(as_node(parser))


def _collect_used_rules(first: Rule) -> list[Rule]:
    found: dict[Rule, None] = {}
    waiting = [first]
    while waiting:
        rule = waiting.pop()
        if rule not in found:
            found[rule] = None
            used = [part for part in walk_expression(rule.body) if isinstance(part, Rule)]
            waiting += reversed(used)
    return list(found)


def _make_names_unique(rules: list[Rule]) -> None:
    taken = set(_CORE_RULES.split())
    for rule in sorted(rules, key=lambda rule: rule.is_from_desc):
        numbered = (f"{rule.name}-{number}" for number in count(2))
        if rule.name in taken:
            rule.name = next(name for name in numbered if name not in taken)
        taken.add(rule.name)


def _to_abnf_name(name: str) -> str:
    """Convert a name to a valid ABNF name: a letter, then ASCII letters, digits and hyphens."""
    if not name:
        return ""
    unaccented = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    words = re.findall("[a-z0-9]+", unaccented.lower())
    starts_with_a_letter = unaccented[:1].isalpha()
    return "-".join(words if starts_with_a_letter else ["rule", *words])


@dataclass
class Walk:
    """One walk over a parser. It stores the rules that it builds, so that each is built once."""

    finished: dict[Node[object], Rule] = field(default_factory=dict)
    # `unfinished` has the nodes that are currently being walked. If the walk reaches one of them
    # again, its rule is added to `recursive`.
    unfinished: dict[Node[object], Rule] = field(default_factory=dict)
    recursive: set[Rule] = field(default_factory=set)
    # Two nodes with the same name and body are one rule.
    by_content: dict[tuple[str, Expression], Rule] = field(default_factory=dict)

    def list_rules(self, node: Node[object]) -> list[Rule]:
        """Return the rules of a node, and set the final name of each."""
        top = self.expression(node)
        first = top if isinstance(top, Rule) else Rule(UNNAMED, top)
        if first.name == _LARGE_PART and not get_name(node):
            first.name = UNNAMED
        rules = _collect_used_rules(first)
        _make_names_unique(rules)
        return rules

    def expression(self, node: Node[object], alphabet: Alphabet = ()) -> Expression:
        """Return the rule for a named node, or the expression for what an unnamed node accepts."""
        if node in self.finished:
            return self.finished[node]
        name = get_name(node)
        layers = list_layers(node)
        for layer in layers:
            if layer in self.unfinished:
                self.recursive.add(self.unfinished[layer])
                return self.unfinished[layer]

        # A recursive node needs a rule even if it has no name. We know whether it is recursive only
        # after walking it, so we create the rule in advance.
        is_from_desc = bool(name) and isinstance(node, nodes.Described)
        rule = Rule(_to_abnf_name(name) or "nested", EMPTY, is_from_desc)
        self.unfinished.update(dict.fromkeys(layers, rule))
        # A part with no name belongs to the rule around it, and so uses that rule's alphabet.
        if name:
            alphabet = node.alphabet if isinstance(node, nodes.Rule) else ()
        checks = [each.expected for each in layers if isinstance(each, nodes.Validated)]
        conditions = [Condition(f"that is {expected}") for expected in checks]
        rule.body = row(self.body(layers[-1], alphabet), *conditions)
        for layer in layers:
            del self.unfinished[layer]

        if rule in self.recursive:
            self.finished.update(dict.fromkeys(layers, rule))
            return rule
        if not name:
            size = len(list(walk_expression(rule.body)))
            if size <= _MAX_UNNAMED_SIZE:
                return rule.body
            rule.name = _LARGE_PART
        self.finished[node] = self.by_content.setdefault((rule.name, rule.body), rule)
        return self.finished[node]

    def body(self, parser: Node[object], alphabet: Alphabet) -> Expression:
        """Return the expression for what a node accepts.

        This is the walk for ABNF and diagrams. A case returns an expression that is built with
        `row`, `choice`, `repeat`, `Text` and the rest of `expressions.py`.
        """

        def to_abnf(child: Node[object]) -> Expression:
            return self.expression(child, alphabet)

        def name_set(members: Ranges) -> Expression:
            return self.convert_set(members, alphabet)

        node = narrow(parser)
        match node:
            case nodes.Literal(text, transform):
                return _convert_transformed(text, transform) if transform else Text(text)
            case nodes.Pattern(pattern):
                return convert_pattern(pattern, name_set)
            case nodes.CharFrom(members):
                return (
                    Characters(ANY_CHARACTER)
                    if members is None
                    else name_set(group_into_ranges(members))
                )
            case nodes.Digits(width, low, high):
                return (
                    convert_number_range(f"{low:0{width}}", f"{high:0{width}}")
                    if low <= high
                    else NO_TEXT
                )
            case nodes.OneOf(table):
                return choice(*[Text(key) for key in table])
            case nodes.Rest():
                return repeat(to_abnf(_ANY))
            case nodes.Eof():
                return END_OF_TEXT
            case nodes.Success():
                return EMPTY
            case nodes.Fail():
                return NO_TEXT
            case nodes.Opaque():
                return Prose("a plain parsy parser")

            case nodes.Wrapper(inner):
                return to_abnf(inner)
            case nodes.forward_declaration(target=target):
                return to_abnf(target) if target else Prose("a parser that is not defined yet")
            case nodes.Remark(item, words, subject):
                return Remarked(to_abnf(item), words, to_abnf(subject))

            case nodes.Seq(items):
                return row(*map(to_abnf, items))
            case nodes.Then(first, second) | nodes.Skip(first, second):
                return row(to_abnf(first), to_abnf(second))
            case nodes.Alt(options):
                return choice(*map(to_abnf, options))
            case nodes.Optional(item):
                return repeat(to_abnf(item), 0, 1)
            case nodes.Repetition(item, least, most, separator):
                if separator:
                    return _convert_separated(
                        to_abnf(item), to_abnf(separator), least, _limit(most)
                    )
                return repeat(to_abnf(item), least, _limit(most))
            case nodes.Until(item, ending, least, most, takes_ending):
                run = repeat(
                    row(Condition("not", to_abnf(ending)), to_abnf(item)), least, _limit(most)
                )
                after = (
                    to_abnf(ending) if takes_ending else Condition("followed by", to_abnf(ending))
                )
                return row(run, after)
            case nodes.Peek(ahead):
                return Condition("followed by", to_abnf(ahead))
            case nodes.ShouldFail(ahead):
                return Condition("not", to_abnf(ahead))
            case nodes.Bind(first):
                return row(to_abnf(first), Prose("what a function chooses next"))
            case nodes.Switch(nodes.Validated(key), cases, nodes.Fail() as default):
                # The cases already say which keys are valid.
                return self.body(nodes.Switch(key, cases, default), alphabet)
            case nodes.Switch(key, cases, default):
                bodies = {value: to_abnf(case) for value, case in cases.items()}
                return _convert_switch(
                    to_abnf(key), _returns_its_text(key), bodies, to_abnf(default)
                )
            case nodes.LengthPrefixed(size, data):
                sizes = to_abnf(size)
                is_plain_text = isinstance(size, nodes.Digits) and isinstance(data, nodes.Rest)
                if is_plain_text and isinstance(sizes, Characters):
                    return _expand_lengths(sizes, to_abnf(_ANY))
                # ABNF cannot express a size, so we explain it in a comment. We do not use a prose
                # value, because no program can match prose. A program that runs the printed ABNF
                # therefore accepts every valid record, and some corrupt ones too.
                return Remarked(
                    row(sizes, to_abnf(data)), "{} gives the length of the next part", sizes
                )
            case nodes.Counted(number, item):
                counts = to_abnf(number)
                words = "{} gives the number of items after it"
                return Remarked(row(counts, repeat(to_abnf(item))), words, counts)
            case _:
                assert_never(node)

    def convert_set(self, members: Ranges, alphabet: Alphabet) -> Expression:
        """Convert a set of characters, using the name of a rule that covers all or part of it."""
        if members == ANY_CHARACTER:
            return self.expression(_ANY)
        for letter in alphabet:
            rule = self.expression(letter)
            assert isinstance(rule, Rule)
            assert isinstance(rule.body, Characters)
            if not without(rule.body.ranges, members):
                return choice(rule, characters(without(members, rule.body.ranges)))
        return characters(members)


def _convert_transformed(text: str, transform: object) -> Expression:
    if text.isascii() and transform in (str.lower, str.upper, str.casefold):
        return Text(text, ignores_case=True)
    return choice(Text(text), Prose(f"another spelling of {text}"))


def _limit(most: float) -> int | None:
    return None if most == inf else int(most)


def _convert_separated(
    item: Expression, separator: Expression, least: int, most: int | None
) -> Expression:
    if most == 0:
        return EMPTY
    further = repeat(row(separator, item), max(least - 1, 0), most and most - 1)
    items = row(item, further)
    return items if least else repeat(items, 0, 1)


def _returns_its_text(node: Node[object]) -> bool:
    """Return whether the value of a node is exactly the text that it matched."""
    if isinstance(node, nodes.Described | nodes.Coded | nodes.Rule | nodes.Validated):
        return _returns_its_text(node.inner)
    return isinstance(node, nodes.CharFrom) or (isinstance(node, nodes.Pattern) and not node.groups)


def _convert_switch(
    key: Expression, is_text: bool, cases: Mapping[object, Expression], default: Expression
) -> Expression:
    options = []
    for value, case in cases.items():
        chosen_key = Text(str(value)) if is_text else row(key, Condition(f"its value is {value!r}"))
        options.append(row(chosen_key, case))
    if default != NO_TEXT:
        options.append(Remarked(row(key, default), "the last alternative is for any other {}", key))
    return choice(*options)


def _expand_lengths(sizes: Characters, character: Expression) -> Expression:
    """List each one-digit size with that many characters, so that the ABNF needs no comment."""
    digits = map(chr, sizes.ranges[0])
    return choice(*[row(Text(size), repeat(character, int(size), int(size))) for size in digits])
