"""Escapes a user's text for a terminal or a web page, measures its width, and colors it."""

import unicodedata

# These two are invisible, but they are part of how some words and emoji are spelled.
_JOINERS = "\u200c\u200d"


def printable(text: str, encoding: str = "utf-8") -> str:
    r"""Replace control characters, and characters that `encoding` lacks, with backslash escapes.

    >>> print(printable("Väinö\x1b[2J\n", "ascii"))
    V\xe4in\xf6\x1b[2J\n
    """
    if not text.isprintable():
        text = "".join(map(_escape_character, text))
    return text.encode(encoding, "backslashreplace").decode(encoding)


def _escape_character(char: str) -> str:
    is_a_space = unicodedata.category(char) == "Zs"
    if char.isprintable() or is_a_space or char in _JOINERS:
        return char
    is_an_undecoded_byte = "\udc80" <= char <= "\udcff"
    if is_an_undecoded_byte:
        return "\\x" + char.encode(errors="surrogateescape").hex()
    escape_in_quotes = ascii(char)
    return escape_in_quotes[1:-1]


def escape(text: str) -> str:
    """Make a user's text safe to put between the tags of SVG or HTML."""
    # We escape by hand, since html.escape would load a large table of entities at every import.
    return printable(text).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def quoted(text: str) -> str:
    """Put a user's text in quotes for a message."""
    return f"'{printable(text)}'"


def counted(count: int, noun: str) -> str:
    """Return "1 piece" or "2 pieces"."""
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def columns(text: str) -> int:
    """Return the number of terminal columns that printable text takes up."""
    return len(text) if text.isascii() else sum(map(_character_width, text))


def shortened(text: str, width: int) -> str:
    """Make a user's text printable, and cut it to at most `width` columns.

    >>> shortened("Laskuharjoitus", 8)
    'Lasku...'
    """
    # A combining mark takes no column, so a text that fits may have more characters than columns.
    most_characters = 4 * width
    shown = printable(text[:most_characters])
    if len(text) <= most_characters and columns(shown) <= width:
        return shown
    while columns(shown) > width - len("..."):
        shown = shown[:-1]
    return shown + "..."


def _character_width(char: str) -> int:
    is_mark_or_invisible = unicodedata.category(char) in ("Mn", "Me", "Cf")
    continues_a_hangul_syllable = "\u1160" <= char <= "\u11ff"
    if is_mark_or_invisible or continues_a_hangul_syllable:
        return 0
    is_wide = unicodedata.east_asian_width(char) in ("W", "F")
    return 2 if is_wide else 1


def paint(text: str, style: str, color: bool = True) -> str:
    """Put `text` in an ANSI style such as ``"1;31"``, unless `color` is false."""
    return f"\x1b[{style}m{text}\x1b[0m" if color else text
