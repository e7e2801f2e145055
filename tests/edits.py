"""Edits a record as people do by hand: the text changes, but the counts are not updated."""

import re
import string
from dataclasses import dataclass

import shakki_grammar as shakki
from shakki_grammar.pieces import SQUARES

from .support import HEADER

NAMES = """A Al Bo Eve Ian Eero Aino Marko Lauri Väinö Magnus Johanna Kristian Aleksandr McDonald JJ
    R2D2 Player1 DeLuca Team42 X Anna-Liis Kd3x Bot3000 Hämäläine Lea Dan""".split()
# Each of these ends in what could be a pawn, or the letter of the piece after it.
NAMES_LIKE_PIECES = "Kone2 Sofia3 Pelaaja2 Coach7 MarkoK AinoL".split()
WORDS = """a to move wins kesken huono Laurin peli White BLACK mate in 3 12 2001 1-0 Kd3 e4! Rf1?
    ELO 2100 FIDE2024 the END hyvä No.7 ... round 05 game12 (draw) 14:30 CMT""".split()


@dataclass
class Part:
    """A chunk's current text, with its original size and name length."""

    tag: str
    size: int
    text: str
    name: str = ""
    name_length: int = 0
    pieces: tuple[str, ...] = ()

    def written(self, recounted):
        data = self.text
        if self.tag == "PLR":
            length = len(self.name) if recounted else self.name_length
            data = f"{self.text}{length}{self.name}{''.join(self.pieces)}"
        return f"{self.tag}{len(data) if recounted else self.size:02}{data}"


def comment(chance):
    return " ".join(chance.choices(WORDS, k=chance.randint(0, 14)))[:99]


def split_into_parts(game, chance):
    """Split a game into shuffled parts, with new names, a comment, and maybe an unknown chunk."""
    parts = []
    for chunk in game.tree.chunks:
        if chunk.tag == "PLR":
            name = chance.choice(NAMES)
            pieces = re.findall("[A-Z]?[a-h][1-8]", chunk.data[2 + len(chunk.value.name) :])
            size = 2 + len(name) + len("".join(pieces))
            parts.append(Part("PLR", size, chunk.data[0], name, len(name), tuple(pieces)))
        else:
            parts.append(Part(chunk.tag, len(chunk.data), chunk.data))
    text = comment(chance)
    parts.append(Part("CMT", len(text), text))
    if chance.random() < 0.25:
        text = "".join(
            chance.choices(string.ascii_letters + string.digits, k=chance.randint(0, 20))
        )
        parts.append(Part(chance.choice(["XYZ", "CLK", "EVT"]), len(text), text))
    chance.shuffle(parts)
    return parts


def edit(parts, chance):
    players = [part for part in parts if part.tag == "PLR"]
    player = chance.choice(players)
    kind = chance.choice(["rename", "pieces", "comment"])
    if kind == "rename":
        player.name = chance.choice(NAMES)
    elif kind == "comment":
        next(part for part in parts if part.tag == "CMT").text = comment(chance)
    else:
        edit_pieces(player, players, chance)


def edit_pieces(player, players, chance):
    if chance.random() < 0.5 and player.pieces:
        at = chance.randrange(len(player.pieces))
        player.pieces = player.pieces[:at] + player.pieces[at + 1 :]
    else:
        added = new_piece(players, chance)
        at = chance.randint(0, len(player.pieces))
        player.pieces = (*player.pieces[:at], added, *player.pieces[at:])


def new_piece(players, chance):
    free = sorted(SQUARES - {piece[-2:] for each in players for piece in each.pieces})
    square = chance.choice(free)
    return chance.choice("DTLR" if square[1] in "18" else ["D", "T", "L", "R", "", ""]) + square


def typos_of(piece):
    """Return the possible typos in a piece, grouped by kind."""
    letter, file, rank = piece[:-2], piece[-2], piece[-1]
    wrong_letters = [f"{wrong}{file}{rank}" for wrong in "QBNPHS"] + [f"{letter}i{rank}"]
    return [
        wrong_letters,
        sorted({piece.lower(), piece.upper(), piece.swapcase()} - {piece}),
        [f"{letter}{file}9"],
        [f"{letter}{rank}{file}"],
        [f" {piece}", f"{piece} ", f",{piece}", f"{piece},", f", {piece}"],
    ]


def records_of(parts):
    """Return the record with its stale counts, and the record that the user intended."""
    stale, meant = ("".join(part.written(flag) for part in parts) for flag in (False, True))
    return f"{HEADER}{stale}END00", f"{HEADER}{meant}END00"


def edited_record(game, count, chance):
    parts = split_into_parts(game, chance)
    for _ in range(count):
        edit(parts, chance)
    return records_of(parts)


def wrapped_record(game, chance):
    """Make one edit, and break the line anywhere after the header."""
    edited, meant = edited_record(game, 1, chance)
    at = chance.randrange(len(HEADER), len(edited))
    return f"{edited[:at]}\n{edited[at:]}", meant


def mistyped_record(game, chance):
    """Add or retype a piece, with a typo. No repair can restore the intended record."""
    parts = split_into_parts(game, chance)
    players = [part for part in parts if part.tag == "PLR"]
    player = chance.choice(players)
    typo = chance.choice(chance.choice(typos_of(new_piece(players, chance))))
    at = chance.randint(0, len(player.pieces))
    replaced = chance.randint(0, 1)
    player.pieces = (*player.pieces[:at], typo, *player.pieces[at + replaced :])
    return records_of(parts)[0], None


def record_with_a_name_like_a_piece(game, chance):
    """Rename a player to a name such as Kone2."""
    parts = split_into_parts(game, chance)
    player = chance.choice([part for part in parts if part.tag == "PLR"])
    player.name = chance.choice(NAMES_LIKE_PIECES)
    return records_of(parts)


def record_of_a_name_like_a_piece(game, chance):
    """Add or remove any piece, even the king, of a player who has a name such as Kone2."""
    parts = split_into_parts(game, chance)
    players = [part for part in parts if part.tag == "PLR"]
    player = chance.choice(players)
    name = chance.choice(NAMES_LIKE_PIECES)
    player.size += len(name) - player.name_length
    player.name, player.name_length = name, len(name)
    edit_pieces(player, players, chance)
    return records_of(parts)


def outcome(edited, meant):
    """Return a word for the result of running `fix` on an edited record."""
    try:
        fixed = shakki.fix(edited).text
    except shakki.CorruptedChessFileError:
        return "declined"
    return {meant: "restored", edited: "still loads"}.get(fixed, "wrong")
