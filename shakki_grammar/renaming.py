"""Replaces a player's old name in the other chunks of a record when the player is renamed.

People rename players to make a file anonymous, so the old name must not remain in a chunk that they
do not see.
"""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace

from .diagnostics import Diagnostic, UnwritableError
from .extension import long_values
from .extension.chunk_types import AnyChunkType
from .frames import MAX_NAME
from .pieces import Color
from .plus_chunks import (
    DEFAULT_NAMES,
    KEPT_TEXT,
    OPENING_OPERATIONS,
    OPERATIONS,
    TAGS,
    TEXT_OPERATIONS,
    KeptText,
    Operations,
    Tags,
    escaped,
    is_full_name_of,
    split_operands,
)
from .syntax import Chunk, Player

# A shorter name could be any word or letter, such as the A of "Group A".
_SHORTEST_NAME = 3
# These mean that a name is unknown, and other tags use the same words.
_PLACEHOLDERS = {*DEFAULT_NAMES.values(), "Unknown", "unknown", "N.N.", "n/a", "N/A"}
# Text in these tags names an opening or a variant, or only looks like a player's name.
_TAGS_WITHOUT_PLAYERS = {"Opening", "Variation", "SubVariation", "ECO", "Variant", "FEN"}


def map_old_names(
    chunks: Sequence[Chunk[object]], players: Iterable[Player], names: Mapping[Color, str]
) -> dict[str, str]:
    """Return a mapping from old to new names, for when some players get the new `names`.

    Each name that a player has afterward maps to itself. This protects it from being changed if it
    contains an old name.
    """
    changes: dict[str, str] = {}
    names_afterwards = []
    for player in players:
        old_names = _find_names(player, chunks)
        new_name = names.get(player.color, old_names[0])
        names_afterwards.append(new_name)
        if player.color in names:
            changes |= dict.fromkeys(filter(_identifies_a_player, old_names), new_name)
    return changes | {name: name for name in names_afterwards}


def _identifies_a_player(name: str) -> bool:
    has_a_letter = any(map(str.isalpha, name))
    return has_a_letter and len(name.strip()) >= _SHORTEST_NAME and name not in _PLACEHOLDERS


def _find_names(player: Player, chunks: Sequence[Chunk[object]]) -> list[str]:
    """Return a player's full name, followed by a stale full name if the record has one."""
    parts = [chunk.data[1:] for chunk in chunks if is_full_name_of(player.color, chunk)]
    full_name = "".join(parts)
    return [full_name] if full_name[:MAX_NAME] == player.name else [player.name, full_name]


def rename_in_comments(
    chunks: Sequence[Chunk[object]],
    new_names: Mapping[str, str],
    split: Callable[[str], list[Chunk[object]]],
) -> list[Chunk[object]]:
    """Replace the names in each comment. `split` builds the chunks for a comment's new text.

    A name that is one short word, such as Will or King, is not replaced. In a comment, it may be an
    ordinary word.
    """
    unambiguous_names = {
        old: new
        for old, new in new_names.items()
        if len(old) > MAX_NAME or not old.isalpha() or old == new
    }
    renamed: list[Chunk[object]] = []
    at = 0
    while at < len(chunks):
        is_a_comment = chunks[at].tag == "CMT"
        run = long_values.comment_run(chunks, at) if is_a_comment else chunks[at : at + 1]
        text = long_values.join_data(run)
        new_text = _rename_in_text(text, unambiguous_names) if is_a_comment else text
        renamed += run if new_text == text else split(new_text)
        at += len(run)
    return renamed


def rename_in_plus_chunks(
    chunks: Sequence[Chunk[object]], new_names: Mapping[str, str]
) -> list[Chunk[object]]:
    """Replace the names in PGN tags, in EPD strings, and in the text kept from a readable file."""
    old_names = [old for old, new in new_names.items() if old != new]
    renamed = list(chunks)
    chunk_types: list[AnyChunkType] = [TAGS, OPERATIONS, KEPT_TEXT]
    for chunk_type in chunk_types:
        places = list(chunk_type.runs(renamed))
        # The number of chunks in a value may change, so we work backward to keep the slices valid.
        for place in reversed(places):
            value = chunk_type.read_run(renamed[place])
            if not isinstance(value, Diagnostic):
                new_value = _rename_in_value(value, new_names)
                if new_value != value:
                    renamed[place] = chunk_type.write_run(new_value)
            elif any(old in long_values.join_data(renamed[place]) for old in old_names):
                raise UnwritableError(
                    f"the old name is in a {chunk_type.tag} chunk that does not parse; "
                    f"correct it, or remove it with without({chunk_type.tag!r})"
                )
    return renamed


def _rename_in_value(value: Tags | Operations | KeptText, new_names: Mapping[str, str]) -> object:
    if isinstance(value, KeptText):
        return replace(value, text=_rename_in_text(value.text, new_names))
    rename = _rename_in_tag if isinstance(value, Tags) else _rename_in_operands
    pairs = [(name, rename(name, text, new_names)) for name, text in value.pairs]
    return replace(value, pairs=tuple(pairs))


def _rename_in_tag(name: str, text: str, new_names: Mapping[str, str]) -> str:
    return text if name in _TAGS_WITHOUT_PLAYERS else _rename_in_text(text, new_names)


def _rename_in_operands(name: str, operands: str, new_names: Mapping[str, str]) -> str:
    has_strings = '"' in operands
    if name in OPENING_OPERATIONS or not (has_strings or name in TEXT_OPERATIONS):
        return operands
    # Without quotes, each word of a name would be an operand of its own.
    texts = split_operands(operands) if has_strings else (operands,)
    renamed = tuple(_rename_in_text(text, new_names) for text in texts)
    return operands if renamed == texts else " ".join(f'"{escaped(text)}"' for text in renamed)


def _rename_in_text(text: str, new_names: Mapping[str, str]) -> str:
    """Replace each name where it is a whole word. If two names overlap, the longer one wins."""
    longest_first = sorted(filter(str.strip, new_names), key=len, reverse=True)
    if not longest_first:
        return text
    # A name may be wrapped over two lines, so a space in it matches any white space.
    spellings = [r"\s+".join(map(re.escape, name.split())) for name in longest_first]
    any_name = "|".join(f"({spelling})" for spelling in spellings)

    def replacement(found: re.Match[str]) -> str:
        # Each name has a group of its own, and only the one that matched has any text.
        which = found.groups().index(found[0])
        old = longest_first[which]
        return found[0] if new_names[old] == old else new_names[old]

    # An underscore separates words too, as in the name of a file.
    return re.sub(rf"(?<![^\W_])(?:{any_name})(?![^\W_])", replacement, text)
