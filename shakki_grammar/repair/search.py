"""Tests each candidate repair of a corrupt record, and reports which counts are stale.

A *count* is a chunk size or a name length. The other modules of `repair` only propose changes, and
only the grammar and the checker can accept the result. A candidate is valid if the record then
loads with no error and no trailing data.

A record is repaired only if it has exactly one plausible candidate. Otherwise nothing is changed,
and an error lists the candidates as the labels of its `related` places.
"""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from ..diagnostics import Diagnostic, Related, Span, counted, quoted, select_errors
from ..extension.grammars import Grammar
from ..frames import END, MAX_DATA, MAX_NAME, SIZE_WIDTH, size_text
from ..grammar import AFTER_RECORD
from ..messages import STRAY_BREAK
from ..messages.hints import decomposed
from ..plus_chunks import PLUS_TYPES
from .edits import Edit, RecordText, apply_edits, original_offset, without_breaks
from .names import LENGTH_START, NAME_START
from .recount import ChunkFinder, ChunkGuess, count_bytes

# These limits keep the search short. A record of more than MAX_LENGTH characters is not searched. A
# record with more than MAX_TRIALS candidates to try is not repaired.
MAX_LENGTH = 20_000
MAX_TRIALS = 50

LONG_VALUE_HELP = (
    f"a long value is split into chunks of exactly {MAX_DATA} characters and a shorter last one; "
    "split it again, or undo the change and make it with `shakki edit`"
)
_REPAIRABLE_HELP = "`shakki fix` repairs this"
_AMBIGUOUS_HELP = "the repair is ambiguous; run `shakki fix` in a terminal to choose a candidate"
_TOO_MANY_HELP = "there are too many candidate repairs to try, so `shakki fix` changes nothing"


class Repair(NamedTuple):
    """The errors of a record, and the `edits` that repair it if the repair is unambiguous.

    If it is ambiguous, `candidates` has the edits of each candidate, in the order in which `errors`
    lists them. All three fields are empty if stale counts and stray line breaks do not explain why
    the record is corrupt.
    """

    errors: Sequence[Diagnostic] = ()
    edits: tuple[Edit, ...] = ()
    candidates: tuple[tuple[Edit, ...], ...] = ()


def search(raw: str, start: int, grammar: Grammar) -> Repair:
    """Find the stale counts and stray line breaks that make the record at `start` corrupt.

    The result has no edits if a computed chunk would be stale after the repair.
    """
    end = len(raw.rstrip(AFTER_RECORD))
    if end - start > MAX_LENGTH or not raw.startswith(grammar.dialect.magic, start):
        return Repair()
    text = RecordText(raw, start, end)
    if not text.flat.endswith(END):
        return Repair()

    finder = ChunkFinder(text, grammar)
    tried = _first_candidates(finder)
    valid = _select_valid(tried)
    if text.has_breaks:
        has_stray_breaks = not _has_safe_candidate(valid)
        finder = ChunkFinder(text, grammar, removes_breaks=True, has_stray_breaks=has_stray_breaks)
        tried += _first_candidates(finder)
        valid = _select_valid(tried)

    if not _has_safe_candidate(valid):
        errors = _explain_without_repair(finder)
        if not valid:
            return Repair(errors)
        return _report_ambiguity(errors or valid[0].report_stale_counts(with_names=True), valid, [])

    mistakes = _find_mistakes(tried, valid)
    if len(valid) > 1 or mistakes:
        # A mistake comes first, because its error says how to correct it.
        return _report_ambiguity(_common_errors([*mistakes, *valid]), valid, mistakes)

    (best,) = valid
    if len(tried) > MAX_TRIALS:
        error, *others = best.report_stale_counts(with_names=True)
        return Repair([replace(error, help=_TOO_MANY_HELP), *others])
    if grammar.computed_types and (stale := best.remaining_errors()):
        return Repair([*best.report_stale_counts(with_names=True), *stale])
    errors = best.report_stale_counts(with_names=False)
    if best.counts_bytes:
        errors = errors[:1]
    errors = [replace(each, help=f"{each.help}; {_REPAIRABLE_HELP}") for each in errors]
    return Repair(errors, best.edits())


