"""`shakki fix`: copies a file, and repairs its stale counts and stray line breaks."""

import sys
from argparse import Namespace
from tempfile import SpooledTemporaryFile
from typing import IO

from ...convert.detecting import is_readable
from ...diagnostics import select_errors
from ...reader import Reading, apply_repair
from ...streams import Cursor
from ...streams.atomic import is_replaceable
from ..console import Console, UsageError, is_same_file, standard_output
from ..inputs import grammars, open_input, read_input, with_progress
from ..saving import compute_checksum, hash_file, reads_back, require_not_too_large, save

_BLOCK_SIZE = 1 << 20


def run(args: Namespace, console: Console) -> None:
    """Print the repaired file, or replace the file with it."""
    if args.write and (args.file == "-" or not is_replaceable(args.file)):
        raise UsageError("--write needs a regular file, not standard input, a pipe or a device")
    if args.write and args.output:
        raise UsageError("--write replaces the file and -o writes another, so use only one of them")
    console.must_finish |= args.write
    # A record that is not repaired is copied as it is.
    console.output_is_complete = True
    reads_the_keyboard = args.file == "-" or is_same_file(args.file, sys.stdin or "")
    may_ask = console.can_ask() and not reads_the_keyboard
    digest = hash_file(args.file) if args.write else None

    # The copy is collected in a temporary file, because nothing may be printed if the input cannot
    # be read to its end.
    with SpooledTemporaryFile(_BLOCK_SIZE) as spool:
        with open_input(args.file, args) as cursor:
            copy = _RepairedCopy(cursor, spool, console, may_ask)
            cursor.before_waiting = copy.print
            if is_readable(cursor):
                console.note(f"{cursor.name} is in the readable format, and has no sizes to repair")
            for reading in with_progress(read_input(cursor, args), cursor, console):
                copy.add(reading)
        if copy.unrepaired == 1:
            console.note("1 record has no safe repair, and stays unchanged")
        elif copy.unrepaired:
            console.note(f"{copy.unrepaired:,} records have no safe repair, and stay unchanged")
        if not args.write:
            copy.print()
        elif not copy.repaired:
            return
        elif reads_back(spool, copy.checksum, args.encoding, grammars(args), console):
            save(spool, args.file, digest, console, with_backup=True)
        else:
            console.note(
                f"{args.file} is unchanged, since the repaired file would not read back correctly"
            )
            console.fail()


class _RepairedCopy:
    """The repaired file so far, and the numbers of repaired and unrepaired corrupt records."""

    def __init__(self, cursor: Cursor, spool: IO[bytes], console: Console, may_ask: bool) -> None:
        self.repaired = self.unrepaired = self.checksum = 0
        self._cursor = cursor
        self._spool = spool
        self._console = console
        self._may_ask = may_ask
        self._has_printed = False

    def add(self, reading: Reading) -> None:
        """Copy a record. Report the changes that were made to it, and the errors that remain."""
        require_not_too_large(reading)
        asks = self._may_ask and bool(reading.candidates)
        if asks:
            self._console.show(reading.diagnostics)
            reading = self._choose_candidate(reading)

        repaired = apply_repair(reading)
        if asks and not reading.edits:
            # The user has just seen the errors.
            self._console.fail()
        else:
            self._console.report(repaired.diagnostics)
        self.checksum += compute_checksum(repaired.game)
        if reading.edits:
            self.repaired += 1
        elif select_errors(reading.diagnostics):
            self.unrepaired += 1
        decoder = self._cursor.decoder
        mark = decoder.mark if reading.source.offset == 0 else ""
        self._spool.write(decoder.encode(mark + repaired.source.text))

    def _choose_candidate(self, reading: Reading) -> Reading:
        """Return the reading with the edits of the candidate that the user picks, if any."""
        by_number = {str(number): edits for number, edits in enumerate(reading.candidates, 1)}
        numbers = f"1-{len(by_number)}" if len(by_number) > 1 else "1"
        question = f"Choose a candidate ({numbers}), or press Enter to leave the record unchanged:"
        while answer := self._console.ask(question):
            if answer in by_number:
                return reading._replace(edits=by_number[answer])
        # After Ctrl-D we stop asking for the remaining records too.
        self._may_ask = answer is not None
        return reading

    def print(self) -> None:
        """Print and empty the copy so far, unless it has corrupt records and no repaired one."""
        if self._spool.tell() and (self._has_printed or self.repaired or not self.unrepaired):
            self._console.prepare_for_output()
            write = standard_output(self._cursor.decoder.encoding or "utf-8")
            self._spool.seek(0)
            while block := self._spool.read(_BLOCK_SIZE):
                write(block)
            self._spool.seek(0)
            self._spool.truncate()
            sys.stdout.flush()
            self._has_printed = True
