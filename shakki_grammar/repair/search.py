"""Tries each candidate repair of a corrupt record, and says what is stale.

The grammar and the rules are the judge. A record is repaired only if it has one plausible reading.
Otherwise the candidates are listed.
"""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from ..diagnostics import Diagnostic, Related, Span, counted, errors_in, quoted
from ..extension.grammars import Grammar
from ..frames import END, MAX_DATA, MAX_NAME, SIZE_WIDTH, size_text
from ..grammar import AFTER_RECORD
from ..messages import STRAY_BREAK
from ..messages.hints import decomposed
from ..plus_chunks import PLUS_TYPES
from .edits import Edit, RecordText, edited, original_offset, without_breaks
from .names import LENGTH_START, NAME_START
from .recount import Cut, Recount, byte_count

# These limits keep the search short. Past either one, nothing is repaired.
MAX_LENGTH = 20_000
MAX_TRIALS = 50

LONG_VALUE = (
    f"a long value is cut into chunks of exactly {MAX_DATA} characters and a shorter last one; "
    "cut it anew, or undo the change and make it with `shakki edit`"
)
_REPAIRS = "`shakki fix` repairs this"
_AMBIGUOUS = "this has more than one reading; `shakki fix` on a terminal lets you choose"
_TOO_MANY = "there are too many candidate repairs to try, so `shakki fix` changes nothing"


class Repair(NamedTuple):
    """What is wrong with a record, and the `edits` that repair it if it has one plausible reading.

    If it has more, `candidates` has the edits of each, in the order in which `errors` lists them.
    All three are empty if stale counts and stray line breaks do not explain the record.
    """

    errors: Sequence[Diagnostic] = ()
    edits: tuple[Edit, ...] = ()
    candidates: tuple[tuple[Edit, ...], ...] = ()


def search(raw: str, start: int, grammar: Grammar) -> Repair:
    """Explain the record at `start` by stale counts and stray line breaks."""
    end = len(raw.rstrip(AFTER_RECORD))
    if end - start > MAX_LENGTH or not raw.startswith(grammar.dialect.magic, start):
        return Repair()
    text = RecordText(raw, start, end)
    if not text.flat.endswith(END):
        return Repair()

    recount = Recount(text, grammar)
    tried = _first_candidates(recount)
    valid = _valid_ones(tried)
    if text.has_breaks:
        recount = Recount(text, grammar, unfolds=True, surely_folded=not _has_safe(valid))
        tried += _first_candidates(recount)
        valid = _valid_ones(tried)

    if not _has_safe(valid):
        errors = _explain_without_repair(recount)
        if not valid:
            return Repair(errors)
        return _decline(errors or valid[0].count_errors(with_names=True), valid, [])

    mistakes = _mistakes(tried, valid)
    if len(valid) > 1 or mistakes:
        # A mistake comes first, since its error says how to correct it.
        return _decline(_common_errors([*mistakes, *valid]), valid, mistakes)

    (best,) = valid
    if len(tried) > MAX_TRIALS:
        error, *others = best.count_errors(with_names=True)
        return Repair([replace(error, help=_TOO_MANY), *others])
    if grammar.computed_types and (stale := best.remaining_errors()):
        return Repair([*best.count_errors(with_names=True), *stale])
    errors = best.count_errors(with_names=False)
    if best.counts_bytes:
        errors = errors[:1]
    return Repair([replace(each, help=f"{each.help}; {_REPAIRS}") for each in errors], best.edits())


