"""`shakki inspect` with --fields, --format json and --svg, and `shakki grammar`."""

import json
import sys
import xml.etree.ElementTree as ET

import pytest

from ..support import (
    BAD_PIECE,
    BLACK,
    ENGLISH,
    MISCOUNTED,
    SHORT,
    WHITE,
    chunk,
    corpus,
    record,
    slow,
)

MOVES = ",".join(["a4a5", "a5a4"] * 25)


def long_record(data):
    parts = [chunk("MOV", data[start : start + 99]) for start in range(0, len(data) + 1, 99)]
    return record(BLACK, WHITE, *parts)


def records_of(run):
    return [json.loads(line) for line in run.out.splitlines()]


def steps_in(step):
    yield step
    for child in step["children"]:
        yield from steps_in(child)


def named(rule, root):
    return [step for step in steps_in(root) if step["rule"] == rule]


def assert_spans_are_true(root, text):
    for step in steps_in(root):
        assert step["text"] == text[step["span"]["start"] : step["span"]["end"]]


def test_each_record_of_a_collection_is_one_object_with_offsets_in_the_file(cli):
    text = f"\r\n{SHORT}\r\n{BAD_PIECE}\r\n\r\n{ENGLISH} {SHORT[:30]}"
    run = cli("inspect", "--format", "json", "-", stdin=text.encode("utf-16"))
    roots = records_of(run)
    assert run.status == 1
    assert [root["matched"] for root in roots] == [True, True, True, False]
    assert [[each["code"] for each in root["diagnostics"]] for root in roots] == [
        [], ["bad-piece"], [], ["truncated"],
    ]  # fmt: skip
    assert named("plr-data", roots[1])[0]["fault"]["span"]["start"] == text.index("Ha4")
    assert roots[3]["fault"]["span"]["start"] == len(text)
    for root in roots:
        assert_spans_are_true(root, text)


def test_values_in_json(cli):
    (root,) = records_of(cli("inspect", "--format", "json", "-", stdin=SHORT))
    assert named("date", root)[0]["value"] == {"day": 5, "month": 7, "year": 2001}
    assert named("piece", root)[0]["value"] == ["king", "a4"]
    assert named("chunk", root)[0]["value"].keys() == {"tag", "data", "value"}


def test_values_that_json_cannot_hold(cli, tmp_path):
    (tmp_path / "odd.py").write_text(
        "import shakki_grammar as s\n"
        "from shakki_grammar.combinators import rest\n"
        "value = {1: 0.5, s.Color.BLACK: float('inf'), '1': {1}}\n"
        "grammar = s.SHAKKI.with_chunk(s.ChunkType('ODD', dict, rest.result(value), write=str))\n"
    )
    text = record(BLACK, WHITE, chunk("ODD", ""))
    (root,) = records_of(cli("inspect", "--format=json", "--grammar=odd:grammar", "-", stdin=text))
    assert named("odd-data", root)[0]["value"] == [[1, 0.5], ["black", "inf"], ["1", "{1}"]]


@pytest.mark.parametrize("folder", ["valid", slow("invalid"), "extensions"])
def test_the_corpus_has_the_status_and_diagnostics_of_plain_inspect(cli, folder):
    for name, text, _ in corpus(folder):
        plain = cli("inspect", "-", stdin=text)
        run = cli("inspect", "--format", "json", "-", stdin=text)
        assert run.status == plain.status, name
        assert plain.err in run.err
        for root in records_of(run):
            assert_spans_are_true(root, text.removeprefix("\ufeff"))
        drawn = cli("inspect", "--svg", "-", stdin=text)
        if len(records_of(run)) == 1:
            assert (drawn.status, ET.fromstring(drawn.out).get("role")) == (plain.status, "img")


def test_the_tables_of_a_collection_are_apart(cli):
    run = cli("inspect", "--fields", "-", stdin=f"{SHORT}\n{SHORT}\n")
    assert [table.split()[0] for table in run.out.split("\n\n")] == ["rule", "rule"]


def test_a_plus_chunk_has_fields(cli):
    text = record(BLACK, WHITE, chunk("+ST", "b - - 3 40"), chunk("+NM", "x"))
    (root,) = records_of(cli("inspect", "--format", "json", "-", stdin=text))
    assert [step["value"] for step in named("counter", root)] == [3, 40]
    assert named("nm-data", root)[0]["fault"]["span"]["start"] == text.index("xEND")
    assert named("nm-data", root)[0]["fault"]["code"] == "bad-chunk"


