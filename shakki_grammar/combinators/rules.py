"""Finds the rules in a parser, and overrides them by name.

These functions cannot look inside one of parsy's own parsers, or inside a parser that `bind`
chooses during parsing.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeVar, cast

from ._parsy import Parser
from .nodes import Described, Node, Rule, Wrapper, as_node, forward_declaration

T = TypeVar("T")


class Override(NamedTuple):
    """A parser that replaces the rule with this name."""

    name: str
    parser: Parser[object]
    is_dialect: bool = False  # whether it only changes the rule's letters to a dialect's

    def applies_to(self, rule: Rule[object]) -> bool:
        """Return whether this override replaces `rule`."""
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
                # The grammar may also use an override's parser directly. The override must not then
                # be applied inside itself.
                return override(node, others)
        return None

    return rewrite(parser, replacement)


def _as_rule(name: str, parser: Parser[object]) -> Rule[object]:
    if isinstance(parser, Rule) and parser.name == name:
        return parser
    return Rule(as_node(parser), name)


def final(rule: Parser[T]) -> Parser[T]:
    """Return a copy of a rule that no override can change, for use in a finished grammar."""
    assert isinstance(rule, Rule)
    return replace(rule, is_final=True)


def rewrite(
    parser: Parser[T], replacement: Callable[[Node[object]], Parser[object] | None]
) -> Parser[T]:
    """Copy a parser, replacing each node with ``replacement(node)`` unless that is `None`."""
    copies: dict[Node[object], Node[object]] = {}

    def copy(node: Node[object]) -> Node[object]:
        if node in copies:
            return copies[node]
        new = replacement(node)
        if new is not None:
            copies[node] = as_node(new)
        elif isinstance(node, forward_declaration) and node.target:
            # The target may refer back to this node, so its copy must exist before we copy the
            # target.
            copies[node] = declaration = forward_declaration[object]()
            declaration.become(copy(node.target))
        else:
            copies[node] = node.map_children(copy)
        return copies[node]

    # A replacement has the same value type as the node that it replaces.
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
    """Return the names of the rules in a parser that can be overridden."""
    return {node.name for node in descendants(parser, skip_final=True) if isinstance(node, Rule)}


def get_name(node: Node[object]) -> str:
    """Return the name of a rule or the text of a `desc`. For any other node, return ""."""
    if isinstance(node, Described) and node.is_a_name:
        return node.description
    return node.name if isinstance(node, Rule) else ""


def list_layers(node: Node[object]) -> list[Node[object]]:
    """Return a node and the nodes that it wraps, from the outside in.

    The list stops before the first wrapped node that has a name other than this node's name.
    """
    layers = [node]
    while isinstance(layers[-1], Wrapper | forward_declaration):
        inner = children(layers[-1])
        if not inner or inner[0] in layers or get_name(inner[0]) not in ("", get_name(node)):
            break
        layers += inner
    return layers
