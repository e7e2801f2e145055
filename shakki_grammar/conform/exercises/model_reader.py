"""The correct reader that a student's tests are run on. The module `tests` adds mistakes to it.

Like the course's template, it skips the version and the date. It also has the template's three
helper methods and three messages, since a student's tests may use them.
"""

import re
from collections.abc import Sequence
from typing import TextIO

# A student's tests get these from the course's own modules: see `tests.make_reader`.
from shakki_grammar.course import Board, CorruptedChessFileError, Game, Piece, Player

COLORS = {"M": Player.BLACK, "V": Player.WHITE}
TYPES = {"K": Piece.KING, "D": Piece.QUEEN, "T": Piece.ROOK, "L": Piece.BISHOP, "R": Piece.KNIGHT}


def _require(condition: object, message: str) -> None:
    if not condition:
        raise CorruptedChessFileError(message)


class ChunkIO:
    """Loads the course's `Game`."""

    def load_game(self, input: TextIO) -> Game:
        """Read one record, or raise `CorruptedChessFileError`."""
        self.game = Game()
        self._board = Board()
        self.game.set_board(self._board)
        self._colors = ""
        try:
            self._read_record(input)
        except OSError as error:
            raise CorruptedChessFileError("Reading the chess data failed 1.") from error
        return self.game

    def _read_record(self, input: TextIO) -> None:
        start = "".join(self.read_fully(16, input))
        _require(start.startswith("SHAKKI"), "Unknown file type")
        while True:
            header = self.read_fully(5, input)
            tag = self.extract_chunk_name(header)
            if tag == "END":
                break
            size = self.extract_chunk_size(header)
            data = "".join(self.read_fully(size, input))
            if tag == "PLR":
                self._read_player(data)
        _require(header == list("END00"), "the size of END is not 00")
        _require(len(self._colors) >= 2, "there are fewer than two players")
        _require(len(self._colors) <= 2, "there are more than two players")
        _require(self._colors not in ("MM", "VV"), "the players have the same color")

    def _read_player(self, data: str) -> None:
        _require(data[:1] in COLORS, "a player's color is not M or V")
        _require(re.match(".[1-9]", data), "a name's length is not 1 to 9")
        end = 2 + int(data[1])
        _require(end <= len(data), "a name continues past the end of its chunk")
        self._colors += data[0]
        player = Player(data[2:end], COLORS[data[0]])
        self.game.add_player(player)
        pieces = re.findall("(?s)(?=.)([A-Z]?)(.?.?)", data[end:])
        for letter, square in pieces:
            self._place_piece(player, letter, square)

    def _place_piece(self, player: Player, letter: str, square: str) -> None:
        _require(letter in ("", *TYPES), f"{letter} is not a piece")
        _require(len(square) == 2, "a piece continues past the end of its chunk")
        column = ord(square[0]) - ord("a")
        row = ord(square[1]) - ord("1")
        _require(column in range(8) and row in range(8), f"{square} is not a square")
        _require(self._board.is_free(column, row), f"two pieces are on {square}")
        self._board.set_piece(Piece(player, TYPES.get(letter, Piece.PAWN)), column, row)

    def read_fully(self, count: int, input: TextIO) -> list[str]:
        """Read exactly `count` characters."""
        text = input.read(count)
        _require(len(text) == count, "Unexpected end of file.")
        return list(text)

    def extract_chunk_name(self, chunk_header: Sequence[str]) -> str:
        """Return the tag in a chunk header."""
        return "".join(chunk_header[:3])

    def extract_chunk_size(self, chunk_header: Sequence[str]) -> int:
        """Return the size in a chunk header."""
        digits = "".join(chunk_header[3:5])
        _require(re.fullmatch("[0-9]{2}", digits), f"{digits!r} is not a valid chunk size")
        return int(digits)
