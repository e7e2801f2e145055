"""Checks the text of a PGN game, because the grammar accepts any text.

A game with an error is rejected as a whole, so that a part of a game is never mistaken for all of
it. If a valid game is ambiguous, we choose the more likely reading and report it in a note.
"""

import re
from collections.abc import Iterator
from itertools import pairwise, takewhile
from typing import NamedTuple

import chess

from ...diagnostics import Diagnostic, Related, Span, counted, quoted
from ..files import PositionError
from . import playing, words
from .grammar import MAX_DEPTH, RESTART, UNCLOSED, GameText, Token, make_token
from .tags import STANDARD, VARIANTS, standard_result, variant_key

_TAG_HELP = 'a tag is written [Name "value"]'
_MOVE_HELP = "a move is written as Nf3, exd5 or O-O, with the English letters K, Q, R, B and N"
_GAME_HELP = "a game is tags, or moves such as 1. e4 e5, or both"
_RESULT_HELP = "end each game with its result, or with *"

_RESTART = re.compile(RESTART)
_ANNOTATED_MOVE = words.MOVE + r"[!?]*+\s*+"
_ENDS_IN_MOVES = r"[0-9]\.++\s*+" + _ANNOTATED_MOVE + words.optional(_ANNOTATED_MOVE) + r"\Z"


def bad_pgn(message: str, span: Span, help: str | None = None, *related: Related) -> PositionError:
    """Make the error that rejects a game."""
    return PositionError(Diagnostic("bad-pgn", message, span, help=help, related=related))


def check(game: GameText, text: str) -> chess.Board:
    """Return the position before the first move, or raise the game's first error.

    `text` is the text that the game was parsed from. Missing moves are checked here, before the
    game is played. Otherwise they would often be reported as an illegal move later in the game.
    """
    if game.tag_pairs:
        _check_tags(game, text)
    else:
        _check_game_without_tags(game, text)
    for token in game.tokens:
        if token.kind == "junk" or token.kind in UNCLOSED:
            raise _unreadable_token_error(token)
    start = playing.make_start_board(game)
    _check_for_missing_moves(game, start)
    _check_game_without_moves(game)
    return start


def _check_tags(game: GameText, text: str) -> None:
    """Reject a malformed tag, an unsupported variant, or a missing starting position."""
    for _, value in game.tag_pairs:
        if value.kind == "bad_tag":
            at = Span(value.start, min(value.start + 1, len(text)))
            raise bad_pgn("this tag is malformed", at, _TAG_HELP)

    variant = variant_key(game.tag("Variant"))
    if variant not in VARIANTS:
        message = "only standard chess and Chess960 can be converted"
        raise bad_pgn(message, game.tags["Variant"].span)

    is_set_up = game.tag("SetUp") == "1"
    if "FEN" not in game.tags and (is_set_up or variant not in STANDARD):
        message = "this game has its own starting position, but no FEN tag"
        raise bad_pgn(message, game.tags["SetUp" if is_set_up else "Variant"].span)


def _check_game_without_moves(game: GameText) -> None:
    """Reject stray tags, which would otherwise be read as a game in the starting position.

    A game of only tags needs a FEN tag, or a Result tag together with Event, White or Black.
    """
    if game.moves or game.result or "FEN" in game.tags:
        return
    at = game.tag_pairs[-1].value.span
    if "Result" not in game.tags:
        raise bad_pgn("this game has neither moves nor a result", at)
    if game.tags.keys().isdisjoint(["Event", "White", "Black"]):
        message = "these tags have no moves, no players and no event"
        raise bad_pgn(message, at, "a game's tags come before its moves")


def _check_game_without_tags(game: GameText, text: str) -> None:
    """Reject prose and stray symbols, which would otherwise be read as a game with no tags.

    A game with no tags needs a move. If it has no move numbers and no result, a blank line among
    its moves is an error, because the moves may be two games.
    """
    tokens = [each for each in game.tokens if each.kind != "comment"]
    first = tokens[0] if tokens else game.result
    if first is None or first.kind in UNCLOSED:
        return
    has_numbers = any(each.kind == "number" for each in tokens)
    junk = [each for each in tokens if each.kind == "junk"]
    has_a_real_move = any(not re.match(words.NULL_MOVE, each.text) for each in game.moves)
    # Among numbered moves, junk gets its own message later.
    is_a_game = first.kind == "number" if junk else has_a_real_move
    if not is_a_game:
        at = junk[0] if junk else first
        raise bad_pgn("this is not a PGN game", at.span, _GAME_HELP)

    if not has_numbers and not game.result:
        blank_line = re.compile(words.LINE_BREAK + words.LINE_END)
        found = blank_line.search(text, first.start, tokens[-1].start)
        if found:
            raise bad_pgn("these moves may be one game or two", Span(*found.span()), _RESULT_HELP)


