"""Properties that must be true for any bytes. The fuzzers and the property tests share them.

Each invariant returns whether the reader accepted the bytes.
"""

import io
import re

import shakki_grammar as shakki
from shakki_grammar import campo, convert, readable
from shakki_grammar.streams import Cursor

_AFTER_E4 = "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1"


def _assert_spans_inside(diagnostics, data):
    cursor = Cursor(data)
    length = len(cursor.peek(len(data)))
    for found in diagnostics:
        for span in (found.span, *(related.span for related in found.related)):
            assert 0 <= span.start <= span.end <= length, found
        assert "\x1b" not in str(found)


def shakki_bytes(data):
    found = shakki.diagnose(data)
    _assert_spans_inside(found, data)
    try:
        game = shakki.loads(data)
    except shakki.CorruptedChessFileError as error:
        _assert_spans_inside(error.diagnostics, data)
        assert error.diagnostics
        if not any(diagnostic.severity == "error" for diagnostic in found):
            assert len(list(shakki.iter_load(io.BytesIO(data)))) > 1
        return False
    span = game.tree.span
    assert shakki.dumps(game) == game.tree.source[span.start : span.end]
    assert shakki.loads(shakki.dumps(game).encode()) == game
    assert list(shakki.iter_load(io.BytesIO(data))) == [game]
    return True


def repair(data):
    try:
        fixed, changes = shakki.fix(data)
    except shakki.CorruptedChessFileError as error:
        _assert_spans_inside(error.diagnostics, data)
        return False
    _assert_spans_inside(changes, data)
    assert (fixed == data) == (not changes)
    assert all(found.severity == "warning" for found in shakki.diagnose(fixed))
    return True


def _converted(data, format):
    errors = []
    games = list(convert.iter_games(io.BytesIO(data), format, on_error=errors.append))
    assert games or errors
    for error in errors:
        _assert_spans_inside(error.diagnostics, data)
    for game in games:
        grammar = shakki.SHAKKI if game.tree.dialect == shakki.SHAKKI.dialect else shakki.CHESS
        assert shakki.loads(shakki.dumps(game), grammar=grammar) == game
    return games


def _written(write, game):
    """Write a game in the format that it came from, and allow only minor losses."""
    losses = []
    text = write(game, on_loss=losses.append)
    assert all(re.search("control characters|braces|tag name", loss) for loss in losses)
    assert not re.search("[\0-\t\v-\x1f\x7f-\x9f]", text)
    return text


def fen(data):
    games = _converted(data, "fen")
    for game in games:
        assert convert.from_fen(convert.to_fen(game)).board == game.board
        line = _written(convert.to_epd, game)
        assert convert.to_epd(convert.from_fen(line)) == line
        assert convert.to_fen(convert.from_fen(line)) == convert.to_fen(game)
        assert convert.from_pgn(convert.to_pgn(game)).board == game.board
    return bool(games)


def json(data):
    games = _converted(data, "json")
    for game in games:
        assert convert.from_json(convert.to_json(game)) == game
    return bool(games)


def pgn(data):
    games = _converted(data, "pgn")
    for game in games:
        assert convert.from_pgn(_written(convert.to_pgn, game)).board == game.board
    # Whatever comes before it, a valid game is not lost.
    before = data.decode(errors="ignore").replace("\0", "")
    text = f'{before}\n*\n\n[Event "z"]\n[White "Last"]\n\n1. e4 {{a}} *\n'
    last = _converted(text.encode(), "pgn")[-1]
    assert last.white.name == "Last"
    assert convert.to_fen(last) == _AFTER_E4
    return bool(games)


def readable_text(data):
    games = _converted(data, "readable")
    for game in games:
        assert readable.loads(readable.dumps(game)) == game
    return bool(games)


def terrain(data):
    try:
        field = campo.loads_terrain(data)
    except shakki.FormatError as error:
        _assert_spans_inside(error.diagnostics, data)
        assert error.diagnostics
        return False
    assert campo.loads_terrain(campo.dumps_terrain(field)) == field
    return True


def seeds():
    """Return valid and corrupt samples to start from, for each invariant."""
    from .support import ROOT, SHORT, corpus

    records = [text for folder in ("valid", "invalid") for _, text, _ in corpus(folder)]
    records.append(f"{SHORT}\n{SHORT.replace('17', '19')}\r\n{SHORT}")
    start = "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR"
    return {
        shakki_bytes: records,
        repair: records,
        fen: [
            f"# a\n{start} b KQkq e3 0 1\r\n8/8/8/8/8/8/8/8",
            f'{start} w HAha - bm #3; id "a; b"; hmvc 4; fmvn 9;',
        ],
        json: [convert.to_json(shakki.loads(text)) for _, text, _ in corpus("valid")],
        pgn: [
            (ROOT / "examples" / "opera.pgn").read_text(),
            f'[FEN "{start} b - -"]\n{{a}} *\n\n1. e4 $1 (1. d4 {{b\nc}}) 1... e5!? ; d\n1/2-1/2',
        ],
        readable_text: [
            (ROOT / "examples" / "club.sav").read_text(),
            *(readable.dumps(shakki.loads(text)) for _, text, _ in corpus("valid")),
        ],
        terrain: ["J, ,*\n , ,F\n", '\r\n"j";"";*\r\n\t\t"f"\r\n', "J\n\n*\nF"],
    }
