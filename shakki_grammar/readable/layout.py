"""How a record's chunks are shared out among the sections. Reading and writing both follow it.

A *unit* is what one line or one section stands for: a comment, a line of kept text, a player with
its full name, or the value of another tag. Its label is how the line of order names it.
"""

import json
import re
from collections import defaultdict, deque
from collections.abc import Sequence
from typing import NamedTuple

from ..diagnostics import printable
from ..plus_chunks import PLUS_TYPES
from ..syntax import Chunk
from .words import plain

_QUOTED = r'"(?:[^"\\]|\\.)*"'


class Unit(NamedTuple):
    """Chunks that stay together."""

    label: str
    chunks: list[Chunk[object]]


def is_always_long(tag: str) -> bool:
    """Tell whether this is the tag of one of our own long values."""
    return tag in PLUS_TYPES and PLUS_TYPES[tag].long


def is_never_long(tag: str) -> bool:
    """Tell whether the format says that a value of this tag is one chunk."""
    return tag in ("CMT", "PLR", *PLUS_TYPES) and not is_always_long(tag)


def is_tidy(text: str) -> bool:
    """Tell whether text would come back the same from a line of its own."""
    return text != "" and text == text.strip() and text.isprintable()


def tidied(name: str) -> str:
    """Give a form of a name that a line can hold."""
    return name if is_tidy(name) else printable(" ".join(name.split())) or "?"


def in_quotes(text: str) -> str:
    """Write any text so that it comes back exactly. The escapes are JSON's."""
    escaped = json.dumps(text, ensure_ascii=False)
    return "".join(char if char.isprintable() else json.dumps(char)[1:-1] for char in escaped)


def unquoted(text: str) -> str:
    """Undo `in_quotes`, if the text starts with a quote. A bad one raises `ValueError`."""
    if not text.startswith('"'):
        return text
    try:
        return str(json.loads(text, strict=False))
    except ValueError:
        raise ValueError("this text in quotes is not closed, or has a bad escape") from None


def as_a_word(tag: str) -> str:
    """Write a tag bare if nothing in it could be misread, and otherwise in quotes."""
    return tag if re.fullmatch(r"[\w+]+", tag) else in_quotes(tag)


def labels_in(order: str) -> list[str]:
    """Read a line of order, or of long tags."""
    return [unquoted(word) for word in re.findall(rf"{_QUOTED}|\S+", order)]


def in_order(units: Sequence[Unit], labels: list[str]) -> list[Unit]:
    """Arrange units as the labels say. One with no label left goes with the last of its kind."""
    waiting: defaultdict[str, deque[Unit]] = defaultdict(deque)
    for unit in units:
        waiting[_key(unit.label)].append(unit)
    keys = [_key(label) for label in labels]
    last_of = {key: index for index, key in enumerate(keys)}

    arranged: list[Unit] = []
    for index, key in enumerate(keys):
        if index == last_of[key]:
            arranged += waiting.pop(key, ())
        elif waiting[key]:
            arranged.append(waiting[key].popleft())
    return arranged + [unit for unit in units if _key(unit.label) not in last_of]


def unknown_labels(units: Sequence[Unit], labels: list[str]) -> list[str]:
    """List the labels that name none of the units."""
    known = {_key(unit.label) for unit in units}
    return [label for label in labels if _key(label) not in known]


def _key(label: str) -> str:
    # Letter case counts in a tag, and the format's own words are all longer than a tag.
    return label if len(label) <= 3 else plain(label)
