"""`shakki fix`: a copy of a file in which stale counts and stray line breaks are mended."""

import sys
from argparse import Namespace
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from ...convert.detecting import is_readable
from ...diagnostics import CorruptedChessFileError, Diagnostic, errors_in
from ...fixing import mend
from ...reader.reading import Reading
from ...streams import Cursor
from ...streams.atomic import is_replaceable
from ..console import Console, UsageError, standard_output
from ..inputs import cursor_of, grammars, records_or_games
from ..read_back import checksum_of, read_mended, reads_back
from ..saving import digest_of_file, save
from ..spool import Spool


@dataclass
class Tally:
    """How many corrupt records were mended or left as they were, and the copy's checksum."""

    mended: int = 0
    declined: int = 0
    checksum: int = 0

    @property
    def is_worth_printing(self) -> bool:
        """Whether the copy is sound, or at least better than the original."""
        return self.mended > 0 or self.declined == 0


def run(args: Namespace, console: Console) -> None:
    """Print the mended file, or replace the file with it."""
    if args.write and (args.file == "-" or not is_replaceable(args.file)):
        raise UsageError("--write needs a regular file, not standard input, a pipe or a device")
    console.must_finish = args.write
    digest = digest_of_file(args.file) if args.write else None
    tally = Tally()
    has_printed = False

    def print_spool() -> None:
        nonlocal has_printed
        if spool.tell() and (has_printed or tally.is_worth_printing):
            write = standard_output(cursor.decoder.encoding or "utf-8")
            for block in spool.blocks():
                write(block)
            sys.stdout.flush()
            has_printed = True

    # The copy waits in a spool, since a file that cannot be read to its end gives no output.
    with Spool() as spool:
        with cursor_of(args.file, args) as cursor:
            cursor.before_waiting = print_spool
            if is_readable(cursor):
                console.note(f"{cursor.name} is in the readable format, and has no counts to mend")
            readings = records_or_games(cursor, args)
            fix_stream(readings, cursor, spool.write, console.report, tally)
        if tally.declined:
            console.note(_declined(tally.declined))
        if not args.write:
            print_spool()
        elif tally.mended and reads_back(spool, tally.checksum, args.encoding, grammars(args)):
            save(spool, args.file, digest, console)
        elif tally.mended:
            console.note(f"{args.file} is unchanged, since it would not read back as it was mended")
            console.fail()


def fix_stream(
    readings: Iterable[Reading],
    cursor: Cursor,
    write: Callable[[bytes], object],
    report: Callable[[Iterable[Diagnostic]], object],
    tally: Tally,
) -> None:
    """Copy a file to `write` in constant memory, mending the records that can be mended.

    `report` gets the changes to each record, and the diagnostics that it then still has.
    """
    for reading in readings:
        errors = errors_in(reading.diagnostics)
        if any(error.code == "too-large" for error in errors):
            # Reading may stop here, and then the copy would lack the rest of the file.
            raise CorruptedChessFileError(errors)
        text, changes = mend(reading)
        mended = read_mended(reading)
        report([*changes, *mended.diagnostics])
        tally.checksum += checksum_of(mended.game)
        if changes:
            tally.mended += 1
        elif errors:
            tally.declined += 1
        if reading.source.offset == 0:
            text = cursor.mark + text
        write(cursor.decoder.encode(text))


def _declined(count: int) -> str:
    if count == 1:
        return "1 record has no single way to be mended, and stays unchanged"
    return f"{count:,} records have no single way to be mended, and stay unchanged"
