"""Explains and mends a record whose chunks do not lead to END00.

Each kind of slip only proposes edits. The grammar and the rules then decide whether the edited
record is sound.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from typing import NamedTuple

from .. import checker, frames
from ..diagnostics import Diagnostic, Related, Span
from ..diagnostics.escaping import counted
from ..extension import Grammar
from ..frames import END, MAX_DATA, Head, size_text
from ..grammar import AFTER_RECORD
from ..messages import LINE_BREAK
from .reading import Edit

# These caps keep the search short. Past either one, nothing is mended.
MAX_LENGTH = 20_000
MAX_TRIALS = 50

_BREAKS = re.compile("[\r\n]+")
_MENDS = "`shakki fix` mends this"


class Repair(NamedTuple):
    """What is wrong with a record, and the edits that mend it."""

    diagnostic: Diagnostic
    edits: tuple[Edit, ...]


def edited(text: str, edits: Iterable[Edit]) -> str:
    """Apply edits, which are in the order of the text."""
    parts = []
    kept_from = 0
    for edit in edits:
        parts.append(text[kept_from : edit.span.start])
        parts.append(edit.new)
        kept_from = edit.span.end
    parts.append(text[kept_from:])
    return "".join(parts)


def search(text: str, start: int, grammar: Grammar) -> Repair | None:
    """Find the likeliest explanation. It keeps its edits only if they are the one way to mend."""
    if len(text.rstrip(AFTER_RECORD)) - start > MAX_LENGTH:
        return None
    version = start + len(grammar.dialect.magic)
    first_chunk = start + grammar.dialect.chunks_offset
    candidates = chain(
        _without_line_breaks(text, version, first_chunk - version, before_data=False),
        _without_line_breaks(text, version, first_chunk - version, before_data=True),
        _sizes_from_bytes(text, first_chunk),
        _one_size_changed(text, first_chunk),
    )
    sound: dict[str, Repair] = {}
    for candidate in islice(candidates, MAX_TRIALS):
        mended = edited(text, candidate.edits)
        if _is_sound(mended, start, grammar):
            sound.setdefault(mended, candidate)
    if not sound:
        return None

    best, *others = sound.values()
    if others:
        differing = [edit for edit in others[0].edits if edit not in best.edits]
        rival = (differing or others[0].edits)[0]
        help = "there is more than one way to mend this, so `shakki fix` leaves it to you"
        related = Related(rival.span, f"another way would have {rival.done}")
        return Repair(replace(best.diagnostic, help=help, related=(related,)), ())
    if next(candidates, None):
        help = "there are too many ways to try, so `shakki fix` leaves it"
        return Repair(replace(best.diagnostic, help=help), ())
    return best


def _is_sound(text: str, start: int, grammar: Grammar) -> bool:
    result = grammar.record(text, start)
    if not result.status:
        return False
    diagnostics = checker.apply(grammar.rules, result.value)
    return not any(each.severity == "error" or each.code == "trailing-data" for each in diagnostics)


@dataclass
class _Unfolder:
    """Reads a text as if it had no line breaks, and notes an edit for each that it skips."""

    text: str
    at: int
    last_read: str = ""
    edits: list[Edit] = field(default_factory=list)

    def skip_breaks(self) -> None:
        breaks = _BREAKS.match(self.text, self.at)
        if breaks:
            self.edits.append(Edit(Span(*breaks.span()), "", "removed this line break"))
            self.at = breaks.end()

    def read(self, count: int) -> str:
        self.last_read = ""
        for _ in range(count):
            self.skip_breaks()
            self.last_read += self.text[self.at : self.at + 1]
            self.at += 1
        return self.last_read


def _without_line_breaks(
    text: str, at: int, header_width: int, *, before_data: bool
) -> Iterator[Repair]:
    """A break right after a size may be the start of the data or not, so both are proposed."""
    unfolder = _Unfolder(text, at)
    unfolder.read(header_width)
    for size in frames.sizes_from(unfolder.read):
        if before_data:
            unfolder.skip_breaks()
        unfolder.at += size
    if unfolder.last_read == END and unfolder.edits:
        help = f"a record has no line breaks between its fields; {_MENDS}"
        first = unfolder.edits[0].span
        diagnostic = Diagnostic(LINE_BREAK.code, LINE_BREAK.sentence, first, help=help)
        yield Repair(diagnostic, tuple(unfolder.edits))


def _sizes_from_bytes(text: str, at: int) -> Iterator[Repair]:
    edits = []
    first_fault = None
    head = frames.head_at(text, at)
    while head:
        data = _first_bytes(text[head.data_start : head.end], head.size)
        if data is None:
            return
        if len(data) != head.size:
            edits.append(_resized(head, len(data)))
            help = f"sizes count characters, not UTF-8 bytes; {_MENDS}"
            first_fault = first_fault or _wrong_size(head, len(data), help)
        if head.tag == "PLR" and re.match(".[1-9]", data):
            length = int(data[1])
            name = _first_bytes(data[2:], length)
            if name is None:
                return
            if len(name) != length:
                span = Span(head.data_start + 1, head.data_start + 2)
                done = f"changed this name length from {length} to {len(name)}"
                edits.append(Edit(span, str(len(name)), done))
        head = frames.head_at(text, head.data_start + len(data))
    if first_fault:
        yield Repair(first_fault, tuple(edits))


def _first_bytes(text: str, count: int) -> str | None:
    """Give the characters that make the first `count` bytes of UTF-8, if whole ones do."""
    try:
        return text[:count].encode()[:count].decode()
    except UnicodeError:
        return None


def _one_size_changed(text: str, at: int) -> Iterator[Repair]:
    """Propose the smallest change first, and of equal ones the earliest."""
    end = len(text.rstrip(AFTER_RECORD)) - len(END)
    if not text.startswith(END, end):
        return
    leads_to_end = {end}
    for place in reversed(range(at, end)):
        head = frames.head_at(text, place)
        if head and head.end in leads_to_end:
            leads_to_end.add(place)

    changes = []
    for head in frames.heads(text, at):
        for size in range(MAX_DATA + 1):
            if size != head.size and head.data_start + size in leads_to_end:
                changes.append((abs(size - head.size), head, size))
    for _, head, size in sorted(changes):
        help = f"change the size to {size_text(size)}; {_MENDS}"
        yield Repair(_wrong_size(head, size, help), (_resized(head, size),))


def _resized(head: Head, size: int) -> Edit:
    done = f"changed this {head.tag} chunk's size from {size_text(head.size)} to {size_text(size)}"
    return Edit(head.size_span, size_text(size), done)


def _wrong_size(head: Head, size: int, help: str) -> Diagnostic:
    said = counted(head.size, "character")
    message = f"this {head.tag} chunk says {said}, but its data has {size}"
    return Diagnostic("wrong-size", message, head.size_span, help=help)
