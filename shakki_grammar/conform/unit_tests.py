"""Writes a case as a `unittest` method, for a student to paste into `test.py`."""

import textwrap
from collections.abc import Iterator

from ..pieces import FILES, RANKS
from .cases import Case, Position, read_pieces
from .exercises.common import Exam


def write_test(rule: str, case: Case, exam: Exam) -> str:
    """Return a test method that a correct reader passes.

    The method contains its own imports, so it can be pasted into any file.
    """
    module, reader = exam.exercise.file.removesuffix(".py"), exam.exercise.class_name
    imports = ["from io import StringIO", f"from {module} import {reader}"]
    body = [f"reader = {reader}()"]
    if case.earlier:
        body.append(f"first = reader.load_game(StringIO({case.earlier!r}))")
        body += [] if case.reuses_reader else [f"reader = {reader}()"]
    if case.fail_at:
        imports[0] = "from broken_reader import BrokenReader"
        body.append(f"stream = BrokenReader({case.text!r}, {case.fail_at})")
    else:
        body.append(f"stream = StringIO({case.text!r})")

    if case.expected is None:
        imports.append("from corrupted_chess_file_error import CorruptedChessFileError")
        body += ["with self.assertRaises(CorruptedChessFileError):", "    reader.load_game(stream)"]
    else:
        body += ["game = reader.load_game(stream)", *_assert_position("game", case.expected)]
    first = exam.read(case.earlier) if case.earlier else None
    if first:
        body += _assert_position("first", first)
    if rule == "stream-open":
        body.append("self.assertFalse(stream.closed)")

    # A student is unlikely to choose this name, so the method does not replace one of their tests.
    lines = [f"def test_finding_{rule.replace('-', '_')}(self):"]
    lines += [f"    {line}" for line in imports + body]
    return textwrap.indent("\n".join(lines), "    ")


def _assert_position(game: str, position: Position) -> Iterator[str]:
    yield f"self.assertEqual({game}.get_white().get_name(), {position.white!r})"
    yield f"self.assertEqual({game}.get_black().get_name(), {position.black!r})"
    yield f"board = {game}.get_board()"
    pieces = read_pieces(position) or {}
    for square, piece in pieces.items():
        yield f"piece = board.get_piece({FILES.index(square[0])}, {RANKS.index(square[1])})"
        yield f"self.assertEqual(piece.get_type(), piece.{piece.kind.name})"
        yield f"self.assertIs(piece.get_player(), {game}.get_{piece.color.value}())"
    yield "free = [board.is_free(column, row) for column in range(8) for row in range(8)]"
    yield f"self.assertEqual(free.count(False), {len(pieces)})"
