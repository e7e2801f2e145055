"""Turns what the player types into values."""

import re
import unicodedata

from .terrain import Cell


def is_valid_name(name: str) -> bool:
    """Tell whether a name is two words, each capitalized and 3 characters or longer."""
    # An accent that was typed as a character of its own must not make a word longer.
    words = unicodedata.normalize("NFC", name).split()
    return len(words) == 2 and all(len(word) >= 3 and word[0].isupper() for word in words)


def parse_number(text: str) -> int | None:
    """Give the number that `text` is, or `None`."""
    return int(text) if re.fullmatch("[0-9]{1,9}", text) else None


def parse_cell(text: str) -> Cell | None:
    """Give the cell that text such as ``2D`` names, on a board of any size, or `None`."""
    found = re.fullmatch("0?([1-9][0-9]{0,8})([A-Za-z])", text.strip())
    if found is None:
        return None
    number, letter = found.groups()
    return Cell(row=int(number) - 1, column=ord(letter.upper()) - ord("A"))


def cell_name(cell: Cell) -> str:
    """Write a cell as the player would type it."""
    return f"{cell.row + 1}{chr(ord('A') + cell.column)}"
