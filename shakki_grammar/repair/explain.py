"""Turns a candidate repair into edits, and into diagnostics that say what is stale."""

import unicodedata
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..diagnostics import Diagnostic, Span, quoted
from ..diagnostics.escaping import counted
from ..dialects.spelling import Spelling
from ..frames import size_text
from ..messages.hints import decomposed
from ..messages.table import STRAY_BREAK
from ..plus_chunks import PLUS_TYPES
from ..syntax import MAX_NAME
from .edits import Edit
from .names import NAME_START
from .overflow import LONG_VALUE
from .page import Page, without_breaks
from .recount import Cut, byte_count


class Candidate(NamedTuple):
    """One way to read a whole record: a cut for each chunk, and the line breaks around them."""

    page: Page
    cuts: tuple[Cut, ...]
    unfolding: tuple[Edit, ...]
    spelling: Spelling

    @property
    def doubt(self) -> tuple[bool, int, int]:
        """How much this candidate changes. The one that changes least is the likeliest."""
        resized = [cut for cut in self.cuts if cut.is_resized]
        return self.takes_in_a_chunk, len(resized), sum(abs(cut.growth) for cut in resized)

    @property
    def takes_in_a_chunk(self) -> bool:
        """Whether one of its chunks grows over what may be another chunk."""
        return any(cut.takes_in_a_chunk for cut in self.cuts)

    @property
    def ends(self) -> tuple[int, ...]:
        """Where its chunks end."""
        return tuple(cut.end for cut in self.cuts)

    @property
    def names(self) -> tuple[str, ...]:
        """The names of its players, where the grammar lets us weigh them."""
        return tuple(cut.name for cut in self.cuts if cut.name)

    def edits(self) -> tuple[Edit, ...]:
        """List the edits in the order of the text."""
        in_chunks = [edit for cut in self.cuts for edit in self._edits_of(cut)]
        return tuple(sorted([*self.unfolding, *in_chunks], key=lambda edit: edit.span.start))

    def _edits_of(self, cut: Cut) -> list[Edit]:
        edits = list(cut.unfolding)
        head = cut.head
        is_new_player = head.tag == "PLR" and (cut.is_resized or cut.name_length)
        in_words = f"; the player is {self._player_in_words(cut)}" if is_new_player else ""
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
                faults.append(self._wrong_size(cut, helps_with_the_name=not with_names))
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

    def _wrong_size(self, cut: Cut, *, helps_with_the_name: bool) -> Diagnostic:
        head = cut.head
        size = len(cut.data)
        said = counted(head.size, "character")
        message = f"this {head.tag} chunk says {said}, but its data has {size}"
        help = f"change the size to {size_text(size)}"
        if cut.name_length and helps_with_the_name:
            help += f", and the name length to {cut.name_length}"
        if head.size == size:
            message = f"this {head.tag} chunk's size does not have {len(size_text(0))} digits"
        elif cut.splits_a_value:
            help = LONG_VALUE
        elif head.tag in PLUS_TYPES and not cut.is_valid:
            help = f"{quoted(cut.data)} does not parse as {head.tag} data, so correct that first"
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

    def in_words(self, cut: Cut) -> str:
        """Return the counts that a chunk would get, and what it would then hold."""
        counts = cut.head.tag + size_text(len(cut.data))
        if cut.head.tag != "PLR":
            return f"{counts} for {quoted(cut.data)}"
        if cut.name and len(cut.name) > MAX_NAME:
            return f"the name {quoted(cut.name)} has more than {MAX_NAME} characters"
        player = f"the player {self._player_in_words(cut)}"
        if not cut.is_valid:
            return player
        color_and_length = cut.data[:NAME_START] if self.spelling.is_plain else ""
        return f"{counts}{color_and_length} for {player}"

    def _player_in_words(self, cut: Cut) -> str:
        if cut.name and not cut.is_valid:
            mistyped = cut.data[NAME_START + len(cut.name) :]
            return f"{quoted(cut.name)}, with {quoted(mistyped)}"
        outline = self.spelling.outline(cut.data)
        pieces = [cut.data[piece.span.start : piece.span.end] for piece in outline.pieces]
        return f"{quoted(outline.name_text)}, with {' '.join(pieces) or 'no pieces'}"

    def _size_span(self, cut: Cut) -> Span:
        return self.page.span(cut.head.size_span.start, cut.head.data_start)

    def _name_length_span(self, cut: Cut) -> Span:
        name_start = cut.head.data_start + NAME_START
        return self.page.span(name_start - 1, name_start)


def _counts_bytes(cut: Cut) -> bool:
    return cut.head.is_regular and byte_count(cut.data) == cut.head.size


def listing(valid: Sequence[Candidate], mistakes: Sequence[Candidate]) -> tuple[list[str], Span]:
    """Describe each candidate by the chunks in which they differ, and find the first such chunk."""
    readings = [{_content(cut) for cut in each.cuts} for each in (*valid, *mistakes)]
    # A single candidate has nothing to differ from, so we describe what it changes.
    unchanged = {_content(cut) for cut in valid[0].cuts if not cut.is_resized}
    shared = set.intersection(*readings) if len(readings) > 1 else unchanged

    labels = []
    for number, candidate in enumerate(valid, 1):
        chunks = [candidate.in_words(cut) for cut in candidate.cuts if _content(cut) not in shared]
        labels.append(f"candidate {number}: {'; '.join(chunks)}")
    in_a_valid_one = set.union(*readings[: len(valid)])
    for mistake in mistakes:
        cuts = [cut for cut in mistake.cuts if cut.name and _content(cut) not in in_a_valid_one]
        labels += [f"or a mistake: {mistake.in_words(cut)}" for cut in cuts]

    if all(candidate.takes_in_a_chunk for candidate in valid):
        labels.append("or a mistake: a part of this text is another chunk, which has an error")

    first = next(cut for cut in valid[0].cuts if _content(cut) not in shared)
    return list(dict.fromkeys(labels)), valid[0].page.span(first.head.start, first.end)


def _content(cut: Cut) -> tuple[int, str, str | None]:
    return cut.head.start, cut.data, cut.name


def original_offset(offset: int, edits: Iterable[Edit]) -> int:
    """Turn an offset in an edited text into one in the text as it was."""
    for edit in edits:
        if edit.span.start + len(edit.new) > offset:
            break
        offset += edit.span.end - edit.span.start - len(edit.new)
    return offset
