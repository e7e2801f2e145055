"""A chunk with a sub-grammar and a rule: the moves that solve a puzzle, as in MOV09d3c3,a6a5."""

from collections.abc import Iterator
from dataclasses import dataclass

from shakki_grammar import SHAKKI, ChessFile, ChunkType, Diagnostic, Player
from shakki_grammar.combinators import coded, regex, seq, string


@dataclass(frozen=True)
class Move:
    origin: str
    target: str


@dataclass(frozen=True)
class Moves:
    moves: tuple[Move, ...]


square = coded(
    regex("[a-h][1-8]").desc("a square"),
    "bad-move",
    "{found} is not a square",
    "a move is two squares: e2e4",
    width=2,
)
move = seq(square, square).combine(Move)
moves = move.sep_by(string(","), min=1).map(tuple).map(Moves)


def describe(line: Moves) -> str:
    return f"{len(line.moves)} moves, from {line.moves[0].origin} to {line.moves[-1].target}"


MOVES = ChunkType("MOV", Moves, moves, describe=describe, long=True)


def every_move_has_a_piece(file: ChessFile) -> Iterator[Diagnostic]:
    players = file.chunks_of(Player)
    if len(players) != 2:  # that has its own message, and leaves the position unknown
        return
    for chunk in file.chunks_of(Moves):
        occupied = {square for player in players for square in player.value.pieces}
        for number, step in enumerate(chunk.value.moves):
            if step.origin not in occupied:
                start = len("e2e4,") * number
                span = file.span_in(chunk, start, start + 2)
                yield Diagnostic("empty-origin", f"there is no piece on {step.origin}", span)
                break
            occupied = occupied - {step.origin} | {step.target}


grammar = SHAKKI.with_chunk(MOVES).with_rule(every_move_has_a_piece)
