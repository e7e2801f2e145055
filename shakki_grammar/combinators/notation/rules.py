"""Turns a parser's recipe into rules, each with a name that ABNF allows."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import count
from math import inf
from typing import TypeAlias

from .._parsy import Parser
from ..basics import any_char
from ..built import Name, Sealed, recipe_of
from ..naming import description_of, layers_of, rule_name, wrapped_by
from ..primitives import rest
from ..replacing import alternatives_of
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
    repeat,
    row,
    without,
)
from .patterns import of_numbers, of_pattern

Alphabet: TypeAlias = "tuple[Parser[object], ...]"

UNNAMED = "start"
"""The name of the first rule, if the parser has none."""

# A part with no name is spelled out at each use, which for parts inside parts would grow without
# bounds. So one that has more expressions than this becomes a rule.
_MOST_UNNAMED = 60
_LARGE_PART = "part"

# RFC 5234 has these rules already, and a name is the same in upper and lower case.
_CORE_RULES = "alpha bit char cr crlf ctl digit dquote hexdig htab lf lwsp octet sp vchar wsp"


def rules_of(parser: Parser[object]) -> list[Rule]:
    """List the rule of a parser and the rules that it uses, in the order of their first use."""
    return Walk().rules_of(parser)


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


def _allowed_name(name: Name) -> str:
    """Spell a name with ASCII letters, digits and hyphens, and a letter first."""
    if not name.text:
        return ""
    unaccented = unicodedata.normalize("NFKD", name.text).encode("ascii", "ignore").decode()
    words = re.findall("[a-z0-9]+", unaccented.lower())
    starts_with_a_letter = unaccented[:1].isalpha()
    return "-".join(words if starts_with_a_letter else ["rule", *words])


@dataclass
class Walk:
    """One walk over a parser. It remembers its rules, so that each is made once."""

    finished: dict[object, Rule] = field(default_factory=dict)
    # These parsers are being walked now, and the rules in `inside_itself` were met again meanwhile.
    unfinished: dict[object, Rule] = field(default_factory=dict)
    inside_itself: set[Rule] = field(default_factory=set)
    # Two parsers with the same name and body are one rule.
    by_content: dict[tuple[str, Expression], Rule] = field(default_factory=dict)

    def rules_of(self, parser: Parser[object]) -> list[Rule]:
        """List the rules of a parser, and give each its final name."""
        top = self.expression(parser)
        first = top if isinstance(top, Rule) else Rule(UNNAMED, top)
        if first.name == _LARGE_PART and not rule_name(parser).text:
            first.name = UNNAMED
        rules = _used_from(first)
        _make_names_unique(rules)
        return rules

    def expression(self, parser: object, alphabet: Alphabet = ()) -> Expression:
        """Give the rule that a parser is, or if it has no name, what it accepts."""
        if parser in self.finished:
            return self.finished[parser]
        name = rule_name(parser)
        layers = layers_of(parser)
        for layer in layers:
            if layer in self.unfinished:
                self.inside_itself.add(self.unfinished[layer])
                return self.unfinished[layer]

        # Only after the walk do we know whether the parser is inside itself, and so needs a rule.
        is_from_desc = bool(description_of(parser))
        rule = Rule(_allowed_name(name) or "nested", EMPTY, is_from_desc)
        self.unfinished.update(dict.fromkeys(layers, rule))
        # A part with no name belongs to the rule around it, and so uses that rule's alphabet.
        own_alphabet = name.alphabet if name.text else alphabet
        rule.body = self.body(layers[-1], own_alphabet)
        for layer in layers:
            del self.unfinished[layer]

        if rule in self.inside_itself:
            self.finished.update(dict.fromkeys(layers, rule))
            return rule
        if not name.text:
            size = len(list(everything_in(rule.body)))
            if size <= _MOST_UNNAMED:
                return rule.body
            rule.name = _LARGE_PART
        self.finished[parser] = self.by_content.setdefault((rule.name, rule.body), rule)
        return self.finished[parser]

    def body(self, parser: object, alphabet: Alphabet) -> Expression:
        """Say what a parser accepts, by the combinator that made it."""

        def of(part: object) -> Expression:
            return self.expression(part, alphabet)

        def name_set(members: Ranges) -> Expression:
            return self.set_by_name(members, alphabet)

        kind, parts, _ = recipe_of(parser)
        if inner := wrapped_by(parser):
            return of(inner)
        match kind, parts:
            case "string", [str(text)]:
                return Text(text)
            case "string", [str(text), transform]:
                return _transformed(text, transform)
            case "one_of", [Mapping() as table]:
                return choice(*[Text(key) for key in table])
            case "char_from", [Iterable() as members]:
                return name_set(ranges_of("".join(members)))
            case "test_char", [_, description]:
                return Prose(f"one character: {description}")
            case "any_char", _:
                return Characters(ANY_CHARACTER)
            case "rest", _:
                return repeat(of(any_char))
            case "digits", [int(width), int(low), int() | None as high]:
                return _digits(width, low, high)
            case "regex" | "regex group", [re.Pattern(pattern=str()) as pattern]:
                return of_pattern(pattern, name_set)
            case "tokens", [str(source), _]:
                return row(repeat(of_pattern(re.compile(source), name_set)), END_OF_TEXT)

            case "success" | "index", _:
                return EMPTY
            case "fail", _:
                return NO_TEXT
            case "eof", _:
                return END_OF_TEXT
            case "peek", [ahead]:
                return Condition("followed by", of(ahead))
            case "should_fail", [ahead, _]:
                return Condition("not", of(ahead))

            case "seq" | "then" | "skip" | "__add__", _:
                return row(*map(of, parts))
            case "seq by name", [Mapping() as named]:
                return row(*map(of, named.values()))
            case "alt", _ if isinstance(parser, Parser):
                return choice(*map(of, alternatives_of(parser)))
            case "optional", [item, _]:
                return repeat(of(item), 0, 1)
            case "many", [item]:
                return repeat(of(item))
            case "times", [item, int(least), *limit]:
                most = least if limit in ([], [None]) else _most(limit[0])
                return repeat(of(item), least, most)
            case "sep_by", [item, separator, int(least), limit]:
                return _separated(of(item), of(separator), least, _most(limit))
            case "until", [item, ending, int(least), limit, takes_ending]:
                items = repeat(row(Condition("not", of(ending)), of(item)), least, _most(limit))
                after = of(ending) if takes_ending else Condition("followed by", of(ending))
                return row(items, after)

            case "switch", [key, Mapping() as cases, default]:
                bodies = {value: of(case) for value, case in cases.items()}
                return _switch(of(key), _gives_its_text(key), bodies, of(default))
            case "length_prefixed", [size, data]:
                sizes = of(size)
                is_a_number = recipe_of(size).name == "digits"
                if is_a_number and isinstance(sizes, Characters) and data is rest:
                    return _each_length(sizes, of(any_char))
                return Remarked(row(sizes, of(data)), "{} gives the length of the next part", sizes)
            case "part of", [part, Sealed(whole)]:
                return Remarked(
                    of(part), "the joined data of a long value is read as {}", of(whole)
                )
            case "bind", [first, _]:
                return row(of(first), Prose("what a function chooses next"))
            case "forward", _:
                return Prose("a parser that is not given yet")
        return Prose("a plain parsy parser")

    def set_by_name(self, members: Ranges, alphabet: Alphabet) -> Expression:
        """Say a set of characters with the name of a rule that has all or some of them."""
        if members == ANY_CHARACTER:
            return self.expression(any_char)
        for letter in alphabet:
            # A rule of the alphabet spells its own characters out.
            if letter in self.unfinished:
                break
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


def _digits(width: int, low: int, high: int | None) -> Expression:
    largest = 10**width - 1
    lowest = max(low, 0)
    highest = largest if high is None else min(high, largest)
    if lowest > highest:
        return NO_TEXT
    return of_numbers(str(lowest).zfill(width), str(highest).zfill(width))


def _most(limit: object) -> int | None:
    return int(limit) if isinstance(limit, int | float) and limit != inf else None


def _separated(item: Expression, separator: Expression, least: int, most: int | None) -> Expression:
    if most == 0:
        return EMPTY
    further = repeat(row(separator, item), max(least - 1, 0), most and most - 1)
    items = row(item, further)
    return items if least else repeat(items, 0, 1)


def _gives_its_text(parser: object) -> bool:
    """Tell whether the value of a parser is the very text that it took."""
    kind, parts, _ = recipe_of(parser)
    if kind in ("desc", "coded", "rule"):
        return _gives_its_text(parts[0])
    return kind in ("regex", "char_from", "any_char")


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