class Candidate(NamedTuple):
    """One possible reading of a whole record, with a cut for each chunk."""

    recount: Recount
    cuts: tuple[Cut, ...]

    @property
    def cost(self) -> tuple[bool, int, int]:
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
        edits = self.recount.unfold_outside_chunks()
        for cut in self.cuts:
            edits += self._edits_of(cut)
        return tuple(sorted(edits, key=lambda edit: edit.span.start))

    def remaining_errors(self) -> list[Diagnostic] | None:
        """Return the errors that are left after this repair, or `None` if it is not one record."""
        edits = self.edits()
        text = edited(self.recount.text.raw, edits)
        grammar = self.recount.grammar
        result = grammar.record(text, self.recount.text.start)
        if not result.status or text[result.index :].strip(AFTER_RECORD):
            return None
        return [_move_back(error, edits) for error in errors_in(grammar.apply_rules(result.value))]

    def _edits_of(self, cut: Cut) -> list[Edit]:
        edits = list(cut.unfolding)
        header = cut.header
        is_new_player = header.tag == "PLR" and (cut.is_resized or cut.name_length)
        about_player = f"; the player is {self._describe_player(cut)}" if is_new_player else ""
        if cut.is_resized:
            span = self._size_span(cut)
            old = self._digits_in(span)
            new = size_text(len(cut.data))
            done = f"changed this {header.tag} chunk's size from {old} to {new}"
            # A line break between the digits goes with them.
            edits = [edit for edit in edits if not span.start < edit.span.start < span.end]
            edits.append(Edit(span, new, done if cut.name_length else done + about_player))
        if cut.name_length:
            span = self._name_length_span(cut)
            done = f"changed this name length from {self._digits_in(span)} to {cut.name_length}"
            edits.append(Edit(span, cut.data[LENGTH_START:NAME_START], done + about_player))
        return edits

    def count_errors(self, *, with_names: bool) -> list[Diagnostic]:
        """Report each stale size, and the first stray line break. Each help says what to do."""
        errors = []
        for cut in self.cuts:
            if cut.is_resized:
                errors.append(self._wrong_size(cut, helps_with_the_name=not with_names))
            if cut.name_length and with_names:
                errors.append(self._wrong_name_length(cut))
        breaks = [edit for edit in self.edits() if not edit.new]
        if breaks:
            help = "a record has no line breaks between its fields"
            errors.append(Diagnostic(STRAY_BREAK.code, STRAY_BREAK.text, breaks[0].span, help=help))
        return sorted(errors, key=lambda error: error.span.start)

    @property
    def counts_bytes(self) -> bool:
        """Whether every size that is wrong is right in bytes, which makes them one mistake."""
        return all(_counts_bytes(cut) for cut in self.cuts if cut.is_resized)

    def _wrong_size(self, cut: Cut, *, helps_with_the_name: bool) -> Diagnostic:
        header = cut.header
        size = len(cut.data)
        said = counted(header.size, "character")
        message = f"this {header.tag} chunk says {said}, but its data has {size}"
        help = f"change the size to {size_text(size)}"
        if cut.name_length and helps_with_the_name:
            help += f", and the name length to {cut.name_length}"
        if header.size == size:
            message = f"this {header.tag} chunk's size does not have {SIZE_WIDTH} digits"
        elif cut.splits_a_value:
            help = LONG_VALUE
        elif header.tag in PLUS_TYPES and not cut.is_valid:
            help = f"{quoted(cut.data)} does not parse as {header.tag} data, so correct that first"
        elif len(unicodedata.normalize("NFC", cut.data)) == header.size:
            help = f"{decomposed(cut.data)}; {help}"
        elif _counts_bytes(cut):
            help = "sizes count characters, not UTF-8 bytes"
        return Diagnostic("wrong-size", message, self._size_span(cut), help=help)

    def _wrong_name_length(self, cut: Cut) -> Diagnostic:
        span = self._name_length_span(cut)
        name = self.recount.spelling.outline(cut.data).name_text
        said = self._digits_in(span)
        message = f"this name length says {said}, but {quoted(name)} has {len(name)}"
        return Diagnostic("wrong-size", message, span, help=f"change it to {len(name)}")

    def describe(self, cut: Cut) -> str:
        """Return the counts that a chunk would get, and what it would then hold."""
        counts = cut.header.tag + size_text(len(cut.data))
        if cut.header.tag != "PLR":
            return f"{counts} for {quoted(cut.data)}"
        if cut.name and len(cut.name) > MAX_NAME:
            return f"the name {quoted(cut.name)} has more than {MAX_NAME} characters"
        player = f"the player {self._describe_player(cut)}"
        if not cut.is_valid:
            return player
        color_and_length = cut.data[:NAME_START] if self.recount.spelling.is_plain else ""
        return f"{counts}{color_and_length} for {player}"

    def _describe_player(self, cut: Cut) -> str:
        if cut.name and not cut.is_valid:
            mistyped = cut.data[NAME_START + len(cut.name) :]
            return f"{quoted(cut.name)}, with {quoted(mistyped)}"
        outline = self.recount.spelling.outline(cut.data)
        pieces = [cut.data[piece.span.start : piece.span.end] for piece in outline.pieces]
        return f"{quoted(outline.name_text)}, with {' '.join(pieces) or 'no pieces'}"

    def _digits_in(self, span: Span) -> str:
        return without_breaks(self.recount.text.raw[span.start : span.end])

    def _size_span(self, cut: Cut) -> Span:
        return self.recount.text.span(cut.header.size_span.start, cut.header.data_start)

    def _name_length_span(self, cut: Cut) -> Span:
        data_start = cut.header.data_start
        return self.recount.text.span(data_start + LENGTH_START, data_start + NAME_START)


