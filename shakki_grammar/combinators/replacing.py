"""Makes a parser again from its recipe, with some of its parts swapped.

parsy's own parsers have no recipe, and neither has what a `bind` gives while it parses. So this
cannot see into those.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from typing import TypeVar, cast

from ._parsy import Parser
from .basics import forward_declaration
from .built import Built, recipe_of

T = TypeVar("T")


def replaced(parser: Parser[T], substitute: Callable[[object], object | None]) -> Parser[T]:
    """Swap a parser for what `substitute` gives for it, or if that is `None`, swap its parts."""
    # A substitute stands for what it replaces, so the type stays.
    return cast("Parser[T]", substitute(parser)) or with_parts_replaced(parser, substitute)


def with_parts_replaced(
    parser: Parser[T], substitute: Callable[[object], object | None]
) -> Parser[T]:
    """Swap each part, at any depth, for what `substitute` gives for it. `None` leaves a part.

    A parser in which nothing is swapped stays the same object.
    """
    # A parser that is inside itself is met again before it is ready, and a promise stands for it.
    promises: dict[Parser[object], list[forward_declaration[object]]] = {}

    def swapped(part: object) -> object:
        new = substitute(part)
        if new is not None:
            return new
        if isinstance(part, Parser):
            return made_again(part)
        if _has_parsers(part):
            return {key: swapped(each) for key, each in _items(part)}
        return part

    def made_again(old: Parser[object]) -> Parser[object]:
        if old in promises:
            promises[old].append(forward_declaration())
            return promises[old][-1]
        promises[old] = []
        recipe = recipe_of(old)
        parts = [swapped(part) for part in recipe.parts]
        is_unchanged = all(map(_is_same, parts, recipe.parts))
        new = old if is_unchanged else in_place_of(old, recipe.make(parts))
        for promise in promises.pop(old):
            promise.become(new)
        return new

    # The reason for the cast is the same as above.
    return cast("Parser[T]", made_again(parser))


def in_place_of(old: Parser[object], new: Parser[T]) -> Parser[T]:
    """Give a parser that was just made the name of the one that it stands for."""
    if isinstance(old, Built) and isinstance(new, Built):
        new.name = old.name
    return new


def alternatives_of(choice: Parser[object]) -> list[Parser[object]]:
    """List the parsers of ``a | b | c``, which Python has grouped as ``(a | b) | c``."""
    alternatives = []
    waiting: list[object] = list(reversed(recipe_of(choice).parts))
    while waiting:
        part = waiting.pop()
        assert isinstance(part, Parser)
        if isinstance(part, Built) and part.recipe.name == "alt" and not part.name:
            waiting += reversed(part.recipe.parts)
        else:
            alternatives.append(part)
    return alternatives


def parts_in(*parsers: Parser[object]) -> Iterator[object]:
    """Yield parsers and all that they are made of, at any depth, and each parser only once."""
    seen: set[Parser[object]] = set()
    waiting: list[object] = list(parsers)
    while waiting:
        part = waiting.pop()
        if isinstance(part, Parser):
            if part in seen:
                continue
            seen.add(part)
            waiting += reversed(recipe_of(part).parts)
        elif _has_parsers(part):
            waiting += [each for _, each in _items(part)]
        yield part


def _items(part: object) -> list[tuple[object, object]]:
    return list(part.items()) if isinstance(part, Mapping) else []


def _has_parsers(part: object) -> bool:
    """Tell whether this is a table of parsers, such as the cases of a `switch`."""
    return any(isinstance(each, Parser) for _, each in _items(part))


def _is_same(new: object, old: object) -> bool:
    return new is old or (_has_parsers(old) and new == old)
