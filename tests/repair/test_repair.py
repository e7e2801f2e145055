import importlib
import random
from contextlib import suppress
from itertools import chain

import pytest

import shakki_grammar as shakki
from shakki_grammar import convert

from ..edits import (
    edited_record,
    outcome,
    record_of_a_name_like_a_piece,
    record_with_a_name_like_a_piece,
    typos_of,
)
from ..support import BLACK, HEADER, MISCOUNTED, SHORT, WHITE, chunk, places, record, share, slow

repair = importlib.import_module("shakki_grammar.repair.search")


def changes(text):
    return [(note.span.start, note.span.end, note.message) for note in shakki.fix(text).changes]


def declined(text):
    with pytest.raises(shakki.CorruptedChessFileError) as refusal:
        shakki.fix(text)
    return refusal.value.diagnostics


def test_byte_counts_are_repaired_with_name_lengths():
    text = record("CMT02ok", "CMT04äö", "PLR12M7VäinöKa4", "PLR09V4AinoKd3", "XYZ04V2ä")
    meant = record("CMT02ok", "CMT02äö", "PLR10M5VäinöKa4", "PLR09V4AinoKd3", "XYZ03V2ä")
    assert shakki.fix(text).text == meant
    assert places(shakki.diagnose(text)) == [("wrong-size", 26)]
    assert changes(text) == [
        (26, 28, "changed this CMT chunk's size from 04 to 02"),
        (33, 35, "changed this PLR chunk's size from 12 to 10"),
        (36, 37, "changed this name length from 7 to 5; the player is 'Väinö', with Ka4"),
        (62, 64, "changed this XYZ chunk's size from 04 to 03"),
    ]


P = "PLR03M1APLR03V1B"


@pytest.mark.parametrize(
    ("edited", "meant"),
    [
        ("PLR17M5EeroKa4b3Ta6c3 PLR03V1B", "PLR16M4EeroKa4b3Ta6c3 PLR03V1B"),
        ("PLR10M5JohannaKa4 PLR03V1BKh1", "PLR12M7JohannaKa4 PLR06V1BKh1"),
        ("PLR10M5MarkoKa4Dh8 PLR03V1B", "PLR13M5MarkoKa4Dh8 PLR03V1B"),
        ("PLR10M5JohannaKa4Dh8 PLR03V1B", "PLR15M7JohannaKa4Dh8 PLR03V1B"),
        ("PLR12M5JohannaKa4 PLR03V1B", "PLR12M7JohannaKa4 PLR03V1B"),
        ("PLR10M5Anna1Ka4 PLR04V1B", "PLR10M5Anna1Ka4 PLR03V1B"),
        ("PLR11M6MarkoKb3 PLR03V1B", "PLR10M5MarkoKb3 PLR03V1B"),
        (f"CMT02hi CMT6kesken {P}", f"CMT02hi CMT06kesken {P}"),
        (f"{P} +ST10b_-_-_3_40 CMT2hi", f"{P} +ST10b_-_-_3_40 CMT02hi"),
        (f"{P} +ST10b_-_-_3_140", f"{P} +ST11b_-_-_3_140"),
        (f"{P} +ST03??? CMT09hi", f"{P} +ST03??? CMT02hi"),
        (f"CMT05END00 CMT09hi {P}", f"CMT05END00 CMT02hi {P}"),
        ("PLR03M1A\nPLR03V1B", P),
        (f"CMT10hi {P}", f"CMT02hi {P}"),
        (f"CMT04the_PLR_tag {P}", f"CMT11the_PLR_tag {P}"),
        (f"CMT09hi XYZ03abc {P}", f"CMT02hi XYZ03abc {P}"),
        (f"CMT06kesken_nyt ID_0242 {P}", f"CMT10kesken_nyt ID_0242 {P}"),
        ("PLR10M5Player1Ka4 PLR03V1B", "PLR12M7Player1Ka4 PLR03V1B"),
        ("PLR10M5Anna-LiisKa4 PLR03V1B", "PLR14M9Anna-LiisKa4 PLR03V1B"),
        ("PLR13M6Reti,Rf7Kd3 PLR04V1B", "PLR13M6Reti,Rf7Kd3 PLR03V1B"),
        ("PLR10M5MarkosKa4 PLR03V1B", "PLR11M6MarkosKa4 PLR03V1B"),
        ("PLR13M5EeroTa8Ke8 PLR03V1B", "PLR12M4EeroTa8Ke8 PLR03V1B"),
        ("PLR10M5MarkoKa4\nDh8 PLR03V1B", "PLR13M5MarkoKa4Dh8 PLR03V1B"),
        ("PLR13M8Al\nKa4b3c4 PLR03V1B", "PLR11M2AlKa4b3c4 PLR03V1B"),
        ("PLR03M1A XYZ7abcdefg PLR3V1B", "PLR03M1A XYZ07abcdefg PLR03V1B"),
        ("\nCMT09new\nPLR10M5EeroKa4\nPLR03V1B\n", "CMT03new PLR09M4EeroKa4 PLR03V1B"),
        ("\nCMT06kes\nken PLR06M1AK\na4 PLR03V1B", "CMT06kesken PLR06M1AKa4 PLR03V1B"),
        ("CMT05Hyvä PLR12M7VäinöKa4Dh8 PLR03V1B", "CMT04Hyvä PLR13M5VäinöKa4Dh8 PLR03V1B"),
        ("PLR09M4Va\u0308inKa4 PLR03V1B", "PLR10M5Va\u0308inKa4 PLR03V1B"),
    ],
)
def test_what_is_repaired(edited, meant):
    assert shakki.fix(spaced(edited)).text == spaced(meant)


