"""Valid JSON is read however it is laid out, and invalid JSON is reported at its place."""

import io
import json
import random
from pathlib import Path

import pytest

from shakki_grammar import FormatError, convert, dumps, loads
from shakki_grammar.convert import json_splitting as splitting

from ..streams.test_slow_pipes import Pipe, results
from ..support import BLACK, SHORT, WHITE, chunk, record, share

# The comment looks like the start of a record, and like the end of one.
TRICKY = record(chunk("CMT", '}],\n{"version": 1, {date: [ \\'), BLACK, WHITE)
RECORDS = [SHORT, TRICKY, SHORT.replace("Marko", "Väinö")]
DOCUMENTS = [json.loads(convert.to_json(loads(each))) for each in RECORDS]
LINE = json.dumps(DOCUMENTS[0])

LAYOUTS = {
    "one line": {},
    "compact": {"separators": (",", ":")},
    "indent 0": {"indent": 0},
    "indent 2, sorted": {"indent": 2, "sort_keys": True},
    "tabs": {"indent": "\t"},
    "one token to a line": {"indent": 0, "separators": ("\n,\n", "\n:\n")},
    "comma first": {"separators": ("\r\n,", ":")},
    "blank lines": {"separators": (",\r\r", ": ")},
}


def read(text):
    """Each game as a record, and the line and column of each error."""
    found = []

    def on_error(error):
        (diagnostic,) = error.diagnostics
        assert diagnostic.code == "bad-json"
        found.append((diagnostic.location.line, diagnostic.location.column))

    for game in convert.iter_games(io.BytesIO(text.encode()), "json", on_error=on_error):
        found.append(dumps(game))
    return found


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
def test_any_layout_is_read(layout):
    texts = [json.dumps(document, **layout) for document in DOCUMENTS]
    assert [dumps(convert.from_json(text)) for text in texts] == RECORDS
    for gap in "", " ", "\n", "\r\n\r\n":
        assert read(gap.join(texts)) == RECORDS
    array = json.dumps(DOCUMENTS, **layout)
    assert read(array) == RECORDS
    assert read(f" {array}\n[ ]{LINE}{array}") == [*RECORDS, SHORT, *RECORDS]


@pytest.mark.parametrize("indent", [None, 0, 2])
@pytest.mark.parametrize("value", [DOCUMENTS[0], DOCUMENTS[:1]], ids=["object", "array"])
def test_json_is_detected_by_its_content(cli, indent, value):
    Path("saved").write_text(json.dumps(value, indent=indent))
    assert cli("convert", "saved", "--to", "shakki") == (0, f"{SHORT}\n".encode(), "")


def test_from_json_takes_an_array_only_of_one_record():
    assert dumps(convert.from_json(f"[{LINE}]")) == SHORT
    with pytest.raises(FormatError, match="second position"):
        convert.from_json(f"[{LINE}, {LINE}]")
    with pytest.raises(FormatError, match="no position"):
        convert.from_json("[]")


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
@pytest.mark.parametrize(("bad", "marked"), [('"a9"', '"a9"'), ("a4", "a"), ('"a4" !', "!")])
def test_an_error_has_its_location_and_affects_only_its_record(layout, bad, marked):
    marked_out = json.loads(LINE.replace('"a4"', '"HERE"'))
    text = json.dumps([DOCUMENTS[0], marked_out, DOCUMENTS[1]], **layout)
    before = text[: text.index('"HERE"')] + bad[: bad.index(marked)]
    lines = f"{before}^".splitlines()
    place = (len(lines), len(lines[-1]))
    assert read(text.replace('"HERE"', bad)) == [SHORT, place, TRICKY]


