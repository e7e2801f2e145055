"""Tries each candidate repair of a corrupt record, with the grammar and the rules as the judge.

A record is repaired only if it has one plausible reading. Otherwise the candidates are listed.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from ..diagnostics import Diagnostic, Related, Span, errors_in
from ..extension.grammars import Grammar, faults_of
from ..frames import END
from ..grammar import AFTER_RECORD
from .edits import Edit, edited
from .explain import Candidate, listing, original_offset
from .page import Page
from .recount import Cut, Recount

# These limits keep the search short. Past either one, nothing is repaired.
MAX_LENGTH = 20_000
MAX_TRIALS = 50

_REPAIRS = "`shakki fix` repairs this"
_AMBIGUOUS = "this has more than one reading; `shakki fix` on a terminal lets you choose"
_TOO_MANY = "there are too many candidate repairs to try, so `shakki fix` changes nothing"


class Repair(NamedTuple):
    """What is wrong with a record, and the `edits` that repair it if it has one plausible reading.

    If it has more, `candidates` has the edits of each, in the order in which `errors` lists them.
    """

    errors: list[Diagnostic]
    edits: tuple[Edit, ...] = ()
    candidates: tuple[tuple[Edit, ...], ...] = ()


def search(text: str, start: int, grammar: Grammar) -> Repair | None:
    """Explain the record at `start` by stale counts and stray line breaks, if those explain it."""
    end = len(text.rstrip(AFTER_RECORD))
    if end - start > MAX_LENGTH:
        return None
    page = Page(text, start, end)
    has_header = text.startswith(grammar.dialect.magic, start)
    if not (has_header and page.flat.endswith(END)):
        return None

    first = grammar.dialect.chunks_offset
    recount = Recount(page, first, grammar, unfold=False, surely_folded=False)
    tried = _first_candidates(page, recount)
    valid = _valid_ones(tried, start, grammar)
    if page.has_breaks:
        recount = Recount(page, first, grammar, unfold=True, surely_folded=not _has_safe(valid))
        tried += _first_candidates(page, recount)
        valid = _valid_ones(tried, start, grammar)

    if not _has_safe(valid):
        errors = _explain_only(page, recount, start, grammar)
        if not valid:
            return Repair(errors) if errors else None
        return _declined(errors or valid[0].faults(with_names=True), valid, [])

    mistakes = _mistakes(tried, valid)
    if len(valid) > 1 or mistakes:
        # A mistake comes first, since its error says how to correct it.
        errors = _errors_of_all([*mistakes, *valid], start, grammar)
        return _declined(errors, valid, mistakes)

    (best,) = valid
    if len(tried) > MAX_TRIALS:
        error, *others = best.faults(with_names=True)
        return Repair([replace(error, help=_TOO_MANY), *others])
    errors = best.faults(with_names=False)
    if best.counts_bytes:
        errors = errors[:1]
    return Repair([replace(each, help=f"{each.help}; {_REPAIRS}") for each in errors], best.edits())


def _first_candidates(page: Page, recount: Recount) -> list[Candidate]:
    """List the candidates, up to one more than we are willing to try."""
    paths = islice(_paths(recount), MAX_TRIALS + 1)
    return [_candidate(page, recount, cuts) for cuts in paths]


def _paths(recount: Recount) -> Iterator[tuple[Cut, ...]]:
    """Yield each path to END00 on which every chunk parses, or has a plausible name."""
    # Dropping the dead ends first means that every path which we start reaches END00.
    onward: dict[int, list[Cut]] = {recount.last: []}
    for at in sorted(recount.cuts_at, reverse=True):
        plausible = [cut for cut in recount.cuts_at[at] if cut.is_valid or cut.name]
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


def _candidate(page: Page, recount: Recount, cuts: tuple[Cut, ...]) -> Candidate:
    unfolding = []
    if recount.unfolds:
        in_header = page.unfold(page.before(0), page.before(recount.first))
        in_end = page.unfold(page.before(recount.last), page.after(len(page.flat)))
        unfolding = in_header + in_end
    return Candidate(page, cuts, tuple(unfolding), recount.spelling)


def _valid_ones(tried: list[Candidate], start: int, grammar: Grammar) -> list[Candidate]:
    """Return the candidates that load with no error, the likeliest first. Equal texts are one."""
    by_text: dict[str, Candidate] = {}
    for candidate in sorted(tried, key=lambda candidate: candidate.doubt):
        if all(cut.is_valid for cut in candidate.cuts):
            by_text.setdefault(edited(candidate.page.raw, candidate.edits()), candidate)
    return [each for each in by_text.values() if _errors_after(each, start, grammar) == []]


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


def _errors_after(candidate: Candidate, start: int, grammar: Grammar) -> list[Diagnostic] | None:
    """Return the errors that are left after a repair, or `None` if that is not one record."""
    edits = candidate.edits()
    text = edited(candidate.page.raw, edits)
    result = grammar.record(text, start)
    if not result.status or text[result.index :].strip(AFTER_RECORD):
        return None
    return [_moved_back(error, edits) for error in errors_in(faults_of(result.value, grammar))]


def _errors_of_all(readings: list[Candidate], start: int, grammar: Grammar) -> list[Diagnostic]:
    """Report the stale counts that all readings agree on, and one more thing from the first."""
    first, *others = [each.faults(with_names=True) for each in readings]
    agreed = first
    for errors in others:
        said = {(error.span, error.message) for error in errors}
        agreed = [error for error in agreed if (error.span, error.message) in said]
    disputed = [error for error in first if error not in agreed]
    # The candidates are listed under a typo if there is one, or else under a disputed count.
    typos = _errors_after(readings[0], start, grammar)
    return sorted(agreed + (typos or disputed[:1]), key=lambda error: error.span.start)


def _declined(
    errors: list[Diagnostic], valid: list[Candidate], mistakes: list[Candidate]
) -> Repair:
    """List the candidates under an error of the first chunk that they disagree about."""
    labels, chunk = listing(valid, mistakes)
    in_the_chunk = [error for error in errors if chunk.start <= error.span.start <= chunk.end]
    chosen = in_the_chunk[-1] if in_the_chunk else errors[0]
    # The help of a count is true of one candidate only. The help of a typo says how to correct it.
    help = _AMBIGUOUS if chosen.code in ("wrong-size", "line-break") else chosen.help
    related = tuple(Related(chosen.span, label) for label in labels)
    with_list = replace(chosen, help=help, related=chosen.related + related)
    errors = [with_list if error is chosen else error for error in errors]
    return Repair(errors, candidates=tuple(each.edits() for each in valid))


def _explain_only(page: Page, recount: Recount, start: int, grammar: Grammar) -> list[Diagnostic]:
    """Report the stale counts of a record that has other errors too, and then those errors."""
    cuts = _likeliest_path(recount)
    if cuts is None:
        return []
    candidate = _candidate(page, recount, cuts)
    others = _errors_after(candidate, start, grammar)
    if others is None or not any(cut.is_resized for cut in cuts):
        return []
    runs_past_the_end = cuts[-1].head.end >= len(page.flat)
    if runs_past_the_end and any(error.code == "missing-player" for error in others):
        # More likely the text was cut short, just after a comment that quotes END00.
        return []
    return candidate.faults(with_names=True) + others


def _likeliest_path(recount: Recount) -> tuple[Cut, ...] | None:
    """Find the path with the fewest chunks that are resized or do not parse, and that hide none."""
    cost_from = {recount.last: 0}
    best_at: dict[int, Cut] = {}

    def cost(cut: Cut) -> int:
        return int(cut.is_resized) + int(not cut.is_valid) + cost_from[cut.end]

    for at in sorted(recount.cuts_at.keys() - {recount.last}, reverse=True):
        onward = [cut for cut in recount.cuts_at[at] if cut.end in cost_from]
        cuts = [cut for cut in onward if not cut.takes_in_a_chunk]
        if not recount.spelling.is_plain:
            # The end of a user's player may look like a chunk, so of equals we take the nearest.
            cuts = sorted(cuts, key=lambda cut: abs(cut.growth))
        if cuts:
            best_at[at] = min(cuts, key=cost)
            cost_from[at] = cost(best_at[at])
    if recount.first not in best_at:
        return None
    path = [best_at[recount.first]]
    while path[-1].end != recount.last:
        path.append(best_at[path[-1].end])
    return tuple(path)


def _moved_back(error: Diagnostic, edits: tuple[Edit, ...]) -> Diagnostic:
    def original(span: Span) -> Span:
        return Span(original_offset(span.start, edits), original_offset(span.end, edits))

    related = tuple(replace(place, span=original(place.span)) for place in error.related)
    return replace(error, span=original(error.span), related=related)
