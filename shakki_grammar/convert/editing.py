"""Defines `updated`, which changes a game's names, side to move, EPD operations and PGN tags."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from ..diagnostics import UnwritableError, quoted, require
from ..extension.chunk_types import ChunkType
from ..game import Game, require_game
from ..pieces import Color, choose
from ..plus_chunks import (
    GIVEN_DATE,
    GIVEN_FOR,
    OPENING_OPERATIONS,
    OPERATIONS,
    STATE,
    TAGS,
    TEXT_OPERATIONS,
    GivenFor,
    Operations,
    Pairs,
    Tags,
    escaped,
    split_operands,
)
from .fen import epd_operations
from .format import Details, ignore
from .pgn import pgn_tags
from .pgn.tags import (
    ROSTER,
    VALID_NAME,
    VARIANTS,
    date_to_keep,
    parse_details,
    standard_name,
    variant_key,
)
from .position import (
    COUNTERS,
    depends_on_the_pieces,
    keep_lasting_operations,
    keep_lasting_tags,
    read_operations,
    read_state,
    read_tags,
    with_counters,
)

T = TypeVar("T")

_DERIVED_TAGS = ("White", "Black", "Date", "FEN", "SetUp")
_OPERATION_NAME = re.compile("[A-Za-z][A-Za-z0-9_]*")
_NEEDS_NO_QUOTES = re.compile(r"[\w+#=.:!?-]+")


def updated(
    game: Game,
    *,
    white: str | None = None,
    black: str | None = None,
    turn: Color | str | None = None,
    operations: Mapping[str, Sequence[str]] | None = None,
    tags: Mapping[str, str] | None = None,
) -> Game:
    """Return a copy of the game with new names, side to move, EPD operations or PGN tags.

    `operations` replaces all of the game's operations, and `tags` replaces all of its tags. To
    change only one, start from the dict that `epd_operations` or `pgn_tags` returns.

    The counters, the names and the date stay unchanged if the dicts omit them. Changing `turn`
    drops the operations and tags that were true only of the old position, but keeps those that you
    pass in the same call.

    >>> from shakki_grammar.convert import epd_operations, from_fen, to_epd
    >>> puzzle = from_fen('6k1/5ppp/8/8/8/8/8/R3K3 w - - id "one";')
    >>> to_epd(updated(puzzle, operations=epd_operations(puzzle) | {"bm": ("Ra8#",)}))
    '6k1/5ppp/8/8/8/8/8/R3K3 w - - bm Ra8#; id "one";'
    """
    require_game(game)
    old_tags: dict[str, str] = {}
    changed: dict[str, str] = {}
    if tags is not None:
        tags = _checked_tags(tags)
        old_tags = pgn_tags(game)
        changed = dict(tags.items() - old_tags.items())

    names = _new_names(white, black, changed)
    result = game._with_full_names(names) if names else game
    if operations is not None:
        _check_operations(operations)
        operations = _apply_renaming(operations, epd_operations(game), epd_operations(result))
    if tags is not None:
        tags = _apply_renaming(tags, old_tags, pgn_tags(result))
    if turn is not None or operations is not None or tags is not None:
        result = _with_details(result, turn, operations, tags)
    if changed:
        _require_the_same_position(result, changed)
    return _with_date(result, changed["Date"]) if "Date" in changed else result


def _apply_renaming(
    given: Mapping[str, T], before: Mapping[str, T], after: Mapping[str, T]
) -> dict[str, T]:
    """Return the given values, updated for a player's new name.

    `before` and `after` are the game's values before and after the renaming. A value that the
    caller passed back unchanged is taken from `after`, so that it does not restore the old name.
    """
    return {
        name: after[name] if value == before.get(name) else value for name, value in given.items()
    }


def _with_details(
    game: Game,
    turn: Color | str | None,
    operations: Mapping[str, Sequence[str]] | None,
    tags: Mapping[str, str] | None,
) -> Game:
    """Return the game with new chunks for its state of play, its operations and its tags.

    These chunks depend on each other, so they are written together. Anything that an earlier edit
    made stale is dropped. Otherwise the new copy of the placement would make it look current again.
    """
    old_state = state = read_state(game, ignore)
    new_turn = state.turn if turn is None else choose(Color, turn)
    stored_tags = read_tags(game, state.turn, ignore)
    # The date has a chunk of its own.
    stored_tags.pop("Date", None)
    tag_pairs = tuple(stored_tags.items())
    operation_pairs = read_operations(game, state.turn, ignore)
    if new_turn is not state.turn:
        state = replace(state, turn=new_turn, en_passant=None)
        operation_pairs = keep_lasting_operations(operation_pairs)
        tag_pairs = keep_lasting_tags(tag_pairs)
    if operations is not None:
        operation_pairs = _operation_pairs(operations, operation_pairs)
        first_operands = {name: each[0] for name, each in operations.items() if each}
        state = with_counters(state, first_operands)
    if tags is not None:
        tag_pairs = _tag_pairs(tags, tag_pairs)

    if turn is not None or state != old_state or game.find_all(STATE):
        game = _with_single_value(game, STATE, state)
    new_operations = Operations(state.turn, operation_pairs) if operation_pairs else None
    game = _with_single_value(game, OPERATIONS, new_operations)
    game = _with_single_value(game, TAGS, Tags(state.turn, tag_pairs) if tag_pairs else None)
    is_needed = depends_on_the_pieces(game.board, state, operation_pairs, tag_pairs)
    return _with_single_value(game, GIVEN_FOR, GivenFor(game.board.fen()) if is_needed else None)


def _with_single_value(game: Game, chunk_type: ChunkType[T], value: T | None) -> Game:
    """Return the game with `value` as its only value of this chunk type.

    If the game has one old value, the new one takes its position. `None` removes all the values.
    """
    values = game.find_all(chunk_type)
    if value is None or len(values) > 1:
        game = game.without(chunk_type)
    if value is None or values == (value,):
        return game
    return game.replace(chunk_type, value)


def _check_operations(operations: Mapping[str, Sequence[str]]) -> None:
    require(operations, Mapping, "a dict of operations, as epd_operations returns")
    for name, operands in operations.items():
        require(name, str, "an operation's name")
        require(operands, (tuple, list), f"a tuple of operands for {name}, such as ('Ra8#',)")
        for operand in operands:
            require(operand, str, f"a str for each operand of {name}")


def _operation_pairs(operations: Mapping[str, Sequence[str]], old: Pairs) -> Pairs:
    """Write each operation's operands. An operation that has not changed keeps its spelling."""
    pairs: list[tuple[str, str]] = []
    for name, operands in operations.items():
        old_pairs = [pair for pair in old if pair[0] == name]
        old_operands = [each for _, text in old_pairs for each in split_operands(text)]
        if old_pairs and old_operands == list(operands):
            pairs += old_pairs
        else:
            pairs.append((name, _write_operands(name, operands)))
    old_order = {pair: at for at, pair in enumerate(old)}
    return tuple(sorted(pairs, key=lambda pair: old_order.get(pair, len(old))))


