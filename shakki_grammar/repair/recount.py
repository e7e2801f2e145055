"""Finds the chunks of a corrupt record by what they look like, and counts them again.

For each chunk we list the *cuts* that a person may have meant: where it ends, and what its data is.
A size that fits is trusted. A chunk whose size is stale ends at something that looks like a chunk.
If it grows over such a thing, that is only a candidate for the user to choose. The numbered rules
are those of "Where a chunk ends" in `docs/repair.md`.
"""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from .. import frames
from ..combinators import rest
from ..combinators.results import parse_all
from ..diagnostics import Span
from ..extension.grammars import Grammar
from ..extension.long_values import JOINT
from ..extension.nesting import takes_a_chunk_after
from ..extension.overrides import header_pattern
from ..frames import END, MAX_DATA, MAX_NAME, SIZE_WIDTH, TAG_WIDTH, ChunkHeader
from ..plus_chunks import PLUS_TYPES
from .edits import BREAKS, Edit, RecordText, without_breaks
from .names import NAME_START, has_a_sure_name, plausible_lengths, with_name_length

# Any characters make a tag, but people choose ones like these.
_USUAL_TAG = re.compile("[A-Za-z+][A-Za-z]*|[A-Z][A-Z0-9]*")
# The end of a word such as "game12" or "FIDE2024" looks like a chunk header.
_IN_A_WORD = re.compile(f"(?<=[A-Za-z])[a-z]+[0-9]|(?<=[A-Z])[A-Z]+[0-9]{{{SIZE_WIDTH + 1}}}")
# People do not join capitals and a number to the end of a word or a sentence, so this may be a
# chunk header, and surely is if its size fits. A size of zero has no data to bear it out.
_JOINED_HEADER = re.compile(
    f"(?<=[a-zåäö0-9.!?)])[A-Z+][A-Z]{{{TAG_WIDTH - 2}}}[A-Z0-9 ](?!{frames.size_text(0)})[0-9]"
)
# How far off a size is after a slip in counting, or after one piece was added or removed.
_SMALL_ERROR = 3
# In a text of nothing but digits a chunk could start anywhere, so we try only so many ends.
_MAX_ENDS_TRIED = 100_000


class Cut(NamedTuple):
    """One possible reading of one chunk. `header` and `end` count in the flat text."""

    header: ChunkHeader
    end: int
    data: str
    unfolding: tuple[Edit, ...]  # the edits that remove its stray line breaks
    name: str | None = None  # for a player whose name may plausibly end where this one does
    name_length: int | None = None  # for a player whose name length must change
    is_valid: bool = True  # its data parses
    splits_a_value: bool = False  # a new size would split a long value, or join two
    takes_in_a_chunk: bool = False  # its new data has what may be a chunk, or an end marker

    @property
    def growth(self) -> int:
        """How much longer the data is than its size says."""
        return len(self.data) - self.header.size

    @property
    def is_resized(self) -> bool:
        """Whether the size must be written anew."""
        return self.growth != 0 or not self.header.is_regular


