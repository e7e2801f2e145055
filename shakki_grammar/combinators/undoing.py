"""Finds what a parse has forgotten, so that a value can be written.

That is what a function such as that of `map` was given, and the text of a parser whose value was
dropped, as ``a``'s is in ``a >> b``.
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
"""A function from a value to what it was made of. It raises if the value is not of its kind."""


class _Invertible(partial[R]):
    """A function with its inverse. A `partial` calls the function with no step in Python."""

    inverse: Callable[[R], object]


def invertible(function: Callable[P, R], inverse: Callable[[R], object]) -> Callable[P, R]:
    """Return `function` together with its inverse, so that a parser that uses it can write.

    The inverse returns the function's argument for `map`, and a tuple of them for `combine`.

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


def inverse_of(
    node: Map[object] | Combine[object] | CombineDict[object] | Located[object],
) -> Inverse:
    """Return the function that undoes a node's function, or raise `TypeError` if we know none."""
    function = node.function
    # Both a dataclass and a named tuple list their fields here, in the order of their arguments.
    fields: Sequence[str] | None = getattr(function, "__match_args__", None)
    match node:
        case _ if isinstance(function, _Invertible):
            return function.inverse
        case Map() if function is int:
            return _digits_of
        case Map() | CombineDict() if function in (tuple, list, set, frozenset, dict):
            return partial(_items_of, function)
        case Map() if function in (nodes.concatenate, "".join):
            return Joined.of
        case Map(function=partial(func=nodes.with_tag, args=(name,))):
            return partial(_without_tag, name)
        case Map() if isinstance(function, EnumType):
            return lambda member: _fields_of(function, ["value"], member)[0]
        case Map() if isinstance(table := getattr(function, "__self__", None), Mapping):
            if function in (table.get, table.__getitem__):
                return partial(_key_of, table)
        case _ if fields is None or not isinstance(function, type):
            pass
        case Map():
            return lambda value: _fields_of(function, fields[:1], value)[0]
        case Combine(Seq(items)):
            return partial(_fields_of, function, fields[: len(items)])
        case Combine():
            return partial(_fields_of, function, fields)
        case CombineDict(row) if parts := named_parts(row):
            names = [name for name, _ in parts if not nodes.is_dropped(name)]
            return lambda value: dict(zip(names, _fields_of(function, names, value), strict=True))
        case CombineDict(nodes.Repetition()):
            return partial(_fields_with_values, function, fields)
    if function is nodes.with_positions:
        raise cannot_undo("the step 'mark'", "say it with other steps")
    name = getattr(function, "__name__", "function")
    remedy = f"give its inverse, as in invertible({name}, inverse)"
    raise cannot_undo(f"{combinator_name(node)}({name})", remedy)


def named_parts(row: Node[object]) -> list[tuple[str, Node[object]]] | None:
    """List the parts of a `seq` with their tags, if all have one. A keyword is a tag too."""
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
    """The value of `concat`. The `seq` or the repetition that made its parts must cut it up."""

    @staticmethod
    def of(value: object) -> Joined:
        """Undo `concat`."""
        _require_a(str, value)
        return Joined(value)


def _require_a(kind: type, value: object) -> None:
    if not isinstance(value, kind):
        raise TypeError(f"it is not a {kind.__name__}")


def _fields_of(kind: type, names: Sequence[str], value: object) -> tuple[object, ...]:
    if type(value) is tuple and issubclass(kind, tuple):
        # A dict has forgotten that its pairs were named tuples.
        return value
    _require_a(kind, value)
    return tuple([getattr(value, name) for name in names])


def _fields_with_values(kind: type, names: Sequence[str], value: object) -> dict[str, object]:
    pairs = zip(names, _fields_of(kind, names, value), strict=True)
    return {name: field for name, field in pairs if field is not None}


def _digits_of(value: object) -> str:
    if not isinstance(value, int):
        raise TypeError("it is not a whole number")
    return str(value)


def _items_of(kind: type, value: object) -> object:
    # The writer of a list takes the others as they are, and puts a set in order by its texts.
    _require_a(kind, value)
    return list(value) if isinstance(value, tuple) else value


def _without_tag(name: object, value: object) -> object:
    match value:
        case (tag, untagged) if tag == name:
            return untagged
    raise TypeError(f"it does not have the tag {name!r}")


def _key_of(table: Mapping[object, object], value: object) -> object:
    for key, meaning in table.items():
        if meaning == value:
            return key
    raise ValueError("it is not in the table")


# Dropped text. Only punctuation, white space and fixed words can be chosen for it. Other text may
# mean something to a person, and writing the value again would lose it in silence.