def spaced(chunks):
    """Make a record of chunks that have spaces only for reading, and _ for a real space."""
    return record(chunks.replace(" ", "").replace("_", " "))


@pytest.mark.parametrize(
    "edited",
    [
        f"CMT03hi XYZ05abc {P}",
        f"CMT09hi_XYZ03abc {P}",
        f"CMT10TODO EVT10Helsinki {P}",
        f"CMT10TODO EVT08Helsinki {P}",
        f"CMT10todo +XY30Helsinki {P}",
        f"CMT10todo EVT5Espoo {P}",
        f"CMT10todo EVT30Helsinki {P}",
        f"CMT52024! {P}",
        "CMT01game02ok PLR04M1A PLR03V1B",
        f"CMT005hello {P}",
        "CMT09hi CMT02ok PLR04M1A PLR03V1B",
        "PLR10M7AinoKa4 PLR04V1B",
        "PLR09M7AinoKa4 PLR04V1B",
        "\nCMT05abcd\nPLR03M1A\nPLR03V1B",
        "\nCMT20ab\ncd\nPLR03M1A\nPLR03V1B",
    ],
)
def test_what_has_two_valid_candidates_is_declined(edited):
    (error,) = [each for each in declined(spaced(edited)) if each.related]
    assert error.help.startswith("the repair is ambiguous")
    assert error.related[1].label.startswith("candidate 2: ")


OR_A_CHUNK = "or a typing error: a part of this text is another chunk, which has an error"


def listed(text):
    labels = [place.label for error in declined(text) for place in error.related]
    return [label for label in labels if label.startswith(("candidate", "or a typing error"))]