class Candidate(NamedTuple):
    """One possible repair of a whole record, with a guess for each chunk."""

    finder: ChunkFinder
    guesses: tuple[ChunkGuess, ...]

    @property
    def cost(self) -> tuple[bool, int, int]:
        """How much this candidate changes. The one that changes the least is the most likely."""
        resized = [guess for guess in self.guesses if guess.is_resized]
        return self.may_hide_a_chunk, len(resized), sum(abs(guess.growth) for guess in resized)

    @property
    def may_hide_a_chunk(self) -> bool:
        """Whether the new data of one of its chunks includes text that may be another chunk."""
        return any(guess.may_hide_a_chunk for guess in self.guesses)

    @property
    def ends(self) -> tuple[int, ...]:
        """Where its chunks end."""
        return tuple(guess.end for guess in self.guesses)

    @property
    def names(self) -> tuple[str, ...]:
        """The names of its players. This is empty if a user's grammar replaces a player's rules."""
        return tuple(guess.name for guess in self.guesses if guess.name)

    def edits(self) -> tuple[Edit, ...]:
        """Return the edits, sorted by position."""
        edits = self.finder.remove_breaks_outside_chunks()
        for guess in self.guesses:
            edits += self._make_chunk_edits(guess)
        return tuple(sorted(edits, key=lambda edit: edit.span.start))

    def remaining_errors(self) -> list[Diagnostic] | None:
        """Return the errors left after this repair, or `None` if the result is not one record."""
        edits = self.edits()
        text = apply_edits(self.finder.text.raw, edits)
        grammar = self.finder.grammar
        result = grammar.record(text, self.finder.text.start)
        if not result.status or text[result.index :].strip(AFTER_RECORD):
            return None
        errors = select_errors(grammar.apply_rules(result.value))
        return [_with_original_spans(error, edits) for error in errors]

    def _make_chunk_edits(self, guess: ChunkGuess) -> list[Edit]:
        edits = list(guess.break_edits)
        header = guess.header
        is_new_player = header.tag == "PLR" and (guess.is_resized or guess.name_length)
        about_player = f"; the player is {self._describe_player(guess)}" if is_new_player else ""
        if guess.is_resized:
            span = self._size_span(guess)
            old = self._read_digits(span)
            new = size_text(len(guess.data))
            note = f"changed this {header.tag} chunk's size from {old} to {new}"
            # Replacing the digits also removes any line break between them.
            edits = [edit for edit in edits if not span.start < edit.span.start < span.end]
            edits.append(Edit(span, new, note if guess.name_length else note + about_player))
        if guess.name_length:
            span = self._name_length_span(guess)
            note = f"changed this name length from {self._read_digits(span)} to {guess.name_length}"
            edits.append(Edit(span, guess.data[LENGTH_START:NAME_START], note + about_player))
        return edits

    def report_stale_counts(self, *, with_names: bool) -> list[Diagnostic]:
        """Return an error for each stale size and for the first stray line break.

        With `with_names`, a stale name length gets an error of its own. Without it, the help of the
        size's error mentions the name length.
        """
        errors = []
        for guess in self.guesses:
            if guess.is_resized:
                errors.append(self._wrong_size(guess, helps_with_the_name=not with_names))
            if guess.name_length and with_names:
                errors.append(self._wrong_name_length(guess))
        breaks = [edit for edit in self.edits() if not edit.new]
        if breaks:
            help = "a record has no line breaks between its fields"
            errors.append(Diagnostic(STRAY_BREAK.code, STRAY_BREAK.text, breaks[0].span, help=help))
        return sorted(errors, key=lambda error: error.span.start)

    @property
    def counts_bytes(self) -> bool:
        """Whether every wrong size is the length in UTF-8 bytes, so that they have one cause."""
        return all(_counts_bytes(guess) for guess in self.guesses if guess.is_resized)

    def _wrong_size(self, guess: ChunkGuess, *, helps_with_the_name: bool) -> Diagnostic:
        header = guess.header
        size = len(guess.data)
        declared = counted(header.size, "character")
        message = f"this {header.tag} chunk declares {declared}, but its data has {size}"
        help = f"change the size to {size_text(size)}"
        if guess.name_length and helps_with_the_name:
            help += f", and the name length to {guess.name_length}"
        if header.size == size:
            message = f"this {header.tag} chunk's size does not have {SIZE_WIDTH} digits"
        elif guess.splits_a_value:
            help = LONG_VALUE_HELP
        elif header.tag in PLUS_TYPES and not guess.is_valid:
            help = (
                f"{quoted(guess.data)} does not parse as {header.tag} data, so correct that first"
            )
        elif len(unicodedata.normalize("NFC", guess.data)) == header.size:
            help = f"{decomposed(guess.data)}; {help}"
        elif _counts_bytes(guess):
            help = "sizes count characters, not UTF-8 bytes"
        return Diagnostic("wrong-size", message, self._size_span(guess), help=help)

    def _wrong_name_length(self, guess: ChunkGuess) -> Diagnostic:
        span = self._name_length_span(guess)
        name = self.finder.spelling.outline(guess.data).name_text
        declared = self._read_digits(span)
        actual = counted(len(name), "character")
        message = f"this name length is {declared}, but {quoted(name)} has {actual}"
        return Diagnostic("wrong-size", message, span, help=f"change it to {len(name)}")

    def describe(self, guess: ChunkGuess) -> str:
        """Describe the counts that a chunk would get, and the data that it would then contain."""
        counts = guess.header.tag + size_text(len(guess.data))
        if guess.header.tag != "PLR":
            return f"{counts} for {quoted(guess.data)}"
        if guess.name and len(guess.name) > MAX_NAME:
            return f"the name {quoted(guess.name)} has more than {MAX_NAME} characters"
        player = f"the player {self._describe_player(guess)}"
        if not guess.is_valid:
            return player
        color_and_length = guess.data[:NAME_START] if self.finder.spelling.is_plain else ""
        return f"{counts}{color_and_length} for {player}"

    def _describe_player(self, guess: ChunkGuess) -> str:
        if guess.name and not guess.is_valid:
            mistyped = guess.data[NAME_START + len(guess.name) :]
            return f"{quoted(guess.name)}, with {quoted(mistyped)}"
        outline = self.finder.spelling.outline(guess.data)
        pieces = [guess.data[piece.span.start : piece.span.end] for piece in outline.pieces]
        return f"{quoted(outline.name_text)}, with {' '.join(pieces) or 'no pieces'}"

    def _read_digits(self, span: Span) -> str:
        return without_breaks(self.finder.text.raw[span.start : span.end])

    def _size_span(self, guess: ChunkGuess) -> Span:
        return self.finder.text.raw_span(guess.header.size_span.start, guess.header.data_start)

    def _name_length_span(self, guess: ChunkGuess) -> Span:
        data_start = guess.header.data_start
        return self.finder.text.raw_span(data_start + LENGTH_START, data_start + NAME_START)


