"""Writes a game in the readable format, so that it is read back as exactly the same record."""

from collections.abc import Container, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from ..diagnostics import select_errors
from ..extension import long_values
from ..extension.overrides import ENGLISH
from ..frames import MAX_DATA, MAX_NAME
from ..game import Game
from ..pieces import Color
from ..plus_chunks import (
    EPOCH,
    KEPT_TEXT,
    PLUS_TYPES,
    KeptText,
    Place,
    full_name_chunks,
    is_full_name_of,
    known_types,
)
from ..syntax import Chunk, Player, is_player
from .grammar import document, first_line
from .sections import is_always_long, is_never_long, read_contents
from .words import (
    IN_ENGLISH,
    IN_FINNISH,
    Language,
    is_plain_text,
    quote_text,
    simplify_name,
    write_label,
)


class _Part(NamedTuple):
    """One unit of the record: its label, its section, and the text to write in that section."""

    label: str
    section: str
    text: str


def write_game(game: Game, *, is_a_draft: bool = False) -> str:
    """Write the game in English if its dialect is CHESS, and otherwise in Finnish.

    A draft is laid out for editing. In a draft, each long value of a known tag is on one line. This
    matters if another program has ended a long value with a full chunk. Such a value normally needs
    one line for each chunk. From a draft, it is read back with an empty chunk added at its end.
    """
    language = IN_ENGLISH if game.tree.dialect == ENGLISH else IN_FINNISH
    long_tags = _find_long_tags(game, close_values=is_a_draft)
    parts = list(_split_into_parts(game.tree.chunks, long_tags, language))
    if is_a_draft and any(part.label == "CMT" for part in parts):
        # If the comments were in two sections, adding or deleting one would change their order.
        parts = [
            _Part("CMT", language.others, _write_entry("CMT", part.text))
            if part.section == language.comments
            else part
            for part in parts
        ]

    # Kept text may have a meaning in another file. For example, #White is an unknown section in
    # Finnish but not in English. So we write kept text in its original place only if it is read
    # back as the same kept text. Otherwise it is written as +TX lines.
    runs = _find_value_runs(game, KEPT_TEXT.tag)
    values = [KEPT_TEXT.read(long_values.join_data(run)) for run in runs]
    kept = [
        each for each in values if isinstance(each, KeptText) and _can_be_written_as_is(each.text)
    ]
    if kept:
        in_place = _Part(language.text, language.text, "")
        new_parts = [in_place if part.label == KEPT_TEXT.tag else part for part in parts]
        text = _write_document(game, new_parts, kept, long_tags, language)
        if _kept_text_round_trips(text, game):
            return text
    return _write_document(game, parts, [], long_tags, language)


def _write_document(
    game: Game, parts: list[_Part], kept: list[KeptText], long_tags: set[str], language: Language
) -> str:
    def kept_lines(place: Place) -> list[str]:
        return [each.text for each in kept if each.place is place]

    def section_lines(section: str) -> list[str]:
        return [part.text for part in parts if part.section == section]

    names = {part.label: part.text for part in parts if part.section == language.metadata}
    metadata = [f"{key} : {simplify_name(names[key])}" for key in language.colors.values()]
    if game.date != EPOCH:
        date = game.date
        metadata.insert(0, f"{language.date} : {date.day}.{date.month}.{date.year:04}")

    others = section_lines(language.others)
    others += [
        f"{key} : {quote_text(name)}" for key, name in names.items() if not is_plain_text(name)
    ]
    others += _write_long_line(parts, long_tags, language)
    others += _write_order_line(parts, language)

    version = " ".join(kept_lines(Place.VERSION)) or f"{game.version // 10}.{game.version % 10}"
    lines = [language.first_line(version), *kept_lines(Place.TOP)]
    lines += ["", f"#{language.metadata}", *metadata, *kept_lines(Place.METADATA)]
    lines += ["", f"#{language.comments}", *section_lines(language.comments)]
    # Unknown sections go after the comments, so that they are not mistaken for remarks among
    # pieces.
    for line in kept_lines(Place.SECTION):
        lines += ["", line] if line.startswith("#") else [line]
    for player in game.black, game.white:
        lines += ["", f"#{language.colors[player.color]}", *_write_pieces(player, language)]
    if others:
        lines += ["", f"#{language.others}", *others]
    return "\n".join(lines) + "\n"


def _kept_text_round_trips(text: str, game: Game) -> bool:
    """Return whether a document has no errors, and has the game's kept text and version."""
    contents = read_contents(document.parse(text), game.tree.dialect)
    runs = [unit.chunks for unit in contents.kept_units()]
    is_the_same = runs == _find_value_runs(game, KEPT_TEXT.tag) and contents.version == game.version
    return is_the_same and not select_errors(contents.diagnostics)


def _find_value_runs(game: Game, tag: str) -> list[list[Chunk[object]]]:
    chunks = game.tree.chunks
    return [list(chunks[place]) for place in long_values.runs(chunks, tag, long=True)]


