"""Makes a failing record smaller, for as long as the reader still fails on it."""

from collections.abc import Callable, Iterator

from ..extension.grammars import SHAKKI, player_type
from ..extension.players import with_name_and_pieces
from ..frames import write_chunk
from ..reader.corrupt import remains_of
from ..reader.headers import record_start
from ..syntax import Chunk, is_player
from .cases import verdict

_MOST_TRIALS = 120


def shrink(text: str, still_fails: Callable[[str], bool]) -> str:
    """Give the smallest text that we find with the same verdict, and on which `still_fails`."""
    _, code = verdict(text)
    tried: set[str] = set()

    def is_smaller_failure(candidate: str) -> bool:
        if candidate in tried or len(tried) >= _MOST_TRIALS or verdict(candidate)[1] != code:
            return False
        tried.add(candidate)
        return still_fails(candidate)

    while True:
        smaller = next(filter(is_smaller_failure, _smaller_texts(text)), None)
        if smaller is None:
            return text
        text = smaller


def _smaller_texts(text: str) -> list[str]:
    texts = []
    for chunk in remains_of(text, record_start(text), SHAKKI).chunks:
        before, after = text[: chunk.span.start], text[chunk.span.end :]
        texts.append(before + after)
        texts += [before + write_chunk(chunk.tag, data) + after for data in _smaller_data(chunk)]
    return sorted(texts, key=len)


def _smaller_data(chunk: Chunk[object]) -> Iterator[str]:
    data = chunk.data
    if not is_player(chunk):
        if data:
            half = (len(data) + 1) // 2
            yield from (data[:-half], data[half:], data[1:], data[:-1])
        return
    name, placements = chunk.value.name, chunk.value.placements
    smaller = []
    if len(name) > 1:
        smaller += [(shorter, placements) for shorter in (name[0], name[1:], name[:-1])]
    for index in range(len(placements)):
        smaller.append((name, placements[:index]))
        smaller.append((name, placements[:index] + placements[index + 1 :]))
    for new_name, new_placements in smaller:
        yield player_type(SHAKKI.dialect).write(
            with_name_and_pieces(chunk.value, new_name, new_placements)
        )
