"""`Game`: a tree that passed the checker, and the ways to make and edit one."""

from __future__ import annotations

import datetime
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import TypeVar

from . import checker
from .boards import ChessBoard, svg
from .chunk_type import ChunkType
from .diagnostics import CorruptedChessFileError, Diagnostic, Source, UnwritableError
from .grammars import CMT, SHAKKI, Grammar, player_type
from .pieces import Color, Piece, Square, choose
from .placement import read_placement
from .syntax import ChessFile, Chunk, Comment, Date, Dialect, Player
from .writer import assemble

T = TypeVar("T")

VERSION = 12  # the specification's own


@dataclass(frozen=True, slots=True, repr=False)
class Game:
    """A sound record, from `load`, `check` or `Game.new`. An edit gives a new game and leaves all else as it was.

    >>> game = Game.new("Aino", "Eero", "4k3/8/8/8/8/8/4P3/4K3").move("e2", "e4").rename("black", "Väinö")
    >>> game.black.name, game.board.fen()
    ('Väinö', '4k3/8/8/8/4P3/8/8/4K3')
    """

    tree: ChessFile
    white: Player = field(compare=False)
    black: Player = field(compare=False)
    board: ChessBoard = field(compare=False)
    warnings: tuple[Diagnostic, ...] = field(compare=False)

    @staticmethod
    def new(
        white: str,
        black: str,
        placement: str | Mapping[Square, Piece] | None = None,
        *,
        date: Date | datetime.date | None = None,
        version: int = VERSION,
        grammar: Grammar = SHAKKI,
    ) -> Game:
        """A game of FEN's piece placement, or of a mapping. By default, the starting position, dated today."""
        pieces = read_placement(placement) if isinstance(placement, str) else placement
        chunks = player_chunks(grammar.dialect, white, black, ChessBoard() if pieces is None else pieces)
        return build(grammar.dialect, version, date or datetime.date.today(), chunks)

    @property
    def version(self) -> int:
        return self.tree.version

    @property
    def date(self) -> Date:
        return self.tree.date

    @property
    def comments(self) -> tuple[str, ...]:
        return tuple(chunk.data for chunk in self.tree.chunks if chunk.tag == CMT.tag)

    def find(self, kind: type[T] | ChunkType[T]) -> T | None:
        """The first of `find_all`, if any."""
        return next(iter(self.find_all(kind)), None)

    def find_all(self, kind: type[T] | ChunkType[T]) -> tuple[T, ...]:
        """The values of a class that the grammar read; or those of a chunk type, whatever the grammar was."""
        if not isinstance(kind, ChunkType):
            return tuple(chunk.value for chunk in self.tree.chunks_of(kind))
        values = []
        for chunk in self.tree.chunks:
            if chunk.tag == kind.tag:
                if isinstance(value := kind.read(chunk.data), Diagnostic):
                    fault = replace(value, span=value.span.shifted(chunk.span.start))
                    raise CorruptedChessFileError(Source(self.tree.source).locate([fault]))
                values.append(value)
        return tuple(values)

    def put(self, square: Square, piece: Piece, *, replace: bool = False) -> Game:
        """With `piece` on `square`. A piece that is already there is an error, unless `replace` is true."""
        owner = (game := self._vacate(square, replace))._player(_piece(piece).color)
        return game._with_player(owner, placements=(*owner.placements, (square, piece)))

    def move(self, origin: Square, target: Square, *, replace: bool = False) -> Game:
        """With a piece moved, by no rule of chess. `replace` allows a capture. An empty origin is a `KeyError`."""
        color = self.board[origin].color
        owner = (game := self if target == origin else self._vacate(target, replace))._player(color)
        return game._with_player(owner, placements=[(target if s == origin else s, p) for s, p in owner.placements])

    def remove(self, square: Square) -> Game:
        """Without the piece on `square`. An empty square is a `KeyError`."""
        owner = self._player(self.board[square].color)
        return self._with_player(owner, placements=[placed for placed in owner.placements if placed[0] != square])

    def rename(self, color: Color | str, name: str) -> Game:
        owner = self._player(choose(Color, color))
        return self._with_player(replace(owner, name=name), owner.placements)

    def with_date(self, date: Date | datetime.date) -> Game:
        return build(self.tree.dialect, self.version, date, self.tree.chunks)

    def add_comment(self, text: str) -> Game:
        return self.add(CMT, Comment(text))

    def add(self, chunk_type: ChunkType[T], value: T) -> Game:
        """With one more chunk, after the others."""
        return self._with_chunks([*self.tree.chunks, chunk_type.chunk(value)])

    def replace(self, chunk_type: ChunkType[T], value: T) -> Game:
        """With `value` in the first chunk of this tag, or in a new one if there is none."""
        chunks = list(self.tree.chunks)
        index = next((n for n, chunk in enumerate(chunks) if chunk.tag == chunk_type.tag), len(chunks))
        chunks[index : index + 1] = [chunk_type.chunk(value)]
        return self._with_chunks(chunks)

    def without(self, chunk_type: ChunkType[T]) -> Game:
        """Without any chunk of this tag."""
        return self._with_chunks(chunk for chunk in self.tree.chunks if chunk.tag != chunk_type.tag)

    def svg(self, *, flip: bool = False) -> str:
        """A picture of the board with the players' names."""
        return svg.draw(self.board, self.board.size, flip=flip, names=(self.white.name, self.black.name))

    def _repr_svg_(self) -> str:
        return self.svg()

    def __repr__(self) -> str:
        return f"<Game {self.white.name!r} against {self.black.name!r}, {self.date}, {self.board.fen()}>"

    def _player(self, color: Color) -> Player:
        return self.white if color is Color.WHITE else self.black

    def _vacate(self, square: Square, allowed: bool) -> Game:
        if square not in self.board:
            return self
        if not allowed:
            raise UnwritableError(f"{square} is taken by a {self.board[square].kind.value}; pass replace=True")
        return self.remove(square)

    def _with_player(self, player: Player, placements: Iterable[tuple[Square, Piece]]) -> Game:
        old = self._player(player.color)
        new = player_type(self.tree.dialect).chunk(Player(player.color, player.name, tuple(placements)))
        return self._with_chunks(new if chunk.value is old else chunk for chunk in self.tree.chunks)

    def _with_chunks(self, chunks: Iterable[Chunk[object]]) -> Game:
        return build(self.tree.dialect, self.version, self.date, chunks)


