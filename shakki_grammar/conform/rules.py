"""The rules that a reader is judged by in both exercises, and what each is worth."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple


class Rule(NamedTuple):
    """What is asked, and its points.

    If a rule in `builds_on` is broken too, the student is told of that one first.
    """

    sentence: str
    points: int
    builds_on: tuple[str, ...] = ()
    is_refusal: bool = False


def refusal(sentence: str, points: int, builds_on: tuple[str, ...] = ()) -> Rule:
    """Make a rule about corrupt texts."""
    return Rule(sentence, points, builds_on, is_refusal=True)


def foundations_of(name: str, rules: Mapping[str, Rule]) -> Iterator[str]:
    """Yield the rules that a rule builds on, and theirs in turn, each after its own foundations."""
    for each in rules[name].builds_on:
        if each in rules:
            yield from foundations_of(each, rules)
            yield each


def all_rules(
    *, names: Rule, sound: Mapping[str, Rule], corrupt: Mapping[str, Rule]
) -> dict[str, Rule]:
    """Put an exercise's own rules among the common ones, the most basic first."""
    all_that_is_sound = ("names", "pieces", "owners", *sound, "any-material")
    return {
        "runs": Rule("The reader is there, and can be started", 0),
        "players": Rule("A sound record gives a game with both players, by name and color", 6),
        "board": Rule("The game has a board", 3),
        "names": names,
        "squares": Rule("Each piece stands on its square", 8, ("board",)),
        "pieces": Rule("Each piece is of the kind that the record says", 8, ("squares",)),
        "owners": Rule("Each piece belongs to the very Player that the game holds", 4, ("pieces",)),
        **sound,
        "any-material": Rule("Any material is legal", 2, ("pieces", "sizes")),
        "stream-open": Rule("The loader leaves its stream open", 1),
        "fresh-state": Rule("Two loads share nothing", 1, ("pieces",)),
        "whole-records": Rule(
            "All of this holds together, in records of any shape", 6, all_that_is_sound
        ),
        "rulings": Rule(
            "What the manual marks as our own rulings is read as it says", 4, all_that_is_sound
        ),
        "only-our-error": refusal(
            "All that is wrong raises CorruptedChessFileError, and nothing else", 4
        ),
        "refusals": refusal("A corrupt record is refused", 0),
        **corrupt,
        "bad-piece": refusal("A piece of no known kind is refused", 4, ("pieces",)),
        "bad-square": refusal("A square that is not on the board is refused", 4, ("squares",)),
        "square-taken": refusal("Two pieces on one square are refused", 3, ("pieces",)),
        "failing-stream": refusal("A stream that fails gives CorruptedChessFileError", 3),
        "prints": Rule(
            "The reader prints as it loads. That fails no case, but is usually left over", 0
        ),
    }
