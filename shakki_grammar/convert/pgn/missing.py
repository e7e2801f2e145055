"""Refuses a PGN game whose moves are not all in its main line.

The other moves may still be legal, and would then give a position that never occurred. The evidence
is in the move numbers, the last comments and the PlyCount tag.
"""

import re
from collections.abc import Iterator, Mapping
from itertools import pairwise, takewhile
from typing import NamedTuple

import chess

from ...diagnostics import Diagnostic, Related, quoted
from ...diagnostics.escaping import counted
from ..reading import Fault
from . import playing, words
from .syntax import CODE, GameText, Token, make_token

_NEXT_GAME = re.compile(words.RESTART)


class _Number(NamedTuple):
    """A move number, with the half-moves that were played before it.

    `lead` is how many more half-moves the number claims. It is negative if the number is behind.
    """

    token: Token
    played: int
    lead: int


def check(found: GameText, tags: Mapping[str, Token], start: chess.Board) -> None:
    """Raise `Fault` if moves are missing, are inside a comment, or are another game's.

    `start` is the position before the first move. It does not change.
    """
    skipped = 0
    if "FEN" in tags:
        _check_the_first_number(found, start)
        skipped = _half_moves_skipped(found, start)
    last = next(_numbers_backwards(found, skipped), None)
    if last and last.lead > 0:
        raise Fault(_jump(found, skipped, "FEN" in tags))
    if last and last.lead < 0:
        _check_restarts(found, skipped, start)
    _check_comments(found, skipped, start, "FEN" in tags)
    _check_ply_count(found, tags)


def first_numbers(found: GameText) -> list[Token]:
    """Return the numbers that stand before the first move. There is usually one."""
    opening = takewhile(lambda token: token.kind != "move", found.tokens)
    return [token for token in opening if token.kind == "number"]


def _check_the_first_number(found: GameText, start: chess.Board) -> None:
    """Refuse a game that starts just one move after its FEN tag, as if that move were lost."""
    numbers = first_numbers(found)
    if not (numbers and found.moves):
        return
    first = numbers[0]
    if words.number_value(first.text) == start.fullmove_number + 1:
        position = f"the FEN tag is at move {start.fullmove_number}"
        message = f"moves are missing: {position}, but the first number is {quoted(first.text)}"
        help = "add the move, or correct the last number in the FEN tag"
        raise Fault(Diagnostic(CODE, message, first.span, help=help))


def _half_moves_skipped(found: GameText, start: chess.Board) -> int:
    """Count the half-moves that come before the position in a FEN tag.

    The game's first number decides, because many FENs have the move number 1 whatever the position.
    """
    half_of_a_move = 1 if start.turn == chess.BLACK else 0
    played = half_of_a_move
    for token in found.tokens:
        if token.kind == "move":
            played += 1
        elif _has_digits(token):
            whole_moves = words.number_value(token.text) - 1 - played // 2
            return 2 * whole_moves + half_of_a_move
    return half_of_a_move


def _has_digits(token: Token) -> bool:
    """Tell whether a token is a move number that is more than dots."""
    return token.kind == "number" and token.text[0].isdigit()


def _half_moves_claimed(number: str) -> int:
    """Return how many half-moves come before a number: 4 before `3.`, and 5 before `3...`."""
    whole_moves = words.number_value(number) - 1
    return 2 * whole_moves + (1 if words.is_blacks_number(number) else 0)


def _numbers_backwards(found: GameText, skipped: int) -> Iterator[_Number]:
    """Yield the numbers from the last to the first. Usually only the last one is needed."""
    played = len(found.moves)
    for token in reversed(found.tokens):
        if token.kind == "move":
            played -= 1
        elif _has_digits(token):
            yield _Number(token, played, _half_moves_claimed(token.text) - skipped - played)


def _jump(found: GameText, skipped: int, has_fen: bool) -> Diagnostic:
    """Report the number at which the numbers get ahead for good. An earlier jump was a typo."""
    numbers = _numbers_backwards(found, skipped)
    jump = next(numbers)
    last_good_number = 0
    for number in numbers:
        if number.lead <= 0:
            last_good_number = number.token.start
            break
        jump = number

    if jump.played == 0 and not has_fen:
        message = "the moves do not start at 1, and no FEN tag says where they start"
        return Diagnostic(CODE, message, jump.token.span)
    whole_moves, half = divmod(skipped + jump.played, 2)
    expected = f"{'black' if half else 'white'}'s move {whole_moves + 1}"
    message = f"moves are missing: expected {expected}, but found {quoted(jump.token.text)}"
    between = [each for each in found.tokens if last_good_number < each.start < jump.token.start]
    suspects = [each for each in between if _hidden_words(each)]
    related = tuple(Related(each.opening, "they may be in this comment") for each in suspects[:1])
    help = "add the moves, or correct the numbers from here on"
    return Diagnostic(CODE, message, jump.token.span, help=help, related=related)


def _check_restarts(found: GameText, skipped: int, start: chess.Board) -> None:
    """Refuse a number 1 that starts another game. If its moves cannot start one, it is a typo."""
    moves = found.moves
    end = len(moves)
    for number, previous in pairwise(_numbers_backwards(found, skipped)):
        is_one = words.number_value(number.token.text) == 1
        counts_from_zero = words.number_value(previous.token.text) == 0
        if not is_one or counts_from_zero or number.played < 2:
            continue
        its_moves = [each.text for each in moves[number.played : end]]
        if its_moves and playing.can_follow(start, its_moves):
            message = "the move numbers start again, so this seems to be another game"
            help = "end each game with its result, or with *"
            raise Fault(Diagnostic(CODE, message, number.token.span, help=help))
        end = number.played


