"""Gives each rule its points. A rule earns all of them or none, as a unit test does."""

from collections.abc import Mapping, Sequence

from .report import Share
from .results import Result, pieces_in
from .rules import Rule


def shares_of(results: Sequence[Result], rules: Mapping[str, Rule]) -> tuple[Share, ...]:
    """Give the share of each rule that was asked."""
    lost = {name for result in results for name in result.broken}
    if any(result.answer.is_leak and result.case.expected is None for result in results):
        lost.add("only-our-error")
    if not _reads_the_text(results):
        lost.update(rules)
    if not _loads_pieces(results):
        lost.update(name for name, rule in rules.items() if rule.is_refusal)

    asked = {result.case.rule for result in results}
    shares = []
    for name, rule in rules.items():
        if name in asked:
            shares.append(Share(name, 0 if name in lost else rule.points, rule.points))
    return tuple(shares)


def note_on(results: Sequence[Result]) -> str | None:
    """Say why rules have earned nothing even where their cases pass, if that is so."""
    if not any(result.answer.position for result in results):
        return "No sound record loads, so nothing more was asked."
    if not _reads_the_text(results):
        return "Every record gives the same game, so no rule earns its points."
    if not _loads_pieces(results):
        return "Refusals earn their points only once a sound record with a piece loads."
    return None


def _reads_the_text(results: Sequence[Result]) -> bool:
    """Tell whether the game depends on the text. A reader can be right without reading at all."""
    positions = {result.answer.position for result in results if result.answer.position}
    return len(positions) > 1


def _loads_pieces(results: Sequence[Result]) -> bool:
    """Tell whether any piece of a sound record gets onto the board, even if on a wrong square.

    Until then the reader can load no real file, and its refusing one more shows nothing.
    """
    return any(pieces_in(result.answer.position) for result in results if result.case.expected)