def _unreadable_token_error(token: Token) -> PositionError:
    """Make the error for a token that the grammar could not read."""
    if token.kind == "too_deep":
        message = f"these variations are nested deeper than the limit of {MAX_DEPTH:,}"
        return bad_pgn(message, token.opening)
    if token.kind == "unclosed":
        what = "comment" if token.text.startswith("{") else "variation"
        return bad_pgn(f"this {what} is never closed", token.opening)
    if token.text.startswith(")"):
        return bad_pgn("this ')' has no matching '('", token.opening)
    if re.fullmatch(words.RESULT, token.text):
        return bad_pgn("the moves continue after this result", token.span)
    if token.text[0].isalpha():
        return playing.bad_move(token, "is not a move", _MOVE_HELP)
    return bad_pgn(f"{quoted(token.text)} has no meaning here", token.span)


# Missing moves


class _Number(NamedTuple):
    """A move number, and how many half-moves were played before it.

    `lead` is how many half-moves the number is ahead of the moves. It is negative if it is behind.
    """

    token: Token
    played: int
    lead: int


def _check_for_missing_moves(game: GameText, start: chess.Board) -> None:
    """Reject a game if moves are missing, are inside a comment, or belong to another game.

    If a move is missing, the others may still be legal and produce a position that never occurred.
    So these checks apply to the whole game, whichever position is requested. A game is rejected in
    these cases:

    - Its first number is one ahead of its FEN tag (`_check_the_first_number`).
    - Its last move number is ahead of the moves played, as in ``1. e4 e5 3. Bc4``. Counting starts
      from 1, or from the first number if the game has a FEN tag. Numbers that are absent, that fall
      behind, or that jump ahead and then come back are accepted.
    - Its last move number is behind, because the numbers start again (`_check_restarts`).
    - A comment seems to contain its next moves, or the next game (`_check_comments`).
    - Its PlyCount tag is at least two half-moves too high, and it has no FEN tag. Some sites count
      one half-move too many, and real games with a FEN tag often have a wrong count.

    A game that only skips a number is rejected too, because it looks the same. Without any of this
    evidence, a game with missing moves is accepted. That can happen if it has no numbers, if only
    its last moves are missing, or if its first moves are missing and its numbers do not continue
    from its FEN tag. `check_captures` looks for one more sign after the moves are played, and
    `find_ambiguities` reports weaker evidence as notes.
    """
    has_fen = "FEN" in game.tags
    skipped = 0
    if has_fen:
        _check_the_first_number(game, start)
        skipped = _half_moves_skipped(game, start)
    last = next(_numbers_backwards(game, skipped), None)
    if last and last.lead > 0:
        raise _number_jump_error(game, skipped)
    if last and last.lead < 0:
        _check_restarts(game, skipped, start)
    _check_comments(game, skipped, start)

    if _ply_count_shortfall(game) > 1 and not has_fen:
        count = game.tags["PlyCount"]
        played = counted(len(game.moves), "half-move")
        message = f"moves are missing: the game has {played}, but PlyCount says {count.text}"
        raise bad_pgn(message, count.span, "add the moves, or delete the tag")


def check_captures(game: GameText, end: chess.Board) -> None:
    """Reject a game without move numbers if a move with an x captures nothing.

    In such a game, this is the only sign of missing moves. If the game has numbers, they have
    already shown that it is complete, so the x is only a typing error. `end` is the position after
    the last move.
    """
    if any(map(_has_digits, game.tokens)):
        return
    board = end.root()
    for token, move in zip(game.moves, end.move_stack, strict=True):
        if re.search("[x×:]", token.text) and not board.is_capture(move):
            reason = "captures nothing, so moves seem to be missing"
            raise playing.bad_move(token, reason, "add the missing moves, or delete the x")
        board.push(move)


def _has_digits(token: Token) -> bool:
    """Return whether a token is a move number with digits, and not only dots."""
    return token.kind == "number" and token.text[0].isdigit()


def _number_value(number: Token) -> int:
    """Return the value of a move number, or 0 if it is only dots."""
    return int(re.sub(r"\D", "", number.text) or 0)


def _is_black_number(number: Token) -> bool:
    """Return whether a move number is for black's move, as `3...` is."""
    return "…" in number.text or number.text.count(".") > 1


def _first_numbers(game: GameText) -> list[Token]:
    """Return the numbers that come before the first move. There is usually one."""
    opening = takewhile(lambda token: token.kind != "move", game.tokens)
    return [token for token in opening if token.kind == "number"]


