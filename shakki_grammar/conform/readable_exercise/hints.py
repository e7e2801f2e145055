"""The hints of the second exercise that need more evidence than a case of their own gives."""

from ...pieces import Color
from ..hints import Evidence, about_the_dialect, has_colors_swapped
from .files import file, language_of


def hint(evidence: Evidence) -> str | None:
    """Give a sentence about the cause of a wrong answer, or `None` if we cannot tell."""
    if has_colors_swapped(evidence):
        colors = language_of(evidence.shape.grammar).colors
        return f"'{colors[Color.BLACK]}' is black, and '{colors[Color.WHITE]}' is white."
    if evidence.is_hopeless:
        return _about_the_spaces(evidence) or about_the_dialect(evidence, file)
    return None


def _about_the_spaces(evidence: Evidence) -> str | None:
    """See whether a file loads once its keys touch their colons."""
    if evidence.gives_both_players(file(evidence.shape).replace(" : ", ":")):
        return "It loads only with no white space around a colon, and that is free."
    return None
