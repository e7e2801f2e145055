"""Reads a date as people write one, if it can mean only one day."""

import re

from ..syntax import Date

_GAP = r"\s*([./-])\s*"
# A year of fewer digits could be in any century.
_YEAR_FIRST = re.compile(f"([0-9]{{4}}){_GAP}([0-9]{{1,2}}){_GAP}([0-9]{{1,2}})")
_YEAR_LAST = re.compile(f"([0-9]{{1,2}}){_GAP}([0-9]{{1,2}}){_GAP}([0-9]{{4}})")
_MONTHS = 12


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
    # With slashes or hyphens some people put the month first, so 5/7/2001 may be in May.
    has_dots = year_last.group(2, 4) == (".", ".")
    is_sure = has_dots or day > _MONTHS or day == month
    return _in_range(day, month, year) if is_sure else None


def _in_range(day: int, month: int, year: int) -> Date | None:
    return Date(day, month, year) if 1 <= day <= 31 and 1 <= month <= _MONTHS else None