def _counts_bytes(cut: Cut) -> bool:
    return cut.header.is_regular and byte_count(cut.data) == cut.header.size


def _describe_differences(
    valid: Sequence[Candidate], mistakes: Sequence[Candidate]
) -> tuple[list[str], Span]:
    """Describe each candidate by the chunks in which they differ, and find the first such chunk."""
    readings = [{_content(cut) for cut in each.cuts} for each in (*valid, *mistakes)]
    # A single candidate has nothing to differ from, so we describe what it changes.
    unchanged = {_content(cut) for cut in valid[0].cuts if not cut.is_resized}
    shared = set.intersection(*readings) if len(readings) > 1 else unchanged

    labels = []
    for number, candidate in enumerate(valid, 1):
        chunks = [candidate.describe(cut) for cut in candidate.cuts if _content(cut) not in shared]
        labels.append(f"candidate {number}: {'; '.join(chunks)}")
    in_a_valid_one = set.union(*readings[: len(valid)])
    for mistake in mistakes:
        cuts = [cut for cut in mistake.cuts if cut.name and _content(cut) not in in_a_valid_one]
        labels += [f"or a mistake: {mistake.describe(cut)}" for cut in cuts]

    if all(candidate.takes_in_a_chunk for candidate in valid):
        labels.append("or a mistake: a part of this text is another chunk, which has an error")

    first = next(cut for cut in valid[0].cuts if _content(cut) not in shared)
    return list(dict.fromkeys(labels)), valid[0].recount.text.span(first.header.start, first.end)


def _content(cut: Cut) -> tuple[int, str, str | None]:
    return cut.header.start, cut.data, cut.name


def _first_candidates(recount: Recount) -> list[Candidate]:
    """List the candidates, up to one more than we are willing to try."""
    return [Candidate(recount, cuts) for cuts in islice(_paths(recount), MAX_TRIALS + 1)]


def _paths(recount: Recount) -> Iterator[tuple[Cut, ...]]:
    """Yield each path to the end marker on which every chunk parses, or has a plausible name."""
    # Dropping the dead ends first means that every path which we start reaches the end.
    onward: dict[int, list[Cut]] = {recount.last: []}
    for at, all_cuts in recount.cuts_at.items():
        plausible = [cut for cut in all_cuts if cut.is_valid or cut.name]
        cuts = [cut for cut in plausible if cut.end in onward]
        if cuts:
            onward[at] = cuts

    path: list[Cut] = []
    to_try = [(0, cut) for cut in reversed(onward.get(recount.first, []))]
    while to_try:
        depth, cut = to_try.pop()
        path[depth:] = [cut]
        if cut.end == recount.last:
            yield tuple(path)
        to_try += [(depth + 1, following) for following in reversed(onward[cut.end])]


def _valid_ones(tried: list[Candidate]) -> list[Candidate]:
    """Return the candidates that load with no error, the likeliest first. Equal texts are one."""
    by_text: dict[str, Candidate] = {}
    for candidate in sorted(tried, key=lambda candidate: candidate.cost):
        if all(cut.is_valid for cut in candidate.cuts):
            by_text.setdefault(edited(candidate.recount.text.raw, candidate.edits()), candidate)
    return [each for each in by_text.values() if _is_valid(each.remaining_errors())]


def _is_valid(errors: list[Diagnostic] | None) -> bool:
    # Any edit by hand makes a checksum stale, so that says nothing against a candidate. If it
    # did, a wrong candidate that swallows the checksum would seem to be the only one.
    return errors is not None and all(error.code == "stale-chunk" for error in errors)