@pytest.mark.parametrize(
    ("edited", "readings"),
    [
        (
            "PLR08M3Kone2Ka4",
            [
                "candidate 1: PLR10M3 for the player 'Kon', with e2 Ka4",
                "candidate 2: PLR10M5 for the player 'Kone2', with Ka4",
            ],
        ),
        (
            "PLR10M5MarkohKa4",
            [
                "candidate 1: PLR11M6 for the player 'Markoh', with Ka4",
                "or a typing error: the player 'Marko', with 'hKa4'",
            ],
        ),
        (
            "PLR10M5Eeroda4",
            [
                "candidate 1: PLR09M5 for the player 'Eerod', with a4",
                "or a typing error: the player 'Eero', with 'da4'",
            ],
        ),
        (
            "PLR14M7Johanna3Ka4",
            [
                "candidate 1: PLR13M6 for the player 'Johann', with a3 Ka4",
                "or a typing error: the player 'Johanna', with '3Ka4'",
            ],
        ),
        (
            "PLR13M8Tietokone2Ka4",
            [
                "candidate 1: PLR15M8 for the player 'Tietokon', with e2 Ka4",
                "or a typing error: the name 'Tietokone2' has more than 9 characters",
            ],
        ),
        (
            # The king was removed, so a side with no king is no reason to drop a candidate.
            "PLR13M6MarkoKb3",
            [
                "candidate 1: PLR10M5 for the player 'Marko', with Kb3",
                "candidate 2: PLR10M6 for the player 'MarkoK', with b3",
            ],
        ),
        (
            "PLR12M5Aino Lb3Ka4",
            [
                "candidate 1: PLR13M5 for the player 'Aino ', with Lb3 Ka4",
                "candidate 2: PLR13M6 for the player 'Aino L', with b3 Ka4",
            ],
        ),
        (
            # White has a king on d3, which is no proof that the pawn is part of the name.
            "PLR10M5Markod3Ka4",
            [
                "candidate 1: PLR12M7 for the player 'Markod3', with Ka4",
                "or a typing error: PLR12M5 for the player 'Marko', with d3 Ka4",
            ],
        ),
        (
            f"CMT02see CMT05 above{BLACK}",
            [
                "candidate 1: CMT04 for 'see '; CMT06 for ' above'",
                "candidate 2: CMT15 for 'see CMT05 above'",
            ],
        ),
        (
            f"CMT02see CMT06 above{BLACK}",
            [
                "candidate 1: CMT04 for 'see '; CMT06 for ' above'",
                "candidate 2: CMT15 for 'see CMT06 above'",
            ],
        ),
        (f"CMT02see PLR05 above{BLACK}", ["candidate 1: CMT15 for 'see PLR05 above'", OR_A_CHUNK]),
        (f"CMT02the END00 tag{BLACK}", ["candidate 1: CMT13 for 'the END00 tag'", OR_A_CHUNK]),
        (f"{BLACK}CMT09hi+STb - - 0 1", ["candidate 1: CMT14 for 'hi+STb - - 0 1'", OR_A_CHUNK]),
        (
            "PLR12M5Markoexd5Ka4",
            [
                "candidate 1: PLR14M7 for the player 'Markoex', with d5 Ka4",
                "or a typing error: the player 'Marko', with 'exd5Ka4'",
            ],
        ),
        (
            "PLR11M4DAVIDb4Ke8Te3",
            [
                "candidate 1: PLR15M4 for the player 'DAVI', with Db4 Ke8 Te3",
                "candidate 2: PLR15M5 for the player 'DAVID', with b4 Ke8 Te3",
            ],
        ),
        (
            "PLR09M4Rybka4Ke8Ta8",
            [
                "candidate 1: PLR14M4 for the player 'Rybk', with a4 Ke8 Ta8",
                "candidate 2: PLR14M6 for the player 'Rybka4', with Ke8 Ta8",
            ],
        ),
        (
            f"CMT09a\nb{BLACK}",
            ["candidate 1: CMT03 for 'a\\nb'", "candidate 2: CMT02 for 'ab'"],
        ),
    ],
)
def test_each_plausible_candidate_is_listed_and_nothing_is_changed(edited, readings):
    assert listed(record(edited, WHITE)) == readings


def test_a_changed_plus_chunk_must_parse():
    assert listed(record(BLACK, WHITE, '+PT19w[Event "New\r\nYork"]')) == []
    (found,) = declined(record(BLACK, WHITE, "+ST09b - - 0 1 "))
    assert found.help == "'b - - 0 1 ' does not parse as +ST data, so correct that first"


def test_a_name_that_was_deleted_is_not_made_of_the_pieces():
    assert outcome(record("PLR12M5e4Ke1", WHITE), None) == "declined"


@pytest.mark.parametrize("edit", [record_with_a_name_like_a_piece, record_of_a_name_like_a_piece])
def test_a_name_like_a_piece_never_gives_a_wrong_board(edit):
    chance = random.Random(0)
    games = [shakki.loads(SHORT), convert.from_fen("8/p4k2/8/8/8/8/P4K2/8 w - - 0 1")]
    outcomes = {outcome(*edit(chance.choice(games), chance)) for _ in range(200)}
    assert "declined" in outcomes
    assert "wrong" not in outcomes


