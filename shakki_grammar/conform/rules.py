"""The requirements of each exercise, and the points for each requirement."""

from collections.abc import Mapping
from typing import NamedTuple


class Rule(NamedTuple):
    """A requirement and its points.

    If a rule in `builds_on` is also broken, that rule is reported to the student first.
    """

    sentence: str
    points: int
    builds_on: tuple[str, ...] = ()
    is_rejection: bool = False


def _rejection_rule(sentence: str, points: int, builds_on: tuple[str, ...] = ()) -> Rule:
    """Build a rule that requires corrupt texts to be rejected."""
    return Rule(sentence, points, builds_on, is_rejection=True)


def _combine_rules(
    *, names: Rule, valid: Mapping[str, Rule], corrupt: Mapping[str, Rule]
) -> dict[str, Rule]:
    """Combine an exercise's own rules with the common rules, ordered from the most basic."""
    all_valid = ("names", "same-name", "pieces", "owners", *valid, "any-material", "fresh-state")
    return {
        "runs": Rule("The submitted code must be found, and must start without an error", 0),
        "players": Rule(
            "A valid record must load as a game with the right white and black player", 5
        ),
        "board": Rule("The game must have a board", 2),
        "names": names,
        "same-name": Rule("The two players may have the same name", 1),
        "squares": Rule(
            "Each piece must be on the square that the record specifies", 8, ("board",)
        ),
        "pieces": Rule("Each piece must have the type that the record specifies", 8, ("squares",)),
        "owners": Rule(
            "A piece's owner must be the same Player object that is in the game", 4, ("pieces",)
        ),
        **valid,
        "any-material": Rule(
            "A player may have any number of pieces of any type", 2, ("pieces", "sizes")
        ),
        "stream-open": Rule("The reader must leave the input stream open", 1),
        "fresh-state": Rule(
            "Two games that are loaded in one program must not share any state", 5, ("pieces",)
        ),
        "reuse": Rule("One reader object must be able to load two games", 1, ("fresh-state",)),
        "whole-records": Rule(
            "Records that combine several features must load correctly", 6, all_valid
        ),
        "rulings": Rule(
            "The reader must also follow the format rules that this library adds", 4, all_valid
        ),
        "only-our-error": _rejection_rule(
            "Bad input must raise CorruptedChessFileError, and no other exception", 4
        ),
        "refusals": _rejection_rule("A corrupt record must be rejected", 0),
        **corrupt,
        "bad-piece": _rejection_rule("A piece of an unknown type must be rejected", 3, ("pieces",)),
        "bad-square": _rejection_rule(
            "A square that is not on the board must be rejected", 3, ("squares",)
        ),
        "square-taken": _rejection_rule(
            "Two pieces on one square must be rejected", 2, ("pieces",)
        ),
        "failing-stream": _rejection_rule(
            "If reading the stream fails, the reader must raise CorruptedChessFileError", 3
        ),
        "prints": Rule(
            "The reader prints text. This costs no points, but may be leftover debugging code", 0
        ),
    }


CHUNK_RULES = _combine_rules(
    names=Rule("A name must be read by its length digit, and may contain any characters", 4),
    valid={
        "comments": Rule("A comment chunk must be skipped by using its size", 3),
        "unknown-chunks": Rule(
            "A chunk with an unknown tag must be skipped by using its size", 4, ("comments",)
        ),
        # The cases of the earlier rules all have sizes below 10.
        "sizes": Rule(
            "A chunk's size has two digits, so its data may have up to 99 characters",
            3,
            ("names", "pieces", "unknown-chunks"),
        ),
        "order": Rule("Chunks may come in any order", 4, ("comments",)),
        "look-alikes": Rule(
            "Names and comments may look like tags or pieces", 2, ("names", "comments", "pieces")
        ),
    },
    corrupt={
        "end": _rejection_rule("A record that does not end with END00 must be rejected", 3),
        "ends-early": _rejection_rule("A record that ends too early must be rejected", 3, ("end",)),
        "header": _rejection_rule("A record that starts with the wrong word must be rejected", 2),
        "two-players": _rejection_rule(
            "A record with more or fewer than two players must be rejected", 4
        ),
        "two-colors": _rejection_rule(
            "Two players of the same color must be rejected", 2, ("two-players",)
        ),
        "bad-color": _rejection_rule("A player with an invalid color must be rejected", 2),
        "bad-size": _rejection_rule(
            "A chunk size that is not two digits must be rejected", 2, ("sizes",)
        ),
        "piece-overrun": _rejection_rule(
            "A piece that continues past the end of its chunk must be rejected", 2, ("squares",)
        ),
        "bad-name": _rejection_rule(
            "A name length that is not 1 to 9, or does not fit in its chunk, must be rejected", 2
        ),
        "bad-date": _rejection_rule(
            "A version or a date that is not digits, or is out of range, must be rejected", 2
        ),
        "framing": _rejection_rule(
            "A record with a wrong chunk size or a misplaced line break must be rejected",
            2,
            ("bad-size", "end"),
        ),
    },
)

RULE_BY_CODE = {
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
"""Maps a diagnostic code to its rule, for the codes that are not also rule names."""

READABLE_RULES = _combine_rules(
    names=Rule("A name is the text after the first colon, without surrounding white space", 4),
    valid={
        "first-line": Rule("The version in the first line may be any word", 1),
        "comments": Rule("The comments section is optional, and its lines must be skipped", 3),
        "unknown-sections": Rule(
            "An unknown section must be skipped, together with its lines", 4, ("owners",)
        ),
        "order": Rule("Sections may come in any order", 4, ("owners", "comments")),
        "letter-case": Rule(
            "Section titles, keys and piece names may be in upper or lower case", 5, ("owners",)
        ),
        "white-space": Rule(
            "Blank lines, and white space around a line or a colon, must be ignored", 6, ("owners",)
        ),
        "last-line": Rule("The last line may end without a line break", 2, ("owners",)),
        "look-alikes": Rule(
            "The meaning of a line depends on its section, not on what it looks like",
            2,
            ("names", "comments", "unknown-sections"),
        ),
    },
    corrupt={
        "header": _rejection_rule("A file with a wrong first line must be rejected", 2),
        "missing-section": _rejection_rule(
            "A file without the metadata section or a color's section must be rejected", 5
        ),
        "missing-name": _rejection_rule(
            "A file in which a player's name is missing must be rejected", 4
        ),
        "bad-line": _rejection_rule(
            "A missing colon, an empty name or a repeated key must be rejected", 2
        ),
    },
)