def _check_the_first_number(game: GameText, start: chess.Board) -> None:
    """Reject a game whose first number is exactly one ahead of the move number in its FEN tag.

    For example, the tag is at move 7 and the game starts with ``8. e3``. The first move then seems
    to be missing. Any other first number is accepted.
    """
    numbers = _first_numbers(game)
    if numbers and game.moves and _number_value(numbers[0]) == start.fullmove_number + 1:
        first = numbers[0]
        position = f"the FEN tag is at move {start.fullmove_number}"
        message = f"moves are missing: {position}, but the first number is {quoted(first.text)}"
        help = "add the move, or correct the last number in the FEN tag"
        raise bad_pgn(message, first.span, help)


def _half_moves_skipped(game: GameText, start: chess.Board) -> int:
    """Count the half-moves that come before the position in a FEN tag.

    We count from the game's first move number, because many FENs have the move number 1 whatever
    the position is.
    """
    half_of_a_move = 1 if start.turn == chess.BLACK else 0
    played = half_of_a_move
    for token in game.tokens:
        if token.kind == "move":
            played += 1
        elif _has_digits(token):
            whole_moves = _number_value(token) - 1 - played // 2
            return 2 * whole_moves + half_of_a_move
    return half_of_a_move


def _numbers_backwards(game: GameText, skipped: int) -> Iterator[_Number]:
    """Yield the numbers from the last to the first. Usually only the last one is needed."""
    played = len(game.moves)
    for token in reversed(game.tokens):
        if token.kind == "move":
            played -= 1
        elif _has_digits(token):
            # 4 half-moves come before `3.`, and 5 before `3...`.
            claimed = 2 * (_number_value(token) - 1) + (1 if _is_black_number(token) else 0)
            yield _Number(token, played, claimed - skipped - played)


def _number_jump_error(game: GameText, skipped: int) -> PositionError:
    """Make the error for move numbers that are ahead of the moves.

    It is reported at the number from which they stay ahead. An earlier jump is only a typo.
    """
    numbers = _numbers_backwards(game, skipped)
    jump = next(numbers)
    last_good_number = 0
    for number in numbers:
        if number.lead <= 0:
            last_good_number = number.token.start
            break
        jump = number

    if jump.played == 0 and "FEN" not in game.tags:
        message = "the moves do not start at 1, and no FEN tag says where they start"
        return bad_pgn(message, jump.token.span)
    whole_moves, half = divmod(skipped + jump.played, 2)
    expected = f"{'black' if half else 'white'}'s move {whole_moves + 1}"
    message = f"moves are missing: expected {expected}, but found {quoted(jump.token.text)}"
    between = [each for each in game.comments if last_good_number < each.start < jump.token.start]
    suspects = [each for each in between if _find_hidden_moves(each)]
    related = [Related(each.opening, "they may be in this comment") for each in suspects[:1]]
    help = "add the moves, or correct the numbers from here on"
    return bad_pgn(message, jump.token.span, help, *related)


def _check_restarts(game: GameText, skipped: int, start: chess.Board) -> None:
    """Reject a move number 1 that starts another game, as in ``1. e4 e5 1. d4 d5``.

    The number is accepted if the moves after it are not legal from the game's starting position,
    since it is then a typo. It is also accepted after the number 0, or after only one half-move.
    This is not called if the numbers come back to the right count by the end of the game.
    """
    end = len(game.moves)
    for number, previous in pairwise(_numbers_backwards(game, skipped)):
        counts_from_zero = _number_value(previous.token) == 0
        if _number_value(number.token) != 1 or counts_from_zero or number.played < 2:
            continue
        its_moves = game.moves[number.played : end]
        if its_moves and playing.can_follow(start, its_moves):
            message = "the move numbers start again, so this seems to be another game"
            raise bad_pgn(message, number.token.span, _RESULT_HELP)
        end = number.played


