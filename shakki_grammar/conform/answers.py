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


class Flaw(NamedTuple):
    """A rule that a game breaks, however right its position is, and the words for that."""

    rule: str
    got: str
    hint: str = ""


class Answer(NamedTuple):
    """What came of asking. A reader is "broken" if it cannot even be started."""

    kind: Literal["loaded", "refused", "crashed", "hung", "broken"]
    position: Position | None = None
    # These are the words for an exception or another crash, and the reader's own file and line.
    detail: str = ""
    place: str = ""
    # This is the name of the exception that got out of the reader.
    exception: str = ""
    flaws: tuple[Flaw, ...] = ()
    printed: str = ""
    # Some mistakes can be seen happening, and then no experiment is needed to name them.
    hint: str = ""

    @property
    def is_leak(self) -> bool:
        """Whether another exception than the course's error got out."""
        return self.kind == "crashed" and self.exception != ""


class Setup(NamedTuple):
    """What the process that runs a reader in Python is told when it starts."""

    file: str
    class_name: str
    readline_fails: bool
    # These go on the import path. The first has the file, and the last has our stand-ins.
    folders: list[str]
    cache: str
    last_words: str  # the file that tells where the process was, if it has to end itself
    seconds: float

    @property
    def own_folders(self) -> list[str]:
        """The student's folder, and the template if there is one."""
        return self.folders[:-1]
