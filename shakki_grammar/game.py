"""`Game`: a tree that has passed the checker, and the ways to make and edit one."""

from __future__ import annotations

import dataclasses
import datetime
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from copy import deepcopy
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby
from types import UnionType
from typing import TypeVar, cast

from .boards import ChessBoard
from .boards.placement import read_placement
from .checker import check_format
from .combinators.comparing import agree
from .diagnostics import (
    CorruptedChessFileError,
    Diagnostic,
    Source,
    UnwritableError,
    errors_in,
    require,
)
from .extension import long_values
from .extension.chunk_types import AnyChunkType, ChunkType, require_tag
from .extension.grammars import SHAKKI, Grammar, require_grammar
from .extension.long_values import comment_chunk
from .extension.overrides import uses_overridable_rules
from .extension.players import (
    as_plain,
    extras_of,
    player_chunk,
    player_chunks,
    with_name_and_pieces,
)
from .pieces import Color, Piece, Square, choose
from .plus_chunks import (
    FULL_NAME,
    PLUS_TYPES,
    STATE,
    FullName,
    State,
    is_full_name_of,
    known_types,
    named_player_chunks,
)
from .syntax import UNKNOWN, ChessFile, Chunk, Comment, Date, Player, Unknown, is_player

T = TypeVar("T")

VERSION = 12
"""The version of new records. It is the one in the course's own specification."""

_NO_GRAMMAR = (
    "this game does not have the grammar that it was written in, since its pickle could not hold "
    "that; give it back with shakki_grammar.check(game.tree, grammar=...)"
)


