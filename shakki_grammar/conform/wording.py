"""Puts what was expected of a reader, and what came, into words."""

from ..boards.placement import read_placement
from ..diagnostics import FormatError
from .answers import Answer, Position
from .cases import Case


def what_was_expected(case: Case, is_python: bool) -> str:
    """Describe the right answer to a case."""
    question = case.question
    if case.expected is None:
        refusal = "CorruptedChessFileError" if is_python else "exit status 1"
        if question.fail_at:
            return f"{refusal}, as read() raises OSError at character {question.fail_at}"
        return refusal
    after = f", after loading {question.earlier}" if question.earlier else ""
    return _in_words(case.expected) + after


def what_came(rule: str, answer: Answer, seconds: float) -> str:
    """Describe an answer that breaks `rule`."""
    if rule in answer.flaws:
        return {
            "board": "a game whose get_board() gives None",
            "owners": "a piece whose player is neither get_white() nor get_black()",
            "stream-open": "the right game, and a closed stream",
        }[rule]
    if answer.position:
        return _in_words(answer.position)
    words = f"no answer in {seconds:g} s" if answer.kind == "hung" else answer.detail
    words = words or "a refusal"
    return f"{answer.place}: {words}" if answer.place else words


def _in_words(position: Position) -> str:
    """Describe a position. A few pieces are easier to read by name than as FEN."""
    try:
        pieces = read_placement(position.placement)
    except FormatError:
        pieces = None
    if pieces is None or len(pieces) > 4:
        board = position.placement[:100] or "no board"
    else:
        named = [f"{p.color.value} {p.kind.value} on {square}" for square, p in pieces.items()]
        board = ", ".join(named) or "no pieces"
    return f"white {position.white[:40]!r}, black {position.black[:40]!r}; {board}"
