"""The rules of the second exercise."""

from ..rules import Rule, all_rules, refusal

RULES = all_rules(
    names=Rule("A name is all that follows the first colon, trimmed", 5),
    sound={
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
        "header": refusal("A text with a wrong first line is refused", 2),
        "missing-section": refusal("A file that lacks the metadata or a color is refused", 5),
        "missing-name": refusal("A file that lacks a player's name is refused", 4),
        "bad-line": refusal("A line with no colon, and a key that comes twice, are refused", 2),
    },
)
