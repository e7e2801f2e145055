"""The words of the readable format in Finnish and in English, and guesses at misspelled ones."""

import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from typing import TypeVar

from ..pieces import CHESS_KINDS, Color, Kind
from ..syntax import ENGLISH, FINNISH, Dialect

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


def plain(word: str) -> str:
    """Reduce a word to what counts: letter case, spacing and the dots of ä do not."""
    composed = unicodedata.normalize("NFC", word).casefold()
    return " ".join(composed.replace("ä", "a").split())


def look_up(word: str, table: Mapping[T, str]) -> T | None:
    """Give the key of `table` whose word this is."""
    wanted = plain(word)
    return next((key for key, spelling in table.items() if plain(spelling) == wanted), None)


def likely_meant(word: str, choices: list[str], language: Language) -> str | None:
    """Guess which of `choices` is meant by a misspelled word, or by one of the other language."""
    other = IN_ENGLISH if language is IN_FINNISH else IN_FINNISH
    spellings: dict[str, str] = {}
    for ours, theirs in zip(language.words, other.words, strict=True):
        if ours in choices:
            spellings |= {plain(theirs): ours, plain(ours): ours}
    close = get_close_matches(plain(word)[:40], spellings, n=1, cutoff=0.72)
    return spellings[close[0]] if close else None
