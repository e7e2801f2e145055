"""`Game`, which is a tree that has passed the checker, and the functions that build one."""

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
from .combinators.comparing import values_equal
from .diagnostics import (
    CorruptedChessFileError,
    Diagnostic,
    Source,
    UnwritableError,
    require,
    select_errors,
)
from .extension import long_values
from .extension.chunk_types import AnyChunkType, ChunkType, require_tag
from .extension.grammars import SHAKKI, Grammar, require_grammar
from .extension.long_values import comment_chunk
from .extension.overrides import uses_overridable_rules
from .extension.players import (
    as_plain,
    describe_extra_fields,
    player_chunk,
    player_chunks,
    with_name_and_pieces,
)
from .pieces import Color, Piece, Square, choose
from .plus_chunks import (
    FULL_NAME,
    GIVEN_DATE,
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
    "this game does not have the grammar that it was written in, because its pickle could not "
    "store it; restore the grammar with shakki_grammar.check(game.tree, grammar=...)"
)


@dataclass(frozen=True, slots=True, repr=False)
class Game:
    """A valid record: two players, a board, and any other chunks.

    Get a game from `load`, `loads`, `check` or `Game.new`. Its attributes are the players `white`
    and `black`, the `board`, the `warnings` about the record, and the parsed `tree`.

    A game is immutable. Each edit returns a new game and leaves the rest of the record unchanged.
    An edit that the format cannot store raises `UnwritableError`.

    A game remembers its grammar and uses it for edits. If that grammar cannot be pickled, for
    example because it contains a lambda, the game is pickled without it. The unpickled game can be
    read and written, but not edited, and writing it does not check the grammar's own rules. The
    process that unpickles a game must be able to import the grammar's classes and functions.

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
    # This is `None` if the game was pickled and its grammar could not be.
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
        """Create a game between two players, whose names are `white` and `black`.

        `placement` is the first field of a FEN, or a mapping from square to piece. The default is
        the starting position, with all castling rights. The default `date` is today.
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
        return tuple("".join(map(_comment_text, parts)) for parts in comments)

    def find(self, kind: type[T] | ChunkType[T]) -> T | None:
        """Return the first value that `find_all` finds, or `None` if there is none."""
        values = self.find_all(kind)
        return values[0] if values else None

    def find_all(self, kind: type[T] | ChunkType[T]) -> tuple[T, ...]:
        """Return all the chunk values of a class or of a `ChunkType`, in order.

        With a class, this searches the values that the game's grammar has parsed, and the values of
        the built-in chunks whose tags start with +. With a `ChunkType`, it parses the chunks that
        have the type's tag, so it works even if the game was loaded without that type. Data that
        does not parse raises `CorruptedChessFileError`.
        """
        if isinstance(kind, ChunkType):
            own = self._apply_overrides(kind)
            return tuple(self._read(own, place) for place in self._runs(kind))

        require(kind, (type, UnionType, tuple), "a ChunkType, or the class of its values")
        values = self._stored_values()
        for chunk_type, place in self._unparsed_plus_chunks(kind):
            values[place.start] = self._read(self._apply_overrides(chunk_type), place)
        return tuple(
            _copy_if_mutable(value) for value in values.values() if isinstance(value, kind)
        )

    def put(self, square: Square, piece: Piece, *, replace: bool = False) -> Game:
        """Return a game with `piece` on `square`.

        An occupied square raises `UnwritableError`, unless you pass ``replace=True``.
        """
        game = self._clear_square(square, replace)
        _require_piece(piece)
        owner = game._player(piece.color)
        placements = [*owner.placements, (square, piece)]
        return game._with_player(owner.color, owner.name, placements)

    def move(self, origin: Square, target: Square, *, replace: bool = False) -> Game:
        """Return a game with the piece on `origin` moved to `target`.

        The rules of chess are not checked. An empty origin raises `KeyError`. An occupied target
        raises `UnwritableError`, unless you pass ``replace=True`` to capture the piece.
        """
        color = self.board[origin].color
        game = self if target == origin else self._clear_square(target, replace)
        owner = game._player(color)
        placements = [
            (target if square == origin else square, piece) for square, piece in owner.placements
        ]
        return game._with_player(color, owner.name, placements)

    def remove(self, square: Square) -> Game:
        """Return a game without the piece on `square`. An empty square raises `KeyError`."""
        owner = self._player(self.board[square].color)
        placements = [(other, piece) for other, piece in owner.placements if other != square]
        return self._with_player(owner.color, owner.name, placements)

    def rename(self, color: Color | str, name: str) -> Game:
        """Return a game in which the player of this color has a new name.

        The old name is also replaced in comments and in the built-in + chunks, such as PGN tags. A
        name that could be an ordinary word, such as Will, is not replaced in comments.

        The player's old full name is removed, even if the new name equals the old short name.
        """
        owner = self._player(choose(Color, color))
        chunk = self._player_chunk(owner.color, name, owner.placements)
        return self._without_old_names({owner.color: name})._with_player_chunks(
            owner.color, [chunk]
        )

    def with_date(self, date: Date | datetime.date) -> Game:
        """Return a game with a new date. It also replaces a date that a source gave as text."""
        chunks = self.without(GIVEN_DATE).tree.chunks
        return build(self._require_own_grammar(), self.version, date, chunks)

    def add_comment(self, text: str) -> Game:
        """Return a game with a comment added after the other chunks. It can have any length.

        A comment of over 99 characters takes several chunks. `comments` returns it whole, and
        ``find_all(Comment)`` returns its parts.
        """
        require(text, str, "a comment's text")
        return self._with_chunks([*self.tree.chunks, *self._comment_chunks(text)])

    def add(self, chunk_type: ChunkType[T], value: T) -> Game:
        """Return a game with `value` added after the other chunks.

        A game has only one `State`, and a player has only one `FullName`. So a value of those
        classes replaces the existing one.

        `chunk_type` writes the value, even if the game's grammar has another type for that tag. If
        the grammar cannot read the result, `chunk_type` replaces the grammar's type in the new
        game. The same applies to `replace`.
        """
        require(chunk_type, ChunkType, "a ChunkType, and then its value")
        if chunk_type.type in (State, FullName):
            return self.replace(chunk_type, value)
        return self._with_value(chunk_type, value, None)

    def replace(self, chunk_type: ChunkType[T], value: T) -> Game:
        """Return a game in which `value` replaces the first value of this chunk type.

        If the game has no such value, `value` is added. A `Player` or a `FullName` replaces the one
        of the same color.
        """
        require(chunk_type, ChunkType, "a ChunkType, and then its value")
        if chunk_type.tag == "PLR" and isinstance(value, Player):
            is_renamed = value.name != self._player(value.color).name
            game = self._without_old_names({value.color: value.name}) if is_renamed else self
            at = game._find_player_index(value.color)
            return game._with_value(chunk_type, value, slice(at, at + 1))
        if chunk_type.tag == FULL_NAME.tag and isinstance(value, FullName):
            return self._with_full_names({value.color: value.text})
        return self._with_value(chunk_type, value, next(self._runs(chunk_type), None))

    def without(self, chunk_type: ChunkType[T] | type[T] | str) -> Game:
        """Return a game without any chunks of one kind.

        Specify the kind as a `ChunkType`, as a tag, or as the class of the chunks' values.
        """
        if isinstance(chunk_type, ChunkType):
            tags = {chunk_type.tag}
        elif isinstance(chunk_type, str):
            require_tag(chunk_type)
            tags = {chunk_type}
        else:
            require(chunk_type, type, "a ChunkType, a tag or a class")
            values = self._stored_values()
            found = [at for at, value in values.items() if isinstance(value, chunk_type)]
            # We do not parse these chunks, so that a chunk with bad data can be removed too.
            found += [place.start for _, place in self._unparsed_plus_chunks(chunk_type)]
            tags = {self.tree.chunks[at].tag for at in found}
        if "CMT" in tags:
            tags.add(long_values.CONTINUATION_CHUNK.tag)
        chunks = self._chunks_except(lambda chunk: chunk.tag in tags)
        return build(self._require_own_grammar(), self.version, self.date, chunks, removed=tags)

    def svg(self, *, flip: bool = False) -> str:
        """Return an SVG picture of the board and the names. `flip` shows it from black's side.

        The names come from the PLR chunks, which normally hold only 9 characters of a name.
        ``shakki convert --to svg`` shows the full names.
        """
        from .boards import svg  # Few programs draw, so we import this only when it is needed.

        names = (self.white.name, self.black.name)
        return svg.draw(self.board, self.board.size, flip=flip, names=names)

    def _repr_svg_(self) -> str:
        # Jupyter calls this method to display the object.
        return self.svg()

    def __repr__(self) -> str:
        players = f"{self.white.name!r} against {self.black.name!r}"
        return f"<Game {players}, {self.date}, {self.board.fen()}>"

    def __reduce__(self) -> tuple[type[Game], tuple[object, ...]]:
        grammar = self._grammar if self._grammar and self._grammar.can_be_pickled else None
        return Game, (self.tree, self.white, self.black, self.board, self.warnings, grammar)

    # Without these two methods, `copy` would use `__reduce__`, and the copy might lose the grammar.

    def __copy__(self) -> Game:
        return dataclasses.replace(self)

    def __deepcopy__(self, memo: dict[int, object]) -> Game:
        return game_from_tree(deepcopy(self.tree, memo), self.warnings, self._grammar)

    def _require_own_grammar(self) -> Grammar:
        if self._grammar is None:
            raise UnwritableError(_NO_GRAMMAR)
        return self._grammar

    def _find_player_index(self, color: Color) -> int:
        chunks = enumerate(self.tree.chunks)
        return next(at for at, each in chunks if is_player(each) and each.value.color is color)

    def _runs(self, chunk_type: ChunkType[T]) -> Iterator[long_values.RunSlice]:
        return chunk_type.runs(self.tree.chunks)

    def _apply_overrides(self, chunk_type: ChunkType[T]) -> ChunkType[T]:
        return self._grammar.apply_overrides(chunk_type) if self._grammar else chunk_type

    def _read(self, chunk_type: ChunkType[T], place: long_values.RunSlice) -> T:
        run = self.tree.chunks[place]
        if self._grammar is None and uses_overridable_rules(chunk_type.parser):
            # The lost grammar may have overridden rules in this parser, so we cannot parse the
            # data. But that grammar may already have stored the value in the tree.
            stored = run[0].value
            if isinstance(stored, Unknown) or not chunk_type.is_instance(stored):
                raise UnwritableError(_NO_GRAMMAR)
            return cast("T", stored)  # `is_instance` has just checked its class.
        value = chunk_type.read_run(run)
        if isinstance(value, Diagnostic):
            raise CorruptedChessFileError(Source(self.tree.source).locate([value]))
        return value

    def _stored_values(self) -> dict[int, object]:
        """Return each chunk's value by its index. Skip +CC chunks, which only join comments."""
        chunks = enumerate(self.tree.chunks)
        return {at: chunk.value for at, chunk in chunks if chunk != long_values.CONTINUATION_CHUNK}

    def _unparsed_plus_chunks(
        self, kind: type[T]
    ) -> Iterator[tuple[AnyChunkType, long_values.RunSlice]]:
        """Yield the chunk type and the slice of each unparsed + value of this class.

        Loading a record leaves the + chunks unparsed. Only the values that were added to a game are
        stored in its tree.
        """
        for chunk_type in PLUS_TYPES.values():
            if chunk_type.tag == long_values.CONTINUATION_CHUNK.tag or not _is_subclass(
                chunk_type.type, kind
            ):
                continue
            for place in self._runs(chunk_type):
                if self.tree.chunks[place.start].value is UNKNOWN:
                    yield chunk_type, place

    def _player(self, color: Color) -> Player:
        return self.white if color is Color.WHITE else self.black

    def _clear_square(self, square: Square, may_remove: bool) -> Game:
        if square not in self.board:
            return self
        if not may_remove:
            kind = self.board[square].kind
            raise UnwritableError(f"{square} is taken by a {kind.value}; pass replace=True")
        return self.remove(square)

    def _with_player(
        self, color: Color, name: str, placements: Iterable[tuple[Square, Piece]]
    ) -> Game:
        return self._with_player_chunks(color, [self._player_chunk(color, name, placements)])

    def _with_player_chunks(self, color: Color, chunks: Iterable[Chunk[object]]) -> Game:
        """Replace a player's chunk with these chunks."""
        at = self._find_player_index(color)
        return self._with_chunks([*self.tree.chunks[:at], *chunks, *self.tree.chunks[at + 1 :]])

    def _player_chunk(
        self, color: Color, name: str, placements: Iterable[tuple[Square, Piece]]
    ) -> Chunk[Player]:
        grammar = self._require_own_grammar()
        return player_chunk(grammar, with_name_and_pieces(self._player(color), name, placements))

    def _with_full_names(self, names: Mapping[Color, str]) -> Game:
        """Rename players. The new names can have any length."""
        game = self._without_old_names(names)
        for color, name in names.items():
            placements = game._player(color).placements
            with_name = partial(game._player_chunk, color, placements=placements)
            game = game._with_player_chunks(color, named_player_chunks(color, name, with_name))
        return game

    def _without_old_names(self, names: Mapping[Color, str]) -> Game:
        """Replace these players' old names in the other chunks, and drop their full names."""
        from . import renaming  # Few programs rename, so we import this only when it is needed.

        for name in names.values():
            require(name, str, "a player's name")
        new_names = renaming.map_old_names(self.tree.chunks, (self.white, self.black), names)
        chunks = self._chunks_except(lambda chunk: any(is_full_name_of(c, chunk) for c in names))
        chunks = renaming.rename_in_comments(chunks, new_names, self._comment_chunks)
        return self._with_chunks(renaming.rename_in_plus_chunks(chunks, new_names))

    def _comment_chunks(self, text: str) -> list[Chunk[object]]:
        return comment_chunks(self._require_own_grammar(), text)

    def _chunks_except(self, is_removed: Callable[[Chunk[object]], bool]) -> list[Chunk[object]]:
        """Return the chunks that are not removed, without merging two long values into one."""
        groups = groupby(self.tree.chunks, is_removed)
        kept = [list(chunks) for is_gone, chunks in groups if not is_gone]
        types = known_types(self._require_own_grammar())
        is_long = {tag: each.long for tag, each in types.items()}
        return long_values.concatenate(kept, is_long)

    def _with_value(
        self, chunk_type: ChunkType[T], value: T, place: long_values.RunSlice | None
    ) -> Game:
        """Replace the chunks in `place` with a value. If `place` is `None`, append the value."""
        grammar = self._require_own_grammar()
        own = grammar.apply_overrides(chunk_type)
        if own.computed or any(each.tag == own.tag for each in grammar.computed_types):
            raise UnwritableError(
                f"{own.tag} is computed, so you cannot set its value; a grammar with this chunk "
                "type adds the chunk at every edit, and in dumps(game, grammar=...)"
            )
        chunks = list(self.tree.chunks)
        if place:
            chunks[place] = own.write_run(value)
        elif own.long:
            chunks = long_values.concatenate([chunks, own.write_run(value)], {own.tag: own.long})
        else:
            chunks += own.write_run(value)

        known = grammar.chunk_types.get(own.tag)
        if known is None:
            # Parse the older chunks with this tag too. Otherwise a search by class would find the
            # new value but miss the older ones.
            if any(each.tag == own.tag and each.value is UNKNOWN for each in chunks):
                chunks = _reparse(own, chunks) or chunks
        elif known is not own and not _can_load(known, chunks):
            # The grammar cannot parse the new data, so the new chunk type replaces the old one.
            as_read = _reparse(own, chunks)
            if as_read is None:
                raise UnwritableError(
                    f"this game has a {own.tag} chunk that this chunk type cannot parse, so no "
                    "grammar could load the result; load the game with your grammar, "
                    "or convert it with dumps(game, grammar=...)"
                )
            grammar = grammar.with_chunk(chunk_type, replace=True)
            chunks = as_read
        return build(grammar, self.version, self.date, chunks)

    def _with_chunks(self, chunks: Iterable[Chunk[object]]) -> Game:
        return build(self._require_own_grammar(), self.version, self.date, chunks)