def _counts_bytes(guess: ChunkGuess) -> bool:
    return guess.header.is_regular and count_bytes(guess.data) == guess.header.size


def _describe_differences(
    valid: Sequence[Candidate], mistakes: Sequence[Candidate]
) -> tuple[list[str], Span]:
    """Describe the chunks in which the candidates differ. Also return the first one's span."""
    variants = [{_comparison_key(guess) for guess in each.guesses} for each in (*valid, *mistakes)]
    # A single candidate cannot be compared with another, so we describe what it changes.
    unchanged = {_comparison_key(guess) for guess in valid[0].guesses if not guess.is_resized}
    shared = set.intersection(*variants) if len(variants) > 1 else unchanged

    labels = []
    for number, candidate in enumerate(valid, 1):
        chunks = [
            candidate.describe(guess)
            for guess in candidate.guesses
            if _comparison_key(guess) not in shared
        ]
        labels.append(f"candidate {number}: {'; '.join(chunks)}")
    in_valid_candidates = set.union(*variants[: len(valid)])
    for mistake in mistakes:
        guesses = [
            guess
            for guess in mistake.guesses
            if guess.name and _comparison_key(guess) not in in_valid_candidates
        ]
        labels += [f"or a typing error: {mistake.describe(guess)}" for guess in guesses]

    if all(candidate.may_hide_a_chunk for candidate in valid):
        labels.append("or a typing error: a part of this text is another chunk, which has an error")

    first = next(guess for guess in valid[0].guesses if _comparison_key(guess) not in shared)
    return list(dict.fromkeys(labels)), valid[0].finder.text.raw_span(first.header.start, first.end)


