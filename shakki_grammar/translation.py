"""Converts a game to another grammar, and checks that a game's grammar can load it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from .combinators.comparing import values_equal
from .diagnostics import Diagnostic, UnwritableError, select_errors
from .extension.chunk_types import AnyChunkType
from .extension.grammars import Grammar
from .extension.players import as_plain, new_player, player_chunk, report_extras
from .game import Game, build
from .syntax import Chunk, Player, Unknown, is_player


def translate(game: Game, target: Grammar, on_loss: Callable[[str], object] | None = None) -> Game:
    """Return the game converted to the grammar `target`, or raise `UnwritableError`.

    If `on_loss` is passed, a player's extra fields that `target` cannot store are dropped and
    reported to it, instead of raising the error.
    """
    if target.is_plain and game._grammar is target:
        return game

    is_same_dialect = target.dialect == game.tree.dialect
    chunks = [
        _translate_player(chunk, target, is_same_dialect, on_loss) if is_player(chunk) else chunk
        for chunk in game.tree.chunks
    ]
    for chunk_type in target.chunk_types.values():
        if chunk_type.tag != "PLR":
            places = list(chunk_type.runs(chunks))
            # The number of chunks in a value may change, so we work backward to keep the slices
            # valid.
            for place in reversed(places):
                chunks[place] = _translate_run(chunks[place], chunk_type)
    origin = game._grammar
    if origin and any(each.tag not in target.chunk_types for each in origin.computed_types):
        chunks = _with_computed_values(game, origin, target, chunks)
    translated = build(target, game.version, game.date, chunks)
    require_loadable(translated)
    return translated


def require_loadable(game: Game) -> None:
    """Raise `UnwritableError` if the game's own grammar would reject its record.

    An edit checks only the built-in rules. This lets a series of edits break a user's rule
    temporarily, as long as the final game follows it.
    """
    grammar = game._grammar
    if grammar is None or grammar.is_plain:
        return
    tree = grammar.record.parse(game.tree.text)
    errors = select_errors(grammar.apply_rules(tree))
    if errors:
        raise UnwritableError(f"the grammar would reject this record: {errors[0].message}")


def _with_computed_values(
    game: Game, origin: Grammar, target: Grammar, chunks: list[Chunk[object]]
) -> list[Chunk[object]]:
    """Update the computed chunks that `target` does not know and would copy unchanged."""
    unknown = [each for tag, each in origin.chunk_types.items() if tag not in target.chunk_types]
    both = replace(target, added_types=(*target.added_types, *unknown))
    absent = {each.tag for each in unknown} - {chunk.tag for chunk in chunks}
    return list(build(both, game.version, game.date, chunks, absent).tree.chunks)


def _translate_player(
    chunk: Chunk[Player],
    target: Grammar,
    is_same_dialect: bool,
    on_loss: Callable[[str], object] | None,
) -> Chunk[object]:
    player = chunk.value
    players = target.chunk_types["PLR"]
    if is_same_dialect:
        as_read = players.read(chunk.data)
        if isinstance(as_read, Player) and as_plain(as_read) == as_plain(player):
            return Chunk(chunk.tag, chunk.data, as_read, chunk.span)
    if isinstance(player, players.type) and type(player) is not Player:
        with suppress(UnwritableError):
            return player_chunk(target, player)

    written = player_chunk(target, new_player(target, player.color, player.name, player.placements))
    name = f"plain {target.dialect.magic}" if target.spelling.is_plain else "this grammar"
    report_extras([player], name, on_loss)
    return written


def _translate_run(
    run: Sequence[Chunk[object]], chunk_type: AnyChunkType
) -> Sequence[Chunk[object]]:
    """Rewrite a value if the chunk type would misread its data. Keep unparsed data unchanged."""
    value = run[0].value
    if isinstance(value, Unknown) or not chunk_type.is_instance(value):
        return run
    as_read = chunk_type.read_run(run)
    is_read_wrong = type(as_read) is type(value) and not values_equal(as_read, value)
    # If the type parses the data into another class, we keep the data, so that nothing is lost.
    return chunk_type.write_run(value) if is_read_wrong or isinstance(as_read, Diagnostic) else run
