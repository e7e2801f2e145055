"""Writes a game in the readable format, so that it reads back as the very same record."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..extension import long_comments, long_values
from ..frames import MAX_DATA
from ..game import Game
from ..pieces import Color
from ..plus_chunks import EPOCH, FULL_NAME, full_name_chunks
from ..syntax import ENGLISH, MAX_NAME, Chunk, Player, is_player
from .grammar import first_line
from .layout import as_a_word, in_quotes, is_long, is_tidy, other_chunks, tidied
from .words import IN_ENGLISH, IN_FINNISH, Language


class _Part(NamedTuple):
    """One unit of the record: its label, the section that it goes in, and its text there."""

    label: str
    section: str
    text: str


def write_game(game: Game) -> str:
    """Write the game in English if its dialect is CHESS, and otherwise in Finnish."""
    language = IN_ENGLISH if game.tree.dialect == ENGLISH else IN_FINNISH
    parts = list(_parts(game.tree.chunks, language))
    names = {part.label: part.text for part in parts if part.section == language.metadata}

    metadata = [f"{key} : {tidied(names[key])}" for key in language.colors.values()]
    if game.date != EPOCH:
        date = game.date
        metadata.insert(0, f"{language.date} : {date.day}.{date.month}.{date.year:04}")
    sections = {
        language.metadata: metadata,
        language.comments: [part.text for part in parts if part.section == language.comments],
        language.colors[Color.BLACK]: _pieces(game.black, language),
        language.colors[Color.WHITE]: _pieces(game.white, language),
    }
    others = [part.text for part in parts if part.section == language.others]
    others += [f"{key} : {in_quotes(name)}" for key, name in names.items() if not is_tidy(name)]
    others += _order(parts, language)
    if others:
        sections[language.others] = others

    lines = [f"{language.dialect.magic} {game.version // 10}.{game.version % 10} {language.ending}"]
    for title, content in sections.items():
        lines += ["", f"#{title}", *content]
    return "\n".join(lines) + "\n"


def _pieces(player: Player, language: Language) -> list[str]:
    return [f"{language.kinds[piece.kind]} : {square}" for square, piece in player.placements]


def _order(parts: list[_Part], language: Language) -> list[str]:
    """Give the line of order, unless the chunks are in the order in which sections are written."""
    usual = [language.comments, *language.colors.values()]
    labels = [part.label for part in parts]
    ranks = [usual.index(label) if label in usual else len(usual) for label in labels]
    if ranks == sorted(ranks):
        return []
    return [f"{language.order} : {' '.join(map(as_a_word, labels))}"]


def _parts(chunks: Sequence[Chunk[object]], language: Language) -> Iterator[_Part]:
    full_names = _full_names(chunks)
    at = 0
    while at < len(chunks):
        chunk = chunks[at]
        run = _run_from(chunks, at)
        data = long_values.data_of(run)
        if at in full_names:
            color, name, count = full_names[at]
            yield _Part(language.colors[color], language.metadata, name)
        elif is_player(chunk):
            count = 1
            yield _Part(language.colors[chunk.value.color], language.metadata, chunk.value.name)
        elif chunk.tag == "CMT" and _is_a_plain_comment(data) and long_comments.split(data) == run:
            count = len(run)
            yield _Part(language.comments, language.comments, data)
        elif is_tidy(data) and not data.startswith('"') and other_chunks(chunk.tag, data) == run:
            count = len(run)
            yield _Part(chunk.tag, language.others, f"{as_a_word(chunk.tag)} : {data}")
        else:
            count = len(run)
            for each in run:
                text = f"{as_a_word(each.tag)} : {in_quotes(each.data)}"
                yield _Part(each.tag, language.others, text)
        at += count


def _run_from(chunks: Sequence[Chunk[object]], at: int) -> list[Chunk[object]]:
    """Give the chunk at `at`, and those after it that one line could stand for."""
    tag = chunks[at].tag
    if tag == "CMT":
        return list(long_comments.run_from(chunks, at))
    end = at + 1
    if is_long(tag):
        while (
            end < len(chunks) and chunks[end].tag == tag and len(chunks[end - 1].data) == MAX_DATA
        ):
            end += 1
    return list(chunks[at:end])


def _is_a_plain_comment(text: str) -> bool:
    return is_tidy(text) and not text.startswith("#") and not first_line(text, 0).status


def _full_names(chunks: Sequence[Chunk[object]]) -> dict[int, tuple[Color, str, int]]:
    """Find each full name that is stored just as reading it would store it, before its player.

    Give its color, its text and the number of its chunks with the player's, by where they start.
    """
    found = {}
    for at, chunk in enumerate(chunks):
        if not is_player(chunk):
            continue
        color = chunk.value.color
        side = color.value[0]
        parts = [each for each in chunks if each.tag == FULL_NAME.tag and each.data[:1] == side]
        name = "".join(each.data[1:] for each in parts)
        start = max(at - len(parts), 0)
        is_as_usual = parts == list(chunks[start:at]) == full_name_chunks(color, name)
        if parts and is_as_usual and name[:MAX_NAME] == chunk.value.name:
            found[start] = (color, name, len(parts) + 1)
    return found
