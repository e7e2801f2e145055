"""The rules of the first exercise."""

from ..rules import Rule, all_rules, refusal

RULES = all_rules(
    names=Rule("A name is as long as its length says, whatever is in it", 5),
    sound={
        "comments": Rule("A comment is skipped by its size", 3),
        "unknown-chunks": Rule("An unknown chunk is skipped by its size", 4, ("comments",)),
        # The cases of the earlier rules all have sizes below 10.
        "sizes": Rule("A size has two digits", 3, ("names", "pieces", "unknown-chunks")),
        "order": Rule("Chunks come in any order", 4, ("comments",)),
        "look-alikes": Rule(
            "Names and comments may look like tags or pieces", 2, ("names", "comments", "pieces")
        ),
    },
    corrupt={
        "end": refusal("A record with no END is refused", 3),
        "ends-early": refusal("A text that ends early is refused", 3, ("end",)),
        "header": refusal("A text that starts with a wrong word is refused", 2),
        "two-players": refusal("A record with more or fewer than two players is refused", 5),
        "two-colors": refusal("Two players of one color are refused", 3, ("two-players",)),
        "bad-color": refusal("A player of no color is refused", 2),
        "bad-size": refusal("A size that is not two digits is refused", 2, ("sizes",)),
        "piece-overrun": refusal("A piece that runs past its chunk is refused", 2, ("squares",)),
        "bad-name": refusal("A name length that is not 1 to 9, or does not fit, is refused", 2),
        "bad-date": refusal(
            "A version or a date that is not digits, or is out of range, is refused", 2
        ),
        "framing": refusal(
            "A record whose sizes do not lead to END00 is refused", 2, ("bad-size", "end")
        ),
    },
)

RULE_OF_CODE = {
    "bad-magic": "header",
    "bad-version": "bad-date",
    "truncated": "ends-early",
    "missing-end": "end",
    "bad-end": "framing",
    "line-break": "framing",
    "wrong-size": "framing",
    "missing-player": "two-players",
    "extra-player": "two-players",
    "same-color": "two-colors",
}
"""The rule of each diagnostic code that is not itself the name of one."""
