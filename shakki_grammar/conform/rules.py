"""What each exercise asks of a reader, and the points for it."""

from collections.abc import Mapping
from typing import NamedTuple


class Rule(NamedTuple):
    """What is asked, and its points.

    If a rule in `builds_on` is broken too, the student is told of that one first.
    """

    sentence: str
    points: int
    builds_on: tuple[str, ...] = ()
    is_refusal: bool = False


def _refusal(sentence: str, points: int, builds_on: tuple[str, ...] = ()) -> Rule:
    """Make a rule about corrupt texts."""
    return Rule(sentence, points, builds_on, is_refusal=True)


def _all_rules(
    *, names: Rule, valid: Mapping[str, Rule], corrupt: Mapping[str, Rule]
) -> dict[str, Rule]:
    """Put an exercise's own rules among the common ones, the most basic first."""
    all_valid = ("names", "same-name", "pieces", "owners", *valid, "any-material", "fresh-state")
    return {
        "runs": Rule("The work is there, and can be started", 0),
        "players": Rule("A valid record gives a game with both players, by name and color", 5),
        "board": Rule("The game has a board", 2),
        "names": names,
        "same-name": Rule("The two players may have the same name", 1),
        "squares": Rule("Each piece stands on its square", 8, ("board",)),
        "pieces": Rule("Each piece is of the kind that the record says", 8, ("squares",)),
        "owners": Rule("Each piece belongs to the very Player that the game holds", 4, ("pieces",)),
        **valid,
        "any-material": Rule("Any material is legal", 2, ("pieces", "sizes")),
        "stream-open": Rule("The loader leaves its stream open", 1),
        "fresh-state": Rule("A program can load two games, and they share nothing", 5, ("pieces",)),
        "reuse": Rule("One reader object can load two games", 1, ("fresh-state",)),
        "whole-records": Rule("All of this holds together, in records of any shape", 6, all_valid),
        "rulings": Rule(
            "What the manual marks as our own rulings is read as it says", 4, all_valid
        ),
        "only-our-error": _refusal(
            "All that is wrong raises CorruptedChessFileError, and nothing else", 4
        ),
        "refusals": _refusal("A corrupt record is refused", 0),
        **corrupt,
        "bad-piece": _refusal("A piece of no known kind is refused", 3, ("pieces",)),
        "bad-square": _refusal("A square that is not on the board is refused", 3, ("squares",)),
        "square-taken": _refusal("Two pieces on one square are refused", 2, ("pieces",)),
        "failing-stream": _refusal("A stream that fails gives CorruptedChessFileError", 3),
        "prints": Rule(
            "The reader prints as it loads. That costs no points, but is usually left over", 0
        ),
    }


CHUNK_RULES = _all_rules(
    names=Rule("A name is as long as its length says, whatever is in it", 4),
    valid={
        "comments": Rule("A comment is skipped by its size", 3),
        "unknown-chunks": Rule("An unknown chunk is skipped by its size", 4, ("comments",)),
        # The cases of the earlier rules all have sizes below 10.
        "sizes": Rule(
            "A size has two digits, so a chunk may be long",
            3,
            ("names", "pieces", "unknown-chunks"),
        ),
        "order": Rule("Chunks come in any order", 4, ("comments",)),
        "look-alikes": Rule(
            "Names and comments may look like tags or pieces", 2, ("names", "comments", "pieces")
        ),
    },
    corrupt={
        "end": _refusal("A record that does not end with END00 is refused", 3),
        "ends-early": _refusal("A text that ends early is refused", 3, ("end",)),
        "header": _refusal("A text that starts with a wrong word is refused", 2),
        "two-players": _refusal("A record with more or fewer than two players is refused", 4),
        "two-colors": _refusal("Two players of one color are refused", 2, ("two-players",)),
        "bad-color": _refusal("A player of no color is refused", 2),
        "bad-size": _refusal("A size that is not two digits is refused", 2, ("sizes",)),
        "piece-overrun": _refusal("A piece that runs past its chunk is refused", 2, ("squares",)),
        "bad-name": _refusal("A name length that is not 1 to 9, or does not fit, is refused", 2),
        "bad-date": _refusal(
            "A version or a date that is not digits, or is out of range, is refused", 2
        ),
        "framing": _refusal(
            "A record whose sizes do not lead to END00 is refused", 2, ("bad-size", "end")
        ),
    },
)

RULE_OF_CODE = {
    "bad-magic": "header",
    "bad-version": "bad-date",
    "truncated": "ends-early",
    "missing-end": "end",
    "bad-end": "end",
    "line-break": "framing",
    "wrong-size": "framing",
    "missing-player": "two-players",
    "extra-player": "two-players",
    "same-color": "two-colors",
}
"""The rule of each diagnostic code that is not itself the name of one."""

READABLE_RULES = _all_rules(
    names=Rule("A name is all that follows the first colon, trimmed", 4),
    valid={
        "first-line": Rule("The version in the first line may be any word", 1),
        "comments": Rule("The comments are skipped, and there need be none", 3),
        "unknown-sections": Rule("An unknown section is skipped with its lines", 4, ("owners",)),
        "order": Rule("Sections come in any order", 4, ("owners", "comments")),
        "letter-case": Rule("Letter case is free in titles, keys and pieces", 5, ("owners",)),
        "white-space": Rule(
            "Blank lines, and white space around anything, mean nothing", 6, ("owners",)
        ),
        "last-line": Rule("The last line may have no line break", 2, ("owners",)),
        "look-alikes": Rule(
            "A line means what its section says, whatever it looks like",
            2,
            ("names", "comments", "unknown-sections"),
        ),
    },
    corrupt={
        "header": _refusal("A text with a wrong first line is refused", 2),
        "missing-section": _refusal("A file that lacks the metadata or a color is refused", 5),
        "missing-name": _refusal("A file that lacks a player's name is refused", 4),
        "bad-line": _refusal("A missing colon, an empty name and a repeated key are refused", 2),
    },
)