def _check_comments(game: GameText, skipped: int, start: chess.Board) -> None:
    """Reject a comment that seems to contain the game's next moves, or the next game's start.

    Any { } comment is rejected if a line in it starts with ``1.`` and a { follows in the same
    comment. Its } was then forgotten before the next game.

    The other two cases apply only to comments between the last move number and the result. If an
    earlier comment hides moves, the later numbers show it.

    - The } was forgotten, as in ``1. e4 e5 {open Nf3 {ok}``. The comment has moves directly before
      an inner {, and one of its moves is legal as the next move. A comment with no { is accepted.
    - A ; was used as a separator, as in ``1. e4 e5; 2. Nf3 Nc6``. Only moves follow it, and the
      first is legal as the next move. The comment is accepted if it has other words too, if it
      starts with an earlier move number, or if the game has a FEN tag and no moves.
    """
    for comment in game.comments:
        if _RESTART.search(_text_before_inner_brace(comment)):
            raise _hidden_text_error(comment, "the start of the next game")

    suspects = {
        each: hidden for each in _last_comments(game) if (hidden := _find_hidden_moves(each))
    }
    if not suspects:
        return
    board = start.copy()
    for token in game.tokens:
        if token.kind == "move":
            playing.play(board, [token])
        elif token in suspects and _may_follow(board, skipped, token, suspects[token]):
            # A puzzle with no moves may have its solution in a comment, and that comment is kept.
            is_a_solution = token.text.startswith(";") and "FEN" in game.tags and not game.moves
            if not is_a_solution:
                raise _hidden_text_error(token, "the game's next moves")


def _last_comments(game: GameText) -> list[Token]:
    """Return the comments between the last move number and the game's result."""
    last_number = next(filter(_has_digits, reversed(game.tokens)), None)
    comments = [each for each in game.comments if not last_number or each.start > last_number.start]
    return [each for each in comments if not game.result or each.start < game.result.start]


def _text_before_inner_brace(comment: Token) -> str:
    """Return the text of a comment up to the last { inside it, or "" if there is none."""
    return comment.text[1:].rpartition("{")[0] if comment.text.startswith("{") else ""


def _find_hidden_moves(comment: Token) -> list[Token]:
    """Return the moves and numbers in a comment, if they seem to be in it by mistake.

    They do if moves come directly before a { inside the comment, or if only moves follow a ;.
    """
    if comment.text.startswith(";"):
        text = re.sub(r"\{[^{}]*\}", " ", comment.text[1:]).partition(";")[0]
        found = _split_words(text)
        is_movetext = all(each.kind != "junk" for each in found)
    else:
        found = _split_words(_text_before_inner_brace(comment))
        is_movetext = bool(found) and found[-1].kind != "junk"
    if not is_movetext:
        return []
    return [each for each in found if each.kind == "move" or _has_digits(each)]


def _split_words(text: str) -> list[Token]:
    """Split a comment's text into tokens. Prose becomes junk. Brackets and results are skipped."""
    parts = re.split(rf"[{words.BLANKS}(){{}};]", text)
    parts = [part for part in parts if part and not re.fullmatch(words.RESULT, part)]
    return [make_token(found) for part in parts for found in re.finditer(words.WORD, part)]


def _may_follow(board: chess.Board, skipped: int, comment: Token, hidden: list[Token]) -> bool:
    """Return whether the words of a comment may be the moves that follow this position."""
    moves = [each for each in hidden if each.kind == "move"]
    if comment.text.startswith("{"):
        # The prose may mention other moves before the missing }, so any one legal move is enough.
        different_moves = {move.text: move for move in moves}.values()
        return any(playing.can_follow(board, [move]) for move in different_moves)
    first = hidden[0]
    whole_moves_played = (skipped + len(board.move_stack)) // 2
    # An earlier number marks an alternative to a move that was played.
    if first.kind == "number" and _number_value(first) <= whole_moves_played:
        return False
    return bool(moves) and playing.can_follow(board, moves[:1])


def _hidden_text_error(comment: Token, what: str) -> PositionError:
    help = "is its } missing?"
    if comment.text.startswith(";"):
        help = "a ; makes the rest of its line a comment; delete it, or put a real comment in { }"
    return bad_pgn(f"this comment seems to contain {what}", comment.opening, help)


def _ply_count_shortfall(game: GameText) -> int:
    """Return how many half-moves fewer a game has than its PlyCount tag declares.

    The result is 0 if the last move ends in #, because no move can follow a checkmate. It is also 0
    for a FEN tag with no moves. We write positions that way, and such a position keeps the tags of
    the game that it came from.
    """
    count = game.tag("PlyCount")
    if not re.fullmatch("[0-9]{1,9}", count):
        return 0
    is_complete = game.moves[-1].text.endswith("#") if game.moves else "FEN" in game.tags
    return 0 if is_complete else max(0, int(count) - len(game.moves))


# Ambiguities: places where a game could be read in two ways