# A pattern is plain if it is a row of these: one character or a set of them, and how many.
_PUNCTUATION = r"(?:\\[snrt\W]|[^\w\\\]^-])"
_ATOM = re.compile(rf"(\\[snrt\W]|[^\\.^$*+?{{}}\[\]|()]|\[{_PUNCTUATION}+-?\])([*+?]?)")
# These take no text: a look ahead, a flag, the edge of a word, and the end.
_TAKES_NO_TEXT = re.compile(r"\(\?[=!][^()]*\)|^\(\?i\)|(?<!\\)(?:\\[bZ]|\$$)")
_ESCAPES = {r"\s": " ", r"\n": "\n", r"\r": "\r", r"\t": "\t"}


Fill: TypeAlias = Callable[[str], str]
"""A function that is given a text that may be absent, and returns what to write in its place."""


def fixed_text(
    parser: Parser[object], fill: Fill = lambda optional: "", around: tuple[Node[object], ...] = ()
) -> str:
    """Return the text of a parser that is inside those `around` it, or raise `TypeError`."""
    node = as_node(parser)

    def text_of(child: Node[object]) -> str:
        return fixed_text(child, fill, (*around, node))

    match node:
        case _ if node in around:
            pass
        case nodes.Literal(text):
            return text
        case nodes.CharFrom(str(characters)) if re.fullmatch(r"\W+|.", characters):
            return characters[0]
        case nodes.OneOf(table) if len(set(map(repr, table.values()))) == 1:
            return next(iter(table))
        case nodes.Pattern(pattern, ()):
            return _text_for(pattern.pattern, fill)
        case nodes.Success() | nodes.Eof() | nodes.Peek() | nodes.ShouldFail():
            return ""
        case nodes.Optional(item) | nodes.Repetition(item, 0, separator=None):
            # Even if nothing is written, what may be there must be text that we could have chosen.
            return fill(text_of(item))
        case nodes.Repetition(item, least, separator=None):
            return text_of(item) * least
        case nodes.Seq() | nodes.Then() | nodes.Skip() | nodes.Combine(function=operator.add):
            return "".join(map(text_of, children(node)))
        case nodes.Wrapper(inner):
            return text_of(inner)
        case nodes.forward_declaration(target=Node() as target):
            return text_of(target)
        case nodes.Alt(options) if len(_meanings_in(node)) <= 1:
            for option in options:
                with suppress(TypeError):
                    return text_of(option)
        case nodes.Opaque():
            raise cannot_undo_node(node)
    raise _thrown_away(f"the step {combinator_name(node)!r}")


def separator_text(separator: Node[object], fill: Fill) -> str:
    """Return the text between two items. One that may be absent may still be needed there."""
    usual = [text for text in " ,;" if separator.match(text, 0).index == 1]
    return fixed_text(separator, fill) or "".join(usual[:1])


def _meanings_in(choice: Node[object]) -> set[str]:
    """Return the values that `result` has given to the texts of a choice."""
    return {repr(node.value) for node in descendants(choice) if isinstance(node, nodes.Constant)}


def _text_for(pattern: str, fill: Fill) -> str:
    """Return the shortest text of a plain pattern, such as ``,`` for ``, *``."""
    atoms = _TAKES_NO_TEXT.sub("", pattern)
    if _ATOM.sub("", atoms):
        raise _thrown_away(f"regex({pattern!r})")
    text = ""
    for atom, how_many in _ATOM.findall(atoms):
        characters = atom.removeprefix("[")
        first = characters[:2] if characters.startswith("\\") else characters[0]
        character = _ESCAPES.get(first, first[-1])
        text += fill(character) if how_many in ("*", "?") else character
    return text


# The errors.


def cannot_undo(what: str, remedy: str) -> TypeError:
    """Make the error for a step that has no way back."""
    return TypeError(f"there is no way to undo {what}; {remedy}")


def cannot_undo_node(node: Node[object]) -> TypeError:
    """Make the error for a kind of node that never has a way back."""
    if isinstance(node, nodes.Opaque):
        what = "a parser that we cannot see into, such as one of parsy's own"
        return cannot_undo(what, "take it from shakki_grammar.combinators")
    return cannot_undo(f"the step {combinator_name(node)!r}", "say it with other steps")


def combinator_name(node: Node[object]) -> str:
    """Return the name that a user knows a node by, such as combine_dict for a `CombineDict`."""
    return re.sub("(?<=.)(?=[A-Z])", "_", type(node).__name__).lower()


def _thrown_away(what: str) -> TypeError:
    remedy = 'keep its value, or put the text to write first, as in string(",") | ...'
    return cannot_undo(f"{what}, whose text is thrown away", remedy)
