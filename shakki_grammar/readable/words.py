"""The words of the readable format in Finnish and in English, and how any other text is quoted."""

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
    """The words of one language. A color's word is both a key and the title of a section."""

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
    """Reduce a word to what counts: letter case, spacing and the dots of ä do not."""
    composed = unicodedata.normalize("NFC", word).casefold()
    return " ".join(composed.replace("ä", "a").split())


def look_up(word: str, table: Mapping[T, str]) -> T | None:
    """Return the key of `table` whose word this is."""
    wanted = normalize(word)
    return next((key for key, spelling in table.items() if normalize(spelling) == wanted), None)


def guess_word(word: str, choices: list[str], language: Language) -> str | None:
    """Guess which of `choices` is meant by a misspelled word, or by one of the other language."""
    other = IN_ENGLISH if language is IN_FINNISH else IN_FINNISH
    spellings: dict[str, str] = {}
    for ours, theirs in zip(language.words, other.words, strict=True):
        if ours in choices:
            spellings |= {normalize(theirs): ours, normalize(ours): ours}
    close = get_close_matches(normalize(word)[:40], spellings, n=1, cutoff=0.72)
    return spellings[close[0]] if close else None


def is_tidy(text: str) -> bool:
    """Return whether text would come back the same from a line of its own."""
    return text != "" and text == text.strip() and text.isprintable()


def tidy_name(name: str) -> str:
    """Return a form of a name that a line can hold."""
    return name if is_tidy(name) else printable(" ".join(name.split())) or "?"


def quote_text(text: str) -> str:
    """Write any text so that it comes back exactly. The escapes are JSON's."""
    escaped = json.dumps(text, ensure_ascii=False)
    return "".join(char if char.isprintable() else json.dumps(char)[1:-1] for char in escaped)


def unquote_text(text: str) -> str:
    """Undo `quote_text`, if the text starts with a quote. A bad one raises `ValueError`."""
    if not text.startswith('"'):
        return text
    try:
        return str(json.loads(text, strict=False))
    except ValueError:
        raise ValueError("this text in quotes is not closed, or has a bad escape") from None


def write_label(tag: str) -> str:
    """Write a tag bare if nothing in it could be misread, and otherwise in quotes."""
    return tag if re.fullmatch(r"[\w+]+", tag) else quote_text(tag)


def read_labels(order: str) -> list[str]:
    """Read a line of order, or of long tags."""
    return [unquote_text(word) for word in re.findall(r'"(?:[^"\\]|\\.)*"|\S+', order)]
