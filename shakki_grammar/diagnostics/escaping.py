"""Users' text, made safe to show."""

import unicodedata

_JOINERS = "\u200c\u200d"  # invisible, but part of how words and emoji are spelled


def printable(text: str, encoding: str = "utf-8") -> str:
    r"""`text` with control characters, and whatever `encoding` lacks, as escapes.

    >>> print(printable("Väinö\x1b[2J\n", "ascii"))
    V\xe4in\xf6\x1b[2J\n
    """
    if not text.isprintable():
        text = "".join(char if _is_harmless(char) else ascii(char)[1:-1] for char in text)
    return text.encode(encoding, "backslashreplace").decode(encoding)


def _is_harmless(char: str) -> bool:
    return char.isprintable() or char in _JOINERS or unicodedata.category(char) == "Zs"


def quoted(text: str) -> str:
    return f"'{printable(text)}'"


def columns(text: str) -> int:
    """How many columns of a terminal printable text takes."""
    return sum(map(_columns, text))


def _columns(char: str) -> int:
    is_hangul_vowel_or_final = "\u1160" <= char <= "\u11ff"
    if unicodedata.category(char) in ("Mn", "Me", "Cf") or is_hangul_vowel_or_final:
        return 0
    return 2 if unicodedata.east_asian_width(char) in "WF" else 1


def paint(text: str, style: str, color: bool = True) -> str:
    """`text` in an ANSI style such as ``"1;31"``."""
    return f"\x1b[{style}m{text}\x1b[0m" if color else text
