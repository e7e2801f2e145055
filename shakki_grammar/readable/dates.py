"""Reads a date as people write one, if it can mean only one day."""

import re

from ..syntax import Date

_GAP = r"\s*([./-])\s*"
# A year of fewer digits could be in any century.
_YEAR_FIRST = re.compile(f"([0-9]{{4}}){_GAP}([0-9]{{1,2}}){_GAP}([0-9]{{1,2}})")
_YEAR_LAST = re.compile(f"([0-9]{{1,2}}){_GAP}([0-9]{{1,2}}){_GAP}([0-9]{{4}})")


def date_of(text: str) -> Date | None:
    """Read 24.12.2003, 2003-12-24 or the like. The day need not be in the calendar."""
    year_first = _YEAR_FIRST.fullmatch(text)
    if year_first:
        year, month, day = map(int, year_first.group(1, 3, 5))
        return _in_range(day, month, year)
    year_last = _YEAR_LAST.fullmatch(text)
    if year_last is None:
        return None
    day, month, year = map(int, year_last.group(1, 3, 5))
    if year_last.group(2, 4) == (".", "."):
        return _in_range(day, month, year)
    # With slashes or hyphens some people put the month first, so 5/7/2001 may be in May.
    meanings = {_in_range(day, month, year), _in_range(month, day, year)} - {None}
    return meanings.pop() if len(meanings) == 1 else None


def _in_range(day: int, month: int, year: int) -> Date | None:
    return Date(day, month, year) if 1 <= day <= 31 and 1 <= month <= 12 else None