def game_from_tree(
    tree: ChessFile, warnings: tuple[Diagnostic, ...], grammar: Grammar | None
) -> Game:
    """Build a game from a tree in which the checker has found no errors."""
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
    """Build a game from its parts, or raise `UnwritableError` if it breaks the format's rules.

    Each computed chunk is added or updated, except for the tags that the user has just `removed`.
    """
    require(date, (Date, datetime.date), "a Date or a datetime.date")
    tree = grammar.assemble(version, Date(date.day, date.month, date.year), chunks)
    if grammar.computed_types:
        tree = grammar.with_computed_chunks(tree, removed)
    diagnostics = check_format(tree, grammar.spelling)
    if not diagnostics:
        return game_from_tree(tree, (), grammar)
    errors = select_errors(diagnostics)
    if errors:
        raise UnwritableError(errors[0].message)
    return game_from_tree(tree, Source(tree.source).locate(diagnostics), grammar)


def require_game(value: object) -> None:
    """Raise `TypeError` unless `value` is a `Game`."""
    require(value, Game, "one Game (use dump_all for many, or check to turn a tree into a Game)")


def _can_load(chunk_type: AnyChunkType, chunks: list[Chunk[object]]) -> bool:
    """Return whether a chunk type can parse all the chunks that have its tag.

    A player must also parse to the value that it already has, because edits rewrite that value.
    """
    for place in chunk_type.runs(chunks):
        value = chunk_type.read_run(chunks[place])
        is_another_player = chunk_type.tag == "PLR" and not values_equal(
            value, chunks[place.start].value
        )
        if isinstance(value, Diagnostic) or is_another_player:
            return False
    return True


