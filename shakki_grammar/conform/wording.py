"""Puts what was expected of a reader, and what came, into words."""

from .answers import Answer, Position
from .cases import Case
from .results import pieces_in


def what_was_expected(case: Case, is_python: bool) -> str:
    """Describe the right answer to a case."""
    question = case.question
    if case.expected is None:
        refusal = "CorruptedChessFileError" if is_python else "exit status 1"
        if question.fail_at:
            return f"{refusal}, as the stream raises OSError at character {question.fail_at}"
        return refusal
    after = f", after loading {question.earlier!r}" if question.earlier else ""
    return _in_words(case.expected) + after


def what_came(rule: str, answer: Answer, seconds: float) -> str:
    """Describe an answer that breaks `rule`."""
    for flaw in answer.flaws:
        if flaw.rule == rule:
            return flaw.got
    if answer.position:
        return _in_words(answer.position)
    words = f"no answer in {seconds:g} s" if answer.kind == "hung" else answer.detail
    words = words or "a refusal"
    return f"{answer.place}: {words}" if answer.place else words


def _in_words(position: Position) -> str:
    """Describe a position. A few pieces are easier to read by name than as FEN."""
    pieces = pieces_in(position)
    if pieces is None or len(pieces) > 4:
        board = position.placement[:100] or "no board"
    else:
        named = [f"{p.color.value} {p.kind.value} on {square}" for square, p in pieces.items()]
        board = ", ".join(named) or "no pieces"
    return f"white {position.white[:40]!r}, black {position.black[:40]!r}; {board}"
