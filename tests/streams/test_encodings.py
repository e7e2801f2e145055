"""Bytes that are not UTF-8 are an error until their encoding is named. None is ever guessed."""

import io
from pathlib import Path

import pytest

import shakki_grammar as shakki
from shakki_grammar import convert, readable

from ..support import BLACK, MISCOUNTED, PLACEMENT, SHORT, WHITE, places, record

NAMED = record("CMT04hyvä", "PLR10M5VäinöKa4", WHITE)
NAMES = {
    "cp1252": "Väinö",
    "cp1250": "Dvořák",
    "cp1251": "Карпов",
    "cp850": "Müller",
    "mac_roman": "Réti",
}
WRITERS = [shakki.dumps, readable.dumps, convert.to_json, convert.to_pgn]


def outcomes(data, format=None, **options):
    """The black player of each game, and the code and offset of each error."""
    found = []

    def on_error(error):
        found.extend(places(error.diagnostics))

    for game in convert.iter_games(io.BytesIO(data), format, on_error=on_error, **options):
        found.append(game.black.name)
    return found


@pytest.mark.parametrize("write", WRITERS)
@pytest.mark.parametrize(("encoding", "name"), NAMES.items())
def test_a_name_is_rejected_until_its_encoding_is_named(cli, write, encoding, name):
    Path("file").write_bytes(write(shakki.loads(SHORT).rename("black", name)).encode(encoding))
    refused = cli("show", "file")
    assert (refused.status, refused.out) == (1, "")
    assert refused.err.count("error[") == 1
    assert "error[bad-encoding]" in refused.err
    assert "--encoding cp1252" in refused.err
    shown = cli("show", "file", "--encoding", encoding)
    assert shown.status == 0
    assert f"Black:   {name}\n" in shown.out


@pytest.mark.parametrize("write", WRITERS)
def test_the_error_is_at_the_first_bad_byte_and_the_other_records_load(write):
    line = write(shakki.loads(NAMED)) + "\n"
    data = line.encode() + line.encode("cp1252") + line.encode()
    assert outcomes(data) == ["Väinö", ("bad-encoding", len(line) + line.index("ä")), "Väinö"]


@pytest.mark.parametrize(
    ("read", "write"),
    [
        (shakki.loads, shakki.dumps),
        (shakki.parse, shakki.dumps),
        (readable.loads, readable.dumps),
        (convert.from_json, convert.to_json),
        (convert.from_pgn, convert.to_pgn),
        (convert.from_fen, lambda game: f'{PLACEMENT} w - - id "Väinö";'),
    ],
)
def test_each_function_that_takes_bytes_takes_an_encoding(read, write):
    text = write(shakki.loads(NAMED))
    with pytest.raises(shakki.FormatError) as refusal:
        read(text.encode("cp1252"))
    assert places(refusal.value.diagnostics) == [("bad-encoding", text.index("ä"))]
    assert read(text.encode("cp1252"), encoding="cp1252") == read(text)


@pytest.mark.parametrize(("saved", "named"), [("utf-8", "utf-8"), ("cp1252", "cp1252")])
def test_a_bad_byte_in_a_named_encoding_corrupts_only_its_record(saved, named):
    line = f"{NAMED}\n".encode(saved)
    data = line + line.replace(b"hyv", b"hy\x81") + line
    assert outcomes(data, encoding=named) == ["Väinö", ("bad-encoding", len(NAMED) + 24), "Väinö"]


@pytest.mark.parametrize(
    ("old", "new", "at"),
    [(b"hyv", b"hy\xe4v", 23), (b"hyv", b"h\xffv", 22), (b"\xc3\xb6", b"\xc3", 36)],
)
def test_fix_copies_a_record_with_a_bad_byte_and_repairs_the_others(cli, old, new, at):
    damaged = NAMED.encode().replace(old, new)
    assert places(shakki.diagnose(damaged)) == [("bad-encoding", at)]
    Path("file").write_bytes(damaged + f"\n{MISCOUNTED}".encode())
    run = cli("fix", "--write", "file")
    assert run.status == 1
    assert "is not valid UTF-8" in run.err
    assert Path("file").read_bytes() == damaged + f"\n{SHORT}".encode()


@pytest.mark.parametrize(
    "text", [NAMED, record("CMT09hyvä peli", BLACK, WHITE), record("CMT01Á", BLACK, WHITE)]
)
def test_a_record_in_utf_8_is_not_repaired_as_another_encoding(cli, text):
    mixed = f"{text}\n".encode() + f"{NAMED}\n{MISCOUNTED}".encode("cp1252")
    Path("file").write_bytes(mixed)
    run = cli("fix", "--write", "--encoding", "cp1252", "file")
    assert run.status == 1
    assert "error[bad-encoding]: this record is valid as UTF-8, but not as CP1252" in run.err
    assert "mixed_encodings.py" in run.err
    assert Path("file").read_bytes() == mixed.replace(b"PLR15", b"PLR17")


