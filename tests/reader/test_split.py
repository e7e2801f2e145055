import dataclasses
import io
import tracemalloc

import pytest

import shakki_grammar as shakki
from shakki_grammar import frames
from shakki_grammar.course import ChunkIO
from shakki_grammar.reader.headers import choose_grammar
from shakki_grammar.reader.split import MAX_LOOKAHEAD

from ..support import (
    BAD_PIECE,
    BLACK,
    ENGLISH,
    HEADER,
    MISCOUNTED,
    REMATCH,
    SHORT,
    WHITE,
    chunk,
    places,
    record,
    slow,
)

FILLER = chunk("CMT", "x" * 95)


def read(text):
    """For each record, its black player or its error's code and line."""
    found = []

    def on_error(error):
        found.append((error.diagnostics[0].code, error.diagnostics[0].location.line))

    for game in shakki.iter_load(
        io.StringIO(text) if isinstance(text, str) else text, on_error=on_error
    ):
        found.append(game.black.name)
    return found


class Endless:
    def __init__(self, start, repeated):
        self.text, self.repeated, self.given = start, repeated, 0

    def read(self, size):
        self.text += self.repeated * (size // len(self.repeated) + 1) * (len(self.text) < size)
        block, self.text = self.text[:size], self.text[size:]
        self.given += size
        return block


@pytest.mark.parametrize("gap", ["", " ", "\n", "\r\n", "\r", "\n\n  ", "\n\x1a", "\n\ufeff"])
def test_records_follow_each_other(gap):
    text = gap.join([SHORT, REMATCH, SHORT])
    assert [shakki.dumps(game) for game in shakki.iter_load(io.StringIO(text), strict=True)] == [
        SHORT,
        REMATCH,
        SHORT,
    ]


def load_text(text):
    return shakki.load(io.StringIO(text))


def catch_error(load, text):
    with pytest.raises(shakki.CorruptedChessFileError) as refusal:
        load(text)
    return refusal.value.diagnostics


@pytest.mark.parametrize("load", [shakki.loads, load_text, shakki.parse])
@pytest.mark.parametrize("gap", ["", " ", "\r\n", "\n\x1a", "\n\ufeff", "\nnotes\n", " notes "])
@pytest.mark.parametrize(
    "second", [SHORT, ENGLISH, BAD_PIECE, SHORT[:-10], SHORT.replace("SHAKKI", "SHOKKI")]
)
def test_a_reader_of_one_record_rejects_a_second(load, gap, second):
    errors = catch_error(load, SHORT + gap + second)
    assert places(errors) == [("trailing-data", len(SHORT + gap))]
    assert errors[0].help == "read a file of many records with iter_load"


@pytest.mark.parametrize("filler", [" ", "x"])
def test_a_second_record_is_found_after_much_other_text(filler):
    first = SHORT + filler * 2 * MAX_LOOKAHEAD + "\n"
    assert places(catch_error(load_text, first + SHORT)) == [("trailing-data", len(first))]
    assert load_text(first) == shakki.loads(SHORT)


@pytest.mark.parametrize("text", ["\nSHAKKI notes", " more", "CMT02hiEND00"])
def test_other_text_after_the_only_record_is_a_warning(text):
    for game in shakki.loads(SHORT + text), shakki.check(shakki.parse(SHORT + text)):
        assert [warning.code for warning in game.warnings] == ["trailing-data"]


def test_the_courses_reader_takes_one_record_at_a_time():
    stream = io.StringIO(f"{SHORT}\n{SHORT.replace('Marko', 'Mikko')}")
    names = [ChunkIO().load_game(stream).get_black().get_name() for _ in range(2)]
    assert names == ["Marko", "Mikko"]


@pytest.mark.parametrize(
    ("own", "added"),
    [("utf-8", "utf-16-le"), ("utf-8", "utf-16"), ("utf-8", "utf-32-be"), ("utf-16", "utf-8")],
)
@pytest.mark.parametrize("second", [SHORT, ENGLISH])
def test_a_record_added_in_another_encoding_is_a_corrupt_record(own, added, second, cli):
    data = f"{SHORT}\r\n".encode(own) + f"{second}\n".encode(added)
    assert read(io.BytesIO(data)) == ["Marko", ("bad-magic", 2)]
    assert catch_error(shakki.loads, data)[0].code == "trailing-data"
    run = cli("check", "-", stdin=data)
    assert run.status == 1
    assert "UTF-16" in run.err


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("bad", "code"),
    [
        (BAD_PIECE, "bad-piece"),
        (MISCOUNTED, "wrong-size"),
        (SHORT.replace("PLR13", "PLR99"), "wrong-size"),
        (SHORT[:-10], "truncated"),
        (SHORT[:-5], "missing-end"),
        (SHORT.replace("SHAKKI", "SHOKKI"), "bad-magic"),
        (ENGLISH, "bad-magic"),
    ],
)
def test_a_bad_record_is_named_by_its_line_and_reading_resumes(bad, code, newline):
    text = newline.join([bad, SHORT, bad, SHORT, bad])
    assert read(text) == [(code, 1), "Marko", (code, 3), "Marko", (code, 5)]
    assert [found.code for found in shakki.diagnose(text)] == [code] * 3
    with pytest.raises(shakki.CorruptedChessFileError) as refusal:
        shakki.loads(text)
    assert refusal.value.diagnostics[0].code == code


