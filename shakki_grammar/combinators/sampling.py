"""Makes random texts that a parser accepts.

The ABNF of a parser says nearly all that we need, so we guess a text for each of its expressions.
Only the nodes whose values matter are taken one by one. Each guess is parsed before it is returned.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import EnumType
from functools import cache, partial
from itertools import cycle, islice
from math import inf
from random import Random
from string import ascii_letters, digits, punctuation
from typing import TypeVar, assert_never

from ..diagnostics import require, shortened
from . import expressions, nodes
from ._parsy import Parser
from .expressions import Expression, Ranges
from .nodes import Node, as_node
from .notation import Alphabet, Walk
from .results import diagnostic_of, is_coded, mismatch_in, parse_all
from .rules import layers_of
from .writing import write

T = TypeVar("T")

# A character is one of these if it can be, so that a sample is easy to read and is one line.
_USUAL = 2 * (ascii_letters + digits) + punctuation + "    äéñД李"

_DEEPEST = 5  # levels of a rule inside itself
_STEPS_FOR_A_GUESS = 10_000  # after these, a guess ends as soon as it can
_MOST_GUESSES = 300  # for one node, and for the whole parser since its last new sample
_MOST_STEPS = 300_000  # since the last new sample

_CHECKING = (nodes.Map, nodes.Combine, nodes.CombineDict, nodes.Validated)
_CHOOSING = (nodes.Bind, nodes.Switch, nodes.LengthPrefixed, nodes.Counted)


class _NoText(Exception):
    """We cannot guess a text. The message says why."""


@dataclass(frozen=True)
class _ByValue(expressions.Prose):
    """Stands for a node that checks a value, or that chooses by one what comes next."""

    node: Node[object]


class _Walk(Walk):
    def expression(self, node: Node[object], alphabet: Alphabet = ()) -> Expression:
        for layer in layers_of(node):
            if isinstance(layer, _CHECKING + _CHOOSING):
                return _ByValue("", layer)
        return super().expression(node, alphabet)


def samples(parser: Parser[object], count: int, seed: int | None = None) -> list[str]:
    """Return `count` varied texts that `parser` accepts. The same seed gives the same ones.

    A text is repeated only if no others are found. If there is none, `ValueError` says why.

    >>> from shakki_grammar.combinators import char_from
    >>> sorted(samples(char_from("wb"), 2, seed=1))
    ['b', 'w']
    """
    require(parser, Parser, "a parser and then a count")
    if not isinstance(count, int) or count < 0:
        raise ValueError(f"a count of samples is a whole number, not {count!r}")
    sampler = _Sampler(Random(seed))
    found: dict[str, None] = {}
    guesses = steps = 0
    while len(found) < count and guesses < _MOST_GUESSES and steps < _MOST_STEPS:
        try:
            text = sampler.accepted_text(as_node(parser))
            if text not in found:
                found[text] = None
                guesses = steps = 0
        except _NoText as error:
            why = str(error)
        guesses += 1
        steps += sampler.steps
    if count and not found:
        raise ValueError(f"no sample was found: {why}")
    return list(islice(cycle(found), count))


class _Sampler:
    """Guesses texts. `around` is always the rules and nodes whose texts are being guessed."""

    def __init__(self, random: Random) -> None:
        self.random = random
        self.steps = 0
        self.around: list[object] = []
        self.expression_of = cache(_Walk().expression)
        self.usual_in = cache(_usual_characters)

    def accepted_text(self, node: Node[object]) -> str:
        """Guess one text, or raise `_NoText` if the parser refuses it."""
        self.steps = 0
        text = self.text_of(node)
        result = parse_all(node, text)
        if result.status:
            return text
        error = diagnostic_of(result, text, "bad-syntax", node)
        raise _NoText(
            f"the parser refuses every guess, such as '{shortened(text, 40)}' ({error.message}); "
            "a narrower pattern would give better guesses"
        )

    def text_of(self, node: Node[object]) -> str:
        return self.guess(self.expression_of(node))

    def guess(self, expression: Expression) -> str:
        self.steps += 1
        match expression:
            case expressions.Text(text, ignores_case):
                return self.random.choice([text.lower(), text.upper()]) if ignores_case else text
            case expressions.Characters(ranges):
                usual = self.usual_in(ranges)
                return chr(self.random.choice(usual or self.random.choice(ranges)))
            case expressions.Row(items):
                return "".join(map(self.guess, items))
            case expressions.Choice(options):
                return self.any_of(options, self.guess)
            case expressions.Repeat(item, least, most):
                texts = [self.guess(item) for _ in range(least)]
                with suppress(_NoText):
                    for _ in range(self.how_many((most or inf) - least)):
                        texts.append(self.guess(item))
                return "".join(texts)
            case expressions.Condition():
                return ""
            case expressions.Remarked(expressions.Choice((in_ascii, _)), _, expressions.Prose()):
                # The ABNF of a set such as \d is exact only in ASCII.
                return self.guess(in_ascii)
            case expressions.Remarked(item):
                return self.guess(item)
            case expressions.Rule(_, body):
                return self.inside(expression, partial(self.guess, body))
            case _ByValue(_, node):
                return self.inside(node, partial(self.best_guess, node))
            case expressions.Prose(words):
                raise _NoText(f"there is no way to guess a text for {words}")
            case _:
                assert_never(expression)

    def best_guess(self, node: Node[object]) -> str:
        """Guess until a node takes the text. That is quicker than to guess the whole text again."""
        for _ in range(_MOST_GUESSES):
            text = self.guess_by_value(node)
            result = parse_all(node, text)
            # A wrapper fails in other ways if it looks ahead, and then only the whole can tell.
            was_refused = isinstance(node, _CHOOSING) or mismatch_in(result) or is_coded(result)
            if result.status or not was_refused or self.steps > _STEPS_FOR_A_GUESS:
                break
        return text

    def guess_by_value(self, node: Node[object]) -> str:
        match node:
            case nodes.Map(_, EnumType() as members) if len(members):
                with suppress(TypeError, ValueError):
                    return write(node, self.random.choice(list(members)))
            case nodes.Bind(first, choose):
                start = self.text_of(first)
                chosen = parse_all(first.map(choose), start)
                return start + self.text_of(as_node(chosen.value)) if chosen.status else start
            case nodes.Switch(key, cases, default):
                pairs = [(self.text_for(key, value), case) for value, case in cases.items()]
                pairs.append((self.text_of(key), default))
                return self.any_of(pairs, lambda pair: pair[0] + self.text_of(pair[1]))
            case nodes.LengthPrefixed(size, body):
                data = self.text_of(body)
                return self.text_for(size, len(data)) + data
            case nodes.Counted(count, item):
                items = [self.text_of(item) for _ in range(self.how_many(inf))]
                return self.text_for(count, len(items)) + "".join(items)
        assert isinstance(node, nodes.Wrapper)
        return self.text_of(node.inner)

    def text_for(self, node: Node[object], value: object) -> str:
        """Write a size, a count or a key. If it has no text, a guess may happen to be right."""
        with suppress(TypeError, ValueError):
            return write(node, value)
        return self.text_of(node)

    def inside(self, part: object, guess: Callable[[], str]) -> str:
        """Guess the text of a rule or a node, unless it is too deep inside itself."""
        if self.around.count(part) >= (1 if self.steps > _STEPS_FOR_A_GUESS else _DEEPEST):
            raise _NoText("the parser always goes on into itself")
        self.around.append(part)
        try:
            return guess()
        finally:
            self.around.pop()

    def how_many(self, most: float) -> int:
        """Choose a number of items. It is mostly small, and smaller still inside a recursion."""
        if self.steps > _STEPS_FOR_A_GUESS:
            return 0
        (limit,) = self.random.choices([4, 12, 100], weights=[70, 27, 3])
        depth = 1 + len(self.around) - len(set(self.around))
        return self.random.randint(0, int(min(most, limit // depth)))

    def any_of(self, options: Sequence[T], guess: Callable[[T], str]) -> str:
        """Guess a text for a random option that can have one."""
        error = _NoText("the parser always fails")
        for option in self.random.sample(options, len(options)):
            try:
                return guess(option)
            except _NoText as no_text:
                error = no_text
        raise error


def _usual_characters(ranges: Ranges) -> list[int]:
    return [point for point in map(ord, _USUAL) if any(point in run for run in ranges)]
