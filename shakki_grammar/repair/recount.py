"""Finds the chunks of a corrupt record by what they look like, and counts their data again.

For each chunk, `ChunkFinder` lists *guesses*. A guess says where the chunk ends and what its data
is. A size *fits* if it matches the length of that data. The known tags are CMT, PLR, the built-in
``+`` tags and the tags of the user's grammar.

A size that fits is trusted. A chunk whose size is stale ends at text that looks like the next
chunk. The exact rules are in the docstrings of these methods:

- `_fits`: when a size is trusted.
- `_may_start_a_chunk`: where a chunk with a stale size may end.
- `_may_contain_all_up_to`: when text that looks like a chunk may be data instead.
- `_may_start_a_swallowed_chunk` and `_is_certain_start`: when a size fits only by chance.
- `_likely_data_options`: which line breaks are data.

These rules have a limit. An unknown chunk that has no size, or that was edited together with the
comment before it, is read as text of that comment unless `_may_start_a_chunk` finds it.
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
from ..extension.long_values import CONTINUATION_CHUNK
from ..extension.nesting import accepts_nested_chunks
from ..extension.overrides import header_pattern
from ..frames import END, MAX_DATA, MAX_NAME, SIZE_WIDTH, TAG_WIDTH, ChunkHeader
from ..plus_chunks import PLUS_TYPES
from .edits import BREAKS, Edit, RecordText, without_breaks
from .names import NAME_START, has_unambiguous_name, plausible_lengths, with_name_length

# A tag may have any characters, but people usually choose tags like these.
_USUAL_TAG = re.compile("[A-Za-z+][A-Za-z]*|[A-Z][A-Z0-9]*")
# The end of a word such as "game12" or "FIDE2024" looks like a chunk header.
_IN_A_WORD = re.compile(f"(?<=[A-Za-z])[a-z]+[0-9]|(?<=[A-Z])[A-Z]+[0-9]{{{SIZE_WIDTH + 1}}}")
# A *joined* header is a tag in capitals and a number, directly after the end of a word or a
# sentence. People do not write ordinary text like that, so it may be a chunk header, and it
# certainly is one if its size fits. A size of zero is excluded, because no data confirms it.
_JOINED_HEADER = re.compile(
    f"(?<=[a-zåäö0-9.!?)])[A-Z+][A-Z]{{{TAG_WIDTH - 2}}}[A-Z0-9 ](?!{frames.size_text(0)})[0-9]"
)
# How far off a size is after a small counting mistake, or after one piece was added or removed.
_SMALL_ERROR = 3
# In a record that is mostly digits, a chunk could start anywhere. We try at most this many chunk
# ends, and do not repair a record that needs more.
_MAX_ENDS_TRIED = 100_000


class ChunkGuess(NamedTuple):
    """One possible interpretation of one chunk. Its offsets are in the flat text."""

    header: ChunkHeader
    end: int
    data: str
    break_edits: tuple[Edit, ...]  # the edits that remove its stray line breaks
    name: str | None = None  # the player's name, if this is a plausible place for it to end
    name_length: int | None = None  # the player's new name length, if the length must change
    is_valid: bool = True  # whether its data parses
    splits_a_value: bool = False  # whether a new size would split a long value, or join two
    may_hide_a_chunk: bool = False  # whether its new data has a possible chunk or end marker

    @property
    def growth(self) -> int:
        """The length of the data minus the declared size."""
        return len(self.data) - self.header.size

    @property
    def is_resized(self) -> bool:
        """Whether the size must be rewritten."""
        return self.growth != 0 or not self.header.is_regular


class ChunkFinder:
    """Finds the guesses for the chunks of one record.

    The chunks lie between the offsets `first` and `last` of the flat text. If `removes_breaks` is
    true, stray line breaks are removed. Otherwise every line break must be data. `has_stray_breaks`
    means that the record cannot be read unless some line breaks are removed.
    """

    def __init__(
        self,
        text: RecordText,
        grammar: Grammar,
        removes_breaks: bool = False,
        has_stray_breaks: bool = False,
    ) -> None:
        self.text = text
        self.grammar = grammar
        self.spelling = grammar.spelling
        self.first = frames.chunks_offset(grammar.dialect)
        self.last = len(text.flat) - len(END)
        self._flat = text.flat
        self._removes_breaks = removes_breaks
        self._has_stray_breaks = has_stray_breaks

        # A single chunk of a long value cannot be parsed by itself, so any data is accepted for it.
        built_in = {
            tag: rest if each.long and f"{tag}{MAX_DATA}" in text.flat else each.parser
            for tag, each in PLUS_TYPES.items()
        }
        self._parsers = {**built_in, **grammar.sub_grammars}
        types = grammar.chunk_types
        self._user_parsers = {
            tag: types[tag].parser for tag in types if not grammar.has_builtin_syntax(tag)
        }

        known_tags = "|".join(map(re.escape, self._parsers))
        self._record_header = header_pattern(grammar.dialect.magic)
        self._known_header = re.compile(f"(?:{known_tags})[0-9]")
        # Someone who types a new chunk may omit its size, as in "+STb - - 0 1".
        self._known_start = re.compile(rf"(?:{known_tags})\w")

        # We scan backwards, so that a chunk can end only where a later chunk is known to start.
        # From every guess there is therefore a path to the end marker. The keys of this dictionary
        # are in descending order.
        self.guesses_at: dict[int, list[ChunkGuess]] = {self.last: []}
        self._smallest_error: dict[int, int] = {}
        self._ends_tried = 0
        for at in reversed(range(self.first, self.last)):
            if self._ends_tried > _MAX_ENDS_TRIED:
                # The scan never reaches the first chunk, so the record has no candidate repair.
                break
            if guesses := self._find_guesses(at):
                self.guesses_at[at] = guesses
                errors = [self._size_error(guess) for guess in guesses if guess.header.is_regular]
                self._smallest_error[at] = min(errors, default=MAX_DATA)

    # Where a chunk may end.

    def _find_guesses(self, at: int) -> list[ChunkGuess]:
        headers = frames.guess_chunk_headers(self._flat, at)
        guesses = [
            guess for header in headers if header.is_regular for guess in self._guess_ends(header)
        ]
        fitting = (guess for guess in guesses if _has_size(guess.data, guess.header))
        if any(self._is_certain_start(guess.end) for guess in fitting):
            return guesses
        # The size may have one digit too few or too many. That is likely only after a clear tag.
        for header in headers:
            if not header.is_regular and self._is_clear_tag(header.tag):
                guesses += [
                    guess for guess in self._guess_ends(header) if self._is_certain_start(guess.end)
                ]
        return guesses

    def _guess_ends(self, header: ChunkHeader) -> Iterator[ChunkGuess]:
        furthest = header.data_start + MAX_DATA
        near_enough = takewhile(lambda at: at <= furthest, reversed(self.guesses_at))
        ends = [end for end in near_enough if end >= header.data_start]
        self._ends_tried += len(ends)
        if not header.is_regular:
            ends = [end for end in ends if not self._has_a_known_start(header, end)]
            ends = [end for end in ends if not self._has_a_certain_chunk(header, end)]

        fitting = [end for end in ends if self._fits(header, end)]
        trusted_end = next(filter(self._is_certain_start, fitting), None)
        may_be_stale = self._may_be_stale(header)
        has_passed_a_tag = False
        for end in ends:
            if end in fitting:
                yield from self._guess_data(header, end, may_hide_a_chunk=False)
            elif may_be_stale and self._may_end_at(header, end, trusted_end):
                may_hide_a_chunk = has_passed_a_tag or self._has_a_known_start(header, end)
                yield from self._guess_data(header, end, may_hide_a_chunk=may_hide_a_chunk)
                has_passed_a_tag |= self._is_clear_tag(self._tag_at(end))

    def _fits(self, header: ChunkHeader, end: int) -> bool:
        """Return whether the size is right for a chunk that ends at `end`.

        A size that ends its chunk at another chunk or at END00 is trusted. It may count UTF-8 bytes
        instead of characters, and it may have been typed with only one digit.
        """
        if end > header.end:
            # Counting line breaks or bytes can only make a size larger than the flat data.
            return False
        raw = self.text.raw[self.text.raw_end(header.data_start) : self.text.raw_start(end)]
        if count_bytes(raw) < header.size:
            return False
        return any(_has_size(data, header) for data, _ in self._data_options(header, end))

    def _may_be_stale(self, header: ChunkHeader) -> bool:
        """Return whether repair may change the size of a chunk that starts with `header`."""
        flat = self._flat
        if not header.is_regular:
            # A digit after a size is usually data. So the only irregular size that may also be
            # stale is one that clearly lacks a digit, as in CMT6kesken.
            is_short = header.size_width < SIZE_WIDTH and not flat[header.data_start].isdigit()
            return is_short and header.size > 0 and header.tag in self._parsers
        next_tag = self._tag_at(header.end)
        is_a_word = flat.startswith(f" {next_tag} ", header.end - 1)
        starts_a_chunk = header.end in self.guesses_at
        is_bad_header = next_tag in self._parsers and not (is_a_word or starts_a_chunk)
        if is_bad_header and not self._known_header.search(flat, header.data_start, header.end):
            # This size is probably right, and the error is in the size of the next chunk.
            return False
        # A tag with a space in it is much more likely text, as in "move 12".
        return not _has_space(header.tag)

    def _may_end_at(self, header: ChunkHeader, end: int, trusted_end: int | None) -> bool:
        """Return whether a chunk may end at `end`, although its size does not end it there.

        `trusted_end` is the end according to the size, if a chunk certainly starts there.
        """
        if not self._may_contain_all_up_to(header, end):
            return False
        if trusted_end is None:
            return self._may_start_a_chunk(end, after=header)
        return end < trusted_end and self._may_start_a_swallowed_chunk(end)

    def _may_contain_all_up_to(self, header: ChunkHeader, end: int) -> bool:
        """Return whether all the text up to `end` may be this chunk's data.

        A known chunk header or END00 may be only text, as in ``CMT02see CMT05 above``. So may a
        known tag with no size. The longer chunk is then a candidate, but it is marked with
        `may_hide_a_chunk`, and only the user can choose it.
        """
        if not self._is_clear_tag(header.tag):
            # The header may be only text, such as "game12", so its size must be nearly right.
            if abs(end - header.end) > _SMALL_ERROR:
                return False
            if any(map(self._size_fits_at, range(header.data_start, end))):
                return False
        return not self._has_a_certain_chunk(header, end)

    def _may_start_a_chunk(self, at: int, after: ChunkHeader) -> bool:
        """Return whether a chunk may start at `at`, after a chunk whose size is stale.

        The less a tag stands out from ordinary text, the more exact its size must be:

        - END00, the header of a known chunk and a joined header count whatever their size is.
        - Any other tag in capitals counts if its size is off by at most 3, unless it is the end of
          a word such as "FIDE2024".
        - Any other tag counts if its size fits. If it contains a space or follows a player, it must
          also be within 3 characters of where the previous size ends that chunk.

        An unknown chunk makes two candidates, because it may also be text. For example,
        ``CMT09keskenHUH00`` is either one comment, or a comment and a chunk.
        """
        tag = self._tag_at(at)
        if self._is_known(at) or _JOINED_HEADER.match(self._flat, at):
            return True
        if self._is_clear_tag(tag) and not _IN_A_WORD.match(self._flat, at):
            return self._size_fits_at(at, _SMALL_ERROR)
        # Among pieces, a square typed backwards looks like a chunk header: "g3a24" in g3a24h.
        is_likely_text = after.tag == "PLR" or _has_space(tag)
        if is_likely_text and abs(at - after.end) > _SMALL_ERROR:
            return False
        return self._size_fits_at(at)

    def _may_start_a_swallowed_chunk(self, at: int) -> bool:
        """Return whether a chunk may start at `at`, inside a chunk whose size fits.

        A size fits by chance if its chunk was shortened by exactly the length of the next chunk. So
        in a corrupt record, a chunk that ends in another whole chunk, such as ``CMT09hiCMT02ok``,
        has two candidates.
        """
        tag = self._tag_at(at)
        if tag == "CMT":
            # Any data is valid in a comment, so only its size can confirm that it is a chunk.
            return self._size_fits_at(at, _SMALL_ERROR)
        return tag in self._parsers or (self._is_clear_tag(tag) and self._size_fits_at(at))

    # What looks like a chunk.

    def _tag_at(self, at: int) -> str:
        return self._flat[at : at + TAG_WIDTH]

    def _is_known(self, at: int) -> bool:
        """Return whether the end marker or a known tag is at `at`."""
        return at == self.last or self._tag_at(at) in self._parsers

    def _is_clear_tag(self, tag: str) -> bool:
        """Return whether a tag stands out from ordinary text: it is known, or it is in capitals."""
        return tag in self._parsers or bool(frames.UPPERCASE_TAG.fullmatch(tag))

    def _is_certain_start(self, at: int) -> bool:
        """Return whether a chunk starts at `at`, and does not just seem to by chance.

        The end of a word that ends in digits is never certain. So in a corrupt record,
        ``CMT01game02ok`` has two candidates: the comment "g" followed by a chunk with the tag
        "ame", or the comment "game02ok".
        """
        if self._is_known(at):
            return True
        if _IN_A_WORD.match(self._flat, at):
            return False
        return bool(_USUAL_TAG.fullmatch(self._tag_at(at))) and self._size_fits_at(at)

    def _size_fits_at(self, at: int, tolerance: int = 0) -> bool:
        """Return whether a chunk at `at` can have a size that is off by at most `tolerance`."""
        return self._smallest_error.get(at, MAX_DATA) <= tolerance

    def _size_error(self, guess: ChunkGuess) -> int:
        """Return how far off the size is, plus the errors of the unknown chunks directly after."""
        own = 0 if _has_size(guess.data, guess.header) else abs(guess.growth)
        if self._is_known(guess.end):
            return own
        return own + self._smallest_error.get(guess.end, MAX_DATA)

    def _has_a_known_start(self, header: ChunkHeader, end: int) -> bool:
        """Return whether the data up to `end` has an end marker or the start of a known chunk."""
        data = self._flat[header.data_start : end]
        return END in data or bool(self._known_start.search(data))

    def _has_a_certain_chunk(self, header: ChunkHeader, end: int) -> bool:
        """Return whether the data up to `end` has a record header, or a chunk that cannot be text.

        A known or joined chunk header cannot be text if its size fits and no space comes before it.
        A header that a comment only quotes would have that space. For example,
        ``CMT09hiEVT05Espoo`` is a comment and a chunk.
        """
        flat = self._flat
        data = flat[header.data_start : end]
        if self._record_header.search(data):
            return True
        found = [*_JOINED_HEADER.finditer(data), *self._known_header.finditer(data)]
        starts = [header.data_start + each.start() for each in found]
        # A long comment is split after a space, so a space before +CC does not suggest a quotation.
        unquoted = [
            at for at in starts if flat[at - 1] != " " or self._tag_at(at) == CONTINUATION_CHUNK.tag
        ]
        return any(map(self._size_fits_at, unquoted))

    # Which line breaks are data.

    def remove_breaks_outside_chunks(self) -> list[Edit]:
        """Return the edits that remove line breaks from the header, the date and the end marker."""
        if not self._removes_breaks:
            return []
        text = self.text
        in_header = text.remove_breaks(text.start, text.raw_start(self.first))
        in_end_marker = text.remove_breaks(text.raw_start(self.last), text.raw_end(len(text.flat)))
        return in_header + in_end_marker

    def _guess_data(
        self, header: ChunkHeader, end: int, *, may_hide_a_chunk: bool
    ) -> Iterator[ChunkGuess]:
        as_typed = self.text.raw_span(header.start, header.data_start)
        header_edits = self.text.remove_breaks(as_typed.start, as_typed.end)
        if header_edits and not self._removes_breaks:
            return
        for data, data_edits in dict(self._likely_data_options(header, end)).items():
            if len(data) <= MAX_DATA:
                edits = (*header_edits, *data_edits)
                guess = ChunkGuess(header, end, data, edits, may_hide_a_chunk=may_hide_a_chunk)
                yield from self._validate(guess)

    def _data_options(self, header: ChunkHeader, end: int) -> list[tuple[str, list[Edit]]]:
        """List what the data may be, each with the edits that remove the other line breaks."""
        text = self.text
        start, stop = text.raw_end(header.data_start), text.raw_start(end)
        raw = text.raw[start:stop]
        if not self._removes_breaks or len(raw) == end - header.data_start:
            return [(raw, [])]

        content_start = stop - len(raw.lstrip(BREAKS))
        content_stop = max(start + len(raw.rstrip(BREAKS)), content_start)
        kept_spans = [Span(content_start, content_stop)]
        # Line breaks at either end may be part of the data, if the size includes them.
        for left in start, content_start:
            if content_stop <= left + header.size <= stop:
                kept_spans.append(Span(left, left + header.size))
        options = []
        for kept in kept_spans:
            edits = text.remove_breaks(start, kept.start) + text.remove_breaks(kept.end, stop)
            options.append((text.raw[kept.start : kept.end], edits))
        return [*options, (without_breaks(raw), text.remove_breaks(start, stop))]

    def _likely_data_options(self, header: ChunkHeader, end: int) -> list[tuple[str, list[Edit]]]:
        """Return those of `_data_options` that the user may have meant.

        Line breaks outside the data are removed. Those inside it are removed if the size then fits.
        A line break that may be either data or stray makes two candidates. That happens inside a
        comment whose size is stale. It also happens when ``CMT04abcd`` is followed by a line break,
        which could be a comment of five characters, unless the record has another line break that
        must be removed.
        """
        options = self._data_options(header, end)
        if len(options) == 1:
            return options
        trimmed, *_, flattened = options
        fitting = [each for each in options if _has_size(each[0], header)]
        if not fitting:
            # A line break may have replaced a space, so we do not remove the line breaks just to
            # make the data fit or parse.
            does_not_parse = header.tag != "PLR" and not self._parses(header.tag, trimmed[0])
            is_too_long = len(trimmed[0]) > MAX_DATA
            return [trimmed] if does_not_parse or is_too_long else [trimmed, flattened]
        if not self._has_stray_breaks:
            exact = [(data, edits) for data, edits in fitting if len(data) == header.size]
            untouched = [(data, edits) for data, edits in exact if not edits]
            return untouched or exact or [*fitting, flattened]
        # A size also fits by chance if the data was shortened by exactly the length of the line
        # break that follows it.
        keeps_a_last_break = any(data.endswith(tuple(BREAKS)) for data, _ in fitting)
        return [*fitting, trimmed] if keeps_a_last_break else fitting

    # Whether the data is valid.

    def _validate(self, guess: ChunkGuess) -> Iterator[ChunkGuess]:
        """Yield the guess, marked if it is invalid. A player yields one for each plausible name.

        A chunk that contains other chunks never gets a new size, because nothing separates its own
        chunks from the chunks after it. A ``+`` chunk must parse only if the repair changes it.
        """
        tag = guess.header.tag
        is_full = MAX_DATA in (guess.header.size, len(guess.data))
        may_be_long = tag not in ("CMT", "PLR", "+NM") and self._tag_at(guess.end) == tag
        if guess.is_resized and self._contains_chunks(tag, guess.data):
            return
        if guess.is_resized and is_full and may_be_long:
            # Only a full chunk continues in the next one, so a new size would split a long value or
            # join two values.
            yield guess._replace(is_valid=False, splits_a_value=True)
        elif tag == "PLR" and not self.spelling.is_plain:
            is_unambiguous = not guess.is_resized or has_unambiguous_name(
                guess.data, guess.growth, self.spelling
            )
            yield guess._replace(is_valid=is_unambiguous and self._parses(tag, guess.data))
        elif tag == "PLR":
            yield from list(self._guess_names(guess)) or [guess._replace(is_valid=False)]
        elif tag in PLUS_TYPES and not guess.is_resized and not guess.break_edits:
            # The chunk is unchanged, and another program may use this tag for something else.
            yield guess
        else:
            yield guess._replace(is_valid=self._parses(tag, guess.data))

    def _guess_names(self, guess: ChunkGuess) -> Iterator[ChunkGuess]:
        for length in plausible_lengths(guess.data, guess.growth, self.spelling):
            named = guess._replace(name=guess.data[NAME_START : NAME_START + length])
            if length > MAX_NAME:
                yield named._replace(is_valid=False)
                continue
            data = with_name_length(guess.data, length)
            if data != guess.data:
                named = named._replace(data=data, name_length=length)
            yield named._replace(is_valid=self._parses("PLR", data))

    def _contains_chunks(self, tag: str, data: str) -> bool:
        parser = self._user_parsers.get(tag)
        # The data may be only the last part of a long value, so we also test the start of a value.
        return parser is not None and any(
            accepts_nested_chunks(parser, text) for text in (data, "")
        )

    def _parses(self, tag: str, data: str) -> bool:
        return tag not in self._parsers or parse_all(self._parsers[tag], data).status


def _has_space(tag: str) -> bool:
    return any(map(str.isspace, tag))


def _has_size(data: str, header: ChunkHeader) -> bool:
    """Return whether the size equals the data's length in characters or in UTF-8 bytes."""
    return header.size in (len(data), count_bytes(data))


def count_bytes(text: str) -> int:
    """Count the bytes that text takes in UTF-8."""
    return len(text.encode(errors="replace"))
