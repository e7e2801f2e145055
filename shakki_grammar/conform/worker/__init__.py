"""The child process that runs a student's file. It is given a `Setup` as its one argument.

It reads one question a line, and writes one answer a line, both as JSON.
"""

import json
import os
import sys

from ..answers import Question, Setup
from .session import Session
from .watchdog import watched


def main() -> None:
    """Answer questions until there are no more."""
    setup = Setup(*json.loads(sys.argv.pop()))
    # We keep the real pipes for ourselves, so that the reader cannot read or write them.
    questions = os.fdopen(os.dup(0), encoding="utf-8")
    answers = os.fdopen(os.dup(1), "w", encoding="utf-8")
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in 0, 1, 2:
        os.dup2(nowhere, descriptor)
    # The reader is imported for each case, so we compile it only once, and not in its own folder.
    sys.pycache_prefix = setup.cache
    sys.dont_write_bytecode = False

    with open(setup.last_words, "w", encoding="ascii") as last_words:
        session = Session(setup, last_words)
        print("ready", file=answers, flush=True)
        for line in questions:
            with watched(setup, last_words):
                answer = session.answer(Question(*json.loads(line)))
            print(json.dumps(answer), file=answers, flush=True)