@dataclass(frozen=True, slots=True, repr=False)
class Game:
    """A valid record, from `load`, `check` or `Game.new`.

    An edit returns a new game, in which everything else in the record is as it was.

    >>> game = Game.new("Aino", "Eero", "4k3/8/8/8/8/8/4P3/4K3")
    >>> game = game.move("e2", "e4").rename("black", "Väinö")
    >>> game.black.name, game.board.fen()
    ('Väinö', '4k3/8/8/8/4P3/8/8/4K3')
    """

    tree: ChessFile
    white: Player = field(compare=False)
    black: Player = field(compare=False)
    board: ChessBoard = field(compare=False)
    warnings: tuple[Diagnostic, ...] = field(compare=False)
    # This is `None` after a pickle that could not hold the grammar.
    _grammar: Grammar | None = field(compare=False)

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
        """Make a game from FEN's piece placement, or from a mapping of square to piece.

        By default it has the starting position with its castling rights, and is dated today.
        """
        require_grammar(grammar)
        if placement is None:
            game = Game.new(white, black, ChessBoard(), date=date, version=version, grammar=grammar)
            return game.add(STATE, State(castling="KQkq"))
        if isinstance(placement, str):
            placement = read_placement(placement)
        require(placement, Mapping, "FEN's piece placement, or a mapping of square to piece")
        for piece in placement.values():
            _require_piece(piece)
        chunks = [*player_chunks(grammar, white, black, placement), *grammar.default_chunks()]
        return build(grammar, version, date or datetime.date.today(), chunks)

    @property
    def version(self) -> int:
        """The version in the record's header."""
        return self.tree.version

    @property
    def date(self) -> Date:
        """The date on which the record was saved."""
        return self.tree.date

    @property
    def comments(self) -> tuple[str, ...]:
        """The text of each comment, in order."""
        comments = long_values.comment_parts(self.tree.chunks)
        return tuple("".join(map(_text_of, parts)) for parts in comments)

    def find(self, kind: type[T] | ChunkType[T]) -> T | None:
        """Return the first value that `find_all` would, or `None`."""
        values = self.find_all(kind)
        return values[0] if values else None

    def find_all(self, kind: type[T] | ChunkType[T]) -> tuple[T, ...]:
        """Return the values of a class, or of a chunk type, in order.

        A class finds what the grammar has read, and the values of the library's own + chunks. A
        chunk type parses its own chunks, so it also works on a game that was loaded without it.
        Data that does not parse raises `CorruptedChessFileError`.
        """
        if isinstance(kind, ChunkType):
            own = self._version_of(kind)
            return tuple(self._read(own, place) for place in self._runs(kind))

        require(kind, (type, UnionType, tuple), "a ChunkType, or the class of its values")
        values = self._stored_values()
        for chunk_type, place in self._unread_plus_chunks(kind):
            values[place.start] = self._read(self._version_of(chunk_type), place)
        return tuple(_unshared(value) for value in values.values() if isinstance(value, kind))

    def put(self, square: Square, piece: Piece, *, replace: bool = False) -> Game:
        """Put `piece` on `square`. A piece that is there already is an error, unless `replace`."""
        game = self._vacate(square, replace)
        _require_piece(piece)
        owner = game._player(piece.color)
        placements = [*owner.placements, (square, piece)]
        return game._with_player(owner.color, owner.name, placements)

    def move(self, origin: Square, target: Square, *, replace: bool = False) -> Game:
        """Move a piece, by no rule of chess. `replace` allows a capture.

        An empty origin is a `KeyError`.
        """
        color = self.board[origin].color
        game = self if target == origin else self._vacate(target, replace)
        owner = game._player(color)
        placements = [
            (target if square == origin else square, piece) for square, piece in owner.placements
        ]
        return game._with_player(color, owner.name, placements)

    def remove(self, square: Square) -> Game:
        """Remove the piece on `square`. An empty square is a `KeyError`."""
        owner = self._player(self.board[square].color)
        placements = [(other, piece) for other, piece in owner.placements if other != square]
        return self._with_player(owner.color, owner.name, placements)

    def rename(self, color: Color | str, name: str) -> Game:
        """Rename the player of this color, and take the old name out of the other chunks."""
        owner = self._player(choose(Color, color))
        chunk = self._player_chunk(owner.color, name, owner.placements)
        return self._without_old_names({owner.color: name})._with_player_as(owner.color, [chunk])

    def with_date(self, date: Date | datetime.date) -> Game:
        """Change the date."""
        return build(self._grammar_for_edits(), self.version, date, self.tree.chunks)

    def add_comment(self, text: str) -> Game:
        """Add a comment of any length after the other chunks."""
        require(text, str, "a comment's text")
        return self._with_chunks([*self.tree.chunks, *self._comment_chunks(text)])

    def add(self, chunk_type: ChunkType[T], value: T) -> Game:
        """Add `value` after the other chunks.

        A game has only one state of play, and a player only one full name, so those are replaced.
        """
        require(chunk_type, ChunkType, "a ChunkType, and then its value")
        if chunk_type.type in (State, FullName):
            return self.replace(chunk_type, value)
        return self._with_value(chunk_type, value, None)

    def replace(self, chunk_type: ChunkType[T], value: T) -> Game:
        """Put `value` in the place of the first value of this type, or add it if there is none.

        A player or a full name takes the place of the one of the same color.
        """
        require(chunk_type, ChunkType, "a ChunkType, and then its value")
        if chunk_type.tag == "PLR" and isinstance(value, Player):
            is_renamed = value.name != self._player(value.color).name
            game = self._without_old_names({value.color: value.name}) if is_renamed else self
            at = game._index_of(value.color)
            return game._with_value(chunk_type, value, slice(at, at + 1))
        if chunk_type.tag == FULL_NAME.tag and isinstance(value, FullName):
            return self._with_full_names({value.color: value.text})
        return self._with_value(chunk_type, value, next(self._runs(chunk_type), None))

    def without(self, chunk_type: ChunkType[T] | type[T] | str) -> Game:
        """Remove every chunk of a chunk type, of a tag, or whose value is of a class."""
        if isinstance(chunk_type, ChunkType):
            tags = {chunk_type.tag}
        elif isinstance(chunk_type, str):
            require_tag(chunk_type)
            tags = {chunk_type}
        else:
            require(chunk_type, type, "a ChunkType, a tag or a class")
            values = self._stored_values()
            found = [at for at, value in values.items() if isinstance(value, chunk_type)]
            # These are not parsed, so that a chunk with bad data can be removed too.
            found += [place.start for _, place in self._unread_plus_chunks(chunk_type)]
            tags = {self.tree.chunks[at].tag for at in found}
        if "CMT" in tags:
            tags.add(long_values.JOINT.tag)
        chunks = self._chunks_except(lambda chunk: chunk.tag in tags)
        return build(self._grammar_for_edits(), self.version, self.date, chunks, removed=tags)

    def svg(self, *, flip: bool = False) -> str:
        """Draw the board and the players' names as SVG. `flip` shows it from black's side."""
        from .boards import svg  # Few programs draw, so this is imported only when one does.

        names = (self.white.name, self.black.name)
        return svg.draw(self.board, self.board.size, flip=flip, names=names)

    def _repr_svg_(self) -> str:
        # Jupyter shows what a method of this name gives.
        return self.svg()

    def __repr__(self) -> str:
        players = f"{self.white.name!r} against {self.black.name!r}"
        return f"<Game {players}, {self.date}, {self.board.fen()}>"

    def __reduce__(self) -> tuple[type[Game], tuple[object, ...]]:
        grammar = self._grammar if self._grammar and self._grammar.can_be_pickled else None
        return Game, (self.tree, self.white, self.black, self.board, self.warnings, grammar)

    # Without these two, a copy would be made as a pickle is, and might lose the grammar.

    def __copy__(self) -> Game:
        return dataclasses.replace(self)

    def __deepcopy__(self, memo: dict[int, object]) -> Game:
        return game_of(deepcopy(self.tree, memo), self.warnings, self._grammar)

    def _grammar_for_edits(self) -> Grammar:
        if self._grammar is None:
            raise UnwritableError(_NO_GRAMMAR)
        return self._grammar

    def _index_of(self, color: Color) -> int:
        chunks = enumerate(self.tree.chunks)
        return next(at for at, each in chunks if is_player(each) and each.value.color is color)

    def _runs(self, chunk_type: ChunkType[T]) -> Iterator[long_values.Place]:
        return chunk_type.runs(self.tree.chunks)

    def _version_of(self, chunk_type: ChunkType[T]) -> ChunkType[T]:
        return self._grammar.version_of(chunk_type) if self._grammar else chunk_type

    def _read(self, chunk_type: ChunkType[T], place: long_values.Place) -> T:
        run = self.tree.chunks[place]
        if self._grammar is None and uses_overridable_rules(chunk_type.parser):
            # We cannot know what the grammar made of those rules, but it may have read the value.
            stored = run[0].value
            if isinstance(stored, Unknown) or not chunk_type.holds(stored):
                raise UnwritableError(_NO_GRAMMAR)
            return cast("T", stored)  # `holds` has just checked its class.
        value = chunk_type.read_run(run)
        if isinstance(value, Diagnostic):
            raise CorruptedChessFileError(Source(self.tree.source).locate([value]))
        return value

    def _stored_values(self) -> dict[int, object]:
        """Return each chunk's value by its index. A +CC chunk only joins others, and has none."""
        chunks = enumerate(self.tree.chunks)
        return {at: chunk.value for at, chunk in chunks if chunk != long_values.JOINT}

    def _unread_plus_chunks(
        self, kind: type[T]
    ) -> Iterator[tuple[AnyChunkType, long_values.Place]]:
        """Yield the type and the place of each + value of this class that is not parsed yet.

        A new game has the values that were put in it, but a load leaves the + chunks unparsed.
        """
        for chunk_type in PLUS_TYPES.values():
            if chunk_type.tag == long_values.JOINT.tag or not _is_subclass(chunk_type.type, kind):
                continue
            for place in self._runs(chunk_type):
                if self.tree.chunks[place.start].value is UNKNOWN:
                    yield chunk_type, place

    def _player(self, color: Color) -> Player:
        return self.white if color is Color.WHITE else self.black

    def _vacate(self, square: Square, may_remove: bool) -> Game:
        if square not in self.board:
            return self
        if not may_remove:
            kind = self.board[square].kind
            raise UnwritableError(f"{square} is taken by a {kind.value}; pass replace=True")
        return self.remove(square)

    def _with_player(
        self, color: Color, name: str, placements: Iterable[tuple[Square, Piece]]
    ) -> Game:
        return self._with_player_as(color, [self._player_chunk(color, name, placements)])

    def _with_player_as(self, color: Color, chunks: Iterable[Chunk[object]]) -> Game:
        """Put these chunks in the place of a player's chunk."""
        at = self._index_of(color)
        return self._with_chunks([*self.tree.chunks[:at], *chunks, *self.tree.chunks[at + 1 :]])

    def _player_chunk(
        self, color: Color, name: str, placements: Iterable[tuple[Square, Piece]]
    ) -> Chunk[Player]:
        grammar = self._grammar_for_edits()
        return player_chunk(grammar, with_name_and_pieces(self._player(color), name, placements))

    def _with_full_names(self, names: Mapping[Color, str]) -> Game:
        """Rename players to names of any length."""
        game = self._without_old_names(names)
        for color, name in names.items():
            placements = game._player(color).placements
            with_name = partial(game._player_chunk, color, placements=placements)
            game = game._with_player_as(color, named_player_chunks(color, name, with_name))
        return game

    def _without_old_names(self, names: Mapping[Color, str]) -> Game:
        """Prepare the other chunks for the players who are about to get these names."""
        from . import renaming  # Few programs rename, so this is imported only when one does.

        for name in names.values():
            require(name, str, "a player's name")
        new_names = renaming.replacements(self.tree.chunks, (self.white, self.black), names)
        chunks = self._chunks_except(lambda chunk: any(is_full_name_of(c, chunk) for c in names))
        chunks = renaming.in_comments(chunks, new_names, self._comment_chunks)
        return self._with_chunks(renaming.in_plus_chunks(chunks, new_names))

    def _comment_chunks(self, text: str) -> list[Chunk[object]]:
        return comment_chunks(self._grammar_for_edits(), text)

    def _chunks_except(self, is_removed: Callable[[Chunk[object]], bool]) -> list[Chunk[object]]:
        """Return the other chunks, so that no two values become one."""
        stretches = groupby(self.tree.chunks, is_removed)
        kept = [list(chunks) for is_gone, chunks in stretches if not is_gone]
        types = known_types(self._grammar_for_edits())
        is_long = {tag: each.long for tag, each in types.items()}
        return long_values.joined(kept, is_long)

    def _with_value(
        self, chunk_type: ChunkType[T], value: T, place: long_values.Place | None
    ) -> Game:
        """Write a value in the place of some chunks, or with no place, after all of them."""
        grammar = self._grammar_for_edits()
        own = grammar.version_of(chunk_type)
        if own.computed or any(each.tag == own.tag for each in grammar.computed_types):
            raise UnwritableError(
                f"{own.tag} is computed, so it cannot be given a value; "
                "any edit adds it in a grammar that has it, and so does dumps(game, grammar=...)"
            )
        chunks = list(self.tree.chunks)
        if place:
            chunks[place] = own.write_run(value)
        elif own.long:
            chunks = long_values.joined([chunks, own.write_run(value)], {own.tag: own.long})
        else:
            chunks += own.write_run(value)

        known = grammar.chunk_types.get(own.tag)
        if known is None:
            # Otherwise a search by class would find the new value, and miss the older ones.
            if any(each.tag == own.tag and each.value is UNKNOWN for each in chunks):
                chunks = _reread(own, chunks) or chunks
        elif known is not own and not _can_load(known, chunks):
            # The grammar cannot read what we wrote, so the new type takes over the tag.
            as_read = _reread(own, chunks)
            if as_read is None:
                raise UnwritableError(
                    f"this game has a {own.tag} chunk that this chunk type does not read, so no "
                    "grammar could load it; load the game with your grammar, or convert it with "
                    "dumps(game, grammar=...)"
                )
            grammar = grammar.with_chunk(chunk_type, replace=True)
            chunks = as_read
        return build(grammar, self.version, self.date, chunks)

    def _with_chunks(self, chunks: Iterable[Chunk[object]]) -> Game:
        return build(self._grammar_for_edits(), self.version, self.date, chunks)