def reinterpret_forfeit(game: GameText) -> GameText:
    """Treat the last word as the game's result, if it is a forfeit that looks like a move.

    A double forfeit is written 0-0, like castling. A forfeit may be written --+, like a null move.
    This applies only if the game has no other result and the word has no move number directly
    before it. The word must also equal the Result tag, or be a 0-0 where white's number should be.
    """
    if game.result:
        return game
    line = [each for each in game.tokens if each.kind in ("move", "number", "junk")]
    if not line or (len(line) > 1 and line[-2].kind == "number"):
        return game
    last = line[-1]
    is_not_castling = re.fullmatch(words.ZERO_ZERO, last.text) and _needs_a_number(line[:-1])
    if last.text != game.tag("Result") and not is_not_castling:
        return game
    return GameText(game.tag_pairs, [each for each in game.tokens if each is not last], last)


def _needs_a_number(line: list[Token]) -> bool:
    """Return whether the next move after these tokens would be white's, and so needs a number."""
    kinds = [each.kind for each in line]
    is_after_blacks_number = kinds[-2:] == ["number", "move"] and _is_black_number(line[-2])
    return not line or kinds[-3:] == ["number", "move", "move"] or is_after_blacks_number


def choose_result(
    in_the_tag: str, marker_token: Token, end: chess.Board
) -> tuple[str, list[Diagnostic]]:
    """Choose between the Result tag and the result after the moves, with a note if they disagree.

    If one of them is missing or unknown, the other is used. If they disagree, the tag is kept.
    There are two exceptions: the tag is not one of the standard's results, or the final position
    `end` is a checkmate that confirms the other result.
    """
    tag = standard_result(in_the_tag)
    marker = standard_result(marker_token.text.strip("()"))
    if tag == "*":
        return marker, []
    if marker in ("*", tag):
        return in_the_tag, []
    is_confirmed = end.is_checkmate() and end.result() == marker
    chosen = marker if is_confirmed or tag not in words.RESULTS else in_the_tag
    first = f"the Result tag says {quoted(in_the_tag)}"
    second = f"the moves end in {quoted(marker_token.text)}"
    return chosen, [make_note(marker_token, f"{first}, but {second}; {quoted(chosen)} is kept")]


def find_ambiguities(game: GameText, end: chess.Board, result: str) -> Iterator[Diagnostic]:
    """Yield a note for each place where a valid game may not say what its writer meant.

    `end` is the position after the last move, and `result` is the game's result in any spelling.
    """
    if "FEN" in game.tags and game.moves:
        yield from _find_start_ambiguities(game, end.root())
    for token, following in pairwise(game.tokens):
        if token.text == "N" and re.match("[a-h][1-8]", following.text):
            yield make_note(token, "this N is read as an annotation (novelty), not as a knight")

    # This evidence of missing moves is too weak to reject a game.
    for comment in _last_comments(game):
        if comment.text.startswith("{") and "{" in comment.text[1:]:
            yield make_note(comment, "a comment has a { in it; if its } is missing, moves are lost")
        elif comment.text.startswith(";") and re.search(_ENDS_IN_MOVES, comment.text):
            yield make_note(comment, "the moves at the end of this comment are not played")
    is_checkmate = end.is_checkmate()
    if game.moves and game.moves[-1].text.endswith("#") and not is_checkmate:
        yield make_note(game.moves[-1], "this move is not checkmate, so moves may be missing")
    if game.moves and is_checkmate and standard_result(result) not in ("*", end.result()):
        yield make_note(game.moves[-1], f"this is checkmate, but the result is not {end.result()}")
    if game.moves and game.tokens[-1].kind == "number":
        yield make_note(game.tokens[-1], "this number has no move after it, so one may be missing")
    if _ply_count_shortfall(game):
        message = "the game has fewer half-moves than its PlyCount tag says"
        yield make_note(game.tags["PlyCount"], message)


def _find_start_ambiguities(game: GameText, start: chess.Board) -> Iterator[Diagnostic]:
    """Compare the first move and its number with the position in the FEN tag."""
    first_move = game.moves[0]
    numbers = _first_numbers(game)
    if any(map(_is_black_number, numbers)) and start.turn == chess.WHITE:
        yield make_note(first_move, "this move is numbered as black's, but is played as white's")
    elif re.match(words.NULL_MOVE, first_move.text) and start.turn == chess.BLACK:
        yield make_note(first_move, "this null move is played as black's, so white moves next")

    first_number = max(map(_number_value, numbers), default=0)
    in_the_tag = start.fullmove_number
    # Many FENs have the move number 1 whatever the position.
    if first_number > in_the_tag > 1:
        message = f"the FEN tag is at move {in_the_tag}, so moves may be missing before this one"
        yield make_note(first_move, message)


def make_note(token: Token, message: str) -> Diagnostic:
    """Make a note about an ambiguity at a token."""
    return Diagnostic("bad-pgn", message, token.span, "note")
