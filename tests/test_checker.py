import string

import pytest

import shakki_grammar as shakki
from shakki_grammar import Span

from .support import (
    BAD_PIECE,
    BLACK,
    HEADER,
    MISCOUNTED,
    REMATCH,
    SHORT,
    WHITE,
    chunk,
    places,
    record,
)


def test_the_tree():
    tree = shakki.parse(" " + record("XYZ01a", "CMT01b", "PLR06M1AKa4"))
    king = shakki.create_piece("king", "black")
    assert tree.version == 12
    assert tree.date == shakki.Date(5, 7, 2001)
    assert tree.span == Span(1, 45)
    assert [(c.tag, c.data, c.value, c.span) for c in tree.chunks] == [
        ("XYZ", "a", shakki.UNKNOWN, Span(17, 23)),
        ("CMT", "b", shakki.Comment("b"), Span(23, 29)),
        ("PLR", "M1AKa4", shakki.Player(shakki.Color.BLACK, "A", (("a4", king),)), Span(29, 40)),
    ]
    assert tree.chunks[0].data_span == Span(22, 23)


def test_parse_keeps_a_bad_body_and_check_raises_it():
    tree = shakki.parse(BAD_PIECE)
    assert tree.chunks[0].value.code == "bad-piece"
    assert tree.chunks[1].value.name == "Lauri"
    with pytest.raises(shakki.CorruptedChessFileError) as caught:
        shakki.check(tree)
    assert places(caught.value.diagnostics) == [("bad-piece", 28)]


def test_parse_never_guesses_at_a_size():
    with pytest.raises(shakki.CorruptedChessFileError) as caught:
        shakki.parse(MISCOUNTED)
    assert places(caught.value.diagnostics) == [("bad-size", 39)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            record(chunk("PLR", "M1AHa1"), chunk("PLR", "V1Ba9")),
            [("bad-piece", 24), ("bad-square", 35)],
        ),
        (record("PLR00", BLACK, WHITE), [("bad-color", 21), ("extra-player", 43)]),
        (record(BLACK, WHITE, WHITE, BLACK), [("extra-player", 56), ("extra-player", 74)]),
        (record("PLR09M1Aa1a1a1", WHITE), [("square-taken", 26), ("square-taken", 28)]),
        (BAD_PIECE[:-5], [("bad-piece", 28), ("missing-end", 56)]),
        (BAD_PIECE.replace("0507", "0513"), [("bad-date", 10), ("bad-piece", 28)]),
        (
            "SHAKKIxx05132001" + BLACK + "END00",
            [("bad-version", 6), ("bad-date", 10), ("missing-player", 38)],
        ),
        (MISCOUNTED.replace("0507", "3102"), [("impossible-date", 8), ("wrong-size", 19)]),
        ("SHAKKI1232", [("bad-date", 8)]),
        ("SHAKKI1232\n", [("bad-date", 8)]),
        (HEADER + BLACK + "PLR0", [("truncated", 42)]),
        ("SHAKKI1\n05072001" + BLACK + WHITE + "END00", [("bad-version", 6)]),
        (record(BLACK, WHITE, "CMT01\udce4"), [("bad-encoding", 61)]),
        (SHORT + "\udce4", [("trailing-data", 61)]),
    ],
)
def test_each_error_is_found_once(text, expected):
    assert places(shakki.diagnose(text)) == expected


def test_only_five_capitals_are_piece_letters():
    for letter in string.ascii_uppercase + "ÄΩ":
        expected = [] if letter in "KDTLR" else [("bad-piece", 24)]
        assert places(shakki.diagnose(record(f"PLR06M1A{letter}a1", WHITE))) == expected


def test_spans_cover_the_smallest_part():
    def marked(text):
        (found,) = shakki.diagnose(text)
        return [
            text[span.start : span.end]
            for span in (found.span, *(related.span for related in found.related))
        ]

    assert marked(record(BLACK, "PLR06V1BRb3")) == ["Rb3", "b3"]
    assert marked(record(WHITE, "PLR03V1B")) == ["PLR03V", "PLR13V"]
    assert marked(record("plr00", "Plr00", "pLr00")) == ["END00", "plr", "Plr"]
    assert marked(f"\n {SHORT.replace('0507', '3102')}") == ["31022001"]
    assert marked(f"{SHORT} X junk X\n") == ["X junk X"]


def test_an_error_holds_errors_and_strict_makes_warnings_errors():
    odd_date = REMATCH.replace("0507", "3102")
    assert [warning.severity for warning in shakki.loads(odd_date).warnings] == ["warning"]
    for load in (shakki.loads, lambda text, **options: shakki.check(shakki.parse(text), **options)):
        with pytest.raises(shakki.CorruptedChessFileError) as caught:
            load(odd_date, strict=True)
        assert [(found.code, found.severity) for found in caught.value.diagnostics] == [
            ("impossible-date", "error")
        ]
    assert shakki.diagnose(odd_date, strict=True)[0].severity == "error"
    with pytest.raises(shakki.CorruptedChessFileError) as caught:
        shakki.loads(odd_date.replace("Ka4", "Ha4"))
    assert places(caught.value.diagnostics) == [("bad-piece", 87)]


@pytest.mark.parametrize("line_end", ["", "\n"])
def test_a_record_that_powershell_has_appended_is_identified(line_end):
    (warning,) = shakki.diagnose(f"{SHORT}{line_end}".encode() + SHORT.encode("utf-16-le"))
    assert "UTF-16" in warning.help