def game_of(tree: ChessFile, warnings: tuple[Diagnostic, ...], grammar: Grammar | None) -> Game:
    """Make the game of a tree in which the checker has found no error."""
    first, second = [chunk.value for chunk in filter(is_player, tree.chunks)]
    board = ChessBoard(first.placements + second.placements)
    if first.color is Color.WHITE:
        return Game(tree, first, second, board, warnings, grammar)
    return Game(tree, second, first, board, warnings, grammar)


def build(
    grammar: Grammar,
    version: int,
    date: Date | datetime.date,
    chunks: Iterable[Chunk[object]],
    removed: Container[str] = (),
) -> Game:
    """Make a game of these parts, or raise `UnwritableError` if its record would not load.

    It gets each computed chunk, unless the user has just `removed` that tag.
    """
    require(date, (Date, datetime.date), "a Date or a datetime.date")
    tree = grammar.assemble(version, Date(date.day, date.month, date.year), chunks)
    if grammar.computed_types:
        tree = grammar.with_computed_chunks(tree, removed)
    diagnostics = check_format(tree, grammar.spelling)
    if not diagnostics:
        return game_of(tree, (), grammar)
    errors = errors_in(diagnostics)
    if errors:
        raise UnwritableError(errors[0].message)
    return game_of(tree, Source(tree.source).locate(diagnostics), grammar)