@pytest.mark.parametrize("data", [MOVES, MOVES[:99], MOVES[:-1] + "9", MOVES[:100] + "x" + MOVES])
def test_a_long_value_is_shown_chunk_by_chunk(cli, data):
    text = "\n" + long_record(data)
    run = cli("inspect", "--format", "json", "--grammar", "moves:grammar", "-", stdin=text)
    (root,) = records_of(run)
    assert_spans_are_true(root, text)
    parts = named("mov-data", root)
    faults = [step["fault"]["span"] for step in parts if step["fault"]]
    assert faults == [each["span"] for each in root["diagnostics"]]
    if not faults:
        assert "".join(step["text"] for step in parts) == data
        assert len(parts[0]["value"]["moves"]) == data.count(",") + 1
        assert all(step["value"] == "continued" for step in parts[1:])


def test_a_long_value_that_is_truncated_gets_no_error(cli):
    text = long_record(MOVES)[:-30]
    run = cli("inspect", "--format", "json", "--grammar", "moves:grammar", "-", stdin=text)
    (root,) = records_of(run)
    assert (root["fault"]["code"], named("mov-data", root)) == ("truncated", [])


def test_a_record_at_the_size_limit_is_truncated_with_a_note(cli):
    text = record(BLACK, WHITE, chunk("CMT", "x" * 95) * 9999)
    run = cli("inspect", "--fields", "-", stdin=text)
    assert run.status == 0
    assert "are shown: a trace stops after 20,000 characters" in run.err
    assert len(run.out.splitlines()) < 1000


def test_the_picture_marks_the_stale_size_and_not_where_the_parser_stopped(cli):
    run = cli("inspect", "--svg", "-", stdin=MISCOUNTED)
    assert (run.status, run.out.count("error[")) == (1, 1)
    assert "error[wrong-size] at offset 19" in run.out


@pytest.mark.parametrize("gap", ["   ", "\n"])
@pytest.mark.parametrize("options", [[], ["--strict"]])
def test_text_after_a_record_is_drawn_and_framed_but_is_no_record(cli, gap, options):
    text = f"{SHORT}{gap}more\n"
    run = cli("inspect", "--svg", *options, "-", stdin=text)
    assert run.status == len(options)
    assert all(part in run.out for part in ("[trailing-data]", "more</text>", 'stroke-width="2"'))
    assert len(records_of(cli("inspect", "--format=json", *options, "-", stdin=text))) == 1


def test_a_record_over_the_limit_is_not_called_truncated(cli):
    text = record(chunk("CMT", "x" * 99) * 11_000)
    (root,) = records_of(cli("inspect", "--format", "json", "-", stdin=text))
    assert root["fault"]["code"] == "too-large"


def test_an_error_in_a_chunk_inside_a_long_value_has_its_offset_in_the_file(cli, tmp_path):
    (tmp_path / "long_box.py").write_text(
        "from shakki_grammar import SHAKKI, ChunkType\n"
        "BOX = ChunkType('BOX', tuple, SHAKKI.chunk.many().map(tuple), long=True)\n"
        "grammar = SHAKKI.with_chunk(BOX)\n"
    )
    text = record(BLACK, WHITE, chunk("BOX", chunk("PLR", "M1AKa9")))
    run = cli("inspect", "--format=json", "--grammar=long_box:grammar", "-", stdin=text)
    faults = [step["fault"] for step in steps_in(records_of(run)[0]) if step["fault"]]
    assert [fault["span"]["start"] for fault in faults] == [text.index("a9")] * 2


@pytest.mark.parametrize(
    ("options", "text", "message"),
    [
        (["--svg"], f"{SHORT}\n{SHORT}", "an SVG shows only one record"),
        (["--svg", "--format", "json"], SHORT, "cannot be used together"),
        (["--fields"], "SHAKKI 1.2 Tallennustiedosto\n\n#pelin tiedot\n", "readable format"),
    ],
)
def test_usage_errors(cli, options, text, message):
    run = cli("inspect", *options, "-", stdin=text)
    assert (run.status, run.out) == (2, "")
    assert message in run.err


def test_diagrams_without_the_extra_name_it(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "railroad", None)
    monkeypatch.delitem(sys.modules, "shakki_grammar.combinators.diagrams", raising=False)
    run = cli("grammar", "--svg")
    assert (run.status, run.out) == (2, "")
    assert "shakki-grammar[diagrams]" in run.err
    assert cli("grammar").status == 0
