import pickle
import re
from xml.etree import ElementTree

import pytest

import shakki_grammar as shakki
from shakki_grammar import ChessBoard, Color, DraughtsBoard, Kind, create_piece

from ..support import REMATCH

SVG = "{http://www.w3.org/2000/svg}"

CHESS = """\
8 ♜ ♞ ♝ ♛ ♚ ♝ ♞ ♜
7 ♟︎ ♟︎ ♟︎ ♟︎ ♟︎ ♟︎ ♟︎ ♟︎
6 · · · · · · · ·
5 · · · · · · · ·
4 · · · · · · · ·
3 · · · · · · · ·
2 ♙ ♙ ♙ ♙ ♙ ♙ ♙ ♙
1 ♖ ♘ ♗ ♕ ♔ ♗ ♘ ♖
  a b c d e f g h"""
DRAUGHTS = """\
10 · ⛂ · ⛂ · ⛂ · ⛂ · ⛂
 9 ⛂ · ⛂ · ⛂ · ⛂ · ⛂ ·
 8 · ⛂ · ⛂ · ⛂ · ⛂ · ⛂
 7 ⛂ · ⛂ · ⛂ · ⛂ · ⛂ ·
 6 · · · · · · · · · ·
 5 · · · · · · · · · ·
 4 · ⛀ · ⛀ · ⛀ · ⛀ · ⛀
 3 ⛀ · ⛀ · ⛀ · ⛀ · ⛀ ·
 2 · ⛀ · ⛀ · ⛀ · ⛀ · ⛀
 1 ⛀ · ⛀ · ⛀ · ⛀ · ⛀ ·
   a b c d e f g h i j"""
FLIPPED_LETTERS = """\
1 . . N . . . . .
2 . . . . . . . .
3 . . . . K p p .
4 . . . . . . . k
5 . . . . . . . .
6 . . . . . . . r
7 . . . . . . . .
8 . . . . . . . .
  h g f e d c b a"""


class Tiny(shakki.Board):
    size = 2

    def populate(self):
        return [
            ("a1", create_piece("king", "white")),
            ("a2", create_piece("draught-king", "black")),
        ]


def test_the_factory_shares_its_pieces():
    assert (
        "".join(str(create_piece(kind, color)) for color in Color for kind in Kind)
        == "♔♕♖♗♘♙⛀⛁♚♛♜♝♞♟⛂⛃"
    )
    piece = create_piece(Kind.DRAUGHT_KING, Color.BLACK)
    assert piece is create_piece("Draught-King", "BLACK") is create_piece("DRAUGHT_KING", "black")
    assert pickle.loads(pickle.dumps(piece)) is piece
    assert not isinstance(piece, str)


def test_the_factory_lists_the_choices():
    with pytest.raises(
        ValueError, match=r"'horse' is not a kind; choose from king, queen, .*, draught-king"
    ):
        create_piece("horse", "white")
    with pytest.raises(ValueError, match="0 is not a color; choose from white, black"):
        create_piece("king", 0)


def test_plain_drawings():
    assert str(ChessBoard()) == CHESS
    assert str(DraughtsBoard()) == DRAUGHTS
    assert shakki.loads(REMATCH).board.draw(ascii=True, flip=True) == FLIPPED_LETTERS


def test_the_colored_drawing():
    light, dark, white, black, off = (
        "\x1b[48;5;108",
        "\x1b[48;5;65",
        ";1;38;5;231m",
        ";38;5;16m",
        "\x1b[0m",
    )
    drawing = (
        f"2 {light}{black} ⛃ {off}{dark}m   {off}\n1 {dark}{white} ♚ {off}{light}m   {off}\n   a  b"
    )
    assert Tiny().draw(color=True) == drawing
    assert Tiny().draw(color=True, ascii=True) == drawing.replace("⛃", "d").replace("♚", "K")


def test_a_piece_must_be_on_the_board():
    with pytest.raises(ValueError, match="'c1' is not a square of a board of size 2"):
        Tiny({"c1": create_piece("pawn", "white")})
    with pytest.raises(ValueError, match="1 to 26"):
        type("Huge", (shakki.Board,), {"size": 27})()


@pytest.mark.parametrize(
    ("board", "count"), [(ChessBoard(), 32), (DraughtsBoard(), 40), (Tiny(), 2)]
)
def test_svg_of_any_board(board, count):
    picture = ElementTree.fromstring(board.svg())
    _, *squares = picture.findall(f"{SVG}rect")
    assert len(squares) == board.size**2
    assert len(picture.findall(f"{SVG}g")) == count
    assert squares[-board.size].get("fill") == "#b08862"
    assert not re.search("href|<script|<style", board.svg())


def test_the_whole_svg():
    picture = ElementTree.fromstring(Tiny().svg(flip=True))
    parts = [
        (
            part.tag.removeprefix(SVG),
            part.get("x"),
            part.get("y"),
            part.get("transform"),
            "".join(part.itertext()),
        )
        for part in picture
    ]
    assert parts == [
        ("rect", None, None, None, ""),
        ("text", "12", "53", None, "1"),
        ("rect", "24", "24", None, ""),
        ("rect", "72", "24", None, ""),
        ("g", None, None, "translate(72 24)", "♔ white king on a1"),
        ("text", "12", "101", None, "2"),
        ("rect", "24", "72", None, ""),
        ("rect", "72", "72", None, ""),
        ("g", None, None, "translate(72 72)", "⛃ black draught-king on a2"),
        ("text", "48", "136", None, "b"),
        ("text", "96", "136", None, "a"),
    ]


def test_a_games_svg_has_its_names_as_text():
    game = shakki.Game.new("<b>&x", "\x00\uffff]]>")

    def names(picture):
        return [text.text for text in ElementTree.fromstring(picture).findall(f"{SVG}text")][-2:]

    assert names(game._repr_svg_()) == ["\\x00\\uffff]]>", "<b>&x"]
    assert names(game.svg(flip=True)) == ["<b>&x", "\\x00\\uffff]]>"]


def test_no_pawn_can_become_an_emoji():
    board = ChessBoard()
    for drawing in board.draw(), board.draw(color=True), board.svg():
        assert drawing.count("♟") == drawing.count("♟\ufe0e") >= 8


def test_a_long_name_is_made_small_enough_to_fit(cli):
    svg = cli("convert", "-", "--to=svg", "--white", "W" * 60, stdin="8/8/8/8/8/8/8/8").out
    sizes = [float(size) for size in re.findall(r'font-size="([\d.]+)" font-weight', svg)]
    assert sizes[0] == 16
    assert sizes[1] * 60 * 1.1 < 432