def require_game(value: object) -> None:
    """Raise `TypeError` unless `value` is a `Game`."""
    require(value, Game, "one Game (dump_all writes many, and check makes one of a tree)")


def _can_load(chunk_type: AnyChunkType, chunks: list[Chunk[object]]) -> bool:
    """Tell whether a type reads all its chunks. A player is edited, so it must be read as it is."""
    for place in chunk_type.runs(chunks):
        value = chunk_type.read_run(chunks[place])
        is_another_player = chunk_type.tag == "PLR" and not agree(value, chunks[place.start].value)
        if isinstance(value, Diagnostic) or is_another_player:
            return False
    return True


def _reread(chunk_type: AnyChunkType, chunks: list[Chunk[object]]) -> list[Chunk[object]] | None:
    """Return the chunks with the values that a type reads, or `None` if that would change one."""
    as_read = list(chunks)
    for place in chunk_type.runs(chunks):
        first = chunks[place.start]
        value = chunk_type.read_run(chunks[place])
        if isinstance(value, Diagnostic) or not _says_the_same(value, first.value):
            return None
        as_read[place.start] = dataclasses.replace(first, value=value)
    return as_read


def _says_the_same(new: object, old: object) -> bool:
    if isinstance(new, Player) and isinstance(old, Player) and not extras_of(old):
        return as_plain(new) == as_plain(old)
    return isinstance(old, Unknown) or agree(new, old)