def _comparison_key(guess: ChunkGuess) -> tuple[int, str, str | None]:
    return guess.header.start, guess.data, guess.name


def _first_candidates(finder: ChunkFinder) -> list[Candidate]:
    """List the first candidates. Getting more than `MAX_TRIALS` means that there are too many."""
    return [Candidate(finder, guesses) for guesses in islice(_iter_paths(finder), MAX_TRIALS + 1)]


def _iter_paths(finder: ChunkFinder) -> Iterator[tuple[ChunkGuess, ...]]:
    """Yield each path to the end marker on which every chunk parses or has a plausible name."""
    # We drop the dead ends first, so that every path that we start reaches the end marker.
    reachable: dict[int, list[ChunkGuess]] = {finder.last: []}
    for at, all_guesses in finder.guesses_at.items():
        plausible = [guess for guess in all_guesses if guess.is_valid or guess.name]
        guesses = [guess for guess in plausible if guess.end in reachable]
        if guesses:
            reachable[at] = guesses

    path: list[ChunkGuess] = []
    to_try = [(0, guess) for guess in reversed(reachable.get(finder.first, []))]
    while to_try:
        depth, guess = to_try.pop()
        path[depth:] = [guess]
        if guess.end == finder.last:
            yield tuple(path)
        to_try += [(depth + 1, following) for following in reversed(reachable[guess.end])]


def _select_valid(tried: list[Candidate]) -> list[Candidate]:
    """Return the candidates that load with no error, the most likely first.

    Candidates that produce the same text count as one.
    """
    by_text: dict[str, Candidate] = {}
    for candidate in sorted(tried, key=lambda candidate: candidate.cost):
        if all(guess.is_valid for guess in candidate.guesses):
            by_text.setdefault(apply_edits(candidate.finder.text.raw, candidate.edits()), candidate)
    return [each for each in by_text.values() if _is_valid(each.remaining_errors())]


def _is_valid(errors: list[Diagnostic] | None) -> bool:
    # Any edit by hand makes a checksum stale, so a stale chunk does not make a candidate invalid.
    # Otherwise a wrong candidate that hides the checksum inside another chunk would seem to be the
    # only valid one.
    return errors is not None and all(error.code == "stale-chunk" for error in errors)


def _find_mistakes(tried: list[Candidate], valid: list[Candidate]) -> list[Candidate]:
    """Return the *mistakes*: the candidates that fail only because of where they end a name.

    The user may have meant such a name, and then mistyped a piece or put it on an occupied square.
    For example, ``PLR10M5MarkohKa4`` may be a rename to "Markoh", or Marko with a pawn that has no
    rank. Only the user can correct a mistake, so a record that may have one is not repaired unless
    the user chooses a valid candidate.
    """
    ends = {candidate.ends for candidate in valid}
    names = {candidate.names for candidate in valid}
    return [each for each in tried if each.ends in ends and each.names not in names]


def _has_safe_candidate(valid: list[Candidate]) -> bool:
    """Return whether some valid candidate hides no chunk. A hidden chunk may hide an error too."""
    return any(not candidate.may_hide_a_chunk for candidate in valid)