def _reparse(chunk_type: AnyChunkType, chunks: list[Chunk[object]]) -> list[Chunk[object]] | None:
    """Parse the chunks of a type again. Return `None` if that fails or changes a value."""
    as_read = list(chunks)
    for place in chunk_type.runs(chunks):
        first = chunks[place.start]
        value = chunk_type.read_run(chunks[place])
        if isinstance(value, Diagnostic) or not _is_same_value(value, first.value):
            return None
        as_read[place.start] = dataclasses.replace(first, value=value)
    return as_read


def _is_same_value(new: object, old: object) -> bool:
    if isinstance(new, Player) and isinstance(old, Player) and not describe_extra_fields(old):
        return as_plain(new) == as_plain(old)
    return isinstance(old, Unknown) or values_equal(new, old)


def _is_subclass(cls: type, kind: type) -> bool:
    try:
        return issubclass(cls, kind)
    except TypeError:
        # A protocol that has attributes supports `isinstance`, but not `issubclass`.
        return False


def _copy_if_mutable(value: T) -> T:
    """Copy a mutable value, such as a dict, so that changing it does not change the game."""
    try:
        hash(value)
    except TypeError:
        return deepcopy(value)
    return value


def _comment_text(comment: Chunk[object]) -> str:
    # A user's comment class may store more than text, so we return the chunk's whole data.
    return comment.value.text if type(comment.value) is Comment else comment.data


def comment_chunks(grammar: Grammar, text: str) -> list[Chunk[object]]:
    """Build the chunks of a comment of any length, using the grammar's CMT chunk type."""
    return long_values.split_comment(text, partial(_make_comment_chunk, grammar.chunk_types["CMT"]))


def _make_comment_chunk(comments: AnyChunkType, text: str) -> Chunk[object]:
    """Build one CMT chunk. If the type's class is not `Comment`, `text` is the raw data."""
    if comments.type is Comment:
        return comments.chunk(Comment(text))
    value = comments.read(text)
    if isinstance(value, Diagnostic):
        raise UnwritableError(f"this grammar's CMT rejects {text!r}: {value.message}")
    return comment_chunk(text)


def _require_piece(piece: Piece) -> None:
    require(piece, Piece, "a Piece from create_piece")