def game_of(tree: ChessFile, warnings: tuple[Diagnostic, ...]) -> Game:
    """The game of a tree in which the checker found no error."""
    first, second = [chunk.value for chunk in tree.chunks if isinstance(chunk.value, Player) and chunk.tag == "PLR"]
    white, black = (first, second) if first.color is Color.WHITE else (second, first)
    return Game(tree, white, black, ChessBoard(first.placements + second.placements), warnings)


def player_chunks(dialect: Dialect, white: str, black: str, pieces: Mapping[Square, Piece]) -> list[Chunk[Player]]:
    players = (
        Player(color, name, tuple(placed for placed in pieces.items() if _piece(placed[1]).color is color))
        for color, name in ((Color.WHITE, white), (Color.BLACK, black))
    )
    return [player_type(dialect).chunk(player) for player in players]


def build(dialect: Dialect, version: int, date: Date | datetime.date, chunks: Iterable[Chunk[object]]) -> Game:
    """The game of these parts, or `UnwritableError` if its file would not load."""
    tree = assemble(dialect, version, Date(date.day, date.month, date.year), chunks)
    diagnostics = checker.apply(checker.RULES, tree)
    for diagnostic in diagnostics:
        if diagnostic.severity == "error":
            raise UnwritableError(diagnostic.message)
    return game_of(tree, Source(tree.source).locate(diagnostics) if diagnostics else ())


def translate(game: Game, dialect: Dialect) -> Game:
    """The same game in another dialect's letters."""
    if dialect == game.tree.dialect:
        return game
    write = player_type(dialect).chunk
    chunks = (write(c.value) if isinstance(c.value, Player) and c.tag == "PLR" else c for c in game.tree.chunks)
    return build(dialect, game.version, game.date, chunks)


def _piece(piece: Piece) -> Piece:
    if not isinstance(piece, Piece):
        raise TypeError(f"expected a Piece from create_piece, not {piece!r}")
    return piece