@pytest.mark.parametrize(
    ("edited", "reasons"),
    [
        (f"{P} +ST10b_-_-_3_40_", [("wrong-size", 35)]),
        (f"CMT02hi CMThello {P}", [("bad-size", 26)]),
        (f"CMT08aIDE05_xCMT {P}", [("bad-size", 32)]),
        (f"end07 plr03Ha1 {P}", [("bad-size", 31)]),
        (f"CMT09see_SHAKKI12 {P}", [("bad-size", 33)]),
        ("PLR03M1A CMT63see_", [("truncated", 38)]),
        ("PLR10M5MarkoQd1Ka4 PLR03V1B", [("wrong-size", 19), ("bad-piece", 28)]),
        ("PLR10M5MarkoKa9Ka4 PLR03V1B", [("wrong-size", 19), ("bad-square", 29)]),
        ("PLR10M5Markoka4 PLR03V1B", [("bad-square", 28)]),
        ("PLR08M5Markoa PLR03V1B", [("bad-square", 28)]),
        ("PLR11M5Marko_Ka4 PLR03V1B", [("bad-square", 28)]),
        ("PLR3M1A XYZ2ab PLR03V1B", [("wrong-size", 19), ("bad-piece", 23)]),
        ("PLR11M2Anna1Ka4 PLR03V1B", [("wrong-size", 19), ("bad-square", 25)]),
        ("CMT04äö PLR03V1B PLR05MxäA", [("wrong-size", 19), ("wrong-size", 34), ("bad-name", 37)]),
    ],
)
def test_what_no_count_can_repair_is_declined_with_its_errors(edited, reasons):
    found = declined(spaced(edited))
    assert places(found) == reasons
    assert "shakki fix" not in found[0].help


@pytest.mark.parametrize(
    ("pieces", "code", "words"),
    [
        ("Ka4,Dh8", "bad-square", "remove the ','"),
        ("Ka4_Dh8", "bad-square", "remove the ' '"),
        ("Ka4D8h", "bad-square", "write h8"),
        ("D8hKa4", "bad-square", "write h8"),
        ("Qd4Ka4", "bad-piece", "Q is the English letter"),
        ("Qa4b", "bad-piece", "Q is the English letter"),
        ("dh4Ka4", "bad-square", "write Dh4"),
        ("KelRf2", "bad-square", "a letter from a to h"),
        ("Kinga4", "bad-square", "a letter from a to h"),
        ("kka4", "bad-square", "write Ka4"),
        ("bb3", "bad-square", "if it is longer"),
        ("pb3", "bad-square", "if it is longer"),
        ("_K.Ka4", "bad-square", "if it is longer"),
        ("i4Ka4", "bad-square", "a letter from a to h"),
        ("a10Ka4", "bad-square", "a letter from a to h"),
        ("Ki1Ka4", "bad-square", "a letter from a to h"),
        ("Ka21hb3c3d3e3f3g3", "bad-square", "write h1"),
    ],
)
def test_a_typo_among_the_pieces_is_named_and_never_repaired(pieces, code, words):
    typo = declined(spaced(f"PLR10M5Marko{pieces} PLR03V1B"))[-1]
    assert typo.code == code
    assert words in typo.help


@pytest.mark.parametrize("name", ["A", slow("JJ"), slow("Lea"), "Marko", slow("Player1")])
@pytest.mark.parametrize("piece", ["Kd4", "Th1", "e5"])
def test_no_typo_is_repaired_whatever_the_size_says(name, piece):
    for typo in chain.from_iterable(typos_of(piece)):
        for pieces in f"{typo}b3", f"b3{typo}", f"{typo}Da2":
            data = f"M{len(name)}{name}{pieces}"
            for size in range(len(data) - 4, len(data) + 2):
                edited = record(f"PLR{size:02}{data}", "PLR03V1B")
                assert outcome(edited, None) == "declined", edited


def test_a_wrapped_line_never_ends_up_in_a_player():
    edited = record("PLR14M7EeroKa4b3", "PLR03V1B")
    meant = record("PLR11M4EeroKa4b3", "PLR03V1B")
    breaks = range(len(HEADER), len(edited))
    outcomes = [outcome(f"{edited[:at]}\n{edited[at:]}", meant) for at in breaks]
    assert set(outcomes) <= {"restored", "declined"}
    assert share(outcomes, "restored") > 0.9


def test_a_rename_with_a_new_piece_may_end_in_a_pawn_too():
    assert listed(spaced("PLR20M9Kone2d4Ka4Rc3b2 PLR03V1B"))[:2] == [
        "candidate 1: PLR17M3 for the player 'Kon', with e2 d4 Ka4 Rc3 b2",
        "candidate 2: PLR17M5 for the player 'Kone2', with d4 Ka4 Rc3 b2",
    ]


def test_a_valid_player_is_not_reinterpreted_because_of_a_pawn_on_the_last_rank():
    assert outcome(spaced("CMT09hi PLR09M5Kone2a8 PLR03V1B"), None) == "declined"