END = len(LINE) + 1


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[\nGAME", [SHORT, (2, END)]),
        ("[\nGAME,\n", [SHORT, (3, 1)]),
        ("[\nGAME,\n]", [SHORT, (3, 1)]),
        ("[\nGAME\nGAME]", [SHORT, (2, END), SHORT]),
        ("[\nGAME,\nnull,\nGAME]", [SHORT, (3, 1), SHORT]),
        ("[\nGAME]\n]", [SHORT, (3, 1)]),
        ("[", [(1, 2)]),
        ("[INFO] saved\nGAME\nGAME", [(1, 2), SHORT, SHORT]),
        ("{'version': 1}\n{version: 1}\nGAME", [(1, 2), (2, 2), SHORT]),
        ('{"version": 1, "chunks": [\nGAME\nGAME', [(1, 27), SHORT, SHORT]),
        ('{"games": [GAME]}\nGAME', [(1, 11), SHORT]),
        ("GAME\n5\nGAME", [SHORT, (2, 1), SHORT]),
    ],
)
def test_an_error_between_records_is_reported(text, expected):
    assert read(text.replace("GAME", LINE)) == expected


def test_a_truncated_array_is_an_error():
    text = json.dumps(DOCUMENTS[:2], indent=0)
    for length in range(1, len(text)):
        assert isinstance(read(text[:length])[-1], tuple)


def test_the_limit_is_for_each_record_and_not_for_a_line(monkeypatch):
    monkeypatch.setattr(splitting, "_MAX_LENGTH", 1_000)
    monkeypatch.setattr(splitting, "_LOOKAHEAD_SIZES", (100, 1_001))
    assert read(json.dumps(DOCUMENTS * 5)) == RECORDS * 5
    assert read(LINE * 5) == [SHORT] * 5
    with pytest.raises(FormatError, match="longer than the limit of 1,000"):
        convert.from_json(LINE.replace(" ", " " * 100))


def test_an_array_is_read_a_record_at_a_time():
    pipe = Pipe(piece.encode() for piece in [f"[{LINE},", f"{LINE},", f"{LINE}]"])
    assert [pipe.reads for _ in convert.iter_games(pipe, "json")] == [1, 2, 3]


def test_a_long_record_is_returned_immediately_and_not_decoded_for_each_line(monkeypatch):
    text = record(*[chunk("CMT", '{["\\')] * 500, BLACK, WHITE)
    document = json.loads(convert.to_json(loads(text)))
    lines = f"{json.dumps(document, indent=0)}\n".splitlines(keepends=True)
    lengths = []
    decode = splitting._DECODER.raw_decode

    def counting_decode(text):
        lengths.append(len(text))
        return decode(text)

    monkeypatch.setattr(splitting._DECODER, "raw_decode", counting_decode)
    pipe = Pipe(lines * 2)
    assert dumps(next(convert.iter_games(pipe, "json"))) == text
    assert pipe.reads == len(lines)
    assert sum(length > 4_096 for length in lengths) < 5


def test_a_bad_line_is_answered_before_the_next_read():
    pipe = Pipe([b'{"version": x}\n'] * 2)
    reads = []
    assert not list(convert.iter_games(pipe, "json", on_error=lambda _: reads.append(pipe.reads)))
    assert reads == [1, 2]


def test_a_stream_that_fails_inside_a_record_is_a_read_error():
    data = f"[{LINE}, {LINE[:50]}".encode("utf-16") + b"\x81"
    first, second = results(convert.iter_games, io.BytesIO(data), format="json")
    assert first == [SHORT]
    assert "bad-encoding" in second


def test_damaged_json_reads_from_a_slow_pipe_as_from_a_file():
    has_an_error = []
    for seed in range(60):
        chance = random.Random(seed)
        layout = chance.choice(list(LAYOUTS.values()))
        text = json.dumps(DOCUMENTS[:2], **layout) + "\n" + json.dumps(DOCUMENTS[1], **layout)
        at = chance.randrange(len(text))
        data = (text[:at] + chance.choice('"\n{}[],\\') + text[at + chance.randrange(9) :]).encode()
        from_a_file = results(convert.iter_games, io.BytesIO(data), format="json")
        one_at_a_time = Pipe(bytes([byte]) for byte in data)
        assert results(convert.iter_games, one_at_a_time, format="json") == from_a_file, data
        has_an_error.append(any(isinstance(each, str) for each in from_a_file))
    assert share(has_an_error, True) > 0.5