def _check_comments(found: GameText, skipped: int, start: chess.Board, has_fen: bool) -> None:
    """Refuse a comment that holds the game's next moves, or the start of the next game."""
    comments = [each for each in found.tokens if each.kind == "comment"]
    for comment in comments:
        if _NEXT_GAME.search(_before_an_inner_brace(comment)):
            raise Fault(_swallowed(comment, "the start of the next game"))

    suspects = {each: hidden for each in last_comments(found) if (hidden := _hidden_words(each))}
    if not suspects:
        return
    board = start.copy()
    for token in found.tokens:
        if token.kind == "move":
            playing.play(board, [token])
        elif token in suspects and _goes_on_from(board, skipped, token, suspects[token]):
            # A puzzle with no moves may have its solution in a comment, and that comment is kept.
            is_a_solution = token.text.startswith(";") and has_fen and not found.moves
            if not is_a_solution:
                raise Fault(_swallowed(token, "the game's next moves"))


def last_comments(found: GameText) -> list[Token]:
    """Return the comments that no later move number vouches for, up to the game's result."""
    comments = []
    for token in reversed(found.tokens):
        if _has_digits(token):
            break
        is_after_the_result = found.result and token.start > found.result.start
        if token.kind == "comment" and not is_after_the_result:
            comments.append(token)
    return comments[::-1]


def _before_an_inner_brace(token: Token) -> str:
    """Return the text of a comment up to the last { inside it, or nothing if it has none."""
    if token.kind != "comment" or not token.text.startswith("{"):
        return ""
    return token.text[1:].rpartition("{")[0]


def _hidden_words(token: Token) -> list[Token]:
    """Return the moves and numbers of a comment, if it looks as if it has swallowed them.

    That is a comment with moves right before a { inside it, or a ; with nothing but moves after it.
    """
    if token.text.startswith(";"):
        text = re.sub(r"\{[^{}]*\}", " ", token.text[1:]).partition(";")[0]
        found = _words_in(text)
        is_movetext = all(each.kind != "junk" for each in found)
    else:
        found = _words_in(_before_an_inner_brace(token))
        is_movetext = bool(found) and found[-1].kind != "junk"
    if not is_movetext:
        return []
    return [each for each in found if each.kind == "move" or _has_digits(each)]


def _words_in(text: str) -> list[Token]:
    """Split a comment's text into PGN's words. Prose is junk, and the signs around moves go."""
    parts = re.split(rf"[{words.BLANKS}(){{}};]", text)
    parts = [part for part in parts if part and not re.fullmatch(words.RESULT, part)]
    return [make_token(found) for part in parts for found in re.finditer(words.WORD, part)]


def _goes_on_from(board: chess.Board, skipped: int, comment: Token, hidden: list[Token]) -> bool:
    """Tell whether the words of a comment may be the moves that follow this position."""
    if not comment.text.startswith(";"):
        # Prose may mention other moves before the place where the } was meant to be.
        moves = {each.text for each in hidden if each.kind == "move"}
        return any(playing.can_follow(board, [move]) for move in moves)
    first = hidden[0]
    whole_moves_played = (skipped + len(board.move_stack)) // 2
    # An earlier number marks an alternative to a move that was played.
    if first.kind == "number" and words.number_value(first.text) <= whole_moves_played:
        return False
    moves_in_order = [each.text for each in hidden if each.kind == "move"]
    return bool(moves_in_order) and playing.can_follow(board, moves_in_order[:1])


def _swallowed(comment: Token, what: str) -> Diagnostic:
    help = "is its } missing?"
    if comment.text.startswith(";"):
        help = "a ; makes the rest of its line a comment; delete it, or put a real comment in { }"
    return Diagnostic(CODE, f"this comment has swallowed {what}", comment.opening, help=help)


def half_moves_short(found: GameText, tags: Mapping[str, Token]) -> int:
    """Return by how many half-moves a game falls short of its PlyCount tag."""
    count = tags["PlyCount"].text if "PlyCount" in tags else ""
    if not re.fullmatch("[0-9]{1,9}", count):
        return 0
    moves = found.moves
    # Nothing can follow a checkmate. A game with no moves is only a position, as those that we
    # write are, and it keeps the tags of the game that it came from.
    is_complete = moves[-1].text.endswith("#") if moves else "FEN" in tags
    return 0 if is_complete else max(0, int(count) - len(moves))


def _check_ply_count(found: GameText, tags: Mapping[str, Token]) -> None:
    """Refuse a game that is shorter than its PlyCount tag, where real files have that tag right.

    Some sites count one half-move too many. After a FEN tag, the count may be of anything.
    """
    if half_moves_short(found, tags) > 1 and "FEN" not in tags:
        count = tags["PlyCount"]
        played = counted(len(found.moves), "half-move")
        message = f"moves are missing: the game has {played}, but PlyCount says {count.text}"
        help = "add the moves, or delete the tag"
        raise Fault(Diagnostic(CODE, message, count.span, help=help))
