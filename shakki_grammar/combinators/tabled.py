"""The one speed-up that has a precondition: a run of a parser that has only a few texts.

Nothing gets it without asking, and only the pieces of our own `PLR` ask.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Iterable
from functools import cached_property
from typing import TypeVar

from ._parsy import Parser, Result
from .built import Built, recipe_of
from .internals import failure, matched, step

T = TypeVar("T", bound=Hashable)


class TabledRun(Built[list[T]]):
    """``item.many()``, done by looking each text up in a table of what `item` has made of it.

    `texts` must give every text of the item, and the item must not look at the text around it. The
    recipe is that of the plain run, so a parser that is made again from it has no table.
    """

    def __init__(self, item: Parser[T], texts: Callable[[], Iterable[str]]) -> None:
        run = item.many()
        super().__init__(self._parse, recipe_of(run))
        self._item = item
        self._texts = texts
        self._one_by_one = step(run)
        self._expected_at_the_end = item("", 0).expected
        # The table grows as texts are met, since filling it at once would slow every start.
        # Parses share its values, so they must be immutable.
        self._value_of: dict[str, T] = {}

    @cached_property
    def text_of(self) -> dict[object, str]:
        """The text of each value, for writing."""
        return {self._item(text, 0).value: text for text in self._texts()}

    @cached_property
    def _split(self) -> Callable[[str, int], list[str]]:
        """Give a function that cuts a text after each character that ends an item."""
        texts = list(self._texts())
        endings = {text[-1] for text in texts}
        # Otherwise one text could be the start of another, and we might cut in the wrong place.
        if any(endings & set(text[:-1]) for text in texts):
            raise TypeError("a character that ends one text of a table may not be inside another")
        ending = re.escape("".join(sorted(endings)))
        return re.compile(f"[^{ending}]*+[{ending}]|[^{ending}]++").findall

    def _parse(self, text: str, index: int) -> Result[list[T]]:
        texts = self._split(text, index)
        try:
            values = list(map(self._value_of.__getitem__, texts))
        except KeyError:
            # A text is new, or the run stops at it. The item itself says which, and why.
            result = self._one_by_one(text, index)
            self._value_of.update(zip(texts, result.value, strict=False))
            return result
        return matched(len(text), values, after=failure(len(text), self._expected_at_the_end))