def _is_subclass(ours: type, kind: type) -> bool:
    try:
        return issubclass(ours, kind)
    except TypeError:
        # A protocol with attributes can be asked only about an instance.
        return False


def _unshared(value: T) -> T:
    """Copy a value that can be changed, such as a dict, so that the game stays as its text says."""
    try:
        hash(value)
    except TypeError:
        return deepcopy(value)
    return value


def _text_of(comment: Chunk[object]) -> str:
    # A comment of a user's own class may have more than text, and only its data has all of that.
    return comment.value.text if type(comment.value) is Comment else comment.data


def comment_chunks(grammar: Grammar, text: str) -> list[Chunk[object]]:
    """Make the chunks of a comment of any length, in a grammar's own CMT."""
    return long_values.split_comment(text, partial(_comment_by, grammar.chunk_types["CMT"]))


def _comment_by(comments: AnyChunkType, text: str) -> Chunk[object]:
    """Make one chunk of a comment. If the type has another class, the text is its data."""
    if comments.type is Comment:
        return comments.chunk(Comment(text))
    value = comments.read(text)
    if isinstance(value, Diagnostic):
        raise UnwritableError(f"this grammar's CMT refuses {text!r}: {value.message}")
    return comment_chunk(text)


def _require_piece(piece: Piece) -> None:
    require(piece, Piece, "a Piece from create_piece")
