"""Explains and mends a record whose chunks do not chain up to END00.

Each kind of slip only proposes edits. The grammar and the rules then decide whether the edited record is sound.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import NamedTuple

from . import checker, framing, hints
from .diagnostics import Diagnostic, Related, Span
from .grammars import Grammar
from .syntax import END, HEAD_LENGTH, MAX_DATA

# The caps that keep the search short. Past either one, nothing is mended.
MAX_LENGTH = 20_000
MAX_TRIALS = 50

_BREAKS = re.compile("[\r\n]+")
_MENDS = "`shakki fix` mends this"


class Edit(NamedTuple):
    span: Span
    new: str
    done: str  # in words, for the user


class Repair(NamedTuple):
    diagnostic: Diagnostic
    edits: tuple[Edit, ...]


def edited(text: str, edits: Iterable[Edit]) -> str:
    parts: list[str] = []
    kept_from = 0
    for edit in edits:
        parts += text[kept_from : edit.span.start], edit.new
        kept_from = edit.span.end
    return "".join(parts) + text[kept_from:]


def search(text: str, start: int, grammar: Grammar) -> Repair | None:
    """The likeliest explanation, if there is one. It keeps its edits only if they are the one way to mend."""
    if len(text.rstrip(checker.IGNORED_AFTER_END)) - start > MAX_LENGTH:
        return None
    version, chunks = start + len(grammar.dialect.magic), start + grammar.dialect.chunks_offset
    candidates = chain(
        _without_line_breaks(text, version, chunks - version, before_data=False),
        _without_line_breaks(text, version, chunks - version, before_data=True),
        _sizes_from_bytes(text, chunks),
        _one_size_changed(text, chunks),
    )
    sound: dict[str, Repair] = {}
    for candidate in islice(candidates, MAX_TRIALS):
        if _is_sound(mended := edited(text, candidate.edits), start, grammar):
            sound.setdefault(mended, candidate)
    if not sound:
        return None
    best, *others = sound.values()
    if others:
        shared = set(best.edits)
        rival = min(others[0].edits, key=shared.__contains__)  # the first edit that differs
        help = "there is more than one way to mend this, so `shakki fix` leaves it to you"
        related = (Related(rival.span, f"another way would have {rival.done}"),)
        return Repair(replace(best.diagnostic, help=help, related=related), ())
    if next(candidates, None):
        return Repair(replace(best.diagnostic, help="there are too many ways to try, so `shakki fix` leaves it"), ())
    return best


def _is_sound(text: str, start: int, grammar: Grammar) -> bool:
    result = grammar.record(text, start)
    return result.status and not any(
        found.severity == "error" or found.code == "trailing-data"
        for found in checker.apply(grammar.rules, result.value)
    )


def _without_line_breaks(text: str, at: int, header_length: int, *, before_data: bool) -> Iterator[Repair]:
    """A break right after a size may be the start of the data or not, so both are proposed."""
    edits = []

    def skip_breaks() -> None:
        nonlocal at
        if breaks := _BREAKS.match(text, at):
            edits.append(Edit(Span(*breaks.span()), "", "removed this line break"))
            at = breaks.end()

    def field(length: int) -> str:
        nonlocal at
        characters = ""
        for _ in range(length):
            skip_breaks()
            characters += text[at : at + 1]
            at += 1
        return characters

    field(header_length)
    while (head := framing.head(last := field(HEAD_LENGTH), 0)).status:
        if before_data:
            skip_breaks()
        at += head.value.size
    if last == END and edits:
        help = f"a record has no line breaks between its fields; {_MENDS}"
        yield Repair(Diagnostic("line-break", hints.LINE_BREAK, edits[0].span, help=help), tuple(edits))


def _sizes_from_bytes(text: str, at: int) -> Iterator[Repair]:
    edits: list[Edit] = []
    first = None
    while (result := framing.head(text, at)).status:
        head = result.value
        data = _first_bytes(text[head.data_start : head.end], head.size)
        if data is None:
            return
        if len(data) != head.size:
            edits.append(_resized(head, len(data)))
            first = first or _wrong_size(head, len(data), f"sizes count characters, not UTF-8 bytes; {_MENDS}")
        if head.tag == "PLR" and re.match(".[1-9]", data):
            name = _first_bytes(data[2:], int(data[1]))
            if name is None:
                return
            if len(name) != int(data[1]):
                done = f"changed this name length from {data[1]} to {len(name)}"
                edits.append(Edit(Span(head.data_start + 1, head.data_start + 2), str(len(name)), done))
        at = head.data_start + len(data)
    if first:
        yield Repair(first, tuple(edits))


def _first_bytes(text: str, count: int) -> str | None:
    """The characters that make the first `count` bytes of UTF-8, if whole ones do."""
    try:
        return text[:count].encode()[:count].decode()
    except UnicodeError:
        return None


def _one_size_changed(text: str, at: int) -> Iterator[Repair]:
    """The smallest change first, then the earliest."""
    leads_to_end = {len(text.rstrip(checker.IGNORED_AFTER_END)) - len(END)}
    if not text.startswith(END, *leads_to_end):
        return
    for place in reversed(range(at, *leads_to_end)):
        if (result := framing.head(text, place)).status and result.value.end in leads_to_end:
            leads_to_end.add(place)
    changes = [
        (abs(size - head.size), head, size)
        for head in framing.chain(text, at)
        for size in range(MAX_DATA + 1)
        if head.data_start + size in leads_to_end and size != head.size
    ]
    for _, head, size in sorted(changes):
        yield Repair(_wrong_size(head, size, f"change the size to {size:02}; {_MENDS}"), (_resized(head, size),))


def _resized(head: framing.Head, size: int) -> Edit:
    done = f"changed this {head.tag} chunk's size from {head.size:02} to {size:02}"
    return Edit(Span(head.size_start, head.data_start), f"{size:02}", done)


def _wrong_size(head: framing.Head, size: int, help: str) -> Diagnostic:
    message = f"this {head.tag} chunk says {head.size} character{'s' * (head.size != 1)}, but its data has {size}"
    return Diagnostic("wrong-size", message, Span(head.size_start, head.data_start), help=help)
