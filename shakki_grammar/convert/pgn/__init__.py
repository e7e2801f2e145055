"""PGN as a format, and its writing in the standard's export form.

`reader.py` reads it: `words` and `grammar` cut a game into tokens, `checker` looks for errors,
`playing` finds the position, and `tags` the players and the date.
"""

import datetime
import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import chain, count

from ...diagnostics import quoted
from ...extension.grammars import Grammar
from ...game import Game, require_game
from ...pieces import FILES, PIECES, Color, Kind, Piece, Square
from ...plus_chunks import EPOCH, State, escaped
from ...reader import Reading
from ...streams import Cursor
from ...syntax import Date
from ..files import read_one_game
from ..format import At, Details, Format, OnLoss, Options, ignore, options_for, replace_controls
from ..position import known_names, read_state, read_tags, report_losses
from ..python_chess import require_chess, standard_fen
from .tags import (
    CHESS960,
    ROSTER,
    SPELLINGS,
    VALID_NAME,
    adds_only_en_passant,
    standard_date,
    standard_result,
    variant_key,
)
from .words import RESULTS

_WIDTH = 79
# We read these names of variants, but other programs may not.
_USUAL_VARIANTS = {
    "": "Standard",
    "?": "Standard",
    "fromposition": "From Position",
    "freestyle": "Chess960",
    "wild/fr": "Chess960",
}


def from_pgn(
    text: str | bytes,
    *,
    white: str = "White",
    black: str = "Black",
    date: Date | datetime.date = EPOCH,
    encoding: str | None = None,
    on_loss: OnLoss = ignore,
    at: At = "end",
    grammar: Grammar | None = None,
) -> Game:
    """Read one position of one PGN game, or raise `FormatError`.

    `at` is ``"start"``, ``"end"`` or a number of half-moves. `white`, `black` and `date` fill in
    what the game lacks.
    """
    options = options_for(grammar, Details(white, black, date), on_loss, at)
    return read_one_game(_read, text, encoding, options)


def _read(cursor: Cursor, options: Options) -> Iterator[Reading]:
    require_chess()
    # Only a program that reads PGN needs python-chess, or waits for the grammar to be compiled.
    from . import reader

    return reader.read(cursor, options)


def to_pgn(game: Game, *, on_loss: OnLoss = ignore) -> str:
    """Write a PGN game that starts from the position and has no moves."""
    holds = ("names", "the date", "comments", "the state of play", "PGN tags")
    report_losses(game, "PGN", on_loss, holds=holds)
    tags = pgn_tags(game, on_loss=on_loss)
    lines = [_write_tag(name, value, on_loss) for name, value in tags.items()]
    comments = [_write_comment(text, on_loss) for text in game.comments]
    marker = tags["Result"] if tags["Result"] in RESULTS else "*"
    return "\n".join([*lines, "", *_wrap(" ".join([*comments, marker])), ""])


def pgn_tags(game: Game, *, on_loss: OnLoss = ignore) -> dict[str, str]:
    """Return the tags that `to_pgn` writes: the standard's seven, and then the others by name."""
    require_game(game)
    state = read_state(game, on_loss)
    tags = dict(ROSTER)
    if game.date != EPOCH:
        tags["Date"] = str(game.date)
    tags |= _with_valid_names(read_tags(game, state.turn, on_loss), on_loss)
    for tag, name in zip(("White", "Black"), known_names(game, on_loss), strict=True):
        tags[tag] = name or tags[tag]
    tags["Date"] = standard_date(tags["Date"])
    tags["Result"] = standard_result(tags["Result"])
    tags["SetUp"] = "1"
    tags["FEN"] = _fen_tag(game, state, tags.get("FEN", ""), on_loss)
    if variant := _variant_tag(game, state, tags.get("Variant"), on_loss):
        tags["Variant"] = variant
    others = sorted(tags.keys() - ROSTER.keys())
    return {name: tags[name] for name in (*ROSTER, *others)}


def _with_valid_names(tags: Mapping[str, str], on_loss: OnLoss) -> dict[str, str]:
    """Respell each name that the export format does not allow, and keep every tag apart."""
    valid = {name: value for name, value in tags.items() if VALID_NAME.fullmatch(name)}
    taken = {*map(str.lower, valid), *SPELLINGS}
    for name, value in tags.items():
        if VALID_NAME.fullmatch(name):
            continue
        # This takes the accents off the letters, so that Pää becomes Paa.
        parts = unicodedata.normalize("NFKD", name)
        letters = "".join(each for each in parts if not unicodedata.combining(each))
        stem = re.sub("[^A-Za-z0-9]", "_", letters).lstrip("_") or "Tag"
        candidates = chain([stem], (f"{stem}_{number}" for number in count(2)))
        new_name = next(each for each in candidates if each.lower() not in taken)
        on_loss(f"PGN does not allow the tag name {quoted(name)}, so it becomes {quoted(new_name)}")
        taken.add(new_name.lower())
        valid[new_name] = value
    return valid


def _fen_tag(game: Game, state: State, kept: str, on_loss: OnLoss) -> str:
    """Return the FEN tag. One that came with the game only adds an en passant square to it."""
    if state.fullmove_number == 0:
        on_loss("PGN counts moves from 1, so the move number 0 becomes 1")
        state = replace(state, fullmove_number=1)
    if adds_only_en_passant(kept, game.board, state):
        return kept
    return standard_fen(game.board, state)


def _variant_tag(game: Game, state: State, kept: str | None, on_loss: OnLoss) -> str | None:
    """Return the Variant tag, in a spelling that other programs know."""
    variant = variant_key(kept or "")
    needs_chess960 = any(_is_chess960(right, game.board) for right in state.castling)
    if needs_chess960 and variant not in CHESS960:
        if kept:
            on_loss(f"these castling rights need the variant Chess960, and not {quoted(kept)}")
        return "Chess960"
    return None if kept is None else _USUAL_VARIANTS.get(variant, kept.strip())


def _write_tag(name: str, value: str, on_loss: OnLoss) -> str:
    value = replace_controls(value, "PGN", on_loss)
    return f'[{name} "{escaped(value)}"]'


def _write_comment(text: str, on_loss: OnLoss) -> str:
    inside = re.sub("[{}]", " ", text)
    if inside != text:
        on_loss("PGN cannot hold braces in a comment, so they become spaces")
    return f"{{ {replace_controls(inside, 'PGN', on_loss)} }}"


def _is_chess960(right: str, pieces: Mapping[Square, Piece]) -> bool:
    """Return whether a castling right is one that only Chess960 can have."""
    if right not in "KQkq":
        return True
    own, rank = (PIECES[Color.WHITE], "1") if right.isupper() else (PIECES[Color.BLACK], "8")
    kings = [file for file in FILES if pieces.get(file + rank) is own[Kind.KING]]
    rooks = [file for file in FILES if pieces.get(file + rank) is own[Kind.ROOK]]
    if not kings or not rooks:
        return False
    rook = rooks[-1] if right in "Kk" else rooks[0]
    return kings[0] != "e" or rook not in "ah"


def _wrap(text: str) -> list[str]:
    """Break a text at spaces. No line starts with % or [, which other readers would act on."""
    first, *words = re.split(r" (?=[^ %\[])", text)
    lines = [first]
    for word in words:
        if len(lines[-1]) + 1 + len(word) <= _WIDTH:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines


PGN_FORMAT = Format(to_pgn, _read, takes_details=True)