def _common_errors(candidates: list[Candidate]) -> list[Diagnostic]:
    """Return the errors for the stale counts that all candidates agree on.

    The result also has the errors that remain after the first candidate is applied. If none remain,
    it has that candidate's first disputed count instead.
    """
    first, *others = [each.report_stale_counts(with_names=True) for each in candidates]
    agreed = first
    for errors in others:
        reported = {(error.span, error.message) for error in errors}
        agreed = [error for error in agreed if (error.span, error.message) in reported]
    disputed = [error for error in first if error not in agreed]
    # The candidates are listed under a typo if there is one, or else under a disputed count.
    typos = candidates[0].remaining_errors()
    return sorted(agreed + (typos or disputed[:1]), key=lambda error: error.span.start)


def _report_ambiguity(
    errors: list[Diagnostic], valid: list[Candidate], mistakes: list[Candidate]
) -> Repair:
    """Return a `Repair` with no edits, for the user to choose a candidate.

    The candidates are listed under an error in the first chunk in which they differ.
    """
    labels, chunk = _describe_differences(valid, mistakes)
    in_the_chunk = [error for error in errors if chunk.start <= error.span.start <= chunk.end]
    chosen = in_the_chunk[-1] if in_the_chunk else errors[0]
    # The help of a stale count is true for only one candidate, so we replace it. The help of a typo
    # says how to correct the typo, so we keep it.
    help = _AMBIGUOUS_HELP if chosen.code in ("wrong-size", "line-break") else chosen.help
    related = tuple(Related(chosen.span, label) for label in labels)
    with_list = replace(chosen, help=help, related=chosen.related + related)
    errors = [with_list if error is chosen else error for error in errors]
    return Repair(errors, candidates=tuple(each.edits() for each in valid))


def _explain_without_repair(finder: ChunkFinder) -> list[Diagnostic]:
    """Report the stale counts of a record that has other errors too, and then those errors."""
    guesses = _likeliest_path(finder)
    if not any(guess.is_resized for guess in guesses):
        return []
    candidate = Candidate(finder, guesses)
    others = candidate.remaining_errors()
    if others is None:
        return []
    runs_past_the_end = guesses[-1].header.end >= len(finder.text.flat)
    if runs_past_the_end and any(error.code == "missing-player" for error in others):
        # It is more likely that the text was truncated just after a comment that quotes END00.
        return []
    return candidate.report_stale_counts(with_names=True) + others


def _likeliest_path(finder: ChunkFinder) -> tuple[ChunkGuess, ...]:
    """Find the path, if any, that hides no chunk and has the fewest resized or invalid chunks."""
    cost_from = {finder.last: 0}
    best_at: dict[int, ChunkGuess] = {}

    def cost(guess: ChunkGuess) -> int:
        return int(guess.is_resized) + int(not guess.is_valid) + cost_from[guess.end]

    for at, all_guesses in finder.guesses_at.items():
        guesses = [
            guess for guess in all_guesses if guess.end in cost_from and not guess.may_hide_a_chunk
        ]
        if not finder.spelling.is_plain:
            # With a user's grammar, the end of a player's data may look like a chunk. So among
            # guesses of equal cost we take the one that is closest to the declared size.
            guesses = sorted(guesses, key=lambda guess: abs(guess.growth))
        if guesses:
            best_at[at] = min(guesses, key=cost)
            cost_from[at] = cost(best_at[at])

    path = []
    at = finder.first
    while at in best_at:
        path.append(best_at[at])
        at = best_at[at].end
    return tuple(path)


def _with_original_spans(error: Diagnostic, edits: tuple[Edit, ...]) -> Diagnostic:
    """Return the error with its spans converted from the edited text to the original text."""

    def original(span: Span) -> Span:
        return Span(original_offset(span.start, edits), original_offset(span.end, edits))

    related = tuple(replace(place, span=original(place.span)) for place in error.related)
    return replace(error, span=original(error.span), related=related)
