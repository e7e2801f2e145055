import io

import pytest

import shakki_grammar as shakki

from .support import corpus, places

VALID, INVALID = (
    [pytest.param(*case, id=name) for name, *case in corpus(folder)]
    for folder in ("valid", "invalid")
)


@pytest.mark.parametrize(("text", "expected"), VALID)
def test_valid(text, expected):
    game = shakki.loads(text)
    assert expected == {
        "version": game.version,
        "date": str(game.date),
        "white": game.white.name,
        "black": game.black.name,
        "placement": game.board.fen(),
        "chunks": [{"tag": chunk.tag, "data": chunk.data} for chunk in game.tree.chunks],
        "warnings": [warning.code for warning in game.warnings],
    }
    assert (
        shakki.dumps(game) == text.removeprefix("\ufeff")[game.tree.span.start : game.tree.span.end]
    )
    assert shakki.diagnose(text) == list(game.warnings)
    assert shakki.check(shakki.parse(text)) == shakki.load(io.BytesIO(text.encode())) == game
    assert shakki.fix(text) == (text, ())


@pytest.mark.parametrize(("text", "expected"), VALID)
def test_every_proper_prefix_is_rejected(text, expected):
    whole = shakki.dumps(shakki.loads(text))
    for length in range(len(whole)):
        with pytest.raises(shakki.CorruptedChessFileError) as caught:
            shakki.loads(whole[:length])
        assert caught.value.diagnostics[0].code in ("truncated", "missing-end", "impossible-date")


@pytest.mark.parametrize(("text", "expected"), INVALID)
def test_invalid(text, expected):
    with pytest.raises(shakki.CorruptedChessFileError) as caught:
        shakki.loads(text)
    assert (
        places(caught.value.diagnostics)
        == places(shakki.diagnose(text))
        == [(expected["code"], expected["offset"])]
    )
    if expected.get("fixed"):
        assert shakki.fix(text).text == expected["fixed"]
    else:
        with pytest.raises(shakki.CorruptedChessFileError):
            shakki.fix(text)