def _find_long_tags(game: Game, close_values: bool) -> set[str]:
    """Return the tags whose values are each written as one line, whatever their length."""
    types = known_types(game._grammar) if game._grammar else PLUS_TYPES
    known = {tag for tag, each in types.items() if each.long}
    continued = set()
    left_open = set()
    for tag, neighbors in groupby(game.tree.chunks, lambda chunk: chunk.tag):
        *earlier, last = neighbors
        if any(long_values.is_continued_by(chunk, tag) for chunk in earlier):
            continued.add(tag)
        if long_values.is_continued_by(last, tag):
            left_open.add(tag)
    if close_values:
        left_open -= known
    # Without the user's grammar, only the layout of its chunks shows that a value is long.
    unknown = continued - types.keys()
    return {tag for tag in (known | unknown) - left_open if not is_never_long(tag)}


def _write_long_line(parts: list[_Part], long_tags: set[str], language: Language) -> list[str]:
    """Return the Long line, if any. A built-in tag is listed only if its value is quoted."""
    with_quotes = {part.label for part in parts if part.text.startswith(f'{part.label} : "')}
    tags = sorted(tag for tag in long_tags if tag in with_quotes or not is_always_long(tag))
    return [f"{language.long} : {' '.join(map(write_label, tags))}"] if tags else []


def _write_pieces(player: Player, language: Language) -> list[str]:
    return [f"{language.kinds[piece.kind]} : {square}" for square, piece in player.placements]


def _write_order_line(parts: list[_Part], language: Language) -> list[str]:
    """Return the Order line, unless the chunks are in the same order as the sections."""
    usual = [language.comments, language.text, *language.colors.values()]
    labels = [part.label for part in parts]
    ranks = [usual.index(label) if label in usual else len(usual) for label in labels]
    if ranks == sorted(ranks):
        return []
    return [f"{language.order} : {' '.join(map(write_label, labels))}"]


def _split_into_parts(
    chunks: Sequence[Chunk[object]], long_tags: Container[str], language: Language
) -> Iterator[_Part]:
    full_names = _find_full_names(chunks)
    at = 0
    while at < len(chunks):
        chunk = chunks[at]
        run = _find_run(chunks, at, long_tags)
        count = len(run)
        data = long_values.join_data(run)
        is_a_comment = chunk.tag == "CMT" and long_values.split_comment(data) == run
        if at in full_names:
            color, name, count = full_names[at]
            yield _Part(language.colors[color], language.metadata, name)
        elif is_player(chunk):
            yield _Part(language.colors[chunk.value.color], language.metadata, chunk.value.name)
        elif is_a_comment and _is_a_plain_comment(data):
            yield _Part(language.comments, language.comments, data)
        elif is_a_comment or chunk.tag in long_tags:
            yield _Part(chunk.tag, language.others, _write_entry(chunk.tag, data))
        else:
            for each in run:
                # Without quotes, a full chunk of a built-in long value would be read back with an
                # empty chunk after it.
                is_open = is_always_long(each.tag) and len(each.data) == MAX_DATA
                yield _Part(
                    each.tag, language.others, _write_entry(each.tag, each.data, quote=is_open)
                )
        at += count


def _write_entry(tag: str, data: str, *, quote: bool = False) -> str:
    """Write one line for the section #Other chunks."""
    needs_quotes = quote or not is_plain_text(data) or data.startswith('"')
    return f"{write_label(tag)} : {quote_text(data) if needs_quotes else data}"


def _find_run(
    chunks: Sequence[Chunk[object]], at: int, long_tags: Container[str]
) -> list[Chunk[object]]:
    """Return the chunk at `at`, and those after it that belong to the same value."""
    tag = chunks[at].tag
    if tag == "CMT":
        return list(long_values.comment_run(chunks, at))
    end = at + 1
    if tag in long_tags:
        while end < len(chunks) and long_values.is_continued_by(chunks[end - 1], chunks[end].tag):
            end += 1
    return list(chunks[at:end])


def _can_be_written_as_is(text: str) -> bool:
    """Return whether kept text can be written as it is, and would not start another game."""
    return is_plain_text(text.replace("\t", " ")) and not first_line(text, 0).status


def _is_a_plain_comment(text: str) -> bool:
    return is_plain_text(text) and not text.startswith("#") and not first_line(text, 0).status


def _find_full_names(chunks: Sequence[Chunk[object]]) -> dict[int, tuple[Color, str, int]]:
    """Find the full names that can be written in the metadata and be read back as the same chunks.

    Such a name is split in the usual way, and its chunks come directly before its player's chunk.
    The result maps the index of its first chunk to its color, its text, and its number of chunks.
    That number includes the player's chunk.
    """
    found = {}
    for at, chunk in enumerate(chunks):
        if not is_player(chunk):
            continue
        color = chunk.value.color
        parts = [each for each in chunks if is_full_name_of(color, each)]
        name = "".join(each.data[1:] for each in parts)
        start = max(at - len(parts), 0)
        is_as_usual = parts == list(chunks[start:at]) == full_name_chunks(color, name)
        if parts and is_as_usual and name[:MAX_NAME] == chunk.value.name:
            found[start] = (color, name, len(parts) + 1)
    return found