def test_the_candidates_are_listed_at_the_chunk_that_they_disagree_about():
    comment, *_, player = declined(spaced("CMT09hi PLR13M5EeroKa4b3Dh8 PLR03V1B"))
    assert (comment.help, comment.related) == ("change the size to 02", ())
    assert [place.label for place in player.related] == [
        "candidate 1: PLR14M4 for the player 'Eero', with Ka4 b3 Dh8",
        "candidate 2: PLR14M5 for the player 'EeroK', with a4 b3 Dh8",
    ]


def test_a_declined_record_has_each_stale_count_and_its_other_errors():
    text = spaced("CMT9hi PLR10M5EeroKa4 PLR03V1BKa4")
    taken = declined(text)[-1]
    assert places(declined(text)) == [
        ("wrong-size", 19),
        ("wrong-size", 25),
        ("wrong-size", 28),
        ("wrong-size", 39),
        ("square-taken", 44),
    ]
    assert text[taken.related[0].span.start : taken.related[0].span.end] == "Ka4"
    assert places(declined(spaced("CMT09hi PLR06M1AHa4 PLR03V1B"))) == [
        ("wrong-size", 19),
        ("bad-piece", 31),
    ]


@pytest.mark.parametrize("count", [1, 2, 3, 5])
def test_after_any_edits_the_result_is_the_meant_record_or_no_change(count):
    chance = random.Random(count)
    games = [shakki.loads(SHORT), convert.from_fen(f"{shakki.ChessBoard().fen()} b Kq - 3 40")]
    restored = 0
    for _ in range(200):
        edited, meant = edited_record(chance.choice(games), count, chance)
        with suppress(shakki.CorruptedChessFileError):
            fixed = shakki.fix(edited).text
            assert fixed in (edited, meant)
            restored += fixed == meant
    assert restored > 120


def test_a_name_of_one_wide_character():
    assert shakki.fix(record("PLR08M3李Ka1", "PLR04V2Ä")).text == record("PLR06M1李Ka1", "PLR03V1Ä")


def test_no_size_is_over_99():
    assert declined(record(BLACK, WHITE, "CMT50" + "x" * 100))[0].code == "bad-size"
    # Written as three digits, 100 would read as 10 and one more character,
    # and then a chunk would lead to the end.
    valid = record(BLACK, WHITE, chunk("CMT", "x" * 9), chunk("XYZ", "x" * 86))
    assert shakki.fix(valid.replace("CMT09", "CMT50")).text == valid


def test_two_kinds_that_agree_are_one_candidate():
    assert shakki.fix(record("CMT05Hyvä", BLACK, WHITE)).text == record("CMT04Hyvä", BLACK, WHITE)


def test_a_line_break_may_be_data_at_either_end():
    assert listed(HEADER + "\nCMT05\nabcd\n" + BLACK + WHITE + "END00")[:2] == [
        "candidate 1: CMT05 for '\\nabcd'",
        "candidate 2: CMT05 for 'abcd\\n'",
    ]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r", "\n\n"])
def test_line_breaks_go_but_those_in_data_and_around_the_record_stay(newline):
    fields = [
        "SHAKKI",
        "12",
        "05072001",
        chunk("CMT", "a\r\nb"),
        "PLR",
        "17",
        BLACK[5:],
        WHITE,
        "END",
        "00",
    ]
    text = newline + newline.join(fields) + newline
    assert shakki.fix(text).text == newline + "".join(fields) + newline
    assert changes(text)[0] == (len(newline) + 6, 2 * len(newline) + 6, "removed this line break")


def test_a_comment_may_start_with_a_line_break():
    comment = chunk("CMT", "\nab")
    assert shakki.fix(f"{HEADER}\n{comment}{BLACK}\n{WHITE}END00").text == record(
        comment, BLACK, WHITE
    )


def test_the_smallest_change_is_likeliest():
    (found,) = declined(record("CMT07keskenHUH00", BLACK, WHITE))
    assert found.message == "this CMT chunk declares 7 characters, but its data has 6"
    (found,) = declined(record("CMT00", "XYZ01abcdef", BLACK, WHITE))
    assert found.span.start == 24
    assert found.message == "this XYZ chunk declares 1 character, but its data has 6"


@pytest.mark.parametrize("size", [0, 99])
def test_every_size_is_tried(size):
    valid = record(BLACK, WHITE, chunk("CMT", "x" * size))
    assert shakki.fix(valid.replace(f"CMT{size:02}", "CMT50")).text == valid


