"""What a reader is asked, and what it answers."""

from typing import Literal, NamedTuple


class Position(NamedTuple):
    """What a reader must get out of a sound record."""

    white: str
    black: str
    placement: str


class Question(NamedTuple):
    """A text to load. The last two fields are only for a reader in Python."""

    text: str
    fail_at: int | None = None  # the stream fails when this many characters have been asked for
    earlier: str | None = None  # another record is loaded first, and must stay as it was


class Answer(NamedTuple):
    """What came of asking. `detail` has the words of an exception, or of another crash."""

    kind: Literal["loaded", "refused", "crashed", "hung", "broken"]
    position: Position | None = None
    detail: str = ""
    # The class of the exception, and the reader's own file and line.
    exception: str = ""
    place: str = ""
    # The names of the rules that the game breaks, however right its position is.
    flaws: tuple[str, ...] = ()
    printed: str = ""