def test_without_on_error_a_bad_record_raises():
    games = shakki.iter_load(io.StringIO(f"{SHORT}\n{BAD_PIECE}\n{SHORT}"))
    assert next(games).black.name == "Marko"
    with pytest.raises(shakki.CorruptedChessFileError) as refusal:
        next(games)
    assert places(refusal.value.diagnostics) == [("bad-piece", 62 + 28)]


def test_other_text_between_records_is_trailing_data():
    text = f"{SHORT}\nSHAKKI notes\n{SHORT} more"
    assert read(text) == ["Marko"] * 2
    assert places(shakki.diagnose(text)) == [("trailing-data", 62), ("trailing-data", 137)]


def test_a_comment_may_quote_a_header_even_in_a_bad_record():
    quoting = record(chunk("CMT", f"\n{HEADER}xx"), BLACK, WHITE)
    assert read(f"{quoting}\n{quoting.replace('Ka4', 'Ha4')}\n{SHORT}") == [
        "Marko",
        ("bad-piece", 4),
        "Marko",
    ]


def test_a_size_that_reaches_into_the_next_record_does_not_swallow_it():
    reaching = record(BLACK, WHITE, "CMT24ok")
    assert read(f"{reaching}\n{SHORT}") == [("wrong-size", 1), "Marko"]


def test_a_corrupt_record_does_not_split_a_valid_one_that_quotes_a_header():
    quoting = record(chunk("CMT", "END00\nSHAKKI12"), BLACK, WHITE)
    assert read(f"CMT05\n{quoting}\n") == [("bad-magic", 1), "Marko"]


@pytest.mark.parametrize("load", [shakki.loads, load_text, shakki.parse])
def test_a_reader_of_one_record_ends_a_corrupt_one_where_a_collection_does(load):
    text = f"{SHORT[:-10]}\n{SHORT}"
    assert list(catch_error(load, text)) == shakki.diagnose(text)


def test_a_crlf_across_two_blocks_of_a_file_stays_with_its_record():
    blanks = " " * (65_536 - len(f"{SHORT}\n{BAD_PIECE}\r"))
    errors = []
    stream = io.StringIO(f"{SHORT}{blanks}\n{BAD_PIECE}\r\n{SHORT}")
    assert len(list(shakki.iter_load(stream, on_error=errors.append))) == 2
    assert [error.text for error in errors] == [f"{BAD_PIECE}\r\n"]


def test_records_before_a_failure_of_the_stream_go_through():
    half_a_character = f"{SHORT}\n{SHORT}\n".encode("utf-16") + b"\x81"
    assert read(io.BytesIO(half_a_character)) == ["Marko", "Marko", ("bad-encoding", 3)]


