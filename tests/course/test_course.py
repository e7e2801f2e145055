"""Written as the course writes its tests."""

import datetime
import unittest
from io import StringIO

from shakki_grammar.course import (
    Board,
    BrokenReader,
    ChunkIO,
    CorruptedChessFileError,
    CorruptedChessFileException,
    Game,
    Piece,
    Player,
)

from ..support import BAD_PIECE, BLACK, REMATCH, WHITE, corpus, record


def saved(game, date=None):
    ChunkIO().save_game(game, output := StringIO(), date)
    return output.getvalue()


class TestChunkIO(unittest.TestCase):
    def test_given_example(self):
        chunk_io = ChunkIO()
        game = chunk_io.load_game(StringIO(REMATCH))
        self.assertIs(chunk_io.game, game)
        self.assertEqual((game.get_black().get_name(), game.white.name), ("Marko", "Lauri"))
        self.assertEqual(
            (game.black.get_color(), game.get_white().color), (Player.BLACK, Player.WHITE)
        )
        board = game.get_board()
        self.assertIs(board.get_piece(0, 3).get_player(), game.black)
        types = [board[key].get_type() for key in (("a", "4"), "f1", "a6", "b3")]
        self.assertEqual(types, [Piece.KING, Piece.KNIGHT, Piece.ROOK, Piece.PAWN])
        self.assertIsNone(board.get_piece(7, 7))

    def test_the_corpus(self):
        for name, text, expected in corpus("valid"):
            with self.subTest(name):
                self.assertEqual(ChunkIO().load_game(StringIO(text)).white.name, expected["white"])
        for name, text, _ in corpus("invalid"):
            with self.subTest(name), self.assertRaises(CorruptedChessFileException):
                ChunkIO().load_game(StringIO(text))

    def test_the_stream_is_left_just_past_the_record(self):
        stream = StringIO(f"{REMATCH}{' ' * 40}{BAD_PIECE}rest")
        ChunkIO().load_game(stream)
        self.assertEqual(stream.tell(), 120)
        with self.assertRaisesRegex(CorruptedChessFileError, "bad-piece"):
            ChunkIO().load_game(stream)
        self.assertEqual(stream.read(), "rest")

    def test_broken_reader(self):
        for fail_at in range(121):
            with self.assertRaises(CorruptedChessFileError) as raised:
                ChunkIO().load_game(BrokenReader(REMATCH, fail_at))
            self.assertIsInstance(raised.exception.__cause__, OSError)
        reader = BrokenReader(REMATCH, 121)
        self.assertEqual(ChunkIO().load_game(reader).black.name, "Marko")
        self.assertRaises(TypeError, reader.read)
        self.assertRaises(OSError, reader.close)
        self.assertFalse(reader.closed)
        reader.close_really()
        self.assertTrue(reader.closed)

    def test_broken_reader_fails_between_lines_too(self):
        reader = BrokenReader("ab\ncd\nef", 6)
        self.assertEqual(reader.readline(), "ab\n")
        self.assertRaises(OSError, reader.readline)
        for read_all in list, BrokenReader.readlines:
            self.assertRaises(OSError, read_all, BrokenReader("ab\ncd\nef", 8))
            self.assertEqual(read_all(BrokenReader("ab\ncd\nef", 9)), ["ab\n", "cd\n", "ef"])

    def test_helpers(self):
        chunk_io = ChunkIO()
        header = chunk_io.read_fully(5, StringIO("CMT54Laurin"))
        self.assertEqual(header, list("CMT54"))
        self.assertEqual(
            (chunk_io.extract_chunk_name(header), chunk_io.extract_chunk_size("PLR07")), ("CMT", 7)
        )
        self.assertRaises(CorruptedChessFileError, chunk_io.read_fully, 5, StringIO("CMT"))
        for bad in "CMT+2", "C", list("CMT0²"):
            self.assertRaises(CorruptedChessFileError, chunk_io.extract_chunk_size, bad)

    def test_saving_a_loaded_game_keeps_what_the_classes_do_not_show(self):
        text = record("XYZ01a", BLACK, "CMT02hi", WHITE)
        game = ChunkIO().load_game(StringIO(text))
        self.assertEqual(saved(game), text)
        game.board["b3"] = None
        game.board["b3"] = Piece(game.white, Piece.QUEEN)
        game.black.name = "Eero"
        self.assertEqual(
            saved(game), record("XYZ01a", "PLR14M4EeroKa4Ta6c3", "CMT02hi", "PLR16V5LauriKd3Rf1Db3")
        )

    def test_saving_a_new_game(self):
        game, board = Game(), Board()
        self.assertRaises(ValueError, game.get_white)
        game.add_player(Player("A", Player.WHITE))
        self.assertRaises(ValueError, saved, game)
        game.add_player(Player("B", Player.BLACK))
        board.set_piece(
            Piece(game.black, Piece.BISHOP),
            Board.column_char_to_integer("c"),
            Board.row_char_to_integer("8"),
        )
        game.set_board(board)
        self.assertEqual(saved(game, datetime.date(2001, 7, 5)), record("PLR03V1A", "PLR06M1BLc8"))

    def test_the_board_rejects_mistakes(self):
        board, pawn = Board(), Piece(Player("A", 0), 5)
        board.set_piece(pawn, 0, 0)
        self.assertEqual((board.is_free(0, 0), board.is_free(0, 1)), (False, True))
        self.assertRaises(ValueError, board.set_piece, pawn, 0, 0)
        self.assertRaises(IndexError, board.get_piece, -1, 0)
        self.assertRaises(KeyError, board.__getitem__, ("i", "1"))
        self.assertRaises(KeyError, board.__setitem__, "a9", pawn)
        self.assertRaises(ValueError, Player, "A", 2)
        self.assertRaises(ValueError, Piece, pawn.owner, -1)
