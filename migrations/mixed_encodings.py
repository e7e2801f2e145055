"""Copy a collection that mixes UTF-8 and Windows-1252 to a new file that is all UTF-8.

Version 0.1.0 read any record that was not valid UTF-8 as Windows-1252, so `shakki edit` could leave
both encodings in one file. No single --encoding opens such a file.

Run this script with a Python that has the current version of the library installed. A line that is
in neither encoding is copied unchanged and reported, and the exit status is then 1.
"""

import argparse
import codecs
import io
import re
import sys
from pathlib import Path

from shakki_grammar import convert

# The encoding can change after a line, after a record, and where two files were joined.
BOUNDARY = re.compile(b"([\r\n]|END00|" + codecs.BOM_UTF8 + b")")


def as_utf_8(part: bytes) -> bytes | None:
    """Return a line or a record in UTF-8, or `None` if its encoding cannot be determined."""
    utf_8_text = part.decode("utf-8", "ignore")
    if utf_8_text.encode() == part:
        return part
    try:
        text = part.decode("cp1252")
    except UnicodeDecodeError:
        return None
    # Valid UTF-8 letters next to invalid bytes may be damaged UTF-8 instead of Windows-1252. We
    # accept such text only if the sizes in the record come out right.
    if not utf_8_text.isascii() and not is_a_record(text + "END00"):
        return None
    return text.encode()


def is_a_record(text: str) -> bool:
    games = convert.iter_games(io.StringIO(text), "shakki", on_error=lambda error: None)
    return next(games, None) is not None


def migrate(content: bytes) -> tuple[bytes, list[int]]:
    """Return the content in UTF-8, and the numbers of the lines that could not be converted."""
    new = bytearray()
    unreadable = []
    for number, line in enumerate(content.splitlines(keepends=True), 1):
        for part in BOUNDARY.split(line):
            converted = as_utf_8(part)
            if converted is None:
                unreadable.append(number)
            new += part if converted is None else converted
    return bytes(new), unreadable


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("old", metavar="OLD", type=Path, help="the collection; it is not changed")
    parser.add_argument("new", metavar="NEW", type=Path, help="a file that does not exist yet")
    args = parser.parse_args()
    try:
        content = args.old.read_bytes()
        if b"\0" in content[:4]:
            parser.error(f"{args.old} looks like UTF-16 or UTF-32, which needs no migration")
        migrated, unreadable = migrate(content)
        with args.new.open("xb") as stream:
            stream.write(migrated)
    except OSError as error:
        parser.error(str(error))
    for number in unreadable:
        message = "this is neither UTF-8 nor Windows-1252, so it was copied unchanged; retype it"
        print(f"{args.new}:{number}: {message}", file=sys.stderr)
    return 1 if unreadable else 0


if __name__ == "__main__":
    sys.exit(main())