@pytest.mark.parametrize(
    "text",
    [
        MISCOUNTED + "junk",
        MISCOUNTED.replace("Kd3", "Kb3"),
        f"{HEADER}\n{BLACK}{WHITE}END00 junk",
        f"{HEADER}\n{BLACK}END00",
    ],
)
def test_a_candidate_must_load_with_no_error_and_no_trailing_data(text):
    assert not any("`shakki fix` repairs this" in (found.help or "") for found in declined(text))


def test_a_warning_does_not_stop_a_repair():
    assert (
        shakki.fix(MISCOUNTED.replace("0507", "3102") + "\x1a").text
        == SHORT.replace("0507", "3102") + "\x1a"
    )


def test_a_chunk_that_a_rule_rejects_is_not_hidden_in_a_comment():
    def no_huh(file):
        return [shakki.Diagnostic("huh", "no", c.span) for c in file.chunks if c.tag == "HUH"]

    text = record("CMT09keskenHUH00", BLACK, WHITE)
    error = shakki.diagnose(text, grammar=shakki.SHAKKI.with_rule(no_huh))[-1]
    assert error.code == "huh"
    assert [place.label for place in error.related] == [
        "candidate 1: CMT11 for 'keskenHUH00'",
        OR_A_CHUNK,
    ]


@pytest.mark.parametrize(("extra", "code"), [(0, "wrong-size"), (1, "bad-size")])
def test_the_cap_on_length(extra, code):
    padding = repair.MAX_LENGTH - len(MISCOUNTED) + extra
    chunks = chunk("CMT", "x" * 95) * (padding // 100) + chunk("CMT", "x" * (padding % 100 - 5))
    assert shakki.diagnose(" " + MISCOUNTED[:-5] + chunks + "END00\n")[0].code == code


def test_the_cap_on_trials(monkeypatch):
    monkeypatch.setattr(repair, "MAX_TRIALS", 0)
    help = shakki.diagnose(MISCOUNTED)[0].help
    assert help == "there are too many candidate repairs to try, so `shakki fix` changes nothing"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_bytes_keep_their_encoding_and_mark(encoding):
    text = f"\ufeff\r\n{SHORT}\r\n\r\n{MISCOUNTED} \r\n\ufeff{SHORT} notes\r\n".replace(
        "Lauri", "Väinö"
    )
    assert shakki.fix(text.encode(encoding)).text == text.replace("PLR15", "PLR17").encode(encoding)


def test_line_breaks_cannot_take_a_comment_past_the_largest_size():
    (found,) = declined(record("CMT50" + "x\n" * 50 + "x", BLACK, WHITE))
    assert found.message == "this CMT chunk has 101 characters, but the maximum is 99"


def test_a_record_of_digits_is_not_searched_for_long():
    assert declined(record(("CMT98" + "0" * 99) * 20, BLACK, WHITE))[0].code == "bad-size"


@pytest.mark.parametrize(
    ("edited", "message", "help"),
    [
        ("CMT06" + "word " * 24, "CMT chunk has 120 characters", "+CC00"),
        ("CMT120" + "word " * 24, "CMT chunk has 120 characters", "+CC00"),
        ("CMT09hi+NM05b" + "x" * 99, "+NM chunk has 100 characters", "shorten it"),
        (f"+PT99{'x' * 101}+PT01x", "+PT chunk has 101 characters", "split it again"),
        (f"+PT99{'x' * 96}+PT01x", "declares 99 characters, but its data has 96", "split it again"),
    ],
)
def test_too_much_text_for_a_chunk_is_named_as_the_cause(edited, message, help):
    (found,) = declined(record(edited, BLACK, WHITE))
    assert message in found.message
    assert help in found.help


@pytest.mark.parametrize("following", [chunk("xyz", "x" * 99), "XYZx9" + "x" * 99])
def test_the_chunks_after_a_comment_do_not_count_as_its_text(following):
    (found,) = declined(record("CMT02hi", following, BLACK, WHITE).replace("END00", "END01"))
    assert found.message.startswith(("expected a size", "expected the size"))


@pytest.mark.parametrize("name", ["Aleksander", "Kristoffer", "Anna-Maija", "Aino Virtanen"])
@pytest.mark.parametrize("length", [5, 9, 10])
def test_a_name_that_is_too_long_is_named_as_the_cause(name, length):
    found = declined(record(f"PLR10M{length}{name}Ka4", WHITE))[-1]
    assert f"the name '{name}' has {len(name)} characters" in found.help
