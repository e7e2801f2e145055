import pytest

import shakki_grammar as shakki
from shakki_grammar.reader import repair

from ..support import BLACK, HEADER, MISCOUNTED, SHORT, WHITE, chunk, places, record


def changes(text):
    return [(note.span.start, note.span.end, note.message) for note in shakki.fix(text).changes]


def declined(text):
    with pytest.raises(shakki.CorruptedChessFileError) as refusal:
        shakki.fix(text)
    return refusal.value.diagnostics


def test_byte_counts_are_mended_with_name_lengths():
    text = record("CMT02ok", "CMT04äö", "PLR12M7VäinöKa4", "PLR09V4AinoKd3", "XYZ04V2ä")
    assert shakki.fix(text).text == record(
        "CMT02ok", "CMT02äö", "PLR10M5VäinöKa4", "PLR09V4AinoKd3", "XYZ03V2ä"
    )
    assert places(shakki.diagnose(text)) == [("wrong-size", 26)]
    assert changes(text) == [
        (26, 28, "changed this CMT chunk's size from 04 to 02"),
        (33, 35, "changed this PLR chunk's size from 12 to 10"),
        (36, 37, "changed this name length from 7 to 5"),
        (62, 64, "changed this XYZ chunk's size from 04 to 03"),
    ]


@pytest.mark.parametrize("faulty", ["CMT01ä", "PLR04M1ä", "PLR05MxäA", "PLR02ä"])
def test_byte_counts_must_fall_on_whole_characters_and_make_a_sound_record(faulty):
    assert declined(record("CMT04äö", "PLR05V3ÄA", faulty))


def test_a_name_of_one_wide_character():
    assert shakki.fix(record("PLR08M3李Ka1", "PLR04V2Ä")).text == record("PLR06M1李Ka1", "PLR03V1Ä")


def test_no_size_is_over_99():
    assert declined(record(BLACK, WHITE, "CMT50" + "x" * 100))[0].code == "bad-size"
    # Written as three digits, 100 would read as 10 and one more character,
    # and then a chunk would lead to the end.
    sound = record(BLACK, WHITE, chunk("CMT", "x" * 9), chunk("XYZ", "x" * 86))
    assert shakki.fix(sound.replace("CMT09", "CMT50")).text == sound


def test_two_kinds_that_agree_are_one_way():
    assert shakki.fix(record("CMT05Hyvä", BLACK, WHITE)).text == record("CMT04Hyvä", BLACK, WHITE)


def test_two_kinds_that_disagree_are_two_ways():
    (found,) = declined(record("PLR11M7Väinöa4", WHITE))
    assert (found.code, found.message) == (
        "wrong-size",
        "this PLR chunk says 11 characters, but its data has 9",
    )
    assert (
        found.related[0].label
        == "another way would have changed this PLR chunk's size from 11 to 09"
    )


def test_the_rival_is_shown_where_it_differs():
    (found,) = declined(HEADER + "\nCMT05\nabcd\n" + BLACK + WHITE + "END00")
    assert (found.code, found.span.start, found.related[0].span.start) == ("line-break", 16, 22)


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


def test_the_smallest_change_is_likeliest_and_then_the_earliest():
    (found,) = declined(record("CMT07keskenHUH00", BLACK, WHITE))
    assert found.message == "this CMT chunk says 7 characters, but its data has 6"
    (found,) = declined(record("CMT00", "XYZ01abcdef", BLACK, WHITE))
    assert (found.span.start, found.message) == (
        24,
        "this XYZ chunk says 1 character, but its data has 6",
    )
    (found,) = declined(record("CMT00", "XYZ12abc", BLACK, WHITE))
    assert (found.span.start, found.message) == (
        19,
        "this CMT chunk says 0 characters, but its data has 8",
    )


@pytest.mark.parametrize("size", [0, 99])
def test_every_size_is_tried(size):
    sound = record(BLACK, WHITE, chunk("CMT", "x" * size))
    assert shakki.fix(sound.replace(f"CMT{size:02}", "CMT50")).text == sound


@pytest.mark.parametrize(
    "text",
    [
        MISCOUNTED + "junk",
        MISCOUNTED.replace("PLR13", "PLR12"),
        MISCOUNTED.replace("Kd3", "Kb3"),
        f"{HEADER}\n{BLACK}{WHITE}END00 junk",
        f"{HEADER}\n{BLACK}END00",
    ],
)
def test_a_candidate_must_load_with_no_error_and_no_trailing_data(text):
    assert not any("`shakki fix` mends this" in (found.help or "") for found in declined(text))


def test_a_warning_does_not_stop_a_repair():
    assert (
        shakki.fix(MISCOUNTED.replace("0507", "3102") + "\x1a").text
        == SHORT.replace("0507", "3102") + "\x1a"
    )


def test_a_users_rule_chooses_between_ways():
    def no_huh(file):
        return [shakki.Diagnostic("huh", "no", c.span) for c in file.chunks if c.tag == "HUH"]

    text = record("CMT09keskenHUH00", BLACK, WHITE)
    assert shakki.fix(text, grammar=shakki.SHAKKI.with_rule(no_huh)).text == text.replace(
        "CMT09", "CMT11"
    )


@pytest.mark.parametrize(("extra", "code"), [(0, "wrong-size"), (1, "bad-size")])
def test_the_cap_on_length(extra, code):
    padding = repair.MAX_LENGTH - len(MISCOUNTED) + extra
    chunks = chunk("CMT", "x" * 95) * (padding // 100) + chunk("CMT", "x" * (padding % 100 - 5))
    assert shakki.diagnose(" " + MISCOUNTED[:-5] + chunks + "END00\n")[0].code == code


def test_the_cap_on_trials(monkeypatch):
    text = record("CMT07kesken", BLACK, WHITE)  # the comment could also swallow one player, or both
    monkeypatch.setattr(repair, "MAX_TRIALS", 3)
    assert shakki.fix(text).changes
    monkeypatch.setattr(repair, "MAX_TRIALS", 2)
    assert declined(text)[0].help == "there are too many ways to try, so `shakki fix` leaves it"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_bytes_keep_their_encoding_and_mark(encoding):
    text = f"\ufeff\r\n{SHORT}\r\n\r\n{MISCOUNTED} \r\n\ufeff{SHORT} notes\r\n".replace(
        "Lauri", "Väinö"
    )
    assert shakki.fix(text.encode(encoding)).text == text.replace("PLR15", "PLR17").encode(encoding)
