"""Ends a reader that the alarm cannot stop, and leaves word of where it was.

Such a reader catches everything with a bare ``except``, or waits where no signal reaches it.
Python's own watchdog needs nothing of it, and also works when the judge has been killed.
"""

import faulthandler
import re
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from ..answers import Setup
from .raising import place_in

_SECONDS_AFTER_THE_ALARM = 0.5


@contextmanager
def watched(setup: Setup, last_words: TextIO) -> Iterator[None]:
    """If the block outlasts its alarm, write the stack to this file, and end the process."""
    seconds = setup.seconds + _SECONDS_AFTER_THE_ALARM
    faulthandler.dump_traceback_later(seconds, exit=True, file=last_words)
    try:
        yield
    finally:
        faulthandler.cancel_dump_traceback_later()
        # The process lives on, so what the alarm may have written is not its last word.
        last_words.seek(0)
        last_words.truncate()


def note_the_place(last_words: TextIO) -> None:
    """Write the stack at once. The watchdog can miss one that is changing while it reads."""
    faulthandler.dump_traceback(last_words, all_threads=False)


def place_of_the_hang(setup: Setup) -> str | None:
    """Name the line at which the watchdog ended a reader, or give `None` if it did not."""
    stack = Path(setup.last_words).read_text("ascii", "replace")
    if not stack:
        return None
    # If the alarm rang, its stack comes before the watchdog's, and so its line is the one named.
    deepest_first = re.findall(r'File "(.*)", line (\d+)', stack)
    frames = [(file, int(line), "", "") for file, line in reversed(deepest_first)]
    # The watchdog writes ASCII alone, so we spell the student's folders as it does.
    folders = [each.encode("ascii", "backslashreplace").decode() for each in setup.folders]
    return place_in(traceback.StackSummary.from_list(frames), setup._replace(folders=folders))