@pytest.mark.parametrize("saved", ["utf-8-sig", "utf-16", "utf-32"])
def test_a_byte_order_mark_comes_before_a_named_encoding(saved):
    assert shakki.loads(NAMED.encode(saved), encoding="cp1252").black.name == "Väinö"


def test_a_text_stream_must_be_opened_in_its_encoding():
    stream = io.TextIOWrapper(io.BytesIO(NAMED.encode("cp1252")), "utf-8")
    with pytest.raises(shakki.CorruptedChessFileError, match="pass the encoding to open"):
        shakki.load(stream, encoding="cp1252")


def test_a_bad_byte_after_a_byte_order_mark():
    damaged = b"\xef\xbb\xbf" + record("CMT01ä", BLACK, WHITE).encode("cp1252")
    assert places(shakki.diagnose(damaged)) == [("bad-encoding", 21)]


@pytest.mark.parametrize("gap", [" ", "\n"])
def test_a_bad_byte_between_records_is_only_trailing_data(gap):
    data = NAMED.encode() + f"{gap}käsin\n{MISCOUNTED}\nkäsin".encode("cp1252")
    assert next(shakki.iter_load(io.BytesIO(data))).black.name == "Väinö"
    assert [each.code for each in shakki.diagnose(data)] == [
        "trailing-data",
        "wrong-size",
        "trailing-data",
    ]
    assert shakki.fix(data).text == data.replace(b"PLR15", b"PLR17")


def test_the_text_of_an_error_gives_the_bytes_of_its_record():
    errors = []
    list(shakki.iter_load(io.BytesIO(NAMED.encode("cp1250")), on_error=errors.append))
    assert errors[0].text.encode(errors="surrogateescape") == NAMED.encode("cp1250")


@pytest.mark.parametrize(
    "moves",
    [
        "1. e4 {Réti} e5 *",
        "{Réti} 1. e4 e5 *",
        "1. e4 e5 * {Réti}",
        "1. e4 ; Réti\ne5 *",
        "1. e4 (1. Nf3 {Réti} ±) e5 *",
        "1. e4\n% Réti\ne5 *",
    ],
)
def test_a_bad_byte_in_pgn_text_that_is_dropped_does_no_harm(moves):
    text = f'[Black "Eero"]\n\n{moves}\n'
    assert convert.from_pgn(text.encode("latin-1")) == convert.from_pgn(text)


@pytest.mark.parametrize(
    "text",
    [
        '[Black "Réti"]\n\n1. e4 *',
        '[Café "Central"]\n\n1. e4 *',
        f'[FEN "{PLACEMENT} w - - 0 1"]\n\n{{Réti}} *',
        f'[FEN "{PLACEMENT} w - - 0 1"]\n\n{{A study\n% by Réti}} *',
        '[Event "?"]\n[Result "0-0"]\n\n{Réti} 0-0',
        "1. e4 e5 2. Nf3é *",
    ],
)
def test_a_bad_byte_in_pgn_text_that_is_used_is_an_error(text):
    assert outcomes(text.encode("latin-1"), "pgn") == [("bad-encoding", text.index("é"))]


@pytest.mark.parametrize("comment", ["{マ}", "{マ; x}"])
def test_a_letter_that_closes_a_pgn_comment_early_is_an_error(comment):
    text = f"1. e4 {comment} e5 2. Nf3\n*"
    assert outcomes(text.encode("shift_jis"), "pgn") == [("bad-encoding", text.index("マ"))]
    assert convert.from_pgn(text.encode("shift_jis"), encoding="shift_jis") == convert.from_pgn(
        text
    )


def test_junk_that_its_encoding_cannot_write_again_gets_a_diagnostic():
    data = record("CMT09@", BLACK, WHITE).encode().replace(b"@", b"\x1b\xe4B")
    assert places(shakki.diagnose(data, encoding="iso2022_jp")) == [("wrong-size", 19)]


def test_a_bad_byte_in_a_skipped_line_of_a_fen_file_does_no_harm():
    assert outcomes(f"# Réti\n{PLACEMENT}\n".encode("latin-1")) == ["Black"]


@pytest.mark.parametrize(
    "options", ["", "--fields", "--svg", "--format json"], ids=lambda options: options or "plain"
)
def test_inspect_shows_a_bad_byte_as_text(cli, options):
    run = cli("inspect", "-", *options.split(), stdin=NAMED.encode("cp1252"))
    assert run.status == 1
    assert "bad-encoding" in run.out + run.err
    assert "hyv" in run.out
