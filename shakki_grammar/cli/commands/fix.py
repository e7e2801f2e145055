"""`shakki fix`: a copy of a file in which stale counts and stray line breaks are mended."""

import sys
from argparse import Namespace
from tempfile import SpooledTemporaryFile
from typing import IO

from ...convert.detecting import is_readable
from ...diagnostics import errors_in
from ...fixing import mend
from ...reader.reading import Reading
from ...streams import Cursor
from ...streams.atomic import is_replaceable
from ..console import Console, UsageError, standard_output
from ..inputs import cursor_of, grammars, records_or_games
from ..progress import with_progress
from ..read_back import checksum_of, read_mended, reads_back, require_no_stop
from ..saving import digest_of_file, save

_BLOCK_SIZE = 1 << 20


def run(args: Namespace, console: Console) -> None:
    """Print the mended file, or replace the file with it."""
    if args.write and (args.file == "-" or not is_replaceable(args.file)):
        raise UsageError("--write needs a regular file, not standard input, a pipe or a device")
    if args.write and args.output:
        raise UsageError("--write replaces the file and -o makes another, so give only one of them")
    console.must_finish |= args.write
    digest = digest_of_file(args.file) if args.write else None

    # The copy waits in a spool, since a file that cannot be read to its end gives no output.
    with SpooledTemporaryFile(_BLOCK_SIZE) as spool:
        with cursor_of(args.file, args) as cursor:
            copy = _Copy(cursor, spool, console)
            cursor.before_waiting = copy.print
            if is_readable(cursor):
                console.note(f"{cursor.name} is in the readable format, and has no counts to mend")
            for reading in with_progress(records_or_games(cursor, args), cursor, console):
                copy.add(reading)
        if copy.declined == 1:
            console.note("1 record has no single way to be mended, and stays unchanged")
        elif copy.declined:
            count = f"{copy.declined:,} records"
            console.note(f"{count} have no single way to be mended, and stay unchanged")
        if not args.write:
            copy.print()
        elif not copy.mended:
            return
        elif reads_back(spool, copy.checksum, args.encoding, grammars(args), console):
            save(spool, args.file, digest, console)
        else:
            console.note(f"{args.file} is unchanged, since it would not read back as it was mended")
            console.fail()


class _Copy:
    """The mended file so far, and how many corrupt records were mended or left as they were."""

    def __init__(self, cursor: Cursor, spool: IO[bytes], console: Console) -> None:
        self.mended = self.declined = self.checksum = 0
        self._cursor = cursor
        self._spool = spool
        self._console = console
        self._has_printed = False

    def add(self, reading: Reading) -> None:
        """Copy a record, and report the changes to it and the faults that it then still has."""
        require_no_stop(reading)
        text, changes = mend(reading)
        mended = read_mended(reading)
        self._console.report([*changes, *mended.diagnostics])
        self.checksum += checksum_of(mended.game)
        if changes:
            self.mended += 1
        elif errors_in(reading.diagnostics):
            self.declined += 1
        mark = self._cursor.mark if reading.source.offset == 0 else ""
        self._spool.write(self._cursor.decoder.encode(mark + text))

    def print(self) -> None:
        """Empty the spool into standard output, unless it is corrupt and no better than before."""
        if self._spool.tell() and (self._has_printed or self.mended or not self.declined):
            self._console.make_way_for_output()
            write = standard_output(self._cursor.decoder.encoding or "utf-8")
            self._spool.seek(0)
            while block := self._spool.read(_BLOCK_SIZE):
                write(block)
            self._spool.seek(0)
            self._spool.truncate()
            sys.stdout.flush()
            self._has_printed = True