def _write_operands(name: str, operands: Sequence[str]) -> str:
    if not _OPERATION_NAME.fullmatch(name):
        rule = "a name is a letter followed by letters, digits and _"
        raise UnwritableError(f"{quoted(name)} is not a valid name for an EPD operation; {rule}")
    if name in COUNTERS and not re.fullmatch("[0-9]{1,9}", " ".join(operands)):
        raise UnwritableError(f"{name} takes one number of up to 9 digits, not {operands!r}")
    takes_a_string = name in TEXT_OPERATIONS or name in OPENING_OPERATIONS
    written = []
    for operand in operands:
        _require_one_line(name, operand)
        is_bare = not takes_a_string and _NEEDS_NO_QUOTES.fullmatch(operand)
        written.append(operand if is_bare else f'"{escaped(operand)}"')
    return " ".join(written)


def _checked_tags(tags: Mapping[str, str]) -> dict[str, str]:
    """Check the tags, and return them with their names in the standard's letter case."""
    require(tags, Mapping, "a dict of tags, as pgn_tags returns")
    checked = {}
    for name, value in tags.items():
        require(name, str, "a tag's name")
        require(value, str, f"a str as the value of {name}")
        if not VALID_NAME.fullmatch(name):
            rule = "use only English letters, digits and _"
            raise UnwritableError(f"{quoted(name)} is not a valid name for a PGN tag; {rule}")
        _require_one_line(name, value)
        checked[standard_name(name)] = value
    if variant_key(checked.get("Variant", "")) not in VARIANTS:
        raise UnwritableError("a record holds only standard chess or Chess960")
    return checked


def _require_one_line(name: str, text: str) -> None:
    if "\r" in text or "\n" in text:
        raise UnwritableError(f"{name} cannot hold a line break")


def _tag_pairs(tags: Mapping[str, str], old: Pairs) -> Pairs:
    """Return the tags to store, in their old order.

    The tags in `_DERIVED_TAGS` are not taken from `tags`, because the record stores the
    names, the date and the position elsewhere.
    """
    values = {name: value for name, value in old if name in tags or name in _DERIVED_TAGS}
    values |= {name: value for name, value in tags.items() if name not in _DERIVED_TAGS}
    return tuple((name, value) for name, value in values.items() if value != ROSTER.get(name))


def _require_the_same_position(game: Game, changed: Mapping[str, str]) -> None:
    current = pgn_tags(game)
    for name in "FEN", "SetUp":
        if changed.get(name, current[name]) != current[name]:
            raise ValueError(
                f"the {name} tag comes from the game's position, so tags= cannot change it; "
                "omit that tag, and use move, put, remove or turn="
            )


def _new_names(white: str | None, black: str | None, tags: Mapping[str, str]) -> dict[Color, str]:
    """Return the new names from the arguments and the changed tags. The two must agree."""
    in_tags = parse_details(tags, Details())
    sides = (
        (Color.WHITE, white, "White", in_tags.white),
        (Color.BLACK, black, "Black", in_tags.black),
    )
    names = {}
    for color, argument, tag, in_the_tag in sides:
        if argument is not None:
            names[color] = argument
        if tag in tags and names.setdefault(color, in_the_tag) != in_the_tag:
            raise ValueError(f"{color.value}= and tags= give two different new names")
    return names


def _with_date(game: Game, text: str) -> Game:
    date = parse_details({"Date": text}, Details()).date
    return _with_single_value(game.with_date(date), GIVEN_DATE, date_to_keep({"Date": text}, date))