def _mistakes(tried: list[Candidate], valid: list[Candidate]) -> list[Candidate]:
    """Return the candidates that fail only because of where they end a name.

    The user may have meant such a one, and then mistyped a piece or put it on a taken square.
    """
    ends = {candidate.ends for candidate in valid}
    names = {candidate.names for candidate in valid}
    return [each for each in tried if each.ends in ends and each.names not in names]


def _has_safe(valid: list[Candidate]) -> bool:
    """Tell whether a candidate loads without hiding a chunk, whose error it might hide too."""
    return any(not candidate.takes_in_a_chunk for candidate in valid)


def _common_errors(readings: list[Candidate]) -> list[Diagnostic]:
    """Report the stale counts that all readings agree on, and one more thing from the first."""
    first, *others = [each.count_errors(with_names=True) for each in readings]
    agreed = first
    for errors in others:
        said = {(error.span, error.message) for error in errors}
        agreed = [error for error in agreed if (error.span, error.message) in said]
    disputed = [error for error in first if error not in agreed]
    # The candidates are listed under a typo if there is one, or else under a disputed count.
    typos = readings[0].remaining_errors()
    return sorted(agreed + (typos or disputed[:1]), key=lambda error: error.span.start)


def _decline(errors: list[Diagnostic], valid: list[Candidate], mistakes: list[Candidate]) -> Repair:
    """List the candidates under an error of the first chunk that they disagree about."""
    labels, chunk = _describe_differences(valid, mistakes)
    in_the_chunk = [error for error in errors if chunk.start <= error.span.start <= chunk.end]
    chosen = in_the_chunk[-1] if in_the_chunk else errors[0]
    # The help of a count is true of one candidate only. The help of a typo says how to correct it.
    help = _AMBIGUOUS if chosen.code in ("wrong-size", "line-break") else chosen.help
    related = tuple(Related(chosen.span, label) for label in labels)
    with_list = replace(chosen, help=help, related=chosen.related + related)
    errors = [with_list if error is chosen else error for error in errors]
    return Repair(errors, candidates=tuple(each.edits() for each in valid))


def _explain_without_repair(recount: Recount) -> list[Diagnostic]:
    """Report the stale counts of a record that has other errors too, and then those errors."""
    cuts = _likeliest_path(recount)
    if not any(cut.is_resized for cut in cuts):
        return []
    candidate = Candidate(recount, cuts)
    others = candidate.remaining_errors()
    if others is None:
        return []
    runs_past_the_end = cuts[-1].header.end >= len(recount.text.flat)
    if runs_past_the_end and any(error.code == "missing-player" for error in others):
        # More likely the text was cut short, just after a comment that quotes the end marker.
        return []
    return candidate.count_errors(with_names=True) + others


def _likeliest_path(recount: Recount) -> tuple[Cut, ...]:
    """Find the path, if any, that hides no chunk and has the fewest resized or invalid ones."""
    cost_from = {recount.last: 0}
    best_at: dict[int, Cut] = {}

    def cost(cut: Cut) -> int:
        return int(cut.is_resized) + int(not cut.is_valid) + cost_from[cut.end]

    for at, all_cuts in recount.cuts_at.items():
        cuts = [cut for cut in all_cuts if cut.end in cost_from and not cut.takes_in_a_chunk]
        if not recount.spelling.is_plain:
            # The end of a user's player may look like a chunk, so of equals we take the nearest.
            cuts = sorted(cuts, key=lambda cut: abs(cut.growth))
        if cuts:
            best_at[at] = min(cuts, key=cost)
            cost_from[at] = cost(best_at[at])

    path = []
    at = recount.first
    while at in best_at:
        path.append(best_at[at])
        at = best_at[at].end
    return tuple(path)


def _move_back(error: Diagnostic, edits: tuple[Edit, ...]) -> Diagnostic:
    def original(span: Span) -> Span:
        return Span(original_offset(span.start, edits), original_offset(span.end, edits))

    related = tuple(replace(place, span=original(place.span)) for place in error.related)
    return replace(error, span=original(error.span), related=related)
