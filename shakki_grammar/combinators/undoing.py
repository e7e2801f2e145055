"""Recovers the information that parsing discards, so that a value can be written as text.

Two things are recovered. One is the argument that a function received, as in ``map(function)``. The
other is the text of a parser whose value was dropped, such as ``a`` in ``a >> b``.
"""

from __future__ import annotations

import operator
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from enum import EnumType
from functools import partial
from typing import ParamSpec, TypeAlias, TypeVar

from . import nodes
from ._parsy import Parser
from .nodes import Combine, CombineDict, Located, Map, Node, Seq, as_node
from .rules import children, descendants

P = ParamSpec("P")
R = TypeVar("R")

Inverse: TypeAlias = Callable[[object], object]
"""A function that returns what a value was built from. It raises for a value of the wrong type."""


class _Invertible(partial[R]):
    """A function with its inverse. It is a `partial`, so a call adds no extra Python frame."""

    inverse: Callable[[R], object]


def invertible(function: Callable[P, R], inverse: Callable[[R], object]) -> Callable[P, R]:
    """Return `function` together with its inverse, so that a parser that uses it can write.

    For `map`, the inverse returns the function's argument. For `combine`, it returns a tuple of the
    arguments.

    >>> from shakki_grammar.combinators import regex, write
    >>> write(regex("[0-9.]+").map(invertible(float, str)), 0.5)
    '0.5'
    """
    for each in function, inverse:
        if not callable(each):
            raise TypeError(f"invertible takes a function and then its inverse, not {each!r}")
    both = _Invertible(function)
    both.inverse = inverse
    return both


def find_inverse(
    node: Map[object] | Combine[object] | CombineDict[object] | Located[object],
) -> Inverse:
    """Return the inverse of a node's function, or raise `TypeError` if no inverse is known."""
    function = node.function
    # Both a dataclass and a named tuple list their fields here, in the order of their arguments.
    fields: Sequence[str] | None = getattr(function, "__match_args__", None)
    match node:
        case _ if isinstance(function, _Invertible):
            return function.inverse
        case Map() if function is int:
            return _format_int
        case Map() | CombineDict() if function in (tuple, list, set, frozenset, dict):
            return partial(_get_items, function)
        case Map() if function in (nodes.concatenate, "".join):
            return Joined.of
        case Map(function=partial(func=nodes.with_tag, args=(name,))):
            return partial(_without_tag, name)
        case Map() if isinstance(function, EnumType):
            return lambda member: _get_fields(function, ["value"], member)[0]
        case Map() if isinstance(table := getattr(function, "__self__", None), Mapping):
            if function in (table.get, table.__getitem__):
                return partial(_find_key, table)
        case _ if fields is None or not isinstance(function, type):
            pass
        case Map():
            return lambda value: _get_fields(function, fields[:1], value)[0]
        case Combine(Seq(items)):
            return partial(_get_fields, function, fields[: len(items)])
        case Combine():
            return partial(_get_fields, function, fields)
        case CombineDict(row) if parts := named_parts(row):
            names = [name for name, _ in parts if not nodes.is_dropped(name)]
            return lambda value: dict(zip(names, _get_fields(function, names, value), strict=True))
        case CombineDict(nodes.Repetition()):
            return partial(_fields_with_values, function, fields)
    if function is nodes.with_positions:
        raise cannot_undo("the step 'mark'", "build the parser from other combinators")
    name = getattr(function, "__name__", "function")
    remedy = f"give its inverse, as in invertible({name}, inverse)"
    raise cannot_undo(f"{combinator_name(node)}({name})", remedy)


def named_parts(row: Node[object]) -> list[tuple[str, Node[object]]] | None:
    """Return the parts of a `seq` with their tags, or `None` unless every part has a tag.

    The name of a keyword argument of `seq` counts as a tag.
    """
    match row:
        case nodes.Described(inner) | nodes.Coded(inner) | nodes.Rule(inner):
            return named_parts(inner)
        case Map(inner, function) if function is dict:
            return named_parts(inner)
        case Seq(items):
            parts = []
            for item in items:
                match item:
                    case Map(part, partial(func=nodes.with_tag, args=(name,))):
                        parts.append((name, part))
            return parts if len(parts) == len(items) else None
    return None


class Joined(str):
    """A value of `concat`, which the writer of the inner `seq` or repetition must split."""

    @staticmethod
    def of(value: object) -> Joined:
        """Mark a string as joined. This is the inverse of `concat`."""
        _require_type(str, value)
        return Joined(value)


def _require_type(kind: type, value: object) -> None:
    if not isinstance(value, kind):
        raise TypeError(f"it is not a {kind.__name__}")


def _get_fields(kind: type, names: Sequence[str], value: object) -> tuple[object, ...]:
    if type(value) is tuple and issubclass(kind, tuple):
        # The pairs of a dict are plain tuples, even if they were parsed as named tuples.
        return value
    _require_type(kind, value)
    return tuple([getattr(value, name) for name in names])


def _fields_with_values(kind: type, names: Sequence[str], value: object) -> dict[str, object]:
    pairs = zip(names, _get_fields(kind, names, value), strict=True)
    return {name: field for name, field in pairs if field is not None}


def _format_int(value: object) -> str:
    if not isinstance(value, int):
        raise TypeError("it is not a whole number")
    return str(value)


def _get_items(kind: type, value: object) -> object:
    # The list writer accepts the other collections unchanged. It sorts a set by the texts of its
    # items.
    _require_type(kind, value)
    return list(value) if isinstance(value, tuple) else value


