"""`shakki fix`: a copy of a file in which stale counts and stray line breaks are repaired."""

import sys
from argparse import Namespace
from tempfile import SpooledTemporaryFile
from typing import IO

from ...convert.detecting import is_readable
from ...diagnostics import errors_in
from ...reader import Reading, apply_repair
from ...streams import Cursor
from ...streams.atomic import is_replaceable
from ..console import Console, UsageError, is_same_file, standard_output
from ..inputs import cursor_of, grammars, records_or_games, with_progress
from ..saving import checksum_of, digest_of_file, reads_back, require_no_stop, save

_BLOCK_SIZE = 1 << 20


def run(args: Namespace, console: Console) -> None:
    """Print the repaired file, or replace the file with it."""
    if args.write and (args.file == "-" or not is_replaceable(args.file)):
        raise UsageError("--write needs a regular file, not standard input, a pipe or a device")
    if args.write and args.output:
        raise UsageError("--write replaces the file and -o makes another, so give only one of them")
    console.must_finish |= args.write
    # A record that is not repaired is copied as it is.
    console.output_is_complete = True
    reads_the_keyboard = args.file == "-" or is_same_file(args.file, sys.stdin or "")
    may_ask = console.can_ask() and not reads_the_keyboard
    digest = digest_of_file(args.file) if args.write else None

    # The copy waits in a spool, since a file that cannot be read to its end gives no output.
    with SpooledTemporaryFile(_BLOCK_SIZE) as spool:
        with cursor_of(args.file, args) as cursor:
            copy = _Copy(cursor, spool, console, may_ask)
            cursor.before_waiting = copy.print
            if is_readable(cursor):
                console.note(
                    f"{cursor.name} is in the readable format, and has no counts to repair"
                )
            for reading in with_progress(records_or_games(cursor, args), cursor, console):
                copy.add(reading)
        if copy.declined == 1:
            console.note("1 record has no safe repair, and stays unchanged")
        elif copy.declined:
            console.note(f"{copy.declined:,} records have no safe repair, and stay unchanged")
        if not args.write:
            copy.print()
        elif not copy.repaired:
            return
        elif reads_back(spool, copy.checksum, args.encoding, grammars(args), console):
            save(spool, args.file, digest, console, with_backup=True)
        else:
            console.note(f"{args.file} is unchanged, since it would not read back as repaired")
            console.fail()


class _Copy:
    """The repaired file so far, and how many corrupt records were repaired or left as they were."""

    def __init__(self, cursor: Cursor, spool: IO[bytes], console: Console, may_ask: bool) -> None:
        self.repaired = self.declined = self.checksum = 0
        self._cursor = cursor
        self._spool = spool
        self._console = console
        self._may_ask = may_ask
        self._has_printed = False

    def add(self, reading: Reading) -> None:
        """Copy a record, and report the changes to it and the errors that it then still has."""
        require_no_stop(reading)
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
        self.checksum += checksum_of(repaired.game)
        if reading.edits:
            self.repaired += 1
        elif errors_in(reading.diagnostics):
            self.declined += 1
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
        # After Ctrl-D we ask about no more records.
        self._may_ask = answer is not None
        return reading

    def print(self) -> None:
        """Empty the spool into standard output, unless it is corrupt and no better than before."""
        if self._spool.tell() and (self._has_printed or self.repaired or not self.declined):
            self._console.make_way_for_output()
            write = standard_output(self._cursor.decoder.encoding or "utf-8")
            self._spool.seek(0)
            while block := self._spool.read(_BLOCK_SIZE):
                write(block)
            self._spool.seek(0)
            self._spool.truncate()
            sys.stdout.flush()
            self._has_printed = True
