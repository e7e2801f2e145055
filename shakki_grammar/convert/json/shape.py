"""Checks the shape of decoded JSON, and finds the place in the text where the shape is wrong."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NoReturn, TypeAlias, TypeVar

from ...diagnostics import Span, quoted

T = TypeVar("T")

KeyPath: TypeAlias = tuple[str | int, ...]

_TYPE_NAMES = {str: "a string", int: "a whole number", list: "an array", dict: "an object"}
_PUNCTUATION = re.compile(r"\s*[\[{:,]\s*")


class WrongShape(Exception):
    """The value at `path` is not what it should be. The message starts with the path."""

    def __init__(self, path: KeyPath, why: str) -> None:
        steps = [f"[{step}]" if isinstance(step, int) else f".{step}" for step in path]
        name = "".join(steps).removeprefix(".")
        super().__init__(f"{name}: {why}" if name else why)
        self.path = path


@dataclass(frozen=True)
class Node:
    """A decoded value, and the keys that lead to it."""

    value: object
    path: KeyPath = ()

    def __getitem__(self, key: str) -> Node:
        return Node(self.get(dict)[key], (*self.path, key))

    def has(self, key: str) -> bool:
        """Tell whether this is an object that has `key`."""
        return isinstance(self.value, dict) and key in self.value

    def items(self) -> list[Node]:
        """Require an array, and give its items."""
        return [Node(item, (*self.path, index)) for index, item in enumerate(self.get(list))]

    def get(self, kind: type[T]) -> T:
        """Require a value of this type, and give it."""
        # To Python, true and false are whole numbers too.
        if not isinstance(self.value, kind) or isinstance(self.value, bool):
            self.refuse(f"this must be {_TYPE_NAMES[kind]}")
        return self.value

    def require_keys(self, what: str, *keys: str) -> None:
        """Require an object with exactly these keys. Passing over another would lose its value."""
        rule = f"{what} is an object with exactly the keys {', '.join(keys)}"
        if not isinstance(self.value, dict):
            self.refuse(rule)
        for key in self.value:
            if key not in keys:
                self[key].refuse(f"this key is unknown; {rule}")
        for key in keys:
            if key not in self.value:
                self.refuse(f"{quoted(key)} is missing; {rule}")

    def refuse(self, why: str) -> NoReturn:
        """Raise `WrongShape` for this value."""
        raise WrongShape(self.path, why)

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Blame this value for a `ValueError` in the block."""
        try:
            yield
        except ValueError as error:
            self.refuse(str(error))


def span_of(path: KeyPath, text: str, start: int) -> Span:
    """Find the value at `path` in the sound JSON that starts at `start`."""
    read = json.JSONDecoder().raw_decode
    for step in path:
        start = _after_punctuation(text, start)
        if isinstance(step, int):
            for _ in range(step):
                start = _after_punctuation(text, read(text, start)[1])
            continue
        while True:
            key, end = read(text, start)
            start = _after_punctuation(text, end)
            if key == step:
                break
            start = _after_punctuation(text, read(text, start)[1])
    _, end = read(text, start)
    return Span(start, end)


def _after_punctuation(text: str, at: int) -> int:
    found = _PUNCTUATION.match(text, at)
    return found.end() if found else at
