"""Generates random texts that a parser accepts.

The texts are guessed from the ABNF expressions of the parser, so most nodes need no case here. Only
a node that checks a value, or that uses a value to choose what comes next, is listed in `_CHECKING`
or `_CHOOSING`. Each guess is parsed before it is returned.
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
from .results import build_diagnostic, find_mismatch, is_coded, parse_all
from .rules import list_layers
from .writing import write

T = TypeVar("T")

# We prefer these characters, so that a sample is easy to read and stays on one line.
_USUAL = 2 * (ascii_letters + digits) + punctuation + "    äéñД李"

_MAX_DEPTH = 5  # the maximum recursion depth of a rule
_STEPS_FOR_A_GUESS = 10_000  # after this many steps, a guess ends as soon as it can
_MAX_GUESSES = 300  # for one node, and for the whole parser since its last new sample
_MAX_STEPS = 300_000  # since the last new sample

_CHECKING = (nodes.Map, nodes.Combine, nodes.CombineDict, nodes.Validated)
_CHOOSING = (nodes.Bind, nodes.Switch, nodes.LengthPrefixed, nodes.Counted)


class _NoText(Exception):
    """Raised when no text can be guessed. The message says why."""


@dataclass(frozen=True)
class _ByValue(expressions.Prose):
    """A placeholder for a node that checks a value, or uses one to choose what comes next."""

    node: Node[object]


class _Walk(Walk):
    def expression(self, node: Node[object], alphabet: Alphabet = ()) -> Expression:
        for layer in list_layers(node):
            if isinstance(layer, _CHECKING + _CHOOSING):
                return _ByValue("", layer)
        return super().expression(node, alphabet)


def samples(parser: Parser[object], count: int, seed: int | None = None) -> list[str]:
    """Return `count` varied texts that `parser` accepts. The same seed returns the same texts.

    A text is repeated only if no other texts are found. If no text is found at all, raise a
    `ValueError` that says why.

    >>> from shakki_grammar.combinators import char_from
    >>> sorted(samples(char_from("wb"), 2, seed=1))
    ['b', 'w']
    """
    require(parser, Parser, "a parser and then a count")
    if not isinstance(count, int) or count < 0:
        raise ValueError(f"the count of samples must be a whole number, not {count!r}")
    sampler = _Sampler(Random(seed))
    found: dict[str, None] = {}
    guesses = steps = 0
    while len(found) < count and guesses < _MAX_GUESSES and steps < _MAX_STEPS:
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
    """Guesses texts. `ancestors` is the stack of rules and nodes that are being guessed."""

    def __init__(self, random: Random) -> None:
        self.random = random
        self.steps = 0
        self.ancestors: list[object] = []
        self.get_expression = cache(_Walk().expression)
        self.get_usual_characters = cache(_usual_characters)

    def accepted_text(self, node: Node[object]) -> str:
        """Guess one text, or raise `_NoText` if the parser rejects it."""
        self.steps = 0
        text = self.guess_node(node)
        result = parse_all(node, text)
        if result.status:
            return text
        error = build_diagnostic(result, text, "bad-syntax", node)
        raise _NoText(
            f"the parser rejects every guess, such as '{shortened(text, 40)}' ({error.message}); "
            "a narrower pattern would give better guesses"
        )

    def guess_node(self, node: Node[object]) -> str:
        return self.guess(self.get_expression(node))

    def guess(self, expression: Expression) -> str:
        self.steps += 1
        match expression:
            case expressions.Text(text, ignores_case):
                return self.random.choice([text.lower(), text.upper()]) if ignores_case else text
            case expressions.Characters(ranges):
                usual = self.get_usual_characters(ranges)
                return chr(self.random.choice(usual or self.random.choice(ranges)))
            case expressions.Row(items):
                return "".join(map(self.guess, items))
            case expressions.Choice(options):
                return self.guess_any_option(options, self.guess)
            case expressions.Repeat(item, least, most):
                texts = [self.guess(item) for _ in range(least)]
                with suppress(_NoText):
                    for _ in range(self.choose_count((most or inf) - least)):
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
                return self.guess_nested(expression, partial(self.guess, body))
            case _ByValue(_, node):
                return self.guess_nested(node, partial(self.best_guess, node))
            case expressions.Prose(words):
                raise _NoText(f"there is no way to guess a text for {words}")
            case _:
                assert_never(expression)

    def best_guess(self, node: Node[object]) -> str:
        """Guess until the node accepts the text. This is faster than retrying the whole parser."""
        for _ in range(_MAX_GUESSES):
            text = self.guess_by_value(node)
            result = parse_all(node, text)
            # A wrapper that looks ahead can fail only because the text after it is missing. Such a
            # guess can be checked only by parsing the whole text.
            was_rejected = isinstance(node, _CHOOSING) or find_mismatch(result) or is_coded(result)
            if result.status or not was_rejected or self.steps > _STEPS_FOR_A_GUESS:
                break
        return text

    def guess_by_value(self, node: Node[object]) -> str:
        match node:
            case nodes.Map(_, EnumType() as members) if len(members):
                with suppress(TypeError, ValueError):
                    return write(node, self.random.choice(list(members)))
            case nodes.Bind(first, choose):
                start = self.guess_node(first)
                chosen = parse_all(first.map(choose), start)
                return start + self.guess_node(as_node(chosen.value)) if chosen.status else start
            case nodes.Switch(key, cases, default):
                pairs = [(self.write_or_guess(key, value), case) for value, case in cases.items()]
                pairs.append((self.guess_node(key), default))
                return self.guess_any_option(pairs, lambda pair: pair[0] + self.guess_node(pair[1]))
            case nodes.LengthPrefixed(size, body):
                data = self.guess_node(body)
                return self.write_or_guess(size, len(data)) + data
            case nodes.Counted(count, item):
                items = [self.guess_node(item) for _ in range(self.choose_count(inf))]
                return self.write_or_guess(count, len(items)) + "".join(items)
        assert isinstance(node, nodes.Wrapper)
        return self.guess_node(node.inner)

    def write_or_guess(self, node: Node[object], value: object) -> str:
        """Write a size, a count or a key. If that fails, guess a text, which may be right."""
        with suppress(TypeError, ValueError):
            return write(node, value)
        return self.guess_node(node)

    def guess_nested(self, part: object, guess: Callable[[], str]) -> str:
        """Guess the text of a rule or a node, or raise `_NoText` if its recursion is too deep."""
        if self.ancestors.count(part) >= (1 if self.steps > _STEPS_FOR_A_GUESS else _MAX_DEPTH):
            raise _NoText("the parser's recursion never ends")
        self.ancestors.append(part)
        try:
            return guess()
        finally:
            self.ancestors.pop()

    def choose_count(self, most: float) -> int:
        """Choose a number of items. It is usually small, and even smaller inside a recursion."""
        if self.steps > _STEPS_FOR_A_GUESS:
            return 0
        (limit,) = self.random.choices([4, 12, 100], weights=[70, 27, 3])
        depth = 1 + len(self.ancestors) - len(set(self.ancestors))
        return self.random.randint(0, int(min(most, limit // depth)))

    def guess_any_option(self, options: Sequence[T], guess: Callable[[T], str]) -> str:
        """Try the options in random order, and return the first text that can be guessed."""
        error = _NoText("the parser always fails")
        for option in self.random.sample(options, len(options)):
            try:
                return guess(option)
            except _NoText as no_text:
                error = no_text
        raise error


def _usual_characters(ranges: Ranges) -> list[int]:
    return [point for point in map(ord, _USUAL) if any(point in run for run in ranges)]
