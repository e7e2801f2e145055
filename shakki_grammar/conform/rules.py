"""The rules that a reader is judged by, the most basic first."""

from typing import NamedTuple


class Rule(NamedTuple):
    """What is asked, and the rules that must hold before a failure of this one means anything."""

    sentence: str
    builds_on: tuple[str, ...] = ()


_PIECES = ("squares", "pieces")
_CHUNKS = ("order", "comments", "unknown-chunks")
_SOUND = (*_PIECES, *_CHUNKS, "names", "look-alikes", "any-material")

RULES = {
    "runs": Rule("chunkIO.py can be imported, and has a ChunkIO with load_game"),
    "players": Rule("A sound record gives a game with both players, by name and color"),
    "board": Rule("The game has a board"),
    "squares": Rule("Each piece stands on its square"),
    "pieces": Rule("Each piece is of the kind that its letter says", ("squares",)),
    "owners": Rule("Each piece belongs to the very Player that the game holds"),
    "names": Rule("A name is as long as its length says, whatever is in it"),
    "comments": Rule("A comment is skipped by its size"),
    "unknown-chunks": Rule("An unknown chunk is skipped by its size", ("comments",)),
    "order": Rule("Chunks come in any order", ("comments",)),
    "look-alikes": Rule("Names and comments may look like tags", ("names", "comments")),
    "any-material": Rule("Any material is legal", _PIECES),
    "stream-open": Rule("The loader leaves its stream open"),
    "fresh-state": Rule("Two loads share nothing", _PIECES),
    "whole-records": Rule("All of this holds together, in records of any shape", _SOUND),
    "only-our-error": Rule("All that is wrong raises CorruptedChessFileError, and nothing else"),
    "refusals": Rule("A corrupt record is refused"),
    "header": Rule("A text that does not start with SHAKKI is refused"),
    "end": Rule("A record with no END is refused"),
    "ends-early": Rule("A text that ends early is refused", ("end",)),
    "failing-stream": Rule("A stream that fails gives CorruptedChessFileError"),
    "two-players": Rule("A record with more or fewer than two players is refused"),
    "two-colors": Rule("Two players of one color are refused", ("two-players",)),
    "bad-color": Rule("A player of no color is refused"),
    "bad-piece": Rule("A letter that is no piece is refused", ("pieces",)),
    "bad-square": Rule("A square that is not on the board is refused", ("squares",)),
    "square-taken": Rule("Two pieces on one square are refused", ("squares",)),
    "bad-size": Rule("A size that is not two digits is refused"),
    "bad-name": Rule("A name length that is not 1 to 9, or does not fit, is refused"),
    "bad-date": Rule("A version or a date that is not digits, or is out of range, is refused"),
    "framing": Rule("A record whose sizes do not lead to END00 is refused", ("bad-size", "end")),
    "rulings": Rule("What grammar.md marks as its own rulings is read as it says", _SOUND),
    "prints": Rule("The reader prints as it loads. That fails no case, but is usually left over"),
}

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
