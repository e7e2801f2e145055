"""What the player types, as values."""

import re
import unicodedata

from .terrain import Cell


def is_valid_name(name: str) -> bool:
    words = unicodedata.normalize("NFC", name).split()
    return len(words) == 2 and all(len(word) >= 3 and word[0].isupper() for word in words)


def parse_number(text: str) -> int | None:
    return int(text) if re.fullmatch("[0-9]{1,9}", text) else None


def parse_cell(text: str) -> Cell | None:
    """The cell that text such as ``2D`` names, on a board of any size."""
    found = re.fullmatch("0?([1-9][0-9]{0,8})([A-Za-z])", text.strip())
    return Cell(int(found[1]) - 1, ord(found[2].upper()) - ord("A")) if found else None
