"""Finds the rules in a parser, and overrides them by name.

Nothing here sees into one of parsy's own parsers, or into what a `bind` chooses while it parses.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeVar, cast

from ._parsy import Parser
from .nodes import Described, Node, Rule, Wrapper, as_node, forward_declaration

T = TypeVar("T")


class Override(NamedTuple):
    """A parser that takes the place of the rule with this name."""

    name: str
    parser: Parser[object]
    is_dialect: bool = False  # whether it only gives the rule a dialect's letters

    def applies_to(self, rule: Rule[object]) -> bool:
        """Tell whether this overrides a rule."""
        return rule.name == self.name and not (self.is_dialect and rule.has_dialect)


def override(parser: Parser[T], overrides: Sequence[Override]) -> Parser[T]:
    """Apply overrides, oldest first, wherever a parser uses their rules.

    Inside an override, the rule's own name means the previous version of that rule.

    >>> from shakki_grammar.combinators import string
    >>> from shakki_grammar.grammar import piece, square
    >>> override(piece.many(), [Override("square", square << string(","))]).parse("a4,")
    [(<Kind.PAWN: 'pawn'>, 'a4')]
    """
    if not overrides or rule_names(parser).isdisjoint(each.name for each in overrides):
        return parser

    def replacement(node: Node[object]) -> Parser[object] | None:
        if isinstance(node, Rule) and node.is_final:
            return node
        for latest in reversed(overrides):
            others = [each for each in overrides if each is not latest]
            if isinstance(node, Rule) and latest.applies_to(node):
                return _as_rule(node.name, override(latest.parser, others))
            if node is latest.parser:
                # An override that is also used by hand must not be put inside itself.
                return override(node, others)
        return None

    return rewrite(parser, replacement)


def _as_rule(name: str, parser: Parser[object]) -> Rule[object]:
    if isinstance(parser, Rule) and parser.name == name:
        return parser
    return Rule(as_node(parser), name)


def final(rule: Parser[T]) -> Parser[T]:
    """Return a rule into which no override reaches, because it belongs to a finished grammar."""
    assert isinstance(rule, Rule)
    return replace(rule, is_final=True)


def rewrite(
    parser: Parser[T], replacement: Callable[[Node[object]], Parser[object] | None]
) -> Parser[T]:
    """Copy a parser, with each node's `replacement` in its place. `None` keeps a node."""
    copies: dict[Node[object], Node[object]] = {}

    def copy(node: Node[object]) -> Node[object]:
        if node in copies:
            return copies[node]
        new = replacement(node)
        if new is not None:
            copies[node] = as_node(new)
        elif isinstance(node, forward_declaration) and node.target:
            # The target may lead back here, so the copy must exist before we go on to it.
            copies[node] = declaration = forward_declaration[object]()
            declaration.become(copy(node.target))
        else:
            copies[node] = node.map_children(copy)
        return copies[node]

    # A replacement has the type of the node that it stands for.
    return cast("Parser[T]", copy(as_node(parser)))


def children(node: Node[object]) -> list[Node[object]]:
    """Return the nodes directly inside a node."""
    found = []

    def collect(child: Node[object]) -> Node[object]:
        found.append(child)
        return child

    node.map_children(collect)
    return found


def descendants(parser: Parser[object], *, skip_final: bool = False) -> Iterator[Node[object]]:
    """Yield a parser and all the nodes in it, each once, from left to right."""
    seen = set()
    waiting = [as_node(parser)]
    while waiting:
        node = waiting.pop()
        is_skipped = skip_final and isinstance(node, Rule) and node.is_final
        if node not in seen and not is_skipped:
            seen.add(node)
            waiting += reversed(children(node))
            yield node


def rule_names(parser: Parser[object]) -> set[str]:
    """Return the names of the rules in a parser that an override would reach."""
    return {node.name for node in descendants(parser, skip_final=True) if isinstance(node, Rule)}


def name_of(node: Node[object]) -> str:
    """Return the name of a rule, or a user's `desc`. Any other node has the empty name."""
    if isinstance(node, Described) and node.is_a_name:
        return node.description
    return node.name if isinstance(node, Rule) else ""


def layers_of(node: Node[object]) -> list[Node[object]]:
    """Return a node and those that it wraps, as far as they have no other name than its own."""
    layers = [node]
    while isinstance(layers[-1], Wrapper | forward_declaration):
        inner = children(layers[-1])
        if not inner or inner[0] in layers or name_of(inner[0]) not in ("", name_of(node)):
            break
        layers += inner
    return layers
