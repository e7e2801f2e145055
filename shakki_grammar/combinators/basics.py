"""parsy's own parsers, as `Quick` ones. They parse the same, and keep codes through `until`."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from typing import TypeVar, cast

from . import _parsy as parsy
from ._parsy import Parser
from .quick import Quick, step

Maker = TypeVar("Maker")


def _as_quick(make: Maker) -> Maker:
    # The casts keep the exact type of parsy's function, overloads included.
    stock = cast("Callable[[], Parser[object]]", make)

    @wraps(stock)
    def make_quick(*arguments: object, **options: object) -> Parser[object]:
        return Quick(step(stock(*arguments, **options)))

    return cast("Maker", make_quick)


alt = _as_quick(parsy.alt)
char_from = _as_quick(parsy.char_from)
fail = _as_quick(parsy.fail)
from_enum = _as_quick(parsy.from_enum)
peek = _as_quick(parsy.peek)
regex = _as_quick(parsy.regex)
string = _as_quick(parsy.string)
string_from = _as_quick(parsy.string_from)
success = _as_quick(parsy.success)
test_char = _as_quick(parsy.test_char)

any_char: Parser[str] = Quick(step(parsy.any_char))
eof: Parser[None] = Quick(step(parsy.eof))
index: Parser[int] = Quick(step(parsy.index))
