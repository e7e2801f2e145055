"""Names the likely mistake behind a wrong answer, where the evidence fits one that we know.

A sentence says what is true of the format or of Python. It never gives code.
"""

import re

from ..boards.placement import read_placement
from ..diagnostics import FormatError
from ..pieces import FILES, RANKS, Kind, Piece, Square
from .answers import Answer, Position
from .cases import Case

_BY_RULE = {
    "board": "A new Game has no board until one is made and set in it.",
    "owners": "One Player was made for the game, and another for the pieces.",
    "comments": "After a chunk's head is read, as many characters as its size must be read too.",
    "unknown-chunks": "An unknown tag is no error, but its data must be read and passed over.",
    "order": "Only the tag says what a chunk is, and only the letter says whose a player is.",
    "look-alikes": "Follow the sizes, and never search the text for a tag.",
    "any-material": "Files also hold puzzles, so there may be any number of kings, or none.",
    "stream-open": "Whoever opened the stream closes it. A with statement closes it too.",
    "fresh-state": "Something is made once, for the class or the ChunkIO, and not for each load.",
    "two-players": "The PLR chunks must be counted: add_player replaces a player without a word.",
    "two-colors": "add_player replaces a player of the same color without a word.",
    "refusals": "An error seems to be caught, and then not raised again.",
}
_FINNISH_LETTERS = "R is a knight here, and T a rook. L is a bishop, and D a queen."
_BY_EXCEPTION = {
    "EOFError": "input() has nothing to read here. The record comes from load_game's argument.",
    "SystemExit": "A loader raises an exception, and leaves ending the program to its caller.",
}


def likely_mistake(rule: str, case: Case, answer: Answer) -> str | None:
    """Give a sentence about the cause of a wrong answer, or `None` if we cannot tell."""
    if answer.kind == "hung":
        if case.expected:
            return "The loop never gets to END. Is the next chunk's head read in every round?"
        return "At the end of the text, read() gives an empty string, again and again."
    if answer.exception in _BY_EXCEPTION:
        return _BY_EXCEPTION[answer.exception]
    if rule == "only-our-error" and answer.exception:
        return f"{answer.exception} gets out of load_game, where the course's error is wanted."
    if rule == "squares" and answer.exception == "TypeError":
        return "The characters 'a' and '5' are not indexes: a column and a row count from 0."
    if rule == "bad-square" and re.search("[a-h]0", case.question.text) and answer.position:
        return "A negative index wraps round, so rank 0 lands on the far side of the board."
    if rule in ("players", "squares", "pieces") and case.expected:
        return _about_the_position(rule, case.expected, answer)
    return _BY_RULE.get(rule)


def _about_the_position(rule: str, expected: Position, answer: Answer) -> str | None:
    got = answer.position
    if got and (got.white, got.black) == (expected.black, expected.white):
        return "M (musta) is black, and V (valkoinen) is white."
    wanted = read_placement(expected.placement)
    found = _pieces(got)
    missing = {square: piece for square, piece in wanted.items() if found.get(square) is not piece}
    kinds = {piece.kind for piece in missing.values()} if got else {p.kind for p in wanted.values()}
    if rule == "pieces" and any(piece.kind is Kind.PAWN for piece in wanted.values()):
        return "A pawn has no letter, so it takes two characters and not three."
    if rule == "pieces" and kinds - {Kind.KING}:
        return _FINNISH_LETTERS
    strays = found.keys() - wanted.keys()
    if len(missing) == len(strays) == 1:
        return _about_the_square(*missing, *strays)
    return None


def _pieces(position: Position | None) -> dict[Square, Piece]:
    try:
        return read_placement(position.placement) if position else {}
    except FormatError:
        return {}


def _about_the_square(wanted: Square, found: Square) -> str:
    transposed = FILES[RANKS.index(wanted[1])] + RANKS[FILES.index(wanted[0])]
    if found == transposed:
        return "The column comes first, and it is the letter."
    return "Columns and rows count from 0, so a1 is (0, 0) and a4 is (0, 3)."
