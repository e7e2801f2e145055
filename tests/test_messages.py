"""Whole rendered messages. `messages.txt` has each case's name, then its text."""

import io

import pytest
from checksum import grammar as with_checksum
from clock import grammar as with_clock

import shakki_grammar as shakki
from shakki_grammar import convert, readable
from shakki_grammar.cli.extra_rules import check_comment_sizes, check_name_lengths
from shakki_grammar.combinators import digits, run
from shakki_grammar.course import BrokenReader

from .support import (
    BAD_PIECE,
    BLACK,
    ENGLISH,
    HEADER,
    PLACEMENT,
    REMATCH,
    ROOT,
    SHORT,
    WHITE,
    chunk,
    corpus,
    record,
)


def black(data):
    return record(chunk("PLR", data), WHITE)


def raised(function, *arguments):
    with pytest.raises(shakki.FormatError) as caught:
        function(*arguments)
    assert str(caught.value) == "\n\n".join(map(str, caught.value.diagnostics))
    return caught.value.diagnostics


def unwritable():
    return raised(convert.from_fen, "/".join(["Q" * 8] * 8))


CLUB = (ROOT / "examples" / "club.sav").read_text()
TEXTS = {
    **{name: text for name, text, _ in corpus("invalid")},
    **{name: text for name, text, expected in corpus("valid") if expected["warnings"]},
    "english-queen": black("M1AQa1"),
    "pawn-with-letter": black("M1APa1"),
    "upper-case-pawn": black("M1AA1"),
    "upper-case-square": black("M1AKA1"),
    "space-between-pieces": black("M1Aa1 a2"),
    "name-length-too-small": black("M4MarkoKa4"),
    "lower-case-color": black("m1A"),
    "two-white-players": record(WHITE, "PLR03V1B"),
    "wide-characters": black("M2李明😀a1"),
    "combining-characters": black("M4Jo\u0308eHa1"),
    "control-characters": black("M5\x1b[2J\u202eHa1"),
    "later-line": record(chunk("CMT", "one\r\ntwo\rthree\n"), chunk("PLR", "M1AHa1"), WHITE),
    "line-breaks-and-more": f"{HEADER}\r\n{BLACK}END00",
    "fen-by-mistake": f"{PLACEMENT} w - - 0 1",
    "pgn-by-mistake": '[Event "?"]\n\n1. e4 *',
    "json-by-mistake": '{"version": 1}',
    "utf-16-with-no-mark": SHORT.encode("utf-16-le")[:20],
    "windows-1252": SHORT.replace("Lauri", "Väinö").encode("cp1252"),
    "lone-surrogate": record("CMT01\udce4", BLACK, WHITE),
    "end-and-a-line-break": f"{HEADER}{BLACK}{WHITE}END\n",
    "misspelled-tag": SHORT.replace("PLR13", "PRL13"),
    "name-of-ten": black("M10AleksanteriKa4"),
    "name-with-a-combining-mark": black("M5Va\u0308ino\u0308Ka4"),
    "size-with-a-combining-mark": record("CMT04Hyva\u0308", BLACK, WHITE),
    "year-first": SHORT.replace("05072001", "20010705"),
    "year-first-and-no-month": SHORT.replace("05072001", "19991231"),
    "size-of-one-digit": record("CMT2hi", BLACK, WHITE),
    "renamed": SHORT.replace("Marko", "Eero"),
    "too-large": HEADER + chunk("CMT", "x" * 95) * 10_000,
}
CASES = {
    **{name: lambda text=text: shakki.diagnose(text) for name, text in TEXTS.items()},
    "bad-byte-in-a-named-encoding": lambda: shakki.diagnose(
        HEADER.encode() + b"CMT01\x81", encoding="cp1252"
    ),
    "second-record": lambda: raised(shakki.loads, f"{REMATCH}\n{REMATCH}"),
    "finnish-as-english": lambda: shakki.diagnose(SHORT, grammar=shakki.CHESS),
    "finnish-letter-in-english": lambda: shakki.diagnose(
        ENGLISH.replace("Ra6", "Ta6"), grammar=shakki.CHESS
    ),
    "bad-chunk": lambda: shakki.diagnose(record("CLK08030002x0", BLACK, WHITE), grammar=with_clock),
    "stale-chunk": lambda: shakki.diagnose(
        record(BLACK, WHITE, "CRC0800000000"), grammar=with_checksum
    ),
    "users-rule": lambda: shakki.diagnose(
        record(BLACK, WHITE, *["CLK0803000280"] * 2), grammar=with_clock
    ),
    "failing-stream": lambda: raised(shakki.load, BrokenReader(SHORT, 1)),
    "mended": lambda: shakki.fix(SHORT.replace("17", "19")).changes,
    "fen-symbol": lambda: raised(convert.from_fen, "8/8/8/3x4/8/8/8/8"),
    "fen-rank": lambda: raised(convert.from_fen, "8/8/8/ppp4/8/8/8/8 w"),
    "fen-seven-ranks": lambda: raised(convert.from_fen, "8/8/8/8/8/8/8 w"),
    "fen-nine-ranks": lambda: raised(convert.from_fen, "8/8/8/8/8/8/8/8/8"),
    "fen-turn": lambda: raised(convert.from_fen, f"{PLACEMENT} x - -"),
    "fen-castling": lambda: raised(convert.from_fen, f"{PLACEMENT} w KX -"),
    "fen-en-passant": lambda: raised(convert.from_fen, f"{PLACEMENT} w - e4"),
    "fen-counter": lambda: raised(convert.from_fen, f"{PLACEMENT} w - - 0 -1"),
    "epd-operation": lambda: raised(convert.from_fen, f'{PLACEMENT} w - - id "open;'),
    "fen-too-many-pieces": unwritable,
    "pgn-move": lambda: raised(convert.from_pgn, '[Event "?"]\n\n1. e4 e5 2. Ke3 *'),
    "pgn-missing-moves": lambda: raised(convert.from_pgn, "1. e4 e5 {a 2. d4 d5 {b} 3. c4 *"),
    "pgn-swallowed-moves": lambda: raised(convert.from_pgn, "1. e4 e5; 2. Nf3 Nc6\n*"),
    "fen-table": lambda: raised(convert.from_fen, f"Id,FEN\n1,{PLACEMENT} w\n"),
    "pgn-tag": lambda: raised(convert.from_pgn, '[Event "?"]\n[White Aino]\n\n1. e4 *'),
    "json-shape": lambda: raised(
        convert.from_json, convert.to_json(shakki.loads(SHORT)).replace('"rook"', "5")
    ),
    "own-format": lambda: raised(run, digits(2), "1x"),
    "readable-by-mistake": lambda: shakki.diagnose(CLUB),
    "readable": lambda: raised(
        readable.loads,
        CLUB.replace("Date", "Dat").replace("#Black", "#Blak").replace(" : f3", " f3"),
    ),
    "name-that-hides-a-king": lambda: shakki.diagnose(
        black("M5EeroKa4"), grammar=shakki.SHAKKI.with_rule(check_name_lengths)
    ),
    "comment-that-hides-a-chunk": lambda: shakki.diagnose(
        record(BLACK, WHITE, "CMT27Black to move+ST09b - - 0 1"),
        grammar=shakki.SHAKKI.with_rule(check_comment_sizes),
    ),
    "comment-of-120": lambda: shakki.diagnose(record("CMT06" + "word " * 24, BLACK, WHITE)),
    "unused-line": lambda: readable.loads(f"{CLUB}#Other chunks\nOrder : Blak\n").warnings,
    "flood": lambda: shakki.diagnose(record("PLR00" * 200))[-1:],
    "json-syntax": lambda: raised(convert.from_json, '{"version": 1, x}'),
}


