"""The keywords of the readable format in Finnish and in English, and the quoting of other text."""

import json
import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from typing import TypeVar

from ..diagnostics import printable
from ..extension.overrides import ENGLISH
from ..grammar import FINNISH
from ..pieces import CHESS_KINDS, Color, Kind
from ..syntax import Dialect

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Language:
    """The keywords of one language. A color's word is both a key and the title of a section."""

    dialect: Dialect
    ending: str
    metadata: str
    comments: str
    others: str
    date: str
    order: str
    long: str
    text: str
    colors: Mapping[Color, str]
    kinds: Mapping[Kind, str]

    @property
    def words(self) -> list[str]:
        """The words that a user may misspell, in an order that is the same for both languages."""
        titles_and_keys = [self.metadata, self.comments, self.others, self.date, self.order]
        return [*titles_and_keys, *self.colors.values(), *self.kinds.values()]

    def first_line(self, version: str) -> str:
        """Return the line that starts a game."""
        return f"{self.dialect.magic} {version} {self.ending}"


def _kinds(names: str) -> dict[Kind, str]:
    return dict(zip(CHESS_KINDS, names.split(), strict=True))


IN_FINNISH = Language(
    FINNISH,
    ending="Tallennustiedosto",
    metadata="Pelin tiedot",
    comments="Kommentit",
    others="Muut lohkot",
    date="Tallennettu",
    order="Järjestys",
    long="Pitkät",
    text="Teksti",
    colors={Color.BLACK: "Musta", Color.WHITE: "Valkoinen"},
    kinds=_kinds("Kuningas Kuningatar Torni Lähetti Ratsu Sotilas"),
)
IN_ENGLISH = Language(
    ENGLISH,
    ending="Save file",
    metadata="Game metadata",
    comments="Comments",
    others="Other chunks",
    date="Date",
    order="Order",
    long="Long",
    text="Text",
    colors={Color.BLACK: "Black", Color.WHITE: "White"},
    kinds=_kinds("King Queen Rook Bishop Knight Pawn"),
)


def normalize(word: str) -> str:
    """Normalize a word for comparison, ignoring letter case, spacing and the dots of ä."""
    composed = unicodedata.normalize("NFC", word).casefold()
    return " ".join(composed.replace("ä", "a").split())


def look_up(word: str, table: Mapping[T, str]) -> T | None:
    """Return the key of `table` whose value is this word, comparing normalized words."""
    wanted = normalize(word)
    return next((key for key, spelling in table.items() if normalize(spelling) == wanted), None)


def guess_word(word: str, choices: list[str], language: Language) -> str | None:
    """Guess which of `choices` is meant by a word that is misspelled or in the other language."""
    other = IN_ENGLISH if language is IN_FINNISH else IN_FINNISH
    spellings: dict[str, str] = {}
    for this_word, other_word in zip(language.words, other.words, strict=True):
        if this_word in choices:
            spellings |= {normalize(other_word): this_word, normalize(this_word): this_word}
    close = get_close_matches(normalize(word)[:40], spellings, n=1, cutoff=0.72)
    return spellings[close[0]] if close else None


def is_plain_text(text: str) -> bool:
    """Return whether a text can be written on a line without quotes, and be read back unchanged."""
    return text != "" and text == text.strip() and text.isprintable()


def simplify_name(name: str) -> str:
    """Return a form of a name that can be written on a line without quotes."""
    return name if is_plain_text(name) else printable(" ".join(name.split())) or "?"


def quote_text(text: str) -> str:
    """Quote any text so that it is read back exactly. The escapes are the same as in JSON."""
    escaped = json.dumps(text, ensure_ascii=False)
    return "".join(char if char.isprintable() else json.dumps(char)[1:-1] for char in escaped)


def unquote_text(text: str) -> str:
    """Undo `quote_text`, if the text starts with a quote. Raise `ValueError` if it is malformed."""
    if not text.startswith('"'):
        return text
    try:
        return str(json.loads(text, strict=False))
    except ValueError:
        raise ValueError("this text in quotes is not closed, or has a bad escape") from None


def write_label(tag: str) -> str:
    """Write a tag, in quotes if it has a character that could be misread."""
    return tag if re.fullmatch(r"[\w+]+", tag) else quote_text(tag)


def read_labels(order: str) -> list[str]:
    """Parse the value of an Order line or a Long line into its labels."""
    return [unquote_text(word) for word in re.findall(r'"(?:[^"\\]|\\.)*"|\S+', order)]
