"""`ChunkIO`, the class that the course asks its students to write."""

import datetime
import io
from collections.abc import Sequence
from typing import Protocol

from .. import api, frames, grammar
from ..combinators.failures import diagnostic_of
from ..diagnostics import CorruptedChessFileError, Diagnostic, Source, Span
from ..dialects.spelling import plain_spelling
from ..messages.table import explained
from ..reader.extent import HORIZON
from ..reader.headers import record_start
from ..syntax import FINNISH, Date
from .classes import Game, freeze, thaw

_SIZE = explained(grammar.size, plain_spelling(FINNISH))


class TextInput(Protocol):
    """An open text stream."""

    def read(self, size: int, /) -> str:
        """Give up to `size` characters, and none at the end."""


class ChunkIO:
    """Loads and saves the course's `Game`. `game` is the one that was loaded last."""

    def __init__(self) -> None:
        self.game = Game()

    def load_game(self, input: TextInput) -> Game:
        """Read one record from a text stream, and ask for no character past its END00."""
        self.game = thaw(api.loads(_one_record(input)))
        return self.game

    def save_game(
        self, game: Game, output: io.TextIOBase, date: datetime.date | Date | None = None
    ) -> None:
        """Write a record to a text stream.

        A loaded game keeps its date, comments and unknown chunks. A new one is dated today.
        """
        frozen = freeze(game)
        if date:
            frozen = frozen.with_date(date)
        output.write(api.dumps(frozen))

    def read_fully(self, count: int, input: TextInput) -> list[str]:
        """Read exactly `count` characters, or raise `CorruptedChessFileError`."""
        text = _Recorder(input).read(count)
        if len(text) < count:
            message = f"expected {count} characters, but the text has only {len(text)}"
            raise _error_at_the_end(text, "truncated", message)
        return list(text)

    def extract_chunk_name(self, header: Sequence[str]) -> str:
        """Give the tag in a chunk's first characters."""
        return "".join(header[: frames.TAG_WIDTH])

    def extract_chunk_size(self, header: Sequence[str]) -> int:
        """Give the size in a chunk's first characters, or raise `CorruptedChessFileError`."""
        text = "".join(header)
        result = _SIZE(text, len(self.extract_chunk_name(text)))
        if not result.status:
            fault = diagnostic_of(result, text, "bad-size")
            raise CorruptedChessFileError(Source(text).locate([fault]))
        return result.value


class _Recorder:
    """Reads exact amounts from a stream, and keeps all that it has read."""

    def __init__(self, input: TextInput) -> None:
        self._input = input
        self._read_so_far = io.StringIO()

    @property
    def text(self) -> str:
        return self._read_so_far.getvalue()

    @property
    def is_full(self) -> bool:
        return self._read_so_far.tell() >= HORIZON

    def read(self, count: int) -> str:
        """Read `count` characters, or all that are left. A stream may give fewer at a time."""
        text = ""
        try:
            while len(text) < count:
                more = self._input.read(count - len(text))
                if not more:
                    break
                text += more
        except Exception as error:
            # Streams fail in their own ways, and the course wants one error for all of them.
            code = "bad-encoding" if isinstance(error, UnicodeError) else "read-error"
            raise _error_at_the_end(self.text + text, code, f"reading failed: {error}") from error
        self._read_so_far.write(text)
        return text


def _one_record(input: TextInput) -> str:
    """Read for as long as the sizes lead on. Judging the text is the grammar's job."""
    recorder = _Recorder(input)
    width = FINNISH.chunks_offset
    # White space may come before the header. Then we read as much again as it took up.
    blanks = record_start(recorder.read(width))
    while blanks == width and not recorder.is_full:
        blanks = record_start(recorder.read(width))
    recorder.read(blanks)

    for size in frames.sizes_from(recorder.read):
        if recorder.is_full:
            break
        recorder.read(size)
    return recorder.text


def _error_at_the_end(text: str, code: str, message: str) -> CorruptedChessFileError:
    fault = Diagnostic(code, message, Span(len(text), len(text)))
    return CorruptedChessFileError(Source(text).locate([fault]))