def expected():
    _, *cases = (ROOT / "tests" / "messages.txt").read_text("utf-8").split("=== ")
    return dict(case.rstrip("\n").split("\n", 1) for case in cases)


def rendered(name):
    return "\n\n".join(map(str, CASES[name]()))


@pytest.mark.parametrize("name", CASES)
def test_whole_message(name):
    assert rendered(name) == expected()[name]


def test_no_expected_message_is_left_over():
    assert expected().keys() == CASES.keys()


def test_color():
    (found,) = shakki.diagnose(BAD_PIECE)
    assert found.render(color=True).startswith(
        "\x1b[1;31merror[bad-piece]\x1b[0m: \x1b[1m'H' is not a piece letter\x1b[0m\n"
    )


def test_carets_line_up_on_an_ascii_terminal():
    (found,) = shakki.diagnose(black("M2äöHa1"))
    _, _, excerpt, carets, _ = found.render(encoding="ascii").encode("ascii").splitlines()
    assert excerpt.index(b"Ha1") == carets.index(b"^")


def test_a_record_that_shares_its_line_has_the_right_column():
    errors = []
    list(shakki.iter_load(io.StringIO(f"{SHORT} {BAD_PIECE}"), on_error=errors.append))
    assert str(errors[0]).splitlines()[1:3] == [
        " --> <text>:1:91",
        "  | ...PLR17M5MarkoHa4b3Ta6c3PLR13V5...",
    ]
