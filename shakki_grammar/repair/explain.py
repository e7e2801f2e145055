"""Turns a way to read a record into edits, and into diagnostics that say what is stale."""

import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from ..diagnostics import Diagnostic, Span, quoted
from ..diagnostics.escaping import counted
from ..dialects.spelling import Spelling
from ..frames import size_text
from ..messages.hints import decomposed
from ..messages.table import STRAY_BREAK
from .edits import Edit
from .names import NAME_START
from .overflow import LONG_VALUE
from .page import Page, without_breaks
from .recount import Cut, byte_count

PLAYER_IS = "the player is"


class Way(NamedTuple):
    """One way to read a whole record: a cut for each chunk, and the line breaks around them."""

    page: Page
    cuts: tuple[Cut, ...]
    unfolding: tuple[Edit, ...]
    spelling: Spelling

    @property
    def doubt(self) -> tuple[int, int]:
        """How much this way changes. The way that changes least is the likeliest."""
        resized = [cut for cut in self.cuts if cut.is_resized]
        return len(resized), sum(abs(len(cut.data) - cut.head.size) for cut in resized)

    def edits(self) -> tuple[Edit, ...]:
        """List the edits in the order of the text."""
        in_chunks = [edit for cut in self.cuts for edit in self._edits_of(cut)]
        return tuple(sorted([*self.unfolding, *in_chunks], key=lambda edit: edit.span.start))

    def _edits_of(self, cut: Cut) -> list[Edit]:
        edits = list(cut.unfolding)
        head = cut.head
        is_new_player = head.tag == "PLR" and (cut.is_resized or cut.name_length)
        in_words = f"; {_player_in_words(cut.data, self.spelling)}" if is_new_player else ""
        if cut.is_resized:
            span = self._size_span(cut)
            old = without_breaks(self.page.raw[span.start : span.end])
            new = size_text(len(cut.data))
            done = f"changed this {head.tag} chunk's size from {old} to {new}"
            # A line break between the digits goes with them.
            edits = [edit for edit in edits if not span.start < edit.span.start < span.end]
            edits.append(Edit(span, new, done if cut.name_length else done + in_words))
        if cut.name_length:
            span = self._name_length_span(cut)
            done = f"changed this name length from {self.page.raw[span.start]} to {cut.name_length}"
            edits.append(Edit(span, str(cut.name_length), done + in_words))
        return edits

    def faults(self, *, with_names: bool) -> list[Diagnostic]:
        """Report each stale size, and the first stray line break. Each help says what to do."""
        faults = []
        for cut in self.cuts:
            if cut.is_resized:
                faults.append(self._wrong_size(cut))
            if cut.name_length and with_names:
                faults.append(self._wrong_name_length(cut))
        breaks = [edit for edit in self.edits() if not edit.new]
        if breaks:
            help = "a record has no line breaks between its fields"
            faults.append(
                Diagnostic(STRAY_BREAK.code, STRAY_BREAK.sentence, breaks[0].span, help=help)
            )
        return sorted(faults, key=lambda fault: fault.span.start)

    @property
    def counts_bytes(self) -> bool:
        """Whether every size that is wrong is right in bytes, which makes them one mistake."""
        return all(_counts_bytes(cut) for cut in self.cuts if cut.is_resized)

    def _wrong_size(self, cut: Cut) -> Diagnostic:
        head = cut.head
        size = len(cut.data)
        said = counted(head.size, "character")
        message = f"this {head.tag} chunk says {said}, but its data has {size}"
        help = f"change the size to {size_text(size)}"
        if cut.name_length:
            help += f", and the name length to {cut.name_length}"
        if head.size == size:
            message = f"this {head.tag} chunk's size does not have {len(size_text(0))} digits"
        elif cut.splits_a_value:
            help = LONG_VALUE
        elif len(unicodedata.normalize("NFC", cut.data)) == head.size:
            help = f"{decomposed(cut.data)}; {help}"
        elif _counts_bytes(cut):
            help = "sizes count characters, not UTF-8 bytes"
        return Diagnostic("wrong-size", message, self._size_span(cut), help=help)

    def _wrong_name_length(self, cut: Cut) -> Diagnostic:
        span = self._name_length_span(cut)
        name = self.spelling.outline(cut.data).name_text
        said = self.page.raw[span.start]
        message = f"this name length says {said}, but {quoted(name)} has {len(name)}"
        return Diagnostic("wrong-size", message, span, help=f"change it to {len(name)}")

    def _size_span(self, cut: Cut) -> Span:
        return self.page.span(cut.head.size_span.start, cut.head.data_start)

    def _name_length_span(self, cut: Cut) -> Span:
        name_start = cut.head.data_start + NAME_START
        return self.page.span(name_start - 1, name_start)


def _counts_bytes(cut: Cut) -> bool:
    return cut.head.is_regular and byte_count(cut.data) == cut.head.size


def _player_in_words(data: str, spelling: Spelling) -> str:
    """Say how a player was read, since a name that ends like a piece can be misread."""
    outline = spelling.outline(data)
    pieces = [data[piece.span.start : piece.span.end] for piece in outline.pieces]
    return f"{PLAYER_IS} {quoted(outline.name_text)}, with {' '.join(pieces) or 'no pieces'}"


def original_offset(offset: int, edits: Iterable[Edit]) -> int:
    """Turn an offset in an edited text into one in the text as it was."""
    for edit in edits:
        if edit.span.start + len(edit.new) > offset:
            break
        offset += edit.span.end - edit.span.start - len(edit.new)
    return offset