def _without_tag(name: object, value: object) -> object:
    match value:
        case (tag, untagged) if tag == name:
            return untagged
    raise TypeError(f"it does not have the tag {name!r}")


def _find_key(table: Mapping[object, object], value: object) -> object:
    for key, meaning in table.items():
        if meaning == value:
            return key
    raise ValueError("it is not in the table")


# Choosing a text for a parser whose value is dropped. We choose only punctuation, whitespace and
# fixed words. Other text may mean something to a person, and writing the value would silently lose
# it.

# A regex is called plain if it is a sequence of atoms. An atom is one character or a set of
# punctuation characters, with an optional *, + or ? after it.
_PUNCTUATION = r"(?:\\[snrt\W]|[^\w\\\]^-])"
_ATOM = re.compile(rf"(\\[snrt\W]|[^\\.^$*+?{{}}\[\]|()]|\[{_PUNCTUATION}+-?\])([*+?]?)")
# These consume no text: a lookahead, a flag, a word boundary, and the end of the text.
_TAKES_NO_TEXT = re.compile(r"\(\?[=!][^()]*\)|^\(\?i\)|(?<!\\)(?:\\[bZ]|\$$)")
_ESCAPES = {r"\s": " ", r"\n": "\n", r"\r": "\r", r"\t": "\t"}


Fill: TypeAlias = Callable[[str], str]
"""A function that takes an optional text, such as a space, and returns what to write for it."""


def fixed_text(
    parser: Parser[object],
    fill: Fill = lambda optional: "",
    ancestors: tuple[Node[object], ...] = (),
) -> str:
    """Return the text to write for a parser whose value is dropped, or raise `TypeError`.

    `ancestors` are the nodes that contain the parser, which are needed to detect recursion.

    A case for a new node is optional. Without one, the node cannot be written where its own value
    is dropped, such as on the left of ``>>``.
    """
    node = as_node(parser)

    def child_text(child: Node[object]) -> str:
        return fixed_text(child, fill, (*ancestors, node))

    match node:
        case _ if node in ancestors:
            pass
        case nodes.Literal(text):
            return text
        case nodes.CharFrom(str(characters)) if re.fullmatch(r"\W+|.", characters):
            return characters[0]
        case nodes.OneOf(table) if len(set(map(repr, table.values()))) == 1:
            return next(iter(table))
        case nodes.Pattern(pattern, ()):
            return _shortest_match(pattern.pattern, fill)
        case nodes.Success() | nodes.Eof() | nodes.Peek() | nodes.ShouldFail():
            return ""
        case nodes.Optional(item) | nodes.Repetition(item, 0, separator=None):
            # We check the item even if it is not written, because optional text that has a meaning
            # must not be lost silently.
            return fill(child_text(item))
        case nodes.Repetition(item, least, separator=None):
            return child_text(item) * least
        case nodes.Seq() | nodes.Then() | nodes.Skip() | nodes.Combine(function=operator.add):
            return "".join(map(child_text, children(node)))
        case nodes.Wrapper(inner):
            return child_text(inner)
        case nodes.forward_declaration(target=Node() as target):
            return child_text(target)
        case nodes.Alt(options) if len(_collect_constants(node)) <= 1:
            for option in options:
                with suppress(TypeError):
                    return child_text(option)
        case nodes.Opaque():
            raise cannot_undo_node(node)
    raise _dropped_text_error(f"the step {combinator_name(node)!r}")


def separator_text(separator: Node[object], fill: Fill) -> str:
    """Return the text to write between two items.

    Even an optional separator may be needed to keep the items apart, so it is written if possible.
    """
    usual = [text for text in " ,;" if separator.match(text, 0).index == 1]
    return fixed_text(separator, fill) or "".join(usual[:1])


def _collect_constants(choice: Node[object]) -> set[str]:
    """Return the repr of each value that `result` assigns to a text inside a choice."""
    return {repr(node.value) for node in descendants(choice) if isinstance(node, nodes.Constant)}


def _shortest_match(pattern: str, fill: Fill) -> str:
    """Return the shortest text of a plain pattern, such as ``,`` for ``, *``."""
    atoms = _TAKES_NO_TEXT.sub("", pattern)
    if _ATOM.sub("", atoms):
        raise _dropped_text_error(f"regex({pattern!r})")
    text = ""
    for atom, how_many in _ATOM.findall(atoms):
        characters = atom.removeprefix("[")
        first = characters[:2] if characters.startswith("\\") else characters[0]
        character = _ESCAPES.get(first, first[-1])
        text += fill(character) if how_many in ("*", "?") else character
    return text


# The errors.


def cannot_undo(what: str, remedy: str) -> TypeError:
    """Build the error for a step that cannot be undone."""
    return TypeError(f"there is no way to undo {what}; {remedy}")


def cannot_undo_node(node: Node[object]) -> TypeError:
    """Build the error for a kind of node that can never be undone."""
    if isinstance(node, nodes.Opaque):
        what = "a parser whose structure is unknown, such as one of parsy's own"
        return cannot_undo(what, "import it from shakki_grammar.combinators instead")
    return cannot_undo(
        f"the step {combinator_name(node)!r}", "build the parser from other combinators"
    )


def combinator_name(node: Node[object]) -> str:
    """Return the name of a node's combinator, such as combine_dict for a `CombineDict`."""
    return re.sub("(?<=.)(?=[A-Z])", "_", type(node).__name__).lower()


def _dropped_text_error(what: str) -> TypeError:
    remedy = 'keep its value, or put the text to write first, as in string(",") | ...'
    return cannot_undo(f"{what}, whose text is thrown away", remedy)