def sized(length):
    fill = length - len(SHORT) - 5
    return record(BLACK, WHITE, FILLER * (fill // 100), chunk("CMT", "x" * (fill % 100)))


@pytest.mark.parametrize("length", [1022, 1024, 1026, 40_000, 1_000_000])
def test_records_of_any_length_up_to_the_limit(length):
    text = f"\n{sized(length)}\n"
    assert read(text + SHORT) == ["Marko", "Marko"]
    assert load_text(text) == shakki.loads(text)
    assert places(catch_error(load_text, text + SHORT)) == [("trailing-data", len(text))]


@pytest.mark.parametrize("length", [1_000_001, MAX_LOOKAHEAD - 3, 3_000_000])
def test_a_record_over_the_limit(length):
    text = sized(length)
    assert read(f"{SHORT}\n{text}\n{BAD_PIECE}") == ["Marko", ("too-large", 2), ("bad-piece", 3)]
    for load in shakki.loads, shakki.parse, lambda text: shakki.load(io.BytesIO(text.encode())):
        with pytest.raises(shakki.CorruptedChessFileError) as refusal:
            load(text)
        assert places(refusal.value.diagnostics) == [("too-large", 1_000_000)]


@pytest.mark.parametrize(
    ("start", "repeated"),
    [(HEADER, FILLER), slow(HEADER, "x"), slow("", "\0"), ("", " "), slow("", "y\n")],
)
def test_an_endless_stream_is_rejected(start, repeated):
    with pytest.raises(shakki.CorruptedChessFileError, match="too-large"):
        shakki.load(stream := Endless(start, repeated))
    assert stream.given < 1_200_000
    ((code, _),) = read(stream := Endless(start, repeated))
    assert code == "too-large"
    assert stream.given < 12_000_000


def test_endless_text_after_a_record():
    assert catch_error(shakki.load, Endless(SHORT, "x"))[0].code == "too-large"
    assert read(Endless(SHORT, "x")) == ["Marko", ("too-large", 1)]


def test_an_endless_collection_is_rejected_immediately():
    stream = Endless("", f"{SHORT}\n")
    assert places(catch_error(shakki.load, stream)) == [("trailing-data", 62)]
    assert stream.given < 1_200_000


@pytest.fixture
def steps(monkeypatch):
    """Has an item for each time that the header of a chunk is read."""
    steps, read = [], frames.read_chunk_header
    monkeypatch.setattr(
        frames, "read_chunk_header", lambda text, at: steps.append(at) or read(text, at)
    )
    return steps


@pytest.mark.parametrize("link", [f"{HEADER}CMT17\n", f"{HEADER}XYZ16", "XYZ11aaaaaEND00\n"])
def test_a_chain_through_many_records_is_followed_once(link, steps):
    assert len(shakki.diagnose(link * 500)) == 500
    assert len(steps) < 500 * 20


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_comments_that_quote_the_end_on_lines_of_their_own_are_one_record(newline, steps):
    text = record(BLACK, WHITE, f"CMT05END00{newline}" * 3000)
    assert places(shakki.diagnose(text)) == [("line-break", 66)]
    assert len(steps) < 3000 * 20


class LineByLine(io.StringIO):
    """Returns one line at each read, as a pipe that is opened as text does."""

    def read(self, size):
        return self.readline(size)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (record(BLACK, WHITE, "CMT06END00\n" * 500), ["Marko"]),
        (record(BLACK, WHITE, "XYZ06END00\n" * 500), ["Marko"]),
        (record(BLACK, WHITE, "CMT05END00\n" * 500), [("line-break", 1)]),
        (f"{SHORT}\nnotes\n" + "CMT06END00\n" * 500 + "END00", ["Marko"]),
    ],
    ids=["comments", "unknown chunks", "corrupt", "after the record"],
)
def test_a_pipe_is_not_read_again_at_each_line(text, expected, steps, monkeypatch):
    parses, parse = [], shakki.Grammar.parse_record
    monkeypatch.setattr(
        shakki.Grammar, "parse_record", lambda *args: parses.append(1) or parse(*args)
    )
    assert read(LineByLine(text)) == expected
    assert len(parses) < 10
    assert len(steps) < 500 * 100


@pytest.mark.slow
def test_a_collection_is_never_held_whole():
    data = f"{record(FILLER * 20, BLACK, WHITE)}\n".encode() * 1500
    tracemalloc.start()
    count = sum(1 for _ in shakki.iter_load(io.BytesIO(data)))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert count == 1500
    assert peak < len(data) / 3


GERMAN = shakki.Grammar.of(shakki.Dialect("SCHACH", 2, *"WSKDTLS"))


@pytest.mark.parametrize("gap", ["", "\n", "\ufeff", "\n\ufeff", "\ufeff\n\ufeff"])
@pytest.mark.parametrize(
    "bad",
    [
        BAD_PIECE,
        MISCOUNTED,
        SHORT[:-10],
        SHORT[:-5],
        HEADER + "CMT09ab",
        SHORT.replace("SHAKKI", "SHOKKI"),
        SHORT.replace("SHAKKI", "shakki"),
        SHORT.replace("I12", "Ixx"),
    ],
)
def test_one_bad_record_affects_no_other(bad, gap):
    found = read(gap.join([SHORT, bad, SHORT, MISCOUNTED, bad, bad, SHORT]))
    assert [each == "Marko" for each in found] == [True, False, True, False, False, False, True]


