"""Defines the PGN format, and writes PGN in the standard's export form.

Reading is in `reader.py`, which uses the other modules in this order:

1. `words.py` and `grammar.py` split a game into tokens.
2. `checker.py` looks for errors.
3. `playing.py` plays the moves to find the position.
4. `tags.py` finds the players and the date.

python-chess is used only for the rules of chess. We parse the text ourselves, because
python-chess's PGN reader skips junk, and we want to report it.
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
from ..format import At, Details, Format, OnLoss, Options, ignore, make_options, replace_controls
from ..position import known_names, read_state, read_tags, report_losses
from ..python_chess import require_chess, standard_fen
from .tags import (
    CHESS960,
    ROSTER,
    SPELLINGS,
    VALID_NAME,
    differs_only_in_en_passant,
    standard_date,
    standard_result,
    variant_key,
)
from .words import RESULTS

_WIDTH = 79
# We accept these variant names, but other programs may not. So we write the usual name instead.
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

    `at` is ``"start"``, ``"end"`` or a number of half-moves. `white`, `black` and `date` are used
    where the game's tags do not specify them.
    """
    options = make_options(grammar, Details(white, black, date), on_loss, at)
    return read_one_game(_read, text, encoding, options)


def _read(cursor: Cursor, options: Options) -> Iterator[Reading]:
    require_chess()
    # This import is delayed, because it needs python-chess and takes time to compile the grammar.
    from . import reader

    return reader.read(cursor, options)


def to_pgn(game: Game, *, on_loss: OnLoss = ignore) -> str:
    """Write a PGN game that starts from the position and has no moves.

    The result and the date are written in the standard's spelling if they have one. Lines are
    shorter than 80 columns, unless a single tag or word is longer than that.
    """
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
    """Rename each tag whose name the export format does not allow. All names stay unique.

    Accents are removed, and any other invalid character becomes _. So Pää becomes Paa, and a.b
    becomes a_b. If the new name is already taken, a number is added to it.
    """
    valid = {name: value for name, value in tags.items() if VALID_NAME.fullmatch(name)}
    taken = {*map(str.lower, valid), *SPELLINGS}
    for name, value in tags.items():
        if VALID_NAME.fullmatch(name):
            continue
        # NFKD turns each accent into a separate combining character.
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
    """Return the FEN tag. The stored tag is used if it differs only in its en passant square."""
    if state.fullmove_number == 0:
        on_loss("PGN counts moves from 1, so the move number 0 becomes 1")
        state = replace(state, fullmove_number=1)
    if differs_only_in_en_passant(kept, game.board, state):
        return kept
    return standard_fen(game.board, state)


def _variant_tag(game: Game, state: State, kept: str | None, on_loss: OnLoss) -> str | None:
    """Return the Variant tag, in a spelling that other programs know."""
    variant = variant_key(kept or "")
    needs_chess960 = any(_is_chess960(right, game.board) for right in state.castling)
    if needs_chess960 and variant not in CHESS960:
        if kept:
            on_loss(f"these castling rights need the variant Chess960 instead of {quoted(kept)}")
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
    """Wrap a text at spaces. No line starts with % or [, which are special to other readers."""
    first, *words = re.split(r" (?=[^ %\[])", text)
    lines = [first]
    for word in words:
        if len(lines[-1]) + 1 + len(word) <= _WIDTH:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines


PGN_FORMAT = Format(to_pgn, _read, takes_details=True)