class Recount:
    """The cuts of one record, whose chunks lie from `first` to `last` in the flat text.

    With `unfolds`, stray line breaks are removed. Without it, every line break must be data.
    `surely_folded` says that the record cannot be read without removing some.
    """

    def __init__(
        self, text: RecordText, grammar: Grammar, unfolds: bool = False, surely_folded: bool = False
    ) -> None:
        self.text = text
        self.grammar = grammar
        self.spelling = grammar.spelling
        self.first = frames.chunks_offset(grammar.dialect)
        self.last = len(text.flat) - len(END)
        self._flat = text.flat
        self._unfolds = unfolds
        self._surely_folded = surely_folded

        # One chunk of a long value cannot be parsed alone, so any data will do for it.
        ours = {
            tag: rest if each.long and f"{tag}{MAX_DATA}" in text.flat else each.parser
            for tag, each in PLUS_TYPES.items()
        }
        self._parsers = {**ours, **grammar.sub_grammars}
        types = grammar.chunk_types
        self._users_parsers = {
            tag: types[tag].parser for tag in types if not grammar.has_plain(tag)
        }

        known_tags = "|".join(map(re.escape, self._parsers))
        self._record_header = header_pattern(grammar.dialect.magic)
        self._known_header = re.compile(f"(?:{known_tags})[0-9]")
        # Someone who types a new chunk may leave its size out, as in "+STb - - 0 1".
        self._known_start = re.compile(rf"(?:{known_tags})\w")

        # We go backwards, so that a chunk can only end where a later one is known to start. Every
        # cut therefore leads on to the end marker, and the keys are in descending order.
        self.cuts_at: dict[int, list[Cut]] = {self.last: []}
        self._least_error: dict[int, int] = {}
        self._ends_tried = 0
        for at in reversed(range(self.first, self.last)):
            if self._ends_tried > _MAX_ENDS_TRIED:
                # We stop short of the first chunk, and so the record has no candidate.
                break
            if cuts := self._cuts_from(at):
                self.cuts_at[at] = cuts
                errors = [self._size_error(cut) for cut in cuts if cut.header.is_regular]
                self._least_error[at] = min(errors, default=MAX_DATA)

    # Where a chunk may end.

    def _cuts_from(self, at: int) -> list[Cut]:
        headers = frames.loose_headers_at(self._flat, at)
        cuts = [cut for header in headers if header.is_regular for cut in self._cuts_of(header)]
        if any(_has_size(cut.data, cut.header) and self._is_sure(cut.end) for cut in cuts):
            return cuts
        # The size may have a digit too few or too many, but only a clear tag makes that likely.
        for header in headers:
            if not header.is_regular and self._is_clear_tag(header.tag):
                cuts += [cut for cut in self._cuts_of(header) if self._is_sure(cut.end)]
        return cuts

    def _cuts_of(self, header: ChunkHeader) -> Iterator[Cut]:
        in_reach = takewhile(lambda at: at <= header.data_start + MAX_DATA, reversed(self.cuts_at))
        ends = [end for end in in_reach if end >= header.data_start]
        self._ends_tried += len(ends)
        if not header.is_regular:
            ends = [end for end in ends if not self._has_a_known_start(header, end)]
            ends = [end for end in ends if not self._has_a_sure_chunk(header, end)]

        fitting = [end for end in ends if self._fits(header, end)]
        trusted_end = next(filter(self._is_sure, fitting), None)
        may_be_stale = self._may_be_stale(header)
        has_passed_a_tag = False
        for end in ends:
            if end in fitting:
                yield from self._cuts_between(header, end, takes_in_a_chunk=False)
            elif may_be_stale and self._may_end_at(header, end, trusted_end):
                takes_in_a_chunk = has_passed_a_tag or self._has_a_known_start(header, end)
                yield from self._cuts_between(header, end, takes_in_a_chunk=takes_in_a_chunk)
                has_passed_a_tag |= self._is_clear_tag(self._tag_at(end))

    def _fits(self, header: ChunkHeader, end: int) -> bool:
        """Tell whether the size is right for a chunk that ends at `end` (rule 1)."""
        if end > header.end:
            # Neither line breaks nor bytes can make a size smaller than the flat data.
            return False
        raw = self.text.raw[self.text.after(header.data_start) : self.text.before(end)]
        if byte_count(raw) < header.size:
            return False
        return any(_has_size(data, header) for data, _ in self._unfoldings(header, end))

    def _may_be_stale(self, header: ChunkHeader) -> bool:
        """Tell whether we may change the size of a chunk that starts with `header`."""
        flat = self._flat
        if not header.is_regular:
            # The digit after a size is usually data, unless the size is plainly short: CMT6kesken.
            is_short = header.size_width < SIZE_WIDTH and not flat[header.data_start].isdigit()
            return is_short and header.size > 0 and header.tag in self._parsers
        next_tag = self._tag_at(header.end)
        is_a_word = flat.startswith(f" {next_tag} ", header.end - 1)
        is_bad_header = next_tag in self._parsers and not (is_a_word or header.end in self.cuts_at)
        if is_bad_header and not self._known_header.search(flat, header.data_start, header.end):
            # The size may well be right, and the error be in that next chunk's own size.
            return False
        # A tag with a space in it is much more likely text, as in "move 12".
        return not _has_space(header.tag)

    def _may_end_at(self, header: ChunkHeader, end: int, trusted_end: int | None) -> bool:
        """Tell whether a chunk may end at `end`, although its size says otherwise.

        `trusted_end` is where the size leads, if a chunk surely starts there.
        """
        if not self._may_hold_all_up_to(header, end):
            return False
        if trusted_end is None:
            return self._may_start_a_chunk(end, after=header)
        return end < trusted_end and self._may_start_a_swallowed_chunk(end)

    def _may_hold_all_up_to(self, header: ChunkHeader, end: int) -> bool:
        """Tell whether all the text up to `end` may be this chunk's data (rule 3)."""
        if not self._is_clear_tag(header.tag):
            # This may be just some text, such as "game12", so we allow only a small slip.
            if abs(end - header.end) > _SMALL_ERROR:
                return False
            if any(map(self._size_fits_at, range(header.data_start, end))):
                return False
        return not self._has_a_sure_chunk(header, end)

    def _may_start_a_chunk(self, at: int, after: ChunkHeader) -> bool:
        """The less that a tag stands out from text, the better its size must be (rules 2 and 4)."""
        tag = self._tag_at(at)
        if self._is_known(at) or _JOINED_HEADER.match(self._flat, at):
            return True
        if self._is_clear_tag(tag) and not _IN_A_WORD.match(self._flat, at):
            return self._size_fits_at(at, _SMALL_ERROR)
        # Among pieces, one swapped square looks like a chunk header, as the "g3a24" of g3a24h.
        is_likely_text = after.tag == "PLR" or _has_space(tag)
        if is_likely_text and abs(at - after.end) > _SMALL_ERROR:
            return False
        return self._size_fits_at(at)

    def _may_start_a_swallowed_chunk(self, at: int) -> bool:
        """A size fits by chance if its chunk got shorter by the length of the next (rule 5)."""
        tag = self._tag_at(at)
        if tag == "CMT":
            # Any data will do for a comment, so only its size can bear it out.
            return self._size_fits_at(at, _SMALL_ERROR)
        return tag in self._parsers or (self._is_clear_tag(tag) and self._size_fits_at(at))

    # What looks like a chunk.

    def _tag_at(self, at: int) -> str:
        return self._flat[at : at + TAG_WIDTH]

    def _is_known(self, at: int) -> bool:
        return at == self.last or self._tag_at(at) in self._parsers

    def _is_clear_tag(self, tag: str) -> bool:
        """Tell whether these characters stand out from other text as a tag."""
        return tag in self._parsers or bool(frames.CAPITALS.fullmatch(tag))

    def _is_sure(self, at: int) -> bool:
        """Tell whether it is more than chance that a chunk seems to start at `at`."""
        if self._is_known(at):
            return True
        if _IN_A_WORD.match(self._flat, at):
            return False
        return bool(_USUAL_TAG.fullmatch(self._tag_at(at))) and self._size_fits_at(at)

    def _size_fits_at(self, at: int, tolerance: int = 0) -> bool:
        """Tell whether a chunk at `at` can have a size that is off by at most `tolerance`."""
        return self._least_error.get(at, MAX_DATA) <= tolerance

    def _size_error(self, cut: Cut) -> int:
        """Measure how far the size is off, here and in the unknown chunks right after."""
        own = 0 if _has_size(cut.data, cut.header) else abs(cut.growth)
        return own if self._is_known(cut.end) else own + self._least_error.get(cut.end, MAX_DATA)

    def _has_a_known_start(self, header: ChunkHeader, end: int) -> bool:
        """Tell whether the data up to `end` has an end marker, or the start of a known chunk."""
        data = self._flat[header.data_start : end]
        return END in data or bool(self._known_start.search(data))

    def _has_a_sure_chunk(self, header: ChunkHeader, end: int) -> bool:
        """Tell whether the data up to `end` has a record's header, or a chunk that cannot be text.

        Such a chunk has the right size, and no space before it as a quoted one would have.
        """
        flat = self._flat
        data = flat[header.data_start : end]
        if self._record_header.search(data):
            return True
        found = [*_JOINED_HEADER.finditer(data), *self._known_header.finditer(data)]
        starts = [header.data_start + each.start() for each in found]
        # A long comment is cut after a space, so one before +CC is no sign of a quotation.
        unquoted = [at for at in starts if flat[at - 1] != " " or self._tag_at(at) == JOINT.tag]
        return any(map(self._size_fits_at, unquoted))

    # Which line breaks are data.

    def unfold_outside_chunks(self) -> list[Edit]:
        """Return the edits that remove line breaks from the header, the date and the end marker."""
        if not self._unfolds:
            return []
        text = self.text
        in_header = text.unfold(text.start, text.before(self.first))
        return in_header + text.unfold(text.before(self.last), text.after(len(text.flat)))

    def _cuts_between(
        self, header: ChunkHeader, end: int, *, takes_in_a_chunk: bool
    ) -> Iterator[Cut]:
        as_typed = self.text.span(header.start, header.data_start)
        header_edits = self.text.unfold(as_typed.start, as_typed.end)
        if header_edits and not self._unfolds:
            return
        for data, data_edits in dict(self._likely_unfoldings(header, end)).items():
            if len(data) <= MAX_DATA:
                edits = (*header_edits, *data_edits)
                cut = Cut(header, end, data, edits, takes_in_a_chunk=takes_in_a_chunk)
                yield from self._validate(cut)

    def _unfoldings(self, header: ChunkHeader, end: int) -> list[tuple[str, list[Edit]]]:
        """List what the data may be, each with the edits that remove the other line breaks."""
        text = self.text
        start, stop = text.after(header.data_start), text.before(end)
        raw = text.raw[start:stop]
        if not self._unfolds or len(raw) == end - header.data_start:
            return [(raw, [])]

        content_start = stop - len(raw.lstrip(BREAKS))
        content_stop = max(start + len(raw.rstrip(BREAKS)), content_start)
        kept_spans = [Span(content_start, content_stop)]
        # Line breaks at either end may be part of the data, if the size says so.
        for left in start, content_start:
            if content_stop <= left + header.size <= stop:
                kept_spans.append(Span(left, left + header.size))
        unfoldings = []
        for kept in kept_spans:
            edits = text.unfold(start, kept.start) + text.unfold(kept.end, stop)
            unfoldings.append((text.raw[kept.start : kept.end], edits))
        return [*unfoldings, (without_breaks(raw), text.unfold(start, stop))]

    def _likely_unfoldings(self, header: ChunkHeader, end: int) -> list[tuple[str, list[Edit]]]:
        unfoldings = self._unfoldings(header, end)
        if len(unfoldings) == 1:
            return unfoldings
        trimmed, *_, flattened = unfoldings
        fitting = [each for each in unfoldings if _has_size(each[0], header)]
        if not fitting:
            # A break may stand for a space, so data is not flattened just to make it fit or parse.
            does_not_parse = header.tag != "PLR" and not self._parses(header.tag, trimmed[0])
            is_too_long = len(trimmed[0]) > MAX_DATA
            return [trimmed] if does_not_parse or is_too_long else [trimmed, flattened]
        if not self._surely_folded:
            exact = [(data, edits) for data, edits in fitting if len(data) == header.size]
            untouched = [(data, edits) for data, edits in exact if not edits]
            return untouched or exact or [*fitting, flattened]
        # A size also fits by chance if the data was shortened by just the break that follows it.
        keeps_a_last_break = any(data.endswith(tuple(BREAKS)) for data, _ in fitting)
        return [*fitting, trimmed] if keeps_a_last_break else fitting

    # Whether the data is valid.

    def _validate(self, cut: Cut) -> Iterator[Cut]:
        """Yield the cut, marked if it is not valid. A player has one for each plausible name."""
        tag = cut.header.tag
        is_full = MAX_DATA in (cut.header.size, len(cut.data))
        may_be_long = tag not in ("CMT", "PLR", "+NM") and self._tag_at(cut.end) == tag
        if cut.is_resized and self._holds_chunks(tag, cut.data):
            # Nothing tells the chunks inside it from those after it, so we cannot count it again.
            return
        if cut.is_resized and is_full and may_be_long:
            # Only a full chunk goes on in the next, so this would split a value or join two.
            yield cut._replace(is_valid=False, splits_a_value=True)
        elif tag == "PLR" and not self.spelling.is_plain:
            is_sure = not cut.is_resized or has_a_sure_name(cut.data, cut.growth, self.spelling)
            yield cut._replace(is_valid=is_sure and self._parses(tag, cut.data))
        elif tag == "PLR":
            yield from list(self._with_each_name(cut)) or [cut._replace(is_valid=False)]
        elif tag in PLUS_TYPES and not cut.is_resized and not cut.unfolding:
            # We have not touched it, and someone else may mean something else by the tag.
            yield cut
        else:
            yield cut._replace(is_valid=self._parses(tag, cut.data))

    def _with_each_name(self, cut: Cut) -> Iterator[Cut]:
        for length in plausible_lengths(cut.data, cut.growth, self.spelling):
            named = cut._replace(name=cut.data[NAME_START : NAME_START + length])
            if length > MAX_NAME:
                yield named._replace(is_valid=False)
                continue
            data = with_name_length(cut.data, length)
            if data != cut.data:
                named = named._replace(data=data, name_length=length)
            yield named._replace(is_valid=self._parses("PLR", data))

    def _holds_chunks(self, tag: str, data: str) -> bool:
        parser = self._users_parsers.get(tag)
        # The data may be only the end of a long value, so we also ask about a value's start.
        return parser is not None and any(takes_a_chunk_after(parser, text) for text in (data, ""))

    def _parses(self, tag: str, data: str) -> bool:
        return tag not in self._parsers or parse_all(self._parsers[tag], data).status


def _has_space(tag: str) -> bool:
    return any(map(str.isspace, tag))


def _has_size(data: str, header: ChunkHeader) -> bool:
    """Tell whether the size counts the data's characters, or its bytes in UTF-8."""
    return header.size in (len(data), byte_count(data))


def byte_count(text: str) -> int:
    """Count the bytes that text takes in UTF-8."""
    return len(text.encode(errors="replace"))