def test_a_repair_never_swallows_the_next_record():
    first = record(BLACK, WHITE, "CMT03hi")
    assert shakki.fix(first + SHORT).text == first.replace("CMT03", "CMT02") + SHORT


def test_records_of_a_users_dialect_are_found_among_the_others(cli, monkeypatch):
    german = shakki.dumps(shakki.loads(SHORT), grammar=GERMAN)
    text = "".join([SHORT[:-10], german, german[:-10], german, SHORT])
    run = cli("convert", "-", "--to", "fen", "--grammar", f"{__name__}:GERMAN", stdin=text)
    assert run.status == 1
    assert run.out.count("\n") == 3
    assert run.err.count("error[") == 2


@pytest.mark.parametrize("gap", [b"", b"\n", b"\n\xef\xbb\xbf"])
def test_a_record_in_another_encoding_costs_no_other(gap):
    valid = SHORT.replace("Marko", "Väinö")
    data = valid.encode("cp1252") + gap + valid.encode()
    assert read(io.BytesIO(data)) == [("bad-encoding", 1), "Väinö"]


@pytest.mark.parametrize("byte", [b"\x81", b"\x8d", b"\x8f", b"\x90", b"\x9d"])
def test_a_byte_that_is_not_text_corrupts_one_record(byte, cli):
    spoiled = SHORT.encode().replace(b"M", byte, 2)
    data = b"\n".join([SHORT.encode(), spoiled, MISCOUNTED.encode()])
    assert read(io.BytesIO(data)) == ["Marko", ("bad-encoding", 2), ("wrong-size", 3)]
    run = cli("fix", "-", stdin=data)
    assert run.status == 1
    assert run.stdout == data.replace(b"PLR15", b"PLR17")


@pytest.mark.parametrize("count", [150, 8000, slow(190_000)])
def test_a_flood_of_errors_is_truncated(count, cli):
    text = f"{record('PLR00' * count)}\n{SHORT}"
    found = shakki.diagnose(text)
    assert len(found) == 101
    assert found[-1].code == "too-many-faults"
    assert read(text) == [("bad-color", 1), "Marko"]
    assert "not read: there are too many errors" in cli("inspect", "-", stdin=text).out


def test_a_flood_of_warnings_does_not_cost_the_game():
    warning = shakki.Diagnostic("odd", "odd", shakki.Span(0, 0), "warning")
    game = shakki.loads(SHORT, grammar=shakki.SHAKKI.with_rule(lambda file: [warning] * 200))
    assert len(game.warnings) == 101
    assert game.warnings[-1].code == "too-many-faults"


@pytest.mark.parametrize("magic", ["SHAKKI", "CHESS", "SK"])
def test_a_record_that_ends_in_letters_does_not_take_the_next_on_its_line(magic):
    own = shakki.Grammar.of(dataclasses.replace(shakki.CHESS.dialect, magic=magic))
    text = shakki.dumps(shakki.loads(SHORT).add_comment("hi"), grammar=own)
    errors = []
    games = list(
        shakki.iter_load(io.StringIO(text[:-5] + text), grammar=own, on_error=errors.append)
    )
    assert (list(map(shakki.dumps, games)), len(errors)) == ([text], 1)


def test_the_longest_magic_word_chooses_the_grammar():
    own = shakki.Grammar.of(dataclasses.replace(shakki.SHAKKI.dialect, magic="CHE"))
    grammars = [own, shakki.CHESS]
    assert [choose_grammar(text, 0, grammars) for text in ("CHESS012", "CHE12")] == grammars[::-1]


@pytest.mark.parametrize("before", ["", "SHAKKI1205072001PLR07M2A0Ka\n"])
@pytest.mark.parametrize("size", ["09", "54"])
def test_a_cut_comment_does_not_hide_records_in_a_chunk_with_digits_for_a_tag(before, size):
    valid = [record(f"PLR07M2A{number}Ka4", "PLR06V1BTb2") for number in (2, 3, 4)]
    text = "\n".join([f"{before}SHAKKI1205072001CMT{size}hi", *valid])
    errors = []
    games = shakki.iter_load(io.StringIO(text), on_error=errors.append)
    assert [game.black.name for game in games] == ["A2", "A3", "A4"]
    assert len(errors) == text.count("SHAKKI") - 3


@pytest.mark.parametrize("cut", range(1, 17))
def test_a_long_comment_may_be_cut_inside_a_header_that_it_quotes(cut):
    game = shakki.loads(SHORT).add_comment("x" * (99 - cut) + SHORT)
    assert list(shakki.iter_load(io.StringIO(shakki.dumps(game)))) == [game]
