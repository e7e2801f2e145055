"""Tries each way to mend a corrupt record. The grammar and the rules give the verdict on each."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from ..diagnostics import Diagnostic, Related, Span, errors_in
from ..extension.grammars import Grammar, faults_of
from ..frames import END
from ..grammar import AFTER_RECORD
from .edits import Edit, edited
from .explain import PLAYER_IS, Way, original_offset
from .page import Page
from .recount import Cut, Recount

# These caps keep the search short. Past either one, nothing is mended.
MAX_LENGTH = 20_000
MAX_TRIALS = 50

_MENDS = "`shakki fix` mends this"
_TWO_WAYS = "there is more than one way to mend this, so `shakki fix` leaves it to you"
_TOO_MANY_WAYS = "there are too many ways to try, so `shakki fix` leaves it"


class Repair(NamedTuple):
    """What is wrong with a record. It has edits only if they are the one way to mend it."""

    faults: list[Diagnostic]
    edits: tuple[Edit, ...] = ()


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
    ways = _first_ways(page, recount)
    sound = _sound_ways(ways, start, grammar)
    if page.has_breaks:
        recount = Recount(page, first, grammar, unfold=True, surely_folded=not sound)
        ways += _first_ways(page, recount)
        sound = _sound_ways(ways, start, grammar)

    if not sound:
        return _explain_only(page, recount, start, grammar)
    best, *others = sound
    if others:
        return _declined(best, _TWO_WAYS, _differences(best, others[0]))
    if len(ways) > MAX_TRIALS:
        return _declined(best, _TOO_MANY_WAYS, ())
    faults = best.faults(with_names=False)
    if best.counts_bytes:
        faults = faults[:1]
    return Repair([replace(each, help=f"{each.help}; {_MENDS}") for each in faults], best.edits())


def _first_ways(page: Page, recount: Recount) -> list[Way]:
    """List the ways whose every chunk parses, up to one more than we are willing to try."""
    paths = islice(_paths(recount), MAX_TRIALS + 1)
    return [_way(page, recount, cuts) for cuts in paths]


def _paths(recount: Recount) -> Iterator[tuple[Cut, ...]]:
    # Dropping the dead ends first means that every path which we start reaches END00.
    onward: dict[int, list[Cut]] = {recount.last: []}
    for at in sorted(recount.cuts_at, reverse=True):
        cuts = [cut for cut in recount.cuts_at[at] if cut.is_sound and cut.end in onward]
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


def _way(page: Page, recount: Recount, cuts: tuple[Cut, ...]) -> Way:
    unfolding = []
    if recount.unfolds:
        in_header = page.unfold(page.before(0), page.before(recount.first))
        in_end = page.unfold(page.before(recount.last), page.after(len(page.flat)))
        unfolding = in_header + in_end
    return Way(page, cuts, tuple(unfolding), recount.spelling)


def _sound_ways(ways: list[Way], start: int, grammar: Grammar) -> list[Way]:
    """Keep the ways that load with no error, the likeliest first. Equal texts are one way."""
    by_text: dict[str, Way] = {}
    for way in sorted(ways, key=lambda way: way.doubt):
        by_text.setdefault(edited(way.page.raw, way.edits()), way)
    return [way for text, way in by_text.items() if _errors(text, start, grammar) == []]


def _errors(text: str, start: int, grammar: Grammar) -> list[Diagnostic] | None:
    """Give the errors that the rules find, or `None` if all of the text is not one record."""
    result = grammar.record(text, start)
    if not result.status or text[result.index :].strip(AFTER_RECORD):
        return None
    return errors_in(faults_of(result.value, grammar))


def _declined(best: Way, help: str, related: tuple[Related, ...]) -> Repair:
    first, *others = best.faults(with_names=True)
    return Repair([replace(first, help=help, related=related), *others])


def _differences(best: Way, rival: Way) -> tuple[Related, ...]:
    """Show where two ways differ. The message of the diagnostic itself describes the best one."""
    ours, theirs = best.edits(), rival.edits()
    only_ours = [edit for edit in ours if edit not in theirs]
    only_theirs = [edit for edit in theirs if edit not in ours]
    # A message about a size does not say how the player was read, and the edit does.
    our_players = [edit for edit in only_ours if PLAYER_IS in edit.done]
    their_players = [edit for edit in only_theirs if PLAYER_IS in edit.done]

    related = []
    for edit in (our_players if only_theirs else only_ours)[:1]:
        related.append(Related(edit.span, f"one way would have {edit.done}"))
    for edit in (their_players or only_theirs)[:1]:
        related.append(Related(edit.span, f"another way would have {edit.done}"))
    return tuple(related)


def _explain_only(page: Page, recount: Recount, start: int, grammar: Grammar) -> Repair | None:
    """Report the stale counts of a record that has other faults too, and then those faults."""
    cuts = _likeliest_path(recount)
    if cuts is None:
        return None
    way = _way(page, recount, cuts)
    edits = way.edits()
    others = _errors(edited(page.raw, edits), start, grammar)
    faults = way.faults(with_names=True)
    if others is None or not any(cut.is_resized for cut in cuts):
        return None
    runs_past_the_end = cuts[-1].head.end >= len(page.flat)
    if runs_past_the_end and any(fault.code == "missing-player" for fault in others):
        # More likely the text was cut short, just after a comment that quotes END00.
        return None
    return Repair(faults + [_moved_back(fault, edits) for fault in others])


def _likeliest_path(recount: Recount) -> tuple[Cut, ...] | None:
    """Find the path with the fewest chunks that are resized or do not parse."""
    cost_from = {recount.last: 0}
    best_at: dict[int, Cut] = {}

    def cost(cut: Cut) -> int:
        return int(cut.is_resized) + int(not cut.is_sound) + cost_from[cut.end]

    for at in sorted(recount.cuts_at.keys() - {recount.last}, reverse=True):
        cuts = recount.cuts_at[at]
        if not recount.spelling.is_plain:
            # The end of a user's player may look like a chunk, so of equals we take the nearest.
            cuts = sorted(cuts, key=lambda cut: abs(len(cut.data) - cut.head.size))
        best_at[at] = min(cuts, key=cost)
        cost_from[at] = cost(best_at[at])
    if recount.first not in best_at:
        return None
    path = [best_at[recount.first]]
    while path[-1].end != recount.last:
        path.append(best_at[path[-1].end])
    return tuple(path)


def _moved_back(fault: Diagnostic, edits: tuple[Edit, ...]) -> Diagnostic:
    def original(span: Span) -> Span:
        return Span(original_offset(span.start, edits), original_offset(span.end, edits))

    related = tuple(replace(place, span=original(place.span)) for place in fault.related)
    return replace(fault, span=original(fault.span), related=related)
